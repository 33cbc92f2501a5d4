package diff

import (
	"strings"
	"testing"
)

func TestAlign(t *testing.T) {
	words := func(text string) (list []sourceToken) {
		for _, field := range strings.Fields(text) {
			list = append(list, sourceToken{text: field})
		}
		return list
	}
	text := func(list []sourceToken) string {
		var fields []string
		for _, w := range list {
			fields = append(fields, w.text)
		}
		return strings.Join(fields, " ")
	}
	for _, c := range []struct{ before, after, edited, beside string }{
		{"a b c", "a b c", "", ""},
		{"", "a b", "a b", ""},
		{"if n < 4 { x }", "if n <= 4 { x }", "<=", ""},
		{"a b c d e", "a X c Y e", "X Y", ""},
		{"a b c d", "a d", "", "d"},
		{"a b c", "a b", "", "b"},
		{"a b c d e", "a c d X e", "X", "c"},
	} {
		edited, beside := align(words(c.before), words(c.after))
		if text(edited) != c.edited || text(beside) != c.beside {
			t.Errorf("align(%q, %q) = %q, %q; want %q, %q", c.before, c.after, text(edited), text(beside), c.edited, c.beside)
		}
	}
}

func TestDistancesTakeTheShortestPath(t *testing.T) {
	steps := []step{{"F", "T", 1}, {"T", "T.M", indirect}, {"T.M", "changed", 1}, {"F", "g", 1}, {"g", "changed", 1}, {"changed", "F", 1}, {"H", "other", 1}}
	got := distances(map[string]bool{"changed": true}, steps)
	if _, reaches := got["H"]; reaches || got["F"] != 2 || got["T"] != 1+indirect || got["changed"] != 0 {
		t.Errorf("distances = %v", got)
	}
}
