package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/randgen/randgen/internal/overlay/compare"
	"github.com/randgen/randgen/prop/engine"
)

// A driver has the work tree search for one test, and compares the cases that it sends with the base.
type driver struct {
	oracle
	job compare.Job
	// slowCase is the lightest of the slow cases that differ. It is examined only if no quick one does.
	slowCase     *compare.Case
	slowCaseTime time.Duration
	lateCount    int // cases examined after the job has had its time
}

// runJob does a job, and starts it again without each case that ends its worker.
func (c *comparison) runJob(ctx context.Context, t *test, job compare.Job) error {
	id := engine.TestID{Name: t.Test}
	worker, err := c.probed.NewProbedWorker(ctx, id, t.isolation)
	if err != nil {
		return err
	}
	defer worker.Close()
	newReplayer := func(side revisionProgram) *replayer {
		return &replayer{worker: side.NewWorker(ctx, id, t.isolation), rulesPath: side.rulesPath, realTime: &t.realTime}
	}
	d := &driver{job: job, test: t, bases: [2]*replayer{newReplayer(c.baseProgram), newReplayer(c.baseProgram)}, work: newReplayer(c.workProgram)}
	defer d.restart()

	state := engine.SearchState{Interruptions: map[int64]engine.Result{}}
	for !t.finished {
		state.Limits = engine.Limits{Timeout: 2 * compare.CallTimeout, RealTime: t.realTime}
		d.job.Search.FatalSteps = slices.Sorted(maps.Keys(state.Interruptions))
		fatal := compare.FuzzJob.Run(worker.Worker, state, d.job, d.handleProgress)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case d.bases[0].err != nil:
			return fmt.Errorf("running %s: it cannot start at the base revision: %w", c.pkg.Path, d.bases[0].err)
		case fatal != nil && fatal.Status == engine.Errored:
			return fmt.Errorf("%s cannot start in the work tree: %w", c.pkg.Path, errors.New(fatal.Reason))
		case fatal != nil && fatal.NeedsRealTime() && !t.realTime:
			t.realTime = true
			continue
		case fatal == nil:
			d.finish(&replayer{worker: worker.Worker, rulesPath: job.RulesPath, affected: job.Affected, realTime: &t.realTime})
			return nil
		}
		last, err := worker.ReadFatalTrace(*fatal)
		if err != nil {
			return err
		}
		affected := slices.DeleteFunc(last.Statements, func(n int) bool { return !slices.Contains(job.Affected, n) })
		d.examineUnfinished(compare.Case{Choices: fatal.Choices, Statements: affected}, compare.CallTimeout)
		d.avoidFatalCase(*fatal, state)
	}
	return nil
}

// avoidFatalCase changes the job so that it does not end in the same case again.
func (d *driver) avoidFatalCase(fatal engine.Result, state engine.SearchState) {
	if fatal.Step > 0 {
		state.Interruptions[fatal.Step] = engine.Result{Status: engine.Interrupted, Usage: fatal.Usage}
	} else {
		clear(state.Interruptions)
		d.job.Search.Seed += "'"
		d.job.RoundEffort /= 2
		d.job.FuzzEffort /= 2
	}
	t := d.test
	t.crashCount++
	if !t.finished && (t.crashCount >= maxCrashes || t.nearness == compare.Far && (!t.direct || t.crashCount >= maxCrashes/3)) {
		t.problem = "it keeps crashing or hanging in both revisions"
		t.finished = true
	}
}

func (d *driver) handleProgress(progress compare.Progress) (verdict compare.Verdict) {
	t := d.test
	t.nearness = max(t.nearness, progress.Nearness)
	t.markExecuted(progress.Statements)
	t.problem = cmp.Or(t.problem, progress.Invalid)
	if progress.Seeds != nil {
		t.seeds = progress.Seeds
	}
	d.avoid = progress.Avoid
	d.compareCases(progress.Cases)
	if progress.Runaway != nil {
		verdict.BothRunAway = !d.examineUnfinished(*progress.Runaway, shrinkingTimeout)
	}
	for _, r := range d.listReplayers() {
		verdict.Effort += r.effort
		r.effort = 0
	}
	verdict.Found = t.finished || d.bases[0].err != nil
	verdict.CPUTime = d.cpuTime()
	return verdict
}

// compareCases has the base run cases, and examines those whose digests differ.
func (d *driver) compareCases(cases []compare.Case) {
	const slowCase = 20 * time.Millisecond
	for len(cases) > 0 && !d.test.finished && d.bases[0].err == nil {
		var batch [][]uint64
		for _, c := range cases {
			batch = append(batch, c.Choices)
		}
		results := d.bases[0].observeAll(query{Avoid: d.avoid}, batch...)
		for i, result := range results {
			if cases[i].Complete {
				d.test.compared++
			}
			switch {
			case !d.differ(result.Digest, cases[i].Digest):
			case result.CPUTime < slowCase:
				d.examineCase(cases[i])
			case d.slowCase == nil || result.CPUTime < d.slowCaseTime:
				d.slowCase, d.slowCaseTime = &cases[i], result.CPUTime
			}
		}
		cases = cases[len(results):]
		if d.cpuTime() > d.job.Limit {
			break
		}
	}
}

// examineUnfinished examines a case that did not come to its end in the work tree, and reports whether it does in the base.
func (d *driver) examineUnfinished(c compare.Case, timeout time.Duration) bool {
	result := d.bases[0].observe(query{choices: c.Choices, Avoid: d.avoid, timeout: timeout})
	if isStuck(result) || result.EndsProcess() {
		return false
	}
	d.examineCase(c)
	return true
}

// examineCase keeps the difference that a case shows. After one in manner, the search goes on for one in substance.
func (d *driver) examineCase(c compare.Case) {
	const maxLateCases = 4
	if d.cpuTime() > d.job.Limit {
		d.lateCount++
	}
	if d.test.finished || d.lateCount > maxLateCases {
		return
	}
	if found := d.examine(c.Choices); found != nil {
		found.Statements = c.Statements
		d.test.markExecuted(c.Statements)
		d.test.difference = found
		d.test.finished = !found.Manner
	}
}

// finish examines the slow case that was put off, and has probed count what the shrunk case runs, which may be less.
func (d *driver) finish(probed *replayer) {
	if d.slowCase != nil {
		d.lateCount = 0
		d.examineCase(*d.slowCase)
	}
	if found := d.test.difference; found != nil && found.choices != nil {
		found.Statements = probed.observe(query{choices: found.choices, Avoid: d.avoid, timeout: finalTimeout}).Statements
	}
}

func (t *test) markExecuted(statements []int) {
	for _, n := range statements {
		t.ran[n] = true
	}
}
