package prop

// Saved tests get a copy of this file's declarations, so it uses no other file but same.go and histogram.go.

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Trend says how the second of two distributions may differ from the first.
type Trend int

// The trends. Grows and Shrinks are stochastic orders: no quantile decreases, or none increases.
const (
	Unchanged Trend = 0
	Grows     Trend = 1
	Shrinks   Trend = -1
)

// Samples holds the results of equally many runs of an original, which is side 0, and of its follow-up, which is side 1.
type Samples struct {
	marginals  []*marginal
	byName     map[string]*marginal
	valueCount int
}

// A marginal holds the values at one position of the results, by side. A run may lack the position.
type marginal struct {
	position string
	numbers  [2][]float64
	texts    [2][]string
}

// A SampleReport is the result of [Samples.Test] for the position that differs most.
type SampleReport struct {
	// Distance is the Kolmogorov-Smirnov statistic, and PValue is corrected for the PositionCount positions that vary.
	Distance, PValue float64
	PositionCount    int

	runCount int
	trend    Trend
	worst    *marginal
}

// Add records the number or string that one run has at a position.
func (s *Samples) Add(side int, position string, value any) {
	s.addValue(side, position, reflect.ValueOf(value), 0)
}

// addValue records each scalar and each length in v at a position of its own.
func (s *Samples) addValue(side int, position string, v reflect.Value, depth int) {
	const maxDepth, maxSampledElements = 8, 32
	if !v.IsValid() || depth > maxDepth || v.Type().PkgPath() == "sync" || strings.HasPrefix(v.Type().PkgPath(), "math/rand") {
		return
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		s.addNumber(side, position, float64(v.Int()))
	case v.CanUint():
		s.addNumber(side, position, float64(v.Uint()))
	case v.CanFloat():
		s.addNumber(side, position, v.Float())
	case v.CanComplex():
		s.addNumber(side, "real("+position+")", real(v.Complex()))
		s.addNumber(side, "imag("+position+")", imag(v.Complex()))
	case kind == reflect.Bool && v.Bool():
		s.addNumber(side, position, 1)
	case kind == reflect.Bool:
		s.addNumber(side, position, 0)
	case kind == reflect.String:
		s.addText(side, position, v.String())
		s.addNumber(side, "len("+position+")", float64(v.Len()))
	case kind == reflect.Pointer && !v.IsNil() && v.Type().Implements(reflect.TypeFor[error]()):
		s.addText(side, position, "error")
	case kind == reflect.Pointer || kind == reflect.Interface:
		s.addValue(side, position, v.Elem(), depth+1)
	case v.Type() == reflect.TypeFor[time.Time]():
		instant := v.Interface().(time.Time)
		s.addNumber(side, position, float64(instant.Unix())+float64(instant.Nanosecond())/1e9)
	case kind == reflect.Struct:
		v = ensureAddressable(v)
		for i := range v.NumField() {
			s.addValue(side, position+"."+v.Type().Field(i).Name, exposeField(v, i), depth+1)
		}
	case kind == reflect.Slice || kind == reflect.Array:
		s.addNumber(side, "len("+position+")", float64(v.Len()))
		for i := 0; i < v.Len() && i < maxSampledElements; i++ {
			s.addValue(side, position+"["+strconv.Itoa(i)+"]", v.Index(i), depth+1)
		}
	case kind == reflect.Map:
		s.addNumber(side, "len("+position+")", float64(v.Len()))
		for key, element := range v.Seq2() {
			if key.CanInt() || key.CanUint() || key.Kind() == reflect.String || key.Kind() == reflect.Bool { // other keys may hold addresses
				s.addValue(side, fmt.Sprintf("%s[%#v]", position, key), element, depth+1)
			}
		}
	}
}

func (s *Samples) addNumber(side int, position string, x float64) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		s.addText(side, position, fmt.Sprint(x))
	} else if m := s.findMarginal(position); m != nil {
		m.numbers[side] = append(m.numbers[side], x)
	}
}

func (s *Samples) addText(side int, position, text string) {
	if m := s.findMarginal(position); m != nil {
		m.texts[side] = append(m.texts[side], text)
	}
}

// findMarginal returns that of a position, or nil if there are too many.
func (s *Samples) findMarginal(position string) *marginal {
	const maxPositions = 1024
	s.valueCount++
	m := s.byName[position]
	if m == nil && len(s.marginals) < maxPositions {
		if s.byName == nil {
			s.byName = map[string]*marginal{}
		}
		m = &marginal{position: position}
		s.byName[position] = m
		s.marginals = append(s.marginals, m)
	}
	return m
}

// Test applies the exact two-sample Kolmogorov-Smirnov test, with the Bonferroni correction, to each position of runCount
// runs a side. Ties only make it conservative. A number counts as equal to one that is at most getSlack above it.
func (s *Samples) Test(runCount int, trend Trend, getSlack func(position string, x float64) float64) SampleReport {
	report := SampleReport{PValue: 1, runCount: runCount, trend: trend}
	maxLead := 0
	for _, m := range s.marginals {
		for side := range 2 {
			slices.Sort(m.numbers[side])
			slices.Sort(m.texts[side])
		}
		if isConstant(m.numbers, runCount) || isConstant(m.texts, runCount) {
			continue
		}
		report.PositionCount++
		for side, allowed := range []Trend{Grows, Shrinks} {
			if trend == allowed {
				continue
			}
			if lead := m.countLead(side, runCount, trend, getSlack); lead > maxLead {
				maxLead, report.worst = lead, m
			}
		}
	}
	// For one direction, P(lead >= k) = C(2n, n-k) / C(2n, n).
	bound := 2 * float64(report.PositionCount)
	for i := range maxLead {
		bound *= float64(runCount-i) / float64(runCount+i+1)
	}
	if maxLead > 0 {
		report.Distance, report.PValue = float64(maxLead)/float64(runCount), math.Min(bound, 1)
	}
	return report
}

// isConstant reports whether all runs of both sides have one value. The values are sorted.
func isConstant[V comparable](values [2][]V, runCount int) bool {
	a, b := values[0], values[1]
	return len(a) == runCount && len(b) == runCount && a[0] == a[runCount-1] && a[0] == b[0] && a[0] == b[runCount-1]
}

// countLead returns the most by which the count of side's values up to some value exceeds that of the other side.
// Texts sort after numbers, and missing values last. Under a trend, only numbers can contradict it.
func (m *marginal) countLead(side, runCount int, trend Trend, getSlack func(string, float64) float64) int {
	own, other := m.numbers[side], m.numbers[1-side]
	lead := findMaxLead(own, other, func(y, x float64) bool { return y <= x || y-x <= getSlack(m.position, x) })
	if trend != Unchanged {
		return lead - (runCount - len(other))
	}
	textLead := len(own) - len(other) + findMaxLead(m.texts[side], m.texts[1-side], func(y, x string) bool { return y <= x })
	return slices.Max([]int{lead, textLead})
}

func findMaxLead[V any](own, other []V, isAtMost func(y, x V) bool) (lead int) {
	j := 0
	for i, x := range own {
		for j < len(other) && isAtMost(other[j], x) {
			j++
		}
		if i+1-j > lead {
			lead = i + 1 - j
		}
	}
	return lead
}

const (
	// caseSignificance is the false-alarm probability of one case, so that of a test with up to 1e9 cases is below 1e-6.
	caseSignificance = 1e-15
	// The samples are tested after firstRunCount runs a side, after each doubling, and when they must stop.
	firstRunCount = 64
	maxRunCount   = 4096
	// minDistance is the least by which a shift of half a standard deviation moves any distribution function.
	minDistance = 1.0 / 7
)

// CompareRuns calls followUp and original until their distributions are known to differ, other than by trend, or to be close.
// It returns the difference as text, or "". shouldStop may end the runs early; it is told whether they suggest a difference.
func (s *Samples) CompareRuns(followUp, original func() any, trend Trend, tolerance float64, shouldStop func(suspect bool) bool) (mismatch string, runCount int) {
	getSlack := func(_ string, x float64) float64 { return tolerance * math.Max(1, math.Abs(x)) }
	sides := [2]func() any{original, followUp}
	suspect := false
	for nextTest := firstRunCount; ; {
		// An irregular order keeps state that drifts or cycles from favouring one side.
		first := int(uint64(runCount) * uint64(runCount) * 0x9e3779b97f4a7c15 >> 63)
		s.Add(first, "result", sides[first]())
		s.Add(1-first, "result", sides[1-first]())
		runCount++
		if runCount < nextTest && !shouldStop(suspect) {
			continue
		}
		report := s.Test(runCount, trend, getSlack)
		if report.PValue < caseSignificance/maxRunCount { // shared among all the counts at which a test may fall
			return report.Describe(), runCount
		}
		suspect = suspect || report.PValue < 0.05
		threeStandardErrors := 3 * math.Sqrt(0.5/float64(runCount))
		if runCount == maxRunCount || report.Distance+threeStandardErrors < minDistance || shouldStop(suspect) {
			return "", runCount
		}
		if runCount == nextTest {
			nextTest *= 2
		}
	}
}
