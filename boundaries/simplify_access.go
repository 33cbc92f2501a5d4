package boundaries

import (
	"iter"
	"slices"
)

func simplifyAccess(t *Term) *Term {
	x := t.Args[0]
	switch {
	case t.Op == Len && x.Type.Kind == ArrayKind, t.Op == Cap && x.Type.Kind == ArrayKind:
		return Int(x.Type.Count)
	case x.Op == Unknown && t.Op == Len && x.Has(HasHTTPPart): // it must not pass for a number that is parsed from the part
		return nil
	case x.Op == Unknown && t.Op != Addr && t.Op != Slice:
		return Opaque(t.Type, x)
	case x.Op == Loop && t.Op != Addr:
		// The fields of a cursor vary with it.
		return Numbered(Loop, t.Type, x.Bits, t.With(append([]*Term{x.Args[0]}, t.Args[1:]...)...))
	}
	switch t.Op {
	case Deref:
		if x.Op == Addr {
			return x.Args[0]
		}
	case Addr:
		if x.Op == Deref {
			return x.Args[0]
		}
	case Field:
		return simplifyField(t, x)
	case Len, Cap:
		return simplifyLen(t, x)
	case Slice:
		return simplifySlice(t, x, t.Args[1], t.Args[2])
	case Elem, Word:
		return simplifyElem(t, x, t.Args[1])
	}
	return nil
}

func simplifySlice(t, x, low, high *Term) *Term {
	switch {
	case x.Op == Slice:
		return t.With(x.Args[0], Plus(x.Args[1], low), Plus(x.Args[1], high))
	case x.Op == Addr && x.Args[0].Root() == nil && !x.Has(HasMemory):
		return t.With(x.Args[0], low, high)
	}
	from, known := low.Int64()
	if !known || from < 0 {
		return nil
	}
	if to, known := high.Int64(); known && x.Op == Const && from <= to && to <= int64(len(x.Text)) {
		return String(x.Text[from:to])
	}
	if from == 0 && x.Op != Addr && high.Is(Length(x)) {
		return x
	}
	return nil
}

func simplifyField(t, x *Term) *Term {
	switch {
	case x.Op == Zero:
		return ZeroOf(t.Type)
	case x.Op == Struct:
		for _, m := range x.Args[1:] {
			if m.Text == t.Text {
				return m.Args[0]
			}
		}
		return t.With(x.Args[0])
	case x.Op == Elem && x.Args[0].Op == Table:
		// A field of a row is an element of a column.
		table := x.Args[0]
		column := slices.Clone(table.Args)
		for i, row := range column {
			if table.Type.Kind != MapKind || i%2 == 1 {
				column[i] = t.With(row)
			}
		}
		return New(Elem, t.Type, table.With(column...), x.Args[1])
	}
	return nil
}

func simplifyLen(t, x *Term) *Term {
	switch {
	case x.Op == Const:
		return Int(int64(len(x.Text)))
	case x.Op == Zero:
		return Int(0)
	case x.Op == Table && x.Type.Kind != MapKind:
		return Int(int64(len(x.Args)))
	case x.Op == Slice && t.Op == Len:
		return New(Sub, IntType, x.Args[2], x.Args[1])
	case x.Op == Addr:
		return t.With(x.Args[0])
	case x.Op == Sum && x.Type.Kind == StringKind:
		return Plus(Length(x.Args[0]), Length(x.Args[1]))
	}
	return nil
}

func simplifyElem(t, x, index *Term) *Term {
	if x.Op == Slice {
		return t.With(x.Args[0], Plus(x.Args[1], index))
	}
	if x.Op == Addr {
		return t.With(x.Args[0], index)
	}
	if x.Op == Zero {
		return ZeroOf(t.Type)
	}
	if x.Type.Kind == MapKind {
		for key, value := range x.Entries() {
			if index.Op == Const && key.Is(index) {
				return value
			}
		}
		return nil
	}
	if i, ok := index.Int64(); ok && t.Op == Elem && i >= 0 {
		if x.Op == Table && i < int64(len(x.Args)) {
			return x.Args[i]
		}
		if x.Op == Const && i < int64(len(x.Text)) {
			return Numbered(Const, t.Type, uint64(x.Text[i]))
		}
	}
	if index.Has(HasUnknown) && (x.Has(HasInput) || x.Op == Table) && !index.Has(HasChoice) {
		return t.With(x, New(Loop, IntType, Int(0)))
	}
	return nil
}

// Entries yields the keys and values of a Table, and nothing for other terms.
func (t *Term) Entries() iter.Seq2[*Term, *Term] {
	return func(yield func(key, value *Term) bool) {
		for i := 0; t.Op == Table && i < len(t.Args); i++ {
			key := t.Args[i]
			if t.Type.Kind == MapKind {
				i++
			} else {
				key = Int(int64(i))
			}
			if !yield(key, t.Args[i]) {
				return
			}
		}
	}
}
