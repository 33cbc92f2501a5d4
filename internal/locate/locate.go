// Package locate ranks the lines that may be at fault for a failure.
//
// It runs cases like the failing one, choosing each for the information that
// it is expected to give, as FLINT does (Yoo, Harman and Clark). A line is
// suspect if the failing cases run it and the passing ones do not, if it holds
// a comparison that separates the two, or if its values reach the line where
// the failure showed.
package locate

import (
	"context"
	"time"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/prop/engine"
)

// A Ranking holds the suspects for one failure.
type Ranking struct {
	Failure guided.Failure
	// Suspects are the lines that the failing case runs, best first.
	Suspects []Suspect
	// Failed and Passed count the distinct cases behind the scores.
	Failed, Passed int
	// Entropy is that of the scores after each case that was run, in bits.
	Entropy []float64
	// Note says why there are no suspects, or why they are in doubt.
	Note string
}

// A Suspect is a line, with a score from 0 to 1 and the evidence against it in words.
type Suspect struct {
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Score   float64  `json:"score"`
	Func    string   `json:"func"`
	Reasons []string `json:"reasons"`
}

const (
	// The entropy has stopped falling once this many cases have not lowered it by minEntropyGain bits.
	maxStallCount  = 60
	minEntropyGain = 0.01
	// timeLimit is for one failure whose cases are slow, as those that hang are.
	timeLimit = 20 * time.Second
	// replays is how often a failure that depends on chance may try to show again.
	replays = 10
)

// Rank returns a ranking for each failure of a search, whose program is still built.
func Rank(ctx context.Context, r *guided.Result, formula Formula) ([]Ranking, error) {
	if len(r.Failures) == 0 {
		return nil, nil
	}
	o, err := readOutline(r)
	if err != nil {
		return nil, err
	}
	var rankings []Ranking
	for _, f := range r.Failures {
		worker, err := r.Program.NewProbedWorker(ctx, f.Test.TestID, r.Program.FindTest(f.Test.TestID).Isolation)
		if err != nil {
			return nil, err
		}
		// That a case passes another check says little, since that may not see the fault.
		ranking, err := rank(o, f, r.Corpus[f.Test.TestID], formula, worker.Trace)
		worker.Close()
		if err != nil {
			return nil, err
		}
		rankings = append(rankings, ranking)
	}
	return rankings, nil
}

// A runner runs one case of the check that failed.
type runner func(engine.Request) (wire.Trace, error)

func rank(o *outline, f guided.Failure, passing [][]uint64, formula Formula, run runner) (Ranking, error) {
	failing, err := replay(f, run)
	if err != nil || failing.Failure == nil {
		return Ranking{Failure: f, Note: "the case does not fail by itself; it depends on earlier cases, timing or chance"}, err
	}
	loc := newLocalizer(newEvidence(o, formula, f, failing), failing, candidates(f.Choices, passing))
	if len(loc.ran) == 0 {
		return Ranking{Failure: f, Note: "the failing case runs no line of this module"}, nil
	}
	ranking := Ranking{Failure: f, Entropy: []float64{loc.entropy()}}
	lowest, stallCount, start := loc.entropy(), 0, time.Now()
	for len(loc.waiting) > 0 && stallCount < maxStallCount {
		if time.Since(start) > timeLimit {
			ranking.Note = "the cases are slow, so the ranking stopped after " + timeLimit.String()
			break
		}
		if err := loc.runCandidate(loc.mostInformative(), run); err != nil {
			return Ranking{}, err
		}
		entropy := loc.entropy()
		stallCount++
		if entropy < lowest-minEntropyGain {
			lowest, stallCount = entropy, 0
		}
		ranking.Entropy = append(ranking.Entropy, entropy)
	}
	ranking.Suspects, ranking.Failed, ranking.Passed = loc.suspects(), int(loc.all.failed), int(loc.all.passed)
	if ranking.Passed == 0 {
		ranking.Note = "no case passed, so coverage tells the lines apart poorly"
	}
	return ranking, nil
}

// replay runs the case of a failure until it fails, or has had its tries.
func replay(f guided.Failure, run runner) (execution wire.Trace, err error) {
	for range replays {
		execution, err = run(engine.Request{Choices: f.Choices, Limits: engine.Limits{Work: max(engine.DefaultWork, 2*f.Usage.Work)}})
		if err != nil || execution.Failure != nil {
			break
		}
	}
	return execution, err
}
