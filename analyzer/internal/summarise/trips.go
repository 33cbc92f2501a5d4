package summarise

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
)

// study finds what the loop counts towards, and about how many turns that takes.
func (f *frame) study(l *loop) {
	l.last, l.counted = map[*ssa.Phi]*b.Term{}, map[*ssa.BasicBlock]bool{}
	for _, block := range l.tests {
		test, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If)
		if !ok || f.terms[test.Cond] == nil {
			continue
		}
		if ok, isTuple := test.Cond.(*ssa.Extract); isTuple {
			if next, ranges := ok.Tuple.(*ssa.Next); ranges {
				l.extent = b.Length(f.term(next.Iter))
			}
		}
		cond, strict := f.terms[test.Cond], true
		if cond.Op == b.Not {
			cond, strict = cond.Args[0], false
		}
		if cond.Op != b.Lss && cond.Op != b.Eql || !cond.Args[0].Type.Number() {
			continue
		}
		if l.extent == nil && cond.Has(b.HasInput) {
			l.extent = b.Opaque(b.IntType, cond)
		}
		defer f.estimate(l, cond)
		for side, direction := range []int64{-1, 1} {
			counter, bound := cond.Args[side], cond.Args[1-side]
			if !strict || strings.HasPrefix(l.header.Comment, "rangeint") {
				direction = 0 // the bound is reached, or tested only after the turn
			}
			if f.varies(l, counter) && (!f.varies(l, bound) || f.precedes(l, test.Cond, bound)) {
				l.counted[block] = true
				f.count(l, counter, bound, direction)
			}
		}
	}
}

// gathered returns t with each running total or maximum as large as the numbers that go into it.
func (f *frame) gathered(t *b.Term) *b.Term {
	return t.Rewrite(func(u *b.Term) *b.Term {
		if !u.Has(b.HasLoop) {
			return u
		}
		if sources := f.gathers[u.Hash]; len(sources) > 0 {
			return b.Opaque(u.Type, sources...)
		}
		return nil
	})
}

// noteGathering finds the numbers that a loop collects in its variables.
func (f *frame) noteGathering(l *loop) {
	for _, phi := range f.variables(l) {
		if !f.terms[phi].Type.Integer() || l.last[phi] != nil {
			continue
		}
		sources := b.Opaque(b.IntType, f.termsOf(phi.Edges)...).Args
		if sources = slices.DeleteFunc(slices.Clone(sources), func(x *b.Term) bool { return x.Op == b.Len || !x.Type.Integer() }); len(sources) > 0 {
			f.gathers[f.terms[phi].Hash] = sources
		}
	}
}

// estimate handles a loop whose test is too tangled to count: if something in
// it steps, the numbers in it may each be as far as that has to go.
func (f *frame) estimate(l *loop, cond *b.Term) {
	if len(l.counted) > 0 || l.trips != nil {
		return
	}
	steps := slices.ContainsFunc(f.variables(l), func(phi *ssa.Phi) bool {
		return f.terms[phi].Type.Number() && cond.Mentions(f.terms[phi]) && f.stride(l, phi) > 0
	})
	numbers := slices.DeleteFunc(cond.Subjects(), func(x *b.Term) bool { return x.Op != b.Input || !x.Type.Number() })
	if steps && len(numbers) > 0 {
		l.trips = b.Opaque(b.IntType, numbers...)
	}
}

// precedes reports whether t is an operand of cond that was computed before the loop.
func (f *frame) precedes(l *loop, cond ssa.Value, t *b.Term) bool {
	comparison, ok := cond.(*ssa.BinOp)
	return ok && slices.ContainsFunc([]ssa.Value{comparison.X, comparison.Y}, func(v ssa.Value) bool {
		instr, ok := v.(ssa.Instruction)
		return ok && !l.body[instr.Block()] && f.term(v) == t
	})
}

// varies reports whether t may differ from one turn of l to the next.
func (f *frame) varies(l *loop, t *b.Term) bool {
	return t.Has(b.HasUnknown) || t.Find(func(u *b.Term) bool {
		return u.Op == b.Loop && u.Bits>>16 == uint64(l.header.Index) ||
			slices.ContainsFunc(l.changes, func(place *b.Term) bool { return u.Is(place) || u.Is(f.readIn(l.entry, place)) && u.Op != b.Const })
	}) != nil
}

// count handles a loop that runs until counter meets bound.
func (f *frame) count(l *loop, counter, bound *b.Term, direction int64) {
	trips := bound
	if counter.Op == b.Mul && counter.Args[0].Is(counter.Args[1]) {
		// The square root of the bound, within a factor of two.
		trips = b.New(b.Shl, b.IntType, b.Int(1), b.New(b.Quo, b.IntType, b.New(b.BitLen, b.IntType, bound), b.Int(2)))
	}
	variable, offset := counter.Offset()
	for _, phi := range f.variables(l) {
		if variable == nil || variable.Op != b.Loop || !f.terms[phi].Is(variable) {
			continue
		}
		if l.last[phi] == nil {
			l.last[phi] = bound
			if bound.Type.Integer() {
				l.last[phi] = b.New(b.Sum, bound.Type, bound, b.New(b.Convert, bound.Type, b.Int(direction-offset)))
			}
		}
		step := f.stride(l, phi)
		if step == 0 {
			return
		}
		trips = b.New(b.Sub, bound.Type, bound, variable.Args[0])
		if step != 1 {
			trips = b.New(b.Quo, b.FloatType, b.New(b.Convert, b.FloatType, trips), b.Float(step))
		}
	}
	if l.trips == nil && trips.Has(b.HasInput) {
		l.trips = trips
	}
}

// stride returns about how far phi moves in a turn. It is zero if phi is
// scaled or masked instead, so that it needs few turns to get anywhere.
func (f *frame) stride(l *loop, phi *ssa.Phi) float64 {
	stride := 0.0
	for i, pred := range l.header.Preds {
		if !l.body[pred] {
			continue
		}
		cases, _ := b.Cases(f.term(phi.Edges[i]), nil)
		for _, c := range cases {
			next := c.Value
			if next.Op != b.Sum && next.Op != b.Sub || !next.Args[0].Is(f.terms[phi]) || next.Args[1].Mentions(f.terms[phi]) {
				continue
			}
			if by := next.Args[1]; by.Op == b.Const {
				stride = max(stride, math.Abs(by.Magnitude()))
			} else {
				stride = max(stride, 1)
			}
		}
	}
	return stride
}
