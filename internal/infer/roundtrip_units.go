package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/internal/gotype"
)

// splitsIntoUnits reports whether a constructor divides one integer into units, such as hours, minutes and
// seconds, of which the largest is unbounded. That loses nothing, so the getter must return the integer.
func (p *Package) splitsIntoUnits(a *AccessorPair) bool {
	values := a.listValueVars()
	setter, getter := p.reachableFrom(a.Setter.Func), p.reachableFrom(a.Getter.Func)
	if a.Setter.IsMethod() || len(values) > 1 || !gotype.IsInteger(values[0].Type()) || len(setter.funcs) > 1 {
		return false
	}
	t := values[0].Type()
	isRemainder := func(e ast.Expr) bool {
		operation, ok := ast.Unparen(e).(*ast.BinaryExpr)
		return ok && operation.Op == token.REM
	}
	// The conversion of a remainder cannot overflow.
	narrows := hasNode(setter, func(call *ast.CallExpr) bool {
		to := setter.info.Types[call.Fun]
		return to.IsType() && !isRemainder(call.Args[0]) && losesPrecision(t, to.Type)
	})
	remainders := setter.operations(token.REM)
	keepsQuotient := slices.ContainsFunc(setter.operations(token.QUO), func(quotient operation) bool {
		return !slices.ContainsFunc(remainders, func(o operation) bool { return o.x.Pos() <= quotient.x.Pos() && quotient.y.End() <= o.x.End() })
	})
	// The least unit must be kept too, and a reduced total wraps around.
	keepsRemainder := slices.ContainsFunc(remainders, func(o operation) bool { return isNode[*ast.Ident](o.x) })
	reduces := hasNode(setter, func(s *ast.AssignStmt) bool { return s.Tok == token.REM_ASSIGN || isRemainder(s.Rhs[0]) })
	clamps := slices.ContainsFunc(setter.operations(inequalities...), func(o operation) bool {
		limit := setter.constantValue(o.y)
		return limit == nil || limit.String() != "0"
	}) || setter.calls("min")
	negates := hasNode(getter, func(e *ast.UnaryExpr) bool { return e.Op == token.SUB })
	return keepsQuotient && keepsRemainder && !reduces && !narrows && !clamps && (negates || gotype.IsUnsigned(t)) &&
		types.Identical(a.Getter.Results[0].Type(), t)
}
