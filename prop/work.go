package prop

import (
	"sync/atomic"

	"github.com/randgen/randgen/prop/engine"
)

// Budgets count work, so that every machine runs the same cases.
// A unit is one value drawn or one call made; other costs are scaled to that.
const (
	briefWork      = 150_000      // of a case that is not the first sample of a directed one
	bytesPerWork   = 32           // of an input or an output
	limitedWork    = 20_000       // a call whose size is at the limit of Limited
	smallFactor    = 2            // of each other amount, beside one that is above the limit of LimitFactor
	smallProduct   = 2048         // of the amounts of LimitFactor, without an aim
	maxTotalOutput = maxBytes / 2 // in all drawn Writers of a case
	largeChoice    = 1000         // a larger one may explain much output
)

// A meter counts the work of a case.
type meter struct {
	execution      *engine.Case // counts the work between calls
	limit          int64
	callbackWork   atomic.Int64 // during calls, by readers, writers and callbacks
	written        atomic.Int64
	hasLargeChoice atomic.Bool
	argumentDepth  int // machines that are making an argument
	callbackState
}

// A factorState is what LimitFactor has returned so far.
type factorState struct {
	factor        float64 // the product for the current call, or zero
	hasLoneFactor bool    // a value of the case is above its limit
}

func (m *meter) cost() int64 { return m.execution.AddWork(0) + m.callbackWork.Load() }

var tooLarge = discard{reason: "the case is too large", final: true}

// spend counts n units of work. It ends a case that is too large or has been stopped.
func (m *meter) spend(n int) {
	work := m.execution.AddWork(int64(n))
	m.execution.ExitIfStopped()
	if work > m.limit {
		panic(tooLarge)
	}
}

// addCallbackWork counts work that the code under test asks for, on any goroutine.
func (m *meter) addCallbackWork(n int) {
	m.callbackWork.Add(int64(n))
	m.execution.ExitIfStopped()
}

// Limited returns v as an amount of work: at most one past limit in size, and
// seldom large unless an aim has asked for it.
func Limited[N Number](s *Source, v, limit N) N {
	const smallAmount = 300
	size := func() float64 { return max(float64(v), -float64(v)) }
	most := float64(limit)
	if s.hasLoneFactor {
		most = min(most, smallFactor)
	} else if s.factor > 0 && !s.aimed {
		most = min(most, max(smallProduct/s.factor, smallFactor))
	}
	// The amount often multiplies the size of the other inputs, so they must be small.
	asked := s.aimed && size() <= most/64
	if g := s.enumerator; g != nil && g.sample < 2 {
		asked = s.aimed || g.aim.kind != aimBasics && s.inputSize < 16
	}
	large := func(suggested bool) bool { return s.chooseBool(suggested && s.maxInteger != engine.SmallInteger) }
	switch {
	case size() <= min(smallAmount, most):
		return v
	case size() <= most+1 && large(asked || s.inputSize < 16 && s.percent(5)):
	case large(s.inputSize < 16 && s.below(200) == 0):
		v = Between(s, 1, N(min(size()/2, most)))
	default:
		return Between(s, 1, N(min(smallAmount, most)))
	}
	s.spend(int(min(size(), size()/max(most, 1)*limitedWork)))
	return v
}

// LimitFactor is Limited for one of several amounts that are multiplied. Their product is mostly small, so that allocation
// leaves work for many cases. If an aim asks for it, v may be one past loneLimit, and the other amounts are then tiny.
func LimitFactor[N Number](s *Source, v, limit N, loneLimit int) N {
	size := max(float64(v), -float64(v))
	fits := size*max(s.factor, smallFactor) <= float64(loneLimit+1)*smallFactor && !s.hasLoneFactor
	if size > float64(limit)+1 && fits && s.chooseBool(s.aimed && s.enumerator != nil && s.enumerator.sample < 4 && s.maxInteger != engine.SmallInteger) {
		s.hasLoneFactor = true
		s.spend(int(size / float64(loneLimit) * limitedWork))
		return v
	}
	v = Limited(s, v, limit)
	s.factor = max(s.factor, 1) * max(float64(v), -float64(v), 1)
	return v
}

// Costly is Limited for code that rejects values above limit.
func Costly[N Number](s *Source, v, limit N) N {
	if v > limit || v < 0 {
		return v
	}
	return Limited(s, v, limit)
}

// Short cuts a string or slice down to at most limit, for code whose work may
// grow with the square of its length.
func Short[S any](s *Source, v S, limit int) S {
	n := Len(v)
	if n > limit {
		n = min(257, limit)
		v = Resize(s, v, n)
	}
	s.spend(n * n >> 12)
	return v
}
