package locate

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/probe"
	"github.com/randgen/randgen/prop/engine"
)

func TestFormulas(t *testing.T) {
	with, all := tally{failed: 3, passed: 6}, tally{failed: 4, passed: 24}
	for formula, want := range map[Formula]float64{Ochiai: 0.5, Tarantula: 0.75, Jaccard: 0.3} {
		if got := formula.score(with, all); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s gives %v, want %v", formula, got, want)
		}
		if got := formula.score(tally{failed: 1}, tally{failed: 1}); got != 1 {
			t.Errorf("%s gives %v before any case has passed, want 1", formula, got)
		}
	}
}

// limits stands for a function of one number, with a comparison on each of its
// lines. Every case runs them all, so coverage says nothing.
var limits = []uint64{10, 100, 50, 1000}

func limitsOutline() *outline {
	var table probe.Table
	for n := range limits {
		at := probe.Position{File: "f.go", Line: n + 1}
		table.Statements = append(table.Statements, probe.Statement{Position: at, EndLine: at.Line, Func: "F"})
		table.Sites = append(table.Sites, probe.Site{Position: at, Text: "n < limit", Func: "F", Statement: n})
	}
	return newOutline(table, nil)
}

// limitsRunner fails for the numbers that have a key.
func limitsRunner(keys map[uint64]string) runner {
	return func(r engine.Request) (wire.Trace, error) {
		n := append(slices.Clone(r.Choices), r.Seed%2000)[0]
		execution := wire.Trace{Status: engine.Passed, Choices: []uint64{n}, Last: len(limits) - 1}
		if keys[n] != "" {
			execution.Status, execution.Failure = engine.Failed, &engine.Failure{Cause: keys[n]}
		}
		for i, limit := range limits {
			execution.Statements = append(execution.Statements, i)
			execution.Sites = append(execution.Sites, wire.Approach{
				Site: i, At: n == limit, Below: wire.Operands{Gap: limit - min(n, limit)}, Above: wire.Operands{Gap: n - min(n, limit)},
			})
		}
		return execution, nil
	}
}

func failureAt(n uint64) guided.Failure {
	return guided.Failure{Test: engine.TestInfo{Target: "F"}, Status: engine.Failed, Failure: new(engine.Failure), Choices: []uint64{n}}
}

func TestEachFaultHasItsOwnBoundary(t *testing.T) {
	run := limitsRunner(map[uint64]string{100: "one", 50: "other"})
	for n, line := range map[uint64]int{100: 2, 50: 3} {
		for _, formula := range []Formula{Ochiai, Tarantula, Jaccard} {
			got := must(rank(limitsOutline(), failureAt(n), nil, formula, run))
			if got.Suspects[0].Line != line || got.Failed != 1 {
				t.Errorf("%s for %d: got line %d from %d failing cases, want line %d from one", formula, n, got.Suspects[0].Line, got.Failed, line)
			}
		}
	}
}

func TestStopsWhenEntropyNoLongerFalls(t *testing.T) {
	run, runs := limitsRunner(map[uint64]string{100: "key"}), 0
	got := must(rank(limitsOutline(), failureAt(100), nil, Ochiai, func(r engine.Request) (wire.Trace, error) {
		if runs++; runs > 1 {
			r.Choices = []uint64{99} // so only the second case tells anything
		}
		return run(r)
	}))
	if got.Entropy[1] > got.Entropy[0]-minEntropyGain {
		t.Errorf("the entropy went from %.2f to %.2f bits, want a fall", got.Entropy[0], got.Entropy[1])
	}
	if want := 2 + maxStallCount; runs != want || len(got.Entropy) != want {
		t.Errorf("got %d cases and %d entropies, want %d of each", runs, len(got.Entropy), want)
	}
}

func TestPicksTheCaseThatDistinguishesLines(t *testing.T) {
	all := wire.Trace{Status: engine.Failed, Failure: new(engine.Failure), Choices: []uint64{1, 1, 1}, Statements: []int{0, 1, 2, 3}}
	none := wire.Trace{Status: engine.Passed, Choices: []uint64{5, 5, 5}}
	most := wire.Trace{Status: engine.Passed, Choices: []uint64{9, 9, 9}, Statements: []int{0, 1, 2}}
	loc := newLocalizer(newEvidence(limitsOutline(), Ochiai, failureAt(1), all), all, []engine.Request{
		{Choices: none.Choices}, {Choices: most.Choices}, {Choices: []uint64{1, 1, 2}}, {Choices: []uint64{5, 5, 6}}, {Choices: []uint64{9, 9, 8}},
	})
	for _, execution := range []wire.Trace{none, most} {
		must(0, loc.runCandidate(0, func(engine.Request) (wire.Trace, error) { return execution, nil }))
	}
	if got := loc.waiting[loc.mostInformative()].Choices; got[0] != 9 {
		t.Errorf("picked %v, want the case nearest to the one that clears three lines of four", got)
	}
}

func TestFailureThatDoesNotShowAgain(t *testing.T) {
	got := must(rank(limitsOutline(), failureAt(100), nil, Ochiai, limitsRunner(nil)))
	if len(got.Suspects) > 0 || !strings.Contains(got.Note, "does not fail by itself") {
		t.Errorf("got suspects %v and note %q, want only a note", got.Suspects, got.Note)
	}
}

func TestCandidatesAreBounded(t *testing.T) {
	failing := slices.Repeat([]uint64{7, 0, math.MaxUint64}, 500)
	got := candidates(failing, [][]uint64{failing, {1}, {1, 0}})
	if want := maxEdits + maxRedraws + 1; len(got) != want {
		t.Errorf("got %d candidates, want %d", len(got), want)
	}
	if len(candidates(nil, nil)) == 0 {
		t.Error("a case without choices has no candidates")
	}
}
