package infer

import (
	"math"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// A pairKind is what the names of two functions promise about the pair.
type pairKind int

const (
	losslessPair pairKind = iota // nothing is lost
	formatPair                   // text for people, which may lose detail
	stringPair                   // String, which may not be meant for Parse at all
	joinPair                     // elements between separators, which the elements may contain
)

// inverseVerbs lists the verbs that undo each encoding verb. The empty one stands
// for a decoder without a verb, as Uvarint undoes PutUvarint.
var inverseVerbs = map[string][]string{
	"encode":    {"decode", "parse", "read"},
	"marshal":   {"unmarshal", "parse"},
	"serialize": {"deserialize", "unserialize", "parse"},
	"append":    {"read", "parse", "decode", "consume", "unmarshal", ""},
	"put":       {"get", "read", "decode", ""},
	"write":     {"read", "parse"},
	"format":    {"parse"},
	"join":      {"split"},
	"value":     {"scan"},
	"deflate":   {"inflate"},
	"seal":      {"open", "unseal"},
	"to":        {"from", "parse"},
	"string":    {"parse", "from", "set"},
	"bytes":     {"from", "set"},
}

// irreversibleVerbs are verbs whose opposite does not restore what was there.
var irreversibleVerbs = []string{
	"set", "mark", "flag", "lock", "block", "select", "check", "restemer", "subscribe", "bind", "link", "load", "pin", "tag",
	"shift", "indent", "comment", "normalize", "normalise", "quantize", "quantise", "scale", "premultiply", "project",
	"flatten", "fold", "wrap", "pad", "mask", "capitalize", "camelize", "title", "sort", "sign", "do", "read", "activate",
}

// listInverseVerbs returns the verbs that undo word.
func listInverseVerbs(word string) []string {
	if list, ok := inverseVerbs[word]; ok {
		return list
	}
	if slices.Contains(irreversibleVerbs, word) || len(word) < 3 || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "able") {
		return nil
	}
	return []string{"un" + word, "de" + strings.TrimPrefix(word, "en")}
}

// A nameSplit takes one word of a name for its verb.
type nameSplit struct {
	verb, rest string
	// stem is rest without filler and without the names of the function's own types.
	stem string
}

// splitName returns the ways to split the name of f, the last of them with no verb.
func (p *Package) splitName(f *Target) []nameSplit {
	filler := []string{"to", "from", "new", "string", "bytes", "append"}
	for _, v := range slices.Concat(f.Inputs, f.Results) {
		if n := p.DeclarationOf(v.Type()); n != nil {
			filler = append(filler, splitWords(n.Object.Name())...)
		}
	}
	read := func(verb string, rest []string) nameSplit {
		stem := slices.DeleteFunc(slices.Clone(rest), func(w string) bool { return slices.Contains(filler, w) })
		return nameSplit{verb, strings.Join(rest, ""), strings.Join(stem, "")}
	}
	all := splitWords(f.Object.Name())
	var list []nameSplit
	for i, w := range all {
		list = append(list, read(w, slices.Delete(slices.Clone(all), i, i+1)))
		// ZigZag and UnZigZag have verbs of several words.
		if i == 0 && len(all) > 1 && isOneOf(w, "un", "de") {
			list = append(list, read(w+all[1], all[2:]))
		}
	}
	if len(all) == 2 && !slices.Contains(irreversibleVerbs, all[0]) && !strings.HasSuffix(all[0], "ed") || len(all) > 2 && isOneOf(all[0], "un", "de") {
		list = append(list, read(strings.Join(all, ""), nil))
	}
	return append(list, read("", all))
}

// A inverseCandidate is a function whose name says that it undoes another.
type inverseCandidate struct {
	*Target
	kind pairKind
	// rank is lower for a closer match.
	rank int
}

// newInverseFinder returns a function that lists the candidates to undo a target.
func (p *Package) newInverseFinder() func(*Target) []inverseCandidate {
	type key struct{ verb, stem string }
	type entry struct {
		f    *Target
		rest string
	}
	index := map[key][]entry{}
	byName := map[string]*Target{}
	for _, g := range p.targets {
		byName[nameToProse(g.Name())] = g
		if startsWithWord(g.Object.Name(), "must") {
			continue
		}
		for _, r := range p.splitName(g) {
			index[key{r.verb, r.stem}] = append(index[key{r.verb, r.stem}], entry{g, r.rest})
		}
	}
	return func(f *Target) []inverseCandidate {
		var list []inverseCandidate
		name := f.Object.Name()
		if g := byName[swapAroundTo(name)]; g != nil && g != f && !f.IsMethod() && isEncoderOf(f, g) {
			list = append(list, inverseCandidate{g, formatPair, 0})
		}
		for _, r := range p.splitName(f) {
			kind := losslessPair
			switch {
			case r.verb == "string" || r.verb == "bytes":
				if !isOneOf(r.rest, "", "to") {
					continue
				}
				kind = stringPair
			case r.verb == "to" && !startsWithWord(name, "to") || r.verb == "append" && hasWord(name, "encode", "decode"):
				continue
			case r.verb == "value" && (r.rest != "" || !f.IsMethod()):
				continue
			case r.verb == "join":
				kind = joinPair
			case r.verb == "to" || r.verb == "value" || hasWord(name, "format"):
				kind = formatPair
			}
			for i, opposite := range listInverseVerbs(r.verb) {
				for _, e := range index[key{opposite, r.stem}] {
					exact := e.rest == r.rest
					switch {
					case e.f == f || opposite == "" && (!exact || r.rest == ""):
					case kind == stringPair && opposite != "parse" && !hasWord(e.f.Object.Name(), r.verb):
					case exact:
						list = append(list, inverseCandidate{e.f, kind, 0})
					default:
						list = append(list, inverseCandidate{e.f, kind, 1 + i})
					}
				}
			}
		}
		return list
	}
}

// swapAroundTo returns "roman to int" for IntToRoman, and "" for a name of another form.
func swapAroundTo(name string) string {
	from, to, ok := strings.Cut(nameToProse(name), " to ")
	if !ok {
		return ""
	}
	return to + " to " + from
}

// isEncoderOf reports whether f, of two conversions in opposite directions, is the one that produces text:
// its result is a string or bytes, and that of g is further from text.
func isEncoderOf(f, g *Target) bool {
	if len(f.Results) == 0 || len(g.Results) == 0 {
		return false
	}
	encoding, value := f.Results[0].Type(), g.Results[0].Type()
	return gotype.IsString(encoding) && !gotype.IsString(value) || gotype.IsBytes(encoding) && !boundaries.IsList(value)
}

// inferCodecs pairs f with the best of the candidates whose signatures mirror its own.
func (p *Package) inferCodecs(f *Target, candidates []inverseCandidate) []*Codec {
	var best []*Codec
	bestRank := math.MaxInt
	for _, g := range candidates {
		dec, err := p.env.Partner(f, g.Object)
		if err != nil {
			continue
		}
		k := p.matchSignatures(f, dec)
		// Write and Read themselves are the business of streams.
		if k == nil || g.kind != losslessPair && !boundaries.IsText(k.Encoding) && !isDriverValue(k.Encoding) || k.Decoder.Constructor != nil && k.Decoder.Output == OutputBuffered {
			continue
		}
		rank := 2 * g.rank
		if g.rank > 0 && k.Encoder.Output != k.Decoder.Output {
			rank++
		}
		if rank < bestRank {
			best = nil
			bestRank = rank
		}
		if rank == bestRank {
			k.kind = g.kind
			best = append(best, k)
		}
	}
	return best
}
