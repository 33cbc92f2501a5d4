package vet

import (
	"path"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/randgen/randgen/internal/zoo"
)

// leastReported is the number of planted bugs that must be found without running anything.
const leastReported = 7

func TestZoo(t *testing.T) {
	cases, err := zoo.Read("../testdata/zoo/*/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	if names := reported(t, cases, false); len(names) > 0 {
		t.Errorf("reported the fixed versions of %v", names)
	}
	names := reported(t, cases, true)
	t.Logf("reported %d of %d: %v", len(names), len(cases), names)
	if len(names) < leastReported {
		t.Errorf("reported %d bugs, want at least %d", len(names), leastReported)
	}
}

// reported returns the cases of which one version has a diagnostic.
func reported(t *testing.T, cases []zoo.Case, buggy bool) (names []string) {
	dir := t.TempDir()
	if err := zoo.Unpack(dir, cases, buggy); err != nil {
		t.Fatal(err)
	}
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax | packages.NeedModule, Dir: dir}, "./...")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("cannot load the cases: ", err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{Directive, Guard}, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, action := range graph.Roots {
		if len(action.Diagnostics) > 0 {
			names = append(names, path.Base(action.Package.PkgPath))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
