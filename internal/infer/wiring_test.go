package infer_test

import "testing"

func TestWiringRules(t *testing.T) {
	const limiterSource = `type Config struct{ Limit int }
type Limiter struct{ config *Config; count int }
func (l *Limiter) Reload(config *Config) { l.config = config }
func (l *Limiter) Add() bool { l.count++; return l.count < l.config.Limit }
`
	const conclusion = `Limiter.Add: may panic with "nil pointer dereference"`
	runInputRuleTests(t, []inputRuleTest{{
		"late-field", limiterSource, conclusion, "{ l.config = config }", "{ if l.config == nil { l.config = config } }",
	}, {
		"late-field", limiterSource, conclusion, "type Limiter", "func New() *Limiter { return &Limiter{} }\ntype Limiter",
	}, {
		"late-field", limiterSource, conclusion, "Config", "Entry",
	}, {
		"asserted-result", `type Cache interface{ Get(key string) (any, bool) }
func GetCount(cache Cache) int { value, _ := cache.Get("a"); count := value.(int); return count }`,
		`GetCount: may panic with "interface conversion" in GetCount`, "count :=", "count, _ :=",
	}, {
		"unchecked-length", `type Format struct{ indexes []int }
func NewFormat(n uint8) *Format { return &Format{[]int{int(n)}} }
func (f *Format) Apply(words []string) (text string) { for _, i := range f.indexes { text += words[i] }; return text }`,
		`Format.Apply: may panic with "out of range" in Format.Apply`, "text += words[i]", "if i <= len(words) { text += words[i] }",
	}, {
		"nonempty-list", `type Event struct{ Values []int; Count int }
func (e *Event) Add() { e.Count++ }
func (e *Event) First() int { return e.Values[0] }`,
		`Event.First: may panic with "out of range" in Event.First`, "e.Count++", "e.Values = append(e.Values, 1)",
	}})
}
