package guided

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/prop/engine"
)

// A task is the search of one check. Workers keep nothing between jobs, so all
// that a crash can lose is what its worker had not yet reported.
type task struct {
	harness.Test
	tally *tally
	// check is set once listed is: a test that the user wrote may make any number of checks.
	check  engine.TestInfo
	listed bool

	corpus  [][]uint64
	state   engine.SearchState // its interruptions are those of the first round
	summary engine.Summary
	round   bool // the first round has yet to be finished

	jobCount, running, crashCount int
	elapsed                       time.Duration
	effortSinceGain               int64 // effort since the last gain
	open                          bool  // some comparison has gone only one way
	settled                       bool  // a job has ended, so it is known to be worth more
	finished                      bool
	skipped                       string // why, if it made no check
}

// listChecks gives a task the first check of its test, and adds a task for each other.
func (s *searcher) listChecks(ctx context.Context, t *task) error {
	checks, skipReason, err := t.tally.ListChecks(ctx, t.Test)
	s.Lock()
	defer s.Unlock()
	t.listed = true
	s.status.Started++
	if len(checks) == 0 {
		t.finished = true
		t.skipped = cmp.Or(skipReason, "it ran no check")
		return err
	}
	t.check.TestID = checks[0]
	for _, check := range checks[1:] {
		s.tasks = append(s.tasks, &task{Test: t.Test, tally: t.tally, check: engine.TestInfo{TestID: check}, listed: true, round: true})
	}
	return nil
}

// A plannedJob is a search of one check, with the state that it starts from.
type plannedJob struct {
	wire.Search
	check engine.TestID
	state engine.SearchState
}

// PlanJob returns nil for a task whose checks are yet to be listed.
func (s *searcher) PlanJob(t *task) *plannedJob {
	t.running++
	if !t.listed {
		return nil
	}
	effort := s.computeEffort(t)
	job := wire.Search{
		Sites: t.tally.Probes.Comparisons(), Seed: s.Seed, Turn: t.jobCount, Round: t.jobCount%4 == 0 && s.Time > 0,
		Samples: t.Samples, Corpus: slices.Clone(t.corpus),
		Effort: effort, Until: s.until, Limit: time.Second/2 + 4*time.Duration(effort)*time.Microsecond,
	}
	state := t.state
	if t.round {
		job.Turn, job.Round = 0, true
		job.FatalSteps = slices.Sorted(maps.Keys(state.Interruptions))
	} else {
		state.Interruptions = nil
	}
	t.jobCount++
	t.round = false
	return &plannedJob{job, t.check.TestID, state}
}

func (s *searcher) RunJob(ctx context.Context, t *task, job *plannedJob) (err error) {
	start := time.Now()
	var used time.Duration
	defer func() {
		s.Lock()
		defer s.Unlock()
		// Counting CPU time keeps a busy machine from cutting the search short.
		used = max(used, time.Since(start)/maxSlowdown)
		t.running--
		t.settled = true
		t.elapsed += used
		t.tally.elapsed += used
	}()
	if job == nil {
		err = s.listChecks(ctx, t)
	} else {
		used, err = s.runSearch(ctx, t, job)
	}
	if err != nil {
		return fmt.Errorf("the tests of %s cannot run: %w", t.tally.Package.Path, err)
	}
	return nil
}

func (s *searcher) runSearch(ctx context.Context, t *task, job *plannedJob) (used time.Duration, err error) {
	worker, err := t.tally.NewProbedWorker(ctx, job.check, t.Isolation)
	if err != nil {
		return 0, err
	}
	defer worker.Close()
	replayer := t.tally.NewWorker(ctx, job.check, t.Isolation)
	defer replayer.Close()
	supervisor := &engine.Supervisor{Host: worker.Worker, Replayer: replayer, State: job.state, OnFailure: func(result engine.Result) { s.addFailure(t, result) }}
	supervisor.MatchKnown = func(result engine.Result) engine.Match { return s.matchKnown(t.tally, job.check, result) }
	fatal := wire.SearchJob.Attempt(supervisor, job.Search, func(p wire.Progress) (_ struct{}) {
		s.addProgress(t, p)
		return
	})
	worker.Restart()
	var last wire.Trace
	if fatal != nil && fatal.Status == engine.Errored {
		err = errors.New(fatal.Reason)
	} else if fatal != nil {
		last, err = worker.ReadFatalTrace(*fatal)
	}

	s.Lock()
	defer s.Unlock()
	t.finishJob(job.Search, supervisor, fatal)
	s.status.Covered += t.tally.add(&wire.Progress{Statements: last.Statements, Sites: last.Sites, Plain: job.Turn == 0 && last.Step > 0})
	return worker.CPUTime(), err
}

// finishJob keeps what the supervisor of a job has collected. The lock is held.
func (t *task) finishJob(job wire.Search, supervisor *engine.Supervisor, fatal *engine.Result) {
	t.summary.Merge(supervisor.Summary)
	t.finished = t.finished || t.summary.Skipped
	t.state.Limits = supervisor.State.Limits
	t.state.KnownCauses = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.state.KnownCauses, supervisor.State.KnownCauses))))
	for _, gap := range supervisor.Gaps {
		if note := t.check.Name + ": " + gap; !slices.Contains(t.tally.notes, note) {
			t.tally.notes = append(t.tally.notes, note)
		}
	}
	if fatal == nil {
		return
	}
	t.crashCount++
	t.effortSinceGain += crashEffort
	if job.Turn == 0 && fatal.Step > 0 && t.crashCount < maxCrashes && t.elapsed < packageTime/3 {
		t.round = true
		t.state.Interruptions = supervisor.State.Interruptions
	}
}

func (s *searcher) addProgress(t *task, p wire.Progress) {
	s.Lock()
	defer s.Unlock()
	t.check = p.Test
	gone := map[uint64]bool{}
	for _, hash := range p.Dropped {
		gone[hash] = true
	}
	for _, choices := range p.Kept {
		gone[engine.Hash(choices)] = true // another worker may have kept it too
	}
	t.corpus = append(slices.DeleteFunc(t.corpus, func(choices []uint64) bool { return gone[engine.Hash(choices)] }), p.Kept...)
	t.open = p.Open > 0
	t.effortSinceGain += p.Effort
	if p.Gains > 0 {
		t.effortSinceGain = 0
	}
	s.status.Cases += p.Cases
	s.status.Covered += t.tally.add(&p)
	s.reportStatus(nil)
}

func (s *searcher) addFailure(t *task, result engine.Result) {
	s.Lock()
	defer s.Unlock()
	failure := newFailure(t.tally.Program, t.check, result)
	isNew := !slices.ContainsFunc(t.tally.found, func(f Failure) bool { return f.Failure.Cause == result.Failure.Cause })
	t.tally.found = append(t.tally.found, failure)
	if isNew {
		s.status.Failures++
		s.reportStatus(&failure)
	}
}
