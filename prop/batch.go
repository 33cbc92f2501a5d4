package prop

import (
	"context"
	"flag"
	"maps"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// This file lets a test search together with later ones, each in its own worker. A later test takes its outcome
// only if the tests before it could not have changed that, so every report is the one of a sequential run.
// Unlike t.Parallel, that keeps reports in order. No worker outlives its batch, so none runs beside a user's test.

const (
	// batchTime is how long a batch goes on starting searches, unless its first one takes longer.
	batchTime = 2 * time.Second
	// maxLaneCount bounds the memory of a batch, since each worker may use a gigabyte.
	maxLaneCount = 8
)

// batches holds, by the name of a test, what its turn needs.
var batches = struct {
	sync.Mutex
	outcomes  map[string]*outcome
	runCounts map[string]int // above 1 only with -count or -cpu
}{outcomes: map[string]*outcome{}, runCounts: map[string]int{}}

// A searchFunc runs the search of a test after some findings.
type searchFunc func(*property, findings, *lane) *outcome

// searchInBatch returns the outcome that an earlier batch has left for the test, or else starts a batch with it.
func (p *property) searchInBatch(t *testing.T, search searchFunc) *outcome {
	if !p.canJoinBatch() {
		return searchAlone(p, getFindings(), search)
	}
	batches.Lock()
	defer batches.Unlock()
	name, earlier := p.info.Name, getFindings()
	batches.runCounts[name]++
	if !batches.outcomes[name].isValidAfter(earlier) {
		ctx, cancel := newBatchContext(t)
		defer cancel()
		helperCount := countLanes() - 1
		later := &batch{ctx: ctx, earlier: earlier, search: search, startTime: time.Now(), outcomes: map[string]*outcome{}}
		if helperCount > 0 {
			later.tests = listLaterTests(name, earlier)
		}
		var helpers sync.WaitGroup
		for range min(helperCount, len(later.tests)) {
			helpers.Go(later.runLane)
		}
		later.addOutcome(name, searchAlone(p, earlier, search))
		later.isFirstDone.Store(true)
		later.runLane()
		helpers.Wait()
		maps.Copy(batches.outcomes, later.outcomes)
	}
	defer delete(batches.outcomes, name)
	return batches.outcomes[name]
}

func searchAlone(p *property, earlier findings, search searchFunc) *outcome {
	only := &lane{ctx: context.Background()}
	defer only.Close()
	return search(p, earlier, only)
}

// newBatchContext ends shortly before -timeout, so that finished tests still report, and the timeout names the test that is slow.
func newBatchContext(t *testing.T) (context.Context, context.CancelFunc) {
	const reportTime = 500 * time.Millisecond
	if deadline, hasDeadline := t.Deadline(); hasDeadline {
		return context.WithDeadline(context.Background(), deadline.Add(-reportTime))
	}
	return context.WithCancel(context.Background())
}

// canJoinBatch is false for a test whose cases may change what those of another can see.
func (p *property) canJoinBatch() bool { return p.runsInWorker() && !p.unconfined }

func countLanes() int {
	if getTestFlag[bool]("failfast") { // a later test may never run
		return 1
	}
	return min(getTestFlag[int]("parallel"), maxLaneCount)
}

// listLaterTests returns the tests that will run after the one with this name, and have no valid outcome yet.
func listLaterTests(name string, earlier findings) (tests []*property) {
	for _, other := range registeredOrder {
		if batches.runCounts[other] >= batches.runCounts[name] || batches.outcomes[other].isValidAfter(earlier) || !isSelected(other) {
			continue
		}
		if p := extractProperty(registered[other]); p != nil && p.canJoinBatch() {
			tests = append(tests, p)
		}
	}
	return tests
}

// isSelected reports whether -run and -skip select a top-level test. It is false for patterns that package testing
// reads otherwise than package regexp: it splits them at slashes, and at bars, where flags end.
func isSelected(name string) bool {
	run, skip := getTestFlag[string]("run"), getTestFlag[string]("skip")
	isRun, _ := regexp.MatchString(run, name) // package testing has checked both
	isSkipped, _ := regexp.MatchString(skip, name)
	return isRun && (skip == "" || !isSkipped) && !strings.Contains(run+skip, "/") && !strings.Contains(run+skip, "(?")
}

func getTestFlag[V any](name string) V {
	return flag.Lookup("test." + name).Value.(flag.Getter).Get().(V)
}

// A batch holds the later tests that search beside its first one.
type batch struct {
	ctx         context.Context
	earlier     findings
	search      searchFunc
	startTime   time.Time
	isFirstDone atomic.Bool

	mutex    sync.Mutex
	tests    []*property // not yet started
	outcomes map[string]*outcome
}

// runLane runs searches until the batch is over.
func (b *batch) runLane() {
	l := &lane{ctx: b.ctx}
	defer l.Close()
	for p := b.claimTest(); p != nil; p = b.claimTest() {
		if result := b.search(p, b.earlier, l); b.ctx.Err() == nil {
			b.addOutcome(p.info.Name, result)
		}
	}
}

// claimTest returns nil once the batch is over.
func (b *batch) claimTest() *property {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.tests) == 0 || b.ctx.Err() != nil || b.isFirstDone.Load() && time.Since(b.startTime) > batchTime {
		return nil
	}
	next := b.tests[0]
	b.tests = b.tests[1:]
	return next
}

func (b *batch) addOutcome(name string, result *outcome) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.outcomes[name] = result
	if result.addsFatalCallee() { // no later outcome would be valid
		b.tests = nil
	}
}
