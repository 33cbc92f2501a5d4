package locate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/probe"
)

// A reader fills in the lines of an outline from the syntax of a package.
type reader struct {
	*boundaries.Package
	lines       []line
	lineIndexes map[probe.Position]int // the index in lines for each line of source, at column zero
}

func (r reader) findLineIndex(pos token.Pos) (int, bool) {
	at := probe.At(r.Fset, pos)
	at.Column = 0
	n, ok := r.lineIndexes[at]
	return n, ok
}

// lineOf returns the line that pos is part of, or a spare one if it has no probe.
func (r reader) lineOf(pos token.Pos) *line {
	if n, ok := r.findLineIndex(pos); ok {
		return &r.lines[n]
	}
	return new(line)
}

// guards notes the conditions that decide whether the statements of a function
// run: the one around each, and those before it in its block that can leave.
func (r reader) guards(body *ast.BlockStmt) {
	ast.PreorderStack(body, nil, func(node ast.Node, stack []ast.Node) bool {
		var block []ast.Stmt
		var guards []int
		guard := func(pos token.Pos) {
			if n, ok := r.findLineIndex(pos); ok {
				guards = append(guards, n)
			}
		}
		switch n := node.(type) {
		case *ast.BlockStmt:
			block = n.List
			if len(stack) > 0 {
				guard(stack[len(stack)-1].Pos())
			}
		case *ast.CaseClause:
			block = n.Body
			guard(n.Pos())
		}
		for _, stmt := range block {
			r.lineOf(stmt.Pos()).Guards = slices.Clip(guards)
			if branch, ok := stmt.(*ast.IfStmt); ok && leaves(branch.Body) {
				guard(branch.Pos())
			}
		}
		return true
	})
}

func leaves(block *ast.BlockStmt) bool {
	return slices.ContainsFunc(block.List, func(stmt ast.Stmt) bool {
		switch stmt.(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			return true
		}
		return false
	})
}

// computes reports whether a node makes a new value or a decision or sets a field, and so can get it wrong.
func (r reader) computes(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BinaryExpr, *ast.IncDecStmt, *ast.IndexExpr, *ast.SliceExpr, *ast.ArrayType, *ast.IfStmt, *ast.ForStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op != token.AND
	case *ast.AssignStmt:
		_, stores := n.Lhs[0].(*ast.SelectorExpr)
		return stores || n.Tok != token.ASSIGN && n.Tok != token.DEFINE
	case *ast.CallExpr:
		return r.Info.Types[n.Fun].IsType() || r.Info.Types[n.Fun].IsBuiltin()
	}
	return false
}

// uses notes what each line of a function does with variables.
func (r reader) uses(fn *boundaries.Func) {
	unread := map[*ast.Ident]bool{} // what is only assigned to, or only leads to a field
	ast.Inspect(fn.Decl.Body, func(node ast.Node) bool {
		if r.computes(node) {
			r.lineOf(node.Pos()).Computes = true
		}
		switch n := node.(type) {
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				if name := r.write(target); n.Tok == token.ASSIGN {
					unread[name] = true
				}
			}
		case *ast.IncDecStmt:
			r.write(n.X)
		case *ast.RangeStmt:
			r.write(n.Key)
			r.write(n.Value)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				r.write(name)
			}
		case *ast.KeyValueExpr:
			if field, ok := n.Key.(*ast.Ident); ok && isField(r.Info.Uses[field]) {
				unread[r.write(field)] = true
			}
		case *ast.ReturnStmt:
			r.lineOf(n.Pos()).Returns = true
			r.note(&r.lineOf(n.Pos()).Writes, fn.Object)
		case *ast.CallExpr:
			r.call(n)
		case *ast.SelectorExpr:
			if base, ok := n.X.(*ast.Ident); ok && r.Info.Uses[base] == fn.Object.Signature().Recv() {
				unread[base] = true
			}
		case *ast.IfStmt:
			r.lineOf(n.Cond.Pos()).Decides = true
		case *ast.ForStmt, *ast.SwitchStmt, *ast.CaseClause:
			r.lineOf(n.Pos()).Decides = true
		case *ast.Ident:
			if callee, ok := r.Info.Uses[n].(*types.Func); ok {
				l := r.lineOf(n.Pos())
				l.Calls = append(l.Calls, (&boundaries.Func{Object: callee.Origin()}).Name())
			}
			if !unread[n] {
				r.note(&r.lineOf(n.Pos()).Reads, r.Info.Uses[n])
			}
		}
		return true
	})
}

func isField(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.IsField()
}

// call notes that a call sets the parameters of its callee, or fills its first argument.
func (r reader) call(call *ast.CallExpr) {
	switch callee := typeutil.Callee(r.Info, call).(type) {
	case *types.Func:
		for param := range callee.Signature().Params().Variables() {
			r.note(&r.lineOf(call.Pos()).Writes, param)
		}
	case *types.Builtin:
		if slices.Contains([]string{"copy", "clear", "delete"}, callee.Name()) {
			r.write(call.Args[0])
		}
	}
}

// write notes the variable that an assignment to target changes, and returns its name if that is all of target.
func (r reader) write(target ast.Expr) *ast.Ident {
	switch e := ast.Unparen(target).(type) {
	case *ast.Ident:
		r.note(&r.lineOf(e.Pos()).Writes, r.Info.ObjectOf(e))
		return e
	case *ast.SelectorExpr:
		return r.write(e.Sel)
	case *ast.IndexExpr:
		r.write(e.X)
	case *ast.SliceExpr:
		r.write(e.X)
	case *ast.StarExpr:
		r.write(e.X)
	}
	return nil
}

func (r reader) note(uses *[]probe.Position, obj types.Object) {
	switch obj.(type) {
	case *types.Var, *types.Func:
		if at := probe.At(r.Fset, obj.Pos()); obj.Pkg() != nil && !r.Std(obj.Pkg()) && !slices.Contains(*uses, at) {
			*uses = append(*uses, at)
		}
	}
}
