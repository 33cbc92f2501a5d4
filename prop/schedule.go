package prop

// Saved tests get a copy of the declarations in the schedule files, so those use no other file but same.go.

import (
	"context"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync/atomic"
)

// A Schedule is a list of calls on one value, each on a goroutine of its own. A call starts once
// the earlier ones have returned or blocked, so the operating system's scheduler decides nothing.
type Schedule struct {
	goroutines []*Goroutine
	// The first overlapCount calls are suspended until all of them have started.
	overlapCount   int
	locks          lockHolder
	allowsBlocking bool
	// onRun, unless nil, is called before the calls start, and onEnd after they have been cancelled.
	onRun, onEnd func()
}

// A Goroutine is one call of a schedule, and its outcome.
type Goroutine struct {
	call   func(*Goroutine)
	ctx    context.Context
	cancel context.CancelFunc
	// preempt, unless nil, calls start so that the call is suspended partway, until resume is called.
	preempt func(start func()) (resume func())

	// done gets an element when the call ends. Its length can be read without a happens-before edge, which would hide a data race.
	done chan struct{}
	// Only the call's goroutine sets these.
	results     []any
	panicValue  any
	hasReturned bool

	// hasEnded is set if the call ended before the schedule did, with endStep calls started. hasWaited is set if another call unblocked it.
	isStarted, hasEnded, hasWaited bool
	endStep                        int
}

// Go adds a call to the schedule.
func (s *Schedule) Go(call func(*Goroutine)) *Goroutine {
	g := &Goroutine{call: call, done: make(chan struct{}, 1)}
	g.ctx, g.cancel = context.WithCancel(context.Background())
	s.goroutines = append(s.goroutines, g)
	return g
}

// Cancel adds a call that cancels the context of an earlier goroutine, which is numbered from 1.
func (s *Schedule) Cancel(number int) {
	cancel := s.goroutines[number-1].cancel
	s.Go(func(*Goroutine) { cancel() })
}

// Resume lets the calls so far continue, by releasing the locks that the schedule holds.
func (s *Schedule) Resume() { s.overlapCount = len(s.goroutines) }

// AllowBlocking is for calls that wait for a timer: it is no failure if one stays blocked.
func (s *Schedule) AllowBlocking() { s.allowsBlocking = true }

// Context returns the context of the call.
func (g *Goroutine) Context() context.Context { return g.ctx }

// Record stores the results of the call, which some sequential order of the calls must also give.
func (g *Goroutine) Record(results ...any) { g.results = results }

func (g *Goroutine) run() {
	defer func() {
		g.panicValue = recover()
		g.done <- struct{}{}
	}()
	g.call(g)
	g.hasReturned = true
}

// runConcurrently makes all the calls.
func (s *Schedule) runConcurrently() {
	s.begin()
	defer s.end()
	var resumers []func()
	s.locks.acquire()
	for i, g := range s.goroutines {
		if g.preempt != nil {
			resumers = append(resumers, g.preempt(g.start))
		} else {
			g.start()
		}
		step := i + 1
		s.markEnded(step, step > s.overlapCount)
		if step == s.overlapCount {
			s.locks.release()
			for _, resume := range resumers {
				resume()
				awaitIdle()
			}
			s.markEnded(step, true)
		}
	}
}

// markEnded notes which of the first step calls have ended. If isUnhindered is set, the others are blocked by the code under test.
func (s *Schedule) markEnded(step int, isUnhindered bool) {
	for _, g := range s.goroutines[:step] {
		if !g.hasEnded && len(g.done) > 0 {
			g.hasEnded, g.endStep = true, step
		}
		g.hasWaited = g.hasWaited || !g.hasEnded && isUnhindered
	}
}

// runSequentially makes the calls with the indexes in order, until one blocks or panics. It returns how many have returned.
func (s *Schedule) runSequentially(order []int) (returnedCount int) {
	s.begin()
	defer s.end()
	for position, i := range order {
		g := s.goroutines[i]
		g.start()
		if g.hasEnded = len(g.done) > 0; !g.hasEnded {
			return position
		}
		g.join()
		if !g.hasReturned {
			return position
		}
	}
	return len(order)
}

func (s *Schedule) begin() {
	if s.onRun != nil {
		s.onRun()
	}
	awaitIdle() // for goroutines that making the value has started
}

// end makes the outcomes of the ended calls readable, and cancels the other calls.
func (s *Schedule) end() {
	for _, g := range s.goroutines {
		if g.hasEnded {
			g.join()
		}
		g.cancel()
	}
	awaitIdle()
	if s.onEnd != nil {
		s.onEnd()
	}
}

// join synchronizes with the end of the call.
func (g *Goroutine) join() { g.done <- <-g.done }

// start makes the call, and returns once it has ended or blocked.
func (g *Goroutine) start() {
	g.isStarted = true
	go g.run()
	awaitIdle()
}

// backgroundSyscallCount is how many goroutines were last seen in system calls that have nothing to do with a schedule.
var backgroundSyscallCount atomic.Uint64

// awaitIdle yields until all other goroutines are blocked, or one has spun for long. GOMAXPROCS must be 1.
// Unlike Wait of package synctest, it counts waiting for a mutex as blocked, and it adds no happens-before edge.
func awaitIdle() {
	const maxYieldCount = 200
	samples := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}, {Name: "/sched/goroutines/not-in-go:goroutines"}}
	for yieldCount := 0; yieldCount < maxYieldCount; {
		runtime.Gosched()
		metrics.Read(samples)
		runnableCount, syscallCount := samples[0].Value.Uint64(), samples[1].Value.Uint64()
		switch {
		case runnableCount > 0:
			yieldCount++
		case syscallCount <= backgroundSyscallCount.Load():
			return
		case !hasBusyChild():
			backgroundSyscallCount.Store(syscallCount)
		}
	}
}

// hasBusyChild reports whether a goroutine that this one has started is in a system call, or has just left one.
func hasBusyChild() bool {
	const bytesPerGoroutine = 4096
	dump := make([]byte, bytesPerGoroutine*runtime.NumGoroutine())
	tracebacks := strings.Split(string(dump[:runtime.Stack(dump, true)])+"\n", "\n\n")
	id := strings.Fields(tracebacks[0])[1]
	return slices.ContainsFunc(tracebacks, func(traceback string) bool {
		header, _, _ := strings.Cut(traceback, "\n")
		return (strings.Contains(header, "[syscall") || strings.Contains(header, "[runnable")) && strings.Contains(traceback, " in goroutine "+id+"\n")
	})
}
