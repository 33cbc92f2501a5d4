package faults

import (
	goconstant "go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
)

func (w *walker) valueOf(f *frame, v ssa.Value) *expr {
	if e := f.values[v]; e != nil {
		return e
	}
	switch v := v.(type) {
	case *ssa.Const:
		return w.constant(v)
	case *ssa.Function:
		return w.intern(shape{op: closure, of: v})
	case *ssa.Global, *ssa.FreeVar:
		return w.variable(shape{op: input, kind: w.kindOf(v.Type()), of: v}, held)
	}
	return unknown(w.kindOf(v.Type()), opaque)
}

func (w *walker) values(f *frame, list []ssa.Value) []*expr {
	exprs := make([]*expr, len(list))
	for i, v := range list {
		exprs[i] = w.valueOf(f, v)
	}
	return exprs
}

func (w *walker) constant(c *ssa.Const) *expr {
	switch k := w.kindOf(c.Type()); {
	case c.Value != nil && c.Value.Kind() == goconstant.String:
		return w.intern(shape{of: goconstant.StringVal(c.Value)})
	case c.Value == nil:
		return w.intern(shape{op: zero})
	case k.width == 0:
		return unknown(k, opaque)
	case k == boolKind && goconstant.BoolVal(c.Value):
		return w.number(k, 1)
	case k == boolKind:
		return w.number(k, 0)
	case k.float:
		bits, _ := k.fromFloat(c.Float64())
		return w.number(k, bits)
	case k.signed:
		return w.number(k, c.Int64())
	default:
		return w.number(k, int64(c.Uint64()))
	}
}

// typed returns e as a value of type t. Only generic code makes them disagree.
func (w *walker) typed(e *expr, t types.Type) *expr {
	if k := w.kindOf(t); k != e.kind {
		return unknown(k, opaque, e)
	}
	return e
}

// execute runs an instruction that is neither a call nor the end of a block.
func (w *walker) execute(at site, p *path) {
	f := at.frame
	switch instr := at.instr.(type) {
	case *ssa.Store:
		w.record(p, write{place: w.valueOf(f, instr.Addr), value: w.valueOf(f, instr.Val), typ: instr.Val.Type()})
	case *ssa.Go, *ssa.Send, *ssa.RunDefers, *ssa.MapUpdate:
		w.record(p, write{})
	case ssa.Value:
		e := w.evaluate(at, p)
		if e == nil {
			var operands []*expr
			for _, operand := range at.instr.Operands(nil) {
				if *operand != nil {
					operands = append(operands, w.valueOf(f, *operand))
				}
			}
			e = unknown(w.kindOf(instr.Type()), opaque, operands...)
		}
		f.values[instr] = w.typed(e, instr.Type())
	}
}

// evaluate returns the value of an instruction, or nil if it is not understood.
func (w *walker) evaluate(at site, p *path) *expr {
	value := func(v ssa.Value) *expr { return w.valueOf(at.frame, v) }
	switch v := at.instr.(type) {
	case *ssa.BinOp:
		return w.binary(at, v, p)
	case *ssa.UnOp:
		switch x := value(v.X); v.Op {
		case token.MUL:
			return w.load(p, x, v.Type())
		case token.NOT:
			return w.not(x)
		case token.SUB:
			return w.arithmetic(token.SUB, w.number(x.kind, 0), x)
		case token.ARROW:
			w.record(p, write{})
		}
	case *ssa.Select:
		w.record(p, write{})
	case *ssa.ChangeType:
		return value(v.X)
	case *ssa.Convert:
		x, k := value(v.X), w.kindOf(v.Type())
		if boundaries.IsText(v.X.Type()) && boundaries.IsText(v.Type()) {
			return w.view(x, w.int(0), w.length(x, v.X.Type()), false)
		}
		if k.width > 0 {
			w.narrows(at, p, x, k)
			return w.convert(k, x)
		}
	case *ssa.Alloc:
		e := build(shape{op: object, of: v})
		w.record(p, write{place: e, value: w.intern(shape{op: zero}), typ: boundaries.Core(v.Type()).(*types.Pointer).Elem()})
		return e
	case *ssa.MakeSlice:
		return w.view(build(shape{op: object}), w.int(0), w.convert(w.intKind, value(v.Len)), v.Cap != v.Len)
	case *ssa.MakeInterface:
		return w.intern(shape{op: nonNil}, value(v.X))
	case *ssa.MakeClosure:
		return build(shape{op: closure, of: v.Fn}, w.values(at.frame, v.Bindings)...)
	case *ssa.Extract:
		if t := value(v.Tuple); t.op == tuple {
			return t.args[v.Index]
		}
	case *ssa.FieldAddr:
		if member := fieldOf(v); member != nil {
			return w.intern(shape{op: field, of: member}, value(v.X))
		}
	case *ssa.Field:
		if s, ok := boundaries.Core(v.X.Type()).(*types.Struct); ok {
			return w.member(value(v.X), s.Field(v.Field))
		}
	case *ssa.IndexAddr:
		return w.index(at, p, v.X, v.Index)
	case *ssa.Index:
		// Nothing can change a string or an array value.
		return w.load(&path{}, w.index(at, p, v.X, v.Index), v.Type())
	case *ssa.SliceToArrayPointer:
		x := value(v.X)
		if users := *v.Referrers(); !v.Pos().IsValid() && len(users) == 1 {
			at.instr = users[0] // for a conversion to an array, the load has the position
		}
		w.checkNeed(p, need{site: at, kind: Length, value: w.length(x, v.Type()), tok: token.LEQ, limit: w.length(x, v.X.Type()), text: boundaries.IsText(v.X.Type())})
	case *ssa.Slice:
		return w.slice(at, p, v)
	}
	return nil
}

func fieldOf(addr *ssa.FieldAddr) *types.Var {
	if field := boundaries.FieldOf(addr.X.Type(), addr.Field); field != nil {
		return field.Origin()
	}
	return nil
}

func (w *walker) binary(at site, v *ssa.BinOp, p *path) *expr {
	x, y := w.valueOf(at.frame, v.X), w.valueOf(at.frame, v.Y)
	_, compares := opposite[v.Op]
	switch {
	case x.kind.width > 0 && compares:
		cond := w.compare(v.Op, x, y)
		if cond.op == comparison {
			cond.source = at
		}
		return cond
	case x.kind.width > 0:
		if !x.kind.float && (v.Op == token.QUO || v.Op == token.REM) {
			w.checkNeed(p, need{site: at, kind: Divisor, value: y, tok: token.NEQ, limit: w.number(y.kind, 0)})
		}
		return w.arithmetic(v.Op, x, y)
	case v.Op == token.EQL:
		return w.equal(x, y, v.X.Type())
	case v.Op == token.NEQ:
		return w.not(w.equal(x, y, v.X.Type()))
	}
	return nil
}

// equal compares two values that are not numbers.
func (w *walker) equal(x, y *expr, t types.Type) *expr {
	if x.op == zero || x.op == constant {
		x, y = y, x
	}
	switch _, isSlice := boundaries.Core(t).(*types.Slice); {
	case isSlice || boundaries.IsText(t):
		sameLength := w.compare(token.EQL, w.length(x, t), w.length(y, t))
		if !isSlice && w.length(y, t).is(0) {
			return sameLength
		}
		return w.arithmetic(token.AND, sameLength, w.test("==", x, y))
	case y.op == zero && x.op == zero:
		return w.number(boolKind, 1)
	case y.op == zero && (x.op == nonNil || x.op == object || x.op == closure):
		return w.number(boolKind, 0)
	}
	return w.test("==", x, y)
}

// test returns the outcome of a named test of x against y. Tests of one value
// depend on each other in ways that are not modelled, so it is never open.
func (w *walker) test(name string, x, y *expr) *expr {
	return w.variable(shape{op: test, kind: boolKind, of: name}, min(x.root().freedom, held), x, y)
}
