package boundaries

import (
	"go/token"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomCondition compares one of two inputs with a small constant, or joins two such conditions.
func randomCondition(r *rand.Rand, depth int) *Term {
	if depth > 0 && r.IntN(2) == 0 {
		join := []token.Token{token.LAND, token.LOR}[r.IntN(2)]
		return Binary(join, BoolType, randomCondition(r, depth-1), randomCondition(r, depth-1))
	}
	compare := []token.Token{token.LSS, token.GEQ, token.EQL, token.NEQ}[r.IntN(4)]
	return op(input(r.IntN(2), IntType), compare, r.IntN(3))
}

// mayHold reports whether cond can be true for args. A large choice forgets its conditions, and then may be either.
func mayHold(cond *Term, args []*Term) bool {
	cases, complete := Cases(cond.Bind(args), nil)
	return !complete || slices.ContainsFunc(cases, func(c Case) bool { return !c.Value.Is(falseTerm) })
}

func mustHold(cond *Term, args []*Term) bool { return !mayHold(Negate(cond), args) }

// PathCondition may forget a condition, but must never exclude inputs that do get there.
func TestGuardsAreNecessary(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	reached, refuted := 0, 0
	for range 500 {
		paths := make([][]*Term, 1+r.IntN(3))
		var ways []PathCondition
		for i := range paths {
			for range 1 + r.IntN(4) {
				paths[i] = append(paths[i], randomCondition(r, 2))
			}
			if way, possible := (PathCondition{}).AndAll(paths[i]); possible {
				ways = append(ways, way)
			} else {
				refuted++
			}
		}
		for point := range 16 {
			args := []*Term{Int(int64(point%4 - 1)), Int(int64(point/4 - 1))}
			if !slices.ContainsFunc(paths, func(path []*Term) bool {
				return !slices.ContainsFunc(path, func(cond *Term) bool { return !mustHold(cond, args) })
			}) {
				continue
			}
			reached++
			if len(ways) == 0 {
				t.Fatalf("%v takes one of %v, but all count as impossible", args, paths)
			}
			for _, guard := range Either(ways) {
				if !mayHold(guard, args) {
					t.Fatalf("%v takes one of %v, but fails the guard %v", args, paths, guard)
				}
			}
		}
	}
	if reached < 1000 || refuted < 50 {
		t.Errorf("only %d inputs took a path, and %d paths were refuted", reached, refuted)
	}
}
