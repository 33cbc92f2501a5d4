package summarise

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
)

// An originTracer follows a value back to where it came from.
type originTracer struct {
	*Package
	origin  b.Origin
	visited map[ssa.Value]bool
}

// traceResultOrigin returns where the first result of fn can come from.
func (p *Package) traceResultOrigin(fn *ssa.Function) b.Origin {
	results := fn.Signature.Results()
	if results.Len() == 0 || b.Is[*types.Basic](results.At(0).Type()) {
		return b.Origin{Built: true}
	}
	t := originTracer{Package: p, visited: map[ssa.Value]bool{}}
	for _, block := range fn.Blocks {
		if ret, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok {
			t.trace(ret.Results[0])
		}
	}
	return t.origin
}

func (t *originTracer) trace(v ssa.Value) {
	if t.visited[v] {
		return
	}
	t.visited[v] = true
	switch v := v.(type) {
	case *ssa.Const:
	case *ssa.Parameter:
		t.origin.Inputs |= 1 << slices.Index(v.Parent().Params, v)
	case *ssa.Global:
		t.origin.Global = true
	case *ssa.Phi:
		for _, edge := range v.Edges {
			t.trace(edge)
		}
	case *ssa.TypeAssert:
		t.origin.Asserted = true
		t.trace(v.X)
	case *ssa.Extract:
		if _, isCall := v.Tuple.(*ssa.Call); isCall && v.Index > 0 {
			t.origin.Built = true
		} else {
			t.trace(v.Tuple)
		}
	case *ssa.Select:
		for _, state := range v.States {
			if state.Dir == types.RecvOnly {
				t.trace(state.Chan)
			}
		}
	case *ssa.UnOp, *ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr, *ssa.Lookup, *ssa.Slice,
		*ssa.Range, *ssa.Next, *ssa.MakeInterface, *ssa.ChangeInterface:
		t.trace(*v.(ssa.Instruction).Operands(nil)[0]) // the container, pointer or boxed value
	case *ssa.Alloc:
		t.traceVariable(v)
	case *ssa.Call:
		t.traceCall(v.Common())
	default:
		t.origin.Built = true
	}
}

// traceVariable follows the values that are stored in a local variable as a whole.
func (t *originTracer) traceVariable(variable *ssa.Alloc) {
	isAssigned := false
	for _, user := range *variable.Referrers() {
		if store, ok := user.(*ssa.Store); ok && store.Addr == variable {
			isAssigned = true
			t.trace(store.Val)
		} else if err := findErrorsAsSource(user); err != nil {
			isAssigned = true
			t.origin.Asserted = true
			t.trace(err)
		} else if !isReadOnly(user) {
			t.origin.Built = true
		}
	}
	if !isAssigned {
		t.origin.Built = true
	}
}

// findErrorsAsSource returns err if user boxes the target of a call errors.As(err, target), or nil.
func findErrorsAsSource(user ssa.Instruction) ssa.Value {
	boxed, ok := user.(*ssa.MakeInterface)
	if !ok {
		return nil
	}
	for _, next := range *boxed.Referrers() {
		if call, ok := next.(*ssa.Call); ok && call.Call.StaticCallee() != nil && call.Call.StaticCallee().String() == "errors.As" {
			return call.Call.Args[0]
		}
	}
	return nil
}

// isReadOnly reports whether user leaves the variable whose address it has unchanged.
func isReadOnly(user ssa.Instruction) bool {
	switch user := user.(type) {
	case *ssa.Return, *ssa.Phi, *ssa.DebugRef:
		return true
	case *ssa.UnOp:
		return user.Op == token.MUL
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return !slices.ContainsFunc(*user.(ssa.Value).Referrers(), func(next ssa.Instruction) bool { return !isReadOnly(next) })
	}
	return false
}

func (t *originTracer) traceCall(call *ssa.CallCommon) {
	callee := call.StaticCallee()
	if callee == nil {
		// A function value or an interface that was passed in decides the result. A builtin builds it.
		t.trace(call.Value)
		return
	}
	if generic := callee.Origin(); generic != nil {
		callee = generic
	}
	summary := t.summaries[callee]
	fn, _ := callee.Object().(*types.Func)
	if fn != nil && fn.Pkg() != nil && fn.Pkg() != t.ssa.Pkg {
		if t.Std(fn.Pkg()) {
			t.traceStdCall(fn, call.Args)
			return
		}
		summary = t.Summary(fn)
	}
	if summary == nil {
		t.origin.Built = true
		return
	}
	t.origin.Built = t.origin.Built || summary.ResultOrigin.Built
	t.origin.Global = t.origin.Global || summary.ResultOrigin.Global
	t.origin.Asserted = t.origin.Asserted || summary.ResultOrigin.Asserted
	for i, arg := range call.Args {
		if summary.ResultOrigin.Inputs&(1<<i) != 0 {
			t.trace(arg)
		}
	}
}

// traceStdCall relies on the standard library not knowing the user's types: a method or a generic
// function can only return one that it finds in its first argument, or that a pool creates.
func (t *originTracer) traceStdCall(fn *types.Func, args []ssa.Value) {
	signature := fn.Origin().Signature()
	isConstructor := signature.Recv() == nil && signature.TypeParams() == nil
	if len(args) == 0 || isConstructor || fn.FullName() == "(*sync.Pool).Get" {
		t.origin.Built = true
		return
	}
	t.origin.Asserted = t.origin.Asserted || fn.FullName() == "errors.AsType"
	t.trace(args[0])
}
