package prop

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/randgen/randgen/prop/engine"
)

// A property is one call of Check or CheckCalls, as the engine runs it.
type property struct {
	info                  engine.TestInfo
	gen                   any
	target                any           // the function of NoCrash, or nil
	body                  func(*Source) // draws one case and tests it
	code                  string
	weight                int
	inProcess, unconfined bool
	isConcurrent          bool
	traits                map[string]methodTraits // by the name of a method

	searchState   *searchState // of the last round
	spare         *Source      // of a case that has passed, for its buffers
	discardOutput func()       // discards the output of the test; nil in a worker, which always does
}

var checkCounts sync.Map // by *testing.T: the number of Checks so far

func newProperty(t *testing.T, gen any, opts []Option) *property {
	count, again := checkCounts.LoadOrStore(t, 0)
	if !again {
		t.Cleanup(func() { checkCounts.Delete(t) })
	}
	checkCounts.Store(t, count.(int)+1)
	p := &property{gen: gen, weight: 1, searchState: newSearchState()}
	p.info.TestID = engine.TestID{Name: t.Name(), Index: count.(int)}
	for _, opt := range opts {
		opt(p)
	}
	return p
}

func (p *property) Info() engine.TestInfo { return p.info }

func (p *property) Run(c *engine.Case) {
	s := p.newSource(c)
	returned := false
	defer func() {
		c.Result = engine.Result{Status: engine.Passed}
		if !returned {
			c.Result = s.classifyPanic(recover())
		}
		p.finish(s, c)
	}()
	if c.DrawOnly {
		reflect.ValueOf(p.gen).Call([]reflect.Value{reflect.ValueOf(s)})
	} else if p.isConcurrent {
		p.runConcurrentCase(s)
	} else {
		p.body(s)
	}
	if s.observer != nil && !c.DrawOnly {
		s.runTarget(s.observer.Finish)
	}
	returned = true
}

func (p *property) newSource(c *engine.Case) *Source {
	t := choiceStream{queued: c.Choices, fuzzInput: c.FuzzInput, keepTails: c.KeepTails}
	if planned, ok := c.Strategy.(*strategy); ok {
		t = planned.choiceStream
	} else if c.Seed != 0 {
		t.random = true
		t.bias = newBias(c.Seed, min(c.Size, maxSize))
		t.uniform = c.Uniform
	}
	s := &Source{
		meter: &meter{execution: c, limit: engine.DefaultWork}, choiceStream: t, inverseProbability: 1, recorded: true,
		observer: c.Observer, maxInteger: c.Limits.Integer, generator: reflect.ValueOf(p.gen).Pointer(), discardOutput: p.discardOutput,
	}
	if c.Limits.Work > 0 {
		s.limit = c.Limits.Work
	}
	if t.random {
		s.searchState = p.searchState
		s.searchState.isUnconfined = p.unconfined || !p.runsInWorker()
	}
	if c.Describe {
		s.reproducer = &reproducer{source: s, pkg: p.packageName(), unabridged: c.Unabridged, names: map[string]int{}, declared: map[string]bool{}}
	}
	s.recycle(p.spare)
	p.spare = nil
	return s
}

// finish completes the result of a case. One that has been stopped may end beside a later case, so it must leave p alone.
func (p *property) finish(s *Source, c *engine.Case) {
	result := &c.Result
	if s.written.Load() > maxTotalOutput {
		*result = tooLarge.result()
	}
	if s.callLimitExceeded.Load() {
		*result = endlessLoop.result()
	}
	s.finishFakes(result, p.info.Law)
	if result.Status == engine.Failed { // tests that share an assertion make different claims with it
		result.Failure.Cause += " in " + p.info.Name
		s.lastCall.annotate(result.Failure)
		if !p.info.Sequential {
			result.Failure.Boundary = s.enumerator.getFirstBoundary()
		}
	}
	result.Choices = s.record.choices
	result.Spans = s.record.spans
	result.Tails = s.tails
	result.Usage.Work = s.cost()
	result.Aimed = s.aimed
	if s.reproducer != nil {
		result.Reproducer = s.reproducer.export(result.Failure)
	}
	if c.Stopped() {
		return
	}
	if planned, ok := c.Strategy.(*strategy); ok {
		planned.inverseProbability = s.inverseProbability
	}
	s.recordOutcome(result.Status == engine.Passed, nil) // for a property that gives no feedback
	if result.Status == engine.Passed {
		p.spare = s
	}
}

func (d discard) result() engine.Result {
	return engine.Result{Status: engine.Discarded, Reason: d.reason, Required: d.required}
}

// classifyPanic returns the result of a case that ended in a panic, or in runtime.Goexit if value is nil.
func (s *Source) classifyPanic(value any) engine.Result {
	if d, ok := s.asDiscard(value); ok {
		return d.result()
	}
	switch value := value.(type) {
	case nil:
		if s.execution.Stopped() {
			return engine.Result{Status: engine.Discarded}
		}
		const message = "the case called runtime.Goexit, as testing.T's Fatal and Skip do; use the methods of prop.T"
		return engine.Result{Status: engine.Failed, Failure: engine.NewPanicFailure(engine.Assertion, message)}
	case *engine.Failure: // of another goroutine
		return engine.Result{Status: engine.Panicked, Failure: value}
	case skip:
		return engine.Result{Status: engine.Skipped, Reason: string(value)}
	case failure:
		if s.resultChanged.Load() {
			return changedResult.result()
		}
		assertion := engine.NewPanicFailure(engine.Assertion, value.message)
		assertion.IsReordering = value.isReordering
		return engine.Result{Status: engine.Failed, Failure: assertion}
	}
	if s.isExpectedPanic(value) {
		return engine.Result{Status: engine.Passed}
	}
	if s.isCausedByFake(value) {
		return impossibleFake.result()
	}
	return engine.Result{Status: engine.Panicked, Failure: newPanicFailure(value)}
}

func newPanicFailure(value any) *engine.Failure {
	return engine.NewPanicFailure(engine.Panic, "panic: "+engine.ClipText(fmt.Sprint(value)))
}

func (p *property) Format(v reflect.Value) string {
	printer := &reproducer{pkg: p.packageName()}
	if !v.IsValid() || !v.CanInterface() {
		return fmt.Sprint(v)
	} else if isText(v.Type()) && v.Len() > 20*printer.maxShown() { // a literal would leave out the end
		return fmt.Sprintf("%q", textOf(v))
	}
	return unmark(printer.formatLiteral(v, false))
}

// packageName returns the name of the package that declares the generator.
func (p *property) packageName() string {
	v := reflect.ValueOf(p.gen)
	function := runtime.FuncForPC(v.Pointer()).Name()
	if v.Type().Out(0).Name() == "" && p.target != nil { // reflect has made the generator
		function = runtime.FuncForPC(reflect.ValueOf(p.target).Pointer()).Name()
	}
	names := map[string]string{} // a type has the declared name, which the path may not end in
	collectPackageNames(v.Type().Out(0), names, maxTypeNameDepth)
	for qualifier, name := range names {
		if strings.HasPrefix(function, qualifier) {
			return strings.TrimSuffix(name, ".")
		}
	}
	function, _, _ = strings.Cut(function, "[")
	name, _, _ := strings.Cut(function[strings.LastIndex(function, "/")+1:], ".")
	return name
}
