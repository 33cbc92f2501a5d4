package diff

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay"
	"github.com/randgen/randgen/internal/overlay/compare"
)

// programs are the two test binaries of a package, and the plan that they share.
type programs struct {
	probed  *harness.Program // the work tree's
	entries map[string]codegen.Entry
	tests   []*test
	// sources are the test files that both are built with, by path. A nil one is hidden.
	sources map[string][]byte
	// focusLines are those of the work tree where a change shows; Func is left empty.
	focusLines               map[Line]bool
	baseProgram, workProgram revisionProgram
	// job holds what is the same for every fuzzing job.
	job compare.Job
}

const testFile = "randgen_diff_test.go"

// plan writes the tests of whatever can reach a change.
func (c *comparison) plan() error {
	c.programs = &programs{entries: map[string]codegen.Entry{}, focusLines: map[Line]bool{}}
	for _, d := range c.work.order {
		for _, w := range c.focus(d) {
			c.focusLines[Line{File: d.file, Line: w.line}] = true
		}
	}
	merged := c.merged()
	plan, err := generate.PlanOf(c.pkg, merged, generate.Options{DrawsAnyLiteral: true})
	if err != nil {
		return err
	}
	for _, entry := range plan.Suite.Entries() {
		c.entries[entry.Target] = entry
	}
	if c.probed, err = harness.Prepare(plan, nil); err != nil {
		return err
	}
	list, source, err := plan.Suite.Comparisons(func(f *boundaries.Func, again bool) bool {
		_, reaches := c.distance[keyOf(f.Object)]
		_, directly := c.named[keyOf(f.Object)]
		return directly || reaches && !again
	}, c.sentinels(), overlay.ImportPath(c.pkg.Module.Path, "compare"))
	if err != nil {
		return err
	}
	for _, planned := range list {
		c.tests = append(c.tests, c.newTest(planned))
	}
	slices.SortStableFunc(c.tests, func(a, b *test) int { return cmp.Compare(a.distance, b.distance) })

	if c.sources, err = c.probed.DetachTests(merged); err != nil {
		return err
	}
	c.sources[filepath.Join(c.pkg.Dir, testFile)] = source
	c.probed.ImportJobs("compare")
	c.selectProbes()
	return nil
}

// build compiles both binaries. What does not compile with one revision is taken out for both.
func (c *comparison) build(ctx context.Context) error {
	if len(c.tests) == 0 {
		return nil
	}
	old := c.probed.Unprobed()
	maps.Copy(old.Overlay, c.revised)
	if aliases := c.aliases(); aliases != nil {
		old.Overlay[filepath.Join(c.pkg.Dir, "randgen_renamed_test.go")] = aliases
	}
	for {
		err := c.buildBoth(ctx, old)
		if err == nil {
			break
		} else if ctx.Err() != nil || !prune(c.sources, err.Error()) {
			return err
		}
	}
	source := c.sources[filepath.Join(c.pkg.Dir, testFile)]
	for _, t := range c.tests {
		if !bytes.Contains(source, []byte("func "+t.Test+"(")) {
			t.problem, t.finished = "its inputs cannot be written alike for both revisions", true
		}
	}
	baseRules, workRules := c.rules()
	var baseErr, workErr error
	c.baseProgram, baseErr = newRevisionProgram(old, baseRules)
	c.workProgram, workErr = newRevisionProgram(c.probed, workRules)
	c.job.RulesPath = c.workProgram.rulesPath
	return errors.Join(baseErr, workErr)
}

// A revisionProgram is the test binary of one revision, with the file of its rules.
type revisionProgram struct {
	*harness.Program
	rulesPath string
}

func newRevisionProgram(p *harness.Program, rules compare.Rules) (revisionProgram, error) {
	data, err := json.Marshal(rules)
	if err != nil {
		return revisionProgram{}, err
	}
	path := filepath.Join(filepath.Dir(p.Binary()), "rules.json")
	return revisionProgram{p, path}, os.WriteFile(path, data, 0o600)
}

// buildBoth builds one after the other, so that what they share is compiled once.
func (c *comparison) buildBoth(ctx context.Context, old *harness.Program) error {
	maps.Copy(old.Overlay, c.sources)
	maps.Copy(c.probed.Overlay, c.sources)
	if err := old.Build(ctx, c.scratch, "-gcflags=-e"); err != nil { // with every error, for prune
		return fmt.Errorf("with %s: %w", c.Base, err)
	}
	if err := c.probed.Build(ctx, c.scratch); err != nil {
		return fmt.Errorf("with the work tree: %w", err)
	}
	return nil
}
