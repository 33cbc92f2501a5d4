package load

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/randgen/randgen/boundaries"
)

// Dependencies returns the analyses of the other packages of its module that
// the package imports, directly or not, in order of path.
func (p *Package) Dependencies() ([]*boundaries.Package, error) {
	found := map[string]*node{}
	var visit func(*node)
	visit = func(n *node) {
		for _, imported := range n.imports(nil) {
			if m := mainModule(imported.meta); m != nil && p.Module != nil && m.Path == p.Module.Path && found[imported.meta.PkgPath] == nil {
				found[imported.meta.PkgPath] = imported
				visit(imported)
			}
		}
	}
	visit(p.node)
	var pkgs []*boundaries.Package
	for _, path := range slices.Sorted(maps.Keys(found)) {
		pkg, err := found[path].description()
		if err != nil {
			return nil, err
		}
		pkgs = append(pkgs, pkg)
	}
	return pkgs, nil
}

// Dirs returns the directories of the package and of all that it imports from
// outside the standard library, by import path. It needs no analysis.
func (p *Package) Dirs() map[string]string {
	dirs := map[string]string{}
	for meta := range packages.Postorder([]*packages.Package{p.node.meta}) {
		if meta.Module != nil {
			dirs[meta.PkgPath] = meta.Dir
		}
	}
	return dirs
}

// CanEmbed reports whether the package at importPath, a key of Dirs, can embed files.
func (p *Package) CanEmbed(importPath string) bool {
	n := p.node.nodes[importPath]
	return n != nil && n.meta.Imports["embed"] != nil
}
