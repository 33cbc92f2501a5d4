package prop

import (
	"math"
	"reflect"
	"slices"
)

// sequenceStrategies lists the call sequences at a limit, the most effective first. Their order determines the cases of a seed.
var sequenceStrategies = [...]func(*fillDriver){
	(*fillDriver).fillAndDrain, (*fillDriver).refillFromHalf, (*fillDriver).callOtherAtLimit,
	(*fillDriver).jumpToLimit, (*fillDriver).growRepeatedly, (*fillDriver).callOtherBesideLimit,
	(*fillDriver).drainBackToLimit, (*fillDriver).refillFromEdge, (*fillDriver).callAllAboveLimit,
}

// approachLimit takes branch distance g to zero with the strategy that choose selects.
func (m *machine) approachLimit(g int, choose func(n int) int) {
	toward := -sign(m.distances[g].value)
	fill := m.findMover(g, toward)
	if fill == nil {
		fill = m.probeMovers(g, toward)
	}
	if fill == nil {
		m.reachWithoutMover(g, choose)
		m.callRandomMethods(4)
		return
	}
	drain := m.findMover(g, -fill.statistics.effects[g].direction())
	for h := 0; drain == nil && h < len(m.distances); h++ {
		if d := fill.statistics.effects[h].direction(); d != 0 {
			drain = m.findMover(h, -d)
		}
	}
	driver := &fillDriver{m: m, g: g, choose: choose, usable: m.listUsable(), fill: fill, drain: drain}
	sequenceStrategies[choose(len(sequenceStrategies))](driver)
}

func (m *machine) reachWithoutMover(g int, choose func(n int) int) {
	if choose(2) == 0 {
		m.insertAndRemove(g, choose)
	} else {
		m.passDistance(g, choose)
	}
}

func (c *fillDriver) fillAndDrain() {
	c.fillToLimit(0)
	c.fillPastLimit()
	c.drainAll()
}

// refillFromHalf drains half of the elements and refills, so that ring-buffer indexes wrap around.
func (c *fillDriver) refillFromHalf() {
	c.fillToLimit(0)
	c.callDrain(c.fillCount / 2)
	c.fillAndDrain()
}

// refillFromEdge drains one element, all but one or all, and refills.
func (c *fillDriver) refillFromEdge() {
	c.fillToLimit(0)
	c.callDrain([]int{1, c.fillCount - 1, c.fillCount}[c.choose(3)])
	c.fillAndDrain()
}

func (c *fillDriver) callOtherAtLimit() {
	other := c.usable[c.choose(len(c.usable))]
	c.fillToLimit(0)
	c.callAtLimit(other)
}

func (c *fillDriver) callOtherBesideLimit() {
	margin := c.choose(2)
	other := c.usable[c.choose(len(c.usable))]
	c.fillToLimit(margin)
	if margin == 0 {
		c.callFill(1, nil)
	}
	c.callAtLimit(other)
}

func (c *fillDriver) jumpToLimit() {
	c.m.reachWithoutMover(c.g, c.choose)
	c.callAtLimit(oneOf(&c.m.s.rng, c.usable...))
}

// growRepeatedly passes a limit that moves, such as the capacity of a growing buffer, several times.
func (c *fillDriver) growRepeatedly() {
	wrapped := c.choose(2) == 1
	c.m.callBudget = min(c.m.callBudget, 12000)
	for i := 0; i < 12 && c.fillCount < 3000 && (c.fillToLimit(0) || i == 0); i++ {
		if wrapped {
			c.callDrain(1 + c.m.s.below(c.fillCount/2+1))
			c.fillToLimit(0)
		}
		c.fillPastLimit()
	}
	c.drainAll()
}

// drainBackToLimit fills past the limit, and drains until a chosen branch distance reaches zero.
func (c *fillDriver) drainBackToLimit() {
	m := c.m
	target := &m.distances[(c.g+c.choose(len(m.distances)))%len(m.distances)]
	other := c.usable[c.choose(len(c.usable))]
	c.fillToLimit(0)
	c.fillPastLimit()
	c.callFill(m.s.below(2)*m.s.below(c.fillCount+2), nil)
	start := target.value
	isAtLimit := func() bool { return target.value == 0 || sign(target.value) == -sign(start) }
	m.runPlan(plan{method: c.drain, count: c.fillCount, mode: modeCounting, simple: true, until: isAtLimit})
	c.callAtLimit(other)
}

// callAllAboveLimit calls every other method just above the limit, since one call may enable the next.
func (c *fillDriver) callAllAboveLimit() {
	c.choose(8) // makes the enumerator try eight random orders
	c.fillToLimit(0)
	c.callFill(1, nil)
	c.m.callOtherMethods(c.fill)
}

// callOtherMethods calls the methods other than except twice over, in a random order that ends with the queries.
func (m *machine) callOtherMethods(except *method) {
	mutators := slices.DeleteFunc(m.listMutators(), func(f *method) bool { return f == except })
	for i := range mutators {
		j := m.s.below(i + 1)
		mutators[i], mutators[j] = mutators[j], mutators[i]
	}
	queries := slices.DeleteFunc(m.listUsable(), func(f *method) bool { return !f.query })
	m.callBudget += 40
	for _, f := range slices.Concat(mutators, queries, mutators, queries) {
		m.callOnce(f)
	}
}

// insertAndRemove takes branch distance g to zero with a method that needs another to have been
// called first, with the same arguments, as a removal does.
func (m *machine) insertAndRemove(g int, choose func(n int) int) {
	mutators, distance := m.listMutators(), max(m.distances[g].value, -m.distances[g].value)
	if len(mutators) < 2 || distance < 2 || 2*distance > m.callBudget {
		return
	}
	i := choose(len(mutators))
	m.callDistinct(mutators[i], distance+1+m.s.below(4))
	m.callDistinct(mutators[(i+1+choose(len(mutators)-1))%len(mutators)], distance)
}

// callQueries calls each query that takes arguments a few times. That costs little beside reaching a limit.
func (m *machine) callQueries() {
	for _, f := range m.listUsable() {
		for i := 0; i < 6 && f.query && f.fn.Type().NumIn() > 1; i++ {
			m.callBudget++
			m.callOnce(f)
		}
	}
}

// passDistance makes one call with branch distance g as an argument, or as its length.
func (m *machine) passDistance(g int, choose func(n int) int) {
	candidates := slices.DeleteFunc(m.listMutators(), func(f *method) bool { return f.fn.Type().NumIn() == 1 })
	enumerator := m.s.enumerator
	if enumerator == nil || len(candidates) == 0 {
		return
	}
	f := candidates[choose(len(candidates))]
	m.callRandomMethods(enumerator.sample % 2)
	distance := int64(m.distances[g].value)
	enumerator.pending = &pendingConstant{constant: constant{kind: reflect.Int, n: max(distance, -distance)}}
	m.callOnce(f)
	enumerator.pending = nil
}

// findMover returns a method known to move branch distance g in a direction, or in any if that is zero.
func (m *machine) findMover(g, direction int) *method {
	var movers []*method
	most := 0
	for _, f := range m.listMutators() {
		if e := f.statistics.effects[g]; e.direction() != 0 && (direction == 0 || e.direction() == direction) {
			movers, most = append(movers, f), max(most, e.up+e.down)
		}
	}
	if len(movers) == 0 {
		return nil
	}
	if m.s.size > 0 {
		return oneOf(&m.s.rng, movers...)
	}
	// The first sample takes the most reliable, rather than one like Reset that moves it now and then.
	return movers[slices.IndexFunc(movers, func(f *method) bool { return f.statistics.effects[g].up+f.statistics.effects[g].down == most })]
}

// probeMovers gives each method one long repetition to move branch distance g, and returns the
// first that moves it in a direction, or in any if that is zero.
func (m *machine) probeMovers(g, direction int) *method {
	mutators := m.listMutators()
	for _, f := range mutators {
		e, start := &f.statistics.effects[g], m.distances[g].value
		if e.tried || e.direction() != 0 || m.callBudget < 1100 {
			continue
		}
		e.tried = true
		maxCallCount := min(max(20000/(len(mutators)*len(m.distances)), 40), 1100)
		calls := m.runPlan(plan{method: f, count: maxCallCount, mode: modeCounting, simple: true,
			until: func() bool { return m.distances[g].value != start }})
		if m.distances[g].value != start && e.direction() != -direction {
			e.maxCallsPerChange = max(e.maxCallsPerChange, calls)
			return f
		}
	}
	return nil
}

// A fillDriver fills a receiver with one method and drains it with another.
type fillDriver struct {
	m               *machine
	g               int // the index of the branch distance
	choose          func(n int) int
	usable          []*method
	fill, drain     *method
	fillCount       int // calls of fill, less those of drain
	repetitionCount int
}

// callFill makes up to n calls of fill, with arguments that earlier repetitions did not have.
func (c *fillDriver) callFill(n int, until func() bool) {
	s := c.m.s
	p := plan{method: c.fill, count: n, mode: modeCounting, simple: true, until: until}
	if c.repetitionCount++; c.repetitionCount > 1 || s.size > 0 && s.percent(25) {
		outer := s.bias
		s.uniform, s.size, p.simple = true, 10, false
		defer func() { s.uniform, s.size = outer.uniform, outer.size }()
	}
	c.fillCount += c.m.runPlan(p)
}

func (c *fillDriver) callDrain(n int) { c.fillCount = max(c.fillCount-c.m.callDistinct(c.drain, n), 0) }

// drainAll calls drain once more than fill was called. If only its first call moves a branch distance, the method is one like Reset.
func (c *fillDriver) drainAll() {
	m, calls := c.m, 0
	m.stallCount = 0
	m.runPlan(plan{method: c.drain, count: c.fillCount + 1, mode: modeCounting, simple: true, until: func() bool {
		calls++
		return calls == 16 && m.stallCount == 15
	}})
}

// fillToLimit fills until the branch distance is within margin of zero or has crossed it. It
// stops if the distance stalls, or if the call budget is too small at its recent rate of change.
func (c *fillDriver) fillToLimit(margin int) bool {
	distance, e := &c.m.distances[c.g], &c.fill.statistics.effects[c.g]
	start := distance.value
	isAtLimit := func() bool { return distance.value*sign(start) <= margin }
	if isAtLimit() {
		return true
	}
	calls, stallCount, previous := 0, 0, start
	nearest := math.Abs(float64(start))
	reviewed, reviewedDistance := 0, nearest // the calls and the distance at the last review
	callBudget := float64(min(c.m.callBudget, maxCalls))
	c.callFill(maxCalls, func() bool {
		calls++
		if stallCount++; distance.value != previous {
			if distance.value*sign(start) < previous*sign(start) {
				e.maxCallsPerChange = max(e.maxCallsPerChange, stallCount)
			}
			stallCount, previous = 0, distance.value
		}
		nearest = min(nearest, math.Abs(float64(distance.value)))
		if calls >= max(2*reviewed, 32) && stallCount == 0 {
			if (reviewedDistance-nearest)*(callBudget*1.5-float64(calls)) < nearest*float64(calls-reviewed) {
				return true
			}
			reviewed, reviewedDistance = calls, nearest
		}
		return isAtLimit() || stallCount > 2*e.maxCallsPerChange+2
	})
	return isAtLimit()
}

// fillPastLimit fills until the branch distance changes, or has stalled.
func (c *fillDriver) fillPastLimit() {
	distance := &c.m.distances[c.g]
	start := distance.value
	c.callFill(2*c.fill.statistics.effects[c.g].maxCallsPerChange+2, func() bool { return distance.value != start })
	if c.fillCount > 32 {
		c.m.callQueries()
	}
}

// callAtLimit calls f, and then a few methods that would expose a corrupted state.
func (c *fillDriver) callAtLimit(f *method) {
	m := c.m
	m.callBudget += 20
	m.callOnce(f)
	if c.fillCount > 32 {
		m.callQueries()
	}
	tail := []*method{c.drain, c.fill}
	if g := m.s.enumerator; g != nil && g.sample%2 == 1 || g == nil && m.s.percent(50) {
		slices.Reverse(tail)
	}
	for _, f := range tail {
		m.callOnce(f)
	}
	m.callRandomMethods(4)
}
