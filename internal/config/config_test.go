package config

import (
	"strings"
	"testing"
)

func TestParseErrors(t *testing.T) {
	for text, expected := range map[string]string{
		"\nexlude = []":                               `f:2:1: unknown key "exlude"; did you mean exclude?`,
		"[[trust]]\npackage = 'a'\nreasn = 'b'":       `f:3:1: unknown key "reasn"; did you mean reason?`,
		"[[trust]]\npackage = 'a'\nstubs = false":     `f:3:1: unknown key "stubs" in [[trust]]; move it above`,
		"[[trusts]]\npackage = 'a'":                   `f:1:3: unknown key "trusts"; did you mean trust?`,
		"color = 1":                                   `f:1:1: unknown key "color"; want one of exclude, stubs`,
		"stubs = 'no'":                                `f:1:9: stubs must be true or false`,
		"exclude = './a'":                             `f:1:11: exclude must be a list of strings`,
		"trust = ['a']":                               `trust must be a [[trust]] table`,
		"stubs = true\nstubs = false":                 `f:2:1: `,
		"exclude = ['./a:[']":                         `exclude "./a:[": target "[": syntax error in pattern`,
		"exclude = ['']":                              `expected PACKAGES or PACKAGES:TARGET`,
		"[[trust]]\npackage = 'a.com/b'":              `trust of "a.com/b" has no reason`,
		"[[trust]]\nreason = 'b'":                     `trust number 1 has no package`,
		"[[trust]]\npackage = './a'\nreason = 'safe'": `must be the import path of a dependency`,
	} {
		if _, err := parse("f", "a.com/m", []byte(text)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("parse(%q) = %v, expected %s", text, err, expected)
		}
	}
}

func TestFindExclusion(t *testing.T) {
	for _, test := range []struct {
		pattern, importPath, target string
		expected                    bool
	}{
		{"./gen/...", "a.com/m/gen", "F", true},
		{"gen/...", "a.com/m/gen/x", "F", true},
		{"./gen/...", "a.com/m/general", "F", false},
		{"a.com/m/gen/", "a.com/m/gen", "F", true},
		{"./gen", "a.com/m/gen/x", "F", false},
		{".:Cache", "a.com/m", "Cache.Get", true},
		{".:Cache", "a.com/m", "NewCache", false},
		{"./...:*.String", "a.com/m/x", "Color.String", true},
		{"./...:Must*", "a.com/m", "Parse", false},
	} {
		c, err := parse("f", "a.com/m", []byte("\uFEFFexclude = ['"+test.pattern+"']\r\n"))
		if isExcluded := c.FindExclusion(test.importPath, test.target) != ""; err != nil || isExcluded != test.expected {
			t.Errorf("%+v: excluded = %t, error = %v", test, isExcluded, err)
		}
	}
}

func TestTrustsOnlyDependencies(t *testing.T) {
	c, err := parse("f", "a.com/m", []byte("[[trust]]\npackage = 'a.com/...'\nreason = 'safe'"))
	if err != nil || !c.Trusts("a.com/mm") || c.Trusts("a.com/m/x") || c.Trusts("b.com/x") {
		t.Errorf("a.com/... must match a.com/mm alone; error = %v", err)
	}
}
