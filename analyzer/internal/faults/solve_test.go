package faults

import (
	"go/token"
	"math/rand/v2"
	"testing"
)

func newTestWalker() *walker { return &walker{exprs: map[exprKey]*expr{}} }

func checkArithmetic[N int8 | uint8 | int32 | uint64](t *testing.T, r *rand.Rand, k kind) {
	operators := map[token.Token]func(x, y N) N{
		token.ADD: func(x, y N) N { return x + y }, token.SUB: func(x, y N) N { return x - y },
		token.MUL: func(x, y N) N { return x * y }, token.QUO: func(x, y N) N { return x / y },
		token.REM: func(x, y N) N { return x % y }, token.AND_NOT: func(x, y N) N { return x &^ y },
		token.SHL: func(x, y N) N { return x << y }, token.SHR: func(x, y N) N { return x >> y },
		token.LSS: func(x, y N) N { return min(x, y) }, token.GTR: func(x, y N) N { return max(x, y) },
	}
	w := newTestWalker()
	a, b := unknown(k, open), unknown(k, open)
	for range 500 {
		x, y := N(r.Int64()>>r.IntN(64)), N(r.Int64()>>r.IntN(64)-2)
		for tok, operate := range operators {
			want, defined := func() (n N, ok bool) {
				defer func() { _ = recover() }()
				return operate(x, y), true
			}()
			got, ok := model{a: int64(x), b: int64(y)}.eval(w.arithmetic(tok, a, b))
			// A count of 1<<63 or more is taken for a negative one, which only loses a witness.
			hugeShift := (tok == token.SHL || tok == token.SHR) && int64(y) < 0
			if ok && (!defined || got != int64(want)) || !ok && defined && !hugeShift {
				t.Fatalf("%T %d %s %d: got %d, %v; want %d, %v", x, x, tok, y, got, ok, want, defined)
			}
		}
	}
}

// A witness is only as good as the arithmetic that checks it.
func TestEvalAgreesWithGo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	checkArithmetic[int8](t, r, kind{width: 8, signed: true})
	checkArithmetic[uint8](t, r, kind{width: 8})
	checkArithmetic[int32](t, r, kind{width: 32, signed: true})
	checkArithmetic[uint64](t, r, kind{width: 64})
}

// The conditions are made true for hidden values, so each system has a solution.
func TestSolveFindsMostSolutionsAndNoFalseOne(t *testing.T) {
	const systems = 500
	r, k := rand.New(rand.NewPCG(2, 2)), kind{width: 64, signed: true}
	solved := 0
	for range systems {
		w := newTestWalker()
		atoms := []*expr{unknown(k, open), unknown(k, open), unknown(k, open)}
		hidden := model{atoms[0]: r.Int64N(300), atoms[1]: r.Int64N(300), atoms[2]: r.Int64N(300)}
		var conds []*expr
		for range 1 + r.IntN(4) {
			left, right := w.arithmetic(token.ADD, atoms[r.IntN(3)], w.number(k, r.Int64N(9))), atoms[r.IntN(3)]
			if r.IntN(2) == 0 {
				right = w.number(k, r.Int64N(300))
			}
			cond := w.compare([]token.Token{token.LSS, token.LEQ, token.EQL}[r.IntN(3)], left, right)
			if !hidden.holds(cond) {
				cond = w.not(cond)
			}
			conds = append(conds, cond)
		}
		if w.solve(append(conds, w.not(conds[0]))...) != nil {
			t.Fatal("a condition and its negation both hold")
		}
		found := w.solve(conds...)
		if found == nil {
			continue
		}
		solved++
		for i, cond := range conds {
			if !found.holds(cond) {
				t.Fatalf("the solution for %v fails condition %d", hidden, i)
			}
		}
	}
	if solved < systems*9/10 {
		t.Errorf("solved %d of %d", solved, systems)
	}
}
