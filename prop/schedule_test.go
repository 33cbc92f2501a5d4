package prop_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/randgen/randgen/prop"
)

type lockedCounter struct {
	mu    sync.RWMutex
	value int
}

func (c *lockedCounter) add(n int) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.value += n
	return c.value
}

func (c *lockedCounter) get() int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.value
}

// overlap returns a schedule in which two calls queue at the lock of a counter.
func overlap(mode prop.LockMode, first, second func(*lockedCounter) int) func(*prop.Schedule) {
	return func(s *prop.Schedule) {
		c := new(lockedCounter)
		s.HoldLocks(c, mode)
		s.Go(func(g *prop.Goroutine) { g.Record(first(c)) })
		s.Go(func(g *prop.Goroutine) { g.Record(second(c)) })
		s.Resume()
	}
}

// wakeTwoWaiters returns a schedule in which two calls wait for a flag, and a third sets it.
func wakeTwoWaiters(wake func(*sync.Cond)) func(*prop.Schedule) {
	return func(s *prop.Schedule) {
		cond, isOpen := sync.NewCond(new(sync.Mutex)), false
		for range 2 {
			s.Go(func(*prop.Goroutine) {
				cond.L.Lock()
				defer cond.L.Unlock()
				for !isOpen {
					cond.Wait()
				}
			})
		}
		s.Go(func(*prop.Goroutine) {
			cond.L.Lock()
			defer cond.L.Unlock()
			isOpen = true
			wake(cond)
		})
	}
}

func TestRunSchedule(t *testing.T) {
	increment := func(c *lockedCounter) int { return c.add(1) }
	claimIfRead := func(c *lockedCounter) int { return c.add(1 - c.get()) }
	claimIfWritten := func(c *lockedCounter) int { return c.add(1 - c.add(0)) }
	addAndUndo := func(c *lockedCounter) int { return c.add(-c.add(1)) }
	addRandom := func(c *lockedCounter) int { return c.add(rand.IntN(1 << 30)) }
	panicOnSecondClaim := func(c *lockedCounter) int { return []int{0, 0}[claimIfRead(c)] }
	panicOnSecondCall := func(c *lockedCounter) int { return []int{0, 0}[c.add(1)] }
	tests := []struct {
		name          string
		build         func(*prop.Schedule)
		expectedError string
	}{
		{"atomic calls", overlap(prop.HandedOff, increment, increment), ""},
		{"lock upgrade", overlap(prop.WriteLocked, claimIfRead, claimIfRead), "not linearizable"},
		{"two write sections", overlap(prop.HandedOff, claimIfWritten, claimIfWritten), "not linearizable"},
		{"exposed state", overlap(prop.ReadLocked, addAndUndo, (*lockedCounter).get), "not linearizable"},
		{"random results", overlap(prop.WriteLocked, addRandom, addRandom), ""},
		{"concurrent panic", overlap(prop.WriteLocked, panicOnSecondClaim, panicOnSecondClaim), "index out of range"},
		{"sequential panic", overlap(prop.WriteLocked, panicOnSecondCall, panicOnSecondCall), ""},
		{"broadcast", wakeTwoWaiters((*sync.Cond).Broadcast), ""},
		{"signal", wakeTwoWaiters((*sync.Cond).Signal), "lost wakeup"},
		{"rendezvous", func(s *prop.Schedule) {
			values := make(chan int)
			s.Go(func(g *prop.Goroutine) { g.Record(<-values) })
			s.Go(func(*prop.Goroutine) { values <- 1 })
		}, ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			// A preemption by the Go runtime can turn a run into a sequential one, which rightly passes.
			const attemptCount = 20
			message := runSchedule(test.build)
			for i := 0; i < attemptCount && message == "" && test.expectedError != ""; i++ {
				message = runSchedule(test.build)
			}
			if !strings.Contains(message, test.expectedError) || test.expectedError == "" && message != "" {
				t.Errorf("RunSchedule panicked with %q, expected %q", message, test.expectedError)
			}
		})
	}
}

func runSchedule(build func(*prop.Schedule)) (panicMessage string) {
	defer func() {
		if value := recover(); value != nil {
			panicMessage = fmt.Sprint(value)
		}
	}()
	prop.RunSchedule(build)
	return ""
}
