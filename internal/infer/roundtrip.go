package infer

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	inverseNameRule    = &Rule{"inverse-names", "two functions have opposite verbs in their names, and signatures that mirror each other"}
	incompleteCallRule = &Rule{"incomplete-call", "the size of a buffer, the way to flush or to construct a destination, or the state of an argument is unknown"}
	valueLimitRule     = &Rule{"value-limit", "the code shows that some values are not meant to be encoded, and they are discarded"}
)

// A RoundTrip is a pair of functions of which one undoes the other.
type RoundTrip struct {
	Finding
	*Codec   // nil for some that are rejected
	Domain   Domain
	Fidelity Fidelity
	Limits   ValueLimits

	// EncoderTarget and DecoderTarget are the two sides as targets, or nil where a test of one cannot call the other.
	EncoderTarget, DecoderTarget *Target
	// FromValue asks for a test that starts with a value, and FromEncoding for one that starts with an encoding.
	FromValue, FromEncoding bool
	// HasSamples is set if the decoder's generator can call the encoder, whether or not the law is rejected.
	HasSamples bool
	// OneToOne is set if every encoding stands for a value of its own.
	OneToOne bool
	// KeepsDecodedValue is set if a decoded value survives a round trip, and not only its encoding does.
	KeepsDecodedValue bool
	// Approximate is set if a stated pair rounds, so that floats are compared with a tolerance.
	Approximate bool
	// Lossy is set if the encoder of an inferred pair rounds, truncates or normalises.
	Lossy bool
	// UsesEquality is set if the equality method of the value must agree too, where encodings are compared.
	UsesEquality bool
	// Derivations are methods such as Neg, whose result for a decoded value must survive the round trip too.
	Derivations []*Target
	// ComparedFields are the fields that must come back where only encodings are compared otherwise.
	ComparedFields []*types.Var

	// ProgressResults are the decoder's results that tell how much it has read.
	ProgressResults []int
	// SizeFunc, if not nil, says how large a buffer the encoder needs.
	SizeFunc *Target
	// Destination, if not nil, constructs the value that the decoder fills.
	Destination *Target
}

// ValueLimits say which values a round trip discards.
type ValueLimits struct {
	Finite      bool // NaN and the infinities
	ValidUTF8   bool // invalid strings and runes
	SingleLine  bool // text with a line break
	NonNegative bool // negative numbers
	NonEmpty    bool // those whose encoding is empty
	EmptyValue  bool // all but the empty value
	// LengthInputs are the encoder's inputs that are lengths, which are from 0 to math.MaxInt32.
	LengthInputs []int
}

// FindRoundTrips returns the pairs that directives state, then those that names suggest, and then those that types suggest.
func (p *Package) FindRoundTrips() []*RoundTrip {
	findInverses := p.newInverseFinder()
	var trips []*RoundTrip
	seen := map[[2]*types.Func]bool{}
	add := func(r *RoundTrip) {
		encoder, decoder := r.Encoder.Object, r.Decoder.Object
		if !seen[[2]*types.Func{encoder, decoder}] && !seen[[2]*types.Func{decoder, encoder}] {
			seen[[2]*types.Func{encoder, decoder}] = true
			r.Subject = r.Encoder.Name()
			p.completeRoundTrip(r)
			trips = append(trips, r)
		}
	}
	for _, f := range p.targets {
		if f.Contract.Inverse == nil {
			continue
		}
		if r := p.findStatedRoundTrip(f, findInverses); r.Codec != nil {
			add(r)
		} else {
			trips = append(trips, r)
		}
	}
	for _, f := range p.targets {
		for _, k := range p.inferCodecs(f, findInverses(f)) {
			r := &RoundTrip{Codec: k}
			r.cite(inverseNameRule.Explainf(f.Object.Pos(), "%s is named as the inverse of %s", k.Decoder.Name(), f.Name()))
			add(r)
		}
	}
	for _, r := range p.findMirroredRoundTrips(trips) {
		add(r)
	}
	p.assignDerivations(trips)
	return trips
}

// findStatedRoundTrip returns the pair that the inverse directive of f states.
func (p *Package) findStatedRoundTrip(f *Target, findInverses func(*Target) []inverseCandidate) *RoundTrip {
	r := &RoundTrip{Finding: NewStatedFinding(f, "inverse")}
	g := p.FindPartner(&r.Finding, f, f.Contract.Inverse)
	if g == nil {
		return r
	}
	r.Codec = p.matchSignatures(f, g)
	// The directive may be on either side. Text is what values turn into.
	reversed := p.matchSignatures(g, f)
	if reversed != nil && (r.Codec == nil || boundaries.IsText(reversed.Encoding) && !boundaries.IsText(r.Encoding) ||
		slices.ContainsFunc(findInverses(g), func(u inverseCandidate) bool { return u.Object == f.Object })) {
		r.Codec = reversed
	}
	if r.Codec == nil {
		r.Rejection = fmt.Sprintf("cannot tell how the results of %s become the arguments of %s", f.Name(), g.Name())
		return r
	}
	r.Stated = true
	return r
}

// completeRoundTrip decides which tests a pair gets and what they need, or rejects it.
func (p *Package) completeRoundTrip(r *RoundTrip) {
	k := r.Codec
	p.chooseClaim(r)
	p.applyEncodingRules(r)
	r.EncoderTarget = p.targetIfCanCall(k.Encoder.Target, k.Decoder.Target)
	r.DecoderTarget = p.targetIfCanCall(k.Decoder.Target, k.Encoder.Target)
	r.HasSamples = r.EncoderTarget != nil && r.DecoderTarget != nil && (boundaries.IsText(k.Encoding) || isDriverValue(k.Encoding)) &&
		p.canCallEncoder(k) && !p.ignoresValue(k) && p.findSiblingEncoder(k) == nil
	if k.Encoder.Output == OutputBuffered {
		r.SizeFunc = p.findSizeFunc(k)
	}
	comparesResult := r.Fidelity > DecodeSucceeds
	decoderCanFail := k.Decoder.StatusIndex() >= 0
	r.FromValue = r.EncoderTarget != nil && r.Domain >= DecodableValues && (comparesResult || decoderCanFail && r.Domain == AllValues)
	usesStreams := k.Decoder.Constructor != nil || k.Encoder.Constructor != nil
	canStartFromEncoding := r.DecoderTarget != nil && !usesStreams && !k.IsReflective && len(k.extraInputs) == 0 && k.Decoder.Output != OutputBuffered
	bothWays := k.Stated && r.Domain != NoValues && k.Encoder.Object != k.Decoder.Object
	r.FromEncoding = canStartFromEncoding && (r.Domain == ParsedValues || r.Domain == DecodableValues || bothWays) && (comparesResult || decoderCanFail)
	if !r.FromValue && !r.FromEncoding {
		r.Rejection = fmt.Sprintf("nothing shows for which values %s undoes it; state it with //randgen:inverse and //randgen:require", k.Decoder.Name())
		if k.Encoder.File != nil && k.Decoder.File != nil && k.Encoder.File.Constraint != k.Decoder.File.Constraint {
			r.Rejection = k.Decoder.Name() + " has another build constraint"
		}
		return
	}

	// Text has many forms of one value. A number of the same size has one.
	r.OneToOne = k.Stated && !boundaries.IsText(k.Encoding) && len(k.ValueInputs) == 1 && isOneToOne(k)
	// Unless the author states the pair, a value may remember the form in which it was written.
	isOneInteger := len(k.ValueInputs) == 1 && gotype.IsInteger(k.ValueType())
	r.KeepsDecodedValue = r.Fidelity == SameValue && (k.Stated || isOneInteger || p.isNondeterministic(k.Encoder.Target))
	r.UsesEquality = r.Fidelity > DecodeSucceeds && !r.Lossy && p.isDecidedByEquality(k)
	if r.Fidelity == SameEncoding && !r.Lossy && !k.Stated {
		r.ComparedFields = p.findComparedFields(k)
	}
	r.Approximate = k.Stated && p.losesDetail(k)
	r.ProgressResults = findProgressResults(k)
	if k.Decoder.Output == OutputStored && p.needsConstructor(k.Decoder) {
		r.Destination = p.findEmptyConstructor(k.Decoder)
	}
	p.findValueLimits(r)
	p.applyExceptions(r)
}

var byteCountTopic = newTopic(`bytes (?:read|consumed|used)|number of bytes (?:that )?(?:it )?(?:was |were )?(?:read|consumed|used|took)|width in bytes`)

// findProgressResults returns the decoder's results that tell how much it has read.
func findProgressResults(k *Codec) []int {
	if k.Decoder.Output != OutputReturned || !boundaries.IsText(k.Encoding) || k.Encoder.Output == OutputBuffered && len(k.Encoder.Outputs()) == 0 {
		return nil
	}
	var list []int
	for i, v := range k.Decoder.Outputs() {
		if !slices.Contains(k.ValueResults, i) && (isRemainder(v) || gotype.IsInteger(v.Type()) && byteCountTopic.matches(k.Decoder.Doc)) {
			list = append(list, i)
		}
	}
	return list
}

// isOneToOne reports whether the types of a pair let every encoding stand for a value of its own.
func isOneToOne(k *Codec) bool {
	t := k.ValueType()
	return k.Decoder.Output == OutputReturned && (gotype.SameBase(t, k.Encoding) || gotype.IsNumber(t) && gotype.IsNumber(k.Encoding) && (gotype.BitSize(t) >= gotype.BitSize(k.Encoding) || k.Decoder.StatusIndex() >= 0))
}
