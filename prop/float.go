package prop

import (
	"math"
	"reflect"

	"github.com/randgen/randgen/prop/engine"
)

// drawFloat draws a float as two choices: a form, and a whole number or raw bits.
func (s *Source) drawFloat(width int) float64 {
	var f float64
	if s.isFresh() {
		f = s.suggestFloat(width)
	}
	f = narrow(s.chooseFloat(f), width)
	if s.step != 0 {
		f = narrow(f+float64(s.step), width)
	}
	s.floats = remember(s.floats, f)
	return f
}

func (s *Source) chooseFloat(suggested float64) (f float64) {
	start := len(s.currentChoices())
	defer func() { s.notePart(start, engine.Part{Kind: engine.FloatPart, N: math.Float64bits(f)}) }()
	whole := math.Abs(suggested) < 1<<52 && math.Float64bits(float64(int64(suggested))) == math.Float64bits(suggested)
	if s.chooseBool(!whole) {
		return math.Float64frombits(s.choose(math.MaxUint64, math.Float64bits(suggested)))
	}
	return float64(unzigzag(s.choose(1<<53, zigzag(int64(suggested)))))
}

func narrow(f float64, width int) float64 {
	if width == 32 {
		return float64(float32(f))
	}
	return f
}

// neighbour returns the float below f, f itself or the one above, by the sign of side.
func neighbour(f float64, side, width int) float64 {
	switch {
	case side == 0:
		return f
	case width == 32:
		return float64(math.Nextafter32(float32(f), float32(math.Inf(side))))
	}
	return math.Nextafter(f, math.Inf(side))
}

func flipFloat(f float64, mask uint64, width int) float64 {
	if width == 32 {
		return float64(math.Float32frombits(math.Float32bits(float32(f)) ^ uint32(mask)))
	}
	return math.Float64frombits(math.Float64bits(f) ^ mask)
}

func floatEdges(width int) []float64 {
	inf := math.Inf(1)
	most := neighbour(inf, -1, width)
	return []float64{0, math.Copysign(0, -1), 1, -1, 0.5, inf, -inf, math.NaN(), most, -most,
		neighbour(0, 1, width), 1 << 24, 1 << 31, 1 << 53, 1 << 63, -(1 << 63),
		neighbour(0.5, -1, width), neighbour(1<<23, 1, width), neighbour(1<<52, 1, width)} // adding a half rounds these
}

func (s *Source) suggestFloat(width int) float64 {
	if pending := s.takePending(func(pending *pendingConstant) bool { return pending.kind != reflect.String && !pending.flags }); pending != nil && pending.limits {
		edges := floatEdges(width)
		return edges[s.nextDigit(len(edges))]
	} else if pending != nil {
		return neighbour(pending.float, s.nextOffset(), width)
	}
	switch {
	case s.uniform:
		return (2*s.fraction() - 1) * math.Pow10(s.below(7))
	case s.size == 0:
		return float64(1 + s.below(8))
	case len(s.floats) > 0 && s.percent(s.reusePercent):
		f := recall(&s.rng, s.floats)
		return oneOf(&s.rng, f, f, -f, neighbour(f, s.smallOffset(), width),
			flipFloat(f, s.ofLength(width), width), flipFloat(f, s.ofLength(width), width))
	case len(s.numbers) > 0 && s.percent(20):
		return neighbour(oneOf(&s.rng, s.numbers...).float, s.smallOffset(), width)
	}
	sign := oneOf(&s.rng, 1.0, 1, 1, -1)
	switch s.below(10) {
	case 0:
		return oneOf(&s.rng, floatEdges(width)...)
	case 1:
		return flipFloat(0, s.next(), width)
	case 2:
		return sign * neighbour(math.Ldexp(1, s.below(80)-15), s.smallOffset(), width)
	case 3:
		return sign * neighbour(math.Pow10(s.below(32)-9), s.smallOffset(), width)
	case 4, 5:
		return sign * float64(s.below(1000)) / oneOf(&s.rng, 2.0, 4, 10, 100, 1000)
	case 6:
		return sign * s.fraction()
	}
	return sign * float64(s.below(4+s.size))
}
