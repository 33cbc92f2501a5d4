// Package vet has randgen's checks as analyzers, for any go/analysis driver.
//
// The randgen command is one such driver:
//
//	go vet -vettool=$(which randgen) ./...
//
// A comment dismisses a diagnostic on its line, on the line below it, or in the
// function that it documents:
//
//	//randgen:ignore CHECK REASON
package vet

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/randgen/randgen/analyzer"
	"github.com/randgen/randgen/internal/load"
)

// Analyzers returns the checks that are on by default: all but [Untargeted].
func Analyzers() []*analysis.Analyzer {
	return []*analysis.Analyzer{Directive, Guard, Stale}
}

const docURL = "https://github.com/randgen/randgen/blob/main/docs/diagnostics.md#"

// quietly makes a check say no more once it panics. An analyzer that fails on
// one package fails all of its importers.
func quietly(check func(*analysis.Pass) error) func(*analysis.Pass) (any, error) {
	return func(pass *analysis.Pass) (any, error) {
		defer func() { _ = recover() }()
		return nil, check(pass)
	}
}

func newUnit(pass *analysis.Pass, std func(*types.Package) bool) *analyzer.Unit {
	return &analyzer.Unit{Fset: pass.Fset, Files: pass.Files, Types: pass.Pkg, Info: pass.TypesInfo, Sizes: pass.TypesSizes, Std: std, IsUserFile: load.IsUserTestFile}
}

// read reads the package without facts, so that a check that needs no more
// runs only on the packages that were asked for.
func read(pass *analysis.Pass) *analyzer.Source {
	return analyzer.Read(newUnit(pass, func(pkg *types.Package) bool {
		return pkg != pass.Pkg && hasStdPath(pkg) && !inModule(pass, pkg)
	}))
}

// hasStdPath reports whether a package's path is of the form that is reserved for the standard library.
func hasStdPath(pkg *types.Package) bool {
	first, _, _ := strings.Cut(pkg.Path(), "/")
	return !strings.Contains(first, ".")
}

// inModule reports whether pkg has a path in the module that is being checked.
func inModule(pass *analysis.Pass, pkg *types.Package) bool {
	return pass.Module != nil && pass.Module.Path != "" && strings.HasPrefix(pkg.Path()+"/", pass.Module.Path+"/")
}
