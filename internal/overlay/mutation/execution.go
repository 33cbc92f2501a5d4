package mutation

import (
	"io"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/randgen/randgen/internal/overlay/compare"
	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/prop/engine"
)

// A row runs in every go test, so it gets less than other cases.
const (
	// MaxWork is the engine.Limits.Work of a case.
	MaxWork = 1 << 19
	// guidedWork is that of a case which is not directed at a boundary.
	guidedWork = 1 << 15
	// CallTimeout is the CPU time after which a call is suspected of hanging.
	CallTimeout = 500 * time.Millisecond
	maxSteps    = 1 << 21 // statements
)

// An execution is one run of a case. It is the case's [engine.Observer].
type execution struct {
	*compare.Recorder
	result engine.Result
	seen   compare.Observed

	// calls are kept only if keepsCalls is set. last is the call that a test of one function ends with.
	keepsCalls bool
	calls      []call
	last       *call
	callCount  int
	// format, unless nil, prints the arguments of each call, to find those that it changes.
	format func(reflect.Value) string
	// hasPanicked is set even if a contract allows the panic.
	hasPanicked, isRunaway bool
	steps, cost            int64
}

// A call is one of the code under test. Its results are nil if it panicked.
type call struct {
	index         int
	name          string
	changed       []int
	args, results []reflect.Value
	// isRejection is set for a constructor that made no value. The reproducer leaves it out.
	isRejection bool
}

// Call records a call, and notes what a row cannot hold.
func (e *execution) Call(c engine.Call, run func() []reflect.Value) []reflect.Value {
	made := call{index: e.callCount, name: c.Name[strings.LastIndex(c.Name, ".")+1:], args: c.Args}
	before := e.formatBuffers(c)
	e.callCount++
	hasReturned := false
	defer func() {
		isConstructor := !c.Method && c.Draw == nil
		made.isRejection = isConstructor && (!hasReturned || reportsFailure(made.results))
		e.hasPanicked = e.hasPanicked || !hasReturned && !isConstructor
		if c.Draw != nil {
			e.last = new(made)
		}
		if e.keepsCalls {
			made.args = slices.Clone(c.Args)
			e.calls = append(e.calls, made)
		}
	}()
	made.results = e.Recorder.Call(c, run)
	hasReturned = true
	for i, after := range e.formatBuffers(c) {
		if after != before[i] {
			made.changed = append(made.changed, i)
		}
	}
	return made.results
}

// formatBuffers prints the arguments that c can write to, apart from readers and the receiver of a sequence.
func (e *execution) formatBuffers(c engine.Call) []string {
	if e.format == nil {
		return nil
	}
	texts := make([]string, len(c.Args))
	for i, arg := range c.Args {
		if arg.Kind() == reflect.Interface && !arg.IsNil() {
			arg = arg.Elem()
		}
		isReference := arg.Kind() == reflect.Slice || arg.Kind() == reflect.Map || arg.Kind() == reflect.Pointer
		if isReference && (i > 0 || !c.Method) && !arg.Type().Implements(reflect.TypeFor[io.Reader]()) {
			texts[i] = e.format(arg)
		}
	}
	return texts
}

// describeCalls returns the Calls of a candidate.
func (e *execution) describeCalls() map[string]Call {
	calls := map[string]Call{}
	for _, c := range e.calls {
		if !c.isRejection {
			changed := slices.Concat(calls[c.name].Changed, c.changed)
			slices.Sort(changed)
			calls[c.name] = Call{len(c.results), slices.Compact(changed)}
		}
	}
	return calls
}

// reportsFailure reports whether results end in an error, or in a false after other results.
func reportsFailure(results []reflect.Value) bool {
	if len(results) == 0 {
		return false
	}
	last := results[len(results)-1]
	return last.Type() == reflect.TypeFor[error]() && !last.IsNil() || len(results) > 1 && last.Kind() == reflect.Bool && !last.Bool()
}

// isRecordable reports whether the case ran to its end, soon and without a panic.
func (e *execution) isRecordable() bool {
	return e.result.Status == engine.Passed && e.callCount > 0 && !e.hasPanicked && !e.isRunaway && e.steps <= maxSteps
}

// isChangedIn reports whether a row made of e would fail in the execution mutated.
func (e *execution) isChangedIn(mutated *execution) bool {
	for i, digest := range e.seen.Calls {
		if i >= len(mutated.seen.Calls) || e.seen.Inputs[i] != mutated.seen.Inputs[i] {
			return false // a generator has run the mutant, which the literals of a row would not
		}
		isChecked := (e.last == nil || i >= e.last.index) && (i >= len(e.calls) || !e.calls[i].isRejection)
		if isChecked && digest.Substance != mutated.seen.Calls[i].Substance {
			return true
		}
	}
	return false
}

// execute runs a case with executor, and leaves what the probes saw in package trace.
func (s *searcher) execute(request engine.Request, keepsCalls bool, executor func(engine.Request) engine.Result) *execution {
	const caseCost = 20
	e := &execution{Recorder: s.newRecorder(compare.Options{Calls: keepsCalls}), keepsCalls: keepsCalls}
	if request.Describe {
		e.format = s.session.Test().Format
	}
	request.Observer = e
	trace.Begin(request.OnPart != nil)
	e.result = executor(request)
	e.seen = e.Close(e.result.Status == engine.Blocked)
	s.statements = trace.AppendRan(s.statements[:0])
	for _, n := range s.statements {
		e.steps += int64(trace.Counts[n])
		e.isRunaway = e.isRunaway || trace.Counts[n] >= trace.Ceiling
	}
	e.cost = caseCost + (e.result.Usage.Work+s.surcharge)/2 + e.steps/50 + e.Effort()/4 + 2*int64(e.callCount)
	return e
}

// replay runs a case outside the guided search. The result keeps its choices.
func (s *searcher) replay(request engine.Request) *execution {
	request.Limits = engine.Limits{Work: MaxWork, Timeout: CallTimeout}
	e := s.execute(request, true, s.session.Replay)
	e.result.Choices, e.result.Spans = slices.Clone(e.result.Choices), slices.Clone(e.result.Spans)
	s.replayEffort += e.cost
	return e
}

// isKilled reports whether the case of original, which is recordable, tells the mutant of g from the real code.
func (s *searcher) isKilled(g *goal, original *execution) bool {
	trace.Active, trace.Ceiling = g.Mutant, trace.ComputeMutantCeiling(original.steps)
	mutated := s.replay(engine.Request{Choices: original.result.Choices, Step: firstMutantStep + int64(g.ID)})
	trace.Active, trace.Ceiling = trace.Mutant{}, maxSteps
	return original.isChangedIn(mutated)
}
