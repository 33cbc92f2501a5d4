package guided

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/probe"
	"github.com/randgen/randgen/prop/engine"
)

// A tally adds up what the workers of one program report.
type tally struct {
	*harness.Program
	own        int // statements of the package itself, which come first
	ran, plain []bool
	sites      []wire.Approach
	found      []Failure
	matched    []*engine.KnownFailure
	cases      int
	elapsed    time.Duration // of all workers
	notes      []string
}

func newTally(p *harness.Program) *tally {
	statements := p.Probes.Statements
	t := &tally{Program: p, ran: make([]bool, len(statements)), plain: make([]bool, len(statements)), sites: make([]wire.Approach, len(p.Probes.Sites))}
	for t.own < len(statements) && statements[t.own].Package == p.Package.Path {
		t.own++
	}
	return t
}

// add returns how many of the package's statements are newly covered.
func (t *tally) add(p *wire.Progress) (covered int) {
	t.cases += p.Cases
	for _, n := range p.Statements {
		if !t.ran[n] && n < t.own {
			covered++
		}
		t.ran[n], t.plain[n] = true, t.plain[n] || p.Plain
	}
	for _, a := range p.Sites {
		t.sites[a.Site].Join(a)
	}
	return covered
}

// failures returns the simplest failure for each cause, whichever worker was first.
func (t *tally) failures() []Failure {
	getLength := func(f Failure) int { return cmp.Or(len(f.Code().Source()), math.MaxInt) }
	all := slices.SortedFunc(slices.Values(t.found), func(a, b Failure) int {
		return cmp.Or(cmp.Compare(a.Failure.Cause, b.Failure.Cause), cmp.Compare(getLength(a), getLength(b)), cmp.Compare(a.Test.Name, b.Test.Name))
	})
	all = slices.CompactFunc(all, func(a, b Failure) bool { return a.Failure.Cause == b.Failure.Cause })
	slices.SortStableFunc(all, func(a, b Failure) int { return cmp.Compare(a.Test.Name, b.Test.Name) })
	return all
}

func newFailure(p *harness.Program, test engine.TestInfo, result engine.Result) Failure {
	f := Failure{Test: test, Result: result, Replay: engine.FormatReplayCommand(test.TestID, result.Choices)}
	for _, frame := range result.Failure.Stack {
		for _, s := range p.Probes.Statements {
			if s.Line <= frame.Line && frame.Line <= s.EndLine && filepath.ToSlash(s.File) == frame.File {
				f.At = probe.Position{File: s.File, Line: frame.Line}
				return f
			}
		}
	}
	return f
}

func (t *tally) result(tasks []*task) *Result {
	r := &Result{Program: t.Program, Cases: t.cases, KnownCount: len(t.matched), Notes: t.notes, Reach: t.reach(), Corpus: map[engine.TestID][][]uint64{}}
	for _, task := range tasks {
		if task.tally == t && task.summary.Valid == 0 && task.summary.Required {
			failure := &engine.Failure{Message: "no case was valid: " + task.summary.Reason, Cause: task.check.Name}
			t.found = append(t.found, Failure{Test: task.check, Status: engine.Failed, Failure: failure})
		}
	}
	r.Failures = t.failures()
	for n, s := range t.Probes.Statements[:t.own] {
		r.Statements = append(r.Statements, Coverage{s, t.ran[n], t.plain[n]})
	}
	for _, task := range tasks {
		switch {
		case task.tally != t:
		case task.skipped != "":
			r.Skipped = append(r.Skipped, Skip{task.check.Name, task.skipped})
		case task.jobCount == 0:
			r.Skipped = append(r.Skipped, Skip{task.check.Name, "the run ended before its turn"})
		case task.summary.Skipped:
			r.Skipped = append(r.Skipped, Skip{task.check.Name, task.summary.Reason})
		case task.summary.Valid == 0 && !task.summary.Required && task.summary.Reason != "":
			r.Skipped = append(r.Skipped, Skip{task.check.Name, "no case was valid: " + task.summary.Reason})
		default:
			r.Corpus[task.check.TestID] = task.corpus
		}
	}
	return r
}
