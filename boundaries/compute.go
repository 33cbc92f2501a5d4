package boundaries

import (
	"math"
	"math/bits"
)

// A status says how a computation went.
type status uint8

const (
	computed   status = iota
	overflowed        // a sum, product or shift lost its top bits
	undefined
)

// compute applies the arithmetic operation of t to x and y, as Go would.
func compute(t *Term, x, y uint64) (uint64, status) {
	from := t.Args[0].Type
	switch {
	case !t.Type.Number() || !from.Number():
		return 0, undefined
	case t.Op == Convert:
		return convert(from, t.Type, x)
	case t.Op == FloatBits && from.Width == 32:
		return uint64(math.Float32bits(float32(math.Float64frombits(x)))), computed
	case t.Op == FloatBits:
		return x, computed
	case t.Type.Kind == FloatKind:
		return computeFloat(t, math.Float64frombits(x), math.Float64frombits(y))
	}
	signed := t.Type.Kind == SignedKind
	var r uint64
	switch t.Op {
	case Sum:
		r = x + y
	case Sub:
		r = x - y
	case Mul:
		r = x * y
	case Quo, Rem:
		if y == 0 {
			return 0, undefined
		}
		if r = x / y; signed {
			r = uint64(int64(x) / int64(y))
		}
		if t.Op == Rem {
			r = x - r*y
		}
	case And:
		r = x & y
	case Or:
		r = x | y
	case Xor:
		r = x ^ y
	case Shl:
		r = x << y
	case Shr:
		if r = x >> y; signed {
			r = uint64(int64(x) >> y)
		}
	case BitLen:
		r = uint64(bits.Len64(x))
	case TrailingZeros:
		r = uint64(min(bits.TrailingZeros64(x), int(from.Width)))
	case OnesCount:
		r = uint64(bits.OnesCount64(x))
	}
	r = fit(t.Type, r)
	if overflows(t, x, y, r) {
		return r, overflowed
	}
	return r, computed
}

// overflows compares r with the result in floating point. An unsigned
// difference does not count: c-'0' < 10 wraps on purpose.
func overflows(t *Term, x, y, r uint64) bool {
	a, b := magnitude(t.Type, x), magnitude(t.Type, y)
	var want float64
	switch {
	case t.Op == Sum:
		want = a + b
	case t.Op == Sub && t.Type.Kind == SignedKind:
		want = a - b
	case t.Op == Mul:
		want = a * b
	case t.Op == Shl:
		want = math.Ldexp(a, int(min(y, 128)))
	default:
		return false
	}
	return math.Abs(want-magnitude(t.Type, r)) >= math.Ldexp(1, int(t.Type.Width)-1)
}

func computeFloat(t *Term, x, y float64) (uint64, status) {
	switch t.Op {
	case Sum:
		return floatBits(t.Type, x+y), computed
	case Sub:
		return floatBits(t.Type, x-y), computed
	case Mul:
		return floatBits(t.Type, x*y), computed
	case Quo:
		return floatBits(t.Type, x/y), computed
	}
	return 0, undefined
}

func convert(from, to Type, x uint64) (uint64, status) {
	f := magnitude(from, x)
	switch {
	case to.Kind == FloatKind:
		return floatBits(to, f), computed
	case from.Kind != FloatKind:
		return fit(to, x), computed
	}
	low, high := to.limits()
	if f = math.Trunc(f); !(f >= magnitude(to, low) && f < magnitude(to, high)+1) {
		return 0, undefined
	} else if f < 0 {
		return uint64(int64(f)), computed
	}
	return uint64(f), computed
}

func floatBits(t Type, f float64) uint64 {
	if t.Width == 32 {
		f = float64(float32(f))
	}
	return math.Float64bits(f)
}

// fit truncates x to the integer type t.
func fit(t Type, x uint64) uint64 {
	spare := 64 - t.Width
	if t.Kind == SignedKind {
		return uint64(int64(x<<spare) >> spare)
	}
	return x << spare >> spare
}

// magnitude returns the number that x stands for in t, rounded to a float.
func magnitude(t Type, x uint64) float64 {
	switch t.Kind {
	case FloatKind:
		return math.Float64frombits(x)
	case SignedKind:
		return float64(int64(x))
	}
	return float64(x)
}

// Magnitude returns the value of a numeric constant, rounded to a float.
func (t *Term) Magnitude() float64 { return magnitude(t.Type, t.Bits) }

// limits returns the least and the greatest finite value of a number type.
func (t Type) limits() (low, high uint64) {
	switch {
	case t.Kind == FloatKind && t.Width == 32:
		return math.Float64bits(-math.MaxFloat32), math.Float64bits(math.MaxFloat32)
	case t.Kind == FloatKind:
		return math.Float64bits(-math.MaxFloat64), math.Float64bits(math.MaxFloat64)
	case t.Kind == SignedKind:
		return fit(t, 1<<(t.Width-1)), 1<<(t.Width-1) - 1
	}
	return 0, fit(t, math.MaxUint64)
}

// Limits returns the least and the greatest value of t as constants of type in.
func (t Type) Limits(in Type) (low, high *Term) {
	l, h := t.limits()
	constant := func(bits uint64) *Term {
		bits, _ = convert(t, in, bits)
		return Numbered(Const, in, bits)
	}
	return constant(l), constant(h)
}

// widens reports whether every integer of type from is a value of type to.
func widens(from, to Type) bool {
	return from.Integer() && to.Integer() &&
		(from.Kind == to.Kind && from.Width <= to.Width || from.Kind == UnsignedKind && from.Width < to.Width)
}

// Fits reports whether the numeric constant c is a value of t.
func (t Type) Fits(c *Term) bool {
	if !t.Number() || !c.Type.Number() {
		return false
	}
	bits, status := convert(c.Type, t, c.Bits)
	if t.Kind == FloatKind {
		return !math.IsInf(magnitude(t, bits), 0) && !math.IsNaN(magnitude(t, bits))
	}
	return status == computed && magnitude(t, bits) == c.Magnitude() && (c.Type.Kind == FloatKind || bits == c.Bits)
}

// evaluate computes the number t when the term x has the value v.
func (t *Term) evaluate(x *Term, v uint64) (uint64, bool) {
	switch {
	case t.Is(x):
		return v, true
	case t.Op == Const:
		return t.Bits, true
	case t.Op == Elem:
		return t.lookUp(x, v)
	case t.Op < Sum || t.Op > FloatBits:
		return 0, false
	}
	a, ok := t.Args[0].evaluate(x, v)
	b := a
	if ok && len(t.Args) > 1 {
		b, ok = t.Args[1].evaluate(x, v)
	}
	if !ok {
		return 0, false
	}
	r, status := compute(t, a, b)
	return r, status == computed
}

// lookUp evaluates an element of a constant table.
func (t *Term) lookUp(x *Term, v uint64) (uint64, bool) {
	table := t.Args[0]
	i, ok := t.Args[1].evaluate(x, v)
	switch {
	case !ok || table.Type.Kind == MapKind:
		return 0, false
	case table.Op == Const && i < uint64(len(table.Text)):
		return uint64(table.Text[i]), true
	case table.Op == Table && i < uint64(len(table.Args)):
		return table.Args[i].evaluate(x, v)
	}
	return 0, false
}
