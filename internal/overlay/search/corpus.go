package search

import (
	"math/bits"
	"slices"

	"github.com/randgen/randgen/prop/engine"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
)

// maxKept is the most choices that a case in the corpus has.
const maxKept = 4096

// A corpus holds the best case for each goal, so its size is bounded by the size of the code.
type corpus struct {
	// Aims write over drawn values, which then cannot be edited, so cases without aims have a goal table of their own.
	all, unaimed goalTable
	entries      []*entry // oldest first; some may hold no goal any more
	dropped      []uint64
	gains        int
}

type goalTable struct {
	statements [][countClasses]goal
	sites      []siteGoals
}

type siteGoals struct {
	below, above goal // the smallest gap
	equal        goal // the most evaluations that were equal
	bits         goal // the fewest bits that differ
}

func (g siteGoals) scores() [3]uint64 { return [3]uint64{g.below.score, g.above.score, g.equal.score} }

// A goal is something to make small.
type goal struct {
	score  uint64
	holder *entry
}

// An entry is a case in the corpus.
type entry struct {
	choices           []uint64
	cost              int64
	work              int64
	goals             int
	novelty           int   // the greatest of its gains
	spent             int64 // on its mutations
	replacementDone   bool
	deterministicDone bool
	reported          bool // it has been sent to the command

	layout    *Case
	checksums []checksumCheck
}

// What a case can gain, from least to most.
const (
	gainedNothing = iota
	gainedLittle
	gainedStep // a gap was halved, or one more evaluation was equal
	gainedGround
)

const (
	countClasses = 8
	maxEqual     = 48
)

func countClass(n uint32) int {
	if n <= 3 {
		return int(n - 1)
	}
	return min(bits.Len32(n), countClasses-1)
}

func newCorpus() *corpus {
	newLedger := func() goalTable {
		return goalTable{make([][countClasses]goal, len(trace.Counts)), make([]siteGoals, len(trace.Sites))}
	}
	return &corpus{all: newLedger(), unaimed: newLedger()}
}

// offer keeps the case that has just run if it is the best for some goal. ran lists its statements.
func (c *corpus) offer(result *Case, cost int64, ran []int, sites []wire.Site) *entry {
	if len(result.Choices) > maxKept {
		return nil
	}
	var e *entry
	claim := func(g *goal, score uint64, first int) {
		gain := gainedNothing
		switch {
		case g.holder == nil:
			gain = first
		case bits.Len64(score) < bits.Len64(g.score) || score < g.score && g.score <= maxEqual:
			gain = min(first, gainedStep)
		case score < g.score:
			gain = gainedLittle
		case score > g.score || 2*cost > g.holder.cost:
			return
		}
		if e == nil {
			e = &entry{choices: slices.Clone(result.Choices), cost: cost, work: result.Usage.Work}
			c.entries = append(c.entries, e)
		}
		if old := g.holder; old != nil {
			old.goals--
			if !old.deterministicDone {
				e.novelty = max(e.novelty, old.novelty)
			}
		}
		*g = goal{score, e}
		e.goals, e.novelty = e.goals+1, max(e.novelty, gain)
		if gain >= gainedStep {
			c.gains++
		}
	}
	for _, l := range []*goalTable{&c.all, &c.unaimed} {
		for _, n := range ran {
			goals, first := &l.statements[n], gainedLittle
			g := &goals[countClass(max(trace.Counts[n], 1))]
			if g.holder == nil && *goals == [countClasses]goal{} {
				first = gainedGround
			}
			claim(g, 0, first)
		}
		for _, n := range trace.Touched() {
			s, goals := &trace.Sites[n], &l.sites[n]
			if s.Below > 0 {
				claim(&goals.below, s.Below, gainedGround)
			}
			if s.Above > 0 {
				claim(&goals.above, s.Above, gainedGround)
			}
			if s.Equal > 0 && sites[n].Equality {
				claim(&goals.equal, maxEqual-min(uint64(s.Equal), maxEqual), gainedGround)
			} else if s.Equal > 0 {
				claim(&goals.equal, 0, gainedGround)
			} else if sites[n].Equality && goals.equal.holder == nil {
				claim(&goals.bits, uint64(bits.OnesCount64(s.Near.X^s.Near.Y)), gainedLittle)
			}
		}
		if result.Aimed {
			break
		}
	}
	return e
}

// removeDominated forgets the entries that hold no goal.
func (c *corpus) removeDominated() {
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool {
		if e.goals == 0 && e.reported {
			c.dropped = append(c.dropped, engine.Hash(e.choices))
		}
		return e.goals == 0
	})
}

// selectPendingEntry returns the most promising entry that has not had its deterministic stage, or nil.
func (c *corpus) selectPendingEntry() (best *entry) {
	for _, e := range c.entries {
		if !e.deterministicDone && e.goals > 0 && (best == nil || e.novelty >= best.novelty) {
			best = e
		}
	}
	return best
}

// findUnmetGoals says what is left to do at a comparison.
func (l *goalTable) findUnmetGoals(site int, kind wire.Kind) (side, edge bool) {
	g := &l.sites[site]
	if kind == wire.Text {
		return g.equal.holder == nil, false
	}
	return g.equal.holder == nil || g.below.holder == nil && g.above.holder == nil, g.below.score != 1 || g.above.score != 1
}
