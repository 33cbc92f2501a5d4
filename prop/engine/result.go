package engine

import (
	"slices"
	"time"
)

// A Status says how a case ended.
type Status string

// These statuses are no failures. All but Passed prove nothing.
const (
	Passed      Status = "passed"
	Discarded   Status = "discarded"   // the inputs broke a contract or a limit
	Skipped     Status = "skipped"     // the case ends the test
	Blocked     Status = "blocked"     // a call waits, as a correct one may
	Slow        Status = "slow"        // the case needs too much time or memory, but would end
	Exited      Status = "exited"      // a call ended the worker with os.Exit
	Denied      Status = "denied"      // a system call would have reached outside the worker
	Interrupted Status = "interrupted" // the case was cut short, because it ended an earlier worker
	Errored     Status = "errored"     // the worker could not run the case
)

// These statuses come with a Failure.
const (
	Failed   Status = "failed" // a property is false
	Panicked Status = "panicked"
	Hung     Status = "hung"
	Crashed  Status = "crashed"
)

// A Result is what one case did.
type Result struct {
	Status  Status
	Failure *Failure `json:",omitempty"`
	// Reason says why a case proves nothing, and Required that the user stated the condition that it broke.
	Reason   string `json:",omitempty"`
	Required bool   `json:",omitzero"`

	Choices []uint64 `json:",omitempty"`
	Spans   []Span   `json:",omitempty"`
	// Tails holds, by the position of a random repetition's count, the choices of its last elements.
	Tails map[int][][]uint64 `json:"-"`
	Step  int64              `json:",omitzero"`
	Usage Usage

	Reproducer *Reproducer `json:",omitempty"`
	// Aimed is set if an aim overwrote a drawn value, and Stateful if the case may have changed package-level state.
	Aimed, Stateful bool `json:",omitzero"`
	// Running is set if a call has not returned and may never, so that its process should end.
	Running bool `json:",omitzero"`
}

// A Span is a range of choices that can be deleted: an element of a list, or a run of calls.
type Span struct {
	Start, End int
	Count      int // position of its repeat count, or -1
}

// The choice after a repeat count is one of these, or else the seed of random elements.
const (
	RepeatSame = iota
	RepeatCounting
)

// Usage is what a case has cost.
type Usage struct {
	Work  int64
	Calls int64
	// Callee and InArgument are what [Case.SetCallee] was told about the last call.
	Callee     uint64 `json:",omitzero"`
	InArgument bool   `json:",omitzero"`
	// Surcharge is the work that a session adds for what recent cases have allocated.
	Surcharge int64 `json:"-"`
	// Goroutines counts those that the case left behind.
	Goroutines int `json:",omitzero"`
	// UsesClock is set if the case has called [Case.UseClock].
	UsesClock bool `json:",omitzero"`
	// CallTime is the CPU time of the longest call. One below a few milliseconds counts as zero.
	CallTime time.Duration `json:",omitzero"`
}

// A Failure is a fault in the code under test.
type Failure struct {
	Kind    FailureKind
	Message string
	// Stack is innermost first, without the frames of the Go runtime and of randgen.
	Stack []Frame
	// Cause is the same for the failures that one fault explains, whichever test found them.
	Cause string
	// For an assertion, After is the last method of a call sequence, and Boundary the aim of a first directed case.
	After, Boundary string `json:",omitempty"`
	// Corrupter, unless zero, is that method as in Limits.FatalCallees, if it may have corrupted a value that other tests can make without it.
	Corrupter uint64 `json:",omitzero"`
	// IsReordering is set if an assertion compared two texts that have the same bytes in a different order.
	IsReordering bool `json:",omitzero"`
	// Unconfirmed is set if the case did not fail when it was replayed.
	Unconfirmed bool `json:",omitzero"`
}

// A FailureKind says how a failure showed.
type FailureKind int

// The kinds of failure.
const (
	Assertion FailureKind = iota
	Panic
	Fatal       // the Go runtime or the race detector ended the process
	OutOfMemory // the system refused an allocation, or killed the process
	Deadlock
	Timeout
	HeapOverflow
	StackOverflow
)

// isUnbounded reports whether the call used some resource without end. Which one runs out first depends on the limits.
func (f *Failure) isUnbounded() bool { return f != nil && f.Kind >= Timeout }

// A Frame is a position in a stack.
type Frame struct {
	Function, File string
	Line           int
}

// A Reproducer is a case as Go.
type Reproducer struct {
	// Inputs declares the inputs or makes the calls, and Code is what the law does with them.
	Inputs, Code string
	// Boundaries are those that the case sits on.
	Boundaries []string `json:",omitempty"`
	// NeedsBubble is set if the statements must run under synctest.Test.
	NeedsBubble bool `json:",omitzero"`
}

// FailsLike reports whether both cases fail, and for the same reason as far as can be told.
func (r Result) FailsLike(other Result) bool {
	if r.Failure == nil || other.Failure == nil {
		return false
	}
	a, b := r.Failure, other.Failure
	return a.Cause == b.Cause || a.isUnbounded() && b.isUnbounded() && (a.isInside(b) || b.isInside(a))
}

// isInside reports whether f was caught in the function that other was caught in, or in one that this has called.
func (f *Failure) isInside(other *Failure) bool {
	function := other.findSite().Function
	return function == "" || slices.ContainsFunc(f.Stack, func(frame Frame) bool { return frame.Function == function })
}

// EndsProcess reports whether the process that ran the case can run no other.
func (r Result) EndsProcess() bool {
	return r.Running || r.Status == Hung || r.Status == Crashed || r.Status == Exited || r.Status == Denied || r.Status == Errored
}

// TrimZeros drops the choices that a replay would make anyway.
func TrimZeros(choices []uint64) []uint64 {
	for len(choices) > 0 && choices[len(choices)-1] == 0 {
		choices = choices[:len(choices)-1]
	}
	return choices
}

// Hash identifies a case by its choices.
func Hash(choices []uint64) (hash uint64) {
	for _, choice := range TrimZeros(choices) {
		hash = (hash + choice + 1) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	return hash
}
