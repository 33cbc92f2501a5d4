package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	comparisonNameRule = &Rule{"comparison-name", "a function named Compare, Less or Equal takes two values of one type"}
	partialOrderRule   = &Rule{"partial-order", "the documentation describes a score, a partial or circular order, or matching"}
	inexactOrderRule   = &Rule{"inexact-comparison", "a comparison has a tolerance or may overflow, so it need not be transitive"}
)

// An Order is a function that compares its inputs with the indexes Left and Right.
type Order struct {
	Finding
	*Target
	Kind                  OrderKind
	Left, Right           int
	Reflexive, Transitive bool
	// TakesInterface is set if Right is an interface, for which tests pass values of the type of Left.
	TakesInterface bool
	// Siblings are the other comparisons of the same type, which must agree with this one.
	Siblings []OrderSibling
}

// An OrderKind says what the result of a comparison means.
type OrderKind int

// The kinds of comparison.
const (
	ThreeWay OrderKind = iota + 1
	Less
	LessOrEqual
	Equivalence
)

var (
	// partialOrderTopic marks scores, partial orders, orders on a circle, and matching.
	partialOrderTopic = newTopic(`similar|distance|percent|number of|partial|incomparable|concurrent|wrap|serial number|` +
		`circular|modulo|wildcard|pattern|subset|prefix of|beats`)
	toleranceTopic = newTopic(`toleran|epsilon|approx|almost|near|close|within|fuzzy|roughly|about|ulp`)
	// irreflexiveTopic marks an equality in which some values equal nothing.
	irreflexiveTopic = newTopic(`null|nil\b|invalid|never|nan\b|unknown|empty|unset|valid\b`)
)

var (
	constantTimeTopic = newTopic(`1 if [^.,;]*\b(?:equal|same|match)[^.,;]*(?:and|,) 0 otherwise`)
)

// FindOrder recognises Compare, Less and Equal by name and signature. It returns nil for other functions.
func (p *Package) FindOrder(f *Target) *Order {
	r := &Order{Finding: Finding{Subject: f.Name()}, Target: f, Kind: p.findOrderKind(f)}
	if r.Kind == 0 || !p.findOperands(r) {
		return nil
	}
	r.cite(comparisonNameRule.Explainf(f.Object.Pos(), "%s compares %s with %s", f.Name(), f.Inputs[r.Left].Name(), f.Inputs[r.Right].Name()))
	r.Reflexive = p.isReflexive(r)
	r.Transitive = p.isTransitive(r)
	inexact := inexactOrderRule.Explainf(f.Object.Pos(), "%s has a tolerance, or multiplies fields", f.Name())
	switch keyword := partialOrderTopic.find(f.Doc); {
	case f.SideEffects.Varies:
		r.reject(explainNondeterminism(f))
	case keyword != "":
		r.reject(partialOrderRule.explainKeyword(f.Object, keyword))
	case r.Transitive:
	case r.Kind == LessOrEqual: // it has no law for pairs
		r.reject(inexact)
	default:
		r.cite(inexact)
	}
	if r.Rejection == "" {
		p.findOrderSiblings(r)
	}
	return r
}

// findOrderKind returns the kind that the name and the result of f suggest, or 0.
func (p *Package) findOrderKind(f *Target) OrderKind {
	if len(f.Outputs()) != 1 {
		return 0
	}
	name := f.Object.Name()
	result := f.Results[0].Type()
	ordered := hasWord(name, "less", "greater")
	equal := hasWord(name, "equal", "equals", "eq")
	switch {
	case hasWord(name, "compare", "cmp") && gotype.IsInteger(result) && p.canBeNegative(f):
		return ThreeWay
	case !gotype.IsBool(result) || hasWord(name, "not", "and", "any", "all", "has", "contains", "prefix", "suffix", "set", "if"):
		return 0
	case ordered && equal:
		return LessOrEqual
	case ordered:
		return Less
	case equal && !hasWord(name, "or"):
		return Equivalence
	}
	return 0
}

// findOperands sets r.Left and r.Right, and reports whether the other inputs are only a receiver and modes.
func (p *Package) findOperands(r *Order) bool {
	found := false
	for i, v := range r.Inputs {
		t := v.Type()
		switch next := i + 1; {
		case !found && next < len(r.Inputs) && gotype.SameBase(t, r.Inputs[next].Type()):
			r.Left, r.Right = i, next
			found = true
		case i == 0 && r.IsMethod() && len(r.Inputs) == 2 && p.acceptsOwnType(r.Target):
			r.Left, r.Right, r.TakesInterface = i, next, true
			found = true
		case found && i == r.Right, gotype.IsBool(t), p.isEnum(t):
		case i > 0 || !r.IsMethod():
			return false
		}
	}
	if !found {
		return false
	}
	t := r.Inputs[r.Left].Type()
	modifiesOperand := r.Mutates(r.Left) && !gotype.IsOpaque(t)
	// Less(i, j int) compares the elements of its receiver, not the indexes.
	takesIndexes := r.IsMethod() && r.Left > 0 && gotype.IsInteger(t)
	isValue := !boundaries.HoldsLock(t) && !gotype.IsReader(t) && !boundaries.Is[*types.Signature](t)
	return isValue && !modifiesOperand && !takesIndexes
}

// acceptsOwnType reports whether the parameter of the method f is an interface that is meant to hold the receiver's type.
// Every type implements the empty interface, so there the method must assert that type.
func (p *Package) acceptsOwnType(f *Target) bool {
	receiver := f.Inputs[0].Type()
	iface, ok := f.Inputs[1].Type().Underlying().(*types.Interface)
	if !ok || !types.Implements(receiver, iface) {
		return false
	}
	src := p.bodyOf(f.Func)
	isType := func(e ast.Expr, t types.Type) bool {
		return src.info.Types[e].IsType() && types.Identical(src.info.TypeOf(e), t)
	}
	asserts := func(t types.Type) bool {
		return hasNode(src, func(e *ast.TypeAssertExpr) bool { return isType(e.Type, t) }) ||
			hasNode(src, func(clause *ast.CaseClause) bool {
				return slices.ContainsFunc(clause.List, func(e ast.Expr) bool { return isType(e, t) })
			})
	}
	if asserts(receiver) {
		return true
	}
	// An assertion of another type, such as a pointer to the receiver or a search key, would fail.
	return !iface.Empty() && !hasNode[*ast.TypeAssertExpr](src, nil)
}

// canBeNegative tells a three-way comparison from one that returns 1 for equal.
func (p *Package) canBeNegative(f *Target) bool {
	if gotype.IsUnsigned(f.Results[0].Type()) || constantTimeTopic.matches(f.Doc) {
		return false
	}
	src := p.reachableFrom(f.Func)
	return len(src.operations(token.SUB)) > 0 || hasNode(src, func(e ast.Expr) bool {
		if v := src.constantValue(e); v != nil {
			return v.Kind() == constant.Int && constant.Sign(v) < 0
		}
		call, ok := e.(*ast.CallExpr)
		return ok && hasWord(src.calleeName(call), "compare", "cmp") && !hasWord(src.calleeName(call), "subtle")
	})
}

// isReflexive reports whether r must hold between any value and itself.
func (p *Package) isReflexive(r *Order) bool {
	return (r.Kind == LessOrEqual || r.Kind == Equivalence) && !p.hasUnorderedValues(r.Target) && !gotype.Contains(r.Inputs[r.Left].Type(), gotype.IsBehavior)
}

// hasUnorderedValues reports whether the comparison f may be false for every operand, as it is for NaN or an invalid value.
func (p *Package) hasUnorderedValues(f *Target) bool {
	mayFail := hasNode(p.reachableFrom(f.Func), func(id *ast.Ident) bool { return hasWord(id.Name, "err", "ok", "valid", "null") })
	return mayFail || irreflexiveTopic.matches(f.Doc)
}

// isTransitive is false for a comparison within a tolerance, and for one that
// multiplies fields that nothing keeps in range, as that of fractions does.
func (p *Package) isTransitive(r *Order) bool {
	src := p.reachableFrom(r.Func)
	t := r.Inputs[r.Left].Type()
	floats := func(x, _ ast.Expr) bool { return gotype.IsFloat(src.info.TypeOf(x)) }
	variables := func(x, y ast.Expr) bool { return src.constantValue(x) == nil && src.constantValue(y) == nil }
	differences := len(src.operations(token.SUB)) > 0 || src.calls("time.Sub")
	inexact := toleranceTopic.matches(nameToProse(r.Object.Name()), r.Doc) || src.hasOperation(floats, token.SUB) ||
		r.Kind == Equivalence && differences && !gotype.Contains(t, boundaries.IsList)
	multiplies := len(gotype.Fields(t)) > 0 && !gotype.IsOpaque(t) && src.hasOperation(variables, token.MUL)
	return !inexact && !multiplies
}
