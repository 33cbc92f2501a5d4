package faults

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// prove returns values that take the candidate's path and fail its operation.
// It returns nil if there are none, or if anything on the path that is not
// understood could rule them out.
func (s *candidate) prove() model {
	s.steps += len(s.events)
	atoms := s.guard.cond.atoms
	if s.isInDoubt(atoms) {
		return nil
	}
	var conds []*expr
	for _, e := range s.events {
		if e.cond != nil {
			conds = append(conds, e.cond)
		}
	}
	failure := []*expr{s.not(s.ok)}
	if s.edge != nil {
		failure = append(failure, s.edge)
	}
	witness := s.solve(slices.Concat(failure, conds)...)
	if witness == nil || !s.isMeant(witness) {
		return nil
	}
	// A path on which the operation always fails is one that the author has
	// told apart, and expects to end in a way that we do not see.
	if s.guard.cond.tok != token.EQL && !s.ok.hasCounter() && s.solve(append(conds, s.ok)...) == nil && s.isToldApart() {
		return nil
	}
	_, linked, _ := connected(slices.Concat(failure, conds))
	for _, atom := range linked {
		if atom.op == counter && !s.canCount(atom, witness) {
			return nil
		}
	}
	return witness
}

func (e *expr) hasCounter() bool {
	return slices.ContainsFunc(e.atoms, func(atom *expr) bool { return atom.op == counter })
}

// isToldApart reports whether the path has another branch on the failing value, whose ways meet again.
func (s *candidate) isToldApart() bool {
	return slices.ContainsFunc(s.events, func(e *event) bool {
		return e != s.guard && e.untaken != nil && overlap(e.cond.atoms, s.ok.atoms) && s.rejoins(e)
	})
}

// isInDoubt reports whether something may keep atoms from the values that the
// conditions of the path allow.
func (s *candidate) isInDoubt(atoms []*expr) bool {
	if slices.ContainsFunc(atoms, func(atom *expr) bool { return !s.canVary(atom) }) {
		return true
	}
	// What is compared with these variables limits them as well.
	for before := 0; before < len(atoms); {
		before = len(atoms)
		for _, e := range s.events {
			if e.untaken != nil && overlap(e.cond.atoms, atoms) {
				for _, atom := range e.cond.atoms {
					if atom.freedom == open {
						atoms = union(atoms, atom.atoms)
					}
				}
			}
		}
	}
	sources := sourcesOf(atoms)
	branched, skipped := false, false
	for _, e := range s.events {
		switch {
		case s.steps > s.budget:
			return true
		case e.call:
			// It may check the value itself, or be how a failed check ends: by never returning.
			if !e.std && sources.feed(e.args...) || branched && s.isOptional(e.site) {
				return true
			}
		case e.untaken != nil:
			related, unsure := overlap(e.cond.atoms, atoms), false
			for _, atom := range e.cond.atoms {
				if slices.Contains(atoms, atom) {
					continue
				}
				if related && atom.op != test || sources.decide(atom) || slices.ContainsFunc(atoms, atom.overlays) {
					return true
				}
				unsure = unsure || atom.freedom != open
			}
			rejoins := (related || unsure) && s.rejoins(e)
			// Two conditions that we cannot relate may be one: the first has the check for the second.
			if unsure && skipped && !rejoins {
				return true
			}
			skipped = skipped || unsure && rejoins
			branched = branched || related && rejoins && e != s.guard
		}
	}
	return false
}

// isOptional reports whether the operation can be reached without running at.
func (s *candidate) isOptional(at site) bool {
	if use := s.in(at.frame); use != nil {
		return !at.instr.Block().Dominates(use.Block())
	}
	return at.instr.Block().Index != 0 || s.isOptional(at.frame.call)
}

// sources are some variables, and all that they are parts of or are computed from.
type sources map[*expr]bool

func sourcesOf(atoms []*expr) sources {
	set := sources{}
	for _, e := range atoms {
		for ; !set[e]; e = e.args[0] {
			if set[e] = true; len(e.args) == 0 {
				break
			}
		}
	}
	return set
}

// feed reports whether code that is given args can see any of the sources.
func (set sources) feed(args ...*expr) bool {
	seen := map[*expr]bool{}
	var sees func(e *expr) bool
	sees = func(e *expr) bool {
		switch {
		case seen[e]:
			return false
		case set[e], e.op == carried, e.op == object, e.op == content && e.freedom == opaque:
			return true // the last three can hold anything
		case e.op == field, e.op == element, e.op == content:
			return false // another part of the same whole
		}
		seen[e] = true
		return slices.ContainsFunc(e.args, sees)
	}
	return slices.ContainsFunc(args, sees)
}

// decide reports whether the value of atom may follow from the sources.
func (set sources) decide(atom *expr) bool {
	if atom.op == test && atom.freedom != opaque {
		// Its length is accounted for, but not its contents.
		for e := range set {
			if e.op == element && e.args[0] == atom.args[0].root() || e.op == result && e.args[0].root() == atom.args[0].root() {
				return true
			}
		}
		return false
	}
	if atom.op == length && set[atom.args[0]] {
		// The length of a text limits what can be parsed from it.
		for e := range set {
			if e.op == result && e.args[0] == atom.args[0] && e.kind.width > 0 {
				return true
			}
		}
	}
	return atom.freedom == opaque && set.feed(atom)
}

// overlays reports whether two variables may have been loaded from the same memory.
func (e *expr) overlays(other *expr) bool {
	switch {
	case e == other:
		return true
	case e.op != other.op || !e.isPart():
		return false
	case e.op == field && e.of != other.of:
		return false
	case e.op == content && e.args[0].op == element && other.args[0].op == element:
		i, j := e.args[0].args[1], other.args[0].args[1]
		if i.isNumber() && j.isNumber() && (i.bits+e.span() <= j.bits || j.bits+other.span() <= i.bits) {
			return false
		}
	}
	return e.args[0].overlays(other.args[0])
}

// span returns how many elements a load covers.
func (e *expr) span() int64 {
	if e.of != nil {
		return int64(e.kind.width / 8)
	}
	return 1
}

// canVary reports whether there is reason to think that atom can be anything that a guard accepts.
func (s *candidate) canVary(atom *expr) bool {
	if atom.isField() && atom.freedom != opaque {
		member := atom.args[0].of.(*types.Var).Origin()
		return member.Exported() || s.movesFreely(member, s.taken())
	}
	return atom.freedom != opaque
}

// taken returns the comparisons whose outcome the path knows.
func (s *candidate) taken() map[ssa.Instruction]bool {
	taken := map[ssa.Instruction]bool{}
	for _, e := range s.events {
		if e.untaken != nil {
			taken[e.cond.source.instr] = true
		}
	}
	return taken
}

// maxRounds bounds the earlier rounds of a loop that are checked.
const maxRounds = 1 << 12

// canCount reports whether a loop can get to the round that the witness names.
func (s *candidate) canCount(rounds *expr, witness model) bool {
	var conds []*expr
	for _, e := range s.events {
		if e.cond != nil && slices.Contains(e.cond.atoms, rounds) {
			conds = append(conds, e.cond)
		}
	}
	if slices.Contains(s.ok.atoms, rounds) {
		conds = append(conds, s.ok)
	}
	earlier := maps.Clone(witness)
	for n := witness[rounds] - 1; n >= max(0, witness[rounds]-maxRounds); n-- {
		earlier[rounds] = n
		if slices.ContainsFunc(conds, func(cond *expr) bool { return !earlier.holds(cond) }) {
			return false
		}
	}
	return s.countsFreely(rounds.of.(*ssa.Phi), s.taken())
}
