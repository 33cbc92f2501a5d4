package codegen

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
)

// This file keeps the user's own tests compiling when the generator that they call is no longer planned.

// An adapter asks for a generator of callee's inputs under the names that an edited stub uses.
type adapter struct {
	callee          *boundaries.Func
	generator, args string
	fields          []string
}

// findAdapter returns the adapter that c needs because its function has been
// renamed or unexported, or has had a parameter renamed.
func (s *Suite) findAdapter(c check, hasTarget bool) (adapter, bool) {
	callee, fields := s.findCallee(c)
	args, _ := c.caseType.(*ast.Ident)
	if callee == nil || args == nil || s.isUnedited(c.test) || s.taken[c.generator.Name] || s.taken[args.Name] {
		return adapter{}, false
	}
	inputs := s.nameInputs(boundaries.Inputs(callee.Object))
	if len(inputs) != len(fields) || len(slices.Compact(slices.Sorted(slices.Values(fields)))) != len(fields) {
		return adapter{}, false
	}
	renamed := false
	for i, field := range fields {
		switch slices.IndexFunc(inputs, func(v *types.Var) bool { return v.Name() == field }) {
		case i:
		case -1:
			renamed = true
		default:
			return adapter{}, false // the call passes the fields in another order
		}
	}
	needed := !hasTarget && len(s.excludedSources(c.generator.Name)) == 0 || c.subject == callee.Object && (renamed || !s.reachable(callee))
	// Every edited test of this generator must make do with those fields.
	usesOtherFields := func(other check) bool {
		return other.generator.Name == c.generator.Name && !s.isUnedited(other.test) &&
			slices.ContainsFunc(other.selectedFields(), func(name string) bool { return !slices.Contains(fields, name) })
	}
	return adapter{callee, c.generator.Name, args.Name, fields}, needed && !slices.ContainsFunc(s.checks, usesOtherFields)
}

// addAdapters adds a helper target for each adapter. It has no tests, and its generator skips if its function must not be called.
func (s *Suite) addAdapters() {
	for _, a := range s.adapters {
		instance, err := s.instantiate(a.callee, nil)
		if err != nil {
			continue
		}
		for i, v := range instance.Inputs {
			instance.Inputs[i] = types.NewParam(v.Pos(), v.Pkg(), a.fields[i], v.Type())
		}
		instance.Generator, instance.Args = a.generator, a.args
		s.targets = append(s.targets, &target{Target: instance, stem: a.generator, file: a.callee.File, helper: true})
	}
}

// A fallback is the generator of a type that has no machine of that name any more.
type fallback struct {
	name    string
	typ     types.Type
	file    *boundaries.File
	machine *machine // that makes the type under another name, or nil
	reason  string   // why there is none
}

// planFallbacks adds a fallback for each undeclared generator whose values are of a type of the package.
func (s *Suite) planFallbacks() {
	for _, c := range s.checks {
		name := c.generator.Name
		_, failed := s.exclusions[part{fallbackPart, name}]
		if failed || c.caseType == nil || s.isUnedited(c.test) || s.declared[name] || s.homeOf(name) != nil || len(s.excludedSources(name)) > 0 {
			continue
		}
		typ := s.pkg.Info.TypeOf(c.caseType)
		declaration := s.named[boundaries.NameOf(typ)]
		if declaration == nil || s.checkAccessible(declaration.File, typ) != nil {
			continue
		}
		f := &fallback{name: name, typ: typ, file: declaration.File, reason: s.describe(typ) + " has no state for a sequence of calls to change"}
		switch class := s.knownClass(typ, f.file); {
		case class.err != nil:
			f.reason = class.err.Error()
		case class.machine != nil && types.Identical(class.machine.Type, typ) && visible(f.file, class.machine.file):
			f.machine = class.machine
			s.wanted[f.machine.Generator] = true
		}
		s.fallbacks = append(s.fallbacks, f)
	}
}

func (s *Suite) fallbackGenerator(f *fallback) jen.Code {
	value := s.local("value")
	comment := f.name + " skips the tests that use it."
	body := []jen.Code{s.onSource("Skip").Call(jen.Lit(f.reason)), jen.Return(jen.Id(value))}
	if f.machine != nil {
		comment = f.name + " is the former name of " + f.machine.Generator + "."
		body = []jen.Code{jen.Return(jen.Id(f.machine.Generator).Call(s.source()))}
	}
	return jen.Comment(comment).Line().Func().Id(f.name).Params(s.sourceParam()).Params(jen.Id(value).Add(s.spell(f.typ))).Block(body...)
}

// homeOf returns the source file for which the named generator is written, or nil.
func (s *Suite) homeOf(generator string) *boundaries.File {
	for _, t := range s.targets {
		if t.Generator == generator && t.isAccessible {
			return t.file
		}
	}
	for _, m := range s.machines {
		if m.Generator == generator {
			return m.file
		}
	}
	for _, f := range s.fallbacks {
		if f.name == generator {
			return f.file
		}
	}
	return nil
}
