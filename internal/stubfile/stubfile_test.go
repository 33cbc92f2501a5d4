package stubfile

import (
	"path"
	"strings"
	"testing"
)

const (
	functionStub = `func TestRandgenHexProperty(t *testing.T) {
	t.Skip("state a property of Hex below, then delete this line")
	prop.Check(t, genHex, func(t *prop.T, in hexArgs) {
		result := Hex(in.n)
		t.Note("result", result)
		// Say what must hold, with t.Equal, t.True or t.NoError.
		// Or, if one of these is true, put it in the doc comment of Hex:
		//
		//	` + "`//randgen:metamorphic add n grows`" + `
	})
}
`
	boundaryStub = `func TestRandgenCheckProperty(t *testing.T) {
	t.Skip("state a property of Check below, then delete this line")
	prop.Check(t, genCheck, func(t *prop.T, in checkArgs) {
		err := Check(in.n)
		t.Note("err", err)
		// Boundary: ` + "`n > limit`" + `
		// The cases sit on each boundary and beside it. Say what must hold, for example:
		// if in.n > limit { t.True(err != nil, "Check fails if n > limit") }
	})
}
`
	sequenceStub = `func TestRandgenTallyProperty(t *testing.T) {
	t.Skip("state a property of Tally below, then delete this line")
	prop.CheckCalls(t, genTally, func(t *prop.T, t2 *Tally[Score]) {
		t.After(func() {
			// Say what must hold of t2 after every call, with t.Equal or t.True.
		})
		// To keep a model in step, replace a method with t.On(name, func).
	})
}
`
)

func TestParseRecognizesOnlyUneditedStubs(t *testing.T) {
	for _, test := range []struct {
		stub, old, new string
		unedited       bool
	}{
		{functionStub, "", "", true},
		{sequenceStub, "", "", true},
		{functionStub, "\n", "\r\n", true},
		{functionStub, "Hex(in.n)", "in.c.Größe[int, []byte](in.n, in.rest...)", true},
		{functionStub, "result :=", "_, result :=", true},
		{sequenceStub, "Score", "struct {\n\t\tX int\n\t}", true},

		{boundaryStub, "", "", true},
		{boundaryStub, "// if in.n", "if in.n", false},
		{boundaryStub, "Check fails if n > limit", "ask Ann", false},
		{functionStub, "t.Skip", "t.Log", false},
		{functionStub, "t.Skip", "// t.Skip", false},
		{functionStub, "delete this line", "ask Ann", false},
		{functionStub, "in.n", "in.n % 16", false},
		{functionStub, "in.n", "3", false},
		{functionStub, "Hex(in.n)", "Hex(in.n) // mine", false},
		{functionStub, "Hex(in.n)", "Hex[int /* mine */](in.n)", false},
		{functionStub, `Note("result"`, `Note("digit"`, false},
		{functionStub, "t.Note(\"result\", result)\n", "t.Note(\"result\", result)\nt.Note(\"in\", in)\n", false},
		{functionStub, "\t})", "t.True(result != 0)\n})", false},
		{functionStub, "\t})", "// TODO\n})", false},
		{functionStub, "\t})", "}, prop.Weight(2))", false},
		{functionStub, "add n grows", "add n shrinks", false},
		{functionStub, "TestRandgenHexProperty", "TestHex", false},
		{sequenceStub, "t.After(func() {", "t.After(func() {\nt2.Check()", false},
		{sequenceStub, "Score]) {", "Score]) { t2.Reset()", false},
		{sequenceStub, "})\n}", "})\n\tcleanUp()\n}", false},
	} {
		content := "package p\n\n" + strings.ReplaceAll(test.stub, test.old, test.new)
		if _, err := parseSource([]byte(content)); err != nil {
			t.Fatal(err)
		}
		if unedited := Parse([]byte(content)) != nil; unedited != test.unedited {
			t.Errorf("with %q for %q: unedited = %t, expected %t", test.new, test.old, unedited, test.unedited)
		}
	}
}

func TestRewrite(t *testing.T) {
	const (
		header      = "// " + Header + "\n\n"
		imports     = "package p\n\nimport (\n\t\"testing\"\n\n\t\"m/prop\"\n)\n\n"
		userTest    = "func TestMine(t *testing.T) {}\n"
		replacement = "func TestNew(t *testing.T) { prop.Check(time.Second) }\n"
	)
	remove := map[string][]byte{"TestRandgenHexProperty": nil, "TestRandgenTallyProperty": nil}
	replace := map[string][]byte{"TestRandgenHexProperty": []byte("package p\nimport (\"testing\"; \"time\"; \"m/prop\")\n" + replacement)}
	for name, test := range map[string]struct {
		content      string
		replacements map[string][]byte
		buildLine    string
		expected     string
	}{
		"nothing left": {header + imports + functionStub + "\n" + sequenceStub, remove, "", ""},
		"no header":    {imports + functionStub, remove, "", "package p\n"},
		"user's comments": {
			header + "package p\n\nimport (\n\t\"testing\" // mine\n\t\"m/prop\"\n)\n\n// Mine.\n" + functionStub, remove, "",
			header + "package p\n\nimport (\n\t // mine\n)\n\n// Mine.\n"},
		"user's test and blank import": {
			"package p\n\nimport _ \"embed\"\nimport \"testing\"\nimport \"m/prop\"\n\n" + functionStub + "\n" + userTest + "\n" + sequenceStub, remove, "",
			"package p\n\nimport _ \"embed\"\nimport \"testing\"\n\n" + userTest},
		"new import": {
			imports + functionStub + "\n" + sequenceStub, replace, "",
			imports + "import \"time\"\n\n" + replacement + "\n" + sequenceStub},
		"new build line": {
			header + "// Mine.\n" + imports + functionStub, nil, "//go:build unix",
			header + "//go:build unix\n\n// Mine.\n" + imports + functionStub},
		"old build line": {
			header + "//go:build go1.22\n\n" + imports + functionStub, nil, "//go:build unix",
			header + "//go:build unix\n\n" + imports + functionStub},
	} {
		for encoding, encode := range map[string]func(string) string{
			"LF":   func(text string) string { return text },
			"CRLF": func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
			"BOM":  func(text string) string { return "\uFEFF" + text },
		} {
			t.Run(name+"/"+encoding, func(t *testing.T) {
				content := encode(test.content)
				revision, err := Parse([]byte(content)).Rewrite(Request{test.replacements, test.buildLine, path.Base})
				if err != nil {
					t.Fatal(err)
				}
				if test.expected == "" && revision.Content == nil {
					return
				}
				expected := encode(test.expected)
				if string(revision.Content) != expected {
					t.Errorf("content = %q, expected %q", revision.Content, expected)
				}
				if before, _, found := strings.Cut(expected, "TestMine"); found {
					line := revision.MapLine(strings.Index(content, "TestMine"))
					if expectedLine := 1 + strings.Count(before, "\n"); line != expectedLine {
						t.Errorf("line of TestMine = %d, expected %d", line, expectedLine)
					}
				}
			})
		}
	}
}
