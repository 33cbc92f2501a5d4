package prop

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/randgen/randgen/prop/engine"
)

// callbackState is what the drawn functions of a case have in common.
type callbackState struct {
	callCount         atomic.Int64 // calls of drawn functions during the current call
	callLimitExceeded atomic.Bool  // there were too many
	resultChanged     atomic.Bool  // one has changed its result
	fakeCalled        atomic.Bool  // a fake has returned a result
	fakeState
}

var (
	endlessLoop   = discard{reason: "a loop went on until a drawn function would end it"}
	changedResult = discard{reason: "a drawn function changed its result, which the property does not allow for"}
)

// countCallbackCall counts a call of a drawn function, and reports whether there have been
// far more than the inputs explain. If that changes nothing, it ends the caller.
func (m *meter) countCallbackCall() bool {
	over := m.callCount.Add(1) - 5000 - 64*m.execution.AddWork(0)
	if over > 0 {
		m.callLimitExceeded.Store(true)
		m.execution.CancelContext()
	}
	if over > 100 {
		m.execution.Stop(engine.Discarded)
	}
	m.execution.ExitIfStopped()
	return over > 0
}

// drawCallback makes a function that may change its result after some calls, as
// a source that is exhausted or an operation that is retried does.
func (s *Source) drawCallback(t reflect.Type) (func([]reflect.Value) []reflect.Value, string) {
	if t.NumOut() == 0 {
		return func([]reflect.Value) []reflect.Value { return nil }, ""
	}
	if s.callbacks++; s.callbacks > 8 {
		rejectRecursiveType(t)
	}
	defer func() { s.callbacks-- }()
	call, body := s.drawPureCallback(t)
	last := t.Out(t.NumOut() - 1)
	// A predicate must keep to its results, and a comparison of revisions cannot allow for the order of calls.
	var stableCallCount int64
	if s.observer == nil && (last == errorType || last.Kind() == reflect.Bool && t.NumIn() == 0) {
		stableCallCount = int64(s.chooseIndex(9, oneOf(&s.rng, 0, 1+s.below(8))))
	}
	if stableCallCount > 0 {
		body += fmt.Sprintf(" /* the last result changes after call %d; replay for the exact results */", stableCallCount)
	}
	m, calls := s.meter, new(atomic.Int64)
	return func(in []reflect.Value) []reflect.Value {
		out := call(in)
		if m.countCallbackCall() || stableCallCount > 0 && calls.Add(1) > stableCallCount {
			m.resultChanged.Store(true)
			invertLastResult(out, last)
		}
		return out
	}, body
}

// invertLastResult changes the last result of a callback, if it is a bool or an error.
func invertLastResult(out []reflect.Value, t reflect.Type) {
	switch last := &out[len(out)-1]; {
	case t.Kind() == reflect.Bool:
		*last = reflect.ValueOf(!last.Bool()).Convert(t)
	case t == errorType && last.IsNil():
		*last = valueOf(errDrawn)
	case t == errorType:
		*last = reflect.Zero(t)
	}
}

// drawPureCallback makes a function whose results are fixed, or follow from its arguments.
func (s *Source) drawPureCallback(t reflect.Type) (func([]reflect.Value) []reflect.Value, string) {
	results := func(s *Source) []reflect.Value {
		out := make([]reflect.Value, t.NumOut())
		for i := range out {
			switch result := t.Out(i); {
			case result == errorType && !s.chooseBool(s.percent(15)),
				result.Kind() == reflect.Func && s.isOpen(result) && !s.chooseBool(s.callbacks < 4 && s.percent(60)):
				out[i] = reflect.Zero(result)
			default:
				out[i] = s.draw(result)
			}
		}
		return out
	}
	seed := s.choose(math.MaxUint64, oneOf(&s.rng, 0, s.next(), s.next()))
	start := len(s.currentChoices())
	fixed, body := results(s), ""
	if s.reproducer != nil {
		body = "return " + s.reproducer.formatLiterals(fixed)
	}
	recipes, m, observer := slices.Clip(s.recipes), s.meter, s.observer
	// A call may come from any goroutine, so it draws from a source of its own.
	redraw := func(stream choiceStream) (out []reflect.Value) {
		own := newSource(stream)
		own.recipes = recipes
		own.observer = observer
		own.execution.Isolated = m.execution.Isolated
		defer func() { m.addCallbackWork(4 + int(own.cost())) }()
		if !own.tryDraw(func() { out = results(own) }) {
			return slices.Clone(fixed)
		}
		return out
	}
	switch {
	case isFactory(t):
		choices := slices.Clone(s.currentChoices()[start:])
		return func([]reflect.Value) []reflect.Value { return redraw(choiceStream{queued: choices, unrecorded: true}) }, body + " /* a new one on each call */"
	case seed == 0 || t.NumIn() == 0:
		return func([]reflect.Value) []reflect.Value { return slices.Clone(fixed) }, body
	}
	return func(in []reflect.Value) []reflect.Value {
		h := seed
		for _, arg := range in {
			h = mix(h + fingerprint(arg, 0))
		}
		return redraw(choiceStream{random: true, unrecorded: true, bias: bias{rng: rng(h), size: 4}})
	}, body + " /* varies with the arguments; replay for the exact results */"
}

// isFactory reports whether t is like func() hash.Hash, whose callers rely on each result being new. It has results.
func isFactory(t reflect.Type) bool {
	result := t.Out(0)
	return t.NumIn() == 0 && result.Kind() == reflect.Interface && result.NumMethod() > 0 && result != errorType
}

// fingerprint hashes the start of a value. It does not look behind pointers,
// where another goroutine may be writing.
func fingerprint(v reflect.Value, depth int) (h uint64) {
	switch k := v.Kind(); {
	case v.CanInt() || v.CanUint():
		return intBits(v)
	case v.CanFloat():
		return math.Float64bits(v.Float() + 0)
	case k == reflect.Bool && v.Bool():
		return 1
	case k == reflect.String:
		return hash(v.String()[:min(v.Len(), 64)])
	case depth > 3:
	case k == reflect.Interface:
		return fingerprint(v.Elem(), depth+1)
	case k == reflect.Slice || k == reflect.Array:
		for i := range min(v.Len(), 64) {
			h = mix(h + 1 + fingerprint(v.Index(i), depth+1))
		}
	case k == reflect.Struct:
		for i := range v.NumField() {
			h = mix(h + 1 + fingerprint(v.Field(i), depth+1))
		}
	}
	return h
}

func (s *Source) buildFunc(v reflect.Value) {
	t := v.Type()
	var call func([]reflect.Value) []reflect.Value
	var body string
	if yield, ok := yieldOf(t); ok {
		call, body = s.drawIterator(yield)
	} else if isComparator(t) {
		call, body = newComparator(t.Out(0))
	} else {
		call, body = s.drawCallback(t)
	}
	if s.observer != nil {
		call, body = s.observeCallback(t, call, body)
	}
	m := s.meter
	v.Set(reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		m.addCallbackWork(2)
		return call(in)
	}))
	if s.reproducer != nil {
		s.reproducer.bindName(v, s.reproducer.formatSignature(t)+" { "+body+" }")
	}
}

// isComparator reports whether functions of type t compare two values.
func isComparator(t reflect.Type) bool {
	return t.NumIn() == 2 && t.In(0) == t.In(1) && t.NumOut() == 1 && (t.Out(0).Kind() == reflect.Int || t.Out(0).Kind() == reflect.Bool)
}

func newComparator(result reflect.Type) (func([]reflect.Value) []reflect.Value, string) {
	if result.Kind() == reflect.Bool {
		return func(in []reflect.Value) []reflect.Value {
			return []reflect.Value{reflect.ValueOf(compare(in[0], in[1], 0) < 0).Convert(result)}
		}, "return prop.Compare(a, b) < 0"
	}
	return func(in []reflect.Value) []reflect.Value {
		return []reflect.Value{reflect.ValueOf(compare(in[0], in[1], 0)).Convert(result)}
	}, "return prop.Compare(a, b)"
}

func (s *Source) drawIterator(yield reflect.Type) (func([]reflect.Value) []reflect.Value, string) {
	var rows [][]reflect.Value
	var calls []string
	s.drawList(yield, func() {
		row := make([]reflect.Value, yield.NumIn())
		for i := range row {
			row[i] = s.draw(yield.In(i))
		}
		rows = append(rows, row)
		if s.reproducer != nil {
			calls = append(calls, " && a("+s.reproducer.formatLiterals(row)+")")
		}
	})
	body := "_ = true"
	if s.reproducer != nil {
		body += strings.Join(s.reproducer.abridge(calls), "")
	}
	return func(in []reflect.Value) []reflect.Value {
		for _, row := range rows {
			if !in[0].Call(row)[0].Bool() {
				break
			}
		}
		return nil
	}, body
}
