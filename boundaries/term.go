package boundaries

import (
	"math"
	"slices"
)

// A Term is a value in terms of a function's inputs as they were on entry.
// Terms are immutable and refer to no go/types object, so that they can travel
// between packages as facts. Build them with the functions of this package,
// which simplify as they go.
type Term struct {
	Op Op
	// Traits, Size and Hash derive from the other fields. Size counts the parts.
	Traits Traits
	Size   int32
	Hash   uint64

	Type Type
	Args []*Term
	// Bits is a constant (sign-extended, or the bits of a float64), the number
	// of an input or a local, or the byte order of a word.
	Bits uint64
	// Text is a constant, or the name of a field, global, function or type.
	Text string
}

// An Op says what a Term computes.
type Op uint8

// The operations, each with its Args.
const (
	Unknown Op = iota // the subjects it derives from
	Const
	Zero   // the zero value of a type without constants
	NonNil // Text is a part of its message, if any
	Input
	Local
	Global

	Field // struct
	Elem  // sequence, index
	Word  // sequence, offset: an integer stored in bytes
	Len   // sequence
	Cap   // sequence
	Deref // pointer
	Addr  // variable
	Slice // sequence, low, high

	Struct  // base, members...: the base with some fields replaced
	Member  // value
	Table   // elements, or for a map each key and its value
	Boxed   // value: an interface that holds the type Text
	Closure // captured variables

	Choice // When...: one of several values
	When   // value, conditions...
	Loop   // first value, and the last if the loop counts towards one
	Any    // an index that the generator is free to pick

	HTTPPart // key: the part of an HTTP message of the kind Text. It occurs only among the sources of an Unknown.

	Sum
	Sub
	Mul
	Quo
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Convert
	BitLen
	TrailingZeros
	OnesCount
	FloatBits

	Eql
	Lss
	Not
	HasPrefix // text, prefix
	HasSuffix // text, suffix
	Contains  // text, part
	IsType    // interface: it holds the type Text
	IsSorted  // sequence
)

// Traits say what occurs anywhere in a term.
type Traits uint8

// The traits of a term.
const (
	HasInput Traits = 1 << iota
	HasUnknown
	HasLoop
	HasChoice
	HasMemory // a local or global variable
	HasHTTPPart
)

// The byte orders of a Word.
const (
	LittleEndian = iota
	BigEndian
)

// A reader is described as a struct with these two fields.
const (
	StreamData     = "Data"
	StreamPosition = "·position"
)

// Terms larger than this become unknown, which keeps the analysis linear.
const (
	maxTermSize      = 160
	maxChoiceSize    = 100 // leaves room for what is done with it
	maxCompositeSize = 400
	maxSources       = 4
)

// New returns the term op(args...).
//
//randgen:skip each Op needs its own number and types of operands
func New(op Op, typ Type, args ...*Term) *Term {
	return simplify(&Term{Op: op, Type: typ, Args: args})
}

// Labelled returns a term that has a Text, such as a Field.
//
//randgen:skip each Op needs its own number and types of operands
func Labelled(op Op, typ Type, text string, args ...*Term) *Term {
	return simplify(&Term{Op: op, Type: typ, Text: text, Args: args})
}

// Numbered returns a term that has Bits, such as an Input.
//
//randgen:skip each Op needs its own number and types of operands
func Numbered(op Op, typ Type, bits uint64, args ...*Term) *Term {
	return simplify(&Term{Op: op, Type: typ, Bits: bits, Args: args})
}

// Int returns a constant of type int.
func Int(n int64) *Term {
	if 0 <= n && n < int64(len(smallInts)) {
		return smallInts[n]
	}
	return Numbered(Const, IntType, uint64(n))
}

var smallInts = func() (ints [256]*Term) {
	for n := range ints {
		ints[n] = seal(&Term{Op: Const, Type: IntType, Bits: uint64(n)})
	}
	return ints
}()

// Float returns a constant of type float64.
func Float(f float64) *Term { return Numbered(Const, FloatType, math.Float64bits(f)) }

// String returns a constant string.
func String(s string) *Term { return Labelled(Const, StringType, s) }

// Bool returns true or false.
func Bool(b bool) *Term {
	if b {
		return trueTerm
	}
	return falseTerm
}

var (
	trueTerm  = seal(&Term{Op: Const, Type: BoolType, Bits: 1})
	falseTerm = seal(&Term{Op: Const, Type: BoolType})
	anyIndex  = seal(&Term{Op: Any, Type: IntType})
)

// ZeroOf returns the zero value of typ.
func ZeroOf(typ Type) *Term {
	if typ.Kind >= BoolKind && typ.Kind <= StringKind {
		return New(Const, typ)
	}
	return New(Zero, typ)
}

// Opaque returns a value of which we know only what it derives from.
//
//randgen:skip each Op needs its own number and types of operands
func Opaque(typ Type, from ...*Term) *Term {
	var sources []*Term
	for _, t := range from {
		if sources = appendSubjects(sources, t); len(sources) >= maxSources {
			break
		}
	}
	return seal(&Term{Op: Unknown, Type: typ, Args: append(sources[:min(len(sources), maxSources)], ListHTTPParts(from...)...)})
}

// Has reports whether t has any of the traits.
func (t *Term) Has(traits Traits) bool { return t.Traits&traits != 0 }

// Is reports whether t and u are written alike.
func (t *Term) Is(u *Term) bool { return t.Hash == u.Hash }

// exact reports whether two copies of t are sure to have one value.
func (t *Term) exact() bool { return !t.Has(HasUnknown | HasLoop | HasChoice) }

// HasOp reports whether t has one of the operations.
func (t *Term) HasOp(ops ...Op) bool { return slices.Contains(ops, t.Op) }

// Int64 returns the value of an integer constant.
func (t *Term) Int64() (int64, bool) {
	return int64(t.Bits), t.Op == Const && t.Type.Integer()
}

// seal returns a copy of draft with the fields that derive from the others.
// Most drafts are simplified away, so only this step puts a term on the heap.
func seal(draft *Term) *Term {
	t := new(*draft)
	h := mix(uint64(t.Op)<<16|uint64(t.Type.Kind)<<8|uint64(t.Type.Width), t.Bits)
	for i := range len(t.Text) {
		h = mix(h, uint64(t.Text[i]))
	}
	t.Size = 1
	for _, arg := range t.Args {
		h = mix(h, arg.Hash)
		t.Size += arg.Size
		t.Traits |= arg.Traits
	}
	t.Hash = h
	limit := int32(maxTermSize)
	switch t.Op {
	case Input:
		t.Traits |= HasInput
	case Unknown:
		t.Traits |= HasUnknown
		return t
	case NonNil:
		t.Traits |= HasUnknown
	case Loop, Any:
		t.Traits |= HasLoop
	case Choice:
		t.Traits |= HasChoice
	case HTTPPart:
		t.Traits |= HasHTTPPart
	case Local, Global:
		t.Traits |= HasMemory
	case Table, Struct, Member, Addr, Boxed:
		if limit = maxCompositeSize; t.Traits == 0 {
			t.Size = 1
		}
	}
	if t.Size > limit && t.Op != When && t.Op != Member {
		return Opaque(t.Type, t.Args...)
	}
	return t
}

func mix(h, v uint64) uint64 {
	h = (h ^ h>>29 + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	return (h ^ v ^ v>>31) * 0x94d049bb133111eb
}

// AppendNew appends the terms that list does not have yet.
func AppendNew(list []*Term, terms ...*Term) []*Term {
	for _, t := range terms {
		if !slices.ContainsFunc(list, t.Is) {
			list = append(list, t)
		}
	}
	return list
}
