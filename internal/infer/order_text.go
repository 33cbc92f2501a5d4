package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/internal/gotype"
)

var parsedOperandsRule = &Rule{"parsed-operands", "the operands of an order come from text, whose words it may compare as numbers or as letters"}

// A TextOrder says how to get the operands of an order from variants of one text.
type TextOrder struct {
	Finding
	// Source takes the text as its first input. It is a parser, or the order itself if that compares strings.
	Source *Target
}

// FindTextOrder returns nil unless r is the main order of values that come from text.
func (p *Package) FindTextOrder(r *Order) *TextOrder {
	if !r.Transitive || r.Kind != ThreeWay && r.Kind != Less || len(r.Inputs) != 2 || len(r.Results) != 1 || len(r.Contract.Requires)+len(r.Contract.Values) > 0 {
		return nil
	}
	t := r.Inputs[r.Left].Type()
	order := &TextOrder{Finding: Finding{Subject: r.Name(), Evidence: slices.Clone(r.Evidence)}}
	if types.Identical(t, types.Typ[types.String]) {
		src := p.reachableFrom(r.Func)
		if readsNumbers := src.calls("strconv.", "unicode.IsDigit") || slices.Contains(src.literals(), "9"); readsNumbers && !p.MayPanic(r.Target) {
			order.Source = r.Target
		}
	} else if p.findPrimaryComparison(t) == r.Target {
		order.Source = p.findParser(r.Target, t)
	}
	if order.Source == nil {
		return nil
	}
	order.cite(parsedOperandsRule.Explainf(order.Source.Object.Pos(), "%s reads the operands of %s from text", order.Source.Name(), r.Name()))
	return order
}

// findParser returns the first function that makes a t from any string or refuses it, and whose tests can call the comparison f.
func (p *Package) findParser(f *Target, t types.Type) *Target {
	for _, g := range p.targets {
		takesText := !g.IsMethod() && len(g.Inputs) == 1 && types.Identical(g.Inputs[0].Type(), types.Typ[types.String])
		if takesText && len(g.Results) == 2 && g.StatusIndex() == 1 && gotype.SameBase(g.Results[0].Type(), t) &&
			len(g.Contract.Requires)+len(g.Contract.Values) == 0 && !g.SideEffects.Varies && p.canCall(g, f) {
			return g
		}
	}
	return nil
}
