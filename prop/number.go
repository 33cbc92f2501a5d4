package prop

import (
	"math"
	"reflect"
	"slices"

	"github.com/randgen/randgen/prop/engine"
)

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Number is any integer or floating-point type.
type Number interface {
	Integer | ~float32 | ~float64
}

// maxRemembered is the length of the longest text that later ones derive from.
const maxRemembered = 80

// A history holds values from earlier in the case, for later ones to derive from.
type history struct {
	ints   []uint64
	floats []float64
	texts  []string
	values []drawnValue // composite values, by their choices
	leaves []indexRange // the numbers and texts inside them
}

// remember appends v. When the list is full it keeps the oldest and the newest.
func remember[V any](list []V, v V) []V {
	if len(list) == 128 {
		list = slices.Delete(list, 32, 96)
	}
	return append(list, v)
}

// recall returns a remembered value, often a recent one.
func recall[V any](r *rng, list []V) V {
	if r.percent(50) {
		list = list[max(len(list)-3, 0):]
	}
	return oneOf(r, list...)
}

// An intType describes integers, which are represented as sign-extended uint64s.
type intType struct {
	width  int
	signed bool
}

func intTypeOf(t reflect.Type) intType { return intType{t.Bits(), t.Kind() <= reflect.Int64} }

func (t intType) mask() uint64 { return math.MaxUint64 >> (64 - t.width) }

func (t intType) wrap(n uint64) uint64 {
	if t.signed {
		return uint64(int64(n) << (64 - t.width) >> (64 - t.width))
	}
	return n & t.mask()
}

func (t intType) limits() (lo, hi uint64) {
	if t.signed {
		return ^(t.mask() >> 1), t.mask() >> 1
	}
	return 0, t.mask()
}

// edges lists the limits of t and of the narrower types.
func (t intType) edges() []uint64 {
	lo, hi := t.limits()
	edges := []uint64{0, 1, lo, hi, lo + 1, hi - 1}
	for _, n := range []int64{-1, 127, 128, 255, 256, -128, -129, 32767, 32768, 65535, 65536, -32768, -32769} {
		if t.wrap(uint64(n)) == uint64(n) && (t.signed || n > 0) {
			edges = append(edges, uint64(n))
		}
	}
	return edges
}

func intBits(v reflect.Value) uint64 {
	if v.CanInt() {
		return uint64(v.Int())
	}
	return v.Uint()
}

func setInt(v reflect.Value, n uint64) {
	if v.CanInt() {
		v.SetInt(int64(n))
	} else {
		v.SetUint(n)
	}
}

func zigzag(n int64) uint64   { return uint64(-n<<1) ^ uint64(-n>>63) }
func unzigzag(c uint64) int64 { return -(int64(c>>1) ^ -int64(c&1)) }

// drawInteger draws an integer as one choice, in the order 0, 1, -1, 2.
func (s *Source) drawInteger(t intType) uint64 {
	var n uint64
	if s.isFresh() {
		n = t.wrap(s.suggestInt(t))
		if s.maxInteger > 0 && !s.unrecorded {
			n = t.wrap(uint64(int64(n) % s.maxInteger))
		}
	}
	if t.signed {
		n = uint64(unzigzag(s.choose(t.mask(), zigzag(-int64(t.wrap(-n))))))
		s.notePart(len(s.currentChoices())-1, engine.Part{Kind: engine.IntPart, N: t.wrap(n), Most: t.mask()})
	} else {
		n = s.choose(t.mask(), n)
		s.notePart(len(s.currentChoices())-1, engine.Part{Kind: engine.UintPart, N: n, Most: t.mask()})
	}
	n = t.wrap(n + uint64(s.step))
	s.ints = remember(s.ints, n)
	s.recordNearbyHints(int64(n))
	return n
}

func (s *Source) suggestInt(t intType) uint64 {
	fits := func(pending *pendingConstant) bool {
		return pending.limits || pending.kind == reflect.Int && t.wrap(uint64(pending.n)) == uint64(pending.n)
	}
	if pending := s.takePending(fits); pending != nil && pending.limits {
		edges := t.edges()
		return edges[s.nextDigit(len(edges))]
	} else if pending != nil {
		return uint64(pending.n + int64(s.nextOffset()))
	}
	switch {
	case s.extremeIntegers:
		lo, hi := t.limits()
		return oneOf(&s.rng, hi, hi, lo)
	case s.reuseResult && len(s.ints) > 0:
		return s.ints[len(s.ints)-1]
	case s.tinyIntegers && s.inConstructor:
		return 1 + s.upTo(4)
	case s.tinyIntegers:
		return 1 + s.upTo(2)
	case s.smallIntegers:
		return 4 + s.upTo(5)
	case s.uniform:
		return s.next()
	case s.size == 0:
		return 1 + s.upTo(7)
	case s.inConstructor && s.percent(80):
		return oneOf(&s.rng, 1+s.upTo(4), 1+s.upTo(16), s.upTo(50)|1, 1<<s.below(9), 1<<s.below(11))
	case len(s.ints) > 0 && s.percent(s.reusePercent):
		n := recall(&s.rng, s.ints)
		switch s.below(10) {
		case 0:
			return -n
		case 1:
			return n ^ s.flipMask(t.width)
		case 2:
			return n ^ s.ofLength(t.width)
		}
		return n + uint64(s.smallOffset())
	case len(s.numbers) > 0 && s.percent(20):
		return uint64(oneOf(&s.rng, s.numbers...).n + int64(s.smallOffset()))
	}
	var n uint64
	switch s.below(12) {
	case 0, 1:
		return s.upTo(4)
	case 2, 3, 4:
		n = s.upTo(uint64(4 + s.size))
	case 5:
		lo, hi := t.limits()
		return oneOf(&s.rng, lo, hi, lo+1, hi-1)
	case 6:
		n = 1<<min(oneOf(&s.rng, 7, 8, 15, 16, 31, 32), t.width-1) + uint64(s.smallOffset())
	case 7:
		n = 1<<s.below(t.width) + uint64(s.smallOffset())
	case 8:
		n = uint64(math.Pow10(s.below(t.width*3/10+1))) + uint64(s.smallOffset())
	case 9, 10:
		n = s.ofLength(t.width)
	default:
		return s.next()
	}
	if t.signed && s.percent(25) {
		return -n
	}
	return n
}
