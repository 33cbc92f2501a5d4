package prop

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/randgen/randgen/prop/engine"
)

// This file applies the known failures of the package to a test.

// acceptDirectory is "" unless "randgen accept" runs the tests.
var acceptDirectory = os.Getenv(engine.AcceptVariable)

// readKnownFailures is first called by a test, since only then does go test record the file for its result cache.
var readKnownFailures = sync.OnceValues(func() (*engine.KnownFailures, error) {
	if acceptDirectory != "" {
		return engine.ReadKnownFailures(filepath.Join(acceptDirectory, engine.AcceptInput))
	}
	return engine.ReadKnownFailures(filepath.Join(packageDirectory, engine.KnownFailuresPath))
})

// A knownTracker matches the failures of one test with the known ones.
type knownTracker struct {
	*engine.KnownFailures
	test engine.TestID
	// isDefaultRound is set for the cases that plain go test runs. Only those fail at the same boundaries in every run.
	isDefaultRound bool
	matched        []*engine.KnownFailure
	record         engine.AcceptRecord
}

func loadKnownFailures(t testing.TB) *engine.KnownFailures {
	t.Helper()
	known, err := readKnownFailures()
	if err != nil {
		t.Fatal(err)
	}
	return known
}

func (p *property) newKnownTracker(known *engine.KnownFailures) *knownTracker {
	return &knownTracker{KnownFailures: known, test: p.info.TestID, record: engine.AcceptRecord{Test: p.info.Name}}
}

func (k *knownTracker) startRound(isDefault bool) {
	k.isDefaultRound = isDefault
	k.record.Rounds = append(k.record.Rounds, nil)
}

// match is the MatchKnown of a supervisor.
func (k *knownTracker) match(result engine.Result) engine.Match {
	seen, entry, match := k.Find(k.test.Name, result, k.isDefaultRound || acceptDirectory != "")
	if entry != nil && acceptDirectory != "" && len(k.record.Rounds) > 0 {
		seen.Title, seen.Source = entry.Title, entry.Source
		round := &k.record.Rounds[len(k.record.Rounds)-1]
		*round = append(*round, seen)
		match = engine.FullMatch
	}
	if match == engine.FullMatch && !slices.Contains(k.matched, entry) {
		k.matched = append(k.matched, entry)
	}
	return match
}

// needsRound reports whether "randgen accept" needs another round, to see in what the failing cases of an assertion vary.
func (k *knownTracker) needsRound() bool {
	const roundCount = 4
	return acceptDirectory != "" && len(k.record.Rounds) < roundCount && slices.ContainsFunc(k.matched, (*engine.KnownFailure).IsAssertion)
}

// listUnmatched returns the entries of the test that no case has had.
func (k *knownTracker) listUnmatched() []*engine.KnownFailure {
	return slices.DeleteFunc(slices.Clone(k.Entries), func(entry *engine.KnownFailure) bool {
		index, _, _ := engine.ParseReplayCode(entry.Replay) // 0 if there is no code
		return entry.Test != k.test.Name || index != k.test.Index || slices.Contains(k.matched, entry)
	})
}

// replayUnmatched runs the recorded case of each such entry, which another search may have found.
func (k *knownTracker) replayUnmatched(s *engine.Supervisor) {
	for _, entry := range k.listUnmatched() {
		if _, choices, err := engine.ParseReplayCode(entry.Replay); err == nil && !s.IsStopped() {
			s.Execute(engine.Request{Choices: choices})
		}
	}
}

// report says which known failures still occur. Only a test that has completed can tell that one does not.
func (k *knownTracker) report(t *testing.T) {
	t.Helper()
	for _, entry := range k.matched {
		t.Logf("known failure: %s (%s:%d)", entry.Title, engine.KnownFailuresPath, entry.Line)
	}
	for _, entry := range k.listUnmatched() {
		if k.record.Completed {
			logGap(t, fmt.Sprintf(`known failure is fixed: %s (%s:%d); "randgen accept" drops it`, entry.Title, engine.KnownFailuresPath, entry.Line))
		}
	}
	if acceptDirectory == "" {
		return
	}
	file, err := os.CreateTemp(acceptDirectory, engine.AcceptOutput)
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(k.record), file.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
}

// getFirstBoundary returns the boundary that a directed case sits on, if its other inputs are the smallest. g may be nil.
func (g *enumerator) getFirstBoundary() string {
	if g == nil || !g.reached || g.sample > 0 || g.aim.kind != aimStated && g.aim.kind != aimHint {
		return ""
	}
	for _, digit := range g.trace { // a label changes when another condition joins it
		if condition, _ := selectCondition(g.aim.condition, digit.value, digit.radix); condition != "" {
			return condition
		}
	}
	return g.aim.condition
}

// A lastCall is that of the outermost machine. It is zero if there was none.
type lastCall struct {
	machine *machine
	method  *method
}

// annotate adds the call to an assertion that has failed after it.
func (c lastCall) annotate(failure *engine.Failure) {
	// With fewer, the method may be the only one that fills a value.
	const minMutatorCount = 8
	if c.method == nil {
		return
	}
	failure.After = c.method.name
	if !c.method.query && len(c.machine.filterMethods(func(f *method) bool { return !f.query })) >= minMutatorCount {
		failure.Corrupter = c.method.id
	}
}
