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
	referenceNameRule = &Rule{"reference-name", "a function with the same signature is named as a second implementation, such as fSlow"}
	otherPurposeRule  = &Rule{"other-purpose", "such a function is a slow path, a wrapper, or documented to do something else"}
	exponentialRule   = &Rule{"exponential-reference", "a reference implementation calls itself twice, so it gets only small inputs"}
)

var (
	referenceTopic = newTopic(`reference|same|equivalent|simple|straightforward|obvious|naive|portable|pure go|` +
		`slower|unoptimi|oracle|brute|implement|version of`)
	differenceTopic = newTopic(`slow path|unlike|except|but (?:also|for|with|returns|takes|does|accepts)`)
)

var (
	implementationTopic = newTopic(`implementation`)
)

// IsReferenceName reports whether name could be that of a reference implementation.
func IsReferenceName(name string) bool { return trimReferenceAffix(name) != "" }

// trimReferenceAffix returns the name of the function that a reference implementation
// called name implements, up to the case of its first letter, or "".
func trimReferenceAffix(name string) string {
	for _, suffix := range []string{"Slow", "Naive", "Ref", "Reference", "Generic"} {
		if base, ok := strings.CutSuffix(name, suffix); ok {
			return base
		}
	}
	// As a prefix, "ref" and "generic" mostly mean something else.
	for _, prefix := range []string{"slow", "naive"} {
		if base, ok := strings.CutPrefix(name, prefix); ok && ast.IsExported(base) {
			return base
		}
	}
	return ""
}

// A Reference is a second implementation of a target.
type Reference struct {
	Finding
	// Implementation is nil if it cannot be called.
	Implementation *Target
	// Stated is set if a directive names it.
	Stated bool
	// Exponential is set if it can take only small inputs.
	Exponential bool
	// ChangedInputs are those that either function changes or consumes, and OutputInputs those of them that must agree afterwards.
	ChangedInputs, OutputInputs []int
}

// FindReferences returns the second implementations of f: the one that a directive states, then those that names suggest.
func (p *Package) FindReferences(f *Target) []*Reference {
	var references []*Reference
	stated := f.Contract.Reference
	if stated != nil {
		r := &Reference{Finding: NewStatedFinding(f, "reference"), Stated: true}
		r.Implementation = p.FindPartner(&r.Finding, f, stated)
		if g := r.Implementation; g != nil && !hasCompatibleSignature(f, g) {
			r.Rejection = fmt.Sprintf("the types of %s do not fit those chosen for %s", g.Name(), f.Name())
		}
		references = append(references, r)
	}
	for _, g := range p.referenceCandidates[strings.ToLower(f.Object.Name())] {
		if g.Object == stated {
			continue
		}
		if r := p.matchReference(f, g); r != nil {
			references = append(references, r)
		}
	}
	for _, r := range references {
		if r.Rejection == "" {
			p.completeReference(r, f)
		}
	}
	return references
}

// matchReference returns the reference g, which is named after f, or nil if their signatures differ.
func (p *Package) matchReference(f *Target, g *boundaries.Func) *Reference {
	own, other := boundaries.Inputs(f.Object), boundaries.Inputs(g.Object)
	sameArity := len(own) == len(other) && g.Object.Signature().Results().Len() == len(f.Results)
	if !sameArity || len(own) > 0 && boundaries.NameOf(own[0].Type()) != boundaries.NameOf(other[0].Type()) {
		return nil
	}
	r := &Reference{Finding: Finding{Subject: f.Name()}}
	r.cite(referenceNameRule.Explainf(g.Object.Pos(), "%s is named after %s", g.Name(), f.Name()))
	if purpose := p.findOtherPurpose(f, g); purpose != "" {
		r.reject(otherPurposeRule.Explainf(g.Object.Pos(), "%s %s", g.Name(), purpose))
		return r
	}
	r.Implementation = p.FindPartner(&r.Finding, f, g.Object)
	switch {
	case r.Implementation == nil:
	case !hasCompatibleSignature(f, r.Implementation):
		return nil
	case p.isNondeterministic(f):
		r.reject(explainNondeterminism(f))
	case p.isNondeterministic(r.Implementation):
		r.reject(explainNondeterminism(r.Implementation))
	}
	return r
}

// findOtherPurpose says why g, which is named after f, is not meant to do the same, or returns "".
func (p *Package) findOtherPurpose(f *Target, g *boundaries.Func) string {
	name := g.Object.Name()
	switch {
	case slices.Contains(p.reachableFrom(f.Func).funcs, g):
		return "is called by " + f.Name() // a slow path, or the only implementation
	case g.File.Test:
		return ""
	case slices.Contains(p.reachableFrom(g).funcs, f.Func):
		return "calls " + f.Name()
	case differenceTopic.matches(g.Doc):
		return fmt.Sprintf("is documented with %q", differenceTopic.find(g.Doc))
	case mentionsName(g.Doc, f.Object.Name()) || hasWord(name, "naive"):
		return ""
	case hasWord(name, "ref", "reference"):
		// ParseRef may well be about references, if any code uses it.
		if implementationTopic.matches(g.Doc) || !g.Object.Exported() && !p.isReferenced(g) {
			return ""
		}
	case !g.Object.Exported() || g.Doc == "" || referenceTopic.matches(g.Doc):
		return ""
	}
	return "is in use, and not documented as a second implementation"
}

// completeReference sets which inputs are compared, and how large they may be.
func (p *Package) completeReference(r *Reference, f *Target) {
	g := r.Implementation
	for i, v := range f.Inputs {
		if !f.Mutates(i) && !g.Mutates(i) && !gotype.Contains(v.Type(), gotype.IsBehavior) {
			continue
		}
		r.ChangedInputs = append(r.ChangedInputs, i)
		holdsResult := !gotype.IsBehavior(v.Type()) && (len(f.Outputs()) == 0 || f.Mutates(i) && g.Mutates(i) && !isScratchSpace(f, i))
		if holdsResult || gotype.IsWriter(v.Type()) {
			r.OutputInputs = append(r.OutputInputs, i)
		}
	}
	r.Exponential = p.isExponential(g)
	if r.Exponential {
		r.cite(exponentialRule.Explainf(g.Object.Pos(), "%s calls itself more than once", g.Name()))
	}
}

// hasCompatibleSignature reports whether g takes the inputs of f and gives its results.
func hasCompatibleSignature(f, g *Target) bool {
	fits := func(from, to *types.Var) bool {
		return types.AssignableTo(from.Type(), to.Type()) || gotype.SameBase(from.Type(), to.Type())
	}
	return slices.EqualFunc(f.Inputs, g.Inputs, fits) && slices.EqualFunc(g.Results, f.Results, fits)
}

// isScratchSpace reports whether what f leaves in a slice is beside the point,
// as when it selects a median in place or returns the part that counts.
func isScratchSpace(f *Target, input int) bool {
	t := f.Inputs[input].Type()
	if !boundaries.Is[*types.Slice](t) {
		return false
	}
	return !startsWithWord(f.Inputs[input].Name(), "dst", "dest", "out", "z") || boundaries.Is[*types.Slice](f.Results[0].Type())
}

// isExponential reports whether g calls itself more than once on nearly its whole input.
func (p *Package) isExponential(g *Target) bool {
	src := p.bodyOf(g.Func)
	halves := hasNode(src, func(e *ast.BinaryExpr) bool { return isOneOf(e.Op.String(), "/", ">>") })
	return p.countReferences(g.Func, g.Func) > 1 && !halves
}
