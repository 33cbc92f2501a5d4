package engine

import (
	"slices"
	"time"
)

// shrinkFailure returns the simplest case that fails like one whose calls return.
func shrinkFailure(executor Executor, found Result, limits Limits) Result {
	const budget, caseCost, blockedCost, restartCost, deathCost = 3_000_000, 200, 20_000, 20_000, 300_000
	// Deleting a choice can turn the next into a huge count, and such a case is no simpler.
	limits.Work = 2*found.Usage.Work + 2000
	spent := int64(0)
	run := func(choices []uint64) Result {
		result := executor.Execute(Request{Choices: choices, KeepTails: true, Limits: limits})
		spent += result.Usage.Work + caseCost + result.Usage.CallTime.Microseconds()
		if result.Status == Blocked {
			spent += blockedCost
		} else if result.EndsProcess() {
			spent += deathCost
		}
		if host, ok := executor.(Host); ok && result.Stateful {
			host.Restart()
			spent += restartCost
		}
		return result
	}
	isSpent := func() bool { return spent > budget }
	return shrinkRepetitions(Shrink(found, run, isSpent), run, isSpent)
}

func (s *Supervisor) matchKnown(result Result) Match {
	if s.MatchKnown == nil || result.Failure == nil {
		return NoMatch
	}
	return s.MatchKnown(result)
}

// shrinkOnReplayer is shrinkFailure among the cases that do not fail in a known way.
func (s *Supervisor) shrinkOnReplayer(found Result) Result {
	if s.matchKnown(found) == NoMatch {
		return shrinkFailure(s.Replayer, found, s.State.Limits)
	}
	return shrinkFailure(executorFunc(func(request Request) Result {
		result := s.Replayer.Execute(request)
		if result.Stateful {
			s.Replayer.Restart()
		}
		if s.matchKnown(result) == FullMatch {
			result.Failure = nil
		}
		return result
	}), found, s.State.Limits)
}

// shrinkAndConfirm is shrinkFailure and confirmFailure for a case that ends its worker, with limits that make that quick.
func shrinkAndConfirm(worker *Worker, found Result, search Limits, meanCaseTime time.Duration) Result {
	const budget, caseCost, deathCost, timeoutCost = 6000, 1, 20, 120
	const shrinkTime = 4 * time.Second
	if found.Failure.Kind == Timeout && !search.RealTime { // it may be a loop that waits for the clock to move
		result := worker.Execute(Request{Choices: found.Choices, Limits: Limits{Timeout: 2 * shortTimeout, RealTime: true}})
		if result.Status == Passed || result.Failure != nil && !result.Failure.isUnbounded() {
			return Result{Status: Discarded, Reason: realTimeReason}
		}
	}
	limits := search
	limits.Timeout = max(shortTimeout, 4*meanCaseTime)
	limits.StackBytes = smallStackBytes
	limits.KnownHangs = nil
	limits.Work = max(DefaultWork, 2*found.Usage.Work)
	spent := 0
	run := func(choices []uint64) Result {
		result := worker.Execute(Request{Choices: choices, Limits: limits})
		switch {
		case result.Status == Errored:
			spent = budget
		case result.Running:
			spent += timeoutCost
		case result.EndsProcess():
			spent += deathCost
		}
		spent += caseCost + int(result.Usage.Work>>12)
		return result
	}
	deadline := worker.CPUTime() + shrinkTime
	isLate := func() bool { return worker.CPUTime() > deadline }
	shrunk := Shrink(found, run, func() bool { return spent >= budget || isLate() })
	wasCutShort := spent < budget && isLate()
	confirmed := confirmFailure(worker, found, shrunk, search)
	// A slow call that is not shrunk far enough would pass for a hang, so only a count may end its shrinking.
	if wasCutShort && confirmed.Failure.isUnbounded() {
		smaller := Shrink(shrunk, run, func() bool { return spent >= budget })
		if !slices.Equal(smaller.Choices, shrunk.Choices) {
			return confirmFailure(worker, found, smaller, search)
		}
	}
	return confirmed
}

// confirmFailure replays a shrunk failure in a fresh worker, and returns it with its reproducer. The result has no Failure if the
// case was only slow or fails only under the virtual clock, and an Unconfirmed one if neither case failed again.
func confirmFailure(host Host, found, shrunk Result, search Limits) Result {
	const replayCount = 8 // for a failure that depends on chance or on the order of a map
	limits := newReplayLimits(max(DefaultWork, 2*found.Usage.Work), search.RealTime)
	limits.Timeout = max(limits.Timeout, 2*search.Timeout)
	if found.Step == 1 && found.Status == Hung && shrunk.Usage.Calls <= 1 && len(TrimZeros(shrunk.Choices)) == 0 {
		limits.Timeout = max(limits.Timeout, longTimeout) // every call may take this long
	}
	var replayed Result
	for _, choices := range [][]uint64{shrunk.Choices, found.Choices} {
		host.Restart()
		for range replayCount {
			replayed = replayOnce(host, choices, limits)
			if replayed.Failure != nil || found.Failure.Kind == Timeout || found.Failure.Kind == HeapOverflow {
				return replayed
			}
			if replayed.Stateful || replayed.EndsProcess() || replayed.Status == Blocked {
				break
			}
		}
	}
	if failsInVirtualTime(host, shrunk, limits) {
		return Result{Status: Discarded, Reason: realTimeReason}
	}
	failure := *found.Failure
	failure.Unconfirmed = true
	found.Failure = &failure
	found.Reproducer = replayed.Reproducer
	return found
}

func failsInVirtualTime(host Host, found Result, limits Limits) bool {
	const replayCount = 8 // so that a failure which depends on chance is seldom put down to the clock
	if _, isWorker := host.(*Worker); !isWorker || limits.RealTime || found.Stateful {
		return false
	}
	host.Restart()
	for range replayCount {
		if !host.Execute(Request{Choices: found.Choices, Limits: limits}).FailsLike(found) {
			return false
		}
	}
	return true
}

func newReplayLimits(work int64, realTime bool) Limits {
	return Limits{Work: work, Timeout: confirmTimeout, MemoryBytes: replayMemoryBytes, RealTime: realTime}
}

// Replay runs one case and describes it, with the limits that confirm a failure.
func Replay(host Host, choices []uint64) Result {
	limits := newReplayLimits(8*DefaultWork, false)
	if IsDebugged() {
		limits.Timeout = time.Hour
	}
	return replayOnce(host, choices, limits)
}

// replayOnce runs a case in real time, where a clock that stands still in the year 2000 cannot be what
// fails it. Only a case that then waits, leaves a goroutine waiting or uses the clock is run again in virtual time.
func replayOnce(host Host, choices []uint64, limits Limits) Result {
	request := Request{Choices: choices, Describe: true, Limits: limits}
	request.Limits.RealTime = true
	result := host.Execute(request)
	waits := result.Status == Blocked || result.Usage.Goroutines > 0
	if !limits.RealTime && (result.Usage.UsesClock || result.Failure == nil && waits) {
		host.Restart()
		limits.LaterDate = result.Usage.UsesClock
		virtual := host.Execute(Request{Choices: choices, Describe: true, Limits: limits})
		if !virtual.NeedsRealTime() && !(waits && virtual.isDeadlock()) && (virtual.Failure != nil || result.Failure == nil) {
			result, request.Limits = virtual, limits
		}
	}
	if result.Failure != nil && result.EndsProcess() {
		return describeFatalFailure(host, result, request.Limits)
	}
	return result
}

// isDeadlock tells little in virtual time, which stands still while a goroutine waits for a mutex, even if the holder waits for a timer.
func (r Result) isDeadlock() bool { return r.Failure != nil && r.Failure.Kind == Deadlock }

// describeFatalFailure adds the reproducer to a case that cannot run to its end, by stopping it before its last call.
func describeFatalFailure(executor Executor, result Result, limits Limits) Result {
	limits.StopAtCall = result.Usage.Calls
	if limits.StopAtCall > 0 {
		result.Reproducer = executor.Execute(Request{Choices: result.Choices, Describe: true, Limits: limits}).Reproducer
	}
	return result
}
