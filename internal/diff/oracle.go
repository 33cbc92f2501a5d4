package diff

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/randgen/randgen/internal/overlay/compare"
	"github.com/randgen/randgen/prop/engine"
)

// A fact differs if the base states it the same way in every run, and the work
// tree states it otherwise in every process. A small map keeps its order in
// seven runs of eight, so it takes many runs to tell that something never varies.
const (
	screeningRuns  = 48
	shrinkingRuns  = 2
	confirmingRuns = 32
	freshProcesses = 8
	// Cases that are too slow for that many runs must differ in each of the few that they get.
	runsTime   = 100 * time.Millisecond
	shrinkTime = 1500 * time.Millisecond

	maxDetailed   = 16 // calls whose facts are fetched, from each end
	maxShown      = 4
	maxFalseHangs = 2 // calls that seemed to hang, but did not
)

// The CPU time that a call may take. One that is only slow comes to return as its case shrinks.
const (
	shrinkingTimeout = 25 * time.Millisecond
	finalTimeout     = 2 * time.Second
)

// An oracle decides whether the revisions differ on the cases of a test.
type oracle struct {
	test *test
	// Two processes of the base show what varies from one process to the next.
	bases          [2]*replayer
	work           *replayer
	avoid          []string
	falseHangCount int
}

// A difference is a case on which the revisions differ.
type difference struct {
	// Code is Go that declares the inputs and makes the calls.
	Code         string
	Observations []Observation
	// Manner is set if they differ only in how they call a reader or a writer.
	Manner bool
	// Statements are the affected ones that the case runs.
	Statements []int

	choices []uint64 // nil unless the work tree finishes the case
}

// An Observation is one thing that differs.
type Observation struct {
	What string `json:"what"`
	Base string `json:"base"`
	Work string `json:"work"`
}

func (o *oracle) listReplayers() []*replayer { return []*replayer{o.bases[0], o.bases[1], o.work} }

// cpuTime returns what the replayers have used.
func (o *oracle) cpuTime() (sum time.Duration) {
	for _, r := range o.listReplayers() {
		sum += r.cpuTime
	}
	return sum
}

func (o *oracle) isMannerKnown() bool { return o.test.difference != nil }

// A mismatch is a fact that the revisions state differently.
type mismatch struct {
	call       int
	base, work compare.Fact
}

// A finding is the mismatches of one case.
type finding struct {
	request    query
	mismatches []mismatch
	base, work compare.Observed
	// inputsDiffer is set if the revisions came to build different inputs.
	inputsDiffer bool
}

// crashed is the call of a mismatch in which one process crashed.
const crashed = -1

// isUnfinished reports whether the last call of a case has not returned, and the process has not crashed.
func isUnfinished(r compare.Observed) bool { return r.Status == engine.Blocked || isStuck(r) }

// isStuck is isUnfinished for a call that is not merely waiting.
func isStuck(r compare.Observed) bool { return r.Status == engine.Hung || r.Status == engine.Slow }

func hasCrashed(r compare.Observed) bool { return r.EndsProcess() && !isUnfinished(r) }

func (f *finding) stuck() bool { return isUnfinished(f.base) || isUnfinished(f.work) }

// finished returns the result of a revision that drew the whole case.
func (f *finding) finished() compare.Observed {
	if hasCrashed(f.work) || isUnfinished(f.work) && !hasCrashed(f.base) {
		return f.base
	}
	return f.work
}

// differ reports whether two digests differ in a way that is yet to be found.
func (o *oracle) differ(a, b compare.Digest) bool {
	return a.Substance != b.Substance || a.Manner != b.Manner && !o.isMannerKnown()
}

// compareCase runs a case on both revisions, and lists the facts that differ.
func (o *oracle) compareCase(request query) *finding {
	request.Calls, request.Avoid = true, o.avoid
	f := &finding{request: request, base: o.bases[0].observe(request), work: o.work.observe(request)}
	if f.base.EndsProcess() || f.work.EndsProcess() || isStuck(f.base) || isStuck(f.work) {
		// That neither revision returns is no difference, however each ends.
		if base, work := describeTermination(f.base), describeTermination(f.work); min(base.Digest, work.Digest) == 0 {
			f.mismatches = []mismatch{{crashed, base, work}}
		}
		return f
	}
	var differing []int
	for i := range min(len(f.base.Calls), len(f.work.Calls)) {
		f.inputsDiffer = f.base.Inputs[i] != f.work.Inputs[i]
		if f.inputsDiffer {
			break
		}
		if o.differ(f.base.Calls[i], f.work.Calls[i]) {
			differing = append(differing, i)
		}
	}
	if len(differing) > 2*maxDetailed {
		differing = slices.Delete(differing, maxDetailed, len(differing)-maxDetailed)
	}
	if len(differing) == 0 {
		return f
	}
	f.request.Detail = differing
	base, work := o.bases[0].observe(f.request), o.work.observe(f.request)
	for _, call := range differing {
		if !sameInputs(base, work, call) {
			continue
		}
		stated := factsOf(work, call)
		for _, fact := range base.Facts[call] {
			other, ok := stated[fact.What]
			delete(stated, fact.What)
			if ok && other.Digest != fact.Digest && !(fact.Manner && o.isMannerKnown()) {
				f.mismatches = append(f.mismatches, mismatch{call, fact, other})
			}
		}
	}
	return f
}

// sameInputs reports whether two runs gave the same inputs to every call up to one.
func sameInputs(a, b compare.Observed, call int) bool {
	return call < min(len(a.Inputs), len(b.Inputs)) && slices.Equal(a.Inputs[:call+1], b.Inputs[:call+1])
}

// describeTermination is the one fact that is known of a case that did not come to its end in some revision.
func describeTermination(r compare.Observed) compare.Fact {
	switch {
	case hasCrashed(r) && r.Failure != nil:
		return compare.Fact{What: "the case", Digest: 1, Text: "ends the process: " + r.Failure.Message}
	case hasCrashed(r):
		return compare.Fact{What: "the case", Digest: 1, Text: "ends the process"}
	case isUnfinished(r):
		return compare.Fact{What: "the case", Digest: 2, Text: "does not return"}
	}
	return compare.Fact{What: "the case", Text: "returns"}
}

// factsOf returns the facts of one call by name; of several with one name, the first.
func factsOf(r compare.Observed, call int) map[string]compare.Fact {
	if call == crashed {
		return map[string]compare.Fact{"the case": describeTermination(r)}
	}
	facts := map[string]compare.Fact{}
	for i := len(r.Facts[call]) - 1; i >= 0; i-- {
		facts[r.Facts[call][i].What] = r.Facts[call][i]
	}
	return facts
}

// stated returns, for each mismatch, the digest that a reply has for its fact, if it has one.
func (f *finding) stated(r compare.Observed, each func(i int, digest uint64, ok bool)) {
	var facts map[string]compare.Fact
	for i, c := range f.mismatches {
		if i == 0 || c.call != f.mismatches[i-1].call {
			facts = factsOf(r, c.call)
			if c.call != crashed && !sameInputs(r, f.base, c.call) {
				facts = nil
			}
		}
		fact, ok := facts[c.base.What]
		each(i, fact.Digest, ok)
	}
}

// repeat runs the case again, and drops the mismatches that do not hold. It reports whether any is left.
func (o *oracle) repeat(f *finding, runs int) bool {
	request := f.request
	request.Describe = false
	varies, differed := make([]bool, len(f.mismatches)), make([]int, len(f.mismatches))
	done := 0
	for start := o.cpuTime(); done < runs && slices.Contains(varies, false) && (done < shrinkingRuns || o.cpuTime()-start < runsTime); done++ {
		f.stated(o.bases[(done+1)%2].observe(request), func(i int, digest uint64, ok bool) {
			varies[i] = varies[i] || !ok || digest != f.mismatches[i].base.Digest
		})
		f.stated(o.work.observe(request), func(i int, digest uint64, ok bool) {
			if ok && digest != f.mismatches[i].base.Digest {
				differed[i]++
			}
		})
	}
	// That the work tree has come to vary is a difference, if timing cannot be the cause.
	needed := 1
	if o.test.nondeterministic || done < runs || slices.Contains(varies, true) {
		needed = done
	}
	var held []mismatch
	for i, c := range f.mismatches {
		if varies[i] {
			o.noteVarying(c.base.What)
		} else if differed[i] >= needed {
			held = append(held, c)
		}
	}
	f.mismatches = held
	return len(held) > 0
}

var indexes = regexp.MustCompile(`\[.*\]`)

func stripIndexes(what string) string { return indexes.ReplaceAllString(what, "[…]") }

func (o *oracle) noteVarying(what string) {
	what = stripIndexes(what)
	if !slices.Contains(o.test.varying, what) && len(o.test.varying) < maxShown {
		o.test.varying = append(o.test.varying, what)
	}
}

// selectMismatch returns the mismatch to report: the first that is not one of manner, if there is one.
func (f *finding) selectMismatch() mismatch {
	return f.mismatches[max(slices.IndexFunc(f.mismatches, func(c mismatch) bool { return !c.base.Manner }), 0)]
}

// examine returns the difference that a case shows, shrunk, or nil.
func (o *oracle) examine(choices []uint64) *difference {
	found := o.compareCase(query{choices: choices})
	if found.inputsDiffer && len(found.mismatches) == 0 {
		o.test.compared--
		o.test.inputMismatchCount++
	}
	if len(found.mismatches) == 0 {
		return nil
	}
	hangs := found.selectMismatch().call == crashed && found.stuck()
	if hangs && o.falseHangCount == maxFalseHangs || !hangs && !o.repeat(found, screeningRuns) {
		return nil
	}
	start, lead := o.cpuTime(), found.selectMismatch()
	// To the shrinker, a difference is one more kind of failure.
	asFailure := func(r compare.Observed) engine.Result {
		result := engine.Result{Status: engine.Failed, Failure: new(engine.Failure), Choices: r.Choices, Spans: r.Spans}
		if hangs {
			result.Status = engine.Hung
		}
		return result
	}
	smallest := engine.Shrink(asFailure(found.finished()), func(choices []uint64) engine.Result {
		request := query{choices: choices}
		if hangs {
			request.timeout = shrinkingTimeout
		}
		f := o.compareCase(request)
		isAlike := func() bool {
			return len(f.mismatches) > 0 && f.selectMismatch().base.Manner == lead.base.Manner && (f.selectMismatch().call == crashed) == (lead.call == crashed)
		}
		if isAlike() && (lead.call == crashed || o.repeat(f, shrinkingRuns) && isAlike()) {
			return asFailure(f.finished())
		}
		return engine.Result{Status: engine.Passed}
	}, func() bool { return o.cpuTime()-start > shrinkTime }).Choices

	if d := o.confirm(smallest, hangs); d != nil {
		return d
	} else if hangs {
		o.falseHangCount++ // one revision is only slower
		return nil
	}
	return o.confirm(choices, false)
}

// confirm tries a case in new processes, and describes the difference if it holds.
func (o *oracle) confirm(choices []uint64, hangs bool) *difference {
	request := query{choices: choices, timeout: finalTimeout, Describe: true}
	o.restart()
	f := o.compareCase(request)
	// What varies may by chance be as in the base.
	for try, start := 0, o.cpuTime(); len(f.mismatches) == 0 && !hangs && try < confirmingRuns && o.cpuTime()-start < shrinkTime; try++ {
		f = o.compareCase(request)
		if f.stuck() {
			break
		}
	}
	if len(f.mismatches) == 0 {
		return nil
	}
	if f.selectMismatch().call != crashed {
		for i, start := 0, o.cpuTime(); i < freshProcesses && (i < 2 || o.cpuTime()-start < shrinkTime); i++ {
			o.restart()
			if !o.repeat(f, confirmingRuns) {
				return nil
			}
		}
	}
	lead := f.selectMismatch()
	d := &difference{Manner: lead.base.Manner}
	if reproducer := f.finished().Reproducer; reproducer != nil {
		d.Code = reproducer.Source()
	}
	if !isUnfinished(f.work) && !hasCrashed(f.work) {
		d.choices = append([]uint64{}, choices...)
	}
	for _, c := range f.mismatches {
		if c.call == lead.call && c.base.Manner == d.Manner && len(d.Observations) < maxShown {
			base, work := excerpts(c.base.Text, c.work.Text)
			d.Observations = append(d.Observations, Observation{c.base.What, base, work})
		}
	}
	return d
}

func (o *oracle) restart() {
	for _, r := range o.listReplayers() {
		r.restart()
	}
}

// excerpts shortens two texts to the part in which they first differ.
func excerpts(a, b string) (string, string) {
	const before, width = 40, 160
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	cut := func(text string) string {
		if from := same - before; max(len(a), len(b)) > width && from > before {
			text = "…" + text[from:]
		}
		if utf8.RuneCountInString(text) > width {
			text = string([]rune(text)[:width]) + "…"
		}
		return strings.ToValidUTF8(text, "")
	}
	return cut(a), cut(b)
}
