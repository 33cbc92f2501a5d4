package summarise

import (
	"cmp"
	"maps"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// memory maps whole variables, by hash, to what has been stored in them. A
// place is a variable or a part of one. Pointers are taken not to alias, which
// may cost a boundary but nothing else: terms only aim tests.
type memory map[uint64]cell

type cell struct{ place, value *b.Term }

const maxCells = 96

func (m memory) sorted() []cell {
	return slices.SortedFunc(maps.Values(m), func(x, y cell) int { return cmp.Compare(x.place.Hash, y.place.Hash) })
}

// allocate returns a new variable that holds value.
func (f *frame) allocate(value *b.Term, once bool) *b.Term {
	f.locals++
	place := b.Numbered(b.Local, value.Type, uint64(f.block.Index)<<32|f.locals)
	if once || f.initialiser {
		f.once[place.Hash] = cell{place, value}
	} else {
		f.write(place, value)
	}
	return place
}

func addressOf(place *b.Term) *b.Term { return b.New(b.Addr, b.Type{}, place) }

// read returns the current value of a place. Any other term is its own value.
func (f *frame) read(place *b.Term) *b.Term { return f.readIn(f.memory, place) }

func (f *frame) readIn(m memory, place *b.Term) *b.Term {
	switch place.Op {
	case b.Field:
		return place.With(f.readIn(m, place.Args[0]))
	case b.Elem, b.Word:
		if seq := place.Args[0]; seq.Has(b.HasMemory) || seq.Type.Kind == b.ArrayKind {
			return place.With(f.readIn(m, seq), place.Args[1])
		}
	case b.Local, b.Global, b.Deref:
		if c, ok := m[place.Hash]; ok {
			return c.value
		}
		if c, ok := f.once[place.Hash]; ok {
			return c.value
		}
		if value := f.globals[place.Text]; value != nil && place.Op == b.Global {
			return value
		}
		if place.Has(b.HasMemory) {
			return b.Opaque(place.Type)
		}
	}
	return place
}

func (f *frame) write(place, value *b.Term) {
	switch place.Op {
	case b.Field:
		whole := place.Args[0]
		f.write(whole, withField(f.read(whole), place.Text, value))
	case b.Elem:
		if seq := place.Args[0]; seq.Has(b.HasMemory) {
			f.write(seq, f.withElem(f.read(seq), place.Args[1], value))
		}
	case b.Local, b.Global, b.Deref:
		_, once := f.once[place.Hash]
		_, known := f.memory[place.Hash]
		switch {
		case once || f.initialiser:
			f.once[place.Hash] = cell{place, value}
		case place.Op == b.Global, place.Op == b.Deref && place.Root() == nil, !known && len(f.memory) >= maxCells:
		default:
			if f.shared {
				own := make(memory, len(f.memory)+1)
				maps.Copy(own, f.memory)
				f.memory, f.shared = own, false
			}
			f.memory[place.Hash] = cell{place, value}
		}
	}
}

func baseOf(v *b.Term) *b.Term {
	if v.Op == b.Struct {
		return v.Args[0]
	}
	return v
}

func membersOf(v *b.Term) []*b.Term {
	if v.Op == b.Struct {
		return v.Args[1:]
	}
	return nil
}

func withField(whole *b.Term, name string, value *b.Term) *b.Term {
	args := []*b.Term{baseOf(whole)}
	for _, m := range membersOf(whole) {
		if m.Text != name {
			args = append(args, m)
		}
	}
	return b.New(b.Struct, whole.Type, append(args, b.Labelled(b.Member, value.Type, name, value))...)
}

// withElem follows the filling of a literal. Any other store makes the whole sequence unknown.
func (f *frame) withElem(seq, index, value *b.Term) *b.Term {
	if seq.Type.Kind == b.MapKind {
		if index.Op == b.Const && seq.Op == b.Table && len(seq.Args) < 2*MaxMapLength {
			return seq.With(append(slices.Clip(seq.Args), index, value)...)
		}
		return b.Opaque(seq.Type)
	}
	i, constant := index.Int64()
	literal := (seq.Op == b.Zero || seq.Op == b.Table) && seq.Type.Count <= int64(f.Limits.ArrayLength)
	if !literal || !constant || i < 0 || i >= seq.Type.Count {
		return b.Opaque(seq.Type)
	}
	elems := slices.Clone(seq.Args)
	if seq.Op == b.Zero {
		elems = slices.Repeat([]*b.Term{b.ZeroOf(value.Type)}, int(seq.Type.Count))
	}
	elems[i] = value
	return b.New(b.Table, seq.Type, elems...)
}

// contents returns t with the values of the function's own variables in their
// place, so that it means the same outside the function.
func (f *frame) contents(t *b.Term) *b.Term { return f.resolve(t, 4, true) }

// resolve reads the variables that t mentions, and if deep is set those that it points to.
func (f *frame) resolve(t *b.Term, depth int, deep bool) *b.Term {
	if !t.Has(b.HasMemory) {
		return t
	}
	// Variables that point to each other are reached in very many ways, so each is read once for each depth.
	type visit struct {
		variable uint64
		depth    int
	}
	known := map[visit]*b.Term{}
	var follow func(t *b.Term, depth int) *b.Term
	follow = func(t *b.Term, depth int) *b.Term {
		return t.Rewrite(func(u *b.Term) *b.Term {
			switch {
			case !u.Has(b.HasMemory), u.Op == b.Addr && !deep:
				return u
			case u.Op != b.Local && u.Op != b.Global:
				return nil
			case depth == 0:
				return b.Opaque(u.Type)
			}
			v := visit{u.Hash, depth}
			if known[v] == nil {
				known[v] = follow(f.read(u), depth-1)
			}
			return known[v]
		})
	}
	return follow(t, depth)
}

// adopt gives a struct that a callee returned a pointer to a variable in this function.
func (f *frame) adopt(t *b.Term) *b.Term {
	if t.Op == b.Addr && (t.Args[0].Op == b.Struct || t.Args[0].Op == b.Zero) {
		return addressOf(f.allocate(t.Args[0], false))
	}
	return t
}

// differences lists the parts of place whose value is no longer what it was.
func differences(place, before, after *b.Term) []b.Write {
	if before.Is(after) {
		return nil
	}
	if after.Op != b.Struct || !baseOf(after).Is(baseOf(before)) {
		return []b.Write{{Place: place, Value: after}}
	}
	var writes []b.Write
	for _, m := range membersOf(after) {
		field := func(of *b.Term) *b.Term { return b.Labelled(b.Field, m.Type, m.Text, of) }
		writes = append(writes, differences(field(place), field(before), m.Args[0])...)
	}
	return writes
}

// change notes a store to place, or to anything that the value place refers to.
func (f *frame) change(place *b.Term) {
	if place.Op == b.Field && place.Text == b.StreamPosition {
		return
	}
	for _, subject := range place.Subjects() {
		// A value that merely derives from a number or a string shares no memory with it.
		if subject == place || !subject.Type.Number() && subject.Type.Kind != b.StringKind && subject.Type.Kind != b.BoolKind {
			if len(f.out.Changed) < maxUses {
				f.out.Changed = b.AppendNew(f.out.Changed, subject)
			}
		}
	}
}

// forget makes unknown what v points to among the function's own variables.
func (f *frame) forget(v *b.Term) {
	for v.Op == b.Slice || v.Op == b.Boxed || v.Op == b.Addr || v.Op == b.Elem {
		v = v.Args[0]
	}
	if v.Has(b.HasMemory) && (v.Op == b.Local || v.Op == b.Field) {
		f.write(v, b.Opaque(v.Type))
	}
}
