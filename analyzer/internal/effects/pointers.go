package effects

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
)

// cell returns the marks of v, or nil if nothing can be written through it.
func (b *body) cell(v ssa.Value) *cell {
	switch v := v.(type) {
	case *ssa.Global:
		if v.Object() == nil {
			return nil
		}
		return b.site(v.Object(), nil).cell
	case *ssa.Const, *ssa.Function, *ssa.Builtin:
		return nil
	}
	c := b.cells[v]
	if c == nil && b.shapes.points(v.Type()) {
		c = new(cell)
		b.cells[v] = c
	}
	return c
}

// scanPointers tells the solver what the current instruction writes, and where the
// pointers in its value come from. A struct value counts as the pointers in it.
func (b *body) scanPointers() {
	switch instr := b.instr.(type) {
	case *ssa.Store:
		addr := b.cell(instr.Addr)
		b.mark(addr, atTop.as(written))
		if !b.copyStruct(instr) {
			b.store(addr, b.cell(instr.Val))
		}
	case *ssa.MapUpdate:
		if !isReflectType(instr.Key.Type()) { // a table by type is filled once for each
			b.write(instr.Map, instr.Key, instr.Value)
		}
	case *ssa.Send:
		b.send(instr.Chan, instr.X)
	case *ssa.Select:
		for _, state := range instr.States {
			if state.Dir == types.SendOnly {
				b.send(state.Chan, state.Send)
			} else {
				b.receive(state.Chan, b.cell(instr))
			}
		}
	case *ssa.Return:
		for _, v := range instr.Results {
			b.flow(b.self.result, b.cell(v), same)
			if b.shapes.holdsCode(v.Type()) {
				b.self.holds.link(b.group(instr).made, allTraits)
			}
		}
	case *ssa.UnOp:
		if c := b.cell(instr); instr.Op == token.ARROW {
			b.receive(instr.X, c)
		} else if c != nil && instr.Op == token.MUL {
			b.load(c, b.cell(instr.X))
		}
	case *ssa.Panic:
		b.keep("panic", instr.X)
	case *ssa.Lookup:
		b.load(b.cell(instr), b.cell(instr.X))
	case *ssa.Next:
		b.load(b.cell(instr), b.cell(instr.Iter))
	case *ssa.FieldAddr:
		// What is stored in a field may be used by any function, on any later call,
		// so the marks of all values of the struct meet in one cell.
		c, f := b.cell(instr), b.fieldOf(instr.X, instr.Field)
		b.flow(c, b.cell(instr.X), same)
		if b.shapes.points(pointee(instr.Type())) {
			b.flow(c, f.cell, func(m marks) marks { return keepPersistentMarks(m) &^ lowBits })
			b.flow(f.cell, b.sink(c), same)
			b.scanSharedField(f, c, shallower)
		}
	case *ssa.Field:
		c, f := b.cell(instr), b.fieldOf(instr.X, instr.Field)
		b.flow(c, b.cell(instr.X), same)
		b.flow(c, f.cell, func(m marks) marks { return deeper(keepPersistentMarks(m)) })
		b.scanSharedField(f, c, same)
	case *ssa.BinOp:
		b.scanAddressArithmetic(instr)
	case *ssa.TypeAssert:
		b.alias(b.cell(instr), b.cell(instr.X))
		if g := loadedVariable(instr.X); g != nil && isImmutableInterface(instr.X.Type()) { // an error that may be changed after all
			b.load(b.cell(instr), b.cell(g))
		}
		if !types.IsInterface(instr.AssertedType) {
			b.flow(b.cell(instr), b.unboxed(instr.AssertedType), keepPersistentMarks)
		}
	case *ssa.Phi:
		for _, v := range instr.Edges {
			b.alias(b.cell(instr), b.cell(v))
		}
	case *ssa.IndexAddr, *ssa.Index, *ssa.Slice, *ssa.Extract, *ssa.Range,
		*ssa.ChangeInterface, *ssa.ChangeType, *ssa.Convert,
		*ssa.MultiConvert, *ssa.SliceToArrayPointer:
		if c := b.cell(instr.(ssa.Value)); c != nil {
			b.alias(c, b.cell(*instr.Operands(nil)[0]))
		}
	}
}

// scanAddressArithmetic handles an operator on uintptr values. The result stays within
// the object of an operand that is plainly an address, or else within that of either.
func (b *body) scanAddressArithmetic(op *ssa.BinOp) {
	c := b.cell(op)
	if c == nil {
		return
	}
	if isAddress(op.X) || !isAddress(op.Y) {
		b.alias(c, b.cell(op.X))
	}
	if isAddress(op.Y) || !isAddress(op.X) {
		b.alias(c, b.cell(op.Y))
	}
}

// isAddress reports whether v is a pointer that was converted to a number, with or without an offset.
func isAddress(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Convert:
		return v.X.Type().Underlying() == types.Typ[types.UnsafePointer]
	case *ssa.BinOp:
		return isAddress(v.X)
	}
	return false
}

// keepPersistentMarks keeps the marks that matter beyond the current call.
func keepPersistentMarks(m marks) marks { return changes(m) | m.of(writtenLater).as(written) }

func (b *body) write(container ssa.Value, contents ...ssa.Value) {
	c := b.cell(container)
	b.mark(c, atTop.as(written))
	for _, v := range contents {
		b.store(c, b.cell(v))
	}
}

func (b *body) send(channel, v ssa.Value) {
	if carriesData(channel) {
		b.write(channel, v)
	}
}

func (b *body) receive(channel ssa.Value, into *cell) {
	if b.load(into, b.cell(channel)); carriesData(channel) {
		b.write(channel)
	}
}

// carriesData reports whether a channel is more than a lock or a signal.
func carriesData(channel ssa.Value) bool {
	ch, ok := boundaries.Core(channel.Type()).(*types.Chan)
	return !ok || !types.Identical(ch.Elem().Underlying(), types.NewStruct(nil, nil))
}

// copyStruct handles the copy of a whole struct into a local variable, and reports
// whether the copy has fields that are set anew. It shares only the others, which
// is how a Clone method works.
func (b *body) copyStruct(store *ssa.Store) bool {
	local, isLocal := store.Addr.(*ssa.Alloc)
	st, isStruct := store.Val.Type().Underlying().(*types.Struct)
	if !isLocal || !isStruct {
		return false
	}
	replaced := b.replacedFields(local)
	original := b.cell(store.Val)
	for i := range st.NumFields() {
		if replaced[i] || !b.shapes.points(st.Field(i).Type()) {
			continue
		}
		f := b.fieldOf(local, i)
		// Whoever gets the address of the copy can have its fields written through.
		b.flow(b.cell(local), original, func(m marks) marks {
			if m.of(returned)&atTop == 0 {
				return 0
			}
			return shallower(changes(f.cell.marks))
		}, f.cell)
		if len(replaced) == 0 {
			continue
		}
		b.flow(b.sink(b.cell(local)), original, func(m marks) marks {
			if f.cell.marks == 0 {
				return 0
			}
			return shallower(m)
		}, f.cell)
	}
	return len(replaced) > 0
}

// replacedFields returns the fields with pointers that are assigned in local.
func (b *body) replacedFields(local *ssa.Alloc) map[int]bool {
	if replaced, ok := b.replaced[local]; ok {
		return replaced
	}
	replaced := map[int]bool{}
	for _, user := range *local.Referrers() {
		addr, ok := user.(*ssa.FieldAddr)
		if !ok {
			continue
		}
		for _, user := range *addr.Referrers() {
			if store, ok := user.(*ssa.Store); ok && store.Addr == addr && b.shapes.points(store.Val.Type()) {
				replaced[addr.Field] = true
			}
		}
	}
	b.replaced[local] = replaced
	return replaced
}

func (b *body) scanBuiltin(name string, args []ssa.Value, result *cell) {
	switch name {
	case "print", "println":
		b.self.runs.own.Traits |= prints
	case "clear", "delete", "close":
		b.write(args[0])
	case "copy":
		b.write(args[0])
		b.copyElements(b.cell(args[0]), args[1])
	case "append":
		b.scanAppendTo(args[0], result)
		b.copyElements(result, args[1])
	case "recover":
		b.fetch("panic", result)
	case "Add", "Slice", "SliceData", "ssa:wrapnilchk":
		b.alias(result, b.cell(args[0]))
	}
}

// scanAppendTo handles the slice that is appended to. That changes no element that it had, unless it was cut short.
func (b *body) scanAppendTo(slice ssa.Value, result *cell) {
	cut, isCut := slice.(*ssa.Slice)
	if isCut && cut.Max != nil {
		b.copyElements(result, slice)
		return
	}
	b.alias(result, b.cell(slice))
	if isCut && cut.High != nil {
		b.write(slice)
	}
}

func (b *body) copyElements(to *cell, from ssa.Value) {
	if slice, ok := from.Type().Underlying().(*types.Slice); !ok || b.shapes.points(slice.Elem()) {
		b.flow(b.sink(to), b.cell(from), func(m marks) marks { return m &^ lowBits })
	}
}
