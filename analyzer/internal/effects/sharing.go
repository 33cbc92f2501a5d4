package effects

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// A call can be harmless and yet hand out the memory of a package-level variable.
// Generated tests go on to use what they get: they call its methods, pass it to
// other functions, and edit it to aim at a boundary. This file stands in for
// them, with arguments.go and edits.go.

// findReturnedVariable describes the effect of fn, if it returns memory of a variable that can be changed.
func (a *analysis) findReturnedVariable(fn *types.Func) string {
	fact := a.describe(fn, false)
	for result := range fn.Signature().Results().Variables() {
		var shared marks
		switch {
		case fact.Shared.of(returned) != 0:
			shared = all(written)
		case fact.Shared.of(inResult) != 0 && isContainer(result.Type()):
			// A fresh container may hold shared elements. For a struct, its fields tell.
			shared = inside.as(written)
		default:
			continue
		}
		if a.changeable(result.Type(), fact.Holds, shared) {
			return "returns the package-level variable " + fact.SharedName + ", which other calls can change"
		}
	}
	return ""
}

// findUnsafeWrite describes the effect of fn, if a random number would decide where it writes.
func (a *analysis) findUnsafeWrite(fn *types.Func) string {
	params := a.describe(fn, false).Params
	for i, v := range boundaries.Inputs(fn)[:len(params)] {
		if v.Type().Underlying() == types.Typ[types.Uintptr] && params[i].of(written) != 0 {
			return "writes to an address that it is given as a number"
		}
	}
	return ""
}

func (a *analysis) shareable(v *types.Var) bool {
	holds := a.describe(v, false).Holds
	return holds.External == nil && holds.Internal == nil && !a.changeable(v.Type(), holds, all(written))
}

// callable reports whether generated tests may call fn. In a command they call every function.
func (a *analysis) callable(fn *types.Func) bool {
	return !a.isExcluded(fn.Pos()) && (fn.Exported() || fn.Pkg().Name() == "main" || slices.Contains(a.Stated, fn))
}

// changeable reports whether generated tests can make one of the given writes to
// a value of type t that holds the given code.
func (a *analysis) changeable(t types.Type, holds reach, writes marks) bool {
	switch {
	case !a.shapes.points(t):
		return false
	case types.IsInterface(t) || boundaries.Is[*types.Signature](t):
		return holds.Traits&mutable != 0
	}
	return (a.asArgument(t)|a.asReceiver(t)|a.asEdited(t))&writes != 0
}

// asReceiver returns what the methods of t do to a value of it.
func (a *analysis) asReceiver(t types.Type) (m marks) {
	ofValue := types.NewMethodSet(t)
	for _, method := range methodsOf(t) {
		if method.Pkg() == nil || !a.callable(method) {
			continue
		}
		switch params := a.describe(method, false).Params; {
		case len(params) == 0:
		case ofValue.Lookup(method.Pkg(), method.Name()) == nil:
			m |= shallower(params[0]) // it gets the address of a copy
		default:
			m |= params[0]
		}
	}
	return m
}
