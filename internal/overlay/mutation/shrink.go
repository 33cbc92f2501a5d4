package mutation

import (
	"slices"

	"github.com/randgen/randgen/prop/engine"
)

const (
	// Shrinking gets shrinkEffort and shrinkRuns, which are enough to bisect one count. It goes on while the case has more than fewChoices.
	shrinkEffort, longShrinkEffort = 10_000, 100_000
	shrinkRuns                     = 40
	fewChoices                     = 48
	// A longer text is shortened by its bytes, since its choices may be only a seed.
	shortText, maxShortenedText = 12, 4096
)

// shrink returns the simplest choices that it finds for which holds is true.
func (s *searcher) shrink(found *execution, holds func(*execution) bool) []uint64 {
	found = s.shrinkChoices(found, holds)
	if shortened := s.shortenTexts(found, holds); shortened != nil {
		found = s.shrinkChoices(shortened, holds)
	}
	return found.result.Choices
}

func (s *searcher) shrinkChoices(found *execution, holds func(*execution) bool) *execution {
	// To the shrinker, what holds is one more kind of failure.
	executions := map[uint64]*execution{}
	asFailure := func(e *execution) engine.Result {
		executions[engine.Hash(e.result.Choices)] = e
		return engine.Result{Status: engine.Failed, Failure: new(engine.Failure), Choices: e.result.Choices, Spans: e.result.Spans, Usage: e.result.Usage}
	}
	start, length := s.replayEffort, len(found.result.Choices)
	smallest := engine.Shrink(asFailure(found), func(choices []uint64) engine.Result {
		e := s.replay(engine.Request{Choices: choices})
		if !holds(e) {
			return engine.Result{Status: engine.Passed}
		}
		length = min(length, len(e.result.Choices))
		return asFailure(e)
	}, func() bool {
		spent := s.replayEffort - start
		return spent > longShrinkEffort || spent > shrinkEffort+shrinkRuns*found.cost && length <= fewChoices
	})
	return executions[engine.Hash(smallest.Choices)]
}

// shortenTexts deletes ever smaller pieces of each long text of a case. It returns nil if holds needs them all.
func (s *searcher) shortenTexts(found *execution, holds func(*execution) bool) (shortened *execution) {
	var texts []engine.Part
	s.replay(engine.Request{Choices: found.result.Choices, OnPart: func(p engine.Part) {
		if p.Kind == engine.TextPart && shortText < len(p.Text) && len(p.Text) <= maxShortenedText && p.Start < p.End {
			p.Text = slices.Clone(p.Text) // the code under test may change it
			texts = append(slices.DeleteFunc(texts, func(inner engine.Part) bool { return inner.Start >= p.Start }), p)
		}
	}})
	choices, start := found.result.Choices, s.replayEffort
	for _, part := range slices.Backward(texts) {
		for size := len(part.Text) / 2; size > 0 && part.End <= len(choices); size /= 2 {
			for at := 0; at+size <= len(part.Text) && s.replayEffort-start < min(shrinkEffort+shrinkRuns*found.cost, longShrinkEffort); {
				shorter := part
				shorter.Text = slices.Concat(part.Text[:at], part.Text[at+size:])
				encoded := s.session.Test().Encode(shorter)
				candidate := slices.Concat(choices[:part.Start], encoded, choices[part.End:])
				if e := s.replay(engine.Request{Choices: candidate}); holds(e) {
					shorter.End = part.Start + len(encoded)
					shortened, choices, part = e, candidate, shorter
				} else {
					at += size
				}
			}
		}
	}
	return shortened
}
