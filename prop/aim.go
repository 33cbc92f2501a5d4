package prop

import (
	"math"
	"math/bits"
	"reflect"
	"slices"
)

func isFloat[N Number]() bool { return N(1)/2 != 0 }

func widthOf[N Number]() int { return reflect.TypeFor[N]().Bits() }

// limitsOf returns the smallest and the largest finite N.
func limitsOf[N Number]() (lo, hi N) {
	if isFloat[N]() {
		most := neighbour(math.Inf(1), -1, widthOf[N]())
		return N(-most), N(most)
	}
	l, h := intTypeOf(reflect.TypeFor[N]()).limits()
	return N(l), N(h)
}

// rememberNumber remembers n, for later values to derive from.
func rememberNumber[N Number](s *Source, n N) N {
	if isFloat[N]() {
		s.floats = remember(s.floats, float64(n))
	} else {
		s.ints = remember(s.ints, uint64(n))
	}
	return n
}

// chooseNeighbour returns n or one of its neighbours, without wrapping around.
func chooseNeighbour[N Number](s *Source, n N) N {
	side := [...]int{0, -1, 1}[s.chooseDirected(3)]
	switch {
	case isFloat[N]():
		n = N(neighbour(float64(n), side, widthOf[N]()))
	case side < 0 && n-1 < n:
		n--
	case side > 0 && n+1 > n:
		n++
	}
	return rememberNumber(s, n)
}

// Near returns one of the edges, or the number just below or above it.
func Near[N Number](s *Source, edges ...N) N { return chooseNeighbour(s, OneOf(s, edges...)) }

// AimNumber sets *n [Near] one of the edges, if [Source.Aim] selects condition.
func AimNumber[N Number](s *Source, condition string, n *N, edges ...N) {
	if s.Aim(condition) {
		*n = Near(s, edges...)
	}
}

// AimLength is [AimNumber] for the length of *v.
func AimLength[S any](s *Source, condition string, v *S, edges ...int) {
	if s.Aim(condition) {
		*v = Resize(s, *v, Near(s, edges...))
	}
}

// AimByte is [AimNumber] for the byte of *v at an index.
func AimByte[S Text](s *Source, condition string, v *S, index int, edges ...byte) {
	if s.Aim(condition) {
		*v = PutByte(s, *v, index, Near(s, edges...))
	}
}

// AimEach replaces each of the inputs by what aim returns for it. Directed cases take every aim once for each input.
func AimEach[V any](s *Source, aim func(*Source, V) V, inputs ...*V) {
	generator := s.generator
	defer func() { s.generator = generator }()
	for _, input := range inputs {
		*input = aim(s, *input)
		s.generator++ // it is part of the identity of an aim
	}
}

// Use adds recipes for the rest of the case, as [Source.Fill] does.
func (s *Source) Use(recipes ...Recipe) { s.addRecipes(recipes) }

// OneOf returns one of the values.
func OneOf[V any](s *Source, values ...V) V {
	if len(values) == 0 {
		reject("OneOf: values is empty")
	}
	index := (s.chooseDirected(len(values)) + s.step) % len(values)
	s.reproducer.narrowBoundary(index, len(values))
	return values[index]
}

// Index returns an index below n: the first, the last or any. It discards the case if there is none.
func Index(s *Source, n int) int {
	if n <= 0 {
		reject("Index: empty range: n=%d", n)
	}
	switch s.chooseDirected(3) {
	case 0:
		return 0
	case 1:
		return n - 1
	}
	return s.chooseIndex(n, s.below(n))
}

// Every returns a number near k*period + offset, where k is 0, 1, 2, any or the largest.
func Every[N Integer](s *Source, period, offset N) N {
	if period <= 0 {
		return chooseNeighbour(s, offset)
	}
	_, hi := limitsOf[N]()
	most := (uint64(hi) - uint64(offset)) / uint64(period)
	k := [...]uint64{0, 1, 2, s.ofLength(bits.Len64(most)), most}[s.suggestIndex(5)]
	return chooseNeighbour(s, N(s.choose(most, min(k, most)))*period+offset)
}

// Bits returns a number v for which v&mask == want. Its other bits are clear, set or random.
func Bits[N Integer](s *Source, mask, want N) N {
	all := intTypeOf(reflect.TypeFor[N]()).mask()
	rest := [...]uint64{0, all, s.next() & all}[s.suggestIndex(3)]
	return rememberNumber(s, N(s.choose(all, rest))&^mask|want&mask)
}

// Within returns v if it is from lo to hi, and otherwise a number that is.
func Within[N Number](s *Source, v, lo, hi N) N {
	if lo <= v && v <= hi {
		return v
	}
	return Between(s, lo, hi)
}

// AtLeast returns v if it is at least lo, and otherwise a number that is.
func AtLeast[N Number](s *Source, v, lo N) N {
	if v >= lo {
		return v
	}
	_, hi := limitsOf[N]()
	return Between(s, lo, max(lo, hi))
}

// AtMost returns v if it is at most hi, and otherwise a number that is.
func AtMost[N Number](s *Source, v, hi N) N {
	if v <= hi {
		return v
	}
	lo, _ := limitsOf[N]()
	return Between(s, min(lo, hi), hi)
}

// Between returns a number from lo to hi, favouring both ends. It discards the case if there is none.
func Between[N Number](s *Source, lo, hi N) N {
	if !(lo <= hi) {
		reject("Between: empty range: lo=%v > hi=%v", lo, hi)
	}
	simplest := min(max(0, lo), hi)
	if isFloat[N]() {
		f := N(s.chooseFloat(s.suggestBetween(float64(lo), float64(hi), widthOf[N]())) + float64(s.step))
		if !(lo <= f && f <= hi) {
			f = simplest
		}
		return rememberNumber(s, f)
	}
	// Choices count up from the simplest number, and then down from it.
	width, above := uint64(hi)-uint64(lo), uint64(hi)-uint64(simplest)
	var want uint64
	if s.isFresh() {
		n := lo + N(s.suggestOffset(uint64(lo), width, uint64(simplest)-uint64(lo)))
		if want = uint64(n) - uint64(simplest); n < simplest {
			want = above - want
		}
	}
	c := s.choose(width, want) + uint64(s.step)
	if c > width {
		c %= width + 1
	}
	if c > above {
		return rememberNumber(s, simplest-N(c-above))
	}
	return rememberNumber(s, simplest+N(c))
}

// suggestOffset suggests how far above lo a number is, up to width.
func (s *Source) suggestOffset(lo, width, simplest uint64) uint64 {
	switch {
	case s.uniform:
		return s.upTo(width)
	case s.size == 0:
		return min(simplest+s.upTo(4), width)
	case s.percent(30):
		return oneOf(&s.rng, 0, width, 0, width, min(1, width), width-min(1, width))
	}
	for range 3 {
		if n := s.suggestInt(intType{64, true}) - lo; n <= width {
			return n
		}
	}
	return oneOf(&s.rng, s.upTo(width), min(s.ofLength(bits.Len64(width)), width))
}

func (s *Source) suggestBetween(lo, hi float64, width int) float64 {
	if !s.isFresh() {
		return 0
	}
	if !s.uniform && s.size > 0 && s.percent(30) {
		return oneOf(&s.rng, lo, hi, neighbour(lo, 1, width), neighbour(hi, -1, width))
	}
	if f := s.suggestFloat(width); lo <= f && f <= hi {
		return f
	}
	f := s.fraction()
	return float64(lo*(1-f)) + float64(hi*f)
}

// Not returns v unless it is banned, and otherwise a value that is not.
func Not[V comparable](s *Source, v V, banned ...V) V {
	for try := 0; slices.Contains(banned, v); try++ {
		if try == 8+len(banned) {
			reject("Not: all %d values drawn were banned", try)
		}
		// Counting gets away from a banned zero even when all choices are zero.
		counting, step := s.counting, s.step
		s.counting, s.step = try > 0, step+try
		v = s.draw(reflect.TypeFor[V]()).Interface().(V)
		s.counting, s.step = counting, step
	}
	return v
}

// Indexed is Within for bounds that may not be values of N.
func Indexed[N Integer](s *Source, v N, lo, hi int) N {
	least, most := limitsOf[N]()
	if hi < lo || int64(hi) < int64(least) || lo > 0 && uint64(lo) > uint64(most) {
		reject("Indexed: no %T in the range lo=%d, hi=%d", v, lo, hi)
	}
	if int64(lo) > int64(least) {
		least = N(lo)
	}
	if hi < 0 || uint64(hi) < uint64(most) {
		most = N(hi)
	}
	return Within(s, v, least, most)
}

// Truncate converts a constant that an N cannot hold on every machine.
func Truncate[N, From Integer](v From) N { return N(v) }
