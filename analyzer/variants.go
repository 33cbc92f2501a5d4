package analyzer

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// findDirectory returns the directory of the package, or "" if a driver holds it in memory.
func (u *Unit) findDirectory() string {
	for _, file := range u.Files {
		path := u.Fset.PositionFor(file.Package, fromCgo(file)).Filename
		if filepath.IsAbs(path) && strings.HasSuffix(path, ".go") && !isIgnoredName(filepath.Base(path)) {
			return filepath.Dir(path)
		}
	}
	return ""
}

// readVariants parses the files of the package, other than tests, that this build excludes
// and another may include. It reads the disk, because no driver supplies them for a dependency.
func (u *Unit) readVariants(directory string) (variants []*boundaries.File) {
	built := map[string]bool{}
	for _, file := range u.Files {
		built[u.fileName(file)] = true
	}
	entries, _ := os.ReadDir(directory) // a driver may hold the package in memory
	for _, entry := range entries {
		name := entry.Name()
		if built[name] || isIgnoredName(name) || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		// For a file with syntax errors, perhaps for a newer Go, the parser returns what it can.
		syntax, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(directory, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if syntax == nil || syntax.Name.Name != u.Types.Name() {
			continue
		}
		// Without a constraint, the file is hidden by an overlay.
		if condition := buildConstraint(name, syntax); condition != "" && areCompatible(condition, "") {
			variants = append(variants, &boundaries.File{Name: name, Syntax: syntax, Constraint: condition})
		}
	}
	return variants
}

// isIgnoredName reports whether the go command ignores a file of this name.
func isIgnoredName(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
}

func importsC(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}
