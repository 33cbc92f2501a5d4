package templates

import (
	"github.com/dave/jennifer/jen"
)

// addClone tests that no call on a value changes a copy that was made before it.
func (c *planner) addClone(m *Machine) {
	clone := c.rules.FindClone(m)
	if clone == nil {
		return
	}
	d := c.start("independence", clone.Finding, clone.Method)
	if d == nil {
		return
	}
	self, f := jen.Id(d.name(m.Receiver)), clone.Method
	d.do("Focus")
	check := d.let("checkCopy", jen.Func().Params().Block())
	d.replaceMethod(f, func([]jen.Code) {
		copied := d.let("copied", d.invoke(self, f))
		if clone.IsComparable {
			d.equalBy(clone.Comparer, d.convert(copied, f.Results[0].Type(), m.Type), self, m.Type)
		}
		contents := d.convert(copied, f.Results[0].Type(), m.Type)
		if len(clone.Observers) > 0 {
			var results []jen.Code
			for _, observer := range clone.Observers {
				results = append(results, d.observe(copied, observer))
			}
			contents = jen.Index().Any().Values(results...)
		}
		before := d.let("before", d.snapshot(contents))
		d.emit(op(check, "=", jen.Func().Params().Block(d.block(func() { d.do("Equal", contents, before) })...)))
	})
	d.after(func() { d.emit(jen.Add(check).Call()) })
	d.without(d.listSkippedMethods(m, "independence", "crash"))
	why := f.Name() + " returns a copy, which later calls on the original do not change."
	d.checkCalls(Test{Machine: m, Law: "independence", Suffix: "Independence", Why: why}, self)
}
