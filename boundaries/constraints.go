package boundaries

import (
	"cmp"
	"math/bits"
	"slices"
)

// A constraintSet holds what a path condition requires of a case, by subject.
type constraintSet struct {
	subjects []*constraint
	// others do not narrow one number down to constants.
	others []Step
	// relations tie a subject to others. Each lists its possible steps, best first.
	relations [][]Step
}

// A constraint is what a path condition requires of one number.
type constraint struct {
	subject    *Term
	values     span
	mask, want uint64
}

// Satisfy returns steps that make the conditions true, as far as it can.
func Satisfy(conditions PathCondition, scope Scope) []Step {
	n := collect(conditions.plain(false).AtIteration(false), scope)
	aim := n.around(Step{Subject: anyIndex})
	steps := slices.Concat(aim.Before, aim.After)
	for _, cond := range conditions {
		eq, holds := StripNegation(cond)
		if holds || eq.Op != Eql {
			continue
		}
		if x := eq.Args[0]; x.Op != Len && x.Root() != nil && scope.CanSet(x) && scope.States(eq.Args[1]) {
			steps = append(steps, Step{Verb: Except, Subject: x, Values: eq.Args[1:]})
		}
	}
	return steps
}

func collect(guards PathCondition, scope Scope) *constraintSet {
	n := new(constraintSet)
	for _, guard := range guards {
		cond, want := StripNegation(guard)
		switch subjects := cond.Subjects(); {
		case cond.Op == Const || cond.Has(HasUnknown|HasMemory|HasChoice):
		case !ComparesNumbers(cond):
			n.addOther(cond, want, scope)
		case len(subjects) > 1:
			n.addRelation(cond, want, subjects, scope)
		case len(subjects) == 1 && subjects[0].Type.Number() && scope.CanSet(subjects[0]):
			n.addConstant(cond, want, subjects[0])
		}
	}
	return n
}

func (n *constraintSet) of(x *Term) *constraint {
	for _, constraint := range n.subjects {
		if constraint.subject.Is(x) {
			return constraint
		}
	}
	low, high := domain(x)
	n.subjects = append(n.subjects, &constraint{subject: x, values: span{{low, high}}})
	return n.subjects[len(n.subjects)-1]
}

func (n *constraintSet) addOther(cond *Term, want bool, scope Scope) {
	step, ok := establish(cond, scope)
	switch {
	case !ok:
	case want:
		n.others = append(n.others, step)
	case step.Subject.Type.Kind == BoolKind:
		step.Values = []*Term{falseTerm}
		n.others = append(n.others, step)
	}
}

func (n *constraintSet) addConstant(cond *Term, want bool, x *Term) {
	part := cycle(cond, x)
	if part == nil {
		constraint := n.of(x)
		if values := constraint.values.intersect(where(cond, x, want)); len(values) > 0 {
			constraint.values = values
		}
		return
	}
	values := where(cond, part, want)
	if len(values) == 0 {
		return
	}
	v := Numbered(Const, part.Type, part.Type.unrank(values[0][0]))
	if mask, shift, ok := bitField(part, x); ok {
		bits := v.Bits << shift
		if cond.Op == Eql && !want {
			// One bit that differs is enough.
			mask &= -mask
			if at := edges(cond, part); len(at) > 0 {
				bits = ^(at[0].Bits << shift)
			}
		}
		constraint := n.of(x)
		constraint.mask, constraint.want = constraint.mask|mask, constraint.want&^mask|bits&mask
	} else if length, offset := period(part, x, v); length != nil && len(values) == 1 && values[0][0] == values[0][1] {
		// Round down to the period, then move to the offset.
		rounded := New(Sum, x.Type, New(Sub, x.Type, x, New(Rem, x.Type, x, length)), offset)
		n.others = append(n.others, Step{Verb: OneOf, Subject: x, Values: []*Term{rounded}})
	}
}

func (n *constraintSet) addRelation(cond *Term, want bool, subjects []*Term, scope Scope) {
	var steps []Step
	for _, x := range byPreference(subjects) {
		if !x.Type.Number() || !scope.CanSet(x) || cond.Op == Eql && !want {
			continue
		}
		value, slope := isolate(cond, x)
		if value == nil || !scope.States(value) {
			continue
		}
		step := Step{Verb: Within, Subject: x, Params: make([]*Term, 2)}
		upper := want == (slope > 0)
		switch {
		case cond.Op == Eql:
			step = Step{Verb: OneOf, Subject: x, Values: []*Term{value}}
		case slope == 0:
			continue
		case upper && want && x.Type.Integer():
			step.Params[1] = New(Sub, x.Type, value, Numbered(Const, x.Type, 1))
		case upper:
			step.Params[1] = value
		case want && x.Type.Integer():
			step.Params[0] = New(Sum, x.Type, value, Numbered(Const, x.Type, 1))
		default:
			step.Params[0] = value
		}
		steps = append(steps, step)
	}
	n.relations = append(n.relations, steps)
}

// bounds returns 1 if the guards keep x in a range or make it a length, and otherwise 0.
func (n *constraintSet) bounds(x *Term) int {
	i := slices.IndexFunc(n.subjects, func(constraint *constraint) bool { return constraint.subject.Is(x) })
	if x.Op == Len {
		return 1
	} else if i < 0 {
		return 0
	}
	if step, ok := n.subjects[i].step(); ok && (step.Verb != Within || !slices.Contains(step.Params, nil)) {
		return 1
	}
	return 0
}

// allows reports whether the guards let x come next to the value v.
func (n *constraintSet) allows(x, v *Term) bool {
	return v.Op != Const || n.of(x).values.touches(x.Type.rank(v.Bits))
}

// around returns the aim that meets the constraints and then takes the step edge.
func (n *constraintSet) around(edge Step) Aim {
	aim := Aim{Edge: edge}
	for _, constraint := range n.subjects {
		step, ok := constraint.step()
		switch {
		case !constraint.subject.Is(edge.Subject):
			if ok {
				aim.Before = append(aim.Before, step)
			}
		case edge.Verb == Bits:
			aim.Edge = constraint.widen(edge)
		}
	}
	for _, step := range n.others {
		if !step.Subject.Is(edge.Subject) || edge.Subject.Type.Sequence() && edge.Verb != OneOf {
			aim.Before = append(aim.Before, step)
		}
	}
	for _, step := range n.related(edge) {
		if step.reads(sequenceOf(edge.Subject)) || slices.ContainsFunc(aim.After, func(s Step) bool { return step.reads(s.Subject) }) {
			aim.After = append(aim.After, step)
		} else {
			aim.Before = append(aim.Before, step)
		}
	}
	// A sequence gets its length before its content, and a copy its guards again.
	slices.SortStableFunc(aim.Before, func(a, b Step) int { return lengthsFirst(a) - lengthsFirst(b) })
	if edge.Verb == Like {
		aim.Before = slices.DeleteFunc(aim.Before, func(s Step) bool { return s.Subject.Mentions(edge.Subject) })
	}
	aim.Before = dropImplied(aim.Before, aim.Edge)
	return aim
}

// related picks a step for each relation, each on a subject of its own if it
// can, and orders them so that a subject is set before it is read.
func (n *constraintSet) related(edge Step) (chosen []Step) {
	for _, steps := range slices.Backward(n.relations) {
		steps = slices.DeleteFunc(slices.Clone(steps), func(s Step) bool { return s.Subject.Is(edge.Subject) || edge.reads(s.Subject) })
		if len(steps) == 0 {
			continue
		}
		step := steps[max(0, slices.IndexFunc(steps, func(s Step) bool {
			return !slices.ContainsFunc(chosen, func(c Step) bool { return c.Subject.Is(s.Subject) })
		}))]
		// The open end of the range keeps the bound that a constant gave it.
		if fixed, ok := n.of(step.Subject).step(); ok && fixed.Verb == Within && step.Verb == Within {
			step.Params = []*Term{cmp.Or(step.Params[0], fixed.Params[0]), cmp.Or(step.Params[1], fixed.Params[1])}
		}
		chosen = append(chosen, step)
	}
	return SortByDependency(chosen)
}

func sequenceOf(x *Term) *Term {
	if x.Op == Len {
		return x.Args[0]
	}
	return x
}

func lengthsFirst(s Step) int {
	computed := s.hasOperand(func(t *Term) bool { return t.Op != Const })
	if s.Subject.Op == Len && !computed {
		return int(s.Subject.Size)
	}
	return maxTermSize
}

// dropImplied leaves out a least length that writing an element brings about anyway.
func dropImplied(steps []Step, edge Step) []Step {
	writes := append(slices.Clone(steps), edge)
	return slices.DeleteFunc(steps, func(s Step) bool {
		if s.Subject.Op != Len || s.Verb != Within || s.Params[1] != nil || s.Params[0].Op != Const {
			return false
		}
		return slices.ContainsFunc(writes, func(w Step) bool {
			return w.extent(s.Subject.Args[0]) >= int64(s.Params[0].Bits) && !w.reads(s.Subject)
		})
	})
}

// extent returns the length that seq has at least after the step s.
func (s Step) extent(seq *Term) int64 {
	if s.Verb == Put && s.Subject.Is(seq) && s.Params[0].Op == Const {
		return int64(s.Params[0].Bits) + int64(len(s.Values[0].Text))
	}
	elem := s.Subject.Find(func(t *Term) bool { return t.HasOp(Elem, Word) && t.Args[0].Is(seq) })
	if elem == nil {
		return 0
	}
	at, _ := elem.Args[1].Int64()
	if elem.Op == Word {
		return at + int64(elem.Type.Width/8)
	}
	return at + 1
}

// step returns the step that meets n, unless nearly every value does.
func (n *constraint) step() (Step, bool) {
	x := n.subject
	constant := func(bits uint64) *Term { return Numbered(Const, x.Type, bits) }
	low, high := n.values.cover(x.Type.rank(0))
	least, greatest := domain(x)
	step := Step{Verb: Within, Subject: x, Params: make([]*Term, 2)}
	switch {
	case low == high:
		return Step{Verb: OneOf, Subject: x, Values: []*Term{constant(x.Type.unrank(low))}}, x.Op != Len || low-least <= maxLength
	case n.mask != 0:
		mask, want := n.bits()
		return Step{Verb: Bits, Subject: x, Params: []*Term{constant(fit(x.Type, mask))}, Values: []*Term{constant(fit(x.Type, want))}}, true
	case x.Op == Len && high-least > maxLength:
		high = greatest
	case x.Op != Len && x.Type.Kind == UnsignedKind && low == 1 && high == greatest:
		low = least
	}
	if low != least {
		step.Params[0] = constant(x.Type.unrank(low))
	}
	if high != greatest {
		step.Params[1] = constant(x.Type.unrank(high))
	}
	return step, low != least || high != greatest
}

// bits returns the bits that n fixes: those asked for, and the top ones that its range has in common.
func (n *constraint) bits() (mask, want uint64) {
	low, high := n.values.cover(0)
	if n.subject.Type.Kind == UnsignedKind {
		mask = ^(uint64(1)<<bits.Len64(uint64(low^high)) - 1) &^ n.mask
	}
	return mask | n.mask, uint64(low)&mask | n.want
}

// FindMaximum returns the greatest value of the number x for which g can hold.
func (g PathCondition) FindMaximum(x *Term, scope Scope) float64 {
	values := collect(g.Certain(), scope).of(x).values
	return magnitude(x.Type, x.Type.unrank(values[len(values)-1][1]))
}

// widen adds the bits that n needs to an edge on other bits of the same number.
func (n *constraint) widen(edge Step) Step {
	typ, mask := edge.Subject.Type, edge.Params[0].Bits
	needed, want := n.bits()
	wide := Step{Verb: Bits, Subject: edge.Subject, Params: []*Term{Numbered(Const, typ, fit(typ, mask|needed))}}
	for _, v := range edge.Values {
		wide.Values = append(wide.Values, Numbered(Const, typ, fit(typ, v.Bits|want&^mask)))
	}
	return wide
}
