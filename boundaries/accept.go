package boundaries

import "slices"

// Admit returns steps that get a case past the checks at which the function
// that s describes rejects its input. A step whose subject is an element
// at the index Any is meant for every element.
func (s *Summary) Admit(scope Scope) []Step {
	all := ForAll(s.Rejects, scope)
	aim := collect(s.Accepts.Certain(), scope).around(Step{Subject: anyIndex})
	if !aim.guarded() {
		return all
	}
	return slices.Concat(all, slices.DeleteFunc(slices.Concat(aim.Before, aim.After), func(step Step) bool {
		return step.reads(anyIndex) || step.Subject.Mentions(anyIndex)
	}))
}

// ForAll returns steps that keep every element from meeting one of rejects.
func ForAll(rejects []*Term, scope Scope) (steps []Step) {
	n := new(constraintSet)
	for _, reject := range rejects {
		cond, want := StripNegation(Negate(reject).AtIteration(false))
		subjects := cond.Subjects()
		if !ComparesNumbers(cond) || len(subjects) != 1 || cond.Has(HasUnknown|HasChoice) {
			continue
		}
		if x := subjects[0]; x.Type.Number() && x.Mentions(anyIndex) && scope.CanSet(x) {
			n.addConstant(cond, want, x)
		}
	}
	for _, constraint := range n.subjects {
		if step, ok := constraint.step(); ok {
			steps = append(steps, step)
		}
	}
	return steps
}
