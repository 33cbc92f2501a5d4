// Package generate turns packages into the files that randgen keeps for them,
// and brings the disk up to date with those.
package generate

import (
	"fmt"
	"go/token"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/load"
)

// Options say what to generate.
type Options struct {
	// Stubs adds the stub files that do not exist yet.
	Stubs bool
	// Fuzz adds native fuzz targets.
	Fuzz bool
	// KeepFuzz adds them to the packages that have them already.
	KeepFuzz bool
	// DrawsAnyLiteral is as in codegen.Options.
	DrawsAnyLiteral bool
	// SkipTypeCheck plans as if all generated code and all stubs compiled.
	SkipTypeCheck bool
}

// resolve returns the options for pkg, with KeepFuzz replaced by its effect.
func (opts Options) resolve(pkg *load.Package) Options {
	for _, content := range ownFiles(pkg) {
		opts.Fuzz = opts.Fuzz || opts.KeepFuzz && codegen.HasFuzz(content)
	}
	opts.KeepFuzz = false
	return opts
}

// A Plan is the tests planned for one package.
type Plan struct {
	Package *load.Package
	Fuzz    bool
	// Analysis, Suite and Fset are nil if the package has only test files.
	Analysis *boundaries.Package
	Suite    *codegen.Suite
	Fset     *token.FileSet

	// isUntouched is set for an excluded package that does not compile. Its files stay as they are.
	isUntouched bool
}

// Each plans pkgs in parallel, and returns what use makes of each plan, in the
// same order. A plan holds its package's syntax, so use should keep only what it needs.
func Each[T any](pkgs []*load.Package, opts Options, use func(*Plan) (T, error)) ([]T, error) {
	return mapPackages(pkgs, func(pkg *load.Package) (none T, _ error) {
		plan, err := newPlan(pkg, opts)
		if err != nil {
			return none, err
		}
		return use(plan)
	})
}

// mapPackages calls convert in parallel, and returns the results in the order of pkgs.
func mapPackages[T any](pkgs []*load.Package, convert func(*load.Package) (T, error)) ([]T, error) {
	results, errs := make([]T, len(pkgs)), make([]error, len(pkgs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pkg := range pkgs {
		group.Go(func() error {
			results[i], errs[i] = convert(pkg)
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return nil, load.Join(errs...)
	}
	return results, nil
}

func newPlan(pkg *load.Package, opts Options) (*Plan, error) {
	analysis, err := pkg.Analyze()
	if err != nil && pkg.IsExcluded() {
		return &Plan{Package: pkg, isUntouched: true}, nil
	} else if err != nil {
		return nil, err
	}
	return PlanOf(pkg, analysis, opts)
}

// PlanOf plans a package that has been analysed. The analysis is nil if it has only test files.
func PlanOf(pkg *load.Package, analysis *boundaries.Package, opts Options) (*Plan, error) {
	plan := &Plan{Package: pkg, Fuzz: opts.resolve(pkg).Fuzz}
	if analysis == nil {
		return plan, nil
	}
	// A package outside the main modules can be listed, but gets no files.
	module := pkg.Module
	if module == nil {
		module = &load.Module{Path: pkg.Path}
	}
	callers, err := pkg.CallerFacts()
	if err != nil {
		return nil, err
	}
	settings := codegen.Options{
		PropPath:        module.PropPath(),
		OldGo:           module.OldGo,
		Fuzz:            plan.Fuzz,
		DrawsAnyLiteral: opts.DrawsAnyLiteral,
		Excluded:        pkg.ParseExcluded(analysis.Types.Name()),
		ConstraintOf:    load.Constraints(),
		Config:          module.Config,
		ModulePath:      module.Path,
		Callers:         callers,
		Stubs:           opts.Stubs && !module.Config.OmitStubs,
		StubFiles:       pkg.StubFiles(),
		Dir:             pkg.Dir,
	}
	if !opts.SkipTypeCheck {
		settings.Importer, err = pkg.Importer()
		if err != nil {
			return nil, err
		}
	}
	plan.Analysis = analysis
	plan.Fset = analysis.Fset
	plan.Suite, err = codegen.Generate(analysis, settings)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pkg.Path, err)
	}
	return plan, nil
}

// testFiles returns the files that the plan writes or removes, apart from obsolete generated ones.
func (p *Plan) testFiles() ([]codegen.File, error) {
	if p.Suite != nil {
		return addRenamedStubs(p.Package, slices.Clone(p.Suite.Files())), nil
	}
	return codegen.RemoveStubs(p.Package.StubFiles())
}

// addRenamedStubs makes files replace the stub files that have an old package name on disk.
func addRenamedStubs(pkg *load.Package, files []codegen.File) []codegen.File {
	originals := pkg.RenamedStubFiles()
	for _, name := range slices.Sorted(maps.Keys(originals)) {
		index := slices.IndexFunc(files, func(file codegen.File) bool { return file.Name == name && file.Previous != nil })
		if index < 0 {
			index = len(files)
			files = append(files, codegen.File{Name: name, Content: pkg.StubFiles()[name].Content(), Stubs: true})
		}
		files[index].Previous = originals[name]
	}
	return files
}

// ownFiles returns the generated files of a package that this host answers for:
// all but those that it does not build because it does not build their source.
func ownFiles(pkg *load.Package) map[string][]byte {
	files := map[string][]byte{}
	for name, content := range pkg.Generated {
		if !slices.Contains(pkg.Excluded, codegen.SourceName(name)) || !slices.Contains(pkg.Excluded, name) {
			files[name] = content
		}
	}
	return files
}

// orphans describes the stubs that the user must edit for them to build.
func (p *Plan) orphans() []string {
	var lines []string
	if p.Suite == nil {
		return nil
	}
	for _, problem := range p.Suite.Problems() {
		lines = append(lines, fmt.Sprintf("%s: %s", problem.Position, problem.Message))
	}
	return lines
}
