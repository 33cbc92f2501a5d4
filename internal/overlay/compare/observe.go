package compare

import (
	"encoding/json"
	"maps"
	"os"
	"slices"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/prop/engine"
)

func init() {
	ObserveJob.Implement(observeBatch)
	FuzzJob.Implement(fuzz)
}

// sharedObserver is that of this process, which serves one test of one revision.
var sharedObserver *observer

func loadObserver(test engine.Test, rulesPath string) *observer {
	if sharedObserver != nil {
		return sharedObserver
	}
	var rules Rules
	data, err := os.ReadFile(rulesPath)
	if err == nil {
		err = json.Unmarshal(data, &rules)
	}
	if err != nil {
		panic("reading the rules: " + err.Error())
	}
	sharedObserver = &observer{show: test.Format, rules: rules}
	drawnErrors := test.DrawnErrors()
	for _, name := range slices.Sorted(maps.Keys(drawnErrors)) {
		Sentinel(name, drawnErrors[name])
	}
	return sharedObserver
}

// NewRecorders returns a function that makes a recorder for each case of test.
func NewRecorders(test engine.Test, rules Rules) func(Options) *Recorder {
	o := &observer{show: test.Format, rules: rules}
	return func(options Options) *Recorder { return &Recorder{observer: o, options: options} }
}

func observeBatch(s *engine.Session, batch Batch, _ func([]Observed) struct{}) (all []Observed) {
	o := loadObserver(s.Test(), batch.RulesPath)
	for _, request := range batch.Requests {
		start := engine.ReadCPUTime()
		r := &Recorder{observer: o, options: batch.Options}
		request.Observer = r
		trace.Begin(false)
		result := s.Replay(request)
		seen := r.Close(result.Status == engine.Blocked)
		seen.Result = result
		seen.Choices, seen.Spans = nil, nil
		if batch.Calls {
			seen.Choices, seen.Spans = slices.Clone(result.Choices), slices.Clone(result.Spans)
		}
		seen.Statements = listExecuted(batch.Affected)
		seen.CPUTime = engine.ReadCPUTime() - start
		all = append(all, seen)
	}
	return all
}

// listExecuted returns those of the statements that the last case ran.
func listExecuted(statements []int) (executed []int) {
	for _, n := range statements {
		if trace.Counts[n] > 0 {
			executed = append(executed, n)
		}
	}
	return executed
}
