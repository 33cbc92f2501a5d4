package codegen

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/templates"
)

// generator writes the struct of t's inputs and the function that draws them.
func (s *Suite) generator(t *target) jen.Code {
	in := s.local("in")
	body := []jen.Code{s.onSource("Skip").Call(jen.Lit(t.Name() + " " + t.skip))}
	if t.skip == "" {
		body = s.generatorBody(t)
	}
	return jen.Type().Id(t.Args).Add(s.renderArgsStruct(t)).Line().Line().
		Func().Id(t.Generator).Params(s.sourceParam()).Params(jen.Id(in).Id(t.Args)).
		Block(append(body, jen.Return(jen.Id(in)))...)
}

// renderArgsStruct writes the struct of t's inputs. Neighbours of one type share a line, as in a signature.
func (s *Suite) renderArgsStruct(t *target) jen.Code {
	var fields, names []jen.Code
	for i, input := range t.Inputs {
		names = append(names, jen.Id(input.Name()))
		if i+1 == len(t.Inputs) || types.TypeString(t.fields[i], nil) != types.TypeString(t.fields[i+1], nil) {
			fields, names = append(fields, jen.List(names...).Add(s.spell(t.fields[i]))), nil
		}
	}
	if len(fields) == 1 && !strings.Contains(jen.Var().Add(fields[0]).GoString(), "\n") {
		return jen.Id("struct{").Add(fields[0]).Id("}")
	}
	return jen.Struct(fields...)
}

// source refers to the parameter that every generator has.
func (s *Suite) source() *jen.Statement { return jen.Id(s.local("s")) }

func (s *Suite) sourceParam() jen.Code { return s.source().Op("*").Add(s.prop("Source")) }

func (s *Suite) onSource(method string) *jen.Statement { return s.source().Dot(method) }

// generatorBody draws the inputs, steers them, and at last makes them keep every contract.
func (s *Suite) generatorBody(t *target) (body []jen.Code) {
	e := &emitter{Suite: s, target: t}
	if t.isolation != nil {
		body = append(body, s.renderRequireIsolation(t.isolation))
	}
	if t.SideEffects.Prints || slices.ContainsFunc(t.feeds, func(f templates.Feed) bool { return f.Callee.SideEffects.Prints }) {
		body = append(body, s.onSource("Quiet").Call())
	}
	if t.calendarLoop.Exists() {
		body = append(body, s.onSource("CloseTimes").Call())
	}
	body = append(body, s.tolerances(t.tolerances)...)
	if t.member == nil { // the machine has the pool of its methods
		body = append(body, s.pool(t.aiming)...)
	}
	body = append(body, e.renderContextValues()...)
	if len(t.Inputs) > 0 || len(t.contextValues) > 0 && len(t.recipes) > 0 {
		body = append(body, t.recipeCalls...)
		body = append(body, s.onSource("Fill").Add(withRecipes(jen.Op("&").Id(s.local("in")), t.listOwnRecipes())))
	}
	return slices.Concat(body, e.listedValues(), e.renderSizeOptions(), e.aimBlocks(), e.renderStructInput(), e.renderSampleCalls(), e.renderPaths(), t.renderSentences(false), e.unwrittenContracts(), e.requires(), t.renderSentences(true))
}

// directive writes an expression of one of the target's directives.
func (e *emitter) directive(x b.Expr) jen.Code {
	return templates.Spell(env{e.Suite}, x, func(v *types.Var) jen.Code {
		if i := slices.Index(b.Inputs(e.target.Object), v); i >= 0 {
			return e.input(e.target, i)
		}
		return nil
	})
}

// listedValues sets the inputs that have a values directive.
func (e *emitter) listedValues() (body []jen.Code) {
	t := e.target
	for i := range t.Inputs {
		if list := t.valuesFor(i); list != nil {
			args := []jen.Code{e.source()}
			for _, x := range list {
				args = append(args, e.directive(x))
			}
			body = append(body, e.input(t, i).Op("=").Add(e.prop("OneOf")).Types(e.spell(t.fields[i])).Call(args...))
		}
	}
	return body
}

// aimBlocks writes the blocks that only some cases run.
func (e *emitter) aimBlocks() (body []jen.Code) {
	t := e.target
	if len(t.admit) > 0 {
		steps := append([]jen.Code{jen.Comment("What " + t.Name() + " accepts.")}, e.admitting(t.admit)...)
		body = append(body, jen.If(e.onSource("Often").Call()).Block(steps...))
	}
	for _, sample := range t.samples {
		body = append(body, sample.Statement)
	}
	labels := labelSet{}
	maps.Copy(labels, t.labels)
	for _, a := range t.aims {
		if call, isShared := t.aimCalls[a]; !isShared {
			body = append(body, e.renderAim(a, labels.add(label(a.sites))))
		} else if call != nil {
			body = append(body, call)
		}
	}
	return body
}

// unwrittenContracts writes what every case must keep though no directive says so.
func (e *emitter) unwrittenContracts() (body []jen.Code) {
	t := e.target
	for _, step := range t.contract {
		body = append(body, e.always(step)...)
	}
	body = append(body, t.assumptions...)
	if t.invalidatesHandles() {
		var spent []jen.Code // or else there is no telling which
		for _, i := range t.handles {
			if b.IsPointer(t.fields[i]) {
				spent = append(spent, e.input(t, i))
			}
		}
		body = append(body, e.onSource("Forget").Call(spent...))
	}
	if _, ok := infer.FindSplitFunction(t.describeCallable()); ok {
		data, atEOF := e.input(t, len(t.Inputs)-2), e.input(t, len(t.Inputs)-1)
		hasWork := atEOF.Op("||").Add(e.builtin("len")).Call(data).Op(">").Lit(0)
		body = append(body, e.onSource("Require").Call(hasWork, jen.Lit("a Scanner has data, or is at its end")))
	}
	return body
}

// requires steers a case that breaks a require directive into meeting it.
func (e *emitter) requires() (body []jen.Code) {
	requires := e.target.Contract.Requires
	guards, rejects := e.required(e.target)
	steps := e.vetAll(slices.Concat(b.Satisfy(guards, e.scope()), b.ForAll(rejects, e.scope())))
	if len(steps) > 0 {
		for _, limit := range e.target.contract {
			if limit.Verb == b.Limited && slices.ContainsFunc(steps, func(step b.Step) bool { return step.Subject.Is(limit.Subject) }) {
				steps = append(steps, limit)
			}
		}
		broken := jen.Null()
		for i, x := range requires {
			if i > 0 {
				broken.Op("||")
			}
			broken.Op("!").Parens(e.directive(x))
		}
		body = append(body, jen.If(broken).Block(e.admitting(steps)...))
	}
	for _, x := range requires {
		body = append(body, e.onSource("Require").Call(e.directive(x), quote(x.Text)))
	}
	return body
}

func (s *Suite) tolerances(list []b.PanicPattern) (body []jen.Code) {
	if slices.Contains(list, b.PanicPattern{}) {
		return []jen.Code{s.onSource("MayPanic").Call(jen.Lit(""))}
	}
	var messages []jen.Code
	for _, t := range list {
		switch {
		case t.Func == "":
			messages = append(messages, jen.Lit(t.Message))
		case t.Message == "":
			body = append(body, s.onSource("MayPanicIn").Call(jen.Lit(t.Func)))
		case !slices.Contains(list, b.PanicPattern{Message: t.Message}):
			body = append(body, s.onSource("MayPanicIn").Call(jen.Lit(t.Func), jen.Lit(t.Message)))
		}
	}
	if len(messages) > 0 {
		body = slices.Insert(body, 0, jen.Code(s.onSource("MayPanic").Add(wrapped(messages...))))
	}
	return body
}
