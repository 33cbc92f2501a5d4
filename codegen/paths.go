package codegen

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/samples"
)

// pathRoles holds, for each role, the method of prop.Source that draws such a path and how randgen list describes it.
var pathRoles = map[infer.PathRole]struct{ method, description string }{
	infer.FileName:   {"FileName", "part of a path"},
	infer.InputFile:  {"InputFile", "a file with drawn content"},
	infer.OutputFile: {"OutputFile", "a file in the worker's directory"},
	infer.Directory:  {"Directory", "a new directory"},
}

func (t *target) usesFiles() bool { return isFileEffect(t.own.isolation) }

// findPathInputs sets the inputs of t that name files, and the samples for their content.
func (s *Suite) findPathInputs(t *target) {
	if !t.usesFiles() && (t.makes == nil || !slices.ContainsFunc(t.makes.methods, (*target).usesFiles)) {
		return
	}
	for _, input := range s.packageIndex.FindPathInputs(t.Target) {
		isStored := t.usesFiles() || input.Rule.Name == "path-flow" || input.Role == infer.Directory
		if !isStored || !s.isDrawnFreely(t, input.Index) {
			continue
		}
		if input.Role == infer.InputFile || input.Role == infer.OutputFile {
			if s.sampleIndex == nil {
				s.sampleIndex = samples.NewIndex(s.pkg)
			}
			syntax := s.sampleIndex.DeriveSyntax(s.packageIndex.ListReachable(t.Func))
			input.Samples = slices.Concat(syntax.Samples, t.Summary.Samples, input.Samples)
			t.tokens = slices.Concat(t.tokens, syntax.Keywords)
		}
		t.pathInputs = append(t.pathInputs, input)
	}
	if t.makes != nil && slices.ContainsFunc(t.pathInputs, func(input infer.PathInput) bool { return input.Role >= infer.OutputFile }) {
		t.sizeOptions = slices.DeleteFunc(infer.FindSizeOptions(t.Target), func(option infer.SizeOption) bool { return !s.isDrawnFreely(t, option.Index) })
	}
}

// isDrawnFreely reports whether no directive, generator, constant or earlier result supplies an input of t.
func (s *Suite) isDrawnFreely(t *target, index int) bool {
	field := t.fields[index]
	return t.valuesFor(index) == nil && s.supplierOf(field, t.file) == nil && !slices.Contains(t.handles, index) && !t.seen["enum "+b.TypeName(field)]
}

func (t *target) isPath(index int) bool {
	return slices.ContainsFunc(t.pathInputs, func(input infer.PathInput) bool { return input.Index == index })
}

// describePart names an input of t, or a field of it unless that is nil.
func (t *target) describePart(index int, field *types.Var) string {
	if field != nil {
		return t.Inputs[index].Name() + "." + field.Name()
	}
	return t.Inputs[index].Name()
}

func (t *target) addPathInferences(list *inferenceList) {
	for _, input := range t.pathInputs {
		list.add(input.Evidence, t.describePart(input.Index, input.Field)+" is "+pathRoles[input.Role].description)
	}
	for _, option := range t.sizeOptions {
		list.add(option.Evidence, t.describePart(option.Index, option.Field)+" is often small")
	}
}

func (e *emitter) renderPart(index int, field *types.Var) *jen.Statement {
	return jen.Id(e.local("in") + "." + e.target.describePart(index, field))
}

// guardNil makes statement depend on the input not being nil, if that is a pointer.
func (e *emitter) guardNil(index int, statement jen.Code) jen.Code {
	if !b.IsPointer(e.target.fields[index]) {
		return statement
	}
	return jen.If(e.input(e.target, index).Op("!=").Nil()).Block(statement)
}

// renderPaths writes the statements that draw the paths of the target.
func (e *emitter) renderPaths() (body []jen.Code) {
	t := e.target
	for _, input := range t.pathInputs {
		args := []jen.Code{jen.Op("&").Add(e.renderPart(input.Index, input.Field))}
		if input.Role == infer.InputFile || input.Role == infer.OutputFile {
			args = append(args, jen.Lit(t.Name()+"("+t.describePart(input.Index, input.Field)+")"))
			for i, text := range input.Samples {
				if slices.Index(input.Samples, text) == i {
					args = append(args, jen.Id(quoteSample(text)))
				}
			}
		}
		body = append(body, e.guardNil(input.Index, e.onSource(pathRoles[input.Role].method).Add(wrapped(args...))))
	}
	return body
}

// renderSizeOptions writes the block that makes files small enough for a few records to fill one.
func (e *emitter) renderSizeOptions() []jen.Code {
	const minSize, maxSize = 32, 512
	var block []jen.Code
	for _, option := range e.target.sizeOptions {
		part, size := e.renderPart(option.Index, option.Field), jen.Lit(0)
		if !option.IsMinimum {
			size = e.prop("Within").Call(e.source(), part, jen.Lit(minSize), jen.Lit(maxSize))
		}
		block = append(block, e.guardNil(option.Index, jen.Add(part).Op("=").Add(size)))
	}
	if len(block) == 0 {
		return nil
	}
	return []jen.Code{jen.If(e.onSource("Often").Call()).Block(block...)}
}

// planOpenFile is plan for os.File and os.Root. It reports whether t is one of them.
func (s *Suite) planOpenFile(d *drawing, t *types.Named) bool {
	name := t.Obj().Name()
	if t.Obj().Pkg().Path() != "os" || name != "File" && name != "Root" {
		return false
	}
	d.add("open "+name, s.prop("From").Call(s.prop("Open"+name)))
	d.hasText = true
	if d.isolation == nil {
		d.isolation = &b.Effect{What: b.FileEffect, Path: []string{"an *os." + name}}
	}
	return true
}
