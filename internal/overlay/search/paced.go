package search

import (
	"cmp"
	"slices"

	"github.com/randgen/randgen/prop/engine"

	"github.com/randgen/randgen/internal/overlay/wire"
)

// A Search is a guided search whose caller decides when it runs, and for how long.
type Search struct{ fuzzer *fuzzer }

// New returns a search that runs its cases through executor, and reports its progress to send.
func New(session *engine.Session, executor engine.Executor, job *wire.Search, send func(wire.Progress)) *Search {
	f := newFuzzer(session, executor, job, send)
	f.addSeedWords()
	return &Search{f}
}

// Round runs the cases of a plain test until effort is spent, and then the job's seed corpus.
func (s *Search) Round(effort int64) {
	f := s.fuzzer
	f.runStage(effort, func() { f.runRound(f.isBudgetExhausted) })
	f.runStage(effort/2, f.runSeedCorpus)
	f.flush()
}

// Offer runs a case, which is kept if it is the best for some goal.
func (s *Search) Offer(choices []uint64) { s.fuzzer.run(engine.Request{Choices: choices}) }

// RunFuzzLoop runs guided cases until effort is spent.
func (s *Search) RunFuzzLoop(effort int64) {
	s.fuzzer.runStage(effort, s.fuzzer.runFuzzLoop)
	s.fuzzer.flush()
}

// EndWhen makes RunFuzzLoop return as soon as isFinished reports true.
func (s *Search) EndWhen(isFinished func() bool) { s.fuzzer.isFinished = isFinished }

// Charge counts what the caller has spent on a case as effort of the search.
func (s *Search) Charge(effort int64) { s.fuzzer.effort += effort }

// Kept returns up to n of the cases that are the best for the most goals, for what they cost.
func (s *Search) Kept(n int) (cases [][]uint64) {
	entries := slices.Clone(s.fuzzer.corpus.entries)
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(int64(b.goals)*a.cost, int64(a.goals)*b.cost) })
	for _, e := range entries[:min(n, len(entries))] {
		cases = append(cases, e.choices)
	}
	return cases
}

// AddWords offers a sample of words to the mutations of texts.
func (s *Search) AddWords(words []string) {
	f := s.fuzzer
	for range min(len(words), maxWords/2) {
		f.words = appendBounded(f, f.words, []byte(oneOf(f, words...)))
	}
}
