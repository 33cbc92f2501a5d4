package engine

import "testing"

func TestFindStatement(t *testing.T) {
	const source = `func F(x []int) {
	for a() {
		for b() {
			_ = x[0] // first
		}
	}
	for c() {
		_ =   x[0]
	}
	d()
}`
	known := &KnownFailures{ReadSource: func(string) ([]byte, error) { return []byte(source), nil }}
	for _, test := range []struct {
		line     int
		findLoop bool
		expected string
	}{
		{4, false, "_ = x[0]"}, {8, false, "_ = x[0] // #2"}, {12, false, ""},
		{4, true, "for a() {"}, {8, true, "for c() {"}, {10, true, ""},
	} {
		if actual := known.findStatement(Frame{Line: test.line}, test.findLoop); actual != test.expected {
			t.Errorf("%+v: the statement is %q", test, actual)
		}
	}
}
