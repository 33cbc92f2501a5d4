package diff

import (
	"cmp"
	"errors"
	"time"

	"github.com/randgen/randgen/internal/overlay/compare"
	"github.com/randgen/randgen/prop/engine"
)

// A replayer observes the cases of a test in one revision.
type replayer struct {
	worker    *engine.Worker
	rulesPath string
	affected  []int // for a worker with probes
	realTime  *bool // shared, since both revisions must have the same clock

	cpuTime time.Duration
	effort  int64
	err     error // the first that kept a case from running
}

// A query asks for one case.
type query struct {
	compare.Options
	choices []uint64
	timeout time.Duration // of a call, if not compare.CallTimeout
}

// What replayers cost, in units of effort.
const (
	restartCost = 4000
	batchCost   = 40
)

func (r *replayer) restart() {
	r.worker.Restart()
	r.effort += restartCost
	r.cpuTime += restartCost * time.Microsecond
}

func (r *replayer) observe(q query) compare.Observed { return r.observeAll(q, q.choices)[0] }

// observeAll runs cases with the options of q, up to and including the first that ends the worker's process.
func (r *replayer) observeAll(q query, cases ...[]uint64) (all []compare.Observed) {
	batch := compare.Batch{RulesPath: r.rulesPath, Options: q.Options, Affected: r.affected}
	batch.SequenceTimeout = q.timeout
	limits := engine.Limits{Timeout: cmp.Or(q.timeout, compare.CallTimeout), RealTime: *r.realTime}
	for i, choices := range cases {
		batch.Requests = append(batch.Requests, engine.Request{Choices: choices, Step: int64(i + 1), Describe: q.Describe, Limits: limits})
	}
	r.effort += batchCost
	fatal := compare.ObserveJob.Run(r.worker, engine.SearchState{}, batch, func(observed []compare.Observed) (_ struct{}) {
		all = observed
		return
	})
	for _, observed := range all {
		r.cpuTime += observed.CPUTime
		r.effort += int64(len(observed.Calls) + len(observed.Choices)/4)
	}
	if fatal == nil {
		return all
	}
	if fatal.NeedsRealTime() && !limits.RealTime {
		*r.realTime = true
		return r.observeAll(q, cases...)
	}
	if fatal.Status == engine.Errored {
		r.err = cmp.Or(r.err, errors.New(fatal.Reason))
	}
	cost := max(fatal.Usage.CallTime, restartCost*time.Microsecond)
	r.cpuTime += cost
	r.effort += cost.Microseconds()
	// The results before the fatal case were lost with the process.
	if earlier := cases[:max(fatal.Step-1, 0)]; len(earlier) > 0 {
		all = r.observeAll(q, earlier...)
		if len(all) < len(earlier) {
			return all
		}
	}
	return append(all, compare.Observed{Result: *fatal})
}
