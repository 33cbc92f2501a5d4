package analyzer

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// A Unit is one type-checked package, as go vet or randgen's loader supplies it.
type Unit struct {
	Fset *token.FileSet
	// Files are parsed with comments, and have been through cgo.
	Files []*ast.File
	Types *types.Package
	Info  *types.Info
	Sizes types.Sizes

	// IsDependency is set if the package is analysed only for its importers.
	IsDependency bool
	// IsThirdParty is set if it belongs to a module that has a version, and so not to a main module.
	IsThirdParty bool

	// Std reports whether a package belongs to the standard library.
	Std func(*types.Package) bool
	// Imported returns what is known about an object of another package, or nil.
	Imported func(types.Object) *Fact
	// ImportedPackage does the same for a whole package that the files import.
	ImportedPackage func(*types.Package) *PackageFact
	// IsTrusted, which may be nil, reports whether the user trusts the dependency with this import path.
	IsTrusted func(importPath string) bool
	// Broken, which may be nil, reports whether a declaration has type errors.
	// Only those in test files may have any.
	Broken func(ast.Decl) bool
	// IsUserFile, which may be nil, reports whether the file at path is the user's although it has randgen's header.
	IsUserFile func(path string) bool
}

// sourceFiles returns the user's files in order of name, without those that
// randgen generates and those that cgo adds.
func (u *Unit) sourceFiles() []*boundaries.File {
	var files []*boundaries.File
	for _, syntax := range u.Files {
		name, by := u.fileName(syntax), generators(syntax)
		if u.isOwnOutput(syntax) || strings.HasPrefix(name, "_") || !strings.HasSuffix(name, ".go") {
			continue
		}
		files = append(files, &boundaries.File{
			Name:       name,
			Syntax:     syntax,
			Test:       u.isTest(syntax),
			Generated:  slices.ContainsFunc(by, func(tool string) bool { return tool != cgoTool }),
			Constraint: buildConstraint(name, syntax),
		})
	}
	slices.SortFunc(files, func(a, b *boundaries.File) int { return strings.Compare(a.Name, b.Name) })
	return files
}

// isOwnOutput reports whether randgen generated file and still owns it.
func (u *Unit) isOwnOutput(file *ast.File) bool {
	if !slices.Contains(generators(file), "randgen") {
		return false
	}
	return u.IsUserFile == nil || !u.IsUserFile(u.Fset.File(file.Package).Name())
}

const cgoTool = "cmd/cgo"

// fileName returns the base name of the user's file. Only cgo's line
// directives lead to it: those of other tools name a grammar or a template.
func (u *Unit) fileName(file *ast.File) string {
	return filepath.Base(u.Fset.PositionFor(file.Package, fromCgo(file)).Filename)
}

func (u *Unit) isTest(file *ast.File) bool {
	return strings.HasSuffix(u.fileName(file), "_test.go")
}

func fromCgo(file *ast.File) bool {
	return slices.Contains(generators(file), cgoTool)
}

// generators returns the tool named by each "Code generated" line of a file.
func generators(file *ast.File) []string {
	var tools []string
	for _, line := range preamble(file) {
		rest, starts := strings.CutPrefix(line, "// Code generated ")
		rest, ends := strings.CutSuffix(rest, "DO NOT EDIT.")
		if starts && ends {
			tools = append(tools, strings.TrimRight(strings.TrimPrefix(rest, "by "), ".; "))
		}
	}
	return tools
}

// preamble returns the comments before the package clause.
func preamble(file *ast.File) []string {
	var lines []string
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			lines = append(lines, strings.TrimSpace(comment.Text))
		}
	}
	return lines
}
