package prop

import (
	"math/bits"
	"reflect"
	"slices"
)

// This file suggests call sequences. Only the steps that it takes are
// recorded, so a replay needs none of it.

// Plans end early if their calls are so costly that they have done this much work.
const (
	shortWork = 30_000
	longWork  = 1_000_000 // for the first sample of a directed case
)

// generateCalls makes the calls of a case that has no queued choices for them.
func (m *machine) generateCalls() {
	s := m.s
	usable := m.listUsable()
	if len(usable) == 0 {
		return
	}
	m.callBudget, m.costDeadline = 20+s.size*s.size/8, s.cost()+shortWork
	if s.enumerator != nil && s.enumerator.aim.kind == aimText {
		m.callParser()
		return
	}
	if m.watch == nil || usable[0].statistics == nil {
		m.generateArgumentCalls()
		return
	}
	if s.concurrentCase != nil {
		s.concurrentCase.generatePrefix(m, usable)
		return
	}
	g := s.enumerator
	if g != nil {
		m.callBudget = 5000
		if g.sample == 0 {
			m.callBudget, m.costDeadline = 3*maxCalls, s.cost()+longWork
		}
	}
	aimed := -1
	for i := range m.distances {
		if s.reachAim(aim{aimBranchDistance, uint64(i), m.distances[i].condition}) {
			aimed = i
		}
	}
	if m.callAimedIterator(usable) || m.callAroundAdvance() || m.fillSegment() {
		return
	}
	if g != nil && g.aim.kind == aimBasics {
		g.enumerating = false
		m.callMethodPairs(usable)
	} else if aimed >= 0 {
		m.approachLimit(aimed, s.nextDigit)
	} else if pending := s.takePending(func(pending *pendingConstant) bool { return !pending.flags }); pending != nil {
		m.applyPendingConstant(pending, usable)
	} else if !m.callAimedMethod() {
		m.generateBiasedCalls()
	}
}

// generateArgumentCalls makes the few calls of a value that is an input of something else.
func (m *machine) generateArgumentCalls() {
	const callBudget, longPercent, maxLongCount = 12, 4, 150
	s := m.s
	m.callBudget = callBudget
	if m.callAimedSuccessor() {
		return
	}
	m.callAimedMethod()
	// An argument gets calls of its own, but not the arguments of those, or values would grow without end.
	if s.argumentDepth > 1 || !s.percent(70) {
		return
	}
	if s.machines == 1 && s.enumerator == nil && s.size > callBudget && s.percent(longPercent) { // enough elements to split a node or grow a table
		if f := m.chooseFillMethod(); f != nil {
			count := callBudget + s.below(oneOf(&s.rng, maxLongCount/4, maxLongCount))
			m.callBudget += count
			m.runPlan(plan{method: f, count: count, mode: s.suggestMode()})
		}
	}
	m.callRandomMethods(s.below(2 + min(s.size, 6)))
}

// chooseFillMethod returns a random method that changes the receiver in place and takes an argument, or nil.
func (m *machine) chooseFillMethod() *method {
	methods := slices.DeleteFunc(m.listMutators(), func(f *method) bool { return f.fn.Type().NumIn() == 1 || m.returnsReceiver(f) })
	if len(methods) == 0 {
		return nil
	}
	return oneOf(&m.s.rng, methods...)
}

func (m *machine) listUsable() []*method {
	return m.filterMethods(func(f *method) bool { return !f.disabled && !f.last && f.weight > 0 })
}

// runPlan makes a repetition of calls, within the call budget, unless shouldAvoid rejects the method.
func (m *machine) runPlan(p plan) int {
	if m.s.execution.UsesFiles() {
		p.count = min(p.count, maxFileCalls-m.calls)
	}
	if p.method == nil || min(p.count, m.callBudget) <= 0 || m.s.cost() > m.costDeadline || m.shouldAvoid(p.method) {
		return 0
	}
	p.count = min(p.count, m.callBudget)
	calls, _ := m.runStep(p)
	m.callBudget -= calls
	return calls
}

func (m *machine) callOnce(f *method) { m.runPlan(plan{method: f, count: 1}) }

// callDistinct makes n calls whose arguments count up from the simplest.
func (m *machine) callDistinct(f *method, n int) int {
	return m.runPlan(plan{method: f, count: n, mode: modeCounting, simple: true})
}

// callMethodPairs shows what each method does after a few calls of each other method.
func (m *machine) callMethodPairs(usable []*method) {
	first := m.s.nextDigit(len(usable))
	m.callOnce(usable[first])
	for i := range min(len(usable), 12) {
		m.callDistinct(usable[first], 3)
		m.callDistinct(usable[(first+1+i+12*m.s.enumerator.sample)%len(usable)], 2)
	}
}

// callAimedMethod calls the method whose generator has the case's aim, if there is
// one. Only one machine does, or those that make its arguments would without end.
func (m *machine) callAimedMethod() bool {
	s := m.s
	if s.enumerator == nil || s.enumerator.reached || s.enumerator.methodCalled {
		return false
	}
	f := m.findMethod(s.searchState.methods[s.enumerator.aim])
	if f.disabled || f.last {
		return false
	}
	s.enumerator.methodCalled = true
	m.callRandomMethods(s.below(1 + 3*s.enumerator.sample))
	m.runStep(plan{method: f, count: min(oneOf(&s.rng, 1, 1, 3, 40), max(m.callBudget, 1))})
	m.callRandomMethods(2 + s.below(6))
	return true
}

// applyPendingConstant uses the constant as a number of calls, or as one argument of many consecutive calls.
func (m *machine) applyPendingConstant(pending *pendingConstant, usable []*method) {
	s := m.s
	f := usable[s.nextDigit(len(usable))]
	n, isCount := pending.asCount(maxCalls - 1)
	if pending.limits {
		n, isCount = 256, true
	}
	if !isCount || f.query || s.nextDigit(2) == 1 {
		m.callRandomMethods(s.below(1 + 2*s.enumerator.sample))
		if f.fn.Type().NumIn() > 1 {
			s.enumerator.pending = pending
			count := oneOf(&s.rng, 20, 70, 300)
			if isCount && n >= 256 { // it may be the length of an argument
				count = 2
			}
			m.runStep(plan{method: f, count: count})
			s.enumerator.pending = nil
			m.callOnce(f)
		}
		m.callRandomMethods(4)
		return
	}
	if f.fn.Type().NumIn() > 1 && s.nextDigit(2) == 1 { // in no order, and far enough to meet the limit in many states
		m.runPlan(plan{method: f, count: min(64*n, 3000), mode: s.next() | 6})
		m.callRandomMethods(4)
		return
	}
	if mutators := m.listMutators(); n <= 1100 && len(mutators) > 1 && s.nextDigit(2) == 1 {
		m.alternateCalls(f, mutators[s.nextDigit(len(mutators))], n+3)
		return
	}
	filled := m.callDistinct(f, n+s.nextOffset())
	if mutators := m.listMutators(); s.nextDigit(2) == 0 {
		m.callRandomMethods(6)
	} else if other := mutators[s.nextDigit(len(mutators))]; other != f {
		m.callDistinct(other, filled+1)
	}
}

// alternateCalls calls f and then undo n times, passing on what f returned or was given.
func (m *machine) alternateCalls(f, undo *method, n int) {
	for i := 0; i < n && f != undo; i++ {
		m.runPlan(plan{method: f, count: 1, simple: true})
		if m.s.reuseResult = true; f.fn.Type().NumOut() == 0 || !isScalar(f.fn.Type().Out(0)) || f.fn.Type().Out(0).Kind() == reflect.Bool {
			m.s.reuseResult = false
		}
		m.runPlan(plan{method: undo, count: 1, simple: !m.s.reuseResult})
		m.s.reuseResult = false
	}
}

func (m *machine) listMutators() []*method {
	return slices.DeleteFunc(m.listUsable(), func(f *method) bool { return f.query })
}

// generateBiasedCalls makes a biased sequence: perhaps a phase at a limit, and calls at random.
func (m *machine) generateBiasedCalls() {
	s := m.s
	chance := 25
	if g := s.enumerator; g != nil { // at a constructor's aim, which is often a capacity
		if g.sample == 0 && g.aim.kind != aimLimits && m.fillNewCapacity() {
			return
		}
		m.callBudget, chance = 2500, 50
	}
	if len(m.distances) > 0 && !s.uniform && s.percent(chance) {
		m.callRandomMethods(s.below(2) * s.below(6))
		m.approachLimit(s.below(len(m.distances)), s.below)
	}
	m.callRandomMethods(1 + s.below(oneOf(&s.rng, 6, 6+s.size/3)))
	if m.isCostly { // few sequences run, so each must be long
		const rounds, steps = 5, 20
		m.callBudget += 2 * rounds * steps
		for range rounds {
			m.callRandomMethods(steps)
		}
	}
}

// fillNewCapacity overfills and drains the receiver, if an aim has given it a capacity
// of a size that no case has filled yet. It reports whether it did.
func (m *machine) fillNewCapacity() bool {
	for g := range m.distances {
		value := m.distances[g].value
		distance := max(value, -value)
		size := [2]int{g, bits.Len(uint(distance - 1))}
		if distance < 256 || distance > maxCalls/2 || m.s.searchState.filled[size] || m.findMover(g, -sign(value)) == nil {
			continue
		}
		m.s.searchState.filled[size] = true
		m.approachLimit(g, func(int) int { return 0 })
		return true
	}
	return false
}

// callRandomMethods makes n steps with new random weights: some methods are disabled, and the rest are weighted.
func (m *machine) callRandomMethods(n int) {
	if n == 0 {
		return
	}
	s, usable := m.s, m.listUsable()
	weights, total := make([]int, len(usable)), 0
	swarm := !s.uniform && s.percent(60)
	for i, f := range usable {
		if weights[i] = f.weight; swarm {
			weights[i] *= oneOf(&s.rng, 0, 0, 1, 1, 2, 6)
		}
		if m.watch == nil && f.query { // it adds nothing to an argument
			weights[i] /= 4
		}
		total += weights[i]
	}
	for range n {
		p := plan{method: oneOf(&s.rng, usable...), count: 1}
		for i, left := 0, s.below(max(total, 1)); total > 0 && left >= 0; i++ {
			p.method, left = usable[i], left-weights[i]
		}
		if !s.uniform && !p.method.query && s.percent(12) {
			p.count, p.mode, p.simple = 2+s.below(4), s.suggestMode(), s.percent(30)
			if s.percent(25) {
				p.count = s.suggestListLength()
			}
		}
		m.runPlan(p)
	}
}
