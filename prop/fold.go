package prop

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/randgen/randgen/prop/engine"
)

// Printed code keeps its numbers and strings marked, so that lines which
// differ only by counting can be folded into a loop.

// maxShown returns how many elements or statements are printed that fold into no loop.
func (r *reproducer) maxShown() int {
	if r.unabridged {
		return maxElements
	}
	return 50
}

// compileLazily defers a regular expression that only reports need, since every worker would pay for it at its start.
func compileLazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// mark wraps a literal with its type, and its width if that is a number's.
func mark(literal, typ string, width int) string {
	return "\x00" + strconv.Itoa(width) + "\x01" + typ + "\x01" + literal + "\x00"
}

func parseMark(marked string) (literal, typ string, width int) {
	parts := strings.SplitN(marked, "\x01", 3)
	if len(parts) < 3 {
		return marked, "", 0
	}
	width, _ = strconv.Atoi(parts[0])
	return parts[2], parts[1], width
}

// unmark returns code as it is printed.
func unmark(code string) string {
	return dropMarks.Replace(zeroFields().ReplaceAllString(bareLiterals(code), "$2"))
}

func bareLiterals(code string) string {
	parts := strings.Split(code, "\x00")
	for i := 1; i < len(parts); i += 2 {
		parts[i], _, _ = parseMark(parts[i])
	}
	return strings.Join(parts, "")
}

// fieldMark goes before a field of a struct, which is left out in the end if it is zero.
const fieldMark = "\x03"

// markExactCapacity marks a slice that had no spare capacity, which matters only to a read past its end.
func markExactCapacity(code string) string { return "\x04" + code + "\x05" }

var (
	zeroFields = compileLazily(`(?:, )?(\x03[^:]+: 0, )*\x03[^:]+: 0(})|(?:\x03[^:]+: 0, )+`)
	dropMarks  = strings.NewReplacer(fieldMark, "", "\x04", "", "\x05", "")
	keepExact  = strings.NewReplacer("\x04", "slices.Clip(", "\x05", ")")
)

// isAdvancedBy reports whether a marked literal is the first one advanced by i.
func isAdvancedBy(first, later string, i int) bool {
	a, typ, width := parseMark(first)
	b, laterType, _ := parseMark(later)
	if typ != laterType {
		return false
	}
	if width == 0 {
		stem, ok := strings.CutSuffix(a, `0"`)
		if !ok || b != stem+strconv.Itoa(i)+`"` {
			return false
		}
		_, err := strconv.Unquote(stem + `"`) // the digit may be part of an escape
		return err == nil
	}
	x, okA := parseBits(a)
	y, okB := parseBits(b)
	return okA && okB && (x+uint64(i)-y)&(math.MaxUint64>>(64-width)) == 0
}

func parseBits(literal string) (uint64, bool) {
	digits, negative := strings.CutPrefix(literal, "-")
	n, err := strconv.ParseUint(digits, 10, 64)
	if negative {
		n = -n
	}
	return n, err == nil
}

// formatCounter returns a marked literal, advanced by the loop variable.
func formatCounter(marked string) string {
	literal, typ, width := parseMark(marked)
	convert := func(code, from string) string {
		if typ == from {
			return code
		}
		return typ + "(" + code + ")"
	}
	switch {
	case width == 0:
		return convert(strings.TrimPrefix(strings.TrimSuffix(literal, `0"`)+`"+strconv.Itoa(i)`, `""+`), "string")
	case literal == "0":
		return convert("i", "int")
	}
	return literal + "+" + convert("i", "int")
}

// A loop is code that is repeated, perhaps counting in i.
type loop struct {
	code     string
	count    int
	counting bool
	stride   int // of i
}

func (l loop) formatStatement(format string) string {
	code := fmt.Sprintf(format, l.code)
	switch {
	case l.count == 1:
		return code
	case l.counting && l.stride > 1:
		return fmt.Sprintf("for i := 0; i < %d; i += %d {\n%s\n}", l.count*l.stride, l.stride, engine.Indent(code, "\t"))
	case l.counting:
		return fmt.Sprintf("for i := range %d {\n%s\n}", l.count, engine.Indent(code, "\t"))
	}
	return fmt.Sprintf("for range %d {\n%s\n}", l.count, engine.Indent(code, "\t"))
}

// fold gathers repeated lines into loops.
func fold(lines []string) (loops []loop) {
	for len(lines) > 0 {
		l := firstLoop(lines, 1)
		if l.count == 1 {
			l = firstLoop(lines, spreadStride)
		}
		if l.count < 4 {
			l = loop{code: lines[0], count: 1}
		}
		loops, lines = append(loops, l), lines[l.count:]
	}
	return loops
}

func firstLoop(lines []string, stride int) loop {
	first := strings.Split(lines[0], "\x00")
	counting := make([]bool, len(first))
	follows := func(i int) bool {
		parts := strings.Split(lines[i], "\x00")
		if len(parts) != len(first) {
			return false
		}
		for j, part := range parts {
			if i == 1 {
				counting[j] = j%2 == 1 && part != first[j]
			}
			if counting[j] && !isAdvancedBy(first[j], part, i*stride) || !counting[j] && part != first[j] {
				return false
			}
		}
		return true
	}
	l := loop{count: 1, stride: stride}
	for l.count < len(lines) && follows(l.count) {
		l.count++
	}
	for j, part := range first {
		if counting[j] {
			part, l.counting = formatCounter(part), true
		} else if j%2 == 1 {
			part, _, _ = parseMark(part)
		}
		l.code += part
	}
	return l
}

// abridge drops the elements beyond maxShown. The replay command still gives it all.
func (r *reproducer) abridge(codes []string) []string {
	maxShown := r.maxShown()
	if len(codes) <= maxShown {
		return codes
	}
	codes[maxShown-1] += fmt.Sprintf(" /* and %d more */", len(codes)-maxShown)
	return codes[:maxShown]
}
