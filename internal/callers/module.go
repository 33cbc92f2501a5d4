package callers

import (
	"crypto/sha256"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/cache"
	"github.com/randgen/randgen/internal/infer"
)

// maxSourceSize bounds the bytes of Go source in a module, since any edit makes Read check all of them again.
const maxSourceSize = 8 << 20

// ignoredDirectories hold no code of the program itself.
var ignoredDirectories = []string{"vendor", "testdata", "node_modules", "example", "examples"}

// A sourceFile is a Go file that is no test.
type sourceFile struct {
	path    string // from the module's root, with slashes
	content []byte
}

// Read returns, by import path, the facts about the packages of the module in directory.
// A module with more than maxSourceSize bytes of source has none.
func Read(directory, modulePath string) (map[string]infer.CallerFacts, error) {
	files := readSourceFiles(os.DirFS(directory))
	hashes := map[string]cache.Key{}
	for _, file := range files {
		hashes[file.path] = sha256.Sum256(file.content)
	}
	computeKey := func() (cache.Key, error) { return cache.NewKey("callers", modulePath, hashes), nil }
	return cache.Default().Memoize(computeKey, func() (map[string]infer.CallerFacts, error) { return findFacts(modulePath, files), nil })
}

// readSourceFiles returns the files of a module in order of path, or nil if they exceed maxSourceSize.
// It leaves out what cannot be read, which is in no package that builds and must not fail the others.
func readSourceFiles(module fs.FS) (files []sourceFile) {
	size := 0
	_ = fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return nil
		case entry.IsDir() && isOutsideProgram(module, name):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || isHidden(name):
			return nil
		}
		if info, err := fs.Stat(module, name); err != nil || !info.Mode().IsRegular() { // as the go command, follow a symlink to a file
			return nil
		}
		content, err := fs.ReadFile(module, name)
		if err != nil {
			return nil
		}
		files = append(files, sourceFile{name, content})
		if size += len(content); size > maxSourceSize {
			files = nil
			return fs.SkipAll
		}
		return nil
	})
	return files
}

// isHidden reports whether the go command ignores the file or directory at name.
func isHidden(name string) bool { return strings.ContainsAny(path.Base(name)[:1], "._") }

// isOutsideProgram reports whether directory is ignored, is another module, or is the copy of the runtime.
func isOutsideProgram(module fs.FS, directory string) bool {
	if isHidden(directory) || slices.Contains(ignoredDirectories, path.Base(directory)) || directory == "internal/randgen" {
		return true
	}
	_, err := fs.Stat(module, path.Join(directory, "go.mod"))
	return err == nil
}
