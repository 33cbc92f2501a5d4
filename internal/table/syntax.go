package table

import (
	"cmp"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// findAll returns the nodes of one type in root, in order.
func findAll[N ast.Node](root ast.Node) (all []N) {
	for node := range ast.Preorder(root) {
		if n, ok := node.(N); ok {
			all = append(all, n)
		}
	}
	return all
}

func sortKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// getName returns the name of e if that is an identifier, or "".
func getName(e ast.Node) string {
	if id, ok := e.(*ast.Ident); ok {
		return id.Name
	}
	return ""
}

// A source is parsed text.
type source struct {
	text   string
	fset   *token.FileSet
	syntax *ast.File
}

// parseSource parses a file. Names are resolved, which tells a variable from a package of the same name.
func parseSource(path, text string) (source, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, path, text, parser.ParseComments)
	return source{text, fset, syntax}, err
}

func (s source) getOffset(pos token.Pos) int { return s.fset.File(s.syntax.Package).Offset(pos) }

// getText returns node as it was parsed.
func (s source) getText(node ast.Node) string {
	return s.text[s.getOffset(node.Pos()):s.getOffset(node.End())]
}

// formatNode prints node, with any changes that have been made to it.
func (s source) formatNode(node ast.Node) string {
	var text strings.Builder
	_ = format.Node(&text, s.fset, node) // it fails only for other types of node
	return text.String()
}

// An edit replaces the text from one position up to another.
type edit struct {
	from, to token.Pos
	text     string
}

// applyEdits returns the text with edits, which must not overlap. Insertions at one position keep their order.
func (s source) applyEdits(edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var text strings.Builder
	done := 0
	for _, e := range edits {
		text.WriteString(s.text[done:s.getOffset(e.from)] + e.text)
		done = s.getOffset(e.to)
	}
	return text.String() + s.text[done:]
}

// replacesComment reports whether e would delete a comment.
func (s source) replacesComment(e edit) bool {
	return slices.ContainsFunc(s.syntax.Comments, func(c *ast.CommentGroup) bool { return e.from <= c.Pos() && c.Pos() < e.to })
}

// replaceNodes puts text in place of each expression in root for which replace returns some, innermost first.
func replaceNodes(root ast.Node, replace func(*astutil.Cursor) string) ast.Node {
	return astutil.Apply(root, nil, func(c *astutil.Cursor) bool {
		if _, isExpr := c.Node().(ast.Expr); isExpr {
			if text := replace(c); text != "" {
				c.Replace(&ast.Ident{NamePos: c.Node().Pos(), Name: text}) // which the printer does not check
			}
		}
		return true
	})
}

// isVariable reports whether the cursor is at the identifier name, and not at a field or a method of that name.
func isVariable(c *astutil.Cursor, name string) bool {
	_, isKey := c.Parent().(*ast.KeyValueExpr)
	return getName(c.Node()) == name && c.Name() != "Sel" && !(isKey && c.Name() == "Key")
}

// renameVariable replaces the variable old in root by the expression text.
func renameVariable(root ast.Node, old, text string) {
	replaceNodes(root, func(c *astutil.Cursor) string {
		if isVariable(c, old) {
			return text
		}
		return ""
	})
}

// countUses counts the occurrences of a variable in statements.
func countUses(statements []ast.Stmt, name string) (count int) {
	replaceNodes(&ast.BlockStmt{List: statements}, func(c *astutil.Cursor) string {
		if isVariable(c, name) {
			count++
		}
		return ""
	})
	return count
}
