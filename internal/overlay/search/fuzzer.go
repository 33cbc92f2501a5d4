package search

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/randgen/randgen/prop/engine"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
)

// A fuzzer does one job for one check.
type fuzzer struct {
	*rand.Rand
	layout
	session    *engine.Session
	executor   engine.Executor // the session, or a filter around it
	test       engine.Test
	sequential bool
	job        *wire.Search
	send       func(wire.Progress)

	corpus  *corpus
	counter progressCounter
	efforts []siteEffort // by site
	words   [][]byte     // operands and seed corpus, for mutations
	numbers []uint64
	history CaseHistory

	ran      []int         // the statements of the last case
	log      []trace.Entry // its operands, if they were asked for
	kept     *entry        // its entry, if it got one
	effort   int64
	limit    int64 // of effort, for the current stage
	deadline time.Time
	stopped  bool

	// stageEfforts are what the stages have had so far, so that a short time slice does not always go to the first.
	stageEfforts [stageCount]int64
	// isFinished, unless nil, ends the fuzz loop early.
	isFinished func() bool
}

// What cases cost beyond their work, in units of effort.
const (
	caseCost    = 6
	panicCost   = 40
	blockedCost = 3000
	slowCost    = 300_000
)

func newFuzzer(session *engine.Session, executor engine.Executor, job *wire.Search, send func(wire.Progress)) *fuzzer {
	info := session.Test().Info()
	var seed []uint64
	for _, b := range []byte(info.Name + "\x00" + job.Seed + "\x01") {
		seed = append(seed, uint64(b))
	}
	f := &fuzzer{
		session: session, executor: executor, test: session.Test(), sequential: info.Sequential, job: job, send: send,
		Rand: rand.New(rand.NewPCG(engine.Hash(seed), uint64(job.Turn))), corpus: newCorpus(), efforts: make([]siteEffort, len(trace.Sites)),
	}
	f.counter.start(job.Turn == 0)
	return f
}

func (f *fuzzer) search() {
	f.flush() // which names the test, in case the first case ends the worker
	if f.job.Round {
		f.runRound(func() bool { return f.job.Turn > 0 && f.isPastDeadline() })
	}
	f.flush()
	f.counter.progress.Plain = false
	f.restoreCorpus()
	if f.job.Turn == 0 {
		f.runStage(f.job.Effort/4, f.runUniformCases)
		f.runStage(max(f.job.Effort, 200_000), f.runSeedCorpus)
	}
	f.addSeedWords()
	f.runStage(f.job.Effort, f.runFuzzLoop)
}

// runStage runs work, which is to return once the effort budget is exhausted.
func (f *fuzzer) runStage(effort int64, work func()) {
	f.limit, f.deadline = f.effort+effort, time.Now().Add(f.job.Limit)
	if until := f.job.Until; !until.IsZero() && until.Before(f.deadline) {
		f.deadline = until
	}
	work()
}

func (f *fuzzer) isBudgetExhausted() bool {
	return f.stopped || f.session.Exhausted() || f.effort >= f.limit || time.Now().After(f.deadline)
}

func (f *fuzzer) isPastDeadline() bool { return !f.job.Until.IsZero() && time.Now().After(f.job.Until) }

// runWithBudget runs work on a part of what the stage has left.
func (f *fuzzer) runWithBudget(effort int64, work func()) (spent int64) {
	start, outer := f.effort, f.limit
	f.limit = min(outer, start+effort)
	work()
	f.limit = outer
	return f.effort - start
}

// runRound runs the cases of a plain test, until isOver returns true.
func (f *fuzzer) runRound(isOver func() bool) {
	fatal := f.job.FatalSteps
	f.test.Search(f.session, engine.Round{Seed: f.job.Seed, Number: f.job.Turn}, func(request engine.Request) engine.Result {
		if isOver() {
			return engine.Result{Status: engine.Skipped}
		}
		if len(fatal) > 0 && request.Step == fatal[len(fatal)-1] {
			f.flush() // what the last worker did before it crashed
		}
		f.counter.paused = len(fatal) > 1 && request.Step < fatal[len(fatal)-2]
		return f.run(request).Result
	})
	f.counter.paused = false
}

// restoreCorpus runs the cases that earlier jobs kept, to learn which goals they hold.
func (f *fuzzer) restoreCorpus() {
	gains := f.corpus.gains
	f.counter.paused = true
	for _, choices := range f.job.Corpus {
		if f.stopped || f.isPastDeadline() {
			break
		}
		f.run(engine.Request{Choices: choices})
		if f.kept != nil && slices.Equal(f.kept.choices, choices) {
			f.kept.reported = true
		} else {
			f.corpus.dropped = append(f.corpus.dropped, engine.Hash(choices))
		}
	}
	f.corpus.gains = gains
	f.counter.paused = false
}

// runUniformCases shows what uniform draws would have reached.
func (f *fuzzer) runUniformCases() {
	const cases = 500
	for i := 0; i < cases && !f.isBudgetExhausted(); i++ {
		f.run(engine.Request{Seed: f.Uint64() | 1, Size: 1 + 100*i/cases, Uniform: true})
	}
}

// A stage is one way to make cases.
type stage int

const (
	replacing stage = iota
	solving
	mutating
	drawing
	stageCount
)

// runFuzzLoop shares its effort among the replacement and deterministic stages of new entries, mutations and fresh cases.
func (f *fuzzer) runFuzzLoop() {
	const quantum = 500
	spent := &f.stageEfforts
	for !f.isBudgetExhausted() && (f.isFinished == nil || !f.isFinished()) {
		f.corpus.removeDominated()
		switch unreplaced, unsolved := f.corpus.selectUnreplacedEntry(), f.corpus.selectPendingEntry(); {
		case unreplaced != nil && spent[replacing] <= 4*spent[mutating]:
			spent[replacing] += f.runWithBudget(replacementEffort, func() { f.runReplacementStage(unreplaced) })
		case unsolved != nil && spent[solving] <= 2*spent[mutating] && (unreplaced == nil || 4*spent[solving]+deterministicEffort/2 <= spent[replacing]):
			spent[solving] += f.runWithBudget(deterministicEffort, func() { f.runDeterministicStage(unsolved) })
		case len(f.corpus.entries) == 0 || 8*spent[drawing] < spent[mutating]:
			spent[drawing] += f.runWithBudget(quantum, f.runFreshCases)
		default:
			spent[mutating] += f.runWithBudget(quantum, f.mutate)
		}
	}
}

// run runs a case under the probes, and learns from it.
func (f *fuzzer) run(t engine.Request) *Case {
	trace.Begin(t.OnPart != nil)
	o := f.takeCase(t, f.executor.Execute(t))
	f.log, f.kept, f.ran = trace.End(), nil, trace.AppendRan(f.ran[:0])
	steps := int64(0)
	for _, n := range f.ran {
		steps += int64(trace.Counts[n])
	}
	cost := caseCost + o.Usage.Work/4 + int64(len(o.Choices))/16 + steps/200 + int64(len(f.ran)+4*len(trace.Touched()))/100
	f.effort += cost + int64(len(o.Parts)+len(f.log))/8
	switch {
	case o.Status == engine.Skipped:
		f.stopped = true
	case o.Status == engine.Slow:
		f.effort += slowCost
		f.stopped = true
	case o.Status == engine.Blocked:
		f.effort += blockedCost
	case o.Status == engine.Passed && !t.DrawOnly:
		f.kept = f.corpus.offer(o, cost, f.ran, f.job.Sites)
	}
	if !t.DrawOnly {
		f.counter.add(f.ran, t.Uniform)
	}
	if o.Failure != nil {
		f.effort += panicCost
		f.session.Report(o.Result)
	}
	if f.counter.isReportDue() {
		f.flush()
	}
	return o
}

// flush sends the command the progress since the last flush.
func (f *fuzzer) flush() { f.send(f.takeProgress()) }

func (f *fuzzer) takeProgress() wire.Progress {
	p := f.counter.take(f.effort)
	f.corpus.removeDominated()
	for _, kept := range f.corpus.entries {
		if !kept.reported {
			p.Kept, kept.reported = append(p.Kept, kept.choices), true
		}
	}
	for n, site := range f.job.Sites {
		if side, _ := f.corpus.all.findUnmetGoals(n, site.Kind); side && f.corpus.all.sites[n] != (siteGoals{}) {
			p.Open++
		}
	}
	p.Dropped, p.Gains = f.corpus.dropped, f.corpus.gains
	f.corpus.dropped, f.corpus.gains = nil, 0
	p.Test = f.test.Info()
	return p
}
