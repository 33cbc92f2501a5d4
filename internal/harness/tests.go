package harness

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/samples"
)

// Source returns a file as the program is built with it, or nil if it is hidden.
func (p *Program) Source(path string) ([]byte, error) {
	if content, ok := p.Overlay[path]; ok {
		return content, nil
	}
	return os.ReadFile(path)
}

// testFiles parses the test files of both packages in the directory, by path.
func (p *Program) testFiles() (map[string]*ast.File, error) {
	entries, err := os.ReadDir(p.Package.Dir)
	if err != nil {
		return nil, err
	}
	paths := slices.Collect(maps.Keys(p.Overlay))
	for _, entry := range entries {
		if !entry.IsDir() {
			paths = append(paths, filepath.Join(p.Package.Dir, entry.Name()))
		}
	}
	files := map[string]*ast.File{}
	for _, path := range paths {
		dir, name := filepath.Split(path)
		if filepath.Clean(dir) != p.Package.Dir || !IsTestFile(name) || files[path] != nil {
			continue
		}
		content, err := p.Source(path)
		if err != nil {
			return nil, err
		}
		if content != nil {
			// The build reports the errors, if it uses the file at all.
			files[path], _ = parser.ParseFile(token.NewFileSet(), path, content, parser.SkipObjectResolution)
		}
	}
	return files, nil
}

// findTests lists the generated tests and the owner's, each with real data for its targets.
func (p *Program) findTests(plan *generate.Plan) error {
	files, err := p.testFiles()
	if err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(files))
	var own []*ast.File
	for _, path := range paths {
		if p.Overlay[path] == nil {
			own = append(own, files[path])
		}
	}
	data, err := samples.Read(p.Package.Dir, own)
	if err != nil {
		return err
	}
	targets, isTarget := map[string][]string{}, map[string]bool{}
	for _, entry := range plan.Suite.Entries() {
		name := entry.Target[strings.LastIndex(entry.Target, ".")+1:]
		isTarget[name] = true
		for _, test := range entry.Tests {
			targets[test] = append(targets[test], name)
		}
	}
	for _, path := range paths {
		prop := ImportName(files[path], p.Package.Module.PropPath())
		for _, decl := range files[path].Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || prop == "" || !IsTestFunc(fn) {
				continue
			}
			names, checks := targets[fn.Name.Name], strings.HasPrefix(fn.Name.Name, "TestRandgen")
			for node := range ast.Preorder(fn) {
				if id, ok := node.(*ast.Ident); ok && id.Name == prop {
					checks = true
				} else if ok && isTarget[id.Name] && !slices.Contains(names, id.Name) {
					names = append(names, id.Name)
				}
			}
			if checks && !slices.ContainsFunc(p.Tests, func(t Test) bool { return t.Name == fn.Name.Name }) {
				test := Test{Name: fn.Name.Name, File: path, Samples: data.For(names), Isolation: InProcess}
				if p.Overlay[path] != nil { // any other file may not be part of this build
					test.Isolation = findIsolation(files[path], fn, prop)
				}
				p.Tests = append(p.Tests, test)
			}
		}
	}
	return nil
}

// findIsolation reads that of a test from its options, and from whether its file registers it.
func findIsolation(file *ast.File, test *ast.FuncDecl, prop string) Isolation {
	listCalls := func(root ast.Node, name string) (calls []*ast.CallExpr) {
		for node := range ast.Preorder(root) {
			if call, ok := node.(*ast.CallExpr); ok && types.ExprString(call.Fun) == prop+"."+name {
				calls = append(calls, call)
			}
		}
		return calls
	}
	registersTest := func(call *ast.CallExpr) bool {
		return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return types.ExprString(arg) == test.Name.Name })
	}
	registered := slices.ContainsFunc(file.Decls, func(declaration ast.Decl) bool {
		function, ok := declaration.(*ast.FuncDecl)
		return ok && function.Name.Name == "init" && slices.ContainsFunc(listCalls(function, "Register"), registersTest)
	})
	switch {
	case !registered || len(listCalls(test, "InProcess")) > 0:
		return InProcess
	case len(listCalls(test, "Unconfined")) > 0:
		return Unconfined
	}
	return Confined
}

// IsTestFile reports whether the go command takes a file of this name for a test file.
func IsTestFile(name string) bool {
	return strings.HasSuffix(name, "_test.go") && name[0] != '_' && name[0] != '.'
}

// IsTestFunc reports whether fn is a test.
func IsTestFunc(fn *ast.FuncDecl) bool {
	return fn.Recv == nil && strings.HasPrefix(fn.Name.Name, "Test") && fn.Name.Name != "TestMain"
}

// ImportName returns the name by which a file knows package prop at a path, or "".
func ImportName(file *ast.File, path string) string {
	for _, spec := range file.Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); imported == path && spec.Name != nil {
			return spec.Name.Name
		} else if imported == path {
			return "prop"
		}
	}
	return ""
}
