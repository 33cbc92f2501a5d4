package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// A sequence is the test of a queue, a stack or a deque.
type sequence struct {
	*container
	*infer.SequenceModel
}

// orderDescriptions complete the comment of a test, after the name of the type.
var orderDescriptions = map[infer.SequenceKind]string{
	infer.Queue: " is described as a queue, so the oldest element leaves first.",
	infer.Stack: " is described as a stack, so the newest element leaves first.",
	infer.List:  " adds elements and reads them by index, so it acts like a slice.",
	infer.Deque: " names the ends at which it adds and removes, so it acts like a slice.",
}

// writeModel writes the model, and says why it fits.
func (q *sequence) writeModel() string {
	if q.Kind == infer.Unordered {
		q.writeCountingModel()
		return " states no order that could be checked, but it invents nothing, and " + q.Size.Object.Name() + " is what a drain yields."
	}
	q.writeSliceModel()
	return orderDescriptions[q.Kind]
}

// writeSliceModel keeps the elements in a slice.
func (q *sequence) writeSliceModel() {
	q.declareModel(types.NewSlice(q.Elem))
	n := q.length(q.model)
	for _, a := range q.Adds {
		if q.appendsAll(a) {
			q.writeListMethod(infer.ListMethod{Target: a.Target, Operation: infer.AppendAll})
			continue
		}
		q.onEach(a.Target, func(elem jen.Code) {
			if a.NeedsRoom {
				q.leaveIf(op(n, ">=", q.count(q.Capacity)))
			}
			call := q.invoke(q.self, a.Target, elem)
			if a.ReportsRejection() && (a.ReturnsError() || !q.Overwrites) {
				q.when(q.callAdd(a, call).failed(), func() {
					if a.RejectsOnlyWhenFull {
						q.claim(op(n, ">=", q.count(q.Capacity)), "%s refuses only when full", a.Object.Name())
					}
					q.emit(q.leave)
				})
			} else {
				q.emit(call)
			}
			if a.End == infer.Front {
				q.emit(op(q.model, "=", jen.Qual("slices", "Insert").Call(q.model, jen.Lit(0), elem)))
			} else {
				q.emit(op(q.model, "=", q.builtin("append", q.model, elem)))
			}
			if q.Overwrites {
				lost := op(n, ">", q.count(q.Size))
				if q.Capacity != nil {
					lost = op(n, ">", q.count(q.Capacity))
				}
				q.when(lost, func() { q.emit(op(q.model, "=", jen.Add(q.model).Index(jen.Lit(1), jen.Empty()))) })
			}
		})
	}
	last := op(n, "-", jen.Lit(1))
	look := func(a infer.Access, removes bool) {
		q.on(a.Target, func([]jen.Code) {
			at, rest := jen.Lit(0), jen.Index(jen.Lit(1), jen.Empty())
			if a.End == infer.Back {
				at, rest = last, jen.Index(jen.Empty(), last)
			}
			// If removal returns nothing, a drain must look at each element first.
			if i := slices.IndexFunc(q.Peeks, func(p infer.Access) bool { return p.End == a.End }); i >= 0 && len(a.Outputs()) == 0 {
				q.when(op(n, ">", jen.Lit(0)), func() {
					names := make([]string, len(q.Peeks[i].Results))
					names[0] = "got"
					q.do("Equal", q.bind(q.invoke(q.self, q.Peeks[i].Target), names...)[0], jen.Add(q.model).Index(at))
				})
			}
			got := q.fetch(a, op(n, "==", jen.Lit(0)), op(n, ">", jen.Lit(0)), true)
			if got != nil {
				q.do("Equal", got, jen.Add(q.model).Index(at))
			}
			if removes {
				q.emit(op(q.model, "=", jen.Add(q.model).Add(rest)))
			}
		})
	}
	for _, a := range q.Removes {
		look(a, true)
	}
	for _, a := range q.Peeks {
		look(a, false)
	}
	for _, method := range q.ListMethods {
		q.writeListMethod(method)
	}
	q.onClear(jen.Nil())
	bounded := q.Overwrites || slices.ContainsFunc(q.Adds, infer.Access.ReportsRejection)
	q.after(func() {
		q.checkCounts(bounded)
		checks := q.block(func() {
			q.checkIndexes()
			if q.Contents != nil {
				q.do("Agree", jen.Lit(describeListing(q.Contents)), q.listColumn(q.self, q.Contents, q.Contents.KeyColumn), q.model)
			}
		})
		if len(checks) > 0 {
			q.emit(jen.If(q.canObserve(n)).Block(checks...))
		}
	})
	if len(q.Removes) > 0 {
		q.drain(n)
	}
}

// appendsAll reports whether a takes several elements, whose order is then beyond doubt, and has room for them all.
func (q *sequence) appendsAll(a infer.Access) bool {
	return a.IsVariadic() && a.End == infer.Back && q.Kind != infer.Stack && len(a.Results) == 0 && !a.NeedsRoom && !q.Overwrites
}

// callAdd returns the status of call, by which a reports a rejection.
func (q *sequence) callAdd(a infer.Access, call jen.Code) status {
	if len(a.Results) == 1 {
		return statusOf(a.Target, call)
	}
	return q.attempt(a.Target, call)
}

// drain ends each sequence of calls by removing the elements that are left.
func (q *sequence) drain(left jen.Code) {
	q.do("Drain", jen.Lit(q.Removes[0].Object.Name()), jen.Func().Params().Add(q.env.Type(gotype.Int)).Values(jen.Return(left)))
}

// fetch calls a method that removes or shows an element, and leaves if there is none.
func (q *sequence) fetch(a infer.Access, isEmpty, hasSome jen.Code, keepResult bool) (got jen.Code) {
	if a.NeedsElement {
		q.leaveIf(isEmpty)
	}
	if a.IsChannel {
		return q.receive(a, keepResult)
	}
	names := make([]string, len(a.Outputs()))
	if len(names) > 0 && keepResult {
		names[0] = "got"
	}
	results, v := q.try(a.Target, q.invoke(q.self, a.Target), names...)
	switch {
	case v.value != nil:
		q.do("Equal", v.passed(), hasSome)
		q.returnOnFailure(v)
	case !a.NeedsElement:
		q.leaveIf(isEmpty)
	}
	if len(names) == 0 || !keepResult {
		return nil
	}
	return results[0]
}

// writeCountingModel tests what holds in any order: nothing comes out that did not go in, and Len is what a drain yields.
func (q *sequence) writeCountingModel() {
	if q.Countable {
		q.declareModel(types.NewMap(q.Elem, gotype.Int))
	}
	for _, a := range q.Adds {
		q.modeled[a.Target] = true
		if !q.Countable {
			continue
		}
		q.onEach(a.Target, func(elem jen.Code) {
			call := q.invoke(q.self, a.Target, elem)
			if q.Lossless && !a.ReportsRejection() {
				before := q.let("before", q.count(q.Size))
				q.emit(call)
				q.do("Equal", q.count(q.Size), op(before, "+", jen.Lit(1)))
			} else {
				q.emit(call)
			}
			q.emit(jen.Add(q.model).Index(elem).Op("++"))
		})
	}
	for _, a := range q.Removes {
		q.on(a.Target, func([]jen.Code) {
			before := q.let("before", q.count(q.Size))
			got := q.fetch(a, op(before, "==", jen.Lit(0)), op(before, ">", jen.Lit(0)), q.Countable)
			q.do("Equal", q.count(q.Size), op(before, "-", jen.Lit(1)))
			if got != nil {
				q.when(jen.Add(q.model).Index(got).Op("==").Lit(0), func() {
					q.do("Fatalf", jen.Lit(a.Object.Name()+" returned %v more often than it was added"), got)
				})
				q.emit(jen.Add(q.model).Index(got).Op("--"))
			}
		})
	}
	q.drain(q.count(q.Size))
}
