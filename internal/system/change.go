package system

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// A change is one follow-up of a relation. It applies to any subset of the rows, so that an input can be shrunk under it.
type change struct {
	*relation
	// orderSeed decides a permutation; zero reverses.
	orderSeed uint64
	// rowIndex is the row that is copied or removed, and insertIndex the row before which a copy goes.
	rowIndex, insertIndex int
	// k is the amount, or nil.
	k *decimal
}

// drawChange returns the follow-up with a number from 0. The first two take the extremes, where a dependence on position or size shows most.
func (r *relation) drawChange(number int, random *rand.Rand) *change {
	rowCount := len(r.table.rows)
	c := &change{relation: r, rowIndex: random.IntN(rowCount), insertIndex: random.IntN(rowCount + 1)}
	switch number {
	case 0:
		c.rowIndex, c.insertIndex = 0, rowCount
	case 1:
		c.rowIndex, c.insertIndex = rowCount-1, 0
	}
	if number > 0 && r.kind == boundaries.Permute {
		c.orderSeed = random.Uint64() | 1
	}
	drawAmount := func(least, most int) *decimal {
		if number > 0 {
			most = least + random.IntN(most-least+1)
		}
		return parseDecimal(strconv.Itoa(most))
	}
	switch {
	case r.amount != "":
		c.k = parseDecimal(r.amount)
	case r.kind == boundaries.Add:
		c.k = drawAmount(1, 100)
	case r.kind == boundaries.Multiply:
		c.k = drawAmount(2, 9)
	case r.usesAmount():
		if _, value := r.table.getValue(r.columns[0], c.rowIndex); value != "" {
			c.k = parseDecimal(value)
		}
	}
	return c
}

// replaceAmount returns c as it would be if its relation had the clause "by amount".
func (c change) replaceAmount(amount int) *change {
	c.relation = new(*c.relation)
	c.amount = strconv.Itoa(amount)
	c.k = parseDecimal(c.amount)
	return &c
}

// countChanges returns how many of its follow-ups can differ, if that is below limit.
func (r *relation) countChanges(limit int) int {
	if r.kind == boundaries.Invert || r.amount != "" && !r.changesRowCount() {
		return 1
	}
	return limit
}

// apply returns the follow-up of the rows at indexes, which are ascending. It reports false if the change does not apply, or changes nothing.
func (c *change) apply(indexes []int) (_ []string, ok bool) {
	original := c.table.listRows(indexes)
	if c.changesRowCount() {
		return c.changeRowCount(indexes, original)
	}
	rows := make([]string, len(indexes))
	var sources []int
	if c.k == nil && !c.negates {
		sources = c.reorder(indexes)
	}
	for i, index := range indexes {
		switch {
		case sources == nil:
			rows[i] = c.replaceCells(index, c.computeCell)
		case c.columns == nil:
			rows[i] = c.table.rows[sources[i]].text
		default:
			rows[i] = c.replaceCells(index, func(col *column, _ int) (span, string) {
				return col.spans[index], col.spans[sources[i]].in(c.table.rows[sources[i]].text)
			})
		}
	}
	return rows, !slices.Equal(rows, original)
}

// reorder returns the indexes in the order of the permutation. Any two keep their order in every subset.
func (c *change) reorder(indexes []int) []int {
	ordered := slices.Clone(indexes)
	if c.orderSeed == 0 {
		slices.Reverse(ordered)
		return ordered
	}
	ranks := rand.New(rand.NewPCG(c.orderSeed, 0)).Perm(len(c.table.rows))
	slices.SortFunc(ordered, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	return ordered
}

func (c *change) changeRowCount(indexes []int, rows []string) (_ []string, ok bool) {
	position, hasRow := slices.BinarySearch(indexes, c.rowIndex)
	if !hasRow || c.usesAmount() && c.k == nil {
		return nil, false
	}
	if c.kind == boundaries.Exclude && !c.isMirrored() {
		// The output for no rows is mostly a convention, and none can be divided by zero.
		ok = len(rows) > 1 && (c.outcome != boundaries.Scales || c.k.digits.Sign() != 0)
		return slices.Delete(rows, position, position+1), ok
	}
	inserted := rows[position]
	if c.amount != "" {
		inserted = c.replaceCells(c.rowIndex, c.computeCell)
	}
	position, _ = slices.BinarySearch(indexes, c.insertIndex)
	return slices.Insert(rows, position, inserted), c.amount == "" || c.columns[0].spans[c.rowIndex] != span{}
}

// isMirrored reports whether the follow-up stands for the original. To exclude a duplicate is to include it, read backwards.
func (r *relation) isMirrored() bool {
	return r.kind == boundaries.Exclude && r.outcome == boundaries.Unchanged
}

// replaceCells returns the text of a row, with the replacement that getReplacement gives for each column.
func (c *change) replaceCells(rowIndex int, getReplacement func(col *column, rowIndex int) (span, string)) string {
	text := c.table.rows[rowIndex].text
	var changed strings.Builder
	copied := int32(0)
	columns := slices.Clone(c.columns) // the members of JSON objects may have any order
	slices.SortFunc(columns, func(a, b *column) int { return cmp.Compare(a.spans[rowIndex].start, b.spans[rowIndex].start) })
	for _, col := range columns {
		if old, replacement := getReplacement(col, rowIndex); old.start >= copied {
			changed.WriteString(text[copied:old.start])
			changed.WriteString(replacement)
			copied = old.end
		}
	}
	return changed.String() + text[copied:]
}

// computeCell returns the span of a cell's value, and its value in the follow-up.
func (c *change) computeCell(col *column, rowIndex int) (span, string) {
	old, text := c.table.getValue(col, rowIndex)
	if text == "" && c.kind == boundaries.Include {
		old, text = col.spans[rowIndex], "0"
	} else if text == "" || col.decimalMark == "" {
		return old, negatedBooleans[text]
	}
	original, value := parseDecimal(text), c.k
	switch c.kind {
	case boundaries.Add:
		value = original.add(c.k)
	case boundaries.Multiply:
		value = original.multiply(c.k)
	case boundaries.Invert:
		value = original.negate()
	}
	replacement := value.format(col.decimalMark, original.placeCount)
	isQuoted := strings.HasSuffix(c.table.rows[rowIndex].text[:old.start], `"`)
	if c.table.delimiter == ',' && strings.Contains(replacement, ",") && !isQuoted {
		replacement = `"` + replacement + `"`
	}
	return old, replacement
}

// describe says what the follow-up differs in.
func (c *change) describe() string {
	target := "the rows"
	if c.columns != nil && c.columns[0].name != allRows {
		var names []string
		for _, col := range c.columns {
			names = append(names, strconv.Quote(col.name))
		}
		target = strings.Join(names, ", ")
	}
	amount, line := "", c.table.rows[c.rowIndex].line
	if c.k != nil {
		amount = "k = " + c.k.format(".", 0)
	}
	switch {
	case c.kind == boundaries.Add:
		return fmt.Sprintf("added %s to %s", amount, target)
	case c.kind == boundaries.Multiply:
		return fmt.Sprintf("multiplied %s by %s", target, amount)
	case c.isMirrored():
		return fmt.Sprintf("removed a duplicate of line %d", line)
	case c.kind == boundaries.Exclude:
		return strings.TrimSuffix(fmt.Sprintf("removed line %d, %s", line, amount), ", ")
	case c.kind == boundaries.Include:
		return strings.TrimSuffix(fmt.Sprintf("inserted a copy of line %d, %s", line, amount), ", ")
	case c.negates:
		return "negated " + target
	case c.orderSeed == 0:
		return "reversed " + target
	}
	return "shuffled " + target
}
