package infer_test

import (
	"fmt"
	"go/token"
	"testing"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	scoreSource = `
const Limit = 100
// SENTENCE
func Score(n, top int) int { if n == 7 { return -1 }; return min(n, top) % 101 }`
	backoffSource = `import "time"
type Backoff struct{ attempt uint }
// Next waits.
func (b *Backoff) Next() time.Duration { b.attempt++; return time.Second << b.attempt }`
	counterSource = `
type Bag struct{ size int }
func (b *Bag) Add() { b.size++ }
func (b *Bag) Remove() { b.size-- }
func (b *Bag) Len() int { return b.size }`
	writerSource = `import "io"
type Writer struct{ out io.Writer }
// NewWriter passes data on.
func NewWriter(out io.Writer) *Writer { return &Writer{out} }
// Write takes data.
func (w *Writer) Write(data []byte) (int, error) { return w.out.Write(data) }`
	readerSource = `import "io"
// Load takes a header.
func Load(in io.Reader) (byte, error) { var data [1]byte; _, err := in.Read(data[:]); return data[0], err }`
	sortSource = `
type List []int
func (l List) Len() int { return len(l) }
func (l List) Less(i, j int) bool { return l[i] < l[j] }
func (l List) Swap(i, j int) { l[i], l[j] = l[j], l[i] }`
	rankSource = `
type Rank int
func (r Rank) Compare(other Rank) int { return int(r - other) }
// Greater compares.
func (r Rank) Greater(other Rank) bool { return r > other }`
)

// documents returns the variant of scoreSource that has sentence as its doc comment.
func documents(sentence, expected string) lawVariant { return gives(expected, "SENTENCE", sentence) }

var contractRuleTests = []lawRuleTest{
	{"documented-range", scoreSource,
		documents("The result is always between 0 and Limit.", "range >=0 <=100"), documents("The result is usually between 0 and Limit.", "")},
	{"documented-range", scoreSource,
		documents("Score returns a number in [0, top).", "range >=0 <[1] small"), documents("Score returns the number of primes in [0, top).", "")},
	{"documented-range", scoreSource,
		documents("Score clamps n to the range [1, 9].", "range >=1 <=9"), documents("Score returns the distance between n and top.", "")},
	{"documented-range", scoreSource,
		documents("The result never exceeds top.", "range <=[1]"), documents("The result never exceeds top + 1.", "")},
	{"documented-range", scoreSource,
		documents("Score never returns a negative number.", "range >=0"), documents("Score returns a positive number if n is large.", "")},
	{"sentinel-result", scoreSource,
		documents("The result is never negative, or -1 if n is 7.", "range >=0 except [-1]"), documents("The result is never negative.", "range >=0")},
	{"unguarded-range", "// Percent returns a value from 0 to 100.\nfunc Percent(part, total int) int { return 100 * part / total }",
		gives("range rejected"), gives("range >=0 <=100 small", "100 * part / total", "max(0, min(100*part/total, 100))")},
	{"documented-monotonicity", scoreSource,
		documents("The result never decreases with top.", "range >= in 1"), documents("The result grows with time.", "")},
	{"documented-monotonicity", scoreSource,
		documents("A higher top never gives a lower score.", "range >= in 1"), documents("A higher top often gives a lower score.", "")},
	{"documented-monotonicity", backoffSource,
		gives("range >= in 0 repeats", "Backoff", "Clock", "Next waits", "The result never decreases until Reset is called"),
		gives("", "Backoff", "Clock", "Next waits", "Next grows the table")},
	{"delay-sign", backoffSource, gives("range >=0 repeats delay"), gives("", "Backoff", "Skew")},
	{"magnitude-name", counterSource, gives("range >=0"), gives("", "Add() { b.size++", "Add(n int) { b.size += n")},
	{"magnitude-name", counterSource + "\nfunc NewBag(n int) *Bag { return &Bag{} }", gives("range >=0"), gives("", "&Bag{}", "&Bag{n}")},
	{"magnitude-name", "// Abs drops the sign.\nfunc Abs(n int) int { return max(n, -n) }", gives("range >=0 small"), gives("", "Abs", "AbsDelta")},
	{"index-name", "func IndexOf(list []int, n int) int { return len(list) - n }", gives("range >=-1 <=[0]"), gives("", "[]int", "[]string")},
	{"consumed-count", "// Skip returns the number of bytes consumed.\nfunc Skip(data []byte) (int, error) { return 2, nil }",
		gives("range >=0 <=[0]"), gives("", "consumed", "needed")},
	{"constructor-result", `import "strconv"
func NewID(text string) (*int, error) { n, err := strconv.Atoi(text); if err != nil { return nil, err }; return &n, nil }`,
		gives("range non-nil"), gives("", "n, err :=", `if text == "" { return nil, nil }; n, err :=`)},

	{"interface-method", writerSource, gives("writer; io Write"), gives("", "(int, error) { return", "error { _, err :=", "Write(data) }", "Write(data); return err }")},
	{"interface-method", sortSource, gives("sort"), gives("", "Swap", "Exchange")},
	{"other-contract", writerSource,
		gives("writer rejected; io rejected", "takes data", "takes as much as fits"), gives("writer; io Write", "takes data", "takes as much as an io.Writer must")},
	{"byte-stream", readerSource, gives("reader"), gives("", "in io.Reader", "in io.ReaderAt", "Read(data[:])", "ReadAt(data[:], 0)")},
	{"framed-stream", writerSource, gives("writer rejected; io Write", "takes data", "sends one message"), gives("writer; io Write", "takes data", "adds no framing")},
	{"framed-stream", readerSource, gives("reader rejected", "a header", "what is available"), gives("reader")},

	{"parsed-operands", `import "strconv"
func Compare(a, b string) int { x, _ := strconv.Atoi(a); y, _ := strconv.Atoi(b); return x - y }`,
		gives("text order Compare"), gives("", `import "strconv"`, "", ", _ := strconv.Atoi", " := len")},
	{"comparison-siblings", rankSource, gives("siblings Greater"), gives("", "Greater compares", "Greater has a tolerance")},
	{"comparison-siblings", rankSource, gives("siblings IsGreaterThan", "Greater", "IsGreaterThan"), gives("", "Greater", "GreaterAbs")},
}

func TestContractRules(t *testing.T) { runLawRuleTests(t, inferContracts, contractRuleTests) }

func inferContracts(pkg *b.Package) *lawReport {
	env := newLawEnv(pkg)
	p := infer.NewPackage(env)
	report := &lawReport{}
	describeNothing := func() string { return "" }
	for _, f := range env.targets {
		if r := p.FindRange(f); r != nil {
			report.add("range", r.Finding, func() string { return describeRange(r) })
		}
		if w := p.FindWriterContract(f); w != nil {
			report.add("writer", w.Finding, describeNothing)
		}
		for _, r := range p.FindReaderContracts(f) {
			report.add("reader", r.Finding, describeNothing)
		}
		if contract := p.FindSortContract(f); contract != nil {
			report.add("sort", contract.Finding, describeNothing)
		}
		if r := p.FindOrder(f); r != nil {
			if order := p.FindTextOrder(r); order != nil {
				report.add("text order", order.Finding, order.Source.Object.Name)
			}
			for _, sibling := range r.Siblings {
				report.add("siblings", r.Finding, sibling.Object.Name)
			}
		}
	}
	for _, m := range env.machines {
		for _, contract := range p.FindIOContracts(m) {
			report.add("io", contract.Finding, func() string { return listNames(contract.Methods...) })
		}
	}
	return report
}

func describeRange(r *infer.Range) (text string) {
	for _, bound := range r.Bounds {
		if bound.Constant != nil {
			text += fmt.Sprintf(" %v%v", bound.Op, bound.Constant)
		} else {
			text += fmt.Sprintf(" %v%v", bound.Op, bound.Operands)
		}
	}
	return text + flag(r.Trend != token.ILLEGAL, fmt.Sprint(r.Trend, " in ", r.TrendInput)) + flag(r.Repeats, "repeats") + flag(r.NonNil, "non-nil") +
		flag(len(r.Sentinels) > 0, fmt.Sprint("except ", r.Sentinels)) + " " + [...]string{"", "small", "non-negative", "delay"}[r.Domain]
}
