package codegen

import (
	"go/types"
	"strings"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
)

// An emitter writes the code that reads and sets the inputs of one target.
type emitter struct {
	*Suite
	target *target
	// receiver, if set, stands for input 0, as it does in a gauge.
	receiver jen.Code
	// parameters names the inputs, by index, in a function that generators share.
	parameters map[int]string

	lines    []jen.Code
	notation notation
	// indexes holds the variable that picks an element of a sequence, by the sequence's hash.
	indexes map[uint64]string
	// grown holds the length that a sequence is known to have at least.
	grown map[uint64]int64
	// accesses holds what accessTo found, by the subject's hash.
	accesses map[uint64]access
}

// onReceiver returns an emitter that sees only the receiver of t, under the given name.
func (s *Suite) onReceiver(t *target, name string) *emitter {
	return &emitter{Suite: s, target: t, receiver: jen.Id(name)}
}

// An operand is a subject as generated code sees it.
type operand struct {
	code jen.Code
	typ  types.Type
	// open is set if the generator may assign to it, and inner if to its parts.
	open, inner bool
	starred     bool // code is *x
}

// primary returns code that a selector or an index can follow.
func (p operand) primary() *jen.Statement {
	if p.starred {
		return jen.Parens(p.code)
	}
	return jen.Add(p.code)
}

func (e *emitter) scope() b.Scope {
	return b.Scope{
		CanRead:    func(t *b.Term) bool { return e.accessTo(t).read },
		CanSet:     func(t *b.Term) bool { return e.accessTo(t).set },
		InputNames: e.target.inputNames(),
	}
}

// An access says what generated code can do with a subject.
type access struct{ read, set bool }

// accessTo remembers its answers, since the solver asks about the same few subjects at every boundary.
func (e *emitter) accessTo(t *b.Term) access {
	a, known := e.accesses[t.Hash]
	if !known {
		p, ok := e.locate(t)
		if a = (access{ok, ok && p.open}); e.accesses == nil {
			e.accesses = map[uint64]access{}
		}
		e.accesses[t.Hash] = a
	}
	return a
}

// locate finds the subject t among the target's inputs.
func (e *emitter) locate(t *b.Term) (operand, bool) {
	if t.Op == b.Input {
		return e.locateInput(int(t.Bits))
	}
	if t.Root() == nil {
		return operand{}, false
	}
	outer, ok := e.locate(t.Args[0])
	if !ok {
		return operand{}, false
	}
	var p operand
	switch t.Op {
	case b.Deref:
		p, ok = e.locateDeref(outer)
	case b.Field:
		p, ok = e.locateField(outer, t)
	case b.Len, b.Cap:
		p, ok = e.locateLength(outer, t.Op)
	default:
		p, ok = e.locateElem(outer, t)
	}
	// A generic function was summarised without knowing its types.
	if ok && t.Type.Number() && t.Op != b.Word && t.Type != b.RuneType && b.TypeOf(p.typ) != t.Type {
		return operand{}, false
	}
	return p, ok
}

// classify returns an operand whose parts are open if its type allows that.
func (e *emitter) classify(code jen.Code, typ types.Type, open bool) operand {
	p := operand{code: code, typ: typ, open: open, inner: open}
	if e.supplierOf(typ, e.target.file) != nil {
		p.open, p.inner = false, false
	} else if e.knownClass(typ, e.target.file).closed || b.TypeName(b.Pointee(typ)) == "net.IPNet" || isHTTPMessage(typ) {
		p.inner = false
	}
	return p
}

func (e *emitter) locateInput(i int) (operand, bool) {
	t := e.target
	switch {
	case i >= len(t.fields):
		return operand{}, false
	case e.receiver != nil:
		held, ok := operand{code: e.receiver, typ: t.fields[0]}, true
		if b.IsPointer(t.member.Type) && !b.IsPointer(held.typ) { // the method takes by value what the machine points to
			held, ok = e.locateDeref(operand{code: e.receiver, typ: types.NewPointer(held.typ)})
		}
		return held, ok && i == 0
	}
	code := e.input(t, i)
	if name, ok := e.parameters[i]; ok {
		code = jen.Id(name)
	}
	return e.classify(code, t.fields[i], t.valuesFor(i) == nil && (i > 0 || t.member == nil)), true
}

func (e *emitter) locateDeref(outer operand) (operand, bool) {
	pointer, ok := outer.typ.Underlying().(*types.Pointer)
	if !ok {
		// The analysis takes a struct whose methods it cannot see for a pointer to one.
		return outer, isStruct(outer.typ)
	}
	p := outer
	p.typ, p.open = pointer.Elem(), outer.inner && !isStruct(pointer.Elem())
	if !b.Is[*types.Struct](p.typ) { // a selector follows the pointer by itself
		p.code, p.starred = jen.Op("*").Add(outer.code), true
	}
	return p, true
}

func (e *emitter) locateField(outer operand, t *b.Term) (operand, bool) {
	name, isCall := strings.CutSuffix(t.Text, "()")
	obj, path, _ := types.LookupFieldOrMethod(outer.typ, true, e.pkg.Types, name)
	if obj == nil || len(path) != 1 || !e.sees(e.target.file, obj) {
		return operand{}, false
	}
	code := outer.primary().Dot(name)
	if method, ok := obj.(*types.Func); ok {
		results := method.Signature().Results()
		if !isCall || results.Len() != 1 {
			return operand{}, false
		}
		return operand{code: code.Call(), typ: results.At(0).Type()}, true
	}
	open := obj.Exported() || e.knownClass(outer.typ, e.target.file).private
	return e.classify(code, obj.Type(), open && outer.inner), !isCall
}

func (e *emitter) locateLength(outer operand, op b.Op) (operand, bool) {
	p := operand{typ: intType}
	switch outer.typ.Underlying().(type) {
	case *types.Slice, *types.Chan:
	case *types.Map, *types.Basic:
		if op == b.Cap || b.TypeOf(outer.typ).Number() {
			return p, false
		}
	default:
		return p, false
	}
	if op == b.Cap {
		p.code = jen.Cap(outer.code)
		return p, !e.declared["cap"]
	}
	_, isChan := outer.typ.Underlying().(*types.Chan)
	p.code, p.open = e.builtin("len").Call(outer.code), outer.open && outer.inner && !isChan && !e.isEnum(outer.typ)
	return p, true
}

func (e *emitter) locateElem(outer operand, t *b.Term) (operand, bool) {
	index := t.Args[1]
	kind := b.TypeOf(outer.typ)
	if !kind.Sequence() || outOfReach(t, kind) || index.Op != b.Any && !e.scope().States(index) {
		return operand{}, false
	}
	at := jen.Code(jen.Id(e.indexes[t.Args[0].Hash]))
	if index.Op != b.Any {
		at = e.expr(index, intType)
	} else if e.receiver != nil || !outer.inner {
		return operand{}, false
	}
	if holdsBytes(outer.typ) {
		p := operand{typ: basicOf(t.Type), open: outer.open && outer.inner && !e.isEnum(outer.typ)}
		if t.Op == b.Elem && t.Type == b.ByteType {
			p.code = outer.primary().Index(at)
		}
		return p, index.Op != b.Any && t.Type.Integer()
	}
	container, ok := outer.typ.Underlying().(interface{ Elem() types.Type })
	if !ok || t.Op == b.Word {
		return operand{}, false
	}
	return e.classify(outer.primary().Index(at), container.Elem(), outer.inner), true
}

// outOfReach reports whether elem has a constant index that a sequence of the given kind cannot, or should not, have.
func outOfReach(elem *b.Term, kind b.Type) bool {
	first, constant := elem.Args[1].Int64()
	last := first
	if kind.Textual() { // a word takes several bytes
		last += max(int64(elem.Type.Width/8)-1, 0)
	}
	return constant && (first < 0 || first > 1<<20 || kind.Kind == b.ArrayKind && last >= kind.Count)
}
