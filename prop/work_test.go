package prop_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/randgen/randgen/prop"
)

func TestLimited(t *testing.T) {
	const limit = 1 << 20
	all := collect(t, func(s *prop.Source) int {
		n := draw[int](s)
		if s.Aim("n > limit") {
			n = prop.Near(s, limit)
		}
		return prop.Limited(s, n, limit)
	})
	if slices.Max(all) != limit+1 || slices.Min(all) < -limit-1 || !slices.Contains(all, limit) {
		t.Errorf("values are from %d to %d, want the limit and at most one more", slices.Min(all), slices.Max(all))
	}
	if large := slices.DeleteFunc(all, func(n int) bool { return n < limit/4 }); len(large) > 50 {
		t.Errorf("%d cases are large", len(large))
	}
	reaches(t, func(s *prop.Source) int64 { return prop.Costly(s, draw[int64](s), limit) }, map[string]func(int64) bool{
		"far above the limit": func(n int64) bool { return n == math.MaxInt64 },
	})
}

func TestFewPossibleCasesEndARoundEarly(t *testing.T) {
	if n := len(collect(t, func(*prop.Source) int { return 0 })); n != 1 {
		t.Errorf("a test with no inputs ran %d cases", n)
	}
	all := collect(t, draw[struct{ a, b bool }])
	distinct := map[struct{ a, b bool }]bool{}
	for _, in := range all {
		distinct[in] = true
	}
	if len(distinct) != 4 || len(all) > 100 {
		t.Errorf("two bools took %d cases, of which %d differ", len(all), len(distinct))
	}
}

var allocated []byte

func TestCostlyCallsGetFewerCases(t *testing.T) {
	type args struct {
		n    int
		w    *prop.Writer
		each func(int)
	}
	count := func(call func(args)) (cases int) {
		prop.Check(t, draw[args], func(_ *prop.T, in args) { cases++; call(in) })
		return cases
	}
	cheap := count(func(args) {})
	for name, call := range map[string]func(args){
		"allocate": func(args) { allocated = make([]byte, 1<<20) },
		"write":    func(in args) { in.w.Write(make([]byte, 1<<15)) },
		"call back": func(in args) {
			for i := range 500 {
				in.each(in.n + i)
			}
		},
	} {
		if n := count(call); n > cheap/4 || n < 64 {
			t.Errorf("calls that %s got %d cases, and cheap ones %d", name, n, cheap)
		}
	}
}

func TestOutputIsBounded(t *testing.T) {
	type args struct {
		w     *prop.Writer
		width uint64
	}
	padding, floods, most := bytes.Repeat([]byte(" "), 1<<18), 0, 0
	prop.Check(t, draw[args], func(t *prop.T, in args) {
		t.Assume(floods < 3 || in.width < 8)
		for range in.width {
			if _, err := in.w.Write(padding); err != nil {
				break
			}
		}
		if len(in.w.Bytes()) >= 8<<20 {
			floods++
		}
		most = max(most, len(in.w.Bytes()))
	})
	if floods == 0 || most > 8<<20 {
		t.Errorf("%d cases flooded their writer, which kept up to %d bytes", floods, most)
	}
}

func TestCostlyCasesTryEachBoundaryOfAnAim(t *testing.T) {
	edges := []int{100, 200, 300, 400, 500, 600, 700, 800, 900, 1000, 1100, 1200}
	tried := map[int]bool{}
	gen := func(s *prop.Source) (n int) {
		prop.AimNumber(s, "n == 100, and 11 more", &n, edges...)
		for range 5000 { // seven such cases use up the budget of an aim
			prop.Draw[bool](s)
		}
		return n
	}
	prop.Check(t, gen, func(_ *prop.T, n int) { tried[n] = true })
	for _, edge := range edges {
		if !tried[edge-1] || !tried[edge] || !tried[edge+1] {
			t.Errorf("the values around %d were not all tried", edge)
		}
	}
}
