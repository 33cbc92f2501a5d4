// Package stubfile finds the stubs that nobody has edited in a user's test
// file, and replaces or removes them without changing anything else. It works
// on syntax alone, since the file may no longer type-check.
package stubfile

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/lazyregexp"
)

// Header is the first comment of a new file of stubs.
const Header = "This file is yours: randgen changes only the stubs that you have not edited."

// headers are the first comments that any release has written.
var headers = []string{Header, "This file is yours: randgen wrote it once and will not change it."}

// A File is a test file that has unedited stubs.
type File struct {
	// Stubs names the unedited stubs, in source order.
	Stubs []string

	*source
	decls map[string]*ast.FuncDecl // by element of Stubs
}

// A source is Go text with its syntax.
type source struct {
	content []byte
	syntax  *ast.File
}

func parseSource(content []byte) (*source, error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), "", content, parser.ParseComments|parser.SkipObjectResolution)
	return &source{content, syntax}, err
}

func (s *source) offset(pos token.Pos) int { return int(pos - s.syntax.FileStart) }

func (s *source) spanOf(node ast.Node) span { return span{s.offset(node.Pos()), s.offset(node.End())} }

func (s *source) textOf(node ast.Node) string {
	return string(s.content[s.offset(node.Pos()):s.offset(node.End())])
}

// skipMessage starts the argument of t.Skip in every stub.
const skipMessage = "state a property of "

// Parse returns nil if content has no unedited stub, or has a syntax error.
func Parse(content []byte) *File {
	if !bytes.Contains(content, []byte(skipMessage)) {
		return nil
	}
	src, err := parseSource(content)
	if err != nil {
		return nil
	}
	file := &File{source: src, decls: map[string]*ast.FuncDecl{}}
	for _, decl := range src.syntax.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if ok && fn.Body != nil && isUnedited(src.textOf(fn)) {
			file.Stubs = append(file.Stubs, fn.Name.Name)
			file.decls[fn.Name.Name] = fn
		}
	}
	if len(file.Stubs) == 0 {
		return nil
	}
	return file
}

// Content returns the text that was parsed.
func (f *File) Content() []byte { return f.content }

// HasOnlyStubs reports whether the file declares nothing but imports and unedited stubs.
func (f *File) HasOnlyStubs() bool {
	return !slices.ContainsFunc(f.syntax.Decls, func(decl ast.Decl) bool {
		fn, isFunc := decl.(*ast.FuncDecl)
		return !isImport(decl) && (!isFunc || f.decls[fn.Name.Name] != fn)
	})
}

func isImport(decl ast.Decl) bool {
	gen, ok := decl.(*ast.GenDecl)
	return ok && gen.Tok == token.IMPORT
}

// The forms of a stub, as every release has written them, without indentation.
// A change to templates.Stub must add to them, and keep the old ones.
var (
	functionForm = compileForm(`ID\.Check\(ID, ID, func\(ID \*ID\.T, ID ID\) \{
(?:(?P<results>ID(?:, ID)*) := )?(?:ID\.ID\.)?ID(?:\[TYPES\])?\((?:ID\.ID(?:, ID\.ID)*(?:\.\.\.)?)?\)
(?P<notes>(?:ID\.Note\("ID", ID\)
)*)` + boundariesForm + `(?:` + exampleForm + `|// Say what must hold, with ID\.Equal, ID\.True or ID\.NoError\.
(?:// Or, if one of these is true, put it in the doc comment of ID(?:\.ID)?:
(?://
)?(?://\s+` + "`" + `//randgen:(?:metamorphic (?:permute ID(?: ID)?|(?:include|add) ID grows|add ID shifts|multiply ID scales|invert ID flips)|ensure ID >= 0)` + "`" + `
)+)?)`)
	sequenceForm = compileForm(`ID\.CheckCalls\(ID, ID, func\(ID \*ID\.T, ID TYPES\) \{
` + boundariesForm + `(?:` + exampleForm + `)?ID\.After\(func\(\) \{
// Say what must hold of ID after every call, with ID\.Equal or ID\.True\.
\}\)
// To keep a model in step, replace a method with ID\.On\(name, func\)\.
`)
	noteCall    = regexp.MustCompile(`Note\("(.*)", (.*)\)`)
	indentation = regexp.MustCompile(`\r?\n[ \t]*`)
)

// The comments about the boundaries of a target.
const (
	boundariesForm = "(?:// Boundary: `.+`(?: in ID)?\n)*" + `(?:// "randgen list" shows \d+ more\.\n)?`
	exampleForm    = `// The cases sit on each boundary and beside it\. Say what must hold, for example:
// (?:if .+ \{ (?:ID\.Equal\(ID, expected\)|` + outcomeForm + `) \}|ID\.After\(.+ <= .+, "the limit holds"\) \}\)|ID\.On\(.+ \{ ` + outcomeForm + ` \} \}\))
`
	outcomeForm = `ID\.True\(.+, "ID (?:fails|succeeds|returns .+) if .+"\)`
)

// compileForm returns the pattern of a stub with the given check. In it, ID
// stands for an identifier, and TYPES for types without comments.
// It is compiled on first use, since that takes longer than the rest of the start of this program.
func compileForm(check string) func() *regexp.Regexp {
	form := `\Afunc TestRandgen(?:ID)?Property\(ID \*ID\.T\) \{
ID\.Skip\("` + skipMessage + `ID(?:\.ID)? below, then delete this line"\)
` + check + `\}\)
\}\z`
	placeholders := strings.NewReplacer("ID", `[\pL\p{Nd}_]+`, "TYPES", `(?:[^\n/{};]|\{[^{}/]*\})+`)
	return lazyregexp.New(placeholders.Replace(form))
}

// isUnedited reports whether the text of a function has the form of a stub.
// Renaming an identifier or choosing other type arguments keeps the form.
func isUnedited(text string) bool {
	normalized := indentation.ReplaceAllString(text, "\n")
	match := functionForm().FindStringSubmatch(normalized)
	if match == nil {
		return sequenceForm().MatchString(normalized)
	}
	// A stub notes each result under the name of its variable, and nothing else.
	var noted []string
	for _, note := range noteCall.FindAllStringSubmatch(match[functionForm().SubexpIndex("notes")], -1) {
		if note[1] != note[2] {
			return false
		}
		noted = append(noted, note[1])
	}
	results := strings.Split(match[functionForm().SubexpIndex("results")], ", ")
	return slices.Equal(noted, slices.DeleteFunc(results, func(name string) bool { return name == "_" || name == "" }))
}
