package templates

import (
	"go/token"
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// maxRangeLength bounds the keys that one call adds to the model.
const maxRangeLength = 1000

// writeRangeUpdate applies a method such as RemoveRange to the model. The checks after the call compare the outcome.
func (k *keyed) writeRangeUpdate(update infer.RangeUpdate) {
	f := update.Target
	k.on(f, func(args []jen.Code) {
		call := k.invoke(k.self, f, args...)
		switch {
		case update.IsPrefix:
			k.leaveIf(op(k.length(args[0]), "==", jen.Lit(0))) // it may stand for no key or for all
			k.emitUpdate(f, call)
			k.deleteKeysWhere(func(key jen.Code) jen.Code {
				return jen.Qual("strings", "HasPrefix").Call(k.convert(key, k.ModelKey(), types.Typ[types.String]), k.convert(args[0], k.Key, types.Typ[types.String]))
			})
		case update.Adds:
			k.addRange(update, call, args[0], args[1])
		default:
			k.removeRange(update, call, args[0], args[1])
		}
	})
}

func (k *keyed) deleteKeysWhere(condition func(key jen.Code) jen.Code) {
	key := jen.Id(k.name("key"))
	deletion := jen.If(condition(key)).Block(k.builtin("delete", k.model, key))
	k.emit(jen.For(jen.Add(key).Op(":=").Range().Add(k.model)).Block(deletion))
}

func (k *keyed) removeRange(update infer.RangeUpdate, call, low, high jen.Code) {
	k.leaveIf(op(low, ">=", high)) // an empty or inverted range may be an error
	k.emitUpdate(update.Target, call)
	k.deleteKeysWhere(func(key jen.Code) jen.Code {
		bound := k.convert(key, k.Key, update.Params()[0].Type())
		condition := op(op(low, "<=", bound), "&&", op(bound, update.UpperBound.Relation.String(), high))
		if update.UpperBound.MayInclude {
			condition.Op("||").Add(bound).Op("==").Add(high).Op("&& !").Add(k.invoke(k.self, k.MembershipTests[0], key))
		}
		return condition
	})
}

func (k *keyed) addRange(update infer.RangeUpdate, call, low, high jen.Code) {
	boundType := update.Params()[0].Type()
	isUnsuitable := op(op(low, ">=", high), "||", op(op(high, "-", low), ">", jen.Lit(maxRangeLength)))
	if gotype.IsSigned(boundType) {
		isUnsuitable.Op("||").Add(low).Op("<").Lit(0)
	}
	if gotype.BitSize(boundType) > gotype.BitSize(k.Key) {
		isUnsuitable.Op("||").Add(k.env.Type(boundType).Call(k.env.Type(k.Key).Call(high))).Op("!=").Add(high)
	}
	k.leaveIf(isUnsuitable)
	k.emitUpdate(update.Target, call)
	store := func(bound jen.Code) jen.Code {
		return k.selectEntry(k.convert(bound, boundType, k.Key)).Op("=").Struct().Values()
	}
	key := jen.Id(k.name("key"))
	k.emit(jen.For(op(key, ":=", low), op(key, "<", high), jen.Add(key).Op("++")).Block(store(key)))
	if update.UpperBound.MayInclude {
		k.emit(jen.If(k.invoke(k.self, k.MembershipTests[0], k.convert(high, boundType, k.Key))).Block(store(high)))
	} else if update.UpperBound.Relation == token.LEQ {
		k.emit(store(high))
	}
}
