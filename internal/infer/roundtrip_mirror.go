package infer

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// This file pairs the encoders and decoders whose names have no opposite verbs.

var (
	mirroredTypesRule  = &Rule{"mirrored-types", "one function turns a type into text, another turns such text into the type, and their names agree on the format"}
	documentedPairRule = &Rule{"documented-pair", "the doc comment of a decoder names the function whose output it reads"}
)

var (
	losslessVerbs = []string{"encode", "marshal", "serialize", "pack"}
	encoderVerbs  = append([]string{"format", "render", "stringify", "dump", "write", "append"}, losslessVerbs...)
	decoderVerbs  = []string{"parse", "decode", "unmarshal", "deserialize", "unpack", "read", "load", "from", "new"}
	// fillerWords say nothing about the format.
	fillerWords = []string{"to", "as", "string", "str", "bytes", "err"}

	producerReference = regexp.MustCompile(`(?:(?:produced|returned|written|generated|created|encoded|formatted|seriali[sz]ed) (?:by|with)|(?:output|inverse|reverse) of) \[?(?:\w+\.)?(\w+)`)
)

// findMirroredRoundTrips pairs the functions that are in none of the given round trips.
func (p *Package) findMirroredRoundTrips(paired []*RoundTrip) []*RoundTrip {
	isPaired := map[*types.Func]bool{}
	for _, r := range paired {
		if r.Codec != nil {
			isPaired[r.Encoder.Object] = true
			isPaired[r.Decoder.Object] = true
		}
	}
	byName, byFormat := map[string][]*Target{}, map[string][]*Target{}
	for _, f := range p.targets {
		byName[f.Object.Name()] = append(byName[f.Object.Name()], f)
		if format := p.getFormatName(f, encoderVerbs); !isPaired[f.Object] {
			byFormat[format] = append(byFormat[format], f)
		}
	}
	var trips []*RoundTrip
	for _, decoder := range p.targets {
		if isPaired[decoder.Object] || startsWithWord(decoder.Object.Name(), "must") {
			continue
		}
		var referenced []*Target
		for _, match := range producerReference.FindAllStringSubmatch(strings.Join(strings.Fields(decoder.Doc), " "), -1) {
			referenced = append(referenced, byName[match[1]]...)
		}
		r := &RoundTrip{Codec: p.chooseEncoder(decoder, referenced, isDocumentedCodec)}
		if r.Codec != nil {
			r.cite(documentedPairRule.Explainf(decoder.Object.Pos(), "%s reads the output of %s", decoder.Name(), r.Encoder.Name()))
		} else if r.Codec = p.chooseEncoder(decoder, byFormat[p.getFormatName(decoder, decoderVerbs)], p.isMirroredCodec); r.Codec != nil {
			r.cite(mirroredTypesRule.Explainf(decoder.Object.Pos(), "%s has the reversed signature of %s", decoder.Name(), r.Encoder.Name()))
		} else {
			continue
		}
		trips = append(trips, r)
	}
	return trips
}

// getFormatName returns the name of f without verbs, filler and the names of its own types: "hex" for ColorFromHex.
func (p *Package) getFormatName(f *Target, verbs []string) string {
	ignored := slices.Concat(verbs, fillerWords)
	for _, v := range slices.Concat(f.Inputs, f.Results) {
		if n := p.DeclarationOf(v.Type()); n != nil {
			for _, word := range splitWords(n.Object.Name()) {
				ignored = append(ignored, word, strings.TrimSuffix(word, "s"))
			}
		}
	}
	words := slices.DeleteFunc(splitWords(f.Object.Name()), func(word string) bool { return slices.Contains(ignored, word) })
	return strings.Join(words, "")
}

// chooseEncoder returns the codec of decoder and the best candidate that writes text and passes accepts, or nil.
// An encoder with a verb is preferred, since a String or Bytes method beside it may serve another purpose.
func (p *Package) chooseEncoder(decoder *Target, candidates []*Target, accepts func(*Codec) bool) (best *Codec) {
	if !slices.ContainsFunc(decoder.Params(), func(v *types.Var) bool { return carriesText(v.Type()) }) {
		return nil
	}
	for _, f := range candidates {
		partner, err := p.env.Partner(f, decoder.Object)
		if f == decoder || err != nil {
			continue
		}
		k := p.matchSignatures(f, partner)
		if k == nil || !boundaries.IsText(k.Encoding) || !accepts(k) {
			continue
		}
		k.kind = p.getMirroredKind(k)
		if best == nil || hasWord(f.Object.Name(), encoderVerbs...) && !hasWord(best.Encoder.Object.Name(), encoderVerbs...) {
			best = k
		}
	}
	return best
}

// getMirroredKind returns what the name and the output type of the encoder promise.
func (p *Package) getMirroredKind(k *Codec) pairKind {
	name := k.Encoder.Object.Name()
	switch {
	case hasWord(name, losslessVerbs...) || name == "Bytes" && gotype.IsBytes(k.Encoding):
		return losslessPair
	case k.Encoder.IsMethod() && !hasWord(name, encoderVerbs...):
		return stringPair
	}
	return formatPair
}

// isDocumentedCodec reports whether the types tell which side encodes, as "inverse of" does not.
func isDocumentedCodec(k *Codec) bool {
	return !boundaries.IsText(k.ValueType()) || !k.isDocumentedInverse()
}

// isMirroredCodec reports whether k, whose names agree on the format, is an encoder and its decoder.
func (p *Package) isMirroredCodec(k *Codec) bool {
	encoder, decoder, value := k.Encoder, k.Decoder, k.ValueType()
	encoderName, decoderName := encoder.Object.Name(), decoder.Object.Name()
	source := decoder.Inputs[k.EncodingIndex].Type()
	switch {
	case gotype.IsString(k.Encoding) != gotype.IsString(source), k.HasExtraInputs(), len(k.SharedInputs) > 0,
		decoder.Output != OutputReturned && decoder.Output != OutputStored, decoder.Constructor != nil,
		encoder.Mutates(k.ValueInputs[0]), types.IsInterface(value):
		return false
	case p.DeclarationOf(value) == nil:
		// A type that the package does not own says little, so the names must match in full: Comma and ParseComma.
		return !gotype.AnyContains(k.ValueVars(), boundaries.IsText) && isOneOf(strings.TrimSuffix(decoderName, encoderName), "Parse", "Decode")
	case startsWithWord(decoderName, "new") && !hasWord(decoderName, "from"):
		// Most constructors derive a value from their text. One that parses can fail, and takes the text apart.
		return encoderName == "String" && decoder.ReturnsError() && p.splitsText(decoder.Target)
	case gotype.IsBytes(k.Encoding) && p.returnsOneField(encoder.Target, value):
		return false // the payload, and no encoding of the whole value
	}
	return hasWord(decoderName, decoderVerbs...) || decoderName == encoderName && !decoder.IsMethod()
}

// splitsText reports whether f cuts text into parts or reads numbers from it.
func (p *Package) splitsText(f *Target) bool {
	return p.reachableFrom(f.Func).calls("strconv.Parse", "strconv.Atoi", "strings.Split", "strings.Cut", "strings.Fields", "regexp.Find", "fmt.Sscan")
}

// returnsOneField reports whether the encoder f reads only one of several fields of t, and calls nothing else in its package.
func (p *Package) returnsOneField(f *Target, t types.Type) bool {
	src := p.reachableFrom(f.Func)
	fieldCount := len(gotype.Fields(t))
	usedCount := fieldCount - len(src.unusedFields(t))
	return fieldCount > 1 && usedCount <= 1 && len(src.funcs) == 1 && !hasNode[*ast.RangeStmt](src, nil)
}
