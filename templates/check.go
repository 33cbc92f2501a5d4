package templates

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
)

// check adds test, whose Target is set, with the builder as its property.
func (d *builder) check(test Test) { d.checkWith(test, nil, test.Target.Generator, test.Target.Args) }

// checkWith is check with a generator, and its type, that setup may declare.
func (d *builder) checkWith(test Test, setup []jen.Code, generator, argsType string) {
	f := test.Target
	if !d.compiles(f.Name(), test.Law) {
		return
	}
	if d.shown == "" {
		d.show(f, func(r *builder, in []jen.Code) { r.emit(r.env.Call(f, in...)) })
	}
	args := []jen.Code{
		jen.Id(d.t), jen.Id(generator),
		d.property(jen.Id(d.in).Id(argsType)),
		d.env.Prop("Law").Call(jen.Lit(test.Law), jen.Lit(f.Name()), jen.Lit(d.shown)),
	}
	if f.Contract.Weight > 1 && d.rules.MachineOf(f) == nil {
		args = append(args, d.env.Prop("Weight").Call(jen.Lit(f.Contract.Weight)))
	}
	unguarded := args[1]
	args = d.place(&test, setup, args, jen.Id(argsType))
	if test.Call != nil && args[1] != unguarded {
		test.Call = nil
	} else if test.Call != nil && len(f.TypeArgs) > 0 {
		test.Call.Options = args[3:] // the runtime cannot name an instance without Law
	} else if test.Call != nil {
		test.Call.Options = args[4:]
	}
	test.Body = append(setup, d.env.Prop("Check").Call(args...))
	test.Subsumes = test.Subsumes && (test.Law == "iterator" || !slices.ContainsFunc(f.Results, gotype.IsLazy))
	test.Evidence = slices.Concat(d.evidence, test.Evidence)
	d.addTest(test)
}

// checkCalls adds test, whose Machine is set, with the builder watching receiver.
func (d *builder) checkCalls(test Test, receiver jen.Code, options ...jen.Code) {
	m := test.Machine
	if !d.compiles(m.Object.Name(), test.Law) {
		return
	}
	watch := jen.Nil()
	if len(d.body) > 0 {
		watch = d.property(jen.Add(receiver).Add(d.env.Type(m.Type)))
	}
	law := d.env.Prop("Law").Call(jen.Lit(test.Law), jen.Lit(m.Object.Name()), jen.Lit(""))
	args := d.place(&test, nil, append([]jen.Code{jen.Id(d.t), jen.Id(m.Generator), watch, law}, options...), d.env.Type(m.Type))
	test.Body = []jen.Code{d.env.Prop("CheckCalls").Call(args...)}
	test.Evidence = slices.Concat(d.evidence, test.Evidence)
	d.addTest(test)
}

// place returns args, the arguments of the check in test, with what its placement adds. The second of them is a generator of caseType.
func (d *builder) place(test *Test, setup, args []jen.Code, caseType jen.Code) []jen.Code {
	placement := d.env.PlaceTest(test, slices.Concat(setup, d.body))
	test.objection = placement.Objection
	if placement.Guard != nil {
		source := jen.Id(d.env.Local("s"))
		args[1] = jen.Func().Params(source.Clone().Op("*").Add(d.env.Prop("Source"))).Add(caseType).
			Block(placement.Guard, jen.Return(jen.Add(args[1]).Call(source)))
	}
	return append(args, placement.Options...)
}

func (d *builder) property(param jen.Code) *jen.Statement {
	return jen.Func().Params(jen.Id(d.t).Op("*").Add(d.env.Prop("T")), param).Block(d.body...)
}

// without leaves methods out of the call sequences.
func (d *builder) without(methods []*Target) {
	var names []jen.Code
	for _, f := range methods {
		names = append(names, jen.Lit(f.Object.Name()))
	}
	if len(names) > 0 {
		d.discards = true
		d.do("Without", names...)
	}
}

// after emits what must hold after each call of a sequence.
func (d *builder) after(write func()) {
	if body := d.block(write); len(body) > 0 {
		d.do("After", jen.Func().Params().Block(body...))
	}
}

// compiles reports whether the builder can be used, and records why if it cannot.
func (d *builder) compiles(target, law string) bool {
	if d.hidden != "" {
		d.addGapf(target, law, "the package hides the built-in function %s", d.hidden)
	}
	return d.hidden == ""
}

// show makes what write emits the code of a report, in which the inputs of f are variables.
func (d *builder) show(f *Target, write func(r *builder, in []jen.Code)) {
	r := d.planner.newBuilder()
	r.plain = true
	in := make([]jen.Code, len(f.Inputs))
	for i, v := range f.Inputs {
		in[i], r.taken[v.Name()] = jen.Id(v.Name()), true
	}
	write(r, in)
	var lines []string
	for _, statement := range r.body {
		lines = append(lines, jen.Add(statement).GoString())
	}
	d.shown = strings.Join(lines, "\n")
}
