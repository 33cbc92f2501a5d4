// Package load finds, type-checks and analyses the packages that a command names.
//
// The go command supplies only metadata and the standard library's export
// data. All other code is type-checked here, so it is never compiled, and the
// files that randgen generated, which may be stale or broken, are never parsed.
package load

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/infer"
)

// A Package is one that the patterns matched.
type Package struct {
	Path   string
	Dir    string
	Module *Module // nil outside the main modules
	// Excluded names the Go files that are not built on this host.
	Excluded []string
	// Generated holds the test files in Dir that randgen wrote, by name.
	Generated map[string][]byte
	// Adopted names the files that have the name and the header of a generated test file, but are the user's.
	Adopted []string

	node  *node
	tests []source // the user's test files in the package itself
	// readCallers returns the facts of all packages of Module. It may be nil.
	readCallers func() (map[string]infer.CallerFacts, error)
}

// A loader holds what the packages of one call to Packages share.
type loader struct {
	dir   string
	fset  *token.FileSet
	nodes map[string]*node // by package path
	roots []*Package

	// A run that finds all its results in the cache never calls importStd.
	importStd func() error
	toolchain func() toolchain
	// typesByPath holds the packages that have been imported.
	typesByPath map[string]*types.Package
	typesLock   sync.Mutex

	// generatedImports are the standard packages that are loaded for generated code.
	generatedImports []string
	// partialStd holds, by path, the standard packages that the export data of others mentions.
	partialStd map[string]*types.Package

	// revised holds the files that are not as on disk, and flags tell the go command of them.
	revised map[string][]byte
	flags   []string
}

func newLoader(dir string) *loader {
	l := &loader{dir: dir, fset: token.NewFileSet(), nodes: map[string]*node{}, partialStd: map[string]*types.Package{}}
	l.importStd = sync.OnceValue(l.readStd)
	l.toolchain = sync.OnceValue(func() toolchain { return readToolchain(dir) })
	return l
}

// Packages returns the packages that patterns match in dir, in order of path,
// without the copies of package prop. No pattern means the package in dir.
func Packages(dir string, patterns ...string) ([]*Package, error) {
	for _, pattern := range patterns {
		if strings.HasSuffix(pattern, ".go") && isFile(dir, pattern) {
			return nil, fmt.Errorf("%s is a file; name its package instead", pattern)
		}
	}
	l := newLoader(dir)
	roots, err := l.listRoots(patterns)
	if err != nil {
		return nil, err
	}
	var pkgs []*Package
	readers := callerReaders{}
	for _, root := range roots {
		if m := mainModule(root); m != nil && m.HasRuntimeCopyAt(root.PkgPath) {
			continue
		}
		pkg, err := describe(root)
		if err != nil {
			return nil, err
		}
		pkg.node = l.add(root)
		readers.attach(pkg)
		pkgs = append(pkgs, pkg)
	}
	slices.SortFunc(pkgs, func(a, b *Package) int { return strings.Compare(a.Path, b.Path) })
	if err := l.addTestImports(pkgs); err != nil {
		return nil, err
	}
	l.addGeneratedImports(pkgs)
	l.roots = pkgs
	return pkgs, nil
}

// IsExcluded reports whether randgen.toml excludes the whole package.
func (p *Package) IsExcluded() bool {
	return p.Module != nil && p.Module.Config.ExcludesPackage(p.Path)
}

// Analyze type-checks and analyses the package with its test files. It returns
// nil for a package that has only tests. Type errors outside test files and
// wrong directives are errors. Calls may run concurrently.
func (p *Package) Analyze() (*boundaries.Package, error) {
	n := p.node
	if len(n.meta.GoFiles) == 0 && len(p.tests)+len(p.Generated) > 0 {
		return nil, nil
	}
	pkg, err := n.check(p.tests, false, describeUnit)
	if err != nil {
		return nil, Join(err, Outdated(n.dir))
	}
	return pkg, listProblems(pkg)
}

// list asks the go command for the metadata of packages and their dependencies.
func (l *loader) list(overlay map[string][]byte, patterns []string) ([]*packages.Package, error) {
	const mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	// The compiled files take the go command as long again, and differ only with cgo. In another revision, any package may use that.
	if l.revised == nil {
		roots, err := l.load(mode, overlay, patterns)
		if err != nil || !usesCgo(roots) {
			for pkg := range packages.Postorder(roots) {
				pkg.CompiledGoFiles = pkg.GoFiles
			}
			return roots, err
		}
	}
	return l.load(mode|packages.NeedCompiledGoFiles, overlay, patterns)
}

func (l *loader) load(mode packages.LoadMode, overlay map[string][]byte, patterns []string) ([]*packages.Package, error) {
	pkgs, err := packages.Load(&packages.Config{Mode: mode, Dir: l.dir, Fset: l.fset, Overlay: overlay, BuildFlags: l.flags}, patterns...)
	if err != nil {
		// What the go command printed says it all.
		if _, stderr, ok := strings.Cut(err.Error(), "stderr: "); ok {
			err = errors.New(strings.TrimSpace(stderr))
		}
	}
	return pkgs, err
}

// listRoots lists the packages that patterns match. The go command reads the
// head of every test file, so where it complains, it is asked again with
// randgen's files hidden: they may hold an old package name or a merge conflict.
// Unedited stubs are given the package's current name.
func (l *loader) listRoots(patterns []string) ([]*packages.Package, error) {
	roots, err := l.list(nil, patterns)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	if first := roots[0]; len(first.Errors) > 0 && first.Module == nil {
		// Asked about the current directory alone, the go command says if go.mod is missing.
		if _, err := l.list(nil, nil); err != nil {
			return nil, err
		}
	}
	overlay := map[string][]byte{}
	for pkg := range packages.Postorder(roots) {
		if len(pkg.Errors) == 0 || len(pkg.GoFiles) == 0 {
			continue
		}
		// The go command takes the name from the first file, which may be a test.
		if head, err := parser.ParseFile(token.NewFileSet(), pkg.GoFiles[0], nil, parser.PackageClauseOnly); err == nil {
			pkg.Name = head.Name.Name
		}
		tests, generated, err := readTests(pkg)
		if err != nil {
			return nil, err
		}
		for _, test := range tests {
			if test.original != nil {
				overlay[test.path] = test.content
			}
		}
		for name := range generated {
			overlay[filepath.Join(pkg.Dir, name)] = []byte("//go:build ignore\n\npackage ignore\n")
		}
	}
	if len(overlay) == 0 {
		return roots, nil
	}
	return l.list(overlay, patterns)
}

// describe returns a package with the test files in its directory, but not yet in the import graph.
func describe(root *packages.Package) (*Package, error) {
	module, err := readMainModule(root)
	if err != nil {
		return nil, err
	}
	pkg := &Package{Path: root.PkgPath, Dir: root.Dir, Module: module}
	for _, file := range root.IgnoredFiles {
		pkg.Excluded = append(pkg.Excluded, filepath.Base(file))
	}
	pkg.tests, pkg.Generated, err = readTests(root)
	for _, test := range pkg.tests {
		name := filepath.Base(test.path)
		if codegen.SourceName(name) != "" && codegen.IsGenerated(test.content) {
			pkg.Adopted = append(pkg.Adopted, name)
		}
	}
	return pkg, err
}

// addTestImports adds the packages that only test files import.
func (l *loader) addTestImports(pkgs []*Package) error {
	missing := map[string]bool{}
	for _, pkg := range pkgs {
		for _, path := range importsOf(pkg.tests) {
			if pkg.Module != nil && path == pkg.Module.PropPath() {
				l.addProp(path)
			} else if l.nodes[path] == nil && l.isStdPath(path) {
				l.addStd([]string{path})
			} else {
				missing[path] = true
			}
		}
	}
	maps.DeleteFunc(missing, func(path string, _ bool) bool { return l.nodes[path] != nil })
	if len(missing) == 0 {
		return nil
	}
	listed, err := l.list(nil, slices.Sorted(maps.Keys(missing)))
	for _, meta := range listed {
		l.add(meta)
	}
	return err
}
