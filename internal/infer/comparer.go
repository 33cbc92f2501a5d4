package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var incomparableRule = &Rule{"incomparable-result", "a type may hold one value in several ways, and has neither an equality nor getters"}

// storageTopic matches the names of getters that show how a value is stored, which equal values need not share.
var storageTopic = newTopic(`cap|stat|mem|alloc|dump|debug|go string|height|depth|load|word|raw|internal|buffer|avail|free|` +
	`in bytes|storage|bucket|node|version|gen|hash|checksum|clone|copy|pointer|addr|ptr`)

// maxObservers bounds the getters by which two values are compared.
const maxObservers = 4

// A Comparer says whether two values that are not deeply equal still mean the same. If it is zero, they do not.
type Comparer struct {
	// Method is their own Equal or Cmp.
	Method *Target
	// Observers are the getters on which they must agree, if there is no Method.
	Observers []*Target
}

// findComparer returns how a test of f compares two values of type t that were computed in different ways, and whether it can.
func (p *Package) findComparer(f *Target, t types.Type) (Comparer, Evidence, bool) {
	if gotype.IsNumber(t) {
		return Comparer{}, Evidence{}, true
	}
	explainObservers := func(observers []*Target) Evidence {
		return observerRule.Explainf(f.Object.Pos(), "values are compared by %s", joinNames(observers))
	}
	// The Equal of a bit set may compare its allocated length, which no law of sets is about.
	observers := p.listValueObservers(f, t)
	listing := slices.IndexFunc(observers, func(g *Target) bool { return isOneOf(g.Object.Name(), "String", "ToArray", "ToSlice", "Values") })
	if listing >= 0 && p.hasMethodNamed(t, "Union") && p.hasMethodNamed(t, "Test") {
		return Comparer{Observers: observers[listing : listing+1]}, explainObservers(observers[listing : listing+1]), true
	}
	if method, evidence := p.findEqualityMethod(f, t); method != nil {
		return Comparer{Method: method}, evidence, true
	}
	// One field without references has one meaning, whereas a second may be a cache or an index into the first.
	isCanonical := len(gotype.Fields(t)) <= 1 && !gotype.HoldsReferences(boundaries.Pointee(t))
	isEncapsulated := (gotype.IsOpaque(t) || p.MachineFor(t) != nil) && !isCanonical
	if isEncapsulated && len(observers) > 0 {
		return Comparer{Observers: observers}, explainObservers(observers), true
	}
	if hidesStorage(t) {
		return Comparer{}, incomparableRule.Explainf(f.Object.Pos(), "two values of type %s cannot be compared", types.TypeString(t, (*types.Package).Name)), false
	}
	return Comparer{}, Evidence{}, true
}

// listValueObservers returns the getters of t that a test of f can call and that show nothing of its storage, lists and text first.
func (p *Package) listValueObservers(f *Target, t types.Type) []*Target {
	var lists, scalars []*Target
	for _, method := range p.methods[boundaries.NameOf(t)] {
		g := p.targetOf[method.Object]
		switch {
		case g == nil || !p.isObserver(g) && !p.isTupleObserver(g) || storageTopic.matches(nameToProse(g.Object.Name())) || !p.canCall(f, g):
		case gotype.SameBase(g.Results[0].Type(), t) || hidesStorage(g.Results[0].Type()):
		case !boundaries.IsList(g.Results[0].Type()):
			scalars = append(scalars, g)
		case !gotype.Contains(t, boundaries.Is[*types.Map]) || p.reachableFrom(g.Func).calls("sort.", "slices.Sort"):
			lists = append(lists, g)
		}
	}
	observers := slices.Concat(lists, scalars)
	return observers[:min(len(observers), maxObservers)]
}

// isTupleObserver reports whether the method g is a getter with several results, which print the same if they are.
// It must be of a type without references, since MarshalBinary and its like may show how those are laid out.
func (p *Package) isTupleObserver(g *Target) bool {
	isPrintable := func(v *types.Var) bool { return boundaries.Is[*types.Basic](v.Type()) || gotype.IsBytes(v.Type()) }
	isGetter := len(g.Inputs) == 1 && len(g.Results) > 1 && !g.Mutates(0) && !gotype.HoldsReferences(boundaries.Pointee(g.Inputs[0].Type()))
	return isGetter && !slices.ContainsFunc(g.Outputs(), func(v *types.Var) bool { return !isPrintable(v) }) && !p.MayPanic(g) && !p.isNondeterministic(g)
}

// hidesStorage reports whether deep equality may tell apart two values of type t that no method can.
func hidesStorage(t types.Type) bool {
	seen := map[types.Type]bool{}
	var visit func(t types.Type) bool
	visit = func(t types.Type) bool {
		if seen[t] || isComparedByValue(t) {
			return false
		}
		seen[t] = true
		switch u := t.Underlying().(type) {
		case *types.Struct:
			return slices.ContainsFunc(gotype.Fields(u), func(field *types.Var) bool {
				isStorage := !field.Exported() && gotype.HoldsReferences(field.Type()) && !isComparedByValue(field.Type())
				return isStorage || visit(field.Type())
			})
		case interface{ Elem() types.Type }:
			return visit(u.Elem())
		}
		return false
	}
	return visit(t)
}

// isComparedByValue reports whether the runtime's equality knows the meaning of t.
func isComparedByValue(t types.Type) bool {
	return gotype.IsTime(boundaries.Pointee(t)) || isBigNumber(t)
}
