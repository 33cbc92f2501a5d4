package templates

import (
	"go/types"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// addRoundTrips tests the pairs of functions of which one undoes the other.
func (c *planner) addRoundTrips() {
	c.roundTrips = c.rules.FindRoundTrips()
	for _, r := range c.roundTrips {
		var sides []*Target
		if r.Codec != nil {
			sides = []*Target{r.Encoder.Target, r.Decoder.Target}
		}
		if r.Codec != nil {
			c.addCodecSample(r)
		}
		if c.start("roundtrip", r.Finding, sides...) == nil {
			continue
		}
		if r.FromValue {
			c.newCodecBuilder(r).checkFromValue()
		}
		if r.FromEncoding {
			c.newCodecBuilder(r).checkFromEncoding()
		}
		for _, method := range r.Derivations {
			if !c.isSkipped("roundtrip", method.Func) {
				x := c.newCodecBuilder(r)
				x.derivation = method
				x.checkFromEncoding()
			}
		}
	}
	c.addAccessorPairs(c.roundTrips)
}

// allowReload lets the call sequences of m go on with a zero value that has decoded the receiver.
func (d *builder) allowReload(m *Machine) {
	reload := d.rules.FindReload(m, d.roundTrips)
	if reload == nil {
		return
	}
	for _, law := range []string{"roundtrip", "crash"} {
		if d.isSkipped(law, reload.Encoder.Func) || d.isSkipped(law, reload.Decoder.Func) {
			return
		}
	}
	d.cite(reload.Evidence)
	d.do("Reload", jen.Lit(reload.Encoder.Object.Name()), jen.Lit(reload.Decoder.Object.Name()))
}

// checkFromValue tests that a value survives encoding and decoding.
func (x codecBuilder) checkFromValue() {
	enc := x.EncoderTarget
	in := x.inputs(enc)
	x = x.drawReader(enc)
	x.limitValues(in)
	want := in
	if x.Fidelity == infer.SameValue && slices.ContainsFunc(x.ValueInputs, enc.Mutates) {
		want = fields(x.let("want", x.again()), enc)
	}
	usesAllInputs := x.Encoder.Output == infer.OutputReturned || x.Encoder.KeepsPrefix()
	subsumes := !x.discards && usesAllInputs && !x.Encoder.IsVariadic()
	wire := x.encode("encoded", in, x.discardFailure)
	if x.Limits.NonEmpty {
		x.assume(x.length(wire).Op(">").Lit(0))
	}
	x.restrict(wire, x.Encoding, x.finite)
	x.do("NoteResult", jen.Lit("encoded"), wire)

	onFailure := func(v status) {
		x.requireRead(v, x.Decoder.Name()+" accepts what "+enc.Name()+" wrote")
	}
	if x.Domain == infer.DecodableValues {
		onFailure = x.returnOnFailure
	}
	name := "got"
	if x.Fidelity == infer.DecodeSucceeds && x.Decoder.Output != infer.OutputStored {
		name = ""
	}
	got, results := x.decode(name, wire, x.decoderArgs(in), x.decoderRoom(in, wire), x.ProgressResults, onFailure)
	why := x.Decoder.Name() + " undoes " + enc.Name()
	switch x.Fidelity {
	case infer.DecodeSucceeds:
		why = x.Decoder.Name() + " accepts what " + enc.Name() + " writes, though detail may be lost"
	case infer.SameEncoding:
		if x.UsesEquality {
			x.compareValues(got[0], x.convert(in[x.ValueInputs[0]], x.ValueType(), x.DecodedType(0)), x.DecodedType(0))
		}
		for _, field := range x.ComparedFields {
			x.do("Equal", jen.Add(got[0]).Dot(field.Name()), jen.Add(in[x.ValueInputs[0]]).Dot(field.Name()))
		}
		x.do("Equal", x.encode("again", x.withValues(in, got), func(v status) { x.requireSuccess(v, enc.Name()+" accepts the decoded value") }), wire)
		why += ", as far as a second encoding shows"
	case infer.SameValue:
		for n, j := range x.ValueInputs {
			x.compareValues(got[n], x.convert(want[j], enc.Inputs[j].Type(), x.DecodedType(n)), x.DecodedType(n))
		}
	}
	for _, i := range x.ProgressResults {
		if boundaries.IsText(x.Decoder.Results[i].Type()) {
			x.do("Equal", x.length(results[i]), jen.Lit(0))
		} else {
			x.do("Equal", x.convert(results[i], x.Decoder.Results[i].Type(), gotype.Int), x.length(wire))
		}
	}
	if x.Domain == infer.DecodableValues {
		why += ", for the values that it accepts"
	}

	feed := x.decoderFeed()
	if x.Encoder.Output <= infer.OutputAppended && x.Decoder.Constructor == nil {
		feed.Args[x.EncodingIndex] = Origin{FromResult, 0}
	}
	x.showFromValue()
	x.check(Test{Target: enc, Law: "roundtrip", Suffix: "RoundTrip", Why: why + ".", Subsumes: subsumes, Feeds: []Feed{feed}})
}

// compareValues allows for rounding only where the pair computes with floats.
func (x codecBuilder) compareValues(got, want jen.Code, t types.Type) {
	if x.Approximate && gotype.Contains(t, gotype.IsFloat) || boundaries.HoldsLock(t) {
		x.agree(x.Encoder.Target, got, want, t, defaultTolerance(x.ValueVars()...))
	} else {
		x.equal(x.Encoder.Target, got, want, t)
	}
}

// limitValues discards the values that no such encoding is meant for.
func (x codecBuilder) limitValues(in []jen.Code) {
	for _, j := range x.ValueInputs {
		t := x.Encoder.Inputs[j].Type()
		x.assumeSet(x.Encoder.Target, j, in[j])
		rules := []restriction{x.listed}
		switch {
		case x.Approximate || x.Lossy && x.Fidelity == infer.SameEncoding:
			rules = append(rules, x.moderate(t))
		case x.Limits.Finite:
			rules = append(rules, x.finite)
		}
		if !gotype.IsOpaque(t) {
			rules = append(rules, x.valid(x.Encoder.Target))
		}
		if x.Limits.ValidUTF8 {
			rules = append(rules, x.unicode)
		}
		if x.Limits.SingleLine {
			rules = append(rules, x.oneLine)
		}
		x.restrict(in[j], t, rules...)
		if x.Limits.EmptyValue {
			x.assume(x.length(in[j]).Op("==").Lit(0))
		}
		if slices.Contains(x.Limits.LengthInputs, j) {
			x.assume(op(op(in[j], ">=", jen.Lit(0)), "&&", op(in[j], "<=", jen.Qual("math", "MaxInt32"))))
		} else if gotype.IsSigned(t) && x.Limits.NonNegative {
			x.assume(op(in[j], ">=", jen.Lit(0)))
		}
	}
	for _, j := range slices.Sorted(maps.Values(x.SharedInputs)) {
		x.restrict(in[j], x.Encoder.Inputs[j].Type(), x.listed)
	}
}

// showFromValue reports the encoding and the decoding, and the second encoding if that is compared.
func (x codecBuilder) showFromValue() {
	x.show(x.Encoder.Target, func(r *builder, in []jen.Code) {
		y := x.forReproducer(r)
		wire := y.encode("data", in, ignore)
		if x.Fidelity != infer.SameEncoding {
			y.decode("", wire, y.decoderArgs(in), y.decoderRoom(in, wire), nil, ignore)
			return
		}
		got, _ := y.decode("got", wire, y.decoderArgs(in), y.decoderRoom(in, wire), nil, ignore)
		y.encode("", y.withValues(in, got), ignore)
	})
}

// decoderFeed describes a call of the decoder, as far as it shares inputs with the encoder.
func (x codecBuilder) decoderFeed() Feed {
	feed := newOpaqueFeed(x.Decoder.Target)
	for i, j := range x.SharedInputs {
		feed.Args[i] = Origin{FromInput, j}
	}
	return feed
}
