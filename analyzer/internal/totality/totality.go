// Package totality proves that a function is total: that it returns for all
// arguments, provided that its pointer parameters are not nil and that its slice
// parameters have the elements at its constant indexes. The proof admits a list of
// instructions, so anything that it does not know makes it fail.
package totality

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// A Prover remembers the results for the functions of one package.
type Prover struct {
	pkg        *boundaries.Package
	results    map[*ssa.Function]bool
	minLengths map[*ssa.Function]map[int]int64
}

// NewProver returns a Prover for the functions of pkg.
func NewProver(pkg *boundaries.Package) *Prover {
	return &Prover{pkg, map[*ssa.Function]bool{}, map[*ssa.Function]map[int]int64{}}
}

// MinLengths returns, by the index of a slice parameter, the least length that the proof of [Prover.IsTotal] assumes.
func (p *Prover) MinLengths(fn *ssa.Function) map[int]int64 { return p.minLengths[fn] }

// IsTotal reports whether fn, which may be nil, can neither panic, block, loop nor recur.
func (p *Prover) IsTotal(fn *ssa.Function) bool {
	if result, known := p.results[fn]; known || fn == nil || fn.Blocks == nil {
		return result
	}
	p.results[fn] = false // for a recursive call
	if hasLoop(fn) || fn.TypeParams().Len() > 0 {
		return false
	}
	for instr := range ssaquery.Instructions(fn.Blocks) {
		if !p.isSafe(instr) {
			return false
		}
	}
	p.results[fn] = true
	return true
}

// hasLoop reports whether the control flow graph of fn has a cycle.
func hasLoop(fn *ssa.Function) bool {
	isOnPath := map[*ssa.BasicBlock]bool{} // has an entry for each visited block
	var reachesCycle func(*ssa.BasicBlock) bool
	reachesCycle = func(block *ssa.BasicBlock) bool {
		if onPath, visited := isOnPath[block]; visited {
			return onPath
		}
		isOnPath[block] = true
		found := slices.ContainsFunc(block.Succs, reachesCycle)
		isOnPath[block] = false
		return found
	}
	return reachesCycle(fn.Blocks[0])
}

func (p *Prover) isSafe(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Return, *ssa.If, *ssa.Jump, *ssa.Phi, *ssa.Extract, *ssa.Field, *ssa.Alloc,
		*ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.Convert:
		return true
	case *ssa.TypeAssert:
		return instr.CommaOk
	case *ssa.FieldAddr:
		return isNonNil(instr.X)
	case *ssa.Store:
		return isNonNil(instr.Addr)
	case *ssa.UnOp:
		return instr.Op != token.ARROW && (instr.Op != token.MUL || isNonNil(instr.X))
	case *ssa.BinOp:
		return isSafeOperation(instr)
	case *ssa.Index:
		return isInRange(instr.Index, instr.X)
	case *ssa.IndexAddr:
		return isNonNil(instr.X) && isInRange(instr.Index, instr.X) || p.requireLength(instr)
	case *ssa.Slice:
		_, isArray := instr.X.(*ssa.Alloc) // as for the arguments of append
		return isArray && instr.Low == nil && instr.High == nil
	case *ssa.Call:
		return p.isSafeCall(instr)
	}
	return false
}

// requireLength reports whether element has a constant index in a slice parameter, and records the length that this needs.
func (p *Prover) requireLength(element *ssa.IndexAddr) bool {
	fn := element.Parent()
	parameter, _ := element.X.(*ssa.Parameter)
	index, isConstant := element.Index.(*ssa.Const)
	if parameter == nil || !isConstant {
		return false
	}
	if p.minLengths[fn] == nil {
		p.minLengths[fn] = map[int]int64{}
	}
	i := slices.Index(fn.Params, parameter)
	p.minLengths[fn][i] = max(p.minLengths[fn][i], index.Int64()+1)
	return true
}

// isNonNil reports whether the pointer v is an address or a parameter.
func isNonNil(v ssa.Value) bool {
	switch v.(type) {
	case *ssa.Parameter, *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr:
		return true
	}
	return false
}

func isSafeOperation(op *ssa.BinOp) bool {
	basic, isBasic := op.X.Type().Underlying().(*types.Basic)
	switch op.Op {
	case token.QUO, token.REM:
		divisor, isConstant := op.Y.(*ssa.Const)
		return isBasic && (basic.Info()&types.IsInteger == 0 || isConstant && divisor.Float64() != 0)
	case token.SHL, token.SHR:
		_, isNonNegative := findUpperBound(op.Y)
		return isNonNegative
	case token.EQL, token.NEQ:
		// Interfaces can hold values that are not comparable, and tests pass nil to a function that checks for it.
		return isBasic
	}
	return true
}

func (p *Prover) isSafeCall(call *ssa.Call) bool {
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		return slices.Contains([]string{"len", "cap", "append", "min", "max", "real", "imag", "complex"}, builtin.Name())
	}
	callee := call.Call.StaticCallee()
	if callee == nil || slices.ContainsFunc(call.Call.Args, func(arg ssa.Value) bool { return boundaries.IsPointer(arg.Type()) && !isNonNil(arg) }) {
		return false
	}
	if object, ok := callee.Object().(*types.Func); ok && object.Pkg() != nil && p.pkg.Std(object.Pkg()) {
		return stdlib.IsTotal.Contains(object.Pkg().Path(), boundaries.FuncName(object))
	}
	// A callee under another build constraint may have other code on another platform.
	file, callerFile := p.pkg.FileAt(callee.Pos()), p.pkg.FileAt(call.Parent().Pos())
	return file != nil && (file.Constraint == "" || file == callerFile) && p.IsTotal(callee) && p.MinLengths(callee) == nil
}
