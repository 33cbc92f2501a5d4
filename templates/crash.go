package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// addCrashTests adds a test against panics and hangs for whatever no other test runs in full.
func (c *planner) addCrashTests() {
	targets, machines := map[*Target]bool{}, map[*Machine]bool{}
	for _, test := range c.tests {
		if test.Subsumes {
			targets[test.Target], machines[test.Machine] = true, true
		}
	}
	for _, f := range c.env.Targets() {
		// A sequence does not read a reader that it gets, so lazy results need a test of their own.
		lazy := slices.ContainsFunc(f.Results, gotype.IsLazy)
		// Only this test gives the results of a parser to the search.
		canReadResults := !f.SideEffects.Spawns && !slices.ContainsFunc(f.Results, func(v *types.Var) bool { return boundaries.HoldsLock(v.Type()) })
		takesFeedback := len(infer.FindParsedInputs(f, nil)) > 0 && len(f.Results) > 0 && canReadResults
		if targets[f] && !takesFeedback || c.rules.MachineOf(f) != nil && !lazy || c.isSkipped("crash", f.Func) {
			continue
		}
		d := c.newBuilder()
		if call := c.env.Call(f, d.inputs(f)...); lazy {
			d.do("Consume", call)
		} else if takesFeedback {
			d.do("Feedback", call)
		} else {
			d.emit(discardResults(f, call))
		}
		test := Test{Target: f, Law: "crash", Why: f.Name() + " must not crash or hang."}
		if !lazy && (canReadResults || len(f.Results) == 0) {
			test.Call = new(Call)
		}
		d.check(test)
	}
	for _, m := range c.env.Machines() {
		if machines[m] || c.hasSkipDirective(m.Object.Name(), "crash", m.Contract) {
			continue
		}
		d := c.newBuilder()
		receiver := jen.Id(d.name(m.Receiver))
		d.without(slices.Concat(d.listNodeSetters(m), c.listSkippedMethods(m, "crash")))
		d.allowReload(m)
		d.checkCalls(Test{Machine: m, Law: "crash", Why: "No sequence of calls on " + m.Object.Name() + " may crash or hang."}, receiver)
	}
}

// listNodeSetters returns the methods of m that would let a drawn node break its structure.
func (d *builder) listNodeSetters(m *Machine) []*Target {
	setters, evidence := d.rules.FindNodeSetters(m)
	d.cite(evidence)
	return setters
}

// listSkippedMethods returns the methods of m that a directive exempts from one of the laws.
func (c *planner) listSkippedMethods(m *Machine, laws ...string) []*Target {
	return slices.DeleteFunc(slices.Clone(m.Methods), func(f *Target) bool {
		return !slices.ContainsFunc(laws, func(law string) bool { return c.hasSkipDirective(f.Name(), law, f.Contract) })
	})
}
