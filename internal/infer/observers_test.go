package infer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	registrySource = `
type Registry struct{ ids []int }
func (r *Registry) Register(id int) { r.ids = append(r.ids, id) }
// Len returns the number of ids.
func (r *Registry) Len() int { return len(r.ids) }
func (r *Registry) Keys() []int { return r.ids }`
	sortedSetSource = setSource + `
func (s *Set) Items() (items []int) { for n := range s.members { items = append(items, n) }; return items }
// Next returns the smallest member greater than n.
func (s *Set) Next(n int) (int, bool) { return n + 1, s.members[n+1] }`
	positionalSource = `
type List struct{ items []string }
func (l *List) Len() int { return len(l.items) }
func (l *List) Add(item string) { l.items = append(l.items, item) }
// Get returns an item.
func (l *List) Get(index int) string { return l.items[index] }`
	bufferSource = `
type Buffer struct{ data []byte }
func (b *Buffer) Write(p []byte) (int, error) { b.data = append(b.data, p...); return len(p), nil }
func (b *Buffer) Read(p []byte) (int, error) { n := copy(p, b.data); b.data = b.data[n:]; return n, nil }`
	packedSource = `
type Queue struct{ data []byte; count int }
func (q *Queue) Len() int { return q.count }
func (q *Queue) Push(item string) { q.data = append(append(q.data, byte(len(item))), item...); q.count++ }
func (q *Queue) Pop() string { end := 1 + int(q.data[0]); item := string(q.data[1:end]); q.data = q.data[end:]; q.count--; return item }`
	timedQueueSource = `
import ("log"; "time")
var _ = log.Print
type Queue struct{ items []int; deadline time.Time }
func (q *Queue) Push(item int) { start := time.Now(); q.items = append(q.items, item); USE }
func (q *Queue) Pop() int { item := q.items[0]; q.items = q.items[1:]; return item }`
	backgroundQueueSource = queueSource + `
func NewQueue() *Queue { q := &Queue{}; go q.run(); return q }
func (q *Queue) run() { BODY }`
)

// inferCollectionLaws reports the models and the observers of a package.
func inferCollectionLaws(pkg *boundaries.Package) *lawReport {
	env := newLawEnv(pkg)
	p := infer.NewPackage(env)
	report := &lawReport{}
	for _, m := range env.machines {
		model := p.FindContainer(m)
		if model != nil {
			report.add("container", model.Finding, func() string {
				return flag(len(model.Resynchronized) > 0, "rebuilds "+listNames(model.Resynchronized...))
			})
		}
		if observers := p.FindAgreeingObservers(m, model); observers != nil {
			report.add("observers", observers.Finding, func() string { return describeObservers(observers) })
		}
	}
	return report
}

func describeObservers(o *infer.Observers) (text string) {
	if o.Ordered != nil {
		for _, search := range o.Ordered.Searches {
			text += fmt.Sprint(" ", search.Object.Name(), search.Relation, flag(search.MayInclude, "or equal"))
		}
		for _, r := range o.Ordered.Ranges {
			text += fmt.Sprint(" ", r.Object.Name(), r.Bounds)
		}
	}
	return text + flag(slices.ContainsFunc(o.Listings, func(l *infer.Listing) bool { return l.Reverses != nil }), "reversed")
}

func TestCollectionRules(t *testing.T) {
	const (
		loadMethod   = "\nfunc (r *Registry) Load(ids []int) { r.ids = ids }"
		shiftMethod  = "\nfunc (s *Set) ShiftRight(count int) { delete(s.members, count) }"
		filterMethod = "\nfunc (s *Set) Filter(limit int) { delete(s.members, limit) }"
		rangeMethod  = "\n// Range lists [lo, hi).\nfunc (s *Set) Range(lo, hi int) []int { return nil }"
		backward     = "\nfunc (r *Registry) Backward() []int { return nil }"
	)
	runLawRuleTests(t, inferCollectionLaws, []lawRuleTest{
		{"agreeing-observers", registrySource, gives("observers"), gives("", "Keys", "Pending")},
		{"agreeing-observers", registrySource + backward, gives("observers reversed"), gives("", "Keys", "Pending", "Backward", "Sum")},
		{"divergent-observer", registrySource, gives("observers rejected", "of ids", "of ids, including deleted ones"), gives("observers")},
		{"divergent-observer", registrySource, gives("observers rejected", "of ids", "of ids that remain"), gives("observers")},
		{"divergent-observer", registrySource, gives("observers rejected", "len(r.ids)", "cap(r.ids) / 2"), gives("observers")},
		{"unchecked-mutator", registrySource + loadMethod, gives("observers", "Load", "LoadUnsafe"), gives("observers")},
		{"ordered-query", sortedSetSource,
			gives("container; observers Next>"), gives("container; observers", "smallest member greater than", "member linked from")},
		{"ordered-query", sortedSetSource, gives("container; observers Next>=", "than n", "than or equal to n"), gives("container; observers", "Next", "Half")},
		{"ordered-query", sortedSetSource + rangeMethod,
			gives("container; observers Range[{>= false} {< false}]", "Next", "Half"), gives("container; observers", "Next", "Half", "lists", "lists the ranks")},
		{"other-order", sortedSetSource, gives("container; observers", "than n", "than n, wrapping around"), gives("container; observers Next>")},
		{"set-operation", setSource + shiftMethod, gives("container"), gives("container", "ShiftRight(count int)", "ShiftRight(count, fill int)")},
		{"resynchronized-model", sortedSetSource + filterMethod,
			gives("container rebuilds Filter; observers Next>"), gives("container; observers Next>", "Filter", "SetLimit")},
		{"positional-list", positionalSource, gives("container"), gives("", "an item", "an item by its 1-based index")},
		{"byte-fifo", bufferSource, gives("container"), gives("", "Buffer", "Cipher")},
		{"packed-sequence", packedSource, gives("container"), gives("container", "Len", "Sum")},
		{"transforming-sequence", timedQueueSource,
			gives("container rejected", "USE", "if start.After(q.deadline) { q.items = nil }"), gives("container", "USE", "log.Print(time.Since(start))")},
		{"transforming-sequence", backgroundQueueSource, gives("container rejected", "BODY", "q.items = nil"), gives("container", "BODY", "_ = len(q.items)")},
	})
}
