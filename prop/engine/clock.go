package engine

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A virtualClock is the main goroutine of a synctest bubble in which cases run. Time there advances
// only while all goroutines wait, so the clock wakes at growing intervals to see whether a case is blocked.
type virtualClock struct {
	current atomic.Pointer[Case]
	timer   *time.Timer // for the next check
	start   time.Time
	// advanced is the time that Case.Sleep has let pass, which is no wait.
	advanced atomic.Int64
}

const (
	// A case that has waited this long is blocked. Virtual time itself ends after 262 years.
	blockedAfter = 200 * 365 * 24 * time.Hour
	// Beside a ticker that would take too long, so it is also blocked once it has both waited and used this much.
	pollingWait    = time.Minute
	pollingCPUTime = 20 * time.Millisecond
	// laterDateOffset moves the clock from 2000 to 2028, which has the same calendar.
	laterDateOffset = (28*365 + 7) * 24 * time.Hour
)

// UseClock notes that the case depends on the time that passes, and reports whether that time is virtual.
func (c *Case) UseClock() bool {
	c.usesClock = true
	return c.clock != nil
}

// HasGoroutines reports whether a goroutine that the case has started may still run.
func (c *Case) HasGoroutines() bool { return c.countStartedGoroutines() > 0 }

// Sleep advances the virtual clock, and returns once all other goroutines wait. It stops a case whose
// timers fire too often for that: a fast ticker is no hang, unlike a goroutine that never waits.
func (c *Case) Sleep(duration time.Duration) {
	const idleCPUTime, idleGrowth, busyGrowth = 100 * time.Microsecond, 64, 2
	k, start := c.clock, ReadCPUTime()
	k.timer.Stop()
	defer k.timer.Reset(time.Nanosecond)
	c.clockTicks.Add(1)
	for slice := time.Microsecond; duration > 0 && !c.Stopped(); {
		slice = min(slice, duration)
		synctest.Sleep(slice)
		k.advanced.Add(int64(slice))
		c.clockTicks.Add(1)
		duration -= slice
		switch cpuTime := ReadCPUTime() - start; {
		case cpuTime > c.Limits.timeout()/8 && duration > 0, time.Since(k.start) > blockedAfter:
			c.Stop(Blocked)
		case cpuTime > idleCPUTime:
			slice *= busyGrowth
		default:
			slice *= idleGrowth
		}
	}
	c.ExitIfStopped()
}

// runInVirtualTime calls run on a goroutine of a new bubble.
func (r *runner) runInVirtualTime(run func()) {
	// Test panics if goroutines are left behind, which the runner has counted already.
	defer func() { _ = recover() }()
	synctest.Test(new(testing.T), func(*testing.T) {
		r.clock = &virtualClock{timer: time.NewTimer(time.Nanosecond), start: time.Now()}
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			run()
		}()
		if r.clock.advanceUntil(ended) {
			return
		}
		c := r.clock.current.Load()
		c.Stop(Blocked)
		c.CancelContext()
		synctest.Wait()
		r.done <- caseEnd{abandoned: true}
	})
}

// advanceUntil lets time pass until ended is closed, or returns false if the current case is blocked.
func (k *virtualClock) advanceUntil(ended <-chan struct{}) bool {
	defer k.timer.Stop()
	var firstCPUTime time.Duration
	for {
		select {
		case <-ended:
			return true
		case <-k.timer.C:
		}
		elapsed := time.Since(k.start)
		waited := elapsed - time.Duration(k.advanced.Load())
		k.current.Load().clockTicks.Add(1)
		if firstCPUTime == 0 {
			firstCPUTime = ReadCPUTime()
		}
		if elapsed > blockedAfter || waited > pollingWait && ReadCPUTime()-firstCPUTime > pollingCPUTime {
			return false
		}
		k.timer.Reset(min(waited/2+1, blockedAfter+1-elapsed))
	}
}

func (k *virtualClock) beginCase(c *Case) {
	if k == nil {
		return
	}
	k.current.Store(c)
	c.clock = k
	if c.Limits.LaterDate {
		c.clockTicks.Add(1)
		k.timer.Reset(laterDateOffset + 1)
		k.advanced.Add(int64(laterDateOffset))
		time.Sleep(laterDateOffset)
	}
}

// awaitIdle returns once all other goroutines of the bubble wait.
func (k *virtualClock) awaitIdle(c *Case) {
	if !c.Stopped() && c.countStartedGoroutines() > 0 {
		synctest.Wait()
	}
}

// runTimers gives the goroutines of a case that has returned some seconds to wake and end, unless they keep busy.
func (k *virtualClock) runTimers(c *Case) {
	const longestSleep, maxCPUTime = 20 * time.Second, time.Millisecond
	if k == nil || c.mayLeaveMutexWaiters || c.countStartedGoroutines() <= 0 {
		return
	}
	start := ReadCPUTime()
	for sleep := time.Microsecond; sleep < longestSleep && !c.Stopped() && c.countStartedGoroutines() > 0 && ReadCPUTime()-start < maxCPUTime; sleep *= 8 {
		time.Sleep(sleep)
		k.awaitIdle(c)
	}
}
