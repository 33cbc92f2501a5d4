package codegen

import (
	"cmp"
	"errors"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/templates"
)

// env is the side of a Suite that templates see.
type env struct{ *Suite }

func (e env) Package() *boundaries.Package     { return e.pkg }
func (e env) Type(t types.Type) *jen.Statement { return e.spell(t) }
func (e env) Prop(name string) *jen.Statement  { return e.prop(name) }
func (e env) Local(name string) string         { return e.local(name) }

func (e env) Builtin(name string) *jen.Statement { return e.builtin(name) }

func (e env) HidesMethod(from *boundaries.File, t types.Type, name string) bool {
	return e.hidesMethod(from, t, e.pkg.Types, name)
}

func (e env) Targets() []*templates.Target {
	var list []*templates.Target
	for _, t := range e.targets {
		if t.skip == "" && !t.helper {
			list = append(list, t.Target)
		}
	}
	return list
}

func (e env) Machines() []*templates.Machine {
	var list []*templates.Machine
	for _, m := range e.machines {
		if m.tested() {
			list = append(list, m.Machine)
		}
	}
	return list
}

func (e env) Partner(of *templates.Target, fn *types.Func) (*templates.Target, error) {
	f := e.findFunc(fn)
	switch {
	case !visible(of.File, f.File):
		return nil, errors.New("it has another build constraint")
	case hasEffect(f) && f.Contract.Allow == "":
		return nil, errors.New("it " + cmp.Or(f.SideEffects.Effect, f.SideEffects.Files).What)
	case e.needsConstructedReceiver(of, f):
		return nil, errors.New("it needs a value that a constructor has set up")
	}
	if t := e.targetOf[of.Object]; t != nil && !slices.Contains(t.partners, f) {
		t.partners = append(t.partners, f)
	}
	if t := e.targetOf[f.Object]; t != nil && t.skip == "" && (len(t.TypeArgs) == 0 || slices.EqualFunc(t.TypeArgs, of.TypeArgs, types.Identical)) {
		return t.Target, nil
	}
	partner, err := e.instantiate(f, of.TypeArgs)
	if err != nil {
		return e.instantiate(f, nil)
	}
	return partner, nil
}

func (e env) CompileFailure(test templates.Test) string {
	return e.compileFailure(e.partOfTest(test), "its test")
}

func (e env) Method(receiver jen.Code, f *templates.Target) *jen.Statement {
	return jen.Add(receiver).Dot(f.Object.Name()).Add(e.ownTypeArguments(f))
}

func (e env) Call(f *templates.Target, args ...jen.Code) *jen.Statement {
	var callee *jen.Statement
	if f.Object.Signature().Recv() != nil {
		callee, args = e.Method(args[0], f), args[1:]
	} else {
		callee = e.function(f)
	}
	if n := len(args) - 1; f.Object.Signature().Variadic() && n == f.Object.Signature().Params().Len()-1 {
		args = append(slices.Clone(args[:n]), jen.Add(args[n]).Op("..."))
	}
	return callee.Call(args...)
}

// function refers to f as a value: a method by its method expression.
func (s *Suite) function(f *templates.Target) *jen.Statement {
	if f.Object.Signature().Recv() != nil {
		recv := s.spell(f.Inputs[0].Type())
		if boundaries.IsPointer(f.Inputs[0].Type()) {
			recv = jen.Parens(recv)
		}
		return recv.Dot(f.Object.Name()).Add(s.ownTypeArguments(f))
	}
	return s.object(f.Object).Add(s.ownTypeArguments(f))
}

// ownTypeArguments writes the type arguments of f that are not its receiver's.
func (s *Suite) ownTypeArguments(f *templates.Target) jen.Code {
	return s.typeArguments(f.TypeArgs[f.Object.Signature().RecvTypeParams().Len():])
}

func (s *Suite) prop(name string) *jen.Statement { return jen.Qual(s.opts.PropPath, name) }

func (s *Suite) builtin(name string) *jen.Statement {
	if name == "len" && s.declared[name] {
		return s.prop("Len")
	}
	return jen.Id(name)
}
