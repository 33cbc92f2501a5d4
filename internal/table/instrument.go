package table

import (
	"fmt"
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/randgen/randgen/internal/overlay"
)

// rowsName is the name under which an instrumented file imports package rows.
const rowsName = "randgenRows"

// driverTest is the test that runs the tables.
const driverTest = "TestRandgenDriveTables"

// instrument returns a file with its rows and its comparisons routed through package rows.
func (r *run) instrument(f *file) string {
	end := f.syntax.Name.End()
	edits := []edit{{end, end, fmt.Sprintf("; import %s %q", rowsName, overlay.ImportPath(r.pkg.Module.Path, "rows"))}}
	for _, t := range f.tests {
		checkIndexes := map[*ast.CallExpr]int{}
		for _, row := range t.rows {
			for i, check := range row.checks {
				checkIndexes[check] = i
			}
		}
		for _, call := range findAll[*ast.CallExpr](t.decl) {
			name, receiver := getCallee(call)
			if index, isCheck := checkIndexes[call]; isCheck {
				edits = append(edits, instrumentCheck(f, call, index)...)
			} else if isRunCall(call) {
				edits = append(edits, edit{call.Pos(), call.Lparen + 1, rowsName + ".Run(t, "})
			} else if name == "Parallel" && getName(receiver) == "t" {
				edits = append(edits, edit{call.Pos(), call.End(), "t.Helper()"})
			}
		}
		for _, statement := range findAll[*ast.IfStmt](t.decl) {
			edits = append(edits, instrumentComparison(statement.Cond)...)
		}
	}
	return f.applyEdits(edits) + "\nvar _ = " + rowsName + ".Run\n"
}

// instrumentCheck delays the arguments of a call of the helper, so that a panic in them ends only that check.
func instrumentCheck(f *file, call *ast.CallExpr, index int) []edit {
	got, list := call.Args[1], "[]any{"
	closing := "}"
	if results, ok := got.(*ast.CallExpr); ok && getName(results.Fun) == resultsHelper {
		list, closing = "", "[0]"
	}
	var expected []string
	for _, arg := range call.Args[2:] {
		expected = append(expected, f.getText(arg))
	}
	return []edit{
		{call.Pos(), got.Pos(), fmt.Sprintf("%s.Check(%d, func() ([]any, []any) { return %s", rowsName, index, list)},
		{got.End(), call.End(), closing + ", []any{" + strings.Join(expected, ", ") + "} })"},
	}
}

// instrumentComparison returns the edits for a condition that compares a value with a column of expected ones, and none for any other.
func instrumentComparison(condition ast.Expr) []edit {
	getColumn := func(e ast.Expr) string {
		if field, ok := e.(*ast.SelectorExpr); ok && strings.HasPrefix(field.Sel.Name, wantPrefix) {
			return field.Sel.Name
		}
		return ""
	}
	switch e := condition.(type) {
	case *ast.BinaryExpr:
		if column := getColumn(e.Y); column != "" && e.Op == token.NEQ {
			return []edit{{e.Pos(), e.Pos(), fmt.Sprintf("%s.CompareBasic(%q, ", rowsName, column)}, {e.X.End(), e.Y.Pos(), ", "}, {e.End(), e.End(), ")"}}
		}
	case *ast.UnaryExpr:
		if call, ok := e.X.(*ast.CallExpr); ok && e.Op == token.NOT && getName(call.Fun) == matchHelper && len(call.Args) == 2 && getColumn(call.Args[1]) != "" {
			return []edit{{e.Pos(), call.Lparen + 1, fmt.Sprintf("%s.Compare(%q, ", rowsName, getColumn(call.Args[1]))}}
		}
	}
	return nil
}

// formatDriver returns the test file that runs tests through package rows.
func (r *run) formatDriver(tests []string) string {
	var sentinels, imports, body strings.Builder
	for i, v := range r.listSentinels() {
		if qualifier := "randgenImport" + strconv.Itoa(i); v.Pkg() == r.analysis.Types {
			fmt.Fprintf(&sentinels, "{Name: %q, Error: %[1]s},\n", v.Name())
		} else if r.imports[v.Pkg().Name()] == v.Pkg().Path() {
			fmt.Fprintf(&imports, "import %s %q\n", qualifier, v.Pkg().Path())
			fmt.Fprintf(&sentinels, "{Name: %q, Error: %s.%s},\n", v.Pkg().Name()+"."+v.Name(), qualifier, v.Name())
		}
	}
	errorTypes := map[string]string{}
	for name, path := range r.imports {
		errorTypes[path] = max(errorTypes[path], name)
	}
	for _, test := range tests {
		fmt.Fprintf(&body, "%q: %[1]s,\n", test)
	}
	return r.formatPreamble("", "") + fmt.Sprintf(`import randgenTesting "testing"
import %[1]s %[2]q
%[3]s
func init() { %[1]s.Start() }

func %[4]s(t *randgenTesting.T) {
	%[1]s.Drive(t, map[string]func(*randgenTesting.T){
%[5]s}, %[1]s.Hooks{Show: %[6]s, Match: %[7]s, Package: %[8]q, ErrorTypes: %#[9]v, Sentinels: []%[1]s.Sentinel{
%[10]s}})
}
`, rowsName, overlay.ImportPath(r.pkg.Module.Path, "rows"), &imports, driverTest, &body, showHelper, matchHelper, r.pkg.Path, errorTypes, &sentinels)
}
