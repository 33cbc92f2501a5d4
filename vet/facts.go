package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/randgen/randgen/analyzer"
)

// An objectFact is an encoded analyzer.Fact. Drivers decode every fact of every
// import, and most are never looked at.
type objectFact struct {
	Encoded analyzer.Encoded[analyzer.Fact]
}

// A packageFact marks a package that is not in the standard library.
type packageFact struct {
	// Paths are its own and those of all such dependencies, since only the facts of direct imports arrive.
	Paths []string
	// Failed is set if any of them could not be analysed.
	Failed bool
	// Analysis is nil for a package that none with generated tests can import.
	Analysis analyzer.Encoded[analyzer.PackageFact]
}

func (*objectFact) AFact()  {}
func (*packageFact) AFact() {}

// isImportable reports whether a package that gets tests can need facts about
// this one. Where a package has test files, its importers see a copy without them.
func isImportable(pass *analysis.Pass) bool {
	return pass.Pkg.Name() != "main" && !slices.ContainsFunc(pass.Files, func(file *ast.File) bool {
		return strings.HasSuffix(pass.Fset.File(file.Package).Name(), "_test.go")
	})
}

// exportFacts exports the facts about objects and returns that about the package, or nil if the analysis panics.
func exportFacts(pass *analysis.Pass, result func() *analyzer.Result) analyzer.Encoded[analyzer.PackageFact] {
	defer func() { _ = recover() }()
	for obj, fact := range result().Facts() {
		pass.ExportObjectFact(obj, &objectFact{fact})
	}
	return result().PackageFact()
}

// importFacts returns the source of facts about other packages. The planner
// still asks for some after the pass has ended, when a driver no longer answers.
func importFacts(pass *analysis.Pass) func(types.Object) *analyzer.Fact {
	facts := map[types.Object]func() *analyzer.Fact{}
	for _, imported := range pass.AllObjectFacts() {
		facts[imported.Object] = sync.OnceValue(imported.Fact.(*objectFact).Encoded.Decode)
	}
	return func(obj types.Object) *analyzer.Fact {
		if fn, ok := obj.(*types.Func); ok {
			obj = fn.Origin()
		}
		if decode := facts[obj]; decode != nil {
			return decode()
		}
		return nil
	}
}
