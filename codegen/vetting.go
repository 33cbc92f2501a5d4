package codegen

import (
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// vet returns step with the values that make sense for its subject's Go type,
// and reports whether the step can be written.
func (e *emitter) vet(step b.Step) (b.Step, bool) {
	p, ok := e.locate(step.Subject)
	if !ok || !p.open || e.checkAccessible(e.target.file, p.typ) != nil && !e.isRuntimeType(p.typ) || e.needsHidden(step, p) {
		return step, false
	}
	had := len(step.Values)
	step.Values = slices.DeleteFunc(slices.Clone(step.Values), func(v *b.Term) bool { return !e.suits(v, step, p) })
	if had > 0 && len(step.Values) == 0 {
		return step, false
	}
	switch kind := b.TypeOf(p.typ); step.Verb {
	case b.Sorted, b.PadBuffer, b.Cut, b.LimitLength:
		return step, p.inner && (kind.Kind == b.SliceKind || kind.Kind == b.StringKind)
	case b.Every, b.Bits:
		return step, kind.Integer() && !e.isEnum(p.typ)
	case b.Near:
		return step, kind.Number()
	case b.Within, b.Limited, b.LimitCost:
		return step, kind.Number() && !e.isEnum(p.typ)
	case b.Put, b.Suffix, b.Insert:
		return step, p.inner && !e.isEnum(p.typ)
	}
	return step, true
}

// vetAll returns the steps that can be written.
func (e *emitter) vetAll(steps []b.Step) (kept []b.Step) {
	for _, step := range steps {
		if step, ok := e.vet(step); ok {
			kept = append(kept, step)
		}
	}
	return kept
}

// needsHidden reports whether the code for step would use copy or string, where the package has its own.
func (e *emitter) needsHidden(step b.Step, p operand) bool {
	inText := e.inText(step.Subject)
	if inText {
		p, _ = e.locate(step.Subject.Args[0])
	}
	computed := slices.ContainsFunc(step.Values, func(v *b.Term) bool { return v.Op != b.Const })
	converts := inText && step.Subject.Type == b.RuneType || computed && slices.Contains([]b.Verb{b.Put, b.Suffix, b.Insert}, step.Verb)
	return e.declared["copy"] && isByteArray(p.typ) || e.declared["string"] && converts
}

// suits reports whether step can give the value v to p.
func (e *emitter) suits(v *b.Term, step b.Step, p operand) bool {
	kind := b.TypeOf(p.typ)
	switch {
	case step.Verb == b.Hold:
		return e.canHold(p.typ, e.typeNamed(v.Text))
	case v.Op == b.Zero:
		scalar := kind.Number() || kind.Kind == b.StringKind || kind.Kind == b.BoolKind
		return !scalar && (p.inner || b.IsNilable(p.typ)) && !e.isRuntimeType(p.typ)
	case step.Verb == b.Like:
		copiesStruct := (step.Subject.Op == b.Deref || v.Op == b.Deref) && isStruct(p.typ)
		return e.lends(v, p.typ) && !b.HoldsLock(p.typ) && !copiesStruct
	case v.Op != b.Const:
		return kind.Number() || e.lends(v, p.typ) && v.Op != b.Deref
	case v.Type.Kind == b.StringKind:
		wrongLength := step.Verb == b.OneOf && kind.Kind == b.ArrayKind && int64(len(v.Text)) != kind.Count
		return holdsBytes(p.typ) && !wrongLength
	case v.Type.Number():
		return kind.Kind != b.BoolKind && kind.Fits(v)
	}
	return (v.Type.Kind == b.BoolKind) == (kind.Kind == b.BoolKind)
}

// canHold reports whether an iface can be given a drawn t, and plans for that. t may be nil.
func (e *emitter) canHold(iface, t types.Type) bool {
	if named, ok := b.Pointee(t).(*types.Named); t == nil || ok && named.TypeParams() != nil {
		return false
	}
	d := &e.target.drawing
	if methods, ok := iface.Underlying().(*types.Interface); ok && !e.seesMethods(d.from, t, methods) {
		return false
	}
	return e.checkAccessible(d.from, t) == nil && types.AssignableTo(t, iface) && e.canDrawLate(d, t)
}

// lends reports whether the subject v is a typ that a caller could pass too,
// which a pointer into private state is not.
func (e *emitter) lends(v *b.Term, typ types.Type) bool {
	p, ok := e.locate(v)
	return ok && (p.open || !b.IsNilable(p.typ)) && types.Identical(p.typ, typ)
}

// vetAim returns a without the steps that cannot be written, or false if it should not be taken.
func (e *emitter) vetAim(a b.Aim, bound b.Boundary, summary *b.Summary) (b.Aim, bool) {
	edge, ok := e.vet(a.Edge)
	if !ok || !e.respects(edge, bound.Site) {
		return a, false
	}
	if p, _ := e.locate(edge.Subject); e.isEnum(p.typ) {
		// Only a range check invites the values that have no name.
		checked := slices.ContainsFunc(summary.Uses, func(u b.Use) bool { return u.Kind == b.Checked && u.Term.Is(edge.Subject) })
		if !checked || bound.Shape != b.Comparison && bound.Shape != b.Index || bound.Cond.Find(func(t *b.Term) bool { return t.Op == b.Lss }) == nil {
			return a, false
		}
	}
	keep := func(steps []b.Step) (kept []b.Step) {
		for _, step := range steps {
			if step, ok := e.vetGuard(step, bound.Site); ok {
				kept = append(kept, step)
			}
		}
		return kept
	}
	return b.Aim{Before: keep(a.Before), Edge: edge, After: keep(a.After)}, true
}

func (e *emitter) vetGuard(step b.Step, site *b.Site) (b.Step, bool) {
	step, ok := e.vet(step)
	p, _ := e.locate(step.Subject)
	return step, ok && e.respects(step, site) && (!e.isEnum(p.typ) || e.member(p.typ, step.Values[0]) != nil)
}

// respects reports whether a step leaves the target's contracts intact.
func (e *emitter) respects(step b.Step, site *b.Site) bool {
	// That a helper copes with nil does not show that its caller does.
	if len(step.Values) > 0 && step.Values[0].Op == b.Zero && (site.Func != e.target.Name() || site.Package != "") {
		if step.Subject.Op == b.Input {
			return false
		}
		if evidence, ok := e.packageIndex.FindSuppliedField(e.target.describeCallable(), step.Subject); ok {
			e.target.relations.add(evidence, step.Subject.Format(e.target.inputNames())+" is not nil")
			return false
		}
	}
	return !slices.ContainsFunc(e.target.contract, func(c b.Step) bool {
		return c.Verb == b.PadBuffer && step.Subject.Mentions(c.Subject) || c.Verb == b.Hold && c.Subject.Is(step.Subject)
	})
}
