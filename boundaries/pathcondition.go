package boundaries

import "slices"

// A PathCondition lists conditions that hold together. They are necessary for reaching a
// point in the code, but need not be sufficient: what is unknown is left out.
type PathCondition []*Term

// maxConditions bounds the conditions of one point.
const maxConditions = 12

// And returns g with cond added, or false if they cannot hold together.
func (g PathCondition) And(cond *Term) (PathCondition, bool) {
	if cond.Has(HasChoice) {
		return g.andSome(cond)
	}
	if cond.Op == Const {
		return g, cond.Bits != 0
	}
	if !cond.Has(HasInput) || cond.Has(HasUnknown|HasMemory) || slices.ContainsFunc(g, cond.Is) {
		return g, true
	}
	if cond.exact() && slices.ContainsFunc(g, func(old *Term) bool { return contradicts(old, cond) }) {
		return g, false
	}
	// x == 3 says all that x != 1 and x != 2 did.
	implied := func(old *Term) bool { return old.Op == Not && pinsAlike(old.Args[0], cond) }
	if slices.ContainsFunc(g, implied) {
		g = slices.DeleteFunc(slices.Clone(g), implied)
	}
	return g.add(cond), true
}

// AndAll is And for several conditions.
func (g PathCondition) AndAll(conditions []*Term) (_ PathCondition, ok bool) {
	for _, cond := range conditions {
		if g, ok = g.And(cond); !ok {
			return g, false
		}
	}
	return g, true
}

// add appends cond, and forgets the least telling condition if there are too many.
func (g PathCondition) add(cond *Term) PathCondition {
	if len(g) < maxConditions {
		return append(append(make(PathCondition, 0, len(g)+1), g...), cond)
	}
	weak := slices.IndexFunc(g, func(t *Term) bool { return t.Op == Not && t.Args[0].Op == Eql || t.Op == Choice })
	weak = max(weak, 0)
	return slices.Concat(g[:weak], g[weak+1:], PathCondition{cond})
}

// andSome adds a condition that holds on any of several paths.
func (g PathCondition) andSome(cond *Term) (PathCondition, bool) {
	cases, complete := Cases(cond, g)
	var paths []PathCondition
	for _, c := range cases {
		if path, ok := c.PathCondition.And(c.Value); ok {
			paths = append(paths, path)
		}
	}
	if !complete {
		return g, true
	}
	if len(paths) == 0 {
		return g, false
	}
	return Either(paths), true
}

func contradicts(a, b *Term) bool {
	return negates(a, b) || pinsAlike(a, b) && !a.Is(b)
}

// pinsAlike reports whether a and b each equate the same term with a constant.
func pinsAlike(a, b *Term) bool {
	return EquatesConstant(a) && EquatesConstant(b) && a.Args[0].Is(b.Args[0])
}

// EquatesConstant reports whether cond equates something with a constant.
func EquatesConstant(cond *Term) bool { return cond.Op == Eql && cond.Args[1].Op == Const }

// Without returns the conditions of g that are not in shared.
func (g PathCondition) Without(shared PathCondition) PathCondition {
	var rest PathCondition
	for _, cond := range g {
		if !slices.ContainsFunc(shared, cond.Is) {
			rest = append(rest, cond)
		}
	}
	return rest
}

// Shared returns the conditions that all the paths have.
func Shared(paths []PathCondition) PathCondition {
	shared := paths[0]
	for _, path := range paths[1:] {
		if extra := shared.Without(path); extra != nil {
			shared = shared.Without(extra)
		}
	}
	return shared
}

// Either returns what holds where several paths meet.
//
//randgen:require len(paths) > 0
func Either(paths []PathCondition) PathCondition {
	if len(paths) == 1 {
		return paths[0]
	}
	shared := Shared(paths)
	if len(paths) > maxAlternatives {
		paths = paths[:0]
	}
	var rests []PathCondition
	for _, path := range paths {
		rests = addPath(rests, path.Without(shared))
	}
	if len(rests) == 1 {
		shared, _ = shared.AndAll(rests[0])
		return shared
	}
	var alternatives []*Term
	for _, rest := range rests {
		if len(rest) == 0 {
			return shared
		}
		alternatives = append(alternatives, New(When, BoolType, append([]*Term{trueTerm}, rest...)...))
	}
	if some := New(Choice, BoolType, alternatives...); some.Op == Choice {
		return shared.add(some)
	}
	return shared
}

// addPath adds path to paths, joining two that part only at their last branch.
func addPath(paths []PathCondition, path PathCondition) []PathCondition {
	for i, other := range paths {
		n := len(path) - 1
		if len(other) != len(path) || n < 0 || !slices.EqualFunc(path[:n], other[:n], (*Term).Is) {
			continue
		}
		if path[n].Is(other[n]) {
			return paths
		}
		if negates(path[n], other[n]) {
			return addPath(slices.Delete(paths, i, i+1), path[:n])
		}
	}
	return append(paths, path)
}

// A Case is one possible value of a term.
type Case struct {
	Value         *Term
	PathCondition PathCondition
}

// Cases lists the values without choices that t can take where g holds. It
// reports whether the list is complete, for it gives up after a few.
//
//randgen:require t != nil
func Cases(t *Term, g PathCondition) (cases []Case, complete bool) {
	if !t.Has(HasChoice) {
		return []Case{{t, g}}, true
	}
	steps := 3 * maxAlternatives
	var expand func(t *Term, g PathCondition)
	expand = func(t *Term, g PathCondition) {
		var choice *Term
		if t.Has(HasChoice) {
			choice = t.Find(func(u *Term) bool { return u.Op == Choice })
		}
		if choice == nil {
			cases = append(cases, Case{t, g})
			return
		}
		for _, alt := range choice.Args {
			if steps--; steps < 0 {
				return
			}
			if path, ok := g.admit(alt.Args[1:]); ok {
				expand(t.Replace(choice, alt.Args[0]), path)
			}
		}
	}
	expand(t, g)
	return cases, steps >= 0
}

// admit is AndAll, except that it leaves nested choices closed, which keeps
// the work of Cases bounded.
func (g PathCondition) admit(conditions []*Term) (_ PathCondition, ok bool) {
	for _, cond := range conditions {
		if cond.Has(HasChoice) {
			if !slices.ContainsFunc(g, cond.Is) {
				g = g.add(cond)
			}
		} else if g, ok = g.And(cond); !ok {
			return g, false
		}
	}
	return g, true
}

// Certain returns the conditions of g that hold of the inputs as they came.
// A choice holds on only some path, and what holds in a loop need not before it.
func (g PathCondition) Certain() PathCondition {
	return slices.DeleteFunc(slices.Clone(g), func(t *Term) bool { return t.Has(HasChoice | HasLoop) }).AtIteration(false)
}

// plain settles each choice in g for its shortest path, or else for its longest.
func (g PathCondition) plain(longest bool) PathCondition {
	var flat, open PathCondition
	for _, cond := range g {
		if cond.Has(HasChoice) {
			open = append(open, cond)
		} else {
			flat = append(flat, cond)
		}
	}
	for i := 0; i < len(open) && i < 2*maxConditions; i++ {
		cases, _ := Cases(open[i], flat)
		var best PathCondition
		found := false
		for _, c := range cases {
			if path, ok := c.PathCondition.And(c.Value); ok && (!found || len(path) != len(best) && len(path) > len(best) == longest) {
				best, found = path, true
			}
		}
		if found {
			flat = nil
			for _, cond := range best {
				if cond.Has(HasChoice) {
					open = append(open, cond)
				} else {
					flat = append(flat, cond)
				}
			}
		}
	}
	return flat
}
