package table

import (
	"go/ast"
	"testing"
)

func TestReplacesComment(t *testing.T) {
	parsed, err := parseSource("", "package p\nvar _ = first( /* why */ 1) + second(2) /* after */")
	if err != nil {
		t.Fatal(err)
	}
	for _, call := range findAll[*ast.CallExpr](parsed.syntax) {
		expected := getName(call.Fun) == "first"
		if actual := parsed.replacesComment(edit{call.Pos(), call.End(), "0"}); actual != expected {
			t.Errorf("replacesComment of %s = %v, expected %v", parsed.getText(call), actual, expected)
		}
	}
}
