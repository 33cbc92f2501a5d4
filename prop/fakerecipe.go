package prop

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/randgen/randgen/prop/engine"
)

// maxFakeDepth bounds the fakes in the results of fakes.
const maxFakeDepth = 3

var (
	callsType      = reflect.TypeFor[Calls]()
	impossibleFake = discard{reason: "the code needs more of an interface than its fake provides"}
	arbitraryFake  = discard{reason: "the law does not hold for the arbitrary results of a fake"}
)

// A fakeState describes the fakes of a case.
type fakeState struct {
	fakeDepth      int      // fakes whose results are being drawn
	fakeNames      []string // of the types of all so far
	fakeTrimmers   []func() // each removes from the reproducer the methods of a fake that have not been called
	hasFakeResults bool     // one of them has a method with drawn results
}

// Fake serves the interface I with a *F. Each slice field of F holds the results of one method, and the tags
// `fake:"constant"`, `fake:"pages"`, `fake:"stream"` and `min:"N"` constrain them. The recipes make their errors.
func Fake[I, F any](errs ...Recipe) Recipe {
	iface, t := reflect.TypeFor[I](), reflect.TypeFor[F]()
	return Recipe{typ: iface, id: t, parts: t, make: func(s *Source) reflect.Value {
		fake := reflect.New(t)
		isTooDeep := s.fakeDepth == maxFakeDepth
		if !isTooDeep {
			s.drawFake(fake.Elem(), errs)
		}
		calls := new(Calls) // a fake without results has none
		for i := range t.NumField() {
			if t.Field(i).Type == callsType {
				calls = exposeField(fake.Elem(), i).Addr().Interface().(*Calls)
			}
		}
		if s.reproducer != nil {
			s.recordFake(fake, iface, calls)
		}
		m := s.meter
		calls.onCall = func(exit bool) { m.countFakeCall(exit || isTooDeep) }
		if !slices.Contains(s.fakeNames, t.Name()) {
			s.fakeNames = append(s.fakeNames, t.Name())
		}
		return fake
	}}
}

// recordFake declares fake in the reproducer, with a line for each method.
func (s *Source) recordFake(fake reflect.Value, iface reflect.Type, calls *Calls) {
	r, t := s.reproducer, fake.Type().Elem()
	var lines []string
	var methods []any // as calls knows them; nil for a stream
	for i := range t.NumField() {
		field := exposeField(fake.Elem(), i)
		if field.IsZero() {
			continue
		}
		lines, methods = append(lines, "\n"+engine.Indent(t.Field(i).Name+": "+r.formatLiteral(field, false)+",", "\t")), append(methods, nil)
		if field.Kind() == reflect.Slice {
			methods[len(methods)-1] = field.Index(0).Addr().Interface()
		}
	}
	name, index := r.newName(iface), len(r.lines)
	format := func(lines []string) string {
		return name + " := &" + t.Name() + "{" + strings.Join(lines, "") + strings.Repeat("\n", min(len(lines), 1)) + "}"
	}
	r.recordStatement(format(lines))
	r.bindName(fake, name)
	s.fakeTrimmers = append(s.fakeTrimmers, func() {
		calls.mutex.Lock()
		defer calls.mutex.Unlock()
		var used []string
		for i, method := range methods {
			if method == nil || calls.counts[method] > 0 {
				used = append(used, lines[i])
			}
		}
		if index < len(r.lines) && declaredBy(r.lines[index]) == name {
			r.lines[index] = format(used)
		}
	})
}

// finishFakes discards the failure of a law that fakes can break, and leaves their unused results out of any other.
func (s *Source) finishFakes(result *engine.Result, law string) {
	holdsForFakes := slices.Contains([]string{"", "crash", "ensure", "invariant", "concurrent", "http"}, law) // a stub has no law
	if result.Status == engine.Failed && s.hasFakeResults && !holdsForFakes {
		*result = arbitraryFake.result()
	}
	for i := 0; i < len(s.fakeTrimmers) && result.Failure != nil; i++ {
		s.fakeTrimmers[i]()
	}
}

func (m *meter) countFakeCall(exit bool) {
	if exit {
		m.execution.Stop(engine.Discarded)
	}
	m.fakeCalled.Store(true)
	m.addCallbackWork(2)
	m.countCallbackCall()
}

// isCausedByFake reports whether the panic now being recovered needs a fake that no implementation is like: the code asserts
// the fake's type, calls a method that it leaves out, or calls panic after one of its results.
func (s *Source) isCausedByFake(value any) bool {
	if len(s.fakeNames) == 0 {
		return false
	}
	frames, isExplicit := engine.PanicStack()
	if len(frames) == 0 {
		return false
	}
	text := fmt.Sprint(value, frames[0].Function)
	return isExplicit && s.fakeCalled.Load() && frames[0].IsUnderTest() ||
		slices.ContainsFunc(s.fakeNames, func(name string) bool { return strings.Contains(text, name) })
}
