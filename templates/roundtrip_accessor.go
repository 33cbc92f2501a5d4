package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// An accessorBuilder writes the calls of a constructor or a setter, and of its getter.
type accessorBuilder struct {
	*builder
	*infer.AccessorPair
	// args are the arguments of the setter's first call, and receiver is that of the next call of either method.
	args     []jen.Code
	receiver jen.Code
}

// addAccessorPairs tests that getters return what constructors and setters have stored.
func (c *planner) addAccessorPairs(codecs []*infer.RoundTrip) {
	for _, pair := range c.rules.FindAccessorPairs(codecs) {
		if d := c.start("roundtrip", pair.Finding, pair.Setter, pair.Getter); d != nil {
			x := &accessorBuilder{builder: d, AccessorPair: pair, args: d.inputs(pair.Setter)}
			x.checkAccessors()
		}
	}
}

func (x *accessorBuilder) checkAccessors() {
	setter, getter := x.Setter, x.Getter
	for i, v := range setter.Inputs {
		x.assumeSet(setter, i, x.args[i])
		if i < x.ValueInputs[0] {
			continue
		}
		rules := []restriction{x.listed, x.finite}
		if x.Approximate {
			rules[1] = x.moderate(v.Type())
		}
		if x.Limits.ValidUTF8 {
			rules = append(rules, x.unicode)
		}
		x.restrict(x.args[i], v.Type(), rules...)
	}
	got, want := x.emitCalls()
	for n, i := range x.ValueInputs {
		if t := setter.Inputs[i].Type(); x.Approximate {
			x.agree(setter, got[n], want[n], t, defaultTolerance(setter.Inputs...))
		} else {
			x.equal(setter, got[n], want[n], t)
		}
	}

	why := map[infer.AccessorClaim]string{
		infer.StoresArguments: getter.Name() + " returns what " + setter.Name() + " was given.",
		infer.RestoresValue:   setter.Name() + " restores what " + getter.Name() + " returned earlier.",
		infer.StoresOwnResult: setter.Name() + " may adjust its arguments, but not those that " + getter.Name() + " returned.",
	}[x.Claim]
	feed := newOpaqueFeed(getter)
	for i := 1; i < len(getter.Inputs); i++ {
		feed.Args[i] = Origin{FromInput, i}
	}
	x.show(setter, func(r *builder, in []jen.Code) {
		(&accessorBuilder{builder: r, AccessorPair: x.AccessorPair, args: in}).emitCalls()
	})
	x.check(Test{Target: setter, Law: "roundtrip", Suffix: "RoundTrip", Why: why, Feeds: []Feed{feed}})
}

// emitCalls emits the calls of the claim, and returns the two lists of values that must be equal.
func (x *accessorBuilder) emitCalls() (got, want []jen.Code) {
	x.receiver = x.args[0]
	values := x.args[x.ValueInputs[0]:]
	switch x.Claim {
	case infer.StoresArguments:
		want = values
		x.set(values)
	case infer.RestoresValue:
		want = x.get("want", x.returnOnFailure)
		x.set(values)
		x.set(want)
	case infer.StoresOwnResult:
		x.set(values)
		want = x.get("want", x.returnOnFailure)
		x.set(want)
	}
	name := "got"
	if x.plain {
		name = ""
	}
	return x.get(name, func(v status) { x.requireSuccess(v, x.Getter.Name()+" finds the value") }), want
}

// set calls the setter with values, and ends the case if it rejects them.
func (x *accessorBuilder) set(values []jen.Code) {
	f := x.Setter
	args := slices.Concat(x.args[:x.ValueInputs[0]], values)
	if f.IsMethod() {
		args[0] = x.receiver
	}
	names := make([]string, len(f.Outputs()))
	if x.ReturnsValue {
		names[0] = "value"
	}
	results, v := x.try(f, x.env.Call(f, args...), names...)
	if x.ReturnsValue {
		x.receiver = results[0]
	}
	if x.plain {
		return
	}
	x.returnOnFailure(v)
	if x.ReturnsValue && f.ReturnsOnly(boundaries.IsPointer) && !f.IsMethod() {
		x.leaveIf(op(x.receiver, "==", jen.Nil()))
	}
}

// get calls the getter, and returns the values, in variables called name.
func (x *accessorBuilder) get(name string, onFailure func(status)) []jen.Code {
	f, valueCount := x.Getter, len(x.ValueInputs)
	call := x.invoke(x.receiver, f, x.args[min(1, x.ValueInputs[0]):x.ValueInputs[0]]...)
	names := make([]string, len(f.Results))
	for n := range valueCount {
		names[n] = name
	}
	// The flag beside a float says whether it is exact, and not whether there is one.
	if x.plain || !f.ReturnsError() && gotype.IsFloat(f.Results[0].Type()) {
		return x.bind(call, names...)[:valueCount]
	}
	results, v := x.try(f, call, names[:len(f.Outputs())]...)
	onFailure(v)
	return results[:valueCount]
}
