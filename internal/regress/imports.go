package regress

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"

	"github.com/randgen/randgen/internal/harness"
)

// standardImports are the packages that helpers and reproducers can name.
const standardImports = "bufio bytes cmp context crypto/sha256 errors fmt io maps math net/http net/http/httptest reflect runtime runtime/metrics " +
	"slices strconv strings sync sync/atomic syscall testing testing/synctest time unicode/utf8"

// Imports maps the names of packages to their paths.
type Imports map[string]string

// NewImports returns the packages that a test in p can name. A name means what it does in
// own, which may be nil, or else in the standard library, or else in the rest of the package.
func NewImports(p *harness.Program, own *ast.File) Imports {
	paths := Imports{}
	for _, std := range strings.Fields(standardImports) {
		paths[path.Base(std)] = std
	}
	var files []*ast.File
	names, _ := filepath.Glob(filepath.Join(p.Package.Dir, "*.go")) // a directory that looks like a pattern has none
	for _, name := range names {
		if source, _ := p.Source(name); source != nil {
			if other, err := parse(source); err == nil {
				files = append(files, other)
			}
		}
	}
	if own != nil {
		files = append(files, own)
	}
	for _, file := range files {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			name := baseName(imported)
			if spec.Name != nil {
				name = spec.Name.Name
			}
			if paths[name] == "" || file == own {
				paths[name] = imported
			}
		}
	}
	return paths
}

// Add adds pkg under its declared name, unless that is taken.
func (paths Imports) Add(pkg *types.Package) {
	if paths[pkg.Name()] == "" {
		paths[pkg.Name()] = pkg.Path()
	}
}

// ListUsed returns the packages that file names but does not import. The parser must have resolved its names.
func (paths Imports) ListUsed(file *ast.File) Imports {
	used, free := Imports{}, map[*ast.Ident]bool{}
	for _, id := range file.Unresolved {
		free[id] = true
	}
	for _, x := range find[*ast.SelectorExpr](file) {
		if id, ok := x.X.(*ast.Ident); ok && paths[id.Name] != "" && free[id] {
			used[id.Name] = paths[id.Name]
		}
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name != nil {
			delete(used, spec.Name.Name)
		} else {
			delete(used, baseName(imported))
		}
	}
	return used
}

// formatImports returns the lines of an import declaration.
func formatImports(paths Imports) (lines string) {
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		if path.Base(paths[name]) != name {
			lines += name + " "
		}
		lines += fmt.Sprintf("%q\n", paths[name])
	}
	return lines
}

// baseName guesses the name of a package from its path.
func baseName(imported string) string {
	prefix, _, _ := module.SplitPathVersion(imported)
	return strings.TrimPrefix(path.Base(prefix), "go-")
}
