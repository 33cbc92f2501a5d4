package search

import (
	"time"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
)

// A progressCounter adds up what cases have reached, until it is reported to the command.
type progressCounter struct {
	progress   wire.Progress
	paused     bool // the cases have been counted before
	covered    []bool
	sites      []*siteCounter
	cases      int
	reportTime time.Time
	effort     int64 // at the last report
}

type siteCounter struct {
	wire.Approach
	fresh bool
	bins  [2][2*wire.MaxBin + 1]int32 // guided, plain
}

func (t *progressCounter) start(plain bool) {
	t.covered, t.sites, t.reportTime = make([]bool, len(trace.Counts)), make([]*siteCounter, len(trace.Sites)), time.Now()
	t.progress.Plain = plain
}

func (t *progressCounter) cover(ran []int) {
	for _, n := range ran {
		if !t.covered[n] {
			t.covered[n] = true
			t.progress.Statements = append(t.progress.Statements, n)
		}
	}
}

// add counts the case that has just run.
func (t *progressCounter) add(ran []int, plain bool) {
	if t.paused {
		return
	}
	t.cases++
	t.progress.Cases++
	t.cover(ran)
	for _, n := range trace.Touched() {
		if t.sites[n] == nil {
			t.sites[n] = &siteCounter{Approach: wire.Approach{Site: int(n)}}
		}
		s, sum := &trace.Sites[n], t.sites[n]
		sum.fresh = true
		sum.Join(wire.ApproachOf(int(n), s))
		bin, series := 0, 0
		if s.Equal == 0 {
			bin = wire.Bin(s.Near.Gap, s.Near.Less)
		}
		if plain {
			series = 1
		}
		sum.bins[series][wire.MaxBin+bin]++
	}
}

// isReportDue reports whether to report to the command: often at first, since the worker may not last.
func (t *progressCounter) isReportDue() bool {
	doubled := t.cases >= 64 && t.cases&(t.cases-1) == 0
	overdue := t.cases%16 == 0 && time.Since(t.reportTime) > 500*time.Millisecond
	return t.progress.Cases > 0 && (doubled || overdue)
}

// take returns the progress since it was last called.
func (t *progressCounter) take(effort int64) wire.Progress {
	p := t.progress
	p.Effort = effort - t.effort
	t.progress, t.effort, t.reportTime = wire.Progress{Plain: p.Plain}, effort, time.Now()
	for _, sum := range t.sites {
		if sum == nil || !sum.fresh {
			continue
		}
		a := sum.Approach
		a.Guided, a.Plain = sparse(sum.bins[0][:]), sparse(sum.bins[1][:])
		p.Sites, sum.fresh = append(p.Sites, a), false
	}
	return p
}

// sparse returns the counts of a histogram by bin, and clears it.
func sparse(bins []int32) map[int]int {
	counts := map[int]int{}
	for i, n := range bins {
		if n > 0 {
			counts[i-wire.MaxBin] = int(n)
		}
	}
	clear(bins)
	return counts
}
