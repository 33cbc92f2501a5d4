package boundaries

import (
	"cmp"
	"slices"
)

// edge returns the step that sets a subject of cond to where cond changes.
func (s *Solution) edge(cond *Term, shape Shape, constraints *constraintSet, scope Scope) (Step, bool) {
	if step, ok := likeness(cond, shape, scope); ok {
		return step, true
	}
	if !ComparesNumbers(cond) {
		return establish(cond, scope)
	}
	subjects := byPreference(cond.Subjects())
	// A subject that the guards bound is better left to them.
	slices.SortStableFunc(subjects, func(a, b *Term) int { return cmp.Compare(constraints.bounds(a), constraints.bounds(b)) })
	for _, x := range subjects {
		if !x.Type.Number() || !scope.CanSet(x) {
			continue
		}
		if len(subjects) == 1 {
			if step, ok := constantEdge(cond, x); ok {
				return step, true
			}
		} else if value, _ := isolate(cond, x); value != nil && scope.States(value) {
			return Step{Verb: Near, Subject: x, Values: []*Term{value}}, true
		}
		s.Reason = "the solver cannot isolate " + x.Format(scope.InputNames)
	}
	return Step{}, false
}

// ComparesNumbers reports whether cond is an equality or an order of two numbers.
func ComparesNumbers(cond *Term) bool {
	return (cond.Op == Eql || cond.Op == Lss) && cond.Args[0].Type.Number()
}

// byPreference puts first the subjects that are best set from the others:
// values before lengths, and later inputs before earlier ones.
func byPreference(subjects []*Term) []*Term {
	slices.Reverse(subjects)
	weight := func(t *Term) int {
		if t.Op == Len {
			return 100 - int(t.Root().Bits)
		}
		return -int(t.Root().Bits)
	}
	slices.SortStableFunc(subjects, func(a, b *Term) int { return cmp.Compare(weight(a), weight(b)) })
	return subjects
}

// likeness handles a comparison of two whole subjects.
func likeness(cond *Term, shape Shape, scope Scope) (Step, bool) {
	if !cond.HasOp(Eql, Lss, HasPrefix) {
		return Step{}, false
	}
	a, b := StripViews(cond.Args[0]), StripViews(cond.Args[1])
	if a.Root() == nil || b.Root() == nil {
		return Step{}, false
	}
	if a.Op == Elem && b.Op == Elem && a.Args[1].Is(b.Args[1]) {
		a, b = a.Args[0], b.Args[0]
	} else if a.Type.Number() && shape != Likeness {
		return Step{}, false
	}
	for range 2 {
		if a.Type == b.Type && !a.Is(b) && scope.CanSet(b) && scope.CanRead(a) {
			return Step{Verb: Like, Subject: b, Values: []*Term{a}}, true
		}
		a, b = b, a
	}
	return Step{}, false
}

// constantEdge solves a comparison whose only subject is x.
func constantEdge(cond, x *Term) (Step, bool) {
	part := cycle(cond, x)
	if part == nil {
		return Step{Verb: Near, Subject: x, Values: edges(cond, x)}, true
	}
	values := edges(cond, part)
	if mask, shift, ok := bitField(part, x); ok {
		step := Step{Verb: Bits, Subject: x, Params: []*Term{Numbered(Const, x.Type, fit(x.Type, mask))}}
		for _, v := range values {
			at, lowest := v.Bits<<shift, mask&-mask
			for _, want := range []uint64{at, at + lowest, at - lowest} {
				step.Values = AppendNew(step.Values, Numbered(Const, x.Type, fit(x.Type, want&mask)))
			}
		}
		return step, true
	}
	step := Step{Verb: Every, Subject: x}
	for _, v := range values {
		length, offset := period(part, x, v)
		if length == nil {
			step = Step{Verb: Near, Subject: x, Values: edges(cond, x)}
			return step, len(step.Values) > 0
		}
		step.Params, step.Values = []*Term{length}, AppendNew(step.Values, offset)
	}
	return step, true
}

// establish returns the step that makes cond true, if cond is not about numbers.
func establish(cond *Term, scope Scope) (Step, bool) {
	step := Step{Verb: OneOf, Subject: cond, Values: []*Term{trueTerm}}
	if cond.Op >= Eql {
		step.Subject, step.Values = cond.Args[0], slices.Clone(cond.Args[1:])
	}
	switch cond.Op {
	case HasPrefix:
		step.Verb, step.Params = Put, []*Term{Int(0)}
	case HasSuffix:
		step.Verb = Suffix
	case Contains:
		step.Verb = Insert
	case IsType:
		step.Verb, step.Values = Hold, []*Term{String(cond.Text)}
	case IsSorted:
		step.Verb = Sorted
	}
	if part := step.Subject; part.Op == Slice && step.Verb <= Insert {
		step.Subject = part.Args[0]
		switch from := part.Args[1]; {
		case step.Verb == OneOf && from.Mentions(Length(step.Subject)):
			step.Verb = Suffix
		case step.Verb == OneOf || step.Verb == Put:
			step.Verb, step.Params = Put, []*Term{from}
		}
	}
	if step.Subject.Op == Addr {
		step.Subject = step.Subject.Args[0]
	}
	for _, t := range slices.Concat(step.Values, step.Params) {
		if t.Op != Zero && !scope.States(t) {
			return Step{}, false
		}
		if step.Verb != OneOf && t.Type.Sequence() && t.Op != Const {
			return Step{}, false // only constant text can be put into other text
		}
	}
	return step, step.Subject.Root() != nil && scope.CanSet(step.Subject)
}
