// Package wording inflects the words of messages, pages and generated names.
package wording

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plural returns a regular noun in the form that follows n.
func Plural(n int, noun string) string {
	if n == 1 {
		return noun
	} else if stem, ok := strings.CutSuffix(noun, "ry"); ok {
		return stem + "ries"
	}
	return noun + "s"
}

// Percent rounds down, so that only all is "100%".
func Percent(part, whole int) string { return fmt.Sprintf("%d%%", 100*part/max(whole, 1)) }

// UpperFirst returns name with its first letter in upper case.
func UpperFirst(name string) string {
	r, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(r)) + name[size:]
}
