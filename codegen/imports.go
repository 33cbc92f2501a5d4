package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
)

type importName struct{ own, used string }

// UsualImports are the packages that generated code may need without the user importing them.
var UsualImports = []string{
	"testing", "bytes", "errors", "io", "maps", "math", "math/bits", "slices", "strings", "time",
	"math/rand", "crypto/sha256", "hash/fnv",
}

// nameImports names the packages that are known before planning. Those that
// only some platforms import come last, so that they change no other's name.
func (s *Suite) nameImports() {
	s.nameImport(s.opts.PropPath, "prop")
	for _, usual := range UsualImports {
		s.nameImport(usual, path.Base(usual))
	}
	var always, sometimes []*types.Package
	for _, file := range s.pkg.Files {
		for _, spec := range file.Syntax.Imports {
			switch name := s.pkg.Info.PkgNameOf(spec); {
			case name == nil || file.Test:
			case file.Constraint == "":
				always = append(always, name.Imported())
			default:
				sometimes = append(sometimes, name.Imported())
			}
		}
	}
	for _, list := range [][]*types.Package{always, sometimes} {
		slices.SortFunc(list, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
		for _, imported := range list {
			s.directImports[imported] = true
			s.nameImport(imported.Path(), imported.Name())
		}
	}
}

// generatorLocals are the variables that generators have before all imports are known.
var generatorLocals = []string{"s", "t", "in", "m"}

func (n *names) nameImport(path, own string) {
	if _, done := n.imports[path]; done {
		return
	}
	used := own
	for n.taken[used] || n.imported[used] || slices.Contains(generatorLocals, used) || types.Universe.Lookup(used) != nil {
		used += "pkg"
	}
	n.imports[path], n.imported[used] = importName{own, used}, true
}

// renameImports names those imports of a rendered file that conflict with a
// declaration, and reports whether there were any.
func (n *names) renameImports(specs []*ast.ImportSpec) (renamed bool) {
	for _, spec := range specs {
		imported := importPath(spec)
		if _, named := n.imports[imported]; !named && n.taken[path.Base(imported)] {
			n.nameImport(imported, path.Base(imported))
			renamed = true
		}
	}
	return renamed
}

// groupImports returns a rendered file with the standard library's packages
// first and apart, as goimports has them. Running that would format it twice more.
func (s *Suite) groupImports(content []byte, specs []*ast.ImportSpec) []byte {
	home, _, _ := strings.Cut(s.opts.PropPath, "/")
	offset := func(pos token.Pos) int { return int(pos) - 1 } // the file has a FileSet to itself
	var std, others []string
	for _, spec := range specs {
		line := string(content[offset(spec.Pos()):offset(spec.End())])
		if first, _, _ := strings.Cut(importPath(spec), "/"); first == home || strings.Contains(first, ".") {
			others = append(others, line)
		} else {
			std = append(std, line)
		}
	}
	if len(std) == 0 || len(others) == 0 {
		return content
	}
	block := strings.Join(std, "\n\t") + "\n\n\t" + strings.Join(others, "\n\t")
	return slices.Concat(content[:offset(specs[0].Pos())], []byte(block), content[offset(specs[len(specs)-1].End()):])
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
	return path
}
