package templates

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// maxStubBoundaries is how many boundaries a stub names.
const maxStubBoundaries = 5

// Stub returns the body of a test for the owner to complete, which names the given boundaries.
// Exactly one of target and machine is set. Package stubfile must know every form that it has.
func Stub(env Env, target *Target, machine *Machine, own []infer.StubBoundary) []jen.Code {
	d := newStandaloneBuilder(env)
	if machine != nil {
		return d.machineStub(machine, own)
	}
	f := target
	names := resultNames(f, func(i int) bool { return !boundaries.HoldsLock(f.Results[i].Type()) })
	results := d.bind(env.Call(f, d.inputs(f)...), names...)
	d.noteResults(f, names, results)
	d.nameBoundaries(own, false)
	if example := d.suggestClaim(f, own, names, results); example != "" {
		d.commentExample(example)
	} else {
		d.comment("Say what must hold, with " + d.t + ".Equal, " + d.t + ".True or " + d.t + ".NoError.")
		d.commentDirectives(f)
	}
	return []jen.Code{
		d.skipUntilStated(f.Name()),
		env.Prop("Check").Call(jen.Id(d.t), jen.Id(f.Generator), d.property(jen.Id(d.in).Id(f.Args))),
	}
}

func (d *builder) machineStub(m *Machine, own []infer.StubBoundary) []jen.Code {
	receiver := d.name(m.Receiver)
	d.nameBoundaries(own, true)
	if example := d.suggestSequenceClaim(receiver, own); example != "" {
		d.commentExample(example)
	}
	d.after(func() {
		d.comment("Say what must hold of " + receiver + " after every call, with " + d.t + ".Equal or " + d.t + ".True.")
	})
	d.comment("To keep a model in step, replace a method with " + d.t + ".On(name, func).")
	return []jen.Code{
		d.skipUntilStated(m.Object.Name()),
		d.env.Prop("CheckCalls").Call(jen.Id(d.t), jen.Id(m.Generator), d.property(jen.Id(receiver).Add(d.env.Type(m.Type)))),
	}
}

func (d *builder) skipUntilStated(name string) jen.Code {
	return jen.Id(d.t).Dot("Skip").Call(jen.Lit("state a property of " + name + " below, then delete this line"))
}

func (d *builder) nameBoundaries(own []infer.StubBoundary, namesMethod bool) {
	for _, boundary := range own[:min(len(own), maxStubBoundaries)] {
		text := "Boundary: `" + boundary.Text + "`"
		if namesMethod {
			text += " in " + boundary.Func.Object.Name()
		}
		d.comment(text)
	}
	if len(own) > maxStubBoundaries {
		d.comment(fmt.Sprintf(`"randgen list" shows %d more.`, len(own)-maxStubBoundaries))
	}
}

func (d *builder) commentExample(example string) {
	d.comment("The cases sit on each boundary and beside it. Say what must hold, for example:")
	d.comment(example)
}

func (d *builder) commentDirectives(f *Target) {
	if len(f.Outputs()) == 0 {
		return
	}
	suggestions := infer.SuggestDirectives(f, resultNames(f, func(int) bool { return true })[0])
	if len(suggestions) > 0 {
		d.comment("Or, if one of these is true, put it in the doc comment of " + f.Name() + ":")
	}
	for _, suggestion := range suggestions {
		// The quotes keep a suggestion from being read as a directive.
		d.comment("  `//randgen:" + suggestion + "`")
	}
}

// suggestClaim returns a statement about the results of f at one of its boundaries, or "". It prefers one whose outcome the source shows.
func (d *builder) suggestClaim(f *Target, own []infer.StubBoundary, names []string, results []jen.Code) (example string) {
	var inputNames []string
	for _, input := range f.Inputs {
		inputNames = append(inputNames, d.in+"."+input.Name())
	}
	for _, boundary := range own {
		condition, ok := boundary.FormatCondition(inputNames)
		switch outcome := boundary.Outcome; {
		case !ok || len(names) == 0:
		case outcome != nil && names[outcome.Index] != "":
			return fmt.Sprintf("if %s { %s }", condition, d.formatOutcome(boundary, jen.Add(results[outcome.Index]).GoString()))
		case example == "" && names[0] != "":
			example = fmt.Sprintf("if %s { %s.Equal(%#v, expected) }", condition, d.t, results[0])
		}
	}
	return example
}

// formatOutcome returns the assertion that the variable result has the outcome of boundary.
func (d *builder) formatOutcome(boundary infer.StubBoundary, result string) string {
	outcome := boundary.Outcome
	claim, verb := result+" "+outcome.Operator+" "+outcome.Value, "returns "+outcome.Value
	switch outcome.Value {
	case "nil":
		verb = map[string]string{"!=": "fails", "==": "succeeds"}[outcome.Operator]
	case "true":
		claim = result
	case "false":
		claim = "!" + result
	}
	return fmt.Sprintf("%s.True(%s, %q)", d.t, claim, boundary.Func.Object.Name()+" "+verb+" if "+boundary.Text)
}

// suggestSequenceClaim returns a statement that checks a capacity after each call, or else the outcome of a method, or "".
func (d *builder) suggestSequenceClaim(receiver string, own []infer.StubBoundary) string {
	for _, boundary := range own {
		if limit, ok := boundary.FormatLimit([]string{receiver}); ok {
			return fmt.Sprintf(`%s.After(func() { %[1]s.True(%s, "the limit holds") })`, d.t, limit)
		}
	}
	for _, boundary := range own {
		f := boundary.Func
		var names, parameters []string
		for _, parameter := range f.Params() {
			names = append(names, parameter.Name())
			parameters = append(parameters, parameter.Name()+" "+types.TypeString(parameter.Type(), d.qualifyPackage))
		}
		condition, ok := boundary.FormatCondition(append([]string{receiver}, names...))
		if !ok || boundary.Outcome == nil || f.Object.Signature().Variadic() || slices.Contains(names, d.t) || slices.Contains(names, receiver) {
			continue
		}
		results := slices.Repeat([]string{"_"}, len(f.Results))
		results[boundary.Outcome.Index] = "got"
		return fmt.Sprintf("%s.On(%q, func(%s) { applies := %s; %s := %s.%s(%s); if applies { %s } })",
			d.t, f.Object.Name(), strings.Join(parameters, ", "), condition,
			strings.Join(results, ", "), receiver, f.Object.Name(), strings.Join(names, ", "), d.formatOutcome(boundary, "got"))
	}
	return ""
}

func (d *builder) qualifyPackage(pkg *types.Package) string {
	if pkg == d.pkg.Types {
		return ""
	}
	return pkg.Name()
}
