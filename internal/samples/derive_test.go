package samples

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"testing"
)

func TestListMatches(t *testing.T) {
	for _, pattern := range []string{
		`^v?(\d{1,9})\.(\d+)(?:-([0-9a-z]+(?:\.[0-9a-z]+)*))?$`, `^(?i)(get|put|delete) [^\s]+ .{2}$`, `^[α-ω]{3,}[#%]$`,
	} {
		texts := listMatches(pattern)
		if len(texts) != matchCount || texts[0] == texts[1] {
			t.Errorf("listMatches(%q) = %q, expected %d texts of which the first two differ", pattern, texts, matchCount)
		}
		for _, text := range texts {
			if !regexp.MustCompile(pattern).MatchString(text) {
				t.Errorf("%q does not match %q", text, pattern)
			}
		}
	}
}

func TestRenderDocument(t *testing.T) {
	const declarations = `package p
type Base struct { ID int 'json:"id,string" xml:"id,attr"' }
type Node struct {
	Base
	Link   string  'json:"link" xml:"ns links>link"'
	Next   []*Node 'json:"next" xml:"-"'
	Text   string  'json:"-" xml:",chardata"'
	hidden bool
}`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", regexp.MustCompile("'").ReplaceAllString(declarations, "`"), 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("p", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	node := types.NewPointer(pkg.Scope().Lookup("Node").Type())
	const expectedJSON = `{"id":"1","link":"https://example.com/a","next":[{"id":"1","link":"https://example.com/a","next":[{}]}]}`
	if actual := RenderJSON(node); actual != expectedJSON {
		t.Errorf("renderJSON = %s, expected %s", actual, expectedJSON)
	}
	const expectedXML = `<a id="1"><links><link xmlns="ns">https://example.com/a</link></links>a</a>`
	if actual := renderXML(node); actual != expectedXML {
		t.Errorf("renderXML = %s, expected %s", actual, expectedXML)
	}
}
