package mutation

import (
	"cmp"
	"maps"
	"slices"

	"github.com/randgen/randgen/internal/overlay/compare"
	"github.com/randgen/randgen/internal/overlay/search"
	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/prop/engine"
)

const (
	freeAttempts = 4 // of each goal, before its share of the effort limits them
	maxSeeds     = 512
	// A case that costs more than cheapEffort is shrunk only if the search finds no cheaper one for its goal within deferralEffort.
	cheapEffort, deferralEffort = 300, 8000
)

func init() {
	SearchJob.Implement(func(session *engine.Session, job Job, send func(Event) struct{}) Event {
		return newSearcher(session, job, send).run()
	})
	ReplayJob.Implement(func(session *engine.Session, replay Replay, _ func(engine.Result) struct{}) engine.Result {
		replay.Request.Observer = compare.NewRecorders(session.Test(), replay.Rules)(compare.Options{})
		return session.Replay(replay.Request)
	})
}

// A searcher does one job. It is the executor of its guided searches.
type searcher struct {
	job         Job
	session     *engine.Session
	send        func(Event) struct{}
	newRecorder func(compare.Options) *compare.Recorder

	// A goal is among those of its site, or else among those of the inputs.
	goals, inputGoals []*goal
	siteGoals         map[int32][]*goal
	// contenderCount counts the open goals that some case has reached. They share the effort for attempts.
	contenderCount int

	guided *search.Search
	// focus, unless nil, is the goal that a case must reach to count for the guided search.
	focus *goal
	// isMutantActive is set while the guided search runs under the mutant of focus.
	isMutantActive bool
	// The search reads the probes after a case, so what the case has found waits for the start of the next.
	pendingChoices []uint64
	pendingGoals   []*goal
	pendingFailure *execution

	searchEffort, replayEffort int64
	surcharge                  int64 // the work that stands for what recent cases have allocated
	statements                 []int // of the last execution
	sites                      map[int]bool
	failureCauses              map[string]bool
	validCount                 int
}

func newSearcher(session *engine.Session, job Job, send func(Event) struct{}) *searcher {
	s := &searcher{
		job: job, session: session, send: send, newRecorder: compare.NewRecorders(session.Test(), job.Rules),
		siteGoals: map[int32][]*goal{}, sites: map[int]bool{}, failureCauses: map[string]bool{},
	}
	for _, planned := range job.Goals {
		g := &goal{Goal: planned}
		s.goals = append(s.goals, g)
		if site := int32(g.Mutant.Site); g.Kind == Kill || g.Kind == Match {
			s.siteGoals[site] = append(s.siteGoals[site], g)
		} else {
			s.inputGoals = append(s.inputGoals, g)
		}
	}
	return s
}

func (s *searcher) run() Event {
	trace.Ceiling = maxSteps
	s.startSearch(s.job.Seeds)
	s.guided.Round(s.job.RoundEffort)
	s.runFuzzLoop(s.job.FuzzEffort, s.hasOpenSite)
	seeds := s.guided.Kept(maxSeeds)
	focused := s.runFocusedSearches()
	return Event{Focused: focused, Sites: slices.Sorted(maps.Keys(s.sites)), Seeds: seeds, ValidCount: s.validCount, Invalid: s.session.Summary().Reason}
}

func (s *searcher) startSearch(seeds [][]uint64) {
	s.guided = search.New(s.session, s, &s.job.Search, func(wire.Progress) {})
	for _, seed := range seeds {
		s.guided.Offer(seed)
	}
}

// runFuzzLoop runs guided cases until effort is spent or isUseful reports false, and proposes what they have found.
func (s *searcher) runFuzzLoop(effort int64, isUseful func() bool) {
	s.examinePending()
	s.guided.AddWords(s.job.Words)
	s.guided.EndWhen(func() bool { return !isUseful() })
	s.guided.RunFuzzLoop(effort)
	s.examinePending()
	s.proposeDeferred(0)
}

// proposeDeferred proposes the cases that have been deferred for at least minAge, in effort.
func (s *searcher) proposeDeferred(minAge int64) {
	for _, g := range s.goals {
		if found := g.deferred; found != nil && !g.isClosed && s.searchEffort-g.deferredAt >= minAge {
			g.deferred = nil
			s.propose(g, found)
		}
	}
}

// hasOpenSite reports whether some case has evaluated the comparison of an open goal.
func (s *searcher) hasOpenSite() bool {
	return slices.ContainsFunc(s.goals, func(g *goal) bool { return g.Kind <= Match && !g.isClosed && s.sites[g.Mutant.Site] })
}

func (s *searcher) isOverLimit() bool { return engine.ReadCPUTime() > s.job.Limit }

// Execute runs a case of a guided search. None fails, since the searcher reports failures itself.
func (s *searcher) Execute(request engine.Request) engine.Result {
	if s.isOverLimit() {
		return engine.Result{Status: engine.Skipped}
	}
	if s.pendingGoals != nil || s.pendingFailure != nil {
		request.Choices = slices.Clone(request.Choices) // they may be in the buffer of the last case
		s.examinePending()
	}
	if request.Strategy == nil {
		request.Limits.Work = min(cmp.Or(request.Limits.Work, guidedWork), guidedWork)
	}
	if s.isMutantActive {
		return s.executeMutant(request)
	}
	e := s.execute(request, false, s.session.Execute)
	s.searchEffort += e.cost
	s.surcharge = e.result.Usage.Surcharge
	s.guided.Charge(e.cost - e.result.Usage.Work/4) // the search counts the rest itself
	result := e.result
	switch {
	case request.DrawOnly:
	case result.Failure != nil || e.isRunaway:
		e.result.Choices = slices.Clone(result.Choices)
		s.pendingFailure = e
		result.Status, result.Failure = engine.Discarded, nil
	case e.isRecordable():
		s.validCount++
		s.noteReachedGoals(e)
		if s.focus != nil && !s.isReached(s.focus, e) {
			result.Status = engine.Discarded
		}
	}
	return result
}

// noteReachedGoals makes pending the goals that the last case has reached, unless they have had their share of the effort.
func (s *searcher) noteReachedGoals(e *execution) {
	for _, g := range s.listReachedGoals(e) {
		if g.attemptCount == 0 {
			s.contenderCount++
		}
		if g.deferred != nil && 2*e.cost > g.deferred.cost {
			continue
		}
		if g == s.focus || g.attemptCount < freeAttempts || s.focus == nil && g.effort*int64(s.contenderCount) <= s.searchEffort*g.Weight/LimitWeight {
			g.attemptCount++
			s.pendingGoals = append(s.pendingGoals, g)
		}
	}
	if s.pendingGoals != nil {
		s.pendingChoices = slices.Clone(e.result.Choices)
	}
}

// listReachedGoals returns the open goals that the last case has reached.
func (s *searcher) listReachedGoals(e *execution) (reached []*goal) {
	addReached := func(goals []*goal) {
		for _, g := range goals {
			if !g.isClosed && s.isReached(g, e) {
				reached = append(reached, g)
			}
		}
	}
	for _, site := range trace.Touched() {
		s.sites[int(site)] = true
		addReached(s.siteGoals[site])
	}
	addReached(s.inputGoals)
	return reached
}

func (s *searcher) examinePending() {
	goals, choices, failed := s.pendingGoals, s.pendingChoices, s.pendingFailure
	s.pendingGoals, s.pendingFailure = nil, nil
	if failed != nil {
		s.reportFailure(failed)
	}
	if goals == nil {
		return
	}
	defer s.proposeDeferred(deferralEffort)
	original := s.replay(engine.Request{Choices: choices})
	s.guided.Charge(original.cost)
	for _, g := range goals {
		if g.isClosed || !original.isRecordable() || s.isOverLimit() {
			continue
		}
		start := s.replayEffort
		isMet := g.Kind != Kill || s.isKilled(g, original)
		s.guided.Charge(s.replayEffort - start)
		if isMet && original.cost > cheapEffort && s.focus == nil && g.rejectionCount == 0 {
			g.deferred, g.deferredAt = original, s.searchEffort
		} else if isMet {
			s.propose(g, original)
		}
		g.effort += s.replayEffort - start + original.cost/int64(len(goals))
		g.addSeed(original)
	}
}

func (s *searcher) closeGoal(g *goal) {
	if g.isClosed = true; g.attemptCount > 0 {
		s.contenderCount--
	}
}
