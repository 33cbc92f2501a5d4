package effects

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// storesWrapper reports whether the current call wraps its arguments in a closure that is only stored, in a value
// that the function passes to no other call. An initialiser that fills a table in this way executes none of them.
func (b *body) storesWrapper() bool {
	if !onlyStoresCallback(b.instr) {
		return false
	}
	root := b.groups.root(b.instr.(ssa.Node))
	return !slices.ContainsFunc(b.instrs, func(instr ssa.Instruction) bool {
		_, isCall := instr.(ssa.CallInstruction)
		return isCall && b.groups.root(instr.(ssa.Node)) == root && !onlyStoresCallback(instr)
	})
}

// onlyStoresCallback reports whether instr stores its operand, or converts or wraps it and the result is only stored.
func onlyStoresCallback(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Store, *ssa.MapUpdate:
		return true
	case *ssa.ChangeType:
		return isOnlyStored(instr)
	case *ssa.Call:
		return makesNoCall(instr.Call.StaticCallee()) && isOnlyStored(instr)
	}
	return false
}

func isOnlyStored(v ssa.Value) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool { return !onlyStoresCallback(user) })
}

// makesNoCall reports whether fn, which may be nil, has a body without calls.
func makesNoCall(fn *ssa.Function) bool {
	isCall := func(instr ssa.Instruction) bool {
		_, ok := instr.(ssa.CallInstruction)
		return ok
	}
	return fn != nil && len(fn.Blocks) > 0 &&
		!slices.ContainsFunc(fn.Blocks, func(block *ssa.BasicBlock) bool { return slices.ContainsFunc(block.Instrs, isCall) })
}
