package system

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/prop"
)

// An expectation says how the outputs of a follow-up relate to those of the original.
type expectation struct {
	outcome boundaries.Outcome
	// A number x becomes factor*x + offset.
	factor, offset float64
	trend          prop.Trend
	// reverses is set if flips means another order, and not negation.
	reverses  bool
	header    string
	tolerance *float64
	exemption exemption
	// faultyPairs holds the integers that rounding is known not to explain.
	faultyPairs map[numberPair]bool

	outputNames      []string
	hasDecimalCommas bool
}

// newSameExpectation returns the expectation that the outputs are the same.
func (c *checker) newSameExpectation(r *relation) expectation {
	e := expectation{
		outcome: boundaries.Unchanged, factor: 1, header: c.table.header, tolerance: r.tolerance,
		outputNames: c.opts.Outputs, hasDecimalCommas: c.hasDecimalCommas,
	}
	if e.outputNames == nil {
		e.outputNames = []string{"the output"}
	}
	return e
}

// newExpectation returns that of a change, for an original with those outputs.
func (c *checker) newExpectation(ch *change, original []string) expectation {
	e := c.newSameExpectation(ch.relation)
	e.outcome = ch.outcome
	isExclusion := ch.kind == boundaries.Exclude
	switch ch.outcome {
	case boundaries.Shifts:
		e.offset = ch.k.convertToFloat()
		if isExclusion {
			e.offset = -e.offset
		}
	case boundaries.Scales:
		e.factor = ch.k.convertToFloat()
		if isExclusion {
			e.factor = 1 / e.factor
		}
	case boundaries.Flips:
		text := strings.Join(original, "\n")
		isNegatable := e.hasNumber(original, func(float64) bool { return true }) || negateBooleans(text) != text
		e.reverses = !isNegatable || !ch.negates && len(splitOutput(text)) > 1
		if !e.reverses {
			e.factor = -1
		}
	case boundaries.Grows:
		e.trend = prop.Grows
	case boundaries.Shrinks:
		e.trend = prop.Shrinks
	}
	return e
}

// hasNumber reports whether any number in outputs matches.
func (e expectation) hasNumber(outputs []string, matches func(float64) bool) bool {
	for _, output := range outputs {
		for text := range strings.Lines(output) {
			if slices.ContainsFunc(parseLine(text).numbers, func(n outputNumber) bool { return matches(n.value) }) {
				return true
			}
		}
	}
	return false
}

// listExpectedLines returns the lines of an output of the original as those of the follow-up should be, but for their numbers.
func (e expectation) listExpectedLines(original string) []string {
	switch {
	case e.reverses:
		return reverseOutput(splitOutput(original), e.header)
	case e.outcome == boundaries.Flips:
		return splitOutput(negateBooleans(original))
	}
	return splitOutput(original)
}

const (
	// defaultTolerance is that of the directive.
	defaultTolerance = 1e-6
	// integerTolerance covers the rounding of float64 arithmetic.
	integerTolerance = 1e-15
	// defaultDigitCount is that of %g, which prints a larger fraction as an integer.
	defaultDigitCount = 6
	// With fewer significant digits than minRoundedDigitCount, another last digit is more likely a fault than a tie in rounding.
	minRoundedDigitCount = 3
)

// getSlack returns how far a number of the follow-up may be from expected, if both were printed with precision p.
func (e expectation) getSlack(p precision, expected float64) float64 {
	scale := max(1, math.Abs(expected))
	switch {
	case e.tolerance != nil:
		return max(*e.tolerance, integerTolerance) * scale
	case !p.hasFraction && (e.outcome != boundaries.Scales || p.digitCount != defaultDigitCount):
		return integerTolerance * scale
	case e.keepsNumbers() && p.digitCount < minRoundedDigitCount:
		return defaultTolerance * scale
	}
	slack := defaultTolerance*scale + p.getRoundingError(expected)
	if e.factor != 0 {
		slack += math.Abs(e.factor) * p.getRoundingError((expected-e.offset)/e.factor)
	}
	return slack
}

// findMismatch returns the first way in which the outputs of a follow-up break the expectation, or "".
func (e expectation) findMismatch(original, followUp []string) string {
	for i, name := range e.outputNames {
		expected, actual := e.listExpectedLines(original[i]), splitOutput(followUp[i])
		if e.trend != prop.Unchanged && len(actual) != len(expected) {
			if (len(actual)-len(expected))*int(e.trend) < 0 {
				return fmt.Sprintf("the line count of %s %s from %d to %d", name, e.describeBreach(), len(expected), len(actual))
			}
			continue
		}
		for j := range min(len(expected), len(actual)) {
			if mismatch := e.compareLines(expected[j], actual[j]); mismatch != "" {
				return fmt.Sprintf("line %d of %s: %s", j+1, name, mismatch)
			}
		}
		if len(actual) != len(expected) {
			return fmt.Sprintf("the line count of %s is %d, expected %d", name, len(actual), len(expected))
		}
	}
	return ""
}

func (e expectation) describeBreach() string {
	if e.trend == prop.Grows {
		return "decreased"
	}
	return "increased"
}

// parseLine counts the booleans among the numbers if those grow or shrink.
func (e expectation) parseLine(text string) outputLine {
	if e.trend != prop.Unchanged {
		text = convertBooleans(text)
	}
	return parseLine(text)
}

// keepsNumbers reports whether no arithmetic is expected of the numbers.
func (e expectation) keepsNumbers() bool { return e.factor == 1 && e.offset == 0 }

// compareLines returns a mismatch only if there is one under each reading of a comma between digits.
func (e expectation) compareLines(original, actual string) string {
	if e.keepsNumbers() && original == actual {
		return ""
	}
	mismatch := e.compareReadings(original, actual)
	switch {
	case mismatch == "" || e.compareReadings(removeThousandsSeparators(original), removeThousandsSeparators(actual)) == "":
		return ""
	case e.hasDecimalCommas:
		return e.compareReadings(replaceDecimalCommas(original), replaceDecimalCommas(actual))
	}
	return mismatch
}

func (e expectation) compareReadings(originalText, actualText string) string {
	original, actual := e.parseLine(originalText), e.parseLine(actualText)
	if e.trend == prop.Unchanged && (original.skeleton != actual.skeleton || len(original.numbers) != len(actual.numbers)) {
		if e.keepsNumbers() {
			return fmt.Sprintf("got %.100q, expected %.100q", actualText, originalText)
		}
		return fmt.Sprintf("got %.100q, expected the text of %.100q", actualText, originalText)
	}
	if growth := len(actual.numbers) - len(original.numbers); growth*int(e.trend) > 0 {
		return ""
	} else if growth != 0 {
		return fmt.Sprintf("the count of numbers %s from %d to %d", e.describeBreach(), len(original.numbers), len(actual.numbers))
	}
	for i, before := range original.numbers {
		if mismatch := e.compareNumbers(before, actual.numbers[i]); mismatch != "" {
			return mismatch
		}
	}
	return ""
}

func (e expectation) compareNumbers(before, after outputNumber) string {
	var p precision
	p.add(before)
	p.add(after)
	expected := e.factor*before.value + e.offset
	difference := after.value - expected
	isClose := math.Abs(difference) <= e.getSlack(p, expected)
	if !isClose && !p.hasFraction {
		isClose = e.isExplainedByRounding(numberPair{before.value, after.value})
	}
	if e.outcome == boundaries.Unchanged && e.tolerance == nil && !p.hasFraction && before.value != 0 {
		isClose = before.text == after.text // float64 would merge long integers
	}
	switch {
	case isClose || difference*float64(e.trend) > 0 || e.exemption.coversValues(before.value, after.value):
		return ""
	case e.trend != prop.Unchanged:
		return fmt.Sprintf("a number %s from %s to %s", e.describeBreach(), before.text, after.text)
	case e.keepsNumbers():
		return fmt.Sprintf("got %s, expected %s", after.text, before.text)
	}
	return fmt.Sprintf("got %s, expected %s, from %s in the original", after.text, strconv.FormatFloat(expected, 'g', 12, 64), before.text)
}
