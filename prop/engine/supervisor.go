package engine

import (
	"fmt"
	"slices"
	"time"
)

// A Supervisor runs the searches of one test, and has each distinct failure shrunk and confirmed.
type Supervisor struct {
	// Host runs the jobs.
	Host Host
	// Replayer confirms failures, and shrinks those that end a process. For a test that must stay in this
	// process it is Host, and Fallback, unless nil, takes the cases that do not return.
	Replayer, Fallback Host
	State              SearchState
	// Law is that of the test. If it is set, a failure that only nondeterminism explains is a gap.
	Law string
	// MatchKnown, unless nil, is asked about a failure first. One that matches in full is neither examined nor reported.
	MatchKnown func(Result) Match
	// OnFound, unless nil, is told of a failure with a new cause. If it returns false, that is not shrunk or confirmed.
	OnFound func(Result) bool
	// OnFailure is told of a failure that has been shrunk and described.
	OnFailure func(Result)

	// Summary adds up the jobs so far.
	Summary Summary
	// Gaps are the distinct reasons for which cases were not judged: denied system calls and unconfirmed failures.
	Gaps []string

	pending             *Result // a failure that the job is shrinking
	stopped             bool
	stateDependentCount int // failures that a fresh worker did not have
}

const (
	maxDeaths              = 48
	maxStateDependentCases = 100
	// A resumed search repeats the cases before the one that ended its worker, so deaths have a budget of CPU time too.
	maxDeathTime = 2 * time.Second
	// maxTriageTime is the CPU time for shrinking and confirming such cases, after which no new job starts.
	maxTriageTime = 8 * time.Second
)

// Search does a job until it is complete. After a case has ended its worker, the job runs again and steers around that case.
// It returns the result that ended the search instead, if that is Errored.
func (j Job[Input, Event, Reply]) Search(s *Supervisor, input Input, handle func(Event) Reply) *Result {
	s.State.Interruptions = nil
	startTime, triageStartTime := s.Host.CPUTime(), s.Replayer.CPUTime()
	for deathCount := 1; ; deathCount++ {
		fatal := j.Attempt(s, input, handle)
		if fatal != nil && fatal.Status == Errored {
			return fatal
		}
		if fatal == nil || !s.CanContinue() {
			return nil
		}
		timeoutCount := time.Duration(4 + len(s.State.KnownCauses)) // each new cause may cost one
		isLate := s.Host.CPUTime()-startTime > maxDeathTime+timeoutCount*s.State.Limits.timeout() || s.Replayer.CPUTime()-triageStartTime > maxTriageTime
		if deathCount == maxDeaths || isLate {
			s.addGap(fmt.Sprintf("the search ended early, after %d cases had each ended a worker", deathCount))
			return nil
		}
	}
}

// Attempt does a job once. If a case ends it early, that case is examined and returned.
func (j Job[Input, Event, Reply]) Attempt(s *Supervisor, input Input, handle func(Event) Reply) (fatal *Result) {
	handleEvent := j.adaptHandler(handle)
	realTime := s.State.Limits.RealTime
	last := s.Host.runJob(command{Job: string(j), State: s.State, Data: encodeJSON(input)}, func(m message) command {
		switch {
		case m.Found != nil && s.matchKnown(*m.Found) == FullMatch:
			return command{Skip: true, Known: true}
		case m.Found != nil && m.Found.Stateful && !s.occursInFreshWorker(*m.Found):
			return command{Skip: true, Forget: s.stateDependentCount < maxStateDependentCases}
		case m.Found != nil && s.admit(*m.Found):
			s.pending = m.Found
			// Shrinking it beside earlier cases could end in one that needs them, or in a known failure.
			if m.Found.Stateful || s.matchKnown(*m.Found) == CauseMatch {
				s.reportPending(s.shrinkOnReplayer(*m.Found))
				return command{Skip: true, Stop: s.stopped}
			}
		case m.Found != nil:
			return command{Skip: true, Stop: s.stopped}
		case m.Shrunk != nil:
			s.reportPending(*m.Shrunk)
			return command{Stop: s.stopped || s.State.Limits.RealTime != realTime}
		}
		return handleEvent(m)
	})
	if worker, ok := s.Host.(*Worker); ok && worker.denial.Load() != nil {
		s.addGap(*worker.denial.Swap(nil))
	}
	if last.Summary != nil {
		s.Summary.Merge(*last.Summary)
	}
	if last.Fatal == nil && s.State.Limits.RealTime != realTime {
		s.Host.Restart()
		return &Result{Status: Interrupted}
	}
	if last.Fatal != nil && last.Fatal.Status != Errored {
		s.handleDeath(*last.Fatal)
	} else if s.pending != nil { // the run was cancelled
		s.OnFailure(*s.pending)
	}
	return last.Fatal
}

// CanContinue reports whether another job is worth starting.
func (s *Supervisor) CanContinue() bool {
	return !s.stopped && !s.Summary.Exhausted && !s.Summary.Skipped
}

// Execute runs one case on the host, and examines it like a case of a search.
func (s *Supervisor) Execute(request Request) Result {
	request.Limits.RealTime = s.State.Limits.RealTime
	request.Limits.Timeout = s.State.Limits.Timeout
	result := s.Host.Execute(request)
	s.Summary.add(result)
	switch {
	case result.NeedsRealTime() && !request.Limits.RealTime:
		s.State.Limits.RealTime = true
		return s.Execute(request)
	case result.EndsProcess() && result.Status != Errored:
		s.handleDeath(result)
	case result.Failure != nil && s.admit(result):
		s.pending = &result
		s.reportPending(s.shrinkOnReplayer(result))
	}
	return result
}

// occursInFreshWorker reports whether a case that may change package-level state also fails without the earlier ones.
func (s *Supervisor) occursInFreshWorker(found Result) bool {
	s.Replayer.Restart()
	result := s.Replayer.Execute(Request{Choices: found.Choices, Limits: s.State.Limits})
	s.Replayer.Restart()
	if result.FailsLike(found) {
		return true
	}
	s.stateDependentCount++
	s.addUnconfirmedGap(found.Failure)
	return false
}

func (s *Supervisor) addUnconfirmedGap(failure *Failure) {
	s.addGap("a failure depends on earlier cases or on the machine, and did not occur in a fresh worker" + failure.DescribeSite())
}

// admit reports whether a failure has a new cause that is to be investigated.
func (s *Supervisor) admit(result Result) bool {
	if s.matchKnown(result) == FullMatch || slices.Contains(s.State.KnownCauses, result.Failure.Cause) {
		return false
	}
	s.State.KnownCauses = append(slices.Clip(s.State.KnownCauses), result.Failure.Cause)
	return s.OnFound == nil || s.OnFound(result)
}

// Stop ends the search after the current failure.
func (s *Supervisor) Stop() { s.stopped = true }

// IsStopped reports whether Stop, a skip or a call that cannot be stopped has ended the test.
func (s *Supervisor) IsStopped() bool { return s.stopped || s.Summary.Skipped }

func (s *Supervisor) reportPending(shrunk Result) {
	found := *s.pending
	s.pending = nil
	s.report(found, confirmFailure(s.Replayer, found, shrunk, s.State.Limits))
}

// report passes on the result of confirming a failure, unless that shows no new fault.
func (s *Supervisor) report(found, confirmed Result) {
	failure := confirmed.Failure
	switch {
	case confirmed.NeedsRealTime():
		s.switchToRealTime(found.Failure)
		return
	case failure == nil:
		return
	case failure.Unconfirmed && !s.isTrustworthy(found):
		s.addUnconfirmedGap(failure)
		return
	case s.isNondeterministic(confirmed):
		s.addGap("a case both fails and passes, so the results that the law compares are nondeterministic")
		return
	case failure.Cause != found.Failure.Cause && !s.admit(confirmed):
		return
	case failure.isUnbounded() && s.matchKnown(confirmed) == FullMatch: // a longer sample has found its loop
		s.forgetCause(failure) // another loop of its function may yet hang
		return
	}
	s.Summary.Valid++
	s.OnFailure(confirmed)
}

// isTrustworthy reports whether a failure that no replay shows is a fault all the same. A mutex that
// an earlier case left locked is one, unless that case was cut short or a goroutine may yet unlock it.
func (s *Supervisor) isTrustworthy(found Result) bool {
	if found.Failure.Kind == Deadlock {
		return !s.Summary.Contaminated && found.Usage.Goroutines == 0
	}
	return !found.Stateful && found.Failure.Kind <= Fatal
}

func (s *Supervisor) addGap(reason string) {
	const maxGaps = 4
	if len(s.Gaps) < maxGaps && !slices.Contains(s.Gaps, reason) {
		s.Gaps = append(s.Gaps, reason)
	}
}
