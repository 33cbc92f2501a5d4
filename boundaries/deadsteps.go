package boundaries

import "slices"

// RemoveDeadSteps returns a without the guards that a later step overwrites or cuts off.
//
//randgen:skip each Verb needs its own number of parameters
func (a Aim) RemoveDeadSteps() Aim {
	steps := slices.Concat(a.Before, []Step{a.Edge}, a.After)
	var live []Step
	for i, step := range a.Before {
		if !step.isDeadBefore(steps[i+1:]) {
			live = append(live, step)
		}
	}
	a.Before = live
	return a
}

// isDeadBefore reports whether one of later undoes s before any of them reads what s has set.
func (s Step) isDeadBefore(later []Step) bool {
	for _, next := range later {
		// Setting a part of a sequence reads its length, unless the index is constant.
		readsLength := s.Subject.Op == Len && !next.Subject.Is(s.Subject) && next.Subject.Mentions(s.Subject)
		if readsLength || next.reads(s.Subject) || next.reads(sequenceOf(s.Subject)) {
			return false
		}
		if next.overwrites(s) || next.truncates(s) {
			return true
		}
	}
	return false
}

// overwrites reports whether s sets all that earlier has set, whatever its value.
func (s Step) overwrites(earlier Step) bool {
	isByteOfText := s.Subject.Op == Elem && s.Subject.Args[0].Type.Textual()
	ignoresValue := slices.Contains([]Verb{Near, OneOf, Every, Bits}, s.Verb) || s.Verb == Within && isByteOfText
	if earlier.Verb == Put && isByteOfText {
		isOneByte := !slices.ContainsFunc(earlier.Values, func(v *Term) bool { return v.Op != Const || len(v.Text) != 1 })
		return ignoresValue && isOneByte && s.Subject.Args[0].Is(earlier.Subject) && s.Subject.Args[1].Is(earlier.Params[0])
	}
	return ignoresValue && s.Subject.Is(earlier.Subject)
}

// truncates reports whether each length that s can set leaves out the element that earlier has set.
func (s Step) truncates(earlier Step) bool {
	if earlier.Subject.Op != Elem || s.Verb != Near || !s.Subject.Is(Length(earlier.Subject.Args[0])) {
		return false
	}
	index, isConstant := earlier.Subject.Args[1].Int64()
	return isConstant && !slices.ContainsFunc(s.Values, func(v *Term) bool {
		length, isConstant := v.Int64()
		return !isConstant || length >= index
	})
}
