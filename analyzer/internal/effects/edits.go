package effects

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// asEdited returns what a generator may do to a t by assigning to its parts.
func (a *analysis) asEdited(t types.Type) marks {
	if !a.isEdited(boundaries.Pointee(t)) || !hasOpenPointers(t) {
		return 0
	}
	return all(written)
}

// isEdited reports whether a generator may both get a t from the package's own
// code and assign to its parts: t has methods that change it, and hides nothing.
func (a *analysis) isEdited(t types.Type) bool {
	named, ok := t.(*types.Named)
	if !ok || named.Obj().Pkg() != a.pkg.Pkg || hasPrivateState(t) {
		return false
	}
	for method := range named.Origin().Methods() {
		if f := a.declared[method]; f != nil && a.callable(method) && f.params[0].marks.of(written) != 0 {
			return true
		}
	}
	return false
}

// markEditedFields counts the fields through which a generator may assign as written through.
func (a *analysis) markEditedFields() {
	seen := map[types.Type]bool{}
	var visit func(t types.Type)
	visit = func(t types.Type) {
		if seen[t] || hasPrivateState(t) {
			return
		}
		seen[t] = true
		st, isStruct := t.Underlying().(*types.Struct)
		for i, part := range parts(t.Underlying()) {
			if isStruct && hasOpenPointers(part) {
				a.mark(a.structField(st, i).cell, inside.as(written))
			}
			visit(part)
		}
	}
	for _, member := range a.pkg.Members {
		if name, ok := member.Object().(*types.TypeName); ok && a.isEdited(name.Type()) {
			visit(name.Type())
		}
	}
}

// hasOpenPointers reports whether an assignment to a part of a t can change what another t shares.
func hasOpenPointers(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Slice, *types.Map:
		return true
	case *types.Pointer:
		return !hasPrivateState(u.Elem())
	case *types.Struct, *types.Array:
		return !hasPrivateState(t) && slices.ContainsFunc(parts(u), hasOpenPointers)
	}
	return false
}

func hasPrivateState(t types.Type) bool {
	st, ok := t.Underlying().(*types.Struct)
	return ok && boundaries.HasPrivateState(st)
}
