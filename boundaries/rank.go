package boundaries

import (
	"cmp"
	"math"
)

// A rank numbers the values of a type in ascending order, so that one search
// serves signed, unsigned and floating-point types.
type rank uint64

const signBit = 1 << 63

func (t Type) rank(x uint64) rank {
	switch {
	case t.Kind == SignedKind:
		return rank(x ^ signBit)
	case t.Kind != FloatKind:
		return rank(x)
	}
	size := x &^ signBit
	if t.Width == 32 {
		size = uint64(math.Float32bits(float32(math.Float64frombits(size))))
	}
	if x&signBit != 0 {
		return rank(signBit - size)
	}
	return rank(signBit + size)
}

func (t Type) unrank(r rank) uint64 {
	switch {
	case t.Kind == SignedKind:
		return uint64(r) ^ signBit
	case t.Kind != FloatKind:
		return uint64(r)
	}
	size, sign := uint64(r-signBit), uint64(0)
	if r < signBit {
		size, sign = -size, signBit
	}
	if t.Width == 32 {
		size = math.Float64bits(float64(math.Float32frombits(uint32(size))))
	}
	return size | sign
}

// order compares two constants of one type.
func order(x, y *Term) int {
	return cmp.Or(cmp.Compare(x.Type.rank(x.Bits), x.Type.rank(y.Bits)), cmp.Compare(x.Text, y.Text))
}
