package prop

import (
	"slices"

	"github.com/randgen/randgen/prop/engine"
)

// The ways in which the calls of a schedule overlap. Those from firstLockMode on stand for a LockMode.
const (
	blockingMode   = iota // only where they block
	preemptionMode        // where the probes of randgen test suspend them
	firstLockMode
	modeCount = firstLockMode + int(HandedOff) + 1
)

const (
	maxOverlappingCalls = 3 // each of their orders may be replayed
	maxScheduledCalls   = 9
	maxPreemptionPoint  = 12
	maxPrefixCalls      = 5000 // which each replay repeats
)

// generatePrefix makes the sequential calls of a case: a few at random, or as many as take the receiver to a limit.
func (c *concurrentCase) generatePrefix(m *machine, usable []*method) {
	const limitPercent, maxRandomCalls, biasedCallBudget = 30, 4, 70
	c.machine = m
	s, g := c.s, c.s.enumerator
	limit, choose := -1, s.nextDigit
	for i := range c.distances {
		if s.reachAim(aim{aimBranchDistance, uint64(i), c.distances[i].condition}) {
			limit = i
		}
	}
	c.callBudget = biasedCallBudget
	switch {
	case g != nil && g.aim.kind == aimBasics:
		g.enumerating = false
		c.callMethodPairs(usable)
	case limit >= 0:
		c.callBudget = maxPrefixCalls
	default:
		c.callRandomMethods(s.below(maxRandomCalls))
		if len(c.distances) > 0 && s.percent(limitPercent) {
			limit, choose = s.below(len(c.distances)), s.below
		}
	}
	if limit < 0 {
		return
	}
	toward := -sign(c.distances[limit].value)
	if c.fill = c.findMover(limit, toward); c.fill == nil {
		c.fill = c.probeMovers(limit, toward)
	}
	if c.fill != nil {
		c.drain = c.findMover(limit, -c.fill.statistics.effects[limit].direction())
		// With room for one more, two calls compete for it.
		(&fillDriver{m: c.machine, g: limit, fill: c.fill}).fillToLimit(1 - choose(2))
	}
}

// drawSchedule draws all arguments before any call starts, since generators read the receiver without its lock.
func (c *concurrentCase) drawSchedule(m *machine) {
	c.machine = m
	s := c.s
	methods := c.filterMethods(func(f *method) bool { return !f.disabled && f.weight > 0 && !c.hasTrait(f, sequentialTrait) })
	if len(methods) == 0 {
		return
	}
	s.reusePercent = max(s.reusePercent, 60) // calls conflict only if their keys agree
	c.mode = s.chooseIndex(modeCount, c.suggestMode(methods))
	overlapCount := 0
	if c.mode == blockingMode {
		c.drawCalls(maxScheduledCalls, c.suggestCalls(methods, 2+s.below(5)))
	} else {
		c.drawCalls(maxOverlappingCalls, c.suggestCalls(methods, oneOf(&s.rng, 2, 2, 3)))
		overlapCount = len(c.calls)
	}
	c.drawCalls(maxScheduledCalls, c.suggestObservers(methods))
	c.addToSchedule(overlapCount)
}

func (c *concurrentCase) suggestMode(methods []*method) int {
	s := c.s
	writeLocked := firstLockMode + int(WriteLocked)
	modes := []int{blockingMode, blockingMode, writeLocked}
	if slices.ContainsFunc(methods, func(f *method) bool { return c.hasTrait(f, preemptibleTrait) }) {
		modes = append(modes, writeLocked, firstLockMode+int(ReadLocked), firstLockMode+int(HandedOff))
		if g := s.enumerator; g != nil && c.hasTrait(c.fill, preemptibleTrait) {
			if mode := [...]int{firstLockMode + int(HandedOff), writeLocked}[s.nextDigit(2)]; g.sample == 0 {
				return mode
			}
		}
	}
	if engine.CanPreempt && s.percent(60) {
		return preemptionMode
	}
	return oneOf(&s.rng, modes...)
}

// suggestCalls returns count methods that are likely to conflict. A nil one stands for a cancellation.
func (c *concurrentCase) suggestCalls(methods []*method, count int) (suggested []*method) {
	const cancellationPercent, repeatPercent = 40, 25
	s := c.s
	if g := s.enumerator; g != nil && g.sample < 2 && slices.Contains(methods, c.fill) {
		return []*method{c.fill, c.fill}
	}
	var candidates []*method
	for _, f := range methods {
		weight := 1
		if !f.query && !f.last {
			weight = 3
		}
		if f == c.fill || f == c.drain || c.mode != blockingMode && c.hasTrait(f, preemptibleTrait) {
			weight += len(methods)
		}
		candidates = append(candidates, slices.Repeat([]*method{f}, weight)...)
	}
	if f := oneOf(&s.rng, candidates...); c.mode == blockingMode && takesContext(f) && s.percent(cancellationPercent) {
		// A waiter that leaves must pass its turn on, to an earlier call or to a later one.
		return append(slices.Repeat([]*method{f}, 1+s.below(3)), nil, oneOf(&s.rng, candidates...), f)
	}
	for i := range count {
		if i > 0 && s.percent(repeatPercent) {
			suggested = append(suggested, oneOf(&s.rng, suggested...))
		} else {
			suggested = append(suggested, oneOf(&s.rng, candidates...))
		}
	}
	return suggested
}

func takesContext(f *method) bool {
	return f != nil && slices.Contains(slices.Collect(f.fn.Type().Ins()), contextType)
}

// suggestObservers returns the methods that show the state which overlapping calls have left.
func (c *concurrentCase) suggestObservers(methods []*method) (suggested []*method) {
	const maxQueryCount = 4
	if c.mode == blockingMode {
		return nil
	}
	start := c.s.below(len(methods))
	for _, f := range slices.Concat(methods[start:], methods[:start]) {
		if f.query && len(suggested) < maxQueryCount {
			suggested = append(suggested, f)
		}
	}
	return append(suggested, c.suggestCalls(methods, c.s.below(3))...)
}

// drawCalls draws a list of calls, until the schedule has maxCount.
func (c *concurrentCase) drawCalls(maxCount int, suggested []*method) {
	s, cancellation := c.s, len(c.methods)+1
	for i := 0; ; i++ {
		start, next := len(s.currentChoices()), 0
		if i < len(suggested) && suggested[i] == nil {
			next = cancellation
		} else if i < len(suggested) {
			next = slices.Index(c.methods, suggested[i]) + 1
		}
		if next = s.chooseIndex(cancellation+1, next); next == 0 {
			return
		}
		call := new(concurrentCall)
		if next == cancellation {
			call.cancelled = s.chooseIndex(maxScheduledCalls+1, 1+s.below(max(len(c.calls), 1)))
		} else {
			c.drawCall(call, c.methods[next-1])
		}
		s.endSpan(start, -1)
		if c.mode != preemptionMode || maxCount != maxOverlappingCalls {
			call.preemptionPoint = 0
		}
		if len(c.calls) < maxCount && c.canAppend(call) {
			c.calls = append(c.calls, call)
		}
	}
}

func (c *concurrentCase) drawCall(call *concurrentCall, f *method) {
	const samePercent, simplePercent = 40, 25
	s, suggestedPoint := c.s, 0
	if c.mode == preemptionMode && (len(c.calls) == 0 || s.percent(30)) {
		suggestedPoint = 1 + s.below(oneOf(&s.rng, 3, 6, maxPreemptionPoint))
	}
	call.method, call.preemptionPoint = f, s.chooseIndex(maxPreemptionPoint+1, suggestedPoint)
	// An argument that two goroutines share would be the test's own data race.
	s.reusable = nil
	isFresh := s.isFresh()
	if i := slices.IndexFunc(c.calls, func(earlier *concurrentCall) bool { return earlier.method == f }); isFresh && i >= 0 && s.percent(samePercent) {
		s.queued = c.calls[i].choices
	}
	start := len(s.currentChoices())
	call.args = slices.Clone(c.drawArguments(f, &repetition{}, 0, isFresh && !s.tinyIntegers && s.percent(simplePercent)))
	call.choices = slices.Clone(s.currentChoices()[start:])
	if isFresh {
		s.queued = nil
	}
}

// canAppend reports whether call may be the next. As in a sequence, only queries start after a method like Close.
func (c *concurrentCase) canAppend(call *concurrentCall) bool {
	if call.method == nil {
		return call.cancelled > 0 && call.cancelled <= len(c.calls) && takesContext(c.calls[call.cancelled-1].method)
	}
	isClosed := slices.ContainsFunc(c.calls, func(earlier *concurrentCall) bool { return earlier.method != nil && earlier.last })
	return call.args != nil && !call.disabled && !c.hasTrait(call.method, sequentialTrait) && (call.query || !isClosed)
}
