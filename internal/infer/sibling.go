package infer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/wording"
)

var (
	inPlaceRule          = &Rule{"in-place-sibling", "one function changes its first input, and another of that name returns the new value"}
	variantRule          = &Rule{"variant-sibling", "two functions differ in name only by the width of a number, or by a check for overflow"}
	textVariantRule      = &Rule{"text-sibling", "two functions differ in name only by taking a string or a []byte"}
	differentSiblingRule = &Rule{"different-sibling", "the documentation or the other names show that two such functions are meant to differ"}

	siblingDifferenceTopic = newTopic(`unlike|differ(?:s|ent from)|in contrast|whereas|lazy|lazily|deprecated|approximat|less (?:accurate|precise)`)
	roundingTopic          = newTopic(`round(?:s|ed|ing)? (?:up|down|to|toward|away|half)|truncat|floor|ceil|saturat`)
)

// listAffixed returns name with each of the affixes, before and after it.
func listAffixed(name string, affixes ...string) []string {
	var names []string
	for _, affix := range affixes {
		names = append(names, name+affix, affix+name)
	}
	return names
}

// listStems returns name without each of the affixes that it has at its start or its end.
func listStems(name string, affixes ...string) []string {
	var stems []string
	for _, affix := range affixes {
		if stem, ok := strings.CutSuffix(name, affix); ok && stem != "" {
			stems = append(stems, stem)
		}
		if stem, ok := strings.CutPrefix(name, affix); ok && ast.IsExported(stem) {
			stems = append(stems, stem)
		}
	}
	return stems
}

// newSiblingAgreement starts an agreement of f with g, and drops it if their documentation tells them apart.
func newSiblingAgreement(law string, rule *Rule, f, g *Target) *Agreement {
	a := newAgreement(law, f, rule.Explainf(g.Object.Pos(), "%s is named after %s", f.Name(), g.Name()))
	a.rejectIfDocumented(differentSiblingRule, siblingDifferenceTopic, f, g)
	own, other := roundingTopic.find(f.Doc), roundingTopic.find(g.Doc)
	if own != other && own != "" && other != "" && a.Rejection == "" {
		a.reject(differentSiblingRule.Explainf(f.Object.Pos(), "%q describes %s, and %q describes %s", own, f.Name(), other, g.Name()))
	}
	return a
}

// delegatesTo reports whether f is a wrapper of g with no logic of its own, so that the two cannot disagree.
func (p *Package) delegatesTo(f, g *Target) bool {
	body := p.bodyOf(f.Func)
	hasLogic := hasNode(body, func(n ast.Node) bool {
		return isNode[*ast.BinaryExpr](n) || isNode[*ast.RangeStmt](n) || isNode[*ast.ForStmt](n) || isNode[*ast.SliceExpr](n)
	})
	return !hasLogic && p.countReferences(f.Func, g.Func) > 0
}

// areIndependent reports whether f and g are two implementations.
func (p *Package) areIndependent(f, g *Target) bool {
	return g != nil && g != f && !p.delegatesTo(f, g) && !p.delegatesTo(g, f)
}

// haveSameTypes reports whether the variables have the same types, but for pointers.
func haveSameTypes(x, y []*types.Var) bool {
	return slices.EqualFunc(x, y, func(x, y *types.Var) bool { return gotype.SameBase(x.Type(), y.Type()) })
}

// findInPlaceSiblings pairs f, which changes its first input, with the functions that return the new value.
func (p *Package) findInPlaceSiblings(f *Target) (agreements []*Agreement) {
	if !f.Mutates(0) {
		return nil
	}
	name := f.Object.Name()
	participles := []string{name + "d", name + "ed", name + "Copy", name + "New"}
	candidates := []*Target{p.findPeer(f, slices.Concat(listStems(name, "InPlace", "Inplace", "Mut", "Assign", "Self", "With"), participles)...)}
	if f.IsMethod() {
		candidates = append(candidates, p.findTarget(nil, name))
	}
	for _, g := range candidates {
		if !p.areIndependent(f, g) || len(g.Outputs()) != 1 || !haveSameTypes(f.Inputs, g.Inputs) || !gotype.SameBase(g.Results[0].Type(), f.Inputs[0].Type()) {
			continue
		}
		a := newSiblingAgreement("sibling", inPlaceRule, f, g)
		call := newCall("got", f, listInputs(f, 0)...)
		got := call.argumentAfter(0)
		if len(f.Outputs()) == 1 && gotype.SameBase(f.Results[0].Type(), got.Type()) {
			got = call.result(0)
		}
		a.claimf(got, newCall("want", g, listInputs(f, 1)...).result(0), "%s does in place what %s does to a copy", f.Name(), g.Name()).IsInexact = true
		a.Domain = ValueDomain{Valid: true, Moderate: true}
		agreements = append(agreements, a)
	}
	return agreements
}

// findVariantSiblings pairs f with the function that does the same for other types of arguments.
func (p *Package) findVariantSiblings(f *Target) (agreements []*Agreement) {
	name := f.Object.Name()
	for _, stem := range listStems(name, "String", "Str", "Bytes") {
		if g := p.findPeer(f, stem); p.areIndependent(f, g) {
			agreements = append(agreements, p.matchTextVariant(f, g)...)
		}
	}
	wider := slices.Concat(listStems(name, "64", "32", "Uint64", "Int64", "Uint", "Int", "U64", "Overflow", "Checked", "Safe", "Wrap"), listAffixed(name, "Big"))
	for _, other := range wider {
		if g := p.findPeer(f, other); p.areIndependent(f, g) {
			agreements = append(agreements, p.matchNumericVariant(f, g)...)
		}
	}
	return agreements
}

// matchTextVariant claims that f and g agree, if one takes a string where the other takes a []byte.
func (p *Package) matchTextVariant(f, g *Target) []*Agreement {
	convertText := func(v Value, to types.Type) Value {
		if boundaries.IsText(v.Type()) && boundaries.IsText(to) {
			return Conversion{v, to}
		}
		return nil
	}
	if haveSameTypes(f.Inputs, g.Inputs) {
		return nil
	}
	a := newSiblingAgreement("representation", textVariantRule, f, g)
	if !p.claimSameResults(a, f, g, convertText) {
		return nil
	}
	// Beside WriteInt, the suffix of WriteString is a type of the format.
	stem := g.Object.Name()
	typed := p.findPeer(f, stem+"Int", stem+"Int64", stem+"Uint64", stem+"Bool", stem+"Float64")
	if hasBoth := p.findPeer(f, stem+"String") != nil && p.findPeer(f, stem+"Bytes") != nil; (typed != nil || hasBoth) && a.Rejection == "" {
		a.reject(differentSiblingRule.Explainf(f.Object.Pos(), "%s is one of a family of functions for different types", f.Name()))
	}
	return []*Agreement{a}
}

// matchNumericVariant claims that f agrees with g, which takes wider numbers or does not check for overflow.
func (p *Package) matchNumericVariant(f, g *Target) []*Agreement {
	isChecked := hasWord(f.Object.Name(), "overflow", "checked", "safe", "wrap")
	widensResult := len(g.Results) > 0 && isBigInt(g.Results[0].Type()) && len(f.Results) > 0 && gotype.IsInteger(f.Results[0].Type())
	if len(f.Inputs) == 0 || isChecked != haveSameTypes(f.Inputs, g.Inputs) && !widensResult || isChecked && asOperator(g, 1) == nil {
		return nil
	}
	a := newSiblingAgreement("sibling", variantRule, f, g)
	if !p.claimSameResults(a, f, g, p.widenInteger) {
		return nil
	}
	a.Domain.Valid = true
	return []*Agreement{a}
}

// widenInteger returns the integer v as a *big.Int or as a number of this package, or nil if it cannot be one.
func (p *Package) widenInteger(v Value, to types.Type) Value {
	if !gotype.IsInteger(v.Type()) {
		return nil
	}
	if isBigInt(to) && gotype.IsSigned(v.Type()) {
		return &StdCall{Path: "math/big", Name: "NewInt", Args: []Value{Conversion{v, types.Typ[types.Int64]}}, Returns: to}
	} else if isBigInt(to) {
		return callStdMethod(&Zero{to}, "SetUint64", to, Conversion{v, types.Typ[types.Uint64]})
	}
	if !p.hasMethodNamed(to, comparisonNames...) {
		return nil
	}
	suffix := wording.UpperFirst(types.TypeString(v.Type(), nil))
	for _, name := range []string{"From" + suffix, "NewFrom" + suffix, "From64", "NewInt", "NewFromInt"} {
		g := p.findTarget(nil, name)
		if g != nil && len(g.Inputs) == 1 && types.Identical(g.Inputs[0].Type(), v.Type()) && len(g.Outputs()) == 1 && gotype.SameBase(g.Results[0].Type(), to) {
			return newCall("wide", g, v).result(0)
		}
	}
	return nil
}

func isBigInt(t types.Type) bool {
	return boundaries.IsPointer(t) && gotype.IsNamed(boundaries.Pointee(t), "math/big", "Int")
}

// claimSameResults claims that g gives the results of f, and leaves the same receiver. Arguments and results of other
// types go through convert, which returns nil if it cannot. It reports whether the signatures fit.
func (p *Package) claimSameResults(a *Agreement, f, g *Target, convert func(Value, types.Type) Value) bool {
	adapt := func(v Value, to types.Type) Value {
		if gotype.SameBase(v.Type(), to) {
			return v
		}
		return convert(v, to)
	}
	if len(f.Inputs) != len(g.Inputs) || f.IsVariadic() != g.IsVariadic() {
		return false
	}
	own, other := newCall("got", f, listInputs(f, 0)...), newCall("want", g)
	for i, input := range listInputs(f, chooseCopyAfter(f)) {
		other.Args = append(other.Args, adapt(input, g.Inputs[i].Type()))
	}
	if slices.Contains(other.Args, nil) {
		return false
	}
	text := f.Name() + " agrees with " + g.Name()
	if a.Law == "representation" && f.StatusIndex() >= 0 && g.StatusIndex() >= 0 {
		a.claimf(own.succeeded(), other.succeeded(), "%s", text)
	}
	var conditions []Value
	if own.KeepsFailure {
		conditions = []Value{own.succeeded()}
	}
	for i := range min(len(f.Outputs()), len(g.Outputs())) {
		got := adapt(own.result(i), g.Results[i].Type())
		// A narrow result of a plain function may have wrapped around.
		if got == nil || isBigInt(got.Type()) && !isBigInt(f.Results[i].Type()) && f.StatusIndex() < 0 {
			return false
		}
		a.claimf(got, other.result(i), "%s", text).Conditions = conditions
	}
	if f.IsMethod() && f.Mutates(0) && !slices.ContainsFunc(f.Results, func(v *types.Var) bool { return gotype.SameBase(v.Type(), f.Inputs[0].Type()) }) {
		if _, _, canCompare := p.findComparer(f, f.Inputs[0].Type()); canCompare {
			a.claimf(own.argumentAfter(0), other.argumentAfter(0), "%s", text).Conditions = conditions
		}
	}
	return len(a.Claims) > 0
}
