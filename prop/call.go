package prop

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

const maxConstructorAttempts = 6

// A function is a constructor or a method, with the generator of its arguments.
type function struct {
	name    string
	fn, gen reflect.Value
	id      uint64 // the same in every worker, and distinct for methods of different types
}

func newFunction(name string, fn, gen any) function {
	f := function{name: name, fn: reflect.ValueOf(fn), gen: reflect.ValueOf(gen)}
	if f.fn.Kind() != reflect.Func {
		panic(fmt.Sprintf("prop: %s is a %T, not a function", name, fn))
	}
	f.id = hash(name) ^ hash(f.fn.Type().String())
	if gen == nil {
		return f
	}
	if t := f.gen.Type(); t.Kind() != reflect.Func || t.NumIn() != 1 || t.NumOut() != 1 ||
		t.Out(0).Kind() != reflect.Struct || t.Out(0).NumField() != f.fn.Type().NumIn() {
		panic(fmt.Sprintf("prop: the generator for %s is a %v; want a func(*Source) returning a struct with a field for each input", name, t))
	}
	return f
}

// drawArguments draws the inputs of f into args. The receiver is valid only for a method.
func (s *Source) drawArguments(f *function, receiver reflect.Value, args []reflect.Value) {
	t := f.fn.Type()
	outer, building, generator, enumerating := s.receiver, s.inConstructor, s.generator, s.enumerator != nil && s.enumerator.enumerating
	defer func() {
		s.receiver, s.inConstructor, s.generator = outer, building, generator
		s.factor = 0
		if s.enumerator != nil {
			s.enumerator.enumerating = enumerating
		}
	}()
	first := 0
	s.factor = 0
	if s.inConstructor = !receiver.IsValid(); !s.inConstructor {
		s.receiver = suppliedReceiver{method: f.name, value: receiver}
		args[0], first = adapt(receiver, t.In(0)), 1
	}
	if !f.gen.IsValid() {
		for i := first; i < len(args); i++ {
			args[i] = s.draw(t.In(i))
		}
		return
	}
	s.spend(2)
	s.generator = f.gen.Pointer()
	if s.receiver.args = nil; first == 1 {
		s.receiver.args = f.gen.Type().Out(0)
	}
	in := copyAddressable(f.gen.Call([]reflect.Value{reflect.ValueOf(s)})[0])
	for i := first; i < len(args); i++ {
		args[i] = adapt(exposeField(in, i), t.In(i))
	}
}

// invoke calls the code under test.
func (s *Source) invoke(f function, args []reflect.Value, method bool) (results []reflect.Value) {
	s.timeline.recordDurations(args, !method)
	s.runTarget(func() {
		s.execution.SetCallee(f.id, s.argumentDepth)
		if s.observer == nil {
			results = f.apply(args)
		} else {
			results = s.observer.Call(s.describeCall(f, args, method), func() []reflect.Value { return f.apply(args) })
		}
	})
	s.recordCallOutcome(results)
	s.timeline.recordDurations(results, false)
	return results
}

func (f function) apply(args []reflect.Value) []reflect.Value {
	if f.fn.Type() == reflect.TypeFor[func()]() { // most hooks, and far cheaper this way
		f.fn.Interface().(func())()
		return nil
	}
	if f.fn.Type().IsVariadic() {
		return f.fn.CallSlice(args)
	}
	return f.fn.Call(args)
}

// shouldLeaveOut suggests not calling f to make an argument, because it has ended a worker. The test of its own type goes on calling it.
func (s *Source) shouldLeaveOut(f function) bool {
	return s.argumentDepth > 0 && s.hasEndedWorker(f)
}

func (s *Source) hasEndedWorker(f function) bool {
	fatal := s.execution.Limits.FatalCallees
	return len(fatal) > 0 && slices.Contains(fatal, f.id)
}

// runTarget runs code that may block or hang. If it panics, inTarget stays set.
func (s *Source) runTarget(target func()) {
	outer := s.inTarget
	s.inTarget = true
	s.spend(1)
	if s.execution.UsesFiles() {
		s.spend(fileCallWork)
	}
	s.callCount.Store(0)
	s.execution.BeginCall()
	target()
	s.spend(0)
	s.inTarget = outer
}

// construct calls one of the constructors until it gives a value, and returns
// that with its name in the report. If lenient, any panic only rejects the arguments.
func (s *Source) construct(constructors []function, lenient bool) (v reflect.Value, name string) {
	for range maxConstructorAttempts {
		start := len(s.currentChoices())
		suggested := s.below(len(constructors))
		if s.machines > 2 { // deep in a value, take a constructor that needs no other
			suggested = max(slices.IndexFunc(constructors, func(c function) bool {
				return !contains(c.fn.Type(), baseType(c.fn.Type().Out(0)))
			}), 0)
		}
		if s.shouldLeaveOut(constructors[suggested]) {
			suggested = s.below(len(constructors))
		}
		c := constructors[s.chooseIndex(len(constructors), suggested)]
		if s.tryDraw(func() { v, name = s.constructOnce(c, lenient) }) {
			return v, name
		}
		s.recordConstructorFailure()
		s.endSpan(start, -1)
		if !s.random && len(s.queued)+len(s.fuzzInput) == 0 && len(s.currentChoices()) == start+1 {
			break
		}
	}
	panic(s.lastDiscard)
}

func (s *Source) constructOnce(c function, lenient bool) (v reflect.Value, name string) {
	expectedPanicCount, inTarget := len(s.expectedPanics), s.inTarget
	t := c.fn.Type()
	args := make([]reflect.Value, t.NumIn())
	s.drawArguments(&c, reflect.Value{}, args)
	if r := s.reproducer; r != nil {
		call := r.formatCall(c.name, t, args, 0)
		name = r.newName(t.Out(0))
		s.reproducer.recordStatement(markOptional(formatAssignment(name, ":=", t)) + call)
	}
	defer func() {
		value := recover()
		rejected := value != nil && !isControlPanic(value) && (lenient || s.isExpectedPanic(value))
		if value != nil && !rejected {
			panic(value)
		}
		s.expectedPanics, s.inTarget = s.expectedPanics[:expectedPanicCount], inTarget
		if !v.IsValid() && !s.execution.Stopped() {
			s.reproducer.dropStatement()
			reject("%s rejected its arguments", c.name)
		}
	}()
	if results := s.invoke(c, args, false); succeeded(results) {
		v, s.construction = copyAddressable(results[0]), construction{c, args}
		s.reproducer.bindVariable(v, name)
	}
	return v, name
}

// formatAssignment is the start of a statement that keeps the first result of a function.
func formatAssignment(name, operator string, t reflect.Type) string {
	return name + strings.Repeat(", _", t.NumOut()-1) + " " + operator + " "
}

// succeeded reports whether the first result is usable: not nil, with no error and no false.
func succeeded(results []reflect.Value) bool {
	first, last := results[0], results[len(results)-1]
	if first.Kind() == reflect.Interface && !first.IsNil() {
		first = first.Elem() // which may be a nil pointer
	}
	switch k := first.Kind(); {
	case (k == reflect.Pointer || k == reflect.Interface || k == reflect.Func || k == reflect.Map) && first.IsNil():
		return false
	case len(results) == 1:
		return true
	case last.Kind() == reflect.Bool:
		return last.Bool()
	}
	return last.Type() != errorType || last.IsNil()
}
