package infer

import (
	"go/ast"
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var floatSize = &Rule{"float-size", "the floats in a list are kept small if a slice is sized by a float"}

const (
	// bytesPerFloatUnit is the memory that is assumed for each unit of a float.
	bytesPerFloatUnit = 1 << 16
	// maxElementTermSize ends the descent into a slice type that is its own element type.
	maxElementTermSize = 5
)

// findFloatSizes treats the floats in the lists of c as amounts of memory if it
// allocates by a float, as a plot does for the range of its data. Summaries do
// not follow a least or greatest element that far.
func (index *PackageIndex) findFloatSizes(c *Callable) []impliedUse {
	var elements []*b.Term
	for i, x := range c.InputTerms() {
		for typ := c.InputTypes[i]; b.Is[*types.Slice](typ) && x.Size <= maxElementTermSize; {
			typ = b.Core(typ).(*types.Slice).Elem()
			x = b.New(b.Elem, b.TypeOf(typ), x, b.New(b.Any, b.IntType))
			if x.Type.Kind == b.FloatKind {
				elements = append(elements, x)
			}
		}
	}
	if len(elements) == 0 {
		return nil
	}
	reachable := index.ListReachable(c.Func)
	i := slices.IndexFunc(reachable, index.allocatesByFloat)
	if i < 0 {
		return nil
	}
	evidence := floatSize.Explainf(reachable[i].Object.Pos(), "%s makes a slice whose length is converted from a float", reachable[i].Name())
	var uses []impliedUse
	for _, x := range elements {
		uses = append(uses, impliedUse{b.Use{Kind: b.Allocates, Term: multiply(x, bytesPerFloatUnit)}, evidence})
	}
	return uses
}

// allocatesByFloat reports whether f makes a slice whose length was converted from a float.
func (index *PackageIndex) allocatesByFloat(f *b.Func) bool {
	info := index.pkg.Info
	converted := map[types.Object]bool{}
	isFromFloat := func(e ast.Expr) bool {
		for node := range ast.Preorder(e) {
			if id, ok := node.(*ast.Ident); ok && converted[info.Uses[id]] {
				return true
			}
			call, ok := node.(*ast.CallExpr)
			if ok && info.Types[call.Fun].IsType() && b.IsBasic(info.TypeOf(call), types.IsInteger) && b.IsBasic(info.TypeOf(call.Args[0]), types.IsFloat) {
				return true
			}
		}
		return false
	}
	for node := range ast.Preorder(f.Decl) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			id, _ := node.Lhs[0].(*ast.Ident)
			if v := info.ObjectOf(id); v != nil && b.IsBasic(v.Type(), types.IsInteger) && isFromFloat(node.Rhs[0]) {
				converted[v] = true
			}
		case *ast.CallExpr:
			if id, ok := node.Fun.(*ast.Ident); ok && id.Name == "make" && len(node.Args) > 1 && isFromFloat(node.Args[1]) {
				return true
			}
		}
	}
	return false
}
