package engine

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"time"
)

// A Local runs the cases of a test in this process, one at a time, on a goroutine that it can abandon.
type Local struct {
	// Isolated is set if no other test shares this process, so that cases may change its state and use a virtual clock.
	Isolated bool

	test         Test
	journal      *journal
	inWorker     bool
	stackBytes   int
	memoryBytes  int64
	closesValues bool // an earlier case has needed that
	ticker       *time.Ticker
	idle         *runner // or nil
}

// NewLocal returns an executor that shares this process with the user's tests. The caller is to close it.
func NewLocal(test Test) *Local {
	return newLocal(test, &journal{words: make([]uint64, journalWordCount)})
}

func newLocal(test Test, j *journal) *Local {
	return &Local{test: test, journal: j, ticker: time.NewTicker(tickInterval)}
}

// Close ends the goroutine that waits for cases.
func (l *Local) Close() {
	l.ticker.Stop()
	l.retireRunner()
}

func (l *Local) retireRunner() {
	if l.idle != nil {
		close(l.idle.cases)
		l.idle = nil
	}
}

// Execute runs a case. Unless it has failed, its Choices and Spans are valid only until the next case starts.
func (l *Local) Execute(request Request) Result {
	// A channel or timer of a virtual clock is fatal to touch from outside, which only a worker can afford.
	request.Limits.RealTime = request.Limits.RealTime || !l.Isolated
	if l.inWorker {
		l.limitProcess(request.Limits)
	}
	if l.idle == nil || l.idle.realTime != request.Limits.RealTime {
		l.retireRunner()
		l.idle = startRunner(l.test, request.Limits.RealTime)
	}
	r := l.idle
	l.idle = nil
	c := &Case{Request: request, Isolated: l.Isolated, journal: l.journal, closesValues: l.Isolated || l.closesValues}
	l.journal.beginCase(request.Step)
	r.cases <- c
	result := l.journal.excuseFailure(l.awaitResult(r, c))
	if c.UsesFiles() && !result.EndsProcess() {
		removeCaseFiles(l.journal)
	}
	if result.Running && !l.inWorker {
		go guardHeap(c)
	}
	return result
}

func (l *Local) limitProcess(limits Limits) {
	if stackBytes := cmp.Or(limits.StackBytes, defaultStackBytes); stackBytes != l.stackBytes {
		l.stackBytes = stackBytes
		debug.SetMaxStack(stackBytes)
		l.retireRunner() // its stack may be over the new limit already
	}
	// A huge allocation then fails at once and on every machine. The race detector needs far more address space.
	if memoryBytes := cmp.Or(limits.MemoryBytes, defaultMemoryBytes); memoryBytes != l.memoryBytes {
		l.memoryBytes = memoryBytes
		if system.limitMemory != nil && !IsRaceEnabled() {
			system.limitMemory(memoryBytes)
		}
	}
}

func (l *Local) awaitResult(r *runner, c *Case) Result {
	var w *watchdog
	for {
		select {
		case end := <-r.done:
			result := l.collectResult(c, end)
			if end.reusable {
				l.idle = r
			}
			if w != nil {
				result.Usage.CallTime = w.longestCall
			}
			return result
		case <-l.ticker.C:
		}
		if w == nil {
			w = newWatchdog(r, c)
			continue
		}
		// A runner that has just finished looks blocked, since it waits for the next case.
		result, stuck := w.check()
		if stuck && len(r.done) == 0 {
			c.Stop(result.Status)
			close(r.cases)
			if r.realTime { // a virtual context cannot be touched from here
				c.CancelContext()
			}
			return l.journal.complete(result)
		}
	}
}

func (l *Local) collectResult(c *Case, end caseEnd) Result {
	if end.abandoned {
		return l.journal.complete(Result{Status: Blocked})
	}
	l.closesValues = c.closesValues
	result := c.Result
	if status := c.stopped.Load(); status != nil && (*status != Slow || result.Failure == nil) {
		result.Status, result.Failure = *status, nil
	}
	result.Step = c.Step
	result.Stateful = l.journal.load(statefulWord) != 0
	result.Usage.Calls = c.calls.Load()
	result.Usage.Goroutines = end.leftBehind
	result.Usage.UsesClock = c.usesClock
	return result
}

// A runner is a goroutine that runs cases until one leaves it unfit for the next.
type runner struct {
	test     Test
	realTime bool
	cases    chan *Case
	done     chan caseEnd
	id       string        // of its goroutine
	clock    *virtualClock // nil in real time
}

type caseEnd struct {
	reusable   bool
	abandoned  bool // the goroutine of the case is still blocked
	leftBehind int  // goroutines
}

func startRunner(test Test, realTime bool) *runner {
	// The clock and the case may both report an end, and nobody may be listening.
	r := &runner{test: test, realTime: realTime, cases: make(chan *Case, 1), done: make(chan caseEnd, 2)}
	started := make(chan struct{})
	run := func() {
		r.id = currentGoroutineID()
		close(started)
		for c := range r.cases {
			if !r.runCase(c) {
				return
			}
		}
	}
	if realTime {
		go run()
	} else {
		go r.runInVirtualTime(run)
	}
	<-started
	return r
}

func (r *runner) runCase(c *Case) (reusable bool) {
	c.goroutines = runtime.NumGoroutine()
	c.started.Store(true)
	r.clock.beginCase(c)
	exited := true
	defer func() {
		end := caseEnd{reusable: !exited}
		defer func() { r.done <- end }()
		c.returned.Store(true)
		if c.countStartedGoroutines() > 0 || len(c.closers) > 0 {
			end.leftBehind = r.cleanUp(c)
		}
		// Goroutines that remain would be taken for those of the next case, and each case starts at the same time.
		end.reusable = end.reusable && end.leftBehind == 0 && c.clockTicks.Load() == 0
		reusable = end.reusable
	}()
	r.test.Run(c)
	exited = false
	return false
}

// cleanUp lets the goroutines of a case finish, closes its values, and returns how many goroutines remain.
func (r *runner) cleanUp(c *Case) int {
	r.awaitGoroutines(c) // so that a crash in one of them is put down to this case
	r.clock.runTimers(c)
	// A second Close can be fatal, as a second Unlock is, so the user's process risks one only to stop a leak.
	c.closesValues = c.closesValues || c.countStartedGoroutines() > 0
	if c.Result.Failure == nil && !c.Stopped() && c.closesValues {
		c.CancelContext()
		c.closeValues()
		r.awaitGoroutines(c)
	}
	return max(c.countStartedGoroutines(), 0)
}

func (r *runner) awaitGoroutines(c *Case) {
	const maxYields = 64
	if r.clock != nil && !c.mayLeaveMutexWaiters {
		r.clock.awaitIdle(c)
		return
	}
	for i := 0; i < maxYields && c.countStartedGoroutines() > 0; i++ {
		runtime.Gosched()
	}
}
