package effects

import (
	"cmp"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

func lookupStdEffect(obj types.Object) stdlib.Effect {
	effect, _ := stdlib.LookupEffect(obj.Pkg().Path(), shortName(obj, false))
	return effect
}

var traitsByFlag = map[stdlib.EffectFlags]traits{
	stdlib.Prints: prints, stdlib.Varies: varies, stdlib.Spawns: spawns,
	stdlib.SetsLogHandler: setsLogHandler, stdlib.Asserts: asserts, stdlib.Reflects: reflects,
}

func convertStdFlags(flags stdlib.EffectFlags) (converted traits) {
	for flag, trait := range traitsByFlag {
		if flags&flag != 0 {
			converted |= trait
		}
	}
	return converted
}

// convertStdEffect returns the reach of obj, of the standard library, which has the given effect.
func convertStdEffect(obj types.Object, effect stdlib.Effect) (code reach) {
	pkgPath := obj.Pkg().Path()
	switch {
	case effect.Flags&stdlib.External != 0:
		code = newExternalReach(effect.Description, shortName(obj, true))
	case effect.Flags&stdlib.Internal != 0:
		code = newInternalReach(effect.Description, shortName(obj, true))
	}
	if effect.Flags&stdlib.Files != 0 {
		code.Unconfinable = nil
	}
	code.Traits |= convertStdFlags(effect.Flags)
	if effect.Flags&stdlib.Modifies != 0 {
		code.Modification = code.External
	}
	if effect.Flags&stdlib.WritesState != 0 {
		code.addName(writtenVariables, stdlib.GetStateVariable(pkgPath))
		code.addName(changedVariables, stdlib.GetStateVariable(pkgPath))
	}
	if effect.Flags&stdlib.ReadsState != 0 {
		code.addName(usedVariables, stdlib.GetStateVariable(pkgPath))
		code.addName(observedVariables, stdlib.GetStateVariable(pkgPath))
	}
	if effect.Flags&stdlib.ReadsRegistry != 0 {
		code.addName(slotNames, pkgPath)
	}
	for _, variable := range stdlib.ListVariablesCalled(pkgPath, shortName(obj, false)) {
		code.addName(slotNames, stdSlotPrefix+variable)
	}
	return code
}

// holdsStdCode is holdsCode for a value that the standard library makes, whose errors have no effects.
func (a *analysis) holdsStdCode(t types.Type) bool {
	return !boundaries.IsError(t) && a.shapes.holdsCode(t)
}

func (a *analysis) stdFact(obj types.Object) *Fact {
	does := convertStdEffect(obj, lookupStdEffect(obj))
	fn, ok := obj.(*types.Func)
	if !ok {
		if !a.holdsStdCode(obj.Type()) {
			return &Fact{}
		}
		return &Fact{Holds: does}
	}
	fact := &Fact{Runs: does, Params: stdParams(fn)}
	if slices.ContainsFunc(parts(fn.Signature().Results()), a.holdsStdCode) {
		fact.Holds = reach{Traits: does.Traits, External: does.External, Unconfinable: does.Unconfinable}
		fact.Holds.Names[slotNames] = does.Names[slotNames]
		if stdHasState(fn) {
			fact.Holds.Traits |= mutable
		}
	}
	if stdlib.ReturnsGlobal.Match(shortName(fn, true)) {
		fact.Shared = atTop.as(returned)
		fact.SharedName = stdlib.GetStateVariable(fn.Pkg().Path())
		fact.Holds.Traits |= mutable
	}
	return fact
}

// stdName names the function of the standard library that call calls, if any.
func (a *analysis) stdName(call *ssa.CallCommon) string {
	if obj := calledObject(call); obj != nil && obj.Pkg() != nil && a.Std(obj.Pkg()) {
		return shortName(obj, true)
	}
	return ""
}

// scanStdCall handles the calls whose arguments make them more harmless than the
// table says, and reports whether call is one.
func (b *body) scanStdCall(call *ssa.CallCommon) bool {
	args := call.Args
	if _, bound := call.Value.(*ssa.MakeClosure); bound {
		return false
	}
	switch b.stdName(call) {
	case "os.File.Write", "os.File.WriteString", "os.File.Sync":
		if b.isConsole(args[0]) {
			b.self.runs.own.Traits |= prints
			return true
		}
	case "os.File.Read":
		return b.isStandardInput(args[0])
	case "parser.ParseFile", "parser.ParseExprFrom":
		_, hasSource := args[2].(*ssa.MakeInterface) // only a nil source makes it open the file
		return hasSource
	case "runtime.GOMAXPROCS":
		return isZero(args[0])
	case "sync.Map.Store", "sync.Map.LoadOrStore":
		key, ok := args[1].(*ssa.ChangeInterface)
		return ok && isReflectType(key.X.Type()) // a table by type is filled once for each
	}
	if stdlib.ExecutesTemplate.Match(b.stdName(call)) {
		return b.scanTemplateExecution(call)
	}
	return b.scanHTTPCall(call)
}

// scanMethodLookup handles MethodByName with a constant name, which is
// a type assertion to that method, and reports whether call is one.
func (b *body) scanMethodLookup(call *ssa.CallCommon) bool {
	method := cmp.Or(call.Method, calledObject(call))
	if method == nil || method.Name() != "MethodByName" || method.Pkg().Path() != "reflect" {
		return false
	}
	name, isConstant := call.Args[len(call.Args)-1].(*ssa.Const)
	if !isConstant {
		return false
	}
	b.self.runs.own.Traits |= asserts | reflects
	b.self.runs.own.addName(invokedMethods, constant.StringVal(name.Value))
	b.takeAddress(b.addAssertion([]string{constant.StringVal(name.Value)}, nil), callTraits)
	return true
}

// scanAbstractMethod handles the use of a method of an interface, which may be nil. Those of reflect.Type
// that return a reflect.Method have an effect, through whichever interface they are called.
func (b *body) scanAbstractMethod(method *types.Func) {
	if method == nil {
		return
	}
	b.self.runs.own.addName(invokedMethods, method.Name())
	if method.Signature().Results().Len() == 0 {
		return
	}
	result, _ := types.Unalias(method.Signature().Results().At(0).Type()).(*types.Named)
	if result != nil && result.TypeArgs().Len() == 1 { // an iterator
		result, _ = types.Unalias(result.TypeArgs().At(0)).(*types.Named)
	}
	if result == nil || result.Obj().Name() != "Method" || result.Obj().Pkg().Path() != "reflect" {
		return
	}
	effect, _ := stdlib.LookupEffect("reflect", "Type."+method.Name())
	b.takeAddress(b.leaf(convertStdEffect(method, effect)), callTraits)
}

// isStandardInput reports whether v is os.Stdin.
func (a *analysis) isStandardInput(v ssa.Value) bool {
	g := loadedVariable(v)
	return g != nil && g.Pkg.Pkg.Path() == "os" && g.Name() == "Stdin"
}

// isConsole reports whether v is os.Stdout or os.Stderr.
func (a *analysis) isConsole(v ssa.Value) bool {
	choices := []ssa.Value{v}
	if phi, ok := v.(*ssa.Phi); ok {
		choices = phi.Edges
	}
	return !slices.ContainsFunc(choices, func(v ssa.Value) bool {
		g := loadedVariable(v)
		return g == nil || g.Pkg.Pkg.Path() != "os" || g.Name() != "Stdout" && g.Name() != "Stderr"
	})
}
