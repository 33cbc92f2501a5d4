package templates

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
)

// writeByteFIFO writes the model of a buffer of bytes, and says why it fits.
func (x *container) writeByteFIFO() string {
	fifo, size := x.Bytes, x.length(x.model)
	x.declareModel(types.NewSlice(types.Typ[types.Byte]))
	dropOldest := func() {
		x.emit(op(x.model, "=", jen.Add(x.model).Index(x.builtin("max", op(size, "-", x.count(x.Size)), jen.Lit(0)), jen.Empty())))
	}
	store := func(data jen.Code) {
		x.emit(op(x.model, "=", x.builtin("append", x.model, data)))
		if fifo.Overwrites {
			dropOldest()
		}
	}
	leaveIfBlocked := func(condition jen.Code) {
		if fifo.Blocks {
			x.leaveIf(condition)
		}
	}
	leaveIfNoRoom := func(count jen.Code) {
		if x.Capacity != nil {
			leaveIfBlocked(op(op(size, "+", count), ">", x.count(x.Capacity)))
		}
	}
	for _, f := range fifo.Writes {
		x.on(f, func(args []jen.Code) {
			leaveIfNoRoom(x.length(args[0]))
			count := x.bind(x.invoke(x.self, f, args[0]), "n", "")[0]
			store(jen.Add(args[0]).Index(jen.Empty(), count).Op("..."))
		})
	}
	if f := fifo.WriteByte; f != nil {
		x.on(f, func(args []jen.Code) {
			leaveIfNoRoom(jen.Lit(1))
			x.when(statusOf(f, x.invoke(x.self, f, args[0])).passed(), func() { store(args[0]) })
		})
	}
	x.on(fifo.Read, func(args []jen.Code) {
		leaveIfBlocked(op(size, "==", jen.Lit(0)))
		count := x.bind(x.invoke(x.self, fifo.Read, args[0]), "n", "")[0]
		// A buffer may refuse a read that it cannot fill.
		mayReadNothing := op(op(x.length(args[0]), "==", jen.Lit(0)), "||", op(x.length(args[0]), ">", size))
		x.claim(op(op(count, ">", jen.Lit(0)), "||", mayReadNothing), "Read returns some of the unread bytes")
		x.agreeOn(fifo.Read, jen.Add(args[0]).Index(jen.Empty(), count), jen.Add(x.model).Index(jen.Empty(), x.builtin("min", count, size)))
		x.emit(op(x.model, "=", jen.Add(x.model).Index(count, jen.Empty())))
	})
	if f := fifo.ReadByte; f != nil {
		x.on(f, func([]jen.Code) {
			leaveIfBlocked(op(size, "==", jen.Lit(0)))
			got, status := x.try(f, x.invoke(x.self, f), "got")
			x.agreeOn(f, status.passed(), op(size, ">", jen.Lit(0)))
			x.returnOnFailure(status)
			x.agreeOn(f, got[0], jen.Add(x.model).Index(jen.Lit(0)))
			x.emit(op(x.model, "=", jen.Add(x.model).Index(jen.Lit(1), jen.Empty())))
		})
	}
	// Counts out of range are left to the crash test.
	requireCount := func(f *Target, arg jen.Code) {
		count := x.convert(arg, f.Params()[0].Type(), gotype.Int)
		x.leaveIf(op(op(count, "<", jen.Lit(0)), "||", op(count, ">", size)))
	}
	for _, f := range fifo.Discards {
		x.on(f, func(args []jen.Code) {
			requireCount(f, args[0])
			x.emit(discardResults(f, x.invoke(x.self, f, args[0])))
			dropOldest()
		})
	}
	if f := fifo.Peek; f != nil {
		x.on(f, func(args []jen.Code) {
			requireCount(f, args[0])
			got, status := x.try(f, x.invoke(x.self, f, args[0]), "got")
			x.returnOnFailure(status)
			x.agreeOn(f, got[0], jen.Add(x.model).Index(jen.Empty(), x.builtin("min", x.length(got[0]), size)))
		})
	}
	x.onClear(jen.Nil())
	x.after(func() {
		x.checkCounts(x.IsFull != nil)
		if fifo.Bytes != nil {
			x.agreeOn(fifo.Bytes, x.invoke(x.self, fifo.Bytes), x.model)
		}
	})
	return " is described as a buffer, so Read returns the bytes that Write has accepted, in order."
}
