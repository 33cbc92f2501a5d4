package accept

import (
	"slices"
	"strings"

	"github.com/randgen/randgen/prop/engine"
)

// noBoundary is the boundary of an assertion that no directed case fails. Without it, the entry would match at any.
const noBoundary = "none"

// maxBoundaryCount is the most that an entry lists. An assertion that fails at more does not depend on them.
const maxBoundaryCount = 8

// hasCause reports whether the entry of b and failure have the same cause. An assertion belongs to its test.
func (b *block) hasCause(failure engine.KnownFailure) bool {
	return b.Title == failure.Title && b.Source == failure.Source && (!b.IsAssertion() || b.Test == failure.Test)
}

// add records a confirmed failure unless its cause has an entry. It takes over the comments of a dropped entry.
func (f *file) add(failure engine.KnownFailure) (isAdded bool) {
	index := slices.IndexFunc(f.blocks, func(b *block) bool { return b.hasCause(failure) })
	if index < 0 {
		f.blocks = append(f.blocks, &block{KnownFailure: failure})
		return true
	}
	b := f.blocks[index]
	if !b.isDropped {
		return false
	}
	b.KnownFailure, b.fields, b.isDropped = failure, nil, false
	return true
}

// A merger brings a file up to date with the records of one run after another.
type merger struct {
	*file
	// isDeclared reports whether a test exists, in any build.
	isDeclared func(test string) bool
	// confirmed holds the entries that some run has shown, so that a failure which depends on chance stays.
	confirmed map[*block]bool
}

// merge applies the records of one run. It reports whether it has added or dropped an entry, after which the tests run other cases.
func (m *merger) merge(records []engine.AcceptRecord) (isChanged bool) {
	for index, b := range m.blocks {
		if b.isDropped {
			continue
		}
		isDuplicate := slices.ContainsFunc(m.blocks[:index], func(other *block) bool { return !other.isDropped && other.hasCause(b.KnownFailure) })
		if isDuplicate || !m.update(b, records) {
			b.isDropped, isChanged = true, true
		}
	}
	for _, record := range records {
		for _, failure := range record.New {
			if m.add(failure) {
				isChanged = true
			}
			m.confirmed[m.blocks[slices.IndexFunc(m.blocks, func(b *block) bool { return b.hasCause(failure) })]] = true
		}
	}
	return isChanged
}

// update makes the entry of b cover the failing cases that have its cause. It reports whether the entry is to stay.
func (m *merger) update(b *block, records []engine.AcceptRecord) bool {
	var cases []engine.KnownFailure
	var ownRounds [][]engine.KnownFailure
	hasRun, isComplete := false, true
	for _, record := range records {
		if record.Test == b.Test {
			hasRun, isComplete = true, isComplete && record.Completed
		}
		for _, round := range record.Rounds {
			round = slices.DeleteFunc(slices.Clone(round), func(seen engine.KnownFailure) bool { return !b.hasCause(seen) })
			cases = append(cases, round...)
			if record.Test == b.Test {
				ownRounds = append(ownRounds, round)
			}
		}
	}
	stillOccurs := slices.ContainsFunc(slices.Concat(ownRounds...), b.Covers)
	mayOccur := hasRun && !isComplete || !hasRun && m.isDeclared(b.Test)
	if !stillOccurs && !mayOccur && !m.confirmed[b] {
		return false
	}
	if len(cases) > 0 {
		m.confirmed[b] = true
		b.generalize(cases, ownRounds)
	}
	return true
}

// generalize keeps what all the failing cases share. An old entry never becomes narrower by a message or a method, since the user may have removed those.
func (b *block) generalize(cases []engine.KnownFailure, rounds [][]engine.KnownFailure) {
	old := b.KnownFailure
	isNew := b.Line == 0
	if isNew && b.IsAssertion() && b.Boundaries == nil && b.Message == "" { // it has only been seen described
		b.Message = cases[0].Message
	}
	for _, seen := range cases {
		if seen.Message != "" {
			b.Message = findCommonWords(b.Message, seen.Message)
		}
		if seen.After != b.After && seen.After != "" {
			b.After = ""
		}
	}
	if b.IsAssertion() && cases[0].After == "" && (isNew || b.Boundaries != nil) {
		b.Boundaries = findStableBoundaries(rounds)
	}
	if b.Message != old.Message || b.After != old.After || !slices.Equal(b.Boundaries, old.Boundaries) {
		b.fields = nil
	}
}

// findCommonWords returns prefix if message starts with it, and otherwise the words that both start with.
func findCommonWords(prefix, message string) string {
	if strings.HasPrefix(message, prefix) {
		return prefix
	}
	a, b := strings.Fields(prefix), strings.Fields(message)
	count := 0
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return strings.Join(a[:count], " ")
}

// findStableBoundaries returns the boundaries at which directed cases fail, or nil if those are many or differ between rounds.
func findStableBoundaries(rounds [][]engine.KnownFailure) (stable []string) {
	for index, round := range rounds {
		var boundaries []string
		for _, seen := range round {
			boundaries = append(boundaries, seen.Boundaries...)
		}
		slices.Sort(boundaries)
		boundaries = slices.Compact(boundaries)
		if len(boundaries) > maxBoundaryCount || index > 0 && !slices.Equal(boundaries, stable) {
			return nil
		}
		stable = boundaries
	}
	if len(stable) == 0 {
		return []string{noBoundary}
	}
	return stable
}
