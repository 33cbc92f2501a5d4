package summarise

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
)

// maxRepeat is the number of boundaries and uses that a function takes over from repeats of one call, such as a parser's p.next().
const maxRepeat = 160

// maxDepth is the number of nested calls through which a boundary is followed.
const maxDepth = 40

type call struct {
	callee *b.Summary
	args   uint64
}

// inherit takes over what the summary of a callee says about a call.
func (f *frame) inherit(s *b.Summary, args []*b.Term) {
	if f.idle() {
		return
	}
	if _, deferred := f.instr.(*ssa.Defer); deferred && s.Recovers {
		f.out.Recovers = true
	}
	f.out.Locks, f.out.Unlocks = f.out.Locks || s.Locks, f.out.Unlocks || s.Unlocks
	f.out.AwaitsSetup = f.out.AwaitsSetup || s.AwaitsSetup
	bind := f.binder(args)
	s = f.worthInheriting(s, args).Map(func(t *b.Term) *b.Term { return f.contents(bind(t)) })
	f.out.Omitted = max(f.out.Omitted, s.Omitted)
	conjoin := conjoiner(f.guards)
	for _, bound := range s.Boundaries {
		// A limit that the source only implies is no use once it is not traced to an input.
		if bound.Shape >= b.Overflow && bound.Cond.Has(b.HasUnknown) && bound.Cond.Has(b.HasInput) {
			continue
		}
		depth := bound.Depth + 1
		if depth > maxDepth {
			f.out.Omitted++
			continue
		}
		guards, possible := conjoin(bound.PathCondition)
		if !possible {
			continue
		}
		site := bound.Site
		if !site.Pos.IsValid() {
			here := *site
			here.Pos, site = f.instr.Pos(), &here
		}
		f.admit(bound.Shape, bound.Cond, guards, func(bound b.Boundary) {
			bound.Site = site
			bound.Depth = depth
			if len(f.inherited) < f.Limits.Inherited {
				f.inherited = append(f.inherited, bound)
			} else {
				f.out.Omitted++
			}
		})
	}
	f.rejects(s.Rejects...)
	f.inheritText(s)
	f.inheritHTTPReads(s.HTTPReads)
	for _, u := range s.Uses {
		if u.Kind == b.Iterates || u.Kind == b.Allocates {
			u.Term = f.perTurn(u.Term)
		}
		if u.Kind == b.Ranged && u.Term.Op == b.Len {
			f.again(u.Term)
		}
		f.use(u)
	}
	for _, p := range s.Panics {
		f.panics(p)
	}
}

// conjoiner returns base.AndAll for a series of guards that mostly begin as the
// one before did, which those of a function's boundaries do.
func conjoiner(base b.PathCondition) func(b.PathCondition) (b.PathCondition, bool) {
	var added b.PathCondition
	stages := []b.PathCondition{base} // base with each prefix of added
	return func(more b.PathCondition) (b.PathCondition, bool) {
		n := 0
		for n < min(len(added), len(more)) && added[n].Is(more[n]) {
			n++
		}
		added, stages = added[:n], stages[:n+1]
		for _, cond := range more[n:] {
			next, possible := stages[len(added)].And(cond)
			if !possible {
				return nil, false
			}
			added, stages = append(added, cond), append(stages, next)
		}
		return stages[len(added)], true
	}
}

// worthInheriting returns as much of s as there is room and time for. What
// keeps a case within its contracts is never left out.
func (f *frame) worthInheriting(s *b.Summary, args []*b.Term) *b.Summary {
	key := call{callee: s}
	for _, arg := range args {
		key.args = key.args*31 + arg.Hash
	}
	if f.calls == nil {
		f.calls = map[call]int{}
	}
	cost := len(s.Boundaries) + len(s.Uses)
	f.calls[key]++
	if f.calls[key] > 1 && f.calls[key]*cost > maxRepeat {
		return &b.Summary{Panics: s.Panics}
	}
	part := *s
	if f.effort += cost; f.effort > f.Limits.Effort || len(f.inherited) >= f.Limits.Inherited {
		part.Boundaries, part.Omitted = nil, s.Omitted+len(s.Boundaries)
	}
	if f.effort > f.Limits.Effort || len(f.out.Uses) >= maxUses {
		part.Uses = slices.DeleteFunc(slices.Clone(s.Uses), func(u b.Use) bool { return !vital(u) })
	}
	return &part
}
