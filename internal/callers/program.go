package callers

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A program is the packages of a module, type-checked without their other imports.
type program struct {
	fset     *token.FileSet
	info     *types.Info
	packages map[string]*modulePackage // by import path
}

type modulePackage struct {
	name  string
	files []*ast.File
	types *types.Package // nil until its check begins
	// isClosed is set if all callers of its exported functions are in the module.
	isClosed bool
}

func (pkg *modulePackage) isMain() bool { return pkg.name == "main" }

// findFacts returns the facts about the packages that files make up, by import path.
func findFacts(modulePath string, files []sourceFile) map[string]infer.CallerFacts {
	facts := map[string]infer.CallerFacts{}
	p := parseProgram(modulePath, files)
	p.markClosedPackages(modulePath)
	importPaths := slices.Sorted(maps.Keys(p.packages))
	if !slices.ContainsFunc(importPaths, func(importPath string) bool { return p.packages[importPath].isClosed }) {
		return facts
	}
	for _, importPath := range importPaths {
		_, _ = p.Import(importPath) // it fails only for a path outside the module
	}
	graph := buildFlowGraph(p)
	for importPath, pkg := range p.packages {
		if pkg.isClosed {
			facts[importPath] = infer.CallerFacts{IsApplication: true, InternalInputs: map[string][]int{}}
		}
	}
	for _, fn := range graph.funcs {
		inputs := facts[fn.Pkg().Path()].InternalInputs
		for i, input := range boundaries.Inputs(fn) {
			if inputs != nil && graph.isInternal(input) {
				inputs[boundaries.FuncName(fn)] = append(inputs[boundaries.FuncName(fn)], i)
			}
		}
	}
	return facts
}

// parseProgram leaves out the files with syntax errors, those with the build tag "ignore", and those
// that declare another package than the rest of their directory, as a generator under a build tag does.
func parseProgram(modulePath string, files []sourceFile) *program {
	p := &program{fset: token.NewFileSet(), packages: map[string]*modulePackage{}, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}}
	hasUnconstrainedFile := map[*modulePackage]bool{}
	for _, file := range files {
		syntax, err := parser.ParseFile(p.fset, file.path, file.content, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		header := string(file.content[:syntax.Package-syntax.FileStart])
		if strings.Contains(header, "//go:build ignore") {
			continue
		}
		importPath := path.Join(modulePath, path.Dir(file.path))
		pkg := p.packages[importPath]
		if pkg == nil {
			pkg = &modulePackage{name: syntax.Name.Name}
			p.packages[importPath] = pkg
		}
		if !hasUnconstrainedFile[pkg] && !strings.Contains(header, "//go:build ") {
			hasUnconstrainedFile[pkg] = true
			pkg.name = syntax.Name.Name
		}
		pkg.files = append(pkg.files, syntax)
	}
	for _, pkg := range p.packages {
		pkg.files = slices.DeleteFunc(pkg.files, func(file *ast.File) bool { return file.Name.Name != pkg.name })
	}
	return p
}

// markClosedPackages marks commands and internal packages, and in an application all that its commands import. A module is
// an application if it has no package to import at its root, and its commands depend on most of the packages that others could import.
func (p *program) markClosedPackages(modulePath string) {
	imported := map[*modulePackage]bool{}
	var public []*modulePackage
	for importPath, pkg := range p.packages {
		if pkg.isMain() {
			p.addWithImports(imported, pkg)
		}
		pkg.isClosed = pkg.isMain() || slices.Contains(strings.Split(importPath, "/"), "internal")
		if !pkg.isClosed {
			public = append(public, pkg)
		}
	}
	publicCount := len(public)
	used := slices.DeleteFunc(public, func(pkg *modulePackage) bool { return !imported[pkg] })
	if root := p.packages[modulePath]; (root == nil || root.isMain()) && 2*len(used) > publicCount {
		for _, pkg := range used {
			pkg.isClosed = true
		}
	}
}

// addWithImports adds pkg, which may be nil, and the packages that it depends on to set.
func (p *program) addWithImports(set map[*modulePackage]bool, pkg *modulePackage) {
	if pkg == nil || set[pkg] {
		return
	}
	set[pkg] = true
	for _, file := range pkg.files {
		for _, spec := range file.Imports {
			importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked the literal
			p.addWithImports(set, p.packages[importPath])
		}
	}
}

var errOutsideModule = errors.New("the package is not in the module")

// Import implements [types.Importer]. It ignores type errors, since every other import is one.
func (p *program) Import(importPath string) (*types.Package, error) {
	pkg := p.packages[importPath]
	if pkg == nil {
		return nil, errOutsideModule
	}
	if pkg.types == nil {
		pkg.types = types.NewPackage(importPath, pkg.name)
		config := &types.Config{Importer: p, Error: func(error) {}, Sizes: types.SizesFor("gc", "amd64")}
		_ = types.NewChecker(config, p.fset, pkg.types, p.info).Files(pkg.files)
	}
	return pkg.types, nil
}
