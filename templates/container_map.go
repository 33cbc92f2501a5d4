package templates

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// writeMap writes the model of a map, and says why it fits.
func (k *keyed) writeMap() string {
	model, get := types.NewMap(k.ModelKey(), k.Value), k.Gets[0]
	k.declareModel(model)
	expiry := k.declareExpiry()
	check := func(f *Target) jen.Code {
		return k.keyFunc(f, func(arg jen.Code) {
			got, v := k.try(f, k.invoke(k.self, f, arg), "got")
			want := k.bind(k.selectEntry(arg), "want", "present")
			found := want[1]
			if v.value != nil {
				found = v.passed()
				if v.isError {
					found = k.let("found", found)
				}
				k.checkPresence(f, arg, found, want[1])
			}
			if f == get {
				expiry.checkLookup(arg, found, want[1])
			}
			if k.IsPartial {
				found = want[1]
			}
			k.when(found, func() { k.do("Equal", got[0], want[0]) })
		})
	}
	lookup := k.let("lookUp", check(get))
	for _, f := range k.Inserts {
		k.on(f.Target, func(args []jen.Code) {
			expiry.writeInsert(f, args, func() { k.put(f, get, args) }, func() { k.emit(jen.Add(lookup).Call(args[0])) })
		})
	}
	for _, f := range k.Gets {
		k.modeled[f] = true
		switch {
		case f == get:
			k.do("On", jen.Lit(f.Object.Name()), lookup)
		case k.Exact || f.StatusIndex() >= 0:
			k.do("On", jen.Lit(f.Object.Name()), check(f))
		}
	}
	expiry.writeListings()
	k.writeSharedMethods(k.MembershipTests, lookup, model)
	if expiry != nil {
		return " loses entries as time passes, but what it finds or lists is what was last stored."
	}
	if k.IsPartial {
		return " is a transaction on a map, so it gives back the value that it last stored under a key."
	}
	if !k.Exact {
		return " may forget a key, but what it finds is the value last stored."
	}
	return " is described as a map, so it gives back the value last stored under each key."
}

// put calls f and stores the entry in the model if the receiver has.
func (k *keyed) put(f infer.Insert, get *Target, args []jen.Code) {
	call, entry := k.env.Call(f.Target, append([]jen.Code{k.self}, args...)...), k.selectEntry(args[0])
	store := func() { k.emit(op(entry, "=", args[1])) }
	returnsBool := f.ReturnsOnly(gotype.IsBool)
	switch {
	case f.ReturnsError():
		k.leaveIfRefused(f, call, args[0])
	case returnsBool && !f.Replaces && k.IsPartial:
		k.emit(call)
	case returnsBool && !f.Replaces:
		// True may mean added or already there, but of a new key it cannot mean refused.
		present := k.present(args[0])
		k.when(op(call, "&& !", present), store)
	case returnsBool:
		// True means stored, added or replaced. False may mean any of their opposites.
		k.when(call, func() { store(); k.emit(jen.Return()) })
	default:
		k.emitUpdate(f.Target, call)
	}
	if f.Replaces && !returnsBool && !f.MayIgnore {
		store()
		return
	}
	got, v := k.try(get, k.invoke(k.self, get, args[0]), "got")
	stored := k.same(got[0], args[1])
	if v.value != nil {
		stored = v.passed().Op("&&").Add(stored)
	}
	if !returnsBool && !f.MayIgnore && !k.IsPartial {
		stored = jen.Op("!").Add(k.present(args[0])).Op("||").Add(stored)
	}
	k.when(stored, store)
}
