package mutation

import (
	"slices"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/prop/engine"
)

const (
	// A focused search gets at least minFocusEffort, and enough for minFocusCases of its cheapest seed.
	minFocusEffort, minFocusCases = 30_000, 300
	// maxMutantSteps is how often a statement may run in a guided case under a mutant.
	maxMutantSteps = 1 << 16
)

// runFocusedSearches gives a search of its own to mutants that have changed a comparison but no result. That varies all else.
// It returns the IDs of those that the effort allowed for.
func (s *searcher) runFocusedSearches() (focused []int) {
	contenders := slices.DeleteFunc(slices.Clone(s.goals), func(g *goal) bool { return g.isClosed || g.Kind != Kill || len(g.seeds) == 0 })
	remaining := s.job.FocusEffort
	for _, g := range contenders {
		if g.isClosed || remaining <= 0 {
			continue
		}
		share := min(max(s.job.FocusEffort/int64(len(contenders)), minFocusEffort, minFocusCases*g.seeds[0].cost), s.job.FocusEffort)
		s.focus, focused = g, append(focused, g.ID)
		// Under the mutant, the probes lead on along the path that only it takes.
		for _, s.isMutantActive = range []bool{false, true} {
			if g.isClosed {
				break
			}
			var seeds [][]uint64
			for _, kept := range g.seeds {
				seeds = append(seeds, kept.choices)
			}
			s.startSearch(seeds)
			s.runFuzzLoop(share/2, func() bool { return !g.isClosed })
			remaining -= share / 2
		}
	}
	return focused
}

// executeMutant runs a guided case under the mutant of the focus. What the probes see then says nothing of other goals.
func (s *searcher) executeMutant(request engine.Request) engine.Result {
	request.Step = firstMutantStep + int64(s.focus.ID)
	trace.Active, trace.Ceiling = s.focus.Mutant, maxMutantSteps
	e := s.execute(request, false, s.session.Execute)
	trace.Active, trace.Ceiling = trace.Mutant{}, maxSteps
	s.guided.Charge(e.cost - e.result.Usage.Work/4)
	result, isReached := e.result, !request.DrawOnly && s.isReached(s.focus, e)
	if isReached {
		s.pendingGoals, s.pendingChoices = []*goal{s.focus}, slices.Clone(result.Choices)
	}
	if result.Failure != nil || result.Status == engine.Passed && !isReached {
		result.Status, result.Failure = engine.Discarded, nil
	}
	return result
}
