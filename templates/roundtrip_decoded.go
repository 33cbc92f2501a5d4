package templates

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// checkFromEncoding tests that what the decoder produces survives a round trip.
func (x codecBuilder) checkFromEncoding() {
	dec := x.DecoderTarget
	in := x.inputs(dec)
	x = x.drawReader(dec)
	if x.Decoder.OutputIndex >= 0 {
		in[x.Decoder.OutputIndex] = nil
	}
	if x.OneToOne {
		x.restrict(in[x.EncodingIndex], x.Encoding, x.listed, x.moderate(x.Encoding))
	}
	subsumes := !x.discards && x.Decoder.Output == infer.OutputReturned && !dec.IsVariadic()
	first, _ := x.decode("first", nil, in, nil, nil, x.returnOnFailure)
	for n := range x.ValueInputs {
		if boundaries.Is[*types.Pointer](x.DecodedType(n)) && x.Decoder.Output == infer.OutputReturned && !x.failsWithNil() {
			x.leaveIf(op(first[n], "==", jen.Nil()))
		}
	}
	first = x.derive(first)
	args := x.encoderArgs(in, first)
	for n := range x.ValueInputs {
		if x.Lossy {
			x.restrict(first[n], x.DecodedType(n), x.moderate(x.DecodedType(n)))
		} else {
			x.restrict(first[n], x.DecodedType(n), x.finite)
		}
		if x.Limits.ValidUTF8 {
			x.restrict(first[n], x.DecodedType(n), x.unicode)
		}
		if x.Limits.SingleLine {
			x.restrict(first[n], x.DecodedType(n), x.oneLine)
		}
	}
	if x.Encoder.OutputIndex < 0 && !x.Encoder.IsVariadic() {
		x.assumeContract(x.Encoder.Target, args)
	}
	wire := x.encode("encoded", args, x.returnOnFailure)
	x.do("NoteResult", jen.Lit("encoded"), wire)
	why := "What " + dec.Name() + " returns is valid, so it survives " + x.Encoder.Name() + " and " + dec.Name() + "."
	accepts := func(v status) {
		x.requireRead(v, dec.Name()+" accepts what "+x.Encoder.Name()+" wrote")
	}
	suffix := "RoundTrip"
	if x.derivation != nil {
		accepts = x.returnOnFailure
		suffix = x.derivation.Object.Name() + suffix
		why = "What " + x.derivation.Name() + " returns survives " + x.Encoder.Name() + " and " + dec.Name() + ", if that accepts it."
	}
	switch {
	case x.OneToOne:
		x.compareValues(wire, x.convert(in[x.EncodingIndex], dec.Inputs[x.EncodingIndex].Type(), x.Encoding), x.Encoding)
		why = x.Encoder.Name() + " undoes " + dec.Name() + "."
	case x.Fidelity == infer.DecodeSucceeds:
		name := ""
		if x.Decoder.Output == infer.OutputStored {
			name = "second"
		}
		x.decode(name, wire, in, nil, nil, accepts)
		why = dec.Name() + " accepts what " + x.Encoder.Name() + " writes of a value that it returned itself."
	default:
		second, _ := x.decode("second", wire, in, nil, nil, accepts)
		if x.KeepsDecodedValue || x.UsesEquality {
			for n := range x.ValueInputs {
				x.compareValues(second[n], first[n], x.DecodedType(n))
			}
		}
		if !x.KeepsDecodedValue {
			x.do("Equal", x.encode("again", x.encoderArgs(in, second), x.returnOnFailure), wire)
		}
	}

	feed := newOpaqueFeed(x.Encoder.Target)
	for n, i := range x.ValueResults {
		feed.Args[x.ValueInputs[n]] = Origin{FromResult, i}
	}
	for i, j := range x.SharedInputs {
		feed.Args[j] = Origin{FromInput, i}
	}
	x.showFromEncoding()
	x.check(Test{Target: dec, Law: "roundtrip", Suffix: suffix, Why: why, Subsumes: subsumes, Feeds: []Feed{feed}})
}

// derive returns the result of the derivation for the decoded values, or those if there is none.
func (x codecBuilder) derive(decoded []jen.Code) []jen.Code {
	f := x.derivation
	if f == nil {
		return decoded
	}
	results, v := x.try(f, x.invoke(decoded[0], f), "derived")
	if !x.plain {
		x.returnOnFailure(v)
		if boundaries.IsPointer(f.Results[0].Type()) {
			x.leaveIf(op(results[0], "==", jen.Nil()))
		}
	}
	if types.Identical(f.Results[0].Type(), x.DecodedType(0)) {
		return results
	}
	return []jen.Code{x.let("value", x.convert(results[0], f.Results[0].Type(), x.DecodedType(0)))}
}

// showFromEncoding reports a decoding, the encoding of its value, the decoding of that, and the second encoding if that is compared.
func (x codecBuilder) showFromEncoding() {
	x.show(x.Decoder.Target, func(r *builder, in []jen.Code) {
		y := x.forReproducer(r)
		if y.Decoder.OutputIndex >= 0 {
			in[y.Decoder.OutputIndex] = nil
		}
		first, _ := y.decode("first", nil, in, nil, nil, ignore)
		wire := y.encode("data", y.encoderArgs(in, y.derive(first)), ignore)
		if x.Fidelity == infer.DecodeSucceeds || x.KeepsDecodedValue || x.OneToOne {
			y.decode("", wire, in, nil, nil, ignore)
			return
		}
		second, _ := y.decode("second", wire, in, nil, nil, ignore)
		y.encode("", y.encoderArgs(in, second), ignore)
	})
}
