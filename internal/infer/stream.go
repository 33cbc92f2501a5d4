package infer

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	streamPairRule  = &Rule{"stream-pair", "two constructors such as NewWriter and NewReader wrap a writer and a reader"}
	transcodingRule = &Rule{"transforming-stream", "a writer rewrites text, or needs calls other than Write"}
)

var streamOpposites = strings.NewReplacer("Writer", "Reader", "Encoder", "Decoder", "Compressor", "Decompressor")

var (
	charsetTopic = newTopic(`utf-?\d|charset|character set`)
)

// A StreamPair is a round trip through the constructors of a writer and of a reader.
// Its Encoder's OutputIndex is that of the underlying writer, and its EncodingIndex that of the underlying reader.
type StreamPair struct {
	RoundTrip
	// Writes and Reads are the methods that a test calls.
	Writes, Reads []*Target
}

// FindStreamPairs returns the pairs in which what goes into NewWriter(w) should come out of NewReader(r).
func (p *Package) FindStreamPairs() []*StreamPair {
	byName := map[string]*Target{}
	for _, f := range p.targets {
		byName[f.Name()] = f
	}
	var pairs []*StreamPair
	for _, f := range p.targets {
		g := byName[streamOpposites.Replace(f.Name())]
		if g == nil || g == f || !startsWithWord(f.Object.Name(), "new") || !p.canCall(f, g) {
			continue
		}
		if pair := p.matchStreamPair(f, g); pair != nil {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// matchStreamPair returns the pair of the constructors f, of a writer, and g, of a reader, or nil.
func (p *Package) matchStreamPair(f, g *Target) *StreamPair {
	sink := slices.IndexFunc(f.Inputs, func(v *types.Var) bool { return gotype.IsWriter(v.Type()) })
	source := slices.IndexFunc(g.Inputs, func(v *types.Var) bool { return gotype.IsReader(v.Type()) })
	if sink < 0 || source < 0 {
		return nil
	}
	pair := &StreamPair{RoundTrip: RoundTrip{Finding: Finding{Subject: f.Name()}, Codec: newStreamCodec(f, g, sink, source)}}
	pair.cite(streamPairRule.Explainf(f.Object.Pos(), "%s is named as the inverse of %s", g.Name(), f.Name()))
	pair.Writes = p.findStreamMethods(&pair.Finding, f, "Write", "Close", "Flush")
	pair.Reads = p.findStreamMethods(&pair.Finding, g, "Read")
	switch {
	case pair.Codec == nil:
		return nil
	case pair.Rejection != "":
		return pair
	case pair.Writes == nil || pair.Reads == nil:
		return nil
	}
	pair.EncoderTarget = f
	pair.DecoderTarget = p.targetIfCanCall(g, f)
	pair.HasSamples = !slices.ContainsFunc(pair.Writes, func(m *Target) bool { return !p.canCall(g, m) || m.SideEffects.Internal != nil })
	obstacle := p.findUnsafeOption(pair.Codec, false)
	if !p.isPassThrough(f, pair.Writes) {
		obstacle = transcodingRule.Explainf(f.Object.Pos(), "the writer rewrites text, or has a method that starts a section")
	}
	if obstacle.Rule != nil {
		pair.cite(obstacle)
		pair.Rejection = fmt.Sprintf("nothing shows that %s gives back every byte", g.Name())
	}
	if pair.Rejection == "" {
		pair.cite(explainEmptyRead(g))
	}
	return pair
}

// findStreamMethods returns the named methods of whatever constructor returns.
// It returns nil unless all are safe and the first exists.
func (p *Package) findStreamMethods(finding *Finding, constructor *Target, names ...string) []*Target {
	if len(constructor.Outputs()) != 1 {
		return nil
	}
	t := constructor.Results[0].Type()
	if sig := gotype.MethodSignature(t, names[0]); sig == nil || sig.Params().Len() != 1 || !gotype.IsBytes(sig.Params().At(0).Type()) || sig.Results().Len() != 2 {
		return nil
	}
	if p.hidesMethod(constructor, t, names...) {
		return nil
	}
	made := []*types.TypeName{boundaries.NameOf(t)}
	if types.IsInterface(t) {
		src := p.reachableFrom(constructor.Func)
		for e := range nodesOf[ast.Expr](src) {
			value := src.info.TypeOf(e)
			if name := boundaries.NameOf(value); name != nil && !slices.Contains(made, name) && types.AssignableTo(value, t) {
				made = append(made, name)
			}
		}
	}
	var list []*Target
	for _, name := range made {
		for _, m := range p.methods[name] {
			if slices.Contains(names, m.Object.Name()) {
				g := p.FindPartner(finding, constructor, m.Object)
				if g == nil {
					return nil
				}
				list = append(list, g)
			}
		}
	}
	if !slices.ContainsFunc(list, func(g *Target) bool { return g.Object.Name() == names[0] }) {
		return nil
	}
	return list
}

// newStreamCodec pairs the other inputs of the two constructors. It returns nil
// if the reader needs one that the writer does not have.
func newStreamCodec(f, g *Target, sink, source int) *Codec {
	k := &Codec{Encoder: Coder{Target: f, OutputIndex: sink}, Decoder: Coder{Target: g}, Encoding: gotype.Bytes, EncodingIndex: source, SharedInputs: map[int]int{}, extraInputs: listOtherInputs(f, sink)}
	for _, i := range listOtherInputs(g, source) {
		j := findMatchingInput(g.Inputs[i], f, k.extraInputs)
		if j < 0 {
			return nil
		}
		k.SharedInputs[i] = j
		k.extraInputs = slices.DeleteFunc(k.extraInputs, func(extra int) bool { return extra == j })
	}
	return k
}

// isPassThrough reports whether the writer that f makes takes any bytes as they are, in one step.
func (p *Package) isPassThrough(f *Target, writes []*Target) bool {
	t := f.Results[0].Type()
	src := p.reachableFromAll(writes)
	docs := []string{f.Doc, p.typeDoc(t)}
	hasSteps := slices.ContainsFunc(p.methods[boundaries.NameOf(t)], func(m *boundaries.Func) bool {
		return m.Object.Exported() && hasWord(m.Object.Name(), "header", "begin", "start", "next", "create")
	})
	rewrites := src.isLineOriented() || src.normalizesText() || lossTopic.matchesAffirmed(docs...)
	transcodes := src.calls("utf8.Decode", "utf8.FullRune", "utf16.") || charsetTopic.matches(docs...)
	return !hasSteps && !rewrites && !transcodes
}
