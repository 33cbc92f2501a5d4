package prop

import (
	"reflect"
	"testing"
)

// An Option adjusts a test.
type Option func(*property)

// Law names the property for the report. The code follows the inputs, and
// "//randgen:skip name" on target dismisses the test.
func Law(name, target, code string) Option {
	return func(p *property) {
		p.info.Law, p.info.Target = name, target
		p.code = code
	}
}

// Weight multiplies the number of cases by n.
func Weight(n int) Option { return func(p *property) { p.weight *= max(n, 1) } }

// InProcess keeps a test out of workers, for a reason such as that it needs what TestMain sets up.
func InProcess(reason string) Option { return func(p *property) { p.inProcess = true } }

// Unconfined lets the worker of a test write files, use the network and start programs.
func Unconfined() Option { return func(p *property) { p.unconfined = true } }

// Check tests that a property holds for the cases that gen draws.
func Check[A any](t *testing.T, gen func(*Source) A, property func(*T, A), opts ...Option) {
	t.Helper()
	p := newProperty(t, gen, opts)
	p.body = func(s *Source) {
		in := gen(s)
		s.recordInputs(valueOf(in))
		s.reproducer.recordCode(p.code)
		pt := &T{s: s, drawn: len(s.record.choices), gen: gen, byUser: p.info.Law == ""}
		s.runTarget(func() { property(pt, in) })
	}
	p.check(t)
}

// CheckCalls tests sequences of calls. The outermost machine of gen calls
// watch, which may be nil, right after its constructor, and then makes its calls.
func CheckCalls[X any](t *testing.T, gen func(*Source) X, watch func(*T, X), opts ...Option) {
	t.Helper()
	p := newProperty(t, gen, opts)
	p.info.Sequential = true
	p.body = func(s *Source) {
		s.reproducer.recordCode(p.code)
		pt := &T{s: s, gen: gen, byUser: p.info.Law == ""}
		s.watch = func(receiver any) *T {
			x, ok := receiver.(X)
			if !ok {
				x = adapt(reflect.ValueOf(receiver), reflect.TypeFor[X]()).Interface().(X)
			}
			pt.drawn = len(s.record.choices)
			if watch != nil {
				watch(pt, x)
			}
			return pt
		}
		x := gen(s)
		if s.watch != nil { // gen has no machine
			s.recordInputs(valueOf(x))
			s.runTarget(func() {
				for _, after := range s.watch(x).after {
					after()
				}
			})
		}
	}
	p.check(t)
}
