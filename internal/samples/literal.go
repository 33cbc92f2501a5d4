package samples

import (
	"encoding/hex"
	"go/ast"
	"go/constant"
	"go/token"
	"math"
	"slices"

	"github.com/randgen/randgen/internal/overlay/wire"
)

// A reader turns literals into tokens.
type reader struct {
	values map[string]ast.Expr // of variables and constants, as first assigned
	depth  int
}

// declare notes the values that names are given below root.
func (r reader) declare(root ast.Node) {
	for node := range ast.Preorder(root) {
		switch n := node.(type) {
		case *ast.ValueSpec:
			for i := range min(len(n.Names), len(n.Values)) {
				r.values[n.Names[i].Name] = n.Values[i]
			}
		case *ast.AssignStmt:
			for i := range min(len(n.Lhs), len(n.Rhs)) {
				if name, ok := n.Lhs[i].(*ast.Ident); ok && n.Tok == token.DEFINE {
					r.values[name.Name] = n.Rhs[i]
				}
			}
		}
	}
}

// row returns the tokens of the literals among some expressions.
func (r reader) row(exprs []ast.Expr) (sample Sample) {
	for _, e := range exprs {
		if len(sample) < maxTokens {
			sample = append(sample, r.tokens(e)...)
		}
	}
	return sample[:min(len(sample), maxTokens)]
}

func (r reader) tokens(e ast.Expr) Sample {
	if r.depth++; r.depth > 8 {
		return nil
	}
	switch value := r.constant(e); value.Kind() {
	case constant.String:
		text := constant.StringVal(value)
		return Sample{{Type: wire.TextToken, Text: []byte(text[:min(len(text), maxText)])}}
	case constant.Int:
		n, exact := constant.Uint64Val(value)
		if signed, _ := constant.Int64Val(value); !exact {
			n = uint64(signed)
		}
		return Sample{{Type: wire.IntToken, N: n}}
	case constant.Float:
		f, _ := constant.Float64Val(value)
		return Sample{{Type: wire.FloatToken, N: math.Float64bits(f)}}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if value := r.values[e.Name]; value != nil {
			return r.tokens(value)
		}
	case *ast.KeyValueExpr:
		if _, isField := e.Key.(*ast.Ident); !isField || !slices.Contains([]string{"name", "desc", "description"}, e.Key.(*ast.Ident).Name) {
			return r.tokens(e.Value)
		}
	case *ast.UnaryExpr:
		return r.tokens(e.X)
	case *ast.CallExpr: // a conversion, or something like strings.NewReader
		sample := r.row(e.Args)
		if len(sample) == 1 && callee(e) == "DecodeString" {
			if data, err := hex.DecodeString(string(sample[0].Text)); err == nil {
				sample[0].Text = data
			}
		}
		return sample
	case *ast.CompositeLit:
		return r.composite(e)
	}
	return nil
}

func (r reader) composite(lit *ast.CompositeLit) (sample Sample) {
	list, ok := lit.Type.(*ast.ArrayType)
	if !ok || list.Len != nil {
		return r.row(lit.Elts)
	}
	if element, ok := list.Elt.(*ast.Ident); ok && (element.Name == "byte" || element.Name == "uint8") {
		var text []byte
		for _, e := range lit.Elts {
			b, _ := constant.Uint64Val(constant.ToInt(r.constant(e)))
			text = append(text, byte(b))
		}
		return Sample{{Type: wire.TextToken, Text: text}}
	}
	for _, e := range lit.Elts[:min(len(lit.Elts), maxTokens)] {
		sample = append(append(sample, wire.Token{Type: wire.ElementToken}), r.tokens(e)...)
	}
	return append(sample, wire.Token{Type: wire.EndToken})
}

// constant folds literals, signs and sums. The result may be unknown.
func (r reader) constant(e ast.Expr) constant.Value {
	isNumber := func(v constant.Value) bool { return v.Kind() == constant.Int || v.Kind() == constant.Float }
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.UnaryExpr:
		if x := r.constant(e.X); e.Op == token.SUB && isNumber(x) {
			return constant.UnaryOp(e.Op, x, 0)
		}
	case *ast.BinaryExpr:
		x, y := r.constant(e.X), r.constant(e.Y)
		if by, ok := constant.Uint64Val(constant.ToInt(y)); e.Op == token.SHL && x.Kind() == constant.Int && ok && by <= 64 {
			return constant.Shift(x, e.Op, uint(by))
		}
		numbers, texts := isNumber(x) && isNumber(y), x.Kind() == constant.String && y.Kind() == constant.String
		if numbers && slices.Contains([]token.Token{token.ADD, token.SUB, token.MUL}, e.Op) || texts && e.Op == token.ADD {
			return constant.BinaryOp(x, e.Op, y)
		}
	}
	return constant.MakeUnknown()
}
