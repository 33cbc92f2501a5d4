package config

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// ListUnmatched returns a message for each pattern that matches nothing. It reads the module's
// files whatever their build constraints, so the answer is the same for every run and platform.
func (c Config) ListUnmatched() (messages []string) {
	exclusions, trusted := slices.Clone(c.exclusions), slices.Clone(c.trusted)
	if len(exclusions)+len(trusted) == 0 {
		return nil
	}
	root := filepath.Dir(c.path)
	required := listRequiredModules(root)
	markImported := func(importPath string) {
		isRequired := slices.ContainsFunc(required, func(module string) bool { return strings.HasPrefix(importPath+"/", module+"/") })
		trusted = slices.DeleteFunc(trusted, func(p packagePattern) bool { return isRequired && c.Trusts(importPath) && p.matches(importPath) })
	}
	for _, module := range required {
		markImported(module)
	}
	for _, name := range listSourceFiles(root) {
		importPath := path.Join(c.modulePath, path.Dir(name))
		exclusions = slices.DeleteFunc(exclusions, func(e exclusion) bool { return e.target == "" && e.matches(importPath) })
		if len(trusted) == 0 && !slices.ContainsFunc(exclusions, func(e exclusion) bool { return e.matches(importPath) }) {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.SkipObjectResolution) // loading reports the errors
		if file == nil {
			continue
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			markImported(imported)
		}
		targets := listTargets(file)
		exclusions = slices.DeleteFunc(exclusions, func(e exclusion) bool { return e.matches(importPath) && slices.ContainsFunc(targets, e.matchesTarget) })
	}
	for _, e := range exclusions {
		noun := "function, type or method"
		if e.target == "" {
			noun = "package; a target is written as PACKAGES:TARGET"
		}
		messages = append(messages, fmt.Sprintf("%s: exclude %q matches no %s", c.path, e.text, noun))
	}
	for _, p := range trusted {
		messages = append(messages, fmt.Sprintf("%s: trust of %q matches no package of a module that go.mod requires", c.path, p.text))
	}
	return messages
}

// listRequiredModules returns the paths of the modules that the go.mod in root requires.
func listRequiredModules(root string) (paths []string) {
	text, _ := os.ReadFile(filepath.Join(root, "go.mod")) // the go command has read it
	if file, err := modfile.ParseLax("go.mod", text, nil); err == nil {
		for _, requirement := range file.Require {
			paths = append(paths, requirement.Mod.Path)
		}
	}
	return paths
}

// listSourceFiles returns the slash-separated paths of the Go files below root, without tests and the directories that "./..." ignores.
func listSourceFiles(root string) (names []string) {
	// An unreadable directory holds nothing to match.
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil || name == ".":
		case entry.IsDir() && (base == "vendor" || base == "testdata" || base[0] == '.' || base[0] == '_'):
			return fs.SkipDir
		case !entry.IsDir() && strings.HasSuffix(base, ".go") && !strings.HasSuffix(base, "_test.go"):
			names = append(names, name)
		}
		return nil
	})
	return names
}

// listTargets returns the functions and methods that file declares, as F and T.M.
func listTargets(file *ast.File) (targets []string) {
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok {
			continue
		}
		name := function.Name.Name
		if function.Recv.NumFields() > 0 {
			for node := range ast.Preorder(function.Recv.List[0].Type) {
				if typeName, ok := node.(*ast.Ident); ok {
					name = typeName.Name + "." + name
					break
				}
			}
		}
		targets = append(targets, name)
	}
	return targets
}
