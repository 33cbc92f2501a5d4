package effects

import (
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// A box is the conversion of a concrete type to an interface or a type parameter.
type box struct {
	concrete, iface types.Type
	methods         []*types.Func
	exposed         map[string]bool // the names of the methods that can be called
	code            *node           // the methods that can be called afterwards
	changed         *cell           // marked if a method of the interface writes the value
}

func (b *body) scanBoxing(instr *ssa.MakeInterface) {
	if b.isConsole(instr.X) && !hasMethod(instr.Type(), "Close") && !hasMethod(instr.Type(), "Read") {
		console := b.leaf(reach{Traits: prints})
		b.takeAddress(console, allTraits)
		for _, m := range interfaceMethods(instr.Type()) {
			b.anyMethod(m).runs.link(console, benignTraits)
		}
		return
	}
	if b.isStandardInput(instr.X) && !hasMethod(instr.Type(), "Write") {
		return // the variable has its effect
	}
	b.addTypeUse(instr.X.Type())
	if signature, ok := instr.X.Type().Underlying().(*types.Signature); ok && len(interfaceMethods(instr.Type())) == 0 {
		// A template can call such a function, and then any exported method of its result.
		b.takeAddress(b.getPartMethods(signature, exportedMethods), callTraits)
	}
	box := b.box(instr.X.Type(), instr.Type())
	v, x := b.cell(instr), b.cell(instr.X)
	if box == nil {
		b.alias(v, x)
		return
	}
	b.takeAddress(box.code, allTraits)
	b.flow(v, x, box.writes, box.changed)
	b.flow(b.sink(x), b.sink(v), same)

	// Values of many types meet in an interface, and what is done to one need not be
	// possible with another. Only this package can unbox a type that it keeps private.
	named, _ := types.Unalias(pointee(instr.X.Type())).(*types.Named)
	if named == nil || named.Obj().Pkg() != b.pkg.Pkg || len(interfaceMethods(instr.Type())) == 0 {
		b.flow(v, x, same)
		return
	}
	unboxed := b.unboxed(named)
	b.flow(v, x, func(m marks) marks {
		switch {
		case unboxed.marks != 0:
			return m
		case named.Obj().Exported():
			return results(m)
		}
		return 0
	}, unboxed)
}

// unboxed returns a cell that is marked if a value of type t can be changed after it
// is put in an interface: through a type assertion, or by a method.
func (a *analysis) unboxed(t types.Type) *cell {
	named, ok := types.Unalias(pointee(t)).(*types.Named)
	if !ok {
		return nil
	}
	if a.unboxings[named.Obj()] == nil {
		a.unboxings[named.Obj()] = new(cell)
	}
	return a.unboxings[named.Obj()]
}

// writes turns calls on the boxed value into writes, if its methods make any.
func (box *box) writes(m marks) marks {
	if box.changed.marks == 0 {
		return 0
	}
	return m.of(invoked).as(written)
}

// instantiate treats the type arguments of fn as converted to their constraints.
func (b *body) instantiate(fn *ssa.Function) {
	for param, arg := range listTypeArguments(fn) {
		b.addTypeUse(arg)
		b.scanConversion(param)
		box := b.boxTypeArgument(param, arg)
		if box == nil {
			continue
		}
		b.run(box.code, callTraits&^modifies)
		b.group(b.instr).made.link(box.code, callTraits)
		call, ok := b.instr.(ssa.CallInstruction)
		if !ok || call.Common().StaticCallee() != fn || b.source(fn) == nil {
			continue
		}
		f, values := b.source(fn), call.Common().Args
		for j, v := range values {
			b.flow(f.params[len(f.params)-len(values)+j], b.cell(v), box.writes, box.changed)
		}
	}
}

// listTypeArguments yields each type parameter of fn and of its receiver, with its argument.
func listTypeArguments(fn *ssa.Function) iter.Seq2[*types.TypeParam, types.Type] {
	return func(yield func(*types.TypeParam, types.Type) bool) {
		obj, isDeclared := fn.Object().(*types.Func)
		if !isDeclared {
			return
		}
		origin := obj.Origin().Signature()
		params := slices.AppendSeq(slices.Collect(origin.RecvTypeParams().TypeParams()), origin.TypeParams().TypeParams())
		args := fn.TypeArgs()
		if named := receiverOf(obj); named != nil && len(args) < len(params) {
			args = append(slices.Collect(named.TypeArgs().Types()), args...)
		}
		for i := range min(len(params), len(args)) {
			if !yield(params[i], args[i]) {
				return
			}
		}
	}
}

// boxTypeArgument boxes a pointer to arg where that has more methods, since generic code can take an address.
func (a *analysis) boxTypeArgument(param *types.TypeParam, arg types.Type) *box {
	if _, isNamed := types.Unalias(arg).(*types.Named); isNamed && !types.IsInterface(arg) {
		arg = types.NewPointer(arg)
	}
	return a.box(arg, param.Constraint())
}

// box returns nil if the conversion exposes no new code.
func (a *analysis) box(concrete, iface types.Type) *box {
	if _, basic := concrete.(*types.Basic); basic || types.IsInterface(concrete) {
		return nil
	}
	known, _ := a.boxes.At(concrete).([]*box)
	for _, box := range known {
		if types.Identical(box.iface, iface) {
			return box
		}
	}
	box := &box{concrete: concrete, iface: iface, exposed: map[string]bool{}, code: a.node(nil), changed: new(cell)}
	a.boxes.Set(concrete, append(known, box))
	a.boxList = append(a.boxList, box)
	for sel := range types.NewMethodSet(concrete).Methods() {
		m := sel.Obj().(*types.Func)
		if !m.Exported() && m.Pkg() != a.pkg.Pkg && !hasMethod(iface, m.Name()) {
			continue
		}
		f := a.function(m)
		if boundaries.IsAbstract(m) { // promoted from an embedded interface
			box.code.own.addName(invokedMethods, m.Name())
		}
		if f == nil {
			continue
		}
		box.methods = append(box.methods, m)
		if hasMethod(iface, m.Name()) {
			a.flow(f.params[0], box.changed, func(m marks) marks { return m & all(written) })
		}
	}
	box.code.link(a.getPartMethods(concrete, hookMethods), callTraits)
	return box
}

// openBoxes exposes the methods that have become callable since the last call.
func (a *analysis) openBoxes() {
	for i := 0; i < len(a.boxList); i++ { // type arguments add boxes
		box := a.boxList[i]
		for changed := true; changed; { // one hook may be the operand of another
			changed = false
			for _, method := range box.methods {
				if !box.exposed[method.Name()] && a.isExposed(box, method.Name()) {
					a.exposeMethod(box, method)
					changed = true
				}
			}
		}
	}
}

// isExposed reports whether the named method of the value in box can be called.
func (a *analysis) isExposed(box *box, name string) bool {
	return a.isNamedByInterface(box, name) || a.isHook(box, name)
}

// isNamedByInterface reports whether the named method is in the interface of box, or in one to which its value can be asserted.
func (a *analysis) isNamedByInterface(box *box, name string) bool {
	return hasMethod(box.iface, name) || a.asserted.exposes(name, a.getMethodNames(box.concrete))
}

// isHook reports whether the standard library can find the named method of the value in box.
func (a *analysis) isHook(box *box, name string) bool {
	isHidden := func(name string) bool { return !box.exposed[name] && !a.isNamedByInterface(box, name) }
	return slices.ContainsFunc(stdlib.LookupHooks(name), func(hook stdlib.Hook) bool {
		return !slices.ContainsFunc(hook.Operand, isHidden) && containsAll(a.getMethodNames(box.concrete), hook.Asserted)
	})
}

func (a *analysis) exposeMethod(box *box, method *types.Func) {
	box.exposed[method.Name()] = true
	f := a.function(method)
	a.linkBoxedMethod(box, method, f)
	a.flow(f.params[0], a.unboxed(box.concrete), changes)
	a.implement(a.anyMethod(method), f, f.params)
	receiver := receiverOf(method)
	if receiver == nil {
		return
	}
	for i := range receiver.TypeArgs().Len() {
		if inner := a.boxTypeArgument(receiver.TypeParams().At(i), receiver.TypeArgs().At(i)); inner != nil {
			box.code.link(inner.code, callTraits)
		}
	}
}

// closeBoxes records, for importers, the methods that no box exposes.
func (a *analysis) closeBoxes() {
	for _, box := range a.boxList {
		for _, method := range box.methods {
			if !box.exposed[method.Name()] {
				a.hidden.at(a, method.Name()).link(a.function(method).getPortableNode(), externalTraits|internal)
				a.hiddenSiblings[method.Name()] = mergeNames(a.hiddenSiblings[method.Name()], a.getMethodNames(box.concrete))
			}
		}
		box.code.link(a.getVariantMethods(box.concrete, func(name string) bool { return a.isExposed(box, name) }), callTraits)
		a.afterSolve = append(a.afterSolve, func() {
			if box.changed.marks != 0 {
				box.code.own.Traits |= mutable
			}
		})
	}
}
