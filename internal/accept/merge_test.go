package accept

import (
	"strings"
	"testing"

	"github.com/randgen/randgen/prop/engine"
)

const storedText = `# Header.

# About B.
panic in m.B
	source:   x[i]
	test:     TestB
	# Inside B.

assertion in m.TestA
	source:   t.NoError(err)
	message:  unexpected error: bad digit _
	boundary: none
	test:     TestA

# Footer.
`

func TestMerge(t *testing.T) {
	newRecord := func(test string, rounds ...[]engine.KnownFailure) engine.AcceptRecord {
		return engine.AcceptRecord{Test: test, Completed: true, Rounds: rounds}
	}
	newCase := func(message string, boundaries ...string) engine.KnownFailure {
		return engine.KnownFailure{Title: "assertion in m.TestA", Source: "t.NoError(err)", Test: "TestA", Message: "unexpected error: " + message, Boundaries: boundaries}
	}
	digit, atLimit := newCase("bad digit _"), newCase("bad digit _", "n == 9")
	for _, test := range []struct {
		name             string
		records          []engine.AcceptRecord
		isUndeclared     bool
		expected, absent string
	}{
		{name: "tests that do not run keep their entries, sorted", expected: "# Header.\n\n# About B.\npanic in m.B\n\tsource:   x[i]\n\ttest:     TestB\n\t# Inside B.\n\nassertion"},
		{name: "a skipped test keeps its entry", records: []engine.AcceptRecord{{Test: "TestB"}}, expected: "panic in m.B"},
		{name: "a fixed entry leaves its comments", records: []engine.AcceptRecord{newRecord("TestB")}, expected: "# About B.\n# Inside B.\n\nassertion", absent: "m.B"},
		{name: "removed tests lose their entries", isUndeclared: true, expected: "# Inside B.\n\n# Footer.\n", absent: "test:"},
		{name: "messages generalize", records: []engine.AcceptRecord{newRecord("TestA", []engine.KnownFailure{digit, newCase("bad sign")})}, expected: "message:  unexpected error: bad\n"},
		{name: "another message alone is another failure", records: []engine.AcceptRecord{newRecord("TestA", []engine.KnownFailure{newCase("overflow")})}, absent: "TestA"},
		{name: "a boundary of every round is listed", records: []engine.AcceptRecord{newRecord("TestA", []engine.KnownFailure{digit, atLimit}, []engine.KnownFailure{atLimit})}, expected: "boundary: n == 9\n\ttest"},
		{name: "a boundary of one round is chance", records: []engine.AcceptRecord{newRecord("TestA", []engine.KnownFailure{atLimit}, []engine.KnownFailure{digit})}, expected: "TestA", absent: "boundary"},
	} {
		known, err := parseFile("f", storedText)
		if err != nil {
			t.Fatal(err)
		}
		m := &merger{file: known, isDeclared: func(string) bool { return !test.isUndeclared }, confirmed: map[*block]bool{}}
		m.merge(test.records)
		if text := known.format(); !strings.Contains(text, test.expected) || test.absent != "" && strings.Contains(text, test.absent) {
			t.Errorf("%s: expected %q and no %q in:\n%s", test.name, test.expected, test.absent, text)
		}
	}
}

func TestDamagedFile(t *testing.T) {
	for _, test := range []struct{ old, replacement, expected string }{
		{"# Footer.", "<<<<<<< HEAD", "f:15: unexpected"},
		{"panic in m.B\n", "", "f:4: unexpected"},
		{"assertion in m.TestA\n", "", "f:9: unexpected or repeated"},
		{"\ttest:     TestB\n", "", `f:4: "panic in m.B" has no "test:" line`},
		{"# Inside B.", "replay: 12", `f:4: "panic in m.B" has the invalid replay code "12"`},
	} {
		_, err := parseFile("f", strings.Replace(storedText, test.old, test.replacement, 1))
		if err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("with %q for %q: error = %v, expected %s", test.replacement, test.old, err, test.expected)
		}
	}
}
