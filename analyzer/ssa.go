package analyzer

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
)

// buildSSA builds the package in a program of its own, where other packages
// have types but no code. Every function outside test files gets its body. One
// in a test file does if roots reach it and neither it nor anything that it
// uses has a type error.
//
// It returns the functions of files that have bodies, in source order and each
// followed by its closures, and last the package initialiser with its closures.
func (u *Unit) buildSSA(files []*boundaries.File, roots func(ast.Decl) bool) (*ssa.Package, []*ssa.Function) {
	prog := ssa.NewProgram(u.Fset, 0)
	for _, imported := range u.Types.Imports() {
		prog.CreatePackage(imported, nil, nil, true)
	}
	syntax, info := u.pruneTests(u.wantedTestDecls(files, roots))
	pkg := prog.CreatePackage(u.Types, syntax, info, false)
	pkg.Build()

	var funcs []*ssa.Function
	var add func(*ssa.Function)
	add = func(fn *ssa.Function) {
		if fn == nil || fn.Blocks == nil {
			return
		}
		funcs = append(funcs, fn)
		for _, closure := range fn.AnonFuncs {
			add(closure)
		}
	}
	for _, file := range files {
		for _, decl := range file.Syntax.Decls {
			if obj := u.declaredFunc(decl); obj != nil {
				add(prog.FuncValue(obj))
			}
		}
	}
	add(pkg.Func("init"))
	return pkg, funcs
}

// declaredFunc returns the function that decl declares, or nil.
func (u *Unit) declaredFunc(decl ast.Decl) *types.Func {
	fn, ok := decl.(*ast.FuncDecl)
	if !ok {
		return nil
	}
	obj, _ := u.Info.Defs[fn.Name].(*types.Func)
	return obj
}
