package boundaries

import "slices"

// HasCounter reports whether t has a running count or total in it, outside an index.
//
//randgen:require t != nil
func HasCounter(t *Term) bool {
	if t.Op == Loop {
		return len(t.Args) == 1 && t.Args[0].Op == Const
	}
	return t.Root() == nil && slices.ContainsFunc(t.Args, HasCounter)
}

// AtIteration returns t as it is in the first iteration of its loops, or in the last.
func (t *Term) AtIteration(last bool) *Term {
	return t.Rewrite(func(u *Term) *Term {
		switch {
		case !u.Has(HasLoop):
			return u
		case u.Op == Loop && last:
			return u.Args[len(u.Args)-1].AtIteration(last)
		case u.Op == Loop:
			return u.Args[0].AtIteration(last)
		case !u.HasOp(Elem, Word) || u.Root() == nil || !u.Args[1].Has(HasLoop):
			return nil
		case u.Args[0].Type.Textual():
			// Text is read from its start, so its first token is the one within reach.
			return u.With(u.Args[0].AtIteration(false), u.Args[1].AtIteration(false))
		}
		return u.With(u.Args[0].AtIteration(false), anyIndex)
	}).withoutPosition()
}

// withoutPosition says that a reader starts at its first byte.
func (t *Term) withoutPosition() *Term {
	return t.Rewrite(func(u *Term) *Term {
		if u.Op == Field && u.Text == StreamPosition {
			return Int(0)
		} else if u.Size == 1 {
			return u
		}
		return nil
	})
}

// AtIteration returns g as it is in the first iteration of its loops, or in the last.
//
//randgen:skip a drawn condition may hold nil terms
func (g PathCondition) AtIteration(last bool) PathCondition {
	var out PathCondition
	for _, cond := range g {
		if !HasCounter(cond) {
			out = append(out, cond.AtIteration(last))
		}
	}
	return out
}
