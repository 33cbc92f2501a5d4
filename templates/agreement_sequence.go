package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/wording"
)

// maxEarlierStates bounds the states of a receiver with which each later one is compared.
const maxEarlierStates = 8

// checkInSequence checks the claims of a during the call sequences of the receiver of f, which
// reach far more states than a test of f alone.
func (d *builder) checkInSequence(f *Target, a *infer.Agreement) {
	m := d.rules.MachineOf(f)
	self := jen.Id(d.name(m.Receiver))
	d.do("Focus")
	checkClaims := func(inputs ...jen.Code) {
		e := newEvaluator(d, f, inputs, a)
		for _, claim := range a.Claims {
			e.checkClaim(claim, false)
		}
	}
	if a.Site == infer.AtEachCall {
		d.replaceMethod(f, func(args []jen.Code) { checkClaims(append([]jen.Code{self}, args...)...) })
	} else {
		// The other operand is an earlier state: calls that undo each other lead to the same value by another way.
		states := jen.Id(d.name("states"))
		d.emit(jen.Var().Add(states).Index().Add(d.env.Type(m.Type)))
		d.after(func() {
			d.each(states, "earlier", func(earlier jen.Code) { checkClaims(self, d.convert(earlier, m.Type, f.Inputs[1].Type())) })
			d.when(d.length(states).Op("<").Lit(maxEarlierStates), func() {
				d.emit(op(states, "=", d.builtin("append", states, d.snapshot(self))))
			})
		})
	}
	d.without(d.listSkippedMethods(m, a.Law, "crash"))
	d.checkCalls(Test{Machine: m, Law: a.Law, Suffix: "_" + f.Object.Name() + wording.UpperFirst(a.Law), Why: describeClaims(a)}, self)
}

// snapshot is a deep copy of v.
func (d *builder) snapshot(v jen.Code) *jen.Statement {
	if d.plain {
		return d.env.Prop("Copy").Call(v)
	}
	return d.env.Prop("Snapshot").Call(jen.Id(d.t), v)
}

// replaceMethod has the call sequences run what write emits in place of the method f. That returns values of resultTypes.
func (d *builder) replaceMethod(f *Target, write func(args []jen.Code), resultTypes ...jen.Code) {
	var params, args []jen.Code
	body := d.block(func() {
		for _, v := range f.Params() {
			name := jen.Id(d.nameFor(v, "v"))
			params = append(params, jen.Add(name).Add(d.env.Type(v.Type())))
			args = append(args, name)
		}
		write(args)
	})
	d.do("On", jen.Lit(f.Object.Name()), jen.Func().Params(params...).Add(resultTypes...).Block(body...))
}
