package summarise

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
)

// term returns what is known of v.
func (f *frame) term(v ssa.Value) *b.Term {
	if t := f.terms[v]; t != nil {
		return t
	}
	switch v := v.(type) {
	case *ssa.Const:
		return b.Constant(f.kind(v.Type()), v.Value)
	case *ssa.Function:
		return b.Labelled(b.Closure, b.Type{}, v.String())
	case *ssa.Global:
		return f.global(v)
	}
	return b.Opaque(f.kind(v.Type()))
}

func (f *frame) termsOf(values []ssa.Value) []*b.Term {
	terms := make([]*b.Term, len(values))
	for i, v := range values {
		terms[i] = f.term(v)
	}
	return terms
}

func (f *frame) global(g *ssa.Global) *b.Term {
	v, _ := g.Object().(*types.Var)
	kind := f.pointee(g)
	switch {
	case v == nil:
	case v.Pkg() == f.ssa.Pkg:
		place := b.Labelled(b.Global, kind, v.Name())
		if _, set := f.once[place.Hash]; f.initialiser && !set {
			f.write(place, b.ZeroOf(kind)) // a literal is filled in place
		}
		f.out.AwaitsSetup = f.out.AwaitsSetup || f.unset[v.Name()] && f.instrReads(g)
		return addressOf(place)
	case b.IsError(v.Type()):
		return addressOf(b.New(b.NonNil, kind))
	case !f.Std(v.Pkg()):
		f.out.AwaitsSetup = f.out.AwaitsSetup || f.Config.IsUnset(v) && f.instrReads(g)
		if value := f.Config.Value(v); value != nil {
			return addressOf(value)
		}
	}
	return addressOf(b.Opaque(kind))
}

// instrReads reports whether the current instruction loads g for anything but a test for nil.
func (f *frame) instrReads(g *ssa.Global) bool {
	load, ok := f.instr.(*ssa.UnOp)
	return ok && load.X == g && slices.ContainsFunc(*load.Referrers(), func(user ssa.Instruction) bool {
		_, compares := user.(*ssa.BinOp)
		return !compares
	})
}

// pointee returns the type of what the pointer v points to.
func (f *frame) pointee(v ssa.Value) b.Type {
	if p, ok := b.Core(v.Type()).(*types.Pointer); ok {
		return f.kind(p.Elem())
	}
	return b.Type{}
}

// target returns the place that the pointer v points to.
func (f *frame) target(v ssa.Value) *b.Term { return b.New(b.Deref, f.pointee(v), f.term(v)) }

func (f *frame) step(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Phi:
	case ssa.CallInstruction:
		f.call(instr)
	case *ssa.Store:
		f.store(f.target(instr.Addr), f.term(instr.Val))
	case *ssa.MapUpdate:
		value := f.term(instr.Value)
		f.store(b.New(b.Elem, value.Type, f.term(instr.Map), f.term(instr.Key)), value)
	case *ssa.Send:
		f.send(instr.Chan)
	case *ssa.Jump:
		f.follow(f.block.Succs[0], nil)
	case *ssa.If:
		cond := f.term(instr.Cond)
		f.follow(f.block.Succs[0], cond)
		f.follow(f.block.Succs[1], b.Negate(cond))
	case *ssa.Return:
		results := f.termsOf(instr.Results)
		for i, r := range results {
			f.escape(r)
			results[i] = f.contents(r)
		}
		f.exits = append(f.exits, exit{f.state, results})
	case *ssa.Panic:
		if instr.Pos().IsValid() {
			f.panics(f.describePanic(instr))
		}
	case ssa.Value:
		t := f.value(instr, f.kind(instr.Type()))
		if t == nil {
			t = b.Opaque(f.kind(instr.Type()))
		}
		f.terms[instr] = t
	}
}

func (f *frame) store(place, value *b.Term) {
	f.change(place)
	f.write(place, value)
	// A closure in a field of a new value, such as the New of a sync.Pool, runs after its constructor has returned.
	if place.Has(b.HasInput) || place.Op == b.Field && value.Op == b.Closure && len(value.Args) > 0 && !f.idle() {
		f.escape(value)
	}
}

func (f *frame) send(channel ssa.Value) {
	ch := f.term(channel)
	f.change(ch)
	f.boundary(b.Capacity, b.Less(b.Length(ch), b.New(b.Cap, b.IntType, ch)))
}

// value returns the term for an instruction that computes something, or nil.
func (f *frame) value(v ssa.Value, kind b.Type) *b.Term {
	switch v := v.(type) {
	case *ssa.BinOp:
		return f.binary(v, kind)
	case *ssa.UnOp:
		return f.unary(v, kind)
	case *ssa.Convert:
		return f.convert(f.term(v.X), kind)
	case *ssa.MultiConvert:
		return f.convert(f.term(v.X), kind)
	case *ssa.ChangeType:
		return f.term(v.X)
	case *ssa.ChangeInterface:
		return f.term(v.X)
	case *ssa.MakeInterface:
		return b.Labelled(b.Boxed, kind, b.TypeName(v.X.Type()), f.term(v.X))
	case *ssa.TypeAssert:
		return f.assert(v)
	case *ssa.MakeClosure:
		return b.Labelled(b.Closure, kind, v.Fn.String(), f.termsOf(v.Bindings)...)
	case *ssa.Extract:
		if tuple := f.tuples[v.Tuple]; v.Index < len(tuple) {
			return tuple[v.Index]
		}
		return b.Opaque(kind, f.term(v.Tuple))
	case *ssa.Field:
		return b.Labelled(b.Field, kind, fieldOf(v.X.Type(), v.Field).Name(), f.term(v.X))
	case *ssa.FieldAddr:
		return addressOf(b.Labelled(b.Field, f.pointee(v), fieldOf(v.X.Type(), v.Field).Name(), f.target(v.X)))
	case *ssa.Index:
		return f.read(f.element(v, f.term(v.X), f.term(v.Index), kind))
	case *ssa.IndexAddr:
		return addressOf(f.element(v, f.sequence(v.X), f.term(v.Index), f.pointee(v)))
	case *ssa.Slice:
		return f.slice(v, kind)
	case *ssa.SliceToArrayPointer:
		seq := f.term(v.X)
		f.index(b.Indexes, b.Int(f.pointee(v).Count-1), b.Length(seq))
		return addressOf(b.New(b.Slice, f.pointee(v), seq, b.Int(0), b.Int(f.pointee(v).Count)))
	case *ssa.Lookup:
		return f.lookUpKey(v)
	case *ssa.Range:
		return f.term(v.X)
	case *ssa.Next:
		f.next(v)
	case *ssa.Select:
		for _, state := range v.States {
			if state.Dir == types.SendOnly {
				f.send(state.Chan)
			} else {
				f.change(f.term(state.Chan))
			}
		}
	default:
		return f.make(v, kind)
	}
	return nil
}

// fieldOf returns field i of the struct that t is or points to.
func fieldOf(t types.Type, i int) *types.Var {
	return cmp.Or(b.FieldOf(t, i), types.NewField(token.NoPos, nil, "_", t, false))
}

// make handles the instructions that allocate.
func (f *frame) make(v ssa.Value, kind b.Type) *b.Term {
	switch v := v.(type) {
	case *ssa.Alloc:
		if v.Comment == "makeslice" {
			f.capacity(b.Int(f.pointee(v).Count), v.Type())
		}
		return addressOf(f.allocate(b.ZeroOf(f.pointee(v)), v.Comment == "varargs" || v.Comment == "slicelit"))
	case *ssa.MakeSlice:
		f.capacity(f.term(v.Len), v.Type())
		f.capacity(f.term(v.Cap), v.Type())
		return b.New(b.Slice, kind, addressOf(f.allocate(b.Opaque(kind), false)), b.Int(0), asInt(f.term(v.Len)))
	case *ssa.MakeMap:
		if v.Reserve != nil && f.term(v.Reserve).Op != b.Const {
			f.use(b.Use{Kind: b.Iterates, Term: f.term(v.Reserve)})
		}
		if f.initialiser || strings.HasSuffix(f.describe(v.Pos()), "}") {
			return f.allocate(b.New(b.Table, kind), true)
		}
		return b.New(b.NonNil, kind)
	case *ssa.MakeChan:
		f.capacity(f.term(v.Size), v.Type())
		return b.New(b.NonNil, kind)
	}
	return nil
}

// capacity notes the size of a new slice or channel.
func (f *frame) capacity(size *b.Term, t types.Type) {
	if size.Op == b.Const {
		f.boundary(b.Capacity, b.Less(b.Opaque(b.IntType), asInt(size)))
	}
	f.use(b.Use{Kind: b.Allocates, Term: f.perTurn(b.New(b.Mul, b.IntType, asInt(size), b.Int(f.sizeOf(t))))})
}

// sequence returns the slice, string or array that v is or points to.
func (f *frame) sequence(v ssa.Value) *b.Term {
	if f.pointee(v).Kind == b.ArrayKind {
		return addressOf(f.target(v))
	}
	return f.term(v)
}

func (f *frame) element(v ssa.Value, seq, index *b.Term, kind b.Type) *b.Term {
	use := b.Indexes
	if unused(v) {
		use = b.Demanded
	}
	length := b.Length(seq)
	if addr, ok := v.(*ssa.IndexAddr); ok && f.pointee(addr.X).Kind == b.ArrayKind {
		length = b.Int(f.pointee(addr.X).Count)
	}
	f.index(use, index, length)
	return b.New(b.Elem, kind, seq, asInt(index))
}

// unused reports whether v is computed only for its bounds check, as in _ = b[7].
func unused(v ssa.Value) bool {
	for _, user := range *v.Referrers() {
		if load, ok := user.(*ssa.UnOp); !ok || len(*load.Referrers()) > 0 {
			return false
		}
	}
	return true
}

// index notes that index must be below bound.
func (f *frame) index(kind b.UseKind, index, bound *b.Term) {
	if f.instr.Pos().IsValid() { // a range loop stays in range
		f.boundary(b.Index, b.Less(asInt(index), bound))
	}
	f.use(b.Use{Kind: kind, Term: index, Bound: bound, Text: name(f.fn)})
}

func (f *frame) slice(v *ssa.Slice, kind b.Type) *b.Term {
	seq := f.sequence(v.X)
	low, high := b.Int(0), b.Length(seq)
	use := b.Indexes
	if len(*v.Referrers()) == 0 {
		use = b.Demanded
	}
	if v.High != nil {
		f.index(use, f.term(v.High), b.Plus(high, b.Int(1)))
		high = asInt(f.term(v.High))
	}
	if v.Low != nil {
		f.index(use, f.term(v.Low), b.Plus(high, b.Int(1)))
		low = asInt(f.term(v.Low))
	}
	return b.New(b.Slice, kind, seq, low, high)
}

func (f *frame) lookUpKey(v *ssa.Lookup) *b.Term {
	m, key := f.read(f.term(v.X)), f.term(v.Index)
	elem := v.Type()
	if tuple, ok := elem.(*types.Tuple); ok {
		elem = tuple.At(0).Type()
	}
	for known := range m.Entries() {
		f.boundary(b.Comparison, b.Equal(key, known))
	}
	value := b.New(b.Elem, f.kind(elem), m, key)
	if m.Op == b.Table && len(m.Args) == 0 {
		value = b.Opaque(value.Type) // the map is filled as the function goes
	}
	value = f.lookUpHTTPKey(v, value)
	if v.CommaOk {
		f.compared(b.Compared, key)
		f.tuples[v] = []*b.Term{value, b.Opaque(b.BoolType, key)}
	}
	return value
}

// next handles a turn of a range over a string or a map.
func (f *frame) next(v *ssa.Next) {
	over, turn := f.term(v.Iter), b.Numbered(b.Loop, b.IntType, uint64(f.block.Index)<<16, b.Int(0))
	parts := v.Type().(*types.Tuple)
	f.use(b.Use{Kind: b.Ranged, Term: b.Length(over)})
	f.tuples[v] = []*b.Term{b.Opaque(b.BoolType), b.Opaque(f.kind(parts.At(1).Type()), over), b.Opaque(f.kind(parts.At(2).Type()), over)}
	if v.IsString {
		f.tuples[v][1] = turn.With(b.Int(0), b.Plus(b.Length(over), b.Int(-1)))
		f.tuples[v][2] = b.New(b.Elem, b.RuneType, over, turn)
	}
}

func (f *frame) assert(v *ssa.TypeAssert) *b.Term {
	x, typ := f.term(v.X), b.TypeName(v.AssertedType)
	value := b.Opaque(f.kind(v.AssertedType), x)
	if types.IsInterface(v.AssertedType) {
		value = x
	} else if x.Op == b.Boxed && x.Text == typ {
		value = x.Args[0]
	}
	if !v.CommaOk {
		f.use(b.Use{Kind: b.Asserted, Term: x, Text: typ})
		return value
	}
	holds := b.Opaque(b.BoolType, x)
	if !types.IsInterface(v.AssertedType) {
		holds = b.Labelled(b.IsType, b.BoolType, typ, x)
		f.boundary(b.Comparison, holds)
	}
	f.compared(b.Compared, x)
	f.tuples[v] = []*b.Term{value, holds}
	return value
}

func (f *frame) unary(v *ssa.UnOp, kind b.Type) *b.Term {
	switch v.Op {
	case token.MUL:
		return f.loadHTTPField(v.X, f.read(f.target(v.X)))
	case token.ARROW:
		f.change(f.term(v.X))
		return nil
	}
	x := f.term(v.X)
	if v.Op == token.SUB && kind.Kind == b.SignedKind && x.Has(b.HasInput) && !x.Has(b.HasUnknown) {
		least, _ := kind.Limits(kind)
		f.boundary(b.Overflow, b.Equal(x, least))
	}
	return b.Unary(v.Op, kind, x)
}
