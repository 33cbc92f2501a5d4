package directives

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

// checks are the names of the vet checks.
var checks = []string{"baddirective", "guard", "stale", "untargeted"}

// ignore checks the form of the one directive that may stand anywhere.
func (subject) ignore(text span) *mistake {
	check, reason := text.word()
	switch {
	case check.text == "":
		return wrong(text, "want the name of a check and a reason")
	case !slices.Contains(checks, check.text):
		return wrong(check, "unknown check %q%s", check.text, wording.SuggestOrList(check.text, checks))
	case reason.text == "":
		return wrong(check, "want a reason")
	}
	return nil
}

// Ignored returns a function that reports whether a //randgen:ignore comment
// dismisses the named check at a position.
func Ignored(pkg *boundaries.Package, check string) func(token.Pos) bool {
	var ranges [][2]token.Pos
	for _, file := range pkg.Files {
		for _, group := range file.Syntax.Comments {
			for _, c := range group.List {
				directive, text := span{c.Text, c.Slash}.trim().word()
				if name, _ := text.word(); directive.text == prefix+"ignore" && name.text == check && (subject{}).ignore(text) == nil {
					ranges = append(ranges, extent(pkg.Fset.File(c.Slash), file.Syntax, group))
				}
			}
		}
	}
	return func(pos token.Pos) bool {
		return slices.ContainsFunc(ranges, func(r [2]token.Pos) bool { return r[0] <= pos && pos <= r[1] })
	}
}

// extent returns what a comment speaks for: the function that it documents, the
// line that it ends, or else the line below it.
func extent(lines *token.File, file *ast.File, group *ast.CommentGroup) [2]token.Pos {
	line := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	start, last := lines.LineStart(line(group.Pos())), line(group.End())+1
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc == group {
			return [2]token.Pos{start, fn.End()}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if node == nil || node.Pos() >= group.Pos() {
			return false
		}
		if start <= node.Pos() {
			last = line(group.Pos())
		}
		return node.End() > start
	})
	if last >= lines.LineCount() {
		return [2]token.Pos{start, file.FileEnd}
	}
	return [2]token.Pos{start, lines.LineStart(last+1) - 1}
}
