package vet

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/randgen/randgen/analyzer"
)

func TestAnalyzersAreValid(t *testing.T) {
	if err := analysis.Validate(append(Analyzers(), Untargeted)); err != nil {
		t.Fatal(err)
	}
	if slices.Contains(Analyzers(), Untargeted) {
		t.Error("untargeted is on by default")
	}
}

func TestGuardFixes(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, testModule(t), Guard, "./fixes")
}

func TestGuardOffersNoFixWhereAPersonMustDecide(t *testing.T) {
	for _, result := range analysistest.Run(t, testModule(t), Guard, "./faults") {
		for _, d := range result.Action.Diagnostics {
			if len(d.SuggestedFixes) > 0 {
				t.Errorf("%s: has a fix", d.Message)
			}
		}
	}
}

func TestGuardLookalikes(t *testing.T) {
	analysistest.Run(t, testModule(t), Guard, "./lookalikes")
}

func TestIgnore(t *testing.T) {
	analysistest.Run(t, testModule(t), Guard, "./ignored")
}

func TestDirective(t *testing.T) {
	analysistest.Run(t, testModule(t), Directive, "./directives")
}

// The script tests have the other ways to be stale, since they need the generator.
func TestStale(t *testing.T) {
	analysistest.Run(t, testModule(t), Stale, "./stale/...")
}

func TestPanicSilencesImporters(t *testing.T) {
	defer func() { analyze = analyzer.Analyze }()
	analyze = func(u *analyzer.Unit) *analyzer.Result {
		if u.Types.Name() == "broken" {
			panic("a fault in the analysis")
		}
		return analyzer.Analyze(u)
	}
	analysistest.Run(t, testModule(t), Untargeted, "./panics/...", "./untargeted")
}

func TestUntargeted(t *testing.T) {
	analysistest.Run(t, testModule(t), Untargeted, "./untargeted")
}

// testModule returns a copy of testdata that is a module. The original is
// none, because a module zip may hold only one go.mod.
func testModule(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(dir, "go.mod.txt"), filepath.Join(dir, "go.mod")); err != nil {
		t.Fatal(err)
	}
	return dir
}
