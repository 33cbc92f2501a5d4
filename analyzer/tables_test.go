package analyzer

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

// formatRows returns count copies of row, each with its index in place of #.
func formatRows(row string, count int) string {
	var rows strings.Builder
	for index := range count {
		rows.WriteString(strings.ReplaceAll(row, "#", fmt.Sprint(index)) + ", ")
	}
	return rows.String()
}

func TestShortenTables(t *testing.T) {
	const rowCount = 600
	for _, test := range []struct {
		name, typ, rows string
		isShortened     bool
	}{
		{"numbers", "[...]int", formatRows("-#", rowCount), true},
		{"text", "[]string", formatRows(`"#"`, rowCount), true},
		{"structs", "[...]Row", formatRows("Row{n: #}", rowCount), true},
		{"untyped structs", "[...]Row", formatRows("{#, nil}", 1) + formatRows("{n: #}", rowCount), false},
		{"computed keys", "[...]int", formatRows("9000 - #: #", rowCount), true},
		{"keys in any order", "[...]int", formatRows("#", 20) + "5000: 1, 100: 2, " + formatRows("#", rowCount), true},
		{"one row differs", "[...]Row", formatRows("{n: 8}", 300) + "{n: 9}, " + formatRows("{n: 8}", 300), true},
		{"map", "map[int]int", formatRows("#: #", rowCount), true},
		{"short table", "[...]int", formatRows("#", 512), false},
		{"function in the last row", "[...]Row", formatRows("{n: #}", rowCount) + "{f: func() {}}", false},
		{"named key", "[...]int", formatRows("#", rowCount) + "last: 1", false},
		{"converted row", "[]any", formatRows("#", rowCount) + "Row{}", false},
	} {
		source := fmt.Sprintf("package p\nconst last = 900\ntype Row struct{ n int; f func() }\nvar Table = %s{%s}\nfunc Size(n int) bool { return n == len(Table) }\n"+
			"func (r Row) Has(n int) bool { return n == r.n }\nfunc Has(r interface{ Has(int) bool }, n int) bool { return r.Has(n) }\n", test.typ, test.rows)
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "p.go", source, 0)
		if err != nil {
			t.Fatal(err)
		}
		(&Unit{Files: []*ast.File{file}}).ShortenTables()
		var shortened bytes.Buffer
		if err := format.Node(&shortened, fset, file); err != nil {
			t.Fatal(err)
		}
		if isShortened := shortened.Len() < len(source)*2/3; isShortened != test.isShortened {
			t.Errorf("%s: shortened = %t, expected %t", test.name, isShortened, test.isShortened)
		}
		if got, expected := describeExports(t, shortened.String()), describeExports(t, source); got != expected {
			t.Errorf("%s: importers see\n%s\nexpected\n%s", test.name, got, expected)
		}
	}
}

// describeExports returns the types and the facts that importers get from source.
func describeExports(t *testing.T, source string) (description string) {
	u := archiveUnit(t, "-- p.go --\n"+source)
	u.Std = func(*types.Package) bool { return false }
	for obj, fact := range Analyze(u).Facts() {
		description += fmt.Sprintf("%v %x\n", obj, fact)
	}
	return description
}
