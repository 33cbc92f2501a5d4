package faults

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// isMeant reports whether the guard is there to protect the operation. A
// comparison that serves another purpose leaves the operation to a contract.
func (s *candidate) isMeant(witness model) bool {
	if s.endsLoop() {
		return false
	}
	guard := s.guard.cond
	chosen := slices.ContainsFunc(guard.atoms, func(atom *expr) bool { return atom.freedom == open })
	direct := s.isDirect(witness)
	if direct && s.kind == Index && !s.hasConstantIndex() && !s.limit.is(0) {
		return true // i <= len(s) before s[i] has no other reading
	}
	if !s.turnsAway() || s.isStride(s.guard) {
		return false
	}
	switch s.kind {
	case Divisor:
		return (chosen || direct) && !s.dispatches()
	case Conversion:
		return direct || chosen && s.limitsConversion(witness)
	}
	if value, _ := witness.eval(s.value); s.limit.isNumber() && value > s.limit.bits && s.dispatches() {
		return false
	}
	if guard.tok == token.NEQ && guard.args[0].isField() {
		return s.isStepped()
	}
	// A guard that says how many bytes it wants is about this read. One for emptiness
	// may be a special case, or rely on what the package knows of its own data.
	if x, y := guard.args[0], guard.args[1]; x.op == length && (y.is(0) || y.is(1) && !isStrict(guard)) {
		return chosen && s.guard.frame == s.frame
	}
	return chosen || s.countsBytes() || s.isStepped()
}

// limitsConversion reports whether the guard is there to make a value fit its new type.
func (s *candidate) limitsConversion(witness model) bool {
	// Bits that fit the type of the other sign are being reinterpreted.
	value, _ := witness.eval(s.value)
	_, allOnes := kind{width: s.target.width}.limits()
	if value == allOnes || s.guard.cond.tok == token.EQL {
		return false
	}
	return s.isOneOff(witness) || s.isRejected()
}

// countsBytes reports whether the guard says how many bytes a text must have at least, and that is not one.
func (s *candidate) countsBytes() bool {
	guard := s.guard.cond
	atLeast := guard.tok == token.GEQ || guard.tok == token.LEQ
	return s.text && atLeast && !guard.args[0].is(1) && !guard.args[1].is(1)
}

// isDirect reports whether the guard compares the very value that is used with
// the first that fails, so that only its operator is wrong.
func (s *candidate) isDirect(witness model) bool {
	guard := s.guard.cond
	if s.edge == nil || isStrict(guard) || guard.tok == token.EQL {
		return false
	}
	for i, side := range guard.args {
		if other := guard.args[1-i]; same(side, s.value) {
			if s.tok == token.LSS || s.tok == token.NEQ {
				return same(other, s.limit)
			}
			return other.isNumber() && s.isOneOff(witness)
		}
	}
	return false
}

// isOneOff reports whether the failing value is next to a constant limit.
func (s *candidate) isOneOff(witness model) bool {
	value, _ := witness.eval(s.value)
	return s.limit.isNumber() && (value == s.limit.bits+1 || value == s.limit.bits-1)
}

// isStepped reports whether the index is a field that was changed after the guard saw it.
func (s *candidate) isStepped() bool {
	for change := s.memory; change != nil && s.kind == Index; change = change.earlier {
		if change.place != nil && change.place.op == field && same(change.value, s.value) {
			return slices.ContainsFunc(s.guard.cond.atoms, func(atom *expr) bool { return atom.isField() && atom.args[0] == change.place })
		}
	}
	return false
}

// hasConstantIndex reports whether the source spells the index as a constant.
func (s *candidate) hasConstantIndex() bool {
	var index ssa.Value
	switch instr := s.instr.(type) {
	case *ssa.Index:
		index = instr.Index
	case *ssa.IndexAddr:
		index = instr.Index
	}
	_, ok := index.(*ssa.Const)
	return ok
}

// in returns the instruction of frame f that is running at s, or nil if f has returned.
func (s site) in(f *frame) ssa.Instruction {
	for ; s.frame != nil; s = s.frame.call {
		if s.frame == f {
			return s.instr
		}
	}
	return nil
}

// rejoins reports whether the other way at a branch may lead to the operation too.
func (s *candidate) rejoins(branch *event) bool {
	use := s.in(branch.frame)
	return use == nil || s.leadsTo(branch.instr.Block(), []*ssa.BasicBlock{branch.untaken}, func(b *ssa.BasicBlock) bool { return b == use.Block() })
}

// gate returns the branch that acts on the guard: the guard itself, or for one
// in a function that has returned, the branch on that function's result.
func (s *candidate) gate() *event {
	at := s.guard.site
	if s.in(at.frame) != nil {
		return s.guard
	}
	for s.in(at.frame) == nil {
		at = at.frame.call
	}
	for _, e := range s.events[s.guard.count:] {
		if e.frame == at.frame && e.untaken != nil && isComputedFrom(e.instr.(*ssa.If).Cond, at.instr) {
			return e
		}
	}
	return nil
}

func isComputedFrom(v ssa.Value, call ssa.Instruction) bool {
	switch v := v.(type) {
	case *ssa.BinOp:
		c, ok := v.Y.(*ssa.Const)
		return ok && c.IsNil() && isComputedFrom(v.X, call)
	case *ssa.UnOp:
		return isComputedFrom(v.X, call)
	case *ssa.Extract:
		return isComputedFrom(v.Tuple, call)
	}
	instr, ok := v.(ssa.Instruction)
	return ok && instr == call
}

// turnsAway reports whether what fails the guard never gets to the operation.
func (s *candidate) turnsAway() bool {
	gate := s.gate()
	return gate != nil && !s.rejoins(gate)
}

// isRejected reports whether what fails the guard ends the function at once.
func (s *candidate) isRejected() bool { return len(s.gate().untaken.Succs) == 0 }

// endsLoop reports whether the guard is only where a loop runs out, with the
// operation after it. Its author may know that the loop ends sooner.
func (s *candidate) endsLoop() bool {
	for b := s.guard.instr.Block(); b != nil; b = b.Idom() {
		if l := s.loopAt(b); l != nil && l.blocks[s.guard.untaken] && !l.blocks[s.guard.taken] {
			return true
		}
	}
	return false
}

// isStride reports whether a guard only asks if a loop that takes several
// elements at a time has any left. That they come in whole groups is a contract.
func (w *walker) isStride(guard *event) bool {
	l := w.loopAt(guard.instr.Block())
	return l != nil && len(l.counters) == 0 && isStrict(guard.cond)
}

// dispatches reports whether the guard chooses between ways to do the work, as
// by a sign or by a range of keys, and does not turn anything away.
func (s *candidate) dispatches() bool {
	other := s.gate().untaken
	return slices.ContainsFunc(other.Parent().Blocks, func(block *ssa.BasicBlock) bool {
		return other.Dominates(block) && slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool {
			switch instr := instr.(type) {
			case *ssa.BinOp:
				return s.kind == Divisor && (instr.Op == token.QUO || instr.Op == token.REM || instr.Op == token.SUB)
			case *ssa.UnOp:
				return s.kind == Divisor && instr.Op == token.SUB
			case *ssa.IndexAddr:
				_, isConstant := instr.Index.(*ssa.Const)
				return s.kind == Index && !isConstant
			case *ssa.Lookup:
				return s.kind == Index
			}
			return false
		})
	})
}
