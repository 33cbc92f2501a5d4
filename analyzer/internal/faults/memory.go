package faults

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
)

// A write is the latest change to memory on a path, and leads to the earlier ones.
type write struct {
	earlier *write
	serial  int64
	// place is nil if code that was not followed may have written anywhere.
	place, value *expr
	typ          types.Type
	// locals is set if that includes the variables that no callee can reach.
	locals bool
}

// maxWrites bounds how far back a load looks.
const maxWrites = 100

func (w *walker) record(p *path, change write) {
	w.writes++
	change.earlier, change.serial = p.memory, w.writes
	p.memory = &change
}

// load returns the value of type t at a place.
func (w *walker) load(p *path, place *expr, t types.Type) *expr {
	last := p.memory
	for n := 0; last != nil; n, last = n+1, last.earlier {
		if value := w.within(last, place, t); value != nil {
			return value
		}
		if n == maxWrites || last.mayChange(place, t) {
			break
		}
	}
	root := place.root()
	if global, ok := place.of.(*ssa.Global); ok {
		if boundaries.IsError(t) {
			return w.intern(shape{op: nonNil}, place)
		}
		if n, ok := w.survey().tables[global]; ok {
			return w.view(w.variable(shape{op: content}, held, place), w.int(0), w.int(n), false)
		}
	}
	s := shape{op: content, kind: w.kindOf(t)}
	if last != nil {
		s.bits = last.serial
	}
	switch {
	case last != nil && last.place != nil:
		return w.variable(s, opaque, place)
	case place.op == element && last == nil:
		return w.variable(s, place.args[0].freedom, place)
	}
	return w.variable(s, min(root.freedom, held), place)
}

// within returns what a write left at a place that it covers, or nil.
func (w *walker) within(change *write, place *expr, t types.Type) *expr {
	if place == change.place {
		if k := w.kindOf(t); change.value.op == zero && k.width > 0 {
			return w.number(k, 0)
		}
		return change.value
	}
	if place.op != field {
		return nil
	}
	if whole := w.within(change, place.args[0], types.Typ[types.Invalid]); whole != nil {
		return w.member(whole, place.of.(*types.Var))
	}
	return nil
}

// member returns a field of a struct value.
func (w *walker) member(whole *expr, v *types.Var) *expr {
	k := w.kindOf(v.Type())
	switch {
	case whole.op != zero:
		return w.variable(shape{op: content, kind: k}, min(whole.freedom, held), w.intern(shape{op: field, of: v}, whole))
	case k.width > 0:
		return w.number(k, 0)
	}
	return whole
}

func (change *write) mayChange(place *expr, t types.Type) bool {
	if change.place == nil {
		return change.locals || !isLocal(base(place))
	}
	a, b := base(change.place), base(place)
	// A new object is reached only through what was loaded or computed since.
	unreached := a.op == object && b.op != content && b.op != result
	switch {
	case a != b && (unreached || isLocal(a) || isLocal(b)):
		return false
	case isAggregate(change.typ) || isAggregate(t):
		return true
	case !types.Identical(change.typ.Underlying(), t.Underlying()):
		return false
	case change.place.op == field && place.op == field:
		return change.place.of.(*types.Var).Origin() == place.of.(*types.Var).Origin()
	}
	// Only a bare pointer can point at either a field or an element.
	return change.place.op == place.op || change.place == a || place == b
}

// base returns the pointer or sequence that a place lies in.
func base(place *expr) *expr {
	for place.op == field || place.op == element {
		place = place.args[0]
	}
	return place
}

func isLocal(e *expr) bool {
	alloc, ok := e.of.(*ssa.Alloc)
	return ok && !alloc.Heap
}

func isAggregate(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return true
	}
	return false
}
