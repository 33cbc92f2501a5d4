package gotype

import (
	"go/types"
	"slices"
)

// HoldsReferences reports whether a copy of a t can share mutable memory with it.
func HoldsReferences(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface:
		return true
	case *types.Array:
		return HoldsReferences(u.Elem())
	case *types.Struct:
		return !IsTime(t) && slices.ContainsFunc(Fields(u), func(field *types.Var) bool { return HoldsReferences(field.Type()) })
	}
	return false
}
