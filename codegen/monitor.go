package codegen

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/templates"
)

// A MonitorEnv is the [templates.Env] for the checks of one monitored function.
// Those stay generic: a placeholder type with the same name stands for each type parameter.
type MonitorEnv struct {
	env
	Target *templates.Target
	// Called lists the functions whose calls have been rendered.
	Called []*types.Func
}

// NewMonitorEnv returns the environment for f, which may be a copy with another contract.
func (s *Suite) NewMonitorEnv(f *boundaries.Func) *MonitorEnv {
	return &MonitorEnv{env: env{s}, Target: s.instantiateUnchecked(f, s.listPlaceholders(f.Object))}
}

// ListTypeParams returns the type parameters of the receiver of fn, and then its own.
func ListTypeParams(fn *types.Func) []*types.TypeParam {
	sig := fn.Signature()
	return slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
}

func (s *Suite) listPlaceholders(fn *types.Func) (placeholders []types.Type) {
	params := ListTypeParams(fn)
	for i, param := range params {
		name := param.Obj().Name()
		if name == "_" {
			name = fmt.Sprint("_randgenType", i)
		}
		s.declared[name] = true // so that no variable hides it
		placeholders = append(placeholders, types.NewNamed(types.NewTypeName(token.NoPos, s.pkg.Types, name, nil), nil, nil))
	}
	// A type that may be or hold a float is compared with a tolerance.
	float := types.Typ[types.Float64]
	for i, param := range params {
		var underlying types.Type = types.NewStruct([]*types.Var{types.NewField(token.NoPos, s.pkg.Types, "_", float, false)}, nil)
		members := boundaries.Members(param.Constraint())
		if len(members) > 0 && !slices.ContainsFunc(members, func(t types.Type) bool { return gotype.IsNumber(t) != gotype.IsNumber(members[0]) }) {
			list, args := fn.Signature().RecvTypeParams(), placeholders
			if i >= list.Len() {
				list, args = fn.Signature().TypeParams(), placeholders[list.Len():]
			}
			if member := substitute(members[max(slices.IndexFunc(members, gotype.IsFloat), 0)], list, args[:list.Len()]); member != nil {
				underlying = member.Underlying()
			}
		}
		placeholders[i].(*types.Named).SetUnderlying(underlying)
	}
	return placeholders
}

// instantiateUnchecked is instantiate for arguments that need not satisfy their constraints. If their number is wrong, f stays generic.
func (s *Suite) instantiateUnchecked(f *boundaries.Func, args []types.Type) *templates.Target {
	t, sig := &templates.Target{Func: f}, f.Object.Signature()
	if len(args) == len(ListTypeParams(f.Object)) {
		t.TypeArgs = args
	}
	var inputs []*types.Var
	receiverCount := sig.RecvTypeParams().Len()
	if recv := sig.Recv(); recv != nil {
		receiverType := recv.Type()
		if receiverCount > 0 && len(t.TypeArgs) > 0 {
			receiverType = substitute(receiverType, sig.RecvTypeParams(), args[:receiverCount])
			method, _, _ := types.LookupFieldOrMethod(receiverType, true, f.Object.Pkg(), f.Object.Name())
			sig = method.(*types.Func).Signature()
		}
		inputs = append(inputs, types.NewParam(recv.Pos(), recv.Pkg(), recv.Name(), receiverType))
	}
	if len(t.TypeArgs) > receiverCount {
		instance, _ := types.Instantiate(nil, sig, args[receiverCount:], false) // it fails only when it validates
		sig = instance.(*types.Signature)
	}
	t.Inputs = s.nameInputs(slices.AppendSeq(inputs, sig.Params().Variables()))
	t.Results = slices.Collect(sig.Results().Variables())
	return t
}

// Partner refuses no function. The caller judges the effects of those in Called.
func (e *MonitorEnv) Partner(of *templates.Target, fn *types.Func) (*templates.Target, error) {
	return e.instantiateUnchecked(e.findFunc(fn), of.TypeArgs), nil
}

// Machines adds the target to the machine of its receiver, by whose getters receivers are then compared.
func (e *MonitorEnv) Machines() []*templates.Machine {
	machines := e.env.Machines()
	for i, m := range machines {
		if m.Object == boundaries.Receiver(e.Target.Object) {
			extended := *m
			extended.Methods = append(slices.Clip(m.Methods), e.Target)
			machines[i] = &extended
		}
	}
	return machines
}

// Method is that of [templates.Env].
func (e *MonitorEnv) Method(receiver jen.Code, f *templates.Target) *jen.Statement {
	e.Called = append(e.Called, f.Object)
	if len(f.TypeArgs) == 0 {
		return jen.Add(receiver).Dot(f.Object.Name())
	}
	return e.env.Method(receiver, f)
}

// Call is that of [templates.Env].
func (e *MonitorEnv) Call(f *templates.Target, args ...jen.Code) *jen.Statement {
	e.Called = append(e.Called, f.Object)
	return e.env.Call(f, args...)
}
