package boundaries

import (
	"math"
	"slices"
)

// An Aim is a way to put a case on a boundary.
type Aim struct {
	// Before and After meet the guards, and Edge goes to the boundary.
	Before []Step
	Edge   Step
	After  []Step
}

// A Solution is all that can be done about one boundary. If it is empty, the
// boundary is none: its condition is the same for every input.
type Solution struct {
	Aims []Aim
	// Detours get there by the longest path, with every optional part present.
	Detours []Aim
	// BranchDistance is an int that is zero at the boundary. It is set for a boundary in
	// state that a generator can read but only calls can change.
	BranchDistance *Term
	// Hints are the constants of a boundary that was not traced to an input.
	Hints []*Term
	// Reason says why there is no aim or branch distance.
	Reason string

	// routine is set if plain draws reach the boundary, as they do an empty slice.
	routine bool
}

// maxCalls is the furthest that a call sequence goes towards a boundary.
const maxCalls = 1 << 17

// Solve finds the inputs that put a case on b.
func Solve(b Boundary, scope Scope) Solution {
	var s Solution
	cond, _ := StripNegation(b.Cond)
	guards := b.PathCondition.plain(false)
	first, last := cond.AtIteration(false), cond.AtIteration(true)
	s.solve(first, b.Shape, guards.AtIteration(false), scope)
	if !last.Is(first) {
		s.solve(last, b.Shape, guards.AtIteration(true), scope)
	}
	if scansForToken(cond) && !slices.ContainsFunc(s.Aims, Aim.guarded) {
		s.Aims, s.routine = nil, true // tokens occur at every position, not just the first
	}
	if len(s.Aims) > 0 && slices.ContainsFunc(b.PathCondition, func(t *Term) bool { return t.Op == Choice }) {
		var long Solution
		long.solve(first, b.Shape, b.PathCondition.plain(true).AtIteration(false), scope)
		s.Detours = long.Aims
	}
	if len(s.Aims) == 0 && !s.routine || HasCounter(cond) {
		s.Hints = hints(cond, b.Shape, guards)
	}
	if s.Aims != nil || s.BranchDistance != nil || s.routine {
		s.Reason = ""
	} else if s.Reason == "" && len(s.Hints) > 0 {
		s.Reason = "not traced to an input"
	}
	return s
}

// scansForToken reports whether cond looks for a whole token in each iteration of a loop.
func scansForToken(cond *Term) bool {
	return cond.Op == Eql && cond.Has(HasLoop) && Token(cond) != "" && cond.Args[0].StripConversions().Op != And
}

// StripNegation removes a negation from cond, and reports whether there was none.
func StripNegation(cond *Term) (*Term, bool) {
	if cond.Op == Not {
		return cond.Args[0], false
	}
	return cond, true
}

func (s *Solution) solve(cond *Term, shape Shape, guards PathCondition, scope Scope) {
	cond, _ = StripNegation(cond)
	if cond.Has(HasUnknown | HasMemory | HasChoice) {
		return
	}
	// Two elements of one list are compared, which lists with duplicates see to.
	pair := len(cond.Args) == 2 && cond.Op >= Eql && cond.Args[0].Is(cond.Args[1])
	if cond.Op == Const || pair || guards.decides(cond) {
		s.routine = true
		return
	}
	constraints := collect(guards, scope)
	edge, ok := s.edge(cond, shape, constraints, scope)
	if !ok {
		s.findBranchDistance(cond, shape, scope)
		return
	}
	if edge.Verb == Near && shape != Comparison {
		// A limit that the guards keep every input away from is no boundary.
		edge.Values = slices.DeleteFunc(edge.Values, func(v *Term) bool { return !constraints.allows(edge.Subject, v) })
	}
	if edge.Subject.Op == Len && edge.Verb == Near {
		edge.Values = slices.DeleteFunc(edge.Values, func(v *Term) bool {
			if v.Op == Const && v.Magnitude() > maxLength {
				s.Reason = "needs an input of more than 4 MiB"
				return true
			}
			return false
		})
	}
	if len(edge.Values) == 0 && edge.Verb != Sorted {
		s.routine = s.Reason == ""
		return
	}
	aim := constraints.around(edge)
	if !aim.guarded() && routine(edge) {
		s.routine = true
		return
	}
	if edge.Verb == Put && edge.Params[0].Op == Const && edge.Subject.Type.Kind != ArrayKind {
		aim.After = append(aim.After, Step{Verb: Cut, Subject: edge.Subject, Params: []*Term{Plus(edge.Params[0], Length(edge.Values[0]))}})
	}
	s.Aims = append(s.Aims, aim)
}

// guarded reports whether a has guards that plain draws seldom meet.
func (a Aim) guarded() bool {
	return slices.ContainsFunc(slices.Concat(a.Before, a.After), func(s Step) bool {
		if s.Verb != Within {
			return s.Subject.Type.Kind != BoolKind
		}
		small := func(t *Term) bool { return t == nil || t.Op != Const || math.Abs(t.Magnitude()) <= 8 }
		return s.Params[0] != nil && s.Params[1] != nil || !small(s.Params[0]) || !small(s.Params[1])
	})
}

// routine reports whether every run draws the values of edge anyway.
func routine(edge Step) bool {
	if edge.Subject.Type.Kind == BoolKind {
		return true
	}
	return edge.Verb == Near && !edge.Subject.HasOp(Elem, Word) &&
		!slices.ContainsFunc(edge.Values, func(v *Term) bool { return v.Op != Const || !IsTrivial(v) })
}

// IsTrivial reports whether the constant v is too common to be worth naming.
func IsTrivial(v *Term) bool {
	return v.Type.Number() && (v.Magnitude() == 0 || math.Abs(v.Magnitude()) == 1)
}

// findBranchDistance measures the distance to cond, if it lies in state that can be read.
func (s *Solution) findBranchDistance(cond *Term, shape Shape, scope Scope) {
	if !ComparesNumbers(cond) || !cond.Args[0].Type.Integer() || s.BranchDistance != nil {
		return
	}
	left, right := cond.Args[0], cond.Args[1]
	if !left.Has(HasInput) {
		left, right = right, left
	}
	if shape == Divisor && left.StripConversions().Op != Field {
		return
	}
	if wraps := left.StripConversions(); wraps.Op == Rem || wraps.Op == And {
		if shape == Index {
			s.routine = true
			return
		}
		if shape == Period {
			left, right = wraps.Args[0], wraps.Args[1]
		}
	}
	distance := New(Sub, IntType, New(Convert, IntType, left), New(Convert, IntType, right))
	subjects := distance.Subjects()
	if len(subjects) == 0 || !scope.States(distance) || slices.ContainsFunc(subjects, scope.CanSet) {
		return
	}
	if right.Op == Const && math.Abs(right.Magnitude()) > maxCalls {
		s.Reason = "needs more than 131,072 calls, unless arguments add up to it"
		if math.Abs(right.Magnitude()) > 1<<24 {
			return
		}
	}
	s.BranchDistance = distance
}
