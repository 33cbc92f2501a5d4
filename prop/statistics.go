package prop

import (
	"math"
	"reflect"
	"slices"
)

// A searchState holds the aims and statistics that the cases of one round have collected.
type searchState struct {
	aims         []aim          // in order of discovery
	methods      map[aim]string // by aim: the method whose generator has it
	isOwn        []bool         // by aim: it was met outside the sequences that make arguments
	last         int            // the aim met last
	statistics   map[statisticsKey]*actionStatistics
	filled       map[[2]int]bool    // by branch distance and bit length: capacities that a case has filled
	corpora      map[string]*corpus // by parameter
	isUnconfined bool               // no barrier keeps the code under test inside the process
}

type statisticsKey struct {
	receiver      reflect.Type
	method        string
	distanceCount int
}

func newSearchState() *searchState {
	return &searchState{aims: []aim{{kind: aimBasics}}, isOwn: []bool{true}, methods: map[aim]string{}, statistics: map[statisticsKey]*actionStatistics{}, filled: map[[2]int]bool{}, corpora: map[string]*corpus{}}
}

func (m *searchState) addAim(a aim, method string, isOwn bool) {
	// Cases mostly meet aims in the order of their discovery.
	m.last++
	if m.last >= len(m.aims) || m.aims[m.last] != a {
		m.last = slices.Index(m.aims, a)
	}
	if m.last < 0 {
		m.last, m.methods[a] = len(m.aims), method
		m.aims = append(m.aims, a)
		m.isOwn = append(m.isOwn, false)
	}
	m.isOwn[m.last] = m.isOwn[m.last] || isOwn
}

func (m *searchState) getStatistics(receiver reflect.Type, method string, distanceCount int) *actionStatistics {
	key := statisticsKey{receiver, method, distanceCount}
	if m.statistics[key] == nil {
		m.statistics[key] = &actionStatistics{effects: make([]effect, distanceCount)}
	}
	return m.statistics[key]
}

// An actionStatistics is what a method has been seen to do.
type actionStatistics struct {
	effects  []effect // by branch distance
	outcomes []*outcomeCounts
}

// An effect is what a method does to a branch distance.
type effect struct {
	up, down          int
	maxCallsPerChange int  // the most calls that it has taken to move it
	tried             bool // it has had a long repetition of probing calls
}

// direction returns the direction in which the branch distance mostly moves, or zero.
func (e *effect) direction() int { return sign(e.up - e.down) }

func sign(n int) int { return min(max(n, -1), 1) }

// outcomeCounts counts how the calls of a method went in one state.
type outcomeCounts struct {
	state                       uint64
	returned, panicked, blocked int
}

// getOutcomeCounts returns f's counts for states that have the same branch distances at zero.
func (m *machine) getOutcomeCounts(f *method) *outcomeCounts {
	for _, e := range f.statistics.outcomes {
		if e.state == m.state {
			return e
		}
	}
	e := &outcomeCounts{state: m.state}
	f.statistics.outcomes = append(f.statistics.outcomes, e)
	return e
}

// countOutcome makes a call and counts how it ends.
func (m *machine) countOutcome(f *method, call func() []reflect.Value) (results []reflect.Value) {
	if f.statistics == nil {
		return call()
	}
	e := m.getOutcomeCounts(f)
	e.blocked++ // until the call ends
	count := &e.panicked
	defer func() {
		if !m.s.execution.Stopped() {
			e.blocked--
			*count++
		}
	}()
	results = call()
	count = &e.returned
	return results
}

// mayBlock suggests not calling f now. A blocked case costs as much as a thousand others.
func (m *machine) mayBlock(f *method) bool {
	if f.statistics == nil {
		return false
	}
	e := m.getOutcomeCounts(f)
	return e.blocked > 0 && m.s.fraction()*(float64(e.returned+1)+math.Pow(float64(e.blocked), 6)) > float64(e.returned+1)
}

// shouldAvoid suggests not calling f now, because it tends to end the case.
func (m *machine) shouldAvoid(f *method) bool {
	if f.statistics == nil {
		return false
	}
	e := m.getOutcomeCounts(f)
	return m.mayBlock(f) || m.s.percent(min(100*e.panicked/(e.panicked+e.returned+2), 95))
}

// updateDistances reads the branch distances, after a call by a method with these statistics if they are
// not nil, and reports whether one has moved near zero.
func (m *machine) updateDistances(statistics *actionStatistics) (near bool) {
	if s := m.s; s.observer != nil && !s.random && s.reproducer == nil {
		return false // an observed replay plans no calls and has no hooks
	}
	m.state = 0
	m.stallCount++
	for i := range m.distances {
		g := &m.distances[i]
		before := g.value
		if g.read(); g.value == 0 {
			m.state |= 1 << (i % 64)
		}
		if g.value == before {
			continue
		}
		m.stallCount = 0
		near = near || before == 0 || -1 <= g.value && g.value <= 1
		if statistics != nil && g.value > before {
			statistics.effects[i].up++
		} else if statistics != nil {
			statistics.effects[i].down++
		}
	}
	return near
}

// read updates the branch distance's value. In a state where it panics, it stays as it
// was, and is read ever less often, because a panic costs as much as many calls.
func (g *branchDistance) read() {
	if g.failedReadCount++; g.failedReadCount&(g.failedReadCount-1) != 0 {
		return
	}
	defer func() {
		if g.failedReadCount > 0 {
			_ = recover()
		}
	}()
	g.value, g.failedReadCount = g.measure(), 0
}
