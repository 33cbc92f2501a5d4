package effects

import (
	"go/constant"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
)

// runsOnce reports whether call is sync.Once.Do, sync.OnceValue or one of their kin.
func (a *analysis) runsOnce(call *ssa.CallCommon) bool {
	return strings.HasPrefix(a.stdName(call), "sync.Once")
}

// findLazyInitBlocks finds the code that fills a table on first use. It runs only while a
// package-level variable is unset, sets it, and stores nothing that the caller chose.
func (b *body) findLazyInitBlocks() map[*ssa.BasicBlock]bool {
	var lazyInit map[*ssa.BasicBlock]bool
	for _, block := range b.fn.Blocks {
		branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If)
		if !ok || lazyInit[block] {
			continue
		}
		guard, unset := unsetBranch(branch.Cond)
		if guard == nil || len(block.Succs[unset].Preds) != 1 {
			continue
		}
		region := []*ssa.BasicBlock{block.Succs[unset]}
		for i := 0; i < len(region); i++ {
			region = append(region, region[i].Dominees()...)
		}
		if !sets(region, guard, true) || storesInput(region) {
			continue
		}
		if lazyInit == nil {
			lazyInit = map[*ssa.BasicBlock]bool{}
		}
		for _, block := range region {
			lazyInit[block] = true
		}
	}
	return lazyInit
}

// unsetBranch returns the address whose value cond tests for being false, nil or empty,
// and the index of the branch taken if it is.
func unsetBranch(cond ssa.Value) (ssa.Value, int) {
	test, ok := cond.(*ssa.BinOp)
	if !ok {
		return getLoadedAddress(cond), 1
	}
	x, y := test.X, test.Y
	if isZero(x) && (test.Op == token.EQL || test.Op == token.NEQ) {
		x, y = y, x
	}
	if !isZero(y) {
		return nil, 0
	}
	if call, ok := x.(*ssa.Call); ok {
		if builtin, ok := call.Call.Value.(*ssa.Builtin); ok && builtin.Name() == "len" {
			x = call.Call.Args[0]
		}
	}
	switch test.Op {
	case token.EQL:
		return getLoadedAddress(x), 0
	case token.NEQ, token.GTR:
		return getLoadedAddress(x), 1
	}
	return nil, 0
}

// getLoadedAddress returns the address of which v is the value, if that is a package-level
// variable or a field of one.
func getLoadedAddress(v ssa.Value) ssa.Value {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL && isSameAddress(load.X, load.X) {
		return load.X
	}
	return nil
}

// isSameAddress reports whether x and y are one package-level variable, or one field of it.
func isSameAddress(x, y ssa.Value) bool {
	switch x := x.(type) {
	case *ssa.Global:
		return x == y && x.Object() != nil
	case *ssa.FieldAddr:
		y, ok := y.(*ssa.FieldAddr)
		return ok && x.Field == y.Field && isSameAddress(x.X, y.X)
	}
	return false
}

func isZero(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && (c.Value == nil || c.Value.Kind() == constant.Int && constant.Sign(c.Value) == 0)
}

// sets reports whether the blocks assign guard, themselves or in a direct callee.
func sets(blocks []*ssa.BasicBlock, guard ssa.Value, followCalls bool) bool {
	for instr := range ssaquery.Instructions(blocks) {
		switch instr := instr.(type) {
		case *ssa.Store:
			if isSameAddress(instr.Addr, guard) {
				return true
			}
		case *ssa.Call:
			if fn := instr.Call.StaticCallee(); followCalls && fn != nil && sets(fn.Blocks, guard, false) {
				return true
			}
		}
	}
	return false
}

// storesInput reports whether a store or a call in region can depend on the
// function's inputs. Local variables from outside the region count as inputs.
func storesInput(region []*ssa.BasicBlock) bool {
	seen := map[ssa.Instruction]bool{}
	var depends func(ssa.Instruction) bool
	depends = func(instr ssa.Instruction) bool {
		if seen[instr] {
			return false
		}
		seen[instr] = true
		if _, local := instr.(*ssa.Alloc); local && !region[0].Dominates(instr.Block()) {
			return true
		}
		return slices.ContainsFunc(instr.Operands(nil), func(op *ssa.Value) bool {
			switch v := (*op).(type) {
			case *ssa.Parameter, *ssa.FreeVar:
				return true
			case ssa.Instruction:
				return depends(v)
			}
			return false
		})
	}
	for instr := range ssaquery.Instructions(region) {
		switch instr.(type) {
		case *ssa.Store, *ssa.MapUpdate, *ssa.Send, ssa.CallInstruction:
			if depends(instr) {
				return true
			}
		}
	}
	return false
}
