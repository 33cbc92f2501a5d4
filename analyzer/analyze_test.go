package analyzer

import (
	"fmt"
	"go/types"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/boundaries"
)

// A program is source text over the variables x, y and s.n, with what it does to them.
type program struct {
	text string
	run  func(vars *[3]int16)
}

var variables = [3]string{"x", "y", "s.n"}

// randomProgram assigns, branches, and calls earlier functions.
func randomProgram(r *rand.Rand, depth int, earlier []program) program {
	to, from, n := r.IntN(3), r.IntN(3), int16(r.IntN(9)-4)
	switch choice := r.IntN(5); {
	case depth > 0 && choice < 2:
		first, second := randomProgram(r, depth-1, earlier), randomProgram(r, depth-1, earlier)
		return program{first.text + second.text, func(v *[3]int16) { first.run(v); second.run(v) }}
	case depth > 0 && choice < 4:
		then := randomProgram(r, depth-1, earlier)
		return program{fmt.Sprintf("if %s < %s + %d {\n%s}\n", variables[to], variables[from], n, then.text), func(v *[3]int16) {
			if v[to] < v[from]+n {
				then.run(v)
			}
		}}
	case choice == 0 && len(earlier) > 0:
		i := r.IntN(len(earlier))
		return program{fmt.Sprintf("x = F%d(y, x, s)\n", i), func(v *[3]int16) {
			inner := [3]int16{v[1], v[0], v[2]}
			earlier[i].run(&inner)
			v[0], v[2] = inner[0], inner[2]
		}}
	}
	return program{fmt.Sprintf("%s -= %s * %d\n", variables[to], variables[from], n), func(v *[3]int16) { v[to] -= v[from] * n }}
}

// A summary may give up on a result, but what it says must include what the function returns.
func TestSummariesAgreeWithRunning(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var programs []program
	var source strings.Builder
	source.WriteString("-- p.go --\npackage p\ntype S struct{ n int16 }\n")
	for i := range 200 {
		programs = append(programs, randomProgram(r, 3, programs[:min(i, 20)]))
		fmt.Fprintf(&source, "func F%d(x, y int16, s *S) int16 {\n%sreturn x\n}\n", i, programs[i].text)
	}
	u := archiveUnit(t, source.String())
	u.Std = func(*types.Package) bool { return false }
	kind := boundaries.TypeOf(types.Typ[types.Int16])
	constant := func(n int16) *boundaries.Term { return boundaries.Numbered(boundaries.Const, kind, uint64(n)) }
	exact := 0
	for i, fn := range Analyze(u).Describe().Funcs {
		for range 10 {
			in := [3]int16{int16(r.IntN(9) - 4), int16(r.IntN(9) - 4), int16(r.Int())}
			out := in
			programs[i].run(&out)
			s := boundaries.New(boundaries.Struct, boundaries.Type{}, boundaries.ZeroOf(boundaries.Type{}), boundaries.Labelled(boundaries.Member, kind, "n", constant(in[2])))
			result := fn.Summary.Returning(0, []*boundaries.Term{constant(in[0]), constant(in[1]), boundaries.New(boundaries.Addr, boundaries.Type{}, s)})
			cases, complete := boundaries.Cases(result, nil)
			if complete && !slices.ContainsFunc(cases, func(c boundaries.Case) bool { return c.Value.Op != boundaries.Const || c.Value.Is(constant(out[0])) }) {
				t.Fatalf("for %v this gives %d, but its summary says %v:\n%s", in, out[0], result, programs[i].text)
			}
			if len(cases) == 1 && cases[0].Value.Op == boundaries.Const {
				exact++
			}
		}
	}
	if exact < 1500 {
		t.Errorf("only %d of 2000 results were known exactly", exact)
	}
}
