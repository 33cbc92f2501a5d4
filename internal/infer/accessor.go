package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var accessorFunction = &Rule{"accessor", "a function that only returns a value that it was given or that is stored elsewhere is no constructor"}

// FindAccessor reports whether the first result of f is never one that f builds.
func FindAccessor(f *b.Func) (Evidence, bool) {
	origin := f.Summary.ResultOrigin
	source := ""
	switch {
	case origin.Built:
		return Evidence{}, false
	case origin.Inputs != 0:
		source = "its arguments hold"
	case origin.Global:
		source = "a package-level variable holds"
	default:
		return Evidence{}, false
	}
	return accessorFunction.Explainf(f.Object.Pos(), "%s only returns what %s", f.Name(), source), true
}

func isAccessor(f *b.Func) bool {
	_, ok := FindAccessor(f)
	return ok
}

// needsAccessor reports whether the accessor f is a way to get values of a type that cannot be drawn
// field by field. It is not if it would only find nil: in an interface, in a field that
// nothing fills, or since the package creates no such value.
func (index *PackageIndex) needsAccessor(obj *types.TypeName, f *b.Func) bool {
	fields, ok := obj.Type().Underlying().(*types.Struct)
	if !ok || f.Summary.ResultOrigin.Asserted {
		return false
	}
	if _, hasInvariant := index.findForeignInvariant(obj.Type()); !hasInvariant && !b.HasPrivateState(fields) {
		return false
	}
	if field := findReturnedField(f); field != nil && f.Decl != nil && !index.canFillField(field) {
		return false
	}
	if obj.Pkg() != index.pkg.Types {
		return true
	}
	if index.instantiated == nil {
		index.instantiated = findInstantiatedTypes(index.pkg)
	}
	return index.instantiated[obj]
}

// findReturnedField returns the field of an input that f returns, if that is a pointer. Otherwise it returns nil.
func findReturnedField(f *b.Func) *types.Var {
	result := f.SuccessfulResult()
	if result.Op != b.Field || result.Root() == nil || b.StripViews(result.Args[0]).Size > 2 {
		return nil
	}
	owner := b.Inputs(f.Object)[result.Root().Bits].Type()
	obj, _, _ := types.LookupFieldOrMethod(owner, true, f.Object.Pkg(), result.Text)
	if field, ok := obj.(*types.Var); ok && b.IsPointer(field.Type()) {
		return field.Origin()
	}
	return nil
}

// canFillField reports whether a function that is safe to call stores in field anything but
// nil and the arguments of exported functions, which a test would first have to construct.
func (index *PackageIndex) canFillField(field *types.Var) bool {
	info := index.pkg.Info
	isField := func(e ast.Expr) bool {
		if selector, ok := e.(*ast.SelectorExpr); ok {
			e = selector.Sel
		}
		id, _ := e.(*ast.Ident)
		v, ok := info.Uses[id].(*types.Var)
		return ok && v.Origin() == field
	}
	for _, f := range index.funcs {
		if f.Decl == nil || f.SideEffects.Effect != nil && f.Contract.Allow == "" {
			continue
		}
		isNew := func(value ast.Expr) bool {
			id, _ := value.(*ast.Ident)
			v, _ := info.Uses[id].(*types.Var)
			return !info.Types[value].IsNil() && !(f.Object.Exported() && slices.Contains(b.Inputs(f.Object), v))
		}
		for node := range ast.Preorder(f.Decl) {
			switch node := node.(type) {
			case *ast.AssignStmt:
				if i := slices.IndexFunc(node.Lhs, isField); i >= 0 && isNew(node.Rhs[min(i, len(node.Rhs)-1)]) {
					return true
				}
			case *ast.UnaryExpr: // the field may be set through its address
				if node.Op == token.AND && isField(node.X) {
					return true
				}
			case *ast.CompositeLit:
				fields, _ := b.Pointee(info.TypeOf(node)).Underlying().(*types.Struct)
				for i, element := range node.Elts {
					if pair, isKeyed := element.(*ast.KeyValueExpr); isKeyed {
						if isField(pair.Key) && isNew(pair.Value) {
							return true
						}
					} else if fields != nil && fields.Field(i).Origin() == field && isNew(element) {
						return true
					}
				}
			}
		}
	}
	return false
}

// findInstantiatedTypes returns the types that the non-test files of pkg name
// other than behind a pointer, and of which they can therefore create a value.
func findInstantiatedTypes(pkg *b.Package) map[*types.TypeName]bool {
	instantiated := map[*types.TypeName]bool{}
	for _, file := range pkg.Files {
		ast.Inspect(file.Syntax, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.StarExpr:
				return !pkg.Info.Types[node].IsType()
			case *ast.CompositeLit: // its type may be elided
				instantiated[b.NameOf(pkg.Info.TypeOf(node))] = true
			case *ast.Ident:
				if name, ok := pkg.Info.Uses[node].(*types.TypeName); ok {
					instantiated[name] = true
				}
			}
			return !file.Test
		})
	}
	return instantiated
}
