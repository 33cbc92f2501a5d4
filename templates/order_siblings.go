package templates

import (
	"go/token"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
)

// A comparer calls the comparison under test on two operands.
type comparer = func(x, y jen.Code) *jen.Statement

// callSibling calls a sibling of r on two variables of the type of its left operand.
func (d *builder) callSibling(r *infer.Order, sibling infer.OrderSibling, x, y jen.Code) *jen.Statement {
	t := r.Inputs[r.Left].Type()
	if sibling.IsVariadic() {
		y = jen.Index().Add(d.env.Type(t)).Values(y)
	} else {
		y = d.convert(y, t, sibling.Inputs[1].Type())
	}
	return d.env.Call(sibling.Target, d.pass(x, t, sibling.Target, 0), y)
}

// failSibling emits the failure of a sibling that contradicts r for the operands a and b.
func (d *builder) failSibling(r *infer.Order, sibling infer.OrderSibling, contradicts, a, b jen.Code) {
	d.when(contradicts, func() { d.do("Fatalf", jen.Lit(sibling.Name()+" disagrees with "+r.Name()+" for %+v and %+v"), a, b) })
}

// checkAgainstSign emits that the siblings of a three-way comparison agree with sign, its result for a and b.
func (d *builder) checkAgainstSign(r *infer.Order, a, b, sign jen.Code, compare comparer) {
	for _, sibling := range r.Siblings {
		result := d.callSibling(r, sibling, a, b)
		holds := op(sign, sibling.Operator.String(), jen.Lit(0))
		switch {
		case sibling.Selects:
			d.when(holds, func() {
				selected, swapped := d.let("selected", result), d.let("swapped", d.callSibling(r, sibling, b, a))
				d.failSibling(r, sibling, compare(selected, a).Op("!=").Lit(0).Op("||").Add(compare(swapped, a)).Op("!=").Lit(0), a, b)
			})
		case sibling.IsFiner:
			d.failSibling(r, sibling, result.Op("&&").Add(sign).Op("!=").Lit(0), a, b)
		default:
			d.failSibling(r, sibling, result.Op("!=").Parens(holds), a, b)
		}
	}
}

// checkAgainstLess emits what the siblings of Less return if a is less than b. The order may be partial, so nothing follows otherwise.
func (d *builder) checkAgainstLess(r *infer.Order, a, b jen.Code, less comparer) {
	if len(r.Siblings) == 0 {
		return
	}
	d.when(less(a, b), func() {
		for _, sibling := range r.Siblings {
			// The relation holds from x to y, and not from y to x.
			x, y := a, b
			if sibling.Operator == token.GTR || sibling.Operator == token.GEQ {
				x, y = b, a
			}
			forward, backward := d.callSibling(r, sibling, x, y), d.callSibling(r, sibling, y, x)
			switch {
			case sibling.Selects && sibling.Operator == token.LSS:
				d.failSibling(r, sibling, less(a, d.let("least", forward)), a, b)
			case sibling.Selects:
				d.failSibling(r, sibling, less(d.let("greatest", forward), b), a, b)
			case sibling.Operator == token.EQL:
				d.failSibling(r, sibling, forward, a, b)
			default:
				d.failSibling(r, sibling, jen.Op("!").Add(forward).Op("||").Add(backward), a, b)
			}
		}
	})
}
