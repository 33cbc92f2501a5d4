package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// A sampleBuilder writes the statement that gives a decoder valid encodings, whole and damaged.
// Those reach much deeper than random text does, so a pair gets one even if its law is rejected.
type sampleBuilder struct {
	codecBuilder
	sample Sample
	// source names the generator's *prop.Source. input is the part of the case that takes the encoding.
	source, input jen.Code
	inputType     types.Type
}

// newSampleBuilder returns a builder for the input of owner with the given index, or nil if that takes no sample.
func (c *planner) newSampleBuilder(r *infer.RoundTrip, owner *Target, index int) *sampleBuilder {
	if !r.HasSamples || owner == nil || len(owner.Contract.Values) > 0 {
		return nil
	}
	if _, isKnownToCrash := r.Encoder.Contract.Skips["crash"]; isKnownToCrash {
		return nil
	}
	d := c.newBuilder()
	x := &sampleBuilder{
		codecBuilder: codecBuilder{builder: d, RoundTrip: r},
		sample:       Sample{Target: owner, Encoder: r.EncoderTarget},
		source:       jen.Id(d.name("s")),
		input:        d.inputs(owner)[index],
		inputType:    owner.Inputs[index].Type(),
	}
	switch {
	case gotype.IsReader(x.inputType):
		x.input = jen.Add(x.input).Dot("Data")
		x.inputType = gotype.Bytes
	case !boundaries.IsText(x.inputType) && !types.IsInterface(x.inputType):
		return nil
	}
	d.leave = jen.Return(x.input)
	return x
}

// addCodecSample adds a sample to the generator of the decoder, or of the constructor that takes its stream.
func (c *planner) addCodecSample(r *infer.RoundTrip) {
	owner, index := r.DecoderTarget, r.EncodingIndex
	if r.Decoder.Constructor != nil {
		owner, index = r.Decoder.Constructor, 0
	}
	x := c.newSampleBuilder(r, owner, index)
	if x == nil {
		return
	}
	encoder := r.EncoderTarget
	acceptsAnyValue := !r.HasExtraInputs() && len(encoder.Contract.Requires)+len(encoder.Contract.Values) == 0 &&
		!slices.ContainsFunc(r.ValueInputs, encoder.Mutates) && r.Encoder.Constructor == nil
	var args []jen.Code
	if r.Decoder.Output == infer.OutputStored && r.Decoder.OutputIndex == 0 && c.rules.MachineOf(owner) != nil && acceptsAnyValue {
		// The receiver is a value already, and building another for each call of a sequence would be slow.
		in := x.inputs(owner)
		args = x.encoderArgs(in, in[:1])
	} else {
		args = x.drawEncoderArgs()
	}
	if r.Encoder.OutputIndex >= 0 {
		args[r.Encoder.OutputIndex] = nil
	}
	x.add(x.encode("encoded", args, x.returnOnFailure))
}

// addStreamSample adds the output of the writer to the generator of the reader's constructor.
func (c *planner) addStreamSample(pair *infer.StreamPair) {
	x := c.newSampleBuilder(&pair.RoundTrip, pair.DecoderTarget, pair.EncodingIndex)
	if x == nil {
		return
	}
	args := x.drawEncoderArgs()
	chunks := x.let("chunks", c.env.Prop("Draw").Types(c.env.Type(types.NewSlice(gotype.Bytes))).Call(x.source))
	x.add(x.writeChunks(args, chunks, x.returnOnFailure))
}

// drawEncoderArgs calls the generator of the encoder, and gives the decoder the inputs that both take.
func (x *sampleBuilder) drawEncoderArgs() []jen.Code {
	encoder, owner := x.EncoderTarget, x.sample.Target
	if len(encoder.Inputs) == 1 && x.Encoder.OutputIndex == 0 {
		return make([]jen.Code, 1) // the sample supplies the only input
	}
	x.sample.CallsGenerator = true
	args := fields(x.let("valid", jen.Id(encoder.Generator).Call(x.source)), encoder)
	for i, input := range x.inputs(owner) {
		if j, ok := x.SharedInputs[i]; ok && x.Decoder.Constructor == nil && !isEmptyStruct(owner.Inputs[i].Type()) {
			x.emit(op(input, "=", x.convert(args[j], encoder.Inputs[j].Type(), owner.Inputs[i].Type())))
		}
	}
	return args
}

// add completes the sample, whose encoding is in wire.
func (x *sampleBuilder) add(wire jen.Code) {
	if x.hidden != "" || x.lacksTypeArguments {
		return
	}
	x.emit(jen.Return(x.convert(x.inlineLast(wire), x.Encoding, x.inputType)))
	label := jen.Lit("what " + x.Encoder.Name() + " writes, whole or damaged")
	encode := jen.Func().Params().Add(x.env.Type(x.inputType)).Block(x.body...)
	x.sample.Statement = x.env.Prop("Sample").Call(x.source, label, jen.Op("&").Add(x.input), encode)
	x.env.AddSample(x.sample)
}

func isEmptyStruct(t types.Type) bool {
	structure, ok := t.Underlying().(*types.Struct)
	return ok && structure.NumFields() == 0
}
