package boundaries

// Offset splits t into a part that varies, which is nil for a constant, and a
// constant added to it.
func (t *Term) Offset() (*Term, int64) {
	if n, ok := t.Int64(); ok {
		return nil, n
	}
	if t.Op == Sum {
		if n, ok := t.Args[1].Int64(); ok {
			return t.Args[0], n
		}
	}
	return t, 0
}

func simplifyArithmetic(t *Term) *Term {
	x := t.Args[0]
	if t.Op == Convert && x.Type == t.Type {
		return x
	}
	y := t.Args[len(t.Args)-1]
	if x.Op == Const && y.Op == Const {
		if t.Type.Kind == StringKind && t.Op == Sum {
			return String(x.Text + y.Text)
		}
		if bits, status := compute(t, x.Bits, y.Bits); status != undefined {
			return Numbered(Const, t.Type, bits)
		}
		return Opaque(t.Type)
	}
	if t.Op == Convert && x.Op == Convert && widens(x.Args[0].Type, x.Type) {
		return t.With(x.Args[0])
	}
	if len(t.Args) == 1 || !t.Type.Integer() {
		return nil
	}
	if x.Op == Const && t.HasOp(Sum, Mul, And, Or, Xor) {
		return t.With(y, x)
	}
	if y.Op == Const && isNeutral(t.Op, y.Bits) {
		return x
	}
	if x.Is(y) && !x.Has(HasUnknown) && t.HasOp(Sub, Xor) || y.Op == Const && y.Bits == 0 && t.HasOp(And, Mul) {
		return Numbered(Const, t.Type, 0)
	}
	if t.Op == Or || t.Op == Sum {
		if word := joinBytes(t.Type, x, y); word != nil {
			return word
		}
	}
	if (t.Op == Sum || t.Op == Sub) && t.Type.Kind == SignedKind {
		return simplifySum(t, x, y)
	}
	return nil
}

// isNeutral reports whether x op n is x.
func isNeutral(op Op, n uint64) bool {
	switch op {
	case Mul, Quo:
		return n == 1
	case And, Rem:
		return false
	}
	return n == 0
}

// simplifySum moves the constants of a sum to its end and cancels what it can.
func simplifySum(t, x, y *Term) *Term {
	xs, xn := x.Offset()
	ys, yn := y.Offset()
	if t.Op == Sum && ys == nil && xn == 0 {
		return nil
	}
	if t.Op == Sub {
		yn = -yn
	}
	constant := Numbered(Const, t.Type, fit(t.Type, uint64(xn+yn)))
	switch {
	case ys == nil:
		return New(Sum, t.Type, xs, constant)
	case xs == nil:
		if yn != 0 {
			return t.With(constant, ys)
		}
	case xn != 0 || yn != 0:
		return New(Sum, t.Type, t.With(xs, ys), constant)
	case t.Op == Sub && x.Op == Sum && !y.Has(HasUnknown) && x.Args[0].Is(y):
		return x.Args[1]
	case t.Op == Sub && x.Op == Sub && !y.Has(HasUnknown) && x.Args[0].Is(y):
		return t.With(constant, x.Args[1])
	case t.Op == Sum && y.Op == Sub && !x.Has(HasUnknown) && y.Args[1].Is(x):
		return y.Args[0]
	}
	return nil
}

// wordSizes gives the bytes of a word by the set of them that was found.
var wordSizes = map[uint8]int{0x03: 2, 0x0f: 4, 0xff: 8}

// joinBytes recognises in x|y an integer that is put together from neighbouring bytes.
func joinBytes(typ Type, x, y *Term) *Term {
	var seq, base *Term
	var offsets [8]int64 // by significance
	var seen uint8
	var collect func(u *Term, shift uint64) bool
	collect = func(u *Term, shift uint64) bool {
		switch {
		case u.Op == Or || u.Op == Sum:
			return collect(u.Args[0], shift) && collect(u.Args[1], shift)
		case u.Op == Shl && u.Args[1].Op == Const:
			return collect(u.Args[0], shift+u.Args[1].Bits)
		case u.Op == Convert && u.Type.Width >= u.Args[0].Type.Width:
			return collect(u.Args[0], shift)
		case u.Op == Word, u.Op == Elem && u.Type == ByteType:
			from, at := u.Args[1].Offset()
			if from == nil {
				from = falseTerm
			}
			size := uint64(u.Type.Width / 8)
			neighbour := seq == nil || seq.Is(u.Args[0]) && base.Is(from)
			if !neighbour || shift%8 != 0 || shift/8+size > 8 {
				return false
			}
			seq, base = u.Args[0], from
			for i := range size {
				offsets[shift/8+i] = at + int64(i)
				if u.Op == Word && u.Bits == BigEndian {
					offsets[shift/8+i] = at + int64(size-1-i)
				}
				seen |= 1 << (shift/8 + i)
			}
			return true
		}
		return false
	}
	if !collect(x, 0) || !collect(y, 0) {
		return nil
	}
	size := wordSizes[seen]
	step := offsets[1] - offsets[0]
	for i := range size {
		if step*step != 1 || offsets[i] != offsets[0]+int64(i)*step {
			return nil
		}
	}
	if size == 0 {
		return nil
	}
	order, at := uint64(LittleEndian), Int(offsets[0])
	if step < 0 {
		order, at = BigEndian, Int(offsets[size-1])
	}
	if base != falseTerm {
		at = Plus(base, at)
	}
	return New(Convert, typ, Numbered(Word, Type{Kind: UnsignedKind, Width: uint8(8 * size)}, order, seq, at))
}
