package engine

import (
	"cmp"
	"slices"
	"time"
)

// A SearchState is what a job must know of the earlier jobs of its test.
type SearchState struct {
	Limits Limits `json:",omitzero"`
	// KnownCauses are those of the failures that need no report.
	KnownCauses []string `json:",omitempty"`
	// Interruptions holds, by step, the cases that ended a worker. Only their status and usage are kept.
	Interruptions map[int64]Result `json:",omitempty"`
}

// A Summary counts the cases of a job.
type Summary struct {
	// Valid counts those that passed or failed.
	Valid int
	// Reason and Required are as in the Result that best explains why the others were not valid.
	Reason   string
	Required bool
	// Skipped is set if a case ended the test, for that Reason.
	Skipped   bool
	Exhausted bool
	// HasUntriedAims is set if the search ran out of time before the first cases of a boundary.
	HasUntriedAims bool `json:",omitzero"`
	// Contaminated is set if the worker may differ from a fresh one.
	Contaminated bool
}

func (s *Summary) add(result Result) {
	s.Contaminated = s.Contaminated || result.Stateful || result.Usage.Goroutines > 0 || result.Status != Passed && result.Status != Discarded
	switch {
	case result.Status == Passed || result.Failure != nil:
		s.Valid++
	case result.Status == Skipped:
		s.Reason, s.Required, s.Skipped = result.Reason, false, true
	case s.Required || s.Skipped:
	case result.Status == Blocked:
		s.Reason = "every call blocked"
	case result.Status == Slow:
		s.Reason = "every call was too slow"
	case result.Reason != "":
		s.Reason, s.Required = result.Reason, result.Required
	}
}

// Merge adds the summary of a later job.
func (s *Summary) Merge(later Summary) {
	s.Valid += later.Valid
	s.Exhausted = s.Exhausted || later.Exhausted
	s.Contaminated = s.Contaminated || later.Contaminated
	s.HasUntriedAims = s.HasUntriedAims || later.HasUntriedAims
	s.add(Result{Status: Discarded, Reason: later.Reason, Required: later.Required})
	if later.Skipped {
		s.add(Result{Status: Skipped, Reason: later.Reason})
	}
}

// A Session is a job's executor. It adapts the limits of later cases to what earlier ones have cost.
type Session struct {
	local    *Local
	state    SearchState
	exchange func(message) command
	summary  Summary
	// knownVariants holds those of the known failures so far.
	knownVariants map[string]bool

	caseCount, blockedCount, slowCount, goroutineCount int
	firstLeak                                          int // goroutines that the first case to leave more than a few has left

	watch     stopwatch
	cpuTime   time.Duration
	surcharge int64
	// Of the cases since allocation was last measured.
	windowWork      int64
	windowAllocated uint64
}

// Limits that depend on what cases cost.
const (
	// HeapBytesPerWork is how much a call may allocate for one unit of work.
	HeapBytesPerWork = 2048
	// SearchTime is the CPU time in which a round runs the same cases on every machine.
	SearchTime = 2 * time.Second
	// SmallInteger is the Limits.Integer of code whose numbers may count goroutines.
	SmallInteger  = 1 << 7
	mediumInteger = 1 << 17

	windowCases     = 16
	fewGoroutines   = 3
	maxBlockedCases = 40
	maxSlowCases    = 3
)

func newSession(l *Local, state SearchState, exchange func(message) command) *Session {
	l.journal.store(validCountWord, 0)
	return &Session{local: l, state: state, exchange: exchange, knownVariants: map[string]bool{}, watch: startStopwatch()}
}

// Test returns the test whose cases the session runs.
func (s *Session) Test() Test { return s.local.test }

// Summary counts the cases so far.
func (s *Session) Summary() Summary { return s.summary }

// Exhausted reports whether so many cases have blocked, been slow or left goroutines behind that the search should end.
func (s *Session) Exhausted() bool { return s.summary.Exhausted }

// NoteUntriedAims sets HasUntriedAims in the summary.
func (s *Session) NoteUntriedAims() { s.summary.HasUntriedAims = true }

// Overtime reports whether the job has used so much CPU time that only the most telling cases should still run.
func (s *Session) Overtime() bool { return s.cpuTime > SearchTime }

// CPUTime returns about how much the job has used.
func (s *Session) CPUTime() time.Duration { return s.cpuTime }

// Replay runs a case as it is asked for, and counts nothing. It does not return if the case ends the process.
func (s *Session) Replay(request Request) Result {
	request.Limits.RealTime = request.Limits.RealTime || s.state.Limits.RealTime
	result := s.local.Execute(request)
	if result.EndsProcess() {
		panic(jobEnd{&result})
	}
	return result
}

// Execute is Replay within the limits of the search. A case that ended an earlier worker stops before its fatal call.
func (s *Session) Execute(request Request) (result Result) {
	limits := s.state.Limits
	if work := request.Limits.Work; work > 0 && (limits.Work == 0 || work < limits.Work) {
		limits.Work = work
	}
	limits.Timeout = cmp.Or(request.Limits.Timeout, limits.Timeout)
	request.Limits = limits
	if earlier, ok := s.state.Interruptions[request.Step]; ok {
		if earlier.Usage.Calls > 0 {
			request.Limits.StopAtCall = earlier.Usage.Calls
			result = s.Replay(request)
		}
		result.Status, result.Failure, result.Reason = earlier.Status, nil, earlier.Reason
	} else {
		result = s.Replay(request)
	}
	if !request.DrawOnly {
		s.summary.add(result)
		s.local.journal.store(validCountWord, uint64(s.summary.Valid))
	}
	s.adaptLimits(result)
	result.Usage.Surcharge = s.surcharge
	return result
}

func (s *Session) adaptLimits(result Result) {
	limits := &s.state.Limits
	capIntegers := func(limit int64) { limits.Integer = min(cmp.Or(limits.Integer, limit), limit) }
	if result.Status == Blocked {
		s.blockedCount++
	}
	if result.Status == Slow {
		s.slowCount++
	}
	if result.Status == Slow || result.Usage.CallTime > slowCallTime {
		limits.Work = max(min(cmp.Or(limits.Work, DefaultWork), result.Usage.Work/4), 256)
		capIntegers(mediumInteger)
	}
	// If the number of goroutines depends on the inputs, a large integer could fill memory with them.
	if count := result.Usage.Goroutines; count > fewGoroutines {
		s.firstLeak = cmp.Or(s.firstLeak, count)
		if count != s.firstLeak {
			capIntegers(SmallInteger)
		}
	}
	s.goroutineCount += result.Usage.Goroutines

	s.windowWork += result.Usage.Work
	if s.caseCount%windowCases == 0 && s.measureAllocation() > maxHeapGrowth/8 {
		capIntegers(mediumInteger) // much memory for little work comes from a large number
	}
	if s.caseCount%windowCases == 0 || result.Usage.CallTime > 0 {
		s.cpuTime = s.watch.elapsed()
		if s.state.Limits.RealTime || !s.local.Isolated { // short sleeps add up
			s.cpuTime = max(s.cpuTime, time.Since(s.watch.wall)/2)
		}
	}
	s.summary.Exhausted = s.blockedCount >= maxBlockedCases || s.slowCount >= maxSlowCases || s.goroutineCount > maxGoroutines
	s.caseCount++
}

// measureAllocation returns the bytes that the work of the last cases does not explain, and sets the
// surcharge by them. That moves in powers of four, so that noise seldom changes it.
func (s *Session) measureAllocation() int64 {
	const firstLevel = 16
	allocated := ReadAllocatedBytes()
	excess := int64(allocated-s.windowAllocated) - s.windowWork*HeapBytesPerWork
	s.windowAllocated = allocated
	s.windowWork = 0
	if s.caseCount == 0 {
		return 0
	}
	s.surcharge = 0
	for level := int64(firstLevel); level <= excess/HeapBytesPerWork/windowCases; level *= 4 {
		s.surcharge = 2 * level
	}
	return excess
}

// Report passes a failure with a new cause to the supervisor: as it was found, and then shrunk.
func (s *Session) Report(result Result) {
	if result.Failure == nil || slices.Contains(s.state.KnownCauses, result.Failure.Cause) {
		return
	}
	variant := result.Failure.formatVariant()
	if s.knownVariants[variant] {
		return
	}
	reply := s.exchange(message{Found: &result})
	if reply.Known {
		s.knownVariants[variant] = true
	} else if !reply.Forget {
		s.state.KnownCauses = append(s.state.KnownCauses, result.Failure.Cause)
	}
	if !reply.Skip {
		shrunk := shrinkFailure(executorFunc(s.Replay), result, s.state.Limits)
		reply = s.exchange(message{Shrunk: &shrunk})
	}
	if reply.Stop {
		panic(jobEnd{})
	}
}

type executorFunc func(Request) Result

func (f executorFunc) Execute(request Request) Result { return f(request) }
