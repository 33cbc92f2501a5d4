package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
)

// A keyed is the test of a map or a set.
type keyed struct {
	*container
	*infer.KeyedModel
}

// present looks key up in the model.
func (k *keyed) present(key jen.Code) jen.Code {
	return k.bind(k.selectEntry(key), "", "present")[1]
}

// convertKey returns key as a key of the model.
func (x *container) convertKey(key jen.Code) jen.Code {
	return x.convert(key, x.Keyed.Key, x.Keyed.ModelKey())
}

// selectEntry returns the entry of key in the model.
func (x *container) selectEntry(key jen.Code) *jen.Statement {
	return jen.Add(x.model).Index(x.convertKey(key))
}

// emitUpdate emits a call of f and drops its results, except that the next version of a persistent container replaces the receiver.
func (k *keyed) emitUpdate(f *Target, call jen.Code) {
	if slices.Contains(k.Persistent, f) {
		blanks := slices.Repeat([]jen.Code{jen.Id("_")}, len(f.Results)-1)
		call = op(jen.List(append([]jen.Code{k.self}, blanks...)...), "=", call)
	}
	k.emit(call)
}

// leaveIfRefused emits the call of f, which adds key or returns an error. If it
// does the latter, there must have been no room for a new key.
func (k *keyed) leaveIfRefused(f infer.Insert, call, key jen.Code) {
	k.when(k.attempt(f.Target, call).failed(), func() {
		if f.FailsOnlyWhenFull {
			full := op(k.length(k.model), ">=", k.count(k.Capacity))
			k.claim(op(k.present(key), "||", full), "%s refuses a new key only when full", f.Object.Name())
		}
		k.emit(k.leave)
	})
}

// checkPresence compares what f says of a key with the model.
func (k *keyed) checkPresence(f *Target, key, found, present jen.Code) {
	wrong := op(found, "!=", present)
	if !k.Exact {
		wrong = op(found, "&& !", present)
	} else if k.IsPartial {
		wrong = op(present, "&& !", found)
	}
	k.when(wrong, func() {
		k.do("Fatalf", jen.Lit(f.Object.Name()+"(%#v) found the key: got %t, want %t"), key, found, present)
	})
}

// checkTest compares what the membership test f says of key with the model.
func (k *keyed) checkTest(f *Target, key jen.Code) {
	found := k.bind(k.invoke(k.self, f, key), "ok")[0]
	k.checkPresence(f, key, found, k.present(key))
}

// keyFunc returns a function literal that takes a key, named as f names it.
func (k *keyed) keyFunc(f *Target, write func(key jen.Code)) jen.Code {
	var key jen.Code
	body := k.block(func() {
		key = jen.Id(k.nameFor(f.Params()[0], "key"))
		write(key)
	})
	return jen.Func().Params(jen.Add(key).Add(k.env.Type(k.Key))).Block(body...)
}

// writeOrderedQueries checks the ordered queries against the keys of the model.
func (k *keyed) writeOrderedQueries() {
	if k.Ordered == nil {
		return
	}
	q := &orderedTest{builder: k.builder, self: k.self, key: k.Key, size: k.Size}
	q.declareSortedKeys(jen.Qual("maps", "Keys").Call(k.model))
	q.writeQueries(k.Ordered)
	for _, f := range k.Ordered.ListMethods() {
		k.modeled[f] = true
	}
}

// writeSharedMethods models the methods that maps and sets share.
func (k *keyed) writeSharedMethods(tests []*Target, lookup jen.Code, model *types.Map) {
	for _, method := range k.Deletes {
		f := method.Target
		k.onEach(f, func(key jen.Code) {
			call := k.invoke(k.self, f, key)
			switch {
			case f.ReturnsError():
				k.returnOnFailure(k.attempt(f, call))
			case method.ReportsPresence:
				names := make([]string, len(f.Results))
				names[len(names)-1] = "ok"
				if slices.Contains(k.Persistent, f) {
					names[0] = "next"
				}
				results := k.bind(call, names...)
				if names[0] == "next" {
					k.emit(op(k.self, "=", results[0]))
				}
				k.checkPresence(f, key, results[len(names)-1], k.present(key))
			default:
				k.emitUpdate(f, call)
			}
			k.emit(k.builtin("delete", k.model, k.convertKey(key)))
			k.checkKey(lookup, key)
		})
	}
	for _, f := range tests {
		k.onEach(f, func(key jen.Code) { k.checkTest(f, key) })
	}
	for _, method := range k.SetMethods {
		k.writeSetMethod(method)
	}
	for _, update := range k.RangeUpdates {
		k.writeRangeUpdate(update)
	}
	k.writeOrderedQueries()
	k.onClear(k.env.Type(model).Values())
	if !k.Exact {
		if k.Size != nil {
			k.after(func() {
				k.claim(op(k.count(k.Size), "<=", k.length(k.model)), "%s counts only what was stored", k.Size.Object.Name())
			})
		}
		return
	}
	k.after(func() {
		k.checkCounts(k.Bounded)
		if lookup != nil {
			key := jen.Id(k.name("key"))
			k.emit(jen.For(jen.Add(key).Op(":=").Range().Add(k.model)).Block(jen.Add(lookup).Call(k.convert(key, k.ModelKey(), k.Key))))
		}
	})
}

// checkKey calls lookup, which compares one key with the model. That is nil for a set that has only ordered queries.
func (k *keyed) checkKey(lookup, key jen.Code) {
	if lookup != nil {
		k.emit(jen.Add(lookup).Call(key))
	}
}
