package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"
)

// addConcurrent tests calls from several goroutines on m's type, if that is safe for concurrent use.
func (c *planner) addConcurrent(m *Machine) {
	found := c.rules.FindConcurrency(m)
	if found == nil || c.hasSkipDirective(m.Object.Name(), "concurrent", m.Contract) {
		return
	}
	d := c.start("concurrent", found.Finding)
	if d == nil {
		return
	}
	options := []jen.Code{d.env.Prop("Concurrent").Call()}
	addOption := func(option string, methods []*Target) {
		var names []jen.Code
		for _, f := range m.Methods {
			if slices.Contains(methods, f) {
				names = append(names, jen.Lit(f.Object.Name()))
			}
		}
		if len(names) > 0 {
			options = append(options, jen.Line().Add(d.env.Prop(option)).Call(names...))
		}
	}
	addOption("Sequential", slices.Concat(found.Sequential, c.listSkippedMethods(m, "concurrent")))
	addOption("NonAtomic", found.NonAtomic)
	addOption("Preemptible", found.Preemptible)
	addOption("Timed", found.Timed)
	d.checkCalls(Test{
		Machine: m, Law: "concurrent", Suffix: "Concurrent",
		Why: m.Object.Name() + " " + found.Reason + ", so overlapping calls act like some sequence of them.",
	}, nil, options...)
}
