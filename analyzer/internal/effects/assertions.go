package effects

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

// A type assertion makes more methods of a boxed value callable. Its interface type need not be
// written in it: generic code, errors.As and reflection get the type from a caller. So a
// function that passes a type on counts as asserting it, if it can reach such code.

// A typeUse is a type that a function passes on, as a type argument or in an interface value.
type typeUse struct {
	function *node
	made     *node // the group of the instruction
	typ      types.Type
	applied  traits // those traits of function for which the use has been applied
}

func (b *body) addTypeUse(t types.Type) {
	if _, isBasic := t.(*types.Basic); !isBasic {
		b.typeUses = append(b.typeUses, &typeUse{function: b.self.runs, made: b.group(b.instr).made, typ: t})
	}
}

func (b *body) scanTypeAssert(instr *ssa.TypeAssert) {
	if gotype.IsTypeParam(pointee(instr.AssertedType)) {
		b.self.runs.own.Traits |= asserts
	}
	isNew := func(method *types.Func) bool { return !hasMethod(instr.X.Type(), method.Name()) }
	if methods := interfaceMethods(instr.AssertedType); slices.ContainsFunc(methods, isNew) {
		b.takeAddress(b.addAssertion(listMethodNames(methods), instr.X.Type()), callTraits)
	}
}

func listMethodNames(methods []*types.Func) (names []string) {
	for _, method := range methods {
		names = append(names, method.Name())
	}
	slices.Sort(names)
	return names
}

// An assertionSet holds the asserted interfaces, each as the sorted names of its methods.
type assertionSet struct {
	interfaces map[string]bool // the names, joined by spaces
	byMethod   map[string][][]string
}

func (set *assertionSet) add(names []string) {
	key := strings.Join(names, " ")
	if set.interfaces[key] {
		return
	}
	set.interfaces[key] = true
	for _, name := range names {
		set.byMethod[name] = append(set.byMethod[name], names)
	}
}

// exposes reports whether an assertion can find the method called name in a type with the given sorted methods.
func (set *assertionSet) exposes(name string, methods []string) bool {
	return slices.ContainsFunc(set.byMethod[name], func(asserted []string) bool { return containsAll(methods, asserted) })
}

// addAssertion records an assertion to the interface with the named methods, on an operand whose type may be nil.
// It returns the node for the methods that this exposes in the values that other packages have boxed.
func (a *analysis) addAssertion(names []string, operand types.Type) *node {
	a.asserted.add(names)
	code := a.node(nil)
	for _, name := range names {
		if (operand == nil || !hasMethod(operand, name)) && containsAll(a.hiddenSiblings[name], names) {
			code.link(a.uncovered.at(a, name), callTraits)
		}
	}
	return code
}

// getMethodNames returns the sorted names of the methods of t and *t, in any build.
func (a *analysis) getMethodNames(t types.Type) []string {
	names, isCached := a.methodNames.At(t).([]string)
	if isCached {
		return names
	}
	names = listMethodNames(methodsOf(t))
	for _, v := range a.listVariantMethods(t) {
		names = mergeNames(names, []string{v.getMethodName()})
	}
	a.methodNames.Set(t, names)
	return names
}

// exposeMethods decides which methods each box exposes. An exposed method may
// assert further types, so it iterates to a fixed point.
func (a *analysis) exposeMethods() {
	var reflected []*typeUse
	for changed := true; changed; {
		a.openBoxes()
		for _, use := range reflected {
			use.link(a.getPartMethods(use.typ, assertedMethods))
		}
		a.linkAssertedParts()
		a.spreadTraits()
		changed = false
		reflected = nil
		for _, use := range a.typeUses {
			gained := use.function.traits & (asserts | reflects) &^ use.applied
			if gained == 0 {
				continue
			}
			use.applied |= gained
			changed = true
			a.assertInterfaces(use)
			if gained&reflects != 0 {
				reflected = append(reflected, use)
			}
		}
	}
	a.closeBoxes()
}

func (use *typeUse) link(code *node) {
	use.function.link(code, callTraits&^modifies)
	use.made.link(code, callTraits)
}

// assertInterfaces asserts the type of use if it is an interface or points to one,
// and with reflection every interface among its parts.
func (a *analysis) assertInterfaces(use *typeUse) {
	candidates := []types.Type{pointee(use.typ)}
	for i := 0; i < len(candidates); i++ {
		if methods := interfaceMethods(candidates[i]); len(methods) > 0 && !gotype.IsTypeParam(candidates[i]) {
			use.link(a.addAssertion(listMethodNames(methods), nil))
		}
		if use.applied&reflects == 0 {
			break
		}
		for _, part := range listReflectedParts(candidates[i]) {
			if a.shapes.holdsCode(part) && !slices.Contains(candidates, part) && len(candidates) < maxReflectedParts {
				candidates = append(candidates, part)
			}
		}
	}
}

// maxReflectedParts ends the search in a generic type that expands without bound.
const maxReflectedParts = 4096

// listReflectedParts lists the types of the values that reflection can extract from a t or pass to it.
func listReflectedParts(t types.Type) (list []types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				list = append(list, field.Type())
			}
		}
		return list
	case *types.Signature:
		return slices.Concat(parts(t.Params()), parts(t.Results()))
	default:
		return parts(t)
	}
}

// A methodFilter selects the methods that reflection may call.
type methodFilter int

const (
	hookMethods     methodFilter = iota // those that the standard library looks for in the parts of any value
	exportedMethods                     // for a template, which calls them by name
	assertedMethods                     // those that a type assertion of the program can find
	methodFilterCount
)

// A partMethod is a method of a part of a reflected value, which counts once its name is asserted.
type partMethod struct {
	part     *node
	method   *types.Func
	siblings []string // the names of all methods of the part
}

// getPartMethods returns the node for the methods of a t and of its parts that filter selects.
func (a *analysis) getPartMethods(t types.Type, filter methodFilter) *node {
	if n, ok := a.partMethods[filter].At(t).(*node); ok {
		return n
	}
	n := a.node(nil)
	a.partMethods[filter].Set(t, n)
	if types.IsInterface(t) {
		return n
	}
	for _, method := range methodsOf(t) {
		switch {
		case filter == assertedMethods:
			a.unassertedParts = append(a.unassertedParts, partMethod{n, method, a.getMethodNames(t)})
		case filter == hookMethods && isPartHook(method.Name(), a.getMethodNames(t)):
			a.linkMethod(n, method)
		case filter == exportedMethods && method.Exported():
			a.linkMethod(n, method)
			n.link(a.getPartMethods(method.Signature().Results(), filter), callTraits)
		}
	}
	n.link(a.getVariantMethods(t, func(name string) bool { return filter != hookMethods || isPartHook(name, a.getMethodNames(t)) }), callTraits)
	if signature, isFunc := t.Underlying().(*types.Signature); isFunc {
		if filter != hookMethods { // which calls no function
			n.link(a.getPartMethods(signature.Results(), filter), callTraits)
		}
		for _, param := range parts(signature.Params()) {
			// A template can range over an iterator.
			if yield, isYield := param.Underlying().(*types.Signature); isYield && filter == exportedMethods {
				n.link(a.getPartMethods(yield.Params(), filter), callTraits)
			}
		}
		return n
	}
	for _, part := range listReflectedParts(t) {
		n.link(a.getPartMethods(part, filter), callTraits)
	}
	return n
}

func (a *analysis) linkAssertedParts() {
	a.unassertedParts = slices.DeleteFunc(a.unassertedParts, func(p partMethod) bool {
		isExposed := a.asserted.exposes(p.method.Name(), p.siblings)
		if isExposed {
			a.linkMethod(p.part, p.method)
		}
		return isExposed
	})
}

// linkMethod charges n with method, on every platform.
func (a *analysis) linkMethod(n *node, method *types.Func) {
	if f := a.function(method); f != nil {
		n.link(f.getPortableNode(), callTraits)
	}
}

// isPartHook reports whether the standard library can find the named method, one of methods, in a part of a value.
func isPartHook(name string, methods []string) bool {
	return slices.ContainsFunc(stdlib.LookupHooks(name), func(hook stdlib.Hook) bool {
		return hook.InParts && containsAll(methods, hook.Asserted)
	})
}
