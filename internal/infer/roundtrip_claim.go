package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	documentedInverseRule = &Rule{"documented-inverse", "a doc comment says that one side undoes the other, which outweighs doubts from the code"}
	redactionRule         = &Rule{"redacting-encoder", "the encoder never reads its value"}
	descriptionRule       = &Rule{"descriptive-string", "String describes the value in words that Parse does not know"}
	lossRule              = &Rule{"lossy-encoding", "the encoder rounds, truncates or normalises, so encodings are compared"}
	partialEncodingRule   = &Rule{"partial-encoding", "the encoder omits a field, or a value has several representations, so encodings are compared"}
	valueDomainRule       = &Rule{"value-domain", "some values may be invalid and the encoder cannot reject them, so only those that the decoder accepts are used"}
)

// A Domain says which values a round trip can be asked of.
type Domain int

// The domains, from the smallest.
const (
	NoValues        Domain = iota
	ParsedValues           // only those that the decoder produces are known to be valid
	DecodableValues        // those whose encoding the decoder accepts
	AllValues              // all that the encoder accepts
)

// A Fidelity says how much of a value must survive.
type Fidelity int

// The fidelities, from the weakest.
const (
	DecodeSucceeds Fidelity = iota // the decoder accepts the encoding
	SameEncoding                   // the decoded value has the same encoding
	SameValue
)

var (
	inverseTopic = newTopic(`inverse|reverses|undoes|lossless|round[- ]?trip|opposite of|counterpart`)
	lossTopic    = newTopic(`lossy|approximat|round(?:s|ed|ing)\b|truncat|human|nearest|precision|decimal place|significant (?:digit|figure)|` +
		`abbreviat|normali[sz]|ignor|drop|discard|omit|clamp|saturat|trim|strip|collaps|not (?:always|necessarily|preserved)|may (?:differ|lose)`)
	inputLimitTopic = newTopic(`must\b|undefined|unspecified|assum|non-?negative|invalid|out of range|caller|unsupported|unknown|` +
		`only (?:the )?(?:low|support|work|handle|valid|ascii|letters)|should\b|in the range|between`)
	displayTopic = newTopic(`debug|human|display|descri|summar|logging|diagnos|pretty|redact`)
)

var (
	losslessTopic = newTopic(`lossless|round[- ]?trip`)
)

// chooseClaim sets the strongest Domain and Fidelity that names, documentation and code support.
func (p *Package) chooseClaim(r *RoundTrip) {
	k := r.Codec
	enc, dec := k.Encoder, k.Decoder
	documented := k.isDocumentedInverse()
	if obstacle := p.findObstacle(k, documented); obstacle.Rule != nil {
		r.cite(obstacle)
		return
	}
	r.Domain = AllValues
	if k.IsReflective {
		r.Fidelity = SameEncoding
		r.cite(p.index.FindStructInput(enc.Target).Evidence)
		return
	}
	r.Fidelity = p.chooseComparison(k)
	if k.Stated && gotype.AnyContains(k.ValueVars(), gotype.IsTime) {
		r.Fidelity = SameEncoding
	}
	switch keyword := lossTopic.findAffirmed(enc.Doc); {
	case !k.Stated && keyword != "":
		r.Lossy = true
		r.cite(lossRule.explainKeyword(enc.Object, keyword))
	case !k.Stated && !documented && p.losesDetail(k):
		r.Lossy = true
		r.cite(lossRule.Explainf(enc.Object.Pos(), "the code of %s rounds, truncates or normalises", enc.Name()))
	case r.Fidelity != SameValue:
		r.cite(partialEncodingRule.Explainf(enc.Object.Pos(), "%s omits or pads a field, or equal values may differ inside", enc.Name()))
	}
	if k.Stated {
		return
	}
	if documented {
		r.cite(documentedInverseRule.explainKeyword(dec.Object, inverseTopic.findAffirmed(enc.Doc, dec.Doc)))
	}
	p.chooseDomain(r, documented)
	if r.Lossy {
		r.Fidelity = min(r.Fidelity, p.chooseLossyComparison(k, r.Domain))
	}
}

// chooseDomain narrows the Domain of an inferred pair to the values that the encoder can be trusted to take.
func (p *Package) chooseDomain(r *RoundTrip, documented bool) {
	k, enc := r.Codec, r.Encoder
	validates := p.validatesArguments(enc.Target)
	limitWords := inputLimitTopic.find(enc.Doc)
	isPlainData := !gotype.AnyContains(k.ValueVars(), gotype.AnyOf(gotype.IsTime, gotype.IsBehavior))
	switch {
	case !validates && limitWords != "":
		r.Domain = ParsedValues
		r.cite(valueDomainRule.explainKeyword(enc.Object, limitWords))
	case documented && isPlainData:
	case !validates && p.isEncodingTooNarrow(k):
		r.Domain = ParsedValues
		r.cite(valueDomainRule.Explainf(enc.Object.Pos(), "the encoding has fewer bits than the values"))
	default:
		for _, v := range k.ValueVars() {
			domain, reason := p.findDomain(k, v.Type())
			// Only encodings are compared, and no value of such fields can imitate the syntax of the format.
			if r.Lossy && isUnsignedRecord(v.Type()) {
				domain = max(domain, DecodableValues)
			}
			if domain < r.Domain {
				r.Domain = domain
				r.cite(valueDomainRule.Explainf(v.Pos(), "%s", reason))
			}
		}
	}
}

// isUnsignedRecord reports whether t is a struct of exported unsigned integers, such as a color.
func isUnsignedRecord(t types.Type) bool {
	fields := gotype.Fields(t)
	return len(fields) > 0 && !slices.ContainsFunc(fields, func(f *types.Var) bool { return !f.Exported() || !gotype.IsUnsigned(f.Type()) })
}

// findObstacle returns the evidence that k has no round trip for any values, or the zero Evidence.
func (p *Package) findObstacle(k *Codec, documented bool) Evidence {
	enc, dec := k.Encoder, k.Decoder
	// What a decoder does to anything but bytes cannot be undone before comparing.
	destroysEncoding := dec.Mutates(k.EncodingIndex) && dec.Constructor == nil && !carriesText(dec.Inputs[k.EncodingIndex].Type())
	switch {
	case !p.canComposeCalls(k):
		return incompleteCallRule.Explainf(enc.Object.Pos(), "the size of the buffer, the call that ends the output or the constructor of the destination is unknown")
	case k.Stated:
		return Evidence{}
	case destroysEncoding:
		return incompleteCallRule.Explainf(dec.Object.Pos(), "%s modifies its input", dec.Name())
	case p.ignoresValue(k):
		return redactionRule.Explainf(enc.Object.Pos(), "%s never reads its value", enc.Name())
	case !documented && !p.isParseableString(k):
		return descriptionRule.Explainf(enc.Object.Pos(), "%s writes a description, not the syntax that %s reads", enc.Name(), dec.Name())
	}
	return p.findUnsafeOption(k, documented)
}

// isDocumentedInverse reports whether the documentation says that one side undoes the other.
func (k *Codec) isDocumentedInverse() bool {
	enc, dec := k.Encoder, k.Decoder
	// The mention of the other function tells "the inverse of Encode" from "the inverse matrix".
	linked := mentionsName(dec.Doc, enc.Object.Name()) || mentionsName(enc.Doc, dec.Object.Name())
	return inverseTopic.matchesAffirmed(enc.Doc, dec.Doc) && (linked || losslessTopic.matches(enc.Doc, dec.Doc))
}

// chooseLossyComparison returns the best comparison for an encoder that loses detail: it has none left to lose the second time.
func (p *Package) chooseLossyComparison(k *Codec, domain Domain) Fidelity {
	// A decoder may normalise text that the encoder has copied, and rounding errors may add up in a float.
	decoderNormalizes := domain > ParsedValues && gotype.AnyContains(k.ValueVars(), gotype.IsString) && p.reachableFrom(k.Decoder.Func).normalizesText()
	if decoderNormalizes || gotype.Contains(k.Encoding, gotype.IsFloat) ||
		p.isNondeterministic(k.Encoder.Target) || p.isNondeterministic(k.Decoder.Target) {
		return DecodeSucceeds
	}
	return SameEncoding
}

// chooseComparison returns the best comparison that the types of the values allow.
func (p *Package) chooseComparison(k *Codec) Fidelity {
	vars := k.ValueVars()
	src := p.reachableFrom(k.Encoder.Func)
	reflects := src.calls("json.", "gob.", "xml.", "binary.Write", "reflect.")
	partial := func(t types.Type) bool {
		if !boundaries.Is[*types.Struct](t) {
			return false
		}
		// Hidden slices and pointers can hold one value in many ways.
		hasManyForms := gotype.IsOpaque(t) && !p.hasEquality(k.Encoder.Target, t) && gotype.Contains(t, gotype.AnyOf(boundaries.Is[*types.Slice], boundaries.Is[*types.Pointer]))
		omitsField := slices.ContainsFunc(src.unusedFields(t), func(f *types.Var) bool { return f.Name() != "_" })
		return gotype.IsTime(t) || hasManyForms || omitsField && !(k.Stated && !gotype.IsOpaque(t)) || reflects && gotype.IsOpaque(t)
	}
	switch {
	case !gotype.AnyContains(vars, gotype.AnyOf(partial, gotype.IsBehavior)) && (k.Stated || !p.padsLastField(k)):
		return SameValue
	case p.isNondeterministic(k.Encoder.Target) || gotype.AnyContains(vars, boundaries.Is[*types.Map]):
		return DecodeSucceeds
	}
	return SameEncoding
}
