package boundaries

import (
	"go/types"
	"slices"

	"golang.org/x/exp/typeparams"
)

// Is reports whether the [Core] of t is a U.
func Is[U types.Type](t types.Type) bool {
	_, ok := Core(t).(U)
	return ok
}

// IsBasic reports whether the [Core] of t is a basic type with one of the properties.
func IsBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := Core(t).(*types.Basic)
	return ok && basic.Info()&info != 0
}

// IsText reports whether t converts to and from a string as it is: a string, or a slice of plain bytes.
func IsText(t types.Type) bool {
	if slice, ok := Core(t).(*types.Slice); ok {
		return types.Identical(slice.Elem(), types.Typ[types.Byte])
	}
	return IsBasic(t, types.IsString)
}

// IsList reports whether t is a slice or a string.
func IsList(t types.Type) bool { return Is[*types.Slice](t) || IsBasic(t, types.IsString) }

// IsError reports whether t is the predeclared error type itself, not one that implements it.
func IsError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// IsPointer reports whether t is *T. A named pointer type is not, as it lacks the methods of T.
func IsPointer(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Pointer)
	return ok
}

// Pointee returns T for both T and *T.
func Pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

// FieldOf returns the ith field of a struct or of one that t points to, or nil if t is neither.
func FieldOf(t types.Type, i int) *types.Var {
	if pointer, ok := Core(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if fields, ok := Core(t).(*types.Struct); ok {
		return fields.Field(i)
	}
	return nil
}

// IsNilable reports whether t is a pointer, a function or an interface: a type whose nil value cannot be used.
func IsNilable(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Signature, *types.Interface:
		return true
	}
	return false
}

// HoldsLock reports whether go vet objects to copying a t: it holds a struct
// that is a sync.Locker through a pointer only.
func HoldsLock(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return HoldsLock(u.Elem())
	case *types.Struct:
		return locks(types.NewPointer(t)) && !locks(t) ||
			slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return HoldsLock(f.Type()) })
	}
	return false
}

func locks(t types.Type) bool {
	methods := types.NewMethodSet(t)
	return methods.Lookup(nil, "Lock") != nil && methods.Lookup(nil, "Unlock") != nil
}

// HasPrivateState reports whether a struct has an unexported field, other than a lock or padding.
func HasPrivateState(fields *types.Struct) bool {
	for field := range fields.Fields() {
		obj := NameOf(field.Type())
		lock := obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "sync" && !IsPointer(field.Type())
		if !field.Exported() && field.Name() != "_" && !lock {
			return true
		}
	}
	return false
}

// FuncName returns "F" for a function and "T.M" for a method.
func FuncName(fn *types.Func) string {
	if recv := Receiver(fn); recv != nil {
		return recv.Name() + "." + fn.Name()
	}
	return fn.Name()
}

// Inputs returns the receiver of fn, if it has one, and its parameters. Terms number them in this order.
func Inputs(fn *types.Func) []*types.Var {
	vars := slices.Collect(fn.Signature().Params().Variables())
	if recv := fn.Signature().Recv(); recv != nil {
		return slices.Insert(vars, 0, recv)
	}
	return vars
}

// IsAbstract reports whether fn is a method of an interface.
func IsAbstract(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// Receiver returns the type that declares the method fn, or nil for a function.
func Receiver(fn *types.Func) *types.TypeName {
	recv := fn.Signature().Recv()
	if recv == nil {
		return nil
	}
	return NameOf(recv.Type())
}

// NameOf returns the declaration of T for the types T and *T, or nil.
func NameOf(t types.Type) *types.TypeName {
	if named, ok := Pointee(t).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

// Core returns the underlying type of t. For a type parameter it is that of
// the first of its Members, if it has any.
func Core(t types.Type) types.Type {
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		if members := Members(param.Constraint()); len(members) > 0 {
			return members[0].Underlying()
		}
	}
	return t.Underlying()
}

// Members returns the types that satisfy all unions of a constraint, with int first.
// It returns none if the constraint does not restrict types, or allows none.
func Members(constraint types.Type) []types.Type {
	terms, _ := typeparams.NormalTerms(constraint) // nil on error
	var members []types.Type
	for i, term := range terms {
		members = append(members, term.Type())
		if term.Type().Underlying() == types.Typ[types.Int] {
			members[0], members[i] = members[i], members[0]
		}
	}
	return members
}
