package prop

import "github.com/randgen/randgen/prop/engine"

// Budgets for one round, in cases and in work.
const (
	biasedCases     = 2000
	biasedWork      = 30_000
	uniformInterval = 8 // one biased case in this many is uniform

	aimCombinations    = 1000 // enumerated for one aim; beyond that, sampled
	aimSamples         = 200
	aimWork            = 30_000
	directedWork       = 70_000  // for all aims; beyond it, each gets only its first cases
	branchDistanceWork = 160_000 // for the first cases at one limit of a receiver
	caseWork           = 5       // to start a directed case
	machineFactor      = 3       // call sequences get this many times the work

	textCases           = 3000    // for one corpus, after the texts that it requires
	textWork            = 60_000  // for those cases, of all corpora
	maxTextCaseWork     = 200     // that counts against it, so that long texts are mutated too
	requiredTextWork    = 250_000 // for all corpora
	constructorTextWork = 8000    // for the corpus of a constructor that validates its text
)

// A task ends once this many of its cases have ended a worker, so that the other tasks can run.
const (
	maxDirectedCrashes = 4
	maxBiasedCrashes   = 16
)

// A round is one search from one seed.
type round struct {
	*property
	session       *engine.Session
	execute       func(engine.Request) engine.Result
	seed          uint64
	factor        int64   // of the budgets
	tasks         []*task // the biased cases, and then one for each aim
	task          *task   // the current one, or nil
	aimWorkSpent  int64   // work spent on aims
	textWorkSpent int64   // work spent on corpora
	step          int64   // cases so far

	allocatesMuch bool // a dry run did, so no long text is tried in full

	seen    map[uint64]bool // cases with few choices
	covered float64         // the share of all possible cases that they are
}

// A strategy is the input that a round gives one case, and the feedback from it.
type strategy struct {
	choiceStream
	inverseProbability float64 // see Source; zero if the case has not ended
}

// A task is a series of cases. Each has a PRNG of its own, so that a budget
// decides only where a series ends.
type task struct {
	rng
	aim        aim
	steps      int // biased cases, or positions of the enumerator
	work       int64
	done       bool
	crashCount int // cases that ended a worker

	// The enumerator's position, which is run with several samples of the other choices.
	digits     []int
	sample     int
	spent      int64
	trace      []digit // the longest
	firstRadix int     // of its first position
}

// Search runs directed and biased cases. The task that has cost least goes
// next, so a failure that is cheap to reach never waits for a costly aim.
func (p *property) Search(session *engine.Session, options engine.Round, execute func(engine.Request) engine.Result) {
	r := &round{property: p, session: session, execute: execute, factor: 1, seen: map[uint64]bool{}}
	r.seed = hash(p.info.Name + "\x00" + options.Seed)
	for range options.Number {
		r.seed = mix(r.seed + 1)
	}
	if p.info.Sequential {
		r.factor = machineFactor
	}
	r.tasks = []*task{{rng: rng(r.seed), work: 200, done: options.DirectedOnly}}
	p.searchState = newSearchState()
	p.searchState.addAim(aim{kind: aimLimits}, "", true)
	for !session.Exhausted() && r.covered < 1-1e-9 {
		if session.CPUTime() >= 3*engine.SearchTime {
			r.noteUntriedAims()
			return
		}
		if r.task == nil {
			r.task = r.selectCheapestTask()
		}
		if r.task == nil {
			return
		}
		next, result := r.runNextCase()
		if result.Status == engine.Skipped {
			return
		}
		r.recordResult(next, result)
	}
}

// noteUntriedAims tells the session if a boundary of the target has not had its first cases.
func (r *round) noteUntriedAims() {
	for i, t := range r.tasks[1:] {
		if r.searchState.isOwn[i] && t.aim.kind == aimStated && !t.done && t.steps < t.countFirstPositions() {
			r.session.NoteUntriedAims()
		}
	}
}

// countFirstPositions returns how many positions are at, above and below the boundaries of an aim. The first digit of a stated one selects the boundary.
func (t *task) countFirstPositions() int {
	const maxBoundaryCount = 32
	if t.aim.kind != aimStated {
		return 3
	}
	return 3 * min(max(t.firstRadix, 1), maxBoundaryCount)
}

// planCase returns the next case of the current task, and its limit of work.
func (r *round) planCase() (_ choiceStream, work int64) {
	t, early := r.task, r.step == 0
	if t == r.tasks[0] {
		b := newBias(t.next(), min(1+t.steps, 1+t.below(maxSize*3/2), maxSize)) // the first are small
		b.uniform = t.steps%uniformInterval == uniformInterval-1
		return choiceStream{random: true, smallIntegers: early, bias: b}, briefWork
	}
	if t.aim.kind == aimText { // the other inputs are small, and meet the function's checks
		b := newBias(t.next(), 1+t.below(10))
		b.aimPercent = 0
		return choiceStream{random: true, bias: b, enumerator: &enumerator{aim: t.aim, sample: 2}}, briefWork
	}
	g := &enumerator{aim: t.aim, digits: t.digits, sample: t.sample, enumerating: t.aim.kind == aimBasics}
	if t.aim.kind == aimLimits {
		g.reached, g.pending = true, &pendingConstant{limits: true}
	}
	return choiceStream{random: true, smallIntegers: early, bias: newBias(t.next(), min(6*t.sample, 19)), enumerator: g}, briefWork * int64(min(t.sample, 1))
}

// runNextCase runs a case, after its dry runs if it has a long text.
func (r *round) runNextCase() (*strategy, engine.Result) {
	before := r.task.rng
	for attempt := 0; ; attempt++ {
		r.task.rng = before
		planned, work := r.planCase()
		if attempt < dryRunCount {
			planned.dryRun = new(dryRun)
		}
		r.step++
		next := &strategy{choiceStream: planned}
		result := r.execute(engine.Request{Step: r.step, Strategy: next, Limits: engine.Limits{Work: work}})
		if result.Status != engine.Passed && result.Status != engine.Discarded || !planned.dryRun.hasShortened() {
			return next, result
		}
		r.allocatesMuch = r.allocatesMuch || planned.dryRun.allocatedMuch(result.Usage.Work)
		if r.allocatesMuch {
			return next, result
		}
	}
}

func (r *round) selectCheapestTask() (best *task) {
	for _, a := range r.searchState.aims[len(r.tasks)-1:] {
		t := &task{rng: rng(mix(r.seed + uint64(len(r.tasks)))), aim: a}
		if a.kind == aimLimits { // the stated aims have priority
			t.work = 200
		}
		r.tasks = append(r.tasks, t)
	}
	// Plans for call sequences rest on what the basic cases show of each method.
	if basics := r.tasks[1]; r.info.Sequential && !basics.done && basics.work < 4000 {
		return basics
	}
	for i, t := range r.tasks {
		t.done = t.done || i > 0 && r.isOverBudget(t, r.searchState.isOwn[i-1])
		if !t.done && (best == nil || t.work < best.work) {
			best = t
		}
	}
	return best
}

// isOverBudget reports whether an aim has used its budget. Its first positions
// are exempt, but at a limit one call sequence can cost as much as they. An aim that only
// shapes an argument has no such right: a large type has hundreds, which its own test tries.
func (r *round) isOverBudget(t *task, isOwn bool) bool {
	if t.crashCount >= maxDirectedCrashes {
		return true
	}
	if t.aim.kind == aimText {
		return r.isCorpusOverBudget(t)
	}
	if isOwn && t.steps < t.countFirstPositions() && (t.aim.kind != aimBranchDistance || t.work < branchDistanceWork) {
		return false
	}
	return t.work > aimWork*r.factor || r.aimWorkSpent > directedWork*r.factor || r.session.Overtime()
}

// isCorpusOverBudget is isOverBudget for an aimText.
func (r *round) isCorpusOverBudget(t *task) bool {
	c, weight := r.searchState.corpora[t.aim.condition], int64(r.weight)
	switch {
	case r.session.Overtime() && t.work > constructorTextWork:
		return true
	case t.aim.variant == constructorVariant && c.failsConstructor: // the constructor's own test does the rest
		return t.work > constructorTextWork*weight
	case c.requiredCount > 0:
		return r.textWorkSpent > requiredTextWork*weight
	}
	return -c.requiredCount >= textCases*r.weight || r.textWorkSpent > textWork*weight+t.spent
}

// recordResult takes the result of a case of the current task.
func (r *round) recordResult(c *strategy, result engine.Result) {
	if result.Status != engine.Blocked && c.inverseProbability > 0 && c.inverseProbability <= biasedCases {
		if h := engine.Hash(result.Choices); !r.seen[h] {
			r.seen[h] = true
			r.covered += 1 / c.inverseProbability
		}
	}
	t, work := r.task, result.Usage.Work+result.Usage.Surcharge
	crashed := result.Status == engine.Interrupted
	if crashed {
		t.crashCount++
	}
	if t == r.tasks[0] {
		budget := biasedWork * r.factor * int64(r.weight)
		t.work += max(min(work, budget/64), work/16) // one costly case must not end the series
		t.steps++
		t.done = t.steps >= biasedCases*r.weight || t.work >= budget || t.crashCount >= maxBiasedCrashes || r.session.Overtime()
		if t.done || t.steps%4 == 0 {
			r.task = nil
		}
		return
	}
	if t.aim.kind == aimText {
		t.work += caseWork + work
		r.textWorkSpent += 1 + min(work, maxTextCaseWork)
		if r.searchState.corpora[t.aim.condition].requiredCount > 0 {
			t.spent = min(t.work, textWork)
		}
		r.task = nil
		return
	}
	if len(c.enumerator.trace) > len(t.trace) {
		t.trace = c.enumerator.trace
	}
	t.spent += caseWork + work
	t.sample++
	if t.sample == t.countSamples() || t.spent > 4000 || crashed || r.session.Overtime() {
		t.work += t.spent
		r.aimWorkSpent += min(t.spent, aimWork*r.factor/4) // a few long cases must not starve the other aims
		t.advanceDigits()
		r.task = nil
	}
}

func (t *task) countSamples() int {
	switch {
	case t.steps >= 100 || t.aim.kind == aimLimits:
		return 2
	case t.steps < 3:
		return 8
	}
	return 4
}

// advanceDigits selects the next combination of digits, or a random one if there are too many.
func (t *task) advanceDigits() {
	if t.steps == 0 && len(t.trace) > 0 {
		t.firstRadix = t.trace[0].radix
	}
	t.steps++
	if t.steps < aimCombinations {
		t.digits = incrementDigits(t.trace)
	} else {
		t.digits = make([]int, maxDigits)
		for i := range t.digits {
			t.digits[i] = t.below(1 << 30)
		}
	}
	t.done = t.digits == nil || t.steps == aimCombinations+aimSamples
	t.sample, t.spent, t.trace = 0, 0, nil
}

// incrementDigits returns the position after a trace, or nil after the last.
func incrementDigits(trace []digit) []int {
	for last := len(trace) - 1; last >= 0; last-- {
		if trace[last].value+1 < trace[last].radix {
			digits := make([]int, last+1)
			for i := range digits {
				digits[i] = trace[i].value
			}
			digits[last]++
			return digits
		}
	}
	return nil
}
