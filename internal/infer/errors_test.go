package infer_test

import (
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	portSource = `import "strconv"
// ParsePort reads a port.
func ParsePort(text string) (uint16, error) { n, err := strconv.Atoi(text); return uint16(n), err }`
	saveSource = `import "io"
// Save writes the text.
func Save(w io.Writer, text string) error { _, err := io.WriteString(w, text); return err }`
	loadSource = `import ("bufio"; "io"; "log")
var _ = log.Print
type List struct{ Count int; Err error }
// Load counts lines.
func (l *List) Load(r io.Reader) error { s := bufio.NewScanner(r); for s.Scan() { l.Count++ }; return s.Err() }`
	encoderSource = `import "io"
// An Encoder writes text.
type Encoder struct{ sink io.Writer }
func NewEncoder(sink io.Writer) *Encoder { return &Encoder{sink} }
func (e *Encoder) Encode(text string) error { _, err := io.WriteString(e.sink, text); return err }
func (e *Encoder) Close() error { return nil }`
	walkSource = `import "errors"
var errNil = errors.New("nil callback")
func Walk(visit func(int) error) error { return visit(0) }`
	ratioSource = `
// Score compares texts.
func Score(a, b string) float64 { return float64(len(a)) / float64(len(b)) }`
	quantileSource = `import ("errors"; "math")
func Quantile(q float64) (float64, error) { if q < 0 || q > 1 { return math.NaN(), errors.New("range") }; return 1, nil }`
	nameSource = `import "encoding/json"
type Name struct{ Text string }
var _ = json.Valid
func (n Name) MarshalJSON() ([]byte, error) { return []byte("\"" + n.Text + "\""), nil }`
	blobSource = `
type Blob struct{ data []byte }
func (b *Blob) UnmarshalJSON(data []byte) error { b.data = data[0:]; return nil }`
	lookaheadSource = `
type Cursor struct{ index int }
// HasNext looks ahead.
func (c *Cursor) HasNext() bool { c.index++; return c.index < 3 }`
)

func TestMissingErrorRules(t *testing.T) {
	runLawRuleTests(t, inferMissingErrors, []lawRuleTest{
		{"parsed-number", portSource, gives("overflow"), gives("", "uint16", "int64")},
		{"modular-number", portSource, gives("overflow rejected", "a port", "a port modulo 65536"), gives("overflow", "a port", "a port, or fails on overflow")},
		{"fallible-input", saveSource, gives("propagation"), gives("", "Save", "Greet")},
		{"fallible-input", "func Walk(visit func(int) error) error { return visit(0) }", gives("propagation"), gives("", "Walk", "Attempt")},
		{"fallible-input", walkSource, gives("propagation or stop", "{ return", "{ if visit == nil { return errNil }; return"), gives("", "error) error { return", "error) (int, error) { return 0,")},
		{"fallible-input", walkSource, gives("propagation"), gives("", "func(int)", "func(error)", "visit(0)", "visit(nil)")},
		{"fallible-input", saveSource, gives("propagation"), gives("", ") error", ") ([]error, error)", "return err", "return []error{err}, nil")},
		{"fallible-input", encoderSource, gives("propagation"), gives("", "Close", "Finish")},
		{"fallible-input", encoderSource, gives("propagation", "Close", "Flush"), gives("", "return nil }", "return nil }\nfunc (e *Encoder) Flush() error { return nil }")},
		{"modular-number", portSource, gives("overflow rejected", "a port", "the low 16 bits"), gives("overflow", "a port", "a 16-bit port")},
		{"modular-number", portSource, gives("overflow rejected", "(n)", "(n % 1024)"), gives("overflow", "(n)", "(n + n%4)")},
		{"modular-number", portSource, gives("overflow rejected", "(n)", "(n >> 8)"), gives("overflow", "(n)", "(n << 8)")},
		{"modular-number", portSource, gives("overflow rejected", "(n)", "(n * 16777619)"), gives("overflow", "(n)", "(n * 1e9)")},
		{"reader-lookahead", loadSource, gives("propagation rejected", "for s", "if s"), gives("propagation")},
		{"reader-lookahead", loadSource, gives("propagation rejected", "io.Reader", "io.ReadSeeker"), gives("propagation", "io.Reader", "io.ReadCloser")},
		{"reader-lookahead", loadSource, gives("propagation rejected", "s := bufio.NewScanner(r)", "b := bufio.NewReader(r); b.Peek(3); s := bufio.NewScanner(b)"), gives("propagation")},
		{"ignored-error", loadSource, gives("propagation rejected", "return s.Err()", "l.Err = s.Err(); return nil"), gives("propagation", "return s.Err()", "l.Err = s.Err(); return l.Err")},
		{"ignored-error", loadSource, gives("propagation rejected", "return s", "io.Copy(io.Discard, r); return s"), gives("propagation", "counts", "retrieves")},
		{"ignored-error", loadSource,
			gives("propagation rejected", "return s.Err()", "if err := s.Err(); err != nil { log.Print(err) }; return nil"),
			gives("propagation", "return s.Err()", "if err := s.Err(); err != nil { log.Print(err); return err }; return nil")},
		{"ignored-error", saveSource, gives("propagation rejected", "_, err :=", "_, _ =", "return err", "return nil"), gives("propagation", "_, err :=", "", "return err", "return nil")},
		{"ignored-error", saveSource, gives("propagation rejected", `"io"`, `("fmt"; "io")`, "{ _", "{ fmt.Fprintln(w); _"), gives("propagation", `"io"`, `("fmt"; "io")`, "io.WriteString", "fmt.Fprint")},
		{"ignored-error", saveSource, gives("propagation rejected", "return err", "_ = err; return nil /* best effort */"), gives("propagation", "return err", "_ = err; return nil")},
		{"ignored-error", encoderSource, gives("propagation rejected", "writes text", "is a best-effort mirror"), gives("propagation")},
		{"ignored-error", saveSource, gives("propagation rejected", "the text", "the text, and ignores errors"), gives("propagation")},
	})
}

func TestResultRules(t *testing.T) {
	runLawRuleTests(t, inferAgreements, []lawRuleTest{
		{"text-ratio", ratioSource, gives("range Score"), gives("", "compares texts", "is NaN for empty texts")},
		{"checked-float", quantileSource, gives("range Quantile"), gives("", " || q > 1", "")},
		{"json-output", nameSource, gives("interface Name.MarshalJSON"), gives("", `[]byte("\"" + n.Text + "\""), nil`, "json.Marshal(n.Text)")},
		{"borrowed-input", blobSource, gives("independence Blob.UnmarshalJSON"), gives("", "data[0:]", "append([]byte(nil), data...)")},
		{"text-ratio", ratioSource, gives("range Score"), gives("", "a, b string", "a string, b int", "len(b)", "b")},
		{"text-ratio", ratioSource, gives("range Score"), gives("", "compares texts", "compares non-empty texts")},
		{"json-output", nameSource, gives("interface Name.MarshalJSON"), gives("", `"\"" + n.Text + "\""`, "n.Text")},
		{"json-output", nameSource, gives("interface Name.MarshalJSON"), gives("", `"\"" + n.Text + "\""`, `"[" + n.Text + "]"`)},
		{"documented-sharing", blobSource, gives("independence rejected", "func (", "// UnmarshalJSON does not copy data.\nfunc ("), gives("independence Blob.UnmarshalJSON", "func (", "// UnmarshalJSON does not retain data.\nfunc (")},
		{"documented-sharing", blobSource, gives("independence rejected", "type", "// A Blob is a zero-copy type.\ntype"), gives("independence Blob.UnmarshalJSON")},
		{"repeated-query", lookaheadSource, gives("reuse Flag.Len", "HasNext", "Len", "Cursor", "Flag", "c.index++", "c.index = 1"), gives("", "HasNext", "Len", "Cursor", "Flag")},
		{"repeated-query", lookaheadSource, gives("reuse Cursor.HasNext"), gives("", "HasNext", "Len", "c.index++", "c.index = 1")},
		{"repeated-query", lookaheadSource, gives("reuse Cursor.HasNext"), gives("", "HasNext", "Next")},
		{"repeated-query", lookaheadSource, gives("reuse Cursor.Sum", "HasNext()", "Sum(x int)"), gives("", "HasNext()", "Sum(x *Cursor)")},
	})
}

func inferMissingErrors(pkg *boundaries.Package) *lawReport {
	env := newLawEnv(pkg)
	p := infer.NewPackage(env)
	report := &lawReport{}
	for _, f := range env.targets {
		if parser := p.FindNumberParser(f); parser != nil {
			report.add("overflow", parser.Finding, func() string { return "" })
		}
		for _, r := range p.FindPropagations(f) {
			law := "propagation"
			if r.MayStop {
				law += " or stop"
			}
			report.add(law, r.Finding, func() string { return "" })
		}
	}
	return report
}
