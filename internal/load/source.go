package load

import (
	"errors"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/randgen/randgen/internal/stubfile"
)

// A source is a Go file before it is parsed.
type source struct {
	path    string
	content []byte   // nil if it is yet to be read
	pkgName string   // known only with content
	imports []string // likewise
	// original is the content on disk of a file of unedited stubs whose package has since been renamed, or nil.
	original []byte
}

// newSource reads the head of a file. Errors in it show when it is parsed in full.
func newSource(path string, content []byte) source {
	src := source{path: path, content: content}
	head, _ := parser.ParseFile(token.NewFileSet(), path, content, parser.ImportsOnly|parser.SkipObjectResolution)
	src.pkgName = head.Name.Name
	for _, spec := range head.Imports {
		// A malformed path could be taken for a pattern.
		if path, err := strconv.Unquote(spec.Path.Value); err == nil && module.CheckImportPath(path) == nil {
			src.imports = append(src.imports, path)
		}
	}
	return src
}

func (s source) read() ([]byte, error) {
	if s.content != nil {
		return s.content, nil
	}
	return os.ReadFile(s.path)
}

func importsOf(files []source) []string {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.imports...)
	}
	return paths
}

// readTests returns the user's test files that are built with a package, and
// all of randgen's in its directory.
func readTests(pkg *packages.Package) (own []source, generated map[string][]byte, err error) {
	if pkg.Dir == "" || len(pkg.GoFiles) == 0 && pkg.Name == "" {
		return nil, nil, nil
	}
	entries, err := os.ReadDir(pkg.Dir)
	if err != nil {
		return nil, nil, err
	}
	generated = map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, "_test.go") || name[0] == '_' || name[0] == '.' || !isFile(pkg.Dir, name) {
			continue
		}
		path := filepath.Join(pkg.Dir, name)
		content, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue // a concurrent run has removed it
		}
		if err != nil {
			return nil, nil, err
		}
		if isOwned(path, content) {
			generated[name] = content
			continue
		}
		if src := newTestSource(path, content, pkg.Name); src.pkgName == pkg.Name && !slices.Contains(pkg.IgnoredFiles, path) {
			own = append(own, src)
		}
	}
	return own, generated, nil
}

// newTestSource is newSource for a user's test file. If it has only unedited stubs, it is read as a file of package pkgName.
func newTestSource(path string, content []byte, pkgName string) source {
	src := newSource(path, content)
	if src.pkgName == pkgName || pkgName == "" {
		return src
	}
	if renamed := stubfile.RenamePackage(content, pkgName); renamed != nil {
		src = newSource(path, renamed)
		src.original = content
	}
	return src
}

// isFile reports whether name, taken from dir unless absolute, is a regular file.
func isFile(dir, name string) bool {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}
