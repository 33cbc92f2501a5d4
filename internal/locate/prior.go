package locate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/probe"
	"github.com/randgen/randgen/prop/engine"
)

// A prior is what the source and the failure say about a line before any other case has run.
type prior struct {
	// proximity is 1 for a line at which the failure shows, and halves with each step back from there.
	proximity float64
	// aimedAt is the line's boundary, if the generator aimed the failing case at it.
	aimedAt string
	// passThrough is set if the line only passes values on, and inOracle if it runs only to check the result.
	passThrough, inOracle bool
}

// weight is from 0 to 1.
func (p prior) weight() float64 {
	weight := 1 + p.proximity/2
	if p.aimedAt != "" {
		weight += 0.5
	}
	if p.passThrough {
		weight /= 2
	}
	if p.inOracle {
		weight /= 2
	}
	return weight / 2
}

// priors returns one for each line in ran, which are those that the failing case runs, in order.
func (o *outline) priors(f guided.Failure, failing wire.Trace, ran []int) []prior {
	// The observers of a container are under test as much as the calls that fill it.
	hasOracle := failing.Status == engine.Failed && f.Test.Law != "container"
	tested, stopped := o.tested(f), o.lineAt(f.At)
	priors := make([]prior, len(ran))
	for i, proximity := range o.computeProximities(ran, o.findFailureLines(f, failing, ran)) {
		l := o.Lines[ran[i]]
		priors[i] = prior{proximity: proximity, passThrough: !l.Computes && ran[i] != stopped, inOracle: hasOracle && !tested[l.Func]}
	}
	for _, b := range o.Boundaries {
		if !slices.ContainsFunc(f.Code().Boundaries, func(note string) bool { return mentionsBoundary(note, b) }) {
			continue
		}
		if i, ok := slices.BinarySearch(ran, o.lineAt(b.Position)); ok {
			priors[i].aimedAt = b.Condition
		}
	}
	return priors
}

// mentionsBoundary reports whether a note such as "a < 8, b == 0 in F, c > 1 in G" has a boundary in it.
func mentionsBoundary(note string, b boundary) bool {
	note = ", " + note + ","
	return strings.Contains(note, " in "+b.Func+",") &&
		(strings.Contains(note, ", "+b.Condition+",") || strings.Contains(note, ", "+b.Condition+" in "))
}

// findFailureLines returns the lines at which a failure shows: the end of its traceback,
// or else those that produced a result, which are the last to run and the target's returns.
func (o *outline) findFailureLines(f guided.Failure, failing wire.Trace, ran []int) (lines []int) {
	if n := o.lineAt(f.At); n >= 0 {
		return []int{n}
	}
	if !failing.EndsProcess() && len(failing.Statements) > 0 {
		lines = append(lines, o.StatementLines[failing.Last])
	}
	for _, n := range ran {
		if l := o.Lines[n]; l.Returns && l.Func == f.Target() {
			lines = append(lines, n)
		}
	}
	return lines
}

// computeProximities walks back from the symptoms, within ran, to the lines that decide
// whether a line runs and those that set or test what it reads.
func (o *outline) computeProximities(ran, symptoms []int) []float64 {
	sources := map[probe.Position][]int{}
	for _, n := range ran {
		l := o.Lines[n]
		for _, variable := range l.Writes {
			sources[variable] = append(sources[variable], n)
		}
		for _, variable := range l.Reads {
			if l.Decides {
				sources[variable] = append(sources[variable], n)
			}
		}
	}
	proximities := make([]float64, len(ran))
	for step, proximity := symptoms, 1.0; len(step) > 0; proximity /= 2 {
		var next []int
		for _, n := range step {
			i, ok := slices.BinarySearch(ran, n)
			if !ok || proximities[i] > 0 {
				continue
			}
			proximities[i], next = proximity, append(next, o.Lines[n].Guards...)
			for _, variable := range o.Lines[n].Reads {
				next = append(next, sources[variable]...)
				delete(sources, variable)
			}
		}
		step = next
	}
	return proximities
}

var callee = regexp.MustCompile(`([\pL\pN_]+)[(\[]`)

// tested returns the functions under test: the target, those that the case
// calls, and all that they lead to. A reference implementation, a validator or a decoder is not among them.
func (o *outline) tested(f guided.Failure) map[string]bool {
	called := map[string]bool{}
	for _, match := range callee.FindAllStringSubmatch(f.Code().Inputs, -1) {
		called[match[1]] = true
	}
	calls, pending := map[string][]string{}, []string{f.Target()}
	for _, l := range o.Lines {
		calls[l.Func] = append(calls[l.Func], l.Calls...)
		if called[l.Func[strings.LastIndex(l.Func, ".")+1:]] {
			pending = append(pending, l.Func)
		}
	}
	tested := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if name := pending[0]; !tested[name] {
			tested[name], pending = true, append(pending, calls[name]...)
		}
	}
	return tested
}
