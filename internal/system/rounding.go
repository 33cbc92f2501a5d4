package system

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// A program that prints integers may have rounded them, and a factor k magnifies that error in the original to as much as k.
// To tell it from a fault of that size, a probe multiplies the input by a power of ten, which shows the digits that were rounded off.
const (
	minProbeFactor, maxProbeFactor = 1e3, 1e6
	maxProbeOutput                 = math.MaxInt32 // the limit of %d in some programs
)

// probeOffset is the k of the probe for shifts. An even integer changes neither the fraction of a number nor the direction of a tie.
const probeOffset = 2

// A numberPair is the values of one number in the original and in the follow-up.
type numberPair struct{ before, after float64 }

// getIntegerSlack returns how far apart rounding to integers, in any direction, can put a number of the follow-up and its expected value.
func (e expectation) getIntegerSlack() float64 {
	switch {
	case e.outcome == boundaries.Scales && e.factor != 0 && e.factor != 1:
		return max(math.Abs(e.factor), 1)
	case e.offset != math.Trunc(e.offset):
		return 1
	}
	return 0
}

// isExplainedByRounding reports whether rounding to integers can account for a pair that does not follow e exactly.
func (e expectation) isExplainedByRounding(pair numberPair) bool {
	distance, slack := math.Abs(pair.after-(e.factor*pair.before+e.offset)), e.getIntegerSlack()
	switch {
	case e.tolerance != nil || e.faultyPairs[pair]:
		return false
	case slack == 0: // a tie goes to the even neighbour, which an odd offset changes
		return e.offset != 0 && distance == 1 && math.Mod(pair.before, 2) == 0 && math.Mod(pair.after, 2) == 0
	}
	// Only an error of float arithmetic reaches the bound, as when 7.999… is truncated. A constant does too.
	return distance < slack || distance == slack && pair.after != pair.before
}

// listNumbers returns the numbers of all outputs in order.
func (e expectation) listNumbers(outputs []string) (numbers []outputNumber) {
	for line := range strings.Lines(strings.Join(outputs, "\n")) {
		if e.hasDecimalCommas {
			line = replaceDecimalCommas(line)
		}
		numbers = append(numbers, parseLine(line).numbers...)
	}
	return numbers
}

// findFaultyPairs returns the pairs of t that only rounding to integers would explain, and for which a probe refutes that.
// A probe that fails refutes nothing: the program need not accept its values.
func (c *checker) findFaultyPairs(ctx context.Context, t *trial, e expectation) (map[numberPair]bool, error) {
	isScaled := e.outcome == boundaries.Scales && t.change.kind == boundaries.Multiply
	isShifted := e.outcome == boundaries.Shifts && (t.change.kind == boundaries.Add || t.change.kind == boundaries.Include)
	if !isScaled && !isShifted || e.tolerance != nil || t.sample != nil {
		return nil, nil
	}
	before, after := e.listNumbers(t.baseline.outputs), e.listNumbers(t.outputs)
	pairs := map[int]numberPair{}
	for i := range min(len(before), len(after)) {
		pair := numberPair{before[i].value, after[i].value}
		if isInteger(before[i]) && isInteger(after[i]) && pair.after != e.factor*pair.before+e.offset && e.isExplainedByRounding(pair) {
			pairs[i] = pair
		}
	}
	if len(pairs) == 0 {
		return nil, nil
	}
	amount := e.chooseProbeAmount(pairs)
	probe := c.newTrial(t.change.replaceAmount(int(amount)), t.baseline)
	if probe == nil {
		return nil, nil
	}
	result, err := c.program.run(ctx, probe.input)
	probed := e.listNumbers(result.outputs)
	if err != nil || result.failure != "" || len(probed) != len(before) {
		return nil, ctx.Err()
	}
	faultyPairs := map[numberPair]bool{}
	for i, pair := range pairs {
		if isInteger(probed[i]) && e.isRefutedByProbe(pair, amount, probed[i].value) {
			faultyPairs[pair] = true
		}
	}
	return faultyPairs, nil
}

// chooseProbeAmount returns the k of the probe for pairs, which is an integer.
func (e expectation) chooseProbeAmount(pairs map[int]numberPair) float64 {
	if e.outcome == boundaries.Shifts {
		return math.Copysign(probeOffset, e.offset)
	}
	factor := float64(maxProbeFactor)
	for _, pair := range pairs {
		for factor > minProbeFactor && factor*(math.Abs(pair.before)+1) > maxProbeOutput {
			factor /= 10
		}
	}
	return factor
}

// isRefutedByProbe reports whether rounding cannot explain pair, given that pair.before becomes probed for k = amount.
func (e expectation) isRefutedByProbe(pair numberPair, amount, probed float64) bool {
	if e.outcome == boundaries.Shifts {
		return math.Abs(probed-(pair.before+amount)) > 1 // truncation is a unit off across zero
	}
	// A rounded result is below or above the exact one by less than a unit, so one that is always a whole unit off is wrong.
	// A number that does not scale by amount refutes nothing, since the program may overflow.
	deviation := math.Abs(probed - amount*pair.before)
	exact := e.factor * probed / amount
	return deviation == amount-1 || deviation <= amount+1 && math.Abs(pair.after-exact) > 1+2*math.Abs(e.factor)/amount
}

func isInteger(n outputNumber) bool { return !strings.ContainsAny(n.text, ".eE") }

// showsRounding reports whether the integers of many follow-up runs include one that no integer of the original becomes.
func (e expectation) showsRounding(followUp []float64) bool {
	return e.tolerance == nil && e.getIntegerSlack() > 0 && slices.ContainsFunc(followUp, func(x float64) bool { return math.Mod(x-e.offset, e.factor) != 0 })
}
