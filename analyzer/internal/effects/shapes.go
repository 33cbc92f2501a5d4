package effects

import (
	"go/types"
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/randgen/randgen/boundaries"
)

// shapes answers, with a memory, what values of a type can contain.
type shapes struct {
	pointers, code map[types.Type]bool
	fieldSets      map[*types.Struct]string
}

func newShapes() shapes {
	return shapes{map[types.Type]bool{}, map[types.Type]bool{}, map[*types.Struct]string{}}
}

// isImmutableInterface reports whether t is an interface whose values are shared freely and, by
// convention, never change.
func isImmutableInterface(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return false
	}
	return named.Obj().Pkg() == nil && named.Obj().Name() == "error" || isReflectType(t)
}

func isReflectType(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == "Type" && named.Obj().Pkg().Path() == "reflect"
}

// points reports whether a value of type t can point to memory that may be written.
func (s shapes) points(t types.Type) bool {
	answer, ok := s.pointers[t]
	if ok {
		return answer
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		answer = u.Kind() == types.UnsafePointer || u.Kind() == types.Uintptr
	case *types.Struct, *types.Array, *types.Tuple:
		answer = slices.ContainsFunc(parts(u), s.points)
	default:
		answer = !isImmutableInterface(t)
	}
	s.pointers[t] = answer
	return answer
}

// holdsCode reports whether a function or an interface can be reached from a t.
func (s shapes) holdsCode(t types.Type) bool {
	if answer, ok := s.code[t]; ok {
		return answer
	}
	seen := map[types.Type]bool{}
	var search func(types.Type) bool
	search = func(t types.Type) bool {
		if answer, ok := s.code[t]; ok || seen[t] {
			return answer
		}
		seen[t] = true
		var found bool
		switch u := t.Underlying().(type) {
		case *types.Basic:
			found = u.Kind() == types.UnsafePointer
		case *types.Signature, *types.Interface:
			found = !isReflectType(t)
		default:
			found = slices.ContainsFunc(parts(u), search)
		}
		if found {
			s.code[t] = true
		}
		return found
	}
	if search(t) {
		return true
	}
	// Within a cycle, a no is final only once the whole search has failed.
	for t := range seen {
		s.code[t] = false
	}
	return false
}

// parts lists the types of the fields, keys and elements of an underlying type.
func parts(t types.Type) []types.Type {
	var list []types.Type
	switch t := t.(type) {
	case *types.Struct:
		for f := range t.Fields() {
			list = append(list, f.Type())
		}
	case *types.Tuple:
		for v := range t.Variables() {
			list = append(list, v.Type())
		}
	case *types.Map:
		list = append(list, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		list = append(list, t.Elem())
	}
	return list
}

func isContainer(t types.Type) bool {
	return boundaries.Is[*types.Slice](t) || boundaries.Is[*types.Map](t)
}

// fieldKey identifies a field across packages, instantiations and conversions, all
// of which keep the names of a struct's fields.
func (s shapes) fieldKey(st *types.Struct, index int) string {
	if s.fieldSets[st] == "" {
		h := fnv.New32a()
		for f := range st.Fields() {
			h.Write([]byte(f.Name() + " "))
		}
		s.fieldSets[st] = "." + strconv.FormatUint(uint64(h.Sum32()), 36)
	}
	return st.Field(index).Name() + s.fieldSets[st]
}

// pointee is boundaries.Pointee for named pointer types too, through which SSA loads and stores alike.
func pointee(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// methodsOf lists the methods of t and of a pointer to it, promoted ones included.
func methodsOf(t types.Type) []*types.Func {
	if _, isPointer := t.Underlying().(*types.Pointer); !isPointer && !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	var list []*types.Func
	for m := range types.NewMethodSet(t).Methods() {
		list = append(list, m.Obj().(*types.Func))
	}
	return list
}

// interfaceMethods lists the methods of t if it is an interface or a type parameter.
func interfaceMethods(t types.Type) []*types.Func {
	if iface, ok := t.Underlying().(*types.Interface); ok {
		return slices.Collect(iface.Methods())
	}
	return nil
}

func hasMethod(iface types.Type, name string) bool {
	return slices.ContainsFunc(interfaceMethods(iface), func(m *types.Func) bool { return m.Name() == name })
}

// receiverOf returns the named type on which fn is declared, or nil.
func receiverOf(fn *types.Func) *types.Named {
	recv := fn.Signature().Recv()
	if recv == nil {
		return nil
	}
	named, _ := boundaries.Pointee(recv.Type()).(*types.Named)
	return named
}

// constraintMethods lists the methods that fn can call on its receiver's type arguments.
func constraintMethods(fn *types.Func) []*types.Func {
	named := receiverOf(fn)
	if named == nil {
		return nil
	}
	var list []*types.Func
	for i := range named.TypeArgs().Len() {
		for _, m := range methodsOf(named.TypeArgs().At(i)) {
			if hasMethod(named.TypeParams().At(i), m.Name()) {
				list = append(list, m)
			}
		}
	}
	return list
}

// shortName names obj as in "Save", "Store.Save" or, if qualified, "disk.Store.Save".
func shortName(obj types.Object, qualify bool) string {
	name := obj.Name()
	if fn, ok := obj.(*types.Func); ok {
		name = boundaries.FuncName(fn)
	}
	if qualify && obj.Pkg() != nil {
		name = obj.Pkg().Name() + "." + name
	}
	return name
}
