package codegen

import (
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// Users call the exported methods of an unexported type through a struct that embeds it. They are
// tested as methods of that type, on the field of a value that a constructor of the struct returns.

// getFirstResult returns the type of the first result of a constructor.
func getFirstResult(constructor *b.Func) types.Type {
	return constructor.Object.Signature().Results().At(0).Type()
}

// findEmbeddedField returns the field of the type obj that another struct, outer, embeds, or nil.
func findEmbeddedField(outer types.Type, obj *types.TypeName) *types.Var {
	for _, field := range gotype.Fields(outer) {
		if field.Embedded() && b.NameOf(field.Type()) == obj && b.NameOf(outer) != obj {
			return field
		}
	}
	return nil
}

// listEmbeddingConstructors returns the exported constructors of the structs that embed the unexported type obj.
func (s *Suite) listEmbeddingConstructors(obj *types.TypeName) (constructors []*b.Func) {
	if obj.Exported() || s.named[obj] == nil || !isStruct(obj.Type()) {
		return nil
	}
	for _, n := range s.pkg.Named {
		if findEmbeddedField(n.Object.Type(), obj) == nil {
			continue
		}
		candidates := slices.DeleteFunc(slices.Clone(s.makers[n.Object]), func(f *b.Func) bool {
			return !f.Object.Exported() || b.Receiver(f.Object) != nil || findEmbeddedField(getFirstResult(f), obj) == nil
		})
		constructors = append(constructors, s.packageIndex.ChooseConstructors(n.Object, candidates)...)
	}
	return constructors
}

// isPromoted reports whether users can call f, a method of the unexported type obj, on a struct that embeds obj.
func (s *Suite) isPromoted(obj *types.TypeName, f *b.Func) bool {
	return slices.ContainsFunc(s.listEmbeddingConstructors(obj), func(constructor *b.Func) bool {
		method, _, _ := types.LookupFieldOrMethod(getFirstResult(constructor), true, s.pkg.Types, f.Object.Name())
		fn, isMethod := method.(*types.Func)
		return isMethod && fn.Origin() == f.Object
	})
}

// selectEmbeddedResult returns f with a summary whose first result is the embedded field of the one that f returns.
func selectEmbeddedResult(f *b.Func, field *types.Var) *b.Func {
	outer := f.SuccessfulResult()
	if b.IsPointer(getFirstResult(f)) {
		outer = b.New(b.Deref, b.Type{}, outer)
	}
	selected, summary := *f, *f.Summary
	summary.Results = []*b.Term{b.Labelled(b.Field, b.TypeOf(field.Type()), field.Name(), outer)}
	selected.Summary = &summary
	return &selected
}
