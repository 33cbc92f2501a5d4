package effects

import (
	"bytes"
	"encoding/gob"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
)

// A program analyses packages on demand, each alone, and passes facts through gob.
type program struct {
	t       testing.TB
	loaded  map[*types.Package]*packages.Package
	results map[*types.Package]*Result
}

func load(t testing.TB, dir string, tests bool, patterns ...string) (*program, []*packages.Package) {
	t.Helper()
	config := &packages.Config{Mode: packages.LoadSyntax | packages.NeedModule, Dir: dir, Tests: tests, Env: append(os.Environ(), "GOWORK=off")}
	pkgs, err := packages.Load(config, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	p := &program{t, map[*types.Package]*packages.Package{}, map[*types.Package]*Result{}}
	for _, pkg := range pkgs {
		if len(pkg.Errors) > 0 {
			t.Fatal(pkg.Errors)
		}
		p.loaded[pkg.Types] = pkg
	}
	return p, pkgs
}

func (p *program) result(pkg *types.Package) *Result {
	if p.results[pkg] == nil {
		p.results[pkg] = p.analyze(p.loaded[pkg], func([]*ssa.Function) {})
	}
	return p.results[pkg]
}

func (p *program) analyze(pkg *packages.Package, reorder func([]*ssa.Function)) *Result {
	prog := ssa.NewProgram(pkg.Fset, 0)
	for _, imported := range pkg.Types.Imports() {
		prog.CreatePackage(imported, nil, nil, true)
	}
	built := prog.CreatePackage(pkg.Types, pkg.Syntax, pkg.TypesInfo, false)
	built.Build()
	var funcs []*ssa.Function
	for _, decl := range funcDecls(pkg) {
		funcs = append(funcs, prog.FuncValue(pkg.TypesInfo.Defs[decl.Name].(*types.Func)))
	}
	reorder(funcs)
	code := Code{built, funcs}
	config := Config{
		Std:         func(pkg *types.Package) bool { return p.loaded[pkg] == nil },
		Fact:        p.imported,
		PackageFact: p.importedPackage,
		Directory:   pkg.Dir,
		FileAt: func(pos token.Pos) *boundaries.File {
			index := slices.IndexFunc(pkg.Syntax, func(file *ast.File) bool { return file.FileStart <= pos && pos <= file.FileEnd })
			if index < 0 {
				return nil
			}
			return &boundaries.File{Syntax: pkg.Syntax[index]}
		},
		WithTests: func() Code { return code },
	}
	for _, file := range pkg.Syntax {
		list := &config.Imports
		if strings.HasSuffix(pkg.Fset.File(file.Pos()).Name(), "_test.go") {
			list, config.SetsUp = &config.TestImports, true
		}
		for _, spec := range file.Imports {
			*list = append(*list, pkg.TypesInfo.PkgNameOf(spec).Imported())
		}
	}
	return Analyze(code, config)
}

func (p *program) imported(obj types.Object) *Fact {
	if obj.Pkg().Name() == "unanalysed" {
		return nil
	}
	return transmit(p.t, p.result(obj.Pkg()).Fact(obj))
}

func (p *program) importedPackage(pkg *types.Package) *PackageFact {
	if pkg.Name() == "unanalysed" {
		return nil
	}
	return transmit(p.t, p.result(pkg).PackageFact())
}

func transmit[F any](t testing.TB, fact *F) *F {
	if fact == nil {
		return nil
	}
	decoded := new(F)
	if err := gob.NewDecoder(bytes.NewReader(encode(t, fact))).Decode(decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

func encode[F any](t testing.TB, fact *F) []byte {
	var buf bytes.Buffer
	if fact != nil {
		if err := gob.NewEncoder(&buf).Encode(fact); err != nil {
			t.Fatal(err)
		}
	}
	return buf.Bytes()
}

func funcDecls(pkg *packages.Package) []*ast.FuncDecl {
	var decls []*ast.FuncDecl
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				decls = append(decls, fn)
			}
		}
	}
	return decls
}
