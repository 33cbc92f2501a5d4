package probe

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/randgen/randgen/boundaries"
)

func (r *rewriter) file(file *ast.File) {
	for _, decl := range file.Decls {
		r.function, r.statement = "init", -1
		if fn, ok := decl.(*ast.FuncDecl); ok {
			if obj, ok := r.pkg.Info.Defs[fn.Name].(*types.Func); ok {
				r.function = (&boundaries.Func{Object: obj}).Name()
			}
		}
		r.walk(decl)
	}
}

func (r *rewriter) walk(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BlockStmt:
			r.statements(n.List)
			return false
		case *ast.CaseClause:
			for _, value := range n.List {
				r.walk(value)
			}
			r.statements(n.Body)
			return false
		case *ast.CommClause:
			if n.Comm != nil {
				r.walk(n.Comm)
			}
			r.statements(n.Body)
			return false
		case *ast.IfStmt:
			return r.elseIf(n)
		case *ast.SwitchStmt:
			r.switchOn(n)
		case *ast.AssignStmt:
			if n.Tok == token.QUO_ASSIGN || n.Tok == token.REM_ASSIGN {
				r.division(n.Pos(), &ast.BinaryExpr{X: n.Lhs[0], Op: n.Tok, Y: n.Rhs[0]})
			}
		case ast.Expr:
			return r.expression(n)
		}
		return true
	})
}

func (r *rewriter) statements(list []ast.Stmt) {
	outer := r.statement
	for _, stmt := range list {
		r.count(stmt)
		r.walk(stmt)
		r.statement = outer
	}
}

// count puts a probe before a statement.
func (r *rewriter) count(stmt ast.Stmt) {
	at := stmt.Pos()
	for label, ok := stmt.(*ast.LabeledStmt); ok; label, ok = stmt.(*ast.LabeledStmt) {
		// The probe follows a label, for goto, unless break or continue may need it.
		if stmt = label.Stmt; !isBreakable(stmt) {
			at = stmt.Pos()
		}
	}
	end := stmt.End()
	switch s := stmt.(type) {
	case *ast.CaseClause, *ast.CommClause, *ast.BlockStmt, *ast.EmptyStmt:
		return
	case *ast.IfStmt:
		end = s.Body.Pos()
	case *ast.ForStmt:
		end = s.Body.Pos()
	case *ast.RangeStmt:
		end = s.Body.Pos()
	case *ast.SwitchStmt:
		end = s.Body.Pos()
	case *ast.TypeSwitchStmt:
		end = s.Body.Pos()
	case *ast.SelectStmt:
		end = s.Body.Pos()
	}
	r.statement = len(r.Statements)
	r.Statements = append(r.Statements, Statement{At(r.pkg.Fset, stmt.Pos()), At(r.pkg.Fset, end).Line, r.function, r.pkg.Types.Path()})
	r.open(at, fmt.Sprintf("%s.Hit(%d); ", r.name, r.statement))
	if r.synchronizes(stmt) {
		r.open(at, r.name+".Yield(); ")
	}
}

func isBreakable(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

// elseIf puts an if that follows else in a block, where it can have a probe.
// It reports whether the statement is yet to be walked.
func (r *rewriter) elseIf(n *ast.IfStmt) bool {
	next, ok := n.Else.(*ast.IfStmt)
	if !ok {
		return true
	}
	r.walk(&ast.IfStmt{Init: n.Init, Cond: n.Cond, Body: n.Body})
	r.open(next.Pos(), "{ ")
	r.close(next.End(), " }")
	r.statements([]ast.Stmt{next})
	return false
}

// switchOn turns a switch on a number or a string into one on comparisons.
func (r *rewriter) switchOn(n *ast.SwitchStmt) {
	if n.Tag == nil || r.isConstant(n.Tag) {
		return
	}
	tag := r.pkg.Info.TypeOf(n.Tag)
	var values []ast.Expr
	for _, clause := range n.Body.List {
		values = append(values, clause.(*ast.CaseClause).List...)
	}
	function, kind := comparer(tag)
	for _, value := range values {
		if !types.Identical(r.pkg.Info.TypeOf(value), tag) {
			return
		}
	}
	if function == "" || len(values) == 0 {
		return
	}
	// The outer switch keeps the label and the first statement.
	r.open(n.Tag.Pos(), " { default: switch "+r.name+"Tag := ")
	r.close(n.End(), " }")
	r.close(n.Tag.End(), "; ")
	for _, value := range values {
		site := r.site(value.Pos(), &ast.BinaryExpr{X: n.Tag, Op: token.EQL, Y: value}, token.EQL, kind, r.isConstant(value))
		r.setOperands(site, n.Tag, value)
		r.Sites[site].IsCase = true
		r.open(value.Pos(), fmt.Sprintf("%s.%s(%d, %[1]sTag, ", r.name, function, site))
		r.close(value.End(), ") == 0")
	}
}
