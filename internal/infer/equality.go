package infer

import (
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	equalityRule = &Rule{"equality-method", "a type with unexported fields has an Equal or Cmp method, which decides whether two values differ"}
	validityRule = &Rule{"validity-method", "a type has a Valid method, and laws hold only for the values that pass it"}
	observerRule = &Rule{"observer-method", "two receivers are compared by their getters, since the order of calls may leave harmless differences inside"}
)

// FindEquality returns the Equal or Cmp method of an opaque type t that a test of f can call, or nil.
func (p *Package) FindEquality(f *Target, t types.Type) (*Target, Evidence) {
	if !gotype.IsOpaque(t) {
		return nil, Evidence{}
	}
	return p.findEqualityMethod(f, t)
}

// findEqualityMethod is FindEquality for any type.
func (p *Package) findEqualityMethod(f *Target, t types.Type) (*Target, Evidence) {
	method := p.findMethod(f, t, func(m *boundaries.Func) bool {
		sig := m.Object.Signature()
		return isOneOf(m.Object.Name(), "Equal", "Equals", "Eq", "Cmp", "Compare") &&
			sig.Params().Len() == 1 && boundaries.NameOf(sig.Params().At(0).Type()) == boundaries.NameOf(t) &&
			sig.Results().Len() == 1 && (gotype.IsBool(sig.Results().At(0).Type()) || gotype.IsInteger(sig.Results().At(0).Type()))
	})
	if method == nil {
		return nil, Evidence{}
	}
	return method, equalityRule.Explainf(method.Object.Pos(), "values are equal if %s says so", method.Name())
}

func (p *Package) hasEquality(f *Target, t types.Type) bool {
	method, _ := p.FindEquality(f, t)
	return method != nil
}

// FindValidityCheck returns the method that says whether a t is valid and that a test of f can call, or nil.
func (p *Package) FindValidityCheck(f *Target, t types.Type) (*Target, Evidence) {
	method := p.findMethod(f, t, func(m *boundaries.Func) bool {
		sig := m.Object.Signature()
		return isOneOf(m.Object.Name(), "Valid", "IsValid", "Validate", "valid", "isValid", "validate") &&
			sig.Params().Len() == 0 && sig.Results().Len() == 1 && gotype.IsStatus(sig.Results().At(0).Type())
	})
	if method == nil {
		return nil, Evidence{}
	}
	return method, validityRule.Explainf(method.Object.Pos(), "values that fail %s are discarded", method.Name())
}

// FindObservers returns the getters by which to compare two receivers of the method f. It returns none if their type has an equality.
func (p *Package) FindObservers(f *Target) ([]*Target, Evidence) {
	m := p.machineOf[f]
	if m == nil || p.hasEquality(f, f.Inputs[0].Type()) {
		return nil, Evidence{}
	}
	observers := slices.DeleteFunc(slices.Clone(m.Methods), func(g *Target) bool { return !p.isObserver(g) })
	if len(observers) == 0 {
		return nil, Evidence{}
	}
	return observers, observerRule.Explainf(m.Object.Pos(), "receivers are compared by %s", joinNames(observers))
}

// isObserver reports whether the method g is a getter whose results can be compared.
func (p *Package) isObserver(g *Target) bool {
	isData := func(t types.Type) bool { return !gotype.Contains(t, gotype.IsBehavior) && !gotype.IsOpaque(t) }
	isGetter := len(g.Inputs) == 1 && g.ReturnsOnly(isData) && !g.Mutates(0)
	return isGetter && !p.MayPanic(g) && !p.isNondeterministic(g) && !startsWithWord(g.Object.Name(), "cap")
}

func joinNames(funcs []*Target) string {
	var names []string
	for _, f := range funcs {
		names = append(names, f.Object.Name())
	}
	return strings.Join(names, ", ")
}
