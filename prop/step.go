package prop

import (
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strings"
)

// This file makes the calls of a machine, in repetitions of one method.

// A plan is the suggestion for the next repetition of calls.
type plan struct {
	method *method
	count  int
	mode   uint64
	simple bool        // the unit's arguments are the simplest, so that runs agree on keys
	until  func() bool // ends the repetition early; it is recorded as a plain count
}

// runStep makes one repetition of calls: a method, a count, a mode and a unit of
// arguments. It returns the number of calls, and whether the sequence goes on.
func (m *machine) runStep(p plan) (calls int, more bool) {
	s := m.s
	start, planned := len(s.currentChoices()), s.isFresh()
	i := s.chooseIndex(len(m.methods)+1, slices.Index(m.methods, p.method)+1)
	if i == 0 {
		return 0, false
	}
	f := m.methods[i-1]
	if f.name == sleepStep {
		m.advanceClock(f, start)
		return 1, true
	}
	if f.name == reopenStep {
		s.endSpan(start, -1)
		m.reopen()
		return 1, true
	}
	if f.name == reloadStep {
		s.endSpan(start, -1)
		m.reload()
		return 1, true
	}
	count := s.chooseIndex(maxCalls+1, min(p.count, maxCalls))
	r := repetition{mode: s.choose(math.MaxUint64, p.mode)}
	if f.disabled || f.last {
		return 0, true
	}
	checked := true
	for skipped := 0; calls < count && skipped < 16; {
		expectedPanicCount, reusableCount := len(s.expectedPanics), len(s.reusable)
		if !s.unrecorded {
			s.setChoice(start+1, uint64(calls+1)) // a failure leaves the count that it took
		}
		args := m.drawArguments(f, &r, calls, p.simple)
		if s.reusable = s.reusable[:reusableCount]; calls == 0 {
			s.endSpan(start, start+1)
		}
		if calls++; args == nil {
			skipped++
		} else {
			skipped = 0
			moved := m.call(f, args, calls == 1 && r.mode == modeSame)
			if checked = m.isCheckDue(calls, moved); checked {
				m.runAfterHooks()
			}
		}
		s.expectedPanics = s.expectedPanics[:expectedPanicCount]
		if p.until != nil && p.until() || planned && (m.mayBlock(f) || s.cost() > m.costDeadline) {
			break
		}
	}
	s.recordNearbyHints(int64(calls))
	if !checked {
		m.runAfterHooks()
	}
	return calls, true
}

// drawArguments returns the arguments of call i of a repetition, or nil if they were discarded.
func (m *machine) drawArguments(f *method, r *repetition, i int, simple bool) (args []reflect.Value) {
	s := m.s
	if f.args == nil {
		f.args = make([]reflect.Value, f.fn.Type().NumIn())
	}
	isLazy := f.returnsIterator || f.returnsClosure
	if len(f.args) == 1 && !f.gen.IsValid() && !isLazy {
		f.args[0] = adapt(m.receiver, f.fn.Type().In(0))
		return f.args
	}
	if simple && s.random {
		s.random = false
		defer func() { s.random = true }()
	}
	snapshot := s.reproducer.snapshotFields(m.receiver)
	draw := func() {
		if s.drawArguments(&f.function, m.receiver, f.args); isLazy {
			f.rowLimit = m.drawRowLimit(f)
		}
	}
	if s.tryDraw(func() { s.drawRepeated(r, i, draw) }) {
		args = f.args
	}
	s.reproducer.recordChanges(m.name, m.receiver, snapshot)
	return args
}

// call calls a method, and reports whether that took a branch distance to near zero.
// If keep is set, a handle that it returns may be an argument later.
func (m *machine) call(f *method, args []reflect.Value, keep bool) bool {
	s, t := m.s, f.fn.Type()
	next := m.returnsReceiver(f) && m.followsResult(f)
	keep = keep && t.NumOut() > 0 && !f.hook.IsValid() && isHandle(t.Out(0)) && baseType(t.Out(0)) != baseType(m.receiver.Type()) && len(s.reusable) < 64
	consumes := m.shouldConsume(f)
	result := m.recordCall(f, args, next, keep || consumes)

	if m.watch != nil {
		s.lastCall = lastCall{m, f}
	}
	fn := f.fn
	if f.hook.IsValid() {
		fn, args = f.hook, args[1:1+f.hook.Type().NumIn()]
		for i, arg := range args {
			args[i] = adapt(arg, fn.Type().In(i))
		}
	}
	results := m.countOutcome(f, func() []reflect.Value {
		results := s.invoke(function{f.name, fn, f.gen, f.id}, args, true)
		if consumes && succeeded(results) {
			m.consume(f, results[0], result.name)
		}
		return results
	})
	m.calls++
	m.updateHandles(f, results)
	m.hooks.reopening.recordCall(args[len(args)-min(len(args), t.NumIn()-1):], results)
	switch {
	case next && m.replaceReceiver(results):
		m.variable = result
	case next:
		s.reproducer.dropStatement()
		m.recordCall(f, args, false, false)
	case keep && succeeded(results):
		s.reusable = append(s.reusable, copyAddressable(results[0]))
		s.reproducer.bindName(results[0], result.name)
	}
	for _, v := range results {
		switch {
		case v.CanInt() || v.CanUint():
			s.ints = remember(s.ints, intBits(v))
		case v.CanFloat():
			s.floats = remember(s.floats, v.Float())
		case isText(v.Type()) && v.Len() <= maxRemembered:
			s.texts = remember(s.texts, textOf(v))
		}
	}
	return m.updateDistances(f.statistics)
}

// recordCall adds a call to the report, and returns the variable of its result if that is kept.
func (m *machine) recordCall(f *method, args []reflect.Value, next, keep bool) (result variable) {
	r, t := m.s.reproducer, f.fn.Type()
	if r == nil {
		return m.variable
	}
	line := r.formatCall(m.name+"."+f.selector, t, args, 1)
	if next {
		var assignment string
		assignment, result = m.formatReplacement(t)
		line = assignment + line
	} else if keep {
		result.name = r.newName(t.Out(0))
		line = markOptional(formatAssignment(result.name, ":=", t)) + line
	}
	r.recordStatement(line)
	near := ""
	for index := range m.distances {
		g := &m.distances[index]
		g.hasBeenFar = g.hasBeenFar || g.failedReadCount == 0 && (g.value > 1 || g.value < -1)
		if !g.hasBeenFar && !strings.HasSuffix(g.condition, "."+f.name) {
			continue // the receiver starts at this limit of another method
		}
		if g.value == 0 || near == "" && (g.value == 1 || g.value == -1) {
			if near = g.condition; g.value == 0 {
				break
			}
		}
	}
	if m.watch != nil {
		r.nearestLimit = near
	}
	return result
}

// isCheckDue reports whether the After hooks, which may cost O(n), run after call n of a repetition.
func (m *machine) isCheckDue(n int, nearLimit bool) bool {
	nearPower := func(n int) bool {
		return bits.OnesCount(uint(n-1)) == 1 || bits.OnesCount(uint(n)) == 1 || bits.OnesCount(uint(n+1)) == 1
	}
	return n <= 16 || m.calls <= 64 || nearLimit || nearPower(n) || nearPower(m.calls)
}

func (m *machine) runAfterHooks() {
	for _, after := range m.hooks.after {
		m.s.spend(m.calls / 64)
		m.s.runTarget(after)
	}
}
