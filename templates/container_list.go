package templates

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// writeListMethod applies the operation of method to the model. Indexes out of range are left to the crash test.
func (q *sequence) writeListMethod(method infer.ListMethod) {
	f, size := method.Target, q.length(q.model)
	element := func(index jen.Code) jen.Code { return jen.Add(q.model).Index(index) }
	update := func(function string, args ...jen.Code) {
		q.emit(op(q.model, "=", jen.Qual("slices", function).Call(args...)))
	}
	q.on(f, func(args []jen.Code) {
		call := q.env.Call(f, append([]jen.Code{q.self}, args...)...)
		requireIndex := func(index jen.Code, beyond string) {
			q.leaveIf(op(op(index, "<", jen.Lit(0)), "||", op(index, beyond, size)))
		}
		switch method.Operation {
		case infer.GetAt:
			requireIndex(args[0], ">=")
			q.checkElementAt(f, args[0])
		case infer.SetAt:
			requireIndex(args[0], ">=")
			q.emit(call, op(element(args[0]), "=", args[1]))
		case infer.InsertAt:
			beyond, elements := ">=", jen.Add(args[1])
			if method.AcceptsLength {
				beyond = ">"
			}
			if f.IsVariadic() {
				elements.Op("...")
			}
			requireIndex(args[0], beyond)
			if f.ReturnsError() {
				q.returnOnFailure(q.attempt(f, call))
			} else {
				q.emit(call)
			}
			update("Insert", q.model, args[0], elements)
		case infer.RemoveAt:
			requireIndex(args[0], ">=")
			if outputs := f.Outputs(); len(outputs) == 1 && types.Identical(outputs[0].Type(), q.Elem) && !gotype.IsBool(q.Elem) {
				q.checkElementAt(f, args[0])
			} else {
				q.emit(call)
			}
			update("Delete", q.model, args[0], op(args[0], "+", jen.Lit(1)))
		case infer.SwapAt:
			requireIndex(args[0], ">=")
			requireIndex(args[1], ">=")
			q.emit(call, op(jen.List(element(args[0]), element(args[1])), "=", jen.List(element(args[1]), element(args[0]))))
		case infer.Reverse:
			q.emit(call, jen.Qual("slices", "Reverse").Call(q.model))
		case infer.RotateLeft, infer.RotateRight:
			q.leaveIf(op(op(args[0], "<", jen.Lit(0)), "||", op(size, "==", jen.Lit(0))))
			q.emit(call)
			var split jen.Code = op(args[0], "%", size)
			if method.Operation == infer.RotateRight {
				split = op(size, "-", split)
			}
			split = q.let("split", split)
			update("Concat", jen.Add(q.model).Index(split, jen.Empty()), jen.Add(q.model).Index(jen.Empty(), split))
		case infer.AppendAll:
			q.emit(op(q.model, "=", q.builtin("append", q.model, jen.Add(args[0]).Op("..."))), call)
		}
	})
}

// checkElementAt calls f with index, and compares its result with the model.
func (q *sequence) checkElementAt(f *Target, index jen.Code) {
	got, status := q.try(f, q.invoke(q.self, f, index), "got")
	q.requireSuccess(status, f.Object.Name()+" accepts an index in range")
	q.agreeOn(f, got[0], jen.Add(q.model).Index(index))
}

// checkIndexes reads every element by its index, if a method does that.
func (q *sequence) checkIndexes() {
	for _, method := range q.ListMethods {
		if method.Operation == infer.GetAt {
			index := jen.Id(q.name("index"))
			q.emit(jen.For(jen.Add(index).Op(":=").Range().Add(q.model)).Block(q.block(func() { q.checkElementAt(method.Target, index) })...))
			return
		}
	}
}
