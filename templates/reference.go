package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// The largest inputs of a reference implementation that takes exponential time.
const (
	maxExponentialInteger = 20
	maxExponentialLength  = 8
)

// addReferences compares f with each of its second implementations.
func (c *planner) addReferences(f *Target) {
	for _, r := range c.rules.FindReferences(f) {
		if d := c.start("reference", r.Finding, f, r.Implementation); d != nil {
			d.checkReference(f, r)
		}
	}
}

func (d *builder) checkReference(f *Target, r *infer.Reference) {
	g, changed := r.Implementation, r.ChangedInputs
	mine := d.inputs(f)
	inexact := gotype.AnyContains(f.Results, gotype.IsFloat) || slices.ContainsFunc(changed, func(i int) bool { return gotype.Contains(f.Inputs[i].Type(), gotype.IsFloat) })
	for i, v := range f.Inputs {
		if inexact {
			d.restrict(mine[i], v.Type(), d.moderate(v.Type()))
		}
		if r.Exponential && gotype.IsInteger(v.Type()) {
			d.assume(op(mine[i], "<=", jen.Lit(maxExponentialInteger)))
		} else if r.Exponential && boundaries.IsList(v.Type()) {
			d.assume(d.length(mine[i]).Op("<=").Lit(maxExponentialLength))
		}
	}
	theirs := mine
	if len(changed) > 0 {
		theirs = fields(d.let("twin", d.again()), f)
	}
	args := d.passAll(theirs, f, g)
	d.assumeContract(g, args)

	got := d.bind(d.env.Call(f, mine...), sideNames(f, "got")...)
	want := d.bind(d.env.Call(g, args...), sideNames(f, "want")...)
	compared := len(d.body)
	if i := f.StatusIndex(); i >= 0 {
		d.do("Equal", got[i], want[i])
		if i > 0 || len(changed) > 0 {
			d.returnOnFailure(statusOf(f, want[i]))
		}
	}
	tolerance := defaultTolerance(slices.Concat(f.Inputs, f.Results)...)
	for i, v := range f.Outputs() {
		d.agree(f, got[i], d.convert(want[i], g.Results[i].Type(), v.Type()), v.Type(), tolerance)
	}
	for _, i := range r.OutputInputs {
		if t := f.Inputs[i].Type(); gotype.IsWriter(t) {
			d.do("Equal", jen.Add(mine[i]).Dot("Bytes").Call(), jen.Add(theirs[i]).Dot("Bytes").Call())
		} else {
			d.agree(f, mine[i], theirs[i], t, tolerance)
		}
	}
	if len(d.body) == compared {
		d.addGapf(f.Name(), "reference", "%s has no result to compare with that of %s", f.Name(), g.Name())
		return
	}
	why := "whose name marks it as a second implementation"
	if r.Stated {
		why = "as its reference directive states"
	}
	d.showReference(f, g, len(changed) > 0)
	d.check(Test{
		Target: f, Law: "reference", Suffix: "Reference",
		Why:      f.Name() + " agrees with " + g.Name() + ", " + why + ".",
		Subsumes: !d.discards,
		Feeds:    []Feed{sameInputs(g)},
	})
}

// passAll renders the inputs of f as those of its reference implementation g.
func (d *builder) passAll(in []jen.Code, f, g *Target) []jen.Code {
	args := make([]jen.Code, len(in))
	for i, v := range f.Inputs {
		args[i] = d.pass(in[i], v.Type(), g, i)
	}
	return args
}

// sameInputs feeds g with the inputs of a test's target.
func sameInputs(g *Target) Feed {
	feed := Feed{Callee: g}
	for i := range g.Inputs {
		feed.Args = append(feed.Args, Origin{FromInput, i})
	}
	return feed
}

// showReference reports the calls of both implementations.
func (d *builder) showReference(f, g *Target, changesInputs bool) {
	d.show(f, func(r *builder, in []jen.Code) {
		second := r.env.Call(g, r.passAll(in, f, g)...)
		if changesInputs {
			second.Comment("on its own copy of the inputs")
		}
		r.emit(r.env.Call(f, in...), second)
	})
}
