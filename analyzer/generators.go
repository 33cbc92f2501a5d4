package analyzer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// isCustomGenerator reports whether fn may be a function randgenT(*prop.Source) T of the user's tests.
func isCustomGenerator(fn *boundaries.Func) bool {
	signature := fn.Object.Signature()
	return fn.File.Test && strings.HasPrefix(fn.Object.Name(), "randgen") && signature.Recv() == nil && signature.Params().Len() == 1
}

// listUses returns the functions and package-level variables that a custom generator uses, itself or through
// other functions of test files, apart from those of the runtime. It works in spite of type errors.
func (u *Unit) listUses(pkg *boundaries.Package, generator *boundaries.Func) (uses []types.Object) {
	var runtime *types.Package
	if source := boundaries.NameOf(generator.Object.Signature().Params().At(0).Type()); source != nil {
		runtime = source.Pkg()
	}
	helpers := map[types.Object][]ast.Decl{} // a type leads to its methods
	for _, fn := range pkg.Funcs {
		if fn.File.Test {
			helpers[fn.Object] = append(helpers[fn.Object], fn.Decl)
			if receiver := boundaries.Receiver(fn.Object); receiver != nil {
				helpers[receiver] = append(helpers[receiver], fn.Decl)
			}
		}
	}
	reachableDecls([]ast.Decl{generator.Decl}, func(decl ast.Decl) (next []ast.Decl) {
		for node := range ast.Preorder(decl) {
			id, _ := node.(*ast.Ident)
			obj := u.Info.Uses[id]
			if obj == nil || obj.Pkg() == nil || obj.Pkg() == runtime || slices.Contains(uses, obj) {
				continue
			}
			switch obj := obj.(type) {
			case *types.Func:
				next = append(next, helpers[obj.Origin()]...)
				uses = append(uses, obj)
			case *types.Var:
				if obj.Kind() == types.PackageVar {
					uses = append(uses, obj)
				}
			case *types.TypeName:
				next = append(next, helpers[obj]...)
			}
		}
		return next
	})
	return uses
}
