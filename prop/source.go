package prop

import (
	"reflect"

	"github.com/randgen/randgen/prop/engine"
)

const (
	maxBytes    = 1 << 24 // in one text
	maxElements = 1 << 20 // in one slice or map
)

// A Source supplies the values of one case. It is not safe for concurrent use.
type Source struct {
	*meter
	choiceStream
	dictionary
	history
	nesting
	factorState
	httpState

	files        fileState
	construction construction // the last that succeeded

	record  choiceRecord
	scratch []uint64 // the unrecorded choices

	searchState        *searchState // from earlier cases; it may influence only fresh choices
	reproducer         *reproducer  // nil unless the case is being described
	recorded           bool         // the choices are those of the case, and not of a copy or a drawn function
	observer           engine.Observer
	recipes            []Recipe
	generator          uintptr // the code of the innermost one
	inverseProbability float64 // one case in this many has these choices, if all are equally likely
	expectedPanics     []expectedPanic
	maxInteger         int64              // unless zero, random integers stay below it
	tails              map[int][][]uint64 // by the position of a random repetition's count: the choices of its last elements
	timeline           *timeline          // nil unless the outermost machine advances the clock
	spreadsKeys        bool               // see SpreadKeys
	closeTimes         bool               // see CloseTimes
	firstDay           *int64             // of the first time drawn since, in days of Unix time
	aimed              bool               // some aim is on
	steered            bool               // Often has returned true
	inTarget           bool               // the code under test is running, not a generator
	isLastCall         bool               // the next call is the one that the case ends with
	sampling           bool               // Sample is calling an encoder
	inConstructor      bool               // a constructor's arguments are being drawn
	receiver           suppliedReceiver   // for the next Fill of a method's arguments
	watch              func(any) *T       // waits for the outermost machine
	concurrentCase     *concurrentCase    // unless nil, the outermost machine ends with its schedule
	inputSize          int                // bytes and elements so far
	discardOutput      func()             // discards the output of the test
	lastCall           lastCall
	lastDiscard        discard
	sampled            []sampledText                    // see Sample
	reusable           []reflect.Value                  // pointers and handles that may be passed again
	handles            map[handleSource][]reflect.Value // see ReturnedBy
}

// A choiceStream says where choices come from: the queue, then the PRNG or zero.
type choiceStream struct {
	queued        []uint64
	random        bool    // use the PRNG past the end of the queue
	fuzzInput     []byte  // a fuzzer's, instead of queued choices
	smallIntegers bool    // integers are small, to show what they count before a large one is tried
	dryRun        *dryRun // unless nil, long texts are cut short
	keepTails     bool    // see Source.tails
	bias
	enumerator *enumerator // nil unless the case is directed
	unrecorded bool        // choices follow from recorded ones, and are not recorded
	redrawSpan indexRange  // the part of the queued choices to draw afresh
	counting   bool        // every number and text is advanced by step
	step       int

	// These bias fresh choices, so unrecorded draws must not inherit them.
	extremeIntegers bool // integers are the limits of their types
	tinyIntegers    bool // integers are from 1 to 5, so that a few amounts add up to a capacity
	reuseResult     bool // the next integer is the one that the last call returned
}

// A bias is the mix that one case draws from.
type bias struct {
	rng
	size         int  // 0 is small and simple, maxSize the largest
	uniform      bool // uniform values, no aims
	aimPercent   int  // percentage of aims that are on
	trueSkew     int  // added to the percentage of booleans that are true
	reusePercent int  // percentage of values derived from earlier ones
}

const maxSize = 100

func newBias(seed uint64, size int) bias {
	b := bias{rng: rng(seed), size: size}
	b.aimPercent = oneOf(&b.rng, 0, 10, 30, 60)
	b.reusePercent = oneOf(&b.rng, 10, 25, 40, 70)
	b.trueSkew = oneOf(&b.rng, 0, 0, -48, 48)
	return b
}

// A choiceRecord is the choices of a case, with the structure that shrinking uses.
type choiceRecord struct {
	choices []uint64
	spans   []engine.Span
}

// An indexRange is a range of positions in the choices.
type indexRange struct{ start, end int }

func newSource(t choiceStream) *Source {
	return &Source{meter: &meter{execution: new(engine.Case), limit: engine.DefaultWork}, choiceStream: t, inverseProbability: 1}
}

// recycle takes over the buffers of a finished case, which may be nil.
func (s *Source) recycle(old *Source) {
	if old != nil {
		s.record = choiceRecord{old.record.choices[:0], old.record.spans[:0]}
		s.history = history{old.ints[:0], old.floats[:0], old.texts[:0], old.values[:0], old.leaves[:0]}
		s.dictionary = dictionary{old.hints[:0], old.numbers[:0], old.tokens[:0]}
		s.scratch, s.open, s.expectedPanics = old.scratch[:0], old.open[:0], old.expectedPanics[:0]
		s.running, s.reusable = old.running[:0], old.reusable[:0]
	}
}

// isFresh reports whether the next choice is the PRNG's to make.
func (s *Source) isFresh() bool { return s.random && len(s.queued) == 0 }

// choose makes one choice from 0 to limit. If the choice is fresh, it is suggested.
func (s *Source) choose(limit, suggested uint64) uint64 {
	switch {
	case len(s.queued) > 0:
		suggested, s.queued = s.queued[0], s.queued[1:]
	case len(s.fuzzInput) > 0:
		suggested, s.fuzzInput = readChoice(s.fuzzInput, limit)
	case !s.random:
		suggested = 0
	}
	if suggested > limit {
		suggested = 0
	}
	if s.unrecorded {
		s.scratch = append(s.scratch, suggested)
	} else {
		s.inverseProbability *= float64(limit) + 1
		s.setChoice(len(s.record.choices), suggested)
		s.notePart(len(s.record.choices)-1, engine.Part{Kind: classifyChoice(limit), N: suggested, Most: limit})
	}
	return suggested
}

// chooseIndex is choose for an index below n.
func (s *Source) chooseIndex(n, suggested int) int {
	return int(s.choose(uint64(n-1), uint64(suggested)))
}

// chooseBool is choose for a yes or no.
func (s *Source) chooseBool(suggested bool) bool {
	if suggested {
		return s.choose(1, 1) == 1
	}
	return s.choose(1, 0) == 1
}

// setChoice records the choice at a position, which may be the next one.
func (s *Source) setChoice(index int, choice uint64) {
	if index < len(s.record.choices) {
		s.record.choices[index] = choice
	} else {
		s.record.choices = append(s.record.choices, choice)
	}
	if choice > largeChoice && !s.hasLargeChoice.Load() {
		s.hasLargeChoice.Store(true)
	}
	if s.recorded {
		s.execution.RecordChoice(index, choice)
	}
}

// currentChoices returns the choices so far on the current stream.
func (s *Source) currentChoices() []uint64 {
	if s.unrecorded {
		return s.scratch
	}
	return s.record.choices
}

// endSpan marks the choices since start as one span.
func (s *Source) endSpan(start, count int) {
	if s.unrecorded {
		return
	}
	span := engine.Span{Start: start, End: len(s.record.choices), Count: count}
	if s.recorded {
		s.execution.RecordSpan(len(s.record.spans), span)
	}
	s.record.spans = append(s.record.spans, span)
}

// drawUnrecorded runs draw on another stream, recording nothing.
func (s *Source) drawUnrecorded(t choiceStream, draw func()) {
	outer, n := s.choiceStream, len(s.scratch)
	defer func() { s.choiceStream, s.scratch = outer, s.scratch[:n] }()
	s.choiceStream = t
	s.unrecorded = true
	draw()
}
