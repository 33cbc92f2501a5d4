package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// Limits on what a test takes from a reader or a decoder, which may have no end.
const (
	maxReadBytes  = 8192
	maxBufferSize = 70
	maxPullCount  = 32
)

// addReaderContracts tests that the sizes of reads, from the reader that f takes or the one that it returns, do not matter.
// Nothing is claimed where whole reads fail, since a decoder may find an error sooner in a larger buffer.
func (c *planner) addReaderContracts(f *Target) {
	for _, r := range c.rules.FindReaderContracts(f) {
		partners := slices.Clone(r.Reads)
		if r.Pull != nil {
			partners = append(partners, r.Pull)
		}
		d := c.start("interface", r.Finding, append([]*Target{f}, partners...)...)
		if d == nil {
			continue
		}
		split, whole := d.inputs(f), fields(d.let("whole", d.again()), f)
		if r.Source >= 0 {
			source := split[r.Source]
			d.assume(jen.Add(source).Dot("Err").Op("==").Nil())
			d.emit(op(whole[r.Source], "=", jen.Op("&").Add(d.env.Prop("Reader")).Values(jen.Id("Data").Op(":").Add(source).Dot("Data"))))
		}
		test := Test{Target: f, Law: "interface", Suffix: "Chunking", Feeds: listOpaqueFeeds(partners)}
		subject := f.Name() + " returns"
		switch {
		case r.Reads != nil:
			d.checkReads(f, r, split, whole)
			subject = "is read through " + f.Name()
		case r.Pull != nil:
			d.checkPulls(f, r, split, whole)
			test.Suffix, subject = r.Pull.Object.Name()+test.Suffix, r.Pull.Name()+" returns"
		default:
			d.toleratePanics()
			d.checkSplitCall(f, r, split, whole)
		}
		test.Why = "What " + subject + " does not depend on how the data is split into reads."
		d.check(test)
	}
}

// requireSplitRead is requireSuccess for a call that reads from the reader among split, if there is one.
func (d *builder) requireSplitRead(r *infer.ReaderContract, split []jen.Code, v status) {
	if r.Source >= 0 && v.isError {
		d.assume(jen.Op("!").Add(split[r.Source]).Dot("CausedError").Call(v.value))
	}
	d.requireSuccess(v, "the call succeeds, as it does for whole reads")
}

// constructPair emits the calls of f that return the reader or the decoder for whole reads, and the one for split reads.
func (d *builder) constructPair(f *Target, r *infer.ReaderContract, split, whole []jen.Code) (splitResult, wholeResult jen.Code) {
	wholeResult = d.construct(f, whole, "reference")
	results, v := d.try(f, d.env.Call(f, split...), "reader")
	d.requireSplitRead(r, split, v)
	return results[0], wholeResult
}

// checkReads emits that a small buffer takes the same bytes from the result of f as io.ReadAll does.
func (d *builder) checkReads(f *Target, r *infer.ReaderContract, split, whole []jen.Code) {
	for _, v := range f.Inputs { // the reproducer declares them beside the size
		d.taken[v.Name()] = true
	}
	size := d.let("bufferSize", d.env.Prop("Between").Call(d.source(), jen.Lit(1), jen.Lit(maxBufferSize)))
	d.note(jen.Add(size).GoString(), size)
	limit := func(reader jen.Code) jen.Code {
		return jen.Qual("io", "LimitReader").Call(reader, jen.Lit(maxReadBytes))
	}
	readSplit := func(d *builder, reader jen.Code) (jen.Code, status) {
		sink := d.let("got", jen.Op("&").Add(d.env.Prop("Writer")).Values())
		copied := d.bind(jen.Qual("io", "CopyBuffer").Call(sink, limit(reader), d.builtin("make", jen.Index().Byte(), size)), "", "err")
		return jen.Add(sink).Dot("Bytes").Call(), status{copied[1], true}
	}
	reader, reference := d.constructPair(f, r, split, whole)
	expected := d.bind(jen.Qual("io", "ReadAll").Call(limit(reference)), "expected", "err")
	d.returnOnFailure(status{expected[1], true})
	got, v := readSplit(d, reader)
	d.assume(jen.Op("!").Qual("errors", "Is").Call(v.value, jen.Qual("io", "ErrShortBuffer")))
	d.requireSplitRead(r, split, v)
	d.do("Equal", got, expected[0])
	d.show(f, func(shown *builder, in []jen.Code) { readSplit(shown, shown.construct(f, in, "reader")) })
}

// checkPulls emits that two decoders from f return the same values.
func (d *builder) checkPulls(f *Target, r *infer.ReaderContract, split, whole []jen.Code) {
	reader, reference := d.constructPair(f, r, split, whole)
	all := make([]int, len(r.Pull.Outputs()))
	for i := range all {
		all[i] = i
	}
	d.emit(jen.For(jen.Range().Lit(maxPullCount)).Block(d.block(func() {
		d.compareSplitResults(f, r, r.Pull, all, split, d.invoke(reader, r.Pull), d.invoke(reference, r.Pull))
	})...))
	d.show(f, func(shown *builder, in []jen.Code) {
		decoder := shown.construct(f, in, "reader")
		shown.emit(jen.For(jen.Range().Lit(maxPullCount)).Block(shown.invoke(decoder, r.Pull)))
	})
}

// checkSplitCall emits that two calls of f, which reads at once, have the same outputs.
func (d *builder) checkSplitCall(f *Target, r *infer.ReaderContract, split, whole []jen.Code) {
	d.compareSplitResults(f, r, f, r.Results, split, d.env.Call(f, split...), d.env.Call(f, whole...))
	for _, i := range r.Inputs {
		if t := f.Inputs[i].Type(); gotype.IsWriter(t) {
			d.do("Equal", jen.Add(split[i]).Dot("Bytes").Call(), jen.Add(whole[i]).Dot("Bytes").Call())
		} else {
			d.agree(f, split[i], whole[i], t, defaultTolerance(f.Inputs[i]))
		}
	}
}

// compareSplitResults emits two calls of callee in a test of f, and compares the results with the given indexes.
func (d *builder) compareSplitResults(f *Target, r *infer.ReaderContract, callee *Target, compared []int, split []jen.Code, splitCall, wholeCall jen.Code) {
	listNames := func(name string) []string {
		names := make([]string, len(callee.Outputs()))
		for _, i := range compared {
			names[i] = name
		}
		return names
	}
	expected, v := d.try(callee, wholeCall, listNames("expected")...)
	d.returnOnFailure(v)
	got, v := d.try(callee, splitCall, listNames("got")...)
	d.requireSplitRead(r, split, v)
	for _, i := range compared {
		d.agree(f, got[i], expected[i], callee.Results[i].Type(), defaultTolerance(callee.Results[i]))
	}
}
