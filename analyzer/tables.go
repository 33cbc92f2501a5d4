package analyzer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/randgen/randgen/analyzer/internal/summarise"
)

// getLimits returns the limits of the summaries of the package.
func (u *Unit) getLimits() summarise.Limits {
	if u.IsThirdParty {
		return summarise.ThirdPartyLimits
	}
	return summarise.DefaultLimits
}

// ShortenTables removes rows from the literals of constant data that are too long for a summary to hold.
// It keeps their types and lengths, so the facts are as without it. A driver that owns the syntax of a
// dependency calls it before type checking, which generated tables of 100,000 rows would dominate.
func (u *Unit) ShortenTables() {
	for _, file := range u.Files {
		ast.Inspect(file, func(node ast.Node) bool {
			table, isLiteral := node.(*ast.CompositeLit)
			if !isLiteral {
				return true
			}
			switch typ := table.Type.(type) {
			case *ast.ArrayType:
				if len(table.Elts) > u.getLimits().ArrayLength && areConstantData(table.Elts, typ.Elt) {
					table.Elts = shortenRows(table.Elts)
				}
			case *ast.MapType:
				if len(table.Elts) > summarise.MaxMapLength && areConstantData(table.Elts, typ.Value) {
					table.Elts = shortenEntries(table.Elts)
				}
			}
			return true
		})
	}
}

// areConstantData reports whether the rows of a table are made of literals alone, and so hold no code and no variable's address.
func areConstantData(rows []ast.Expr, rowType ast.Expr) bool {
	for _, row := range rows {
		if pair, hasKey := row.(*ast.KeyValueExpr); hasKey {
			// The key of a field is a name. That of a row could be a variable or a function.
			if _, isName := pair.Key.(*ast.Ident); (!isName || rowType != nil) && evaluateLiteral(pair.Key).Kind() == constant.Unknown {
				return false
			}
			row = pair.Value
		}
		switch row := row.(type) {
		case *ast.BasicLit:
		case *ast.CompositeLit:
			// Any other type may be converted to an interface, or be the only use of an import.
			isPlain := row.Type == nil || isByteArray(row.Type) || rowType != nil && types.ExprString(row.Type) == types.ExprString(rowType)
			if !isPlain || !areConstantData(row.Elts, nil) {
				return false
			}
		default:
			if evaluateLiteral(row).Kind() == constant.Unknown {
				return false
			}
		}
	}
	return true
}

// isByteArray reports whether typ is of the form [3]byte or []byte.
func isByteArray(typ ast.Expr) bool {
	array, isArray := typ.(*ast.ArrayType)
	if !isArray {
		return false
	}
	_, hasLiteralLength := array.Len.(*ast.BasicLit)
	return (hasLiteralLength || array.Len == nil) && types.ExprString(array.Elt) == "byte"
}

// shortenRows returns, each under its index, the rows of an array or a slice that a sample needs, and the one that decides the length.
func shortenRows(rows []ast.Expr) (kept []ast.Expr) {
	var last *ast.KeyValueExpr // unless it is kept
	sample := newFieldSample()
	index, maxIndex := int64(-1), int64(-1)
	for _, row := range rows {
		index++
		if pair, hasKey := row.(*ast.KeyValueExpr); hasKey {
			key, isExact := constant.Int64Val(constant.ToInt(evaluateLiteral(pair.Key)))
			if !isExact {
				return rows
			}
			index = key
			row = pair.Value
		}
		keyed := &ast.KeyValueExpr{Key: &ast.BasicLit{ValuePos: row.Pos(), Kind: token.INT, Value: strconv.FormatInt(index, 10)}, Value: row}
		if sample.add(row) {
			kept = append(kept, keyed)
			keyed = nil
		}
		if index > maxIndex {
			maxIndex = index
			last = keyed
		}
	}
	if last != nil {
		kept = append(kept, last)
	}
	return kept
}

// shortenEntries returns the entries of a map that a sample needs, and enough others for it to stay too long.
func shortenEntries(entries []ast.Expr) (kept []ast.Expr) {
	sample := newFieldSample()
	for index, entry := range entries {
		pair, hasKey := entry.(*ast.KeyValueExpr)
		if !hasKey || sample.add(pair.Value) || index <= summarise.MaxMapLength {
			kept = append(kept, entry)
		}
	}
	return kept
}

// A fieldSample is a node in the tree of the fields of a table's rows. It holds up to two values of
// its field, so that the rows which add to it name every field, and show whether it is constant.
type fieldSample struct {
	values []string
	fields map[string]*fieldSample // by name or position
}

func newFieldSample() *fieldSample { return &fieldSample{fields: map[string]*fieldSample{}} }

// add reports whether value adds to the sample.
func (s *fieldSample) add(value ast.Expr) (isNew bool) {
	literal, isComposite := value.(*ast.CompositeLit)
	if !isComposite {
		if len(s.values) == 2 {
			return false
		}
		text := evaluateLiteral(value).ExactString()
		if isNew = !slices.Contains(s.values, text); isNew {
			s.values = append(s.values, text)
		}
		return isNew
	}
	for position, element := range literal.Elts {
		name := strconv.Itoa(position)
		if pair, hasKey := element.(*ast.KeyValueExpr); hasKey {
			name = types.ExprString(pair.Key)
			element = pair.Value
		}
		if s.fields[name] == nil {
			s.fields[name] = newFieldSample()
			isNew = true
		}
		isNew = s.fields[name].add(element) || isNew
	}
	return isNew
}

// evaluateLiteral returns the value of a literal, its negation or the difference of two integer literals, or else an unknown value.
func evaluateLiteral(x ast.Expr) constant.Value {
	switch x := x.(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(x.Value, x.Kind, 0)
	case *ast.UnaryExpr:
		if operand := evaluateLiteral(x.X); x.Op == token.SUB && operand.Kind() != constant.String {
			return constant.UnaryOp(x.Op, operand, 0)
		}
	case *ast.BinaryExpr:
		if x.Op == token.SUB {
			return constant.BinaryOp(constant.ToInt(evaluateLiteral(x.X)), x.Op, constant.ToInt(evaluateLiteral(x.Y)))
		}
	}
	return constant.MakeUnknown()
}
