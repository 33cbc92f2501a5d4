package infer

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/gotype"
)

var orderSiblingRule = &Rule{"comparison-siblings", "a type has several comparisons, such as Compare, Greater and Min, which describe one order"}

// An OrderSibling is a function of two values whose result follows from their order.
type OrderSibling struct {
	*Target
	// Operator is the relation that it reports. For Min it is <, and for Max >.
	Operator token.Token
	// Selects is set if it returns an operand, as Min and Max do.
	Selects bool
	// IsFiner is set for an equality that may tell apart values of equal rank.
	IsFiner bool
}

// relationOperators holds the names that state a relation and nothing else, without the words "than", "to", "is" and "or".
var relationOperators = map[string]token.Token{
	"less": token.LSS, "lt": token.LSS, "before": token.LSS, "min": token.LSS,
	"greater": token.GTR, "gt": token.GTR, "after": token.GTR, "max": token.GTR,
	"lessequal": token.LEQ, "lessequals": token.LEQ, "lesseq": token.LEQ, "lte": token.LEQ, "le": token.LEQ, "leq": token.LEQ,
	"greaterequal": token.GEQ, "greaterequals": token.GEQ, "greatereq": token.GEQ, "gte": token.GEQ, "ge": token.GEQ, "geq": token.GEQ,
	"equal": token.EQL, "equals": token.EQL, "eq": token.EQL,
}

// compositeTopic marks values that can be compared part by part, or that have two ends.
var compositeTopic = newTopic(`component|element|coordinate|lane|vector|point\b|interval|range|span|period`)

// trimRelationName returns name in lower case, without the words that leave a relation as it is.
func trimRelationName(name string) string {
	return strings.Join(slices.DeleteFunc(splitWords(name), func(word string) bool { return isOneOf(word, "than", "to", "is", "or") }), "")
}

// findOrderSiblings sets r.Siblings if r is the comparison by which the others of its type are judged.
func (p *Package) findOrderSiblings(r *Order) {
	t := r.Inputs[r.Left].Type()
	if len(r.Inputs) != 2 || p.DeclarationOf(t) == nil || p.findPrimaryComparison(t) != r.Target {
		return
	}
	var found []*Target
	for _, g := range p.targets {
		if sibling, ok := p.matchOrderSibling(r, g); ok && p.canCall(r.Target, g) {
			r.Siblings = append(r.Siblings, sibling)
			found = append(found, g)
		}
	}
	if len(found) > 0 {
		r.cite(orderSiblingRule.Explainf(r.Object.Pos(), "%s must agree with %s", r.Name(), joinNames(found)))
	}
}

// FindImplyingOrder returns the three-way comparison whose test decides every result of r, and so implies its laws, or nil.
func (p *Package) FindImplyingOrder(r *Order) *Target {
	primary := p.findPrimaryComparison(r.Inputs[r.Left].Type())
	if primary == nil || primary == r.Target {
		return nil
	}
	order := p.FindOrder(primary)
	isDecided := func(sibling OrderSibling) bool { return sibling.Target == r.Target && !sibling.IsFiner }
	if order == nil || order.Kind != ThreeWay || !order.Transitive || !slices.ContainsFunc(order.Siblings, isDecided) {
		return nil
	}
	return primary
}

// findPrimaryComparison returns the plain Compare of t, or else its plain Less, or nil.
func (p *Package) findPrimaryComparison(t types.Type) *Target {
	for _, names := range [][]string{{"compare", "cmp"}, {"less"}} {
		for _, f := range p.targets {
			if isOneOf(trimRelationName(f.Object.Name()), names...) && p.takesPair(f, t) {
				return f
			}
		}
	}
	return nil
}

// takesPair reports whether two values of type t are all that f needs.
func (p *Package) takesPair(f *Target, t types.Type) bool {
	if len(f.Inputs) != 2 || !gotype.SameBase(f.Inputs[0].Type(), t) {
		return false
	}
	second := f.Inputs[1].Type()
	if f.IsVariadic() {
		second = gotype.Scalar(second)
	}
	return gotype.SameBase(second, t) || f.IsMethod() && types.AssignableTo(t, second) && p.acceptsOwnType(f)
}

// matchOrderSibling reports whether the result of g follows from that of r.
func (p *Package) matchOrderSibling(r *Order, g *Target) (OrderSibling, bool) {
	t, name := r.Inputs[r.Left].Type(), trimRelationName(g.Object.Name())
	sibling := OrderSibling{Target: g, Operator: relationOperators[name], Selects: isOneOf(name, "min", "max")}
	if g == r.Target || sibling.Operator == token.ILLEGAL || !p.takesPair(g, t) {
		return sibling, false
	}
	isResult := gotype.IsBool
	if sibling.Selects {
		isResult = func(result types.Type) bool { return types.Identical(result, t) }
	}
	delegates := slices.Contains(p.reachableFrom(g.Func).funcs, r.Func)
	sibling.IsFiner = sibling.Operator == token.EQL && !delegates
	hasOwnDomain := g.SideEffects.Varies || len(g.Contract.Requires) > 0 || len(ParseDocContract(g.Func).Statements) > 0 || p.hasUnorderedValues(g) && !delegates
	isInexact := !delegates && !p.isTransitive(&Order{Target: g, Kind: p.findOrderKind(g)})
	hasOwnOrder := partialOrderTopic.matches(g.Doc) || toleranceTopic.matches(g.Doc) || isInexact || ignoredPartTopic.matches(g.Doc) ||
		(sibling.Selects || isOneOf(name, "before", "after")) && compositeTopic.matches(g.Doc, p.typeDoc(t))
	// A variadic operand is passed in a slice literal, whose elements cannot be converted.
	fitsList := !g.IsVariadic() || types.Identical(gotype.Scalar(g.Inputs[1].Type()), t)
	modifiesOperand := sibling.Selects && len(g.Summary.Mutated) > 0
	return sibling, g.ReturnsOnly(isResult) && fitsList && !hasOwnDomain && !hasOwnOrder && !modifiesOperand
}

// ignoredPartTopic marks a comparison that ignores a part of its operands.
var ignoredPartTopic = newTopic(`ignor|insensitive|regardless`)
