package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

var (
	nonzeroDivisor  = &Rule{"nonzero-divisor", "a divisor that is never compared is not zero"}
	nonemptyList    = &Rule{"nonempty-list", "a list that a constructor stores for its methods to index or divide by is not empty"}
	shiftCount      = &Rule{"shift-count", "a shift count that is never compared is not negative"}
	assertedType    = &Rule{"asserted-type", "an interface holds the type that is asserted without a check"}
	stdPrecondition = &Rule{"std-precondition", "an argument that is passed unchecked to a standard function meets its precondition"}
	nonNegativeSize = &Rule{"non-negative-size", "a number that is named and used as a size is not negative"}
)

// A Precondition is a step that keeps the inputs of a function valid, with the reason for it.
type Precondition struct {
	b.Step
	Evidence
}

// Preconditions are what a generator does about the contracts that a function does not check.
type Preconditions struct {
	// Steps are in the order in which to take them. Bounds on one subject are merged.
	Steps []b.Step
	// Sources are the steps as the rules gave them.
	Sources []Precondition
	// Panics cover the contracts that no step can keep.
	Panics []ExpectedPanic
}

// A preconditionFinder applies the rules to the uses in a summary.
type preconditionFinder struct {
	Preconditions
	callable *Callable
	summary  *b.Summary
	scope    b.Scope
	// isParser is set if the function must cope with any data.
	isParser bool
	// isConstructor is set if its sizes are those of a value that will be used.
	isConstructor bool
	// implied is the evidence for the current use, if the summary does not have that use.
	implied *Evidence
}

// An impliedUse is a use that a summary does not show.
type impliedUse struct {
	b.Use
	Evidence
}

// FindPreconditions adds the unwritten contracts of c to the documented ones.
// The summary covers all that the tests of c call.
func (index *PackageIndex) FindPreconditions(c *Callable, summary *b.Summary, documented []Precondition, scope b.Scope) Preconditions {
	implied := slices.Concat(findStoredNumbers(c, summary), index.findFloatSizes(c))
	extended := *summary
	extended.Uses = slices.Clip(summary.Uses)
	for _, use := range implied {
		extended.Uses = append(extended.Uses, use.Use)
	}
	p := preconditionFinder{callable: c, summary: &extended, scope: scope, isParser: isParser(c), isConstructor: c.isConstructor()}
	for _, d := range documented {
		p.addRange(d.Evidence, d.Subject, d.Params[0], d.Params[1])
	}
	p.constrainDefaultedCounts()
	p.constrainQuantityFields(index)
	p.constrainFloatSettings()
	for _, use := range summary.Uses {
		p.applyRules(use)
	}
	for _, use := range implied {
		p.implied = &use.Evidence
		p.applyRules(use.Use)
	}
	// A limit comes last, or meeting a lower bound could exceed it again.
	slices.SortStableFunc(p.Steps, func(x, y b.Step) int { return cmp.Compare(x.Verb, y.Verb) })
	p.Steps = b.SortByDependency(slices.DeleteFunc(p.Steps, func(step b.Step) bool {
		return step.Verb == b.LimitCost && slices.ContainsFunc(p.Sources, func(source Precondition) bool {
			return source.Verb == b.Limited && source.Rule != countArgument && source.Subject.Is(step.Subject)
		})
	}))
	return p.Preconditions
}

// explain returns the evidence that rule applies to the current use.
func (p *preconditionFinder) explain(rule *Rule, reason string) Evidence {
	if p.implied != nil {
		return *p.implied
	}
	return Evidence{Rule: rule, Text: reason, Pos: p.callable.Object.Pos()}
}

// isUnchecked reports whether x is an integer argument, or a field of one, that is never compared.
func (p *preconditionFinder) isUnchecked(x *b.Term) bool {
	if x == nil || x.Root() == nil || !x.Type.Integer() || x.Has(b.HasLoop) {
		return false
	}
	ofSequence := x.Op == b.Len || x.Find(func(t *b.Term) bool { return t.HasOp(b.Elem, b.Word) }) != nil
	return !ofSequence && p.scope.CanSet(x) && (!p.isCompared(x) || p.isOnlyEquated(x))
}

// isOnlyEquated reports whether x is compared with nothing but other arguments,
// and for equality. That, as in "if i == j", says nothing of its range.
func (p *preconditionFinder) isOnlyEquated(x *b.Term) bool {
	isEquated := false
	for _, boundary := range p.summary.Boundaries {
		cond, _ := b.StripNegation(boundary.Cond)
		if boundary.Shape != b.Comparison || !slices.ContainsFunc(cond.Subjects(), x.Is) {
			continue
		}
		if cond.Op != b.Eql || cond.Args[0].StripConversions().Op != b.Input || cond.Args[1].StripConversions().Op != b.Input {
			return false
		}
		isEquated = true
	}
	return isEquated && p.summary.Omitted == 0
}

// isCompared reports whether the function ever compares x, other than as the bound of a loop.
func (p *preconditionFinder) isCompared(x *b.Term) bool {
	return p.summary.HasUse(x, b.Compared, b.Checked)
}

func (p *preconditionFinder) addStep(evidence Evidence, step b.Step) {
	isKnown := func(old Precondition) bool { return old.Rule == evidence.Rule && old.Equal(step) }
	if !slices.ContainsFunc(p.Sources, isKnown) {
		p.Sources = append(p.Sources, Precondition{step, evidence})
	}
	for i, old := range p.Steps {
		if old.Verb != step.Verb || !old.Subject.Is(step.Subject) {
			continue
		}
		if old.Equal(step) {
			return
		}
		if merged, ok := mergeBounds(old, step); ok {
			p.Steps[i] = merged
			return
		}
	}
	p.Steps = append(p.Steps, step)
}

// mergeBounds returns the tighter bounds of two steps on one subject, if they differ by constants.
func mergeBounds(step, other b.Step) (b.Step, bool) {
	step.Params = slices.Clone(step.Params)
	for i, bound := range other.Params {
		if bound == nil {
			continue
		}
		if step.Params[i] == nil {
			step.Params[i] = bound
			continue
		}
		gap := subtract(bound, step.Params[i])
		if gap.Op != b.Const {
			return step, false
		}
		prefersGreater := step.Verb == b.Within && i == 0 || step.Verb == b.LimitCost
		if prefersGreater == (gap.Magnitude() > 0) {
			step.Params[i] = bound
		}
	}
	return step, true
}

// subtract returns x-y as an int.
func subtract(x, y *b.Term) *b.Term {
	return b.New(b.Sub, b.IntType, b.New(b.Convert, b.IntType, x), b.New(b.Convert, b.IntType, y))
}

// addRange keeps x from low to high, leaving out a bound that is nil or that every value of x meets.
func (p *preconditionFinder) addRange(evidence Evidence, x, low, high *b.Term) {
	if low != nil && low.Op == b.Const && low.Bits == 0 && x.Type.Kind == b.UnsignedKind {
		low = nil
	}
	if high != nil && high.Op == b.Const && high.Magnitude() >= 0 && !x.Type.Fits(high) {
		high = nil
	}
	if _, greatest := x.Type.Limits(b.IntType); high != nil && x.Type.Integer() && x.Type.Width < b.IntType.Width && high.Is(greatest) {
		high = nil
	}
	if low != nil || high != nil {
		p.addStep(evidence, b.Step{Verb: b.Within, Subject: x, Params: []*b.Term{low, high}})
	}
}

func (p *preconditionFinder) expectPanic(evidence Evidence, pattern b.PanicPattern) {
	if !slices.ContainsFunc(p.Panics, func(old ExpectedPanic) bool { return old.Patterns[0] == pattern }) {
		p.Panics = append(p.Panics, ExpectedPanic{Evidence: evidence, Patterns: []b.PanicPattern{pattern}})
	}
}

func (p *preconditionFinder) applyRules(use b.Use) {
	switch use.Kind {
	case b.Indexes, b.Allocates, b.Vetted:
		p.constrainSizes(use.Term.Subjects(), sizeName)
	case b.Compared, b.Ranged:
		p.constrainSizes(use.Term.Subjects(), extentName)
	}
	switch x := use.Term.StripConversions(); use.Kind {
	case b.Indexes, b.Demanded:
		p.constrainIndex(use)
	case b.Allocates, b.Iterates:
		p.limitWork(use)
	case b.Squares:
		p.limitLength(x, use.Bound)
	case b.Divides:
		p.constrainDivisor(x)
	case b.ShiftsBy:
		p.constrainShiftCount(x)
	case b.Asserted:
		p.constrainDynamicType(x, use.Text)
	case b.Vetted:
		if IsTickerInterval(use) {
			p.constrainInterval(use.Term)
		}
		p.expectStdPanic(b.StripViews(x), use.Text)
	}
}

func (p *preconditionFinder) constrainDivisor(x *b.Term) {
	if p.isUnchecked(x) {
		evidence := p.explain(nonzeroDivisor, "it is a divisor, and is never compared")
		if p.isConstructor {
			p.addRange(evidence, x, b.Int(1), nil)
		} else if !p.isParser {
			p.addStep(evidence, b.Step{Verb: b.Except, Subject: x, Values: []*b.Term{b.ZeroOf(x.Type)}})
		}
	}
	if x.Op == b.Len && p.isConstructor && p.scope.CanSet(x) && !p.isCompared(x) {
		p.addRange(p.explain(nonemptyList, "an element is needed, and the length is never compared"), x, b.Int(1), nil)
	}
}

func (p *preconditionFinder) constrainShiftCount(count *b.Term) {
	subjects := count.Subjects()
	if len(subjects) == 1 && p.isUnchecked(subjects[0]) && (count.Op == b.Rem || count.Is(subjects[0])) {
		p.addRange(p.explain(shiftCount, "it is a shift count, and is never compared"), subjects[0], b.Int(0), nil)
	}
}

func (p *preconditionFinder) constrainDynamicType(x *b.Term, typeName string) {
	isTested := slices.ContainsFunc(p.summary.Boundaries, func(boundary b.Boundary) bool {
		return boundary.Cond.Op == b.IsType && boundary.Cond.Args[0].Is(x)
	})
	if x.Root() == nil || isTested {
		return
	}
	evidence := p.explain(assertedType, "the type is asserted, and never tested")
	if p.scope.CanSet(x) {
		p.addStep(evidence, b.Step{Verb: b.Hold, Subject: x, Values: []*b.Term{b.String(typeName)}})
	}
	p.expectPanic(evidence, b.PanicPattern{Message: b.FailedAssertion})
}

func (p *preconditionFinder) expectStdPanic(x *b.Term, callee string) {
	if x.Op == b.Boxed {
		x = x.Args[0]
	}
	isRoute := strings.HasPrefix(callee, "http.ServeMux.")
	if isRoute && x.Type.Kind != b.StringKind {
		return
	}
	// A regular expression that is built from text should quote it, unlike a route or a template.
	isDerivedPattern := (isRoute || callee == "template.Must") && slices.ContainsFunc(x.Subjects(), isText)
	if x.Root() == nil && !isDerivedPattern && !p.isAssertedValue(x) {
		return
	}
	// No comparison can make sure that a pattern compiles.
	if isRoute || strings.Contains(callee, ".Must") || !p.isCompared(x) && !p.isCompared(b.Length(x)) {
		p.expectPanic(p.explain(stdPrecondition, "an input is passed to it unchecked"), b.PanicPattern{Func: callee})
	}
}

func isText(x *b.Term) bool { return x.Type.Textual() }

// isAssertedValue reports whether x may be the value that a type assertion takes out of an input.
func (p *preconditionFinder) isAssertedValue(x *b.Term) bool {
	return x.Op == b.Unknown && len(x.Args) == 1 && slices.ContainsFunc(p.summary.Boundaries, func(boundary b.Boundary) bool {
		return boundary.Cond.Op == b.IsType && boundary.Cond.Args[0].Is(x.Args[0])
	})
}

// constrainSizes keeps the arguments with matching names from being negative,
// if the function never tests their sign and cannot reject them.
func (p *preconditionFinder) constrainSizes(subjects []*b.Term, names *regexp.Regexp) {
	for _, x := range subjects {
		p.constrainConfiguredSize(x, names)
		isSize := x.Type.Kind == b.SignedKind && p.callable.hasInputName(x, names) && p.scope.CanSet(x)
		if isSize && !p.isParser && !p.isSignTested(x) {
			p.addRange(p.explain(nonNegativeSize, "it is named and used as a size, and its sign is never tested"), x, b.Int(0), nil)
		}
	}
}

// isSignTested reports whether the function compares x, and nothing else, with a number next to zero.
func (p *preconditionFinder) isSignTested(x *b.Term) bool {
	return slices.ContainsFunc(p.summary.Boundaries, func(boundary b.Boundary) bool {
		cond, _ := b.StripNegation(boundary.Cond)
		if boundary.Shape != b.Comparison || cond.Op != b.Lss || cond.Has(b.HasLoop) {
			return false
		}
		isNearZero := slices.ContainsFunc(cond.Args, func(side *b.Term) bool { return side.Op == b.Const && b.IsTrivial(side) })
		return isNearZero && cond.Mentions(x) && len(cond.Subjects()) == 1 && !convertsToUnsigned(cond, x)
	})
}
