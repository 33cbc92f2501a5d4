package infer_test

import (
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	iteratorSource = `
type List struct{ items []int }
// All yields the items.
func (l *List) All() func(func(int) bool) {
	return func(yield func(int) bool) { for _, item := range l.items { if !yield(item) { return } } }
}`
	callbackSource = `
// Walk visits the items.
func Walk(items []int, visit func(int) bool) { for _, item := range items { if !visit(item) { return } } }`
)

func TestIteratorRules(t *testing.T) {
	inferIterations := func(pkg *boundaries.Package) *lawReport {
		env, report := newLawEnv(pkg), &lawReport{}
		p := infer.NewPackage(env)
		for _, f := range env.targets {
			if i := p.FindIteration(f); i != nil {
				report.add("iterator", i.Finding, func() string { return flag(i.IsRepeatable, "repeatable") + flag(i.Callback >= 0, "callback") })
			}
		}
		return report
	}
	runLawRuleTests(t, inferIterations, []lawRuleTest{
		{"iterator-result", iteratorSource, gives("iterator repeatable"), gives("", ") bool)", ") int)", "!yield(item)", "yield(item) > 0")},
		{"single-use-iterator", iteratorSource, gives("iterator", "yields the items", "is single-use"), gives("iterator repeatable", "yields the items", "yields each item once")},
		{"single-use-iterator", iteratorSource, gives("iterator", "{ if !yield", "{ l.items = l.items[1:]; if !yield"), gives("iterator repeatable")},
		{"iteration-callback", callbackSource, gives("iterator callback", "the items", "the items until visit returns false"), gives("")},
		{"iteration-callback", callbackSource, gives("iterator callback", "Walk", "ForEach"), gives("", "Walk", "ForEach", "items []int,", "items []int, _ func(int),")},
		{"pruning-callback", callbackSource,
			gives("iterator rejected", "the items", "nodes. If visit returns false, it stops there and skips the children"),
			gives("iterator callback", "the items", "nodes. If visit returns false, it stops")},
	})
}
