package search

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/randgen/randgen/prop/engine"
)

// When failures fill a square that is 2% of the inputs, uniform draws need 50 cases on average.
func TestCandidatesFindABlockSooner(t *testing.T) {
	const runs, side = 300, 9268
	r, cases := rand.New(rand.NewPCG(1, 2)), 0
	draw := func() *Case {
		x, y := r.Uint64N(1<<16), r.Uint64N(1<<16)
		return &Case{Status: engine.Passed, Choices: []uint64{x, y}, Parts: []Part{{Kind: Uint, N: x, Most: math.MaxUint16}, {Kind: Uint, N: y, Most: math.MaxUint16}}}
	}
	for range runs {
		var s CaseHistory
		for x, y, hit := r.Uint64N(1<<16-side), r.Uint64N(1<<16-side), false; !hit; cases++ {
			at := s.SelectFarthest(draw).Choices
			hit = at[0]-x < side && at[1]-y < side
		}
	}
	if mean := cases / runs; mean > 40 {
		t.Errorf("the first failure took %d cases on average", mean)
	}
}
