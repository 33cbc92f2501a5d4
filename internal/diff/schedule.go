package diff

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay/compare"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/schedule"
)

// A test is a comparison, with what its fuzzing jobs have found so far.
type test struct {
	codegen.Comparison
	distance         int
	direct           bool // it reaches a change by name
	nondeterministic bool
	isolation        harness.Isolation
	realTime         bool
	samples          [][]wire.Token

	compared, inputMismatchCount int
	ran                          map[int]bool
	nearness                     compare.Nearness
	seeds                        [][]uint64
	varying                      []string
	difference                   *difference
	effort                       int64
	crashCount, jobCount         int
	running, surveyed            bool
	surveyShare                  float64 // of the effort for all surveys
	// problem says why cases could not be compared, and finished that no more are to be tried.
	problem  string
	finished bool
}

func (c *comparison) newTest(planned codegen.Comparison) *test {
	t := &test{Comparison: planned, distance: math.MaxInt, ran: map[int]bool{}}
	var plainTests []string
	for _, f := range planned.Funcs {
		if distance, ok := c.distance[keyOf(f.Object)]; ok {
			t.distance = min(t.distance, distance)
		}
		_, direct := c.direct[keyOf(f.Object)]
		t.direct = t.direct || direct
		t.nondeterministic = t.nondeterministic || f.SideEffects.Varies || f.SideEffects.Spawns
		plainTests = append(plainTests, c.entries[f.Name()].Tests...)
	}
	for _, plain := range slices.Backward(c.probed.Tests) { // the first has the samples
		if slices.Contains(plainTests, plain.Name) {
			t.samples = plain.Samples
			t.isolation = max(t.isolation, plain.Isolation)
		}
	}
	return t
}

// Efforts are roughly in microseconds.
const (
	minSurveyEffort = 15_000
	usualCaseEffort = 500
	minFuzzEffort   = 300_000
	maxCrashes      = 6
)

// A scheduler is the [schedule.Policy] of a comparison. It surveys every test briefly, those that
// reach a change directly first, and then spends the rest on those that came nearest to the change.
type scheduler struct {
	*comparison
	sync.Mutex
	budget      int64
	remaining   int64 // of the budget, for after the surveys
	roundEffort int64 // for one later job of each selected test
	selected    []*test
}

// laterJobCount is how many jobs after its survey may use up the share of a test.
const laterJobCount = 2

func (c *comparison) runFuzzers(ctx context.Context) error {
	budget := c.Time.Microseconds()
	total := totalWeight(c.tests)
	for _, t := range c.tests {
		t.surveyShare = t.weight() / total
	}
	afterSurveys := budget * 3 / 4
	err := schedule.Run(ctx, &scheduler{comparison: c, budget: budget, remaining: afterSurveys, roundEffort: afterSurveys / laterJobCount})
	return cmp.Or(ctx.Err(), err)
}

func (s *scheduler) ListReady() []*test {
	pending, explained := s.unexplained()
	listIdle := func(tests []*test, jobCount int) []*test {
		return slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return t.running || t.jobCount > jobCount })
	}
	for _, direct := range []bool{true, false} {
		unsurveyed := slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return t.finished || t.surveyed || t.direct != direct })
		if len(unsurveyed) > 0 && (direct || !explained) {
			return listIdle(unsurveyed, 0)
		}
	}
	if s.remaining <= 0 || explained {
		return nil
	}
	s.selected = s.selectTests(pending)
	return listIdle(s.selected, laterJobCount)
}

func (*scheduler) ComputeDebt(t *test) float64 { return float64(t.effort) / t.weight() }

func (s *scheduler) PlanJob(t *test) compare.Job {
	job := s.job
	job.Seeds = t.seeds
	job.Search.Turn = t.jobCount
	job.Search.Samples = t.samples
	job.Search.Limit = time.Hour // job.Limit ends it
	if t.surveyed {
		share := int64(float64(s.roundEffort) * t.weight() / totalWeight(s.selected))
		s.remaining -= share
		job.RoundEffort, job.FuzzEffort = share/4, share*3/4
	} else {
		share := max(int64(float64(s.budget)/4*t.surveyShare), minSurveyEffort)
		job.RoundEffort, job.FuzzEffort = min(share*2/3, s.budget/8), min(share/3, s.budget/16)
	}
	job.Limit = time.Second/4 + time.Duration(job.RoundEffort+job.FuzzEffort)*time.Microsecond*5/4
	t.effort += job.RoundEffort + job.FuzzEffort
	t.jobCount++
	t.running = true
	return job
}

// RunJob works on a copy of the test, since the policy reads all tests meanwhile.
func (s *scheduler) RunJob(ctx context.Context, t *test, job compare.Job) error {
	updated := *t
	updated.ran = maps.Clone(t.ran)
	if t.difference != nil {
		updated.difference = new(*t.difference)
	}
	err := s.runJob(ctx, &updated, job)
	updated.running, updated.surveyed = false, true
	s.Lock()
	defer s.Unlock()
	*t = updated
	return err
}

// weight says how likely a test is to show a difference.
func (t *test) weight() float64 {
	weight := [...]float64{compare.Far: 1, compare.OnPath: 3, compare.Near: 8, compare.OnEdge: 32}[t.nearness] / float64(3+t.distance)
	if !t.direct && t.nearness == compare.Far {
		weight /= 8
	}
	if t.effort > 0 { // slow cases get less
		weight *= min(max(float64(t.compared)*usualCaseEffort/float64(t.effort), 0.25), 1)
	}
	return weight
}

func totalWeight(tests []*test) (sum float64) {
	for _, t := range tests {
		sum += t.weight()
	}
	return sum
}

// unexplained returns the changed statements of the functions that no difference
// runs through, and whether differences run through all.
func (c *comparison) unexplained() (pending []int, none bool) {
	explained := map[string]bool{}
	statements := c.probed.Probes.Statements
	for _, t := range c.tests {
		for i := 0; t.difference != nil && !t.difference.Manner && i < len(t.difference.Statements); i++ {
			s := statements[t.difference.Statements[i]]
			explained[s.Package+"."+s.Func] = true
		}
	}
	pending = slices.DeleteFunc(slices.Clone(c.job.Focus), func(n int) bool { return explained[statements[n].Package+"."+statements[n].Func] })
	return pending, len(pending) == 0 && len(explained) > 0
}

// selectTests returns the tests that are worth more effort, as many as a round has enough for. The pending statements are unexplained.
func (s *scheduler) selectTests(pending []int) (tests []*test) {
	open := slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return t.finished || t.compared == 0 })
	// Each changed statement first gets the best test that runs it, and then the best of all follow.
	slices.SortStableFunc(open, func(a, b *test) int { return cmp.Compare(b.weight(), a.weight()) })
	for _, n := range pending {
		runs := func(t *test) bool { return t.ran[n] }
		if i := slices.IndexFunc(open, runs); i >= 0 && !slices.ContainsFunc(tests, runs) {
			tests = append(tests, open[i])
		}
	}
	for _, t := range open {
		if !slices.Contains(tests, t) && (len(tests) == 0 || float64(s.roundEffort)*t.weight()/(totalWeight(tests)+t.weight()) >= minFuzzEffort) {
			tests = append(tests, t)
		}
	}
	return tests
}
