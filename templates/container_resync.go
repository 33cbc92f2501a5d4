package templates

import (
	"github.com/dave/jennifer/jen"
)

// canResynchronize reports whether an observer lists what the model holds.
func (x *container) canResynchronize() bool {
	return x.Contents != nil || x.Bytes != nil && x.Bytes.Bytes != nil
}

// startsFromListing reports whether the model starts with the contents that the constructor gave the receiver.
func (x *container) startsFromListing() bool {
	return x.MayStartFilled && x.canResynchronize() && !x.TrustsConstructor
}

// writeResynchronization rebuilds the model after each method that it cannot follow, and at the start.
func (x *container) writeResynchronization() {
	if len(x.Resynchronized) == 0 && !x.startsFilled {
		return
	}
	resynchronize := jen.Add(x.let("resynchronize", jen.Func().Params().Block(x.block(x.rebuildModel)...))).Call()
	if x.startsFilled {
		x.emit(resynchronize)
	}
	for _, f := range x.Resynchronized {
		x.on(f, func(args []jen.Code) {
			x.emit(x.source().Dot("MayPanic").Call(jen.Lit("")).Comment("the crash test reports that"))
			x.emit(discardResults(f, x.env.Call(f, append([]jen.Code{x.self}, args...)...)), resynchronize)
		})
	}
}

func (x *container) rebuildModel() {
	if x.Bytes != nil {
		x.emit(op(x.model, "=", jen.Qual("slices", "Clone").Call(x.invoke(x.self, x.Bytes.Bytes))))
		return
	}
	if x.Size != nil {
		x.do("Assume", x.canObserve(x.count(x.Size)))
	}
	listed := x.listColumn(x.self, x.Contents, x.Contents.KeyColumn)
	if x.Sequence != nil {
		x.emit(op(x.model, "=", jen.Qual("slices", "Clone").Call(listed)))
		return
	}
	x.emit(x.builtin("clear", x.model))
	x.each(listed, "key", func(key jen.Code) {
		entry := x.selectEntry(key)
		if x.Keyed.Value == nil {
			x.emit(entry.Op("=").Struct().Values())
			return
		}
		get := x.Keyed.Gets[0]
		targets := []jen.Code{entry}
		if len(get.Results) > 1 {
			targets = append(targets, jen.Id("_"))
		}
		x.emit(op(jen.List(targets...), "=", x.invoke(x.self, get, key)))
	})
}
