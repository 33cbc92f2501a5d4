package boundaries

import (
	"go/token"
	"math"
)

var arithmetic = map[token.Token]Op{
	token.ADD: Sum, token.SUB: Sub, token.MUL: Mul, token.QUO: Quo, token.REM: Rem,
	token.AND: And, token.OR: Or, token.XOR: Xor, token.SHL: Shl, token.SHR: Shr,
}

// Binary returns the term for a Go operator whose result has the type typ.
func Binary(op token.Token, typ Type, x, y *Term) *Term {
	switch op {
	case token.EQL:
		return Equal(x, y)
	case token.NEQ:
		return Negate(Equal(x, y))
	case token.LSS:
		return Less(x, y)
	case token.GTR:
		return Less(y, x)
	case token.LEQ:
		return Negate(Less(y, x))
	case token.GEQ:
		return Negate(Less(x, y))
	case token.LAND:
		return Select(x, y, falseTerm)
	case token.LOR:
		return Select(x, trueTerm, y)
	case token.AND_NOT:
		return New(And, typ, x, Unary(token.XOR, typ, y))
	}
	if !typ.Number() && typ.Kind != StringKind {
		return Opaque(typ, x, y)
	}
	return New(arithmetic[op], typ, x, y)
}

// Unary returns the term for one of the operators + - ^ and !.
func Unary(op token.Token, typ Type, x *Term) *Term {
	switch {
	case op == token.NOT:
		return Negate(x)
	case op == token.SUB && typ.Number():
		return New(Sub, typ, ZeroOf(typ), x)
	case op == token.XOR && typ.Integer():
		return New(Xor, typ, x, Numbered(Const, typ, fit(typ, math.MaxUint64)))
	case op == token.ADD:
		return x
	}
	return Opaque(typ, x)
}

// Select returns x where cond holds and y elsewhere.
func Select(cond, x, y *Term) *Term {
	if cond.Op == Const {
		if cond.Bits != 0 {
			return x
		}
		return y
	}
	return New(Choice, x.Type, New(When, x.Type, x, cond), New(When, x.Type, y, Negate(cond)))
}

// Length returns len(x).
func Length(x *Term) *Term { return New(Len, IntType, x) }

// Plus returns x+y as an int.
func Plus(x, y *Term) *Term {
	return New(Sum, IntType, New(Convert, IntType, x), New(Convert, IntType, y))
}

// Equal returns x == y.
func Equal(x, y *Term) *Term { return New(Eql, BoolType, x, y) }

// Less returns x < y.
func Less(x, y *Term) *Term { return New(Lss, BoolType, x, y) }

// Negate returns !x.
func Negate(x *Term) *Term { return New(Not, BoolType, x) }

// negates reports whether y is !x, or x is !y.
func negates(x, y *Term) bool {
	return x.Op == Not && x.Args[0].Is(y) || y.Op == Not && y.Args[0].Is(x)
}
