package callers

import (
	"go/ast"
	"go/types"

	"github.com/randgen/randgen/boundaries"
)

// addFuncUse adds the flows to the parameters of the functions that name can denote.
func (g *flowGraph) addFuncUse(name *ast.Ident, stack []ast.Node) {
	var callee ast.Expr = name
	parent := stack[len(stack)-1]
	if selector, ok := parent.(*ast.SelectorExpr); ok && selector.Sel == name {
		callee, parent = selector, stack[len(stack)-2]
	}
	var candidates []*types.Func
	fn, isResolved := g.info.Uses[name].(*types.Func)
	switch {
	case isResolved && !boundaries.IsAbstract(fn):
		candidates = []*types.Func{fn.Origin()}
	case isResolved, callee != name && g.info.Uses[name] == nil: // through an interface, or on a value without a type
		candidates = g.methods[name.Name]
	}
	call, isCall := parent.(*ast.CallExpr)
	for _, candidate := range candidates {
		switch {
		case isCall && call.Fun == callee && acceptsCount(candidate.Signature(), len(call.Args)):
			g.addArguments(candidate, call.Args, isResolved)
		case isResolved: // its value is taken, or its arguments are the results of one call
			g.markParameters(candidate)
		}
	}
}

// addArguments adds the flows of a call of fn. A call that is not resolved may be of another function, and so is no evidence of a contract.
func (g *flowGraph) addArguments(fn *types.Func, arguments []ast.Expr, isResolved bool) {
	params := fn.Signature().Params()
	for i, argument := range arguments {
		param := params.At(min(i, params.Len()-1))
		g.tracked[param] = g.tracked[param] || isResolved
		g.addFlow(param, argument)
	}
}

func acceptsCount(signature *types.Signature, argumentCount int) bool {
	return argumentCount == signature.Params().Len() || signature.Variadic() && argumentCount >= signature.Params().Len()-1
}
