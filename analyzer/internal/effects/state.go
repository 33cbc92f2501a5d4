package effects

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// This file records which package-level variables each function uses, and tells the writes
// that can change a later result (a counter) from those that cannot (a statistic, a cache).

// getVariableName identifies a package-level variable in name sets and in messages.
func getVariableName(obj types.Object) string { return shortName(obj, true) }

// scanVariableUse records that the current instruction has the variable g as an operand.
func (b *body) scanVariableUse(g *ssa.Global) {
	if boundaries.IsError(g.Object().Type()) && g.Object().Exported() {
		return // a sentinel, which nearly all code has some of
	}
	own := &b.self.runs.own
	own.addName(usedVariables, getVariableName(g.Object()))
	if b.isObserved(b.instr, g, g) {
		own.addName(observedVariables, getVariableName(g.Object()))
	}
}

// isObserved reports whether user does more with v, which derives from the variable g, than to update g.
func (b *body) isObserved(user ssa.Instruction, v ssa.Value, g *ssa.Global) bool {
	switch user := user.(type) {
	case *ssa.Store:
		return findRootVariable(user.Addr) != g && user.Val == v
	case *ssa.MapUpdate:
		return findRootVariable(user.Map) != g && user.Map != v
	case ssa.CallInstruction:
		_, isBuiltin := user.Common().Value.(*ssa.Builtin)
		if isBuiltin && user.Common().Value.Name() == "copy" {
			return user.Common().Args[1] == v
		}
		// The callee may copy from v to another argument.
		if !isBuiltin && slices.ContainsFunc(user.Common().Args, func(arg ssa.Value) bool { return arg != v && b.shapes.points(arg.Type()) }) {
			return true
		}
		if user.Value() == nil {
			return false
		}
	case *ssa.FieldAddr, *ssa.Field, *ssa.IndexAddr, *ssa.Lookup, *ssa.Extract, *ssa.UnOp, *ssa.BinOp, *ssa.Convert, *ssa.TypeAssert, *ssa.Slice:
	default:
		return true
	}
	result := user.(ssa.Value)
	return slices.ContainsFunc(users(result), func(next ssa.Instruction) bool { return b.isObserved(next, result, g) })
}

// findRootVariable returns the package-level variable of which v is a part, or nil.
func findRootVariable(v ssa.Value) *ssa.Global {
	for {
		switch part := v.(type) {
		case *ssa.Global:
			return part
		case *ssa.UnOp, *ssa.IndexAddr, *ssa.Field, *ssa.FieldAddr:
			v = *part.(ssa.Instruction).Operands(nil)[0]
		default:
			return nil
		}
	}
}

// A keyedAccess is a lookup or a store in a map or a sync.Map that a package-level variable holds.
type keyedAccess struct {
	variable   *ssa.Global
	key, value ssa.Value // value is the result of a lookup
	isStore    bool
}

func (b *body) parseKeyedAccess(instr ssa.Instruction) keyedAccess {
	switch instr := instr.(type) {
	case *ssa.Lookup:
		return keyedAccess{findRootVariable(instr.X), instr.Index, instr, false}
	case *ssa.MapUpdate:
		return keyedAccess{findRootVariable(instr.Map), instr.Key, instr.Value, true}
	case *ssa.Call:
		args := instr.Call.Args
		switch name := b.stdName(instr.Common()); {
		case name == "sync.Map.Load" && len(args) == 2:
			return keyedAccess{findRootVariable(args[0]), args[1], instr, false}
		case (name == "sync.Map.Store" || name == "sync.Map.LoadOrStore") && len(args) == 3:
			return keyedAccess{findRootVariable(args[0]), args[1], args[2], true}
		}
	}
	return keyedAccess{}
}

// findCaches returns the variables in which the function memoises a result.
func (b *body) findCaches() map[types.Object]bool {
	var lookups, stores []keyedAccess
	otherWrites := map[*ssa.Global]bool{}
	for _, instr := range b.instrs {
		switch access := b.parseKeyedAccess(instr); {
		case access.variable != nil && access.isStore:
			stores = append(stores, access)
		case access.variable != nil && isValueUsed(access.value):
			lookups = append(lookups, access)
		}
		if store, ok := instr.(*ssa.Store); ok {
			if _, allocates := store.Val.(*ssa.MakeMap); !allocates && findRootVariable(store.Addr) != nil {
				otherWrites[findRootVariable(store.Addr)] = true
			}
		}
	}
	if len(stores) == 0 || mayReportHit(b.fn.Signature) {
		return nil
	}
	caches := map[types.Object]bool{}
	for _, store := range stores {
		isCache, seen := caches[store.variable.Object()]
		caches[store.variable.Object()] = (isCache || !seen) && !otherWrites[store.variable] && isMemoized(store, lookups)
	}
	return caches
}

// mayReportHit reports whether a result beside the first may say whether the value was in the cache.
func mayReportHit(signature *types.Signature) bool {
	results := parts(signature.Results())
	return len(results) > 1 && slices.ContainsFunc(results, func(t types.Type) bool { return t.Underlying() == types.Typ[types.Bool] })
}

// isValueUsed reports whether a lookup is more than a test for the presence of the key.
func isValueUsed(lookup ssa.Value) bool {
	return slices.ContainsFunc(users(lookup), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.Extract:
			return user.Index == 0 && len(users(user)) > 0
		case *ssa.If: // a set
			return false
		}
		return true
	})
}

// isMemoized reports whether store follows a lookup of its key, and stores a function of the key alone.
func isMemoized(store keyedAccess, lookups []keyedAccess) bool {
	keySources := findSources(store.key)
	for source := range findSources(store.value) {
		_, isVariable := source.(*ssa.Global)
		if source == store.variable || !isVariable && !keySources[source] {
			return false
		}
	}
	return slices.ContainsFunc(lookups, func(lookup keyedAccess) bool {
		return lookup.variable == store.variable && maps.Equal(findSources(lookup.key), keySources)
	})
}

// findSources returns the parameters, captured variables and package-level variables on which v can depend.
func findSources(v ssa.Value) map[ssa.Value]bool {
	sources := map[ssa.Value]bool{}
	seen := map[ssa.Node]bool{}
	for pending := []ssa.Node{v.(ssa.Node)}; len(pending) > 0; pending = pending[1:] {
		node := pending[0]
		if seen[node] {
			continue
		}
		seen[node] = true
		switch node := node.(type) {
		case *ssa.Parameter, *ssa.FreeVar, *ssa.Global:
			sources[node.(ssa.Value)] = true
		case *ssa.Alloc, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.MakeSlice:
			for _, user := range *node.Referrers() {
				switch user := user.(type) {
				case *ssa.Store, *ssa.FieldAddr, *ssa.IndexAddr:
					pending = append(pending, user.(ssa.Node))
				}
			}
		}
		for _, operand := range node.Operands(nil) {
			if *operand != nil {
				pending = append(pending, (*operand).(ssa.Node))
			}
		}
	}
	return sources
}

// scanFlagDefinition records the variables that a call of package flag binds to a flag.
func (b *body) scanFlagDefinition(instr ssa.CallInstruction) {
	if callee := calledObject(instr.Common()); callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != "flag" {
		return
	}
	addresses := slices.Clone(instr.Common().Args)
	if result := instr.Value(); result != nil {
		for _, user := range users(result) {
			if store, ok := user.(*ssa.Store); ok {
				addresses = append(addresses, store.Addr)
			}
		}
	}
	for _, address := range addresses {
		if boxed, ok := address.(*ssa.MakeInterface); ok {
			address = boxed.X
		}
		if g := findRootVariable(address); g != nil && g.Object() != nil && g.Pos() != token.NoPos {
			b.flagVariables[getVariableName(g.Object())] = true
		}
	}
}

// addFlagUses makes each use of a variable that is bound to a flag a use of the command line.
func (a *analysis) addFlagUses() {
	if len(a.flagVariables) == 0 {
		return
	}
	for _, f := range a.sources {
		if slices.ContainsFunc(f.runs.own.Names[usedVariables], func(name string) bool { return a.flagVariables[name] }) {
			f.runs.own.addName(usedVariables, stdlib.GetStateVariable("flag"))
		}
	}
}

// isStateful reports whether a call of fn changes a variable that it, or another method of its receiver, observes.
func (a *analysis) isStateful(fn *types.Func, code reach) bool {
	changed := code.Names[changedVariables]
	if len(changed) == 0 {
		return false
	}
	if findCommonName(changed, code.Names[observedVariables]) != "" {
		return true
	}
	receiver := receiverOf(fn)
	return receiver != nil && slices.ContainsFunc(slices.Collect(receiver.Origin().Methods()), func(method *types.Func) bool {
		f := a.declared[method]
		return f != nil && a.callable(method) && a.names.containsAny(f.runs.names[observedVariables], changed)
	})
}
