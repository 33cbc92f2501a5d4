//go:build linux

package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
)

// testLengths returns the lines of each generated test in dir, with those of
// the generator that it runs and of that generator's type of arguments, comments included.
func testLengths(dir string) (lengths []int, err error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*_randgen_test.go")) // the pattern is valid
	fset := token.NewFileSet()
	lines, funcs := map[string]int{}, map[string]*ast.FuncDecl{}
	count := func(name string, doc *ast.CommentGroup, decl ast.Decl) {
		start := decl.Pos()
		if doc != nil {
			start = doc.Pos()
		}
		lines[name] = fset.Position(decl.End()).Line - fset.Position(start).Line + 1
	}
	for _, path := range paths {
		file, err := parser.ParseFile(fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				funcs[fn.Name.Name] = fn
				count(fn.Name.Name, fn.Doc, fn)
			} else if gen := decl.(*ast.GenDecl); gen.Tok == token.TYPE {
				count(gen.Specs[0].(*ast.TypeSpec).Name.Name, gen.Doc, gen)
			}
		}
	}
	for name, test := range funcs {
		if !strings.HasPrefix(name, "Test") {
			continue
		}
		used := map[string]bool{}
		for node := range ast.Preorder(test) {
			if id, ok := node.(*ast.Ident); ok {
				used[id.Name] = true
				if gen := funcs[id.Name]; gen != nil && gen.Type.Results != nil {
					used[types.ExprString(gen.Type.Results.List[0].Type)] = true
				}
			}
		}
		total := 0
		for name := range used {
			total += lines[name]
		}
		lengths = append(lengths, total)
	}
	return lengths, nil
}
