package templates

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// maxShift keeps a shifted member from overflowing, and a bit set from using much memory.
const maxShift = 1 << 12

// writeSetMethod applies the operation of method to the model, or to a copy with which its result is compared.
func (k *keyed) writeSetMethod(method infer.SetMethod) {
	f := method.Target
	k.on(f, func(args []jen.Code) {
		operand, members := args[0], k.model
		if method.ReturnsSet || method.Operation == infer.Intersection || method.Operation >= infer.ShiftUp {
			k.leaveIfLarge(k.length(k.model))
		}
		if method.Operation <= infer.SymmetricDifference {
			operand = k.listOperand(operand, f.Params()[0].Type())
		}
		if method.Operation >= infer.ShiftUp {
			k.leaveIf(k.builtin("uint64", operand).Op(">").Lit(maxShift))
		}
		if method.ReturnsSet {
			members = k.let("want", jen.Qual("maps", "Clone").Call(k.model))
		}
		k.applySetOperation(method, members, operand)
		call := k.env.Call(f, k.self, args[0])
		if !method.ReturnsSet {
			k.emit(call)
			if k.Size != nil {
				k.do("Agree", jen.Lit(k.Size.Object.Name()+" after "+f.Object.Name()), k.count(k.Size), k.length(k.model))
			}
			return
		}
		listed := k.listColumn(k.let("result", call), k.Contents, k.Contents.KeyColumn)
		k.do("AgreeUnordered", jen.Lit(f.Object.Name()), listed, collectKeys(members))
	})
}

// listOperand returns the members of another set, which has the type t. It leaves if that is nil, large, or of another implementation.
func (k *keyed) listOperand(other jen.Code, t types.Type) jen.Code {
	if types.IsInterface(t) {
		asserted := k.bind(jen.Add(other).Assert(k.env.Type(k.Machine.Type)), "sameType", "ok")
		k.leaveIf(jen.Op("!").Add(asserted[1]))
		other = asserted[0]
	} else if boundaries.IsPointer(t) {
		k.leaveIf(op(other, "==", jen.Nil()))
	}
	if k.Size != nil {
		k.leaveIfLarge(k.countWith(other, k.Size))
	}
	return k.let("operand", k.listColumn(other, k.Contents, k.Contents.KeyColumn))
}

func (k *keyed) applySetOperation(method infer.SetMethod, members, operand jen.Code) {
	add := func(set, key jen.Code) { k.emit(jen.Add(set).Index(key).Op("=").Struct().Values()) }
	remove := func(key jen.Code) { k.emit(k.builtin("delete", members, key)) }
	contains := func(key jen.Code) jen.Code { return k.bind(jen.Add(members).Index(key), "", "present")[1] }
	toggle := func(key jen.Code) {
		present := contains(key)
		k.emit(jen.If(present).Block(k.block(func() { remove(key) })...).Else().Block(k.block(func() { add(members, key) })...))
	}
	// rebuild replaces the members by those that write adds for each key of list.
	rebuild := func(name string, list jen.Code, write func(set, key jen.Code)) {
		set := k.let(name, jen.Map(k.env.Type(k.Key)).Struct().Values())
		k.each(list, "key", func(key jen.Code) { write(set, key) })
		k.emit(op(members, "=", set))
	}
	switch method.Operation {
	case infer.Union, infer.AddAll:
		k.each(operand, "key", func(key jen.Code) { add(members, key) })
	case infer.Difference, infer.RemoveAll:
		k.each(operand, "key", remove)
	case infer.SymmetricDifference:
		k.each(operand, "key", toggle)
	case infer.Toggle:
		toggle(operand)
	case infer.Intersection:
		rebuild("common", operand, func(set, key jen.Code) { k.when(contains(key), func() { add(set, key) }) })
	case infer.ShiftUp, infer.ShiftDown:
		distance := k.convert(operand, method.Params()[0].Type(), k.Key)
		rebuild("shifted", collectKeys(members), func(set, key jen.Code) {
			if method.Operation == infer.ShiftUp {
				add(set, op(key, "+", distance))
			} else {
				k.when(op(key, ">=", distance), func() { add(set, op(key, "-", distance)) })
			}
		})
	}
}

// collectKeys returns the keys of a map as a slice.
func collectKeys(model jen.Code) jen.Code {
	return jen.Qual("slices", "Collect").Call(jen.Qual("maps", "Keys").Call(model))
}
