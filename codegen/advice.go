package codegen

import (
	"cmp"
	"fmt"
	"go/types"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

// adviseGenerator says how the user can supply values of t. The name that it gives is free, and distinct for each type.
func (s *Suite) adviseGenerator(t types.Type) string {
	if s.checkAccessible(everywhere, t) != nil && s.named[boundaries.NameOf(t)] == nil {
		return "a test cannot name it, so write a generator for the type that holds it"
	}
	// Private state may hold a lock, which go vet forbids to copy.
	if fields, ok := t.Underlying().(*types.Struct); ok && (boundaries.HoldsLock(t) || boundaries.HasPrivateState(fields) && hasPointerMethod(t)) {
		t = types.NewPointer(t)
	}
	key := boundaries.TypeName(boundaries.Pointee(t))
	name := "randgen" + s.getTypeStem(t)
	for s.declared[name] || s.advised[name] != "" && s.advised[name] != key {
		name += "_"
	}
	if s.advised == nil {
		s.advised = map[string]string{}
	}
	s.advised[name] = key
	return fmt.Sprintf("write func %s(*prop.Source) %s in a test file", name, types.TypeString(t, s.getQualifier))
}

func hasPointerMethod(t types.Type) bool {
	return types.NewMethodSet(types.NewPointer(t)).Len() > types.NewMethodSet(t).Len()
}

// getQualifier returns the name under which generated code imports pkg, which tells two packages of one name apart.
func (s *Suite) getQualifier(pkg *types.Package) string {
	if pkg == s.pkg.Types {
		return ""
	}
	s.nameImport(pkg.Path(), pkg.Name())
	return s.imports[pkg.Path()].used
}

// getTypeStem returns a name for t that tells it from the types of other packages, and from other instances.
func (s *Suite) getTypeStem(t types.Type) string {
	named, isNamed := boundaries.Pointee(t).(*types.Named)
	if !isNamed {
		stem := ""
		if iface, ok := t.Underlying().(*types.Interface); ok {
			for method := range iface.Methods() {
				stem += wording.UpperFirst(method.Name())
			}
		}
		return cmp.Or(stem, "T")
	}
	stem := wording.UpperFirst(named.Obj().Name())
	if pkg := named.Obj().Pkg(); pkg != nil && pkg != s.pkg.Types {
		stem = wording.UpperFirst(s.getQualifier(pkg)) + stem
	}
	if named.TypeArgs().Len() > 0 {
		stem += s.variantName(named, classKey{instance: boundaries.TypeName(named)})
	}
	return stem
}
