package infer

import (
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var (
	bareIndex     = &Rule{"bare-index", "an argument that is used unchanged as an index, and never compared, is in range"}
	vertexIndex   = &Rule{"vertex-index", "both ends of an edge are in range if the function checks or indexes with one"}
	reverseIndex  = &Rule{"reverse-index", "n is in range if it is only used in len(s)-n"}
	fractionIndex = &Rule{"fraction-index", "a float that is multiplied by a length to give an index is from 0 to 1, or to 100"}
	gridIndex     = &Rule{"grid-index", "both parts of the index row*width + column are in range"}
	indexList     = &Rule{"index-list", "the elements of a list that are used unchanged as indexes are in range"}
)

const (
	// maxGridCoordinate keeps rows and columns within most of the grids that tests draw.
	maxGridCoordinate = 8
	percent           = 100
)

// constrainIndex keeps an unchecked index in range, and a buffer large enough.
func (p *preconditionFinder) constrainIndex(use b.Use) {
	last := use.Term.AtIteration(true)
	x, offset := last.StripConversions().Offset()
	if x != nil {
		x = x.StripConversions()
	}
	if p.constrainBareIndex(use, x, offset) || p.constrainReverseIndex(use, x, offset) || p.constrainFraction(use) || p.constrainGridIndex(use, x) {
		return
	}
	if offset == 0 && p.isListElement(x) && !p.isParser && !p.isCompared(use.Term.StripConversions()) {
		p.expectIndexPanic(p.explain(indexList, "the elements of a list are used as indexes, and never compared"), use)
	}
	if NeedsStoredElement(p.callable, use) && p.callable.MethodOf.HasArbitraryStart && use.Term.Op == b.Const && !p.isParser && !p.isCompared(use.Bound) {
		p.expectIndexPanic(p.explain(nonemptyList, "an element is needed, and no method changes the list"), use)
	}
	for _, length := range use.Bound.AtIteration(false).Subjects() {
		if length.Op == b.Len && p.scope.CanSet(length) {
			p.constrainBuffer(use, length, last)
		}
	}
}

func (p *preconditionFinder) expectIndexPanic(evidence Evidence, use b.Use) {
	p.expectPanic(evidence, b.PanicPattern{Func: use.Text, Message: b.OutOfRange})
}

// constrainBareIndex keeps x+offset in range, and reports whether the rule applies.
func (p *preconditionFinder) constrainBareIndex(use b.Use, x *b.Term, offset int64) bool {
	var evidence Evidence
	switch {
	case p.isUnchecked(x):
		evidence = p.explain(bareIndex, "it is used unchanged as an index, and is never compared")
	case x != nil && p.callable.isVertex(x) && p.scope.CanSet(x) && !p.isParser && len(p.summary.Panics) > 0:
		// A function that panics for one end of an edge need not check the other.
		evidence = p.explain(vertexIndex, "it is named as an end of an edge, and used as an index")
	default:
		return false
	}
	// i+1 counts as bare where i itself is an index: together they read one item.
	if offset != 0 && !use.Term.Has(b.HasLoop) && !p.isUsedAsIndex(x) {
		return false
	}
	high := subtract(use.Bound, b.Int(offset+1))
	if _, greatest := x.Type.Limits(b.IntType); x.Type.Width < b.IntType.Width && high.Is(b.Plus(greatest, b.Int(-1))) {
		high = greatest // a table that lacks only the last value of its index type is too short
	}
	if p.scope.States(high) {
		p.addRange(evidence, x, b.Int(0), high)
	} else {
		p.addRange(evidence, x, b.Int(0), nil)
		p.expectIndexPanic(evidence, use)
	}
	return true
}

func (p *preconditionFinder) isUsedAsIndex(x *b.Term) bool {
	return slices.ContainsFunc(p.summary.Uses, func(use b.Use) bool { return use.Kind == b.Indexes && use.Term.StripConversions().Is(x) })
}

// isListElement reports whether x is an element of a list that the caller passes, other than text.
func (p *preconditionFinder) isListElement(x *b.Term) bool {
	return x != nil && x.Op == b.Elem && x.Root() != nil && !x.Args[0].Type.Textual() && p.scope.CanSet(x)
}

// constrainReverseIndex keeps n in range if index+offset is len(s)-n or 12-n, and reports whether it is.
func (p *preconditionFinder) constrainReverseIndex(use b.Use, index *b.Term, offset int64) bool {
	if index == nil || index.Op != b.Sub || !index.Args[0].HasOp(b.Const, b.Len) || use.Term.Has(b.HasLoop) {
		return false
	}
	n := index.Args[1].StripConversions()
	high := b.Plus(index.Args[0], b.Int(offset))
	low := b.Plus(subtract(high, use.Bound), b.Int(1))
	if n.Op != b.Input || !p.isUnchecked(n) || low.Op != b.Const || !p.scope.States(high) {
		return false
	}
	p.addRange(p.explain(reverseIndex, "it is an index from the end, and is never compared"), n, low, high)
	return true
}

// constrainFraction keeps a float from 0 to 1, or to 100 if it is a percentage,
// where it selects an element of a list. It reports whether the index is of that kind.
func (p *preconditionFinder) constrainFraction(use b.Use) bool {
	subjects := use.Term.Subjects()
	i := slices.IndexFunc(subjects, func(x *b.Term) bool { return x.Op == b.Input && x.Type.Kind == b.FloatKind })
	if i < 0 || len(subjects) != 2 || subjects[1-i].Op != b.Len {
		return false
	}
	x := subjects[i]
	if !p.scope.CanSet(x) || p.summary.ComparesOrder(x) || use.Term.Find(func(t *b.Term) bool { return t.Op == b.Mul }) == nil {
		return false
	}
	high := b.Int(1)
	scalesPercentage := func(t *b.Term) bool {
		return t.Op == b.Const && (t.Magnitude() == percent || t.Magnitude() == 1.0/percent)
	}
	if use.Term.Find(scalesPercentage) != nil {
		high = b.Int(percent)
	}
	p.addRange(p.explain(fractionIndex, "it is multiplied by a length to give an index, and its range is never tested"), x, b.Int(0), high)
	return true
}

// constrainGridIndex handles the index row*stride + column, which is two bare
// indexes into a grid whose width varies. It reports whether index is of that kind.
func (p *preconditionFinder) constrainGridIndex(use b.Use, index *b.Term) bool {
	if index == nil || index.Op != b.Sum || p.isParser {
		return false
	}
	for i, product := range index.Args {
		column := index.Args[1-i].StripConversions()
		if product.Op != b.Mul || product.Args[1].Op == b.Const || !p.isUnchecked(column) {
			continue
		}
		for _, factor := range product.Args {
			row := factor.StripConversions()
			if !p.isUnchecked(row) || row.Op != column.Op {
				continue
			}
			evidence := p.explain(gridIndex, "it is a part of the index row*width + column, and is never compared")
			p.addRange(evidence, row, b.Int(0), b.Int(maxGridCoordinate))
			p.addRange(evidence, column, b.Int(0), b.Int(maxGridCoordinate))
			p.expectIndexPanic(evidence, use)
			return true
		}
	}
	return false
}

// FindEdgePreconditions gives the second end of an edge the range that steps
// give the first, though the function may only store it.
func FindEdgePreconditions(c *Callable, steps []b.Step) []Precondition {
	var found []Precondition
	for _, step := range steps {
		i := int(step.Subject.Bits)
		if step.Subject.Op != b.Input || step.Verb != b.Within || !c.startsEdge(i) {
			continue
		}
		step.Subject = b.Numbered(b.Input, step.Subject.Type, uint64(i+1))
		hasStep := slices.ContainsFunc(steps, func(other b.Step) bool { return other.Subject.Is(step.Subject) }) ||
			slices.ContainsFunc(found, func(other Precondition) bool { return other.Subject.Is(step.Subject) })
		if !hasStep {
			found = append(found, Precondition{step, vertexIndex.Explainf(c.Object.Pos(), "it is named as the other end of an edge from %s", c.Inputs[i].Name())})
		}
	}
	return found
}
