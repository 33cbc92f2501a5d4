package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// maxLimiterSetting keeps rates far from one a nanosecond, and counts exact as floats.
const maxLimiterSetting = 1_000_000

// A boundTest is a test of what a rate limiter grants.
type boundTest struct {
	*builder
	*infer.Limiter
	self, bound jen.Code
}

// addBound tests that a rate limiter keeps to its burst, however the clock advances.
func (c *planner) addBound(m *Machine) {
	limiter := c.rules.FindLimiter(m)
	if limiter == nil || c.hasSkipDirective(m.Object.Name(), "bound", m.Contract) {
		return
	}
	d := c.start("bound", limiter.Finding)
	if d == nil {
		return
	}
	b := &boundTest{builder: d, Limiter: limiter, self: jen.Id(d.name(m.Receiver))}
	boundField := b.Bound[len(b.Bound)-1]
	b.bound = b.toFloat(selectField(b.self, b.Bound), boundField.Type())
	b.assume(callOn(jen.Id(b.t), "FollowClock"))
	b.assumeSettings()
	b.without(b.Excluded)
	b.toleratePanics()
	record := b.declareRecord(boundField.Name())
	for _, grant := range b.Grants {
		b.replaceMethod(grant.Target, func(args []jen.Code) { b.callGrant(grant, args, record) })
	}
	for _, gauge := range b.Gauges {
		b.replaceMethod(gauge, func([]jen.Code) {
			b.claim(op(b.toFloat(b.invoke(b.self, gauge), gauge.Results[0].Type()), "<=", b.bound), "%s is at most %s", gauge.Object.Name(), boundField.Name())
		})
	}
	why := m.Object.Name() + " limits a rate, so it allows at most " + boundField.Name() + " at one instant"
	if b.Refills {
		why += ", and more after a pause"
	}
	b.checkCalls(Test{Machine: m, Law: "bound", Suffix: "Bound", Why: why + "."}, b.self)
}

func (b *boundTest) toFloat(value jen.Code, t types.Type) jen.Code {
	if types.Identical(t, types.Typ[types.Float64]) {
		return value
	}
	return b.builtin("float64", value)
}

// assumeSettings discards a limiter that extreme settings may have turned off.
func (b *boundTest) assumeSettings() {
	for _, path := range slices.Insert(b.Rates, 0, b.Bound) {
		setting, t := selectField(b.self, path), path[len(path)-1].Type()
		condition := op(setting, ">", jen.Lit(0))
		if gotype.IsFloat(t) && slices.Equal(path, b.Bound) {
			condition = op(setting, ">=", jen.Lit(1))
		}
		if gotype.BitSize(t) > 16 {
			condition = op(condition, "&&", op(setting, "<=", jen.Lit(maxLimiterSetting)))
		}
		b.assume(condition)
	}
	for _, path := range b.Periods {
		b.assume(op(selectField(b.self, path), ">=", RenderDuration(b.ShortestPeriod)))
	}
}

// declareRecord declares the function that checks each call, given what it has requested and been granted.
func (b *boundTest) declareRecord(boundName string) jen.Code {
	now, isKeyed := jen.Qual("time", "Now").Call(), b.Grants[0].Key >= 0
	lastCall := b.let("lastCall", now)
	var totals, reset jen.Code
	if isKeyed {
		totals = b.let("totals", jen.Map(jen.String()).Float64().Values())
		reset = b.builtin("clear", totals)
	} else {
		totals = b.let("total", jen.Lit(0.0))
		reset = op(totals, "=", jen.Lit(0))
	}
	var params []jen.Code
	body := b.block(func() {
		total, requested, granted := totals, jen.Id(b.name("requested")), jen.Id(b.name("granted"))
		if isKeyed {
			key := jen.Id(b.name("key"))
			total, params = jen.Add(totals).Index(key), append(params, jen.Add(key).String())
		}
		params = append(params, jen.List(requested, granted).Float64())
		idle := b.let("idle", jen.Qual("time", "Since").Call(lastCall))
		if b.Refills {
			b.when(join([]jen.Code{op(requested, "==", jen.Lit(1)), op(granted, "==", jen.Lit(0)), op(op(idle, "/", jen.Lit(2)), ">", selectField(b.self, b.Periods[0]))}, "&&"), func() {
				b.do("Fatalf", jen.Lit("a call was refused after a pause of %v"), idle)
			})
		}
		b.when(op(idle, ">", jen.Lit(0)), func() { b.emit(op(lastCall, "=", now), reset) })
		b.emit(op(total, "+=", granted))
		b.comment("A limiter that refuses nothing may be turned off.")
		b.when(op(op(granted, "<", requested), "&&", op(total, ">", b.bound)), func() {
			b.do("Fatalf", jen.Lit("%v were allowed at one instant, but "+boundName+" is %v"), total, selectField(b.self, b.Bound))
		})
	})
	return b.let("record", jen.Func().Params(params...).Block(body...))
}

func (b *boundTest) callGrant(grant infer.Grant, args []jen.Code, record jen.Code) {
	var leading []jen.Code
	if grant.Key >= 0 {
		leading = append(leading, b.convert(args[grant.Key], grant.Params()[grant.Key].Type(), types.Typ[types.String]))
	}
	requested := jen.Code(jen.Lit(1))
	if grant.Count >= 0 {
		b.assume(op(args[grant.Count], ">", jen.Lit(0)))
		requested = b.toFloat(args[grant.Count], grant.Params()[grant.Count].Type())
	}
	recordGranted := func(granted jen.Code) jen.Code {
		return jen.Add(record).Call(slices.Concat(leading, []jen.Code{requested, granted})...)
	}
	call, result := jen.Code(b.invoke(b.self, grant.Target, args...)), grant.Results[0].Type()
	if grant.ReturnsCount {
		b.emit(recordGranted(b.toFloat(call, result)))
		return
	}
	if len(grant.Results) > 1 {
		names := make([]string, len(grant.Results))
		names[0] = "allowed"
		call = b.bind(call, names...)[0]
	}
	isAllowed := status{call, !gotype.IsBool(result)}.passed()
	b.emit(jen.If(isAllowed).Block(recordGranted(requested)).Else().Block(recordGranted(jen.Lit(0))))
}
