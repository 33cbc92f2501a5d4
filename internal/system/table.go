package system

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/randgen/randgen/internal/wording"
)

// The formats of an input file.
const (
	formatCSV       = "csv"
	formatTSV       = "tsv"
	formatJSONLines = "jsonl"
	formatLines     = "lines"
)

var formatByExtension = map[string]string{
	".csv": formatCSV, ".tsv": formatTSV, ".tab": formatTSV, ".jsonl": formatJSONLines, ".ndjson": formatJSONLines, ".json": formatJSONLines,
}

// A table is an input file. Its rows keep their text, so that the program reads the user's own delimiters, quotes and numbers.
type table struct {
	path, format string
	// header holds the lines before the rows, which no relation changes.
	header string
	rows   []row

	// For CSV and TSV: the names of the columns, if any, and the cells of all rows.
	delimiter   rune
	columnNames []string
	columnCount int
	cells       []span
}

type row struct {
	text string // without its line feed
	line int
}

// A span is a range of bytes in a row. It is empty for a cell that the row lacks.
type span struct{ start, end int32 }

func (s span) in(text string) string { return text[s.start:s.end] }

func readTable(opts Options) (*table, error) {
	t := &table{path: opts.Input, format: cmp.Or(opts.Format, formatByExtension[strings.ToLower(filepath.Ext(opts.Input))], formatLines)}
	if opts.Format == "" && opts.Delimiter != "" {
		t.format = formatCSV
	}
	text, err := readText(opts.Input, MaxInputBytes)
	if err != nil {
		return nil, err
	}
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("%s has NUL bytes, as a workbook or UTF-16 without a byte order mark does; save it as CSV in UTF-8", t.path)
	}
	if strings.Count(text, "\n") > MaxRows+max(opts.HeaderLine, 1) {
		return nil, fmt.Errorf("%s exceeds the limit of %d rows; use a sample of it", t.path, MaxRows)
	}
	switch t.format {
	case formatCSV, formatTSV:
		err = t.parseDelimited(text, opts)
	case formatJSONLines:
		t.splitLines(text, opts.HeaderLine)
		err = t.validateJSON()
	case formatLines:
		t.splitLines(text, opts.HeaderLine)
	default:
		err = fmt.Errorf("unknown -format %q%s", t.format, wording.SuggestOrList(t.format, []string{formatCSV, formatTSV, formatJSONLines, formatLines}))
	}
	if err == nil && len(t.rows) == 0 {
		err = fmt.Errorf("%s has no rows", t.path)
	}
	return t, err
}

var errTooLarge = errors.New("exceeds the limit")

// readText returns the decoded content of a file of at most maxBytes.
func readText(path string, maxBytes int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > maxBytes {
		return "", fmt.Errorf("%s %w of %d MiB", path, errTooLarge, maxBytes>>20)
	}
	return decodeText(data), nil
}

var lineEndingReplacer = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decodeText returns data without a byte order mark, as UTF-8 if it had one, and with line feeds as line endings.
func decodeText(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // the decoders replace what is invalid
	return lineEndingReplacer.Replace(string(decoded))
}

// splitLines makes a row of each line after the first headerLineCount.
func (t *table) splitLines(text string, headerLineCount int) {
	t.header, text = cutLines(text, headerLineCount)
	number := max(headerLineCount, 0)
	for line := range strings.Lines(text) {
		number++
		t.rows = append(t.rows, row{strings.TrimSuffix(line, "\n"), number})
	}
	if t.format == formatJSONLines {
		t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return strings.TrimSpace(r.text) == "" })
	}
}

// cutLines splits text after count lines.
func cutLines(text string, count int) (head, rest string) {
	end := 0
	for line := range strings.Lines(text) {
		if count <= 0 {
			break
		}
		end += len(line)
		count--
	}
	return text[:end], text[end:]
}

func (t *table) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", t.path, line, fmt.Sprintf(format, args...))
}

// listIndexes returns the index of every row.
func (t *table) listIndexes() []int {
	indexes := make([]int, len(t.rows))
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// listRows returns the text of the rows at indexes.
func (t *table) listRows(indexes []int) []string {
	rows := make([]string, len(indexes))
	for i, index := range indexes {
		rows[i] = t.rows[index].text
	}
	return rows
}

// formatFile returns the file that has rows in place of the table's own.
func (t *table) formatFile(rows []string) string {
	if len(rows) == 0 {
		return t.header
	}
	return t.header + strings.Join(rows, "\n") + "\n"
}

// explainDialect names, after a line feed, what a program that expects plain CSV would misread in input, or returns "".
func (t *table) explainDialect(input string) string {
	var traits []string
	if t.format == formatCSV && t.delimiter != ',' || t.format == formatTSV && t.delimiter != '\t' {
		traits = append(traits, fmt.Sprintf("the delimiter %q", t.delimiter))
	}
	if t.delimiter != 0 && strings.Contains(input, `"`) {
		traits = append(traits, "quoted fields")
	}
	if t.delimiter == ';' && decimalComma().MatchString(input) {
		traits = append(traits, "decimal commas")
	}
	if t.delimiter != 0 && strings.Count(t.header, "\n") > 1 {
		traits = append(traits, "lines above the header")
	}
	if traits == nil {
		return ""
	}
	return fmt.Sprintf("\n%s has %s, which the command must be able to read", t.path, strings.Join(traits, " and "))
}
