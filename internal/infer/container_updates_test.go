package infer_test

import (
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	persistentSource = `import "maps"
type Map struct{ entries map[string]int }
func NewMap() *Map { return &Map{map[string]int{}} }
func (m *Map) Set(key string, value int) *Map { next := &Map{maps.Clone(m.entries)}; next.entries[key] = value; return next }
func (m *Map) Get(key string) (int, bool) { value, ok := m.entries[key]; return value, ok }`
	rangeSetSource = setSource + `
// RemoveRange removes members.
func (s *Set) RemoveRange(start, end int) { delete(s.members, start); delete(s.members, end) }`
	taggedSource = `import "reflect"
func Load(v any) error { _ = reflect.TypeOf(v).Elem().Field(0).Tag.Get("env"); reflect.ValueOf(v).Elem().SetZero(); return nil }`
	reloadSource = `
type Counts struct{ items []byte; limit int }
func NewCounts() *Counts { return &Counts{limit: 8} }
func (c *Counts) Add(n byte) { c.items = append(c.items, n%byte(c.limit)) }
func (c *Counts) MarshalBinary() ([]byte, error) { return append([]byte(nil), c.items...), nil }
func (c *Counts) UnmarshalBinary(data []byte) error { c.items = append([]byte(nil), data...); return nil }`
	decimalSource = `import "strconv"
type Decimal struct{ units int }
func (d Decimal) String() string { return strconv.Itoa(d.units) }
// Cmp compares.
func (d Decimal) Cmp(e Decimal) int { return d.units - e.units }`
	conversionSource = `
type Wide struct{ units uint64 }
func FromFloat64(f float64) (w Wide, inRange bool) { return Wide{uint64(f)}, f >= 0 }
func (w Wide) Sign() int { return 1 }
func (w Wide) AsFloat64() float64 { return float64(w.units) }`
	scannerSource = `
type ID struct{ Text string }
func (id ID) String() string { return id.Text }
func (id *ID) Scan(src any) error { switch src := src.(type) { case string: id.Text = src; case []byte: id.Text = string(src) }; return nil }`
)

func TestUpdateRules(t *testing.T) {
	inferUpdates := func(pkg *boundaries.Package) *lawReport {
		env := newLawEnv(pkg)
		p, report := infer.NewPackage(env), &lawReport{}
		for _, m := range env.machines {
			if c := p.FindContainer(m); c != nil {
				report.add("container", c.Finding, func() string {
					return listNames(c.Keyed.Persistent...) + flag(len(c.Keyed.RangeUpdates) > 0, "ranges")
				})
			}
			if reload := p.FindReload(m, p.FindRoundTrips()); reload != nil {
				report.addMethods("reload", reload.Evidence, reload.Decoder)
			}
		}
		for _, f := range env.targets {
			if input := infer.NewPackageIndex(pkg).FindStructInput(f); input != nil {
				report.add("struct", infer.Finding{Evidence: []infer.Evidence{input.Evidence}}, func() string { return input.TagKey + flag(input.IsDestination, "pointer") })
			}
		}
		return report
	}
	runLawRuleTests(t, inferUpdates, []lawRuleTest{
		{"persistent-update", persistentSource,
			gives("container Set"), gives("container", "next := &Map{maps.Clone(m.entries)}; next.", "maps.Clone(m.entries); m.", "return next", "return m")},
		{"map-model", mapSource, gives("container", "key string", "key []byte", "[key]", "[string(key)]"), gives("", "Map", "Grid")},
		{"key-equivalence", mapSource,
			gives("container rejected", "string", "any", "{ m.entries[key] = value", "{ switch key.(type) { case []byte: }; m.entries[key] = value"), gives("container", "string", "any")},
		{"range-update", rangeSetSource, gives("container ranges"), gives("container", "end", "n")},
		{"range-update", rangeSetSource, gives("container ranges"), gives("container", "removes members", "removes members by rank")},
		{"tagged-struct", taggedSource, gives("struct env pointer"), gives("", `.Tag.Get("env")`, "")},
		{"decoded-zero-value", reloadSource, gives("reload UnmarshalBinary"), gives("", "NewCounts()", "NewCounts(hash func(byte) byte)")},
	})
}

func TestNumberAndScannerRules(t *testing.T) {
	runLawRuleTests(t, inferAgreements, []lawRuleTest{
		{"exact-arithmetic", decimalSource, gives("standard Decimal.String,Decimal.Cmp"), gives("", "Decimal", "Version")},
		{"nonstandard-function", decimalSource, gives("standard rejected", "compares", "compares absolute values"), gives("standard Decimal.String,Decimal.Cmp")},
		{"checked-conversion", conversionSource, gives("standard FromFloat64,Wide.AsFloat64"), gives("", "inRange", "overflow")},
		{"scanned-text", scannerSource, gives("representation ID.String,ID.Scan"), gives("", "; case []byte: id.Text = string(src)", "")},
	})
}
