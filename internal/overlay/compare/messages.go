// Package compare is the part of randgen diff that runs inside workers.
//
// One test file is built with each revision. In the work tree, [FuzzJob] searches as a guided run
// does, and sends the command each case with a digest of all that a caller could observe in it.
// The command has [ObserveJob] run the same choices at the base, and examines where the digests differ.
package compare

import (
	"time"

	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/prop/engine"
)

// The jobs that this package implements.
const (
	FuzzJob    engine.Job[Job, Progress, Verdict]      = "differential search"
	ObserveJob engine.Job[Batch, []Observed, struct{}] = "observe"
)

// A Job is the search of one test.
type Job struct {
	// RulesPath names the file that holds the work tree's [Rules], as JSON.
	RulesPath string
	// Search has what the guided searches need of the sites, the samples, the seed and the fatal steps.
	Search wire.Search

	// Affected are the statements of the functions that changed, and Focus those that changed themselves.
	Affected, Focus []int
	// Path are the statements that a function runs before it gets to one of Focus.
	Path []int
	// Everywhere is set if a case can differ without running any of them.
	Everywhere bool
	// Edges are the comparisons that changed.
	Edges []int
	// Words are real data for parts of texts.
	Words []string

	// RoundEffort and FuzzEffort are the efforts for the cases of a plain test, and for guided ones.
	RoundEffort, FuzzEffort int64
	// Limit is the CPU time that ends the job of a target that is slower than it looks.
	Limit time.Duration
	// Seeds are cases to start from.
	Seeds [][]uint64
}

// Rules say what can be observed of a revision's values. Types are named "path.Name".
type Rules struct {
	// Packages are those outside the standard library.
	Packages map[string]bool
	// Getters are the methods of a type that are safe to call and change nothing.
	Getters map[string][]string
	// Fields lists those that the revisions share, for a struct that differs between them.
	Fields map[string][]string
	// Addresses is set if the code formats addresses, which differ between two programs.
	Addresses bool
	// ValuesOnly leaves out what a row of a table does not check: shared memory, calls of function arguments, output,
	// what channels and closures yield, the last digits of floats, and the text of an error that has a sentinel or a type.
	ValuesOnly bool `json:",omitzero"`
}

// Nearness is how close a case comes to the change.
type Nearness int

// The degrees of nearness.
const (
	Far    Nearness = iota
	OnPath          // it runs as many of the statements that lead to a change as any case has
	Near            // it runs a changed statement
	OnEdge          // the sides of a changed comparison are equal
)

// Progress is what a search has done since its last event.
type Progress struct {
	// Cases have run in the work tree, and are to be compared.
	Cases []Case
	// Runaway is a case in which a statement ran too often.
	Runaway    *Case
	Statements []int
	Nearness   Nearness
	// Avoid lists the getters that have blocked.
	Avoid []string
	// The last event has the nearest cases, and the reason why cases were not valid.
	Seeds   [][]uint64
	Invalid string
}

// A Case has run in the work tree.
type Case struct {
	Choices []uint64
	Digest  Digest
	// Statements are the affected ones that it ran.
	Statements []int `json:",omitempty"`
	// Complete is set if the case was valid and ran to its end.
	Complete bool `json:",omitzero"`
}

// A Verdict is the command's reply to [News].
type Verdict struct {
	// Found ends the search, and BothRunAway says that the base does not finish the Runaway either.
	Found, BothRunAway bool
	// Effort is what the reply has cost, and CPUTime what all replies have.
	Effort  int64
	CPUTime time.Duration
}

// A Batch asks for cases to be observed, in order.
type Batch struct {
	RulesPath string
	Requests  []engine.Request
	Options
	// Affected, for a worker with probes, are the statements to report.
	Affected []int `json:",omitempty"`
}

// Options say what to record of a case.
type Options struct {
	// Calls asks for a digest of each call, and Detail for the facts of some.
	Calls  bool  `json:",omitzero"`
	Detail []int `json:",omitempty"`
	// Describe asks for those facts as text.
	Describe bool `json:",omitzero"`
	// SequenceTimeout is the CPU time of a sequence of calls.
	SequenceTimeout time.Duration `json:",omitzero"`
	// Avoid lists the getters that have blocked.
	Avoid []string `json:",omitempty"`
}

// CallTimeout is the CPU time after which a call is suspected of hanging.
const CallTimeout = 250 * time.Millisecond

// An Observed is a result with what a caller could observe in its case.
type Observed struct {
	engine.Result
	Digest
	// Inputs and Calls have an element for each call.
	Inputs     []uint64       `json:",omitempty"`
	Calls      []Digest       `json:",omitempty"`
	Facts      map[int][]Fact `json:",omitempty"`
	Statements []int          `json:",omitempty"`
	CPUTime    time.Duration
}

// A Digest sums up facts, with those of manner kept apart.
type Digest struct{ Substance, Manner uint64 }

// A Fact is one observable part of what a call did.
type Fact struct {
	What   string
	Digest uint64
	Text   string `json:",omitempty"`
	Manner bool   `json:",omitempty"`
}
