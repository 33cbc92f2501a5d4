package compare

import (
	"slices"
	"time"

	"github.com/randgen/randgen/internal/overlay/search"
	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/prop/engine"
)

const (
	maxBatch           = 256
	farShare           = 16 // of the guided cases that run no changed function, one in this many is compared
	replayCost         = 25 // in effort, of the smallest case
	minSequenceTimeout = 15 * time.Millisecond
	maxLeads           = 64
	maxSeedLength      = 2048    // choices
	timeSliceEffort    = 100_000 // of one search, before another runs
	// How often one statement may run in a case. That falls as both revisions prove to run away.
	firstCeiling, lastCeiling = 1 << 21, 1 << 18
	// A job that has gained nothing for this many time slices, and for half its time, ends.
	idleTurns = 15
)

// A fuzzer runs a guided search for each degree of nearness. Each keeps only the
// cases that are as near, so it varies all else while staying on the change.
type fuzzer struct {
	job      *Job
	session  *engine.Session
	send     func(Progress) Verdict
	observer *observer
	// farthest counts the statements of the path that the best case has run, and searched those that its search began with.
	farthest, searched int
	searches           [OnEdge + 1]*search.Search
	// seeds are cases that the search of their nearness has yet to see.
	seeds [OnEdge + 1][][]uint64

	progress  Progress
	verdict   Verdict // the last
	batchSize int
	caseCount int
	// sequenceTimeout falls as sequences use it up.
	sequenceTimeout time.Duration
	gains           int
	overhead        int64 // effort that no search has been charged with yet
}

func fuzz(s *engine.Session, job Job, send func(Progress) Verdict) Progress {
	f := &fuzzer{job: &job, session: s, send: send, observer: loadObserver(s.Test(), job.RulesPath), batchSize: 4, sequenceTimeout: CallTimeout * 3 / 4}
	f.progress.Statements = listExecuted(job.Affected) // as the packages started
	f.flush()
	for degree := range f.searches {
		f.newSearch(Nearness(degree))
	}
	trace.Ceiling = firstCeiling
	f.searches[Far].Round(job.RoundEffort)
	for _, lead := range job.Seeds {
		f.searches[Far].Offer(lead)
	}
	f.flush()
	f.runFuzzLoop()
	f.progress.Seeds = f.searches[f.progress.Nearness].Kept(maxLeads)
	f.progress.Invalid = s.Summary().Reason
	return f.progress
}

func (f *fuzzer) newSearch(degree Nearness) {
	f.searches[degree] = search.New(f.session, filter{f, degree}, &f.job.Search, func(p wire.Progress) {
		f.gains += p.Gains
		f.progress.Statements = append(f.progress.Statements, p.Statements...)
	})
}

// runFuzzLoop gives every other time slice to the nearest search, and the rest to the others.
func (f *fuzzer) runFuzzLoop() {
	lastGain := 0
	for turn, left := 0, f.job.FuzzEffort; !f.isFinished(); turn++ {
		if f.farthest > f.searched && f.progress.Nearness == OnPath {
			f.searched = f.farthest
			f.newSearch(OnPath)
		}
		for degree, leads := range f.seeds {
			f.seeds[degree] = nil
			for _, lead := range leads {
				f.searches[degree].Offer(lead)
			}
		}
		if f.gains > 0 {
			lastGain, f.gains = turn, 0
		}
		if left <= 0 || turn-lastGain > max(idleTurns, turn/2) {
			break
		}
		degree := f.progress.Nearness
		if turn%2 == 1 && degree > Far {
			degree = Nearness(turn/2) % degree
			if degree == OnPath {
				degree = Far // the path has been found
			}
		}
		f.searches[degree].AddWords(f.job.Words)
		f.searches[degree].RunFuzzLoop(min(left, timeSliceEffort))
		left -= timeSliceEffort
		f.flush()
	}
	f.flush()
}

func (f *fuzzer) isFinished() bool {
	return f.verdict.Found || engine.ReadCPUTime()+f.verdict.CPUTime > f.job.Limit
}

// measureNearness returns how near to the change the last case came.
func (f *fuzzer) measureNearness() Nearness {
	switch {
	case slices.ContainsFunc(f.job.Edges, func(n int) bool { return trace.Sites[n].Equal > 0 }):
		return OnEdge
	case slices.ContainsFunc(f.job.Focus, func(n int) bool { return trace.Counts[n] > 0 }):
		return Near
	}
	steps := len(listExecuted(f.job.Path))
	if steps == 0 || steps < f.farthest {
		return Far
	} else if steps > f.farthest {
		f.farthest, f.seeds[OnPath] = steps, nil
	}
	return OnPath
}

// shareSeed passes a case to the nearer searches. If there are many, it keeps a sample.
func (f *fuzzer) shareSeed(nearness, foundBy Nearness, choices []uint64) {
	for degree := foundBy + 1; degree <= nearness && len(choices) <= maxSeedLength; degree++ {
		if leads := f.seeds[degree]; len(leads) < maxLeads {
			f.seeds[degree] = append(leads, slices.Clone(choices))
		} else if at := engine.Hash(choices) % (8 * maxLeads); at < maxLeads {
			leads[at] = slices.Clone(choices)
		}
	}
}

// flush has the command compare the cases that have run since the last flush.
func (f *fuzzer) flush() {
	f.verdict = f.send(f.progress)
	f.progress = Progress{Nearness: f.progress.Nearness, Avoid: f.progress.Avoid}
	f.batchSize = min(2*f.batchSize, maxBatch)
	f.overhead += f.verdict.Effort
	if f.verdict.BothRunAway {
		trace.Ceiling = max(trace.Ceiling/2, lastCeiling)
	}
}
