package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// addWriterContract tests that the output of the writer or the hash that f returns does not depend on the sizes of writes.
// io.Copy makes the writes, from one buffer that it reuses, so a writer that retains its argument fails too.
func (c *planner) addWriterContract(f *Target) {
	w := c.rules.FindWriterContract(f)
	if w == nil {
		return
	}
	d := c.start("interface", w.Finding, append([]*Target{f}, w.Methods...)...)
	if d == nil {
		return
	}
	for _, v := range f.Inputs { // the reproducer declares them beside the source
		d.taken[v.Name()] = true
	}
	source := d.let("source", d.env.Prop("NewReader").Call(d.source(), d.draw(gotype.Bytes)))
	d.note(jen.Add(source).GoString(), source)
	test := Test{Target: f, Law: "interface", Suffix: "Chunking", Feeds: listOpaqueFeeds(w.Methods)}
	if w.IsHash {
		d.checkHash(f, w, source)
		test.Suffix, test.Why = "Hash", f.Name()+" returns a hash.Hash, whose sum depends only on the bytes written since Reset."
	} else {
		d.checkWrites(f, w, source)
		test.Why = "The output of the writer from " + f.Name() + " does not depend on how the data is split into writes."
	}
	d.show(f, func(shown *builder, in []jen.Code) {
		shown.taken[jen.Add(source).GoString()] = true
		if w.IsHash {
			shown.showHash(f, w, in, source)
		} else {
			shown.emit(jen.Id("_").Op("=").Add(shown.writeThrough(f, w, in, source)))
		}
	})
	d.check(test)
}

func listOpaqueFeeds(callees []*Target) (feeds []Feed) {
	for _, callee := range callees {
		feeds = append(feeds, newOpaqueFeed(callee))
	}
	return feeds
}

// copyInputs returns the inputs of a new copy of the case, apart from the one with the index replaced, which is unset.
func (d *builder) copyInputs(f *Target, replaced int) []jen.Code {
	if len(f.Inputs) == 0 || len(f.Inputs) == 1 && replaced == 0 {
		return make([]jen.Code, len(f.Inputs))
	}
	return fields(d.let("args", d.again()), f)
}

// construct emits a call of f, which returns one value, and discards the case if that fails or is nil.
func (d *builder) construct(f *Target, args []jen.Code, name string) jen.Code {
	results, status := d.try(f, d.env.Call(f, args...), name)
	if !d.plain {
		d.discardFailure(status)
		if d.rules.MayReturnNil(f) {
			d.assume(op(results[0], "!=", jen.Nil()))
		}
	}
	return results[0]
}

// copyInto returns a call that makes a Write to the result of f for each read of source.
func copyInto(f *Target, writer, source jen.Code) *jen.Statement {
	if gotype.HasMethod(f.Results[0].Type(), "ReadFrom") { // which io.Copy would call in place of Write
		writer = jen.Id("struct{").Qual("io", "Writer").Id("}").Values(writer)
	}
	return jen.Qual("io", "Copy").Call(writer, source)
}

// writeThrough emits the writing of source to a new writer from f, and returns the output.
func (d *builder) writeThrough(f *Target, w *infer.WriterContract, args []jen.Code, source jen.Code) (output jen.Code) {
	args = slices.Clone(args)
	onFailure := d.discardFailure
	if d.plain {
		onFailure = ignore
	}
	if w.Sink >= 0 {
		args[w.Sink] = d.let("sink", jen.Op("&").Add(d.env.Prop("Writer")).Values())
	}
	writer := d.construct(f, args, "writer")
	onFailure(status{d.bind(copyInto(f, writer, source), "", "err")[1], true})
	d.finish(writer, f.Results[0].Type(), onFailure)
	if w.Sink >= 0 {
		return jen.Add(args[w.Sink]).Dot("Bytes").Call()
	}
	return jen.Add(writer).Dot(w.Output).Call()
}

// checkWrites emits the comparison of the outputs for the reads of source and for a single write.
func (d *builder) checkWrites(f *Target, w *infer.WriterContract, source jen.Code) {
	data := jen.Add(source).Dot("Data")
	if w.TakesUTF8 {
		d.assume(jen.Qual("unicode/utf8", "Valid").Call(data))
	}
	var param jen.Code
	body := d.block(func() {
		param = jen.Id(d.name("from"))
		d.emit(jen.Return(d.writeThrough(f, w, d.copyInputs(f, w.Sink), param)))
	})
	write := d.let("write", jen.Func().Params(jen.Add(param).Qual("io", "Reader")).Any().Block(body...))
	if w.MayFrame {
		d.comment("A writer that makes a frame of each write differs even for plain text.")
		readText := func(text string) jen.Code { return jen.Qual("strings", "NewReader").Call(jen.Lit(text)) }
		split := jen.Qual("io", "MultiReader").Call(readText("a"), readText("b"))
		d.assume(d.same(jen.Add(write).Call(split), jen.Add(write).Call(readText("ab"))))
	}
	d.do("Equal", jen.Add(write).Call(source), jen.Add(write).Call(jen.Qual("bytes", "NewReader").Call(data)))
}

// checkHash emits the contract of hash.Hash for the data of source.
func (d *builder) checkHash(f *Target, w *infer.WriterContract, source jen.Code) {
	data := jen.Add(source).Dot("Data")
	sum := func(hash jen.Code) *jen.Statement { return jen.Add(hash).Dot("Sum").Call(jen.Nil()) }
	write := func(hash, data jen.Code) { d.emit(jen.Add(hash).Dot("Write").Call(data)) }
	whole := d.construct(f, d.copyInputs(f, -1), "whole")
	write(whole, data)
	expected := d.let("expected", sum(whole))
	d.claim(d.length(expected).Op("==").Add(whole).Dot("Size").Call(), "Sum returns Size bytes")

	d.comment("The sizes of writes do not matter, and Sum appends.")
	hash := d.construct(f, d.copyInputs(f, -1), "h")
	d.requireSuccess(status{d.bind(copyInto(f, hash, source), "", "err")[1], true}, "")
	d.do("Equal", jen.Add(hash).Dot("Sum").Call(jen.Index().Byte().Call(jen.Lit("prefix"))), jen.Qual("slices", "Concat").Call(jen.Index().Byte().Call(jen.Lit("prefix")), expected))

	d.comment("Sum changes no state.")
	doubled := d.construct(f, d.inputs(f), "doubled")
	write(doubled, jen.Qual("bytes", "Repeat").Call(data, jen.Lit(2)))
	write(hash, data)
	d.do("Equal", sum(hash), sum(doubled))
	if w.Resets {
		d.emit(jen.Add(hash).Dot("Reset").Call())
		write(hash, data)
		d.do("Equal", sum(hash), expected)
	}
}

// showHash reports the calls that checkHash makes on the hash under test.
func (d *builder) showHash(f *Target, w *infer.WriterContract, in []jen.Code, source jen.Code) {
	hash := d.construct(f, in, "h")
	write, sum := jen.Add(hash).Dot("Write").Call(jen.Add(source).Dot("Data")), jen.Add(hash).Dot("Sum").Call(jen.Nil())
	d.emit(copyInto(f, hash, source), sum, write, sum)
	if w.Resets {
		d.emit(jen.Add(hash).Dot("Reset").Call(), write, sum)
	}
}
