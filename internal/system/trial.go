package system

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/prop"
)

// A series is the runs of the program on one input.
type series struct {
	input string
	// run is the first that failed, or else the first.
	run
	// sample holds the outputs of every run, if there are several.
	sample [][]sampledOutput
}

// A baseline is the series of some rows of the original.
type baseline struct {
	series
	indexes []int
}

// A trial is the series of one follow-up, and its comparison with the baseline.
type trial struct {
	series
	change   *change
	baseline *baseline
	// violation says how the relation is broken, or is "". ambiguity says why that cannot be decided, or is "".
	violation, ambiguity string
	// With several runs: the test of their distributions, and whether it left out part of an output.
	report    prop.SampleReport
	isPartial bool
}

// runSeries runs s.input runCount times, or until a run fails. If reorder is not nil, the sample holds what it makes of each output.
func (c *checker) runSeries(ctx context.Context, s *series, runCount int, reorder func(string) string) (err error) {
	addToSample := func(index int, r run) {
		outputs := slices.Clone(r.outputs)
		for i := 0; i < len(outputs) && reorder != nil; i++ {
			outputs[i] = reorder(outputs[i])
		}
		s.sample[index] = clipOutputs(outputs, c.hasDecimalCommas)
	}
	if s.run, err = c.program.run(ctx, s.input); err != nil || s.failure != "" || runCount == 1 {
		return err
	}
	s.sample = make([][]sampledOutput, runCount)
	addToSample(0, s.run)
	errRunFailed := errors.New("a run failed")
	var recordFailure sync.Once
	group, groupContext := errgroup.WithContext(ctx)
	group.SetLimit(c.opts.Parallelism)
	for index := 1; index < runCount && groupContext.Err() == nil; index++ {
		group.Go(func() error {
			r, err := c.program.run(groupContext, s.input)
			if r.failure != "" {
				recordFailure.Do(func() { s.run = r })
				return errRunFailed
			}
			addToSample(index, r)
			return err
		})
	}
	if err := group.Wait(); err != nil && err != errRunFailed {
		return err
	}
	return ctx.Err()
}

func (c *checker) runBaseline(ctx context.Context, indexes []int, runCount int) (*baseline, error) {
	b := &baseline{indexes: indexes}
	b.input = c.table.formatFile(c.table.listRows(indexes))
	return b, c.runSeries(ctx, &b.series, runCount, nil)
}

// containsNumber reports whether any number in the outputs of any run matches.
func (s *series) containsNumber(e expectation, matches func(float64) bool) bool {
	return e.hasNumber(s.outputs, matches) || slices.ContainsFunc(s.sample, func(outputs []sampledOutput) bool {
		return slices.ContainsFunc(outputs, func(output sampledOutput) bool { return e.hasNumber([]string{output.text}, matches) })
	})
}

// newTrial returns the follow-up of a baseline, which has not been run, or nil if ch does not change it.
func (c *checker) newTrial(ch *change, b *baseline) *trial {
	rows, ok := ch.apply(b.indexes)
	if !ok {
		return nil
	}
	t := &trial{change: ch, baseline: b}
	t.input = c.table.formatFile(rows)
	return t
}

// runTrial runs a follow-up as often as its baseline, and compares them. Distributions differ below that significance.
func (c *checker) runTrial(ctx context.Context, t *trial, significance float64) error {
	e := c.newExpectation(t.change, t.baseline.outputs)
	var reorder func(string) string
	if e.reverses {
		reorder = func(text string) string { return strings.Join(e.listExpectedLines(text), "\n") }
	}
	if err := c.runSeries(ctx, &t.series, max(len(t.baseline.sample), 1), reorder); err != nil {
		return err
	}
	// As for a function that returns an error, any other change may have taken a value out of range.
	t.isRejection = t.isRejection && t.change.kind != boundaries.Permute
	original, followUp := &t.baseline.series, &t.series
	if t.change.isMirrored() {
		original, followUp = followUp, original
	}
	switch {
	case t.isRejection:
	case t.failure != "":
		t.violation = "the command fails on the changed input: " + t.failure
	default:
		var err error
		if e.faultyPairs, err = c.findFaultyPairs(ctx, t, e); err != nil {
			return err
		}
		t.violation, t.report, t.isPartial = e.compareSeries(original, followUp, significance)
		if t.violation != "" && (t.change.usesAmount() || !e.keepsNumbers()) && c.opts.Match == "" {
			c.reviewConstants(t, e, significance)
		}
	}
	return nil
}

// compareSeries returns how followUp breaks the expectation, or "". The other results are those of compareDistributions, if there are several runs.
func (e expectation) compareSeries(original, followUp *series, significance float64) (mismatch string, report prop.SampleReport, isPartial bool) {
	if original.sample == nil {
		return e.findMismatch(original.outputs, followUp.outputs), report, false
	}
	report, isPartial = e.compareDistributions([2][][]sampledOutput{original.sample, followUp.sample})
	if report.PValue < significance {
		mismatch = report.Describe()
	}
	return mismatch, report, isPartial
}
