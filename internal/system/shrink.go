package system

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

const (
	// Shrinking ends after that many candidates, or that long.
	maxCandidates = 500
	shrinkTimeout = 30 * time.Second
	// The rows are deleted in this many blocks, or in more while none can be.
	firstBlockCount, maxBlockCount = 16, 256
	// candidateSignificance is enough for a candidate's distributions, since the last one is tested in full, and for doubting that runs are independent.
	candidateSignificance = 1e-3
	// Both inputs of a violation are run again that often, or that long, to see whether their outputs vary.
	repeatCount   = 8
	repeatTimeout = 10 * time.Second
)

// reportViolation fills in the result for a trial that breaks its relation.
func (c *checker) reportViolation(ctx context.Context, found *trial, result *Result) error {
	t := found
	variation, err := c.findVariation(ctx, t)
	if err == nil && variation == "" {
		t, err = c.shrinkTrial(ctx, found)
	}
	if err == nil && t != found && c.opts.Runs == 1 { // the search may have picked out a rare run
		variation, err = c.findVariation(ctx, t)
	}
	if err != nil {
		return err
	}
	if variation != "" && c.opts.Runs > 1 {
		result.Message = "the runs are not independent, since two series of runs on the original input differ: " + variation +
			"\nSeed the command anew in each run. A seed in whole seconds, as that of awk's srand(), repeats."
		return nil
	}
	result.Verdict, result.Message = Failed, t.violation
	if variation != "" {
		result.Verdict = Nondeterministic
		result.Message = fmt.Sprintf("the command is nondeterministic: two runs on one input differ (%s)\n"+
			"To compare distributions, pass -runs N, such as -runs 1000. To leave out a part such as a time, use -match.", variation)
		return nil
	}
	c.addDialectNote(result, t.baseline.input)
	result.Change, result.ShrunkRowCount = t.change.describe(), len(t.baseline.indexes)
	result.Original, result.FollowUp = c.describeSeries(t.baseline.series), c.describeSeries(t.series)
	if t.change.isMirrored() {
		result.Original, result.FollowUp = result.FollowUp, result.Original
	}
	return nil
}

func (c *checker) describeSeries(s series) *Execution {
	if len(s.outputs) == 1 {
		return &Execution{s.input, s.outputs[0]}
	}
	var output strings.Builder
	for i, text := range s.outputs {
		fmt.Fprintf(&output, "-- %s --\n%s\n", c.opts.Outputs[i], strings.TrimSuffix(text, "\n"))
	}
	return &Execution{s.input, output.String()}
}

// findVariation runs the inputs of a trial again, and returns how some run, or with -runs a series, differs from the first, or "".
func (c *checker) findVariation(ctx context.Context, t *trial) (string, error) {
	if t.failure != "" {
		return "", nil
	}
	same := c.newSameExpectation(t.change.relation)
	if c.opts.Runs > 1 {
		again, err := c.runBaseline(ctx, t.baseline.indexes, c.opts.Runs)
		if err != nil || again.failure != "" {
			return again.failure, err
		}
		mismatch, _, _ := same.compareSeries(&t.baseline.series, &again.series, candidateSignificance)
		firstLine, _, _ := strings.Cut(mismatch, "\n")
		return firstLine, nil
	}
	deadline := time.Now().Add(repeatTimeout)
	for i := 0; i < repeatCount && time.Now().Before(deadline); i++ {
		for _, first := range []series{t.baseline.series, t.series} {
			again, err := c.program.run(ctx, first.input)
			if err != nil || again.failure != "" {
				return again.failure, err
			}
			if mismatch := same.findMismatch(first.outputs, again.outputs); mismatch != "" {
				return mismatch, nil
			}
		}
	}
	return "", nil
}

// shrinkTrial returns a trial with as few rows as it can find that breaks the relation as found does.
func (c *checker) shrinkTrial(ctx context.Context, found *trial) (*trial, error) {
	s := &rowShrinker{checker: c, best: found, runCount: 1, deadline: time.Now().Add(shrinkTimeout)}
	if found.report.Distance > 0 {
		const strongEvidence = 16 // the expected -ln(p)
		s.runCount = min(c.opts.Runs, int(math.Ceil(strongEvidence/(found.report.Distance*found.report.Distance))))
	}
	for blockCount := firstBlockCount; blockCount <= maxBlockCount && !s.isSpent(); {
		rowCount := len(s.best.baseline.indexes)
		s.deleteBlocks(ctx, blockCount)
		if rowCount <= blockCount {
			break
		}
		if len(s.best.baseline.indexes) == rowCount {
			blockCount *= 2
		}
	}
	if s.err != nil || s.runCount == 1 || s.best == found {
		return s.best, s.err
	}
	confirmed, err := c.runSubset(ctx, found.change, s.best.baseline.indexes, c.opts.Runs, getSignificance(c.opts))
	if confirmed == nil {
		return found, err
	}
	return confirmed, err
}

// runSubset returns the trial of a change on the rows at indexes, if that is a violation.
func (c *checker) runSubset(ctx context.Context, ch *change, indexes []int, runCount int, significance float64) (*trial, error) {
	t := c.newTrial(ch, &baseline{indexes: indexes})
	if t == nil {
		return nil, nil
	}
	var err error
	if t.baseline, err = c.runBaseline(ctx, indexes, runCount); err != nil || t.baseline.failure != "" {
		return nil, err
	}
	if err := c.runTrial(ctx, t, significance); err != nil || t.violation == "" {
		return nil, err
	}
	return t, nil
}

// A rowShrinker has the engine's shrinker delete rows.
type rowShrinker struct {
	*checker
	best           *trial
	runCount       int // for each input of a candidate
	candidateCount int
	deadline       time.Time
	err            error
}

func (s *rowShrinker) isSpent() bool {
	return s.err != nil || s.candidateCount >= maxCandidates || time.Now().After(s.deadline)
}

// deleteBlocks shrinks a case whose choices are the numbers, from 1, of the blocks of rows that it keeps.
func (s *rowShrinker) deleteBlocks(ctx context.Context, blockCount int) {
	indexes := s.best.baseline.indexes
	blocks := slices.Collect(slices.Chunk(indexes, (len(indexes)+blockCount-1)/blockCount))
	var kept []uint64
	for i := range blocks {
		kept = append(kept, uint64(i+1))
	}
	describeBest := func() engine.Result {
		result := engine.Result{Status: engine.Failed, Failure: new(engine.Failure), Choices: kept}
		result.Usage.Work = engine.DefaultWork // a process costs too much for the passes that seldom succeed
		for i := range kept {
			result.Spans = append(result.Spans, engine.Span{Start: i, End: i + 1, Count: -1})
		}
		return result
	}
	engine.Shrink(describeBest(), func(choices []uint64) engine.Result {
		if len(choices) == 0 || len(choices) >= len(kept) { // a lowered choice would only name another block
			return engine.Result{Status: engine.Discarded}
		}
		var subset []int
		for _, number := range choices {
			subset = append(subset, blocks[number-1]...)
		}
		s.candidateCount++
		var t *trial
		if t, s.err = s.runSubset(ctx, s.best.change, subset, s.runCount, candidateSignificance); t == nil || (t.failure == "") != (s.best.failure == "") {
			return engine.Result{Status: engine.Passed}
		}
		s.best, kept = t, choices
		return describeBest()
	}, s.isSpent)
}
