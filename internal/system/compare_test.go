package system

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/randgen/randgen/boundaries"
)

// newTestExpectation returns that of an outcome with k = 3. Only flips depends on the original.
func newTestExpectation(outcome boundaries.Outcome, original string) expectation {
	c := &checker{table: &table{header: "name\n"}}
	r := &relation{kind: boundaries.Multiply, outcome: outcome, negates: !strings.HasPrefix(original, "name")}
	return c.newExpectation(&change{relation: r, k: parseDecimal("3")}, []string{original})
}

func TestFindMismatch(t *testing.T) {
	for _, test := range []struct {
		outcome                  boundaries.Outcome
		original, valid, invalid string
	}{
		{boundaries.Unchanged, "sum 0.30000000000000004\n", "sum 0.3", "sum 0.31"},
		{boundaries.Unchanged, "12.35", "12.34", "12.33"},
		{boundaries.Unchanged, "0.93", "0.930", "0.94"},
		{boundaries.Unchanged, "9007199254740993", "  9007199254740993", "9007199254740992"},
		{boundaries.Unchanged, "a\nb\n", "a\nb", "a\nb\nc\n"},
		{boundaries.Scales, "item7 2027-01-09 10:30 1.2.3 total:12 4ms", "item7 2027-01-09 10:30 1.2.3 total:36 12ms", "item7 2027-01-09 10:30 1.2.3 total:12 12ms"},
		{boundaries.Scales, "3.33", "10.00", "10.02"},
		{boundaries.Scales, "123457", "370370", "370375"},
		{boundaries.Scales, "456789", "1.37037e+06", "1.37039e+06"},
		{boundaries.Scales, "1000000", "3000000", "3000004"},
		{boundaries.Scales, "3", "10", "3"},
		{boundaries.Scales, "7", "24", "25"},
		{boundaries.Shifts, "2", "6", "7"},
		{boundaries.Shifts, "3", "6", "7"},
		{boundaries.Scales, "$999.50", "$2,998.50", "$2,999.50"},
		{boundaries.Scales, "a,1,-2", "a,3,-6", "b,3,-6"},
		{boundaries.Shifts, `{"x":-1.5}`, `{"x":1.5}`, `{"x":4.5}`},
		{boundaries.Flips, "1 true\n-2 False", "-1 false\n2 True", "-1 true\n2 True"},
		{boundaries.Flips, "name\na 1\nb 2\n", "name\nb 2\na 1\n", "name\na 1\nb 2\n"},
		{boundaries.Flips, "abc", "cba", "abc"},
		{boundaries.Grows, "apple 3", "pear 4", "pear 2"},
		{boundaries.Grows, "5\n6\n", "1\n5\n6\n", "7\n"},
		{boundaries.Grows, "true", "true", "false"},
		{boundaries.Shrinks, "[1, 2]", "[7]", "[0, 0, 0]"},
	} {
		e := newTestExpectation(test.outcome, test.original)
		if mismatch := e.findMismatch([]string{test.original}, []string{test.valid}); mismatch != "" {
			t.Errorf("%q %s to %q: %s", test.original, test.outcome, test.valid, mismatch)
		}
		if e.findMismatch([]string{test.original}, []string{test.invalid}) == "" {
			t.Errorf("%q %s to %q, expected a mismatch", test.original, test.outcome, test.invalid)
		}
	}
}

func TestCompareDistributions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	printNormal := func(mean, deviation float64) func() string {
		return func() string { return fmt.Sprintf("wait %.3f\n", mean+deviation*random.NormFloat64()) }
	}
	printConstant := func(text string) func() string { return func() string { return text } }
	for i, test := range []struct {
		outcome            boundaries.Outcome
		original, followUp func() string
		runCount           int
		differs            bool
	}{
		{boundaries.Shifts, printNormal(0, 1), printNormal(3, 1), 1000, false},
		{boundaries.Shifts, printNormal(0, 1), printNormal(3.5, 1), 1000, true},
		{boundaries.Scales, printNormal(5, 1), printNormal(15, 3), 1000, false},
		{boundaries.Scales, printNormal(5, 1), printNormal(15, 1), 1000, true},
		{boundaries.Grows, printNormal(0, 1), printNormal(5, 1), 50, false},
		{boundaries.Shrinks, printNormal(0, 1), printNormal(5, 1), 50, true},
		{boundaries.Scales, printConstant("3"), printConstant("10"), 20, false},
		{boundaries.Scales, printConstant("3"), printConstant("12"), 20, true},
		{boundaries.Scales, printConstant("3.33"), printConstant("10.00"), 20, false},
		{boundaries.Scales, printConstant(strings.Repeat("x:4 ", 20000)), printConstant(strings.Repeat("x:12 ", 20000)), 20, false},
		{boundaries.Grows, printConstant("5\n"), printConstant("1\n5\n"), 20, false},
		{boundaries.Unchanged, printConstant("yes"), printConstant("no"), 20, true},
	} {
		var sides [2][][]sampledOutput
		for range test.runCount {
			sides[0] = append(sides[0], clipOutputs([]string{test.original()}, false))
			sides[1] = append(sides[1], clipOutputs([]string{test.followUp()}, false))
		}
		report, _ := newTestExpectation(test.outcome, "").compareDistributions(sides)
		if differs := report.PValue < falseAlarmProbability; differs != test.differs {
			t.Errorf("test %d: p = %g, expected a difference: %t", i, report.PValue, test.differs)
		}
	}
}
