package codegen

import (
	"fmt"
	"go/token"
	"go/types"
	"math"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
)

// How tightly code binds.
const (
	additive       = 4
	multiplicative = 5
	unary          = token.UnaryPrec
	tightest       = token.HighestPrec
)

// expr writes t as a value of the type want.
func (e *emitter) expr(t *b.Term, want types.Type) jen.Code {
	code, _ := e.operand(t, want)
	return code
}

// operand is expr, and also says how tightly the code binds.
func (e *emitter) operand(t *b.Term, want types.Type) (code jen.Code, precedence int) {
	switch {
	case t.Op == b.Zero:
		return e.zero(want), tightest
	case t.Op == b.Const:
		return e.constant(t, want)
	case t.Op == b.Convert && b.TypeOf(want) == t.Type:
		return e.operand(t.Args[0], want)
	}
	own := e.natural(t, want)
	if !types.Identical(own, want) {
		return e.convert(want, e.expr(t, own)), tightest
	}
	if t.Root() != nil {
		return e.read(t), tightest
	}
	if t.Op == b.Convert {
		return e.operand(t.Args[0], own)
	}
	if t.Op >= b.BitLen {
		name := map[b.Op]string{b.BitLen: "Len64", b.TrailingZeros: "TrailingZeros64", b.OnesCount: "OnesCount64"}[t.Op]
		return jen.Qual("math/bits", name).Call(e.expr(t.Args[0], types.Typ[types.Uint64])), tightest
	}
	return e.arithmetic(t, own)
}

func (e *emitter) arithmetic(t *b.Term, own types.Type) (code jen.Code, precedence int) {
	op, x, y := t.Op, t.Args[0], t.Args[1]
	precedence = multiplicative
	if op == b.Sum || op == b.Sub || op == b.Or || op == b.Xor {
		precedence = additive
	}
	side := func(t *b.Term, typ types.Type, least int) jen.Code {
		code, precedence := e.operand(t, typ)
		if precedence < least {
			return jen.Parens(code)
		}
		return code
	}
	switch {
	case op == b.Sub && x.Op == b.Const && x.Bits == 0:
		return jen.Op("-").Add(side(y, own, tightest)), unary
	case op == b.Sum && y.Op == b.Const && y.Magnitude() < 0 && y.Type.Fits(b.Float(-y.Magnitude())):
		op, y = b.Sub, b.New(b.Sub, y.Type, b.ZeroOf(y.Type), y)
	case op == b.Shl || op == b.Shr:
		left := side(x, own, precedence)
		if x.Op == b.Const {
			left = e.convert(own, left)
		}
		if y.Op == b.Const {
			return jen.Add(left).Op(op.Operator()).Id(fmt.Sprint(min(y.Bits, uint64(t.Type.Width-1)))), precedence
		}
		return jen.Add(left).Op(op.Operator()).Add(side(y, e.natural(y, nil), tightest)), precedence
	}
	return jen.Add(side(x, own, precedence)).Op(op.Operator()).Add(side(y, own, precedence+1)), precedence
}

// natural returns the type in which t is computed: that of its subjects if
// they agree with it, or else preferred, or else a basic one.
func (e *emitter) natural(t *b.Term, preferred types.Type) types.Type {
	if t.Root() != nil {
		p, _ := e.locate(t)
		return p.typ
	}
	if t.Op >= b.BitLen {
		return intType
	}
	// An int has only 32 bits on some machines.
	large := t.Find(needs64Bits) != nil
	if preferred != nil && b.TypeOf(preferred) == t.Type && !(large && sized(preferred)) {
		return preferred
	}
	for _, subject := range t.Subjects() {
		if p, _ := e.locate(subject); subject.Type == t.Type && !(large && sized(p.typ)) && e.checkAccessible(e.target.file, p.typ) == nil {
			return p.typ
		}
	}
	return basicOf(t.Type)
}

// needs64Bits reports whether go vet or the compiler would refuse t in a 32-bit type.
func needs64Bits(t *b.Term) bool {
	if t.Op == b.Shl || t.Op == b.Shr {
		return t.Args[1].Op == b.Const && t.Args[1].Bits >= 32
	}
	return t.Op == b.Const && !portable(t)
}

// portable reports whether the constant c fits an int on every machine.
func portable(c *b.Term) bool {
	return !c.Type.Integer() || c.Magnitude() >= math.MinInt32 && c.Magnitude() <= math.MaxInt32
}

func (e *emitter) convert(to types.Type, code jen.Code) jen.Code {
	if b.IsPointer(to) {
		return jen.Parens(e.spell(to)).Call(code)
	}
	return e.spell(to).Call(code)
}

func (e *emitter) zero(t types.Type) jen.Code {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return e.spell(t).Values()
	}
	return jen.Nil()
}

// read writes the value of a subject.
func (e *emitter) read(t *b.Term) jen.Code {
	p, _ := e.locate(t)
	if p.code != nil {
		return p.code
	}
	// A word, or a rune, in text.
	seq, at := e.text(t.Args[0]), e.expr(t.Args[1], intType)
	name := "WordLE"
	if t.Bits == b.BigEndian {
		name = "WordBE"
	}
	return e.prop(name).Types(e.spell(p.typ)).Call(seq, at)
}

// text writes a subject that is text as a string or a slice.
func (e *emitter) text(t *b.Term) jen.Code {
	p, _ := e.locate(t)
	if b.TypeOf(p.typ).Kind == b.ArrayKind {
		return p.primary().Index(jen.Op(":"))
	}
	return p.code
}

// A notation is the way in which a step's constants are best read.
type notation uint8

const (
	decimal notation = iota
	hexadecimal
	characters
)

func notationFor(step b.Step) notation {
	switch x := step.Subject; {
	case step.Verb == b.Bits || x.Op == b.Word:
		return hexadecimal
	case x.Op == b.Elem && x.Args[0].Type.Textual() || x.Type == b.RuneType && step.Verb == b.OneOf:
		return characters
	}
	return decimal
}

func (e *emitter) constant(c *b.Term, want types.Type) (code jen.Code, precedence int) {
	kind := b.TypeOf(want)
	if member := e.member(want, c); member != nil {
		return e.object(member), tightest
	}
	if c.Type.Kind == b.StringKind && kind.Kind != b.StringKind {
		return e.convert(want, jen.Id(c.Literal())), tightest
	}
	if kind.Number() {
		c = b.New(b.Convert, kind, c)
	}
	low, high := kind.Limits(kind)
	switch {
	case c.Op != b.Const:
		return jen.Lit(0), tightest
	case kind.Kind == b.FloatKind && !finite(c.Magnitude()):
		return e.convert(want, jen.Qual("math", "Inf").Call(jen.Lit(int(math.Copysign(1, c.Magnitude()))))), tightest
	case sized(want) && kind.Kind == b.SignedKind && c.Is(low):
		return jen.Qual("math", "MinInt"), tightest
	case sized(want) && kind.Kind == b.SignedKind && c.Is(high):
		return jen.Qual("math", "MaxInt"), tightest
	case sized(want) && c.Is(high):
		return jen.Qual("math", "MaxUint"), tightest
	case sized(want) && !portable(c):
		// Not a constant, so that it compiles where it does not fit.
		return e.prop("Truncate").Types(e.spell(want)).Call(e.convert(basicOf(kind), jen.Id(c.Literal()))), tightest
	}
	switch n := c.Bits; {
	case !kind.Integer() || c.Magnitude() < 0:
	case e.notation == characters && legible(n) && (kind == b.ByteType || kind == b.RuneType):
		return jen.Id(strconv.QuoteRune(rune(n))), tightest
	case e.notation != decimal && n > 9 && (kind.Kind == b.UnsignedKind || kind == b.RuneType):
		return jen.Id(fmt.Sprintf("%#02x", n)), tightest
	}
	if strings.ContainsAny(c.Literal(), "-<") { // such as 1<<31 - 1
		return jen.Id(c.Literal()), additive
	}
	return jen.Id(c.Literal()), tightest
}

func finite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

// legible reports whether the character n reads better between quotes than as a number.
func legible(n uint64) bool { return ' ' <= n && n <= '~' || n == '\n' || n == '\t' || n == '\r' }
