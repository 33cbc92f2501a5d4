package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
)

// addInvariants tests that each self-check of m's type passes after every call.
func (c *planner) addInvariants(m *Machine) {
	for _, invariant := range c.rules.FindInvariants(m) {
		if c.hasSkipDirective(m.Object.Name(), "invariant", m.Contract) {
			return
		}
		if d := c.start("invariant", invariant.Finding, invariant.Check); d != nil {
			d.checkInvariant(m, invariant)
		}
	}
}

func (d *builder) checkInvariant(m *Machine, invariant *infer.Invariant) {
	check := invariant.Check
	self := jen.Id(d.name(m.Receiver))
	call := d.env.Call(check, d.pass(self, m.Type, check, 0))
	var v status
	if len(check.Results) > 0 {
		v = statusOf(check, call)
	}
	if invariant.MayStartInvalid {
		d.returnOnFailure(v)
	}
	skipped := d.listSkippedMethods(m, "invariant")
	d.without(slices.DeleteFunc(slices.Clone(m.Methods), func(f *Target) bool {
		return !slices.Contains(skipped, f) && !slices.Contains(invariant.Excluded, f)
	}))
	d.after(func() {
		if v.value == nil {
			d.emit(call)
		}
		d.requireSuccess(v, check.Object.Name()+" holds")
	})
	d.checkCalls(Test{
		Machine: m, Law: "invariant", Suffix: "Invariant", Subsumes: !d.discards,
		Why: check.Object.Name() + " checks the state of a " + m.Object.Name() + ", so it passes after every call.",
	}, self)
}
