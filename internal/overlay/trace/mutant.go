package trace

import "math"

// A Mutant moves one comparison by one. The zero Mutant changes nothing.
type Mutant struct {
	Site int
	// Shift is added to the first operand: 1 or -1.
	Shift int
	// IsTie is set if the shift applies only where the operands are equal, as from < to <=, or from == to false.
	// Otherwise it changes the outcome where they are one apart.
	IsTie bool
}

// Active is the mutant that the probes apply. It must not change while the code under test runs.
var Active Mutant

// IsInfected reports whether m could have changed the outcome of a comparison in a case, given what its site has seen.
func (m Mutant) IsInfected(site *Site) bool {
	switch {
	case m.IsTie:
		return site.Equal > 0
	case m.Shift > 0:
		return site.Below == 1 || site.CloseBelow > 0
	}
	return site.Above == 1 || site.CloseAbove > 0
}

func isMutated(n int) bool { return Active.Shift != 0 && Active.Site == n }

// isShiftedOnto reports whether x+Active.Shift is y, as if the sum could not overflow.
func isShiftedOnto[N integer](x, y N) bool {
	return Active.Shift > 0 && x < y && x+1 == y || Active.Shift < 0 && x > y && x-1 == y
}

// breakTie returns the order of two operands at site n under the active mutant.
func breakTie[Order int | float64](n int, order Order) Order {
	if order == 0 && isMutated(n) {
		return Order(Active.Shift)
	}
	return order
}

// ComputeMutantCeiling returns the [Ceiling] beyond which a mutant is taken to hang, in a case that runs stepCount statements without it.
func ComputeMutantCeiling(stepCount int64) uint32 {
	const minCeiling, growth = 1 << 13, 8
	return uint32(min(minCeiling+growth*stepCount, math.MaxUint32))
}
