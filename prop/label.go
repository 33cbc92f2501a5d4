package prop

import (
	"fmt"
	"strings"
	"text/scanner"
)

// narrowBoundary is told that the last aim has chosen the value at index among valueCount, so that the report names only its condition. r may be nil.
func (r *reproducer) narrowBoundary(index, valueCount int) {
	if r == nil || len(r.boundaries) == 0 {
		return
	}
	if condition, ok := selectCondition(r.boundaries[0], index, valueCount); ok && condition == "" {
		r.boundaries = r.boundaries[1:]
	} else if ok {
		r.boundaries = putFirst(r.boundaries[1:], condition)
	}
}

// selectCondition returns the condition of a label for the value at index, or "" if the label has left it out.
// It reports false unless the label has one condition for each of valueCount values.
func selectCondition(label string, index, valueCount int) (condition string, ok bool) {
	conditions, hiddenCount := splitLabel(label), 0
	if _, err := fmt.Sscanf(conditions[len(conditions)-1], "and %d more", &hiddenCount); err == nil {
		conditions = conditions[:len(conditions)-1]
	}
	if ok = len(conditions)+hiddenCount == valueCount; !ok || index >= len(conditions) {
		return "", ok
	}
	for _, later := range conditions[index:] { // the last of those in one function names it
		if _, function, found := strings.CutLast(later, " in "); found && !strings.ContainsAny(function, "\"'`") {
			return strings.TrimSuffix(conditions[index], " in "+function) + " in " + function, true
		}
	}
	return conditions[index], true
}

// splitLabel splits a label at the commas outside literals and brackets.
func splitLabel(label string) (conditions []string) {
	var lexer scanner.Scanner
	lexer.Init(strings.NewReader(label))
	lexer.Error = func(*scanner.Scanner, string) {}
	start, depth := 0, 0
	for token := lexer.Scan(); token != scanner.EOF; token = lexer.Scan() {
		switch {
		case strings.ContainsRune("([{", token):
			depth++
		case strings.ContainsRune(")]}", token):
			depth--
		case token == ',' && depth == 0:
			conditions = append(conditions, strings.TrimSpace(label[start:lexer.Offset]))
			start = lexer.Offset + 1
		}
	}
	return append(conditions, strings.TrimSpace(label[start:]))
}
