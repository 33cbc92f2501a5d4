package infer_test

import (
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const guardedCounterSource = `import ("sync"; "time")
// A Counter counts.
type Counter struct { mu sync.Mutex; n int; log func(int); delay time.Duration }
func NewCounter() *Counter { return &Counter{} }
// Add adds.
func (c *Counter) Add(n int) { c.mu.Lock(); c.n += n; c.mu.Unlock() }
func (c *Counter) Value() int { c.mu.Lock(); defer c.mu.Unlock(); return c.n }
// more`

func TestConcurrencyRules(t *testing.T) {
	inferConcurrency := func(pkg *boundaries.Package) *lawReport {
		env, report := newLawEnv(pkg), &lawReport{}
		p := infer.NewPackage(env)
		for _, m := range env.Machines() {
			if c := p.FindConcurrency(m); c != nil {
				report.add("concurrent", c.Finding, func() string {
					return flag(c.Sequential != nil, "sequential") + flag(c.NonAtomic != nil, "nonatomic") + flag(c.Preemptible != nil, "preemptible") + flag(c.Timed != nil, "timed")
				})
			}
		}
		return report
	}
	const more, unlockedReset = "// more", "func (c *Counter) Reset() { c.n = 0 }"
	runLawRuleTests(t, inferConcurrency, []lawRuleTest{
		{"documented-concurrent", guardedCounterSource,
			gives("concurrent", "counts", "is safe for use by multiple goroutines", more, unlockedReset),
			gives("concurrent rejected", "counts", "counts concurrent requests", more, unlockedReset)},
		{"guarded-methods", guardedCounterSource, gives("concurrent"), gives("", "mu sync.Mutex;", "", "c.mu", "mu", more, "var mu sync.Mutex")},
		{"unsynchronized-method", guardedCounterSource,
			gives("concurrent rejected", more, unlockedReset), gives("concurrent", more, "func (c *Counter) Delay() time.Duration { return c.delay }")},
		{"documented-not-concurrent", guardedCounterSource,
			gives("concurrent rejected", "counts", "is not thread-safe"), gives("concurrent", "counts", "does not overflow. It is thread-safe")},
		{"documented-not-concurrent", guardedCounterSource,
			gives("concurrent sequential", more, "// Reset needs the lock to be held.\n"+unlockedReset), gives("concurrent", "Add adds", "Add takes the lock")},
		{"documented-not-concurrent", guardedCounterSource,
			gives("concurrent rejected", "counts", "has a single writer"), gives("concurrent", "counts", "has many writers")},
		{"polling-method", `import ("runtime"; "sync/atomic")
type Latch struct{ count atomic.Int32 }
func (l *Latch) Signal() { l.count.Add(1) }
func (l *Latch) Take() { for l.count.Load() == 0 { runtime.Gosched() } }`, gives("concurrent sequential"), gives("concurrent nonatomic", "Gosched()", "KeepAlive(l)")},
		{"setup-method", guardedCounterSource,
			gives("concurrent sequential", more, "func (c *Counter) SetLog(log func(int)) { c.log = log }"),
			gives("concurrent rejected", more, "func (c *Counter) SetValue(n int) { c.n = n }")},
		{"setup-method", guardedCounterSource,
			gives("concurrent sequential", more, "func (c *Counter) UnmarshalText(text []byte) error { c.Add(len(text)); return nil }"),
			gives("concurrent", more, "func (c *Counter) AddLength(text []byte) error { c.Add(len(text)); return nil }")},
		{"non-atomic-method", guardedCounterSource,
			gives("concurrent nonatomic", more, "func (c *Counter) AddAll(list []int) { for _, n := range list { c.Add(n) } }"),
			gives("concurrent preemptible", more, "func (c *Counter) Double() { c.Add(c.Value()) }")},
		{"non-atomic-method", guardedCounterSource,
			gives("concurrent nonatomic preemptible", more, "func (c *Counter) Track(run func()) { c.Add(1); run(); c.Add(-1) }"),
			gives("concurrent", more, "func (c *Counter) Track(run func()) { c.Add(1); run() }")},
		{"timed-method", guardedCounterSource,
			gives("concurrent timed", "c.n += n;", "c.n += n; time.Sleep(c.delay);"), gives("concurrent", "c.n += n;", "c.n += n; _ = time.Now().After(time.Time{});")},
	})
}
