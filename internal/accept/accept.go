// Package accept records the failures of a package's tests as known ones.
//
// It runs the test binary that go test would, and has the runtime send what fails as data. A recorded failure
// lets a search go further, so the tests run again until they find nothing new.
package accept

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/subprocess"
	"github.com/randgen/randgen/prop/engine"
)

// maxRunCount bounds the runs of one package's tests.
const maxRunCount = 8

// An Outcome is what accepting does to the file of one package.
type Outcome struct {
	Package *load.Package
	// Changes is empty if the file is up to date.
	Changes []generate.Change
	// Added and Dropped are the entries that the file gains and loses, and Count is how many it then has.
	Added, Dropped []engine.KnownFailure
	Count          int
	// TestCount is the number of test functions that were selected.
	TestCount int
	// Problem, unless it is "", says why go test will fail all the same.
	Problem string
}

// Run runs the tests of pkg as they are on disk, with scratch for temporary files. It writes nothing else.
// Candidates are the failures of another search; each is kept if its replay code fails.
func Run(ctx context.Context, pkg *load.Package, scratch string, candidates []engine.KnownFailure) (*Outcome, error) {
	path := filepath.Join(pkg.Dir, engine.KnownFailuresPath)
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	known, err := parseFile(path, string(old))
	if err != nil {
		return nil, err
	}
	tests, err := findTests(pkg)
	if err != nil {
		return nil, err
	}
	before := known.listEntries()
	for _, candidate := range candidates {
		known.add(candidate)
	}
	outcome := &Outcome{Package: pkg, TestCount: len(tests.selected)}
	m := &merger{file: known, isDeclared: tests.isDeclared, confirmed: map[*block]bool{}}
	if len(tests.selected) == 0 {
		m.merge(nil)
	} else if outcome.Problem, err = m.runUntilStable(ctx, pkg, tests.formatPattern(), scratch); err != nil {
		return nil, err
	}

	after := known.listEntries()
	outcome.Added, outcome.Dropped, outcome.Count = subtractEntries(after, before), subtractEntries(before, after), len(after)
	if text := known.format(); text != string(old) {
		change := generate.Change{Path: path, Old: old}
		if text != "" {
			change.Content = []byte(text)
		}
		outcome.Changes = append(outcome.Changes, change)
	}
	return outcome, nil
}

func (f *file) listEntries() (entries []engine.KnownFailure) {
	for _, b := range f.blocks {
		if !b.isDropped {
			entries = append(entries, b.KnownFailure)
		}
	}
	return entries
}

// subtractEntries returns the entries whose causes others lack.
func subtractEntries(entries, others []engine.KnownFailure) []engine.KnownFailure {
	return slices.DeleteFunc(slices.Clone(entries), func(entry engine.KnownFailure) bool {
		return slices.ContainsFunc(others, (&block{KnownFailure: entry}).hasCause)
	})
}

// runUntilStable runs the tests that match pattern until the entries stay the same. It returns the problem of an [Outcome].
func (m *merger) runUntilStable(ctx context.Context, pkg *load.Package, pattern, scratch string) (problem string, err error) {
	directory, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(directory)
	binary := filepath.Join(directory, "randgen.test.exe")
	build := subprocess.Command(ctx, "go", "test", "-c", "-o", binary, "-vet=off", ".")
	build.Dir = pkg.Dir
	build.Env = append(build.Env, "GOTMPDIR="+directory, "PWD="+pkg.Dir)
	if output, err := build.CombinedOutput(); err != nil {
		const format = "building the tests of %s: %w\n%s\nif the generated files are stale, run randgen first"
		return "", cmp.Or(ctx.Err(), fmt.Errorf(format, pkg.Path, err, bytes.TrimSpace(output)))
	}
	for range maxRunCount {
		records, failure, err := runTests(ctx, binary, pkg.Dir, pattern, m.format())
		if err != nil {
			return "", err
		}
		if isChanged := m.merge(records); !isChanged {
			return failure, nil
		}
	}
	return fmt.Sprintf("each of %d runs found new failures; run randgen accept again", maxRunCount), nil
}

// runTests runs a test binary once, with known as the text of the file. Failure describes the run if it failed all the same.
func runTests(ctx context.Context, binary, packageDirectory, pattern, known string) (records []engine.AcceptRecord, failure string, err error) {
	directory, err := os.MkdirTemp(filepath.Dir(binary), "")
	if err != nil {
		return nil, "", err
	}
	if err := os.WriteFile(filepath.Join(directory, engine.AcceptInput), []byte(known), 0o666); err != nil {
		return nil, "", err
	}
	cmd := subprocess.Command(ctx, binary, "-test.run="+pattern, "-test.timeout=30m")
	cmd.Dir = packageDirectory
	cmd.Env = append(cmd.Env, engine.AcceptVariable+"="+directory, "PWD="+packageDirectory, "TMPDIR="+directory)
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return nil, "", ctx.Err()
	} else if err != nil {
		failure = fmt.Sprintf("its tests fail in a way that cannot be recorded (%v):\n%s", err, bytes.TrimSpace(output))
	}
	records, err = readRecords(directory)
	return records, failure, err
}

// readRecords returns the records in directory, in order of test.
func readRecords(directory string) (records []engine.AcceptRecord, err error) {
	names, err := fs.Glob(os.DirFS(directory), engine.AcceptOutput)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(directory, name))
		if err != nil {
			return nil, err
		}
		var record engine.AcceptRecord
		if err := json.Unmarshal(data, &record); err != nil {
			return nil, fmt.Errorf("reading the record of a test: %w", err)
		}
		records = append(records, record)
	}
	slices.SortFunc(records, func(a, b engine.AcceptRecord) int { return strings.Compare(a.Test, b.Test) })
	return records, nil
}
