package engine

import (
	"fmt"
	"os"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"time"
)

// tickInterval is how often the watchdog checks a case. Beside a busy call on one thread, it runs every 10 to 20 ms.
const tickInterval = time.Millisecond

// A watchdog decides whether a case that has not ended ever will. It counts CPU time, so load changes no verdict.
type watchdog struct {
	runner *runner
	c      *Case
	watch  stopwatch
	heap   heapGuard

	stackBytes            uint64 // of all goroutines, when it last grew much
	work                  int64  // at the last check
	caseTime, longestCall time.Duration
	call                  callState
}

// A callState describes the time since the case last made progress.
type callState struct {
	cpuTime, wallTime time.Duration
	// The stacks are inspected from one wallTime on, and then at the other or at the timeout.
	inspectAfter, nextInspection time.Duration
	// From half the timeout on: the frames that all samples of the stack share, and the ticks of the virtual clock.
	pastHalf   bool
	stack      []Frame
	clockTicks int64
}

func newWatchdog(r *runner, c *Case) *watchdog {
	return &watchdog{runner: r, c: c, watch: startStopwatch(), heap: newHeapGuard(), stackBytes: readMetric(stackMetric), work: c.work.Load(),
		call: callState{nextInspection: estimateInspectionTime()}}
}

// check returns the result of a case that is to be abandoned.
func (w *watchdog) check() (_ Result, stuck bool) {
	cpuTime, wallTime := w.watch.lap()
	w.caseTime += cpuTime
	if work := w.c.work.Load(); work != w.work || !w.c.started.Load() {
		w.work = work
		w.call = callState{nextInspection: estimateInspectionTime()}
		if w.caseTime > max(caseTimeout, w.c.Limits.timeout()) || w.heap.check() >= heapLarge {
			w.c.Stop(Slow)
		}
		return Result{}, false
	}
	w.call.cpuTime += cpuTime
	w.call.wallTime += wallTime
	w.longestCall = max(w.longestCall, w.call.cpuTime)
	if w.c.countStartedGoroutines() > 10*maxGoroutines { // too many to inspect
		return Result{Status: Slow, Running: true}, true
	}
	heapState := w.heap.check()
	if heapState >= heapLarge {
		w.c.Stop(Slow)
	}
	if heapState == heapRunaway {
		return w.fail(Crashed, HeapOverflow, runawayMessage, inspectCase(w.runner.id, w.c.Isolated).stack), true
	}
	// A recursion gets the time to overflow, and its stack would be slow to walk.
	timeout := w.c.Limits.timeout()
	const stackGrowthGrace = 250 * time.Millisecond
	if stackBytes := readMetric(stackMetric); stackBytes > w.stackBytes+1<<20 {
		w.stackBytes = stackBytes
		w.call.inspectAfter = w.call.wallTime + stackGrowthGrace
	}
	if w.call.wallTime < w.call.inspectAfter {
		return Result{}, false
	}
	if w.call.wallTime < w.call.nextInspection && w.call.cpuTime < timeout {
		return Result{}, false
	}
	const inspectionInterval = 10 * time.Millisecond
	w.call.nextInspection = w.call.wallTime + max(min(w.call.wallTime, inspectionInterval), estimateInspectionTime())
	state := inspectCase(w.runner.id, w.c.Isolated)
	w.watch.lap() // the call is not charged for the inspection
	if w.c.work.Load() != w.work {
		return Result{}, false
	}
	return w.judge(state, timeout)
}

// estimateInspectionTime returns what it costs to stop the world and walk every stack.
func estimateInspectionTime() time.Duration {
	const costPerGoroutine = 20 * time.Microsecond
	return time.Duration(runtime.NumGoroutine()) * costPerGoroutine
}

// waitLimits holds the real time after which a call with that activity is blocked.
var waitLimits = map[activity]time.Duration{waiting: 0, sleeping: 20 * time.Millisecond, helped: time.Second, inKernel: 10 * time.Second}

func (w *watchdog) judge(state caseState, timeout time.Duration) (_ Result, stuck bool) {
	waitLimit, mayBeBlocked := waitLimits[state.activity]
	switch waited := w.call.wallTime; {
	case mayBeBlocked && waited >= waitLimit:
		if !w.runner.realTime { // the virtual clock has not moved on, so the case waits for something outside it
			return Result{Status: Blocked, Reason: realTimeReason, Running: true}, true
		}
		return Result{Status: Blocked}, true
	case state.activity == locked && (waited > timeout || state.allWaiting && waited > timeout/16):
		return w.fail(Hung, Deadlock, "deadlock: the call waits for a mutex that nothing will release", state.stack), true
	case state.activity != computing && state.activity != inKernel:
		return Result{}, false
	}
	if !w.call.pastHalf && w.call.cpuTime >= timeout/2 {
		w.call.pastHalf = true
		w.call.stack = nil
		w.call.clockTicks = w.c.clockTicks.Load()
	}
	w.call.stack = findCommonCallers(w.call.stack, state.stack)
	isKnown := func(f Frame) bool { return slices.Contains(w.c.Limits.KnownHangs, f.Function) }
	if i := slices.IndexFunc(w.call.stack, isKnown); i >= 0 && w.call.cpuTime >= shortTimeout {
		w.call.stack = w.call.stack[i:]
	} else if w.call.cpuTime < timeout {
		return Result{}, false
	}
	if w.call.pastHalf && w.c.clockTicks.Load() > w.call.clockTicks { // it polls, or waits beside a fast ticker
		return Result{Status: Blocked, Running: true}, true
	}
	if len(w.call.stack) > 0 && strings.HasPrefix(w.call.stack[0].Function, "math/big.") { // one operation on huge numbers, which ends
		return Result{Status: Slow, Reason: bigNumberReason, Running: true}, true
	}
	return w.fail(Hung, Timeout, fmt.Sprintf("hang: the call is still computing after %v", timeout), w.call.stack), true
}

func (w *watchdog) fail(status Status, kind FailureKind, message string, stack []Frame) Result {
	result := Result{Status: status, Failure: newFailure(kind, message, stack), Running: kind != Deadlock}
	result.Usage = Usage{CallTime: w.call.cpuTime, Goroutines: max(w.c.countStartedGoroutines(), 0)}
	if w.c.returned.Load() { // a closer or a goroutine that was left behind
		result.Status, result.Failure = Slow, nil
	}
	return result
}

// findCommonCallers returns the outer frames that two samples of a stack share. The innermost of them holds the loop.
func findCommonCallers(earlier, later []Frame) []Frame {
	shared := 0
	for shared < min(len(earlier), len(later)) && earlier[len(earlier)-1-shared].Function == later[len(later)-1-shared].Function {
		shared++
	}
	if shared == 0 {
		return later
	}
	return later[len(later)-shared:]
}

const (
	heapMetric      = "/memory/classes/heap/objects:bytes"
	stackMetric     = "/memory/classes/heap/stacks:bytes"
	allocatedMetric = "/gc/heap/allocs:bytes"

	bigNumberReason = "a case was stopped in one long operation of math/big"
	runawayMessage  = "fatal error: a call keeps allocating memory"
)

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// ReadAllocatedBytes returns how much this process has allocated so far.
func ReadAllocatedBytes() uint64 { return readMetric(allocatedMetric) }

// A heapGuard tells a case that needs much memory from one that allocates without end.
type heapGuard struct {
	start, threshold uint64
	state            int
}

// One huge allocation is no runaway, so after the heap has become large it must grow twice more.
const (
	heapLarge   = 1
	heapRunaway = 3
)

func newHeapGuard() heapGuard {
	start := readMetric(heapMetric)
	return heapGuard{start: start, threshold: start + maxHeapGrowth/4}
}

func (g *heapGuard) check() (state int) {
	if readMetric(heapMetric) < g.threshold {
		return g.state
	}
	runtime.GC()
	live := readMetric(heapMetric)
	if live < g.threshold-maxHeapGrowth/16 {
		g.threshold = max(g.threshold, 2*live) // so that garbage alone causes few collections
		return g.state
	}
	g.state = min(g.state+1, heapRunaway)
	g.threshold = live + maxHeapGrowth/8
	if g.state == heapRunaway-1 {
		g.threshold = max(g.threshold, g.start+maxHeapGrowth)
	}
	return g.state
}

// guardHeap ends the user's process before an abandoned call fills the machine's memory. Nothing else can stop a goroutine.
func guardHeap(c *Case) {
	guard := newHeapGuard()
	for !c.returned.Load() {
		if guard.check() == heapRunaway {
			fmt.Fprintf(standardError, "%s, and cannot be stopped outside a worker\n", runawayMessage)
			os.Exit(2)
		}
		time.Sleep(5 * tickInterval)
	}
}
