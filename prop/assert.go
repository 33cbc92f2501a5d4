package prop

import (
	"fmt"
	"reflect"
	"slices"
)

// A T reports the result of one case. Its methods end the case when they
// fail, so they must be called from the goroutine of the property.
type T struct {
	s      *Source
	gen    any
	drawn  int  // choices that gen made
	byUser bool // the property is no inferred law

	explain      func() string // unless nil, returns the end of a failure's message
	isReordering bool          // the failure is a comparison of texts that differ only in order

	on           []function
	after        []func()
	without      []string
	isFocused    bool
	followsClock bool
	onlyObserves bool
	reopening    *reopening
	drains       []drain

	encoder, decoder string // see Reload
}

// A failure is the panic that ends a case whose property is false.
type failure struct {
	message      string
	isReordering bool // see [engine.Failure.IsReordering]
}

// Fatalf fails the case.
func (t *T) Fatalf(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if t.explain != nil {
		message += t.explain()
	}
	panic(failure{message, t.isReordering})
}

// True fails the case unless ok.
func (t *T) True(ok bool, claim string) {
	if !ok {
		t.Fatalf("not true: %s", claim)
	}
}

// NoError fails the case if err is not nil.
func (t *T) NoError(err error) {
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// Equal fails the case unless got and want are the [Same].
func (t *T) Equal(got, want any) { t.Close(got, want, 0) }

// Close is Equal, except that floats may differ by a relative or absolute tolerance.
func (t *T) Close(got, want any, tolerance float64) {
	d := differ(got, want, tolerance)
	if d == nil {
		return
	}
	gotBytes := sortBytes(got)
	t.isReordering = len(gotBytes) > 0 && slices.Equal(gotBytes, sortBytes(want))
	if t.s.reproducer == nil {
		t.Fatalf("got%s and want%[1]s differ", d.path)
	}
	t.Fatalf("%s", t.s.reproducer.formatMismatch(got, want, d))
}

// sortBytes returns a sorted copy of the bytes of text, or nil if that is not convertible to a byte slice.
func sortBytes(text any) []byte {
	v, bytesType := reflect.ValueOf(text), reflect.TypeFor[[]byte]()
	if !v.IsValid() || !v.CanConvert(bytesType) {
		return nil
	}
	return slices.Sorted(slices.Values(v.Convert(bytesType).Bytes()))
}

// Assume discards the case unless ok.
func (t *T) Assume(ok bool) {
	if !ok {
		panic(discard{reason: "none met the test's assumptions", required: t.byUser, final: true})
	}
}

// Note adds "name := v" to the report.
func (t *T) Note(name string, v any) {
	if t.s.reproducer != nil {
		t.s.recordVariable(name, valueOf(v))
	}
}

// Source returns the source of the case, for more draws.
func (t *T) Source() *Source { return t.s }

// Consume runs iterators and reads readers, up to a bound, because they do their work lazily.
func (t *T) Consume(results ...any) {
	for _, result := range results {
		Consume(result, func([]reflect.Value) bool {
			t.s.execution.AddWork(1)
			return true
		})
	}
}

// Again returns an independent copy of the case as it was drawn.
func Again[A any](t *T, in A) A {
	gen, ok := t.gen.(func(*Source) A)
	if !ok {
		panic(fmt.Sprintf("prop: Again needs the whole case, not a %T", in))
	}
	inTarget := t.s.inTarget
	t.s.inTarget = false
	in = gen(&Source{meter: t.s.meter, choiceStream: choiceStream{queued: slices.Clone(t.s.record.choices[:t.drawn])}})
	t.s.inTarget = inTarget
	return in
}

// Snapshot is Copy inside a call sequence. It counts as work, so that a sequence with a copy at each call ends early.
func Snapshot[V any](t *T, v V) V {
	var c copier
	c.replaceReferences(reflect.ValueOf(&v).Elem())
	t.s.execution.AddWork(int64(c.elementCount / bytesPerWork))
	return v
}

// On calls call in place of a method. It takes the method's parameters without
// the receiver, or none. Later arguments may reuse what it returns. If call and the
// method both return the receiver's type, the sequence continues with that value.
func (t *T) On(method string, call any) {
	if reflect.ValueOf(call).Kind() != reflect.Func {
		panic(fmt.Sprintf("prop: On(%q) needs a function, not a %T", method, call))
	}
	t.on = append(t.on, function{name: method, fn: reflect.ValueOf(call)})
}

// After calls check after the constructor and after calls. In a long repetition it is
// called at the ends, around powers of two, and near a limit.
func (t *T) After(check func()) { t.after = append(t.after, check) }

// Without leaves methods out of the sequence.
func (t *T) Without(methods ...string) { t.without = append(t.without, methods...) }

// Focus leaves out of the sequence what only the type's crash test needs: the queries
// that On has not replaced, and the methods that have ended a worker.
func (t *T) Focus() { t.isFocused = true }

// Drain ends the sequence by calling a method until left is zero, and mostly once more.
func (t *T) Drain(method string, left func() int) { t.drains = append(t.drains, drain{method, left}) }

type drain struct {
	method string
	left   func() int
}
