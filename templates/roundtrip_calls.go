package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// A codecBuilder writes the calls of a codec.
type codecBuilder struct {
	*builder
	*infer.RoundTrip
	// readerName names the *prop.Reader from which the decoder reads, in the test and in its reproducer.
	readerName string
	// derivation, if not nil, is applied to the first decoded value.
	derivation *Target
}

func (c *planner) newCodecBuilder(r *infer.RoundTrip) codecBuilder {
	d := c.newBuilder()
	d.evidence = slices.Clone(r.Evidence)
	return codecBuilder{builder: d, RoundTrip: r}
}

// The size of the buffer for an encoder that does not say how much it needs.
const (
	bufferSlack        = 1024
	maxBytesPerElement = 16
)

// encode calls the encoder with args, in which it fills in the output, and
// returns the encoding, unless name is "". It passes each status to onFailure.
func (x codecBuilder) encode(name string, args []jen.Code, onFailure func(status)) jen.Code {
	var room jen.Code = jen.Lit(bufferSlack)
	switch {
	case x.Encoder.Output != infer.OutputBuffered:
	case x.SizeFunc != nil:
		room = x.size(args)
	case boundaries.IsList(x.ValueType()):
		room = jen.Lit(maxBytesPerElement).Op("*").Add(x.length(args[x.ValueInputs[0]])).Op("+").Lit(bufferSlack)
	}
	outputs, _ := x.produce(x.Encoder, name, args, room, []int{0}, nil, onFailure)
	if name == "" {
		return nil
	}
	return outputs[0]
}

func (x codecBuilder) size(args []jen.Code) jen.Code {
	g, n := x.SizeFunc, x.length(args[x.ValueInputs[0]])
	if g.IsMethod() {
		return x.invoke(args[0], g, n)
	}
	return x.env.Call(g, n)
}

// decode calls the decoder on wire with args, in which it fills in the encoding
// and the output. It returns the values, if they are wanted, and all results.
func (x codecBuilder) decode(name string, wire jen.Code, args []jen.Code, room jen.Code, also []int, onFailure func(status)) (values, results []jen.Code) {
	args = slices.Clone(args)
	for _, i := range x.ScratchInputs {
		args[i] = jen.Nil()
	}
	switch t := x.Decoder.Inputs[x.EncodingIndex].Type(); {
	case wire == nil:
	case x.Decoder.Constructor != nil:
		args[0] = x.let("dec", x.env.Call(x.Decoder.Constructor, x.fillReader(wire)))
	case gotype.IsReader(t):
		args[x.EncodingIndex] = x.fillReader(wire)
	case gotype.IsBuffer(t):
		args[x.EncodingIndex] = jen.Qual("bytes", "NewBuffer").Call(x.convert(wire, x.Encoding, gotype.Bytes))
	case gotype.IsBytes(t) && gotype.IsBytes(x.Encoding) && x.Decoder.Mutates(x.EncodingIndex):
		args[x.EncodingIndex] = jen.Qual("bytes", "Clone").Call(wire)
	default:
		args[x.EncodingIndex] = x.pass(wire, x.Encoding, x.Decoder.Target, x.EncodingIndex)
	}
	values, results = x.produce(x.Decoder, name, args, room, x.ValueResults, also, onFailure)
	if name != "" && x.failsWithNil() {
		onFailure(status{value: jen.Parens(op(values[0], "!=", jen.Nil()))})
	}
	return values, results
}

// failsWithNil reports whether a nil pointer is the decoder's only way to reject its input.
func (x codecBuilder) failsWithNil() bool {
	return x.Decoder.Output == infer.OutputReturned && x.Decoder.ReturnsOnly(boundaries.IsPointer)
}

// produce calls one side and collects its output, which it calls name, or drops
// if that is "". If the side returns its output, outs are the results that hold
// it. The results listed in also are kept as well.
func (x codecBuilder) produce(s infer.Coder, name string, args []jen.Code, room jen.Code, outs, also []int, onFailure func(status)) (outputs, results []jen.Code) {
	args = slices.Clone(args)
	omitOptions(s.Target, args)
	names := make([]string, len(s.Outputs()))
	for _, i := range also {
		names[i] = s.Results[i].Name()
		if isBlank(names[i]) {
			names[i] = "n"
		}
	}
	var port jen.Code
	keepsPrefix := false
	switch s.Output {
	case infer.OutputReturned:
		for _, i := range outs {
			names[i] = name
		}
	case infer.OutputAppended:
		names[0] = name
		keepsPrefix = args[s.OutputIndex] != nil && s.KeepsPrefix()
		if !keepsPrefix {
			args[s.OutputIndex] = jen.Nil()
		}
	case infer.OutputBuffered:
		port = x.let("buf", x.builtin("make", x.env.Type(gotype.Bytes), room))
		if len(names) > 0 && name != "" {
			names[0] = "n"
		}
	case infer.OutputWritten:
		sink := x.env.Prop("Writer")
		if gotype.IsBuffer(s.Inputs[s.OutputIndex].Type()) {
			sink = jen.Qual("bytes", "Buffer")
		}
		port = x.let("w", jen.Op("&").Add(sink).Values())
	case infer.OutputStored:
		t := boundaries.Pointee(s.Inputs[s.OutputIndex].Type())
		switch {
		case x.IsReflective:
			pointer := x.let(name, args[s.OutputIndex])
			port = callOn(pointer, "Interface")
			x.pointer(port, callOn(callOn(pointer, "Elem"), "Interface"))
		case x.Destination != nil:
			port = x.let(name, x.env.Call(x.Destination))
		case boundaries.Is[*types.Struct](t):
			port = x.let(name, jen.Op("&").Add(x.env.Type(t)).Values())
			x.pointer(port, jen.Parens(jen.Op("*").Add(port)))
		default:
			port = x.let(name, x.builtin("new", x.env.Type(t)))
		}
	}
	if port != nil {
		args[s.OutputIndex] = port
	}
	if s.Output == infer.OutputWritten && s.Constructor != nil {
		args[0] = x.let("enc", x.env.Call(s.Constructor, port))
	}
	results, v := x.try(s.Target, x.env.Call(s.Target, args...), names...)
	onFailure(v)
	if name == "" {
		return nil, results
	}
	switch s.Output {
	case infer.OutputReturned:
		for _, i := range outs {
			outputs = append(outputs, results[i])
		}
		return outputs, results
	case infer.OutputAppended:
		if keepsPrefix {
			x.emit(op(results[0], "=", jen.Add(results[0]).Index(x.length(args[s.OutputIndex]), jen.Empty())))
		}
		port = results[0]
	case infer.OutputBuffered:
		if len(names) > 0 {
			if !boundaries.IsText(x.ValueType()) && s.StatusIndex() < 0 {
				onFailure(status{value: jen.Parens(op(results[0], ">", jen.Lit(0)))})
			}
			port = x.let(name, jen.Add(port).Index(jen.Empty(), results[0]))
		}
	case infer.OutputWritten:
		if s.Constructor != nil {
			x.finish(args[0], s.Constructor.Results[0].Type(), onFailure)
		}
		port = x.let(name, jen.Add(port).Dot("Bytes").Call())
	}
	return []jen.Code{port}, results
}

func omitOptions(f *Target, args []jen.Code) {
	if last := len(args) - 1; last >= 0 && infer.IsOptionList(f, last) {
		args[last] = jen.Nil()
	}
}

// finish closes or flushes w, which is of type t.
func (d *builder) finish(w jen.Code, t types.Type, onFailure func(status)) {
	name := infer.FindFlushMethod(t)
	if name == "" {
		return
	}
	sig := gotype.MethodSignature(t, name)
	d.lacksTypeArguments = d.lacksTypeArguments || sig.TypeParams().Len() > 0
	call := jen.Add(w).Dot(name).Call(slices.Repeat([]jen.Code{jen.False()}, sig.Params().Len())...)
	if results := sig.Results(); results.Len() == 1 && boundaries.IsError(results.At(0).Type()) {
		onFailure(status{d.bind(call, "err")[0], true})
	} else {
		d.emit(call)
	}
}

// decoderArgs takes the shared inputs from the encoder's arguments.
func (x codecBuilder) decoderArgs(encArgs []jen.Code) []jen.Code {
	args := make([]jen.Code, len(x.Decoder.Inputs))
	for i, j := range x.SharedInputs {
		args[i] = x.pass(encArgs[j], x.Encoder.Inputs[j].Type(), x.Decoder.Target, i)
	}
	if x.IsReflective {
		args[x.Decoder.OutputIndex] = jen.Qual("reflect", "New").Call(jen.Qual("reflect", "TypeOf").Call(encArgs[x.ValueInputs[0]]))
	}
	return args
}

// decoderRoom is the size of the decoder's buffer, if it fills one.
func (x codecBuilder) decoderRoom(encArgs []jen.Code, wire jen.Code) jen.Code {
	if x.Decoder.Output != infer.OutputBuffered {
		return nil
	}
	return x.length(encArgs[x.ValueInputs[0]]).Op("+").Add(x.length(wire))
}

// withValues returns the encoder's arguments for a second encoding, of the decoded values.
func (x codecBuilder) withValues(encArgs, values []jen.Code) []jen.Code {
	args := slices.Clone(encArgs)
	for n, j := range x.ValueInputs {
		args[j] = x.pass(values[n], x.DecodedType(n), x.Encoder.Target, j)
		if x.IsReflective {
			args[j] = x.pointees[values[n]]
		}
	}
	if x.Encoder.OutputIndex >= 0 {
		args[x.Encoder.OutputIndex] = nil
	}
	return args
}

// encoderArgs takes the shared inputs from the decoder's arguments, and the values from its output.
func (x codecBuilder) encoderArgs(decArgs, values []jen.Code) []jen.Code {
	args := make([]jen.Code, len(x.Encoder.Inputs))
	for i, j := range x.SharedInputs {
		args[j] = x.pass(decArgs[i], x.Decoder.Inputs[i].Type(), x.Encoder.Target, j)
	}
	for n, j := range x.ValueInputs {
		args[j] = x.pass(values[n], x.DecodedType(n), x.Encoder.Target, j)
	}
	return args
}
