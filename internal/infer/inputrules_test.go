package infer_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/codegen"
)

// An inputRuleTest has source to which a rule applies, and an edit of it to which the rule must not.
type inputRuleTest struct {
	rule, source string
	// conclusions are those that the rule must give, each as "Target: conclusion", joined by "; ".
	conclusions string
	// old and lookalike are the edit.
	old, lookalike string
}

// listConclusions returns what the generator infers about source by one rule.
func listConclusions(t *testing.T, source, rule string) string {
	t.Helper()
	var conclusions []string
	for _, entry := range codegen.Plan(analyzePackage(t, source), codegen.Options{PropPath: "prop"}).Entries() {
		for _, inference := range entry.Inferences {
			if inference.Rule.Name != rule {
				continue
			}
			if inference.Text == "" || !inference.Pos.IsValid() {
				t.Errorf("%s has no evidence: %+v", inference.Conclusion, inference.Evidence)
			}
			conclusions = append(conclusions, entry.Target+": "+inference.Conclusion)
		}
	}
	return strings.Join(slices.Compact(conclusions), "; ")
}

func runInputRuleTests(t *testing.T, tests []inputRuleTest) { runRuleTests(t, "boundaries.md", tests) }

// runRuleTests also checks that the given page of the manual names each rule.
func runRuleTests(t *testing.T, page string, tests []inputRuleTest) {
	manual, err := os.ReadFile("../../docs/" + page)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		t.Run(test.rule, func(t *testing.T) {
			if !strings.Contains(string(manual), "`"+test.rule+"`") {
				t.Errorf("docs/%s does not name the rule", page)
			}
			if actual := listConclusions(t, test.source, test.rule); actual != test.conclusions {
				t.Errorf("conclusions are %q, expected %q", actual, test.conclusions)
			}
			lookalike := strings.ReplaceAll(test.source, test.old, test.lookalike)
			if actual := listConclusions(t, lookalike, test.rule); actual != "" {
				t.Errorf("conclusions for the lookalike are %q, expected none:\n%s", actual, lookalike)
			}
		})
	}
}

func TestIndexRules(t *testing.T) {
	runInputRuleTests(t, []inputRuleTest{{
		"bare-index", `func At(xs []int, i int) int { return xs[i] }`,
		"At: 0 <= i <= len(xs) - 1", "return", "if i > len(xs) { return 0 }; return",
	}, {
		"bare-index", `var table [200]int; func At(i uint8) int { return table[i] }`,
		"At: i <= 199", "table[i]", "table[i%200]",
	}, {
		"bare-index", `var table [254]int; func At(i uint8) int { return table[i] }`,
		"At: i <= 253", "254", "255",
	}, {
		"vertex-index", `func Join(edges [][]int, u, v int) { edges[u] = append(edges[u], v) }`,
		"Join: 0 <= v <= len(edges) - 1", "v", "weight",
	}, {
		"reverse-index", `func Tail(xs []int, n int) []int { return xs[len(xs)-n:] }`,
		"Tail: 0 <= n <= len(xs)", "return", "if n < 0 { return nil }; return",
	}, {
		"fraction-index", `func Percentile(xs []int, p float64) int { return xs[int(p/100*float64(len(xs)-1))] }`,
		"Percentile: 0 <= p <= 100", "return", "if p > 100 { return 0 }; return",
	}, {
		"grid-index", `type Grid struct{ Cells []int; Width int }
func (g Grid) At(row, column int) int { return g.Cells[row*g.Width+column] }`,
		`Grid.At: 0 <= row <= 8; Grid.At: 0 <= column <= 8; Grid.At: may panic with "out of range" in Grid.At`,
		"return", "if column < 0 { return 0 }; return",
	}, {
		"index-list", `func Gather(xs, picks []int) (sum int) { for _, i := range picks { sum += xs[i] }; return sum }`,
		`Gather: may panic with "out of range" in Gather`, "xs[i]", "xs[i+1]",
	}})
}

func TestLengthRules(t *testing.T) {
	runInputRuleTests(t, []inputRuleTest{{
		"count-argument", `func Sum(xs []int, n int) (sum int) { if n <= 0 { return 0 }; for i := 0; i < n; i++ { sum += xs[i] }; return sum }`,
		"Sum: |n| <= 1024; Sum: len(xs) >= n", "i < n", "i < n && i < len(xs)",
	}, {
		"output-buffer", `func Put(dst []byte, v uint16) { dst[0] = byte(v); dst[1] = byte(v >> 8) }`,
		"Put: len(dst) >= 2", "dst[0]", "if len(dst) < 1 { return }; dst[0]",
	}, {
		"unchecked-length", `func Third(xs []int) int { return xs[2] }`,
		"Third: len(xs) >= 3", "Third", "ParseThird",
	}, {
		"equal-rows", `func Total(rows [][]int) (sum int) {
	for i := range rows { for j := range rows[0] { sum += rows[i][j] } }
	return sum
}`,
		`Total: len(rows[i]) == len(rows[0]); Total: may panic with "out of range" in Total`, "Total", "ParseTotal",
	}, {
		"described-length", `type Image struct{ Pixels []int; Width int }
func Edge(m Image) int { if m.Width < 1 { return 0 }; return m.Pixels[m.Width-1] }`,
		`Edge: may panic with "out of range" in Edge`, "m.Width < 1", "m.Width > len(m.Pixels)",
	}, {
		"nonempty-list", `type Cycle struct{ items []int; at int }
func NewCycle(list []int) *Cycle { return &Cycle{items: list} }
func (c *Cycle) Step() int { c.at++; return c.at % len(c.items) }`,
		"NewCycle: len(list) >= 1", "return &", "if len(list) > 9 { return nil }; return &",
	}})
}

func TestNumberRules(t *testing.T) {
	runInputRuleTests(t, []inputRuleTest{{
		"nonzero-divisor", `func Share(total, parts int) int { return total / parts }`,
		"Share: parts != 0", "return", "if parts < 0 { return 0 }; return",
	}, {
		"shift-count", `func Scale(x int, by int) int { return x << by }`,
		"Scale: by >= 0", "by int", "by uint",
	}, {
		"non-negative-size", `func Cut(s string, width int) string { if len(s) > width { return s[:width] }; return s }`,
		"Cut: width >= 0", "len(s) > width", "width < 0",
	}, {
		"allocation-size", `func Zeros(amount int) []int { return make([]int, amount) }`,
		"Zeros: amount >= 0", "return", "if amount > 9 { return nil }; return",
	}, {
		"stored-size", `type Cache struct{ limit, used int }
func NewCache(capacity int) *Cache { return &Cache{limit: capacity} }
func (c *Cache) Add() { c.used++ }`,
		"NewCache: capacity >= 1", "capacity", "offset",
	}, {
		"stored-width", `type Printer struct{ columns int }
func (p *Printer) Configure(indent int) { p.columns = indent }`,
		"Printer.Configure: |indent| <= 4096", "indent", "mode",
	}, {
		"asserted-type", `func Length(v any) int { return len(v.(string)) }`,
		`Length: v has type string; Length: may panic with "interface conversion"`, "return len(v.(string))", "s, _ := v.(string); return len(s)",
	}, {
		"std-precondition", `import "strings"
func Dashes(times int) string { return strings.Repeat("-", times) }`,
		"Dashes: may panic in strings.Repeat", "return", `if times < -1 { return "" }; return`,
	}})
}

func TestWorkRules(t *testing.T) {
	const calendar = `import "time"
func Slots(from, to time.Time, step time.Duration) (n int) {
	for t := from; t.Before(to); t = t.Add(step) { n++ }
	return n
}`
	runInputRuleTests(t, []inputRuleTest{{
		"work-limit", `func Triangle(n int) (sum int) { for i := range n { sum += i }; return sum }`,
		"Triangle: |n| <= 1<<20", "range n", "range n % 100",
	}, {
		"quadratic-length", `func Pairs(xs []int) (n int) { for _, x := range xs { for _, y := range xs { n += x * y } }; return n }`,
		"Pairs: len(xs) <= 1100", "_, y := range xs", "y := range 3",
	}, {
		"float-size", `func Plot(series []float64) []int {
	high := 0.0
	for _, v := range series { high = max(high, v) }
	rows := int(high)
	return make([]int, rows)
}`,
		"Plot: |series[i]| <= 1024", "make([]int, rows)", "[]int{rows}",
	}, {
		"calendar-loop", calendar, "Slots: times are close together", "t.Before(to)", "n < 3",
	}, {
		"minimum-duration", calendar, "Slots: step >= 60000000000", "Add(step)", "Add(time.Hour)",
	}})
}

func TestAcceptedValueRules(t *testing.T) {
	runInputRuleTests(t, []inputRuleTest{{
		"documented-precondition", "// month must be between 1 and 12.\nfunc Days(month int) int { return [12]int{}[month] }",
		"Days: 1 <= month <= 12; Days: month may be 12", "month must", "The result must",
	}, {
		"documented-value", "// parts may be zero.\nfunc Share(total, parts int) int { return total / parts }",
		"Share: parts may be 0", "parts may", "total may",
	}, {
		"documented-value", "// A parts of 0 means one share.\nfunc Share(total, parts int) int { return total / parts }",
		"Share: parts may be 0", "one share", "a division by zero",
	}, {
		"documented-value", "// Share divides total into parts. Use zero for no division.\nfunc Share(total, parts int) int { return total / parts }",
		"Share: parts may be 0", "total into parts", "into parts a total",
	}, {
		"documented-value", "// If parts is 0, the default is used.\nfunc Share(total, parts int) int { return total / parts }",
		"Share: parts may be 0", "If parts", "If total",
	}, {
		"guarded-value", `func Cut(s string, width int) string { if width == -1 || len(s) <= width { return s }; return s[:width] }`,
		"Cut: width may be -1", "width == -1 || ", "",
	}})
}

func TestPanicRules(t *testing.T) {
	const nilPointer = `may panic with "nil pointer dereference"`
	const explicit = `func Take(n int) { if n < 1 { panic("want more") } }`
	const computed = `func Take(n int) { if n*3+7 > 1024 { panic("size must be smaller") } }`
	const fields = `type Queue struct{ n, m int }
func (q *Queue) Take(id int) { q.m++; if q.n != id { panic("out of sync") } }`
	const logger = `import ("fmt"; "log")
type Logger interface{ Panicf(string, ...any); Panic(...any); Failf(string, ...any) }
type stdLogger struct{ out *log.Logger }
func (l stdLogger) Panicf(format string, v ...any) { l.out.Panicf(format, v...) }
func (l stdLogger) Panic(v ...any) { log.Panic(v...) }
func (l stdLogger) Failf(format string, v ...any) { panic(fmt.Errorf(format, v...)) }
var l Logger = stdLogger{log.Default()}
func SetLogger(other Logger) { l = other }
func Take(n int) { if n < 1 { `
	runInputRuleTests(t, []inputRuleTest{
		{"explicit-panic", logger + `l.Panicf("%d: want more", n) } }`, `Take: may panic with ": want more"`, "want more", "unreachable"},
		{"explicit-panic", logger + `l.Failf("%d: want more", n) } }`, `Take: may panic with ": want more"`, "want more", "unreachable"},
		{"explicit-panic", logger + `l.Panic("want more", n) } }`, `Take: may panic with "want more"`, "want more", "unreachable"},
		{"explicit-panic", `import "log"; func Take(n int) { if n < 1 { log.Panicln("want more") } }`, `Take: may panic with "want more"`, "want more", "unreachable"},
		{"explicit-panic", explicit, `Take: may panic with "want more"`, "want more", "unreachable"},
		{"explicit-panic", computed, `Take: may panic with "size must be smaller"`, "size must be smaller", "lost an item"},
		{"explicit-panic", `func Take(n int) { if n*3+7 > 1024 { panic("out of bound") } }`, `Take: may panic with "out of bound"`, "out of bound", "lost an item"},
		{"explicit-panic", fields, `Queue.Take: may panic with "out of sync"`, "q.n != id", "q.n < 0"},
		{"explicit-panic", fields, `Queue.Take: may panic with "out of sync"`, `id { panic("out of sync")`, `q.m { panic("counts differ")`},
		{
			"documented-panic", "// Last panics if xs is empty.\nfunc Last(xs []int) int { return xs[len(xs)-1] }",
			"Last: may panic if len(xs) <= 0", "panics", "never panics",
		}, {
			"must-function", `func MustRead(text string) byte { return text[0] }`, "MustRead: may panic", "MustRead", "Muster",
		}, {
			"division-function", `func Mod(x, y int) int { return x % (y + 1) }`, `Mod: may panic with "by zero"`, "Mod", "Modify",
		}, {
			"nil-field", `import "os"
type Job struct{ Log *os.Process }
func Describe(job Job) int { return job.Log.Pid }`,
			"Describe: " + nilPointer, "import \"os\"\ntype Job struct{ Log *os.Process }", "type Job struct{ Log *struct{ Pid int } }",
		}, {
			"recursive-end", `type Node struct{ Next *Node; Value int }
func Second(n *Node) int { return n.Next.Value }`,
			"Second: " + nilPointer, "return", "if n.Next == nil { return 0 }; return",
		}, {
			"package-setup", `var limit *int
func setLimit(n int) { limit = &n }
func Remaining(n int) int { return *limit - n }`,
			"Remaining: " + nilPointer, "var limit *int", "var limit = new(int)",
		}, {
			"iterator-position", `type Iterator struct{ items []int; at int }
func (it *Iterator) Advance() bool { it.at++; return it.at < len(it.items) }
func (it *Iterator) Value() int { return it.items[it.at] }`,
			"Iterator.Value: " + nilPointer + ` or with "out of range"`, "Advance", "Grow",
		}, {
			"heap-pop", `type Heap []int
func (h Heap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *Heap) Pop() int { last := (*h)[len(*h)-1]; *h = (*h)[:len(*h)-1]; return last }`,
			"Heap.Pop: " + nilPointer + ` or with "out of range"`, "Swap", "Exchange",
		}, {
			"standard-wrapper", `import "math/big"; func Jacobi(x, y int64) int { return big.Jacobi(big.NewInt(x), big.NewInt(y)) }`,
			"Jacobi: may panic in big.Jacobi", "func Jacobi", "func Symbol",
		}, {
			"helper-nil-check", `type N struct{ Form int }
func isSpecial(x, y *N) bool { return x.Form > 0 || y != nil && y.Form > 0 }
func Rem(x, y *N) int { if isSpecial(x, y) { return 0 }; return y.Form }`,
			"Rem: y is not nil", "if isSpecial", "if y == nil || isSpecial",
		}, {
			"empty-interface", `func Keep(v any) {}`,
			`Keep: may panic with "interface conversion" or with "reflect"`, "any", "error",
		}, {
			"split-function", `func Words(data []byte, atEOF bool) (int, []byte, error) { return 1, data[:1], nil }`,
			"Words: there is data unless atEOF", "atEOF", "trim",
		},
	})
}

func TestCallSequenceRules(t *testing.T) {
	const handles = `type Ticket struct{ slot int }
type Shelf struct{ slots []bool }
func (s *Shelf) Put() *Ticket { s.slots = append(s.slots, true); return &Ticket{len(s.slots) - 1} }
func (s *Shelf) Remove(ticket *Ticket) { s.slots[ticket.slot] = false }`
	runInputRuleTests(t, []inputRuleTest{{
		"end-follows-begin", `type Writer struct{ open []string }
func NewWriter() *Writer { return &Writer{} }
func (w *Writer) BeginTag(name string) { w.open = append(w.open, name) }
func (w *Writer) EndTag() { w.open = w.open[:len(w.open)-1] }`,
		"Writer.EndTag: called only after BeginTag", "EndTag", "PopLast",
	}, {
		"use-follows-setup", `type Batch struct{ rows map[string]int }
func NewBatch() *Batch { return &Batch{} }
func (b *Batch) Open() { b.rows = map[string]int{} }
func (b *Batch) Note(key string) { b.rows[key]++ }`,
		"Batch.Note: called only after Open", "Open", "Shuffle",
	}, {
		"documented-call-order", "type Timer struct{ n int }\n// Lap must only be called after Start.\nfunc (t *Timer) Lap() { t.n++ }",
		"Timer.Lap: not called", "must only", "may",
	}, {
		"final-method", `type Stream struct{ closed bool }
func (s *Stream) Close() { s.closed = true }`,
		"Stream.Close: ends a call sequence", "Close()", "Close(code int)",
	}, {
		"handle", handles, "Shelf.Remove: ticket is a value that the receiver returned",
		"type Shelf", "func NewTicket() *Ticket { return &Ticket{} }\ntype Shelf",
	}, {
		"stale-handle", handles, "Shelf.Remove: earlier handles become invalid", "Remove", "Hide",
	}})
}

func TestConstructorRules(t *testing.T) {
	const counter = `type Counter struct{ counts map[int]int }
func (c *Counter) Add(n int) { c.counts = map[int]int{n: 1} }`
	runInputRuleTests(t, []inputRuleTest{{
		"constructor-invariant", `type Matrix struct{ Cells []int; Width int }
func NewMatrix(width uint8) Matrix { return Matrix{make([]int, width), int(width)} }
func Size(m Matrix) int { return m.Width }`,
		"Size: Matrix comes only from constructors", "NewMatrix", "Identity",
	}, {
		"accessor", `type User struct{ Manager *User }
type Request struct{ Sender *User }
func GetUser(r *Request) *User { return r.Sender }`,
		"GetUser: not a constructor of User", "return r.Sender", "return &User{r.Sender}",
	}, {
		"protobuf-message", "type Vote struct{ Term *uint64 `protobuf:\"varint,1\"`; sizeCache int32 }\n" +
			"func (*Vote) ProtoMessage() {}\nfunc GetTerm(vote *Vote) uint64 { return *vote.Term }",
		"Vote.ProtoMessage: Vote is drawn field by field; GetTerm: Vote is drawn field by field", "protobuf:", "json:",
	}, {
		"enum", "type Size int\nconst (Small Size = 1; Large Size = 2)\nfunc Use(Size) {}", "Use: Size is drawn from its constants", "= 2", "= 1024",
	}, {
		"usable-zero-value", counter, "Counter.Add: the zero Counter is valid",
		"func (c", "func NewCounter() *Counter { return &Counter{} }\nfunc (c",
	}, {
		"documented-zero-value", "// The zero value is ready to use.\n" + counter, "Counter.Add: the zero Counter is valid",
		"The zero value", "A Counter",
	}, {
		"syntax-node", `import "regexp/syntax"
func Parse(text string) *syntax.Regexp { return &syntax.Regexp{Name: text} }
func Name(re *syntax.Regexp) string { return re.Name }`,
		"Name: syntax.Regexp comes only from constructors", "import \"regexp/syntax\"\nfunc Parse(text string) *syntax.Regexp { return &syntax.Regexp{Name: text} }\nfunc Name(re *syntax.Regexp)",
		"import \"go/types\"\nfunc Name(re *struct{ Name string; Kind types.BasicKind })",
	}, {
		"buffer-layout", `import "image"
func Keep(m *image.Gray) {}`,
		"Keep: image.Gray comes only from constructors", "Gray", "Point",
	}})
}
