package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// addOverflow tests that no number in the text of the parser f wraps around.
func (c *planner) addOverflow(f *Target) {
	parser := c.rules.FindNumberParser(f)
	if parser == nil || c.isSkipped("crash", f.Func) { // the test would meet the same hangs
		return
	}
	d := c.start("overflow", parser.Finding, f)
	if d == nil {
		return
	}
	d.do("CheckNumbers", d.renderNumberCheck(f, parser, d.inputs(f))...)
	d.show(f, func(r *builder, in []jen.Code) {
		r.emit(r.env.Prop("VerifyNumbers").Call(r.renderNumberCheck(f, parser, in)...))
	})
	d.check(Test{Target: f, Law: "overflow", Suffix: "Overflow", Why: f.Name() + " can return an error, so no number in its text may silently wrap around."})
}

// renderNumberCheck returns the text among the inputs in, and a function that calls f with another text in its place.
func (d *builder) renderNumberCheck(f *Target, parser *infer.NumberParser, in []jen.Code) []jen.Code {
	text, textType := in[parser.Index], f.Inputs[parser.Index].Type()
	if types.IsInterface(textType) {
		textType = types.Typ[types.String]
		text = d.bind(jen.Add(text).Assert(d.env.Type(textType)), "digits", "")[0]
	}
	args := slices.Clone(in)
	body := d.block(func() {
		args[parser.Index] = jen.Id(d.name("text"))
		switch {
		case parser.FillsReceiver:
			args[0] = d.let("value", d.builtin("new", d.env.Type(boundaries.Pointee(f.Inputs[0].Type()))))
			d.emit(jen.Return(args[0], d.env.Call(f, args...)))
		case len(f.Outputs()) == 1:
			d.emit(jen.Return(d.env.Call(f, args...)))
		default:
			results := d.bind(d.env.Call(f, args...), append(slices.Repeat([]string{"result"}, len(f.Outputs())), "parseErr")...)
			d.emit(jen.Return(jen.Index().Any().Values(results[:len(f.Outputs())]...), results[len(f.Outputs())]))
		}
	})
	parse := jen.Func().Params(jen.Add(args[parser.Index]).Add(d.env.Type(textType))).Params(jen.Any(), jen.Error()).Block(body...)
	return []jen.Code{text, parse}
}
