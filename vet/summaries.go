package vet

import (
	"go/types"
	"maps"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/randgen/randgen/analyzer"
	"github.com/randgen/randgen/boundaries"
)

// summaries runs the generator's own analysis on each package outside the
// standard library. Its result gives nil if that could not be done.
var summaries = &analysis.Analyzer{
	Name:       "randgensummaries",
	Doc:        "summarise the boundaries and effects of each function",
	FactTypes:  []analysis.Fact{new(objectFact), new(packageFact)},
	ResultType: reflect.TypeFor[*lazyPackage](),
	Run:        func(pass *analysis.Pass) (any, error) { return &lazyPackage{get: summarise(pass)}, nil },
}

// A lazyPackage is analysed when first needed. Planning adds to the analysis, so it takes the lock.
type lazyPackage struct {
	sync.Mutex
	get func() *boundaries.Package
}

// analyze is a variable so that a test can make it panic.
var analyze = analyzer.Analyze

func summarise(pass *analysis.Pass) func() *boundaries.Package {
	none := func() *boundaries.Package { return nil }
	// As for the generator, the standard library is what has no module.
	if pass.Module == nil || pass.Module.Path == "" {
		return none
	}
	own, paths := new(packageFact), map[string]bool{pass.Pkg.Path(): true}
	imports := map[*types.Package]func() *analyzer.PackageFact{}
	for _, imported := range pass.Pkg.Imports() {
		if fact := new(packageFact); pass.ImportPackageFact(imported, fact) {
			own.Failed = own.Failed || fact.Failed
			imports[imported] = sync.OnceValue(fact.Analysis.Decode)
			for _, path := range fact.Paths {
				paths[path] = true
			}
		}
	}
	own.Paths = slices.Sorted(maps.Keys(paths))
	defer pass.ExportPackageFact(own)
	if own.Failed || isPropCopy(pass) {
		return none
	}
	unit := newUnit(pass, func(pkg *types.Package) bool { return pkg != nil && !paths[pkg.Path()] })
	settings, _ := readConfig(pass) // Directive reports the error
	unit.IsThirdParty = pass.Module.Version != ""
	unit.IsTrusted = settings.Trusts
	unit.Imported = importFacts(pass)
	unit.ImportedPackage = func(pkg *types.Package) *analyzer.PackageFact {
		if decode := imports[pkg]; decode != nil {
			return decode()
		}
		return nil
	}
	result := sync.OnceValue(func() *analyzer.Result { return analyze(unit) })
	if isImportable(pass) {
		own.Analysis = exportFacts(pass, result)
		if own.Failed = own.Analysis == nil; own.Failed {
			return none
		}
	}
	return sync.OnceValue(func() *boundaries.Package { return result().Describe() })
}
