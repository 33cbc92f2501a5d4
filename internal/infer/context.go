package infer

import (
	"go/ast"
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	assertedContextValue = &Rule{"context-value", "a drawn context mostly has the values that the code looks up, of the types that it asserts"}

	contextTopic = newTopic(`context|ctx|middleware`)
)

// A ContextValue is a value that some code expects in a context.
type ContextValue struct {
	Evidence
	// Key is a package-level constant or variable, or a struct type whose zero value is the key. It is nil if the key is the literal KeyText.
	Key     types.Object
	KeyText string
	Type    types.Type
}

// FindContextValues returns the values that f, or a function that it can call, looks up in a context and asserts.
func (index *PackageIndex) FindContextValues(f *b.Func) (values []ContextValue) {
	if !hasHTTPRead(f.Summary.HTTPReads, b.HTTPContext) {
		return nil
	}
	for _, callee := range index.ListReachable(f) {
		src := funcSet{index.pkg.Info, []*b.Func{callee}}
		for assertion := range nodesOf[*ast.TypeAssertExpr](src) {
			value, ok := src.describeContextValue(assertion)
			if ok && !slices.ContainsFunc(values, func(old ContextValue) bool { return old.Key == value.Key && old.KeyText == value.KeyText }) {
				value.Evidence = assertedContextValue.Explainf(assertion.Pos(), "%s asserts the type of a value of a context", callee.Name())
				values = append(values, value)
			}
		}
	}
	return values
}

// listMissingValueMessages returns the messages of the calls of panic in summary that say that a context lacks a value.
func listMissingValueMessages(summary *b.Summary) (messages []string) {
	for _, p := range summary.Panics {
		if message := p.Pattern().Message; contextTopic.matches(message) && !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	return messages
}

// describeContextValue reports whether assertion is on a value of a context, with a key that a test can name.
func (src funcSet) describeContextValue(assertion *ast.TypeAssertExpr) (value ContextValue, ok bool) {
	call, isCall := src.resolveDefinition(assertion.X).(*ast.CallExpr)
	if !isCall || assertion.Type == nil || src.calleeName(call) != "context.Value" {
		return value, false
	}
	value.Type = src.info.TypeOf(assertion.Type)
	switch key := ast.Unparen(call.Args[0]).(type) {
	case *ast.BasicLit:
		value.KeyText = key.Value
		return value, true
	case *ast.Ident:
		value.Key = src.info.Uses[key]
	case *ast.SelectorExpr:
		value.Key = src.info.Uses[key.Sel]
	case *ast.CompositeLit:
		if named, isNamed := types.Unalias(src.info.TypeOf(key)).(*types.Named); isNamed && named.TypeArgs() == nil && len(key.Elts) == 0 {
			value.Key = named.Obj()
		}
	}
	isPackageLevel := value.Key != nil && value.Key.Pkg() != nil && value.Key.Parent() == value.Key.Pkg().Scope()
	return value, isPackageLevel && !gotype.Contains(value.Type, func(t types.Type) bool { _, ok := t.(*types.TypeParam); return ok })
}

// resolveDefinition returns the expression with which src defines the variable e, or else e.
func (src funcSet) resolveDefinition(e ast.Expr) ast.Expr {
	id, isName := ast.Unparen(e).(*ast.Ident)
	if !isName {
		return ast.Unparen(e)
	}
	for statement := range nodesOf[*ast.AssignStmt](src) {
		if name, ok := statement.Lhs[0].(*ast.Ident); ok && src.info.Defs[name] != nil && src.info.Defs[name] == src.info.Uses[id] {
			return statement.Rhs[0]
		}
	}
	return e
}
