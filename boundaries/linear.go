package boundaries

import (
	"maps"
	"math"
)

// A linear is a sum of multiples of terms, by their hash, and a constant.
// It ignores overflow, which is a boundary of its own.
type linear struct {
	factors  map[uint64]float64
	constant float64
}

// difference returns left minus right of a comparison of integers.
func difference(cond *Term) (linear, bool) {
	if !ComparesNumbers(cond) || !cond.Args[0].Type.Integer() {
		return linear{}, false
	}
	l := linear{factors: map[uint64]float64{}}
	l.add(cond.Args[0], 1)
	l.add(cond.Args[1], -1)
	return l, math.Abs(l.constant) < 1<<52
}

func (l *linear) add(t *Term, factor float64) {
	switch {
	case t.Op == Const:
		l.constant += factor * t.Magnitude()
	case t.Op == Convert && widens(t.Args[0].Type, t.Type):
		l.add(t.Args[0], factor)
	case t.Op == Sum && t.Type == IntType:
		l.add(t.Args[0], factor)
		l.add(t.Args[1], factor)
	case t.Op == Sub && t.Type == IntType:
		l.add(t.Args[0], factor)
		l.add(t.Args[1], -factor)
	case t.Op == Mul && t.Type == IntType && t.Args[1].Op == Const:
		l.add(t.Args[0], factor*t.Args[1].Magnitude())
	default:
		if l.factors[t.Hash] += factor; l.factors[t.Hash] == 0 {
			delete(l.factors, t.Hash)
		}
	}
}

// plus returns l + sign*m.
func (l linear) plus(m linear, sign float64) linear {
	sum := linear{maps.Clone(l.factors), l.constant + sign*m.constant}
	for key, factor := range m.factors {
		if sum.factors[key] += sign * factor; sum.factors[key] == 0 {
			delete(sum.factors, key)
		}
	}
	return sum
}

// cancels returns l + sign*m if that is a constant.
func (l linear) cancels(m linear, sign float64) (constant float64, ok bool) {
	return l.constant + sign*m.constant, maps.EqualFunc(l.factors, m.factors, func(x, y float64) bool { return x+sign*y == 0 })
}

// decides reports whether cond has the same value wherever the plain guards g hold.
func (g PathCondition) decides(cond *Term) bool {
	d, ok := difference(cond)
	if !ok {
		return false
	}
	type fact struct {
		linear
		low, high float64
	}
	facts := []fact{{}} // zero is zero
	for _, x := range cond.Subjects() {
		if x.Op == Len || x.Type.Kind == UnsignedKind {
			facts = append(facts, fact{linear{factors: map[uint64]float64{x.Hash: 1}}, 0, math.Inf(1)})
		}
	}
	forms, excluded := []linear{d}, []linear(nil)
	for _, guard := range g {
		guard, holds := StripNegation(guard)
		switch e, ok := difference(guard); {
		case !ok:
		case guard.Op == Eql && holds:
			forms = append(forms, d.plus(e, 1), d.plus(e, -1))
		case guard.Op == Eql:
			excluded = append(excluded, e)
		case holds:
			facts = append(facts, fact{e, math.Inf(-1), -1})
		default:
			facts = append(facts, fact{e, 0, math.Inf(1)})
		}
	}
	low, high := math.Inf(-1), math.Inf(1)
	for _, form := range forms {
		for _, f := range facts {
			if rest, ok := form.cancels(f.linear, -1); ok {
				low, high = max(low, rest+f.low), min(high, rest+f.high)
			}
			if rest, ok := form.cancels(f.linear, 1); ok {
				low, high = max(low, rest-f.high), min(high, rest-f.low)
			}
		}
	}
	for _, e := range excluded {
		for _, sign := range []float64{1, -1} {
			switch rest, ok := d.cancels(e, sign); {
			case !ok:
			case rest == 0 && cond.Op == Eql:
				return true
			case rest == low:
				low++
			case rest == high:
				high--
			}
		}
	}
	if cond.Op == Eql {
		return low > 0 || high < 0 || low == high
	}
	return low >= 0 || high < 0
}
