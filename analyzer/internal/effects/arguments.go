package effects

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// An argumentTable holds what the callable functions do to their arguments.
type argumentTable struct {
	byType typeutil.Map // *argumentMarks, by argumentKey
	// anySlice and anyMap are for parameters whose elements are of a type parameter.
	anySlice, anyMap argumentMarks
}

// argumentMarks are the marks of all parameters of one type, as they apply to a
// value of the type and to a pointer to one.
type argumentMarks struct{ value, pointer marks }

func (m *argumentMarks) add(t types.Type, param marks) {
	if boundaries.IsPointer(t) {
		m.pointer, m.value = m.pointer|param, m.value|shallower(param)
	} else {
		m.pointer, m.value = m.pointer|deeper(param), m.value|param
	}
}

func (m *argumentMarks) of(t types.Type) marks {
	if boundaries.IsPointer(t) {
		return m.pointer
	}
	return m.value
}

// argumentKey returns one type for all those that can be passed for each other
// without a copy. A slice or a map shares its memory under any name.
func argumentKey(t types.Type) types.Type {
	t = boundaries.Pointee(t)
	if named, ok := t.(*types.Named); ok && !isContainer(t) {
		return named.Origin()
	}
	return boundaries.Core(t)
}

// entries returns where the marks of t are kept, and those of the generic parameters that accept it, if any.
func (table *argumentTable) entries(t types.Type) (own, generic *argumentMarks) {
	key := argumentKey(t)
	if own, _ = table.byType.At(key).(*argumentMarks); own == nil {
		own = new(argumentMarks)
		table.byType.Set(key, own)
	}
	switch key.(type) {
	case *types.Slice:
		return own, &table.anySlice
	case *types.Map:
		return own, &table.anyMap
	}
	return own, new(argumentMarks)
}

// asArgument returns what the callable functions do to a t that they are passed.
func (a *analysis) asArgument(t types.Type) marks {
	if a.arguments == nil {
		a.arguments = new(argumentTable)
		for fn := range a.declared {
			a.recordArguments(fn)
		}
		for _, fn := range a.Stated {
			a.recordArguments(fn)
		}
	}
	own, generic := a.arguments.entries(t)
	return own.of(t) | generic.of(t)
}

func (a *analysis) recordArguments(fn *types.Func) {
	// A reader is given a buffer of the test's own to fill, never the result of a call.
	reads := fn.Signature().Recv() != nil && (fn.Name() == "Read" || fn.Name() == "ReadAt")
	if (reads || !a.callable(fn)) && !slices.Contains(a.Stated, fn) {
		return
	}
	params := a.describe(fn, false).Params
	for i, v := range boundaries.Inputs(fn)[:len(params)] {
		if v == fn.Signature().Recv() {
			continue
		}
		t := v.Type()
		entry, generic := a.arguments.entries(t)
		if slices.ContainsFunc(parts(argumentKey(t)), gotype.IsTypeParam) {
			entry = generic
		}
		entry.add(t, params[i])
	}
}
