package engine

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// This file prepares the next job of a search after a case has ended a worker.

// handleDeath examines a case that has ended a job, and prepares the next job to avoid it.
func (s *Supervisor) handleDeath(fatal Result) {
	realTime := s.State.Limits.RealTime
	_, canRestart := s.Host.(*Worker)
	s.stopped = s.stopped || !canRestart
	if fatal.NeedsRealTime() && !s.State.Limits.RealTime {
		s.switchToRealTime(cmp.Or(s.pending, &fatal).Failure)
		s.pending = nil
		return
	}
	if s.pending != nil {
		shrunk := *s.pending
		if canRestart {
			shrunk = shrinkFailure(s.Replayer, shrunk, s.State.Limits)
		}
		s.reportPending(shrunk)
	}
	interruption := Result{Status: fatal.Status, Reason: fatal.Reason, Usage: fatal.Usage}
	if fatal.Failure != nil {
		interruption.Status = s.examineFatalFailure(fatal)
	}
	if fatal.Status == Denied || fatal.Reason == bigNumberReason {
		s.addGap(fatal.Reason)
	}
	if fatal.Status == Exited || fatal.Status == Denied || fatal.Status == Discarded {
		interruption.Status = Interrupted
	}
	s.Summary.add(interruption)
	limits, callee := &s.State.Limits, fatal.Usage.Callee
	if (fatal.Failure != nil || fatal.Status == Slow) && callee != 0 && !slices.Contains(limits.FatalCallees, callee) {
		limits.FatalCallees = append(slices.Clip(limits.FatalCallees), callee)
		if fatal.Usage.InArgument {
			s.State.Interruptions = nil // the same steps are other cases now
		}
	}
	if fatal.Step > 0 && interruption.Status != "" && s.State.Limits.RealTime == realTime {
		s.State.Interruptions = maps.Collect(maps.All(s.State.Interruptions)) // a copy of State may share the map
		s.State.Interruptions[fatal.Step] = interruption
	}
}

// switchToRealTime makes later jobs run in real time, and find a failure again, which may be nil.
func (s *Supervisor) switchToRealTime(failure *Failure) {
	s.State.Limits.RealTime = true
	s.State.Interruptions = nil // the same steps may be other cases now
	s.forgetCause(failure)
}

func (s *Supervisor) forgetCause(failure *Failure) {
	s.State.KnownCauses = slices.DeleteFunc(slices.Clone(s.State.KnownCauses), func(cause string) bool { return failure != nil && cause == failure.Cause })
}

// examineFatalFailure returns the status that the case is to have in later jobs, or "" if it is to run again.
func (s *Supervisor) examineFatalFailure(found Result) Status {
	limits := &s.State.Limits
	if !s.admit(found) {
		s.Summary.Valid++
		s.lowerLimits(found.Failure)
		return Interrupted
	}
	replayer, ok := cmp.Or(s.Fallback, s.Replayer).(*Worker)
	if !ok {
		s.report(found, describeFatalFailure(s.Replayer, found, *limits))
		return Interrupted
	}
	meanCaseTime := time.Duration(0)
	if worker, ok := s.Host.(*Worker); ok {
		meanCaseTime = worker.meanCaseTime
	}
	confirmed := shrinkAndConfirm(replayer, found, *limits, meanCaseTime)
	s.report(found, confirmed)
	if confirmed.NeedsRealTime() {
		return ""
	}
	if confirmed.Failure != nil {
		s.lowerLimits(confirmed.Failure)
		return Interrupted
	}
	s.Summary.add(confirmed)
	// The call was only slow, so another in the same function may yet be a hang.
	s.forgetCause(found.Failure)
	if callTime := confirmed.Usage.CallTime; callTime > limits.timeout()/2 { // even its simplest case is
		limits.Timeout = (4 * callTime).Round(time.Second)
		return ""
	}
	return Slow
}

// lowerLimits makes later cases with the cause of a failure end sooner.
func (s *Supervisor) lowerLimits(failure *Failure) {
	limits := &s.State.Limits
	function := failure.findSite().Function
	if failure.Kind == StackOverflow {
		limits.StackBytes = smallStackBytes
	} else if failure.isUnbounded() && !slices.Contains(limits.KnownHangs, function) {
		limits.KnownHangs = append(slices.Clip(limits.KnownHangs), function)
	}
}
