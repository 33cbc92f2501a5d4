package effects

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// A Fact describes a function, a method or a package-level variable to importers.
// It can be encoded with gob, and equal source gives equal bytes.
type Fact struct {
	Runs  reach // what a call can do
	Holds reach // what the code can do that the variable holds or the function hands out

	Params     []marks // what becomes of each argument, receiver first
	Shared     marks   // whether results point into a package-level variable
	SharedName string  // one such variable
	Stores     []store // the exported fields in which arguments end up
}

// A reach is everything that some code can lead to.
type reach struct {
	Traits traits
	Names  [nameKindCount][]string // sorted, and shared between values

	External     *boundaries.Effect // the nearest effect outside the process
	Unconfinable *boundaries.Effect // the nearest of those that is no use of the file system
	Internal     *boundaries.Effect // the nearest effect inside it
	Modification *boundaries.Effect // the nearest change to the outside world that it executes
}

func (r *reach) listEffects() [len(routeTraits)]*boundaries.Effect {
	return [...]*boundaries.Effect{r.External, r.Internal, r.Modification, r.Unconfinable}
}

func (r *reach) addName(kind nameKind, name string) {
	if index, found := slices.BinarySearch(r.Names[kind], name); !found {
		r.Names[kind] = slices.Insert(slices.Clip(r.Names[kind]), index, name)
	}
}

func (r *reach) merge(other reach) {
	r.Traits |= other.Traits
	for kind, names := range other.Names {
		r.Names[kind] = mergeNames(r.Names[kind], names)
	}
	r.External = chooseShorter(r.External, other.External)
	r.Unconfinable = chooseShorter(r.Unconfinable, other.Unconfinable)
	r.Internal = chooseShorter(r.Internal, other.Internal)
	r.Modification = chooseShorter(r.Modification, other.Modification)
}

// prependPath returns r as a caller sees it that gets there through the given steps.
func (r reach) prependPath(steps ...string) reach {
	for _, effect := range []**boundaries.Effect{&r.External, &r.Internal, &r.Modification, &r.Unconfinable} {
		if *effect != nil {
			*effect = &boundaries.Effect{What: (*effect).What, Path: slices.Concat(steps, (*effect).Path)}
		}
	}
	return r
}

func chooseShorter(a, b *boundaries.Effect) *boundaries.Effect {
	if a == nil || b != nil && len(b.Path) < len(a.Path) {
		return b
	}
	return a
}

func newExternalReach(what string, path ...string) reach {
	effect := &boundaries.Effect{What: what, Path: path}
	return reach{Traits: externalTraits, External: effect, Unconfinable: effect}
}

func newInternalReach(what string, path ...string) reach {
	return reach{Internal: &boundaries.Effect{What: what, Path: path}}
}

// describe returns the fact of any function or package-level variable, once the
// analysis is complete. Qualify puts this package's name before its own functions.
func (a *analysis) describe(obj types.Object, qualify bool) *Fact {
	fn, isFunc := obj.(*types.Func)
	switch {
	case isFunc && boundaries.IsAbstract(fn):
		return &Fact{}
	case isFunc && a.declared[fn.Origin()] != nil:
		f := a.declared[fn.Origin()]
		fact := &Fact{
			Runs:       a.getReach(f.runs, qualify),
			Holds:      a.getReach(f.holds, qualify),
			Shared:     f.shared.marks,
			SharedName: f.sharedName,
			Stores:     f.stores,
		}
		if qualify { // a test in this package is built only with this variant
			fact.Runs = a.dropConstantVariables(a.getReach(f.getPortableNode(), qualify))
			fact.Holds = a.dropConstantVariables(fact.Holds)
		}
		for _, p := range f.params {
			fact.Params = append(fact.Params, p.marks&^all(writtenLater))
		}
		return fact
	case !isFunc && obj.Pkg() == a.pkg.Pkg:
		if n := a.variables[obj]; n != nil {
			return &Fact{Holds: a.getReach(n, qualify)}
		}
		return &Fact{}
	}
	fact := *a.foreign(obj)
	for _, code := range []*reach{&fact.Runs, &fact.Holds} {
		if slots := code.Names[slotNames]; len(slots) > 0 {
			code.merge(a.getStoredCallbacks(slots).prependPath(shortName(obj, true)))
		}
	}
	return &fact
}

// foreign returns the fact of an object whose source is not at hand.
func (a *analysis) foreign(obj types.Object) *Fact {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
	}
	fact := a.facts[obj]
	if fact != nil {
		return fact
	}
	switch {
	case obj.Pkg() == a.pkg.Pkg: // declared without a body
		fact = &Fact{Runs: a.describeBodyless(shortName(obj, false), a.FileAt(obj.Pos()))}
	case a.Std(obj.Pkg()):
		fact = a.stdFact(obj)
	default:
		fact = a.Fact(obj)
	}
	if fact == nil {
		unknown := newExternalReach("uses code that was not analysed", shortName(obj, true))
		fact = &Fact{Runs: unknown, Holds: unknown}
	}
	a.facts[obj] = fact
	return fact
}

// dropConstantVariables removes from code the private variables that only initialisers write, which no importer can change.
func (a *analysis) dropConstantVariables(code reach) reach {
	for _, kind := range []nameKind{usedVariables, observedVariables} {
		code.Names[kind] = slices.DeleteFunc(slices.Clone(code.Names[kind]), a.isConstantVariable)
	}
	return code
}

func (a *analysis) isConstantVariable(name string) bool {
	own, isOwn := strings.CutPrefix(name, a.pkg.Pkg.Name()+".")
	return isOwn && !token.IsExported(own) && !a.writtenAfterInit[name] && a.pkg.Pkg.Scope().Lookup(own) != nil
}
