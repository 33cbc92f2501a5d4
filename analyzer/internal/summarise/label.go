package summarise

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// What a labeller substitutes for a variable at most: nested definitions, and the characters of one.
const (
	maxDefinitionDepth  = 2
	maxDefinitionLength = 32
)

// A labeller quotes the expressions of one function without the names of its local variables.
type labeller struct {
	info *types.Info
	body ast.Node
	// definitions holds the value of each local variable that is assigned once, and nil for the others.
	definitions map[types.Object]ast.Expr
	increments  map[token.Pos]*ast.IncDecStmt
}

func newLabeller(info *types.Info, function ast.Node) *labeller {
	l := &labeller{info, function, map[types.Object]ast.Expr{}, map[token.Pos]*ast.IncDecStmt{}}
	if decl, ok := function.(*ast.FuncDecl); ok && decl.Body != nil {
		l.body = decl.Body
	}
	for node := range ast.Preorder(l.body) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for i, variable := range node.Lhs {
				if len(node.Lhs) == len(node.Rhs) {
					l.recordAssignment(variable, node.Rhs[i])
				} else {
					l.recordAssignment(variable, nil)
				}
			}
		case *ast.RangeStmt:
			l.recordAssignment(node.Value, &ast.IndexExpr{X: node.X, Index: ast.NewIdent("_")})
		case *ast.IncDecStmt:
			l.increments[node.Pos()] = node
			l.recordAssignment(node.X, nil)
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				l.recordAssignment(node.X, nil)
			}
		}
	}
	return l
}

func (l *labeller) recordAssignment(variable, value ast.Expr) {
	id, ok := variable.(*ast.Ident)
	if !ok {
		return
	}
	if l.info.Defs[id] == nil {
		value = nil
	}
	l.definitions[l.info.ObjectOf(id)] = value
}

// formatLabel returns expr, which is at pos, with its definition or "_" in place of each local variable.
func (l *labeller) formatLabel(expr ast.Expr, pos token.Pos) string {
	if _, isMadeUp := expr.(*ast.Ident); isMadeUp && l.increments[pos] != nil {
		return types.ExprString(l.replaceLocals(l.increments[pos].X, 0)) + l.increments[pos].Tok.String()
	}
	return types.ExprString(ast.Unparen(l.replaceLocals(expr, 0)))
}

// replaceLocals returns a copy of expr, which may be nil and is nested in depth definitions.
func (l *labeller) replaceLocals(expr ast.Expr, depth int) ast.Expr {
	replace := func(part ast.Expr) ast.Expr { return l.replaceLocals(part, depth) }
	unenclosed := func(part ast.Expr) ast.Expr { return ast.Unparen(replace(part)) }
	switch x := expr.(type) {
	case *ast.Ident:
		return l.replaceVariable(x, depth)
	case *ast.BinaryExpr:
		if x.Op.Precedence() == token.EQL.Precedence() {
			return &ast.BinaryExpr{X: trimOperand(replace(x.X)), Op: x.Op, Y: trimOperand(replace(x.Y))}
		}
		return &ast.BinaryExpr{X: replace(x.X), Op: x.Op, Y: replace(x.Y)}
	case *ast.UnaryExpr:
		return &ast.UnaryExpr{Op: x.Op, X: replace(x.X)}
	case *ast.ParenExpr:
		return &ast.ParenExpr{X: unenclosed(x.X)}
	case *ast.StarExpr:
		return &ast.StarExpr{X: replace(x.X)}
	case *ast.SelectorExpr:
		return &ast.SelectorExpr{X: replace(x.X), Sel: x.Sel}
	case *ast.IndexExpr:
		return &ast.IndexExpr{X: replace(x.X), Index: unenclosed(x.Index)}
	case *ast.SliceExpr:
		return &ast.SliceExpr{X: replace(x.X), Low: unenclosed(x.Low), High: unenclosed(x.High), Max: unenclosed(x.Max), Slice3: x.Slice3}
	case *ast.TypeAssertExpr:
		return &ast.TypeAssertExpr{X: replace(x.X), Type: x.Type}
	case *ast.CallExpr:
		call := &ast.CallExpr{Fun: replace(x.Fun), Ellipsis: x.Ellipsis}
		for _, arg := range x.Args {
			call.Args = append(call.Args, unenclosed(arg))
		}
		return call
	case *ast.FuncLit:
		return ast.NewIdent("func") // its parameters are local
	}
	return expr
}

// trimOperand removes the parentheses that an operand of a comparison does not need.
func trimOperand(operand ast.Expr) ast.Expr {
	if binary, ok := ast.Unparen(operand).(*ast.BinaryExpr); ok && binary.Op.Precedence() > token.EQL.Precedence() {
		return binary
	}
	return operand
}

func (l *labeller) replaceVariable(id *ast.Ident, depth int) ast.Expr {
	variable, ok := l.info.ObjectOf(id).(*types.Var)
	if !ok || variable.Pos() < l.body.Pos() || variable.Pos() >= l.body.End() {
		return id
	}
	if l.definitions[variable] == nil || depth == maxDefinitionDepth {
		return ast.NewIdent("_")
	}
	value := l.replaceLocals(l.definitions[variable], depth+1)
	if len(types.ExprString(value)) > maxDefinitionLength {
		return ast.NewIdent("_")
	}
	if _, isBinary := value.(*ast.BinaryExpr); isBinary {
		return &ast.ParenExpr{X: value}
	}
	return value
}

// listConstants returns the numbers that a reader of expr can look up: its constants, and the lengths of its arrays.
func listConstants(info *types.Info, expr ast.Expr) (numbers []float64) {
	for node := range ast.Preorder(expr) {
		operand, _ := node.(ast.Expr)
		switch known := info.Types[operand]; {
		case known.Value != nil && known.Value.Kind() == constant.String:
			numbers = append(numbers, float64(len(constant.StringVal(known.Value))))
		case known.Value != nil && constant.ToFloat(known.Value).Kind() == constant.Float:
			number, _ := constant.Float64Val(constant.ToFloat(known.Value))
			numbers = append(numbers, number)
		case known.Type != nil:
			if array, ok := known.Type.Underlying().(*types.Array); ok {
				numbers = append(numbers, float64(array.Len()))
			}
		}
	}
	return numbers
}
