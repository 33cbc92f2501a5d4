package infer_test

import (
	"cmp"
	"go/ast"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// The declarations that the comments of the tests are attached to. Each declares Get.
const (
	plainFunc   = "func Get(xs, ys []int, n, m int, p *int, f func()) int { return xs[n+1] + ys[0] + *p/m }"
	indexFunc   = "func Get(xs []int, i int) int { return xs[i] }"
	guardedFunc = `func Get(xs []int, n int) int { if n%7 == 0 { panic("unlucky count") }; return xs[n+1] }`
	errorFunc   = "func Get(xs []int, n int) (int, error) { return xs[n+1], nil }"
	stackMethod = "func (s *Stack) Get() int { return s.items[len(s.items)-1] }\ntype Stack struct{ items []int }"
	ringMethod  = "func (r *Ring) Get() int { return r.items[r.head] }\ntype Ring struct{ items []int; head int }"
	otherDecls  = "\nfunc Other() {}\nconst Limit = 64\n"
)

func analyzeComment(t *testing.T, comment, declaration string) *b.Func {
	t.Helper()
	return findFunc(t, analyzePackage(t, "// "+strings.ReplaceAll(comment, "\n", "\n// ")+"\n"+declaration+otherDecls), "Get")
}

// describeExpectedPanics lists the conditions under which every panic of f is
// expected, and in quotes the messages of those that are expected for any input.
func describeExpectedPanics(f *b.Func) string {
	var parts []string
	for _, statement := range infer.ParseDocContract(f).Statements {
		for _, expected := range infer.ExpectPanics(f, statement) {
			for _, c := range expected.When {
				parts = append(parts, c.Format(listInputNames(f)))
			}
			for _, pattern := range expected.Patterns {
				if expected.When == nil {
					parts = append(parts, "'"+pattern.Message+"'")
				}
			}
		}
	}
	return strings.Join(slices.Compact(parts), "; ")
}

func TestExpectedPanics(t *testing.T) {
	tests := []struct{ comment, declaration, expected string }{
		// No contract.
		{comment: "Get is panic-free."},
		{comment: "Get never panics, even for an empty list."},
		{comment: "Get does not panic if n is negative."},
		{comment: "Get won't panic on a nil p."},
		{comment: "Get cannot panic."},
		{comment: "Get no longer panics when xs is empty."},
		{comment: "Get used to panic on an empty xs."},
		{comment: "Get returns 0 instead of panicking if n is out of range."},
		{comment: "Get returns 0 rather than causing a panic."},
		{comment: "Get recovers from panics."},
		{comment: "Get recovers from panics in f and returns 0."},
		{comment: "Get logs errors and panics."},
		{comment: "Get calls f, and returns -1 if it panics."},
		{comment: "If f panics, Get returns 0."},
		{comment: "Get reports whether f panics."},
		{comment: "Unlike Other, which panics if n is negative, Get accepts any n."},
		{comment: "Get is like Other, except that Other panics on an empty list."},
		{comment: "Get returns a function that panics if n is zero."},
		{comment: "The returned function panics if it is called twice."},
		{comment: "Get is safe to call on a nil p: no panic occurs."},
		{comment: "Get checks the bounds to avoid a panic."},
		{comment: "Get replaces the control characters that a panic's message could send to a terminal."},
		{comment: "Get tells failures apart. A panic is known by its innermost line."},
		{comment: "Get formats the value passed to panic."},
		{comment: "Get counts panics for each index."},
		{comment: "f must not panic."},
		{comment: "Get panics if f panics."},
		{comment: "Get panics if it is called concurrently."},
		{comment: "Get must be fast for small tables."},
		{comment: "Get must handle an empty list and a nil p."},
		{comment: "Get must not panic for an index that is out of range."},
		{comment: "The result must be at least 1."},
		{comment: "The returned slice must not be modified."},
		{comment: "Get returns a size. It must be positive."},
		{comment: "Implementations must check the index."},
		{comment: "The caller must release the result when it is small."},
		{comment: "This should be faster for short input."},
		{comment: "Get reports whether the list should be treated as empty."},
		{comment: "n must be positive, or Get returns 0."},
		{comment: "n must be less than m; otherwise it is ignored."},
		{comment: "Get requires O(n) space for a list of size n."},
		{comment: "Get assumes nothing about the length of xs."},
		{comment: "Get is used like this:\n\n\tif Get(xs) < 0 {\n\t\tpanic(\"empty\") // Get panics if xs is empty\n\t}"},
		{comment: "Get has these properties:\n  - it never panics\n  - it must be fast for small n"},
		{comment: "Get gets.\n\n# Panics\n\nNone."},
		{comment: "Get gets.\n\nDeprecated: use Other, which panics if xs is empty."},
		{comment: "Get gets.\n\nDeprecated: callers must use Other for small lists."},
		{comment: "Get gets. TODO: we should panic if n is negative."},
		{comment: "Calling Other with a negative n panics."},
		{comment: "The buffer must be large enough.", declaration: errorFunc},
		{comment: "The data should be escaped so that it is valid."},
		{comment: "The index must be unique."},
		{comment: "Get is guaranteed not to panic."},
		{comment: "Get doesn't ever panic on short input."},
		{comment: "Get is a non-panicking variant of Other."},
		{comment: "Before v2, Get panics if xs is empty."},
		{comment: "Panics are recovered."},
		{comment: "Panics from f are propagated to the caller."},
		{comment: "Nothing in Get panics."},
		{comment: "Get neither blocks nor panics."},
		{comment: "Get never blocks or panics."},
		{comment: "Get skips warnings, errors, and panics in the log."},
		{comment: "Indexing xs directly panics when it is empty; Get returns 0."},
		{comment: "Other is faster. It panics if xs is empty."},
		{comment: "Get checks that n must be positive."},
		{comment: "Get guarantees that the list is not empty."},
		{comment: "BUG(me): Get panics if xs is empty."},
		{comment: "The caller does not have to check the index."},
		{comment: "Get returns the absolute value of n, which cannot be negative."},
		{comment: "The result cannot be negative."},
		{comment: "Do not call Other with an empty xs."},
		{comment: "f should return 0 if the element is less than n."},
		{comment: "Get must be called during initialization."},
		{comment: "If xs is empty, it should return 0."},
		{comment: "Get panics if the system runs out of entropy."},
		{comment: "Get may panic in debug builds."},
		{comment: "Get panics on unsupported platforms."},
		{comment: "Get expects untrusted data of any size."},
		{comment: "If f is set, it must be fast for a small list."},

		// A condition that a generator can evaluate.
		{comment: "Get panics if n is negative.", expected: "n < 0"},
		{comment: "Get returns the element at an index. It panics if p is nil.", expected: "p == nil"},
		{comment: "Get returns the element at an index, and panics when m == 0.", expected: "m == 0"},
		{comment: "If n <= 0, Get will panic.", expected: "n <= 0"},
		{comment: "If xs is empty it panics.", expected: "len(xs) <= 0"},
		{comment: "Get panics if n or m is negative.", expected: "n < 0; m < 0"},
		{comment: "Get panics if n is negative or greater than len(xs).", expected: "n < 0; n > len(xs)"},
		{comment: "Get panics if n < 0 || n >= Limit.", expected: "n < 0; n >= 64"},
		{comment: "Get panics unless n is from 1 to 65536.", expected: "n < 1; n > 65536"},
		{comment: "Get panics if n is not in [0, len(xs)).", expected: "n < 0; n >= len(xs)"},
		{comment: "Get panics if xs has fewer than two elements.", expected: "len(xs) < 2"},
		{comment: "Get panics if xs and ys have different lengths.", expected: "len(xs) != len(ys)"},
		{comment: "Get panics with [Limit] if m is zero.", expected: "m == 0"},
		{comment: "Get panics if n is negative, like make.", expected: "n < 0"},
		{comment: "Get panics if n is negative, xs is empty, or p is nil.", expected: "n < 0; len(xs) <= 0; p == nil"},
		{comment: "Panics if xs is empty.", expected: "len(xs) <= 0"},
		{comment: "Note that Get panics if p is nil.", expected: "p == nil"},
		{comment: "It is a programming error to pass a nil p; Get panics in that case.", expected: "p == nil"},
		{comment: "It is an error to call Get with a negative n, and it will panic.", expected: "n < 0"},
		{comment: "Warning: this function will panic if xs is empty!", expected: "len(xs) <= 0"},
		{comment: "Do not call Get with an empty xs.", expected: "len(xs) <= 0"},
		{comment: "Callers must pass a non-empty xs.", expected: "len(xs) <= 0"},
		{comment: "n cannot be negative.", expected: "n < 0"},
		{comment: "The caller guarantees that xs is not empty.", expected: "len(xs) <= 0"},
		{comment: "Get panics on a negative n.", expected: "n < 0"},
		{comment: "If m == 0, a division-by-zero run-time panic occurs.", expected: "m == 0"},
		{comment: "A negative n causes a panic.", expected: "n < 0"},
		{comment: "Unlike Other, Get panics if xs is empty.", expected: "len(xs) <= 0"},
		{comment: "Get is like Other but panics if n is negative.", expected: "n < 0"},
		{comment: "Get never fails for a nil p, but it panics if n is negative.", expected: "n < 0"},
		{comment: "Get panics if n is negative; it does not panic if xs is empty.", expected: "n < 0"},
		{comment: "Get panics if:\n  - n is negative\n  - p is nil", expected: "n < 0; p == nil"},
		{comment: "Get panics in the following cases:\n\n  1. xs is empty.\n  2. m is zero.", expected: "len(xs) <= 0; m == 0"},
		{comment: "Get gets.\n\nDeprecated: Get panics if p is nil. Use Other.", expected: "p == nil"},
		{comment: "n must be positive; otherwise Get panics.", declaration: errorFunc, expected: "n <= 0"},
		{comment: "n must be positive. Get panics otherwise.", declaration: errorFunc, expected: "n <= 0"},
		{comment: "n must be positive, or Get panics.", declaration: errorFunc, expected: "n <= 0"},
		{comment: "Unless xs is empty, it must have at least four elements.", expected: "len(xs) < 4"},
		{comment: "If n is not zero, it must be less than m.", expected: "n >= m"},
		{comment: "xs must not be empty.", expected: "len(xs) <= 0"},
		{comment: "p must be non-nil and m must not be zero.", expected: "p == nil; m == 0"},
		{comment: "xs must be at least 4 bytes long.", expected: "len(xs) < 4"},
		{comment: "xs and ys must have the same length.", expected: "len(xs) != len(ys)"},
		{comment: "The caller must ensure that n < len(xs).", expected: "n >= len(xs)"},
		{comment: "Get assumes that xs is non-empty.", expected: "len(xs) <= 0"},
		{comment: "Get gets.\n\nPrecondition: 0 <= n < len(xs).", expected: "n < 0; n >= len(xs)"},
		{comment: "The behavior is undefined if n is negative.", expected: "n < 0"},
		{comment: "Get panics if i is out of range.", declaration: indexFunc, expected: "i < 0; i >= len(xs)"},
		{comment: "The index must be in range.", declaration: indexFunc, expected: "i < 0; i >= len(xs)"},
		{comment: "It panics if the slice is empty.", declaration: indexFunc, expected: "len(xs) <= 0"},
		{comment: "The stack must not be nil.", declaration: stackMethod, expected: "s == nil"},
		{comment: "Get panics if i >= len(xs).", declaration: indexFunc, expected: "i < 0; i >= len(xs)"},
		{comment: "s must not be empty.", declaration: stackMethod, expected: "len(s.items) <= 0"},
		{comment: "Get panics if the stack is empty.", declaration: stackMethod, expected: "len(s.items) <= 0"},
		{comment: "Calling Get on an empty stack panics.", declaration: stackMethod, expected: "len(s.items) <= 0"},
		{comment: "The stack must not be empty.", declaration: stackMethod, expected: "len(s.items) <= 0"},

		// A condition that only tells the kind of panic.
		{comment: "Get panics if n is out of range.", expected: "'out of range'"},
		{comment: "If the buffer is too small, Get will panic.", expected: "'out of range'"},
		{comment: "The buffer must be large enough.", expected: "'out of range'"},
		{comment: "Each element of xs must be a valid index.", expected: "'out of range'"},
		{comment: "Get panics if n is negative or if the table is uninitialized.", expected: "n < 0; 'nil pointer dereference'"},
		{comment: "Get panics if r is empty.", declaration: ringMethod, expected: "'out of range'; 'by zero'; 'nil pointer dereference'"},
		{comment: "Get panics if n is a multiple of seven.", declaration: guardedFunc, expected: "'unlucky count'"},
		{comment: "Division by zero leads to a panic.", declaration: guardedFunc, expected: "'unlucky count'; 'by zero'"},
		{comment: "Get panics if the count is negative.", expected: "'out of range'"},
		{comment: "Get panics if the stack is not empty.", declaration: stackMethod, expected: "'out of range'; 'by zero'; 'nil pointer dereference'"},
		{comment: "Get of an unknown key panics.", expected: "''"},
		{comment: "Get panics on Tuesdays.", expected: "''"},
	}
	for _, test := range tests {
		f := analyzeComment(t, test.comment, cmp.Or(test.declaration, plainFunc))
		if actual := describeExpectedPanics(f); actual != test.expected {
			t.Errorf("%q: expected panics are %q, expected %q", test.comment, actual, test.expected)
		}
	}
}

func TestRequiredComparisons(t *testing.T) {
	const declaration = "func Get(n, m int, p float64, list []byte, small byte) {}"
	for comment, expected := range map[string]string{
		"Get works. n must be positive.":                       "n > 0",
		"Both n and m must be\nnon-negative integers.":         "n >= 0; m >= 0",
		"The `n` argument should not be negative.":             "n >= 0",
		"p must be between 0 and 1.":                           "p >= 0.0; p <= 1.0",
		"p has to lie in the interval (0, 0.5].":               "p > 0.0; p <= 0.5",
		"n must be in [-3, len(list)).":                        "n >= -3; n < len(list)",
		"n must be in the range 1..12":                         "n >= 1; n <= 12",
		"n must be at least 2 and at most 36.":                 "n >= 2; n <= 36",
		"n must be between 2 and 62, inclusive.":               "n >= 2; n <= 62",
		"n must be less than or equal to m.":                   "n <= m",
		"The low part of n should be below the low part of m.": "n < m",
		"n must be below m and p must be > 0.":                 "n < m; p > 0.0",
		"n must be even and must not exceed Limit.":            "n <= 64",
		"The length of list must be at least n.":               "len(list) >= n",
		"Get takes n, which must be positive.":                 "n > 0",

		"Given n, the result must be positive.":   "",
		"n must be at most 5 minutes.":            "",
		"n must be less than 2^31.":               "",
		"n must be at most 1,000.":                "",
		"n must be at most 0x7f.":                 "",
		"n must be below m - 1.":                  "",
		"n must not be between 1 and 5.":          "",
		"n must be greater than the last one.":    "",
		"n must be positive or -1.":               "",
		"If list is empty, n must be negative.":   "",
		"Each element of list must be non-empty.": "",
		"small must be below 300.":                "",
	} {
		f := analyzeComment(t, comment, declaration)
		var actual []string
		for _, statement := range infer.ParseDocContract(f).Statements {
			for _, violation := range statement.Violations {
				if c, ok := infer.FindRequiredComparison(f, f.Summary, statement, violation); ok {
					actual = append(actual, c.Format(listInputNames(f)))
				}
			}
		}
		if actual := strings.Join(actual, "; "); actual != expected {
			t.Errorf("%q requires %q, expected %q", comment, actual, expected)
		}
	}
}

func TestDocumentedCallOrder(t *testing.T) {
	for comment, expected := range map[string]bool{
		"Get must only be called after Other.":       true,
		"It should be called at most once.":          true,
		"Get must not be called after Close.":        true,
		"Get must not be called concurrently.":       false,
		"f will only be called for each entry once.": false,
		"Other must not be called after this.":       false,
	} {
		if actual := infer.ParseDocContract(analyzeComment(t, comment, plainFunc)).CallOrder != nil; actual != expected {
			t.Errorf("%q limits the call order: %v, expected %v", comment, actual, expected)
		}
	}
}

func TestExpectedPanicsByName(t *testing.T) {
	for declaration, expected := range map[string]string{
		"func MustParse(s string) {}":                       "must-function",
		"func ParseOrPanic(s string) {}":                    "must-function",
		"func Mustache(s string) {}":                        "",
		"func Div(x, y int) int { return x / y }":           "division-function",
		"func Div(x, y int) (int, error) { return 0, nil }": "",
		"func Remove(x, y int) int { return x / y }":        "",
	} {
		actual := ""
		for _, panics := range infer.ExpectPanicsByName(analyzePackage(t, declaration).Funcs[0]) {
			actual = panics.Rule.Name
		}
		if actual != expected {
			t.Errorf("%s: rule is %q, expected %q", declaration, actual, expected)
		}
	}
}

// The parser must return for any text, and quote only text that is on one line.
func TestArbitraryComments(t *testing.T) {
	words := strings.Split("Get|It|panics|will panic|a panic occurs|causes a panic|if|If|unless|when|must|must not|must be|should have|cannot be|"+
		"assumes that|The caller|ensure that|Do not pass|n|m|xs|p|len(xs)|is|are|isn't|not|negative|positive|empty|nil|zero|a|the|and|or|but|"+
		"otherwise|which|of|between|in|[0,|12)|0|-1|<|<=|==|&&|at least|bytes|out of range|same length|may be|returns|behavior is undefined|"+
		",|.|;|:|(|)|é|≥|\n|\n\n|\n  - |\n\t", "|")
	f := analyzeComment(t, "Get gets.", plainFunc)
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var text strings.Builder
		for range 1 + random.IntN(14) {
			word := words[random.IntN(len(words))]
			if !strings.Contains(",.;:", word) {
				text.WriteString(" ")
			}
			text.WriteString(word)
		}
		f.Doc = text.String()
		f.Decl.Doc = &ast.CommentGroup{List: []*ast.Comment{{Text: "/*" + f.Doc + "*/"}}}
		for _, statement := range infer.ParseDocContract(f).Statements {
			infer.ExpectPanics(f, statement)
			if statement.Text == "" || strings.Contains(statement.Text, "\n") {
				t.Fatalf("%q is quoted as %q", f.Doc, statement.Text)
			}
		}
	}
}
