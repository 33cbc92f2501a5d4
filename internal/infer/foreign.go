package infer

import (
	"go/types"
	"regexp"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var (
	syntaxNode   = &Rule{"syntax-node", "a struct of another package with a kind and links to other nodes is not filled at random"}
	bufferLayout = &Rule{"buffer-layout", "a struct of the standard library whose bytes come with a stride or a mask is not filled at random"}

	kindName = regexp.MustCompile(`(Kind|Type|Op|Tok)$`)
)

// findForeignInvariant reports whether t is a struct of another package whose
// fields must agree, although they are exported.
func (index *PackageIndex) findForeignInvariant(t types.Type) (Evidence, bool) {
	obj := b.NameOf(t)
	structType, ok := b.Pointee(t).Underlying().(*types.Struct)
	if !ok || obj == nil || obj.Pkg() == nil || obj.Pkg() == index.pkg.Types {
		return Evidence{}, false
	}
	fields := slices.Collect(structType.Fields())
	switch {
	case isSyntaxNode(obj, fields):
		return syntaxNode.Explainf(obj.Pos(), "%s has a kind, and links to other nodes", obj.Name()), true
	case index.pkg.Std(obj.Pkg()) && hasBufferLayout(fields) && isReturnedByOwnPackage(obj):
		return bufferLayout.Explainf(obj.Pos(), "%s has bytes, and other fields that describe them", obj.Name()), true
	}
	return Evidence{}, false
}

// isSyntaxNode reports whether obj has a kind, which says what its links to other nodes must be.
func isSyntaxNode(obj *types.TypeName, fields []*types.Var) bool {
	isKind := func(field *types.Var) bool {
		return kindName.MatchString(field.Name()) && b.NameOf(field.Type()) != nil && b.Is[*types.Basic](field.Type())
	}
	isLink := func(field *types.Var) bool {
		t := field.Type()
		if list, ok := t.Underlying().(*types.Slice); ok {
			t = list.Elem()
		}
		iface, ok := t.Underlying().(*types.Interface)
		return b.NameOf(t) == obj || ok && !iface.Empty() && types.Implements(types.NewPointer(obj.Type()), iface)
	}
	return slices.ContainsFunc(fields, isKind) && slices.ContainsFunc(fields, isLink)
}

// hasBufferLayout reports whether bytes come with a stride, a mask or the like, as those of an image do.
func hasBufferLayout(fields []*types.Var) bool {
	var bufferCount, numberCount int
	for _, field := range fields {
		if kind := b.TypeOf(field.Type()); kind == b.BytesType {
			bufferCount++
		} else if kind.Integer() && field.Name() != "Port" {
			numberCount++
		}
	}
	return bufferCount > 0 && bufferCount+numberCount > 1
}

// isReturnedByOwnPackage reports whether an exported function of the package of obj returns one.
func isReturnedByOwnPackage(obj *types.TypeName) bool {
	scope := obj.Pkg().Scope()
	return slices.ContainsFunc(scope.Names(), func(name string) bool {
		fn, ok := scope.Lookup(name).(*types.Func)
		return ok && fn.Exported() && slices.ContainsFunc(slices.Collect(fn.Signature().Results().Variables()), func(v *types.Var) bool {
			return b.NameOf(v.Type()) == obj
		})
	})
}
