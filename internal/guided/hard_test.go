package guided_test

import (
	"flag"
	"regexp"
	"slices"
	"testing"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/zoo"
	"github.com/randgen/randgen/prop/engine"
)

var (
	// The default has one case each for elimination, lifting, descent and matching in a loop.
	only  = flag.String("case", "^(whiten|fibslot|gpsweek|keystream)$", "search the cases in testdata/hard that match this regular expression")
	fixed = flag.Bool("fixed", false, "search the fixed versions, which must not fail")
)

// TestHard runs a default search on bugs that no analysis of the source finds.
func TestHard(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a test binary for each case")
	}
	cases, err := zoo.Read("../../testdata/hard/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	pattern := regexp.MustCompile(*only)
	cases = slices.DeleteFunc(cases, func(c zoo.Case) bool { return !pattern.MatchString(c.Name) })
	module := t.TempDir()
	if err := zoo.Unpack(module, cases, !*fixed); err != nil {
		t.Fatal(err)
	}
	pkgs, err := load.Packages(module, "./...")
	if err != nil {
		t.Fatal(err)
	}
	results, err := guided.Run(t.Context(), pkgs, t.TempDir(), guided.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if caught := len(r.Failures) > 0; caught == *fixed || len(r.Notes) > 0 {
			t.Errorf("%s: %d failures in %d cases; notes: %q", r.Program.Package.Path, len(r.Failures), r.Cases, r.Notes)
		}
		for _, f := range r.Failures {
			worker, err := r.Program.NewProbedWorker(t.Context(), f.Test.TestID, harness.Confined)
			if err != nil {
				t.Fatal(err)
			}
			trial, err := worker.Trace(engine.Request{Choices: f.Choices})
			worker.Close()
			if err != nil || !trial.FailsLike(f.Result) || r.Program.Probes.Statements[trial.Statements[0]].File != f.At.File {
				t.Errorf("%s replays as %+v, %v", f.Failure.Cause, trial, err)
			}
		}
	}
}
