package effects

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// A slot is a way for another package to store a callback in a package-level variable: an exported
// variable, an exported function that keeps its arguments or returns a pointer into a variable, or a
// registry of the standard library. Code that can call the contents of a variable lists its slots in
// its fact, and each importer links those slots to what it and its dependencies store there.

const (
	funcSlotSuffix = "()"   // ends the name of a slot that is a function
	stdSlotPrefix  = "std:" // starts the name of a slot that is a variable of the standard library
)

// A slotFact says what the callbacks stored in a slot can do.
type slotFact struct {
	Name   string
	Stored reach
}

// getSlotName names the slot of a function or a package-level variable.
func (a *analysis) getSlotName(obj types.Object) string {
	if fn, ok := obj.(*types.Func); ok {
		return fn.Origin().FullName() + funcSlotSuffix
	}
	name := obj.Pkg().Path() + "." + obj.Name()
	if a.Std(obj.Pkg()) {
		return stdSlotPrefix + name
	}
	return name
}

// getSlot returns the node for the callbacks stored in the named slot.
func (a *analysis) getSlot(name string) *node {
	if a.slots[name] == nil {
		slot := a.slots.at(a, name)
		slot.own.Traits = callsSlot
		slot.own.addName(slotNames, name)
		if !strings.HasPrefix(name, stdSlotPrefix) { // or else most code would depend on each unknown import
			slot.link(a.anySlot, allTraits)
		}
	}
	return a.slots[name]
}

// findCalleeSlot returns the slot in which fn, of another package, stores its arguments, or nil.
func (a *analysis) findCalleeSlot(fn *types.Func) *node {
	if a.Std(fn.Pkg()) {
		if lookupStdEffect(fn).Flags&stdlib.WritesRegistry == 0 {
			return nil
		}
		return a.getSlot(fn.Pkg().Path())
	}
	if name := a.getSlotName(fn); a.funcSlots[name] {
		return a.getSlot(name)
	}
	return nil
}

// isVariableSlot reports whether other packages can store a callback in the variable obj.
// Nobody assigns to another package's error variables, and nearly all code returns some.
func isVariableSlot(obj types.Object) bool {
	return obj.Exported() && !boundaries.IsError(obj.Type())
}

// addUnknownImport records that the package at path, which was not analysed, may store a callback in any slot.
func (a *analysis) addUnknownImport(path string) {
	a.anySlot.link(a.leaf(newExternalReach("can call whatever package "+path+" registers")), allTraits)
}

// importSlots adds the slots of an imported package and its dependencies.
func (a *analysis) importSlots(fact *PackageFact) {
	for _, name := range fact.FuncSlots {
		a.funcSlots[name] = true
	}
	for _, slot := range fact.Slots {
		stored := a.node(nil)
		a.adopt(stored, slot.Stored, nil)
		a.getSlot(slot.Name).link(stored, allTraits)
	}
	a.anySlot.link(a.leaf(fact.AnySlot), allTraits)
}

// exportSlots is the inverse of importSlots.
func (a *analysis) exportSlots(fact *PackageFact) {
	var reachable nameSet
	for _, variable := range a.variables {
		reachable = reachable.union(variable.names[slotNames])
	}
	for _, name := range slices.Sorted(maps.Keys(a.slots)) {
		stored := a.getReach(a.slots[name], true)
		hasNames := len(slices.Concat(stored.Names[:]...)) > 1
		if stored.Traits != callsSlot || stored.External != nil || stored.Internal != nil || hasNames {
			fact.Slots = append(fact.Slots, slotFact{name, a.nameStoringPackage(stored)})
			reachable = reachable.union(a.slots[name].names[slotNames])
		}
	}
	own := slices.DeleteFunc(slices.Clone(a.names.listNames(reachable)), func(name string) bool { return !strings.HasSuffix(name, funcSlotSuffix) })
	fact.FuncSlots = mergeNames(slices.Sorted(maps.Keys(a.funcSlots)), own)
	fact.AnySlot = a.getReach(a.anySlot, true)
}

const storedByPrefix = "callback stored by "

// nameStoringPackage starts each path of stored with this package, unless one that it imports stored the callback.
func (a *analysis) nameStoringPackage(stored reach) reach {
	for _, effect := range []**boundaries.Effect{&stored.External, &stored.Internal, &stored.Unconfinable} {
		if *effect != nil && (len((*effect).Path) == 0 || !strings.HasPrefix((*effect).Path[0], storedByPrefix)) {
			*effect = &boundaries.Effect{What: (*effect).What, Path: append([]string{storedByPrefix + a.pkg.Pkg.Path()}, (*effect).Path...)}
		}
	}
	return stored
}

// getStoredCallbacks returns what the callbacks in the named slots can do, once the analysis is complete.
func (a *analysis) getStoredCallbacks(slots []string) reach {
	key := strings.Join(slots, " ")
	stored, isCached := a.storedCallbacks[key]
	if !isCached {
		for _, name := range slots {
			stored.merge(a.getReach(cmp.Or(a.slots[name], a.anySlot), false))
		}
		a.storedCallbacks[key] = stored
	}
	return stored
}
