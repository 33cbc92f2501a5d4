package guided

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/schedule"
	"github.com/randgen/randgen/prop/engine"
)

// Options are the settings of a search.
type Options struct {
	// Seed picks the cases, as RANDGEN_SEED does.
	Seed string
	// Time, unless zero, is how long to search. Otherwise each test is searched
	// until it stops making progress, and each package for a time that grows with its tests.
	// Either way, every test gets the cases that go test would run.
	Time time.Duration
	// Small also searches each package with its huge capacities lowered.
	Small bool
	// IncludeKnown also reports the failures that the user has accepted.
	IncludeKnown bool
	// Watch, unless nil, is called with the progress. Its calls do not overlap.
	Watch func(Status)
}

// A Status is how far a search has got.
type Status struct {
	Cases               int
	Tests, Started      int
	Statements, Covered int
	Failures            int
	// Found is set when a failure is new.
	Found *Failure
}

// maxSharingTests is how many tests share one budget. A package with more gets
// more, or it would spend all on the cases that go test runs anyway.
const maxSharingTests = 32

// Efforts are roughly in microseconds.
const (
	// In a default run, a package's tests share these.
	firstEffort = 1_000_000
	stallEffort = 2_000_000 // spent without progress, before giving up
	packageTime = 6 * time.Second

	openingEffort = 150_000
	maxJobEffort  = 2_000_000 // in one job

	maxSlowdown = 8 // the most by which waiting can stretch a run
	crashEffort = 20_000
	maxCrashes  = 60 // of one test's workers, in a default run
)

// A searcher is the [schedule.Policy] of a guided run.
type searcher struct {
	Options
	sync.Mutex
	tasks  []*task
	status Status
	cores  int
	until  time.Time // zero in a default run
}

// search runs the tests of programs that have been built, and returns a result
// for each. When ctx ends, it returns what it has found so far, and no error.
func search(ctx context.Context, programs []*harness.Program, opts Options) ([]*Result, error) {
	s := &searcher{Options: opts, cores: runtime.GOMAXPROCS(0)}
	var tallies []*tally
	for _, p := range programs {
		sum := newTally(p)
		tallies = append(tallies, sum)
		for _, test := range p.Tests {
			s.tasks = append(s.tasks, &task{Test: test, tally: sum, check: engine.TestInfo{Name: test.Name}, round: true})
		}
		s.status.Tests += len(p.Tests)
		s.status.Statements += sum.own
	}
	if opts.Time > 0 {
		s.until = time.Now().Add(opts.Time)
	}
	if err := schedule.Run(ctx, s); err != nil {
		return nil, err
	}
	var results []*Result
	for _, sum := range tallies {
		results = append(results, sum.result(s.tasks))
	}
	return results, nil
}

func (s *searcher) ListReady() []*task {
	return slices.DeleteFunc(slices.Clone(s.tasks), func(t *task) bool { return !s.isReady(t) })
}

// isReady reports whether a task is ready for another job.
func (s *searcher) isReady(t *task) bool {
	sharing := t.tally.countSharingTests()
	switch {
	case t.finished:
		return false
	case t.round:
		return t.running == 0
	case s.Time > 0:
		return t.settled && time.Now().Before(s.until)
	case t.running > 0 || t.crashCount >= maxCrashes:
		return false
	case t.tally.elapsed >= t.tally.computeTimeBudget(s.cores):
		return false
	case t.open:
		return t.effortSinceGain < stallEffort/sharing
	default:
		return t.effortSinceGain < stallEffort/sharing/4
	}
}

// countSharingTests returns how many tests share one budget.
func (t *tally) countSharingTests() int64 { return int64(min(len(t.Tests), maxSharingTests)) }

// computeTimeBudget returns the processor time after which a default run gives a package no more jobs.
func (t *tally) computeTimeBudget(cores int) time.Duration {
	budgets := float64(len(t.Tests)) / float64(t.countSharingTests())
	return time.Duration(budgets * float64(min(cores, len(t.Tests))) * float64(packageTime))
}

// ComputeDebt is small for a task that has had little time, or is still making progress.
func (*searcher) ComputeDebt(t *task) float64 {
	return t.elapsed.Seconds() * float64(1+t.running) * (1 + min(float64(t.effortSinceGain)/openingEffort, 15))
}

// computeEffort doubles with each job of a task, so that starting a worker is a small part of it.
func (s *searcher) computeEffort(t *task) int64 {
	first := min(firstEffort/t.tally.countSharingTests(), openingEffort)
	if s.Time == 0 {
		return first << min(t.jobCount, 2)
	}
	return min(first<<min(t.jobCount, 8), maxJobEffort)
}

// reportStatus passes the status on. The lock is held.
func (s *searcher) reportStatus(found *Failure) {
	if status := s.status; s.Watch != nil {
		status.Found = found
		s.Watch(status)
	}
}
