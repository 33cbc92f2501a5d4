package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
)

// addEnsure tests the postconditions that f states.
func (c *planner) addEnsure(f *Target) {
	ensures := f.Contract.Ensures
	if len(ensures) == 0 {
		return
	}
	var exprs []*boundaries.Expr
	for i := range ensures {
		exprs = append(exprs, &ensures[i])
	}
	d := c.startStated("ensure", f, exprs...)
	if d == nil {
		return
	}
	u := usageOf(f, ensures...)
	now := binding{f: f, inputs: d.inputs(f)}
	old := now
	if u.oldInputs {
		old.inputs = fields(d.let("old", d.again()), f)
	}
	names := resultNames(f, func(i int) bool { return u.results[i] || u.oldResults[i] })
	now.results = d.bind(c.env.Call(f, now.inputs...), names...)
	old.results = now.results
	d.noteResults(f, names, now.results)
	for _, e := range ensures {
		d.do("True", d.render(e, now, old), jen.Lit(e.Text))
	}
	d.check(Test{Target: f, Law: "ensure", Suffix: "Ensure", Why: f.Name() + " keeps what its ensure directives promise.", Subsumes: true})
}
