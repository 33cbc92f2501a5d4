package system

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/randgen/randgen/prop"
)

const (
	// falseAlarmProbability is that of one command, with all its relations, follow-ups and output positions.
	falseAlarmProbability = 1e-6
	// The distributions are compared for that many words of each run's outputs, within that many bytes of each.
	maxSampledWords = 300
	maxSampledBytes = 32 << 10
)

// getSignificance returns the share of falseAlarmProbability that one follow-up gets.
func getSignificance(opts Options) float64 {
	return falseAlarmProbability / float64(len(opts.Relations)*opts.Cases)
}

// computeMinRunCount returns the fewest runs with which two samples that do not overlap differ significantly.
func computeMinRunCount(opts Options) (runCount int) {
	for pValue := 2.0; pValue >= getSignificance(opts); { // 2 / C(2n, n)
		runCount++
		pValue *= float64(runCount) / float64(4*runCount-2)
	}
	return runCount
}

// A sampledOutput is the start of one output of a run.
type sampledOutput struct {
	text      string
	lineCount int
	isClipped bool
}

// clipOutputs keeps the first words of each output. Unlike its first bytes, those do not depend on the width of its numbers.
func clipOutputs(outputs []string, hasDecimalCommas bool) (sampled []sampledOutput) {
	wordCount := max(maxSampledWords/max(len(outputs), 1), 1)
	for _, text := range outputs {
		head := separateLabels(text[:min(len(text), maxSampledBytes)])
		if hasDecimalCommas {
			head = replaceDecimalCommas(head)
		}
		output := sampledOutput{isClipped: len(text) > maxSampledBytes}
		if words := outputWord().FindAllStringIndex(head, wordCount+1); len(words) > wordCount {
			head, output.isClipped = head[:words[wordCount-1][1]], true
		}
		output.text = strings.Clone(head)
		for range strings.Lines(text) {
			output.lineCount++
		}
		sampled = append(sampled, output)
	}
	return sampled
}

// A distributionTest compares the outputs of many runs of the original and of a follow-up.
type distributionTest struct {
	expectation
	samples prop.Samples
	// positions holds the keys of numbers, in the order of the output.
	positions []string
	numbers   map[string]*numberSample
}

// A numberSample holds the numbers at one position of the outputs, by side.
type numberSample struct {
	values    [2][]float64
	precision precision
	// roundingSlack is not zero if the numbers have been rounded to integers.
	roundingSlack float64
}

// compareDistributions tests the expectation on the runs of both sides, which are equally many.
func (e expectation) compareDistributions(sides [2][][]sampledOutput) (_ prop.SampleReport, isPartial bool) {
	test := &distributionTest{expectation: e, numbers: map[string]*numberSample{}}
	allRuns := slices.Concat(sides[0], sides[1])
	for index, name := range e.outputNames {
		hasOneLineCount := !slices.ContainsFunc(allRuns, func(run []sampledOutput) bool { return run[index].lineCount != allRuns[0][index].lineCount })
		for side, runs := range sides {
			for _, outputs := range runs {
				test.samples.Add(side, "the line count of "+name, outputs[index].lineCount)
				if e.trend == prop.Unchanged || hasOneLineCount { // otherwise it is a list, which grows by its length
					test.addOutput(side, name, outputs[index].text)
					isPartial = isPartial || outputs[index].isClipped
				}
			}
		}
	}
	for _, position := range test.positions {
		if !e.exemption.coversSample(test.numbers[position].values, len(sides[0])) {
			test.addNumberSample(position)
		}
	}
	return test.samples.Test(len(sides[0]), e.trend, func(position string, x float64) float64 {
		if sample := test.numbers[position]; sample != nil {
			return sample.roundingSlack + e.getSlack(sample.precision, x)
		}
		return 0
	}), isPartial
}

func (d *distributionTest) addOutput(side int, name, text string) {
	lines := splitOutput(text)
	if side == 0 && !d.reverses { // the follow-up's lines were reversed before they were clipped
		lines = d.listExpectedLines(text)
	}
	for i, text := range lines {
		line := d.parseLine(text)
		location := fmt.Sprintf("line %d of %s", i+1, name)
		if d.trend == prop.Unchanged {
			d.samples.Add(side, location, strings.ReplaceAll(line.skeleton, numberMark, "#"))
		}
		d.collectNumbers(side, location, line.numbers)
	}
}

func (d *distributionTest) collectNumbers(side int, location string, numbers []outputNumber) {
	for i, n := range numbers {
		position := fmt.Sprintf("number %d on %s", i+1, location)
		sample := d.numbers[position]
		if sample == nil {
			sample = new(numberSample)
			d.numbers[position] = sample
			d.positions = append(d.positions, position)
		}
		sample.precision.add(n)
		sample.values[side] = append(sample.values[side], n.value)
	}
}

// addNumberSample adds the numbers at position to the test, with the outcome applied to the original's.
func (d *distributionTest) addNumberSample(position string) {
	sample := d.numbers[position]
	values := sample.values
	if !sample.precision.hasFraction && d.showsRounding(values[1]) {
		sample.roundingSlack = d.getIntegerSlack()
	}
	for _, x := range values[0] {
		d.samples.Add(0, position, d.factor*x+d.offset)
	}
	for _, x := range values[1] {
		d.samples.Add(1, position, x)
	}
}

// describePower says which shift of a normal distribution runCount runs detect in 99% of tests.
func describePower(runCount, positionCount int, significance float64) string {
	const quantile99 = 2.33
	n := float64(runCount)
	distance := math.Sqrt(math.Log(2*float64(max(positionCount, 1))/significance)/n) + quantile99*math.Sqrt(0.5/n)
	if distance >= 0.95 {
		return fmt.Sprintf("%d runs detect only distributions that hardly overlap; 1000 detect a shift of half a standard deviation", runCount)
	}
	return fmt.Sprintf("%d runs detect a shift of %.2g standard deviations in 99%% of tests", runCount, 2*math.Sqrt2*math.Erfinv(distance))
}
