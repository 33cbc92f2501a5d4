package codegen

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
)

// steps returns the statements for a list of steps.
func (e *emitter) steps(steps []b.Step) []jen.Code {
	e.lines, e.indexes, e.grown = nil, map[uint64]string{}, map[uint64]int64{}
	for _, step := range steps {
		for _, t := range slices.Concat([]*b.Term{step.Subject}, step.Values, step.Params) {
			if t != nil {
				e.pickElements(t)
			}
		}
		e.step(step)
	}
	return e.lines
}

// admitting returns the statements for steps that make drawn values valid
// while keeping as much of them as they can.
func (e *emitter) admitting(steps []b.Step) (lines []jen.Code) {
	for _, step := range steps {
		p, _ := e.locate(step.Subject)
		switch {
		case step.Subject.Mentions(b.New(b.Any, b.IntType)):
			lines = append(lines, e.always(step)...)
		case step.Verb == b.Put && step.Params[0].Is(b.Int(0)) && b.TypeOf(p.typ).Kind != b.ArrayKind && !capsLength(steps, step.Subject):
			lines = append(lines, jen.Add(p.code).Op("=").Add(e.prop("Prepend").Call(p.code, e.oneOf(types.Typ[types.String], step.Values))))
		default:
			lines = append(lines, e.steps([]b.Step{step})...)
		}
	}
	return lines
}

func capsLength(steps []b.Step, seq *b.Term) bool {
	return slices.ContainsFunc(steps, func(s b.Step) bool {
		return s.Subject.Is(b.Length(seq)) && (s.Verb != b.Within || s.Params[1] != nil)
	})
}

// always returns the statements for a step that must hold of every element.
func (e *emitter) always(step b.Step) []jen.Code {
	e.lines, e.indexes, e.grown = nil, map[uint64]string{}, map[uint64]int64{}
	var sequences []*b.Term
	for t := step.Subject; t.Op != b.Input; t = t.Args[0] {
		if t.Op == b.Elem && t.Args[1].Op == b.Any {
			e.indexes[t.Args[0].Hash] = e.indexName()
			sequences = append(sequences, t.Args[0])
		}
	}
	e.pickElements(step.Subject)
	e.step(step)
	for _, seq := range sequences {
		e.lines = []jen.Code{jen.For(jen.Id(e.indexes[seq.Hash]).Op(":=").Range().Add(e.read(seq))).Block(e.lines...)}
	}
	return e.lines
}

func (e *emitter) indexName() string {
	if n := len(e.indexes); n >= 3 {
		return e.local(fmt.Sprint("i", n))
	}
	return e.local(string("ijk"[len(e.indexes)]))
}

// pickElements makes sure that the elements which t mentions exist.
func (e *emitter) pickElements(t *b.Term) {
	for _, arg := range t.Args {
		e.pickElements(arg)
	}
	if t.Op != b.Elem || t.Root() == nil {
		return
	}
	seq, index := t.Args[0], t.Args[1]
	p, _ := e.locate(seq)
	if _, done := e.indexes[seq.Hash]; done || holdsBytes(p.typ) {
		return
	}
	canGrow := p.open && p.inner && b.TypeOf(p.typ).Kind == b.SliceKind
	if n, constant := index.Int64(); canGrow && (constant || index.Op == b.Any) && e.grown[seq.Hash] <= n {
		e.grown[seq.Hash] = n + 1
		e.emit(p.code, e.call("Grow", p.code, jen.Lit(int(n)+1)))
	}
	if index.Op == b.Any {
		name := e.indexName()
		e.indexes[seq.Hash] = name
		e.lines = append(e.lines, jen.Id(name).Op(":=").Add(e.call("Index", e.builtin("len").Call(p.code))))
	}
}

func (e *emitter) emit(destination, value jen.Code) {
	e.lines = append(e.lines, jen.Add(destination).Op("=").Add(value))
}

// call calls a function of the runtime with the source and args.
func (e *emitter) call(name string, args ...jen.Code) *jen.Statement {
	return e.prop(name).Add(wrapped(append([]jen.Code{e.source()}, args...)...))
}

// typed is call for a function whose result has the type of its operands.
func (e *emitter) typed(name string, typ types.Type, operands ...*b.Term) jen.Code {
	args := []jen.Code{e.source()}
	inferred := false
	for _, t := range operands {
		args = append(args, e.expr(t, typ))
		inferred = inferred || t.Op != b.Const && t.Op != b.Zero || e.member(typ, t) != nil
	}
	callee := e.prop(name)
	if !inferred && !types.Identical(typ, intType) && !types.Identical(typ, types.Typ[types.String]) {
		callee.Types(e.spell(typ))
	}
	return callee.Add(wrapped(args...))
}

func (e *emitter) oneOf(typ types.Type, values []*b.Term) jen.Code {
	if len(values) == 1 {
		return e.expr(values[0], typ)
	}
	return e.typed("OneOf", typ, values...)
}

func (e *emitter) step(step b.Step) {
	e.notation = notationFor(step)
	defer func() { e.notation = decimal }()
	switch p, _ := e.locate(step.Subject); {
	case step.Subject.Op == b.Len:
		e.setLength(step, p)
	case e.inText(step.Subject):
		e.setInText(step, p.typ)
	case isByteArray(p.typ) && step.Verb != b.Like && len(step.Values) > 0 && step.Values[0].Op == b.Const:
		bytes := operand{code: e.text(step.Subject), typ: types.NewSlice(basicOf(b.ByteType))}
		e.lines = append(e.lines, jen.Copy(bytes.code, e.value(step, bytes)))
	default:
		e.emit(p.code, e.value(step, p))
	}
}

func (e *emitter) setLength(step b.Step, length operand) {
	seq, _ := e.locate(step.Subject.Args[0])
	key := step.Subject.Args[0].Hash
	delete(e.grown, key)
	if step.Verb == b.Within && step.Params[1] == nil {
		e.grown[key], _ = step.Params[0].Int64()
		e.emit(seq.code, e.call("Grow", seq.code, e.expr(step.Params[0], intType)))
		return
	}
	if step.Verb == b.Within {
		step.Params = []*b.Term{cmp.Or(step.Params[0], b.Int(0)), step.Params[1]}
	}
	e.emit(seq.code, e.call("Resize", seq.code, e.value(step, length)))
}

// setInText sets a byte, a word or a rune of the given type.
func (e *emitter) setInText(step b.Step, typ types.Type) {
	subject := step.Subject
	put, value := "PutByte", e.value(step, operand{typ: typ})
	untyped := step.Verb == b.OneOf && len(step.Values) == 1 && step.Values[0].Op == b.Const
	if untyped && subject.Op == b.Word {
		value = e.convert(typ, value) // its type gives its size
	}
	switch {
	case subject.Op == b.Word && subject.Bits == b.BigEndian:
		put = "PutBE"
	case subject.Op == b.Word:
		put = "PutLE"
	case subject.Type == b.RuneType && untyped:
		put, value = "Put", jen.Lit(string(rune(step.Values[0].Bits)))
	case subject.Type == b.RuneType:
		put, value = "Put", jen.String().Call(value)
	}
	text := e.text(subject.Args[0])
	changed := e.call(put, text, e.expr(subject.Args[1], intType), value)
	if seq, _ := e.locate(subject.Args[0]); isByteArray(seq.typ) {
		e.lines = append(e.lines, jen.Copy(text, changed))
	} else {
		e.emit(seq.code, changed)
	}
}

// inText reports whether subject is a byte, a word or a rune of some text.
func (e *emitter) inText(subject *b.Term) bool {
	if subject.Op != b.Elem && subject.Op != b.Word {
		return false
	}
	seq, _ := e.locate(subject.Args[0])
	return holdsBytes(seq.typ)
}

// value returns what a step makes of the value at p, whose code is nil if it cannot be read.
func (e *emitter) value(step b.Step, p operand) jen.Code {
	typ, text := p.typ, types.Typ[types.String]
	switch step.Verb {
	case b.Near:
		return e.typed("Near", typ, step.Values...)
	case b.Every, b.Bits:
		name := map[b.Verb]string{b.Every: "Every", b.Bits: "Bits"}[step.Verb]
		if len(step.Values) == 1 {
			return e.typed(name, typ, step.Params[0], step.Values[0])
		}
		return e.call(name, e.expr(step.Params[0], typ), e.oneOf(typ, step.Values))
	case b.Like:
		return e.call("Like", e.expr(step.Values[0], typ))
	case b.Within:
		return e.within(step.Params[0], step.Params[1], p)
	case b.Except:
		return e.call("Not", p.code, e.expr(step.Values[0], typ))
	case b.Limited:
		if limit, alone := step.Params[0], step.Params[1]; alone.Magnitude() > limit.Magnitude() {
			return e.call("LimitFactor", p.code, e.expr(limit, typ), e.expr(alone, intType))
		}
		return e.call("Limited", p.code, e.expr(step.Params[0], typ))
	case b.LimitLength:
		return e.call("Short", p.code, e.expr(step.Params[0], intType))
	case b.LimitCost:
		return e.call("Costly", p.code, e.expr(step.Params[0], typ))
	case b.Put:
		return e.call("Put", p.code, e.expr(step.Params[0], intType), e.oneOf(text, step.Values))
	case b.Suffix:
		return e.call("Append", p.code, e.oneOf(text, step.Values))
	case b.Insert:
		return e.call("Insert", p.code, e.oneOf(text, step.Values))
	case b.Cut:
		return e.call("Cut", p.code, e.expr(step.Params[0], intType))
	case b.PadBuffer:
		return e.call("Roomy", p.code)
	case b.Sorted:
		return e.prop("Sorted").Call(p.code)
	case b.Hold:
		return e.hold(step.Values, typ)
	}
	return e.oneOf(typ, step.Values)
}

func (e *emitter) within(low, high *b.Term, p operand) jen.Code {
	if p.code == nil {
		least, greatest := b.TypeOf(p.typ).Limits(b.TypeOf(p.typ))
		return e.typed("Between", p.typ, cmp.Or(low, least), cmp.Or(high, greatest))
	}
	kind := b.TypeOf(p.typ)
	switch {
	case high == nil:
		return e.call("AtLeast", p.code, e.expr(low, p.typ))
	case high.Op != b.Const && high.Type != kind && kind.Integer():
		// The bound may not be a value of the type.
		return e.call("Indexed", p.code, e.expr(cmp.Or(low, b.Int(0)), intType), e.expr(high, intType))
	case low == nil:
		return e.call("AtMost", p.code, e.expr(high, p.typ))
	}
	return e.call("Within", p.code, e.expr(low, p.typ), e.expr(high, p.typ))
}

func (e *emitter) hold(names []*b.Term, iface types.Type) jen.Code {
	var draws []jen.Code
	for _, name := range names {
		draws = append(draws, e.prop("Draw").Types(e.spell(e.typeNamed(name.Text))).Call(e.source()))
	}
	if len(draws) == 1 {
		return draws[0]
	}
	return e.prop("OneOf").Types(e.spell(iface)).Add(wrapped(append([]jen.Code{e.source()}, draws...)...))
}
