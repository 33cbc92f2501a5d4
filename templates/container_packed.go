package templates

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
)

// writeRetentionModel tests only that every accepted element comes out again, so that a wrong order does not hide a lost element.
func (q *sequence) writeRetentionModel() string {
	text := types.Typ[types.String]
	q.declareModel(types.NewMap(text, gotype.Int))
	entry := func(element jen.Code) *jen.Statement { return jen.Add(q.model).Index(q.convert(element, q.Elem, text)) }
	for _, a := range q.Adds {
		q.onEach(a.Target, func(element jen.Code) {
			call := q.invoke(q.self, a.Target, element)
			if a.ReportsRejection() {
				q.leaveIf(q.callAdd(a, call).failed())
			} else {
				q.emit(call)
			}
			q.emit(entry(element).Op("++"))
		})
	}
	size := q.count(q.Size)
	for _, a := range q.Removes {
		q.on(a.Target, func([]jen.Code) {
			q.leaveIf(op(size, "==", jen.Lit(0)))
			got, status := q.try(a.Target, q.invoke(q.self, a.Target), "got")
			q.requireSuccess(status, a.Object.Name()+" returns an element")
			q.emit(jen.If(entry(got[0]).Op("--"), op(entry(got[0]), "<=", jen.Lit(0))).Block(q.builtin("delete", q.model, q.convert(got[0], q.Elem, text))))
		})
	}
	q.onClear(jen.Map(jen.String()).Int().Values())
	q.after(func() { q.claim(op(q.length(q.model), "<=", size), "no element is lost") })
	q.drain(size)
	return " packs its elements into an array of bytes, and returns each that it has accepted."
}
