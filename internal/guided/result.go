package guided

import (
	"cmp"

	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/probe"
	"github.com/randgen/randgen/prop/engine"
)

// A Result is what a search found in one package.
type Result struct {
	Program *harness.Program
	Cases   int
	// Failures are distinct. Leads fail with lowered limits, and were not confirmed at the real ones.
	Failures, Leads []Failure
	// KnownCount is the number of known failures that occurred.
	KnownCount int
	// Reach has the misses first.
	Reach []Reach
	// Statements are those of the package itself.
	Statements []Coverage
	// Skipped gives the reason for each test that checked nothing.
	Skipped []Skip
	Notes   []string
	// Corpus holds, for each check, passing cases that between them reach all that any did.
	Corpus map[engine.TestID][][]uint64
}

// A Failure is a failing case, shrunk.
type Failure struct {
	Test engine.TestInfo
	engine.Result
	// At is the innermost line with probes that a panic, a hang or a crash was in. It may be zero.
	At probe.Position
	// Replay is the command that runs the case again, or "" if there is none.
	Replay string
}

// Target returns the function or type under test, or the name of a test that the user wrote.
func (f Failure) Target() string { return cmp.Or(f.Test.Target, f.Test.Name) }

// Code returns the reproducer, which is empty if the case could not be described.
func (f Failure) Code() engine.Reproducer { return *cmp.Or(f.Reproducer, new(engine.Reproducer)) }

// Report returns the failure as go test prints it.
func (f Failure) Report() string { return engine.FormatFailure(f.Test, f.Result, f.Replay) }

// Coverage says whether a statement ran: at all, and in the cases that go test runs.
type Coverage struct {
	probe.Statement
	Ran, Plain bool
}

// A Skip is a test that checked nothing.
type Skip struct {
	Test   string `json:"test"`
	Reason string `json:"reason"`
}

// Totals sum up a result.
type Totals struct {
	Tests    int `json:"tests"`
	Cases    int `json:"cases"`
	Failures int `json:"failures"`
	Known    int `json:"known,omitempty"`
	// Covered counts the statements that ran, and CoveredPlain those that ran in the cases of go test.
	Statements   int `json:"statements"`
	Covered      int `json:"covered"`
	CoveredPlain int `json:"coveredPlain"`
	// Boundaries counts those that have a probe and two sides, and Guards those with one.
	Boundaries int `json:"boundaries"`
	BothSides  int `json:"bothSides"`
	Hit        int `json:"hit"`
	Guards     int `json:"guards"`
	GuardsHit  int `json:"guardsHit"`
}

// Totals leave out the boundaries that are unlisted or unmeasured.
func (r *Result) Totals() Totals {
	sum := Totals{Tests: len(r.Program.Tests), Cases: r.Cases, Failures: len(r.Failures), Known: r.KnownCount, Statements: len(r.Statements)}
	for _, s := range r.Statements {
		if s.Ran {
			sum.Covered++
		}
		if s.Plain {
			sum.CoveredPlain++
		}
	}
	for _, reach := range r.Reach {
		all, hit := &sum.Boundaries, &sum.Hit
		switch {
		case reach.State == Unmeasured || reach.Kind == unlisted:
			continue
		case reach.Guard:
			all, hit = &sum.Guards, &sum.GuardsHit
		case !reach.Missed():
			sum.BothSides++
		}
		*all++
		if reach.State == Hit {
			*hit++
		}
	}
	return sum
}
