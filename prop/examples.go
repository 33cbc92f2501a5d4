package prop

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/scanner"
)

// Examples are read when tests run, so that no edit to a test or a comment makes a generated file stale.
// A choice sequence holds the bytes of its texts, so replaying a case needs none of these files.

const (
	maxExampleLength  = 1 << 14
	maxExampleCount   = 500     // for one parameter
	maxExampleSource  = 1 << 20 // bytes of one file
	maxExampleSources = 1 << 22 // bytes of all files
	maxExampleWords   = 8       // of a line outside a code block
	decimalDigits     = "0123456789"
)

var exampleMarkers = []string{"e.g.", "eg", "example", "Example", "like"}

// An exampleGroup holds the examples in one declaration with its doc comment, or in a README.
type exampleGroup struct {
	identifiers map[string]bool
	texts       []string
}

var (
	packageDirectory, _ = os.Getwd() // before a test can change it
	readExampleGroups   = sync.OnceValue(func() []exampleGroup { return readExamples(packageDirectory) })
)

// listExamples returns examples for a parameter of the form "Func(param)", first those near a mention of Func.
func listExamples(name string) []string {
	function, _, _ := strings.Cut(name[strings.LastIndex(name, ".")+1:], "(")
	var near, other []string
	seen := map[string]bool{}
	for _, group := range readExampleGroups() {
		list := &other
		if group.identifiers[function] {
			list = &near
		}
		for _, text := range group.texts {
			if !seen[text] && len(text) <= maxExampleLength {
				seen[text], *list = true, append(*list, text)
			}
		}
	}
	near = selectEvenly(near, maxExampleCount*4/5)
	return append(near, selectEvenly(other, maxExampleCount-len(near))...)
}

// selectEvenly returns at most count texts, from all parts of the list.
func selectEvenly(texts []string, count int) (selected []string) {
	count = min(count, len(texts))
	for i := range count {
		selected = append(selected, texts[i*len(texts)/count])
	}
	return selected
}

// readExamples reads the Go files and the README in directory, and ignores what it cannot read.
func readExamples(directory string) (groups []exampleGroup) {
	entries, _ := os.ReadDir(directory)
	if !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.HasSuffix(entry.Name(), "_randgen_test.go") }) {
		return nil // the test binary runs outside its package
	}
	remainingBytes := int64(maxExampleSources)
	for _, entry := range entries {
		name := entry.Name()
		isGo := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_randgen_test.go") && !strings.HasSuffix(name, "_props_test.go")
		if !isGo && !strings.EqualFold(name, "README.md") || !entry.Type().IsRegular() {
			continue
		}
		content := readPrefix(filepath.Join(directory, name), min(maxExampleSource, remainingBytes))
		remainingBytes -= int64(len(content))
		source := strings.ReplaceAll(string(content), "\r\n", "\n")
		if isGo {
			groups = append(groups, scanExamples(source, strings.HasSuffix(name, "_test.go"))...)
		} else {
			groups = append(groups, exampleGroup{texts: extractExamples(source)})
		}
	}
	return groups
}

func readPrefix(path string, maxBytes int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxBytes))
	return content
}

// scanExamples returns the string literals of a test file, or the examples in the comments of another file.
func scanExamples(source string, isTest bool) (groups []exampleGroup) {
	var lexer scanner.Scanner
	lexer.Init(strings.NewReader(source))
	lexer.Mode &^= scanner.SkipComments
	lexer.Error = func(*scanner.Scanner, string) {}
	group, comments := exampleGroup{identifiers: map[string]bool{}}, ""
	for {
		kind, literal := lexer.Scan(), lexer.TokenText()
		if kind != scanner.Comment && comments != "" {
			group.texts, comments = append(group.texts, extractExamples(comments)...), ""
		}
		switch {
		case kind == scanner.EOF:
			return append(groups, group)
		case kind == scanner.Ident:
			group.identifiers[literal] = true
		case isTest && (kind == scanner.String || kind == scanner.RawString):
			text, _ := strconv.Unquote(literal)
			group.texts = append(group.texts, text)
		case !isTest && kind == scanner.Comment:
			comments += strings.TrimPrefix(strings.TrimSuffix(literal[2:], "*/"), " ") + "\n"
		case (kind == '}' || kind == ')') && lexer.Column == 1: // gofmt ends a declaration so
			groups, group = append(groups, group), exampleGroup{identifiers: map[string]bool{}}
		}
	}
}

// extractExamples returns the parts of a comment or of Markdown that may be inputs: code blocks,
// quotations, lines and words with digits, and what follows "e.g.".
func extractExamples(prose string) (texts []string) {
	var block []string
	isFenced := false
	for line := range strings.SplitSeq(prose+"\n", "\n") {
		trimmed := strings.TrimSpace(line)
		isFence := strings.HasPrefix(trimmed, "```")
		if isFence {
			isFenced = !isFenced
		}
		if !isFence && (isFenced || strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "  ")) {
			block = append(block, trimmed)
		} else if len(block) > 0 {
			texts, block = append(texts, strings.Join(block, "\n")+"\n"), nil
		}
		texts = append(texts, listQuotations(trimmed)...)
		words := strings.Fields(trimmed)
		if len(block) > 0 || len(words) <= maxExampleWords && strings.ContainsAny(trimmed, decimalDigits) {
			texts = append(texts, trimmed)
		}
		for i, word := range words {
			if strings.ContainsAny(word, decimalDigits) || i > 0 && slices.Contains(exampleMarkers, strings.Trim(words[i-1], "(,:")) {
				texts = append(texts, strings.Trim(word, "(),.`\""))
			}
		}
	}
	return texts
}

// listQuotations returns the texts in line that double quotes, backquotes or apostrophes enclose.
func listQuotations(line string) (texts []string) {
	for start := 0; start < len(line); start++ {
		if quoted, err := strconv.QuotedPrefix(line[start:]); err == nil {
			text, _ := strconv.Unquote(quoted)
			texts, start = append(texts, text), start+len(quoted)-1
		} else if line[start] == '\'' && (start == 0 || line[start-1] == ' ') {
			text, _, _ := strings.Cut(line[start+1:], "'")
			texts = append(texts, text)
		}
	}
	return texts
}
