package templates

import (
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
)

// declarePrevious declares the variable for the previous result, if r has a trend.
func (d *builder) declarePrevious(r *infer.Range) jen.Code {
	if r.Trend == token.ILLEGAL {
		return nil
	}
	previous := jen.Id(d.name("previous"))
	d.emit(jen.Var().Add(previous).Add(d.env.Type(r.Results[r.Result].Type())))
	return previous
}

// checkTrend emits that result follows previous as r says, under the conditions, and then makes it the previous one.
func (d *builder) checkTrend(r *infer.Range, trend token.Token, result, previous jen.Code, conditions ...jen.Code) {
	if previous == nil {
		return
	}
	if len(r.Sentinels) > 0 {
		conditions = append(conditions, isNoSentinel(r, result), isNoSentinel(r, previous))
	}
	conditions = append(conditions, op(result, negatedOperators[trend], addRoundingMargin(previous, trend, r.Results[r.Result].Type())))
	d.when(join(conditions, "&&"), func() {
		d.do("Fatalf", jen.Lit(r.Name()+" returned %v after %v, expected "+trend.String()+" the previous result"), result, previous)
	})
	d.emit(op(previous, "=", result))
}

// checkSuccessiveCalls emits many calls of a method that advances its receiver.
func (d *builder) checkSuccessiveCalls(r *infer.Range, in []jen.Code) {
	previous := d.declarePrevious(r)
	header := jen.Range().Lit(successiveCallCount)
	body := d.block(func() {
		i := jen.Id(d.name("i"))
		if previous != nil || r.Domain == infer.DelayInputs {
			header = op(i, ":=", header)
		}
		result := d.callForRange(r, in)
		if r.Domain == infer.DelayInputs { // a policy may have been given a negative delay
			d.assume(op(i, ">", jen.Lit(0)).Op("||").Add(result).Op(">").Lit(0))
		}
		d.checkBounds(r, in, result)
		d.checkTrend(r, r.Trend, result, previous, op(i, ">", jen.Lit(0)))
	})
	d.emit(jen.For(header).Block(body...))
	d.show(r.Target, func(shown *builder, in []jen.Code) {
		shown.emit(jen.For(jen.Range().Lit(successiveCallCount)).Block(shown.env.Call(r.Target, in...)))
	})
}

// checkIncreasingInputs emits calls for two drawn values of the input of the trend, and for some between them.
func (d *builder) checkIncreasingInputs(r *infer.Range, in []jen.Code) {
	f, input := r.Target, r.Inputs[r.TrendInput]
	listValues := func(d *builder, low, high jen.Code) jen.Code { return d.env.Prop("Spread").Call(low, high) }
	low := in[r.TrendInput]
	high := d.let("high", jen.Id(f.Generator).Call(d.source()).Dot(input.Name()))
	highName := jen.Add(high).GoString()
	d.note(highName, high)
	d.restrict(high, input.Type(), d.restrictToDomain(r.Domain), d.listed)
	d.assume(op(low, "<", high))
	previous := d.declarePrevious(r)
	var i, value jen.Code
	body := d.block(func() {
		i, value = jen.Id(d.name("i")), jen.Id(d.name(input.Name()))
		args := slices.Clone(in)
		if len(f.Summary.Mutated) > 0 {
			args = fields(d.let("fresh", d.again()), f)
		}
		args[r.TrendInput] = value
		d.assumeContract(f, args)
		result := d.callForRange(r, args)
		d.checkBounds(r, args, result)
		d.checkTrend(r, r.Trend, result, previous, op(i, ">", jen.Lit(0)))
	})
	d.emit(jen.For(jen.List(i, value).Op(":=").Range().Add(listValues(d, low, high))).Block(body...))
	d.show(f, func(shown *builder, in []jen.Code) {
		shown.taken[highName] = true
		shown.each(listValues(shown, in[r.TrendInput], high), "value", func(value jen.Code) {
			in[r.TrendInput] = value
			shown.emit(shown.env.Call(f, in...))
		})
	})
}

// checkGetterRange adds test, which checks the getter of r after each call of a sequence.
func (d *builder) checkGetterRange(r *infer.Range, test Test) {
	m := d.rules.MachineOf(r.Target)
	self := jen.Id(d.name(m.Receiver))
	d.without(slices.Concat(r.Resets, d.listNodeSetters(m), d.listSkippedMethods(m, "range", "crash")))
	var previous jen.Code
	if r.Trend != token.ILLEGAL {
		previous = d.let("previous", d.invoke(self, r.Target))
	}
	// Most calls leave the value of a getter as it is, so no trend is strict.
	trend := r.Trend
	if trend == token.GTR {
		trend = token.GEQ
	}
	d.do("Focus")
	d.do("Observe", jen.Func().Params().Block(d.block(func() {
		result := d.let("result", d.invoke(self, r.Target))
		d.checkBounds(r, []jen.Code{self}, result)
		d.checkTrend(r, trend, result, previous)
	})...))
	test.Machine, test.Suffix = m, r.Object.Name()+test.Suffix
	d.checkCalls(test, self)
}
