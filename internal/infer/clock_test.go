package infer_test

import (
	"fmt"
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	leaseSource = `import "time"
type Lease struct{ renewedAt time.Time }
func (l *Lease) Renew() { l.renewedAt = time.Now() }
func (l *Lease) IsHeld() bool { return time.Since(l.renewedAt) < 2*time.Minute }`
	expiringSource = `import "time"
type entry struct{ value int; deadline time.Time }
// Cache holds entries until they expire.
type Cache struct{ entries map[string]*entry; ttl time.Duration }
func NewCache(ttl time.Duration) *Cache { return &Cache{map[string]*entry{}, ttl} }
func (c *Cache) Set(key string, value int) { c.entries[key] = &entry{value, time.Now().Add(c.ttl)} }
func (c *Cache) Get(key string) (int, bool) {
	e := c.entries[key]
	if e == nil || time.Now().After(e.deadline) { return 0, false }
	return e.value, true
}`
	limiterSource = `import "time"
// Gate is a rate limiter.
type Gate struct{ period time.Duration; burst, used int; start time.Time }
func NewGate(period time.Duration, burst int) *Gate { return &Gate{period: period, burst: burst} }
func (g *Gate) Allow() bool {
	if time.Since(g.start) > g.period { g.start, g.used = time.Now(), 0 }
	g.used++
	return g.used <= g.burst
}`
)

func TestClockRules(t *testing.T) {
	runLawRuleTests(t, inferClockUses, []lawRuleTest{
		{"clock-step", leaseSource, gives("step [2m0s] 0s 0"), gives("", "time.Since(l.renewedAt) < 2*time.Minute", "l.renewedAt.IsZero()")},
		{"clock-step", leaseSource,
			gives("step [1s] 1s 0", "l.renewedAt = time.Now()", "go func() { for { <-time.After(time.Second) } }()", "time.Since(l.renewedAt) < 2*time.Minute", "true"),
			gives("", "l.renewedAt = time.Now()", "time.Sleep(time.Second)", "time.Since(l.renewedAt) < 2*time.Minute", "true")},
		{"clock-step", leaseSource,
			gives("step [] 0s 100", "Renew()", "Renew(ttl time.Duration)", "l.renewedAt = time.Now()", "time.NewTicker(ttl / 100)", "2*time.Minute", "0"),
			gives("", "time.Since(l.renewedAt) < 2*time.Minute", "true")},
	})
}

func TestExpiryRules(t *testing.T) {
	runLawRuleTests(t, inferTimedLaws, []lawRuleTest{
		{"expiry", expiringSource, gives("container lifetime enforced"), gives("", " || time.Now().After(e.deadline)", "")},
		{"entry-lifetime", expiringSource,
			gives("container lifetime enforced", "value int) {", "value int, ttl time.Duration) {", "c.ttl", "ttl"), gives("container", "c.ttl)", "c.ttl * 2)")},
		{"entry-lifetime", expiringSource,
			gives("container lifetime evicts enforced", "{ c.entries[key] =", "{ if len(c.entries) > 9 { clear(c.entries) }; c.entries[key] ="), gives("container", "ttl", "step")},
		{"unknown-lifetime", expiringSource,
			gives("container lifetime", "return e.value", "e.deadline = time.Now().Add(c.ttl); return e.value"), gives("container lifetime", "they expire", "they expire, or are stale")},
		{"burst-bound", limiterSource, gives("bound burst refills"), gives("", "a rate limiter", "a circuit breaker")},
		{"soft-bound", limiterSource, gives("bound rejected", "rate limiter", "rate limiter with some slack"), gives("bound burst refills", "rate limiter", "rate limiter without slack")},
		{"soft-bound", limiterSource, gives("bound rejected", "burst", "size"), gives("bound limit refills", "burst", "limit")},
		{"idle-refill", limiterSource, gives("bound burst refills"), gives("bound burst", "> g.period", "> g.period+time.Hour")},
	})
}

func inferClockUses(pkg *boundaries.Package) *lawReport {
	env, report := newLawEnv(pkg), &lawReport{}
	for _, m := range env.machines {
		if use := infer.NewPackage(env).FindClockUse(m); use != nil {
			report.add("step", infer.Finding{Evidence: []infer.Evidence{use.Evidence}}, func() string { return fmt.Sprint(use.Constants, use.TickPeriod, use.TickDivisor) })
		}
	}
	return report
}

func inferTimedLaws(pkg *boundaries.Package) *lawReport {
	env, report := newLawEnv(pkg), &lawReport{}
	p := infer.NewPackage(env)
	for _, m := range env.machines {
		if c := p.FindContainer(m); c != nil && c.Keyed != nil && c.Keyed.Expiry != nil {
			expiry := c.Keyed.Expiry
			report.add("container", c.Finding, func() string {
				return flag(len(expiry.Lifetimes) > 0, "lifetime") + flag(expiry.Evicts, "evicts") + flag(expiry.IsEnforced, "enforced")
			})
		}
		if l := p.FindLimiter(m); l != nil {
			report.add("bound", l.Finding, func() string { return l.Bound[0].Name() + flag(l.Refills, "refills") })
		}
	}
	return report
}
