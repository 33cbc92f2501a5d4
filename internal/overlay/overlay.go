// Package overlay holds the source of the packages that randgen test, diff, locate
// and table add to a module without writing to it. They are in the directories below this one.
package overlay

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"strings"

	"github.com/randgen/randgen"
	"github.com/randgen/randgen/internal/bundle"
)

//go:embed trace/*.go wire/*.go search/*.go compare/*.go mutation/*.go rows/*.go
var sources embed.FS

// Dir is the directory of a module in which the packages appear.
const Dir = "internal/randgen"

// ImportPath returns that of one of the packages in a module.
func ImportPath(module, name string) string { return path.Join(module, Dir, name) }

// Packages returns the files of the packages for a module whose runtime is at propPath, by path below [Dir].
func Packages(module, propPath string) map[string][]byte {
	files := map[string][]byte{}
	// Neither call can fail: the pattern is valid, and the files are in memory.
	names, _ := fs.Glob(sources, "*/*.go")
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			source, _ := sources.ReadFile(name)
			source = bytes.ReplaceAll(source, []byte(`"`+randgen.Module+"/internal/overlay/"), []byte(`"`+path.Join(module, Dir)+"/"))
			files[name] = bundle.Relocate(source, propPath)
		}
	}
	return files
}
