package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
)

const maxChunkSize = 8

// addChunkMethod tests that the method f returns the same for small chunks of a text, joined, as for the whole.
// Nothing is claimed where a call fails, since a limit may apply to either the chunk or what is pending.
func (c *planner) addChunkMethod(f *Target) {
	finding := c.rules.FindChunkMethod(f)
	if finding == nil {
		return
	}
	d := c.start("representation", *finding, f)
	if d == nil {
		return
	}
	for _, v := range f.Inputs { // the reproducer declares them beside the size
		d.taken[v.Name()] = true
	}
	size := d.let("chunkSize", d.env.Prop("Between").Call(d.source(), jen.Lit(1), jen.Lit(maxChunkSize)))
	d.note(jen.Add(size).GoString(), size)
	forEachChunk := func(d *builder, in []jen.Code, write func(call jen.Code)) {
		text, chunk := f.Inputs[1].Type(), jen.Id(d.name("part"))
		chunks := jen.Qual("slices", "Chunk").Call(d.convert(in[1], text, gotype.Bytes), size)
		body := d.block(func() { write(d.env.Call(f, in[0], d.convert(chunk, gotype.Bytes, text))) })
		d.emit(jen.For(jen.Add(chunk).Op(":=").Range().Add(chunks)).Block(body...))
	}
	whole := fields(d.let("whole", d.again()), f)
	expected, status := d.try(f, d.env.Call(f, whole...), "expected")
	d.returnOnFailure(status)
	got := jen.Id(d.name("got"))
	d.emit(jen.Var().Add(got).Add(d.env.Type(f.Results[0].Type())))
	forEachChunk(d, d.inputs(f), func(call jen.Code) {
		results, status := d.try(f, call, "results")
		d.returnOnFailure(status)
		d.emit(op(got, "=", d.builtin("append", got, d.snapshot(results[0]).Op("..."))))
	})
	d.do("Equal", got, expected[0])
	d.show(f, func(shown *builder, in []jen.Code) {
		forEachChunk(shown, in, func(call jen.Code) { shown.emit(call) })
	})
	d.check(Test{Target: f, Law: "representation", Suffix: "Chunking", Why: "What " + f.Name() + " returns does not depend on how the data is split into chunks."})
}
