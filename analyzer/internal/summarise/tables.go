package summarise

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
)

// A table of functions may be built by init functions, by registration or in another package. So a dynamic
// call with a text argument is taken to reach every address-taken function that takes text. Only their
// tokens and signatures are kept: a signature is the constant bytes that a path requires of the text.

// The lengths of a signature.
const (
	minSignatureBytes  = 2
	maxSignatureLength = 64
)

func (p *Package) takesText(sig *types.Signature) bool {
	return slices.ContainsFunc(slices.Collect(sig.Params().Variables()), func(v *types.Var) bool { return p.kind(v.Type()).Textual() })
}

func (p *Package) noteImportedTable(global *ssa.Global) {
	v, ok := global.Object().(*types.Var)
	if ok && v.Pkg() != p.ssa.Pkg && !p.Std(v.Pkg()) && !slices.Contains(p.importedTables, v) && p.Table(v) != nil {
		p.importedTables = append(p.importedTables, v)
	}
}

// SummariseTable returns the tokens and samples of the functions that v can hold, or nil. It is safe for concurrent use.
func (p *Package) SummariseTable(v *types.Var) *b.Summary {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.holdsTextFunc(v.Type(), 0) {
		return nil
	}
	return p.summariseTables()
}

func (p *Package) holdsTextFunc(t types.Type, depth int) bool {
	const maxDepth = 4
	if depth > maxDepth {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Signature:
		return p.takesText(t)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return p.holdsTextFunc(field.Type(), depth+1) })
	case interface{ Elem() types.Type }:
		return p.holdsTextFunc(t.Elem(), depth+1)
	}
	return false
}

func (p *Package) summariseTables() *b.Summary {
	if p.tableSummary != nil {
		return p.tableSummary
	}
	p.tableSummary = new(b.Summary) // for the dynamic calls in the functions themselves
	var all recorder
	for _, v := range p.importedTables {
		all.inheritText(p.Table(v))
	}
	for _, fn := range p.textFuncs {
		var s *b.Summary
		if obj, ok := fn.Object().(*types.Func); ok && fn.Blocks == nil {
			s = p.lookUp(obj)
		} else {
			s = p.summarise(fn)
		}
		if s != nil {
			all.inheritText(&b.Summary{Tokens: s.Tokens, Samples: listSignatures(s)})
		}
	}
	p.tableSummary = &all.out
	return p.tableSummary
}

// inheritText takes over the tokens and the samples of s.
func (r *recorder) inheritText(s *b.Summary) {
	for _, token := range s.Tokens {
		r.token(token)
	}
	for _, sample := range s.Samples {
		if len(r.out.Samples) < maxSamples && !slices.Contains(r.out.Samples, sample) {
			r.out.Samples = append(r.out.Samples, sample)
		}
	}
	r.out.Parses = r.out.Parses || s.Parses
}

// A signature maps offsets to bytes.
type signature map[int]byte

// listSignatures returns the signatures of the paths of s, except those that are part of another. Gaps are zero.
func listSignatures(s *b.Summary) (texts []string) {
	var signatures []signature
	for _, bound := range s.Boundaries {
		found := signature{}
		cond, _ := b.StripNegation(bound.Cond)
		for _, guard := range append(slices.Clip(bound.PathCondition), cond) {
			found.require(guard)
		}
		if len(found) >= minSignatureBytes && !slices.ContainsFunc(signatures, found.isPartOf) {
			signatures = append(slices.DeleteFunc(signatures, func(old signature) bool { return old.isPartOf(found) }), found)
		}
	}
	for _, found := range signatures {
		text := make([]byte, slices.Max(slices.Collect(maps.Keys(found)))+1)
		for offset, value := range found {
			text[offset] = value
		}
		texts = append(texts, string(text))
	}
	return texts
}

func (s signature) isPartOf(other signature) bool {
	for offset, value := range s {
		if actual, ok := other[offset]; !ok || actual != value {
			return false
		}
	}
	return true
}

// require adds the bytes that cond fixes, if it compares a constant with a part of an input at a constant offset.
func (s signature) require(cond *b.Term) {
	if cond.Op != b.Eql && cond.Op != b.HasPrefix {
		return
	}
	part, constant := cond.Args[0], cond.Args[1].AsText()
	if cond.Op == b.Eql && constant.Op != b.Const {
		part, constant = cond.Args[1], cond.Args[0].AsText()
	}
	text, offset := constant.Text, int64(0)
	if constant.Type.Integer() {
		text = string([]byte{byte(constant.Bits)})
	}
	for part = part.StripConversions(); part.Op == b.Elem || part.Op == b.Slice; part = part.Args[0].StripConversions() {
		start, isConstant := part.Args[1].Int64()
		if !isConstant {
			return
		}
		offset += start
	}
	if constant.Op != b.Const || part.Op != b.Input || !part.Type.Textual() || offset < 0 || offset > maxSignatureLength-int64(len(text)) {
		return
	}
	for i := range len(text) {
		s[int(offset)+i] = text[i]
	}
}
