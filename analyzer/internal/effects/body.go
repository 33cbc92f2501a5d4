package effects

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A body is the state of the scan of one function.
type body struct {
	*analysis
	fn     *ssa.Function
	self   *function
	instrs []ssa.Instruction

	instr    ssa.Instruction // the one being scanned
	cells    map[ssa.Value]*cell
	groups   groups
	replaced map[*ssa.Alloc]map[int]bool
	caches   map[types.Object]bool    // see findCaches
	lazyInit map[*ssa.BasicBlock]bool // blocks that fill a table once
}

// scan adds to the graph what the function calls and whose addresses it takes,
// and to the solver how its pointers flow.
func (b *body) scan() {
	b.cells = map[ssa.Value]*cell{}
	b.replaced = map[*ssa.Alloc]map[int]bool{}
	b.lazyInit = b.findLazyInitBlocks()
	b.caches = b.findCaches()
	b.formGroups()
	b.declareInputs()
	var operands []*ssa.Value
	for _, b.instr = range b.instrs {
		operands = b.instr.Operands(operands[:0])
		for _, op := range operands {
			b.scanOperand(op)
		}
		b.scanClientSupply(operands)
		b.scanFuncMapEntries()
		b.scanInstruction()
		b.scanPointers()
	}
	b.cells, b.groups = nil, groups{}
}

func (b *body) scanOperand(op *ssa.Value) {
	switch v := (*op).(type) {
	case *ssa.Global:
		if v.Object() == nil {
			return
		}
		b.scanVariableUse(v)
		b.scanSignalUse(v.Object())
		if b.usesCode(b.instr, v) {
			b.takeAddress(b.variable(v.Object()), allTraits)
		}
	case *ssa.Function:
		if call, ok := b.instr.(ssa.CallInstruction); !ok || op != &call.Common().Value {
			b.scanFuncValue(v)
		}
	}
}

func (b *body) scanInstruction() {
	switch instr := b.instr.(type) {
	case ssa.CallInstruction:
		if statement, ok := instr.(*ssa.Go); ok {
			b.scanGoStatement(statement)
		}
		b.scanFlagDefinition(instr)
		b.scanCall(instr)
	case *ssa.MakeInterface:
		b.scanBoxing(instr)
	case *ssa.ChangeInterface:
		b.scanConversion(instr.Type())
	case *ssa.ChangeType:
		b.scanConversion(instr.Type())
	case *ssa.TypeAssert:
		b.scanConversion(instr.AssertedType)
		b.scanTypeAssert(instr)
	case *ssa.FieldAddr:
		b.scanField(instr, b.fieldOf(instr.X, instr.Field))
	case *ssa.Field:
		b.scanField(instr, b.fieldOf(instr.X, instr.Field))
	}
}

func (b *body) scanField(v ssa.Value, f *field) {
	if !f.exported && b.codeIsUsed(v) {
		b.run(f.holds, callTraits&^modifies)
		b.group(b.instr).made.link(f.holds, allTraits)
	}
}

// scanFuncValue handles fn used as a value or made into a closure.
func (b *body) scanFuncValue(fn *ssa.Function) {
	f := b.source(fn)
	if f == nil {
		method, _ := fn.Object().(*types.Func)
		b.scanAbstractMethod(method)
		return
	}
	passes := callTraits
	closure, _ := b.instr.(*ssa.MakeClosure)
	if closure != nil && closure.Fn != fn {
		closure = nil
	}
	if call, ok := b.instr.(ssa.CallInstruction); ok && b.runsOnce(call.Common()) {
		passes &^= internal // it captures nothing, so no argument reaches what it fills
	}
	b.takeAddress(f.runs, passes)
	if f.portable != nil {
		b.takeAddress(b.getVariantCode(fn.Object(), b.fn.Pos()), passes)
	}
	b.instantiate(fn)

	params := f.params
	if closure != nil {
		params = b.scanClosure(closure, f)
		if !slices.ContainsFunc(*closure.Referrers(), func(user ssa.Instruction) bool {
			call, ok := user.(ssa.CallInstruction)
			return !ok || call.Common().Value != closure
		}) {
			return // only ever called on the spot
		}
	}
	b.implement(b.anyFunc(fn.Signature), f, params)
}

// run charges the function with n.
func (b *body) run(n *node, passes traits) {
	if b.lazyInit[b.instr.Block()] {
		passes &^= internal
	}
	b.self.runs.link(n, passes&callTraits)
}

// takeAddress records that the current instruction makes a value that holds the code n.
// The function is charged with it, unless it fills a private field that is set nowhere
// else. Then every use of that field is a use of n, and only those are charged.
func (b *body) takeAddress(n *node, passes traits) {
	if f := b.findSoleDestination(); f != nil {
		f.holds.link(n, passes)
		b.run(n, passes&benignTraits)
		b.group(b.instr).made.link(n, passes&mutable) // its state is part of the struct all the same
		return
	}
	b.run(n, passes&^modifies)
	b.group(b.instr).made.link(n, passes)
}

func (b *body) findSoleDestination() *field {
	instr := b.instr
	for {
		switch v := instr.(type) {
		case *ssa.Store:
			addr, ok := v.Addr.(*ssa.FieldAddr)
			if !ok {
				return nil
			}
			if f := b.fieldOf(addr.X, addr.Field); !f.exported && f.stores == 1 {
				return f
			}
			return nil
		case *ssa.MakeInterface, *ssa.MakeClosure, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.UnOp:
			users := users(v.(ssa.Value))
			if len(users) != 1 {
				return nil
			}
			instr = users[0]
		default:
			return nil
		}
	}
}

func users(v ssa.Value) []ssa.Instruction {
	if v.Referrers() == nil {
		return nil
	}
	return *v.Referrers()
}

// usesCode reports whether instr can call or pass on the code in its operand v, and
// does not merely overwrite it, compare it or read the data beside it.
func (b *body) usesCode(instr ssa.Instruction, v ssa.Value) bool {
	if !b.shapes.holdsCode(v.Type()) {
		return false
	}
	switch instr := instr.(type) {
	case *ssa.Range:
		return slices.ContainsFunc(users(instr), func(next ssa.Instruction) bool {
			v, ok := next.(*ssa.Next)
			return !ok || b.codeIsUsed(v)
		})
	case *ssa.FieldAddr, *ssa.Field, *ssa.IndexAddr, *ssa.Index, *ssa.Lookup, *ssa.Extract, *ssa.UnOp:
		return b.codeIsUsed(instr.(ssa.Value))
	case *ssa.Store:
		return instr.Val == v
	case *ssa.BinOp:
		return false
	case *ssa.Call:
		builtin, ok := instr.Call.Value.(*ssa.Builtin)
		return !ok || builtin.Name() != "len" && builtin.Name() != "cap"
	}
	return true
}

func (b *body) codeIsUsed(v ssa.Value) bool {
	return slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool { return b.usesCode(user, v) })
}

// loadedVariable returns the package-level variable of which v is the value, or nil.
func loadedVariable(v ssa.Value) *ssa.Global {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		g, _ := load.X.(*ssa.Global)
		return g
	}
	return nil
}

// calledObject returns the declared function or method that call names, or nil.
func calledObject(call *ssa.CallCommon) *types.Func {
	if fn := call.StaticCallee(); fn != nil {
		obj, _ := fn.Object().(*types.Func)
		return obj
	}
	return nil
}

// dropTestInitializers removes what test files add to the package's initializer.
// An instruction without a position goes the way of its user or its operand.
func (b *body) dropTestInitializers() {
	dropped := map[ssa.Node]bool{}
	var operands []*ssa.Value
	for _, instr := range slices.Backward(b.instrs) {
		drop := b.isExcluded(instr.Pos())
		if v, ok := instr.(ssa.Value); ok && !instr.Pos().IsValid() {
			drop = slices.ContainsFunc(users(v), func(user ssa.Instruction) bool { return dropped[user.(ssa.Node)] })
		}
		dropped[instr.(ssa.Node)] = drop
	}
	b.instrs = slices.DeleteFunc(b.instrs, func(instr ssa.Instruction) bool {
		operands = instr.Operands(operands[:0])
		for _, op := range operands {
			if *op != nil && (dropped[(*op).(ssa.Node)] || (*op).Parent() == nil && b.isExcluded((*op).Pos())) {
				dropped[instr.(ssa.Node)] = true
			}
		}
		return dropped[instr.(ssa.Node)]
	})
}
