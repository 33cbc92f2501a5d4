package ssaquery

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// Syntax finds expressions by the positions that SSA gives to their instructions.
// The zero value is ready to use.
type Syntax struct {
	exprs   map[token.Pos]ast.Expr
	indexed map[ast.Node]bool
}

// At returns the expression at pos in fn, or nil. For an instruction that comes
// from a statement it makes one up, such as tag == value for a case of a switch.
func (s *Syntax) At(fn *ssa.Function, pos token.Pos) ast.Expr {
	s.add(Outermost(fn).Syntax())
	return s.exprs[pos]
}

func (s *Syntax) add(root ast.Node) {
	if root == nil || s.indexed[root] {
		return
	}
	if s.exprs == nil {
		s.exprs, s.indexed = map[token.Pos]ast.Expr{}, map[ast.Node]bool{}
	}
	s.indexed[root] = true
	put := func(pos token.Pos, expr ast.Expr) {
		if s.exprs[pos] == nil {
			s.exprs[pos] = expr
		}
	}
	for node := range ast.Preorder(root) {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			put(n.OpPos, n)
		case *ast.UnaryExpr:
			put(n.OpPos, n)
		case *ast.CallExpr:
			put(n.Lparen, n)
		case *ast.IndexExpr:
			put(n.Lbrack, n)
		case *ast.SliceExpr:
			put(n.Lbrack, n)
		case *ast.CompositeLit:
			put(n.Lbrace, n)
		case *ast.TypeAssertExpr:
			put(n.Lparen, n)
		case *ast.SendStmt:
			put(n.Arrow, &ast.BinaryExpr{X: n.Chan, Op: token.ARROW, Y: n.Value})
		case *ast.SelectStmt:
			put(n.Select, ast.NewIdent("select"))
		case *ast.IncDecStmt:
			put(n.Pos(), ast.NewIdent(types.ExprString(n.X)+n.Tok.String()))
		case *ast.AssignStmt:
			if n.Tok != token.ASSIGN && n.Tok != token.DEFINE {
				put(n.Pos(), &ast.BinaryExpr{X: n.Lhs[0], OpPos: n.TokPos, Op: n.Tok, Y: n.Rhs[0]})
			}
		case *ast.SwitchStmt:
			for _, clause := range n.Body.List {
				for _, value := range clause.(*ast.CaseClause).List {
					if n.Tag != nil {
						put(value.Pos(), &ast.BinaryExpr{X: n.Tag, Op: token.EQL, Y: value})
					}
				}
			}
		case *ast.TypeSwitchStmt:
			for _, clause := range n.Body.List {
				put(clause.Pos(), ast.NewIdent("a type switch"))
			}
		}
	}
}
