package infer

import (
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var (
	countArgument   = &Rule{"count-argument", "a count that follows a slice is at most its length"}
	outputBuffer    = &Rule{"output-buffer", "a buffer that the function writes to is large enough"}
	uncheckedLength = &Rule{"unchecked-length", "a slice whose length is never compared is long enough"}
	equalRows       = &Rule{"equal-rows", "rows that are indexed by the length of another row are as long as it"}
	describedLength = &Rule{"described-length", "a slice agrees with a width or a count in the same struct"}
)

// maxCount bounds an argument that gives the length of a list.
const maxCount = 1024

// constrainBuffer sizes a sequence whose length the function does not check. last is the greatest index of the use.
func (p *preconditionFinder) constrainBuffer(use b.Use, length, last *b.Term) {
	sequence := length.Args[0]
	isMeasured := p.summary.HasUse(length, b.Ranged, b.Compared) || use.Term.Mentions(length)
	isOutput := p.isOutputBuffer(sequence, isMeasured) && !p.summary.HasUse(length, b.Checked)
	isUnchecked := !p.isCompared(length) && (!p.isParser && sequence.Type.Kind != b.StringKind || use.Kind == b.Demanded)
	if count := p.findCount(use, length); count != nil && !isOutput {
		evidence := p.explain(countArgument, "the count follows the slice, whose own length is never read")
		p.addStep(evidence, b.Step{Verb: b.Limited, Subject: count, Params: []*b.Term{b.Int(maxCount), b.Int(maxCount)}})
		p.addRange(evidence, length, count, nil)
		return
	}
	var evidence Evidence
	switch {
	case isOutput:
		evidence = p.explain(outputBuffer, "the function writes to it, and never rejects its length")
	case isUnchecked:
		evidence = p.explain(uncheckedLength, "it is indexed, and its length is never compared")
	default:
		return
	}
	minLength := b.Plus(subtract(last, b.New(b.Sub, b.IntType, use.Bound.AtIteration(false), length)), b.Int(1))
	switch {
	case minLength.Op == b.Const && !b.HasCounter(use.Term) && !use.Bound.Has(b.HasLoop):
		if minLength.Magnitude() > 0 {
			p.addRange(evidence, length, minLength, nil)
		}
	case sequence.Op == b.Elem && !isOutput && !p.isParser:
		evidence = p.explain(equalRows, "rows are indexed, and their lengths are never compared")
		first := b.Length(sequence.With(sequence.Args[0], b.Int(0)))
		if sequence.Args[1].Op == b.Any && p.scope.CanRead(first) {
			p.addStep(evidence, b.Step{Verb: b.OneOf, Subject: length, Values: []*b.Term{first}})
		}
		p.expectIndexPanic(evidence, use)
	case isOutput || !p.summary.HasUse(length, b.Ranged) && !last.Mentions(sequence) && hasOnlyLengths(last):
		p.addStep(evidence, b.Step{Verb: b.PadBuffer, Subject: sequence})
	case sequence.Op == b.Field && p.isDescribedByField(sequence):
		p.expectIndexPanic(p.explain(describedLength, "a slice is indexed by a number in the same struct, and its length is never compared"), use)
	case sequence.Op == b.Input && p.callable.isStoredIndex(use.Term):
		p.expectIndexPanic(evidence, use)
	}
}

// isStoredIndex reports whether index is a number that the receiver of c holds.
func (c *Callable) isStoredIndex(index *b.Term) bool {
	root := index.StripConversions().Root()
	return c.IsMethod() && root != nil && root.Bits == 0
}

func hasOnlyLengths(t *b.Term) bool {
	return !slices.ContainsFunc(t.Subjects(), func(x *b.Term) bool { return x.Op != b.Len })
}

// isOutputBuffer reports whether sequence is a buffer for the function's output, given whether its length is read.
func (p *preconditionFinder) isOutputBuffer(sequence *b.Term, isMeasured bool) bool {
	// What a function both reads through and changes, it changes in place.
	if sequence.Op != b.Input || isMeasured && !p.callable.hasInputName(sequence, outputName) {
		return false
	}
	return slices.ContainsFunc(p.summary.Changed, func(changed *b.Term) bool { return changed.Mentions(sequence) })
}

// findCount returns the argument that the function takes for the length of a
// list whose own length it never reads. It returns nil if there is none.
func (p *preconditionFinder) findCount(use b.Use, length *b.Term) *b.Term {
	subjects := use.Term.Subjects()
	if len(subjects) != 1 || length.Args[0].Op != b.Input || p.summary.HasUse(length, b.Compared, b.Checked, b.Ranged) {
		return nil
	}
	if count := subjects[0]; p.callable.isCount(count) && p.scope.CanSet(count) && estimateGrowth(use.Term, maxCount) < 2*maxCount {
		return count
	}
	return nil
}

// isDescribedByField reports whether the function relies on a number in the
// struct that holds sequence, such as a width, which then must agree with its length.
func (p *preconditionFinder) isDescribedByField(sequence *b.Term) bool {
	isSibling := func(t *b.Term) bool { return t.Op == b.Field && t.Type.Integer() && t.Args[0].Is(sequence.Args[0]) }
	return slices.ContainsFunc(p.summary.Uses, func(use b.Use) bool { return use.Term.Find(isSibling) != nil })
}

// NeedsStoredElement reports whether use, in the method c, reads an element of a list that only a
// constructor gives the receiver, without a check and at an index that no argument decides.
func NeedsStoredElement(c *Callable, use b.Use) bool {
	if c.MethodOf == nil || use.Kind != b.Indexes || use.Bound.Op != b.Len || use.Bound.Args[0].Op != b.Field {
		return false
	}
	list := use.Bound.Args[0]
	isArgument := func(x *b.Term) bool { return x.Root().Bits != 0 }
	isComputed := use.Term.Mentions(use.Bound) || use.Term.Has(b.HasUnknown) || slices.ContainsFunc(use.Term.Subjects(), isArgument)
	if isComputed || list.Type.Textual() || checksValue(c.Summary, list) {
		return false
	}
	return !c.hasSibling(func(method *Callable) bool { return setsValue(method.Summary, list) })
}
