package prop

import (
	"fmt"
	"reflect"
)

// This file runs the iterators and closures that the code under test returns.

// The most rows that a sequence takes from one iterator, which may be infinite, and the most calls of one closure.
const (
	maxQueryRows    = 200
	maxDrainedRows  = 2000
	maxClosureCalls = 40
)

// A rowLimit ends the use of a lazy result.
type rowLimit struct {
	count       int // of rows or calls; zero for as many as there are
	choiceIndex int // of count
	// isReached, unless nil, stops an iterator at a limit of the receiver. That is recorded as a plain count.
	isReached func() bool
}

// classifyLazyResult reports whether the first result of a function of type t is an iterator, or a closure without parameters.
// Nothing is known about the preconditions of a closure that has parameters.
func classifyLazyResult(t reflect.Type) (isIterator, isClosure bool) {
	if t.NumOut() == 0 || t.Out(0).Kind() != reflect.Func {
		return false, false
	}
	_, isIterator = yieldOf(t.Out(0))
	return isIterator, t.Out(0).NumIn() == 0
}

// shouldConsume reports whether the result of f is run. A model does not expect it to change the receiver.
func (m *machine) shouldConsume(f *method) bool {
	isHarmless := len(m.hooks.on) == 0 || f.query && f.returnsIterator
	return (f.returnsIterator || f.returnsClosure) && isHarmless && !f.hook.IsValid() && m.s.observer == nil && !m.returnsReceiver(f)
}

// drawRowLimit draws where the use of the result of f ends.
func (m *machine) drawRowLimit(f *method) (limit rowLimit) {
	s := m.s
	suggested := oneOf(&s.rng, 0, 0, 1, 1+s.below(4), 1+s.below(1+min(m.calls, maxQueryRows)))
	switch {
	case !s.isFresh() || s.unrecorded || f.query || !f.returnsIterator:
	case m.plannedStop != nil:
		limit, suggested = *m.plannedStop, m.plannedStop.count
	case len(m.distances) > 0 && s.percent(40):
		limit.isReached, suggested = m.distances[s.below(len(m.distances))].newValueTest(oneOf(&s.rng, 0, 0, 1, -1)), 0
	}
	limit.choiceIndex = len(s.currentChoices())
	limit.count = s.chooseIndex(maxDrainedRows+1, suggested)
	return limit
}

// newValueTest returns a function that reports whether the branch distance now has the value. It leaves g unchanged for the statistics.
func (g branchDistance) newValueTest(value int) func() bool {
	return func() bool {
		g.read()
		return g.value == value
	}
}

// consume runs the iterator or the closure that f has returned, which the reproducer has in the variable name.
func (m *machine) consume(f *method, result reflect.Value, name string) {
	if f.returnsClosure {
		m.callClosure(result, name, min(f.rowLimit.count, maxClosureCalls))
		return
	}
	s, limit, rowCount := m.s, f.rowLimit, 0
	if limit.count == 0 {
		if limit.count = maxDrainedRows; f.query {
			limit.count = maxQueryRows
		}
	}
	if s.reproducer != nil {
		s.reproducer.recordStatement(fmt.Sprintf("prop.Range(%s, %d)", name, limit.count))
	}
	s.runTarget(func() {
		rangeWhile(result.Interface(), func([]reflect.Value) bool {
			s.addCallbackWork(1)
			if rowCount++; limit.isReached != nil && limit.isReached() {
				s.setChoice(limit.choiceIndex, uint64(rowCount))
				return false
			}
			return rowCount < limit.count
		})
	})
}

// callClosure calls a closure once, since one such as unlock must not be called again.
// One whose last result says whether there is another value is called until it fails, or count times.
func (m *machine) callClosure(closure reflect.Value, name string, count int) {
	t := closure.Type()
	if t.NumOut() < 2 || t.Out(t.NumOut()-1).Kind() != reflect.Bool && t.Out(t.NumOut()-1) != errorType {
		count = 1
	} else if count == 0 {
		count = maxClosureCalls
	}
	for more := true; more && count > 0; count-- {
		m.s.reproducer.recordStatement(name + "()")
		m.s.runTarget(func() {
			results := closure.Call(nil)
			more = len(results) > 0 && succeeded(results)
		})
	}
}

// callAimedIterator makes the directed cases of an iterator that changes the receiver. It fills the receiver, and stops the iterator
// where a power of two of the elements is left, since buffers shrink to those, or at a limit. It reports whether this is such a case.
func (m *machine) callAimedIterator(usable []*method) bool {
	s := m.s
	var aimed *method
	for _, f := range usable {
		if f.returnsIterator && !f.query && m.shouldConsume(f) && s.reachAim(aim{kind: aimIterator, condition: f.name}) {
			aimed = f
		}
	}
	if aimed == nil {
		return false
	}
	limit := s.nextDigit(1 + len(m.distances))
	remainder := [...]int{16, 8, 32, 4, 64}[s.nextDigit(5)]
	fill, drain := m.findFillAndDrain()
	fillCount := m.callDistinct(fill, remainder*oneOf(&s.rng, 2, 4)+1)
	m.plannedStop = &rowLimit{count: max(fillCount-remainder, 1)}
	if limit > 0 {
		m.plannedStop = &rowLimit{isReached: m.distances[limit-1].newValueTest(0)}
	}
	m.callOnce(aimed)
	m.plannedStop = nil
	if s.enumerator.sample%2 == 1 {
		m.callOnce(drain)
	}
	m.callOnce(fill)
	m.callOtherMethods(aimed)
	return true
}

// findFillAndDrain returns a method that probably adds an element, and one that probably removes one. Either may be nil.
func (m *machine) findFillAndDrain() (fill, drain *method) {
	start := m.s.below(max(len(m.distances), 1))
	for i := range m.distances {
		g := (start + i) % len(m.distances)
		fill, drain = m.findMover(g, 1), m.findMover(g, -1)
		if fill != nil && fill.fn.Type().NumIn() == 1 {
			fill, drain = drain, fill
		}
		if fill != nil && fill.fn.Type().NumIn() > 1 {
			return fill, drain
		}
	}
	return m.chooseFillMethod(), nil
}

// CheckIterator fails the case if [VerifyIterator] returns an error.
func (t *T) CheckIterator(newIterator func() any) { t.reportIteration(VerifyIterator(newIterator)) }

// CheckCallback fails the case if [VerifyCallback] returns an error.
func (t *T) CheckCallback(iterate any) { t.reportIteration(VerifyCallback(iterate)) }

func (t *T) reportIteration(rowCount int, err error) {
	t.s.addCallbackWork(rowCount)
	if err != nil {
		t.Fatalf("%v", err)
	}
}
