package prop

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// This file closes a receiver and opens it again, as a step of a call sequence.

const (
	reopenStep = "(reopen)"
	maxKeys    = 24 // with which observers are called
)

// A construction is a call of a constructor.
type construction struct {
	function
	args []reflect.Value
}

// A reopening is what Reopen and Persists have asked for.
type reopening struct {
	variable  reflect.Value // the property's receiver
	calls     []string
	observers []string
	keyTypes  []reflect.Type // of their parameters
	keys      []reflect.Value
	// isText is set if files hold encoded text, and hasLossyValue if such text may not keep some argument so far.
	isText, hasLossyValue bool
}

// Reopen adds a step that makes the calls, such as Close, of which the last is a constructor. That gets the arguments of
// the first constructor, and its result replaces *receiver. The step is also made at the end of each sequence.
func (t *T) Reopen[X any](receiver *X, calls ...string) {
	t.reopening = &reopening{variable: reflect.ValueOf(receiver).Elem(), calls: calls}
}

// Persists names methods whose results the step of Reopen must not change. One with a parameter gets earlier arguments and results.
func (t *T) Persists(observers ...string) { t.reopening.observers = observers }

// EncodesText tells Reopen that files are in a format such as JSON, which loses invalid UTF-8, NaN, time zones and dynamic types.
func (t *T) EncodesText() { t.reopening.isText = true }

// prepareFiles adds the step of Reopen, and has a receiver with files closed even if the test leaves out its last method.
func (m *machine) prepareFiles() {
	if m.watch == nil {
		return
	}
	m.s.files.isModeled = len(m.hooks.on) > 0 || m.hooks.reopening != nil
	if m.s.execution.UsesFiles() && !slices.ContainsFunc(m.methods, func(f *method) bool { return f.last && !f.disabled }) {
		m.closeAtEnd()
	}
	if r := m.hooks.reopening; r != nil {
		for _, name := range r.observers {
			r.keyTypes = slices.AppendSeq(r.keyTypes, m.findMethod(name).fn.Type().Ins())
		}
		r.keyTypes = slices.DeleteFunc(r.keyTypes, func(t reflect.Type) bool { return baseType(t) == baseType(m.receiver.Type()) })
		step := newMethod(reopenStep, func(any) {}, nil, 2)
		step.query = true // it moves no branch distance
		m.methods = append(m.methods, step)
	}
}

// recordCall notes the first argument and the first result of a call, as keys.
func (r *reopening) recordCall(args, results []reflect.Value) {
	if r == nil {
		return
	}
	r.hasLossyValue = r.hasLossyValue || r.isText && slices.ContainsFunc(args, func(v reflect.Value) bool { return isLossy(v, 0) })
	for _, values := range [][]reflect.Value{args, results} {
		if len(values) == 0 || len(r.keys) == maxKeys || !slices.Contains(r.keyTypes, values[0].Type()) {
			continue
		}
		key := values[0]
		isKnown := slices.ContainsFunc(r.keys, func(old reflect.Value) bool { return Same(old.Interface(), key.Interface()) })
		if !isKnown && !(key.Kind() == reflect.Pointer && key.IsNil()) {
			r.keys = append(r.keys, copyAddressable(key))
		}
	}
}

// reopen makes the step of Reopen.
func (m *machine) reopen() {
	s, r := m.s, m.hooks.reopening
	closers, name := r.calls[:len(r.calls)-1], r.calls[len(r.calls)-1]
	i := slices.IndexFunc(m.constructors, func(c function) bool {
		return strings.HasPrefix(c.name+"[", name+"[") && m.construction.fn.IsValid() && c.fn.Type() == m.construction.fn.Type()
	})
	if i < 0 {
		reject("no sequence started with the arguments of %s", name)
	}
	calls, before := m.observeFiles()
	for _, closer := range closers {
		f := m.findMethod(closer)
		args := []reflect.Value{adapt(m.receiver, f.fn.Type().In(0))}
		m.recordCall(f, args, false, false)
		s.Assume(!reportsFailure(s.invoke(f.function, args, true)), closer+" succeeds")
	}
	s.Assume(s.findFile("*") != "", "the calls write a file") // an option may keep everything in memory
	open, args := m.constructors[i], m.construction.args
	if report := s.reproducer; report != nil {
		report.recordStatement(formatAssignment(m.name, "=", open.fn.Type()) + report.formatCall(open.name, open.fn.Type(), args, 0))
	}
	results := s.invoke(open, args, false)
	if !succeeded(results) {
		s.Assume(!r.hasLossyValue, "the format keeps the arguments")
		m.hooks.Fatalf("%s fails on the files of earlier calls: %v", name, results[len(results)-1])
	}
	m.receiver.Set(adapt(results[0], m.receiver.Type()))
	r.variable.Set(adapt(m.receiver, r.variable.Type()))
	s.Assume(!r.hasLossyValue || len(m.hooks.on) == 0, "the format keeps the arguments")
	_, after := m.observeFiles()
	for i, call := range calls {
		s.Assume(Same(after[i], before[i]) || !r.hasLossyValue && !(r.isText && isLossy(reflect.ValueOf(before[i]), 0)), "the format keeps the values")
		m.hooks.Agree(call+" after reopening", after[i], before[i])
	}
	m.updateDistances(nil)
	m.runAfterHooks()
}

// observeFiles calls the observers, and returns each call with a copy of its first result, or with its error.
func (m *machine) observeFiles() (calls []string, outcomes []any) {
	r := m.hooks.reopening
	for _, name := range r.observers {
		f := m.findMethod(name)
		t, receiver := f.fn.Type(), adapt(m.receiver, f.fn.Type().In(0))
		observe := func(args ...reflect.Value) {
			results := m.s.invoke(f.function, args, true)
			outcome := results[0]
			if len(results) > 1 && reportsFailure(results) {
				outcome = results[len(results)-1]
			}
			call := name
			if report := m.s.reproducer; report != nil {
				call = unmark(report.formatCall(name, t, args, 1))
			}
			calls, outcomes = append(calls, call), append(outcomes, Copy(outcome.Interface()))
		}
		if t.NumIn() == 1 {
			observe(receiver)
			continue
		}
		for _, key := range r.keys {
			if key.Type() == t.In(1) {
				observe(receiver, key)
			}
		}
	}
	return calls, outcomes
}

// isLossy reports whether a text format may not keep v.
func isLossy(v reflect.Value, depth int) bool {
	const maxLossDepth = 8
	switch kind := v.Kind(); {
	case !v.IsValid() || v.IsZero():
	case depth > maxLossDepth || kind == reflect.Interface || v.Type() == timeType:
		return true
	case kind == reflect.String:
		return !utf8.ValidString(v.String()) || strings.ContainsFunc(v.String(), func(r rune) bool { return !unicode.IsPrint(r) })
	case v.CanFloat():
		return math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) || v.Float() == 0
	case kind == reflect.Pointer:
		return v.Elem().IsZero() || isLossy(v.Elem(), depth+1)
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if isOmitted := !field.IsExported() || strings.Contains(string(field.Tag), `"-"`); isOmitted && !value.IsZero() || isLossy(value, depth+1) {
				return true
			}
		}
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		for key, element := range v.Seq2() {
			if isLossy(key, depth+1) || isLossy(element, depth+1) {
				return true
			}
		}
	}
	return false
}

// Receive returns the next value of a channel, and fails the case if none comes. The sender gets time to finish its work.
func (t *T) Receive[V any](channel <-chan V) (value V) {
	const timeout = 10 * time.Second
	if r := t.s.reproducer; r != nil {
		r.lines[len(r.lines)-1] = "<-" + r.lines[len(r.lines)-1]
	}
	ok := false
	select {
	case value, ok = <-channel:
	case <-time.After(timeout):
	}
	t.True(ok, "the channel delivers an element")
	time.Sleep(time.Nanosecond)
	return value
}
