//go:build unix

package agent

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/randgen/randgen/internal/monitor/protocol"
)

const (
	// maxDrainTime bounds the checks after the end of the program. The calls that are left count as dropped.
	maxDrainTime = 30 * time.Second
	// maxCrashCount is the number of workers that one directive may end before it is no longer checked.
	maxCrashCount = 2
)

const nondeterminismNote = "\nthe same check passed when it was repeated, so the function is nondeterministic"

type supervisor struct {
	queue  *queue
	worker workerProcess
	pacer  pacer
	report func(protocol.Event)
	states []siteState
}

type siteState struct {
	// acceptedCount counts the records that no precondition has rejected.
	acceptedCount, checkedCount uint64
	skipReason                  string
	// These are by directive.
	isFinished, isReportedInconclusive []bool
	crashCounts                        []int
}

// supervise checks the calls in the queue until the program has ended and the queue is empty.
func supervise() error {
	q, err := mapQueue(os.NewFile(queueDescriptor, "queue"))
	if err != nil {
		return err
	}
	events := os.NewFile(eventsDescriptor, "events")
	s := &supervisor{queue: q, report: func(event protocol.Event) { protocol.WriteEvent(events, event) }}
	for _, site := range config.Sites {
		count := len(site.Directives)
		s.states = append(s.states, siteState{isFinished: make([]bool, count), isReportedInconclusive: make([]bool, count), crashCounts: make([]int, count)})
	}
	if !config.IsStandalone {
		s.run()
		return nil
	}
	reporter, err := protocol.NewReporter(os.Stderr, config.LogPath)
	if err != nil {
		for i := range q.counters {
			q.counters[i].isClosed.Store(true)
		}
		return err
	}
	s.report = reporter.Report
	if s.run(); reporter.ViolationCount > 0 || reporter.Total.Dropped+reporter.Total.Skipped > 0 {
		reporter.PrintSummary()
	}
	return nil
}

func (s *supervisor) run() {
	defer s.worker.stop()
	var endTime time.Time
	notified, ended := make(chan struct{}, 1), make(chan struct{})
	go func() {
		for buffer := make([]byte, 4096); ; {
			if _, err := os.Stdin.Read(buffer); err != nil {
				break
			}
			select {
			case notified <- struct{}{}:
			default:
			}
		}
		endTime = time.Now()
		close(ended)
	}()
	for {
		hasEnded := isClosed(ended)
		r, ok := s.queue.pop()
		if !ok && hasEnded {
			break
		} else if !ok {
			select {
			case <-notified:
			case <-ended:
			}
			continue
		}
		counters, start := &s.queue.counters[r.Site], time.Now()
		switch {
		case r.IsReserve && s.states[r.Site].acceptedCount >= initialCallCount:
		case hasEnded && time.Since(endTime) > maxDrainTime:
			counters.dropped.Add(1)
		default:
			s.checkRecord(r)
		}
		if r.IsPaced {
			sleepUnlessClosed(ended, s.pacer.computePause(time.Now(), r.ProgramCPUTime, r.CopyTime+time.Since(start)))
		}
		counters.pending.Add(-1)
	}
	for i, state := range s.states {
		counters := &s.queue.counters[i]
		event := newEvent(protocol.Statistics, &config.Sites[i])
		event.Counts = protocol.Counts{Checked: state.checkedCount, Dropped: counters.dropped.Load(), Skipped: counters.skipped.Load()}
		event.Message = state.skipReason
		s.report(event)
	}
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

func sleepUnlessClosed(channel <-chan struct{}, duration time.Duration) {
	select {
	case <-channel:
	case <-time.After(duration):
	}
}

func newEvent(eventType protocol.EventType, site *protocol.Site) protocol.Event {
	return protocol.Event{Type: eventType, Package: site.Package, Function: site.Function, File: site.File, Line: site.Line}
}

// checkRecord checks one call against each directive that has not been violated yet.
func (s *supervisor) checkRecord(r record) {
	state, counters := &s.states[r.Site], &s.queue.counters[r.Site]
	outcome := response{Verdict: skipped, Message: string(r.skipReason)}
	for i, directive := range config.Sites[r.Site].Directives {
		// A statistical check is so costly that it gets only the accepted records 1, 2, 4, 8 and so on.
		if state.isFinished[i] || len(r.skipReason) > 0 || directive.IsStatistical && bits.OnesCount64(state.acceptedCount+1) > 1 {
			continue
		}
		result := s.checkDirective(request{Site: int(r.Site), Directive: i, Before: r.before, After: r.after, Digest: r.Digest, Seed: rand.Uint64(), CallTime: r.CallTime})
		if result.Verdict >= outcome.Verdict {
			outcome = result
		}
		if result.Verdict == rejected || result.Verdict == diverged { // that holds for every directive
			break
		}
	}
	if outcome.Verdict != rejected {
		state.acceptedCount++
	}
	if state.acceptedCount >= initialCallCount {
		counters.initialCount.Store(0)
	}
	switch {
	case outcome.Verdict == passed || outcome.Verdict == violated:
		state.checkedCount++
	case outcome.Verdict == diverged:
		counters.dropped.Add(1)
	case outcome.Verdict == inconclusive:
		counters.skipped.Add(1)
		state.skipReason = cmp.Or(state.skipReason, "the check was inconclusive")
	case outcome.Message != "":
		counters.skipped.Add(1)
		state.skipReason = cmp.Or(state.skipReason, outcome.Message)
	}
	counters.isClosed.Store(!slices.Contains(state.isFinished, false))
}

func (s *supervisor) checkDirective(r request) response {
	site, state, index := &config.Sites[r.Site], &s.states[r.Site], r.Directive
	result, err := s.worker.execute(r)
	if err != nil {
		result = response{Verdict: inconclusive, Message: err.Error()}
		state.crashCounts[index]++
		state.isFinished[index] = state.crashCounts[index] >= maxCrashCount
	}
	event := newEvent(protocol.Violation, site)
	switch {
	case result.Verdict == violated:
		state.isFinished[index] = true
	case result.Verdict == inconclusive && !state.isReportedInconclusive[index]:
		event.Type = protocol.Inconclusive
		state.isReportedInconclusive[index] = true
	default:
		return result
	}
	if err == nil {
		r.Task, r.Seed = describeCase, result.Seed
		var described response
		if described, err = s.worker.execute(r); err == nil {
			result.Message, result.Input = cmp.Or(described.Message, result.Message+nondeterminismNote), described.Input
		}
	}
	if err != nil {
		r.Task = formatInputs
		formatted, _ := s.worker.execute(r) // the finding is reported even without its input
		result.Input = formatted.Input
	}
	event.Directive, event.Message, event.Input = site.Directives[index].Text, result.Message, result.Input
	s.report(event)
	return result
}
