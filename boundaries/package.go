package boundaries

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A Package is everything the analysis knows about one Go package.
type Package struct {
	Types *types.Package
	Info  *types.Info
	Fset  *token.FileSet

	// Files are the user's files, in order of name. They include test files of
	// the package itself, but none that randgen generates.
	Files []*File
	// Funcs and Named are the declarations of Files, in source order.
	Funcs []*Func
	Named []*Named

	// Problems are the directives that are wrong.
	Problems []Problem

	// InitEffect says how an initialiser of the test binary changes the outside world, or is nil.
	// A worker would repeat that, so the tests of such a package run in the user's process.
	InitEffect *Effect

	// Foreign describes a function of another package. The result has no
	// File, Decl, Doc or Contract.
	Foreign func(*types.Func) *Func
	// Std reports whether a package belongs to the standard library.
	Std func(*types.Package) bool
	// Shareable reports whether a package-level variable is safe to pass as an argument.
	Shareable func(*types.Var) bool
}

// A File is one source file.
type File struct {
	Name   string // without its directory
	Syntax *ast.File
	Test   bool
	// Generated is set for the output of other generators.
	Generated bool
	// Constraint is the expression of a //go:build line, with what the name
	// and an import of "C" imply. It is empty for a file that is always built.
	Constraint string
}

// IsHandwritten reports whether f is a file, and neither a test nor generated.
func (f *File) IsHandwritten() bool { return f != nil && !f.Test && !f.Generated }

// A Func is a function or method.
type Func struct {
	Object      *types.Func
	File        *File
	Decl        *ast.FuncDecl
	Doc         string // without directives
	Contract    Contract
	Summary     *Summary // never nil
	SideEffects SideEffects
	// IsTotal is set if it is proved to return for all arguments but nil pointers,
	// and slices that are shorter than MinLengths says for their index among the inputs.
	IsTotal    bool
	MinLengths map[int]int64
}

// A Named is a type declaration.
type Named struct {
	Object   *types.TypeName
	File     *File
	Doc      string
	Contract Contract
}

// A Problem is a mistake in the user's source.
type Problem struct {
	Pos, End token.Pos
	Message  string
}

// FileAt returns the one of Files that pos is in, or nil.
func (p *Package) FileAt(pos token.Pos) *File {
	for _, file := range p.Files {
		if file.Syntax.FileStart <= pos && pos <= file.Syntax.FileEnd {
			return file
		}
	}
	return nil
}

// Name returns "F" for a function and "T.M" for a method.
func (f *Func) Name() string { return FuncName(f.Object) }

// InputTerms returns the terms by which summaries refer to the receiver and the parameters of f.
func (f *Func) InputTerms() []*Term {
	var terms []*Term
	for i, v := range Inputs(f.Object) {
		terms = append(terms, Numbered(Input, TypeOf(v.Type()), uint64(i)))
	}
	return terms
}

// SuccessfulResult returns the first result of f where that is not nil, outside any interface that holds it.
func (f *Func) SuccessfulResult() *Term {
	result := f.Summary.Returning(0, f.InputTerms())
	cases, _ := Cases(result, nil)
	if i := slices.IndexFunc(cases, func(c Case) bool { return c.Value.Op != Zero }); i >= 0 {
		result = cases[i].Value
	}
	if result.Op == Boxed {
		return result.Args[0]
	}
	return result
}
