package search

import (
	"cmp"
	"slices"
)

// replacementEffort is the most that one entry gets for its replacement stage.
const replacementEffort = 4000

// runReplacementStage tries the cheap edits of an entry, which solve most comparisons of a parser.
// Every novel entry gets it, while only a few can get the deterministic stage.
func (f *fuzzer) runReplacementStage(entry *entry) {
	entry.replacementDone = true
	s := entryFuzzer{f, entry}
	if !s.loadLayout() {
		return
	}
	selected, log := s.selectSites(replacing), s.log
	s.varyTextEnds()
	for _, n := range selected {
		if s.isBudgetExhausted() {
			return
		}
		before := s.selectGoalTable().sites[n].scores()
		s.replaceOperands(entry.layout, log, []int{n})
		s.countAttempt(replacing, n, before)
	}
}

// varyTextEnds extends and truncates the last texts of the entry. Past the end of its input, a parser makes no comparison to learn from.
func (s entryFuzzer) varyTextEnds() {
	const maxTextCount = 2
	d, textCount := editedCase{base: s.entry.layout}, 0
	for i, p := range slices.Backward(d.base.Parts) {
		if p.Kind != Text || textCount == maxTextCount {
			continue
		}
		textCount++
		end := len(p.Text)
		for _, edited := range []editedCase{d.spliced(i, end, end, []byte("z")), d.spliced(i, end, end, []byte("zyxwvutsrqpo")), d.resized(i, max(end-1, 0))} {
			s.runWithRepair(s.newRequest(edited.encodeChoices(s.test)))
		}
	}
}

// selectUnreplacedEntry returns the most novel entry that has not had its replacement stage, or nil.
// Among equals it is the cheapest, in which an operand has the fewest accidental matches.
func (c *corpus) selectUnreplacedEntry() (best *entry) {
	for _, e := range c.entries {
		if e.replacementDone || e.novelty < gainedStep {
			continue
		}
		if best == nil || cmp.Or(cmp.Compare(e.novelty, best.novelty), cmp.Compare(best.cost, e.cost)) >= 0 {
			best = e
		}
	}
	return best
}
