package prop_test

import (
	"errors"
	"io"
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/randgen/randgen/prop"
)

func TestSame(t *testing.T) {
	type private struct {
		when time.Time
		n    *big.Int
		err  error
		f    func()
		m    map[float64][]int
	}
	ring := func(key uint8) *tree {
		a, b := &tree{}, &tree{Key: key}
		a.Left, a.Right, b.Left = b, b, a
		return a
	}
	cyclicMap := func(value int) map[string]any {
		m := map[string]any{"value": value}
		m["self"] = m
		return m
	}
	now, nan := time.Unix(1e9, 0), math.NaN()
	for i, c := range []struct {
		a, b any
		same bool
	}{
		{nan, nan, true},
		{nan, 0.0, false},
		{1, int64(1), false},
		{[]int(nil), []int{}, true},
		{nil, map[int]int{}, true},
		{[]int{1}, []int{1, 2}, false},
		{"abc", "abd", false},
		{io.EOF, errors.New("other"), true},
		{io.EOF, nil, false},
		{private{when: now}, private{when: now.UTC(), f: func() {}}, true},
		{private{when: now}, private{when: now.Add(1)}, false},
		{private{n: new(big.Int)}, private{n: new(big.Int).Sub(big.NewInt(5), big.NewInt(5))}, true},
		{private{n: big.NewInt(1)}, private{n: big.NewInt(2)}, false},
		{private{err: io.EOF}, private{}, false},
		{private{m: map[float64][]int{nan: nil}}, private{m: map[float64][]int{nan: {}}}, true},
		{map[int]int{1: 0}, map[int]int{2: 0}, false},
		{map[float64]int{nan: 1}, map[float64]int{nan: 2}, false},
		{map[float64]int{nan: 1, math.NaN(): 2}, map[float64]int{nan: 2, math.NaN(): 1}, true},
		{map[float64]int{nan: 1, math.NaN(): 1}, map[float64]int{nan: 2, math.NaN(): 1}, false},
		{map[*int]int{new(1): 2, new(3): 4}, map[*int]int{new(3): 4, new(1): 2}, true},
		{map[*int]int{new(1): 2, new(3): 4}, map[*int]int{new(3): 2, new(1): 4}, false},
		{cyclicMap(1), cyclicMap(1), true},
		{cyclicMap(1), cyclicMap(2), false},
		{ring(1), ring(1), true},
		{ring(1), ring(2), false},
	} {
		if prop.Same(c.a, c.b) != c.same || prop.Same(c.b, c.a) != c.same {
			t.Errorf("case %d: Same is not %v", i, c.same)
		}
	}
}

func TestCloseAllowsATolerance(t *testing.T) {
	prop.Check(t, draw[float32], func(t *prop.T, f float32) {
		x := float64(f)
		t.Close([]float64{x*(1+1e-12) + 1e-12}, []float64{x}, 1e-9)
	})
}
