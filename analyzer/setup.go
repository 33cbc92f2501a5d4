package analyzer

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// hasSetup reports whether the user's test files have code that runs before any test.
func (u *Unit) hasSetup(files []*boundaries.File) bool {
	return slices.ContainsFunc(files, func(file *boundaries.File) bool {
		return file.Test && slices.ContainsFunc(file.Syntax.Decls, u.isSetup)
	})
}

// isSetup reports whether a declaration in a test file runs before any test, and so may
// leave code in the package's variables: init, TestMain, or a variable that a call initialises.
func (u *Unit) isSetup(decl ast.Decl) bool {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return decl.Recv == nil && (decl.Name.Name == "init" || decl.Name.Name == "TestMain")
	case *ast.GenDecl:
		return decl.Tok == token.VAR && slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool {
			return slices.ContainsFunc(spec.(*ast.ValueSpec).Values, u.isCall)
		})
	}
	return false
}

func (u *Unit) isCall(x ast.Expr) bool {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	return ok && u.Info.Types[call.Fun].IsValue()
}
