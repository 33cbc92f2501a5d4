package effects

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

// stdParams says what becomes of each argument of fn, receiver first.
func stdParams(fn *types.Func) []marks {
	name, sig := shortName(fn, true), fn.Signature()
	var params []marks
	if sig.Recv() != nil {
		var m marks
		if stdChangesReceiver(fn) {
			m = (atTop | deeper(atTop)).as(written)
		}
		if stdlib.ReturnsAlias.Match(name) || fn.Pkg().Path() == "math/big" && m != 0 {
			m |= (atTop | deeper(atTop)).as(returned)
		}
		params = append(params, m)
	}
	for i := range sig.Params().Len() {
		p := sig.Params().At(i)
		var m marks
		switch {
		case p.Name() == "dst" && !isWriter(p.Type()) && !strings.HasPrefix(fn.Name(), "Append"), i == 0 && stdlib.WritesFirstArgument.Match(name):
			m = atTop.as(written)
		case i == sig.Params().Len()-1 && p.Name() != "opts" && stdlib.WritesLastArgument.Match(name), isOutput(p):
			m = (atTop | deeper(atTop)).as(written)
		}
		if slices.ContainsFunc(interfaceMethods(p.Type()), stdChangesReceiver) || boundaries.Is[*types.Signature](p.Type()) {
			m |= atTop.as(invoked)
		}
		if i == 0 && sig.Recv() == nil && stdlib.ReturnsAlias.Match(name) {
			m |= atTop.as(returned)
		}
		if i == 0 && stdlib.ReturnsSubslices.Match(name) {
			m |= atTop.as(inResult)
		}
		params = append(params, m|passedOn(sig, i))
	}
	return params
}

// isWriter reports whether t is an interface such as io.Writer, which a callee can change only by invoking it.
func isWriter(t types.Type) bool { return hasMethod(t, "Write") }

// isOutput reports whether p takes a pointer of any type for a result to be decoded into.
func isOutput(p *types.Var) bool {
	iface, ok := p.Type().Underlying().(*types.Interface)
	return ok && iface.Empty() && (p.Name() == "out" || p.Name() == "dest")
}

// stdChangesReceiver assumes that a method with a pointer receiver writes it unless
// the table says otherwise, and that any other does so only if its name says it.
func stdChangesReceiver(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return false
	}
	recv, name := fn.Signature().Recv(), shortName(fn, true)
	if fn.Pkg().Path() == "math/big" {
		return recv.Name() == "z" // the package's own convention
	}
	if stdlib.ReadOnlyMethods.Match(name) {
		return false
	}
	_, pointer := recv.Type().(*types.Pointer)
	return pointer && !stdlib.ReadOnlyPackages.Match(fn.Pkg().Name()) || stdlib.MutatorNames.Match(fn.Name())
}

// passedOn says how the results of a generic function hold what its ith argument does.
// It cannot make values of a type parameter, so those that it returns were given to it.
func passedOn(sig *types.Signature, i int) marks {
	if sig.TypeParams() == nil || sig.Results().Len() == 0 {
		return 0
	}
	t, elements := sig.Params().At(i).Type(), atTop
	for ; isContainer(t); t = boundaries.Core(t).(interface{ Elem() types.Type }).Elem() {
		elements = deeper(elements)
	}
	if boundaries.Is[*types.Signature](t) { // an iterator
		elements = deeper(elements)
	}
	if result := sig.Results().At(0).Type(); gotype.IsTypeParam(result) && !isContainer(result) {
		return elements.as(returned)
	}
	return elements.as(inResult)
}

// stdHasState reports whether fn returns an interface or a function that changes when it is used.
func stdHasState(fn *types.Func) bool {
	return stdlib.ReturnsStatefulFunc.Match(shortName(fn, true)) || slices.ContainsFunc(parts(fn.Signature().Results()), func(t types.Type) bool {
		return slices.ContainsFunc(interfaceMethods(t), stdChangesReceiver)
	})
}

// scanStdMemory follows the pointers that a call of fn, which is in std, appends to or keeps.
// A container that takes any value counts as a field: what is put in one comes out of any of its type.
func (b *body) scanStdMemory(fn *types.Func, call *ssa.CallCommon, result *cell) {
	name, params := shortName(fn, true), fn.Signature().Params()
	if len(call.Args) < params.Len() {
		return
	}
	args := call.Args[len(call.Args)-params.Len():]
	if strings.HasPrefix(fn.Name(), "Append") && len(args) > 0 && boundaries.Is[*types.Slice](params.At(0).Type()) {
		b.scanAppendTo(args[0], result)
	}
	keeps, fetches := stdlib.StoresInContainer.Match(name), stdlib.LoadsFromContainer.Match(name)
	if !keeps && !fetches {
		return
	}
	container := "context.Context"
	if named := receiverOf(fn); named != nil {
		container = named.String()
	}
	if keeps {
		b.keep(container, args[len(args)-1])
	}
	if fetches {
		b.fetch(container, result)
	}
}

// keep records that v is put in a container whose code cannot be seen.
func (b *body) keep(container string, v ssa.Value) {
	b.flow(b.field(container, false).cell, b.cell(v), same)
}

// fetch records that a value comes out of such a container.
func (b *body) fetch(container string, value *cell) {
	b.flow(value, b.field(container, false).cell, keepPersistentMarks)
}
