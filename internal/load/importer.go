package load

import (
	"go/types"
	"path/filepath"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/stubfile"
)

// Importer returns the importer with which to type-check the package together
// with generated tests. It returns nil for a package outside the main modules.
//
// For a package of [FromDriver] it runs the go command, since a driver has
// only what the files on disk import.
func (p *Package) Importer() (types.Importer, error) {
	if p.Module == nil {
		return nil, nil
	}
	if p.node != nil {
		return generatedCodeImporter{p.node}, nil
	}
	loaded, err := Packages(p.Dir)
	if err != nil || len(loaded) == 0 {
		return nil, err
	}
	return loaded[0].Importer()
}

// A generatedCodeImporter imports any package of the graph, since generated code may name the types of indirect dependencies.
type generatedCodeImporter struct{ from *node }

func (g generatedCodeImporter) Import(path string) (*types.Package, error) {
	n := g.from.nodes[path]
	if meta := g.from.meta.Imports[path]; meta != nil {
		n = g.from.nodes[meta.ID]
	}
	if path == "unsafe" || n != nil && (!n.std || n.exported != nil) {
		return importer{path: n}.Import(path)
	}
	// go/types marks the result as incomplete, so it must be a copy.
	partial := g.from.partialStd[path]
	if partial == nil {
		return nil, codegen.ErrNotLoaded
	}
	clone := types.NewPackage(path, partial.Name())
	for _, name := range partial.Scope().Names() {
		clone.Scope().Insert(partial.Scope().Lookup(name))
	}
	return clone, codegen.ErrNotLoaded
}

// addGeneratedImports adds what the generated tests of pkgs import apart from the imports of pkgs.
func (l *loader) addGeneratedImports(pkgs []*Package) {
	for _, pkg := range pkgs {
		if pkg.Module != nil {
			l.addProp(pkg.Module.PropPath())
			l.generatedImports = codegen.UsualImports
		}
	}
	l.addStd(l.generatedImports)
}

// StubFiles returns the user's test files that have unedited stubs, by name.
func (p *Package) StubFiles() map[string]*stubfile.File {
	files := map[string]*stubfile.File{}
	for _, test := range p.tests {
		if file := stubfile.Parse(test.content); file != nil {
			files[filepath.Base(test.path)] = file
		}
	}
	return files
}

// RenamedStubFiles returns the content on disk of each of StubFiles whose package clause is out of date there.
func (p *Package) RenamedStubFiles() map[string][]byte {
	originals := map[string][]byte{}
	for _, test := range p.tests {
		if test.original != nil {
			originals[filepath.Base(test.path)] = test.original
		}
	}
	return originals
}
