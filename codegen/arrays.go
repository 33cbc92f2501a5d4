package codegen

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/dave/jennifer/jen"
)

// arrayLength writes the length of t as the source does, if it can. The number
// may be another on another platform, as that of [bits.UintSize]bool is.
func (s *Suite) arrayLength(t *types.Array) jen.Code {
	if s.lengths == nil {
		s.lengths = s.findLengths()
	}
	if code := s.constantExpr(s.lengths[t]); code != nil {
		return code
	}
	return jen.Id(fmt.Sprint(t.Len()))
}

// findLengths returns the lengths of the array types in signatures. Those are
// spelled only where the function is built, and so the constants are too.
func (s *Suite) findLengths() map[*types.Array]ast.Expr {
	lengths := map[*types.Array]ast.Expr{}
	for _, f := range s.pkg.Funcs {
		for node := range ast.Preorder(f.Decl.Type) {
			if syntax, ok := node.(*ast.ArrayType); ok && !f.File.Test {
				if array, ok := s.pkg.Info.TypeOf(syntax).(*types.Array); ok {
					lengths[array] = syntax.Len
				}
			}
		}
	}
	return lengths
}

// constantExpr writes x with our names for its packages. It returns nil for a kind of expression that it does not know.
func (s *Suite) constantExpr(x ast.Expr) jen.Code {
	switch x := x.(type) {
	case *ast.BasicLit:
		return jen.Id(x.Value)
	case *ast.Ident:
		// Neither a field nor one of cgo's own constants will do.
		obj := s.pkg.Info.Uses[x]
		if obj != nil && (obj.Pkg() == nil || obj.Parent() == obj.Pkg().Scope()) && !strings.HasPrefix(x.Name, "_C") {
			return s.object(obj)
		}
	case *ast.SelectorExpr:
		return s.constantExpr(x.Sel)
	case *ast.ParenExpr:
		if inner := s.constantExpr(x.X); inner != nil {
			return jen.Parens(inner)
		}
	case *ast.BinaryExpr:
		if left, right := s.constantExpr(x.X), s.constantExpr(x.Y); left != nil && right != nil {
			return jen.Add(left).Op(x.Op.String()).Add(right)
		}
	case *ast.CallExpr: // a conversion, len or unsafe.Sizeof
		if len(x.Args) != 1 {
			break
		}
		if fun, arg := s.constantExpr(x.Fun), s.constantExpr(x.Args[0]); fun != nil && arg != nil {
			return jen.Add(fun).Call(arg)
		}
	}
	return nil
}
