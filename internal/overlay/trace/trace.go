// Package trace records what instrumented code does in one case: which
// statements run, and how near each comparison comes to its other outcome.
//
// The code under test may start goroutines, so the probes only ever write
// numbers to arrays that are never replaced. A race loses a count, and no more.
package trace

import (
	"math"
	"slices"
	"sync"
)

// A Pair is the two operands of a comparison. Integers are sign-extended,
// floats are their [Rank], and texts are the first bytes that differ.
type Pair struct {
	X, Y uint64
	Gap  uint64 // zero only if they are equal
	Less bool
	_    [7]byte // so that the layout is the same on every architecture
}

// A Site is what one comparison has seen in the current case.
type Site struct {
	Hits, Equal uint32
	// Below and Above are the smallest gaps on each side, or zero for none.
	Below, Above uint64
	// Near and Last are the closest and the latest unequal operands.
	Near, Last Pair
	// Met is an operand of the latest equal pair.
	Met uint64

	// CloseBelow and CloseAbove count the unequal floats on each side that were at most 1.0 apart.
	CloseBelow, CloseAbove uint32

	logged, slot int32
}

// An Entry is one evaluation of a comparison whose operands differed.
type Entry struct {
	Site int
	Pair
	Texts [2]string
}

const (
	caseFuel      = 1 << 21 // comparisons recorded in one case
	loggedPerSite = 6
	maxLogged     = 512
	maxLoggedText = 128
	blockSize     = 64 // statements
)

var (
	// Counts says how often each statement has run.
	Counts []uint32
	// Latest is the statement that started last.
	Latest int
	// Sites has an element for each comparison.
	Sites []Site

	// visited says which blocks of Counts are not all zero, so that a case in a large package costs no more than in a small one.
	visited []bool
	touched []int32
	reached int // elements of touched in use
	fuel    int
	logging bool
	logLock sync.Mutex
	log     []Entry
)

// Begin starts a case. With operands set, it also keeps a log of them.
func Begin(operands bool) {
	for i := range visited {
		if visited[i] {
			visited[i] = false
			clear(block(i))
		}
	}
	for _, n := range Touched() {
		Sites[n] = Site{}
	}
	logLock.Lock()
	log = nil
	logLock.Unlock()
	reached = 0
	logging = operands
	if len(Sites) > 0 { // otherwise the probes are off
		fuel = caseFuel
	}
}

// BeginUnbounded starts a case in which all comparisons are recorded, however many there are.
func BeginUnbounded() {
	Begin(false)
	fuel *= math.MaxInt / caseFuel
}

// End stops recording comparisons, and returns the log.
func End() []Entry {
	fuel = 0
	logLock.Lock()
	defer logLock.Unlock()
	kept := log
	log, logging = nil, false
	return kept
}

// Touched lists the comparisons that the case has evaluated.
func Touched() []int32 { return touched[:min(reached, len(touched))] }

// AppendRan appends the statements that the case has run, in order.
func AppendRan(ran []int) []int {
	for i := range visited {
		if !visited[i] {
			continue
		}
		for at, count := range block(i) {
			if count > 0 {
				ran = append(ran, i*blockSize+at)
			}
		}
	}
	return ran
}

func block(i int) []uint32 { return Counts[i*blockSize : min((i+1)*blockSize, len(Counts))] }

// Hit counts a run of statement n.
//
//go:noinline
func Hit(n int) {
	if n < len(Counts) {
		Counts[n]++
		Latest, visited[n/blockSize] = n, true
		if Counts[n] == Ceiling && Ceiling != 0 {
			panic("a statement ran too often")
		}
	}
}

// Ceiling, unless zero, is the count at which a statement panics. That ends an
// endless loop without ending the process.
var Ceiling uint32

// AtCeiling reports whether a statement of the case has run as often as it may.
func AtCeiling() bool {
	for i := range visited {
		if visited[i] && slices.Contains(block(i), Ceiling) {
			return true
		}
	}
	return false
}

func numbers(n int, x, y uint64, less bool) {
	gap := x - y
	if less {
		gap = -gap
	}
	if record(n, Pair{X: x, Y: y, Gap: gap, Less: less}) {
		keep(Entry{Site: n, Pair: Sites[n].Last})
	}
}

// record notes one evaluation, and reports whether the log wants it.
func record(n int, p Pair) bool {
	fuel--
	s := &Sites[n]
	if s.Hits++; s.Hits == 1 {
		if at := reached; at < len(touched) {
			touched[at], reached = int32(n), at+1
		}
	}
	if p.Gap == 0 {
		s.Equal++
		s.Met = p.X
		return false
	}
	side := &s.Above
	if p.Less {
		side = &s.Below
	}
	// Zero means none, and wraps around to the largest gap.
	if p.Gap-1 < *side-1 {
		*side = p.Gap
		if p.Gap-1 < s.Near.Gap-1 {
			s.Near = p
		}
	}
	s.Last = p
	return logging
}

// keep logs the first few evaluations of a site, and the last.
func keep(e Entry) {
	logLock.Lock()
	defer logLock.Unlock()
	switch s := &Sites[e.Site]; {
	case s.logged == loggedPerSite && int(s.slot) < len(log):
		log[s.slot] = e
	case len(log) < maxLogged:
		s.logged, s.slot = s.logged+1, int32(len(log))
		log = append(log, e)
	}
}

// Rank numbers the floats of a width in order, so that neighbours differ by one.
// Zero has rank zero, and the result is to be read as signed.
//
//randgen:values width 32, 64
//randgen:require !math.IsNaN(f) && (width == 64 || float64(float32(f)) == f)
func Rank(f float64, width int) uint64 {
	rank := math.Float64bits(math.Abs(f))
	if width == 32 {
		rank = uint64(math.Float32bits(float32(math.Abs(f))))
	}
	if f < 0 {
		return -rank
	}
	return rank
}

// Unrank is the inverse of [Rank].
func Unrank(rank uint64, width int) float64 {
	if int64(rank) < 0 && rank != 1<<63 {
		return -Unrank(-rank, width)
	}
	if width == 32 {
		return float64(math.Float32frombits(uint32(rank)))
	}
	return math.Float64frombits(rank)
}
