package prop

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/randgen/randgen/prop/engine"
)

// Concurrent makes [CheckCalls] end each sequence with a [Schedule] of calls from several goroutines.
func Concurrent() Option { return func(p *property) { p.isConcurrent = true } }

// Sequential names methods that [Concurrent] calls only before the goroutines start.
func Sequential(methods ...string) Option { return addTrait(sequentialTrait, methods) }

// NonAtomic names methods that may rightly take effect in several steps, so that overlapping calls can have any results.
func NonAtomic(methods ...string) Option { return addTrait(nonAtomicTrait, methods) }

// Preemptible names methods with several critical sections, between which [Concurrent] runs other calls.
func Preemptible(methods ...string) Option { return addTrait(preemptibleTrait, methods) }

// Timed names methods that may rightly stay blocked, since they wait for a timer.
func Timed(methods ...string) Option { return addTrait(timedTrait, methods) }

// A methodTraits is a set of the options that name a method.
type methodTraits uint8

const (
	sequentialTrait methodTraits = 1 << iota
	nonAtomicTrait
	preemptibleTrait
	timedTrait
)

func addTrait(trait methodTraits, methods []string) Option {
	return func(p *property) {
		if p.traits == nil {
			p.traits = map[string]methodTraits{}
		}
		for _, name := range methods {
			p.traits[name] |= trait
		}
	}
}

// The work that a schedule costs beside its arguments.
const (
	goroutineWork = 8
	handoffWork   = 600
	leakWork      = 150    // for a goroutine that stays blocked
	failureWork   = 30_000 // which keeps a search from repeating a deadlock until its goroutines fill the worker
)

// A concurrentCase draws the schedule that ends the sequence of a machine.
type concurrentCase struct {
	*machine
	traits   map[string]methodTraits
	schedule Schedule
	mode     int
	calls    []*concurrentCall
	// fill and drain are the methods that move the receiver to and from the limit that it is near. Either may be nil.
	fill, drain *method
	// initialGoroutineCount is that of the process before the receiver was made.
	initialGoroutineCount int
}

// A concurrentCall is a call of a method, or if that is nil, the cancellation of the call with the number cancelled.
type concurrentCall struct {
	*method
	args      []reflect.Value
	cancelled int
	choices   []uint64 // of args
	// preemptionPoint counts the synchronization operations up to the one that suspends the call. Zero means none.
	preemptionPoint int
	isRecorded      bool
	line            int // in the reproducer

	// The call's goroutine sets these, or one that works for it.
	failure          *engine.Failure
	preemptionFrames []engine.Frame
}

// runConcurrentCase runs a case of CheckCalls.
func (p *property) runConcurrentCase(s *Source) {
	s.execution.AllowMutexWaiters()
	build := func(s *Source) *concurrentCase {
		c := &concurrentCase{traits: p.traits, initialGoroutineCount: runtime.NumGoroutine()}
		s.concurrentCase = c
		defer s.beginArgument()() // a fault in the sequential calls is for the type's crash test to report
		p.body(s)
		return c
	}
	s.tinyIntegers = s.isFresh() && s.percent(50)
	first := build(s)
	rebuild := func() *Schedule {
		return &build(&Source{meter: s.meter, choiceStream: choiceStream{queued: slices.Clone(s.record.choices)}}).schedule
	}
	if runtime.GOMAXPROCS(0) > 1 { // outside a worker
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	}
	err := verifySchedule(&first.schedule, rebuild)
	if err == nil {
		return
	}
	s.addCallbackWork(failureWork)
	first.recordOutcomes()
	if errors.Is(err, errConcurrentPanic) {
		panic(first.calls[slices.Index(first.schedule.goroutines, first.schedule.findPanicked())].failure)
	}
	panic(failure{message: err.Error()})
}

// addToSchedule turns the calls that have been drawn into the schedule, of which the first overlapCount overlap.
func (c *concurrentCase) addToSchedule(overlapCount int) {
	s, r := c.s, c.s.reproducer
	// What a mutator shows of its steps can change any later result.
	isComparable := !slices.ContainsFunc(c.calls[:overlapCount], func(call *concurrentCall) bool { return c.hasTrait(call.method, nonAtomicTrait) && !call.query })
	if slices.ContainsFunc(c.calls, func(call *concurrentCall) bool { return c.hasTrait(call.method, timedTrait) }) {
		c.schedule.AllowBlocking()
		r.recordStatement("schedule.AllowBlocking()")
	}
	// Looking for the locks would race with the receiver's own goroutines.
	if mode := LockMode(c.mode - firstLockMode); overlapCount > 0 && mode >= 0 && (!engine.IsRaceEnabled() || runtime.NumGoroutine() == c.initialGoroutineCount) {
		c.schedule.HoldLocks(c.receiver.Interface(), mode)
		r.recordStatement("schedule.HoldLocks(" + c.formatReceiverAddress() + ", prop." + [...]string{"WriteLocked", "ReadLocked", "HandedOff"}[mode] + ")")
	}
	for i, call := range c.calls {
		call.isRecorded = isComparable && !(i < overlapCount && c.hasTrait(call.method, nonAtomicTrait))
		c.addCall(call)
		if i+1 == overlapCount {
			c.schedule.Resume()
			r.recordStatement("schedule.Resume()")
		}
	}
	c.schedule.onRun = func() { s.runTarget(func() { s.spend(goroutineWork * len(c.calls)) }) }
	c.schedule.onEnd = c.cleanUp
	if r != nil {
		r.enclosingCall = "prop.RunSchedule(func(schedule *prop.Schedule) {"
	}
}

func (c *concurrentCase) hasTrait(f *method, trait methodTraits) bool {
	return f != nil && (c.traits[f.name]&trait != 0 || f.name == sleepStep && trait == sequentialTrait)
}

func (c *concurrentCase) formatReceiverAddress() string {
	if c.receiver.Kind() == reflect.Pointer && c.variableType == c.receiver.Type().Elem() {
		return "&" + c.name
	}
	return c.name
}

func (c *concurrentCase) addCall(call *concurrentCall) {
	r := c.s.reproducer
	if call.method == nil {
		c.schedule.Cancel(call.cancelled)
		c.recordStep(call, "schedule.Cancel(%d)", call.cancelled)
		return
	}
	g := c.schedule.Go(func(g *Goroutine) { c.invokeCall(call, g) })
	for i, arg := range call.args {
		if arg.Type() == contextType {
			call.args[i] = valueOf(g.Context())
			r.bindName(call.args[i], "g.Context()")
		}
	}
	if call.preemptionPoint > 0 {
		if !engine.CanPreempt {
			reject("its schedule needs the probes of randgen test")
		}
		g.preempt = func(start func()) (resume func()) {
			return engine.Preempt(call.preemptionPoint, start, func(frames []engine.Frame) { call.preemptionFrames = frames })
		}
	}
	if r == nil {
		return
	}
	code := r.formatCall(c.name+"."+call.selector, call.fn.Type(), call.args, 1)
	if call.isRecorded && call.fn.Type().NumOut() > 0 {
		code = "g.Record(" + code + ")"
	}
	c.recordStep(call, "schedule.Go(func(g *prop.Goroutine) { %s })", code)
}

// invokeCall runs on the goroutine of the call, so it must not synchronize with any other.
func (c *concurrentCase) invokeCall(call *concurrentCall, g *Goroutine) {
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		if isControlPanic(value) || c.s.isExpectedPanic(value) || c.s.isCausedByFake(value) {
			runtime.Goexit() // which leaves the history without a verdict
		}
		call.failure = newPanicFailure(value)
		panic(value)
	}()
	results := call.apply(call.args)
	for i := 0; call.isRecorded && i < len(results); i++ {
		g.results = append(g.results, results[i].Interface())
	}
}

// cleanUp counts the work of a schedule that has run, and has its receiver closed, which may unblock its calls.
func (c *concurrentCase) cleanUp() {
	if c.schedule.locks.mode == HandedOff && c.schedule.locks.visitedCount > 0 {
		c.s.addCallbackWork(handoffWork)
	}
	for _, g := range c.schedule.goroutines {
		if g.isStarted && len(g.done) == 0 {
			c.s.addCallbackWork(leakWork)
		}
	}
	closers := c.filterMethods(func(f *method) bool { return f.last && !f.disabled && f.fn.Type().NumIn() == 1 })
	if len(closers) == 0 || slices.ContainsFunc(c.calls, func(call *concurrentCall) bool { return call.method != nil && call.last }) {
		return
	}
	// A blocked call may hold a lock that the closer needs, so that gets a goroutine too.
	closer := new(Schedule).Go(func(*Goroutine) { closers[0].apply([]reflect.Value{adapt(c.receiver, closers[0].fn.Type().In(0))}) })
	c.s.execution.AddCloser(func() { go closer.run() })
}

func (c *concurrentCase) recordStep(call *concurrentCall, format string, operand any) {
	if r := c.s.reproducer; r != nil {
		call.line = len(r.lines)
		r.recordStatement(fmt.Sprintf(format+" // goroutine %d", operand, len(c.schedule.goroutines)))
	}
}

// recordOutcomes adds to each call in the reproducer what it did.
func (c *concurrentCase) recordOutcomes() {
	r := c.s.reproducer
	if r == nil {
		return
	}
	for i, g := range c.schedule.goroutines {
		var events, results []string
		if frames := c.calls[i].preemptionFrames; len(frames) > 0 {
			events = append(events, "is preempted by randgen test in "+frames[0].String())
		}
		switch {
		case !g.hasEnded:
			events = append(events, "stays blocked")
		case !g.hasReturned:
			events = append(events, "panics")
		case len(g.results) > 0:
			for _, result := range g.results {
				results = append(results, unmark((&reproducer{pkg: r.pkg}).formatLiteral(reflect.ValueOf(result), false)))
			}
			events = append(events, "returns "+engine.ClipText(strings.Join(strings.Fields(strings.Join(results, ", ")), " ")))
		}
		if len(events) > 0 {
			r.lines[c.calls[i].line] += " " + strings.Join(events, ", and ")
		}
	}
}
