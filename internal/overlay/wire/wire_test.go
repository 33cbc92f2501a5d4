package wire

import (
	"math"
	"testing"
)

func TestBinsHoldTheirGaps(t *testing.T) {
	for shift := range 64 {
		for _, gap := range []uint64{1<<shift - 1, 1 << shift, 3 << shift, math.MaxUint64 >> shift} {
			bin := Bin(gap, true)
			if least, most := Gaps(bin); gap < least || gap > most || bin < -MaxBin || bin != -Bin(gap, false) {
				t.Errorf("%d is in bin %d, which is from %d to %d", gap, bin, least, most)
			}
		}
	}
}
