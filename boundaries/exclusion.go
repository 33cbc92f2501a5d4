package boundaries

import (
	"cmp"
	"math"
	"slices"
)

// CompareTerms returns the sign of x minus y. It reports false if that depends on the inputs.
func CompareTerms(x, y *Term) (sign int, ok bool) {
	if !x.Type.Number() || !y.Type.Number() {
		return 0, false
	}
	if x.Op == Const && y.Op == Const {
		sign = cmp.Compare(x.Magnitude(), y.Magnitude())
		if sign == 0 && x.Type.Integer() && y.Type.Integer() {
			sign = cmp.Compare(x.Bits, y.Bits) // large integers round to the same float
		}
		return sign, true
	}
	gap := New(Sub, IntType, New(Convert, IntType, x), New(Convert, IntType, y))
	return cmp.Compare(gap.Magnitude(), 0), gap.Op == Const
}

// Excludes reports whether subject can never equal value after the step s.
//
//randgen:skip each Verb needs its own number of parameters
func (s Step) Excludes(subject, value *Term) bool {
	has := func(expected int, bound *Term) bool {
		if bound == nil {
			return false
		}
		sign, ok := CompareTerms(value, bound)
		return ok && sign == expected
	}
	if s.Verb == LimitLength {
		return subject.Is(Length(s.Subject)) && has(+1, s.Params[0])
	}
	if !s.covers(subject) {
		// A step such as len(xs) >= n restricts n too.
		if s.Verb != Within || !s.reads(subject) {
			return false
		}
		s.Params = slices.Clone(s.Params)
		for i, bound := range s.Params {
			if bound != nil {
				s.Params[i] = bound.Replace(subject, New(Convert, subject.Type, value))
			}
		}
		value = s.Subject
	}
	switch s.Verb {
	case Within:
		return has(-1, s.Params[0]) || has(+1, s.Params[1])
	case Except:
		return slices.ContainsFunc(s.Values, func(v *Term) bool { return has(0, v) })
	case OneOf:
		return !slices.ContainsFunc(s.Values, func(v *Term) bool { return !has(-1, v) && !has(+1, v) })
	case Limited:
		// prop.Limited lets the first value above the limit through.
		return value.Op == Const && math.Abs(value.Magnitude()) > s.Params[len(s.Params)-1].Magnitude()+1
	}
	return false
}

// covers reports whether s sets subject. A step on the element at the index Any sets every element.
func (s Step) covers(subject *Term) bool {
	var matches func(pattern, t *Term) bool
	matches = func(pattern, t *Term) bool {
		if !pattern.Mentions(anyIndex) || pattern.Op != t.Op || pattern.Text != t.Text {
			return pattern.Is(t) || pattern.Is(anyIndex)
		}
		return slices.EqualFunc(pattern.Args, t.Args, matches)
	}
	return matches(s.Subject, subject)
}

// Contradicts reports whether the step s undoes other, whichever value other chose.
//
//randgen:skip each Verb needs its own number of parameters
func (s Step) Contradicts(other Step) bool {
	excluded := func(v *Term) bool { return s.Excludes(other.Subject, v) }
	switch other.Verb {
	case OneOf, Near:
		return !slices.ContainsFunc(other.Values, func(v *Term) bool { return !excluded(v) })
	case Within:
		low, high := other.Params[0], other.Params[1]
		return low != nil && s.limitsTo(other.Subject, low, +1) || high != nil && s.limitsTo(other.Subject, high, -1)
	}
	return false
}

// ExcludesFrom reports whether s excludes value, and all greater values, of subject.
//
//randgen:skip each Verb needs its own number of parameters
func (s Step) ExcludesFrom(subject, value *Term) bool { return s.limitsTo(subject, value, +1) }

// limitsTo reports whether s excludes value, and all values beyond it in the direction +1 or -1.
func (s Step) limitsTo(subject, value *Term, direction int) bool {
	switch s.Verb {
	case Within:
		if !s.covers(subject) {
			return false
		}
		s.Params = slices.Clone(s.Params)
		s.Params[(1-direction)/2] = nil // only the bound in that direction counts
	case Limited, LimitLength:
		if value.Op != Const || value.Magnitude()*float64(direction) < 0 {
			return false
		}
	default:
		return false
	}
	return s.Excludes(subject, value)
}

// DescribeRestriction returns the condition that holds after s, with the given names for the inputs.
func (s Step) DescribeRestriction(inputs []string) string {
	subject := s.Subject.Format(inputs)
	switch s.Verb {
	case Within:
		low, high := s.Params[0], s.Params[1]
		if high == nil {
			return subject + " >= " + low.Format(inputs)
		}
		if low != nil {
			subject = low.Format(inputs) + " <= " + subject
		}
		return subject + " <= " + high.Format(inputs)
	case Except:
		return subject + " != " + s.Values[0].Format(inputs)
	case OneOf:
		return subject + " == " + s.Values[0].Format(inputs)
	case Hold:
		return subject + " has type " + s.Values[0].Text
	case Limited:
		text := "|" + subject + "| <= " + s.Params[0].Format(inputs)
		if alone := s.Params[len(s.Params)-1]; !alone.Is(s.Params[0]) {
			text += ", or " + alone.Format(inputs) + " if the other factors are small"
		}
		return text
	case LimitCost:
		return subject + " is seldom near " + s.Params[0].Format(inputs)
	case LimitLength:
		return "len(" + subject + ") <= " + s.Params[0].Format(inputs)
	case PadBuffer:
		return subject + " is large enough"
	}
	return subject
}
