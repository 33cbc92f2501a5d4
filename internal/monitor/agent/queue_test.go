//go:build unix

package agent

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"
)

func TestQueueKeepsOrderAndBound(t *testing.T) {
	const ringLength = 500
	q := &queue{positions: new(positions), ring: make([]byte, ringLength)}
	notificationCount, rejectedCount := 0, 0
	q.notify = func() { notificationCount++ }
	var model [][]byte
	random := rand.New(rand.NewPCG(1, 2))
	for step := range 5000 {
		if random.IntN(2) == 0 {
			data, earlierCount := bytes.Repeat([]byte{byte(step)}, random.IntN(100)), notificationCount
			if !q.push(record{before: data, after: data}) {
				rejectedCount++
				continue
			}
			if isNotified := notificationCount > earlierCount; isNotified != (len(model) == 0) {
				t.Fatalf("step %d: notified=%t with %d records queued", step, isNotified, len(model))
			}
			model = append(model, data)
		} else if r, ok := q.pop(); ok != (len(model) > 0) {
			t.Fatalf("step %d: pop returned ok=%t with %d records queued", step, ok, len(model))
		} else if ok {
			if !bytes.Equal(r.before, model[0]) || !bytes.Equal(r.after, model[0]) {
				t.Fatalf("step %d: got %v and %v, expected %v", step, r.before, r.after, model[0])
			}
			model = model[1:]
		}
	}
	if rejectedCount == 0 {
		t.Error("the queue was never full")
	}
}

func TestPauseFollowsUtilization(t *testing.T) {
	var p pacer
	now, programCPUTime := time.Unix(1, 0), time.Duration(0)
	for _, c := range []struct{ cpuTimePerSecond, expected time.Duration }{
		{0, 100 * time.Millisecond}, // the first call has no interval
		{250 * time.Millisecond, 400 * time.Millisecond},
		{8 * time.Second, 100 * time.Millisecond},
		{0, 2 * time.Second},
	} {
		now, programCPUTime = now.Add(time.Second), programCPUTime+c.cpuTimePerSecond
		if pause := p.computePause(now, programCPUTime, time.Millisecond); pause != c.expected {
			t.Errorf("cpuTimePerSecond=%v: got %v, expected %v", c.cpuTimePerSecond, pause, c.expected)
		}
	}
}
