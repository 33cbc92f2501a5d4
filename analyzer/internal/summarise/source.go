package summarise

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
	b "github.com/randgen/randgen/boundaries"
)

// maxQuote is the most characters of an expression that a site quotes.
const maxQuote = 72

// site describes the current instruction.
func (f *frame) site() *b.Site {
	pos := f.instr.Pos()
	site := &b.Site{Text: "a limit", Label: "a limit", Func: name(f.fn), Pos: pos}
	if !pos.IsValid() {
		site.Pos = f.fn.Pos()
	}
	if expr := f.syntax.At(f.fn, pos); expr != nil {
		site.Text = clipQuote(types.ExprString(expr))
		site.Label = clipQuote(f.getLabeller(f.fn).formatLabel(expr, pos))
		site.Constants = listConstants(f.Info, expr)
	}
	if file := f.File(site.Pos); file != nil {
		site.Constraint = file.Constraint
	}
	return site
}

func clipQuote(text string) string {
	if runes := []rune(text); len(runes) > maxQuote {
		return string(runes[:maxQuote-1]) + "…"
	}
	return text
}

func (p *Package) getLabeller(fn *ssa.Function) *labeller {
	function := ssaquery.Outermost(fn).Syntax()
	if function == nil { // the package initialiser has no local variables
		function = &ast.BlockStmt{}
	}
	if p.labellers[function] == nil {
		p.labellers[function] = newLabeller(p.Info, function)
	}
	return p.labellers[function]
}

// describe returns the expression at pos in a form that ignores its layout.
func (f *frame) describe(pos token.Pos) string {
	if expr := f.syntax.At(f.fn, pos); expr != nil {
		return types.ExprString(expr)
	}
	return ""
}

// name returns the name of fn, or of the function that a closure is part of.
func name(fn *ssa.Function) string {
	if obj, ok := ssaquery.Outermost(fn).Object().(*types.Func); ok {
		return b.FuncName(obj)
	}
	return "init"
}
