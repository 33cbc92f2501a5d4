package faults

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// An expr is a value on one path through a function. Unlike a boundaries.Term
// it is never simplified or approximated, so evaluating it is running the code.
// Equal exprs are one pointer, except for comparisons, which remember their source.
type expr struct {
	shape
	args []*expr
	// atoms are the variables that its number depends on.
	atoms []*expr
	size  int

	freedom freedom // of a variable
	source  site    // of a comparison
}

// A shape is what tells exprs apart, along with their arguments.
type shape struct {
	op   op
	tok  token.Token
	kind kind
	// bits is a constant (sign-extended, or the bits of a float64), or tells two exprs apart.
	bits int64
	// of is a field's *types.Var, a string's text, or the ssa.Value that an expr stands for.
	of any
}

type op uint8

// The operations, each with its arguments.
const (
	constant   op = iota
	arithmetic    // x, y; LSS and GTR are min and max
	comparison    // x, y
	conversion    // x

	// These are the variables, whose values a witness chooses.
	input   // a parameter, or a global's address
	length  // sequence
	content // place, for a load; bits tells what may have written it last
	test    // operands: an outcome that their lengths do not settle
	counter // the rounds that a loop has made
	result  // operands of something that is not understood
	carried // a value that a loop has changed in some way

	zero
	nonNil
	object  // a new variable or array
	field   // struct or pointer
	element // sequence, index
	view    // sequence, offset, length; bits is 1 if it may have spare capacity
	tuple   // members
	closure // captured variables
)

// freedom says how sure we are that a variable can take the value that a witness gives it.
type freedom uint8

const (
	opaque freedom = iota // computed by code that was not followed
	held                  // the package's own state or argument, which may obey invariants
	open                  // any caller can choose it
)

// A kind describes a number. A boolean is an unsigned bit, and other types have no bits.
type kind struct {
	width         uint8
	signed, float bool
}

var boolKind = kind{width: 1}

func (w *walker) kindOf(t types.Type) kind {
	basic, ok := t.Underlying().(*types.Basic)
	switch {
	case !ok:
		return kind{}
	case basic.Info()&types.IsBoolean != 0:
		return boolKind
	case basic.Info()&(types.IsInteger|types.IsFloat) == 0:
		return kind{}
	}
	return kind{
		width:  uint8(8 * w.Sizes.Sizeof(types.Default(basic))),
		signed: basic.Info()&types.IsUnsigned == 0,
		float:  basic.Info()&types.IsFloat != 0,
	}
}

// maxSize bounds an expr, since sharing lets one double with every instruction.
const maxSize = 64

type exprKey struct {
	shape
	args [3]*expr
}

// intern returns the one expr with a shape and at most three arguments.
func (w *walker) intern(s shape, args ...*expr) *expr {
	key := exprKey{shape: s}
	copy(key.args[:], args)
	if w.exprs[key] == nil {
		w.exprs[key] = build(s, args...)
	}
	return w.exprs[key]
}

func build(s shape, args ...*expr) *expr {
	e := &expr{shape: s, args: args, size: 1}
	switch {
	case s.op >= input && s.op <= carried:
		e.atoms = []*expr{e}
	case s.op < input:
		for _, arg := range args {
			e.size += arg.size
			e.atoms = union(e.atoms, arg.atoms)
		}
	}
	return e
}

func (w *walker) variable(s shape, f freedom, args ...*expr) *expr {
	e := w.intern(s, args...)
	e.freedom = f
	return e
}

// unknown returns a new variable that is computed from args.
func unknown(k kind, f freedom, args ...*expr) *expr {
	e := build(shape{op: result, kind: k}, args...)
	e.freedom = f
	return e
}

func (w *walker) number(k kind, bits int64) *expr { return w.intern(shape{kind: k, bits: bits}) }

func (w *walker) int(n int64) *expr { return w.number(w.intKind, n) }

func (e *expr) isNumber() bool { return e.op == constant && e.kind.width > 0 }

func (e *expr) is(n int64) bool { return e.isNumber() && e.bits == n }

// compute returns a number, folded if it is constant.
func (w *walker) compute(s shape, args ...*expr) *expr {
	if slices.ContainsFunc(args, func(arg *expr) bool { return arg.kind.width == 0 || arg.size > maxSize }) {
		return unknown(s.kind, opaque, args...)
	}
	var e *expr
	if s.op == comparison {
		e = build(s, args...)
	} else {
		e = w.intern(s, args...)
	}
	if len(e.atoms) > 0 {
		return e
	}
	if bits, ok := model(nil).eval(e); ok {
		return w.number(s.kind, bits)
	}
	return unknown(s.kind, opaque)
}

func (w *walker) arithmetic(tok token.Token, x, y *expr) *expr {
	switch {
	case y.is(0) && (tok == token.ADD || tok == token.SUB):
		return x
	case x.is(0) && tok == token.ADD:
		return y
	}
	return w.compute(shape{op: arithmetic, tok: tok, kind: x.kind}, x, y)
}

func (w *walker) compare(tok token.Token, x, y *expr) *expr {
	return w.compute(shape{op: comparison, tok: tok, kind: boolKind}, x, y)
}

func (w *walker) convert(k kind, x *expr) *expr {
	if x.kind == k {
		return x
	}
	return w.compute(shape{op: conversion, kind: k}, x)
}

var opposite = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LSS: token.GEQ, token.GEQ: token.LSS,
	token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// not negates a condition. That ignores NaN, which no witness holds.
func (w *walker) not(cond *expr) *expr {
	if cond.op != comparison {
		return w.compare(token.EQL, cond, w.number(boolKind, 0))
	}
	negated := *cond
	negated.tok = opposite[cond.tok]
	return &negated
}

// bare returns e without the conversions around it.
func (e *expr) bare() *expr {
	for e.op == conversion && !e.kind.float && !e.args[0].kind.float {
		e = e.args[0]
	}
	return e
}

// same reports whether two numbers are written alike, but for their types.
func same(a, b *expr) bool {
	a, b = a.bare(), b.bare()
	return a == b || a.isNumber() && b.is(a.bits)
}

// root returns the variable or object of which e is a part, or that e is loaded from.
func (e *expr) root() *expr {
	for e.isPart() {
		e = e.args[0]
	}
	return e
}

// isField reports whether e is loaded from a field.
func (e *expr) isField() bool { return e.op == content && e.args[0].op == field }

func (e *expr) isPart() bool {
	return e.op == field || e.op == element || e.op == view || e.op == content || e.op == length
}

// A site is an instruction in one call of its function.
type site struct {
	frame *frame
	instr ssa.Instruction
}

func union(a, b []*expr) []*expr {
	if len(a) == 0 {
		return b
	}
	for _, e := range b {
		if !slices.Contains(a, e) {
			a = append(slices.Clip(a), e)
		}
	}
	return a
}

func overlap(a, b []*expr) bool {
	return slices.ContainsFunc(a, func(e *expr) bool { return slices.Contains(b, e) })
}

func subset(a, b []*expr) bool {
	return !slices.ContainsFunc(a, func(e *expr) bool { return !slices.Contains(b, e) })
}
