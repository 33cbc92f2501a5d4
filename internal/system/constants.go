package system

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/prop"
)

// An exemption selects the numbers that are not compared. Its zero value selects none.
type exemption struct {
	// matches, unless nil, selects a number by its values in the original and in the follow-up.
	matches func(before, after float64) bool
	// significance, unless zero, selects the random numbers whose distributions do not differ at that level.
	significance float64
}

func (x exemption) coversValues(before, after float64) bool {
	return x.matches != nil && x.matches(before, after)
}

// coversSample is coversValues for the numbers at one position in runCount runs a side.
func (x exemption) coversSample(values [2][]float64, runCount int) bool {
	isConstant := func(side []float64) bool { return len(side) == runCount && slices.Min(side) == slices.Max(side) }
	if isConstant(values[0]) && isConstant(values[1]) {
		return x.coversValues(values[0][0], values[1][0])
	}
	if x.significance == 0 {
		return false
	}
	var samples prop.Samples
	for side := range values {
		for _, value := range values[side] {
			samples.Add(side, "", value)
		}
	}
	return samples.Test(runCount, prop.Unchanged, func(string, float64) float64 { return 0 }).PValue >= x.significance
}

// reviewConstants withdraws the violation of t if the numbers that break e may be counts or labels.
// Unless those are the row count, t becomes ambiguous, since a faulty result can be constant too.
func (c *checker) reviewConstants(t *trial, e expectation, significance float64) {
	const floatTolerance = 1e-12 // for a ratio whose terms have both scaled
	rowCount := float64(len(t.baseline.indexes))
	rowGrowth := map[boundaries.Relation]float64{boundaries.Include: 1, boundaries.Exclude: -1}[t.change.kind]
	countsAndLabels := exemption{significance: significance, matches: func(before, after float64) bool {
		return math.Abs(after-before) <= floatTolerance*math.Abs(before) || after == before+rowGrowth
	}}
	rowCounts := exemption{matches: func(before, after float64) bool {
		return after == before+rowGrowth && (before == rowCount || before == rowCount+float64(strings.Count(c.table.header, "\n")))
	}}
	compare := func(e expectation, exempt exemption) (string, prop.SampleReport) {
		e.exemption = exempt
		mismatch, report, _ := e.compareSeries(&t.baseline.series, &t.series, significance)
		return mismatch, report
	}
	if mismatch, report := compare(e, countsAndLabels); mismatch != "" {
		t.violation, t.report = mismatch, report
		return
	}
	change, _ := compare(c.newSameExpectation(t.change.relation), countsAndLabels)
	// With k = 0 or 1, a number that follows e can be indistinguishable from a count.
	hasFollower := change != "" || e.factor == 1 && (e.offset == 0 || e.offset == rowGrowth)
	mismatch, report := compare(e, rowCounts)
	t.violation = ""
	switch {
	case mismatch != "" && !hasFollower:
		t.violation, t.report = mismatch, report
	case mismatch != "":
		firstLine, _, _ := strings.Cut(mismatch, "\n")
		t.ambiguity = fmt.Sprintf("only part of the output %s in the follow-up that %s: %s\n"+
			"If that number is a count or a label, select the others with -match REGEXP. Otherwise it is a fault of the command.", e.outcome, t.change.describe(), firstLine)
	case !hasFollower:
		t.ambiguity = fmt.Sprintf("the output has no number that %s, only the row count or zeros", e.outcome)
	}
}
