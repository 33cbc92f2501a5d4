package codegen

import (
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// A gauge measures how far a receiver is from a boundary that only calls can reach.
type gauge struct {
	target   *target
	label    string
	distance *b.Term
	rank     int // lower is more telling
}

// canMeasure reports whether distance can be written in terms of the target's receiver alone.
func (e *emitter) canMeasure(distance *b.Term) bool {
	return e.target.member != nil && e.onReceiver(e.target, "").scope().States(distance)
}

// addGauge adds a gauge for a boundary of the method t, and reports false if it would tell nothing.
func (t *target) addGauge(bound b.Boundary, distance *b.Term) bool {
	g := gauge{t, label([]*b.Site{bound.Site}), distance, rank(bound, distance)}
	if !t.member.moves(distance) || bound.Shape != b.Comparison && g.rank == nearStart {
		return false
	}
	t.gauges = append(t.gauges, g)
	return true
}

// maxGauges bounds the limits of one machine, since each multiplies its directed cases.
const maxGauges = 8

// chooseGauges returns the gauges that some method can move, the most telling first.
func chooseGauges(m *machine, all []gauge) []gauge {
	var chosen []gauge
	for _, g := range all {
		same := func(h gauge) bool { return sameDistance(g.distance, h.distance) }
		if m.moves(g.distance) && !slices.ContainsFunc(chosen, same) {
			chosen = append(chosen, g)
		}
	}
	slices.SortStableFunc(chosen, func(x, y gauge) int { return x.rank - y.rank })
	return chosen[:min(len(chosen), maxGauges)]
}

// sameDistance reports whether two gauges are zero within a call of each other.
func sameDistance(first, second *b.Term) bool {
	x, i := first.Offset()
	y, j := second.Offset()
	if x == nil || y == nil {
		return false
	}
	if x.Op == b.Sub && y.Op == b.Sub && x.Args[0].Is(y.Args[1]) && x.Args[1].Is(y.Args[0]) {
		y, j = x, -j
	}
	return x.Is(y) && i-j <= 1 && j-i <= 1
}

// The ranks of gauges.
const (
	farAndStated = iota
	farAndImplied
	nearStart
)

// rank puts first the gauges that are far from where a value starts.
func rank(bound b.Boundary, distance *b.Term) int {
	_, n := distance.Offset()
	switch far := n < -1 || n > 1 || len(distance.Subjects()) > 1; {
	case far && (bound.Shape == b.Comparison || bound.Shape == b.Capacity):
		return farAndStated
	case far:
		return farAndImplied
	}
	return nearStart
}

// zeroOf returns the condition that distance is zero, as one would write it.
func zeroOf(distance *b.Term) *b.Term {
	rest, n := distance.Offset()
	if n == 0 && rest.Op == b.Sub {
		return b.Equal(rest.Args[0], rest.Args[1])
	}
	return b.Equal(rest, b.Int(-n))
}
