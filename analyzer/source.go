package analyzer

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/randgen/randgen/analyzer/internal/directives"
	"github.com/randgen/randgen/analyzer/internal/faults"
	"github.com/randgen/randgen/boundaries"
)

// A Source is what can be learned of a package without facts about others.
type Source struct {
	// Package has the files, declarations and directives, but no summaries or effects.
	Package *boundaries.Package
	unit    *Unit
}

// Read reads the declarations and directives of a package. It never calls u.Imported.
func Read(u *Unit) *Source {
	pkg := &boundaries.Package{Types: u.Types, Info: u.Info, Fset: u.Fset, Files: u.sourceFiles(), Std: u.Std}
	declare(pkg)
	directives.Read(pkg)
	return &Source{Package: pkg, unit: u}
}

// Ignored returns a function that reports whether a //randgen:ignore comment
// dismisses the named check at a position.
func (s *Source) Ignored(check string) func(token.Pos) bool {
	return directives.Ignored(s.Package, check)
}

// A Fault is a guard that lets a failing value through.
type Fault = faults.Fault

// Faults returns the faults that can be proved, in order of position.
func (s *Source) Faults() []Fault {
	_, funcs := s.unit.buildSSA(s.Package.Files, func(ast.Decl) bool { return false })
	return faults.Find(s.Package, funcs, faults.Config{Sizes: s.unit.Sizes, Std: s.unit.Std})
}

// declare lists the functions and types of pkg.
func declare(pkg *boundaries.Package) {
	for _, file := range pkg.Files {
		for _, decl := range file.Syntax.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if obj, ok := pkg.Info.Defs[decl.Name].(*types.Func); ok && obj.Signature() != nil {
					pkg.Funcs = append(pkg.Funcs, &boundaries.Func{Object: obj, File: file, Decl: decl, Doc: prose(decl.Doc)})
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if decl.Tok != token.TYPE {
						break
					}
					spec := spec.(*ast.TypeSpec)
					doc := spec.Doc
					if doc == nil && len(decl.Specs) == 1 {
						doc = decl.Doc
					}
					if obj, ok := pkg.Info.Defs[spec.Name].(*types.TypeName); ok {
						pkg.Named = append(pkg.Named, &boundaries.Named{Object: obj, File: file, Doc: prose(doc)})
					}
				}
			}
		}
	}
}

// prose returns a doc comment on one line, however it was wrapped.
func prose(doc *ast.CommentGroup) string { return strings.Join(strings.Fields(doc.Text()), " ") }
