package infer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	maskSource = `
type Mask struct{ bits uint64 }
func (m *Mask) Shift(n uint8) *Mask { return &Mask{m.bits << n} }
// ShiftInPlace moves the bits.
func (m *Mask) ShiftInPlace(n uint8) { m.bits *= 1 << n }`
	wideSource = `import "math/big"
type Uint128 struct{ lo, hi uint64 }
func From64(n uint64) Uint128 { return Uint128{lo: n} }
func (u Uint128) Sign() int { return 1 }
func (u Uint128) Rem(v Uint128) Uint128 { return Uint128{lo: u.lo % v.lo} }
func (u Uint128) Wide() *big.Int { return new(big.Int).SetUint64(u.lo) }
`
	sumSource = `
func Sum(data []byte) int { return len(data) + 1 }
func SumString(text string) int { return 1 + len(text) }`
	sizeSource = `
func Marshal(n int) []byte { return make([]byte, n) }
// MarshalSize returns the size.
func MarshalSize(n int) int { return n }`
	amountSource = `
type Amount struct{ cents int }
func (a Amount) Sign() int { return a.cents }
// Sub subtracts.
func (a Amount) Sub(b Amount) Amount { return Amount{a.cents - b.cents} }
func (a Amount) Add(b Amount) Amount { return Amount{a.cents + b.cents} }`
	decoderSource = `
type Route struct{ Hops []byte }
// UnmarshalBinary decodes.
func (r *Route) UnmarshalBinary(data []byte) error { r.Hops = r.Hops[:0]; r.Hops = append(r.Hops, data...); return nil }`
	listSource = `import "slices"
type List struct{ items []int }
func (l *List) Put(n int) { l.items = append(l.items, n) }
// Clone makes a list.
func (l *List) Clone() *List { return &List{slices.Clone(l.items)} }`
	bookSource = `import "errors"
type Book struct{ credits, failures int }
// Spend subtracts n.
func (b *Book) Spend(n int) error { b.credits -= n; if b.credits < 0 { return errors.New("overdrawn") }; return nil }`
	keySource = `
type Key struct{ id, salt int }
func (k Key) Equal(other Key) bool { return k.id == other.id }
// Hash mixes the bits.
func (k Key) Hash() int { return k.id * 31 }`
	floorSource = `
// Sqrt returns a root.
func Sqrt(x float32) float32 { return x / 2 }`
	filterSource = `
type Filter struct{ total int }
// Feed takes the next chunk.
func (f *Filter) Feed(chunk []byte) []byte { f.total += len(chunk); return chunk }`
	stepSource = `
type Direction int8
func (d Direction) Neg() Direction { return -d }
type Cell struct{ x int }
func (c Cell) Step(d Direction) Cell { return Cell{c.x + int(d)} }`
	cutSource = `import "unicode/utf8"
// Initial returns the first letter.
func Initial(text string) string { _, n := utf8.DecodeRuneInString(text); return text[:n] }`
)

func TestAgreementRules(t *testing.T) {
	runLawRuleTests(t, inferAgreements, []lawRuleTest{
		{"in-place-sibling", maskSource, gives("sibling Mask.ShiftInPlace,Mask.Shift"), gives("", "m.bits *= 1 << n", "*m = *m.Shift(n)")},
		{"different-sibling", maskSource, gives("sibling rejected", "moves the bits", "wraps, unlike Shift"), gives("sibling Mask.ShiftInPlace,Mask.Shift")},
		{"variant-sibling", wideSource + "func (u Uint128) Rem64(n uint64) uint64 { return u.lo % n }",
			gives("sibling Uint128.Rem64,From64,Uint128.Rem"), gives("", "From64", "Mix")},
		{"text-sibling", sumSource, gives("representation SumString,Sum"), gives("", "text string", "text []int")},
		{"different-sibling", sumSource + "\nfunc SumBool(bool) {}", gives("representation rejected"), gives("representation SumString,Sum", "SumBool", "Other")},
		{"length-sibling", sizeSource, gives("sibling MarshalSize,Marshal"), gives("", "MarshalSize(n int) int { return n", "MarshalSize() int { return 1")},
		{"different-sibling", sizeSource, gives("sibling rejected", "the size", "an upper bound"), gives("sibling MarshalSize,Marshal")},
		{"append-sibling", "func FormatID(n byte) string { return string(rune(n)) }\nfunc AppendID(dst []byte, n byte) []byte { return append(dst, n) }",
			gives("sibling AppendID,FormatID"), gives("", "FormatID", "FormatName")},
		{"validator-sibling", "func IsValid(text string) bool { return len(text) > 1 }\nfunc Parse(text string) (int, error) { return len(text) + 1, nil }",
			gives("sibling IsValid,Parse"), gives("", "Parse", "ParseList")},
		{"lenient-sibling", "func Parse(text string) error { _ = text + text; return nil }\nfunc ParseTolerant(text string) error { return Parse(text[1:]) }",
			gives("sibling Parse,ParseTolerant"), gives("", "Tolerant", "Range")},
		{"stable-result", "type Path struct{ parts []int }\nfunc (p Path) With(n int) Path { return Path{append(p.parts, n)} }",
			gives("representation Path.With"), gives("", "append(p.parts, n)", "[]int{n}")},
		{"variant-sibling", "import \"math/big\"\nfunc Square(n uint8) (uint8, bool) { return n * n, n < 16 }\nfunc SquareBig(n uint8) *big.Int { return big.NewInt(int64(n) * int64(n)) }",
			gives("sibling Square,SquareBig"), gives("", "(uint8, bool) { return n * n, n < 16", "uint8 { return n * n")},
		{"spare-capacity", "import \"slices\"\nfunc AppendPadding(dst []byte) []byte { return slices.Grow(dst, 4)[:len(dst)+4] }",
			gives("representation AppendPadding"), gives("", "slices.Grow(dst, 4)[:len(dst)+4]", "slices.Concat(dst, make([]byte, 4))")},
		{"chunk-method", filterSource, gives("chunks"), gives("", "the next chunk", "one datagram")},
		{"framed-stream", filterSource, gives("chunks rejected", "takes", "compresses"), gives("chunks")},
		{"next-occurrence", "import \"time\"\n// Next returns the first midnight after t.\nfunc Next(t time.Time) time.Time { return t.Truncate(24 * time.Hour).AddDate(0, 0, 1) }",
			gives("algebra Next"), gives("", "the first midnight after t", "a deadline")},
		{"opposite-step", stepSource, gives("algebra Direction.Neg; algebra Cell.Step,Direction.Neg"), gives("", "Neg", "Turned")},
		{"inexact-operator", stepSource, gives("algebra Direction.Neg; algebra rejected", "c.x + int(d)", "max(c.x+int(d), 0)"), gives("algebra Direction.Neg; algebra Cell.Step,Direction.Neg")},
		{"unicode-text", cutSource, gives("representation Initial"), gives("", "text[:n]", "string(rune(n))")},
		{"byte-text", cutSource, gives("representation rejected", "first letter", "first bytes"), gives("representation Initial")},

		{"idempotent-name", "func StartOfWeek(day int) int { return day / 7 * 7 }", gives("algebra StartOfWeek"), gives("", "OfWeek", "OfNextWeek")},
		{"involution-name", "func Neg(n int) int { return -n }", gives("algebra Neg"), gives("", "Neg", "Negative")},
		{"symmetric-name", "func Overlaps(a, b uint) bool { return a&b != 0 }", gives("algebra Overlaps"), gives("", "a, b uint) bool { return a&b", "a uint, b int) bool { return a")},
		{"operator-name", amountSource, gives("algebra Amount.Sub,Amount.Add; algebra Amount.Add"), gives("", "Sign", "Cents")},
		{"inexact-operator", amountSource, gives("algebra rejected; algebra Amount.Add", "subtracts", "saturates"), gives("algebra Amount.Sub,Amount.Add; algebra Amount.Add", "subtracts", "never saturates")},
		{"unvalidated-operand", amountSource, gives("algebra rejected; algebra rejected", "cents", "Cents"), gives("algebra Amount.Sub,Amount.Add; algebra Amount.Add")},
		{"incomparable-result", "type Path struct{ parts []int }\nfunc (p Path) Clean() Path { return p }", gives("algebra rejected"), gives("algebra Path.Clean", "parts", "Parts")},

		{"overwriting-decoder", decoderSource, gives("reuse Route.UnmarshalBinary"), gives("", "UnmarshalBinary", "UnmarshalJSON")},
		{"merging-decoder", decoderSource, gives("reuse rejected", "r.Hops = r.Hops[:0]; ", ""), gives("reuse Route.UnmarshalBinary")},
		{"overwritten-receiver", "type Int struct{ Words []uint }\nfunc (z *Int) Sign() int { return 0 }\n// Double sets z to 2x.\nfunc (z *Int) Double(x *Int) *Int { z.Words = x.Words; return z }",
			gives("reuse Int.Double"), gives("", "to 2x", "to z + 2x")},
		{"reset-method", "type Sum struct{ n, m int }\nfunc (s *Sum) Add(n int) int { s.n += n; return s.n }\nfunc (s *Sum) Reset() { s.n = 0 }",
			gives("reuse Sum.Add,Sum.Reset"), gives("", "Add", "SetLimit")},
		{"merging-decoder", "type Sum struct{ n, m int }\nfunc (s *Sum) Add(n int) int { s.n += n; return s.n }\n// Reset retains the maximum.\nfunc (s *Sum) Reset() { s.n = 0 }",
			gives("reuse rejected"), gives("reuse Sum.Add,Sum.Reset", "maximum", "allocated buffer")},

		{"read-only-operand", "func Parse(data []byte) int { data[0] = 0; return 0 }", gives("independence Parse"), gives("", "data", "dst")},
		{"read-only-operand", "func Merge(a, b []int) []int { a[0], b[0] = 0, 0; return a }", gives("independence Merge"), gives("", "a[0], b[0] = 0, 0", "a[0] = b[0]")},
		{"read-only-operand", "// Median is the middle.\nfunc Median(xs []int) int { xs[0] = xs[1]; return xs[0] }", gives("independence Median"), gives("", "Median", "Partition")},
		{"read-only-operand", "import \"encoding/json\"\nfunc Parse(data []byte) (n int) { data[0] = '1'; json.Unmarshal(data, &n); return n }",
			gives("independence Parse"), gives("", "data[0] = '1'; ", "")},
		{"clone-method", listSource, gives("clone"), gives("", "Clone()", "Tail()")},
		{"documented-sharing", listSource, gives("clone rejected", "makes a list", "shares the items"), gives("clone")},

		{"standard-function", floorSource, gives("standard Sqrt"), gives("", "float32", "int")},
		{"standard-function", "// Round rounds half away from zero.\nfunc Round(x float64) float64 { return float64(int(x + 0.5)) }", gives("algebra Round; standard Round"), gives("algebra Round", "away from zero", "up")},
		{"nonstandard-function", floorSource, gives("standard rejected", "a root", "an approximation"), gives("standard Sqrt")},
		{"standard-method", wideSource, gives("standard Uint128.Big,Uint128.Rem", "Wide", "Big"), gives("", "Wide", "Big", "Uint128", "Decimal")},

		{"fallible-update", bookSource, gives("atomicity Book.Spend"), gives("", "b.credits -= n; if", "if", "return nil", "b.credits -= n; return nil")},
		{"fallible-update", bookSource, gives("atomicity Book.Spend", "n int) error { b.credits -= n", "items []int) error { b.credits -= len(items)"),
			gives("", "n int) error { b.credits -= n", "items []int) error { b.credits -= items[0]")},
		{"partial-update", bookSource, gives("atomicity rejected", "{ return errors", "{ b.failures++; return errors"), gives("atomicity Book.Spend")},
		{"hash-method", keySource, gives("hash Key.Equal,Key.Hash"), gives("", "Hash()", "Hash(seed int)")},
		{"salted-hash", keySource, gives("hash rejected", "the bits", "in a salt"), gives("hash Key.Equal,Key.Hash")},
	})
}

// inferAgreements describes each agreement by its law and the functions that it calls.
func inferAgreements(pkg *boundaries.Package) *lawReport {
	env := newLawEnv(pkg)
	p := infer.NewPackage(env)
	report := &lawReport{}
	for _, f := range env.targets {
		if finding := p.FindChunkMethod(f); finding != nil {
			report.add("chunks", *finding, func() string { return "" })
		}
		for _, a := range p.FindAgreements(f) {
			var names []string
			for _, call := range infer.ListNodes[*infer.Call](a.Claims...) {
				if !slices.Contains(names, call.Func.Name()) {
					names = append(names, call.Func.Name())
				}
			}
			report.add(a.Law, a.Finding, func() string { return strings.Join(names, ",") })
		}
	}
	for _, m := range env.machines {
		if clone := p.FindClone(m); clone != nil {
			report.add("clone", clone.Finding, func() string { return "" })
		}
	}
	return report
}
