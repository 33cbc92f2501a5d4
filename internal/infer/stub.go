package infer

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// A StubBoundary is a boundary in a function's own code that is worth a handwritten property.
type StubBoundary struct {
	Func *Target
	// Text is the condition as the author wrote it.
	Text       string
	IsCapacity bool

	// Outcome is set if the function returns at once when the condition holds.
	Outcome *Outcome

	syntax ast.Expr // of Text; position p is byte p-1
	info   *types.Info
}

// An Outcome says that the result at Index is related to Value by Operator, as in "!= nil".
type Outcome struct {
	Index           int
	Operator, Value string
}

// FindStubBoundary reports whether the condition at pos in f is a capacity, an equality or a comparison with
// a constant. A check for nil, zero or an empty value is none: nearly every function has one.
func FindStubBoundary(pkg *boundaries.Package, f *Target, condition string, pos token.Pos, isCapacity bool) (StubBoundary, bool) {
	b := StubBoundary{Func: f, Text: condition, IsCapacity: isCapacity}
	b.info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	syntax, err := parser.ParseExpr(condition)
	if err != nil || strings.ContainsAny(condition, "\r\n") || types.CheckExpr(pkg.Fset, pkg.Types, pos, syntax, b.info) != nil {
		return b, false
	}
	comparison, ok := syntax.(*ast.BinaryExpr)
	if !ok || comparison.Op.Precedence() != token.EQL.Precedence() {
		return b, false
	}
	b.syntax = syntax
	left, right := b.info.Types[comparison.X], b.info.Types[comparison.Y]
	if isEmptyValue(comparison.X, left) || isEmptyValue(comparison.Y, right) {
		return b, false
	}
	b.Outcome = findOutcome(pkg.Info, f, condition, pos)
	_, isLeftFixed := b.formatOperand(comparison.X, nil) // it has no input and no local variable
	_, isRightFixed := b.formatOperand(comparison.Y, nil)
	return b, isCapacity || isLeftFixed || isRightFixed || left.Value != nil || right.Value != nil || comparison.Op == token.EQL || comparison.Op == token.NEQ
}

// isEmptyValue reports whether an operand is nil, or a literal 0, -1 or "". A named constant is a choice of the author's.
func isEmptyValue(operand ast.Expr, value types.TypeAndValue) bool {
	return value.IsNil() || value.Value != nil && isOneOf(types.ExprString(operand), "0", "0.0", "-1", `""`, "true", "false")
}

// findOutcome returns the error or the constant that f returns in the branch that the condition at pos suffices for, or nil.
func findOutcome(info *types.Info, f *Target, condition string, pos token.Pos) *Outcome {
	var body []ast.Stmt
	ast.Inspect(f.Decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.IfStmt:
			if node.Cond.Pos() <= pos && pos < node.Cond.End() && hasDisjunct(node.Cond, condition) {
				body = node.Body.List
			}
		case *ast.CaseClause:
			if node.Pos() <= pos && pos < node.Colon && slices.ContainsFunc(node.List, func(e ast.Expr) bool {
				return hasDisjunct(e, condition) || strings.HasSuffix(condition, " == "+types.ExprString(e))
			}) {
				body = node.Body
			}
		}
		_, isClosure := node.(*ast.FuncLit)
		return !isClosure
	})
	if len(body) == 0 {
		return nil
	}
	returned, ok := body[len(body)-1].(*ast.ReturnStmt)
	last := len(f.Results) - 1
	if !ok || last < 0 || len(returned.Results) != len(f.Results) {
		return nil
	}
	hasError := boundaries.IsError(f.Results[last].Type()) || isErrorPointer(f.Results[last].Type())
	if hasError && !info.Types[returned.Results[last]].IsNil() {
		return &Outcome{last, "!=", "nil"}
	}
	for index, result := range slices.Backward(returned.Results) {
		if value := info.Types[result].Value; value != nil && (index == 0 || value.Kind() == constant.Bool && !constant.BoolVal(value)) {
			return &Outcome{index, "==", types.ExprString(result)}
		}
	}
	if hasError {
		return &Outcome{last, "==", "nil"}
	}
	return nil
}

// isErrorPointer reports whether t is a pointer to a type with a name such as ValidationError.
func isErrorPointer(t types.Type) bool {
	name := boundaries.NameOf(t)
	return boundaries.IsPointer(t) && name != nil && hasWord(name.Name(), "error")
}

// hasDisjunct reports whether expression is the condition, or an || of it and others.
func hasDisjunct(expression ast.Expr, condition string) bool {
	expression = ast.Unparen(expression)
	if or, ok := expression.(*ast.BinaryExpr); ok && or.Op == token.LOR {
		return hasDisjunct(or.X, condition) || hasDisjunct(or.Y, condition)
	}
	return strings.ReplaceAll(types.ExprString(expression), " ", "") == strings.ReplaceAll(condition, " ", "")
}

// FormatCondition returns the condition with inputNames for the inputs of the function. It
// reports false if the condition has a local variable, or an input whose name is "".
func (b StubBoundary) FormatCondition(inputNames []string) (string, bool) {
	return b.formatOperand(b.syntax, inputNames)
}

// FormatLimit returns, for a capacity, the claim that the level stays within the limit. It is like FormatCondition otherwise.
func (b StubBoundary) FormatLimit(inputNames []string) (string, bool) {
	comparison := b.syntax.(*ast.BinaryExpr)
	level, limit := comparison.X, comparison.Y
	if b.info.Types[level].Value != nil {
		level, limit = limit, level
	}
	levelText, hasLevel := b.formatOperand(level, inputNames)
	limitText, hasLimit := b.formatOperand(limit, inputNames)
	return levelText + " <= " + limitText, b.IsCapacity && hasLevel && hasLimit && boundaries.IsBasic(b.info.TypeOf(level), types.IsInteger)
}

func (b StubBoundary) formatOperand(operand ast.Expr, inputNames []string) (text string, ok bool) {
	next := operand.Pos()
	for node := range ast.Preorder(operand) {
		name, _ := node.(*ast.Ident)
		object := b.info.Uses[name]
		if _, isImport := object.(*types.PkgName); object == nil || isImport || object.Parent() == nil || object.Pkg() == nil || object.Parent() == object.Pkg().Scope() {
			continue
		}
		index := slices.IndexFunc(boundaries.Inputs(b.Func.Object), func(input *types.Var) bool { return input == object })
		if index < 0 || index >= len(inputNames) || inputNames[index] == "" {
			return "", false
		}
		text += b.Text[next-1:name.Pos()-1] + inputNames[index]
		next = name.End()
	}
	return text + b.Text[next-1:operand.End()-1], true
}
