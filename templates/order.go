package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
)

// addOrder tests the laws of a comparison on three values.
func (c *planner) addOrder(f *Target) {
	r := c.rules.FindOrder(f)
	if r == nil {
		return
	}
	if primary := c.rules.FindImplyingOrder(r); primary != nil && !c.isSkipped("order", primary.Func) {
		return
	}
	d := c.start("order", r.Finding, f)
	if d == nil {
		return
	}
	r.Siblings = slices.DeleteFunc(r.Siblings, func(sibling infer.OrderSibling) bool { return c.isSkipped("order", sibling.Func) })
	t, in := f.Inputs[r.Left].Type(), d.inputs(f)
	triple, generator := d.name("triple"), d.name("genTriple")
	setup, third := d.drawThird(r, triple, generator)
	right := getRightType(r)
	if !types.Identical(t, right) {
		d.assumeSet(f, r.Right, in[r.Right])
	}
	values := d.let("values", jen.Index().Add(c.env.Type(t)).Values(in[r.Left], d.convert(in[r.Right], right, t), third))
	d.each(values, "v", func(v jen.Code) {
		d.assumeSet(f, r.Left, v)
		d.restrict(v, t, d.finite, d.listed, d.valid(f))
	})
	args := func(x, y jen.Code) []jen.Code {
		args := slices.Clone(in)
		args[r.Left], args[r.Right] = x, d.convert(y, t, right)
		return args
	}
	call := func(x, y jen.Code) *jen.Statement { return c.env.Call(f, args(x, y)...) }
	if f.StatusIndex() >= 0 || len(f.Contract.Requires)+len(f.Contract.Values) > 0 {
		// The laws put the values in positions for which they were not drawn.
		var x, y string
		body := d.block(func() {
			x, y = d.name("a"), d.name("b")
			d.assumeContract(f, args(jen.Id(x), jen.Id(y)))
			results, v := d.try(f, call(jen.Id(x), jen.Id(y)), "result")
			d.discardFailure(v)
			d.emit(jen.Return(results[0]))
		})
		compare := d.let("compare", jen.Func().Params(jen.List(jen.Id(x), jen.Id(y)).Add(c.env.Type(t))).Add(c.env.Type(f.Results[0].Type())).Block(body...))
		call = func(x, y jen.Code) *jen.Statement { return jen.Add(compare).Call(x, y) }
	}

	why := " is named as an order, so it is consistent both ways"
	if r.Kind == infer.Equivalence {
		why = " is named as an equality, so it is symmetric"
	}
	switch {
	case r.Kind == infer.LessOrEqual:
		why = " is named as an order, so it is transitive"
	case r.Transitive:
		why += " and transitive"
	}
	if len(r.Siblings) > 0 {
		why += ", and the other comparisons of its type agree with it"
	}
	d.checkLaws(r, values, call)
	test := Test{Target: f, Law: "order", Suffix: "Order", Why: f.Name() + why + ".", Subsumes: !d.discards && !r.TakesInterface}
	for _, sibling := range r.Siblings {
		test.Feeds = append(test.Feeds, newOpaqueFeed(sibling.Target))
	}
	d.checkWith(test, setup, generator, triple)
	c.addTextOrder(r)
}

// getRightType returns the type in which a case holds the right operand of r.
func getRightType(r *infer.Order) types.Type {
	if r.TakesInterface {
		return r.Inputs[r.Left].Type()
	}
	return r.Inputs[r.Right].Type()
}

// newOpaqueFeed returns the feed of a call whose arguments do not derive from those of the test's target.
func newOpaqueFeed(callee *Target) Feed {
	return Feed{Callee: callee, Args: make([]Origin, len(callee.Inputs))}
}

// checkLaws emits the laws of r for every arrangement of the values.
func (d *builder) checkLaws(r *infer.Order, values jen.Code, call comparer) {
	holdsFor, fails := call, func(x, y jen.Code) *jen.Statement { return jen.Op("!").Add(call(x, y)) }
	if r.Kind == infer.ThreeWay {
		holdsFor = func(x, y jen.Code) *jen.Statement { return call(x, y).Op("<=").Lit(0) }
		fails = func(x, y jen.Code) *jen.Statement { return call(x, y).Op(">").Lit(0) }
	}
	fail := func(broken jen.Code, format string, args ...jen.Code) {
		d.when(broken, func() { d.do("Fatalf", append([]jen.Code{jen.Lit(r.Name() + format)}, args...)...) })
	}
	if r.Reflexive {
		d.each(values, "a", func(a jen.Code) { fail(fails(a, a), " is false for %+v and itself", a) })
	}
	checkPair := func(a, b jen.Code) {
		switch r.Kind {
		case infer.ThreeWay:
			ab, ba := d.let("ab", call(a, b)), d.let("ba", call(b, a))
			disagree := jen.Parens(op(ab, "<", jen.Lit(0))).Op("!=").Parens(op(ba, ">", jen.Lit(0)))
			fail(disagree, " gives %d for %+v and %+v, but %d the other way round", ab, a, b, ba)
			d.checkAgainstSign(r, a, b, ab, call)
		case infer.Less:
			fail(call(a, b).Op("&&").Add(call(b, a)), " holds both ways for %+v and %+v", a, b)
			d.checkAgainstLess(r, a, b, call)
		case infer.Equivalence:
			fail(call(a, b).Op("&&").Add(fails(b, a)), " holds for %+v and %+v, but not the other way round", a, b)
		}
		if r.Transitive {
			d.each(values, "c", func(c jen.Code) {
				broken := holdsFor(a, b).Op("&&").Add(holdsFor(b, c)).Op("&&").Add(fails(a, c))
				fail(broken, " is not transitive for %+v, %+v and %+v", a, b, c)
			})
		}
	}
	d.each(values, "a", func(a jen.Code) { d.each(values, "b", func(b jen.Code) { checkPair(a, b) }) })
}

// drawThird declares a type that adds a third value to the inputs of r, and its
// generator. It returns the declarations and that value.
func (d *builder) drawThird(r *infer.Order, triple, generator string) (setup []jen.Code, third jen.Code) {
	name := "third"
	for slices.ContainsFunc(r.Inputs, func(v *types.Var) bool { return v.Name() == name }) {
		name += "_"
	}
	d.showOrder(r, name)
	a, s := r.Inputs[r.Left], jen.Id(d.name("s"))
	draw := jen.Id(r.Generator).Call(s)
	operand := jen.Add(draw).Dot(a.Name())
	var members []jen.Code
	for _, v := range r.Inputs {
		members = append(members, jen.Id(v.Name()).Add(d.env.Type(v.Type())))
	}
	values := append(d.inputs(r.Target), operand)
	if r.TakesInterface {
		members[r.Right], values[r.Right] = jen.Id(r.Inputs[r.Right].Name()).Add(d.env.Type(a.Type())), operand
	}
	return []jen.Code{
		jen.Type().Id(triple).Struct(append(members, jen.Id(name).Add(d.env.Type(a.Type())))...),
		jen.Id(generator).Op(":=").Func().Params(jen.Add(s).Op("*").Add(d.env.Prop("Source"))).Id(triple).Block(
			op(jen.Id(d.in), ":=", draw),
			jen.Return(jen.Id(triple).Values(values...)),
		),
	}, jen.Id(d.in).Dot(name)
}

// showOrder reports the comparisons among the two inputs and the variable third.
func (d *builder) showOrder(rel *infer.Order, third string) {
	d.show(rel.Target, func(r *builder, in []jen.Code) {
		r.taken[third] = true
		t, other := rel.Inputs[rel.Left].Type(), getRightType(rel)
		values := r.let("values", jen.Index().Add(r.env.Type(t)).Values(in[rel.Left], r.convert(in[rel.Right], other, t), jen.Id(third)))
		r.each(values, "x", func(x jen.Code) {
			r.each(values, "y", func(y jen.Code) {
				args := slices.Clone(in)
				args[rel.Left], args[rel.Right] = x, r.convert(y, t, other)
				r.emit(r.env.Call(rel.Target, args...))
				for _, sibling := range rel.Siblings {
					r.emit(r.callSibling(rel, sibling, x, y))
				}
			})
		})
	})
}
