package codegen

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// What one generator holds at most, so that it stays readable and its test quick.
const (
	maxAims       = 20
	maxAimValues  = 256
	maxHints      = 6
	maxHintValues = 24
	maxTokens     = 48
)

// aiming is what a generator does about the boundaries and contracts of its target.
type aiming struct {
	admit        []b.Step
	aims         []*aim
	detours      []aim // taken if there is room
	hints        []hint
	gauges       []gauge
	tokens       []string
	parsedInputs []parsedInput
	sizeOptions  []infer.SizeOption
	pathInputs   []infer.PathInput
	sharing
	httpAiming

	contract    []b.Step
	assumptions []jen.Code // statements that discard a case
	tolerances  []b.PanicPattern
	sentences   []documentedSentence
	listed      []listedBoundary

	// The inferences behind those.
	preconditions  []infer.Precondition
	assumed        []infer.Precondition // what documented assumptions amount to
	restoredValues []infer.AcceptedValue
	callOrders     []infer.CallOrder
	relations      inferenceList
	integerHandles []infer.IntegerHandle
	calendarLoop   infer.CalendarLoop
	expectedPanics []infer.ExpectedPanic
}

// An aim is a b.Aim that serves one or more boundaries.
type aim struct {
	b.Aim
	sites []*b.Site
}

// aim solves the boundaries of t and of the other calls in its tests.
func (s *Suite) aim(t *target) {
	e := &emitter{Suite: s, target: t}
	summary := e.combine()
	e.applyPreconditions(summary)
	for _, step := range s.packageIndex.AddValidatorConditions(t.describeCallable()).Admit(e.scope()) {
		if step, ok := e.vetGuard(step, &b.Site{}); ok {
			t.admit = append(t.admit, step)
		}
	}
	e.aimAtHTTP()
	if t.hasText || t.member != nil {
		t.tokens = slices.Concat(s.listStatedTokens(t), summary.Tokens)
	}
	s.findPathInputs(t)
	s.findParsedInputs(t)
	for _, bound := range summary.Boundaries {
		// Any other would make the file differ between platforms.
		if site := bound.Site; site.Constraint == "" || site.Package == "" && site.Constraint == t.file.Constraint {
			e.aimAt(bound, summary)
		}
	}
	t.addFakeHints()
	for _, detour := range t.detours {
		if len(t.aims) < maxAims/2 {
			t.addAim(detour.Aim, detour.sites[0])
		}
	}
	t.mergeAims()
	t.makeRoom()
	if summary.Omitted > 0 {
		t.listed = append(t.listed, listedBoundary{Boundary: Boundary{
			Condition: fmt.Sprintf("%d or more others", summary.Omitted), Func: t.Name(), Pos: t.Object.Pos(),
			Unreached: "the limit on boundaries per function is exceeded",
		}})
	}
}

// mergeAims writes as one the aims that differ only in the values of one guard.
// Directed cases still try each value, with each edge.
func (a *aiming) mergeAims() {
	var merged []*aim
	for _, next := range a.aims {
		if !slices.ContainsFunc(merged, func(old *aim) bool { return old.absorb(next) }) {
			merged = append(merged, next)
		}
	}
	a.aims = merged
}

// absorb adds the values of other to a, and reports false if they differ in more than that.
func (a *aim) absorb(other *aim) bool {
	if !a.Edge.Equal(other.Edge) || !slices.EqualFunc(a.After, other.After, b.Step.Equal) || !slices.EqualFunc(a.Before, other.Before, b.Step.Alike) {
		return false
	}
	var differing []int
	for i, step := range a.Before {
		if !step.Equal(other.Before[i]) {
			differing = append(differing, i)
		}
	}
	if len(differing) != 1 {
		return false
	}
	step, more := &a.Before[differing[0]], other.Before[differing[0]].Values
	if step.Verb != b.OneOf || slices.ContainsFunc(slices.Concat(step.Values, more), func(v *b.Term) bool { return v.Op != b.Const }) {
		return false
	}
	step.Values, a.sites = b.AppendNew(slices.Clip(step.Values), more...), append(a.sites, other.sites...)
	return true
}

// makeRoom raises the limits on lengths to the longest that is aimed at.
func (a *aiming) makeRoom() {
	var lengths []*b.Term
	for _, aim := range a.aims {
		if aim.Edge.Subject.Op == b.Len {
			lengths = append(lengths, aim.Edge.Values...)
		}
	}
	for _, h := range a.hints {
		lengths = append(lengths, h.values...)
	}
	for i, step := range a.contract {
		if step.Verb != b.LimitLength || step.Params[0].Bits < infer.MaxQuadraticLength {
			continue
		}
		for _, length := range lengths {
			if n, ok := length.Int64(); ok && n <= 1<<14 && 3*n > int64(a.contract[i].Params[0].Bits) {
				a.contract[i].Params = []*b.Term{b.Int(3 * n)} // so many tokens may be that long
			}
		}
	}
}

// aimAt gives a boundary aims, a gauge or hints, and lists what it got.
func (e *emitter) aimAt(bound b.Boundary, summary *b.Summary) {
	t, site := e.target, bound.Site
	solution := b.Solve(bound, e.scope())
	listed := listedBoundary{Boundary: Boundary{Condition: site.Text, Func: qualified(site), Kind: bound.Shape.String(), Pos: site.Pos, Unreached: solution.Reason}}
	spare := e.addAims(solution, bound, summary, &listed)
	if solution.BranchDistance != nil {
		listed.Kind, listed.Subject, listed.Values = b.Capacity.String(), "", nil
		listed.aims = nil
	}
	if distance := solution.BranchDistance; distance != nil && e.canMeasure(distance) {
		if !t.addGauge(bound, distance) {
			return // the constructor settles it, or every sequence starts there
		}
		listed.gauge = distance
		listed.Subject, listed.Values = "number of calls", []string{"until " + zeroOf(distance).Format(t.inputNames())}
		if _, n := distance.Offset(); -n < 1<<17 {
			solution.Hints = nil
		}
	}
	values := slices.DeleteFunc(slices.Concat(solution.Hints, spare), func(v *b.Term) bool {
		return isNeedlessHint(v, bound) || v.Op != b.Const || v.Type.Kind == b.BoolKind || v.Type.Kind == b.StringKind && len(solution.Hints) == 1
	})
	isToken := b.Token(bound.Cond) != ""
	if len(values) > 0 && (len(t.Inputs) > 0 || t.makes != nil) && !isToken {
		t.hints = append(t.hints, hint{site, values, bound.Shape, explainHint(bound, values, t.inputNames())})
		if listed.Subject == "" {
			listed.hints = values
			listed.Subject, listed.Values = "any value, length or count", b.Step{Values: values}.Describe(nil)
		}
	}
	if listed.Subject != "" || listed.Unreached != "" && !isToken {
		t.list(listed)
	}
}

// addAims adds the aims and detours of a solution. It returns the values that should join the pool as well.
func (e *emitter) addAims(solution b.Solution, bound b.Boundary, summary *b.Summary, listed *listedBoundary) (spare []*b.Term) {
	t := e.target
	for _, found := range solution.Aims {
		a, ok := e.vetAim(found, bound, summary)
		if !ok {
			continue
		}
		if a.Edge.Subject.Op == b.Len && slices.ContainsFunc(t.fields, e.isWriter) {
			spare = append(spare, a.Edge.Values...) // where the writer might fail, too
		}
		listed.aims = []b.Aim{a}
		listed.Subject, listed.Values = a.Edge.Subject.Format(t.inputNames()), a.Edge.Describe(t.inputNames())
		if a.Edge.Values = t.removeExcludedValues(a.Edge); len(a.Edge.Values) == 0 && a.Edge.Verb == b.Near {
			continue
		}
		if !t.addAim(a, bound.Site) {
			listed.Unreached = fmt.Sprintf("a generator has at most %d aims, so the value is only a hint", maxAims)
			spare = append(spare, a.Edge.Values...)
		}
	}
	for _, found := range solution.Detours {
		if a, ok := e.vetAim(found, bound, summary); ok {
			t.detours = append(t.detours, aim{a, []*b.Site{bound.Site}})
		}
	}
	return spare
}

// removeExcludedValues returns the values of edge without those that a precondition would replace together with their neighbours.
func (t *target) removeExcludedValues(edge b.Step) []*b.Term {
	return slices.DeleteFunc(slices.Clone(edge.Values), func(v *b.Term) bool {
		n, isInteger := v.Int64()
		return isInteger && edge.Verb == b.Near && slices.ContainsFunc(t.contract, func(c b.Step) bool {
			excludes := func(n int64) bool { return c.Excludes(edge.Subject, b.Int(n)) }
			// prop.Grow gives every shorter input the least length, which needs no aim.
			grows := c.Subject.Is(edge.Subject) && c.Subject.Op == b.Len && c.Verb == b.Within && c.Params[1] == nil
			return c.Verb == b.Within && excludes(n) && (grows || excludes(n-1) && excludes(n+1))
		})
	})
}

// addAim adds a, or its values to an aim that is the same but for them. It
// reports false if there is no room.
func (t *target) addAim(a b.Aim, site *b.Site) bool {
	a = a.RemoveDeadSteps()
	for _, old := range t.aims {
		sameGuards := slices.EqualFunc(old.Before, a.Before, b.Step.Equal) && slices.EqualFunc(old.After, a.After, b.Step.Equal)
		if old.Edge.Equal(a.Edge) && sameGuards {
			return true
		}
		if sameGuards && old.Edge.Alike(a.Edge) && a.Edge.Verb != b.Like && len(old.Edge.Values) < maxAimValues {
			values := b.AppendNew(slices.Clip(old.Edge.Values), a.Edge.Values...)
			if len(values) > len(old.Edge.Values) {
				old.Edge.Values, old.sites = values, append(old.sites, site)
			}
			return true
		}
	}
	if len(t.aims) < maxAims {
		t.aims = append(t.aims, &aim{a, []*b.Site{site}})
		return true
	}
	return false
}
