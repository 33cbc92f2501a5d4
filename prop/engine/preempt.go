package engine

import "sync/atomic"

// CanPreempt is set during initialization if the code under test has probes that call [ReachPreemptionPoint].
var CanPreempt bool

type preemption struct {
	remainingCount atomic.Int64
	onSuspend      func([]Frame)
	resumed        chan struct{}
}

var pendingPreemption atomic.Pointer[preemption]

// Preempt calls run, and meanwhile suspends the goroutine that reaches preemption point number n until resume is called.
// That goroutine passes its stack to onSuspend.
func Preempt(n int, run func(), onSuspend func([]Frame)) (resume func()) {
	p := &preemption{onSuspend: onSuspend, resumed: make(chan struct{})}
	p.remainingCount.Store(int64(n))
	pendingPreemption.Store(p)
	defer pendingPreemption.Store(nil)
	run()
	return func() { close(p.resumed) }
}

// ReachPreemptionPoint is called at each synchronization operation of the code under test.
func ReachPreemptionPoint() {
	if p := pendingPreemption.Load(); p != nil && p.remainingCount.Add(-1) == 0 {
		stack, _ := PanicStack()
		p.onSuspend(stack)
		<-p.resumed
	}
}

// AllowMutexWaiters notes that the case may leave goroutines blocked on a mutex, which a virtual clock would wait for without end.
func (c *Case) AllowMutexWaiters() { c.mayLeaveMutexWaiters = true }
