package compare

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// A Recorder is the [engine.Observer] that keeps what can be observed in one case.
type Recorder struct {
	*observer
	options Options
	// effort is what the recording has cost, in values looked at.
	effort int64

	// The code under test may call back from any goroutine, and may never return.
	mu      sync.Mutex
	reply   Observed
	calls   int
	open    *openCall
	streams []any
	getter  atomic.Pointer[string] // that is running

	started  time.Duration
	expired  bool
	previous string // the last call
	kept     []kept
	writers  []interface{ Bytes() []byte }
}

// An observer is what the recorders of one process share.
type observer struct {
	rules Rules
	show  func(reflect.Value) string
	kinds sync.Map
}

// A kept value is described when the case is over, since getters might disturb it.
type kept struct {
	what  string
	value reflect.Value
}

const (
	maxKept   = 6
	maxLogged = 64
)

// nameArgument returns the name of an argument of a call.
func nameArgument(call engine.Call, index int) string {
	switch {
	case call.ArgStruct != nil:
		return call.ArgStruct.Field(index).Name
	case !call.Method:
		return fmt.Sprint("argument", index+1)
	case index == 0:
		return "receiver"
	}
	return fmt.Sprint("argument", index)
}

// An openCall is one that has not returned.
type openCall struct {
	describer
	name                 string
	inputs               uint64
	streamed, calledBack log
}

// A log is a series of events, as one fact.
type log struct {
	digest uint64
	count  int
	lines  []string
}

func (l *log) add(digest uint64, keepLine bool, line func() string) {
	l.digest, l.count = mix(l.digest, digest), l.count+1
	if keepLine && l.count <= 64*maxLogged {
		l.lines = append(l.lines, line())
	}
}

func (l *log) String() string { return cmp.Or(strings.Join(l.lines, ", "), "none") }

func (r *Recorder) begin(name string, inputs uint64) *openCall {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open = &openCall{describer: describer{Recorder: r, detail: slices.Contains(r.options.Detail, r.calls)}, name: name, inputs: inputs}
	return r.open
}

// end adds a call to the reply, unless the case has been given up.
func (r *Recorder) end(c *openCall) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open == c {
		r.add(c.inputs, &c.describer)
	}
}

func (r *Recorder) add(inputs uint64, d *describer) {
	reply := &r.reply
	reply.Substance, reply.Manner = mix(mix(reply.Substance, inputs), d.digest.Substance), mix(reply.Manner, d.digest.Manner)
	if r.options.Calls {
		reply.Inputs, reply.Calls = append(reply.Inputs, inputs), append(reply.Calls, d.digest)
	}
	if d.detail {
		if reply.Facts == nil {
			reply.Facts = map[int][]Fact{}
		}
		reply.Facts[r.calls] = d.facts
	}
	r.calls, r.open = r.calls+1, nil
}

// Effort returns what the recording has cost, in values looked at.
func (r *Recorder) Effort() int64 { return r.effort }

// hasExpired reports whether a sequence of calls has had all the CPU time that a case gets.
func (r *Recorder) hasExpired() bool {
	const every = 16 // calls
	if r.calls == every {
		r.started = engine.ReadCPUTime()
	}
	r.expired = r.expired || r.calls > every && r.calls%every == 0 && engine.ReadCPUTime()-r.started > cmp.Or(r.options.SequenceTimeout, CallTimeout)
	return r.expired
}

// Call makes a call with run, and records it. A panic is propagated.
func (r *Recorder) Call(call engine.Call, run func() []reflect.Value) []reflect.Value {
	if r.hasExpired() {
		call.Case.Stop(engine.Discarded)
		call.Case.ExitIfStopped()
	}
	results := r.recordCall(call, run)
	if call.Draw != nil {
		r.consume(call.Name, results, call.Draw)
	}
	return results
}

func (r *Recorder) recordCall(call engine.Call, run func() []reflect.Value) (results []reflect.Value) {
	// A receiver can be large, so a repetition of calls looks at it once.
	first := 0
	if call.Method && call.Name == r.previous {
		first = 1
	}
	r.previous = call.Name
	before := describer{Recorder: r, private: call.Private}
	for _, arg := range call.Args[first:] {
		before.describe("", arg)
	}
	c := r.begin(call.Name, mix(before.digest.Substance, uint64(call.Drawn)))
	returned := false
	defer func() {
		if returned {
			return
		}
		if value := recover(); value != nil {
			c.describePanic(value)
			r.end(c)
			panic(value)
		}
	}()
	results = run()
	returned = true

	c.addTextFact(c.name, "returns")
	for i, result := range results {
		what := ""
		if c.detail || r.options.Calls {
			what = resultName(i, len(results))
		}
		c.within(call.Name, func() {
			c.describe(what, result)
			c.describeAliasing(what, result, call)
		})
		r.keep(what, call.Name, result)
	}
	for i := first; i < len(call.Args); i++ {
		if arg := call.Args[i]; canChange(arg.Type()) && !r.isStream(arg) {
			what := ""
			if c.detail || r.options.Calls {
				what = nameArgument(call, i)
			}
			c.after(call.Name, func() { c.describe(what, arg) })
			r.keep(what, call.Name, arg)
		}
	}
	if output != nil && !r.rules.ValuesOnly {
		c.addTextFact(c.describer.name("output of ", call.Name), readOutput())
	}
	c.describeLogs()
	r.end(c)
	return results
}

func resultName(i, of int) string {
	if of == 1 {
		return "result"
	}
	return fmt.Sprint("result", i+1)
}

// within and after say of which call the facts are that describe states.
func (d *describer) within(call string, describe func()) { d.suffixed(" of ", call, describe) }
func (d *describer) after(call string, describe func())  { d.suffixed(" after ", call, describe) }

func (d *describer) suffixed(word, call string, describe func()) {
	start := len(d.facts)
	describe()
	for i := start; i < len(d.facts); i++ {
		d.facts[i].What += word + call
	}
}

func canChange(t reflect.Type) bool {
	return t.Kind() > reflect.Complex128 && t.Kind() != reflect.String && t.Kind() != reflect.Func
}

// describePanic states how a call panicked. The numbers in a runtime error are those of private state.
func (c *openCall) describePanic(value any) {
	text := fmt.Sprint(value)
	digest := c.hashString(text)
	if _, ok := value.(runtime.Error); ok {
		digest = 0
	}
	c.addFact(c.name, digest, func() string { return "panic: " + text })
}

// describeAliasing states whether a slice that was returned starts inside one that was passed.
func (d *describer) describeAliasing(what string, result reflect.Value, call engine.Call) {
	if result.Kind() != reflect.Slice || result.Len() == 0 || d.rules.ValuesOnly {
		return
	}
	for i, arg := range call.Args {
		if arg.Kind() == reflect.Slice {
			shared, name := result.Pointer()-arg.Pointer() < uintptr(arg.Len())*arg.Type().Elem().Size(), ""
			if d.detail {
				name = "memory that " + nameArgument(call, i) + " shares with " + what
			}
			d.addTextFact(name, map[bool]string{true: "some", false: "none"}[shared])
		}
	}
}

// describeLogs states what the call did with the streams and the functions that it was given.
func (c *openCall) describeLogs() {
	if c.rules.ValuesOnly {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.addFact(c.describer.name("calls of function arguments in ", c.name), c.calledBack.digest, c.calledBack.String)
	c.digest.Manner = c.streamed.digest
	if c.detail {
		c.facts = append(c.facts, Fact{"calls on readers and writers in " + c.name, c.streamed.digest, c.streamed.String(), true})
	}
}

func mayHaveGetters(t reflect.Type) bool {
	if t.Kind() == reflect.Slice || t.Kind() == reflect.Array {
		return canChange(t.Elem())
	}
	return canChange(t) && t != errorType
}

// keep holds on to the first values and the latest that may have getters.
func (r *Recorder) keep(what, call string, v reflect.Value) {
	samePointer := func(k kept) bool { return k.value.Type() == v.Type() && k.value.Pointer() == v.Pointer() }
	if !mayHaveGetters(v.Type()) || v.Kind() == reflect.Pointer && slices.ContainsFunc(r.kept, samePointer) {
		return
	}
	if len(r.kept) == maxKept {
		r.kept = slices.Delete(r.kept, maxKept/2, maxKept/2+1)
	}
	if what != "" {
		what += "\x00" + call
	}
	r.kept = append(r.kept, kept{what, v})
}

// Stream notes a call on one of the runtime's readers or writers.
func (r *Recorder) Stream(stream any, method string, size int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open == nil {
		return // a generator is making valid data
	}
	n := slices.Index(r.streams, stream)
	if n < 0 && len(r.streams) < maxLogged {
		n, r.streams = len(r.streams), append(r.streams, stream)
		if w, ok := stream.(interface{ Bytes() []byte }); ok {
			r.writers = append(r.writers, w)
		}
	}
	r.open.streamed.add(mix(mix(hashText(method), uint64(n)), uint64(size)), r.options.Describe, func() string {
		if size < 0 {
			return method + "()"
		}
		return fmt.Sprintf("%s(%d)", method, size)
	})
}

// isStream reports whether v is a reader or a writer whose calls are noted.
func (r *Recorder) isStream(v reflect.Value) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return v.Kind() == reflect.Pointer && slices.Contains(r.streams, v.Interface())
}

// Callback notes a call of a drawn function.
func (r *Recorder) Callback(args []reflect.Value) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open == nil {
		return
	}
	d := describer{Recorder: r, private: func(reflect.Type) bool { return false }}
	for _, arg := range args {
		// Nothing is called from here, since it might call back.
		if arg.Kind() == reflect.Interface {
			arg = arg.Elem()
		}
		d.describeValue("", arg, maxDepth-2)
	}
	r.open.calledBack.add(d.digest.Substance, r.options.Describe, func() string {
		shown := make([]string, len(args))
		for i, arg := range args {
			shown[i] = r.show(arg)
		}
		return "(" + strings.Join(shown, ", ") + ")"
	})
}

// Finish records the state in which the case leaves its values and its writers.
func (r *Recorder) Finish() {
	c := r.begin("looking at the final state", uint64(r.calls))
	c.addTextFact(c.name, "returns")
	for i, w := range r.writers {
		what := "bytes written"
		if i > 0 {
			what = fmt.Sprint("bytes written to writer ", i+1)
		}
		c.describe(what, reflect.ValueOf(w.Bytes()))
	}
	c.getters = maxGetterDepth
	for _, k := range r.kept {
		what, call, _ := strings.Cut(k.what, "\x00")
		c.within(c.describer.name(call, ", in the end"), func() { c.describe(what, k.value) })
	}
	r.end(c)
}

// Close ends the recording. If the case has blocked, that is a fact of its last call.
func (r *Recorder) Close(blocked bool) Observed {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c := r.open; c != nil && blocked {
		d := describer{Recorder: r, detail: c.detail}
		d.addFact(c.name, 1, func() string { return "blocks" })
		r.add(c.inputs, &d)
	}
	reply := r.reply
	r.reply, r.open = Observed{}, nil
	return reply
}
