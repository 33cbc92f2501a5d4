// Package harness builds a package's tests with probes, and runs them as workers.
// All that it adds goes through the go command's overlay, so it writes only to a
// temporary directory.
//
// [Prepare] turns a plan into a [Program], and [Program.Build] compiles it. Then
// [Program.NewProbedWorker] returns a host for the engine's jobs.
package harness

import (
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/overlay"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/probe"
	"github.com/randgen/randgen/prop/engine"
)

// A Program is the test binary of one package, with probes in it and in the
// packages of its module that it imports. Overlay may be changed until it is built.
type Program struct {
	Package *load.Package
	// Overlay holds the files to build with, by path. A nil one is hidden.
	Overlay map[string][]byte
	// BuildEnv holds further settings for the go command, such as GOARCH=386.
	BuildEnv []string
	Tests    []Test
	Probes   probe.Table
	// Stale is set if go test would not run the same tests until randgen has written them.
	Stale bool
	// Fuzz is set if the package has fuzz targets, which writing its tests must keep.
	Fuzz bool
	// Boundaries are those that the plan lists for its tests.
	Boundaries []Boundary
	// Known are the failures that the user has accepted. It is nil if there are no tests.
	Known *engine.KnownFailures

	packageName string
	probed      []string // import paths
	files       []string // paths of those with probes
	dir         string   // for the binary and for workers' files
}

// A Test is a test function that calls prop.Check or prop.CheckCalls.
type Test struct {
	Name string
	// File is the path of its source, which may be only in the overlay.
	File      string
	Samples   [][]wire.Token
	Isolation Isolation
}

// An Isolation says where go test runs the cases of a test. Each is less isolated than the one before.
type Isolation int

// The degrees of isolation. The command runs an InProcess test in a worker that goes through TestMain.
const (
	Confined Isolation = iota
	Unconfined
	InProcess
)

// FindTest returns the test function that makes a check.
func (p *Program) FindTest(check engine.TestID) Test {
	function, _, _ := strings.Cut(check.Name, "/")
	return p.Tests[slices.IndexFunc(p.Tests, func(t Test) bool { return t.Name == function })]
}

// Prepare returns the program for a plan. One without tests need not be built.
// Lowered, which may be nil, gives other values to constant expressions.
func Prepare(plan *generate.Plan, lowered map[ast.Expr]uint64) (*Program, error) {
	pkg := plan.Package
	p := &Program{Package: pkg, Fuzz: plan.Fuzz, Overlay: map[string][]byte{}}
	files, err := plan.Files()
	if err != nil || plan.Suite == nil {
		return p, err
	}
	changes, err := generate.Changes(files)
	p.Stale = err != nil || len(changes) > 0
	for _, file := range files {
		p.Overlay[file.Path] = file.Content
	}
	if err := p.findTests(plan); err != nil {
		return nil, err
	}
	p.Boundaries = listBoundaries(plan)
	if p.Known, err = readKnownFailures(pkg.Dir, files); err != nil {
		return nil, err
	}
	p.packageName = plan.Analysis.Types.Name()

	module := pkg.Module
	for name, source := range overlay.Packages(module.Path, module.PropPath()) {
		p.Overlay[filepath.Join(module.Dir, overlay.Dir, name)] = generate.Copy(source, module)
	}
	p.ImportJobs("search")

	dependencies, err := pkg.Dependencies()
	if err != nil {
		return nil, err
	}
	opts := probe.Options{Boundaries: map[probe.Position]bool{}, Values: lowered}
	for _, b := range p.Boundaries {
		opts.Boundaries[b.Position] = true
	}
	for _, source := range slices.Insert(dependencies, 0, plan.Analysis) {
		if err := p.probe(source, opts); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// ImportJobs adds the test file that links the jobs of an overlay package into the program.
func (p *Program) ImportJobs(packageName string) {
	source := fmt.Appendf(nil, "package %s\n\nimport _ %q\n", p.packageName, overlay.ImportPath(p.Package.Module.Path, packageName))
	p.Overlay[filepath.Join(p.Package.Dir, "randgen_overlay_test.go")] = source
}

// probe adds probes to a package of the program's module, and its files to the overlay.
func (p *Program) probe(pkg *boundaries.Package, opts probe.Options) error {
	if p.Package.Module.IsRuntime(pkg.Types.Path()) {
		return nil
	}
	opts.Trace = overlay.ImportPath(p.Package.Module.Path, "trace")
	files, err := p.Probes.Add(pkg, opts)
	maps.Copy(p.Overlay, files)
	p.files = slices.AppendSeq(p.files, maps.Keys(files))
	p.probed = append(p.probed, pkg.Types.Path())
	return err
}

// Clone returns a program with an overlay of its own, which is yet to be built.
func (p *Program) Clone() *Program {
	clone := *p
	clone.Overlay, clone.dir = maps.Clone(p.Overlay), ""
	return &clone
}

// Unprobed is like [Program.Clone], but the code under test is as it is on disk.
func (p *Program) Unprobed() *Program {
	clone := p.Clone()
	for _, path := range p.files {
		delete(clone.Overlay, path)
	}
	clone.Probes, clone.probed, clone.files = probe.Table{}, nil, nil
	return clone
}
