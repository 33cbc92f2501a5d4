package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
)

// addReopen tests that the observers of a file-backed type show the same after it has been closed and opened again.
func (c *planner) addReopen(m *Machine) {
	reopening := c.rules.FindReopening(m)
	if reopening == nil || c.hasSkipDirective(m.Object.Name(), "reopen", m.Contract) {
		return
	}
	d := c.start("reopen", reopening.Finding)
	if d == nil {
		return
	}
	self := jen.Id(d.name(m.Receiver))
	d.writeReopenStep(self, reopening)
	why := reopening.Constructor.Name() + " accepts the files that earlier calls have written."
	if len(reopening.Observers) > 0 {
		d.do("Persists", quoteNames(reopening.Observers...)...)
		why = reopening.Constructor.Name() + " continues with the files at its path, so reopening changes nothing that a " + m.Object.Name() + " shows."
	}
	d.checkQuarantine(m)
	d.without(append(d.listSkippedMethods(m, "reopen", "crash"), reopening.Excluded...))
	d.checkCalls(Test{Machine: m, Law: "reopen", Suffix: "Reopen", Why: why}, self)
}

// writeReopenStep lets the sequences close the receiver, which is in the variable self, and open it again.
func (d *builder) writeReopenStep(self jen.Code, r *infer.Reopening) {
	d.do("Reopen", append(append([]jen.Code{jen.Op("&").Add(self)}, quoteNames(r.Closers...)...), quoteNames(r.Constructor)...)...)
	if r.EncodesText {
		d.do("EncodesText")
	}
}

// checkQuarantine emits that no call takes a file of the receiver for corrupt, if the code has a way to.
func (d *builder) checkQuarantine(m *Machine) {
	if pattern, evidence := d.rules.FindQuarantine(m); pattern != "" {
		d.cite(evidence)
		d.do("After", jen.Func().Params().Values(jen.Id(d.t).Dot("NoFiles").Call(jen.Lit(pattern))))
	}
}

// followFiles makes the model of a file-backed sequence outlive its receiver, since no observer shows all elements.
func (x *container) followFiles() {
	x.checkQuarantine(x.Machine)
	_, isSkipped := x.Machine.Contract.Skips["reopen"]
	if r := x.rules.FindReopening(x.Machine); r != nil && r.Rejection == "" && x.Sequence != nil && !isSkipped {
		x.cite(r.Evidence[0])
		x.writeReopenStep(x.self, r)
	}
}

// receive is fetch for a method that returns a channel of the elements.
func (q *sequence) receive(a infer.Access, keepResult bool) (got jen.Code) {
	call := jen.Id(q.t).Dot("Receive").Call(q.invoke(q.self, a.Target))
	if !keepResult {
		q.emit(call)
		return nil
	}
	return q.let("got", call)
}

func quoteNames(funcs ...*Target) (names []jen.Code) {
	for _, f := range funcs {
		names = append(names, jen.Lit(f.Object.Name()))
	}
	return names
}
