package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
)

// addTextOrder tests the laws of r on the values of texts that differ in one word.
func (c *planner) addTextOrder(r *infer.Order) {
	order := c.rules.FindTextOrder(r)
	if order == nil {
		return
	}
	source := order.Source
	d := c.start("order", order.Finding, source)
	if d == nil {
		return
	}
	for _, v := range source.Inputs { // the reproducer declares them beside the texts
		d.taken[v.Name()] = true
	}
	texts := d.let("texts", c.env.Prop("VaryWord").Call(d.source(), d.inputs(source)[0]))
	d.note(jen.Add(texts).GoString(), texts)
	alone := *r
	alone.Siblings = nil
	t := r.Inputs[r.Left].Type()
	d.checkLaws(&alone, d.parseOperands(r, source, texts), func(x, y jen.Code) *jen.Statement {
		return c.env.Call(r.Target, x, d.convert(y, t, getRightType(r)))
	})
	d.show(source, func(shown *builder, _ []jen.Code) {
		shown.plain = false // so that it keeps only the texts that parse
		values := shown.parseOperands(r, source, texts)
		shown.each(values, "x", func(x jen.Code) {
			shown.each(values, "y", func(y jen.Code) { shown.emit(c.env.Call(r.Target, x, shown.convert(y, t, getRightType(r)))) })
		})
	})
	why := r.Name() + " is an order, also among texts that differ in one word."
	d.check(Test{Target: source, Law: "order", Suffix: "TextOrder", Why: why, Feeds: []Feed{newOpaqueFeed(r.Target)}})
}

// parseOperands returns the list of the operands of r that source makes from texts.
func (d *builder) parseOperands(r *infer.Order, source *Target, texts jen.Code) jen.Code {
	if source == r.Target {
		return texts
	}
	t := r.Inputs[r.Left].Type()
	values := jen.Id(d.name("values"))
	d.emit(jen.Var().Add(values).Index().Add(d.env.Type(t)))
	d.each(texts, "variant", func(text jen.Code) {
		results, v := d.try(source, d.env.Call(source, text), "value")
		d.when(v.passed(), func() {
			d.emit(op(values, "=", d.builtin("append", values, d.convert(results[0], source.Results[0].Type(), t))))
		})
	})
	return values
}
