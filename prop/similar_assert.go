package prop

import (
	"math"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// The CPU time of the runs of one case: while they suggest no difference, and once they do. The watchdog allows 5 s.
const (
	samplingTime        = 300 * time.Millisecond
	suspectSamplingTime = 4 * time.Second
)

// Similar fails the case if the results of many calls of followUp and of original differ in
// distribution, other than by trend. Numbers may differ by a relative or absolute tolerance.
func (t *T) Similar(followUp, original func() any, trend Trend, tolerance float64) {
	const minRunCount = 16
	s := t.s
	inputWork := int(s.cost())
	wrap := func(run func() any) func() any {
		return func() (result any) {
			s.runTarget(func() { result = run() })
			return result
		}
	}
	start := engine.ReadCPUTime()
	shouldStop := func(suspect bool) bool {
		elapsed := engine.ReadCPUTime() - start
		return elapsed > suspectSamplingTime || elapsed > samplingTime && !suspect && s.reproducer == nil
	}
	var samples Samples
	mismatch, runCount := samples.CompareRuns(wrap(followUp), wrap(original), trend, tolerance, shouldStop)
	s.addCallbackWork(samples.valueCount/2 + runCount*inputWork/8) // for sorting the results, and copying the inputs
	if mismatch != "" {
		t.Fatalf("%s", mismatch)
	}
	if runCount < minRunCount {
		panic(discard{reason: "the calls are too slow for a comparison of distributions", final: true})
	}
}

// ExplainRandomness makes a failure of the case suggest a statistical relation if the results of run vary.
func (t *T) ExplainRandomness(run func() any, tolerance float64) {
	const repeatCount = 32
	if t.s.reproducer == nil {
		return
	}
	t.explain = func() string {
		t.s.limit = math.MaxInt64 // the repeats must not turn the failure into a discard
		start, first := engine.ReadCPUTime(), run()
		for i := 0; i < repeatCount && engine.ReadCPUTime()-start < samplingTime; i++ {
			if !SameWithin(run(), first, tolerance) {
				return "\nThe function is nondeterministic: its result also varies when the relation changes nothing.\n" +
					`To compare distributions, end the directive with an outcome and "statistically".`
			}
		}
		return ""
	}
}
