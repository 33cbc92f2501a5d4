// Package gotype has the predicates on Go types that inference rules and templates share.
package gotype

import (
	"go/types"
	"iter"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// Types that generated code often names.
var (
	Bytes = types.NewSlice(types.Universe.Lookup("byte").Type())
	Int   = types.Typ[types.Int]
)

// IsBool reports whether t is exactly bool.
func IsBool(t types.Type) bool { return types.Identical(t, types.Typ[types.Bool]) }

// IsInteger reports whether t is an integer type.
func IsInteger(t types.Type) bool { return boundaries.IsBasic(t, types.IsInteger) }

// IsUnsigned reports whether t is an unsigned integer type.
func IsUnsigned(t types.Type) bool { return boundaries.IsBasic(t, types.IsUnsigned) }

// IsSigned reports whether t is a signed integer type.
func IsSigned(t types.Type) bool { return IsInteger(t) && !IsUnsigned(t) }

// IsFloat reports whether t is a floating-point type.
func IsFloat(t types.Type) bool { return boundaries.IsBasic(t, types.IsFloat) }

// IsNumber reports whether t is an integer or floating-point type.
func IsNumber(t types.Type) bool { return boundaries.IsBasic(t, types.IsInteger|types.IsFloat) }

// IsString reports whether t is a string type.
func IsString(t types.Type) bool { return boundaries.IsBasic(t, types.IsString) }

// IsBytes reports whether t is a slice of bytes.
func IsBytes(t types.Type) bool { return types.Identical(t.Underlying(), Bytes) }

// IsRune reports whether t is written as rune.
func IsRune(t types.Type) bool {
	b, ok := types.Unalias(t).(*types.Basic)
	return ok && b.Name() == "rune"
}

// IsNamed reports whether t is the named type of the package at path.
func IsNamed(t types.Type, path, name string) bool {
	n, ok := types.Unalias(t).(*types.Named)
	return ok && n.Obj().Name() == name && n.Obj().Pkg() != nil && n.Obj().Pkg().Path() == path
}

// IsTime reports whether t is time.Time.
func IsTime(t types.Type) bool { return IsNamed(t, "time", "Time") }

// IsTypeParam reports whether t is a type parameter, or an alias of one.
func IsTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// SameBase reports whether a and b are one type, but for a pointer.
func SameBase(a, b types.Type) bool {
	return types.Identical(boundaries.Pointee(a), boundaries.Pointee(b))
}

// Scalar returns the element type of a slice, and any other type as it is.
func Scalar(t types.Type) types.Type {
	if s, ok := t.Underlying().(*types.Slice); ok {
		return s.Elem()
	}
	return t
}

// BitSize returns the size of t in bits on a 64-bit system.
func BitSize(t types.Type) int { return 8 * int(types.SizesFor("gc", "amd64").Sizeof(t)) }

// Fields returns the fields of a struct, or of the struct that t points to.
func Fields(t types.Type) []*types.Var {
	if s, ok := boundaries.Pointee(t).Underlying().(*types.Struct); ok {
		return slices.Collect(s.Fields())
	}
	return nil
}

// IsOpaque reports whether t is a struct with unexported fields, or points to one.
func IsOpaque(t types.Type) bool {
	return slices.ContainsFunc(Fields(t), func(f *types.Var) bool { return !f.Exported() && f.Name() != "_" })
}

// Parts yields t and the type of each part of a t, once each and depth first.
func Parts(t types.Type) iter.Seq[types.Type] {
	return func(yield func(types.Type) bool) {
		seen := map[types.Type]bool{}
		var visit func(types.Type) (isStopped bool)
		visit = func(t types.Type) bool {
			if seen[t] {
				return false
			}
			seen[t] = true
			if !yield(t) {
				return true
			}
			switch u := t.Underlying().(type) {
			case *types.Struct:
				return slices.ContainsFunc(Fields(u), func(f *types.Var) bool { return visit(f.Type()) })
			case *types.Map:
				return visit(u.Key()) || visit(u.Elem())
			case interface{ Elem() types.Type }:
				return visit(u.Elem())
			}
			return false
		}
		visit(t)
	}
}

// Contains reports whether t, or the type of any part of a t, matches.
func Contains(t types.Type, match func(types.Type) bool) bool {
	partCount := 0
	for part := range Parts(t) {
		partCount++
		if partCount > maxPartCount || match(part) {
			return true
		}
	}
	return false
}

// maxPartCount is the number of types from which one is taken to contain anything, so that no query costs more.
const maxPartCount = 400

// AnyContains is Contains for the types of several variables.
func AnyContains(vars []*types.Var, match func(types.Type) bool) bool {
	return slices.ContainsFunc(vars, func(v *types.Var) bool { return Contains(v.Type(), match) })
}

// IsBehavior reports whether values of t are interfaces, functions or channels.
func IsBehavior(t types.Type) bool {
	return boundaries.Is[*types.Interface](t) || boundaries.Is[*types.Signature](t) || boundaries.Is[*types.Chan](t)
}

// MethodSignature returns the signature of an exported method of t, or nil.
func MethodSignature(t types.Type, name string) *types.Signature {
	if sel, found := types.LookupSelection(t, false, nil, name); found && sel.Kind() == types.MethodVal {
		return sel.Type().(*types.Signature)
	}
	return nil
}

// HasMethod reports whether t has the named exported method.
func HasMethod(t types.Type, name string) bool { return MethodSignature(t, name) != nil }

// hasOnlyMethods reports whether t is an interface that has some of the methods, and
// no other but Close.
func hasOnlyMethods(t types.Type, methods ...string) bool {
	iface, ok := t.Underlying().(*types.Interface)
	if !ok {
		return false
	}
	n := 0
	for m := range iface.Methods() {
		if slices.Contains(methods, m.Name()) {
			n++
		} else if m.Name() != "Close" {
			return false
		}
	}
	return n > 0
}

// IsReader reports whether a *prop.Reader can be passed as a t.
func IsReader(t types.Type) bool {
	return hasOnlyMethods(t, "Read", "ReadByte", "UnreadByte", "ReadRune", "UnreadRune", "ReadAt", "Seek")
}

// IsWriter reports whether a *prop.Writer can be passed as a t.
func IsWriter(t types.Type) bool { return hasOnlyMethods(t, "Write", "WriteByte", "WriteString") }

// IsLazy reports whether a result does its work only when it is consumed: an
// iterator, or a reader whose type gets no test of its own.
func IsLazy(v *types.Var) bool {
	if sig, ok := v.Type().Underlying().(*types.Signature); ok {
		return sig.Params().Len() == 1 && sig.Results().Len() == 0 && boundaries.Is[*types.Signature](sig.Params().At(0).Type())
	}
	return types.IsInterface(v.Type()) && HasMethod(v.Type(), "Read")
}

// IsStatus reports whether a lone result of type t can say that a check passed.
func IsStatus(t types.Type) bool { return IsBool(t) || boundaries.IsError(t) }

// AnyOf matches the types that any of the tests does.
func AnyOf(tests ...func(types.Type) bool) func(types.Type) bool {
	return func(t types.Type) bool {
		return slices.ContainsFunc(tests, func(test func(types.Type) bool) bool { return test(t) })
	}
}

// IsBuffer reports whether t is *bytes.Buffer.
func IsBuffer(t types.Type) bool {
	return boundaries.Is[*types.Pointer](t) && IsNamed(boundaries.Pointee(t), "bytes", "Buffer")
}
