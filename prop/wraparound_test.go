package prop_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/randgen/randgen/prop"
)

func TestVerifyNumbers(t *testing.T) {
	// convertNumber returns a parser of "n=NUMBER" whose result is what convert makes of the number.
	convertNumber := func(convert func(int64) any) func(string) (any, error) {
		return func(text string) (any, error) {
			n, err := strconv.ParseInt(strings.TrimPrefix(text, "n="), 10, 64)
			return convert(n), err
		}
	}
	for _, test := range []struct {
		name     string
		convert  func(int64) any
		expected string // in the error
	}{
		{"exact", func(n int64) any { return n }, ""},
		{"saturating", func(n int64) any { return min(n, 255) }, ""},
		{"ignored", func(int64) any { return 0 }, ""},
		{"periodic", func(n int64) any { return n % 8 }, ""},
		{"sentinel", func(n int64) any {
			if n > 1000 {
				return -1
			}
			return n
		}, ""},
		{"narrowed", func(n int64) any { return uint16(n) }, `"n=65543" is accepted, with the same result as "n=7"`},
		{"scaled", func(n int64) any { return n * 1000 }, "by 2^62"},
		{"negative", func(n int64) any { return n * 3 }, "overflows to -"},
	} {
		err := prop.VerifyNumbers("n=7", convertNumber(test.convert))
		if (err == nil) != (test.expected == "") || err != nil && !strings.Contains(err.Error(), test.expected) {
			t.Errorf("%s: VerifyNumbers returned %v, expected %q", test.name, err, test.expected)
		}
	}
}
