package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
)

// addIterator tests that an iteration stops when it is told to, and that an iterator can be ranged over again.
// For a function that returns an iterator, it takes the place of the crash test.
func (c *planner) addIterator(f *Target) {
	iteration := c.rules.FindIteration(f)
	if iteration == nil || c.isSkipped("crash", f.Func) { // the test would report the same crashes
		return
	}
	d := c.start("iterator", iteration.Finding, f)
	if d == nil {
		return
	}
	test := Test{Target: f, Law: "iterator", Suffix: "Iterator", Subsumes: iteration.Callback < 0}
	switch {
	case iteration.Callback >= 0:
		test.Why = f.Name() + " calls back for each element, so it must stop when the callback asks for that."
	case iteration.IsRepeatable:
		test.Why = f.Name() + " returns an iterator, which must stop when yield returns false, and yield the same again."
	default:
		test.Why = f.Name() + " returns an iterator, which must stop when yield returns false."
	}
	d.checkIteration(f, iteration, d.inputs(f))
	d.show(f, func(r *builder, in []jen.Code) { r.checkIteration(f, iteration, in) })
	d.check(test)
}

// checkIteration emits the calls that test the iteration of f with the inputs in.
func (d *builder) checkIteration(f *Target, iteration *infer.Iteration, in []jen.Code) {
	check := func(subject string, function jen.Code) {
		if d.plain {
			d.emit(d.env.Prop("Verify" + subject).Call(function))
		} else {
			d.do("Check"+subject, function)
		}
	}
	switch i := iteration.Callback; {
	case i >= 0:
		in[i] = jen.Id(d.name("visit"))
		body := d.block(func() { d.emit(discardResults(f, d.env.Call(f, in...))) })
		check("Callback", jen.Func().Params(jen.Add(in[i]).Add(d.env.Type(f.Inputs[i].Type()))).Block(body...))
	case iteration.IsRepeatable:
		// jennifer would put the body on lines of its own.
		check("Iterator", jen.Id("func() any { return").Add(d.env.Call(f, in...)).Id("}"))
	default:
		d.rangeOnce(f, in)
	}
}

// rangeOnce ranges over the iterator that f returns, up to a drawn number of rows.
func (d *builder) rangeOnce(f *Target, in []jen.Code) {
	var stopCount jen.Code
	if d.plain {
		stopCount = jen.Id(d.name("stopCount"))
	} else {
		// The last count is far enough for most iterators to end.
		stopCount = d.let("stopCount", d.env.Prop("OneOf").Call(d.source(), jen.Id("1, 2, 3, 4, 6, 9, 1000")))
		d.note(jen.Add(stopCount).GoString(), stopCount)
	}
	results, status := d.try(f, d.env.Call(f, in...), "iterator")
	if !d.plain {
		d.returnOnFailure(status)
	}
	d.emit(d.env.Prop("Range").Call(results[0], stopCount))
}
