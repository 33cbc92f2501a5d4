package vet

import (
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/load"
)

// Stale reports a generated file that no longer matches its source.
var Stale = &analysis.Analyzer{
	Name: "stale",
	Doc: `report a generated file that no longer matches its source

In a package that has a file that randgen wrote, the check plans the tests
again and compares them with the disk, as "randgen -check" does.`,
	URL:      docURL + "stale",
	Requires: []*analysis.Analyzer{summaries},
	Run:      quietly(checkStale),
}

func checkStale(pass *analysis.Pass) error {
	// Generated tests are absent from a package that is only being imported, so it is never planned.
	i := slices.IndexFunc(pass.Files, isGenerated)
	if i < 0 || !isOwn(pass) {
		return nil
	}
	generated := pass.Files[i]
	if isPropCopy(pass) {
		return checkPropCopy(pass, generated)
	}
	return withSummaries(pass, func(pkg *boundaries.Package) error { return checkTests(pass, pkg, generated) })
}

func checkTests(pass *analysis.Pass, pkg *boundaries.Package, generated *ast.File) error {
	described, err := describe(pass, generated.Package)
	if err != nil {
		return err
	}
	// The files on disk have passed the driver's type check. If a plan that skips
	// its own check equals them, that check, which runs the go command, would find nothing.
	planned, changes, err := findChanges(described, pkg, generate.Options{KeepFuzz: true, SkipTypeCheck: true})
	if err == nil && len(changes) > 0 {
		planned, changes, err = findChanges(described, pkg, generate.Options{KeepFuzz: true})
	}
	if err != nil {
		return err
	}
	command := "randgen"
	if planned.Fuzz {
		command += " -fuzz"
	}
	ignored := read(pass).Ignored(pass.Analyzer.Name)
	for _, change := range changes {
		name := filepath.Base(change.Path)
		if file := sourceOf(pkg, name, generated); !ignored(file.Package) {
			reportStale(pass, file, fmt.Sprintf("%s is stale (%s); run %q in this directory", name, change.Reason(), command))
		}
	}
	return nil
}

func findChanges(described *load.Package, pkg *boundaries.Package, opts generate.Options) (*generate.Plan, []generate.Change, error) {
	planned, err := generate.PlanOf(described, pkg, opts)
	if err != nil {
		return nil, nil, err
	}
	changes, err := planned.Stale()
	return planned, changes, err
}

func checkPropCopy(pass *analysis.Pass, file *ast.File) error {
	pkg, err := describe(pass, file.Package)
	if err != nil {
		return err
	}
	changes, err := generate.StaleProp(pkg.Module)
	if slices.ContainsFunc(changes, func(c generate.Change) bool { return filepath.Dir(c.Path) == pkg.Dir }) {
		reportStale(pass, file, `this copy of package prop is stale; run "randgen" in a directory that has generated tests`)
	}
	return err
}

// sourceOf returns the file in which to report a generated one: its source, or
// failing that any file of the user's, because drivers hide what is reported in generated code.
func sourceOf(pkg *boundaries.Package, name string, fallback *ast.File) *ast.File {
	source := strings.TrimSuffix(name, "_randgen_test.go") + ".go"
	for _, file := range slices.Backward(pkg.Files) {
		if file.Name == source || file.Name == name {
			return file.Syntax
		}
		if !file.Generated {
			fallback = file.Syntax
		}
	}
	return fallback
}

func reportStale(pass *analysis.Pass, file *ast.File, message string) {
	pass.Report(analysis.Diagnostic{Pos: file.Package, End: file.Name.End(), Message: message})
}
