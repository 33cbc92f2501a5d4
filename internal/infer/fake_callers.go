package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

// This file finds what the callers of an interface are prepared for: errors, page sizes and retries.

const maxFakeErrors = 8

// A FakeLimit is a constant that a caller passes as the limit of a list, or that bounds a loop around a call.
type FakeLimit struct {
	Site  *b.Site
	Value int64
}

func (index *PackageIndex) findFakeLimits(methods []*FakeMethod, callers map[string][]*b.Func) (limits []FakeLimit) {
	for _, m := range methods {
		for _, f := range slices.Compact(slices.Clone(callers[m.Func.Name()])) {
			if !m.IsDrawn() || f.File.Constraint != "" { // which would make the file differ between platforms
				continue
			}
			for _, e := range listLimitExpressions(f.Decl.Body, m) {
				value := index.pkg.Info.Types[e].Value
				if value == nil || value.Kind() != constant.Int {
					continue
				}
				if n, isExact := constant.Int64Val(value); isExact && n > 2 { // every list is drawn with fewer elements too
					text := m.Func.Name() + " up to " + value.String()
					site := &b.Site{Text: text, Label: text, Constants: []float64{float64(n)}, Func: f.Name(), Pos: e.Pos()}
					limits = append(limits, FakeLimit{site, n})
				}
			}
		}
	}
	return limits
}

// listLimitExpressions returns the limits that body passes to m, and the bounds of the loops around those calls.
func listLimitExpressions(body ast.Node, m *FakeMethod) (limits []ast.Expr) {
	ast.PreorderStack(body, nil, func(node ast.Node, stack []ast.Node) bool {
		call, isCall := node.(*ast.CallExpr)
		if !isCall {
			return true
		}
		if selector, ok := call.Fun.(*ast.SelectorExpr); !ok || selector.Sel.Name != m.Func.Name() {
			return true
		}
		i := slices.Index(slices.Collect(m.Func.Signature().Params().Variables()), m.BoundParam)
		if m.Bound == AtMostLimit && i < len(call.Args) {
			limits = append(limits, call.Args[i])
		}
		for _, outer := range stack {
			switch loop := outer.(type) {
			case *ast.RangeStmt:
				limits = append(limits, loop.X)
			case *ast.ForStmt:
				if condition, ok := loop.Cond.(*ast.BinaryExpr); ok {
					limits = append(limits, condition.Y)
				}
			}
		}
		return true
	})
	return limits
}

// findFakeErrors sets the errors of fake from docs, and from the functions that call it, call those, or are called by them.
func (index *PackageIndex) findFakeErrors(fake *Fake, callers map[string][]*b.Func, docs string) {
	isCaller, isCallee := map[string]bool{}, map[string]bool{}
	for _, list := range callers {
		for _, f := range list {
			isCaller[f.Object.FullName()] = true
			for _, name := range f.Summary.Callees {
				isCallee[name] = true
			}
		}
	}
	src := funcSet{info: index.pkg.Info}
	for _, f := range index.pkg.Funcs {
		name := f.Object.FullName()
		if !f.File.Test && (isCaller[name] || isCallee[name] || slices.ContainsFunc(f.Summary.Callees, func(callee string) bool { return isCaller[callee] })) {
			src.funcs = append(src.funcs, f)
		}
	}
	objects, errorTypes := src.listTestedErrors()
	for _, word := range strings.FieldsFunc(docs, func(r rune) bool { return !token.IsIdentifier("_" + string(r)) }) {
		objects = append(objects, index.pkg.Types.Scope().Lookup(word))
	}
	var names []string
	for _, obj := range objects {
		v, isVar := obj.(*types.Var)
		if isVar && v.Kind() == types.PackageVar && implementsError(v.Type()) && !slices.Contains(fake.Sentinels, v) && len(names) < maxFakeErrors {
			fake.Sentinels, names = append(fake.Sentinels, v), append(names, v.Name())
		}
	}
	for _, t := range errorTypes {
		isKnown := slices.ContainsFunc(fake.ErrorTypes, func(known types.Type) bool { return types.Identical(known, t) })
		if b.NameOf(t) != nil && !types.IsInterface(t) && implementsError(t) && !isKnown && len(names) < maxFakeErrors {
			fake.ErrorTypes, names = append(fake.ErrorTypes, t), append(names, b.NameOf(t).Name())
		}
	}
	if len(names) > 0 {
		fake.ErrorEvidence = fakeErrorRule.Explainf(fake.Pos, "its callers or its comments name %s", strings.Join(names, ", "))
	}
}

func implementsError(t types.Type) bool {
	return types.Implements(t, types.Universe.Lookup("error").Type().Underlying().(*types.Interface))
}

// listTestedErrors returns what src compares with, and the types that it looks for with errors.As.
func (src funcSet) listTestedErrors() (objects []types.Object, errorTypes []types.Type) {
	addObjects := func(operands ...ast.Expr) {
		for _, operand := range operands {
			if selector, ok := operand.(*ast.SelectorExpr); ok {
				operand = selector.Sel
			}
			if id, ok := operand.(*ast.Ident); ok {
				objects = append(objects, src.info.Uses[id])
			}
		}
	}
	for node := range nodesOf[ast.Node](src) {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			addObjects(node.X, node.Y)
		case *ast.CaseClause:
			addObjects(node.List...)
		case *ast.CallExpr:
			switch name, last := src.calleeName(node), len(node.Args)-1; name {
			case "errors.Is":
				addObjects(node.Args[last])
			case "errors.As":
				errorTypes = append(errorTypes, b.Pointee(src.info.TypeOf(node.Args[last])))
			case "errors.AsType":
				errorTypes = append(errorTypes, src.info.TypeOf(node).(*types.Tuple).At(0).Type())
			}
		}
	}
	return objects, errorTypes
}

// IsOptionalField reports whether users may leave field nil: the package compares it with nil other than to
// return or panic at once. The fields of other packages count, since their code is not at hand.
func (index *PackageIndex) IsOptionalField(field *types.Var) bool {
	src := funcSet{index.pkg.Info, slices.Collect(maps.Values(index.funcs))}
	rejections := map[ast.Node]bool{}
	for statement := range nodesOf[*ast.IfStmt](src) {
		if !src.isRejection(statement.Body) {
			continue
		}
		for node := range ast.Preorder(statement.Cond) {
			rejections[node] = true
		}
	}
	return field.Pkg() != index.pkg.Types || hasNode(src, func(e *ast.BinaryExpr) bool {
		selector, isSelector := e.X.(*ast.SelectorExpr)
		return isSelector && src.info.Uses[selector.Sel] == field && src.info.Types[e.Y].IsNil() && !(rejections[e] && e.Op == token.EQL)
	})
}

// isRejection reports whether block only panics or returns an error.
func (src funcSet) isRejection(block *ast.BlockStmt) bool {
	if len(block.List) != 1 {
		return false
	}
	switch statement := block.List[0].(type) {
	case *ast.ExprStmt:
		call, isCall := statement.X.(*ast.CallExpr)
		return isCall && src.calleeName(call) == "panic"
	case *ast.ReturnStmt:
		return len(statement.Results) > 0 && b.IsError(src.info.TypeOf(statement.Results[len(statement.Results)-1]))
	}
	return false
}
