package callers

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

var (
	validatorName = regexp.MustCompile(`^Match(String)?$|^(?i:(is)?valid)`)
	// encodingValidatorName matches the validators that accept text of any length and nearly any content.
	encodingValidatorName = regexp.MustCompile(`^(utf8|json)\.`)
	messageFuncName       = regexp.MustCompile(`^(fmt|errors|log|slog)\.`)
)

// A validation is an if statement that returns if a validator rejects a variable or a field.
type validation struct{ statement, block ast.Node }

// isValidated reports whether a validator has accepted v where it is used at position.
// The order of calls is not known, so a field is also valid outside the blocks that validate it.
func (g *flowGraph) isValidated(v *types.Var, position token.Pos) bool {
	validations := g.validations[v.Origin()]
	isValidField := v.IsField() && len(validations) > 0
	for _, check := range validations {
		if check.block.Pos() <= position && position < check.block.End() {
			if position >= check.statement.End() {
				return true
			}
			isValidField = false
		}
	}
	return isValidField
}

// indexValidation records the variables that statement validates for the rest of block.
func (g *flowGraph) indexValidation(statement *ast.IfStmt, block ast.Node) {
	call := findValidatorCall(statement)
	if call == nil {
		return
	}
	validator, _ := g.info.Uses[findName(call.Fun)].(*types.Func)
	for i, argument := range call.Args {
		if v, ok := g.info.Uses[findName(argument)].(*types.Var); ok && g.canRestrict(validator, i) {
			g.validations[v.Origin()] = append(g.validations[v.Origin()], validation{statement, block})
		}
	}
}

// findValidatorCall returns the call of a validator for whose rejection statement returns, or nil,
// as in "if !pattern.MatchString(name) { return err }" and "if err := validate(name); err != nil { return err }".
func findValidatorCall(statement *ast.IfStmt) *ast.CallExpr {
	body := statement.Body.List
	if len(body) == 0 {
		return nil
	}
	if _, returns := body[len(body)-1].(*ast.ReturnStmt); !returns {
		return nil
	}
	var check ast.Expr
	switch condition := statement.Cond.(type) {
	case *ast.UnaryExpr:
		check = condition.X
	case *ast.BinaryExpr:
		if assignment, ok := statement.Init.(*ast.AssignStmt); ok && condition.Op == token.NEQ {
			check = assignment.Rhs[0]
		}
	}
	call, isCall := check.(*ast.CallExpr)
	if !isCall || findName(call.Fun) == nil || !validatorName.MatchString(findName(call.Fun).Name) || encodingValidatorName.MatchString(types.ExprString(call.Fun)) {
		return nil
	}
	return call
}

// canRestrict reports whether validator checks more of the argument at index than its sign, or that it is not empty.
// That is assumed if validator is nil or has no body in the module.
func (g *flowGraph) canRestrict(validator *types.Func, index int) bool {
	if validator == nil || boundaries.IsAbstract(validator) || validator.Signature().Params().Len() == 0 {
		return true
	}
	declaration, params := g.declarations[validator.Origin()], validator.Origin().Signature().Params()
	if declaration == nil || declaration.Body == nil {
		return true
	}
	param, isRestricted := params.At(min(index, params.Len()-1)), false
	ast.Inspect(declaration.Body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			return !g.isEmptinessOrSignTest(node)
		case *ast.CallExpr:
			return !messageFuncName.MatchString(types.ExprString(node.Fun))
		case *ast.Ident:
			isRestricted = isRestricted || g.info.Uses[node] == param
		}
		return true
	})
	return isRestricted
}

// isEmptinessOrSignTest reports whether e compares a variable, or its length, with 0, 1 or "".
func (g *flowGraph) isEmptinessOrSignTest(e *ast.BinaryExpr) bool {
	operand, limit := e.X, g.info.Types[e.Y].Value
	if call, isCall := operand.(*ast.CallExpr); isCall && len(call.Args) == 1 && types.ExprString(call.Fun) == "len" {
		operand = call.Args[0]
	}
	_, isVariable := operand.(*ast.Ident)
	isComparison := e.Op.Precedence() == token.EQL.Precedence()
	return isVariable && isComparison && limit != nil && slices.Contains([]string{"0", "1", `""`}, limit.String())
}
