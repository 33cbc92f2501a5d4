package wire

import (
	"math/bits"

	"github.com/randgen/randgen/internal/overlay/trace"
)

// Bins are exact up to this gap; beyond it, there are half as many for each doubling.
const exactBins = 8

// MaxBin is the bin of the largest gap.
const MaxBin = 62*exactBins/2 + 3

// Bin returns the bin of a gap: zero for none, and negative below the edge.
func Bin(gap uint64, less bool) int {
	shift := max(bits.Len64(gap)-bits.Len(exactBins-1), 0)
	bin := shift*exactBins/2 + int(gap>>shift)
	if less {
		return -bin
	}
	return bin
}

// Gaps returns the smallest and the largest gap in a bin, without their sign.
func Gaps(bin int) (least, most uint64) {
	bin = max(bin, -bin)
	shift := max(bin/(exactBins/2)-1, 0)
	least = uint64(bin-shift*exactBins/2) << shift
	return least, least + 1<<shift - 1
}

// Float returns the value of an operand of kind Float32 or Float64.
func (k Kind) Float(operand uint64) float64 {
	if k == Float32 {
		return trace.Unrank(operand, 32)
	}
	return trace.Unrank(operand, 64)
}

// ApproachOf returns how near one case came to the edge of comparison n.
func ApproachOf(n int, s *trace.Site) Approach {
	// Only the nearer side has kept its operands; the limit is taken to be the same on the other.
	y := s.Near.Y
	return Approach{
		Site: n, At: s.Equal > 0, Met: s.Met,
		Below: Operands{X: y - s.Below, Y: y, Gap: s.Below},
		Above: Operands{X: y + s.Above, Y: y, Gap: s.Above},
	}
}

// Join adds what other cases have reached.
func (a *Approach) Join(other Approach) {
	if other.At && !a.At {
		a.At, a.Met = true, other.Met
	}
	// A gap of zero means none, and wraps around to the largest.
	if other.Below.Gap-1 < a.Below.Gap-1 {
		a.Below = other.Below
	}
	if other.Above.Gap-1 < a.Above.Gap-1 {
		a.Above = other.Above
	}
	a.Guided, a.Plain = addCounts(a.Guided, other.Guided), addCounts(a.Plain, other.Plain)
}

func addCounts(sum, more map[int]int) map[int]int {
	if len(more) == 0 {
		return sum
	}
	if sum == nil {
		sum = map[int]int{}
	}
	for bin, n := range more {
		sum[bin] += n
	}
	return sum
}
