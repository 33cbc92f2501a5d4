package analyzer

import (
	"cmp"
	"go/types"
	"iter"
	"slices"

	"github.com/randgen/randgen/analyzer/internal/effects"
	"github.com/randgen/randgen/boundaries"
)

// A Fact is what other packages need to know about an object.
type Fact struct {
	Effects *effects.Fact
	Summary *boundaries.Summary // of a function, or of those that a variable can hold
	Value   *boundaries.Term    // of a variable that never changes
	IsUnset bool                // of a variable that is nil until a function other than init assigns it
}

// A PackageFact is what importers need to know about a package and its
// dependencies as a whole.
type PackageFact = effects.PackageFact

// PackageFact returns the fact about the package.
func (r *Result) PackageFact() Encoded[PackageFact] { return encodeFact(r.effects.PackageFact()) }

// Facts returns, in source order, the facts about what an importer may come to use: the exported
// declarations, and every method, since any may be promoted or implement an interface.
// The methods of interfaces count too: their facts describe the implementations.
func (r *Result) Facts() iter.Seq2[types.Object, Encoded[Fact]] {
	var objects []types.Object
	for _, obj := range r.pkg.Info.Defs {
		switch obj := obj.(type) {
		case *types.Func:
			if obj.Exported() || obj.Signature().Recv() != nil {
				objects = append(objects, obj)
			}
		case *types.Var:
			if obj.Exported() && obj.Kind() == types.PackageVar {
				objects = append(objects, obj)
			}
		}
	}
	slices.SortFunc(objects, func(a, b types.Object) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return func(yield func(types.Object, Encoded[Fact]) bool) {
		for _, obj := range objects {
			if fact := r.findFact(obj); fact != nil && !yield(obj, encodeFact(fact)) {
				return
			}
		}
	}
}

// maxShared bounds the boundaries that a function passes on to other packages.
const maxShared = 64

// findFact returns the fact about an object of the package, or nil.
func (r *Result) findFact(obj types.Object) *Fact {
	fact := &Fact{Effects: r.effects.Fact(obj)}
	if file := r.pkg.FileAt(obj.Pos()); obj.Exported() && file != nil && !file.Test {
		switch obj := obj.(type) {
		case *types.Func:
			fact.Summary = portable(r.summaries.Of(obj), obj.Pkg())
		case *types.Var:
			fact.Value = r.summaries.Value(obj)
			fact.IsUnset = r.summaries.IsUnset(obj)
			fact.Summary = r.summaries.SummariseTable(obj)
		}
	}
	if *fact == (Fact{}) {
		return nil
	}
	return fact
}

// portable returns s as other packages see it.
func portable(s *boundaries.Summary, pkg *types.Package) *boundaries.Summary {
	out := *s
	out.Callees, out.Boundaries = nil, nil
	for i, b := range s.Boundaries {
		if i == maxShared {
			out.Omitted += len(s.Boundaries) - i
			break
		}
		site := *b.Site
		if site.Pos = 0; site.Package == "" {
			site.Package = pkg.Name()
		}
		b.Site = &site
		out.Boundaries = append(out.Boundaries, b)
	}
	return &out
}
