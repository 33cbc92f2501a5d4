package prop

import (
	"slices"

	"github.com/randgen/randgen/prop/engine"
)

// The modes of a repetition. Any larger mode is the seed of a random repetition.
const (
	modeSame     = engine.RepeatSame
	modeCounting = engine.RepeatCounting
)

// A repetition is a unit repeated, so that a long list takes only a few choices.
type repetition struct {
	mode  uint64
	unit  []uint64
	start int // of the unit, in the choices
}

// suggestMode suggests a mode for a repetition, mostly one with varied content.
func (s *Source) suggestMode() uint64 {
	if s.maxInteger > 0 { // the numbers in a random repetition are of any size
		return oneOf[uint64](&s.rng, modeSame, modeCounting)
	}
	if s.uniform {
		return s.next() | 2
	}
	return oneOf(&s.rng, modeSame, modeCounting, modeCounting, s.next()|2, s.next()|2)
}

// drawRepeated draws element i of a repetition. The first is the unit; the rest follow from it.
func (s *Source) drawRepeated(r *repetition, i int, draw func()) {
	counting := s.counting || r.mode == modeCounting
	switch {
	case i == 0:
		start, outer := len(s.currentChoices()), s.counting
		defer func() { s.counting, r.unit = outer, s.currentChoices()[start:] }()
		s.counting, r.start = counting, start
		draw()
	case r.mode == modeSame:
		s.drawUnrecorded(choiceStream{queued: r.unit, counting: counting, step: s.step}, draw)
	case r.mode == modeCounting:
		if s.spreadsKeys {
			i *= spreadStride
		}
		s.drawUnrecorded(choiceStream{queued: r.unit, counting: true, step: s.step + i}, draw)
	default:
		b := bias{rng: rng(mix(r.mode) + mix(uint64(i))), size: 4, uniform: r.mode&4 != 0, aimPercent: 10, reusePercent: 20}
		// How far a recursion has got is known only to fresh cases, so it must not matter here.
		nodes, chain := s.nodes, s.chainDepth
		defer func() { s.nodes, s.chainDepth = nodes, chain }()
		s.nodes, s.chainDepth = 0, 0
		keep, start := s.keepTails && !s.unrecorded, len(s.scratch)
		s.drawUnrecorded(choiceStream{random: true, bias: b}, func() {
			if draw(); keep {
				s.keepTail(r, s.scratch[start:])
			}
		})
	}
}

// keepTail notes the choices of the latest element of a random repetition.
func (s *Source) keepTail(r *repetition, choices []uint64) {
	const longest = 64
	if s.tails == nil {
		s.tails = map[int][][]uint64{}
	}
	count := r.start - 2 // the mode lies between
	tail := s.tails[count]
	if tail == nil {
		tail = append(tail, slices.Clone(r.unit))
	}
	s.tails[count] = append(tail[max(len(tail)+1-longest, 0):], slices.Clone(choices))
}
