package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
)

const (
	maxVariables = 96
	siteEfforts  = 4 // how many comparisons can use up one deterministic stage
)

// A point is an edited case, and what one comparison made of it.
type point struct {
	editedCase
	trace.Pair
	reached bool
	solved  bool
}

func (p point) betterThan(q point) bool {
	return p.solved || p.reached && (!q.reached || p.Gap < q.Gap)
}

// signed returns the gap, negative below the edge.
func (p point) signed() float64 {
	if p.Less {
		return -float64(p.Gap)
	}
	return float64(p.Gap)
}

// A descent is the search that makes one comparison equal once more than it is.
type descent struct {
	entryFuzzer
	site  int
	equal uint32
}

// pair returns the evaluation to work on. A loop of tests for equality tends to stop at the one that matters.
func (s descent) pair(seen *trace.Site) trace.Pair {
	if s.equal > 0 && s.job.Sites[s.site].Equality {
		return seen.Last
	}
	return seen.Near
}

func (s descent) measure(d editedCase) point {
	o := s.runWithRepair(s.newRequest(d.encodeChoices(s.test)))
	seen := &trace.Sites[s.site]
	return point{d, s.pair(seen), seen.Near.Gap > 0 && seen.Equal >= s.equal, seen.Equal > s.equal || o.Failure != nil && seen.Hits > 0}
}

// solve finds which variables of a case move each comparison, and then moves them.
func (s entryFuzzer) solve(o *Case, sites []int) {
	if len(sites) == 0 || s.isBudgetExhausted() {
		return
	}
	base := editedCase{base: o}
	s.run(s.newRequest(o.Choices))
	slopes, starts := make([]descent, len(sites)), make([]point, len(sites))
	for i, n := range sites {
		slopes[i] = descent{s, n, trace.Sites[n].Equal}
		starts[i] = point{editedCase: base, Pair: slopes[i].pair(&trace.Sites[n]), reached: true}
	}

	type lever struct {
		variable
		pull float64
	}
	inputBytes, all := make([][]lever, len(sites)), variables(o)
	s.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	s.runWithBudget(deterministicEffort/4, func() {
		for _, v := range all[:min(len(all), maxVariables)] {
			// A small change finds most slopes, and a large one those with flat steps.
			moved := make([]bool, len(sites))
			for _, flip := range []uint64{1, 1 << (v.bits() / 2), 1 << s.IntN(v.bits())} {
				if s.isBudgetExhausted() || flip > 1 && (v.at >= 0 || !slices.Contains(moved, false)) {
					break
				}
				s.runWithRepair(s.newRequest(v.set(base, v.get(base)^flip).encodeChoices(s.test)))
				for i, n := range sites {
					now := point{Pair: slopes[i].pair(&trace.Sites[n])}
					reached := now.Gap > 0 && trace.Sites[n].Equal >= slopes[i].equal
					if reached && !moved[i] && now.Pair != starts[i].Pair {
						moved[i], inputBytes[i] = true, append(inputBytes[i], lever{v, math.Abs(now.signed()-starts[i].signed()) / float64(flip)})
					}
				}
			}
		}
	})

	for i := 0; i < len(sites) && !s.isBudgetExhausted(); i++ {
		slices.SortStableFunc(inputBytes[i], func(a, b lever) int { return cmp.Compare(b.pull, a.pull) })
		var movers []variable
		for _, l := range inputBytes[i] {
			movers = append(movers, l.variable)
		}
		best := starts[i]
		if site := s.job.Sites[sites[i]]; site.Equality && site.Kind != wire.Float32 && site.Kind != wire.Float64 {
			s.runWithBudget(deterministicEffort/siteEfforts, func() { best = slopes[i].solveBits(best, movers) })
		}
		s.runWithBudget(deterministicEffort/siteEfforts, func() { slopes[i].descend(best, withWords(movers)) })
	}
}

// descend moves one variable after another for as long as the gap narrows.
func (s descent) descend(best point, movers []variable) point {
	for improved := true; improved && !best.solved; {
		improved = false
		for _, v := range movers {
			if p := s.searchAlong(best, v); p.betterThan(best) {
				best, improved = p, true
			}
			if n := v.get(best.editedCase); best.solved {
				// The cases on either side of the edge are as useful as the one on it.
				s.measure(v.set(best.editedCase, n-1))
				s.measure(v.set(best.editedCase, n+1))
				break
			}
		}
	}
	return best
}

// A lineSearch is the search along one variable.
type lineSearch struct {
	descent
	variable
	best point
}

func (l *lineSearch) done() bool { return l.best.solved || l.isBudgetExhausted() }

func (l *lineSearch) visit(from point, n uint64) point {
	p := l.measure(l.set(from.editedCase, n))
	if p.betterThan(l.best) {
		l.best = p
	}
	return p
}

// step returns a position some way from n, within the variable's range.
func (l *lineSearch) step(n, by uint64, up bool) uint64 {
	if up {
		return n + min(by, l.most-min(n, l.most))
	}
	return n - min(by, n)
}

// searchAlong returns the best point that it finds by changing only v.
func (s descent) searchAlong(start point, v variable) point {
	l := &lineSearch{s, v, start}
	for from := (point{}); !l.done() && l.best.betterThan(from); {
		from = l.best
		for _, up := range []bool{true, false} {
			l.expandStep(from, up)
			if l.best.betterThan(from) {
				break
			}
		}
	}
	isByte, nearlyEqual := v.at >= 0, s.job.Sites[s.site].Equality && start.Gap < 2*trace.TextGap*trace.TextGap
	if isByte && nearlyEqual && !l.done() && s.IntN(4) == 0 {
		// A byte that goes through a table has no slope, but has few values.
		for n := uint64(0); n <= v.most && !l.done(); n++ {
			l.visit(start, n)
		}
	}
	return l.best
}

// expandStep walks one way in growing steps until the gap widens or changes sides.
func (l *lineSearch) expandStep(from point, up bool) {
	for by := uint64(1); by != 0 && !l.done(); {
		n := l.get(from.editedCase)
		next := l.step(n, by, up)
		if next == n {
			return
		}
		switch p := l.visit(from, next); {
		case !p.reached:
			return
		case p.Less != from.Less:
			l.bisect(from, p)
			return
		case p.Gap > from.Gap:
			return
		case p.Gap == from.Gap:
			from, by = p, by*4
		default:
			// If the gap is linear, the next step closes it.
			guess := float64(p.Gap) / float64(from.Gap-p.Gap) * float64(by)
			if q := l.visit(p, l.step(next, uint64(min(math.Ceil(guess), 1<<63)), up)); q.reached && q.Less != p.Less {
				l.bisect(p, q)
				return
			} else if q.betterThan(p) {
				p = q
			}
			from, by = p, by*2
		}
	}
}

// bisect closes in on the edge between two points on different sides of it.
func (l *lineSearch) bisect(a, b point) {
	for i := 0; !l.done(); i++ {
		lo, hi := l.get(a.editedCase), l.get(b.editedCase)
		if lo > hi {
			a, b, lo, hi = b, a, hi, lo
		}
		if hi-lo <= 1 || i > 128 {
			return
		}
		share := 0.5
		if i%4 == 0 {
			share = float64(a.Gap) / (float64(a.Gap) + float64(b.Gap))
		}
		switch p := l.visit(a, lo+min(max(uint64(min(share*float64(hi-lo), 1<<63)), 1), hi-lo-1)); {
		case p.reached && p.Less == a.Less:
			a = p
		default:
			b = p
		}
	}
}
