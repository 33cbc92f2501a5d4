package effects

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// Putting a value in an interface makes its methods callable, but an effect of one of them happens
// only if some code invokes that method. So the graph marks such effects as conditional, and
// records for each function the methods on which they depend and the methods that it invokes.

// A conditionalMethod is a method of a boxed value that only an invocation by name can call.
type conditionalMethod struct {
	name string
	code *node
}

// linkBoxedMethod charges box with f, the function of one of its methods.
func (a *analysis) linkBoxedMethod(box *box, method *types.Func, f *function) {
	if a.isInvokedImplicitly(box, method.Name()) {
		box.code.link(f.getPortableNode(), callTraits)
		return
	}
	code := a.node(nil)
	code.link(f.getPortableNode(), callTraits&^unconditional)
	box.code.link(code, callTraits)
	a.conditionalMethods = append(a.conditionalMethods, conditionalMethod{method.Name(), code})
}

// isInvokedImplicitly reports whether the standard library, or a test that gets an error, may invoke the named method of box.
func (a *analysis) isInvokedImplicitly(box *box, name string) bool {
	return a.isHook(box, name) || !hasMethod(box.iface, name) || hasMethod(box.iface, "Error") ||
		slices.ContainsFunc(interfaceMethods(box.iface), func(m *types.Func) bool { return m.Name() == name && a.isStdMethod(m) })
}

func (a *analysis) isStdMethod(method *types.Func) bool {
	return method.Pkg() == nil || a.Std(method.Pkg())
}

// scanConversion handles a conversion to the type t. The standard library may invoke the methods of its own interfaces.
func (b *body) scanConversion(t types.Type) {
	for _, method := range interfaceMethods(t) {
		if b.isStdMethod(method) {
			b.self.runs.own.addName(invokedMethods, method.Name())
		}
	}
}

// addConditions comes after the traits have spread.
func (a *analysis) addConditions() {
	for _, method := range a.conditionalMethods {
		if method.code.traits&external != 0 {
			method.code.own.addName(conditionMethods, method.name)
		}
	}
}

// isNeverInvoked reports whether the external effects in code, the reach of fn, are all in methods that a test of fn cannot invoke.
func (a *analysis) isNeverInvoked(fn *types.Func, code reach) bool {
	if code.Traits&unconditional != 0 || findCommonName(code.Names[conditionMethods], code.Names[invokedMethods]) != "" {
		return false
	}
	// The value must not reach the test, or code that the test passes in.
	carriesCode := func(t types.Type) bool { return !boundaries.IsError(t) && a.shapes.holdsCode(t) }
	acceptsCode := func(input *types.Var) bool {
		methods := interfaceMethods(input.Type())
		if len(methods) == 0 {
			return carriesCode(input.Type())
		}
		return slices.ContainsFunc(methods, func(m *types.Func) bool {
			return slices.ContainsFunc(slices.Concat(parts(m.Signature().Params()), parts(m.Signature().Results())), carriesCode)
		})
	}
	return !slices.ContainsFunc(parts(fn.Signature().Results()), carriesCode) && !slices.ContainsFunc(boundaries.Inputs(fn), acceptsCode)
}
