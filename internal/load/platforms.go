package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/analyzer"
)

// ParseExcluded returns the user's files of the package called name that are
// not built on this host, by path. What does not parse, perhaps for a newer Go, is left out.
func (p *Package) ParseExcluded(name string) map[string]*ast.File {
	files := map[string]*ast.File{}
	for _, excluded := range p.Excluded {
		if p.Generated[excluded] != nil || !strings.HasSuffix(excluded, ".go") {
			continue
		}
		path := filepath.Join(p.Dir, excluded)
		file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if file != nil && file.Name.Name == name {
			files[path] = file
		}
	}
	return files
}

// Constraints returns a function that gives the build constraint of a file, or
// "" if it has none or is no Go file. It reads the disk, once for each file,
// because under go vet only the names of a dependency's files are known.
func Constraints() func(filename string) string {
	known := map[string]string{}
	return func(filename string) string {
		if _, done := known[filename]; !done {
			known[filename] = constraintOf(filename)
		}
		return known[filename]
	}
}

// newerGo matches a constraint that holds on every host, once it holds on one with the module's go line.
var newerGo = regexp.MustCompile(`^go1\.\d+$`)

func constraintOf(filename string) string {
	fset := token.NewFileSet()
	head, err := parser.ParseFile(fset, filename, nil, parser.ImportsOnly|parser.ParseComments)
	if err != nil {
		return ""
	}
	unit := &analyzer.Unit{Fset: fset, Files: []*ast.File{head}, Types: types.NewPackage("", head.Name.Name), Info: newInfo()}
	files := analyzer.Read(unit).Package.Files
	switch {
	case len(files) > 0 && files[0].Constraint != "" && !newerGo.MatchString(files[0].Constraint):
		return files[0].Constraint
	case slices.ContainsFunc(head.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }):
		return "cgo"
	}
	return ""
}
