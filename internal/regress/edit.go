package regress

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// parse parses a file by itself, so that a position is one more than its offset.
// Names are resolved, which tells a local variable from a package of the same name.
func parse(source []byte) (*ast.File, error) {
	return parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)
}

// isFree reports whether a name is declared outside its file.
func isFree(file *ast.File, id *ast.Ident) bool {
	return slices.Contains(file.Unresolved, id)
}

// An editor changes the text of a file from parse, and so keeps its comments.
type editor struct {
	source []byte
	edits  []edit
}

type edit struct {
	from, to token.Pos
	text     string
}

func (e *editor) replace(node ast.Node, text string) {
	e.edits = append(e.edits, edit{node.Pos(), node.End(), text})
}

func (e *editor) insert(at token.Pos, text string) { e.edits = append(e.edits, edit{at, at, text}) }

// remove takes out a statement, with its line if it has one to itself.
func (e *editor) remove(node ast.Node) {
	end := node.End()
	if int(end) <= len(e.source) && e.source[end-1] == '\n' {
		end++
	}
	e.edits = append(e.edits, edit{node.Pos(), end, ""})
}

// text returns a node with the edits in it. One inside another has no effect.
func (e *editor) text(node ast.Node) string {
	slices.SortStableFunc(e.edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(min(a.to, a.from+1), min(b.to, b.from+1)), cmp.Compare(b.to, a.to))
	})
	var out strings.Builder
	done := node.Pos()
	for _, change := range e.edits {
		if done <= change.from && change.to <= node.End() {
			out.Write(e.source[done-1 : change.from-1])
			out.WriteString(change.text)
			done = change.to
		}
	}
	out.Write(e.source[done-1 : node.End()-1])
	return out.String()
}

// selects returns the name that e selects from the identifier x, or "".
func selects(e ast.Expr, x string) string {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return selects(e.X, x)
	case *ast.SelectorExpr:
		if id, ok := e.X.(*ast.Ident); ok && id.Name == x {
			return e.Sel.Name
		}
	}
	return ""
}

// declared returns the variables that a statement declares.
func declared(stmt ast.Stmt) (names []string) {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		for _, left := range s.Lhs {
			if id, ok := left.(*ast.Ident); ok && s.Tok == token.DEFINE && id.Name != "_" {
				names = append(names, id.Name)
			}
		}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if value, ok := spec.(*ast.ValueSpec); ok {
				for _, id := range value.Names {
					names = append(names, id.Name)
				}
			}
		}
	}
	return names
}

// find returns the nodes of one type below root, in order.
func find[N ast.Node](root ast.Node) (all []N) {
	for node := range ast.Preorder(root) {
		if n, ok := node.(N); ok {
			all = append(all, n)
		}
	}
	return all
}
