package system

import (
	"encoding/json/jsontext"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/internal/lazyregexp"
	"github.com/randgen/randgen/internal/wording"
)

// A column holds the position of one cell in each row.
type column struct {
	name  string
	spans []span
	// decimalMark is set if all its cells are numbers or empty.
	decimalMark string
}

// findColumn returns the column that has a name, or a number from 1.
func (t *table) findColumn(name string) (*column, error) {
	c := &column{name: name, spans: make([]span, len(t.rows))}
	switch t.format {
	case formatJSONLines:
		return c, t.locateMembers(c)
	case formatLines:
		return c, t.locateFields(c)
	}
	index, err := t.findColumnIndex(name)
	if err != nil {
		return nil, err
	}
	for i := range t.rows {
		c.spans[i] = t.cells[i*t.columnCount+index]
	}
	return c, nil
}

// listAllColumns returns the columns that together are the whole of each row.
func (t *table) listAllColumns() (columns []*column) {
	for index := range max(t.columnCount, 1) {
		c := &column{name: "rows", spans: make([]span, len(t.rows))}
		if t.columnNames != nil {
			c.name = t.columnNames[index]
		}
		for i, r := range t.rows {
			c.spans[i] = span{0, int32(len(r.text))}
			if t.columnCount > 0 {
				c.spans[i] = t.cells[i*t.columnCount+index]
			}
		}
		columns = append(columns, c)
	}
	return columns
}

func (t *table) findColumnIndex(name string) (int, error) {
	for _, matches := range []func(string) bool{
		func(other string) bool { return other == name },
		func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), name) },
	} {
		index := slices.IndexFunc(t.columnNames, matches)
		if index >= 0 && slices.ContainsFunc(t.columnNames[index+1:], matches) {
			return 0, fmt.Errorf("%s has several columns %q; name one by its number, such as %d", t.path, name, index+1)
		} else if index >= 0 {
			return index, nil
		}
	}
	number, err := strconv.Atoi(name)
	switch {
	case err != nil && t.columnNames != nil:
		return 0, t.newMissingColumnError(name, t.columnNames)
	case number < 1 || number > t.columnCount:
		return 0, fmt.Errorf("%s has no column %q; its columns are numbered from 1 to %d", t.path, name, t.columnCount)
	case t.columnNames != nil && isCellNumber(t.columnNames[number-1]):
		return 0, fmt.Errorf("%s has the number %s as the name of column %d; if it has no header, pass -header 0", t.path, t.columnNames[number-1], number)
	}
	return number - 1, nil
}

func (t *table) newMissingColumnError(name string, names []string) error {
	const maxListed = 20
	advice := wording.Suggest(name, append(slices.Clip(names), allRows))
	if advice == "" {
		advice = fmt.Sprintf("; its columns are %.40q", names[:min(len(names), maxListed)])
	}
	return fmt.Errorf("%s has no column %q%s", t.path, name, advice)
}

var whitespaceField = lazyregexp.New(`\S+`)

// locateFields finds the cells of a column of plain lines, whose fields are separated by white space.
func (t *table) locateFields(c *column) error {
	number, err := strconv.Atoi(c.name)
	if err != nil || number < 1 {
		return fmt.Errorf("%s has no column %q, since it is read as plain lines; use rows, the number of a field, or -format", t.path, c.name)
	}
	for i, r := range t.rows {
		fields := whitespaceField().FindAllStringIndex(r.text, number)
		if len(fields) == number {
			c.spans[i] = span{int32(fields[number-1][0]), int32(fields[number-1][1])}
		} else if len(fields) > 0 {
			return t.errorAt(r.line, "malformed row: it has no field %d", number)
		}
	}
	return nil
}

// validateJSON checks that each row is one JSON value.
func (t *table) validateJSON() error {
	var decoder jsontext.Decoder
	for _, r := range t.rows {
		decoder.Reset(strings.NewReader(r.text))
		if err := decoder.SkipValue(); err != nil {
			return t.errorAt(r.line, "malformed row: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
		}
		if _, err := decoder.ReadToken(); err != io.EOF {
			return t.errorAt(r.line, "malformed row: text follows its JSON value")
		}
	}
	return nil
}

// locateMembers finds the cells of a column of JSON Lines: a member's name, or a path such as item.price.
func (t *table) locateMembers(c *column) error {
	const maxNames = 1000
	var decoder jsontext.Decoder
	names := map[string]bool{}
	// The rows are valid, so reading cannot fail.
	var visitObject func(rowIndex int, prefix string)
	visitObject = func(rowIndex int, prefix string) {
		_, _ = decoder.ReadToken()
		for decoder.PeekKind() == '"' {
			token, _ := decoder.ReadToken()
			name := prefix + token.String()
			if len(names) < maxNames {
				names[name] = true
			}
			if decoder.PeekKind() == '{' && strings.HasPrefix(c.name, name+".") {
				visitObject(rowIndex, name+".")
			} else if value, _ := decoder.ReadValue(); name == c.name {
				end := int32(decoder.InputOffset())
				c.spans[rowIndex] = span{end - int32(len(value)), end}
			}
		}
		_, _ = decoder.ReadToken()
	}
	for i, r := range t.rows {
		decoder.Reset(strings.NewReader(r.text))
		if decoder.PeekKind() == '{' {
			visitObject(i, "")
		}
	}
	if !slices.ContainsFunc(c.spans, func(s span) bool { return s != span{} }) {
		return t.newMissingColumnError(c.name, slices.Sorted(maps.Keys(names)))
	}
	return nil
}

// getValue returns the span of a cell without its quotes and padding, and its text. That is empty for a missing value.
func (t *table) getValue(c *column, rowIndex int) (span, string) {
	const padding = " \t\u00a0"
	cell := c.spans[rowIndex].in(t.rows[rowIndex].text)
	if t.format == formatJSONLines && cell == "null" {
		return span{}, ""
	}
	cutset := padding
	if t.format != formatLines {
		cutset += `"`
	}
	value := strings.TrimLeft(cell, cutset)
	start := c.spans[rowIndex].end - int32(len(value))
	value = strings.TrimRight(value, cutset)
	return span{start, start + int32(len(value))}, value
}
