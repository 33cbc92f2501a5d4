package search

import (
	"math"
	"slices"

	"github.com/randgen/randgen/prop/engine"

	"github.com/randgen/randgen/internal/overlay/wire"
)

// addSeedWords keeps the texts and integers of the seed corpus for random mutations.
func (f *fuzzer) addSeedWords() {
	for _, sample := range f.job.Samples {
		for _, token := range sample {
			if token.Type == wire.IntToken {
				f.numbers = appendBounded(f, f.numbers, token.N)
			} else if len(token.Text) > 0 {
				f.words = appendBounded(f, f.words, token.Text)
			}
		}
	}
}

// runSeedCorpus runs each sample as the inputs of a case.
func (f *fuzzer) runSeedCorpus() {
	f.corpus.removeDominated()
	bases := slices.Clone(f.corpus.entries)
	for _, sample := range f.job.Samples {
		if f.isBudgetExhausted() {
			return
		}
		// The simplest case has no aims, which would write over the data.
		f.encodeTokens(nil, 0, sample)
		if !f.sequential || len(bases) == 0 {
			continue
		}
		// In a sequence, the data may be the arguments of any call.
		for range 4 {
			if o := f.run(f.withLayout(engine.Request{Choices: oneOf(f, bases...).choices})); len(o.ElementSpans) > 0 {
				f.encodeTokens(o.Choices, oneOf(f, o.ElementSpans...).Start, sample)
			}
		}
	}
}

// encodeTokens gives each token to the next part of a case that can take it. What a
// generator draws next can depend on what it has drawn, so it is asked again each time.
func (f *fuzzer) encodeTokens(sequence []uint64, at int, tokens []wire.Token) {
	for _, token := range tokens {
		o := f.run(f.withLayout(engine.Request{Choices: sequence, DrawOnly: !f.sequential}))
		i := slices.IndexFunc(o.Parts, func(p Part) bool { return p.Start >= at && acceptsToken(p, token) })
		if i < 0 {
			continue
		}
		d, p := editedCase{base: o}, o.Parts[i]
		switch {
		case token.Type == wire.TextToken:
			d = d.withText(i, token.Text)
		case token.Type == wire.ElementToken:
			d = d.withNumber(i, 1)
		case token.Type == wire.IntToken && p.Kind == Float:
			d = d.withNumber(i, math.Float64bits(float64(int64(token.N))))
		default:
			d = d.withNumber(i, token.N)
		}
		sequence = d.encodeChoices(f.test)
		at = len(sequence) - (len(o.Choices) - p.End)
		if p.Kind == Elements || !f.sequential {
			sequence = sequence[:at]
		}
	}
	f.run(engine.Request{Choices: sequence})
}

func acceptsToken(p Part, token wire.Token) bool {
	switch token.Type {
	case wire.IntToken:
		return p.isNumber() || p.Kind == Float
	case wire.FloatToken:
		return p.Kind == Float
	case wire.TextToken:
		return p.Kind == Text
	}
	return p.Kind == Elements
}
