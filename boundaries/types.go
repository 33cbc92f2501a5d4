package boundaries

import (
	"go/constant"
	"go/types"
	"math"
)

// A Type is what the solver needs to know of a Go type.
type Type struct {
	Kind Kind
	// Width is the number of bits of a number, or of the elements of a
	// sequence of integers. An int has 64 on every host.
	Width uint8
	Count int64 // of an array
}

// A Kind is a class of types.
type Kind uint8

// The kinds of type.
const (
	OtherKind Kind = iota
	BoolKind
	SignedKind
	UnsignedKind
	FloatKind
	StringKind
	SliceKind
	ArrayKind
	MapKind
)

// Types that terms often have.
var (
	BoolType   = Type{Kind: BoolKind}
	IntType    = Type{Kind: SignedKind, Width: 64}
	ByteType   = Type{Kind: UnsignedKind, Width: 8}
	RuneType   = Type{Kind: SignedKind, Width: 32}
	FloatType  = Type{Kind: FloatKind, Width: 64}
	StringType = Type{Kind: StringKind, Width: 8}
	BytesType  = Type{Kind: SliceKind, Width: 8}
)

// Integer reports whether t is signed or unsigned.
func (t Type) Integer() bool { return t.Kind == SignedKind || t.Kind == UnsignedKind }

// Number reports whether t is an integer or a float.
func (t Type) Number() bool { return t.Integer() || t.Kind == FloatKind }

// Sequence reports whether t is a string, slice or array.
func (t Type) Sequence() bool { return t.Kind >= StringKind && t.Kind <= ArrayKind }

// Textual reports whether t is a sequence of bytes.
func (t Type) Textual() bool { return t.Sequence() && t.Width == 8 }

// TypeOf returns what the solver needs to know of t.
func TypeOf(t types.Type) Type {
	width := func(elem types.Type) uint8 {
		if basic, ok := Core(elem).(*types.Basic); ok && basic.Kind() == types.Uint8 {
			return 8
		}
		return 0
	}
	switch t := Core(t).(type) {
	case *types.Basic:
		return basicTypes[types.Default(t).(*types.Basic).Kind()]
	case *types.Slice:
		return Type{Kind: SliceKind, Width: width(t.Elem())}
	case *types.Array:
		return Type{Kind: ArrayKind, Width: width(t.Elem()), Count: t.Len()}
	case *types.Map:
		return Type{Kind: MapKind}
	}
	return Type{}
}

var basicTypes = map[types.BasicKind]Type{
	types.Bool: BoolType, types.String: StringType,
	types.Int: IntType, types.Int64: IntType, types.Int32: RuneType,
	types.Int16: {Kind: SignedKind, Width: 16}, types.Int8: {Kind: SignedKind, Width: 8},
	types.Uint: {Kind: UnsignedKind, Width: 64}, types.Uint64: {Kind: UnsignedKind, Width: 64},
	types.Uintptr: {Kind: UnsignedKind, Width: 64}, types.Uint32: {Kind: UnsignedKind, Width: 32},
	types.Uint16: {Kind: UnsignedKind, Width: 16}, types.Uint8: ByteType,
	types.Float64: FloatType, types.Float32: {Kind: FloatKind, Width: 32},
}

// TypeName names t in terms, the same in every package.
func TypeName(t types.Type) string { return types.TypeString(types.Unalias(t), nil) }

// Constant returns the term for a Go constant, which is nil for a zero value.
func Constant(typ Type, v constant.Value) *Term {
	switch {
	case v == nil:
		return ZeroOf(typ)
	case v.Kind() == constant.Bool:
		return Bool(constant.BoolVal(v))
	case v.Kind() == constant.String:
		return String(constant.StringVal(v))
	case typ.Kind == FloatKind:
		f, _ := constant.Float64Val(constant.ToFloat(v))
		return New(Convert, typ, Numbered(Const, FloatType, math.Float64bits(f)))
	case !typ.Integer() || constant.ToInt(v).Kind() != constant.Int:
		return Opaque(typ)
	}
	if n, exact := constant.Int64Val(constant.ToInt(v)); exact {
		return Numbered(Const, typ, uint64(n))
	}
	n, _ := constant.Uint64Val(constant.ToInt(v))
	return Numbered(Const, typ, n)
}
