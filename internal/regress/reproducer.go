package regress

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// A reproducer is the inputs of a failure, parsed.
type reproducer struct {
	editor
	statements []ast.Stmt          // without the notes
	notes      map[string]ast.Expr // by name
}

func (c *check) parseReproducer(inputs string) (*reproducer, error) {
	source := []byte("package p\nfunc _() {\n" + inputs + "\n}")
	file, err := parse(source)
	if err != nil {
		return nil, fmt.Errorf("its inputs are not Go: %w", err)
	}
	noted := map[string]bool{}
	for _, call := range find[*ast.CallExpr](c.body) {
		if selects(call.Fun, c.t) == "Note" {
			name, _ := strconv.Unquote(string(c.source[call.Args[0].Pos()-1 : call.Args[0].End()-1]))
			noted[name] = true
		}
	}
	r := &reproducer{editor: editor{source: source}, notes: map[string]ast.Expr{}}
	for _, stmt := range file.Decls[0].(*ast.FuncDecl).Body.List {
		if r.onlyUses(stmt) {
			continue // the test may yet use these variables, or not have them
		}
		names := declared(stmt)
		if len(names) == 0 || !noted[names[0]] && !strings.HasPrefix(names[0], drawnPrefix) {
			r.statements = append(r.statements, stmt)
		} else if assignment, ok := stmt.(*ast.AssignStmt); ok {
			r.notes[names[0]] = assignment.Rhs[0]
		}
	}
	return r, nil
}

// onlyUses reports whether a statement is like "_ = x".
func (r *reproducer) onlyUses(stmt ast.Stmt) bool {
	blank, ok := stmt.(*ast.AssignStmt)
	return ok && blank.Tok == token.ASSIGN && r.text(blank.Lhs[0]) == "_" && len(find[*ast.CallExpr](blank)) == 0
}

func (r *reproducer) join(statements []ast.Stmt, after string) (text string) {
	for _, stmt := range statements {
		text += r.text(stmt) + "\n" + after
	}
	return text
}

// receiver returns the variable that the last statement calls or makes, and the statement that makes it.
func (r *reproducer) receiver() (name string, made int) {
	if len(r.statements) == 0 {
		return "", -1
	}
	last := r.statements[len(r.statements)-1]
	makes := func(name string) int {
		return slices.IndexFunc(r.statements, func(stmt ast.Stmt) bool { return slices.Contains(declared(stmt), name) })
	}
	for _, call := range find[*ast.CallExpr](last) {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			if id, ok := method.X.(*ast.Ident); ok && makes(id.Name) >= 0 {
				return id.Name, makes(id.Name)
			}
		}
	}
	if names := declared(last); len(names) > 0 {
		return names[0], len(r.statements) - 1
	}
	// The report leaves out a variable that nothing uses.
	r.insert(last.Pos(), "receiver := ")
	return "receiver", len(r.statements) - 1
}
