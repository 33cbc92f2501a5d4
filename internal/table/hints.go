package table

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/randgen/randgen/internal/probe"
)

// This file finds what the search needs to know of the source besides its probes.

// listWords returns the strings in package-level variables. The keys of a table are compared where no probe can see it.
func (r *run) listWords() (words []string) {
	const maxWords = 4096
	for _, file := range r.analysis.Files {
		for _, decl := range file.Syntax.Decls {
			if variables, ok := decl.(*ast.GenDecl); !ok || variables.Tok != token.VAR || file.Test {
				continue
			}
			for _, literal := range findAll[*ast.BasicLit](decl) {
				if text, err := strconv.Unquote(literal.Value); err == nil && len(text) > 1 && len(words) < maxWords {
					words = append(words, text)
				}
			}
		}
	}
	return words
}

// listFloatConversions returns the statements of the package that convert a float to an integer.
func (r *run) listFloatConversions() (statements []int) {
	info := r.analysis.Info
	for _, file := range r.analysis.Files {
		for _, call := range findAll[*ast.CallExpr](file.Syntax) {
			if !info.Types[call.Fun].IsType() || len(call.Args) != 1 || file.Test {
				continue
			}
			if getBasicInfo(info.TypeOf(call))&types.IsInteger == 0 || getBasicInfo(info.TypeOf(call.Args[0]))&types.IsFloat == 0 {
				continue
			}
			at := probe.At(r.analysis.Fset, call.Pos())
			for n, s := range r.program.Probes.Statements {
				if s.File == at.File && s.Line <= at.Line && at.Line <= s.EndLine {
					statements = append(statements, n)
				}
			}
		}
	}
	return statements
}
