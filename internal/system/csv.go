package system

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/lazyregexp"
)

// delimiters are those that spreadsheets save with.
const delimiters = ",;\t|"

// separatorLine is the line by which Excel is told the delimiter.
var separatorLine = lazyregexp.New(`^"?sep=([[:punct:]\t])"?\n`)

// parseDelimited reads CSV or TSV. It leaves out the rows that have only empty cells.
func (t *table) parseDelimited(text string, opts Options) (err error) {
	skippedLineCount := max(opts.HeaderLine-1, 0)
	stated := strings.ReplaceAll(opts.Delimiter, `\t`, "\t")
	if match := separatorLine().FindStringSubmatch(text); match != nil {
		stated, skippedLineCount = match[1], max(skippedLineCount, 1)
	}
	t.header, text = cutLines(text, skippedLineCount)
	if t.delimiter, err = t.chooseDelimiter(text, stated); err != nil {
		return err
	}
	lineStarts := []int{0}
	for line := range strings.Lines(text) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	reader := newCSVReader(text, t.delimiter)
	firstLine := 0
	for {
		record, err := reader.Read()
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			return t.errorAt(skippedLineCount+parseErr.StartLine, "malformed row: %v", parseErr.Err)
		} else if err == io.EOF {
			return nil
		}
		if countFilled(record) == 0 {
			continue
		}
		line, _ := reader.FieldPos(0)
		start := lineStarts[line-1]
		r := row{strings.TrimSuffix(text[start:reader.InputOffset()], "\n"), skippedLineCount + line}
		if reader.LazyQuotes && strings.Contains(r.text, "\n") && !isStrictlyQuoted(r.text, t.delimiter) {
			return t.errorAt(r.line, "malformed row: a field starts with a quote that does not end with it")
		}
		if firstLine == 0 {
			firstLine, t.columnCount = r.line, len(record)
			if opts.HeaderLine != 0 {
				if len(record) > 1 && countFilled(record[1:]) == 0 && opts.HeaderLine < 0 {
					return t.errorAt(r.line, "this line names only one of %d columns; %s", len(record), titleAdvice)
				}
				t.header += r.text + "\n"
				t.columnNames = slices.Clone(record)
				continue
			}
		}
		if len(record) != t.columnCount {
			advice := ""
			if (len(t.rows) == 0 || t.columnCount == 1) && len(record) > t.columnCount {
				advice = "; " + titleAdvice
			}
			if t.columnCount == 1 && t.delimiter == ',' && isCellNumber(r.text) {
				advice = "; if the comma is a decimal mark, pass -delimiter ';'"
			}
			return t.errorAt(r.line, "malformed row: its field count is %d, but that of line %d is %d%s", len(record), firstLine, t.columnCount, advice)
		}
		if last := t.columnCount - 1; len(t.rows) == 0 && opts.HeaderLine < 0 && t.columnNames[last] == "" && record[last] != "" {
			return t.errorAt(firstLine, "this line has no name for column %d; %s", t.columnCount, titleAdvice)
		}
		t.rows = append(t.rows, r)
		t.appendCells(r.text, func(field int) int {
			line, column := reader.FieldPos(field)
			return lineStarts[line-1] + column - 1 - start
		})
	}
}

const titleAdvice = "if the file starts with a title, give the line of the column names with -header"

// appendCells records the spans of a row's cells, with their quotes.
func (t *table) appendCells(text string, getStart func(field int) int) {
	for field := range t.columnCount {
		end := len(text)
		if field+1 < t.columnCount {
			end = strings.LastIndexByte(text[:getStart(field+1)], byte(t.delimiter))
		}
		t.cells = append(t.cells, span{int32(getStart(field)), int32(end)})
	}
}

func newCSVReader(text string, delimiter rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.LazyQuotes = delimiter == '\t' // most TSV has no quoting, so a quote is a character like any other
	reader.TrimLeadingSpace = delimiter != '\t'
	return reader
}

func isStrictlyQuoted(record string, delimiter rune) bool {
	reader := newCSVReader(record, delimiter)
	reader.LazyQuotes = false
	_, err := reader.Read()
	return err == nil
}

func countFilled(record []string) (count int) {
	for _, cell := range record {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// chooseDelimiter returns the stated one, or else the one that splits the first line into most fields.
func (t *table) chooseDelimiter(text, stated string) (rune, error) {
	if stated != "" {
		if len(stated) != 1 || strings.ContainsAny(stated, "\"\r\n ") || stated[0] > '~' {
			return 0, fmt.Errorf("-delimiter %q must be one ASCII character other than a quote, a space or a line break", stated)
		}
		return rune(stated[0]), nil
	}
	best, bestScore := ',', 0
	if t.format == formatTSV {
		best = '\t'
	}
	var tied rune
	for _, delimiter := range delimiters {
		score := scoreDelimiter(text, delimiter)
		if score > 0 && t.format == formatTSV && delimiter == '\t' {
			return delimiter, nil
		}
		if score > bestScore {
			best, bestScore, tied = delimiter, score, 0
		} else if score > 0 && score == bestScore {
			tied = delimiter
		}
	}
	if tied != 0 {
		return 0, fmt.Errorf("%s: the delimiter may be %q or %q; choose one with -delimiter", t.path, best, tied)
	}
	return best, nil
}

// scoreDelimiter is zero if the first line has one field. It is highest if the next lines have as many as the first.
func scoreDelimiter(text string, delimiter rune) int {
	const sampleRowCount, consistencyBonus = 5, 1 << 30
	reader := newCSVReader(text, delimiter)
	record, err := reader.Read()
	fieldCount := len(record)
	if err != nil || fieldCount < 2 {
		return 0
	}
	for range sampleRowCount {
		record, err = reader.Read()
		if err != io.EOF && (err != nil || len(record) != fieldCount && countFilled(record) > 0) {
			return fieldCount
		}
	}
	return fieldCount + consistencyBonus
}
