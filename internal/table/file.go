package table

import (
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/internal/harness"
)

const (
	fileSuffix  = "_table_test.go"
	helpersName = "tablehelpers_test.go"

	header = `// The results in this file were observed by "randgen table", and need review.
// The file is yours to edit. A later run adds rows for new boundaries.
`
	helpersHeader = `// These helpers of the tables were written by "randgen table". The file is yours to edit.
`
	trailerTitle = `// Checksums of the boundaries that "randgen table" has searched, and of the rows as it wrote them:`
)

var (
	ownerMark = regexp.MustCompile(`(?m)^// (The results in this file were observed by|These helpers of the tables were written by|Checksums of the boundaries that) "randgen table"`)
	trailer   = regexp.MustCompile(`(?m)\n?^` + regexp.QuoteMeta(trailerTitle) + `\r?\n((?://(?: [a-z2-7]{5})+\r?(?:\n|\z))*)`)
)

// A file is one that randgen table has written.
type file struct {
	source
	path string
	// original is as on disk. If it has only CRLF line endings, text has LF.
	original []byte
	hasCRLF  bool
	tests    []*test
	sums     map[string]bool
}

// A test is a test function in a file.
type test struct {
	decl *ast.FuncDecl
	// table is the literal of its rows, or nil, and fields are the names of its columns.
	table  *ast.CompositeLit
	fields []string
	rows   []*row
}

// A row is an element of a table, or a call of t.Run with a constant name.
type row struct {
	name string
	node ast.Expr
	// values are those of an element, by field, and checks the calls of the helper in a subtest.
	values map[string]ast.Expr
	checks []*ast.CallExpr
}

// readFiles reads the files that earlier runs have written, of those that are built on this host.
func (r *run) readFiles() error {
	entries, err := os.ReadDir(r.pkg.Dir)
	if err != nil {
		return err
	}
	r.files, r.seenSums = map[string]*file{}, map[string]bool{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !harness.IsTestFile(name) || slices.Contains(r.pkg.Excluded, name) || !strings.HasSuffix(name, fileSuffix) && name != helpersName {
			continue
		}
		path := filepath.Join(r.pkg.Dir, name)
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		text := strings.TrimPrefix(string(content), "\uFEFF")
		if !ownerMark.MatchString(text) {
			continue
		}
		text, hasCRLF := string(content), strings.Count(text, "\r\n") == strings.Count(text, "\n")
		if hasCRLF {
			text = strings.ReplaceAll(text, "\r\n", "\n")
		}
		f, err := parseFile(path, text)
		if err != nil {
			return fmt.Errorf("%w\n%s is left as it is until it parses", err, name)
		}
		f.original, f.hasCRLF, r.files[path] = content, hasCRLF, f
		for sum := range f.sums {
			r.seenSums[sum] = true
		}
	}
	return nil
}

// checkOwnership returns an error if path is taken by a file that randgen table must not change.
func (r *run) checkOwnership(path string) error {
	if _, err := os.Lstat(path); r.files[path] != nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if slices.Contains(r.pkg.Excluded, filepath.Base(path)) {
		return fmt.Errorf("%s: randgen table needs this file, but its build constraint excludes it here", path)
	}
	return fmt.Errorf("%s: randgen table needs this name, but did not write the file; rename it", path)
}

func (f *file) restoreLineEndings(content []byte) []byte {
	if f.hasCRLF {
		return []byte(strings.ReplaceAll(string(content), "\n", "\r\n"))
	}
	return content
}

func parseFile(path, text string) (*file, error) {
	parsed, err := parseSource(path, text)
	if err != nil {
		return nil, err
	}
	f := &file{source: parsed, path: path, sums: map[string]bool{}}
	for _, match := range trailer.FindAllStringSubmatch(text, -1) {
		for sum := range strings.FieldsSeq(strings.ReplaceAll(match[1], "//", "")) {
			f.sums[sum] = true
		}
	}
	for _, decl := range parsed.syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && harness.IsTestFunc(fn) && fn.Body != nil {
			f.tests = append(f.tests, parseTest(fn))
		}
	}
	return f, nil
}

func parseTest(fn *ast.FuncDecl) *test {
	t := &test{decl: fn}
	for _, statement := range fn.Body.List {
		if _, value := getDeclaration(statement); t.table == nil {
			t.parseTable(value)
		}
		if call := getCall(statement); call != nil && isRunCall(call) {
			if name, ok := parseString(call.Args[0]); ok {
				checks := slices.DeleteFunc(findAll[*ast.CallExpr](call), func(c *ast.CallExpr) bool { return !isCheckCall(c) })
				t.rows = append(t.rows, &row{name: name, node: call, checks: checks})
			}
		}
	}
	return t
}

// parseTable makes value the table of t, if it is a slice of structs with names.
func (t *test) parseTable(value ast.Expr) {
	literal, ok := value.(*ast.CompositeLit)
	if !ok || literal.Type == nil || len(findAll[*ast.StructType](literal.Type)) == 0 {
		return
	}
	var fields []string
	for _, field := range findAll[*ast.StructType](literal.Type)[0].Fields.List {
		for _, name := range field.Names {
			fields = append(fields, name.Name)
		}
	}
	if !slices.Contains(fields, nameField) {
		return
	}
	t.table, t.fields = literal, fields
	for _, element := range literal.Elts {
		values := map[string]ast.Expr{}
		if composite, ok := element.(*ast.CompositeLit); ok {
			for i, value := range composite.Elts {
				if pair, isKeyed := value.(*ast.KeyValueExpr); isKeyed {
					values[getName(pair.Key)] = pair.Value
				} else if i < len(fields) {
					values[fields[i]] = value
				}
			}
		}
		if name, ok := parseString(values[nameField]); ok {
			t.rows = append(t.rows, &row{name: name, node: element, values: values})
		}
	}
}

func parseString(e ast.Expr) (text string, ok bool) {
	literal, ok := e.(*ast.BasicLit)
	if !ok {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

// isRunCall reports whether call is like t.Run(name, body).
func isRunCall(call *ast.CallExpr) bool {
	name, receiver := getCallee(call)
	return name == "Run" && getName(receiver) == "t" && len(call.Args) == 2
}

func isCheckCall(call *ast.CallExpr) bool {
	return getName(call.Fun) == checkHelper && len(call.Args) >= 2
}

func (f *file) findTest(name string) *test {
	for _, t := range f.tests {
		if t.decl.Name.Name == name {
			return t
		}
	}
	return nil
}

// findFileOf returns the file that has a test, or nil.
func (r *run) findFileOf(testName string) *file {
	for _, path := range sortKeys(r.files) {
		if r.files[path].findTest(testName) != nil {
			return r.files[path]
		}
	}
	return nil
}

// findTest returns the existing test of s, or nil.
func (r *run) findTest(s *subject) *test {
	if f := r.files[s.path]; f != nil {
		return f.findTest(s.testName)
	}
	return nil
}

// computeRowChecksum returns a checksum of the tokens of a row, so that comments and layout do not count.
func (f *file) computeRowChecksum(r *row) string {
	text := []byte(f.getText(r.node))
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	var words strings.Builder
	for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
		if kind != token.COMMA && kind != token.SEMICOLON {
			words.WriteString(kind.String() + literal + " ")
		}
	}
	return computeChecksum(words.String())
}

func computeChecksum(text string) string {
	sum := sha256.Sum256([]byte(text))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:5])
}
