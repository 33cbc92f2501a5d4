package prop

import (
	"fmt"
	"slices"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// An outcome is the result of a test's search. It depends only on the test, the settings and the earlier findings.
type outcome struct {
	earlier, added findings
	// newCauses are those of its failures that no earlier test had reported.
	newCauses []string
	summary   engine.Summary
	gaps      []string
	reports   []report
	known     *knownTracker
}

// A report is the text for one failure.
type report struct {
	text    string
	failure *engine.Failure // or nil, unless text describes it in full
}

func formatReference(reporter string, failure *engine.Failure) string {
	return fmt.Sprintf("fails for a cause that %s has reported%s", reporter, failure.DescribeSite())
}

// isValidAfter reports whether a search after these findings would have this outcome, which may be nil.
func (o *outcome) isValidAfter(current findings) bool {
	isReported := func(cause string) bool { return current.reporters[cause] != "" }
	return o != nil && slices.Equal(o.earlier.fatalCallees, current.fatalCallees) && !slices.ContainsFunc(o.newCauses, isReported)
}

func (o *outcome) addsFatalCallee() bool {
	return slices.ContainsFunc(o.added.fatalCallees, func(callee uint64) bool { return !slices.Contains(o.earlier.fatalCallees, callee) })
}

// runRounds searches for failures, and makes a report for each distinct one.
func (p *property) runRounds(set settings, knownFailures *engine.KnownFailures, earlier findings, l *lane) *outcome {
	const maxReports = 16
	known := p.newKnownTracker(knownFailures)
	o := &outcome{earlier: earlier, added: findings{reporters: map[string]string{}}, known: known}
	s, release := p.newSupervisor(l, false)
	defer release()
	s.State.Limits.FatalCallees = earlier.fatalCallees
	defer func() {
		o.summary, o.gaps = s.Summary, s.Gaps
		if s.Summary.HasUntriedAims {
			o.gaps = append(o.gaps, "its calls are so slow that some boundaries were not tried")
		}
		o.added.fatalCallees = append(o.added.fatalCallees, s.State.Limits.FatalCallees...)
	}()
	addReport := func(r report) {
		if acceptDirectory != "" {
			return
		}
		o.reports = append(o.reports, r)
		if getTestFlag[bool]("failfast") || len(o.reports) == maxReports {
			s.Stop()
		}
	}
	s.MatchKnown = known.match
	s.OnFound = func(result engine.Result) bool {
		switch reporter := earlier.reporters[result.Failure.Cause]; {
		case reporter == "":
			o.newCauses = append(o.newCauses, result.Failure.Cause)
			return true
		case reporter == p.info.Name:
			return true
		case !result.Usage.InArgument:
			addReport(report{text: formatReference(reporter, result.Failure)})
		}
		return false
	}
	s.OnFailure = func(result engine.Result) {
		o.added.reporters[result.Failure.Cause] = p.info.Name
		if corrupter := result.Failure.Corrupter; corrupter != 0 && acceptDirectory == "" { // accept must record what each test finds on its own
			o.added.fatalCallees = append(o.added.fatalCallees, corrupter)
		}
		known.record.New = append(known.record.New, known.NewEntry(p.info.TestID, result))
		addReport(report{p.formatFailure(result) + "\naccept:   randgen accept (to pass until this is fixed)", result.Failure})
	}
	end := time.Now().Add(set.duration)
	for number := 0; number == 0 || s.CanContinue() && (time.Now().Before(end) || known.needsRound()); number++ {
		known.startRound(number == 0 && set.seed == "")
		if failed := roundJob.Search(s, engine.Round{Seed: set.seed, Number: number}, nil); failed != nil {
			o.reports = append(o.reports, report{text: failed.Reason})
			return o
		}
	}
	known.replayUnmatched(s)
	known.record.Completed = !s.IsStopped()
	return o
}
