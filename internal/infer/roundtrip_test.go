package infer_test

import (
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	gapSource = `
type Gap uint16
func (g Gap) Bytes() []byte { return []byte{byte(g), byte(g >> 8)} }
// DecodeGap reads two bytes.
func DecodeGap(data []byte) Gap { return Gap(data[0]) | Gap(data[1])<<8 }`
	payloadSource = `
type Frame struct{ Kind byte; Body []byte }
func (f Frame) Bytes() []byte { return append([]byte{f.Kind}, f.Body...) }
func DecodeFrame(data []byte) Frame { return Frame{data[0], data[1:]} }`
	checkedSource = `import "errors"
type Frame struct{ Kind, Size byte; IsSet bool }
func (f Frame) Marshal() ([]byte, error) {
	if f.Size > 9 { return nil, errors.New("size") }
	return []byte{f.Kind, f.Size, map[bool]byte{true: 1}[f.IsSet]}, nil
}
func (f *Frame) Unmarshal(data []byte) error { f.Kind = data[0]; f.IsSet = data[2] == 1; f.Size = data[1]; return nil }`
	rawSource = `import "errors"
type Raw []byte
func (r Raw) Marshal() []byte { return r }
func Unmarshal(data []byte) (Raw, error) { if len(data) == 0 { return nil, errors.New("short") }; return data, nil }`
	paddedSource = `
type Report struct{ Extension []byte }
func pad(data []byte) []byte { return append(data, make([]byte, -len(data)&3)...) }
func (r Report) Marshal() []byte { return pad(append([]byte{byte(len(r.Extension))}, r.Extension...)) }
func (r *Report) Unmarshal(data []byte) { r.Extension = data[1:] }`
	joinSource = `import ("strconv"; "strings")
var _ = strconv.Quote
func Join(words []string) (line string) { for _, word := range words { line += word + " " }; return line }
func Split(line string) []string { return strings.Split(line, " ") }`
	offsetSource = `import "strconv"
type Offset struct{ microns int }
func New(microns int) Offset { return Offset{microns} }
func Parse(text string) (Offset, error) { n, err := strconv.Atoi(text); return Offset{n}, err }
func (o *Offset) String() string { return strconv.Itoa(o.microns) }
func (o *Offset) Neg() Offset { return Offset{-o.microns} }`
	valuerSource = `import "database/sql/driver"
var _ driver.Value
type Level int64
func (l Level) Value() (driver.Value, error) { return int64(l), nil }
func (l *Level) Scan(src any) error { n, _ := src.(int64); *l = Level(n); return nil }`
	clockSource = `import "errors"
var errRange = errors.New("out of range")
type Clock struct{ minutes int }
func FromHM(hour, minute int) (Clock, error) {
	if hour < 0 || hour > 23 || minute < 0 || minute > 59 { return Clock{}, errRange }
	return Clock{hour*60 + minute}, nil
}
func (c Clock) HM() (int, int) { return c.minutes / 60, c.minutes % 60 }`
	setterSource = `
type Header struct{ size, base uint8; name string }
// SetSize stores n.
func (h *Header) SetSize(n uint8) { h.size = n }
func (h *Header) Size() uint8 { return h.size }`
)

// inferRoundTrips reports the claims of the codecs and of the accessor pairs in pkg.
func inferRoundTrips(pkg *boundaries.Package) *lawReport {
	p := infer.NewPackage(newLawEnv(pkg))
	report := &lawReport{}
	trips := p.FindRoundTrips()
	for _, r := range trips {
		report.add("codec", r.Finding, func() string {
			return [...]string{"none", "parsed", "decodable", "all"}[r.Domain] + " " + listNames(r.Derivations...)
		})
	}
	for _, pair := range p.FindAccessorPairs(trips) {
		report.add("accessors", pair.Finding, func() string { return [...]string{"result", "restores", "arguments"}[pair.Claim] })
	}
	return report
}

func TestRoundTripRules(t *testing.T) {
	runLawRuleTests(t, inferRoundTrips, []lawRuleTest{
		{"mirrored-types", gapSource, gives("codec all"), gives("", "DecodeGap", "DecodeLegacyGap")},
		{"mirrored-types", gapSource, gives("codec all", "Bytes", "Wire", "DecodeGap", "FromWire"), gives("", "DecodeGap", "NewGap")},
		{"mirrored-types", payloadSource, gives("codec all"), gives("", "append([]byte{f.Kind}, f.Body...)", "f.Body")},
		{"documented-pair", gapSource,
			gives("codec all", "DecodeGap", "Restore", "two bytes", "the output of [Gap.Bytes]"), gives("", "DecodeGap", "Restore", "two bytes", "as much as Bytes")},
		{"inverse-names", gapSource,
			gives("codec all", "(g Gap) Bytes()", "GapToWire(g Gap)", "DecodeGap", "WireToGap"), gives("", "(g Gap) Bytes()", "GapToWire(g Gap)", "DecodeGap", "KeyToGap")},
		{"inverse-names", valuerSource, gives("codec all"), gives("", "(driver.Value, error)", "(any, error)")},
		{"value-domain", checkedSource, gives("codec parsed", "{f.Kind,", "{f.Kind & 7,"), gives("codec all", "{f.Kind,", "{f.Kind & 0xff,")},
		{"value-domain", checkedSource,
			gives("codec parsed", "; f.Size = data[1]", "; if !f.IsSet { return nil }; f.Size = data[1]"), gives("codec all")},
		{"lossy-encoding", checkedSource, gives("codec all", "{f.Kind,", "{f.Kind / 10,"), gives("codec all", "{f.Kind,", "{f.Kind/10*10 + f.Kind%10,")},
		{"value-domain", rawSource, gives("codec decodable"), gives("codec all", "return r", "return append([]byte{1}, r...)")},
		{"partial-encoding", paddedSource, gives("codec all"), gives("codec all", "data[1:]", "data[1:][:data[0]]")},
		{"value-domain", joinSource, gives("codec parsed"), gives("codec all", `word + " "`, `strconv.Quote(word) + " "`)},
		{"value-domain", offsetSource,
			gives("codec decodable Neg"), gives("codec all", "Offset { return Offset{microns} }", "(Offset, bool) { return Offset{microns}, microns < 99 }")},

		{"conversion-pair", clockSource, gives("accessors arguments"), gives("", ") HM()", ") Angles()")},
		{"setter-getter", setterSource, gives("accessors arguments"), gives("", ") Size()", ") Capacity()")},
		{"normalizing-setter", clockSource, gives("accessors result", " || minute < 0 || minute > 59", ""), gives("accessors arguments")},
		{"normalizing-setter", setterSource, gives("accessors result", "= n }", "= min(n, 9) }"), gives("accessors arguments", "h.size = n", "h.base = n")},
		{"normalizing-setter", setterSource, gives("accessors restores", "= n }", "= n & 15 }"), gives("accessors arguments", "stores n", "never rounds n")},
		{"normalizing-setter", "type Span struct{ hours uint32; minutes uint8 }\nfunc FromMinutes(n uint32) Span { return Span{n / 60, uint8(n % 60)} }\nfunc (s Span) Minutes() uint32 { return s.hours*60 + uint32(s.minutes) }",
			gives("accessors result", "n / 60,", "n / 60 % 24,"), gives("accessors arguments")},
		{"transforming-setter", setterSource, gives("accessors rejected", "return h.size", "return h.base + h.size"), gives("accessors arguments")},
		{"transforming-setter", setterSource,
			gives("accessors rejected", "uint8)", "string)", "() uint8", "() string", "h.size = n", `h.name = "x" + n`, "return h.size", "return h.name"),
			gives("accessors arguments", "uint8)", "string)", "() uint8", "() string", "h.size", "h.name")},
	})
}
