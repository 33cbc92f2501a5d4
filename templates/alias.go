package templates

// addAlias tests that z.Op(x, y) gives the same when z is x or y.
func (c *planner) addAlias(f *Target) {
	aliasing := c.rules.FindAliasing(f)
	if aliasing == nil {
		return
	}
	d := c.start("alias", aliasing.Finding, f)
	if d == nil {
		return
	}
	t, in := f.Inputs[0].Type(), d.inputs(f)
	for _, i := range aliasing.Operands {
		d.assumeSet(f, i, in[i])
	}
	for _, i := range aliasing.Operands {
		name := f.Inputs[i].Name()
		d.comment(f.Inputs[0].Name() + " is " + name + ".")
		apart, shared := fields(d.let("apart", d.again()), f), fields(d.let("shared", d.again()), f)
		d.emit(op(apart[0], "=", d.again().Dot(name)), op(shared[0], "=", shared[i]))
		d.assumeContract(f, apart)
		d.assumeContract(f, shared)
		d.returnOnFailure(d.attempt(f, c.env.Call(f, apart...)))
		d.returnOnFailure(d.attempt(f, c.env.Call(f, shared...)))
		d.agree(f, shared[0], apart[0], t, defaultTolerance(f.Inputs[0]))
	}
	why := f.Name() + " sets " + f.Inputs[0].Name() + " from its operands, so it may be one of them."
	d.check(Test{Target: f, Law: "alias", Suffix: "Alias", Why: why})
}
