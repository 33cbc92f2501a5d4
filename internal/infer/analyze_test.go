package infer_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"github.com/randgen/randgen/analyzer"
	b "github.com/randgen/randgen/boundaries"
)

// stdImporter is shared, so that each package of the standard library is loaded once.
var stdImporter = importer.Default()

// analyzePackage type-checks and summarises declarations as a package p.
func analyzePackage(t *testing.T, declarations string) *b.Package {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p\n\n"+declarations, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
	config := types.Config{Importer: stdImporter}
	pkg, err := config.Check("p", fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	return analyzer.Analyze(&analyzer.Unit{
		Fset: fset, Files: []*ast.File{file}, Types: pkg, Info: info, Sizes: types.SizesFor("gc", "amd64"),
		Std:             func(other *types.Package) bool { return other != pkg },
		Imported:        func(types.Object) *analyzer.Fact { return nil },
		ImportedPackage: func(*types.Package) *analyzer.PackageFact { return nil },
	}).Describe()
}

// findFunc returns the function or method of pkg with the given unqualified name.
func findFunc(t *testing.T, pkg *b.Package, name string) *b.Func {
	t.Helper()
	for _, f := range pkg.Funcs {
		if f.Object.Name() == name {
			return f
		}
	}
	t.Fatalf("no function is named %s", name)
	return nil
}

func listInputNames(f *b.Func) []string {
	var names []string
	for _, input := range b.Inputs(f.Object) {
		names = append(names, input.Name())
	}
	return names
}
