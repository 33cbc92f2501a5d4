package system

import (
	"strings"

	"github.com/randgen/randgen/internal/lazyregexp"
)

var (
	cellNumber = lazyregexp.New(`^[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,3})?$`)
	// groupedNumber may be an integer with a thousands separator.
	groupedNumber = lazyregexp.New(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// isCellNumber reports whether text is a number. Its length and exponent are limited, since arithmetic is exact.
func isCellNumber(text string) bool {
	const maxLength = 800
	return len(text) <= maxLength && cellNumber().MatchString(text)
}

// requireNumbers sets the decimal mark of c, or returns an error for a cell that is neither a number nor empty.
// stated is the mark that the user has given, or "".
func (t *table) requireNumbers(c *column, stated string) error {
	mark, ambiguousIndex := stated, -1
	for i := range t.rows {
		_, value := t.getValue(c, i)
		if value != "" && !isCellNumber(value) {
			return t.errorAt(t.rows[i].line, "%.40q in column %q is not a number", value, c.name)
		}
		if position := strings.IndexAny(value, ".,"); position >= 0 && mark == "" {
			if !groupedNumber().MatchString(value) || value[position] == '.' && t.delimiter != ';' {
				mark = value[position : position+1]
			} else if ambiguousIndex < 0 {
				ambiguousIndex = i
			}
		}
	}
	if mark == "" && ambiguousIndex >= 0 {
		_, value := t.getValue(c, ambiguousIndex)
		return t.errorAt(t.rows[ambiguousIndex].line, "%q in column %q may have a decimal mark or a thousands separator; "+
			"state the mark with -decimal, or remove the separators", value, c.name)
	}
	otherMark := ","
	if mark == "," {
		otherMark = "."
	} else {
		mark = "."
	}
	for i := range t.rows {
		if _, value := t.getValue(c, i); strings.Contains(value, otherMark) {
			return t.errorAt(t.rows[i].line, "%q in column %q is not a number with the decimal mark %q; remove thousands separators", value, c.name, mark)
		}
	}
	c.decimalMark = mark
	return nil
}

// negatedBooleans maps each spelling of a boolean to that of its negation.
var negatedBooleans = map[string]string{"true": "false", "false": "true", "True": "False", "False": "True", "TRUE": "FALSE", "FALSE": "TRUE"}
