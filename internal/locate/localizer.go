package locate

import (
	"math"
	"slices"

	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/prop/engine"
)

// A localizer gathers the evidence about one failure, a case at a time.
type localizer struct {
	*evidence
	failing wire.Trace
	waiting []candidate
	// predictions hold the distinct spectra of the cases that have run.
	predictions []*prediction
	seen        map[uint64]bool // the identities of those cases
}

// A prediction is a spectrum that has been seen, and that candidates near it are expected to have.
type prediction struct {
	spectrum
	uses int // by the candidates that have been taken
}

// A candidate is a case that is yet to run. Its prediction comes from the closest case that has.
type candidate struct {
	engine.Request
	*prediction
	distance int
}

func newLocalizer(e *evidence, failing wire.Trace, requests []engine.Request) *localizer {
	first := &prediction{spectrum: e.spectrumOf(failing)}
	loc := &localizer{evidence: e, failing: failing, predictions: []*prediction{first}, seen: map[uint64]bool{engine.Hash(failing.Choices): true}}
	for _, r := range requests {
		loc.waiting = append(loc.waiting, candidate{r, first, distance(r, failing.Choices)})
	}
	return loc
}

// staleness is added to the expected entropy, in bits, for each use of a
// prediction. A predicted spectrum is never a new one, so without it the choice
// would keep confirming the first suspect with copies of one case.
const staleness = 0.05

// mostInformative returns the index of the candidate after which the expected
// entropy is lowest, if it is as likely to fail as the cases so far were.
func (loc *localizer) mostInformative() int {
	failureRate := loc.all.failed / (loc.all.failed + loc.all.passed)
	best, lowest := 0, math.Inf(1)
	evaluated := map[*prediction]bool{}
	for i, c := range loc.waiting {
		if evaluated[c.prediction] {
			continue
		}
		evaluated[c.prediction] = true
		expected := failureRate*loc.withCase(c.spectrum, true).entropy() + (1-failureRate)*loc.withCase(c.spectrum, false).entropy()
		expected += staleness * float64(c.uses)
		if expected < lowest {
			best, lowest = i, expected
		}
	}
	return best
}

// runCandidate runs a waiting candidate, and adds it to the evidence unless it was
// there already, proves nothing, or fails for another reason.
func (loc *localizer) runCandidate(i int, run runner) error {
	c := loc.waiting[i]
	loc.waiting = slices.Delete(loc.waiting, i, i+1)
	c.uses++
	execution, err := run(c.Request)
	failed, id := execution.FailsLike(loc.failing.Result), engine.Hash(execution.Choices)
	if err != nil || loc.seen[id] || !failed && execution.Status != engine.Passed {
		return err
	}
	loc.seen[id] = true
	s := loc.spectrumOf(execution)
	loc.add(s, failed)
	loc.predict(s, execution.Choices)
	return nil
}

// predict gives the spectrum of a case to the candidates that have no closer one.
func (loc *localizer) predict(s spectrum, choices []uint64) {
	n := slices.IndexFunc(loc.predictions, func(p *prediction) bool { return slices.Equal(p.spectrum, s) })
	if n < 0 {
		n, loc.predictions = len(loc.predictions), append(loc.predictions, &prediction{spectrum: s})
	}
	for i, c := range loc.waiting {
		if d := distance(c.Request, choices); d < c.distance {
			loc.waiting[i] = candidate{c.Request, loc.predictions[n], d}
		}
	}
}
