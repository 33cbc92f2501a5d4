package search

import (
	"slices"

	"github.com/randgen/randgen/prop/engine"

	"github.com/randgen/randgen/internal/overlay/trace"
)

// deterministicEffort is the most that one entry gets for its deterministic stage.
const deterministicEffort = 40_000

// A siteEffort says how the work on one comparison has gone.
type siteEffort struct {
	attemptCounts     [solving + 1]int // by stage, since the last that helped
	repairs, repaired int
	nonChecksumCount  int // entries in which it was no checksum check
}

// An entryFuzzer is the entry whose changes are being tried.
type entryFuzzer struct {
	*fuzzer
	entry *entry
}

// newRequest returns a request for a changed case, which may be somewhat larger than the entry.
func (s entryFuzzer) newRequest(sequence []uint64) engine.Request {
	return engine.Request{Choices: sequence, Limits: engine.Limits{Work: 4*s.entry.work + 4*maxCount}}
}

// sample returns at most n edited cases: the first half in order, and the rest at random.
func (f *fuzzer) sample(editedCases []editedCase, n int) []editedCase {
	if len(editedCases) > n {
		rest := editedCases[n/2:]
		f.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	}
	return editedCases[:min(len(editedCases), n)]
}

// runDeterministicStage works on the comparisons that an entry evaluates and that have an edge yet to be reached.
func (f *fuzzer) runDeterministicStage(entry *entry) {
	entry.deterministicDone = true
	s := entryFuzzer{f, entry}
	if !s.loadLayout() {
		return
	}
	selected, log := s.selectSites(solving), s.log
	s.findChecksums()
	if len(selected) == 0 {
		return
	}
	before := map[int]siteGoals{}
	for _, n := range selected {
		before[n] = s.selectGoalTable().sites[n]
	}
	s.runWithBudget(deterministicEffort/4, func() { s.replaceOperands(entry.layout, log, selected) })
	base := entry.layout
	s.runWithBudget(deterministicEffort/8, func() { base = s.colorize() })
	if base != entry.layout {
		base = s.runWithLayout(base.Choices)
		s.runWithBudget(deterministicEffort/4, func() { s.replaceOperands(base, s.log, selected) })
	}
	s.solve(base, slices.DeleteFunc(slices.Clone(selected), func(n int) bool {
		side, edge := s.selectGoalTable().findUnmetGoals(n, s.job.Sites[n].Kind)
		return !side && !edge && (!s.job.Sites[n].Equality || s.selectGoalTable().sites[n].equal.score != before[n].equal.score)
	}))
	for _, n := range selected {
		s.countAttempt(solving, n, before[n].scores())
	}
}

// countAttempt counts the work of a stage on a site as wasted, unless the site's scores are no longer those before.
func (s entryFuzzer) countAttempt(current stage, site int, before [3]uint64) {
	s.efforts[site].attemptCounts[current]++
	if s.selectGoalTable().sites[site].scores() != before {
		s.efforts[site].attemptCounts[current] = 0
	}
}

func (s entryFuzzer) selectGoalTable() *goalTable {
	if s.entry.layout.Aimed {
		return &s.corpus.all
	}
	return &s.corpus.unaimed
}

// selectSites picks the comparisons of the last case that are worth work, the latest first.
// Those on which work has been wasted are picked ever less often.
func (s entryFuzzer) selectSites(current stage) (sites []int) {
	const minorOdds = 8
	for _, n := range trace.Touched() {
		site, goals := s.job.Sites[n], &s.selectGoalTable().sites[n]
		side, edge := s.selectGoalTable().findUnmetGoals(int(n), site.Kind)
		// In a loop that matches one element after another, the next is yet to be matched.
		leads := site.Equality && goals.equal.holder == s.entry && goals.equal.score > 0
		attemptCount := s.efforts[n].attemptCounts[current]
		odds := 1 + attemptCount*attemptCount
		switch {
		case trace.Sites[n].Near.Gap == 0:
			continue
		case leads:
			odds = 1
		case side && (goals.below.holder == s.entry || goals.above.holder == s.entry):
			odds = 1 + attemptCount/4
		case side:
		case edge:
			odds *= odds
		case site.Equality && s.entry.novelty == gainedGround:
			odds += 3 // it may be the other half of a pair of conditions
		default:
			continue
		}
		if site.IsMinor && current == solving {
			odds *= minorOdds
		}
		if s.IntN(odds) == 0 {
			sites = append(sites, int(n))
		}
	}
	slices.Reverse(sites)
	return sites
}

// colorize returns the entry with as much of its texts and integers made random
// as still runs and matches the same, so that an operand shows where it came from.
func (s entryFuzzer) colorize() *Case {
	s.run(engine.Request{Choices: s.entry.choices})
	path, best := slices.Clone(s.ran), editedCase{base: s.entry.layout}
	found, matches := best.base, map[int32]uint32{}
	for _, n := range trace.Touched() {
		matches[n] = trace.Sites[n].Equal
	}
	keeps := func(d editedCase) bool {
		t := s.newRequest(d.encodeChoices(s.test))
		t = s.withLayout(t)
		o := s.runWithRepair(t)
		if o.Status != engine.Passed || slices.ContainsFunc(path, func(n int) bool { return trace.Counts[n] == 0 }) {
			return false
		}
		for n, equal := range matches {
			if trace.Sites[n].Equal < equal {
				return false
			}
		}
		found, best = o, d
		return true
	}
	type stretch struct{ part, from, to int }
	var queue []stretch
	for i, p := range best.base.Parts {
		if p.Kind == Text || p.isNumber() {
			queue = append(queue, stretch{i, 0, len(p.Text)})
		}
	}
	for tries := 0; len(queue) > 0 && tries < 48 && !s.isBudgetExhausted(); tries, queue = tries+1, queue[1:] {
		switch q := queue[0]; {
		case best.part(q.part).isNumber():
			keeps(best.withNumber(q.part, s.Uint64()>>s.IntN(48)))
		case q.to > q.from && !keeps(best.spliced(q.part, q.from, q.to, s.randomizeText(best.part(q.part).Text[q.from:q.to]))) && q.to-q.from > 1:
			middle := (q.from + q.to) / 2
			queue = append(queue, stretch{q.part, q.from, middle}, stretch{q.part, middle, q.to})
		}
	}
	return found
}

// randomizeText returns random bytes: digits for digits, letters for letters, and any for the rest.
func (f *fuzzer) randomizeText(text []byte) []byte {
	other := make([]byte, len(text))
	for i, b := range text {
		switch {
		case '0' <= b && b <= '9':
			other[i] = '0' + byte(f.IntN(10))
		case 'a' <= b|0x20 && b|0x20 <= 'z':
			other[i] = b&0x20 | ('A' + byte(f.IntN(26)))
		default:
			other[i] = byte(f.Uint32())
		}
	}
	return other
}
