package codegen

import (
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// madeBy returns the named type of f's first result. For an interface it is
// the one type that f puts in it.
func (s *Suite) madeBy(f *boundaries.Func) *types.TypeName {
	results := f.Object.Signature().Results()
	if results.Len() == 0 {
		return nil
	}
	if !types.IsInterface(results.At(0).Type()) || len(f.Summary.Results) == 0 {
		return boundaries.NameOf(results.At(0).Type())
	}
	var made *types.TypeName
	cases, _ := boundaries.Cases(f.Summary.Results[0], nil)
	for _, c := range cases {
		if c.Value.Op == boundaries.Zero {
			continue
		}
		obj := boundaries.NameOf(s.typeNamed(c.Value.Text))
		if c.Value.Op != boundaries.Boxed || obj == nil || made != nil && made != obj || boundaries.IsError(results.At(0).Type()) {
			return nil
		}
		made = obj
	}
	return made
}

// typeNamed is the inverse of boundaries.TypeName for the types that the
// package can name without a literal. It returns nil for others.
func (s *Suite) typeNamed(name string) types.Type {
	if rest, ok := strings.CutPrefix(name, "*"); ok {
		if elem := s.typeNamed(rest); elem != nil {
			return types.NewPointer(elem)
		}
	}
	if rest, ok := strings.CutPrefix(name, "[]"); ok {
		if elem := s.typeNamed(rest); elem != nil {
			return types.NewSlice(elem)
		}
	}
	obj := types.Universe.Lookup(name)
	if own, ok := strings.CutPrefix(name, s.pkg.Types.Path()+"."); ok {
		own, _, _ = strings.Cut(own, "[")
		obj = s.pkg.Types.Scope().Lookup(own)
	}
	if obj, ok := obj.(*types.TypeName); ok {
		return obj.Type()
	}
	return nil
}

// constructorsOf returns the functions and methods from which tests get values of the type obj.
func (s *Suite) constructorsOf(obj *types.TypeName) []*boundaries.Func {
	candidates := slices.DeleteFunc(slices.Clone(s.makers[obj]), func(f *boundaries.Func) bool { return s.targetOf[f.Object] == nil })
	if pkg := obj.Pkg(); pkg != s.pkg.Types && s.directImports[pkg] && !s.pkg.Std(pkg) {
		for _, fn := range s.scopeOf(pkg).funcs {
			results := fn.Signature().Results()
			if fn.Exported() && results.Len() > 0 && boundaries.NameOf(results.At(0).Type()) == obj {
				candidates = append(candidates, s.pkg.Foreign(fn))
			}
		}
	}
	if constructors := s.packageIndex.ChooseConstructors(obj, candidates); len(constructors) > 0 {
		return constructors
	}
	if !slices.ContainsFunc(s.methods[obj], func(f *boundaries.Func) bool { return f.Object.Exported() && s.isPromoted(obj, f) }) {
		return nil
	}
	return s.listEmbeddingConstructors(obj)
}

// findUsableZeroValue reports whether the zero value of a closed type is a valid one.
func (s *Suite) findUsableZeroValue(n *boundaries.Named, hasConstructors bool) (infer.Evidence, bool) {
	isMadeElsewhere := n.File.Constraint == "" && s.madeElsewhere[n.Object.Name()]
	return s.packageIndex.FindUsableZeroValue(n, infer.TypeFacts{
		Producers:     s.makers[n.Object],
		Methods:       s.methods[n.Object],
		HasOtherSetup: hasConstructors || isMadeElsewhere || s.hidesMethod(n.File, n.Object.Type(), s.pkg.Types, "Init"),
		IsStateful:    s.stateful(n.Object),
	})
}

// findHandle reports whether a method of owner must get a value of the type obj from the same receiver.
func (s *Suite) findHandle(obj, owner *types.TypeName) (infer.Evidence, bool) {
	if owner == nil || s.named[obj] == nil {
		return infer.Evidence{}, false
	}
	return infer.FindHandle(obj, owner, s.constructorsOf(obj))
}
