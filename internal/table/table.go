// Package table writes boundary cases as ordinary table-driven tests, with the results that the code gives today.
//
// For each package it takes these steps, and writes nothing before the last:
//
//  1. Package mutation searches for cases that tell each comparison from a copy that is moved by one.
//  2. Each case becomes a draft: a row of a table, or a subtest with a sequence of calls.
//  3. Package rows runs the drafts beside the existing rows, for their results and the mutants that each kills.
//  4. Drafts whose results vary between runs or architectures are dropped, and a small set of the rest is kept.
package table

import (
	"context"
	"fmt"
	"time"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/observable"
	"github.com/randgen/randgen/internal/probe"
	"github.com/randgen/randgen/internal/regress"
	"github.com/randgen/randgen/prop/engine"
)

// Options say what to rewrite, and how long to search.
type Options struct {
	// Update rewrites the results that have changed.
	Update bool
	// Time is roughly the processor time for the search in each package. The existing tests get as long under the mutants.
	Time time.Duration
}

// A Result is what a run has done in one package.
type Result struct {
	Package string
	// Written are the paths of the files that changed.
	Written []string
	// RowCount counts the rows of all tables, and AddedCount those that are new.
	RowCount, AddedCount int

	Failures []Failure
	Changes  []Change

	// MutantCount counts the mutants, and Survivors are those that no row kills.
	MutantCount int
	Survivors   []Survivor
	// Existing is the score of the package's other tests. It is nil if it has none.
	Existing *Score

	Skipped []Skip
	// Notes say which checks could not be made.
	Notes []string
}

// HasFindings reports whether a call failed, or a row of a table still fails.
func (r *Result) HasFindings() bool {
	for _, change := range r.Changes {
		if !change.IsUpdated {
			return true
		}
	}
	return len(r.Failures) > 0
}

// A Failure is a case that panics or hangs.
type Failure struct {
	Target string
	engine.Result
}

// A Change is an existing row that no longer gives its expected result.
type Change struct {
	probe.Position
	Test, Row string
	// Slot is the field or the call whose result changed. Old and New are Go, and are empty if the row gives no result.
	Slot, Old, New string
	IsUpdated      bool
	// Reason says why Update does not rewrite it.
	Reason string
}

// A Survivor is a mutant that no row tells from the real code.
type Survivor struct {
	probe.Position
	Func, Original, Mutant string
	// IsReached is set if some case evaluated the comparison.
	IsReached bool
}

// A Score says how many of the mutants some tests kill.
type Score struct {
	// TriedCount is less than the count of mutants if the time allowed only for a sample.
	KilledCount, TriedCount int
}

// A Skip is a function without rows.
type Skip struct{ Target, Reason string }

// A run is the work on one package.
type run struct {
	Options
	*Result
	pkg      *load.Package
	scratch  string
	analysis *boundaries.Package
	observed *observable.Package

	// program is the search's, with probes.
	program *harness.Program
	copier  *regress.Copier
	imports regress.Imports

	// files are the package's tables as they are on disk, by path.
	files    map[string]*file
	subjects []*subject
	// goals are indexed by ID. The first MutantCount are the mutants.
	goals []*goal
	// functionSums holds a checksum of the boundaries of each function, and seenSums those that the files hold.
	functionSums map[string]string
	seenSums     map[string]bool
	drafts       []*draft
	searchTime   time.Duration // of processor time
}

// Write brings the tables of pkg up to date, with scratch for temporary files. It changes all of its files or none.
func Write(ctx context.Context, pkg *load.Package, scratch string, opts Options) (*Result, error) {
	r := &run{Options: opts, Result: &Result{Package: pkg.Path}, pkg: pkg, scratch: scratch}
	if pkg.IsExcluded() {
		return r.Result, nil
	}
	var err error
	if r.analysis, err = pkg.Analyze(); err != nil || r.analysis == nil {
		return r.Result, err
	}
	if pkg.Module == nil {
		return nil, fmt.Errorf("%s is not in the main module; randgen writes tables only for a module's own packages", pkg.Path)
	}
	if effect := r.analysis.InitEffect; effect != nil {
		r.Skipped = []Skip{{"the package", "an initializer " + effect.What + ", which each worker would repeat"}}
		return r.Result, nil
	}
	if err := r.readFiles(); err != nil {
		return nil, err
	}
	if err := r.plan(); err != nil {
		return nil, err
	}
	if err := r.search(ctx); err != nil {
		return nil, err
	}
	files, err := r.record(ctx)
	if err != nil {
		return nil, err
	}
	return r.Result, r.writeFiles(files)
}

// writeFiles writes the contents of files, by path, unless the user has changed one of them during the run.
func (r *run) writeFiles(contents map[string][]byte) error {
	var files []generate.File
	for _, path := range sortKeys(contents) {
		file := generate.File{Path: path, Content: contents[path], Stubs: true}
		if old := r.files[path]; old != nil {
			file.Content, file.Previous = old.restoreLineEndings(file.Content), old.original
		}
		files = append(files, file)
		r.Written = append(r.Written, path)
	}
	changes, err := generate.Changes(files)
	if err != nil {
		return err
	}
	if len(changes) != len(files) {
		return fmt.Errorf("a table in %s changed while randgen was running; run it again", r.pkg.Dir)
	}
	generate.RemoveStagedFiles([]string{r.pkg.Dir})
	return generate.Apply(changes)
}
