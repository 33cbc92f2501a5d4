package infer_test

import (
	"strings"
	"testing"
)

func TestSettingRules(t *testing.T) {
	const (
		metric = `type Metric struct{ InsertCost int }
func (m *Metric) Distance(text string) (sum int) { for range text { sum += m.InsertCost }; return sum }`
		page = `type Page struct{ RowCount int }
func Rows(page Page) int { return page.RowCount + 1 }`
		filter = `type Filter struct{ rate float64 }
func NewFilter(errorRate float64) *Filter { return &Filter{errorRate} }
func (f *Filter) Halve() { f.rate /= 2 }`
	)
	runInputRuleTests(t, []inputRuleTest{{
		"quantity-field", metric, "Metric.Distance: 0 <= m.InsertCost <= 1<<31 - 1", "InsertCost", "Offset",
	}, {
		"quantity-field", page, "Rows: page.RowCount >= 0", "return", "if page.RowCount < 0 { return 0 }; return",
	}, {
		"quantity-field", page, "Rows: page.RowCount >= 0", "func", "var Unknown = Page{RowCount: -1}\nfunc",
	}, {
		"quantity-field", page, "Rows: page.RowCount >= 0", "int }", "int `json:\"rows\"` }",
	}, {
		"quantity-field", page, "Rows: page.RowCount >= 0", "return", "if page.RowCount == -1 { return 0 }; return",
	}, {
		"quantity-field", page, "Rows: page.RowCount >= 0", "return", "switch page.RowCount { case -1: return 0 }; return",
	}, {
		"quantity-field", page, "Rows: page.RowCount >= 0", "return", "if n := page.RowCount; n < 0 { return 0 }; return",
	}, {
		"quantity-field", page, "Rows: page.RowCount >= 0", "func", "// Rows counts from the end if RowCount is negative.\nfunc",
	}, {
		"quantity-field", strings.Replace(page, "int }", "int // must not be negative\n}", 1), "Rows: page.RowCount >= 0", "must not be negative", "-1 means no limit",
	}, {
		"float-setting", filter, "NewFilter: 0.001 <= errorRate <= 0.999", "func New", "// NewFilter takes a rate in [0, 1].\nfunc New",
	}, {
		"float-setting", filter, "NewFilter: 0.001 <= errorRate <= 0.999", "return", "if errorRate <= 0 { errorRate = 0.5 }; return",
	}, {
		"float-setting", `type Digest struct{ scale float64 }
func NewWithCompression(c float64) *Digest { return &Digest{c} }
func (d *Digest) Halve() { d.scale /= 2 }`,
		"NewWithCompression: 1.0 <= c <= 10000.0", "Compression", "Offset",
	}, {
		"non-negative-size", `func Reserve(size int) []byte { if n := uint32(size); n > 1 { return make([]byte, n) }; return nil }`,
		"Reserve: size >= 0", "n := uint32(size)", "n := size",
	}, {
		"minimum-duration", `import "time"
type Clock struct{ now, due time.Time; period time.Duration }
func (c *Clock) schedule() { c.due = c.due.Add(c.period) }
func (c *Clock) Advance(d time.Duration) { for c.now = c.now.Add(d); c.due.Before(c.now); { c.schedule() } }`,
		"Clock.Advance: 60000000000 <= d <= 604800000000000", "for c.now = c.now.Add(d); c.due.Before(c.now);", "if c.now = c.now.Add(d); c.due.Before(c.now)",
	}})
}

func TestComputedValueRules(t *testing.T) {
	runInputRuleTests(t, []inputRuleTest{{
		"computed-struct", `type Table struct{ Mask uint8; Slots []int }
func Populate(bits uint8) Table { return Table{1<<(bits%8) - 1, make([]int, 1<<(bits%8))} }
func (t Table) Get(key uint8) int { return t.Slots[key&t.Mask] }`,
		"Table.Get: Table comes only from constructors", "key&t.Mask", "int(key)%len(t.Slots)",
	}, {
		"hash-function", `func Shard(hash func(string) uint32, key string) uint32 { return hash(key) % 8 }`,
		"Shard: a drawn function gives distinct results for distinct arguments", "string", "int",
	}, {
		"hash-function", `type Config struct{ NodeKey func(name string, index int) string }
func First(c Config) string { return c.NodeKey("a", 0) }`,
		"First: a drawn function gives distinct results for distinct arguments", "NodeKey", "Label",
	}})
}

func TestFakeDigestRules(t *testing.T) {
	withMethod := func(expected, method string) lawVariant { return lawVariant{expected, []string{"METHOD", method}} }
	runLawRuleTests(t, inferFakes, []lawRuleTest{
		{"fake-hash", fakeSource, withMethod("fake; Sum64", "Sum64([]byte) uint64"), withMethod("fake", "Hash(key int) uint64")},
		{"fake-identifier", fakeSource, withMethod("fake; NextID", "NextID() int64"), withMethod("fake", "ID() int64")},
	})
}

func TestEncodingRules(t *testing.T) {
	const property = `import ("errors"; "strconv"; "strings")
type Property struct{ Group, Value string }
func Encode(p Property) (string, error) {
	if p.Value == "" { return "", errors.New("no value") }
	return p.Group + ":" + strconv.Quote(p.Value), nil
}
func Decode(text string) (p Property, err error) {
	p.Group, text, _ = strings.Cut(text, ":")
	p.Value, err = strconv.Unquote(text)
	return p, err
}`
	const set = `type hashTable struct{ slots []byte }
func (t *hashTable) ForEach(visit func(byte)) { for _, key := range t.slots { visit(key) } }
type Set struct{ table hashTable }
func Encode(s *Set) (data []byte) { s.table.ForEach(func(key byte) { data = append(data, key) }); return data }
func Decode(data []byte) (*Set, error) { return &Set{hashTable{data}}, nil }`
	runLawRuleTests(t, inferLaws, []lawRuleTest{
		{"verbatim-name", property, gives("roundtrip parsed value"), gives("roundtrip all value", "p.Group + ", "strconv.Quote(p.Group) + ")},
		{"verbatim-name", property, gives("roundtrip parsed value"), gives("roundtrip all value", "Group", "Comment")},
		{"unordered-encoding", set, gives("roundtrip parsed decodes"), gives("roundtrip parsed encoding", "hashTable", "list")},
	})
}
