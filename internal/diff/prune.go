package diff

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"
)

// Generators are written for the work tree, and may name a private field or a
// constant that the base does not have. The compiler knows best which those are.

var compileError = regexp.MustCompile(`(?m)^(\S.*\.go):(\d+):(\d+): `)

// prune blanks the parts of sources at which the compiler's output points, and reports whether there were any.
func prune(sources map[string][]byte, output string) (pruned bool) {
	for path, source := range sources {
		if source == nil {
			continue
		}
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, source, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		lines, blanked := fset.File(file.Package), bytes.Clone(source)
		for _, match := range compileError.FindAllStringSubmatch(output, -1) {
			line, _ := strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			if filepath.Base(match[1]) != filepath.Base(path) || line < 1 || line > lines.LineCount() {
				continue
			}
			at := lines.LineStart(line) + token.Pos(column-1)
			around, _ := astutil.PathEnclosingInterval(file, at, at+1)
			if part := findRemovableNode(around); part != nil {
				blank(blanked, lines.Offset(part.Pos()), lines.Offset(part.End()))
			}
		}
		pruned = pruned || !bytes.Equal(blanked, source)
		sources[path] = blanked
	}
	return pruned
}

// blank overwrites source[from:to] and a comma after it with spaces.
func blank(source []byte, from, to int) {
	if to < len(source) && source[to] == ',' {
		to++
	}
	for i := from; i < to; i++ {
		if source[i] != '\n' {
			source[i] = ' '
		}
	}
}

// findRemovableNode returns the innermost of the nested nodes without which a generator
// still draws only valid inputs. That may be its whole declaration.
func findRemovableNode(around []ast.Node) ast.Node {
	if len(around) < 2 {
		return nil
	}
	declaration := around[len(around)-2]
	fn, _ := declaration.(*ast.FuncDecl)
	generated := fn != nil && generatedName.MatchString(fn.Name.Name)
	for i, node := range around[:len(around)-2] {
		switch parent := around[i+1].(type) {
		case *ast.GenDecl:
			if parent.Tok == token.IMPORT && parent.Lparen.IsValid() {
				return node
			}
		case *ast.CallExpr:
			if generated && isAlternative(node, parent) {
				return node
			}
		case *ast.BlockStmt:
			if generated && parent == fn.Body && isOptional(node, parent) {
				return node
			}
		}
	}
	return declaration
}

var generatedName = regexp.MustCompile(`^(gen|init$)`)

// isAlternative reports whether an argument is one of several values, or of the types that serve an interface.
func isAlternative(arg ast.Node, call *ast.CallExpr) bool {
	listsValues := calledName(call) == "Enum" || calledName(call) == "Flags"
	return arg != call.Fun && (listsValues && len(call.Args) > 1 || calledName(arg) == "As")
}

// isOptional reports whether a statement of a generator only steers it, or offers one of several calls.
func isOptional(stmt ast.Node, body *ast.BlockStmt) bool {
	starts := func(stmt ast.Node) bool { return calledName(stmt) == "New" || calledName(stmt) == "Start" }
	switch stmt := stmt.(type) {
	case *ast.IfStmt:
		return true
	case *ast.AssignStmt:
		return stmt.Tok == token.ASSIGN && calledName(stmt.Rhs[0]) != "OneOf"
	}
	if starts(stmt) {
		return slices.ContainsFunc(body.List, func(other ast.Stmt) bool { return other.Pos() < stmt.Pos() && starts(other) })
	}
	return slices.Contains([]string{"AimNumber", "AimLength", "AimByte", "Call", "Query", "Limit", "Sentinel", "Register"}, calledName(stmt))
}

// calledName returns "F" for a call x.F(...) or x.F[T](...), and otherwise "".
func calledName(node ast.Node) string {
	switch node := node.(type) {
	case *ast.ExprStmt:
		return calledName(node.X)
	case *ast.CallExpr:
		return calledName(node.Fun)
	case *ast.IndexExpr:
		return calledName(node.X)
	case *ast.IndexListExpr:
		return calledName(node.X)
	case *ast.SelectorExpr:
		return node.Sel.Name
	}
	return ""
}
