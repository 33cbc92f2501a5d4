package system

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/randgen/randgen/boundaries"
)

// A checker checks the relations of one program on one input.
type checker struct {
	opts    Options
	table   *table
	program *program

	// hasDecimalCommas is set if the input has them, so that the output may.
	hasDecimalCommas bool

	original *baseline
	// ignoresRows is set if the output is the same for an input without rows.
	ignoresRows bool
}

// runOriginal runs the unchanged input, and returns an error unless that gives an output to compare.
func (c *checker) runOriginal(ctx context.Context) (err error) {
	if c.original, err = c.runBaseline(ctx, c.table.listIndexes(), c.opts.Runs); err != nil {
		return err
	}
	if failure := c.original.failure; failure != "" {
		return errors.New("the command fails on the original input: " + failure + c.explainFailure(failure))
	}
	isConstant := !slices.ContainsFunc(c.original.sample, func(outputs []sampledOutput) bool { return !slices.Equal(outputs, c.original.sample[0]) })
	if !isConstant {
		return nil
	}
	if strings.TrimSpace(strings.Join(c.original.outputs, "")) == "" {
		if c.opts.Match != "" {
			return fmt.Errorf("-match %q matches nothing in the output for the original input", c.opts.Match)
		}
		return errors.New("the output for the original input is empty; if the command writes files, name them with -output" + c.explainMisreading())
	}
	withoutRows, err := c.program.run(ctx, c.table.formatFile(nil))
	c.ignoresRows = slices.Equal(withoutRows.outputs, c.original.outputs)
	if errors.Is(err, errTooLarge) {
		return nil
	}
	return err
}

// explainFailure names the causes of a failure that are peculiar to a run of randgen.
func (c *checker) explainFailure(failure string) string {
	if strings.Contains(strings.ToLower(failure), "permission denied") && !c.opts.Unconfined {
		return "\nA run can write only in its own directory, and cannot use TCP. Name the files that it replaces with -output, or pass -allow."
	}
	return c.explainMisreading()
}

// explainMisreading names, after a line feed each, the reasons why the command may not read the rows as intended.
func (c *checker) explainMisreading() string {
	explanation := c.table.explainDialect(c.original.input)
	if arguments := c.opts.Command[1:]; !slices.Contains(arguments, inputPlaceholder) && strings.Contains(strings.Join(arguments, " "), inputPlaceholder) {
		explanation += "\n{} inside an argument is replaced by the path of the input, unless another argument is exactly {}"
	}
	return explanation
}

func (c *checker) checkRelation(ctx context.Context, r *relation) (Result, error) {
	result := Result{Relation: r.text, Verdict: Inconclusive, RowCount: len(c.table.rows)}
	trials, err := c.runFollowUps(ctx, r)
	if err != nil {
		return result, err
	}
	if c.program.ranUnconfined.Load() {
		result.Notes = append(result.Notes, "this system cannot confine the writes of the command")
	}
	if c.opts.HeaderLine < 0 && slices.ContainsFunc(c.table.columnNames, isCellNumber) {
		result.Notes = append(result.Notes, "the first line was taken as the header, although it has a number; if it is a row, pass -header 0")
	}
	var rejections []*trial
	var ambiguity string
	positionCount, isPartial := 0, false
	for _, t := range trials {
		if t.isRejection {
			rejections = append(rejections, t)
			continue
		}
		result.FollowUpCount++
		if t.violation != "" {
			return result, c.reportViolation(ctx, t, &result)
		}
		if ambiguity == "" && t.ambiguity != "" {
			ambiguity = t.ambiguity + c.explainMisreading()
		}
		positionCount, isPartial = max(positionCount, t.report.PositionCount), isPartial || t.isPartial
	}
	if len(rejections) > 0 {
		summary := fmt.Sprintf("%d of %d follow-ups, such as the one that %s: %s", len(rejections), len(trials), rejections[0].change.describe(), rejections[0].failure)
		if c.opts.Reject == "" { // the exit status does not distinguish validation from an uncaught exception
			result.Message = "the command fails on " + summary + "\nIf that error is intended, match it with -reject REGEXP. Otherwise it is a fault of the command."
			return result, nil
		}
		result.Notes = append(result.Notes, "the command rejected "+summary)
	}
	if result.Message = cmp.Or(c.explainVacuity(r, trials, result.FollowUpCount, positionCount), ambiguity); result.Message != "" {
		return result, nil
	}
	result.Verdict = Passed
	c.addDialectNote(&result, c.original.input)
	if c.opts.Runs > 1 {
		result.Notes = append(result.Notes, describePower(c.opts.Runs, positionCount, getSignificance(c.opts)))
	}
	if isPartial {
		result.Notes = append(result.Notes, "only the start of the output was compared; select a part with -match")
	}
	return result, nil
}

func (c *checker) addDialectNote(result *Result, input string) {
	if dialect := c.table.explainDialect(input); dialect != "" {
		result.Notes = append(result.Notes, strings.TrimSpace(dialect))
	}
}

// explainVacuity says why the absence of a violation shows nothing, or returns "".
func (c *checker) explainVacuity(r *relation, trials []*trial, comparedCount, positionCount int) string {
	e := c.newSameExpectation(r)
	hasNumber := func(matches func(float64) bool) bool { return c.original.containsNumber(e, matches) }
	switch {
	case len(trials) == 0:
		return "the relation could not change the input; it needs more rows, or other values"
	case comparedCount == 0:
		return "the command rejected every follow-up"
	case c.ignoresRows:
		return "the output is the same for an input without rows, so the command may not have read them" + c.explainMisreading()
	case r.usesAmount() && !hasNumber(func(float64) bool { return true }):
		return fmt.Sprintf("the output has no number that %s", r.outcome)
	case r.outcome == boundaries.Scales && !hasNumber(func(x float64) bool { return x != 0 }):
		return "every number in the output is zero, which any factor leaves as it is" + c.explainMisreading()
	}
	corrected := c.opts
	corrected.Cases *= max(positionCount, 1)
	if minRunCount := computeMinRunCount(corrected); c.opts.Runs > 1 && c.opts.Runs < minRunCount {
		return fmt.Sprintf("-runs %d is too few to detect any difference in %d varying values; use at least %d", c.opts.Runs, positionCount, minRunCount)
	}
	return ""
}

// runFollowUps returns the trials of a relation's distinct follow-ups in order, at least up to the first violation.
func (c *checker) runFollowUps(parent context.Context, r *relation) ([]*trial, error) {
	const spareAttempts = 20 // for follow-ups that change nothing, or repeat an earlier one
	nameHash := fnv.New64a()
	nameHash.Write([]byte(r.text))
	random := rand.New(rand.NewPCG(c.opts.Seed, nameHash.Sum64()))
	seen, hashSeed := map[uint64]bool{}, maphash.MakeSeed()

	group, ctx := errgroup.WithContext(parent)
	if c.opts.Runs > 1 {
		group.SetLimit(1) // the runs of one follow-up are parallel
	} else {
		group.SetLimit(c.opts.Parallelism)
	}
	var trials []*trial
	var mu sync.Mutex
	firstViolation := c.opts.Cases
	isNeeded := func(index int) bool {
		mu.Lock()
		defer mu.Unlock()
		return index < firstViolation && ctx.Err() == nil
	}
	for number := 0; number < r.countChanges(c.opts.Cases+spareAttempts) && isNeeded(len(trials)); number++ {
		t := c.newTrial(r.drawChange(number, random), c.original)
		if t == nil || seen[maphash.String(hashSeed, t.input)] {
			continue
		}
		seen[maphash.String(hashSeed, t.input)] = true
		index := len(trials)
		trials = append(trials, t)
		group.Go(func() error {
			if !isNeeded(index) {
				return nil
			}
			err := c.runTrial(ctx, t, getSignificance(c.opts))
			if t.violation == "" {
				t.input, t.outputs, t.sample = "", nil, nil // so that memory does not grow with -cases
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			firstViolation = min(firstViolation, index)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return trials, parent.Err()
}
