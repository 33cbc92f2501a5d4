package load

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// usesCgo reports whether the compiler sees other files than those on disk in roots, or in what they import outside the standard library.
func usesCgo(roots []*packages.Package) bool {
	for pkg := range packages.Postorder(roots) {
		if pkg.Module == nil && !slices.Contains(roots, pkg) {
			continue
		}
		if slices.ContainsFunc(pkg.OtherFiles, isSwigFile) || slices.ContainsFunc(pkg.GoFiles, importsC) {
			return true
		}
	}
	return false
}

func isSwigFile(path string) bool { return strings.HasPrefix(filepath.Ext(path), ".swig") }

func importsC(path string) bool {
	content, _ := os.ReadFile(path) // parsing reports the error
	return (bytes.Contains(content, []byte(`"C"`)) || bytes.Contains(content, []byte("`C`"))) && slices.Contains(newSource(path, content).imports, "C")
}
