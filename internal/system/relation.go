package system

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

// allRows is the target that stands for whole rows.
const allRows = "rows"

// A relation is a -relation flag, resolved against the input.
type relation struct {
	text    string
	kind    boundaries.Relation
	outcome boundaries.Outcome
	// amount is k, or "" if it is drawn.
	amount string
	// tolerance is nil unless stated.
	tolerance *float64

	table *table
	// columns is nil if the relation moves whole rows.
	columns []*column
	// negates is set if invert negates cells, and does not reverse them.
	negates bool
}

// parseRelation reads
//
//	RELATION rows|COLUMN... [by NUMBER] [OUTCOME] [within TOLERANCE]
func parseRelation(text string, t *table, opts Options) (*relation, error) {
	reader := csv.NewReader(strings.NewReader(strings.TrimSpace(text)))
	reader.Comma, reader.TrimLeadingSpace = ' ', true
	words, err := reader.Read()
	if err != nil {
		return nil, errors.New(`expected a relation such as "permute rows"; put a column's name in double quotes if it has special characters`)
	}
	if !slices.Contains(boundaries.Relations, words[0]) {
		return nil, fmt.Errorf("unknown relation %q%s", words[0], wording.SuggestOrList(words[0], boundaries.Relations))
	}
	r := &relation{text: text, kind: boundaries.Relation(words[0]), table: t}
	targets, err := r.parseClauses(words[1:], opts)
	if err != nil {
		return nil, err
	}
	r.outcome = cmp.Or(r.outcome, boundaries.Unchanged)
	hasAmount := r.kind != boundaries.Permute && r.kind != boundaries.Invert
	switch {
	case len(targets) == 0:
		return nil, fmt.Errorf("expected rows or a column to %s", r.kind)
	case r.amount != "" && (!hasAmount || r.kind == boundaries.Exclude):
		return nil, fmt.Errorf("%s takes no amount", r.kind)
	case r.usesAmount() && !hasAmount:
		return nil, fmt.Errorf("%s has no amount by which the output %s", r.kind, r.outcome)
	}
	isWholeRows := len(targets) == 1 && targets[0] == allRows
	if isWholeRows {
		return r, r.resolveRows(opts.Decimal)
	}
	if err := r.findColumns(targets); err != nil {
		return nil, err
	}
	return r, r.checkColumns(opts.Decimal)
}

// parseClauses reads the clauses at the end of words, and returns the words before them.
func (r *relation) parseClauses(words []string, opts Options) ([]string, error) {
	for len(words) > 1 {
		last, previous, wordCount := words[len(words)-1], words[len(words)-2], 1
		switch {
		case last == "statistically" && opts.Runs <= 1:
			return nil, errors.New("statistically needs -runs N")
		case last == "statistically":
		case slices.Contains(boundaries.Outcomes, last) && r.outcome == "":
			r.outcome = boundaries.Outcome(last)
		case previous == "within" && r.tolerance == nil:
			tolerance, err := strconv.ParseFloat(last, 64)
			if err != nil || !(tolerance >= 0) || math.IsInf(tolerance, 0) {
				return nil, fmt.Errorf("expected a tolerance such as 1e-6, not %q", last)
			}
			r.tolerance, wordCount = &tolerance, 2
		case previous == "by" && r.amount == "":
			if !isCellNumber(last) || strings.Contains(last, ",") {
				return nil, fmt.Errorf("expected a number such as 2.5 after by, not %q", last)
			}
			r.amount, wordCount = last, 2
		default:
			return words, nil
		}
		words = words[:len(words)-wordCount]
	}
	return words, nil
}

// usesAmount reports whether the outcome depends on k.
func (r *relation) usesAmount() bool {
	return r.outcome == boundaries.Shifts || r.outcome == boundaries.Scales
}

func (r *relation) changesRowCount() bool {
	return r.kind == boundaries.Include || r.kind == boundaries.Exclude
}

func (r *relation) hasDecimalCommas() bool {
	return slices.ContainsFunc(r.columns, func(c *column) bool { return c.decimalMark == "," })
}

func (r *relation) needsNumbers() bool {
	return r.kind == boundaries.Add || r.kind == boundaries.Multiply || r.usesAmount() || r.amount != ""
}

// resolveRows makes all cells the target if the relation computes with them.
func (r *relation) resolveRows(decimalMark string) error {
	if r.needsNumbers() {
		r.columns = r.table.listAllColumns()
		return r.checkColumns(decimalMark)
	}
	if r.kind == boundaries.Invert && r.table.columnCount <= 1 {
		// Like a slice, rows of one number or boolean each are negated, and any others reversed.
		r.columns = r.table.listAllColumns()
		if r.checkColumns(decimalMark) != nil || !r.negates {
			r.columns, r.negates = nil, false
		}
	}
	return nil
}

// findColumns takes the words as the name of one column, or else as one name each.
func (r *relation) findColumns(words []string) error {
	if c, err := r.table.findColumn(strings.Join(words, " ")); err == nil {
		r.columns = []*column{c}
		return nil
	}
	for i, word := range words {
		if i == 0 && word == allRows {
			continue // the next word is the wrong one
		}
		c, err := r.table.findColumn(word)
		if advice := wording.Suggest(word, append(slices.Clip(boundaries.Outcomes), "within", "by")); err != nil && i > 0 && advice != "" {
			return fmt.Errorf("unexpected word %q%s", word, advice)
		} else if err != nil {
			return err
		}
		if slices.ContainsFunc(r.columns, func(other *column) bool { return slices.Equal(other.spans, c.spans) }) {
			return fmt.Errorf("column %q is named twice", word)
		}
		if slices.ContainsFunc(words, func(other string) bool { return strings.HasPrefix(other, word+".") }) && r.table.format == formatJSONLines {
			return fmt.Errorf("column %q contains another one that is named", word)
		}
		r.columns = append(r.columns, c)
	}
	if words[0] == allRows {
		return errors.New("expected rows or columns, not both")
	}
	return nil
}

// checkColumns checks that the relation applies to the cells of its columns.
func (r *relation) checkColumns(decimalMark string) error {
	t := r.table
	if r.changesRowCount() && len(r.columns) > 1 && r.needsNumbers() {
		return fmt.Errorf("%s needs the one column that holds k", r.kind)
	}
	for i, c := range r.columns {
		hasNumber, hasOnlyBooleans := t.classifyCells(c)
		negates := r.kind == boundaries.Invert && (hasNumber || hasOnlyBooleans)
		if i > 0 && negates != r.negates {
			return errors.New("invert would negate one of the columns and reverse another; state two relations")
		}
		r.negates = negates
		if r.needsNumbers() || negates && hasNumber {
			if err := t.requireNumbers(c, decimalMark); err != nil {
				return err
			}
		} else if index := slices.Index(c.spans, span{}); index >= 0 && t.delimiter == 0 && !negates && !r.changesRowCount() {
			return t.errorAt(t.rows[index].line, "the row has no column %q to %s", c.name, r.kind)
		}
	}
	return nil
}

func (t *table) classifyCells(c *column) (hasNumber, hasOnlyBooleans bool) {
	hasOnlyBooleans = true
	for i := range t.rows {
		_, value := t.getValue(c, i)
		if isCellNumber(value) {
			return true, false
		}
		hasOnlyBooleans = hasOnlyBooleans && (value == "" || negatedBooleans[value] != "")
	}
	return false, hasOnlyBooleans
}
