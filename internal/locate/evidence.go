package locate

import (
	"math"
	"slices"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/overlay/wire"
)

// A side is where the first operand of a comparison is, seen from the second.
// A case that makes the comparison many times may visit several.
type side int

const (
	equal side = iota
	justBelow
	justAbove
	below
	above
	sides
)

func (s side) visitedIn(a wire.Approach) bool {
	return [sides]bool{a.At, a.Below.Gap == 1, a.Above.Gap == 1, a.Below.Gap > 0, a.Above.Gap > 0}[s]
}

// A feature is something that the failing case does: it runs a line, or visits a side of a comparison.
type feature struct {
	line int // an index into the lines that the failing case runs
	site int // -1 for running the line
	side side
}

// A spectrum says which features a case has.
type spectrum []bool

func (s spectrum) shared() (n int) {
	for _, has := range s {
		if has {
			n++
		}
	}
	return n
}

// evidence is what the cases so far say about one failure.
type evidence struct {
	*outline
	formula Formula
	// ran holds the lines that the failing case runs; no other can be at fault.
	// They have a prior each, and running them makes the first features.
	ran      []int
	priors   []prior
	features []feature

	all  tally
	with []tally // by feature
	// neighbour is the passing case that shares the most features, or nil.
	neighbour spectrum
}

// newEvidence starts from a failure and the execution of its case.
func newEvidence(o *outline, formula Formula, f guided.Failure, failing wire.Trace) *evidence {
	e := &evidence{outline: o, formula: formula}
	for n, ran := range o.coverage(failing) {
		if ran {
			e.features, e.ran = append(e.features, feature{line: len(e.ran), site: -1}), append(e.ran, n)
		}
	}
	for _, a := range failing.Sites {
		line, _ := slices.BinarySearch(e.ran, o.SiteLines[a.Site])
		for s := range sides {
			if s.visitedIn(a) {
				e.features = append(e.features, feature{line, a.Site, s})
			}
		}
	}
	e.priors, e.with = o.priors(f, failing, e.ran), make([]tally, len(e.features))
	e.add(e.spectrumOf(failing), true)
	return e
}

func (e *evidence) spectrumOf(execution wire.Trace) spectrum {
	ran, approaches := e.coverage(execution), map[int]wire.Approach{}
	for _, a := range execution.Sites {
		approaches[a.Site] = a
	}
	s := make(spectrum, len(e.features))
	for i, t := range e.features {
		if t.site < 0 {
			s[i] = ran[e.ran[t.line]]
		} else {
			s[i] = t.side.visitedIn(approaches[t.site])
		}
	}
	return s
}

func (e *evidence) add(s spectrum, failed bool) {
	e.all = e.all.plus(failed)
	for i, has := range s {
		if has {
			e.with[i] = e.with[i].plus(failed)
		}
	}
	if !failed && (e.neighbour == nil || s.shared() > e.neighbour.shared()) {
		e.neighbour = s
	}
}

// withCase returns the evidence as it would be after one more case.
func (e *evidence) withCase(s spectrum, failed bool) *evidence {
	next := *e
	next.with = slices.Clone(e.with)
	next.add(s, failed)
	return &next
}

// A suspiciousness is the score of one line, with its components.
type suspiciousness struct {
	// coverage is the formula's score for running the line, and boundary the best for a side of its comparisons.
	coverage, boundary float64
	feature            int // the one behind boundary
	score              float64
}

// scoreLines returns one for each line that the failing case runs.
func (e *evidence) scoreLines() []suspiciousness {
	lineScores := make([]suspiciousness, len(e.ran))
	for i, t := range e.features {
		c, score := &lineScores[t.line], e.formula.score(e.with[i], e.all)
		if t.site < 0 {
			c.coverage = score
		} else if score *= e.weight(i); score > c.boundary {
			c.boundary, c.feature = score, i
		}
	}
	for i, c := range lineScores {
		lineScores[i].score = e.priors[i].weight() * (c.coverage + c.boundary) / 2
	}
	return lineScores
}

// weight says how much a side of a comparison counts, from 0 to 1.
func (e *evidence) weight(index int) float64 {
	t, weight := e.features[index], 1.0
	if t.side != equal { // only there do < and <= differ
		weight /= 2
	}
	if e.Sites[t.site].Guard { // an index or a divisor suffers from a wrong limit, and does not set it
		weight /= 2
	}
	if !e.separates(index) {
		weight /= 4
	}
	return weight
}

// separates reports whether the nearest passing case runs the line of a comparison too, but not on this side.
func (e *evidence) separates(index int) bool {
	return e.neighbour != nil && e.neighbour[e.features[index].line] && !e.neighbour[index]
}

// entropy takes each line's share of the scores as the probability that it is
// the faulty one, and returns the Shannon entropy of that, in bits.
func (e *evidence) entropy() float64 {
	var sum, weighted float64
	for _, c := range e.scoreLines() {
		sum, weighted = sum+c.score, weighted+c.score*math.Log2(c.score)
	}
	return max(math.Log2(sum)-weighted/sum, 0)
}
