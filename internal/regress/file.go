package regress

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/format"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/prop/engine"
)

// write returns the file of a saved test. Its id makes the names of its helpers its own.
func (c *check) write(p *harness.Program, name, id string, f guided.Failure, inputs string) ([]byte, error) {
	generated := generatedNames(p)
	statements, err := c.statements(inputs, generated)
	if err != nil {
		return nil, err
	}
	if f.Code().NeedsBubble {
		statements = fmt.Sprintf("%s.RunInBubble(%s, func(%[2]s *testing.T) {\n%s})\n", c.prop, c.t, statements)
	}
	if f.Status == engine.Hung {
		statements = "defer time.AfterFunc(10*time.Second, func() { panic(\"the call hangs\") }).Stop()\n" + statements
	}
	comment := name + " runs a case on which " + f.Test.Name + " failed:\n//\n"
	for line := range strings.Lines(f.Failure.Message) {
		quoted := strconv.Quote(strings.TrimRight(line, "\n"))
		comment += "//\t" + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`) + "\n"
	}
	source := fmt.Appendf(nil, "package %s\n\n// %sfunc %s(%s *testing.T) {\n%s}\n", c.file.Name.Name, comment, name, c.t, statements)

	rename := func(name string) string { return strings.ToLower(name[:1]) + name[1:] + "_" + id }
	lib := newLibrary(rename, helpers, listFakeDeclarations(p))
	file, err := parse(source)
	if err != nil {
		return nil, fmt.Errorf("the test would not parse: %w", err)
	}
	e := &editor{source: source}
	if err := lib.detach(e, file, c.prop); err != nil {
		return nil, err
	}
	useUnusedVariables(e, file)
	source = []byte(e.text(&ast.BadDecl{From: file.FileStart, To: file.FileEnd}) + lib.text())
	if file, err = parse(source); err != nil {
		return nil, fmt.Errorf("the test would not parse: %w", err)
	}
	for _, id := range find[*ast.Ident](file) {
		if _, ok := generated[id.Name]; ok && isFree(file, id) {
			return nil, fmt.Errorf("its property needs %s, which is generated", id.Name)
		}
	}
	at := file.Name.End() - 1
	return format.Source(fmt.Appendf(nil, "%s%s\n\nimport (\n%s)%s", c.buildLine(p.Package.Module), source[:at], formatImports(NewImports(p, c.file).ListUsed(file)), source[at:]))
}

// generatedNames returns what the generated tests declare, each type with its definition.
func generatedNames(p *harness.Program) map[string]string {
	names := map[string]string{}
	for name, source := range p.Overlay {
		if filepath.Dir(name) != p.Package.Dir || !codegen.IsGenerated(source) {
			continue
		}
		file, _ := parse(source) // it has been compiled
		for _, fn := range find[*ast.FuncDecl](file) {
			names[fn.Name.Name] = ""
		}
		for _, spec := range find[*ast.TypeSpec](file) {
			names[spec.Name.Name] = (&editor{source: source}).text(spec.Type)
		}
	}
	return names
}

// useUnusedVariables makes a use of each variable that has none, as one that was only for the report.
func useUnusedVariables(e *editor, file *ast.File) {
	for _, block := range find[*ast.BlockStmt](file) {
		for i, stmt := range block.List {
			for _, name := range declared(stmt) {
				if !slices.ContainsFunc(block.List[i+1:], func(later ast.Stmt) bool { return reads(later, name) }) {
					e.insert(stmt.End(), "\n_ = "+name)
				}
			}
		}
	}
}

func reads(root ast.Node, name string) (found bool) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident:
			found = found || n.Name == name
		case *ast.SelectorExpr:
			found = found || reads(n.X, name)
			return false
		case *ast.BlockStmt:
			for _, stmt := range n.List {
				found = found || reads(stmt, name)
				if slices.Contains(declared(stmt), name) {
					break
				}
			}
			return false
		case *ast.AssignStmt:
			for i, x := range slices.Concat(n.Lhs, n.Rhs) {
				_, plain := x.(*ast.Ident)
				found = found || (i >= len(n.Lhs) || !plain) && reads(x, name)
			}
			return false
		}
		return !found
	})
	return found
}

func (c *check) buildLine(m *load.Module) string {
	var condition string
	for _, group := range c.file.Comments {
		for _, comment := range group.List {
			if comment.Pos() < c.file.Package && constraint.IsGoBuild(comment.Text) {
				condition = strings.TrimPrefix(comment.Text, "//go:build")
			}
		}
	}
	if line := codegen.BuildLine(condition, m.OldGo); line != "" {
		return line + "\n\n"
	}
	return ""
}
