package templates

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A MonitorCheck is the check of one directive on the inputs of a real call.
type MonitorCheck struct {
	// Setup and then Body are the statements of a function of Local("t"), a *prop.T, and Local("in"), the struct of the inputs.
	// Setup discards the inputs that break a precondition.
	Setup, Body []jen.Code
	// Rejection says why there is no check, or is "".
	Rejection string
}

// A capturingEnv keeps the property of the test that a template writes.
type capturingEnv struct {
	Env
	property []jen.Code
}

func (e *capturingEnv) PlaceTest(_ *Test, code []jen.Code) Placement {
	e.property = code
	return Placement{}
}

func (e *capturingEnv) CompileFailure(Test) string { return "" }

// ResultField names the field for a result in the struct of a recorded call's outputs.
func ResultField(index int) string { return fmt.Sprint("_result", index) }

// WriteMonitorCheck writes the check of the only ensure, reference or metamorphic directive of f. If outputs is nil, the check
// calls f. Otherwise that is the code for a struct of the inputs and results as the real call left them, and the directive is an ensure.
func WriteMonitorCheck(env Env, f *Target, outputs jen.Code) MonitorCheck {
	captured := &capturingEnv{Env: env}
	c := &planner{env: captured, pkg: env.Package(), rules: infer.NewPackage(env), suffixes: map[string]map[string]int{}}
	// A generator keeps the contract of f. A real caller may not.
	setup := c.newBuilder()
	setup.assumeContract(f, setup.inputs(f))
	switch contract := f.Contract; {
	case outputs != nil:
		c.addRecordedEnsure(f, outputs)
	case contract.Reference != nil:
		r := c.rules.FindReferences(f)[0]
		if d := c.start("reference", r.Finding, f); d != nil {
			d.checkReference(f, r)
		}
	case len(contract.Ensures) > 0:
		c.addEnsure(f)
	default:
		if rel := contract.Metamorphics[0]; rel.Relation == boundaries.Include || rel.Relation == boundaries.Exclude {
			list := setup.inputs(f)[slices.Index(boundaries.Inputs(f.Object), rel.Params[0])]
			setup.emit(env.Prop("UseElements").Call(jen.Id(setup.t), list))
		}
		c.addMetamorphics(f)
	}
	switch {
	case len(c.tests) > 0:
		return MonitorCheck{Setup: setup.body, Body: captured.property}
	case len(c.gaps) > 0:
		return MonitorCheck{Rejection: c.gaps[0].Reason}
	}
	return MonitorCheck{Rejection: "skipped by directive"}
}

// addRecordedEnsure is addEnsure without a call of f.
func (c *planner) addRecordedEnsure(f *Target, outputs jen.Code) {
	e := f.Contract.Ensures[0]
	d := c.startStated("ensure", f, &e)
	if d == nil {
		return
	}
	after, u := d.let("after", outputs), usageOf(f, e)
	d.emit(op(jen.Id("_"), "=", after))
	names := resultNames(f, func(i int) bool { return u.results[i] || u.oldResults[i] })
	results := make([]jen.Code, len(names))
	for i, name := range names {
		if name != "" {
			results[i] = d.let(name, jen.Add(after).Dot(ResultField(i)))
		}
	}
	d.noteResults(f, names, results)
	now, old := binding{f: f, inputs: fields(after, f), results: results}, binding{f: f, inputs: d.inputs(f), results: results}
	d.do("True", d.render(e, now, old), jen.Lit(e.Text))
	d.check(Test{Target: f, Law: "ensure"})
}
