package boundaries

import (
	"go/token"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Plain comparisons are bisected without sampling, so they get a test of their own.
func TestWhereIsExactForPlainComparisons(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for range 500 {
		typ := []Type{IntType, int16Type, ByteType}[r.IntN(3)]
		x, offset, limit := input(0, typ), r.Int64N(3)*(r.Int64N(2001)-1000), r.Int64()>>r.IntN(64)-300
		side := op(New(Convert, IntType, x), token.ADD, Int(offset))
		cond, holds := Less(side, Int(limit)), func(v int64) bool { return v+offset < limit }
		if r.IntN(2) == 0 {
			cond, holds = Equal(side, Int(limit)), func(v int64) bool { return v+offset == limit }
		}
		values := where(cond, x, true)
		for _, v := range []int64{0, limit - offset - 1, limit - offset, limit - offset + 1, r.Int64() >> r.IntN(64), math.MinInt64 / 2} {
			if !typ.Fits(Int(v)) {
				continue
			}
			at := typ.rank(uint64(v))
			if got := slices.ContainsFunc(values, func(s [2]rank) bool { return s[0] <= at && at <= s[1] }); got != holds(v) {
				t.Fatalf("%v for a %+v: %d is among its values: %v", cond, typ, v, got)
			}
		}
	}
}
