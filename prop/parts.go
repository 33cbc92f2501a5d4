package prop

import (
	"math"
	"math/bits"

	"github.com/randgen/randgen/prop/engine"
)

// This file turns choices into the values that a guided search edits, and back.

// notePart reports the value that the choices since start have made.
func (s *Source) notePart(start int, part engine.Part) {
	if s.recorded && s.execution.OnPart != nil && !s.unrecorded && !s.execution.Stopped() {
		part.Span = engine.Span{Start: start, End: len(s.record.choices)}
		s.execution.OnPart(part)
	}
}

func classifyChoice(limit uint64) engine.PartKind {
	switch limit {
	case maxElements:
		return engine.ElementsPart
	case maxCalls, maxBytes:
		return engine.RepeatsPart
	}
	return engine.ChoicePart
}

func (*property) Encode(p engine.Part) []uint64 {
	switch p.Kind {
	case engine.IntPart:
		return []uint64{zigzag(-int64(intType{bits.Len64(p.Most), true}.wrap(-p.N)))}
	case engine.FloatPart:
		s := newSource(choiceStream{random: true, unrecorded: true})
		s.chooseFloat(math.Float64frombits(p.N))
		return s.scratch
	case engine.TextPart:
		return alphabet(p.Most).encodeText(splitRepetitions(p.Text))
	}
	return []uint64{p.N}
}

// splitRepetitions writes long stretches of one byte as repetitions, which shrink quickly.
func splitRepetitions(text []byte) (repetitions []textRepetition) {
	const shortestRepetition = 24
	done := 0
	for at, end := 0, 0; at < len(text); at = end {
		for end = at + 1; end < len(text) && text[end] == text[at]; end++ {
		}
		if end-at >= shortestRepetition {
			repetitions = append(repetitions, textRepetition{unit: string(text[done:at]), count: 1}, textRepetition{unit: string(text[at : at+1]), count: end - at})
			done = end
		}
	}
	return append(repetitions, newSingleText(string(text[done:]))...)
}
