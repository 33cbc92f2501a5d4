// Package ssaquery answers the questions about SSA form that more than one analysis asks.
package ssaquery

import (
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Instructions yields the instructions of the blocks, in order.
func Instructions(blocks []*ssa.BasicBlock) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, block := range blocks {
			for _, instr := range block.Instrs {
				if !yield(instr) {
					return
				}
			}
		}
	}
}

// Phis returns the values that block joins, which are its first instructions.
func Phis(block *ssa.BasicBlock) (phis []*ssa.Phi) {
	for _, instr := range block.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		phis = append(phis, phi)
	}
	return phis
}

// LoopBody returns header and the blocks that lead back to it through latches,
// as far as inside lets the search go.
func LoopBody(header *ssa.BasicBlock, latches []*ssa.BasicBlock, inside func(*ssa.BasicBlock) bool) map[*ssa.BasicBlock]bool {
	body := map[*ssa.BasicBlock]bool{header: true}
	for queue := slices.Clone(latches); len(queue) > 0; queue = queue[1:] {
		if block := queue[0]; !body[block] && inside(block) {
			body[block] = true
			queue = append(queue, block.Preds...)
		}
	}
	return body
}

// Outermost returns fn, or the function in the source that a closure is part of.
func Outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil && fn.Parent().Syntax() != nil {
		fn = fn.Parent()
	}
	return fn
}
