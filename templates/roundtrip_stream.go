package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// addStreams tests that what goes into NewWriter(w) comes out of NewReader(r).
func (c *planner) addStreams() {
	for _, pair := range c.rules.FindStreamPairs() {
		c.addStreamSample(pair)
		if c.start("roundtrip", pair.Finding, pair.Encoder.Target, pair.Decoder.Target) != nil {
			c.newCodecBuilder(&pair.RoundTrip).checkStream(pair)
		}
	}
}

func (x codecBuilder) checkStream(pair *infer.StreamPair) {
	f := x.Encoder.Target
	g, source := x.Decoder.Target, x.EncodingIndex
	in := x.inputs(f)
	chunks := x.let("chunks", x.draw(types.NewSlice(gotype.Bytes)))
	x.note("chunks", chunks)
	x = x.drawReader(f)
	back := x.decoderArgs(in)
	omitOptions(g, back)
	wire := x.writeChunks(in, chunks, x.discardFailure)
	want := x.let("want", jen.Qual("bytes", "Join").Call(chunks, jen.Nil()))
	if g.StatusIndex() >= 0 {
		// With no data, a writer need not even write a header.
		x.assume(x.length(want).Op(">").Lit(0))
	}
	back[source] = x.fillReader(wire)
	r, v := x.try(g, x.env.Call(g, back...), "r")
	x.requireRead(v, g.Name()+" accepts what was written")
	read := x.bind(jen.Qual("io", "ReadAll").Call(r[0]), "got", "err")
	x.requireRead(status{read[1], true}, "")
	x.do("Equal", read[0], want)

	feeds := []Feed{x.decoderFeed()}
	for _, m := range slices.Concat(pair.Writes, pair.Reads) {
		feeds = append(feeds, newOpaqueFeed(m))
	}
	x.showStream()
	why := "What is written through " + f.Name() + " is read back through " + g.Name() + "."
	x.check(Test{Target: f, Law: "roundtrip", Suffix: "RoundTrip", Why: why, Feeds: feeds})
}

// writeChunks makes a writer from args and a new sink, writes the chunks and returns the contents of the sink.
// It passes the status of the constructor to onFailure.
func (x codecBuilder) writeChunks(args []jen.Code, chunks jen.Code, onFailure func(status)) jen.Code {
	f, sink := x.Encoder.Target, x.Encoder.OutputIndex
	args = slices.Clone(args)
	args[sink] = x.let("sink", jen.Op("&").Add(x.env.Prop("Writer")).Values())
	omitOptions(f, args)
	w, v := x.try(f, x.env.Call(f, args...), "w")
	onFailure(v)
	x.each(chunks, "chunk", func(chunk jen.Code) {
		x.returnOnFailure(status{x.bind(jen.Add(w[0]).Dot("Write").Call(jen.Qual("bytes", "Clone").Call(chunk)), "", "err")[1], true})
	})
	x.finish(w[0], f.Results[0].Type(), x.returnOnFailure)
	return jen.Add(args[sink]).Dot("Bytes").Call()
}

// showStream reports the writing of the chunks, and the reading.
func (x codecBuilder) showStream() {
	f, g, sink, source := x.Encoder.Target, x.Decoder.Target, x.Encoder.OutputIndex, x.EncodingIndex
	x.show(f, func(r *builder, in []jen.Code) {
		y := x.forReproducer(r)
		back := y.decoderArgs(in)
		in[sink] = r.let("sink", jen.Op("&").Qual("bytes", "Buffer").Values())
		omitOptions(f, in)
		omitOptions(g, back)
		w, _ := r.try(f, r.env.Call(f, in...), "writer")
		r.each(jen.Id("chunks"), "chunk", func(chunk jen.Code) { r.emit(jen.Add(w[0]).Dot("Write").Call(chunk)) })
		r.finish(w[0], f.Results[0].Type(), ignore)
		back[source] = y.fillReader(jen.Add(in[sink]).Dot("Bytes").Call())
		reader, _ := r.try(g, r.env.Call(g, back...), "reader")
		r.emit(jen.Qual("io", "ReadAll").Call(reader[0]))
	})
}
