// Package bundle joins the source files of the runtime into the three that a module gets.
package bundle

import (
	"bytes"
	"fmt"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/randgen/randgen"
)

const originalPropPath = randgen.Module + "/prop"

// Files returns the runtime of a module that imports package prop as propPath, by slash-separated path below its directory.
func Files(propPath string) map[string][]byte {
	files := map[string][]byte{}
	for name, content := range joinAll() {
		files[name] = Relocate(content, propPath)
	}
	return files
}

// Relocate makes source import the runtime at propPath.
func Relocate(source []byte, propPath string) []byte {
	return bytes.ReplaceAll(source, []byte(`"`+originalPropPath), []byte(`"`+propPath))
}

// ReadSource returns one source file of package prop.
func ReadSource(name string) []byte {
	source, _ := fs.ReadFile(randgen.RuntimeSources(), name) // the callers' names are constants, which their tests check
	return bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
}

var joinAll = sync.OnceValue(func() map[string][]byte {
	groups := map[string][]string{}
	for _, pattern := range []string{"*.go", "engine/*.go"} {
		names, _ := fs.Glob(randgen.RuntimeSources(), pattern) // the pattern is valid
		for _, name := range names {
			if bundleName := chooseBundle(name); bundleName != "" {
				groups[bundleName] = append(groups[bundleName], name)
			}
		}
	}
	files := map[string][]byte{}
	for bundleName, names := range groups {
		files[bundleName] = join(names)
	}
	return files
})

// chooseBundle returns the name of the file that a source file goes into, or "" for a test and for what only randgen monitor links.
func chooseBundle(name string) string {
	switch {
	case strings.HasSuffix(name, "_test.go") || name == "monitor.go":
		return ""
	case strings.HasSuffix(name, "_unix.go"):
		return "engine/engine_unix.go"
	case path.Dir(name) == "engine":
		return "engine/engine.go"
	}
	return "prop.go"
}

// join concatenates files that have one package and one build constraint, and whose imports have no aliases.
func join(names []string) []byte {
	var buildLine, doc, packageName string
	var body []byte
	imports := map[string]bool{}
	for _, name := range names {
		source := ReadSource(name)
		file, _ := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly|parser.ParseComments) // it was compiled with this program
		getOffset := func(position token.Pos) int { return int(position - file.FileStart) }
		packageName = file.Name.Name
		if firstLine, _, _ := bytes.Cut(source, []byte("\n")); constraint.IsGoBuild(string(firstLine)) {
			buildLine = string(firstLine) + "\n\n"
		}
		if file.Doc != nil {
			doc = string(source[getOffset(file.Doc.Pos()):getOffset(file.Package)])
		}
		end := file.Name.End()
		for _, declaration := range file.Decls {
			end = declaration.End()
		}
		for _, spec := range file.Imports {
			imports[spec.Path.Value] = true
		}
		if declarations := bytes.TrimSpace(source[getOffset(end):]); len(declarations) > 0 {
			body = fmt.Appendf(body, "\n%s\n", declarations)
		}
	}
	var standard, own string
	for _, quotedPath := range slices.Sorted(maps.Keys(imports)) {
		if importPath, _ := strconv.Unquote(quotedPath); strings.HasPrefix(importPath, originalPropPath) {
			own += "\n\t" + quotedPath + "\n"
		} else {
			standard += "\t" + quotedPath + "\n"
		}
	}
	return fmt.Appendf(nil, "%s%spackage %s\n\nimport (\n%s%s)\n%s", buildLine, doc, packageName, standard, own, body)
}
