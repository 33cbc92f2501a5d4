package codegen

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A methodWriter writes one method of a fake. Only the parameters that its body uses get names.
type methodWriter struct {
	*fakeWriter
	*infer.FakeMethod
	params     []*types.Var
	paramNames map[*types.Var]string
	taken      map[string]bool
}

func (w *fakeWriter) newMethodWriter(m *infer.FakeMethod) *methodWriter {
	return &methodWriter{w, m, slices.Collect(m.Func.Signature().Params().Variables()), map[*types.Var]string{}, map[string]bool{w.receiver: true}}
}

func (w *methodWriter) newVariable(name string) string {
	for name = w.local(name); w.taken[name]; {
		name += "_"
	}
	w.taken[name] = true
	return name
}

func (w *methodWriter) useParam(v *types.Var) *jen.Statement {
	if w.paramNames[v] == "" {
		name := v.Name()
		if name == "" || name == "_" {
			name = fmt.Sprint("arg", slices.Index(w.params, v))
		}
		w.paramNames[v] = w.newVariable(name)
	}
	return jen.Id(w.paramNames[v])
}

func (w *fakeWriter) renderMethod(m *infer.FakeMethod) jen.Code {
	method, sig := w.newMethodWriter(m), m.Func.Signature()
	body := method.renderBody()
	var params, results []jen.Code
	for i, v := range method.params {
		typ := w.spell(v.Type())
		if sig.Variadic() && i == len(method.params)-1 {
			typ = jen.Op("...").Add(w.spell(v.Type().(*types.Slice).Elem()))
		}
		switch name := method.paramNames[v]; {
		case name != "":
			typ = jen.Id(name).Add(typ)
		case len(method.paramNames) > 0:
			typ = jen.Id("_").Add(typ)
		}
		params = append(params, typ)
	}
	for v := range sig.Results().Variables() {
		results = append(results, w.spell(v.Type()))
	}
	code := jen.Func().Params(jen.Id(w.receiver).Op("*").Id(w.fake.name)).Id(m.Func.Name()).Params(params...)
	if len(results) > 0 {
		code.Params(results...)
	}
	if len(body) == 1 { // gofmt breaks the line if it is long
		return code.Custom(jen.Options{Open: "{", Close: "}"}, body...)
	}
	return code.Block(body...)
}

func (w *methodWriter) renderBody() []jen.Code {
	delegate := func(field, typ string) []jen.Code {
		var args []jen.Code
		for _, v := range w.params {
			args = append(args, w.useParam(v))
		}
		return []jen.Code{jen.Return(w.selectField("*"+field, field, jen.Op("*").Add(w.prop(typ))).Dot(w.Func.Name()).Call(args...))}
	}
	switch w.Kind {
	case infer.DoesNothing:
		return nil
	case infer.Exits:
		return []jen.Code{w.selectCalls().Dot("Exit").Call()}
	case infer.ReturnsItself:
		return []jen.Code{jen.Return(jen.Id(w.receiver))}
	case infer.ReadsStream:
		return delegate("reader", "Reader")
	case infer.WritesStream:
		return delegate("writer", "Writer")
	case infer.Compares:
		test := map[string]string{"Less": "< 0", "Equal": "== 0"}[w.Func.Name()]
		compare := w.prop("Compare")
		if boundaries.IsBasic(w.params[0].Type(), types.IsOrdered) { // which a saved test can call too
			w.nameImport("cmp", "cmp")
			compare = jen.Qual("cmp", "Compare")
		}
		return []jen.Code{jen.Return(compare.Call(w.useParam(w.params[0]), w.useParam(w.params[1])).Op(test))}
	case infer.ReturnsDigest, infer.ReturnsIdentifier:
		return []jen.Code{jen.Return(w.renderDigest())}
	case infer.ReturnsLength:
		return []jen.Code{jen.Return(w.builtin("len").Call(w.newMethodWriter(w.List).renderSelection()))}
	}
	if w.Callback != nil {
		return w.renderCallback()
	}
	if w.Bound == infer.Unbounded && w.Func.Signature().Results().Len() == 1 {
		return []jen.Code{jen.Return(w.renderSelection())}
	}
	selection, value, status := w.declareResult()
	results := w.splitRow(value)
	if len(results) > 0 {
		results[0] = w.applyBound(results[0])
	}
	if w.Bound == infer.WholeBuffer {
		results[0] = jen.Lit(0)
		succeeded := append([]jen.Code{w.builtin("len").Call(w.useParam(w.BoundParam))}, results[1:]...)
		return []jen.Code{
			selection, jen.If(jen.Add(status).Op("!=").Nil()).Block(jen.Return(append(results, status)...)), jen.Return(append(succeeded, jen.Nil())...),
		}
	}
	if status != nil {
		results = append(results, status)
	}
	return []jen.Code{selection, jen.Return(results...)}
}

// declareResult returns the statement that selects the result of a call, and its value and status. The status may be nil.
func (w *methodWriter) declareResult() (statement, value, status jen.Code) {
	selection := w.renderSelection()
	name := "result"
	if len(w.Values) == 0 {
		name = "err"
	}
	name = w.newVariable(name)
	statement = jen.Id(name).Op(":=").Add(selection)
	switch {
	case len(w.Values) == 0:
		return statement, nil, jen.Id(name)
	case w.Status == infer.ErrorStatus:
		return statement, jen.Id(name).Dot("Value"), jen.Id(name).Dot("Err")
	case w.Status == infer.BoolStatus:
		return statement, jen.Id(name).Dot("Value"), jen.Id(name).Dot("OK")
	}
	return statement, jen.Id(name), nil
}

func (w *methodWriter) applyBound(result jen.Code) jen.Code {
	if w.Bound == infer.Unbounded {
		return result
	}
	bound, boundType := w.useParam(w.BoundParam), w.BoundParam.Type()
	if w.BoundField != nil {
		bound, boundType = bound.Dot(w.BoundField.Name()), w.BoundField.Type()
	}
	if boundaries.Is[*types.Slice](boundType) {
		bound, boundType = w.builtin("len").Call(bound), intType
	}
	switch w.Bound {
	case infer.AtMostLimit:
		if !types.Identical(boundType, intType) {
			bound = jen.Int().Call(bound)
		}
		return w.prop("Head").Call(result, bound)
	case infer.OneForEach:
		return w.prop("Cycle").Call(result, bound)
	case infer.IndexIntoSize:
		return jen.Add(result).Op("%").Max(bound, jen.Lit(1))
	}
	return jen.Min(result, bound)
}

// renderCallback returns the body of a method that calls its callback.
func (w *methodWriter) renderCallback() (body []jen.Code) {
	var value, status jen.Code
	if w.IsDrawn() {
		var selection jen.Code
		selection, value, status = w.declareResult()
		body = append(body, selection)
	}
	list, element := value, ""
	if w.Iterates {
		element = w.newVariable("element")
		value = jen.Id(element)
	}
	callback := w.Callback.Type().Underlying().(*types.Signature)
	values := w.splitRow(value)
	call := w.useParam(w.Callback).CallFunc(func(g *jen.Group) {
		for param := range callback.Params().Variables() {
			if i := slices.Index(w.Values, param); i >= 0 {
				g.Add(values[i])
			} else if ctx := infer.FindContextParam(w.Func, param.Type()); ctx != nil {
				g.Add(w.useParam(ctx))
			} else if boundaries.IsError(param.Type()) {
				g.Nil()
			} else {
				g.Id(w.receiver)
			}
		}
	})
	passesError := callback.Results().Len() == 1 && boundaries.IsError(callback.Results().At(0).Type())
	if w.Iterates {
		switch err := w.newVariable("err"); {
		case passesError && status != nil:
			call = jen.If(jen.Id(err).Op(":=").Add(call), jen.Id(err).Op("!=").Nil()).Block(jen.Return(jen.Id(err)))
		case passesError:
			call = jen.If(call.Op("!=").Nil()).Block(jen.Break())
		case callback.Results().Len() == 1:
			call = jen.If(jen.Op("!").Add(call)).Block(jen.Break())
		}
		call = jen.For(jen.List(jen.Id("_"), jen.Id(element)).Op(":=").Range().Add(list)).Block(call)
	}
	switch {
	case status == nil:
		return append(body, call)
	case w.Iterates:
		return append(body, call, jen.Return(status))
	}
	body = append(body, jen.If(jen.Add(status).Op("!=").Nil()).Block(jen.Return(status)))
	if passesError {
		return append(body, jen.Return(call))
	}
	return append(body, call, jen.Return(jen.Nil()))
}
