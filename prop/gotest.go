package prop

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/randgen/randgen/prop/engine"
)

// This file drives the engine for go test.

// roundJob runs the cases of one round, and goes on after a failure.
const roundJob engine.Job[engine.Round, struct{}, struct{}] = "round"

func init() {
	roundJob.Implement(func(s *engine.Session, round engine.Round, _ func(struct{}) struct{}) (_ struct{}) {
		s.Test().Search(s, round, func(request engine.Request) engine.Result {
			result := s.Execute(request)
			s.Report(result)
			return result
		})
		return
	})
}

// check runs the test and reports its result.
func (p *property) check(t *testing.T) {
	t.Helper()
	if properties, ok := standIns.Load(t); ok {
		*properties.(*[]*property) = append(*properties.(*[]*property), p)
		return
	}
	if engine.IsWorker() {
		engine.Serve(p)
		return
	}
	set, err := readSettings()
	switch {
	case err != nil:
		t.Fatal(err)
	case !set.replaying:
		p.search(t, set)
	case set.index == p.info.Index:
		p.replay(t, set.choices)
	}
}

func (p *property) search(t *testing.T, set settings) {
	t.Helper()
	known := loadKnownFailures(t)
	o := p.searchInBatch(t, func(test *property, earlier findings, l *lane) *outcome {
		return test.runRounds(set, known, earlier, l)
	})
	addFindings(o.added)
	o.known.report(t)
	for _, gap := range o.gaps {
		logGap(t, gap)
	}
	reporters := getFindings().reporters
	for _, r := range o.reports {
		if r.failure != nil && reporters[r.failure.Cause] != p.info.Name { // a parallel stub has ended first
			r.text = formatReference(reporters[r.failure.Cause], r.failure)
		}
		t.Error(r.text)
	}
	switch summary := o.summary; {
	case len(o.reports) > 0:
		t.FailNow()
	case summary.Skipped:
		t.Skip(summary.Reason)
	case summary.Valid > 0:
	case summary.Required:
		t.Fatal("no case was valid: " + summary.Reason)
	default:
		logGap(t, "no case was valid: "+summary.Reason)
		t.SkipNow()
	}
}

func (p *property) formatFailure(result engine.Result) string {
	return engine.FormatFailure(p.info, result, engine.FormatReplayCommand(p.info.TestID, result.Choices))
}

// logGap says that a test has checked less than it seems to, even without -v.
func logGap(t *testing.T, text string) {
	t.Helper()
	if testing.Verbose() {
		t.Log(text)
	} else {
		fmt.Printf("randgen: %s: %s\n", t.Name(), text)
	}
}

// replay runs one case, with its output. A debugger can follow it only in this process.
func (p *property) replay(t *testing.T, choices []uint64) {
	t.Helper()
	var result engine.Result
	if p.runsInWorker() && !engine.IsDebugged() {
		config := p.newWorkerConfig()
		config.Output = os.Stdout
		worker := engine.NewWorker(context.Background(), config, p.info.TestID)
		result = engine.Replay(worker, choices)
		worker.Close()
	} else {
		local := engine.NewLocal(p)
		local.Isolated = p.runsInWorker()
		result = engine.Replay(local, choices)
		local.Close()
	}
	switch {
	case result.Failure != nil:
		t.Fatal(p.formatFailure(result))
	case result.Status == engine.Errored:
		t.Fatal(result.Reason)
	case result.Status != engine.Passed:
		t.Skipf("the case is %s: %s", result.Status, result.Reason)
	}
}
