package load

import (
	"go/ast"
	"go/parser"
	"go/types"
	"path"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/randgen/randgen"
	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/bundle"
	"github.com/randgen/randgen/internal/cache"
)

// A node is a package in the import graph. Its work is done once, when first needed.
type node struct {
	*loader
	meta  *packages.Package
	files []source // without tests

	imported  bool // by another node
	std       bool
	exported  *types.Package // what importers see of a standard package
	embedded  bool           // it is package prop, from the sources in this program
	countOnce sync.Once

	// These leave tests out.
	digest      func() (cache.Key, error)
	export      func() (*export, error)
	dependency  func() (*dependency, error)
	description func() (*boundaries.Package, error)
}

// add enters a listed package and its dependencies in the graph.
func (l *loader) add(meta *packages.Package) *node {
	if n := l.nodes[meta.ID]; n != nil {
		return n
	}
	n := l.newNode(meta)
	n.std = meta.Module == nil && len(meta.GoFiles) > 0
	for _, file := range meta.CompiledGoFiles {
		n.files = append(n.files, source{path: file, content: l.revised[file]})
	}
	for _, imported := range meta.Imports {
		l.add(imported).imported = true
	}
	return n
}

// addProp enters package prop under an import path, since the copy on disk may
// be missing or outdated. A copy that code outside tests imports is left in place.
func (l *loader) addProp(importPath string) {
	if n := l.nodes[importPath]; n != nil && (n.embedded || n.imported || path.Dir(importPath) == randgen.Module) {
		return
	}
	enginePath := importPath + "/engine"
	files := bundle.Files(importPath)
	// Package prop uses nothing that the engine has only on some systems.
	for packagePath, name := range map[string]string{importPath: "prop.go", enginePath: "engine/engine.go"} {
		n := l.newNode(&packages.Package{ID: packagePath, PkgPath: packagePath, Name: path.Base(packagePath)})
		n.embedded = true
		n.files = []source{newSource(path.Join(importPath, name), files[name])}
		l.addStd(slices.DeleteFunc(importsOf(n.files), func(imported string) bool { return imported == enginePath }))
	}
}

func (l *loader) newNode(meta *packages.Package) *node {
	n := &node{loader: l, meta: meta}
	n.digest = sync.OnceValues(n.computeDigest)
	n.export = sync.OnceValues(func() (*export, error) { return cache.Default().Memoize(n.computeExportKey, n.computeExport) })
	n.dependency = sync.OnceValues(n.importExport)
	n.description = sync.OnceValues(func() (*boundaries.Package, error) { return n.check(nil, false, describeUnit) })
	l.nodes[meta.ID] = n
	return n
}

// imports returns, by import path, what the package imports together with more files.
func (n *node) imports(more []source) map[string]*node {
	nodes := map[string]*node{}
	for _, path := range slices.Concat(importsOf(n.files), importsOf(more)) {
		if imported := n.nodes[path]; imported != nil {
			nodes[path] = imported
		}
	}
	for path, meta := range n.meta.Imports {
		nodes[path] = n.nodes[meta.ID]
	}
	return nodes
}

// forEachDependency calls visit in parallel for the imports outside the standard library.
func forEachDependency(imports map[string]*node, visit func(*node)) {
	var wg sync.WaitGroup
	for _, imported := range imports {
		if !imported.std {
			wg.Go(func() { visit(imported) })
		}
	}
	wg.Wait()
}

// parse parses files in order, so that positions compare the same way in every run.
func (l *loader) parse(files []source) ([]*ast.File, error) {
	var parsed []*ast.File
	var errs errorList
	for _, file := range files {
		content, err := file.read()
		if err != nil {
			return nil, err
		}
		syntax, err := parser.ParseFile(l.fset, file.path, content, parser.ParseComments|parser.SkipObjectResolution)
		parsed = append(parsed, syntax)
		errs.add(err)
	}
	return parsed, errs.err()
}

// isStd reports whether pkg is a standard package other than n itself, which
// is analysed from source even if it is one.
func (n *node) isStd(pkg *types.Package) bool {
	if pkg == nil {
		return false
	}
	other := n.nodes[pkg.Path()]
	return other != n && (other == nil || other.std)
}

// isThirdParty reports whether the package belongs to a module that a main module requires.
func (n *node) isThirdParty() bool { return n.meta.Module != nil && n.meta.Module.Version != "" }
