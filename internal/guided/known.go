package guided

import (
	"slices"

	"github.com/randgen/randgen/prop/engine"
)

// matchKnown is the MatchKnown of the supervisor of a check. It notes the entries that occur.
func (s *searcher) matchKnown(t *tally, check engine.TestID, result engine.Result) engine.Match {
	if s.IncludeKnown {
		return engine.NoMatch
	}
	_, entry, match := t.Known.Find(check.Name, result, false)
	s.Lock()
	defer s.Unlock()
	if match == engine.FullMatch && !slices.Contains(t.matched, entry) {
		t.matched = append(t.matched, entry)
	}
	return match
}
