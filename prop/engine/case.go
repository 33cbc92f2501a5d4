package engine

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A Case is a request while it runs. The zero Case belongs to no executor, and only counts work.
type Case struct {
	Request
	// Result is for [Test.Run] to set. The executor adds the usage that only it can see.
	Result Result
	// Isolated is set if the case runs in a worker that no test of the user's shares.
	Isolated bool

	work         atomic.Int64 // changes between calls, so it also shows progress
	calls        atomic.Int64
	stopped      atomic.Pointer[Status]
	started      atomic.Bool // goroutines has been set
	returned     atomic.Bool // Test.Run has ended
	clockTicks   atomic.Int64
	journal      *journal
	goroutines   int // before the case
	closers      []func()
	closesValues bool
	// mayLeaveMutexWaiters is set by AllowMutexWaiters.
	mayLeaveMutexWaiters bool
	clock                *virtualClock // nil in real time
	usesClock            bool

	mu     sync.Mutex // guards ctx and cancel
	ctx    context.Context
	cancel context.CancelFunc
}

// AddWork counts n units of work as progress, and returns the total.
func (c *Case) AddWork(n int64) int64 { return c.work.Add(n) }

// Stop ends the case with a status, as soon as one of its goroutines calls ExitIfStopped.
func (c *Case) Stop(status Status) { c.stopped.CompareAndSwap(nil, &status) }

// Stopped reports whether Stop has been called.
func (c *Case) Stopped() bool { return c.stopped.Load() != nil }

// ExitIfStopped ends the calling goroutine if the case has been stopped.
func (c *Case) ExitIfStopped() {
	if c.Stopped() {
		runtime.Goexit()
	}
}

// BeginCall is to be called before each call of the code under test.
func (c *Case) BeginCall() {
	const goroutineCheckInterval = 1024
	callCount := c.calls.Add(1)
	if callCount == c.Limits.StopAtCall {
		c.Stop(Interrupted)
	} else if callCount%goroutineCheckInterval == 0 && c.countStartedGoroutines() > maxGoroutines {
		c.Stop(Slow)
	}
	c.ExitIfStopped()
	c.journal.store(callsWord, uint64(callCount))
	c.journal.store(workWord, uint64(c.work.Load()))
	c.SetCallee(0, 0)
}

// SetCallee identifies the function of the current call. argumentDepth is above zero if the call only makes an argument.
func (c *Case) SetCallee(callee uint64, argumentDepth int) {
	c.journal.store(calleeWord, callee)
	c.journal.store(inArgumentWord, uint64(argumentDepth))
}

func (c *Case) countStartedGoroutines() int { return runtime.NumGoroutine() - c.goroutines }

// RecordChoice notes a choice where it outlives a crash. The position is the next one, or an earlier one.
func (c *Case) RecordChoice(position int, choice uint64) {
	if !c.Stopped() {
		c.journal.storeElement(choiceCountWord, firstChoiceWord, position, choice)
	}
}

// RecordSpan is RecordChoice for the span at an index.
func (c *Case) RecordSpan(index int, span Span) {
	if !c.Stopped() && span.End <= maxJournalLength {
		c.journal.storeElement(spanCountWord, firstSpanWord, index, packSpan(span))
	}
}

// MarkStateful notes that the case may change package-level state.
func (c *Case) MarkStateful() { c.journal.store(statefulWord, 1) }

// Context returns a context that CancelContext cancels, as the end of a case that blocks or leaves goroutines does.
func (c *Case) Context() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx == nil {
		c.ctx, c.cancel = context.WithCancel(context.Background())
	}
	return c.ctx
}

// CancelContext cancels the context of the case, if it has one.
func (c *Case) CancelContext() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cancel != nil {
		c.cancel()
	}
}

// AddCloser registers a function that releases a value at the end of the case.
func (c *Case) AddCloser(closer func()) { c.closers = append(c.closers, closer) }

// closeValues runs the closers, last first. A value may have been closed already, so a panic means nothing.
func (c *Case) closeValues() {
	c.journal.store(closingWord, 1)
	for _, closer := range slices.Backward(c.closers) {
		func() {
			defer func() { _ = recover() }()
			closer()
		}()
	}
}
