package compare

import (
	"slices"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/prop/engine"
)

// A filter is the executor of one search: a case that is not near enough is
// discarded, and none fails, since a panic is one more thing to compare.
type filter struct {
	*fuzzer
	least Nearness
}

func (e filter) Execute(request engine.Request) engine.Result {
	if e.isFinished() {
		return engine.Result{Status: engine.Skipped}
	}
	r := &Recorder{observer: e.observer, options: Options{Avoid: e.progress.Avoid, SequenceTimeout: e.sequenceTimeout}}
	request.Observer = r
	result := e.session.Execute(request)
	seen := r.Close(result.Status == engine.Blocked)
	if result.Failure != nil {
		result.Status, result.Failure = engine.Passed, nil
	}
	c := Case{Digest: seen.Digest, Statements: listExecuted(e.job.Affected), Complete: result.Status == engine.Passed}
	switch getter := r.getter.Load(); {
	case result.Status == engine.Blocked && getter != nil:
		e.flush()
		e.progress.Avoid = append(e.progress.Avoid, *getter)
	case result.Status == engine.Interrupted, result.Status == engine.Slow, request.DrawOnly:
	case r.expired:
		e.overhead += e.sequenceTimeout.Microseconds()
		e.sequenceTimeout = max(e.sequenceTimeout/3, minSequenceTimeout)
	case trace.AtCeiling():
		c.Choices = result.Choices
		e.progress.Runaway = &c
		e.flush()
		result.Status = engine.Discarded
	case r.calls > 0:
		cost := r.effort/8 + int64(r.calls) + result.Usage.Work/4
		if e.submit(c, result, cost) < e.least && c.Complete {
			result.Status = engine.Discarded
		}
	}
	return result
}

// submit passes a case on to the nearer searches and to the command, and returns its nearness.
func (e filter) submit(c Case, result engine.Result, cost int64) Nearness {
	nearness := e.measureNearness()
	e.progress.Nearness = max(e.progress.Nearness, nearness)
	if c.Complete {
		e.shareSeed(nearness, e.least, result.Choices)
		if e.least == OnPath && nearness == OnPath && e.farthest > e.searched {
			e.shareSeed(nearness, Far, result.Choices) // for the search that takes over
		}
	}
	e.caseCount++
	if len(c.Statements) > 0 || e.job.Everywhere || e.caseCount%farShare == 0 {
		cost += cost + result.Usage.Work/4 + int64(len(result.Choices))/4 + replayCost // the base does it all again
		c.Choices = slices.Clone(result.Choices)
		e.progress.Cases = append(e.progress.Cases, c)
	}
	if len(e.progress.Cases) >= e.batchSize {
		e.flush()
	}
	e.searches[e.least].Charge(cost + e.overhead)
	e.overhead = 0
	return nearness
}
