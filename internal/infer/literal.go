package infer

import (
	"go/ast"
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var literalStruct = &Rule{"literal-struct", "a struct that no function returns is made by a literal of its exported fields, if its other fields can be zero"}

// FindLiteralStruct reports whether users make a t, which has private state, by setting its exported fields.
func (index *PackageIndex) FindLiteralStruct(t *types.Named) (Evidence, bool) {
	obj, fields := t.Obj(), gotype.Fields(t)
	if _, hasInvariant := index.findForeignInvariant(t); hasInvariant || !gotype.IsOpaque(t) || isReturnedByFunction(obj) {
		return Evidence{}, false
	}
	needsSetup := func(field *types.Var) bool {
		return !field.Exported() && (b.IsNilable(field.Type()) || b.Is[*types.Map](field.Type()) || b.Is[*types.Chan](field.Type()))
	}
	if !obj.Exported() || !slices.ContainsFunc(fields, (*types.Var).Exported) || slices.ContainsFunc(fields, needsSetup) ||
		gotype.HasMethod(types.NewPointer(t), "Init") {
		return Evidence{}, false
	}
	for _, file := range index.pkg.Files {
		for node := range ast.Preorder(file.Syntax) {
			literal, ok := node.(*ast.CompositeLit)
			if ok && !file.Test && b.NameOf(index.pkg.Info.TypeOf(literal)) == obj && slices.ContainsFunc(literal.Elts, setsPrivateField) {
				return Evidence{}, false
			}
		}
	}
	return literalStruct.Explainf(obj.Pos(), "%s has no constructor, and no literal sets its unexported fields", obj.Name()), true
}

func isReturnedByFunction(obj *types.TypeName) bool {
	scope := obj.Pkg().Scope()
	return slices.ContainsFunc(scope.Names(), func(name string) bool {
		fn, isFunc := scope.Lookup(name).(*types.Func)
		return isFunc && fn.Exported() && fn.Signature().Results().Len() > 0 && b.NameOf(fn.Signature().Results().At(0).Type()) == obj
	})
}

func setsPrivateField(element ast.Expr) bool {
	pair, isKeyed := element.(*ast.KeyValueExpr)
	return !isKeyed || !ast.IsExported(types.ExprString(pair.Key))
}
