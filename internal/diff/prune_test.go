package diff

import (
	"fmt"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

const generators = `package p

import (
	"math"
	"testing"
)

func genPaint(s *prop.Source) (in paintArgs) {
	s.Fill(&in, prop.From(genBrush), prop.Enum(Red, Black, Blue))
	if s.Aim("edge") {
		in.n = in.b.width
	}
	s.Require(in.n < limit, "n < limit")
	return in
}

func genBrush(s *prop.Source) *Brush {
	m := prop.NewMachine[*Brush](s)
	m.New("NewBrush", NewBrush, nil)
	m.New("Wide", Wide, nil)
	m.Limit("full", func(b *Brush) int { return b.paint })
	return m.Run()
}
`

func TestPruneKeepsInputsValid(t *testing.T) {
	for _, c := range []struct{ at, gone, kept string }{
		{`"math"`, `"math"`, `"testing"`},
		{"Black", "Black", "Blue"},
		{"width", "s.Aim", "s.Require"},
		{"paint })", "m.Limit", "m.Run"},
		{"Wide, nil", "Wide", "NewBrush"},
		// Without these, a generator would draw what the code need not handle.
		{"limit,", "func genPaint", "func genBrush"},
		{"genBrush)", "func genPaint", "func genBrush"},
		{"NewBrush, nil", "func genBrush", "func genPaint"},
	} {
		before := generators[:strings.Index(generators, c.at)]
		output := fmt.Sprintf("# p\n./a_test.go:%d:%d: undefined\n", 1+strings.Count(before, "\n"), len(before)-strings.LastIndex(before, "\n"))
		sources := map[string][]byte{"/p/a_test.go": []byte(generators), "/p/hidden_test.go": nil}
		pruned := prune(sources, output)
		got := string(sources["/p/a_test.go"])
		if _, err := parser.ParseFile(token.NewFileSet(), "", got, 0); err != nil || !pruned || strings.Contains(got, c.gone) || !strings.Contains(got, c.kept) {
			t.Errorf("after an error at %s, want no %s but %s; parsing gives %v:\n%s", c.at, c.gone, c.kept, err, got)
		}
	}
	if prune(map[string][]byte{"/p/a_test.go": []byte(generators)}, "./p.go:9:2: undefined\n") {
		t.Error("an error in another file pruned something")
	}
}
