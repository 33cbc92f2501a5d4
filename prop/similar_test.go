package prop

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func getNoSlack(string, float64) float64 { return 0 }

func neverStop(bool) bool { return false }

// Over all ways to split the values in two, the share with a p-value of at most p must be at most p.
func TestPValueIsValidForEverySplit(t *testing.T) {
	const runCount = 6
	for name, pooled := range map[string][2 * runCount]any{
		"distinct": {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
		"ties":     {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2},
		"mixed":    {1.0, 2.0, 2.0, math.NaN(), math.NaN(), math.NaN(), math.Inf(1), "a", "b", nil, nil, nil},
	} {
		for _, trend := range []Trend{Unchanged, Grows, Shrinks} {
			var pValues []float64
			for split := range 1 << len(pooled) {
				var samples Samples
				followUpCount := 0
				for i, value := range pooled {
					samples.Add(split>>i&1, "x", value)
					followUpCount += split >> i & 1
				}
				if followUpCount == runCount {
					pValues = append(pValues, samples.Test(runCount, trend, getNoSlack).PValue)
				}
			}
			minPValue := 1.0
			for _, p := range pValues {
				count := 0
				for _, other := range pValues {
					if other <= p {
						count++
					}
				}
				if share := float64(count) / float64(len(pValues)); share > p*(1+1e-9) {
					t.Fatalf("%s, trend %d: a share of %g has a p-value of at most %g", name, trend, share, p)
				}
				minPValue = min(minPValue, p)
			}
			if expected := 2.0 / 924; name == "distinct" && math.Abs(minPValue-expected) > 1e-12 {
				t.Errorf("trend %d: the least p-value is %g, expected %g", trend, minPValue, expected)
			}
		}
	}
}

func TestCompareRuns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	uniform := func(shift float64) func() any {
		return func() any { return random.Float64()*math.Sqrt(12) + shift }
	}
	sometimesNaN := func(percent int) func() any {
		return func() any {
			if random.IntN(100) < percent {
				return math.NaN()
			}
			return 1.0
		}
	}
	constant := func(v any) func() any { return func() any { return v } }
	type result struct{ counts map[string][]int }
	nested := func(limit int) func() any {
		return func() any { return &result{counts: map[string][]int{"a": {0, random.IntN(limit)}}} }
	}
	counter := 0
	alternate := func() any { counter++; return counter % 2 }
	for name, test := range map[string]struct {
		followUp, original func() any
		trend              Trend
		expected           string // part of the mismatch
	}{
		"same":               {uniform(0), uniform(0), Unchanged, ""},
		"half a deviation":   {uniform(0.5), uniform(0), Unchanged, "effect size: +0."},
		"grows":              {uniform(0.5), uniform(0), Grows, ""},
		"does not shrink":    {uniform(0.5), uniform(0), Shrinks, "moves up"},
		"does not grow":      {uniform(0), uniform(0.5), Grows, "moves down"},
		"same share of NaN":  {sometimesNaN(30), sometimesNaN(30), Unchanged, ""},
		"more NaN":           {sometimesNaN(60), sometimesNaN(30), Unchanged, `"NaN"`},
		"NaN is not lower":   {sometimesNaN(0), sometimesNaN(60), Grows, ""},
		"within tolerance":   {constant(1 + 1e-9), constant(1.0), Unchanged, ""},
		"other constant":     {constant(1.001), constant(1.0), Unchanged, "1.001"},
		"missing":            {constant(nil), constant("a"), Unchanged, "missing"},
		"nested":             {nested(3), nested(2), Unchanged, `result.counts["a"][1]`},
		"state that repeats": {alternate, alternate, Unchanged, ""},
	} {
		random = rand.New(rand.NewPCG(1, 2))
		mismatch, _ := new(Samples).CompareRuns(test.followUp, test.original, test.trend, 1e-6, neverStop)
		if (mismatch == "") != (test.expected == "") || !strings.Contains(mismatch, test.expected) {
			t.Errorf("%s: mismatch = %q, expected %q", name, mismatch, test.expected)
		}
	}
}

func TestHistogramCountsEveryRun(t *testing.T) {
	for _, numbers := range [][]float64{
		{1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
		{-math.MaxFloat64, -1, 0, 1, 2, 3, 4, 5, math.MaxFloat64},
		{0, 5e-324, 1e-323, 1.5e-323, 2e-323, 2.5e-323, 3e-323, 3.5e-323, 4e-323},
		{1, 1, 2},
		{},
	} {
		bins, total := binNumbers([2][]float64{numbers, nil}), 0
		for _, b := range bins {
			total += b.counts[0]
		}
		if total != len(numbers) || len(bins) > maxHistogramBins {
			t.Errorf("the bins of %v are %v", numbers, bins)
		}
	}
}
