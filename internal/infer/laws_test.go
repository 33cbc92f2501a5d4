package infer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	mapSource = `
type Map struct{ entries map[string]int }
func NewMap() *Map { return &Map{map[string]int{}} }
// Put stores a value.
func (m *Map) Put(key string, value int) { m.entries[key] = value }
func (m *Map) Get(key string) (int, bool) { value, ok := m.entries[key]; return value, ok }`
	setSource = `
type Set struct{ members map[int]bool }
func (s *Set) Add(n int) { s.members[n] = true }
func (s *Set) Has(n int) bool { return s.members[n] }`
	queueSource = `
// A Queue holds items.
type Queue struct{ items []int }
func (q *Queue) Push(item int) { q.items = append(q.items, item) }
func (q *Queue) Pop() int { item := q.items[0]; q.items = q.items[1:]; return item }
func (q *Queue) Len() int { return len(q.items) }`
	codecSource = `import "strconv"
// Encode returns digits.
func Encode(n uint32) string { return strconv.FormatUint(uint64(n), 10) }
// Decode reads digits.
func Decode(text string) (uint32, error) { n, err := strconv.ParseUint(text, 10, 32); return uint32(n), err }`
	pointSource = `import "fmt"
type Point struct{ X, Y int }
func (p Point) String() string { return fmt.Sprintf("%d,%d", p.X, p.Y) }
func ParsePoint(text string) (p Point, err error) { _, err = fmt.Sscanf(text, "%d,%d", &p.X, &p.Y); return p, err }`
	pairSource = `
type Pair struct{ A, B byte }
func Marshal(p Pair) []byte { return []byte{p.A, p.B} }
func Unmarshal(data []byte) Pair { return Pair{data[0], data[1]} }`
	streamSource = `import "io"
type Writer struct{ out io.Writer }
// NewWriter frames data.
func NewWriter(out io.Writer) *Writer { return &Writer{out} }
func (w *Writer) Write(data []byte) (int, error) { return w.out.Write(data) }
type Reader struct{ in io.Reader }
func NewReader(in io.Reader) *Reader { return &Reader{in} }
func (r *Reader) Read(data []byte) (int, error) { return r.in.Read(data) }`
	referenceSource = `import (_ "math/rand"; _ "os")
func Double(n int) int { return n << 1 }
func doubleSlow(n int) int { return n + n }`
	orderSource = `
// Less orders numbers.
func Less(a, b float64) bool { return a < b }`
	aliasSource = `
type Int struct{ n int }
// Add adds.
func (z *Int) Add(x, y *Int) *Int { z.n = x.n + y.n; return z }`
	invariantSource = `import "errors"
type Span struct{ low, high int }
func NewSpan() *Span { return &Span{} }
func (s *Span) Extend(to int) { if to > s.high { s.high = to } }
func (s *Span) validate() error { if s.low > s.high { return errors.New("empty") }; return nil }`
	valueSource = `
type Money struct{ cents int }
func (m *Money) Use(cents int) { m.cents += cents }
`
)

// A lawRuleTest has two sources, each a base with some replacements: one that its rule matches, and a lookalike that it must not match.
type lawRuleTest struct {
	rule, base       string
	match, lookalike lawVariant
}

// A lawVariant is the pairs of old and new text that change a base, and what the rules then infer.
type lawVariant struct {
	expected     string
	replacements []string
}

func gives(expected string, replacements ...string) lawVariant {
	return lawVariant{expected, replacements}
}

var lawRuleTests = []lawRuleTest{
	{"map-model", mapSource, gives("container map"), gives("", "Map", "Grid")},
	{"map-model", mapSource, gives("container map", "string", "int"), gives("", "string", "int", "key", "index")},
	{"set-model", setSource, gives("container set"), gives("", "Set", "Filter")},
	{"key-equivalence", mapSource,
		gives("container rejected", "stores a value", "ignores case"), gives("container map", "stores a value", "never normalizes keys")},
	{"key-equivalence", setSource,
		gives("container rejected", "]bool", "]int", " = true", "++", "s.members[n] }", "s.members[n] > 0 }"), gives("container set")},
	{"eviction", mapSource,
		gives("container map inexact", "stores a value", "evicts the oldest entry"), gives("container map", "stores a value", "is cache-friendly")},
	{"initial-contents", mapSource,
		gives("container rejected", "NewMap()", "NewMap(keys []string)"), gives("container map", "NewMap()", "NewMap(size int)")},
	{"sequence-model", queueSource, gives("container queue"), gives("container unordered", "Queue", "Pool")},
	{"sequence-model", queueSource, gives("container stack", "holds items", "is LIFO"), gives("", "Pop", "Sum")},
	{"sequence-model", queueSource,
		gives("container deque", "Queue", "List", "Push", "PushBack", "Pop", "PopFront"), gives("container unordered", "Queue", "List")},
	{"unordered-sequence", queueSource,
		gives("container unordered", "holds items", "holds items by priority"), gives("container queue", "holds items", "has no priorities")},
	{"overwriting-sequence", queueSource,
		gives("container queue overwrites", "holds items", "overwrites the oldest item"), gives("container queue", "holds items", "never overwrites the oldest item")},
	{"transforming-sequence", queueSource,
		gives("container rejected", "{ q.items = append", "{ item *= 2; q.items = append"), gives("container queue", "holds items", "does not merge items")},

	{"inverse-names", codecSource, gives("roundtrip all value"), gives("", "Encode", "Mask", "Decode", "Unmask")},
	{"directive", codecSource,
		gives("roundtrip all value", "// Encode returns digits.", "//randgen:inverse Unmask", "Encode", "Mask", "Decode", "Unmask"),
		gives("", "Encode", "Mask", "Decode", "Unmask")},
	{"documented-inverse", codecSource,
		gives("roundtrip all value", "reads digits", "is the inverse of Encode"), gives("roundtrip all value", "reads digits", "reads the inverse matrix")},
	{"lossy-encoding", codecSource,
		gives("roundtrip all encoding", "returns digits", "rounds n"), gives("roundtrip all value", "returns digits", "never rounds n")},
	{"lossy-encoding", codecSource,
		gives("roundtrip all encoding", "Encode", "Format", "Decode", "Parse", "uint64(n)", "uint64(n/10)"),
		gives("roundtrip all value", "Encode", "Format", "Decode", "Parse", "uint64(n)", "uint64(n/10*10+n%10)")},
	{"redacting-encoder", codecSource,
		gives("roundtrip rejected", "uint64(n)", "0"), gives("roundtrip all value", "uint64(n)", "uint64(n)^0")},
	{"unsafe-option", codecSource,
		gives("roundtrip rejected", "(n uint32", "(n uint32, precision int"), gives("roundtrip all value", "(n uint32", "(n uint32, upper bool")},
	{"value-domain", codecSource,
		gives("roundtrip parsed value", "returns digits", "must get less than 1000"), gives("roundtrip all value")},
	{"value-domain", pairSource, gives("roundtrip parsed value", "p.B}", "p.B & 15}"), gives("roundtrip all value")},
	{"value-limit", codecSource,
		gives("roundtrip all value non-negative", "uint32", "int32", "uint64(n)", "uint64(n%1e9)"), gives("roundtrip all value", "uint64(n)", "uint64(n%1e9)")},
	{"descriptive-string", pointSource,
		gives("roundtrip rejected", `Sprintf("%d,%d"`, `Sprintf("point at %d,%d"`), gives("roundtrip parsed value", `"%d,%d"`, `"point at %d,%d"`)},
	{"partial-encoding", pairSource, gives("roundtrip all encoding", "p.B}", "0}"), gives("roundtrip all value")},
	{"incomplete-call", `
func Encode(dst, src []byte) { copy(dst, src) }
func Decode(dst, src []byte) (int, error) { return copy(dst, src), nil }`,
		gives("roundtrip rejected"), gives("roundtrip all value", "{ copy(dst, src) }", "{ copy(dst, src) }\nfunc EncodedLen(n int) int { return n }")},
	{"stream-pair", streamSource, gives("stream Write,Read"), gives("", "Read(data []byte)", "Read(data []byte, _ int)")},
	{"transforming-stream", streamSource,
		gives("stream rejected", "frames data", "converts to UTF-16"), gives("stream Write,Read", "frames data", "never drops data")},

	{"reference-name", referenceSource, gives("reference doubleSlow"), gives("", "doubleSlow(n int)", "doubleSlow(n, _ int)")},
	{"reference-name", referenceSource, gives("reference slowDouble", "doubleSlow", "slowDouble"), gives("", "doubleSlow", "refDouble")},
	{"other-purpose", referenceSource, gives("reference rejected", "n << 1", "doubleSlow(n)"), gives("reference doubleSlow")},
	{"exponential-reference", referenceSource,
		gives("reference doubleSlow exponential", "return n + n", "if n < 1 { return 0 }; return doubleSlow(n-1) + doubleSlow(n-2)"),
		gives("reference doubleSlow", "return n + n", "if n < 1 { return 0 }; return doubleSlow(n/2) + doubleSlow(n/2)")},
	{"nondeterministic-result", referenceSource,
		gives("reference rejected", `_ "math/rand"`, `"math/rand"`, "n + n", "rand.Int()"), gives("reference doubleSlow")},
	{"uncallable-function", referenceSource,
		gives("reference rejected", `_ "os"`, `"os"`, "return n + n", `os.Remove(""); return n + n`), gives("reference doubleSlow")},

	{"comparison-name", orderSource, gives("order transitive"), gives("", "Less", "AllLess")},
	{"comparison-name", orderSource,
		gives("order reflexive transitive", "Less", "Equal"), gives("", "func Less(a, b float64)", "type List []int\nfunc (l List) Less(a, b int)")},
	{"partial-order", orderSource, gives("order rejected", "orders numbers", "is a partial order"), gives("order transitive", "orders numbers", "is impartial")},
	{"inexact-comparison", orderSource, gives("order", "a < b", "b-a > 1e-9"), gives("order transitive", "a < b", "-b < -a")},

	{"aliased-operand", aliasSource, gives("alias [1 2]"), gives("", ") *Int {", ") {", "; return z", "")},
	{"forbidden-aliasing", aliasSource, gives("alias rejected", "adds", "must not alias x"), gives("alias [1 2]", "adds", "may alias x")},

	{"self-check", invariantSource, gives("invariant validate"), gives("", "validate", "fixInvariants")},
	{"input-check", invariantSource, gives("invariant rejected", "low", "Low"), gives("invariant checkInvariants", "low", "Low", "validate", "checkInvariants")},
	{"unguarded-method", invariantSource,
		gives("invariant checkInvariants without Extend", "validate", "checkInvariants", "if to > s.high { s.high = to }", "s.high = to"),
		gives("invariant checkInvariants", "validate", "checkInvariants")},

	{"equality-method", valueSource + "func (m *Money) Equal(other *Money) bool { return m.cents == other.cents }",
		gives("equality Equal; order reflexive transitive"), gives("", "other *Money", "other int", "other.cents", "other")},
	{"validity-method", valueSource + "func (m *Money) IsValid() error { return nil }",
		gives("validity IsValid; invariant IsValid"), gives("", "IsValid()", "IsValid(strict bool)")},
	{"observer-method", valueSource + "func (m *Money) Cents() int { return m.cents }", gives("observers Cents"), gives("", "Cents", "Cap")},
	{"enum", "type Size int\nconst (Small Size = 1; Large Size = 2)\nfunc Use(Size) {}", gives("enum"), gives("", "= 2", "= 1024")},
}

func TestLawRules(t *testing.T) { runLawRuleTests(t, inferLaws, lawRuleTests) }

// runLawRuleTests checks what inferLaws reports for the variants of each test, and that the manual names its rule.
func runLawRuleTests(t *testing.T, inferLaws func(*boundaries.Package) *lawReport, tests []lawRuleTest) {
	manual := readManual(t)
	for _, test := range tests {
		if !strings.Contains(manual, "`"+test.rule+"`") {
			t.Errorf("the manual does not name the rule %s", test.rule)
		}
		check := func(t *testing.T, variant lawVariant, expectsMatch bool) {
			source := strings.NewReplacer(variant.replacements...).Replace(test.base)
			report := inferLaws(analyzePackage(t, source))
			if results := strings.Join(report.results, "; "); results != variant.expected {
				t.Errorf("results = %q, expected %q, for\n%s", results, variant.expected, source)
			}
			matches := slices.ContainsFunc(report.evidence, func(e infer.Evidence) bool { return e.Rule.Name == test.rule && e.Text != "" })
			if matches != expectsMatch {
				t.Errorf("evidence = %v, expected a match of the rule: %t", report.evidence, expectsMatch)
			}
		}
		t.Run(test.rule+"/match", func(t *testing.T) { check(t, test.match, true) })
		t.Run(test.rule+"/lookalike", func(t *testing.T) { check(t, test.lookalike, false) })
	}
}

// readManual returns the text of every page of the manual.
func readManual(t *testing.T) string {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	var manual strings.Builder
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		manual.Write(text)
	}
	return manual.String()
}
