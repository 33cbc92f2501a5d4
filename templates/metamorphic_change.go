package templates

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// change turns the second call's arguments, so far a copy of the first's, into the follow-up.
func (u *followUp) change() {
	altered := u.second
	switch u.rel.Relation {
	case boundaries.Permute:
		u.permute()
	case boundaries.Add:
		u.adjust("+", 1, 100)
	case boundaries.Multiply:
		u.adjust("*", 2, 9)
	case boundaries.Invert:
		for _, i := range u.changed {
			v, t := u.second.inputs[i], u.f.Inputs[i].Type()
			if gotype.IsSigned(t) && gotype.BitSize(t) < 32 {
				u.assume(op(v, "!=", jen.Lit(-1<<(gotype.BitSize(t)-1))))
			}
			u.invert(v, t)
		}
	case boundaries.Include:
		u.insert(u.second)
	case boundaries.Exclude:
		// The list as drawn is what is left, so an element can be one that it still has.
		altered = u.first
		u.insert(u.first)
	}
	u.first.amount = u.second.amount
	for _, i := range u.changed {
		name := u.f.Inputs[i].Name()
		if u.rel.Relation == boundaries.Exclude {
			u.note("with_"+name, altered.inputs[i])
		} else {
			u.note("next_"+name, altered.inputs[i])
		}
	}
	u.assumeContract(u.f, altered.inputs)
}

func (u *followUp) permute() {
	var lists []jen.Code
	first, t := u.second.inputs[u.changed[0]], u.f.Inputs[u.changed[0]].Type()
	for _, i := range u.changed {
		lists = append(lists, u.second.inputs[i])
	}
	switch {
	case boundaries.Is[*types.Slice](t):
		for _, list := range lists {
			if list != first {
				u.assume(op(u.length(list), "==", u.length(first)))
			}
			u.unshare(list)
		}
		u.shuffle(lists...)
	case len(lists) == 1:
		u.asRunes(first, t, func(runes jen.Code) { u.shuffle(runes) })
	case len(lists) == 2:
		u.emit(jen.List(lists...).Op("=").List(lists[1], lists[0]))
	default:
		args := u.let("args", jen.Index().Add(u.env.Type(t)).Values(lists...))
		u.shuffle(args)
		for i, v := range lists {
			u.emit(op(v, "=", jen.Add(args).Index(jen.Lit(i))))
		}
	}
}

// unshare copies a slice, which another argument may share, before it is changed.
func (u *followUp) unshare(list jen.Code) {
	u.emit(op(list, "=", jen.Qual("slices", "Clone").Call(list)))
}

// shuffle puts the lists in one new order, from one seed.
func (u *followUp) shuffle(lists ...jen.Code) {
	var i, j jen.Code
	swaps := u.block(func() {
		i, j = jen.Id(u.name("i")), jen.Id(u.name("j"))
		for _, list := range lists {
			a, b := jen.Add(list).Index(i), jen.Add(list).Index(j)
			u.emit(jen.List(a, b).Op("=").List(b, a))
		}
	})
	order := u.let("order", jen.Qual("math/rand", "New").Call(jen.Qual("math/rand", "NewSource").Call(u.draw(types.Typ[types.Int64]))))
	u.emit(jen.Add(order).Dot("Shuffle").Call(u.length(lists[0]), jen.Func().Params(jen.List(i, j).Add(u.env.Type(gotype.Int))).Block(swaps...)))
}

func (u *followUp) asRunes(text jen.Code, t types.Type, write func(runes jen.Code)) {
	runes := u.let("runes", u.env.Type(types.NewSlice(types.Universe.Lookup("rune").Type())).Call(text))
	write(runes)
	u.emit(op(text, "=", u.env.Type(t).Call(runes)))
}

// update applies write to a number, or to each number of a slice.
func (u *followUp) update(v jen.Code, t types.Type, write func(x jen.Code)) {
	if !boundaries.Is[*types.Slice](t) {
		write(v)
		return
	}
	u.unshare(v)
	var i jen.Code
	body := u.block(func() {
		i = jen.Id(u.name("i"))
		write(jen.Add(v).Index(i))
	})
	u.emit(jen.For(jen.Add(i).Op(":=").Range().Add(v)).Block(body...))
}

// stated declares k as the directive gives it.
func (u *followUp) stated(t types.Type) jen.Code {
	k := jen.Id(u.name("k"))
	u.emit(jen.Var().Add(k).Add(u.env.Type(t)).Op("=").Add(u.render(*u.rel.By, u.first, u.first)))
	return k
}

// adjust adds k to the changed inputs, or multiplies them by it.
func (u *followUp) adjust(operator string, least, most int) {
	t := gotype.Scalar(u.f.Inputs[u.changed[0]].Type())
	var k jen.Code
	if u.rel.By != nil {
		k = u.stated(t)
	} else {
		// A whole amount keeps equal floats equal and adds little rounding of its own.
		k = u.let("k", u.convert(u.env.Prop("Between").Call(u.source(), jen.Lit(least), jen.Lit(most)), gotype.Int, t))
	}
	u.note("k", k)
	u.second.amount = k
	float := func(v jen.Code) jen.Code { return u.convert(v, t, types.Typ[types.Float64]) }
	for _, i := range u.changed {
		u.update(u.second.inputs[i], u.f.Inputs[i].Type(), func(x jen.Code) {
			if gotype.IsInteger(t) && (gotype.BitSize(t) < 32 || u.rel.By != nil) {
				u.assume(op(float(op(x, operator, k)), "==", op(float(x), operator, float(k))))
			}
			u.emit(op(x, operator+"=", k))
		})
	}
}

// invert negates numbers and booleans, alone or in a slice, and reverses other lists.
func (u *followUp) invert(v jen.Code, t types.Type) {
	elem, operator := gotype.Scalar(t), "-"
	switch {
	case gotype.IsString(t):
		u.asRunes(v, t, func(runes jen.Code) { u.emit(jen.Qual("slices", "Reverse").Call(runes)) })
		return
	case boundaries.IsBasic(elem, types.IsBoolean):
		operator = "!"
	case boundaries.Is[*types.Slice](t) && (!gotype.IsNumber(elem) || gotype.IsUnsigned(elem)):
		u.unshare(v)
		u.emit(jen.Qual("slices", "Reverse").Call(v))
		return
	case gotype.IsUnsigned(t):
		operator = "^"
	}
	u.update(v, t, func(x jen.Code) { u.emit(op(x, "= "+operator, x)) })
}

// insert puts one more element, k, somewhere in the changed list of one call.
func (u *followUp) insert(into binding) {
	list, t := into.inputs[u.changed[0]], u.f.Inputs[u.changed[0]].Type()
	if u.rel.Claim == nil && u.rel.By == nil {
		// The result for no elements is mostly a convention, which follows no rule.
		u.assume(u.length(list).Op(">").Lit(0))
	}
	var k jen.Code
	switch {
	case u.rel.By != nil:
		k = u.stated(gotype.Scalar(t))
	case u.rel.Outcome == boundaries.Unchanged:
		k = u.let("k", jen.Add(list).Index(u.env.Prop("Index").Call(u.source(), u.length(list))))
	default:
		k = u.let("k", u.draw(gotype.Scalar(t)))
		u.restrict(k, gotype.Scalar(t), u.moderate(t), u.limitIntegers(t))
	}
	u.note("k", k)
	u.second.amount = k
	at := u.let("at", u.env.Prop("Index").Call(u.source(), u.length(list).Op("+").Lit(1)))
	u.emit(op(list, "=", jen.Qual("slices", "Insert").Call(jen.Qual("slices", "Clone").Call(list), at, k)))
}
