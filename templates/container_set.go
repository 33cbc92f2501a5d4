package templates

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// writeSet writes the model of a set, and says why it fits.
func (k *keyed) writeSet() string {
	model, tests := types.NewMap(k.ModelKey(), types.NewStruct(nil, nil)), k.MembershipTests
	k.declareModel(model)
	var lookup jen.Code
	if len(tests) > 0 {
		lookup = k.let("lookUp", k.keyFunc(k.Inserts[0].Target, func(key jen.Code) { k.checkTest(tests[0], key) }))
	}
	for _, f := range k.Inserts {
		if f.IsVariadic() && len(f.Results) == 0 && !f.MayIgnore && k.Exact && !gotype.IsBytes(k.Key) {
			k.writeSetMethod(infer.SetMethod{Target: f.Target, Operation: infer.AddAll})
			continue
		}
		k.onEach(f.Target, func(key jen.Code) {
			call := k.invoke(k.self, f.Target, key)
			store := func() { k.emit(k.selectEntry(key).Op("=").Struct().Values()) }
			switch {
			case f.ReturnsError():
				k.leaveIfRefused(f, call, key)
				store()
			case f.ReturnsOnly(gotype.IsBool):
				// False means that the key was there, or that it was refused.
				k.when(op(call, "||", k.invoke(k.self, tests[0], key)), store)
			case f.MayIgnore:
				k.emitUpdate(f.Target, call)
				k.when(k.invoke(k.self, tests[0], key), store)
			default:
				k.emitUpdate(f.Target, call)
				store()
			}
			k.checkKey(lookup, key)
		})
	}
	if len(tests) > 0 && !tests[0].Object.Signature().Variadic() {
		k.modeled[tests[0]] = true
		k.do("On", jen.Lit(tests[0].Object.Name()), lookup)
		tests = tests[1:]
	}
	k.writeSharedMethods(tests, lookup, model)
	if !k.Exact {
		return " may forget a member, but it invents none."
	}
	return " is described as a set, so it holds what was added and not removed."
}
