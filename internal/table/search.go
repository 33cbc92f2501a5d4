package table

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay/mutation"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/prop/engine"
)

// Efforts are roughly in microseconds.
const (
	minSurveyEffort, maxSurveyEffort = 50_000, 400_000
	minJobEffort                     = 100_000
	// effortPerGoal is the most that a round spends on one mutant of weight one, which may well be equivalent.
	effortPerGoal      = 100_000
	roundCount         = 2
	maxSubjectsPerGoal = 3
	// batchSize is how many jobs run before they learn of each other's kills. It is fixed, so that every machine writes the same rows.
	batchSize  = 4
	maxCrashes = 4
	// After the surveys, a package gets Options.Time for each mutantsPerBudget, up to maxBudgetFactor times.
	mutantsPerBudget, maxBudgetFactor = 150, 3
	// overtimePercent is how much of that the search of code which is slower than it looks may take.
	overtimePercent = 125
)

// A searchState is what the jobs of a subject have found so far.
type searchState struct {
	turn, validCount, crashCount int
	effort                       int64
	sites                        map[int]bool // that its cases have evaluated
	seeds                        [][]uint64
	// fatalGoals are those whose mutants have ended a worker.
	fatalGoals map[int]bool
	realTime   bool
	invalid    string
}

// A job is one turn of the search of a subject, with what it finds.
type job struct {
	subject *subject
	mutation.Job
	candidates []*mutation.Candidate
	focused    []int
	failures   []engine.Result
	cpuTime    time.Duration
}

// search surveys every subject, and then spends the rest of the time on those that reach mutants which are still alive.
func (r *run) search(ctx context.Context) error {
	if len(r.subjects) == 0 {
		return nil
	}
	if err := r.program.Build(ctx, r.scratch); err != nil {
		return err
	}
	common := mutation.Job{
		Search: wire.Search{Sites: r.program.Probes.Comparisons(), Limit: time.Hour}, Words: r.listWords(), Conversions: r.listFloatConversions(),
	}
	budget := r.Time.Microseconds()
	efforts := map[*subject]int64{}
	for _, s := range r.subjects {
		s.sites, s.fatalGoals = map[int]bool{}, map[int]bool{}
		efforts[s] = min(max(budget/4/int64(len(r.subjects)), minSurveyEffort), maxSurveyEffort)
	}
	for round := range 1 + roundCount {
		selected := slices.DeleteFunc(slices.Clone(r.subjects), func(s *subject) bool { return efforts[s] == 0 })
		for batch := range slices.Chunk(selected, batchSize) {
			if round > 0 && r.searchTime > time.Duration(budget*overtimePercent/100)*time.Microsecond {
				break
			}
			if err := r.runBatch(ctx, common, batch, efforts); err != nil {
				return err
			}
		}
		if round == 0 {
			budget, r.searchTime = min(max(budget*int64(r.MutantCount)/mutantsPerBudget, budget), maxBudgetFactor*budget), 0
		}
		efforts = r.shareEffort(budget * 5 / 8 / roundCount)
	}
	for _, s := range r.subjects {
		if s.validCount == 0 {
			r.Skipped = append(r.Skipped, Skip{s.Target, cmp.Or(s.invalid, "no case returned")})
		}
	}
	return nil
}

// shareEffort divides the effort of a round among the open goals, and the share of each among the subjects that reach it.
func (r *run) shareEffort(effort int64) map[*subject]int64 {
	weights, total := map[*subject]float64{}, 0.0
	for _, g := range r.goals {
		reaching := slices.DeleteFunc(slices.Clone(r.subjects), func(s *subject) bool {
			return g.site == nil || !s.sites[g.Mutant.Site] || !r.isOpen(g, s) || s.crashCount >= maxCrashes
		})
		// The function that has the comparison comes first, and then those whose cases are cheap.
		slices.SortStableFunc(reaching, func(a, b *subject) int {
			return cmp.Or(cmp.Compare(rankOwner(a, g), rankOwner(b, g)), cmp.Compare(int64(b.validCount)*a.effort, int64(a.validCount)*b.effort))
		})
		reaching = reaching[:min(len(reaching), maxSubjectsPerGoal)]
		for _, s := range reaching {
			weights[s] += float64(g.Weight) / float64(len(reaching))
			total += float64(g.Weight) / float64(len(reaching))
		}
	}
	perGoal := min(float64(effort)/total, effortPerGoal)
	efforts := map[*subject]int64{}
	carried := 0.0 // the shares that were too small for a job
	for _, s := range r.subjects {
		if carried += weights[s] * perGoal; weights[s] > 0 && carried >= minJobEffort {
			efforts[s], carried = int64(carried), 0
		}
	}
	return efforts
}

// isOpen reports whether s should look for a case that meets g. A function looks for its own boundaries even if a caller has found them.
func (r *run) isOpen(g *goal, s *subject) bool {
	if !r.isNew(g.function) && !r.isNew(s.Target) || s.fatalGoals[g.ID] || slices.Contains(g.finders, s) {
		return false
	}
	return len(g.finders) == 0 || g.function == s.Target && s.turn == 0
}

func (r *run) runBatch(ctx context.Context, common mutation.Job, subjects []*subject, efforts map[*subject]int64) error {
	var jobs []*job
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range subjects {
		jobs = append(jobs, r.planJob(common, s, efforts[s]))
	}
	for _, j := range jobs {
		group.Go(func() error { return r.runJob(ctx, j) })
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	for _, j := range jobs {
		r.searchTime += j.cpuTime
		for _, id := range j.focused {
			r.goals[id].focusCount++
		}
		for _, candidate := range j.candidates {
			r.addCandidate(j.subject, candidate)
		}
		for _, failed := range j.failures {
			r.addFailure(j.subject, failed)
		}
	}
	return nil
}

func (r *run) planJob(common mutation.Job, s *subject, effort int64) *job {
	j := &job{subject: s, Job: common}
	j.Rules, j.Seeds, j.Search.Turn, j.Search.Samples = s.rules, s.seeds, s.turn, s.samples
	j.RoundEffort, j.FuzzEffort, j.FocusEffort = effort/8, effort/2, effort*3/8
	if s.turn == 0 {
		j.RoundEffort, j.FuzzEffort, j.FocusEffort = effort/2, effort/2, 0
	}
	j.Limit = r.Time/2 + 3*time.Duration(effort)*time.Microsecond
	j.Search.Sites = slices.Clone(j.Search.Sites)
	for n, site := range r.program.Probes.Sites {
		j.Search.Sites[n].IsMinor = site.Guard
	}
	for _, g := range r.goals[:r.MutantCount] {
		j.Search.Sites[g.Mutant.Site].IsMinor = true
	}
	byPriority := func(a, b *goal) int { return cmp.Compare((1+a.focusCount)*b.Weight, (1+b.focusCount)*a.Weight) }
	for _, g := range slices.SortedStableFunc(slices.Values(r.goals), byPriority) {
		if (g.site != nil || slices.Contains(s.inputGoals, g)) && r.isOpen(g, s) {
			j.Goals = append(j.Goals, g.Goal)
			if g.site != nil {
				j.Search.Sites[g.Mutant.Site].IsMinor = false
			}
		}
	}
	s.turn++
	s.effort += effort
	return j
}

// runJob does a job, and starts it again with other cases after one has ended its worker.
func (r *run) runJob(ctx context.Context, j *job) error {
	s := j.subject
	worker, err := r.program.NewProbedWorker(ctx, engine.TestID{Name: s.Test}, harness.Confined)
	if err != nil {
		return err
	}
	defer func() {
		worker.Close()
		j.cpuTime = worker.CPUTime()
	}()
	dropGoals := func(ids ...int) {
		j.Goals = slices.DeleteFunc(j.Goals, func(g mutation.Goal) bool { return slices.Contains(ids, g.ID) })
	}
	for s.crashCount < maxCrashes {
		state := engine.SearchState{Limits: engine.Limits{Work: mutation.MaxWork, Timeout: mutation.CallTimeout, RealTime: s.realTime}}
		fatal := mutation.SearchJob.Run(worker.Worker, state, j.Job, func(event mutation.Event) (_ struct{}) {
			if event.Candidate != nil {
				j.candidates = append(j.candidates, event.Candidate)
				dropGoals(event.Candidate.Goals...)
			} else if event.IsRunaway {
				r.confirmFatalCase(ctx, j, event.Failure.Choices)
			} else if event.Failure != nil {
				j.failures = append(j.failures, *event.Failure)
			} else {
				j.focused = event.Focused
				s.noteLastEvent(event)
			}
			return
		})
		if fatal == nil || ctx.Err() != nil {
			return nil
		}
		switch id, isMutated := mutation.FindFatalGoal(*fatal); {
		case fatal.Status == engine.Errored && !isMutated:
			return fmt.Errorf("running %s of %s: %s", s.Target, r.pkg.Path, fatal.Reason)
		case fatal.NeedsRealTime() && !s.realTime:
			s.realTime = true
			continue
		case isMutated:
			s.fatalGoals[id] = true
			dropGoals(id)
		default:
			r.confirmFatalCase(ctx, j, fatal.Choices)
			j.Search.Seed += "'"
		}
		s.crashCount++
	}
	return nil
}

func (s *searchState) noteLastEvent(event mutation.Event) {
	s.seeds, s.invalid = event.Seeds, event.Invalid
	s.validCount += event.ValidCount
	for _, site := range event.Sites {
		s.sites[site] = true
	}
}
