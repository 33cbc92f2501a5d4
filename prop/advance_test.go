package prop_test

import (
	"sync"
	"testing"
	"time"

	"github.com/randgen/randgen/prop"
)

type lease struct {
	mu        sync.Mutex
	term      time.Duration
	renewedAt time.Time
}

// checkLease tests sequences on a lease whose Check method is check.
func checkLease(start func(), check func(*lease)) func(*testing.T) {
	return func(t *testing.T) {
		prop.CheckCalls(t, func(s *prop.Source) *lease {
			m := prop.NewMachine[*lease](s)
			m.New("newLease", func() *lease { start(); return &lease{term: 7 * time.Hour, renewedAt: time.Now()} }, nil)
			m.Call("Renew", func(l *lease) { l.renewedAt = time.Now() }, nil)
			m.Query("Check", check, nil)
			m.AdvanceClock()
			return m.Run()
		}, nil)
	}
}

func init() {
	fixtures["panicsAtExpiry"] = checkLease(func() {}, func(l *lease) {
		if time.Since(l.renewedAt) == l.term {
			panic("at the end of the term")
		}
	})
	fixtures["locksAfterExpiry"] = checkLease(func() {}, func(l *lease) {
		if l.mu.Lock(); time.Since(l.renewedAt) <= l.term {
			l.mu.Unlock()
		}
	})
	fixtures["needsRecentDate"] = checkLease(func() {}, func(*lease) {
		if time.Now().Year() < 2020 {
			panic("before the epoch")
		}
	})
	fixtures["hasFastTicker"] = checkLease(func() {
		go func() {
			for range time.Tick(time.Microsecond) {
			}
		}()
	}, func(*lease) {})
}

func TestAdvanceEndsAtDurationInField(t *testing.T) {
	wantOutput(t, runFixture(t, "panicsAtExpiry", inWorker),
		"at the end of the term", "synctest.Test(t, func(t *testing.T) {\nlease1 := newLease()\nsynctest.Sleep(7 * time.Hour)\nlease1.Check()\n})")
}

func TestDeadlockAfterAdvanceIsReported(t *testing.T) {
	wantOutput(t, runFixture(t, "locksAfterExpiry", inWorker), "deadlock", "synctest.Sleep(")
}

func TestAdvanceFailsNoCorrectCode(t *testing.T) {
	for _, name := range []string{"needsRecentDate", "hasFastTicker"} {
		t.Run(name, func(t *testing.T) { wantOutput(t, runFixture(t, name, inWorker), "--- PASS") })
	}
}

func TestRealTimeHasNoAdvance(t *testing.T) {
	wantOutput(t, runFixture(t, "panicsAtExpiry"), "--- PASS")
}
