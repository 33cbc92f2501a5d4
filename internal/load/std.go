package load

import (
	"fmt"
	goimporter "go/importer"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/randgen/randgen/internal/cache"
)

// addStd enters standard packages, which need not be listed: readStd finds them by path.
func (l *loader) addStd(paths []string) {
	for _, std := range paths {
		if l.nodes[std] == nil {
			l.newNode(&packages.Package{ID: std, PkgPath: std}).std = true
		}
	}
}

// isStdPath reports whether the standard library has a package at importPath, and so no module can.
func (l *loader) isStdPath(importPath string) bool {
	sources, _ := filepath.Glob(filepath.Join(l.toolchain().root, "src", filepath.FromSlash(importPath), "*.go")) // go list decides after an error
	return len(sources) > 0
}

// readStd reads the export data of every standard package that source code
// imports. It comes before any type checking, since reading one package can
// add to the scope of another.
func (l *loader) readStd() error {
	paths := l.listImportedStd()
	listAll := sync.OnceValues(func() (map[string]string, error) { return l.listExportFiles(paths) })
	reader := goimporter.ForCompiler(l.fset, "gc", func(path string) (io.ReadCloser, error) { return l.openExportFile(path, listAll) })
	imported := map[string]*types.Package{"unsafe": types.Unsafe}
	for _, path := range paths {
		pkg, err := reader.Import(path)
		if err != nil {
			return Join(fmt.Errorf("loading %s: %w", path, err), Outdated(l.dir))
		}
		imported[path] = pkg
		if n := l.nodes[path]; n != nil {
			n.exported = pkg
		}
		for _, mentioned := range pkg.Imports() {
			l.partialStd[mentioned.Path()] = mentioned
		}
	}
	l.typesByPath = maps.Clone(l.partialStd)
	maps.Copy(l.typesByPath, imported)
	return nil
}

// listImportedStd returns the paths of the standard packages that source code or generated code imports, in order.
func (l *loader) listImportedStd() []string {
	paths := slices.Clone(l.generatedImports)
	addImports := func(n *node, files []source) {
		for _, imported := range n.imports(files) {
			if imported.std {
				paths = append(paths, imported.meta.ID)
			}
		}
	}
	for _, n := range l.nodes {
		if !n.std {
			addImports(n, nil)
		}
	}
	for _, pkg := range l.roots {
		addImports(pkg.node, pkg.tests)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// openExportFile opens the export data of a standard package. The go command names the file by the hash of its content,
// so the name is cached, and listAll is called only for a package that is new or whose file has been removed or cut short.
func (l *loader) openExportFile(path string, listAll func() (map[string]string, error)) (*os.File, error) {
	findFile := func() (exportFile, error) {
		files, err := listAll()
		if err == nil && files[path] == "" {
			err = fmt.Errorf("the go command has no export data for %s", path)
		}
		return describeExportFile(files[path]), err
	}
	key := cache.NewKey(l.toolchain(), path)
	file, err := cache.Default().Memoize(func() (cache.Key, error) { return key, nil }, findFile)
	if err == nil && file != describeExportFile(file.Name) {
		file, err = findFile()
	}
	if err != nil {
		return nil, err
	}
	return os.Open(file.Name)
}

// listExportFiles has the go command compile standard packages, and returns the files with their export data by path.
func (l *loader) listExportFiles(paths []string) (map[string]string, error) {
	listed, err := l.load(packages.NeedName|packages.NeedExportFile, nil, paths)
	files := map[string]string{}
	for _, pkg := range listed {
		files[pkg.ID] = pkg.ExportFile
	}
	return files, err
}

// An exportFile is an entry of the go command's cache. Like that command, randgen takes it to be intact if it has its size.
type exportFile struct {
	Name string
	Size int64
}

func describeExportFile(name string) exportFile {
	info, err := os.Stat(name)
	if err != nil {
		return exportFile{Name: name}
	}
	return exportFile{name, info.Size()}
}
