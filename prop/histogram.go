package prop

// Saved tests get a copy of this file's declarations, so it uses no other file but similar.go, and not min or max, which packages often redeclare.

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

const maxHistogramBins = 8

// A histogramBin counts the runs of each side whose value it covers.
type histogramBin struct {
	label  string
	counts [2]int
}

// Describe returns the difference as text, with its effect size and the histograms of both sides. Distance must not be zero.
func (r SampleReport) Describe() string {
	const barWidth = 20
	m, first := r.worst, "expected"
	verb := map[Trend]string{Unchanged: "differs", Grows: "moves down", Shrinks: "moves up"}[r.trend]
	if r.trend != Unchanged {
		first = "original"
	}
	text := fmt.Sprintf("the distribution of %s %s (%d runs a side, p < %.0e)\neffect size: ", m.position, verb, r.runCount, math.Max(2*r.PValue, 1e-300))
	mean, variance := computeMoments(m.numbers[0])
	nextMean, nextVariance := computeMoments(m.numbers[1])
	if shift := (nextMean - mean) / math.Sqrt((variance+nextVariance)/2); !math.IsNaN(shift) && !math.IsInf(shift, 0) {
		text += fmt.Sprintf("%+.2f standard deviations (mean %.4g against %.4g), ", shift, nextMean, mean)
	}
	text += fmt.Sprintf("Kolmogorov-Smirnov distance %.2f", r.Distance)

	bins := append(binNumbers(m.numbers), binValues(m.texts, "%.24q")...)
	missing := histogramBin{"missing", [2]int{r.runCount - len(m.numbers[0]) - len(m.texts[0]), r.runCount - len(m.numbers[1]) - len(m.texts[1])}}
	if missing.counts != [2]int{} {
		bins = append(bins, missing)
	}
	labelWidth, maxCount := 0, 0
	for _, b := range bins {
		labelWidth = slices.Max([]int{labelWidth, len(b.label)})
		maxCount = slices.Max([]int{maxCount, b.counts[0], b.counts[1]})
	}
	formatBar := func(count int) string {
		return fmt.Sprintf("%5d %s", count, strings.Repeat("#", (count*barWidth+maxCount-1)/maxCount))
	}
	formatRow := func(label, left, right string) string {
		return strings.TrimRight(fmt.Sprintf("\n  %*s  %-*s  %s", labelWidth, label, barWidth+6, left, right), " ")
	}
	text += formatRow("", first, "follow-up")
	for _, b := range bins {
		text += formatRow(b.label, formatBar(b.counts[0]), formatBar(b.counts[1]))
	}
	return text
}

// computeMoments returns NaN for no numbers.
func computeMoments(numbers []float64) (mean, variance float64) {
	count := float64(len(numbers))
	if count == 0 {
		return math.NaN(), math.NaN()
	}
	offset := 0.0 // from the first number, so that a constant has no variance
	for _, x := range numbers {
		offset += (x - numbers[0]) / count
	}
	mean = numbers[0] + offset
	for _, x := range numbers {
		variance += (x - mean) * (x - mean) / count
	}
	return mean, variance
}

// binNumbers returns a bin for each of a few distinct numbers, or else bins of equal width whose outer two take the tails.
func binNumbers(numbers [2][]float64) []histogramBin {
	pooled := slices.Sorted(slices.Values(slices.Concat(numbers[0], numbers[1])))
	if len(slices.Compact(slices.Clone(pooled))) <= maxHistogramBins {
		return binValues(numbers, "%v")
	}
	tail := len(pooled) / 100
	low, high := pooled[tail], pooled[len(pooled)-1-tail]
	width := high/maxHistogramBins - low/maxHistogramBins
	if width == 0 {
		return binValues(numbers, "%v")
	}
	digits := 3 + int(math.Log10(math.Max(math.Abs(low), math.Abs(high))/width)) // enough to tell the edges apart
	edges := make([]float64, maxHistogramBins-1)
	bins := make([]histogramBin, maxHistogramBins)
	for i := range edges {
		edges[i] = low + float64(i+1)*width
		bins[i].label = fmt.Sprintf("<= %.*g", digits, edges[i])
	}
	bins[len(edges)].label = fmt.Sprintf("> %.*g", digits, edges[len(edges)-1])
	for side := range 2 {
		for _, x := range numbers[side] {
			index, _ := slices.BinarySearch(edges, x)
			bins[index].counts[side]++
		}
	}
	return bins
}

// binValues returns a bin for each distinct value, or for each range of them if there are too many.
func binValues[V string | float64](values [2][]V, format string) (bins []histogramBin) {
	counts := map[V][2]int{}
	for side := range 2 {
		for _, value := range values[side] {
			count := counts[value]
			count[side]++
			counts[value] = count
		}
	}
	for group := range slices.Chunk(slices.Sorted(maps.Keys(counts)), 1+(len(counts)-1)/maxHistogramBins) {
		b := histogramBin{label: fmt.Sprintf(format, group[len(group)-1])}
		if len(group) > 1 {
			b.label = "<= " + b.label
		}
		for _, value := range group {
			b.counts[0] += counts[value][0]
			b.counts[1] += counts[value][1]
		}
		bins = append(bins, b)
	}
	return bins
}
