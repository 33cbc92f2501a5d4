package probe

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/boundaries"
)

// synchronizes reports whether stmt, apart from the blocks in it, takes a lock, waits, signals or uses a channel or an atomic variable.
func (r *rewriter) synchronizes(stmt ast.Stmt) (found bool) {
	ast.Inspect(stmt, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BlockStmt, *ast.DeferStmt:
			return false
		case *ast.SelectStmt, *ast.SendStmt:
			found = true
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		case *ast.CallExpr:
			found = found || r.isSynchronizingCall(n)
		}
		return !found
	})
	return found
}

// isSynchronizingCall leaves out unlocking, since the calls that a preemption there would admit could only wait for the lock.
func (r *rewriter) isSynchronizingCall(call *ast.CallExpr) bool {
	switch callee := typeutil.Callee(r.pkg.Info, call).(type) {
	case *types.Builtin:
		return callee.Name() == "close"
	case *types.Func:
		if callee.Pkg() == nil {
			return false
		}
		path := callee.Pkg().Path()
		return path == "sync/atomic" || path == "sync" && callee.Name() != "Unlock" && callee.Name() != "RUnlock"
	}
	return false
}

// yieldAfterLoad adds a preemption point after an atomic load, or the length of a channel, whose value can then be stale within one statement.
func (r *rewriter) yieldAfterLoad(call *ast.CallExpr) {
	callee := typeutil.Callee(r.pkg.Info, call)
	isLoad := callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "sync/atomic" && strings.HasPrefix(callee.Name(), "Load")
	isLength := callee == types.Universe.Lookup("len") && boundaries.Is[*types.Chan](r.pkg.Info.TypeOf(call.Args[0]))
	if isLoad || isLength {
		r.open(call.Pos(), " "+r.name+".YieldAfter(")
		r.close(call.End(), ")")
	}
}
