package codegen

import (
	"cmp"
	"fmt"
	"go/types"
	"math"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

// A listedBoundary is a Boundary with the means by which tests try its values.
type listedBoundary struct {
	Boundary
	aims  []b.Aim
	hints []*b.Term
	gauge *b.Term
}

// A boundaryChecker finds the values of listed boundaries that no test tries after all.
type boundaryChecker struct {
	target *target
	// restrictions are the steps that every case takes last.
	restrictions []b.Step
	hints        []*b.Term
	gauges       []gauge
}

// listBoundaries returns the boundaries of t, each with only the values that its tests try.
func (s *Suite) listBoundaries(t *target) (boundaries []Boundary) {
	if len(t.listed) == 0 {
		return nil
	}
	e := &emitter{Suite: s, target: t}
	guards, _ := s.required(t)
	c := boundaryChecker{target: t, restrictions: slices.Concat(t.contract, b.Satisfy(guards.Certain(), e.scope()))}
	for _, assumed := range t.assumed {
		c.restrictions = append(c.restrictions, assumed.Step)
	}
	pool := t.aiming
	if t.member != nil {
		pool = t.member.pool()
		c.gauges = chooseGauges(t.member, pool.gauges)
	}
	for _, group := range groupHints(pool.hints) {
		c.hints = append(c.hints, group.values...)
	}
	for _, listed := range t.listed {
		boundaries = append(boundaries, c.checkBoundary(listed))
	}
	return boundaries
}

func (c *boundaryChecker) checkBoundary(listed listedBoundary) Boundary {
	reasons := map[string]string{} // by value
	tried := map[string]bool{}
	record := func(value, reason string) {
		tried[value] = tried[value] || reason == ""
		reasons[value] = reason
	}
	for _, aim := range listed.aims {
		for i, value := range aim.Edge.Describe(c.target.inputNames()) {
			record(value, c.explainExclusion(aim, aim.Edge.Values[i]))
		}
	}
	for i, value := range (b.Step{Values: listed.hints}).Describe(nil) {
		record(value, c.explainDroppedHint(listed.hints[i]))
	}
	if listed.gauge != nil && !slices.ContainsFunc(c.gauges, func(g gauge) bool { return sameDistance(g.distance, listed.gauge) }) {
		record(listed.Values[0], fmt.Sprintf("a type has at most %d limits", maxGauges))
	}
	boundary := listed.Boundary
	boundary.Values = nil
	var untried []string
	reason := ""
	for _, value := range listed.Values {
		if tried[value] || reasons[value] == "" {
			boundary.Values = append(boundary.Values, value)
		} else {
			untried = append(untried, value)
			reason = cmp.Or(reason, reasons[value])
		}
	}
	if untried == nil {
		return boundary
	}
	boundary.Unreached = fmt.Sprintf("%s is not tried, since %s", strings.Join(untried, ", "), reason)
	if len(listed.aims) > 0 {
		boundary.Unreached = listed.Subject + " = " + boundary.Unreached
	}
	if boundary.Values == nil {
		boundary.Subject = ""
	}
	return boundary
}

// explainExclusion returns the restriction that undoes aim for one of its values, or "".
func (c *boundaryChecker) explainExclusion(aim b.Aim, value *b.Term) string {
	for _, restriction := range c.restrictions {
		excluded := slices.ContainsFunc(slices.Concat(aim.Before, aim.After), restriction.Contradicts)
		switch aim.Edge.Verb {
		case b.Near, b.OneOf:
			excluded = excluded || restriction.Excludes(aim.Edge.Subject, value)
		case b.Every, b.Bits: // value is the least of many
			excluded = excluded || restriction.ExcludesFrom(aim.Edge.Subject, value)
		}
		if !excluded {
			continue
		}
		kind := "a precondition"
		if restriction.Verb == b.Limited || restriction.Verb == b.LimitLength {
			kind = "a limit on work"
		}
		return kind + " keeps " + restriction.DescribeRestriction(c.target.inputNames())
	}
	return ""
}

// explainDroppedHint returns why the generator has no hint for value, or "". The runtime tries the neighbours of a hint.
func (c *boundaryChecker) explainDroppedHint(value *b.Term) string {
	if !value.Type.Number() || !finite(value.Magnitude()) {
		return ""
	}
	if slices.ContainsFunc(c.hints, func(hint *b.Term) bool { return math.Abs(hint.Magnitude()-value.Magnitude()) <= 1 }) {
		return ""
	}
	return fmt.Sprintf("a generator has at most %d lines of %d hints", maxHints, maxHintValues)
}

// explainNeverCalled returns why no call sequence can reach the method t, or "".
func (s *Suite) explainNeverCalled(t *target) string {
	if t.member == nil {
		return ""
	}
	isCalled := func(matches func(*target) bool) bool { return slices.ContainsFunc(t.member.methods, matches) }
	for _, order := range t.callOrders {
		if !isCalled(func(m *target) bool { return m.Object.Name() == order.After }) {
			return fmt.Sprintf("must follow %s, which tests do not call", order.After)
		}
	}
	for _, i := range t.handles {
		handle := b.NameOf(t.fields[i])
		returnsHandle := func(m *target) bool {
			return m != t && slices.ContainsFunc(m.Results, func(v *types.Var) bool { return b.NameOf(v.Type()) == handle })
		}
		if !isCalled(returnsHandle) {
			return fmt.Sprintf("takes a handle of type %s, and tests call no method that returns one", handle.Name())
		}
	}
	return ""
}
