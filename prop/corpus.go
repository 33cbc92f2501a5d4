package prop

import (
	"reflect"
	"slices"
	"strings"
)

const (
	maxCorpusTexts   = 600 // accepted ones, and as many rejected ones
	maxSweptLength   = 96  // of a text whose every prefix is tried
	minAcceptedTexts = 4   // with fewer, every retry of a constructor takes the next seed
	maxCopies        = 12  // of one text among those
	maxPadding       = 16  // zero bytes after a sample
)

// A corpus holds what a search has learned about the text that one parameter accepts.
type corpus struct {
	seeds              []string // the generator's samples first
	sampleCount        int
	keywords           map[string]bool // the tokens of the generator
	accepted, rejected []string        // each gave an outcome with a new feature
	features           map[uint64]bool
	failsConstructor   bool // some text has made its constructor fail

	queue         []string // for directed cases to try unchanged
	requiredCount int      // of the texts at the front of queue: those that no budget cuts off; negative once all have run
	enqueued      map[string]bool
}

// findCorpus returns the corpus of a parameter, which it creates on first use.
func (s *Source) findCorpus(name string, samples []string) *corpus {
	if c := s.searchState.corpora[name]; c != nil {
		return c
	}
	c := &corpus{features: map[uint64]bool{}, enqueued: map[string]bool{}, keywords: map[string]bool{}}
	for _, token := range s.tokens {
		c.keywords[token] = true
	}
	c.enqueue(samples...)
	c.sampleCount = len(c.queue)
	c.enqueue(listExamples(name)...)
	c.enqueue(listSeparatedFields(s.tokens)...)
	c.seeds = slices.Clone(c.queue)
	if !s.inConstructor { // the constructor's own test does this
		for _, text := range samples {
			c.enqueuePrefixes(text[:min(len(text), maxSweptLength)] + strings.Repeat("\x00", maxPadding))
			c.enqueue(listFieldEdits(text)...)
		}
		if len(samples) > 0 {
			c.enqueue(listFieldEdits(samples[0], s.formatHints()...)...)
		}
	}
	c.requiredCount = len(c.queue)
	s.searchState.corpora[name] = c
	return c
}

// listSeparatedFields returns short lists with each separator among tokens, for parsers that count fields.
func listSeparatedFields(tokens []string) (texts []string) {
	texts = []string{"1", "a"}
	for _, token := range tokens {
		if len(token) > 2 || isWordByte(token[0]) {
			texts = append(texts, token, "1"+token)
			continue
		}
		texts = append(texts, "a"+token+"b")
		for count := 1; count < 6; count++ {
			texts = append(texts, strings.Repeat("1"+token, count)+"1")
		}
	}
	return texts
}

func (c *corpus) enqueue(texts ...string) {
	for _, text := range texts {
		if !c.enqueued[text] {
			c.enqueued[text] = true
			c.queue = append(c.queue, text)
		}
	}
}

func (c *corpus) enqueuePrefixes(text string) {
	for length := range len(text) + 1 {
		c.enqueue(text[:length])
	}
}

// selectText returns a text of c, mostly an accepted one. Later ones have got further into the parser.
func (s *Source) selectText(c *corpus) string {
	texts := c.seeds
	if c.sampleCount > 0 && s.percent(20) {
		texts = c.seeds[:c.sampleCount]
	} else if len(c.accepted) > 0 && s.percent(75) {
		texts = c.accepted
	} else if len(c.rejected) > 0 && s.percent(75) {
		texts = c.rejected
	}
	return texts[max(s.below(len(texts)), s.below(len(texts)))]
}

// add keeps text if its outcome has new features: the more of them, the more copies, so that it is selected more often.
func (c *corpus) add(text string, isAccepted bool, results []reflect.Value) {
	texts := &c.rejected
	if isAccepted {
		texts = &c.accepted
	}
	if len(*texts) >= maxCorpusTexts {
		return
	}
	newCount := c.addFeatures(text, isAccepted, results)
	for range min((newCount+1)/2, maxCopies) {
		*texts = append(*texts, text)
	}
	if newCount > 0 && isAccepted && len(text) <= maxSweptLength {
		c.enqueuePrefixes(text)
	}
}
