package infer

import (
	"cmp"
	"math"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var (
	workLimit       = &Rule{"work-limit", "a number that decides how much a call allocates or repeats is kept within a budget"}
	quadraticLength = &Rule{"quadratic-length", "an input to quadratic or exponential code is kept short"}
	allocationSize  = &Rule{"allocation-size", "a size that is allocated, and never compared, is not negative; for a constructor it is positive"}
)

// The budget of one call.
const (
	maxIterations = 1 << 20
	maxBytes      = 64 << 20
	// MaxQuadraticLength squared is about maxIterations.
	MaxQuadraticLength = 1100
)

const (
	// unlimited is a limit that no input needs.
	unlimited = 1 << 62
	// exactLimitBelow is the limit from which a power of two is precise enough.
	exactLimitBelow = 64
	// costlyFraction is the part of the budget from which a call is costly.
	costlyFraction = 1.0 / 64
	// maxLoneFactor bounds one factor of a product whose others are at most smallFactor. It admits the limits of 16-bit types.
	maxLoneFactor = 1 << 16
	smallFactor   = 2
	// typicalLength stands for the length of any sequence in an estimate.
	typicalLength = 16
)

// limitWork limits the arguments that decide how much a call allocates or repeats.
func (p *preconditionFinder) limitWork(use b.Use) {
	budget := float64(maxIterations)
	reason := "it decides the number of iterations"
	if use.Kind == b.Allocates {
		budget = maxBytes
		reason = "it decides the size of an allocation"
	}
	if use.Kind == b.Allocates && p.isConstructor && p.callable.Summary.HasUse(use.Term, b.Allocates) {
		p.constrainOwnSizes(use.Term.Subjects())
	}
	amount := use.Term.AtIteration(true)
	if use.Kind == b.Iterates && estimateGrowth(amount, 2) > budget {
		return // no loop is that long for tiny arguments: it ends some other way
	}
	for _, x := range amount.Subjects() {
		// A size that is read from data is the parser's to check.
		isFromData := x.Find(func(t *b.Term) bool { return t.HasOp(b.Elem, b.Word) && t.Args[0].Type.Textual() }) != nil
		if x.Op == b.Len || !x.Type.Number() || isFromData || !p.scope.CanSet(x) {
			continue
		}
		limit := findAffordableLimit(amount, budget)
		alone := max(limit, min(findAffordableLimit(replaceOtherFactors(amount, x), budget), maxLoneFactor))
		accepted := use.PathCondition.FindMaximum(x, p.scope)
		switch {
		case accepted > limit && limit < unlimited:
			p.addStep(p.explain(workLimit, reason), b.Step{Verb: b.Limited, Subject: x, Params: []*b.Term{b.Int(int64(limit)), b.Int(int64(alone))}})
		case estimateGrowth(amount, accepted) > budget*costlyFraction && accepted < unlimited:
			p.addStep(p.explain(workLimit, reason), b.Step{Verb: b.LimitCost, Subject: x, Params: []*b.Term{b.Int(int64(accepted))}})
		}
		if use.Kind == b.Allocates && p.isUnchecked(x) && !amount.Has(b.HasUnknown) {
			low := b.Int(0)
			if p.isConstructor || p.callable.isReceiverField(x) {
				low = b.Int(1)
			}
			p.addRange(p.explain(allocationSize, "it is the size of an allocation, and is never compared"), x, low, nil)
		}
	}
}

// constrainOwnSizes is constrainSizes for an allocation of a constructor, which precedes any test of a sign by a method.
func (p *preconditionFinder) constrainOwnSizes(subjects []*b.Term) {
	combined := p.summary
	p.summary = p.callable.Summary
	p.constrainSizes(subjects, sizeName)
	p.summary = combined
}

// replaceOtherFactors returns amount with a small constant for each integer argument other than x.
func replaceOtherFactors(amount, x *b.Term) *b.Term {
	for _, other := range amount.Subjects() {
		if other.Op == b.Input && other.Type.Integer() && !other.Is(x) {
			amount = amount.Replace(other, b.New(b.Convert, other.Type, b.Int(smallFactor)))
		}
	}
	return amount
}

// findAffordableLimit returns how large the subjects of amount can be before it exceeds budget.
func findAffordableLimit(amount *b.Term, budget float64) float64 {
	limit := 1.0
	for limit < unlimited && estimateGrowth(amount, 2*limit) <= budget {
		limit *= 2
	}
	for step := limit / 2; step >= 1 && limit < exactLimitBelow; step /= 2 {
		if estimateGrowth(amount, limit+step) <= budget {
			limit += step
		}
	}
	return limit
}

// limitLength keeps a sequence short that is traversed repeatedly. The limit may be nil.
func (p *preconditionFinder) limitLength(length, limit *b.Term) {
	if length.Op != b.Len || !p.scope.CanSet(length) || p.isOutputBuffer(length.Args[0], true) {
		return
	}
	step := b.Step{Verb: b.LimitLength, Subject: length.Args[0], Params: []*b.Term{cmp.Or(limit, b.Int(MaxQuadraticLength))}}
	p.addStep(p.explain(quadraticLength, "the work grows faster than its length"), step)
}

// estimateGrowth bounds the size of t when none of its subjects is larger than n.
func estimateGrowth(t *b.Term, n float64) float64 {
	switch {
	case t.Op == b.Const:
		return math.Abs(t.Magnitude())
	case t.HasOp(b.Len, b.Cap):
		return typicalLength
	case t.Root() != nil && t.Type.Integer():
		return min(n, math.Ldexp(1, int(t.Type.Width)))
	case t.Root() != nil:
		return n
	case t.HasOp(b.BitLen, b.TrailingZeros, b.OnesCount):
		return math.Log2(estimateGrowth(t.Args[0], n)+1) + 1
	case t.Op == b.When: // its other arguments are conditions
		return estimateGrowth(t.Args[0], n)
	}
	var sizes []float64
	for _, arg := range t.Args {
		sizes = append(sizes, estimateGrowth(arg, n))
	}
	switch {
	case len(sizes) == 0:
		return 1
	case t.HasOp(b.Sum, b.Sub):
		return sizes[0] + sizes[1]
	case t.Op == b.Mul:
		return sizes[0] * sizes[1]
	case t.Op == b.Shl:
		return sizes[0] * math.Exp2(sizes[1])
	case t.Op == b.Quo && t.Args[1].Op == b.Const:
		return sizes[0] / sizes[1]
	case t.Op == b.Shr && t.Args[1].Op == b.Const:
		return sizes[0] / math.Exp2(sizes[1])
	case t.HasOp(b.Rem, b.And):
		return slices.Min(sizes)
	}
	return slices.Max(sizes)
}
