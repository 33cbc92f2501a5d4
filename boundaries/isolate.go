package boundaries

// isolate solves "the two sides of cond are equal" for x, which must occur
// once. The slope is 1 if left minus right grows with x, -1 if it falls, and 0
// if neither is known. The solution is nil if there is no way to state it.
func isolate(cond, x *Term) (solution *Term, slope int) {
	side, other := cond.Args[0], cond.Args[1]
	slope = 1
	if other.Mentions(x) {
		side, other, slope = other, side, -1
	}
	if other.Mentions(x) || !side.Mentions(x) {
		return nil, 0
	}
	for !side.Is(x) {
		if side.Op < Sum || side.Op > FloatBits {
			return nil, 0
		}
		inner, rest, first := side.Args[0], side.Args[len(side.Args)-1], true
		if !inner.Mentions(x) {
			inner, rest, first = rest, inner, false
		}
		if len(side.Args) == 2 && rest.Mentions(x) {
			return nil, 0
		}
		var turn int
		if other, turn = undo(side, other, rest, first); other == nil {
			return nil, 0
		}
		side, slope = inner, slope*turn
	}
	if other.Has(HasUnknown) {
		return nil, 0
	}
	return other, slope
}

// undo returns what one operand of t must be for t to equal want, given the
// other operand, and whether t rises (1) or falls (-1) with it.
func undo(t, want, rest *Term, first bool) (*Term, int) {
	sign := 1
	if rest.Op == Const && rest.Magnitude() < 0 {
		sign = -1
	}
	switch {
	case t.Op == Convert:
		return narrow(want, t.Args[0].Type), 1
	case t.Op == Sum && t.Type.Number():
		return New(Sub, t.Type, want, rest), 1
	case t.Op == Sub && first:
		return New(Sum, t.Type, want, rest), 1
	case t.Op == Sub:
		return New(Sub, t.Type, rest, want), -1
	case t.Op == Xor:
		return New(Xor, t.Type, want, rest), 0
	case t.Op == Mul && isHashFactor(t.Type, rest) && want.Op == Const:
		return New(Mul, t.Type, want, Numbered(Const, t.Type, fit(t.Type, inverse(rest.Bits)))), 0
	case t.Op == Mul:
		return New(Quo, t.Type, want, rest), sign
	case t.Op == Quo && first:
		return New(Mul, t.Type, want, rest), sign
	case t.Op == Shl && first:
		return New(Shr, t.Type, want, rest), 1
	case t.Op == Shr && first:
		return New(Shl, t.Type, want, rest), 1
	case t.Op == Rem && first && rest.Op != Const:
		// The first value after the remainder has wrapped.
		return New(Sum, t.Type, want, rest), 0
	}
	return nil, 0
}

// isHashFactor reports whether c is odd and so large that products with it are meant to wrap.
func isHashFactor(t Type, c *Term) bool {
	return t.Kind == UnsignedKind && c.Op == Const && c.Bits&1 == 1 && c.Bits>>(t.Width-8) != 0
}

// inverse returns the inverse of the odd number n modulo 2^64, by Newton's method.
func inverse(n uint64) uint64 {
	x := n
	for range 5 {
		x *= 2 - n*x
	}
	return x
}

// narrow converts t, moving the conversion inwards where that gives the same
// value, so that int32(-int64(a)) reads -a.
func narrow(t *Term, to Type) *Term {
	if t.HasOp(Sum, Sub) && to.Integer() && t.Type.Integer() && to.Width < t.Type.Width {
		x, y := narrow(t.Args[0], to), narrow(t.Args[1], to)
		if x.Op != Convert && y.Op != Convert {
			return New(t.Op, to, x, y)
		}
	}
	return New(Convert, to, t)
}
