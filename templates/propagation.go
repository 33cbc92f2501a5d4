package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// maxFailingCall is the latest call at which a test's callback fails.
const maxFailingCall = 8

// addPropagations tests that the failure of a reader, a writer or a callback that f takes is not reported as success.
func (c *planner) addPropagations(f *Target) {
	for _, r := range c.rules.FindPropagations(f) {
		d := c.start("propagation", r.Finding, append([]*Target{f}, r.Partners...)...)
		if d == nil || c.isSkipped("crash", f.Func) { // the test would meet the same hangs
			continue
		}
		for _, v := range f.Inputs { // the reproducer declares them beside what the test draws
			d.taken[v.Name()] = true
		}
		d.toleratePanics()
		d.checkPropagation(f, r, d.inputs(f))
		d.show(f, func(shown *builder, in []jen.Code) { shown.checkPropagation(f, r, in) })
		d.check(Test{Target: f, Law: "propagation", Suffix: "Propagation", Why: describePropagation(f, r) + ".", Feeds: listOpaqueFeeds(r.Partners)})
	}
}

func describePropagation(f *Target, r *infer.Propagation) string {
	subject := f.Name()
	if r.Method != "" {
		subject = "The result of " + subject
	}
	if r.MayStop {
		subject += " stops, or"
	}
	return subject + " reports a failure of " + f.Inputs[r.Index].Name() + " as an error"
}

// checkPropagation emits the calls that use the input of r, and the claim that it has not failed if they succeed.
func (d *builder) checkPropagation(f *Target, r *infer.Propagation, in []jen.Code) {
	onFailure := d.returnOnFailure
	if d.plain {
		onFailure = ignore
	}
	inputType := f.Inputs[r.Index].Type()
	hasNotFailed := jen.Op("!").Add(in[r.Index]).Dot("HasFailed").Call()
	switch callback, isCallback := inputType.Underlying().(*types.Signature); {
	case isCallback:
		in = slices.Clone(in)
		in[r.Index], hasNotFailed = d.renderFailingCallback(callback, r.MayStop)
		onFailure(d.attempt(f, d.env.Call(f, in...)))
	case r.Method == "":
		onFailure(d.attempt(f, d.env.Call(f, in...)))
	case gotype.IsWriter(inputType):
		t := f.Results[0].Type()
		signature := gotype.MethodSignature(t, r.Method)
		var values []jen.Code
		for v := range signature.Params().Variables() {
			values = append(values, d.drawNoted("value", d.draw(v.Type())))
		}
		writer := d.construct(f, in, "writer")
		onFailure(d.bindError(jen.Add(writer).Dot(r.Method).Call(values...), signature))
		d.finish(writer, t, onFailure)
	default:
		d.pullUntilError(f, r, in, hasNotFailed)
		return
	}
	if !d.plain {
		d.claim(hasNotFailed, "%s", describePropagation(f, r))
	}
}

// pullUntilError emits a loop that reads from the result of f, which must not end with io.EOF unless hasNotFailed.
func (d *builder) pullUntilError(f *Target, r *infer.Propagation, in []jen.Code, hasNotFailed jen.Code) {
	reader, signature := d.construct(f, in, "reader"), r.Partners[0].Object.Signature()
	var args []jen.Code
	if signature.Params().Len() > 0 {
		args = append(args, d.builtin("make", jen.Index().Byte(), jen.Lit(maxBufferSize)))
	}
	d.emit(jen.For(jen.Range().Lit(maxPullCount)).Block(d.block(func() {
		v := d.bindError(jen.Add(reader).Dot(r.Method).Call(args...), signature)
		if d.plain {
			return
		}
		d.when(v.failed(), func() {
			d.claim(op(v.value, "!=", jen.Qual("io", "EOF")).Op("||").Add(hasNotFailed), "%s, not as io.EOF", describePropagation(f, r))
			d.emit(jen.Return())
		})
	})...))
}

// bindError emits a call of a function with the signature, and keeps only its last result, which is an error.
func (d *builder) bindError(call jen.Code, signature *types.Signature) status {
	results := d.bind(call, append(make([]string, signature.Results().Len()-1), "err")...)
	return status{results[len(results)-1], true}
}

// renderFailingCallback returns a function with the signature that fails once, at a drawn call, and the condition that it has not yet.
// If mayStop is set, the condition also holds if that call was the last.
func (d *builder) renderFailingCallback(signature *types.Signature, mayStop bool) (callback jen.Code, hasNotFailed *jen.Statement) {
	remaining := d.drawNoted("callsUntilFailure", d.env.Prop("Between").Call(d.source(), jen.Lit(1), jen.Lit(maxFailingCall)))
	var params []jen.Code
	for v := range signature.Params().Variables() {
		params = append(params, d.env.Type(v.Type()))
	}
	callback = d.let("visit", jen.Func().Params(params...).Error().Block(
		jen.Add(remaining).Op("--"),
		jen.If(op(remaining, "==", jen.Lit(0))).Block(jen.Return(jen.Qual("errors", "New").Call(jen.Lit("the callback failed")))),
		jen.Return(jen.Nil()),
	))
	if mayStop {
		return callback, op(remaining, ">=", jen.Lit(0))
	}
	return callback, op(remaining, ">", jen.Lit(0))
}

// drawNoted declares a variable for a draw, and adds it to the report. The code of a report only names it.
func (d *builder) drawNoted(name string, draw jen.Code) jen.Code {
	if d.plain {
		return jen.Id(d.name(name))
	}
	v := d.let(name, draw)
	d.note(jen.Add(v).GoString(), v)
	return v
}
