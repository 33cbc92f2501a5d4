package diff

import (
	"fmt"
	"go/ast"
	"go/types"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/randgen/randgen/internal/load"
)

// This file covers the inputs of a build, other than the tokens of a declaration, that can change its behaviour.

// describeInputs returns text that differs between the revisions if a directive of a declaration
// does, or a file that it embeds, or the assembly that implements it. Dir is its package's directory.
func (rev *analyzedRevision) describeInputs(dir string, node ast.Node, docs []*ast.CommentGroup) string {
	var text string
	fn, isFunc := node.(*ast.FuncDecl)
	changed := isFunc && fn.Body == nil && rev.hasRevisedFile(func(path string) bool { return filepath.Dir(path) == dir && isNativeSource(path) })
	for _, directive := range parseDirectives(docs) {
		text += " " + directive.Name + " " + directive.Args
		patterns, _ := directive.ParseArgs() // the go command rejects malformed ones
		for _, pattern := range patterns {
			changed = changed || directive.Name == "embed" && rev.hasRevisedFile(func(path string) bool { return matchesEmbedPattern(dir, pattern.Arg, path) })
		}
	}
	if changed {
		text += fmt.Sprint(rev.isBase)
	}
	return text
}

// parseDirectives returns the compiler directives in docs that decide what a declaration is bound to.
func parseDirectives(docs []*ast.CommentGroup) []ast.Directive {
	var directives []ast.Directive
	for _, doc := range docs {
		if doc == nil {
			continue
		}
		for _, comment := range doc.List {
			directive, ok := ast.ParseDirective(comment.Pos(), comment.Text)
			if ok && directive.Tool == "go" && (directive.Name == "embed" || directive.Name == "linkname") {
				directives = append(directives, directive)
			}
		}
	}
	return directives
}

func (rev *analyzedRevision) hasRevisedFile(match func(path string) bool) bool {
	for path := range rev.revised {
		if match(path) {
			return true
		}
	}
	return false
}

// matchesEmbedPattern reports whether pattern matches path, or a directory above it, relative to dir.
func matchesEmbedPattern(dir, pattern, path string) bool {
	pattern = filepath.FromSlash(strings.TrimPrefix(pattern, "all:"))
	name, isBelow := strings.CutPrefix(path, dir+string(filepath.Separator))
	for ; isBelow && name != "."; name = filepath.Dir(name) {
		if matched, _ := filepath.Match(pattern, name); matched {
			return true
		}
	}
	return false
}

// nativeExtensions are those of the files, other than Go source, that the go command compiles or links.
var nativeExtensions = strings.Fields(".c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .F .for .f90 .s .S .sx .swig .swigcxx .syso")

func isNativeSource(path string) bool { return slices.Contains(nativeExtensions, filepath.Ext(path)) }

// mayCallChangedC reports whether obj is a C function as cgo declares it, and
// its source, which may be a comment in a Go file, may have changed.
func (rev *analyzedRevision) mayCallChangedC(obj types.Object) bool {
	if obj == nil || obj.Pkg() == nil || !strings.HasPrefix(obj.Name(), "_Cfunc_") && !strings.HasPrefix(obj.Name(), "_C2func_") {
		return false
	}
	return rev.hasRevisedFile(func(path string) bool { return filepath.Dir(path) == rev.dirs[obj.Pkg().Path()] })
}

// describeSettings returns what configures the code of other modules and of the standard
// library: blank imports, which fill registries, and the GODEBUG defaults that go.mod selects.
func (rev *analyzedRevision) describeSettings(module *load.Module) string {
	settings := map[string]bool{}
	for _, pkg := range rev.packages {
		for _, file := range pkg.Files {
			for _, spec := range file.Syntax.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				isBlank := spec.Name != nil && spec.Name.Name == "_"
				if isBlank && !file.Test && path != "embed" && path != "unsafe" {
					settings[path] = true
				}
			}
		}
	}
	path := filepath.Join(module.Dir, "go.mod")
	content := rev.revised[path]
	if content == nil || !rev.isBase {
		content, _ = os.ReadFile(path) // the go command has read it
	}
	if file, err := modfile.Parse(path, content, nil); err == nil {
		for _, setting := range file.Godebug {
			settings[setting.Key+"="+setting.Value] = true
		}
	}
	return version.Lang(module.GoVersion) + " " + strings.Join(slices.Sorted(maps.Keys(settings)), " ")
}

// listUnbuiltFiles returns a note for each changed file of the package that this host does not build.
func (c *comparison) listUnbuiltFiles() []Note {
	var notes []Note
	for _, name := range c.pkg.Excluded {
		if _, changed := c.revised[filepath.Join(c.pkg.Dir, name)]; changed {
			notes = append(notes, Note{name, "changed, but its build constraint excludes it here"})
		}
	}
	return notes
}

// findReorderedVariables returns the keys of the variables whose initializers make calls and run in another order than in the base.
func findReorderedVariables(base, work *analyzedRevision) map[string]bool {
	before := base.listInitializers(work)
	after := work.listInitializers(base)
	keys := map[string]bool{}
	for i := range min(len(before), len(after)) {
		keys[after[i]] = before[i] != after[i]
	}
	return keys
}

// listInitializers returns, in order of execution, the keys of the variables that other has too and whose initializers make calls.
func (rev *analyzedRevision) listInitializers(other *analyzedRevision) []string {
	var keys []string
	for _, pkg := range rev.packages {
		for _, initializer := range pkg.Info.InitOrder {
			key := keyOf(initializer.Lhs[0])
			if rev.decls[key] != nil && other.decls[key] != nil && rev.callsOwnFunction(rev.decls[key]) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func (rev *analyzedRevision) callsOwnFunction(d *decl) bool {
	return slices.ContainsFunc(d.uses, func(key string) bool {
		used := rev.decls[key]
		if used == nil {
			return false
		}
		_, isFunc := used.object.(*types.Func)
		return isFunc
	})
}

// differsOnlyInLineEndings reports whether the file at path equals content once CRLF is replaced by LF in both.
func differsOnlyInLineEndings(path string, content []byte) bool {
	current, err := os.ReadFile(path)
	normalize := strings.NewReplacer("\r\n", "\n").Replace
	return err == nil && normalize(string(current)) == normalize(string(content))
}
