package summarise

import (
	"maps"
	"math"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// What one summary holds at most, beside its Limits.
const (
	maxUses    = 300
	maxTokens  = 64
	maxSamples = 512
	maxPanics  = 40
	maxCallees = 256
	// maxRoutes bounds the sets of guards that are kept for one condition.
	maxRoutes = 3
)

// A recorder collects the summary of a function.
type recorder struct {
	out       b.Summary
	inherited []b.Boundary
	seen      map[uint64]int
	callees   map[string]bool
	returns   bool
	// panicPatterns are those of out.Panics.
	panicPatterns []b.PanicPattern
	// calls counts the calls of a callee with the same arguments, and effort all that was taken over from callees.
	calls     map[call]int
	effort    int
	branching int // calls of the function itself
}

// repeats counts the times that a key was passed before.
func (r *recorder) repeats(key uint64) int {
	if r.seen == nil {
		r.seen = map[uint64]int{}
	}
	r.seen[key]++
	return r.seen[key] - 1
}

func (f *frame) idle() bool { return f.scouting || f.initialiser }

// boundary notes a boundary at the current instruction.
func (f *frame) boundary(shape b.Shape, cond *b.Term) {
	if f.idle() || cond.Op == b.Const {
		return
	}
	var site *b.Site
	f.admit(shape, f.contents(cond), f.guards, func(bound b.Boundary) {
		if site == nil {
			site = f.site()
		}
		if bound.Site = site; len(f.out.Boundaries) < f.Limits.Own {
			f.out.Boundaries = append(f.out.Boundaries, bound)
		} else {
			f.out.Omitted++
		}
	})
}

// admit passes on each way for cond to turn out that is new and could be aimed at.
func (f *frame) admit(shape b.Shape, cond *b.Term, guards b.PathCondition, keep func(b.Boundary)) {
	for _, c := range f.cases(cond, guards, false) {
		cond, key := c.Value, c.Value.Hash
		if cond.Op == b.Not {
			key = cond.Args[0].Hash
		}
		if shape == b.Comparison {
			f.token(b.Token(cond))
		}
		f.noteHTTPValues(shape, cond)
		routes := maxRoutes
		if cond.Has(b.HasUnknown) || !cond.Has(b.HasInput) {
			if !givesHint(shape, cond) {
				continue
			}
			if routes = 1; cond.Has(b.HasUnknown) {
				c.PathCondition = nil
			}
		}
		route := key
		for _, g := range c.PathCondition {
			route = route*31 + g.Hash
		}
		if f.repeats(route+1) == 0 && f.repeats(key) < routes {
			keep(b.Boundary{Shape: shape, Cond: cond, PathCondition: c.PathCondition})
		}
	}
}

// givesHint reports whether a condition that was not traced to an input has a constant to go by.
func givesHint(shape b.Shape, cond *b.Term) bool {
	switch {
	case b.Token(cond) != "" && shape != b.Overflow:
		return false // it is among the tokens
	case shape == b.Divisor && cond.Has(b.HasUnknown):
		return false
	}
	return cond.Op != b.Const && cond.Find(isTelling) != nil
}

// isTelling reports whether t is a constant that plain draws would not try anyway.
func isTelling(t *b.Term) bool {
	return t.Op == b.Const && (t.Text != "" || t.Type.Number() && math.Abs(t.Magnitude()) > 1)
}

// cases lists the ways for t to turn out. It takes a table row by row, unless
// the solver can do better by evaluating it.
func (f *frame) cases(t *b.Term, guards b.PathCondition, everyRow bool) []b.Case {
	cases, _ := b.Cases(t, guards)
	var all []b.Case
	for _, c := range cases {
		row := c.Value.Find(func(u *b.Term) bool { return u.Op == b.Elem && u.Args[0].Op == b.Table })
		if row == nil {
			all = append(all, c)
			continue
		}
		table, index := row.Args[0], row.Args[1]
		if !everyRow && !c.Value.Replace(row, b.Opaque(row.Type)).Has(b.HasInput) && (table.Type.Kind != b.MapKind || !index.Has(b.HasInput)) {
			all = append(all, c)
			continue
		}
		for key := range table.Entries() {
			pick := func(t *b.Term) *b.Term {
				return t.Rewrite(func(u *b.Term) *b.Term {
					if u.Op == b.Elem && u.Args[0].Op == b.Table && u.Args[1].Is(index) {
						return u.With(u.Args[0], key)
					} else if u.Size == 1 {
						return u
					}
					return nil
				})
			}
			guards, ok := b.PathCondition{}.And(b.Equal(index, key))
			for _, g := range c.PathCondition {
				if ok {
					guards, ok = guards.And(pick(g))
				}
			}
			if ok {
				all = append(all, b.Case{Value: pick(c.Value), PathCondition: guards})
			}
		}
	}
	return all
}

func (r *recorder) token(text string) {
	if text != "" && len(text) <= 256 && len(r.out.Tokens) < maxTokens && !slices.Contains(r.out.Tokens, text) {
		r.out.Tokens = append(r.out.Tokens, text)
	}
}

func (f *frame) compared(kind b.UseKind, terms ...*b.Term) {
	for _, t := range terms {
		// Testing n%size says nothing of the range of size.
		for (t.Op == b.Rem || t.Op == b.Quo) && t.Type.Integer() {
			t = t.Args[0]
		}
		f.use(b.Use{Kind: kind, Term: t})
	}
}

func (f *frame) use(u b.Use) {
	if (u.Kind == b.Allocates || u.Kind == b.Iterates) && len(f.gathers) > 0 && !f.idle() {
		u.Term = f.gathered(u.Term)
	}
	if f.idle() || !u.Term.Has(b.HasInput|b.HasMemory) && (u.Bound == nil || !u.Bound.Has(b.HasInput)) {
		return
	}
	u.Term = f.contents(u.Term)
	var terms []*b.Term
	switch u.Kind {
	case b.Compared, b.Checked, b.Ranged, b.Squares:
		terms = u.Term.Subjects()
	case b.Indexes, b.Demanded, b.Divides:
		cases, _ := b.Cases(u.Term, nil)
		for _, c := range cases {
			terms = append(terms, c.Value)
		}
	default:
		terms = []*b.Term{u.Term}
	}
	key := uint64(u.Kind)
	if u.Kind == b.Allocates || u.Kind == b.Iterates {
		subjects := u.Term.Subjects()
		if !slices.ContainsFunc(subjects, func(x *b.Term) bool { return x.Op != b.Len }) {
			return // the runtime keeps lengths in bounds
		}
		guards, _ := f.guards.AndAll(u.PathCondition)
		u.PathCondition = slices.DeleteFunc(slices.Clone(guards), func(g *b.Term) bool { return !slices.ContainsFunc(subjects, g.Mentions) })
		for _, g := range u.PathCondition {
			key = key*31 + g.Hash
		}
	}
	if u.Bound != nil {
		u.Bound = f.contents(u.Bound)
		key += u.Bound.Hash << 8
	}
	for _, u.Term = range terms {
		if (len(f.out.Uses) < maxUses || vital(u) && len(f.out.Uses) < 2*maxUses) && f.repeats(key^u.Term.Hash*7) == 0 {
			f.out.Uses = append(f.out.Uses, u)
		}
	}
}

// vital reports whether a contract may hang on u, so that it is kept when there is no room for all.
func vital(u b.Use) bool {
	work := u.Kind == b.Allocates || u.Kind == b.Iterates || u.Kind == b.Squares
	bare := u.Term.Size <= 2 && (u.Bound == nil || u.Bound.Size <= 5)
	return work || bare
}

func (f *frame) panics(p b.Panic) {
	if f.idle() {
		return
	}
	if len(p.Conds) == 0 {
		p.Conds = f.causes
		f.rejects(f.causes...)
	}
	p.Value, p.Conds = f.contents(p.Value), slices.Clone(p.Conds)
	key := p.Value.Hash * 3
	for i, cond := range p.Conds {
		p.Conds[i] = f.contents(cond)
		key = key*31 + p.Conds[i].Hash
	}
	if len(f.out.Panics) >= 4*maxPanics {
		return
	}
	// Once the list is full, only a panic that must be tolerated separately gets in.
	pattern := p.Pattern()
	if (len(f.out.Panics) < maxPanics || !slices.Contains(f.panicPatterns, pattern)) && f.repeats(key+uint64(len(p.Func))) == 0 {
		f.out.Panics = append(f.out.Panics, p)
		f.panicPatterns = append(f.panicPatterns, pattern)
	}
}

func (f *frame) reaches(names ...string) {
	if f.idle() {
		return
	}
	if f.callees == nil {
		f.callees = map[string]bool{}
	}
	for i, name := range names {
		if len(f.callees) < maxCallees || i == 0 && len(names) == 1 {
			f.callees[name] = true
		}
	}
}

func (f *frame) finish() *b.Summary {
	s := f.out
	s.Boundaries = append(s.Boundaries, f.inherited...)
	s.Callees = slices.Sorted(maps.Keys(f.callees))
	s.ResultOrigin = f.traceResultOrigin(f.fn)
	s.Diverges = !f.returns && !s.Recovers
	if f.recursive {
		deepen(s.Boundaries)
	}
	for _, changed := range s.Changed {
		if input := int(changed.Root().Bits); !slices.Contains(s.Mutated, input) && input < len(f.fn.Params) {
			s.Mutated = append(s.Mutated, input)
		}
	}
	slices.Sort(s.Mutated)
	return &s
}
