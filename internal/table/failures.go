package table

import (
	"context"
	"slices"
	"time"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay/mutation"
	"github.com/randgen/randgen/prop/engine"
)

// confirmFatalCase runs a case in a new worker without probes. If it hangs or crashes there too, that is a failure.
func (r *run) confirmFatalCase(ctx context.Context, j *job, choices []uint64) {
	const hangTimeout = 2 * time.Second
	if slices.ContainsFunc(j.failures, engine.Result.EndsProcess) {
		return
	}
	worker := r.program.NewWorker(ctx, engine.TestID{Name: j.subject.Test}, harness.Confined)
	defer worker.Close()
	replay := mutation.Replay{Rules: j.Rules, Request: engine.Request{Choices: choices, Limits: engine.Limits{Timeout: hangTimeout, RealTime: j.subject.realTime}}}
	fatal := mutation.ReplayJob.Run(worker, engine.SearchState{}, replay, nil)
	if fatal == nil || fatal.Failure == nil {
		return
	}
	replay.Request.Describe, replay.Request.Limits.StopAtCall = true, fatal.Usage.Calls
	mutation.ReplayJob.Run(worker, engine.SearchState{}, replay, func(stopped engine.Result) (_ struct{}) {
		fatal.Reproducer = stopped.Reproducer
		return
	})
	j.failures = append(j.failures, *fatal)
	j.subject.crashCount = maxCrashes - 1 // each further hang would cost its timeout
}

// addFailure reports a failure, unless its cause is known or a directive dismisses it.
func (r *run) addFailure(s *subject, failed engine.Result) {
	_, _, match := r.program.Known.Find(s.Test, failed, false)
	isDismissed := slices.ContainsFunc(s.Funcs, func(f *boundaries.Func) bool { return hasCrashSkip(f.Contract) })
	if receiver := s.getReceiverType(); receiver != nil {
		isDismissed = isDismissed || slices.ContainsFunc(r.analysis.Named, func(named *boundaries.Named) bool {
			return named.Object == boundaries.NameOf(receiver) && hasCrashSkip(named.Contract)
		})
	}
	isReported := slices.ContainsFunc(r.Failures, func(other Failure) bool { return other.FailsLike(failed) })
	if match == engine.NoMatch && !isDismissed && !isReported {
		r.Failures = append(r.Failures, Failure{s.Target, failed})
	}
}

func hasCrashSkip(contract boundaries.Contract) bool {
	_, isSkipped := contract.Skips["crash"]
	return isSkipped
}
