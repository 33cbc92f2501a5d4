package prop

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// This file serves the cases that an observer records in place of a property, as randgen diff does.

// CheckCall calls a function with the arguments that gen draws, as a field each. The code is the call, for the report.
func CheckCall(t *testing.T, name, code string, function, gen any, opts ...Option) {
	t.Helper()
	f := newFunction(name, function, gen)
	p := newProperty(t, gen, opts)
	p.body = func(s *Source) {
		args := f.drawInputs(s, code)
		s.isLastCall = true
		s.invoke(f, args, false)
	}
	p.check(t)
}

func (*property) DrawnErrors() map[string]error {
	return map[string]error{"the reader's error": errRead, "the writer's error": errWrite, "the error passed in": errDrawn}
}

func (s *Source) describeCall(f function, args []reflect.Value, method bool) engine.Call {
	call := engine.Call{Case: s.execution, Name: f.name, Args: args, Method: method, Drawn: len(s.record.choices), Private: s.mayFill}
	if f.gen.IsValid() {
		call.ArgStruct = f.gen.Type().Out(0)
	}
	if s.isLastCall {
		s.isLastCall = false // drawing may call constructors
		call.Draw = s.draw
	}
	return call
}

// prependEmptyReads may begin a reader with many empty reads, which code that retries has a limit for.
func (s *Source) prependEmptyReads(r *Reader) {
	const most = 2000
	count := 0
	if len(s.numbers) > 0 && s.percent(10) {
		if n, ok := oneOf(&s.rng, s.numbers...).asCount(most); ok {
			count = max(n+oneOf(&s.rng, 0, 1, -1), 0)
		}
	}
	r.Sizes = slices.Insert(r.Sizes, 0, make([]int, s.chooseIndex(most+2, count))...)
}

// drawNeighbor may move the member v of an enum by one in an observed case, since a range check is wrong only just outside its members.
func (s *Source) drawNeighbor(v reflect.Value) reflect.Value {
	if s.observer == nil || !v.CanInt() && !v.CanUint() {
		return v
	}
	offset := [...]int{0, 1, -1}[s.chooseIndex(3, oneOf(&s.rng, 0, 0, 0, 0, 1, 2))]
	if offset == 0 {
		return v
	}
	s.MayPanic("")
	return reflect.ValueOf(intBits(v) + uint64(offset)).Convert(v.Type())
}

// varyObserved returns the value of draw, or in half of the observed cases any value, since no law restricts those.
func (s *Source) varyObserved(draw func() any) any {
	if s.observer != nil && !s.chooseBool(s.percent(50)) {
		return s.draw(reflect.TypeFor[any]()).Interface()
	}
	return draw()
}

// composites are what reflection-driven code, such as an encoder, treats each in its own way.
var composites = []any{
	int64(0), "", nil, []byte{}, time.Time{}, false, int32(0), uint64(0), 0.0,
	[]int{}, []string{}, []any{}, [2]uint16{}, map[string]any{}, struct {
		N    int32
		Text string
		List []bool
	}{},
}

// buildComposite may set an empty interface to a composite value, or to a pointer for a decoder to fill.
func (s *Source) buildComposite(v reflect.Value) bool {
	const scalar, value, pointer = 0, 1, 2
	suggested := scalar
	if s.lists == 0 { // elements stay simple
		suggested = oneOf(&s.rng, scalar, value, pointer)
	}
	form := s.chooseIndex(3, suggested)
	if form == scalar {
		return false
	}
	t := reflect.TypeOf(composites[s.chooseIndex(len(composites), s.below(len(composites)))])
	switch {
	case form == pointer:
		v.Set(reflect.New(cmp.Or(t, reflect.TypeFor[any]())))
	case t != nil:
		v.Set(s.draw(t))
	}
	return !v.IsNil()
}

// observeCallback reports the calls of a drawn function, unless it is an order: which pairs get compared is
// an implementation detail. Where ties end up is not, so an order may have ties between values that differ.
func (s *Source) observeCallback(t reflect.Type, call func([]reflect.Value) []reflect.Value, body string) (func([]reflect.Value) []reflect.Value, string) {
	if observer := s.observer; !isComparator(t) {
		return func(in []reflect.Value) []reflect.Value {
			observer.Callback(in)
			return call(in)
		}, body
	}
	var coarsen func(reflect.Value) any
	code := "a>>2, b>>2"
	switch zero := reflect.Zero(t.In(0)); {
	case zero.CanInt():
		coarsen = func(v reflect.Value) any { return v.Int() >> 2 }
	case zero.CanUint():
		coarsen = func(v reflect.Value) any { return v.Uint() >> 2 }
	case zero.Kind() == reflect.String:
		coarsen = func(v reflect.Value) any { return v.String()[:min(v.Len(), 1)] }
		code = "a[:min(len(a), 1)], b[:min(len(b), 1)]"
	}
	if coarsen == nil || !s.chooseBool(s.percent(50)) {
		return call, body
	}
	return func(in []reflect.Value) []reflect.Value {
		return call([]reflect.Value{reflect.ValueOf(coarsen(in[0])), reflect.ValueOf(coarsen(in[1]))})
	}, strings.Replace(body, "a, b", code, 1)
}
