package codegen

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/templates"
)

// An Entry says what the suite does about one function or method.
type Entry struct {
	Target string
	Pos    token.Pos
	Tests  []string
	// IsTotal is set if it has no crash test because it cannot fail one.
	IsTotal bool
	// Skip says why there are no tests, and Path shows the calls that lead to an effect.
	Skip       string
	Path       []string
	Boundaries []Boundary
	Inferences []Inference
	Gaps       []templates.Gap
}

// A Boundary is a boundary of a target, and what its tests do about it.
type Boundary struct {
	Condition, Func, Kind string
	// Subject is what the boundary limits, and Values are where.
	Subject string
	Values  []string
	// Unreached says why no case is sure to sit on the boundary.
	Unreached string
	Pos       token.Pos
}

// Entries lists the targets in source order.
func (s *Suite) Entries() (entries []Entry) {
	gaps := map[string][]templates.Gap{} // by function or type
	for _, gap := range s.gaps {
		gaps[gap.Target] = append(gaps[gap.Target], gap)
	}
	for _, t := range s.targets {
		if t.helper {
			continue
		}
		entry := Entry{Target: t.Name(), Pos: t.Object.Pos(), Path: t.path, Gaps: gaps[t.Name()]}
		// The gaps of a type go with its first tested method, or without call sequences with its first method.
		if receiver := boundaries.Receiver(t.Object); receiver != nil && s.speaksForType(t) {
			entry.Gaps = slices.Concat(entry.Gaps, gaps[receiver.Name()])
			delete(gaps, receiver.Name())
		}
		entry.Inferences = s.listInferences(t, entry.Gaps)
		entry.Skip = cmp.Or(t.skip, s.explainNeverCalled(t))
		if entry.Skip == "" {
			entry.Tests = t.listTestNames()
			entry.Boundaries = s.listBoundaries(t)
		}
		entry.IsTotal = t.isProvedTotal
		entries = append(entries, entry)
	}
	return entries
}

// speaksForType reports whether the method t is in the call sequences of its type, or no method is.
func (s *Suite) speaksForType(t *target) bool {
	return t.member != nil || !slices.ContainsFunc(s.methods[boundaries.Receiver(t.Object)], func(f *boundaries.Func) bool {
		return s.targetOf[f.Object] != nil && s.targetOf[f.Object].member != nil
	})
}

// listTestNames returns the tests that call t: its own, and the call sequences that it is a part of.
func (t *target) listTestNames() (names []string) {
	tests := slices.Clone(t.tests)
	for _, m := range []*machine{t.member, t.makes} {
		if m != nil {
			tests = append(tests, m.tests...)
		}
	}
	for _, test := range tests {
		names = append(names, test.name)
	}
	return names
}

// list notes a boundary. One condition can be reached in several ways; it
// counts as unreached only if none of them is aimed at.
func (a *aiming) list(bound listedBoundary) {
	for i := range a.listed {
		old := &a.listed[i]
		switch {
		case old.Pos != bound.Pos || old.Condition != bound.Condition:
		case old.Subject == bound.Subject:
			old.aims = append(old.aims, bound.aims...)
			old.hints = append(old.hints, bound.hints...)
			for _, v := range bound.Values {
				if !slices.Contains(old.Values, v) {
					old.Values = append(old.Values, v)
				}
			}
			return
		case bound.Unreached != "":
			return
		case old.Unreached != "":
			*old = bound
			return
		}
	}
	a.listed = append(a.listed, bound)
}
