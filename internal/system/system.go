// Package system checks metamorphic relations of a whole program: it changes an input
// file, runs the program on the original and on each follow-up, and compares the outputs.
package system

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Limits on what is held in memory.
const (
	MaxInputBytes  = 64 << 20
	MaxOutputBytes = 64 << 20 // of each output of one run
	MaxRows        = 2_000_000
	MaxRuns        = 10_000
)

// Options describe the input, the relations and the program.
type Options struct {
	Input string
	// Format, Delimiter and Decimal are inferred if they are empty.
	Format, Delimiter, Decimal string
	// HeaderLine is the number of the line that names the columns, 0 for none, or -1 for the default of the format.
	HeaderLine int

	Relations []string
	// Cases is the most follow-ups of one relation. If Runs is above 1, each input is run that often, and distributions are compared.
	Cases, Runs int
	Seed        uint64

	// Command has {} for the input file, or else reads standard input.
	Command []string
	// Outputs are the files to compare in place of standard output. Match, unless empty, is a regular expression that selects their parts.
	Outputs []string
	Match   string
	// Reject, unless empty, is a regular expression for the exit status and standard error with which the command refuses an input.
	Reject      string
	Timeout     time.Duration
	Parallelism int
	Unconfined  bool
}

// A Verdict says how the check of a relation ended.
type Verdict string

// The verdicts.
const (
	Passed           Verdict = "passed"
	Failed           Verdict = "failed"
	Nondeterministic Verdict = "nondeterministic" // it failed, but the output for one input varies
	Inconclusive     Verdict = "inconclusive"     // it neither passed nor failed
)

// A Result is the check of one relation.
type Result struct {
	Relation string  `json:"relation"`
	Verdict  Verdict `json:"verdict"`
	Message  string  `json:"message,omitempty"`
	// FollowUpCount counts those whose output was compared, and RowCount the rows of the input file.
	FollowUpCount int `json:"followUps"`
	RowCount      int `json:"rows"`
	// Notes say what limits the verdict.
	Notes []string `json:"notes,omitempty"`

	// The rest describes a violation, after shrinking.
	Change         string     `json:"change,omitempty"`
	ShrunkRowCount int        `json:"shrunkRows,omitzero"`
	Original       *Execution `json:"original,omitempty"`
	FollowUp       *Execution `json:"followUp,omitempty"`
}

// An Execution is the input of one run, and what was compared of its output.
type Execution struct {
	Input  string `json:"input"`
	Output string `json:"output"`
}

// Check passes the result of each relation to report. The runs get their directories below scratch.
// An error means that the options or the input are wrong, or that the program fails on the original input.
func Check(ctx context.Context, scratch string, opts Options, report func(Result) error) error {
	input, err := readTable(opts)
	if err != nil {
		return err
	}
	var relations []*relation
	for _, text := range opts.Relations {
		r, err := parseRelation(text, input, opts)
		if err != nil {
			return fmt.Errorf("-relation %q: %w", text, err)
		}
		relations = append(relations, r)
	}
	if minRunCount := computeMinRunCount(opts); opts.Runs > 1 && opts.Runs < minRunCount {
		return fmt.Errorf("-runs %d is too few to detect any difference at a false-alarm probability of one in a million; "+
			"use at least %d, or 1000 to detect a shift of half a standard deviation", opts.Runs, minRunCount)
	}
	p, err := newProgram(scratch, opts)
	if err != nil {
		return err
	}
	c := &checker{opts: opts, table: input, program: p}
	c.hasDecimalCommas = opts.Decimal == "," || slices.ContainsFunc(relations, (*relation).hasDecimalCommas)
	if err := c.runOriginal(ctx); err != nil {
		return err
	}
	for _, r := range relations {
		result, err := c.checkRelation(ctx, r)
		if err != nil {
			return err
		}
		if err := report(result); err != nil {
			return err
		}
	}
	return nil
}
