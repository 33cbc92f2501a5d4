package monitor

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/templates"
)

// Every name that is added to a package starts with "_randgen".
const (
	checkParameter = "_randgenCheck"
	outputsAlias   = "_randgenOutputs"
)

func (s *site) getInputsType() string  { return fmt.Sprint("_randgenInputs", s.index) }
func (s *site) getOutputsType() string { return fmt.Sprint(outputsAlias, s.index) }

// formatTypeArguments returns the type parameters of s in brackets, or "".
func (s *site) formatTypeArguments() string {
	var names []string
	for _, placeholder := range s.env.Target.TypeArgs {
		names = append(names, placeholder.(*types.Named).Obj().Name())
	}
	if names == nil {
		return ""
	}
	return "[" + strings.Join(names, ", ") + "]"
}

func (s *site) renderTypeParams() jen.Code {
	var params []jen.Code
	for i, param := range codegen.ListTypeParams(s.Object) {
		const separator = "\x00"
		parts := strings.Split(types.TypeString(param.Constraint(), func(pkg *types.Package) string {
			if pkg == s.pkg.Types {
				return ""
			}
			return separator + pkg.Path() + separator
		}), separator)
		code := s.env.Type(s.env.Target.TypeArgs[i]).Id("interface{" + parts[0])
		for pair := range slices.Chunk(parts[1:], 2) {
			code.Qual(pair[0], strings.TrimPrefix(pair[1], "."))
		}
		params = append(params, code.Id("}"))
	}
	return jen.Types(params...)
}

func (p *planner) renderOutputs() jen.Code {
	return jen.Qual(p.getImportPath("agent"), "GetOutputs").Types(jen.Id(outputsAlias)).Call(jen.Id(checkParameter))
}

// renderSite returns the declarations of s for a test file, or else for an ordinary one.
func (b *build) renderSite(s *site, forTestFile bool) (declarations []jen.Code) {
	target, agent := s.env.Target, b.getImportPath("agent")
	renderFields := func(inputs, results []int) (fields []jen.Code) {
		for _, i := range inputs {
			fields = append(fields, jen.Id(target.Inputs[i].Name()).Add(s.env.Type(target.Inputs[i].Type())))
		}
		for _, i := range results {
			fields = append(fields, jen.Id(templates.ResultField(i)).Add(s.env.Type(target.Results[i].Type())))
		}
		return fields
	}
	inputsType := jen.Id(s.getInputsType() + s.formatTypeArguments())
	if forTestFile == s.File.Test {
		declarations = append(declarations, jen.Type().Id(s.getInputsType()).Add(s.renderTypeParams()).Struct(renderFields(s.copiedInputs, nil)...))
		if s.isRecorded {
			declarations = append(declarations, jen.Type().Id(s.getOutputsType()).Add(s.renderTypeParams()).Struct(renderFields(s.copiedOutputs, s.copiedResults)...))
		} else {
			declarations = append(declarations, s.renderRepeat(inputsType))
		}
	}
	var cases, body []jen.Code
	for i, d := range s.directives {
		if d.IsInTestFile == forTestFile {
			accept := jen.Id(checkParameter).Dot("AcceptInputs").Call()
			property := jen.Func().Params(jen.Id(s.env.Local("t")).Op("*").Add(s.env.Prop("T")), jen.Id(s.env.Local("in")).Add(inputsType)).
				Block(slices.Concat(d.check.Setup, []jen.Code{accept}, d.check.Body)...)
			cases = append(cases, jen.Case(jen.Lit(i)).Block(jen.Qual(agent, "RunCheck").Call(jen.Id(checkParameter), property)))
		}
	}
	if cases == nil {
		return declarations
	}
	if s.isRecorded {
		body = append(body, jen.Type().Id(outputsAlias).Op("=").Id(s.getOutputsType()+s.formatTypeArguments()))
	}
	method := "RandgenCheck"
	if forTestFile {
		method += "InTest"
	}
	return append(declarations, jen.Func().Params(jen.Op("*").Add(inputsType)).Id(method).
		Params(jen.Id("_randgenIndex").Int(), jen.Id(checkParameter).Op("*").Qual(agent, "Check")).
		Block(append(body, jen.Switch(jen.Id("_randgenIndex")).Block(cases...))...))
}

// renderRepeat returns the method of inputsType that makes the original call again.
func (s *site) renderRepeat(inputsType jen.Code) jen.Code {
	var arguments []jen.Code
	for _, v := range s.env.Target.Inputs {
		arguments = append(arguments, jen.Id("_randgenInputs").Dot(v.Name()))
	}
	var results []string
	for i := range s.env.Target.Results {
		results = append(results, fmt.Sprint("_randgenResult", i))
	}
	call := s.env.Call(s.env.Target, arguments...)
	if results != nil {
		call = jen.Id(strings.Join(results, ", ")).Op(":=").Add(call)
	}
	return jen.Func().Params(jen.Id("_randgenInputs").Op("*").Add(inputsType)).Id("RandgenRepeat").Params().Index().Interface().
		Block(call, jen.Return(jen.Id(s.formatDigestOutputs(results))))
}

// renderRegistration returns the init function that registers the variables which pkg owns. The file that is no test
// also enables the package's sites, and its import of the agent makes the worker start before the package's initialisers.
func (b *build) renderRegistration(pkg *sourcePackage, forTestFile bool) []jen.Code {
	pointers := map[string]jen.Code{}
	for _, s := range b.sites {
		for name, v := range s.footprint.variables {
			if v.owner == pkg && v.isInTest == forTestFile {
				pointers[name] = jen.Lit(name).Op(":").Op("&").Qual(v.Pkg().Path(), v.Name())
			}
		}
	}
	path := pkg.Types.Path()
	if forTestFile {
		if path = ""; len(pointers) == 0 {
			return nil
		}
	}
	var entries []jen.Code
	for _, name := range slices.Sorted(maps.Keys(pointers)) {
		entries = append(entries, pointers[name])
	}
	return []jen.Code{jen.Func().Id("init").Params().Block(
		jen.Qual(b.getImportPath("agent"), "RegisterPackage").Call(jen.Lit(path), jen.Map(jen.String()).Interface().Values(entries...)))}
}

// renderFile returns a file of pkg whose imports have names that no declaration of the user's has.
func renderFile(pkg *sourcePackage, declarations []jen.Code) ([]byte, error) {
	render := func(aliases map[string]string) ([]byte, error) {
		file := jen.NewFilePathName(pkg.Types.Path(), pkg.Types.Name())
		for path, alias := range aliases {
			file.ImportAlias(path, alias)
		}
		for _, declaration := range declarations {
			file.Add(declaration)
		}
		var content bytes.Buffer
		err := file.Render(&content)
		return content.Bytes(), err
	}
	content, err := render(nil)
	if err != nil {
		return nil, err
	}
	head, _ := parser.ParseFile(token.NewFileSet(), "", content, parser.ImportsOnly) // it has been formatted
	aliases := map[string]string{}
	for i, spec := range head.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		aliases[path] = fmt.Sprint("_randgenImport", i)
	}
	return render(aliases)
}
