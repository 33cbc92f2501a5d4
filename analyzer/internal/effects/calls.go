package effects

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

func (b *body) scanCall(instr ssa.CallInstruction) {
	call := instr.Common()
	var result *cell
	if instr.Value() != nil {
		result = b.cell(instr.Value())
	}
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		b.scanBuiltin(builtin.Name(), call.Args, result)
		return
	}
	if b.scanMethodLookup(call) {
		return
	}
	if call.IsInvoke() {
		b.scanInvoke(call, result)
		return
	}
	fn := call.StaticCallee()
	if fn == nil {
		b.scanDynamic(call, b.anyFunc(call.Signature()), call.Args, result)
		b.scanCallbacks(call)
		b.mark(b.cell(call.Value), atTop.as(invoked))
		if g := loadedVariable(call.Value); g != nil && b.memoized[g] {
			b.load(result, b.cell(call.Value))
		}
		return
	}
	f := b.source(fn)
	if f == nil {
		b.scanAbstractMethod(calledObject(call))
		return
	}
	if b.scanStdCall(call) {
		return
	}
	if b.stdName(call) != "" {
		b.scanStdMemory(calledObject(call), call, result)
	}
	b.run(f.runs, callTraits)
	b.scanVariantCall(call)
	b.instantiate(fn)
	if b.exchangesCode(call) {
		g := b.group(b.instr)
		g.made.link(f.holds, allTraits)
		for i, arg := range call.Args {
			if i < len(f.kept) && b.shapes.holdsCode(arg.Type()) {
				f.kept[len(f.params)-len(call.Args)+i].link(g.passed, allTraits)
			}
		}
		if f.slot != nil {
			f.slot.link(g.passed, allTraits)
		}
		if f.kept == nil && f.runs.own.Traits&setsLogHandler != 0 {
			b.logging.handlers.link(g.passed, allTraits)
		}
	}
	b.bind(f, call.Args, result)
	b.scanExecutedArguments(call, f)
	if f.kept == nil || len(fn.TypeArgs()) > 0 {
		b.scanCallbacks(call)
	}
}

// scanExecutedArguments makes the function execute the functions that it passes to f, if f calls them.
func (b *body) scanExecutedArguments(call *ssa.CallCommon, f *function) {
	if name := b.stdName(call); name != "" && (stdlib.DefersCallback.Match(name) || f.runs.own.Internal != nil) || b.storesWrapper() {
		return
	}
	caller := b.self.runs
	for i, arg := range call.Args {
		var code *node
		if callback := b.sources[getFunctionValue(arg)]; callback != nil {
			code = callback.runs
		} else if _, isFunc := arg.Type().Underlying().(*types.Signature); isFunc {
			code = b.group(b.instr).made // as for a dynamic call of arg
		} else {
			continue
		}
		param := f.params[len(f.params)-len(call.Args)+i]
		b.afterSolve = append(b.afterSolve, func() {
			if param.marks.of(invoked)&atTop != 0 {
				caller.link(code, modifies)
			}
		})
	}
}

// getFunctionValue returns the function or the closure that v is, or nil.
func getFunctionValue(v ssa.Value) *ssa.Function {
	if closure, ok := v.(*ssa.MakeClosure); ok {
		v = closure.Fn
	}
	fn, _ := v.(*ssa.Function)
	return fn
}

func (b *body) exchangesCode(call *ssa.CallCommon) bool {
	return b.shapes.holdsCode(call.Signature().Results()) ||
		slices.ContainsFunc(call.Args, func(arg ssa.Value) bool { return b.shapes.holdsCode(arg.Type()) })
}

func (b *body) scanInvoke(call *ssa.CallCommon, result *cell) {
	b.scanAbstractMethod(call.Method)
	f := b.anyMethod(call.Method)
	b.scanDynamic(call, f, call.Args, result)
	recv := b.cell(call.Value)
	b.flow(result, recv, func(m marks) marks { return throughResult(m, f.params[0].marks) }, f.params[0])
	if gotype.IsTypeParam(call.Value.Type()) {
		b.mark(recv, atTop.as(invoked))
	}
	b.flow(f.params[0], recv, func(m marks) marks { return (m.of(written) | m.of(invoked)).as(invoked) })
	pkg := call.Method.Pkg()
	switch {
	case pkg == nil || pkg == b.pkg.Pkg:
	case b.Std(pkg):
		b.scanStdMemory(call.Method, call, result)
		for i, m := range stdParams(call.Method)[1:] {
			b.mark(b.cell(call.Args[i]), changes(m))
		}
		if stdChangesReceiver(call.Method) {
			b.mark(recv, atTop.as(invoked))
		}
	default:
		b.mark(recv, atTop.as(invoked))
	}
}

// scanDynamic handles a call whose target is one of those that f stands for. Effects
// are charged to whoever made the target, but its benign traits show here too: a method that
// calls a clock stored by the constructor varies.
func (b *body) scanDynamic(call *ssa.CallCommon, f *function, args []ssa.Value, result *cell) {
	if _, supplied := call.Value.(*ssa.Parameter); !supplied {
		b.run(f.runs, benignTraits)
	}
	b.run(b.group(b.instr).made, modifies)
	b.bind(f, args, result)
	if b.exchangesCode(call) {
		f.kept[0].link(b.group(b.instr).passed, allTraits)
	}
}

// scanCallbacks covers callees that cannot tell which callback they are given: if it
// writes through a parameter, that may be a part of any other operand.
func (b *body) scanCallbacks(call *ssa.CallCommon) {
	for _, arg := range call.Args {
		fn := getFunctionValue(arg)
		f := b.sources[fn]
		if f == nil {
			continue
		}
		for _, other := range call.Args {
			if other == arg {
				continue
			}
			for _, p := range f.params {
				b.flow(p, b.cell(other), func(m marks) marks { return deeper(changes(m)) })
			}
		}
		if fn.Synthetic != "" { // the body of a range over a function
			for _, p := range f.params {
				b.flow(p, b.cell(call.Value), func(m marks) marks { return deeper(changes(m)) })
			}
		}
	}
}

// bind connects the arguments and the result of a call to the last parameters of f.
func (b *body) bind(f *function, args []ssa.Value, result *cell) {
	cells := make([]*cell, len(args))
	for i, arg := range args {
		cells[i] = b.cell(arg)
	}
	b.connect(f, f.params, cells, result)
	if result != nil {
		b.shareResult(f, result, b.site(nil, f))
	}
}

// connect applies the summary of f to one call. Params and args align at their ends.
func (a *analysis) connect(f *function, params, args []*cell, result *cell) {
	for i := 1; i <= min(len(params), len(args)); i++ {
		param, arg := params[len(params)-i], args[len(args)-i]
		a.flow(param, arg, changes)
		a.flow(result, arg, func(m marks) marks { return throughResult(m, param.marks) }, param)
	}
	a.flow(result, f.result, func(m marks) marks { return (m.of(written) | m.of(writtenLater)).as(writtenLater) })
}

// shareResult makes a use of the result of f a use of the variables it points into.
func (a *analysis) shareResult(f *function, result *cell, s *site) {
	a.flow(result, s.cell, func(m marks) marks { return throughResult(m, f.shared.marks) }, f.shared)
}

// scanClosure connects what a closure captures, and returns the parameters left open.
func (b *body) scanClosure(closure *ssa.MakeClosure, f *function) []*cell {
	captured, params := f.captured, f.params
	kept := f.kept[min(len(params), len(f.kept)):]
	if b.sources[closure.Fn.(*ssa.Function)] == nil { // a method value
		captured, params, kept = params[:1], params[1:], f.kept
	}
	once := slices.ContainsFunc(users(closure), func(user ssa.Instruction) bool {
		call, ok := user.(ssa.CallInstruction)
		return ok && b.runsOnce(call.Common())
	})
	if !once {
		b.takeAddress(b.stateOf(captured), mutable)
	}
	for i, v := range closure.Bindings {
		if !once {
			b.flow(captured[i], b.cell(v), changes)
		}
		b.flow(b.sink(b.cell(v)), b.sink(captured[i]), changes)
		if i < len(kept) {
			kept[i].link(b.group(closure).passed, allTraits)
		}
	}
	return params
}

// stateOf returns a node that is mutable if a closure writes to what it captured.
func (a *analysis) stateOf(captured []*cell) *node {
	state := a.node(nil)
	a.afterSolve = append(a.afterSolve, func() {
		if slices.ContainsFunc(captured, func(c *cell) bool { return c.marks.of(written) != 0 }) {
			state.own.Traits |= mutable
		}
	})
	return state
}

// anyFunc returns the function that stands for all values of a func type.
func (a *analysis) anyFunc(sig *types.Signature) *function {
	f, _ := a.signatures.At(sig).(*function)
	if f == nil {
		f = a.newDispatcher(sig.Params().Len())
		a.signatures.Set(sig, f)
	}
	return f
}

// anyMethod returns the function that stands for all methods like m.
func (a *analysis) anyMethod(m *types.Func) *function {
	sig := m.Signature()
	key := m.Id() + string(rune('0'+sig.Params().Len())) + string(rune('0'+sig.Results().Len()))
	if a.methods[key] == nil {
		a.methods[key] = a.newDispatcher(sig.Params().Len() + 1)
	}
	return a.methods[key]
}

func (a *analysis) newDispatcher(params int) *function {
	f := a.newFunction(nil, params)
	f.kept = []*node{a.node(nil)} // for all parameters
	a.mark(f.result, atTop.as(returned)|inside.as(inResult))
	return f
}

// implement makes f, with the given open parameters, one of the targets of dispatcher.
func (a *analysis) implement(dispatcher, f *function, params []*cell) {
	if f.targetOf[dispatcher] {
		return
	}
	if f.targetOf == nil {
		f.targetOf = map[*function]bool{}
	}
	f.targetOf[dispatcher] = true
	dispatcher.runs.link(f.runs, benignTraits)
	for _, kept := range f.kept[:min(len(f.kept), len(f.params))] {
		kept.link(dispatcher.kept[0], allTraits)
	}
	a.connect(f, params, dispatcher.params, dispatcher.result)
	a.shareResult(f, dispatcher.result, a.newSite(dispatcher, nil, f))
}
