package trace

import (
	"math"
	"slices"
	"testing"
)

func begin(t *testing.T) {
	Sites, touched, reached = make([]Site, 1), make([]int32, 1), 0
	Begin(true)
	t.Cleanup(func() { End() })
}

func TestGapsOnBothSides(t *testing.T) {
	begin(t)
	for _, x := range []int64{math.MinInt64, -3, 9, 7, math.MaxInt64, 5} {
		Int(0, x, 5)
	}
	if s := Sites[0]; s.Hits != 6 || s.Equal != 1 || s.Below != 8 || s.Above != 2 || s.Near.X != 7 || s.Last.X != math.MaxInt64 {
		t.Errorf("the site saw %+v", s)
	}
	if Begin(false); len(Touched()) > 0 || Sites[0] != (Site{}) {
		t.Errorf("the next case starts with %+v", Sites[0])
	}
}

func TestTextGapShrinksWithACommonPrefix(t *testing.T) {
	gap := func(text string) uint64 {
		begin(t)
		Prefix(0, []byte(text), "GET /")
		return Sites[0].Near.Gap
	}
	last := uint64(math.MaxUint64)
	for _, text := range []string{"zzzzz", "Gzzzz", "GFzzz", "GET", "GET .", "GET /index"} {
		if now := gap(text); now >= last {
			t.Errorf("the gap of %q is %d, after %d", text, now, last)
		} else {
			last = now
		}
	}
}

func TestRankKeepsOrder(t *testing.T) {
	floats := []float64{math.Inf(-1), -1, -math.SmallestNonzeroFloat32, 0, 0.5, 1, math.MaxFloat32}
	for _, width := range []int{32, 64} {
		for i, f := range floats {
			if Unrank(Rank(f, width), width) != f || i > 0 && int64(Rank(floats[i-1], width)) >= int64(Rank(f, width)) {
				t.Errorf("the rank of %g in %d bits is %d", f, width, int64(Rank(f, width)))
			}
		}
	}
}

func TestEachCaseHasItsOwnStatements(t *testing.T) {
	Counts, visited = make([]uint32, 2*blockSize+1), make([]bool, 3)
	for _, want := range [][]int{{0, blockSize - 1, 2 * blockSize}, {1, blockSize}, nil} {
		begin(t)
		for _, n := range slices.Backward(want) {
			Hit(n)
			Hit(n)
		}
		if got := AppendRan(nil); !slices.Equal(got, want) {
			t.Errorf("the case ran %v, want %v", got, want)
		}
	}
}

func TestFloatInfectsShiftedMutantOnlyWithinOne(t *testing.T) {
	for x, expected := range map[float64]bool{-1.5: false, -1: true, -0.25: true, 0: false, 0.5: false} {
		begin(t)
		Float(0, x, 0)
		if actual := (Mutant{Shift: 1}).IsInfected(&Sites[0]); actual != expected {
			t.Errorf("IsInfected after comparing %v with 0 = %v, expected %v", x, actual, expected)
		}
	}
}
