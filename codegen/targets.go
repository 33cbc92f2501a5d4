package codegen

import (
	"errors"
	"fmt"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/wording"
	"github.com/randgen/randgen/templates"
)

// A target is a function or method that users can call, whether or not it can be tested.
type target struct {
	*templates.Target
	stem string
	file *boundaries.File // that holds its generator
	// helper is set if it only makes arguments for others, and has no tests: it
	// is of another package, or has other type arguments than the tested one.
	helper bool
	// skip says why it has no test, and path shows the calls that lead to an effect.
	skip         string
	path         []string
	skipEvidence infer.Evidence // if skip was inferred
	// isAccessible is set if its struct of arguments can be written.
	isAccessible bool

	lock     lockRole
	own      requirements       // of a call, without its inputs
	partners []*boundaries.Func // the other functions that its tests may call

	fields []types.Type // of that struct
	drawing
	handles        []int            // the inputs that the receiver gave out
	handleEvidence []infer.Evidence // for each of those

	member *machine // of which it is a method
	makes  *machine // of which it is a constructor

	callable     infer.Callable // set by describeCallable
	stateSummary *boundaries.Summary
	tests        []*test
	feeds        []templates.Feed
	samples      []templates.Sample
	isSampled    bool // the sample of another target calls its generator
	// isProvedTotal is set if it has no crash test for that reason, and isOnlyFilled if its only test needs no generator.
	isProvedTotal, isOnlyFilled bool
	aiming
}

func (s *Suite) findTargets() {
	for _, f := range s.pkg.Funcs {
		if s.reachable(f) {
			s.newTarget(f)
		}
	}
	s.addAdapters()
	for i := 0; i < len(s.targets); i++ { // helpers join the list
		s.prepare(s.targets[i])
	}
}

// reachable reports whether f is part of what the package offers. A command
// offers nothing, so there every function counts.
func (s *Suite) reachable(f *boundaries.Func) bool {
	name, recv := f.Object.Name(), boundaries.Receiver(f.Object)
	switch {
	case f.File.Test || name == "_" || recv == nil && (name == "init" || name == "main"):
		return false
	case s.pkg.Types.Name() == "main" || f.Contract.AsksForTest():
		return true
	}
	return f.Object.Exported() && (recv == nil || recv.Exported() || s.offered(recv, name) || s.isPromoted(recv, f))
}

// offered reports whether users can call a method of the unexported type obj,
// on the result of an exported function or on an exported variable.
func (s *Suite) offered(obj *types.TypeName, method string) bool {
	return slices.ContainsFunc(s.makers[obj], func(f *boundaries.Func) bool {
		recv := boundaries.Receiver(f.Object)
		return f.Object.Exported() && (recv == nil || recv.Exported()) && s.hasMember(f.Object.Signature().Results().At(0).Type(), method)
	}) || len(s.variablesOf(s.pkg.Types, func(t types.Type) bool { return boundaries.NameOf(t) == obj })) > 0
}

func (s *Suite) newTarget(f *boundaries.Func) {
	t := &target{stem: stemOf(f), file: f.File}
	var err error
	if t.Target, err = s.instantiate(f, nil); err != nil {
		t.Target, t.skip = &templates.Target{Func: f}, err.Error()
	}
	t.Generator = s.generatorName(f.Object, t.stem)
	if t.Args = s.kept[f.Object].args; t.Args == "" {
		t.Args = s.unique(argsName(t.stem))
	}
	s.targets, s.targetOf[f.Object] = append(s.targets, t), t
}

// newHelper returns f with the given type arguments for the machine m alone, or nil if it cannot have them.
func (s *Suite) newHelper(f *boundaries.Func, args []types.Type, m *machine) *target {
	instance, err := s.instantiate(f, args)
	if err != nil {
		return nil
	}
	t := &target{Target: instance, stem: stemOf(f) + m.variant, file: m.file, helper: true}
	if f.File == nil {
		t.stem = wording.UpperFirst(f.Object.Pkg().Name()) + t.stem
	}
	t.Generator, t.Args = s.unique("gen"+t.stem), s.unique(argsName(t.stem))
	s.targets = append(s.targets, t)
	return t
}

// instantiate chooses the type arguments of f, unless args fit, and names its
// inputs. Those of a receiver come before those of the method itself.
func (s *Suite) instantiate(f *boundaries.Func, args []types.Type) (*templates.Target, error) {
	t, sig := &templates.Target{Func: f}, f.Object.Signature()
	var inputs []*types.Var
	if recv := sig.Recv(); recv != nil {
		own := sig.TypeParams().Len()
		if len(args) != sig.RecvTypeParams().Len()+own {
			own = 0
		}
		named, err := s.instance(boundaries.Receiver(f.Object), args[:len(args)-own])
		if err != nil {
			return nil, err
		}
		method, _, _ := types.LookupFieldOrMethod(named, true, f.Object.Pkg(), f.Object.Name())
		if _, ok := method.(*types.Func); !ok {
			return nil, errors.New("it is not a method of its type")
		}
		var typ types.Type = named
		if boundaries.IsPointer(recv.Type()) {
			typ = types.NewPointer(named)
		}
		sig, args = method.(*types.Func).Signature(), args[len(args)-own:]
		t.TypeArgs = slices.Collect(named.TypeArgs().Types())
		inputs = append(inputs, types.NewParam(recv.Pos(), recv.Pkg(), recv.Name(), typ))
	}
	if sig.TypeParams() != nil {
		instance, chosen, err := s.instantiateType(f.Object, sig, args)
		if err != nil {
			return nil, err
		}
		sig, t.TypeArgs = instance.(*types.Signature), append(t.TypeArgs, chosen...)
	}
	t.Inputs = s.nameInputs(slices.AppendSeq(inputs, sig.Params().Variables()))
	t.Results = slices.Collect(sig.Results().Variables())
	return t, nil
}

// nameInputs returns inputs with a name for each that is blank or has none.
func (s *Suite) nameInputs(inputs []*types.Var) (named []*types.Var) {
	used := map[string]bool{"": true, "_": true}
	for i, v := range inputs {
		name := v.Name()
		if used[name] {
			name = fmt.Sprint("arg", i)
			if obj := boundaries.NameOf(v.Type()); obj != nil {
				name = s.local(initial(obj))
			}
			for used[name] || slices.ContainsFunc(inputs, func(v *types.Var) bool { return v.Name() == name }) {
				name += "_"
			}
		}
		used[name] = true
		named = append(named, types.NewParam(v.Pos(), v.Pkg(), name, v.Type()))
	}
	return named
}

// valuesFor returns the values that a directive lists for input i.
func (t *target) valuesFor(i int) (list []boundaries.Expr) {
	for _, values := range t.Contract.Values {
		if values.Param == boundaries.Inputs(t.Object)[i] {
			list = append(list, values.List...)
		}
	}
	return list
}

// input refers to input i in a generator.
func (s *Suite) input(t *target, i int) *jen.Statement {
	return jen.Id(s.local("in")).Dot(t.Inputs[i].Name())
}

// inputNames returns the names of the fields of t's struct.
func (t *target) inputNames() (names []string) {
	for _, v := range t.Inputs {
		names = append(names, v.Name())
	}
	return names
}
