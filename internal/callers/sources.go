package callers

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	// configurationName leaves out "options" and "settings", which a request often supplies.
	configurationName = regexp.MustCompile(`(?i)(config|configuration|conf|cfg)$`)
	numberFlagName    = regexp.MustCompile(`^(Int|Uint|Float)(64)?$`)
)

// addSources makes target depend on the variables from which e is computed. It reports false if e can hold other outside data.
func (g *flowGraph) addSources(target *types.Var, e ast.Expr) bool {
	if e == nil {
		return true
	}
	if value := g.info.Types[e]; value.Value != nil || value.IsNil() || value.IsType() || g.isEnum(value.Type) || g.isConfiguredNumber(e) {
		return true
	}
	switch e := e.(type) {
	case *ast.Ident:
		v, isVariable := g.info.Uses[e].(*types.Var)
		if isVariable && !g.isValidated(v, e.Pos()) {
			g.dependents[v] = append(g.dependents[v], target)
		}
		return isVariable
	case *ast.SelectorExpr:
		return g.addSources(target, e.Sel) // a field is never tracked
	case *ast.ParenExpr:
		return g.addSources(target, e.X)
	case *ast.StarExpr:
		return !g.hasSharedElements(e.X) && g.addSources(target, e.X)
	case *ast.UnaryExpr:
		return e.Op != token.ARROW && g.addSources(target, e.X)
	case *ast.BinaryExpr:
		return g.addAllSources(target, e.X, e.Y)
	case *ast.IndexExpr: // any element of a table is the program's own
		return !g.hasSharedElements(e.X) && g.addSources(target, e.X)
	case *ast.SliceExpr:
		operand := g.info.TypeOf(e.X)
		hasFixedLength := operand != nil && boundaries.Is[*types.Array](boundaries.Pointee(operand))
		// Only the length is internal. The elements of a parameter always count as shared.
		return (hasFixedLength && target.Kind() == types.ParamVar || g.addSources(target, e.X)) && g.addAllSources(target, e.Low, e.High)
	case *ast.KeyValueExpr:
		return g.addAllSources(target, e.Key, e.Value)
	case *ast.CompositeLit:
		return g.addAllSources(target, e.Elts...)
	case *ast.CallExpr:
		callee := g.info.Types[e.Fun]
		return isNumberFlag(e) || (callee.IsType() || callee.IsBuiltin()) && g.addAllSources(target, e.Args...)
	}
	return false
}

func (g *flowGraph) addAllSources(target *types.Var, operands ...ast.Expr) bool {
	return !slices.ContainsFunc(operands, func(e ast.Expr) bool { return !g.addSources(target, e) })
}

// isEnum reports whether t, which may be nil, has constants that name its values, and can get no other value from outside.
func (g *flowGraph) isEnum(t types.Type) bool {
	return t != nil && boundaries.Is[*types.Basic](t) && !g.uncheckedTypes[boundaries.NameOf(t)] && g.enums.Find(t, nil).Meaningful != nil
}

// isConfiguredNumber reports whether e is a number that a configuration holds in a field, or returns from a getter.
func (g *flowGraph) isConfiguredNumber(e ast.Expr) bool {
	if t := g.info.TypeOf(e); t == nil || !gotype.IsNumber(t) {
		return false
	}
	if call, isCall := e.(*ast.CallExpr); isCall && len(call.Args) == 0 {
		e = call.Fun
	}
	for selector, ok := e.(*ast.SelectorExpr); ok; selector, ok = selector.X.(*ast.SelectorExpr) {
		if t := g.info.TypeOf(selector.X); t != nil && isConfiguration(boundaries.NameOf(t)) {
			return true
		}
	}
	return false
}

// isConfiguration reports whether the name or the package of the type obj, which may be nil, is that of a configuration.
func isConfiguration(obj *types.TypeName) bool {
	return obj != nil && obj.Pkg() != nil && (configurationName.MatchString(obj.Name()) || configurationName.MatchString(obj.Pkg().Name()))
}

// isNumberFlag reports whether call defines a numeric command-line flag, as flag.Int does.
func isNumberFlag(call *ast.CallExpr) bool {
	selector, isSelector := call.Fun.(*ast.SelectorExpr)
	return isSelector && types.ExprString(selector.X) == "flag" && numberFlagName.MatchString(selector.Sel.Name)
}

// findName returns e if it is an identifier, or the name that it selects, or else nil.
func findName(e ast.Expr) *ast.Ident {
	if selector, isSelector := e.(*ast.SelectorExpr); isSelector {
		return selector.Sel
	}
	name, _ := e.(*ast.Ident)
	return name
}
