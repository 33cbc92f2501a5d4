package boundaries

import (
	"math"
	"math/big"
)

// cycle returns the part of cond that makes it repeat as x grows: a
// remainder, a mask or a narrowing conversion. It returns nil if there is none.
func cycle(cond, x *Term) *Term {
	part := cond.Find(func(t *Term) bool {
		switch t.Op {
		case Rem, And:
			return t.Args[1].Op == Const && t.Args[0].Mentions(x) && !t.Is(x)
		case Shr:
			// The top bits of a small number are a field like any other.
			small := x.Type.Kind == UnsignedKind && x.Type.Width <= 32
			return small && cond.Op == Eql && t.Args[1].Op == Const && t.Args[0].Is(x)
		case Convert:
			return t.Type.Integer() && t.Args[0].Op == Shr && t.Type.Width < t.Args[0].Type.Width && t.Mentions(x)
		}
		return false
	})
	if part == nil || cond.Replace(part, Opaque(part.Type)).Mentions(x) {
		return nil
	}
	return part
}

// bitField returns the bits of x that the cycle part reads, and the position of its lowest.
func bitField(part, x *Term) (mask uint64, shift uint64, ok bool) {
	switch part.Op {
	case And:
		mask = part.Args[1].Bits
	case Convert:
		mask = 1<<part.Type.Width - 1
	case Shr:
		return fit(x.Type, math.MaxUint64<<part.Args[1].Bits), part.Args[1].Bits, part.Args[1].Bits < uint64(x.Type.Width)
	default:
		return 0, 0, false
	}
	inner := part.Args[0]
	for inner.Op == Convert && inner.Args[0].Type.Integer() || inner.Op == Shr && inner.Args[1].Op == Const {
		if inner.Op == Shr {
			shift += inner.Args[1].Bits
		}
		inner = inner.Args[0]
	}
	mask = fit(Type{Kind: UnsignedKind, Width: x.Type.Width}, mask<<shift)
	return mask, shift, inner.Is(x) && x.Op != Len && mask != 0
}

// congruence solves inner = v modulo m, where inner is a multiple of x plus a constant.
func congruence(inner, x *Term, v, m uint64) (step, offset *Term) {
	var at [3]uint64
	for i := range at {
		var ok bool
		if at[i], ok = inner.evaluate(x, uint64(i)); !ok {
			return nil, nil
		}
	}
	modulus := new(big.Int).SetUint64(m)
	factor, rest := big.NewInt(int64(at[1]-at[0])), big.NewInt(int64(v-at[0]))
	inverse := new(big.Int)
	shared := new(big.Int).GCD(inverse, nil, factor, modulus)
	if at[2]-at[1] != at[1]-at[0] || new(big.Int).Mod(rest, shared).Sign() != 0 {
		return nil, nil
	}
	modulus.Quo(modulus, shared)
	inverse.Mul(inverse, rest.Quo(rest, shared)).Mod(inverse, modulus)
	if step = Int(modulus.Int64()); !x.Type.Fits(step) || step.Bits < 2 {
		return nil, nil
	}
	return New(Convert, x.Type, step), Numbered(Const, x.Type, inverse.Uint64())
}

// period returns the values of x at which the cycle part is v: offset plus
// any multiple of step.
func period(part, x, v *Term) (step, offset *Term) {
	inner := part.Args[0]
	if part.Op == Convert || part.Op == Shr {
		return nil, nil
	}
	length := part.Args[1].Bits
	if part.Op == And {
		if length++; length&(length-1) != 0 {
			return nil, nil
		}
	}
	if factor := inner.Find(func(t *Term) bool { return t.Op == Mul }); factor != nil {
		return congruence(inner, x, v.Bits, length)
	}
	var at [2]*Term
	for i := range at {
		value := Numbered(Const, inner.Type, fit(inner.Type, v.Bits+uint64(i+1)*length))
		if at[i], _ = isolate(Equal(inner, value), x); at[i] == nil || at[i].Op != Const {
			return nil, nil
		}
	}
	if step = New(Sub, x.Type, at[1], at[0]); !x.Type.Integer() || step.Magnitude() <= 1 {
		return nil, nil
	}
	return step, New(Rem, x.Type, at[0], step)
}
