package boundaries

import (
	"fmt"
	"go/token"
	"go/types"
	"testing"
)

func TestMembersIntersectsEmbeddedConstraints(t *testing.T) {
	for constraint, expected := range map[string]string{
		"any":                                                         "[]",
		"interface{ String() string }":                                "[]",
		"interface{ string | ~int | uint8 }":                          "[int string uint8]",
		"interface{ ~int | ~string; ~string }":                        "[string]",
		"interface{ int; string }":                                    "[]",
		"interface{ ~[]byte | string; any; M() }":                     "[[]byte string]",
		"interface{ interface{ int8 | int16 } | bool; int16 | bool }": "[int16 bool]",
	} {
		evaluated, err := types.Eval(token.NewFileSet(), nil, token.NoPos, constraint)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(Members(evaluated.Type)); got != expected {
			t.Errorf("Members(%s) = %s, expected %s", constraint, got, expected)
		}
	}
}
