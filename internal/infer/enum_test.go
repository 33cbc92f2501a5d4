package infer_test

import (
	"go/types"
	"strings"
	"testing"

	"github.com/randgen/randgen/internal/infer"
)

func TestFindEnum(t *testing.T) {
	join := func(constants []*types.Const) string {
		var names []string
		for _, c := range constants {
			names = append(names, c.Name())
		}
		return strings.Join(names, " ")
	}
	for _, test := range []struct {
		source, meaningful, members string
		isFlags                     bool
	}{
		{"type T int", "", "", false},
		{"type T int; const (B T = iota; A; C)", "B A C", "B A C", false},
		{"type T int; const (Unknown T = iota; A; B; NumKinds)", "A B", "Unknown A B", false},
		{"type T int; const (A T = iota; B; sentinel; Default = A)", "A B", "A B", false},
		{`type T string; const (A T = "a"; B T = "b")`, "A B", "A B", false},
		{"type T uint; const (R T = 1 << iota; W; X)", "R W X", "R W X", true},
		{"type T int; const (OK T = 200; Moved T = 301; Gone T = 410)", "OK Moved Gone", "OK Moved Gone", false},
		{"type T int; const (A T = 3; B T = 5; C T = 6; TMask T = 127)", "A B C", "", false},
		{"type T int; const (A T = 3; B T = 9; C T = 12; TMask T = 15)", "A B C", "A B C TMask", false},
		{"type T int; const (OK T = 200; Gone T = 410)", "OK Gone", "", false},
		{"type T int; const (KB T = 1 << 10; MB T = 1 << 20; GB T = 1 << 30)", "", "", false},
		{"type T int; const (MinT T = -5; MaxT T = 5)", "", "", false},
		{"type T float64; const (A T = 1; B T = 2)", "", "", false},
	} {
		typ := analyzePackage(t, test.source).Types.Scope().Lookup("T").Type()
		enum := new(infer.EnumFinder).Find(typ, nil)
		if join(enum.Meaningful) != test.meaningful || join(enum.Members) != test.members || enum.IsFlags != test.isFlags {
			t.Errorf("%s: meaningful %q, members %q, flags %t; expected %q, %q, %t",
				test.source, join(enum.Meaningful), join(enum.Members), enum.IsFlags, test.meaningful, test.members, test.isFlags)
		}
		if expected := strings.Contains(test.source, "const"); enum.HasConstants != expected {
			t.Errorf("%s: HasConstants = %t, expected %t", test.source, enum.HasConstants, expected)
		}
	}
}
