package infer

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// maxPullMethods bounds the tests of one decoder, which may have a method for each type.
const maxPullMethods = 4

var (
	// singleReadTopic marks a function whose result is what one Read happened to deliver.
	singleReadTopic = newTopic(`available|buffered|(?:each|every|per|single|one) (?:call to )?read|partial|fragment|datagram|sniff|peek`)
	// unitReadTopic marks a Read that needs room for a whole unit.
	unitReadTopic = newTopic(`datagram|packet|too (?:small|short)|(?:large|big|long) enough|multiple of|at least \S+ bytes|one (?:message|frame|record)`)
)

// A ReaderContract says that what a function reads, or returns to be read, does not depend on the sizes of reads.
type ReaderContract struct {
	Finding
	// Source is the index of the input that is a reader, or -1.
	Source int
	// Reads are the Read methods of the result, if that is a reader.
	Reads []*Target
	// Pull is the method by which a test takes values from the result, if that is a decoder.
	Pull *Target
	// Results and Inputs are the indexes of what to compare after a function that reads at once.
	Results, Inputs []int
}

// FindReaderContracts returns the contracts of a function that takes a reader or returns one.
func (p *Package) FindReaderContracts(f *Target) (contracts []*ReaderContract) {
	source := findSoleVariable(f.Inputs, func(t types.Type) bool { return gotype.IsReader(t) && hasStandardMethods(t, "Read") })
	add := func(r ReaderContract, partners ...*Target) {
		r.Subject, r.Source = f.Name(), source
		r.cite(byteStreamRule.Explainf(f.Object.Pos(), "%s takes or returns a reader", f.Name()))
		if objection := p.findReaderObjection(f, partners); objection.Rule != nil {
			r.reject(objection)
		}
		contracts = append(contracts, &r)
	}
	if len(f.Outputs()) == 1 && hasStandardMethods(f.Results[0].Type(), "Read") {
		if reads := p.findResultMethods(f, "Read"); reads != nil && (source >= 0 || p.isDataReader(f, reads)) {
			add(ReaderContract{Reads: reads}, reads...)
		}
		return contracts
	}
	if source < 0 {
		return nil
	}
	if len(f.Outputs()) == 1 && holdsStream(f.Results[0].Type()) {
		for _, pull := range p.listPullMethods(f) {
			add(ReaderContract{Pull: pull}, pull)
		}
		return contracts
	}
	if r, ok := p.findReadOutputs(f, source); ok {
		add(r)
	}
	return contracts
}

// holdsStream reports whether a value of type t may keep a reader, so that its state shows how far that was read.
func holdsStream(t types.Type) bool {
	return gotype.Contains(t, func(part types.Type) bool {
		return isStream(part) || b.Is[*types.Signature](part) || b.Is[*types.Chan](part)
	})
}

// isDataReader reports whether f makes a reader of its own arguments, which ends.
func (p *Package) isDataReader(f *Target, reads []*Target) bool {
	ends := hasNode(p.reachableFromAll(reads), func(id *ast.Ident) bool { return id.Name == "EOF" })
	return ends && !f.IsMethod() && gotype.AnyContains(f.Inputs, b.IsText) && !gotype.AnyContains(f.Inputs, gotype.IsBehavior)
}

// listPullMethods returns the methods that take the next value from the decoder that f returns.
func (p *Package) listPullMethods(f *Target) (methods []*Target) {
	for _, m := range p.methods[b.NameOf(f.Results[0].Type())] {
		if !m.Object.Exported() || m.Object.Signature().Params().Len() > 0 || !startsWithWord(m.Object.Name(), "read", "next", "decode", "parse", "scan", "token") {
			continue
		}
		g, err := p.env.Partner(f, m.Object)
		if err == nil && g.ReturnsError() && len(g.Outputs()) > 0 && !gotype.AnyContains(g.Results, holdsStream) && len(methods) < maxPullMethods {
			methods = append(methods, g)
		}
	}
	return methods
}

// findReadOutputs returns what f computes from the reader with the index source, and whether anything can be compared.
func (p *Package) findReadOutputs(f *Target, source int) (r ReaderContract, ok bool) {
	for i, v := range f.Outputs() {
		if !holdsStream(v.Type()) && !b.HoldsLock(v.Type()) {
			r.Results = append(r.Results, i)
		}
	}
	for i, v := range f.Inputs {
		switch t := v.Type(); {
		case i == source:
		case gotype.IsWriter(t):
			r.Inputs = append(r.Inputs, i)
		case !f.Mutates(i):
		case gotype.IsBytes(t) && len(r.Results) > 0: // how much of a buffer is filled may vary
			return r, false
		case !holdsStream(t) && (!gotype.IsOpaque(t) || p.hasEquality(f, t)):
			r.Inputs = append(r.Inputs, i)
		}
	}
	return r, len(r.Results)+len(r.Inputs) > 0 || f.ReturnsError() && len(f.Results) == 1 && !hasWord(f.Object.Name(), "reset", "init", "set")
}

// findReaderObjection returns the evidence that the sizes of reads may matter to f or to the methods of its result, if there is any.
func (p *Package) findReaderObjection(f *Target, methods []*Target) Evidence {
	for _, g := range append([]*Target{f}, methods...) {
		keyword := singleReadTopic.findAffirmed(nameToProse(g.Object.Name()), g.Doc)
		if g != f && len(g.Params()) > 0 {
			keyword = unitReadTopic.findAffirmed(g.Doc, p.typeDoc(g.Inputs[0].Type()))
		}
		writesFrames := slices.ContainsFunc(g.Inputs, func(v *types.Var) bool { return gotype.IsWriter(v.Type()) })
		if keyword == "" && writesFrames {
			keyword = cmp.Or(compressionTopic.find(nameToProse(g.Name()), g.Doc), framingTopic.findAffirmed(g.Doc))
		}
		switch {
		case p.isNondeterministic(g) || g.SideEffects.Spawns:
			return explainNondeterminism(g)
		case keyword != "":
			return framingRule.explainKeyword(g.Object, keyword)
		}
	}
	return Evidence{}
}
