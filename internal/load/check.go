package load

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/randgen/randgen/analyzer"
	"github.com/randgen/randgen/boundaries"
)

// cores limits how many packages are parsed, type-checked and analysed at once.
var cores = make(chan struct{}, runtime.GOMAXPROCS(0))

var analysedCount atomic.Int64

// CountAnalysed returns the number of packages that this process has analysed so far.
func CountAnalysed() int { return int(analysedCount.Load()) }

// loadImports makes the types and the facts of all that the package imports with tests available.
func (n *node) loadImports(tests []source) error {
	if _, err := n.listDigests(tests); err != nil {
		return err
	}
	if err := n.importStd(); err != nil {
		return err
	}
	forEachDependency(n.imports(tests), func(imported *node) { imported.dependency() })
	return nil
}

// check type-checks the package together with test files, and passes it to analyze. Those may have type
// errors, since stubs name generated code.
func (n *node) check[T any](tests []source, isDependency bool, analyze func(*analyzer.Unit) (T, error)) (none T, _ error) {
	importErr := n.loadImports(tests)
	cores <- struct{}{}
	defer func() { <-cores }()

	files, err := n.parse(n.files)
	if err := cmp.Or(err, importErr); err != nil {
		return none, err
	}
	testFiles, err := n.parse(tests)
	if err != nil {
		return none, err
	}

	sizes := types.SizesFor("gc", n.toolchain().architecture)
	var typeErrors []types.Error
	config := types.Config{
		Importer:         importer(n.imports(tests)),
		Sizes:            sizes,
		GoVersion:        goVersion(n.meta.Module),
		IgnoreFuncBodies: n.embedded,
		Error:            func(err error) { typeErrors = append(typeErrors, err.(types.Error)) },
	}
	unit := &analyzer.Unit{
		Fset: n.fset,
		// Tests come last, so that a name declared twice is an error in them.
		Files:           slices.Concat(files, testFiles),
		Info:            newInfo(),
		Sizes:           sizes,
		IsDependency:    isDependency,
		IsThirdParty:    n.isThirdParty(),
		Std:             n.isStd,
		Imported:        n.findFact,
		ImportedPackage: n.findPackageFact,
		IsUserFile:      IsUserTestFile,
	}
	if module, err := readMainModule(n.meta); err != nil {
		return none, err
	} else if module != nil {
		unit.IsTrusted = module.Config.Trusts
	}
	if isDependency {
		unit.ShortenTables()
	}
	unit.Types, _ = config.Check(n.meta.PkgPath, n.fset, unit.Files, unit.Info)
	// The files of the embedded runtime for different systems declare the same names.
	if err := sortErrors(unit, testFiles, typeErrors); err != nil && !n.embedded {
		return none, err
	}
	defer n.countOnce.Do(func() { analysedCount.Add(1) })
	return analyze(unit)
}

func describeUnit(unit *analyzer.Unit) (*boundaries.Package, error) {
	return analyzer.Analyze(unit).Describe(), nil
}

// listProblems returns the errors in the directives of pkg.
func listProblems(pkg *boundaries.Package) error {
	var errs errorList
	for _, problem := range pkg.Problems {
		errs.add(fmt.Errorf("%s: %s", pkg.Fset.Position(problem.Pos), problem.Message))
	}
	return errs.err()
}

// An importer maps import paths to packages that have been checked.
type importer map[string]*node

func (imports importer) Import(path string) (*types.Package, error) {
	n := imports[path]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case n == nil:
		return nil, fmt.Errorf("no package %s", path)
	case n.std:
		return n.exported, nil
	}
	d, err := n.dependency()
	if err != nil {
		return nil, err
	}
	return d.types, nil
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}
