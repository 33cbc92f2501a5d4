package templates

import (
	"cmp"
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// equal emits the comparison of two values of type t. A type that hides its
// fields may hold one value in several ways, so its own equality has a say.
func (d *builder) equal(f *Target, got, want jen.Code, t types.Type) {
	own, evidence := d.rules.FindEquality(f, t)
	d.cite(evidence)
	d.equalBy(infer.Comparer{Method: own}, got, want, t)
}

// equalBy emits the comparison of two values of type t, which may differ inside if they are equivalent.
func (d *builder) equalBy(comparer infer.Comparer, got, want jen.Code, t types.Type) {
	differ, own := jen.Op("!").Add(d.same(got, want)), comparer.Method
	switch {
	case own != nil:
		call := d.invoke(got, own, d.convert(want, t, own.Inputs[1].Type()))
		if gotype.IsBool(own.Results[0].Type()) {
			call = jen.Op("!").Add(call)
		} else {
			call.Op("!=").Lit(0)
		}
		d.when(differ.Op("&&").Add(call), func() { d.do("Equal", got, want) })
	case len(comparer.Observers) > 0:
		d.when(differ, func() {
			for _, observer := range comparer.Observers {
				d.do("Equal", d.observe(got, observer), d.observe(cmp.Or(d.pointees[want], want), observer))
			}
		})
	default:
		d.do("Equal", got, want)
	}
}

// observe returns the results of a getter as one value.
func (d *builder) observe(receiver jen.Code, getter *Target) jen.Code {
	call := d.invoke(receiver, getter)
	if len(getter.Results) > 1 {
		return jen.Qual("fmt", "Sprintln").Call(call)
	}
	return call
}

// agree is equal with a tolerance for floats.
func (d *builder) agree(f *Target, got, want jen.Code, t types.Type, tolerance float64) {
	switch {
	case boundaries.HoldsLock(t):
		d.agree(f, d.pointer(jen.Parens(jen.Op("&").Add(got)), got), d.pointer(jen.Parens(jen.Op("&").Add(want)), want), types.NewPointer(t), tolerance)
	case gotype.Contains(t, gotype.IsFloat):
		d.do("Close", got, want, jen.Lit(tolerance))
	default:
		d.equal(f, got, want, t)
	}
}

// defaultTolerance suits the floats among vars.
func defaultTolerance(vars ...*types.Var) float64 {
	if gotype.AnyContains(vars, func(t types.Type) bool { return gotype.IsFloat(t) && gotype.BitSize(t) == 32 }) {
		return 1e-3
	}
	return 1e-6
}
