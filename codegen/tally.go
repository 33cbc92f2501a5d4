package codegen

import (
	"cmp"
	"strings"
)

// A Tally counts the tests and the targets of a suite.
type Tally struct {
	TestCount, TargetCount int
	// SkipCounts is by reason, without the names that would make each reason unique.
	SkipCounts map[string]int
}

// Tally counts what [Suite.Entries] would list.
func (s *Suite) Tally() Tally {
	tally := Tally{TestCount: len(s.tests), SkipCounts: map[string]int{}}
	for _, t := range s.targets {
		if t.helper {
			continue
		}
		tally.TargetCount++
		if reason := cmp.Or(t.skip, s.explainNeverCalled(t)); reason != "" {
			tally.SkipCounts[generalizeSkip(reason)]++
		} else if t.isProvedTotal && len(t.listTestNames()) == 0 {
			tally.SkipCounts["cannot panic or loop"]++
		}
	}
	return tally
}

func generalizeSkip(reason string) string {
	switch {
	case strings.HasPrefix(reason, "cannot draw "):
		return "cannot draw a receiver or an argument"
	case strings.Contains(reason, "cannot run in a worker"):
		return "needs both a worker and your test process"
	}
	end := strings.IndexAny(reason+":", ":,;")
	return reason[:end]
}
