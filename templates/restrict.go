package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// A restriction returns the condition that a law needs of a part v of an
// input, or nil if it needs nothing of values of type t.
type restriction func(v jen.Code, t types.Type) jen.Code

// restrict discards the cases in which a part of v breaks a restriction.
func (d *builder) restrict(v jen.Code, t types.Type, rules ...restriction) {
	const deepest = 4
	var walk func(v jen.Code, t types.Type, path []types.Type)
	walk = func(v jen.Code, t types.Type, path []types.Type) {
		if len(path) > deepest || slices.ContainsFunc(path, func(outer types.Type) bool { return gotype.SameBase(outer, t) }) {
			return
		}
		for _, rule := range rules {
			if cond := rule(v, t); cond != nil {
				d.assume(cond)
			}
		}
		path = append(slices.Clip(path), t)
		members := func() {
			for _, f := range gotype.Fields(t) {
				if f.Name() != "_" && (f.Exported() || f.Pkg() == d.pkg.Types) {
					walk(jen.Add(v).Dot(f.Name()), f.Type(), path)
				}
			}
		}
		switch u := t.Underlying().(type) {
		case *types.Struct:
			members()
		case *types.Pointer:
			if d.pointees[v] != nil { // so it is not nil
				members()
			} else if body := d.block(members); len(body) > 0 {
				d.emit(jen.If(op(v, "!=", jen.Nil())).Block(body...))
			}
		case *types.Chan:
		case interface{ Elem() types.Type }:
			if !boundaries.HoldsLock(u.Elem()) {
				d.each(v, "x", func(x jen.Code) { walk(x, u.Elem(), path) })
			}
		}
	}
	walk(v, t, nil)
}

// assumeSet discards a nil pointer, which is drawn only to probe a check.
func (d *builder) assumeSet(f *Target, input int, v jen.Code) {
	if d.rules.ChecksForNil(f, f.Inputs[input].Type()) {
		d.assume(op(v, "!=", jen.Nil()))
	}
}

func (d *builder) magnitude(v jen.Code, t types.Type) *jen.Statement {
	return jen.Qual("math", "Abs").Call(d.convert(v, t, types.Typ[types.Float64]))
}

// finite rules out NaN and the infinities.
func (d *builder) finite(v jen.Code, t types.Type) jen.Code {
	if !gotype.IsFloat(t) {
		return nil
	}
	return d.magnitude(v, t).Op("<=").Qual("math", "MaxFloat64")
}

// moderate keeps the floats in an input of type whole so small that the order
// of operations changes a result by less than the default tolerance.
func (d *builder) moderate(whole types.Type) restriction {
	return func(v jen.Code, t types.Type) jen.Code {
		limit := "1e6"
		switch {
		case !gotype.IsFloat(t):
			return nil
		case gotype.BitSize(t) == 32:
			limit = "1e3"
		case gotype.IsFloat(whole):
			limit = "1e9"
		}
		return d.magnitude(v, t).Op("<=").Id(limit)
	}
}

// unicode rules out invalid UTF-8 and invalid runes.
func (d *builder) unicode(v jen.Code, t types.Type) jen.Code {
	switch {
	case gotype.IsString(t):
		return jen.Qual("unicode/utf8", "ValidString").Call(d.convert(v, t, types.Typ[types.String]))
	case gotype.IsRune(t):
		return jen.Qual("unicode/utf8", "ValidRune").Call(v)
	}
	return nil
}

// oneLine rules out text with a line break.
func (d *builder) oneLine(v jen.Code, t types.Type) jen.Code {
	if !boundaries.IsText(t) {
		return nil
	}
	return jen.Op("!").Qual("strings", "ContainsAny").Call(d.convert(v, t, types.Typ[types.String]), jen.Lit("\r\n"))
}

// listed rules out the values of an enum that have no name or are mere markers.
func (d *builder) listed(v jen.Code, t types.Type) jen.Code {
	consts, evidence := d.rules.FindEnumValues(t)
	d.cite(evidence)
	if consts == nil {
		return nil
	}
	first, last := consts[0], consts[len(consts)-1]
	if gotype.IsInteger(t) && infer.Ordinal(last)-infer.Ordinal(first) == int64(len(consts)-1) {
		return op(jen.Id(first.Name()), "<=", v).Op("&&").Add(v).Op("<=").Id(last.Name())
	}
	var names []jen.Code
	for _, k := range consts {
		names = append(names, jen.Id(k.Name()))
	}
	return jen.Qual("slices", "Contains").Call(jen.Index().Add(d.env.Type(t)).Values(names...), v)
}

// valid rules out the values that their own type calls invalid.
func (d *builder) valid(f *Target) restriction {
	return func(v jen.Code, t types.Type) jen.Code {
		check, evidence := d.rules.FindValidityCheck(f, t)
		d.cite(evidence)
		if check == nil {
			return nil
		}
		cond := statusOf(check, d.invoke(v, check)).passed()
		if boundaries.Is[*types.Pointer](t) {
			return op(v, "==", jen.Nil()).Op("||").Add(cond)
		}
		return cond
	}
}

// assumeContract discards the case unless args, which a test has put together
// itself, meet what the directives of f ask.
func (d *builder) assumeContract(f *Target, args []jen.Code) {
	for _, e := range f.Contract.Requires {
		d.assume(d.render(e, binding{f: f, inputs: args}, binding{}))
	}
	for _, values := range f.Contract.Values {
		input := slices.Index(boundaries.Inputs(f.Object), values.Param)
		v, t := args[input], f.Inputs[input].Type()
		cond := jen.Null()
		for i, e := range values.List {
			if i > 0 {
				cond.Op("||")
			}
			cond.Add(d.same(v, jen.Parens(d.env.Type(t)).Call(d.render(e, binding{f: f}, binding{}))))
		}
		d.assume(cond)
	}
}
