package table

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/observable"
	"github.com/randgen/randgen/internal/overlay/compare"
)

// maxGetters is how many getters a row calls on one value.
const maxGetters = 4

// shownMethods are those that the helpers can call on any value that has them.
var shownMethods = []string{"String", "Error", "Unwrap", "Is", "As", "Read"}

// A view says what rows can see of the package's values, so that the search looks at no more than that.
type view struct {
	observed *observable.Package
	rules    compare.Rules
	types    map[string]*types.TypeName // by key
}

func (r *run) newView() view {
	var declared []types.Type
	for _, f := range r.analysis.Funcs {
		if !f.File.Test {
			declared = append(declared, f.Object.Type())
		}
	}
	for _, named := range r.analysis.Named {
		if !named.File.Test {
			declared = append(declared, named.Object.Type())
		}
	}
	rules, found := r.observed.FindRules(declared, r.pkg.Dirs())
	return view{r.observed, rules, found}
}

// getReceiverType returns the type whose state a row of s checks at its end, or nil.
func (s *subject) getReceiverType() types.Type {
	if s.Callee == nil {
		return s.Type.Type()
	} else if s.Callee.Object.Signature().Recv() != nil {
		return s.Callee.Inputs[0].Type()
	}
	return nil
}

// selectRules returns the rules of s: String for each type that shows nothing else, and further getters for its receiver and its result.
func (v view) selectRules(s *subject) compare.Rules {
	rules := compare.Rules{Packages: v.rules.Packages, Getters: map[string][]string{}, ValuesOnly: true}
	for key, getters := range v.rules.Getters {
		if isOpaque(v.types[key].Type()) && slices.Contains(getters, "String") {
			rules.Getters[key] = []string{"String"}
		}
	}
	addGetters := func(t types.Type) {
		if key := formatTypeKey(t); hasPrivateFields(t) {
			rules.Getters[key] = selectGetters(t, v.rules.Getters[key])
		}
	}
	if s.Callee != nil && len(s.Callee.Results) > 0 && rules.Getters[formatTypeKey(s.Callee.Results[0].Type())] == nil {
		addGetters(s.Callee.Results[0].Type())
	}
	if receiver := s.getReceiverType(); receiver != nil {
		addGetters(receiver)
	}
	return rules
}

// selectGetters returns the most telling of the getters of t: String, and then those whose results are not references.
func selectGetters(t types.Type, getters []string) []string {
	rank := func(name string) int {
		switch findMethod(t, name).Signature().Results().At(0).Type().Underlying().(type) {
		case *types.Basic:
			if name == "String" {
				return 0
			}
			return 1
		case *types.Slice, *types.Array, *types.Map, *types.Struct:
			return 2
		}
		return 3
	}
	getters = slices.SortedStableFunc(slices.Values(getters), func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return getters[:min(len(getters), maxGetters)]
}

// listGetters returns the getters that a row of s calls on a value of type t, as methods.
func (s *subject) listGetters(t types.Type) (getters []*types.Func) {
	for _, name := range s.rules.Getters[formatTypeKey(t)] {
		getters = append(getters, findMethod(t, name))
	}
	return getters
}

// formatTypeKey returns the key of the named type that t is or points to, or "".
func formatTypeKey(t types.Type) string {
	if obj := boundaries.NameOf(t); obj != nil {
		return observable.FormatKey(obj)
	}
	return ""
}

// findMethod returns the exported method of an addressable t, or nil.
func findMethod(t types.Type, name string) *types.Func {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, _ := obj.(*types.Func)
	return method
}

func listFields(t types.Type) []*types.Var {
	if fields, ok := boundaries.Pointee(t).Underlying().(*types.Struct); ok {
		return slices.Collect(fields.Fields())
	}
	return nil
}

func hasPrivateFields(t types.Type) bool {
	return slices.ContainsFunc(listFields(t), func(f *types.Var) bool { return !f.Exported() })
}

// isOpaque reports whether t is or points to a struct without exported fields.
func isOpaque(t types.Type) bool {
	return boundaries.Is[*types.Struct](boundaries.Pointee(t)) && !slices.ContainsFunc(listFields(t), (*types.Var).Exported)
}

// findUnsafeMethod says why the helpers must not show the values of s, or returns "".
func (v view) findUnsafeMethod(s *subject) string {
	var pending []types.Type
	for _, f := range s.Funcs {
		for _, variable := range slices.Concat(boundaries.Inputs(f.Object), slices.Collect(f.Object.Signature().Results().Variables())) {
			// An interface among the inputs holds a drawn value, whose methods the generator has vouched for.
			if !types.IsInterface(variable.Type()) || !slices.Contains(boundaries.Inputs(f.Object), variable) {
				pending = append(pending, variable.Type())
			}
		}
	}
	for seen := map[string]bool{}; len(pending) > 0; pending = pending[1:] {
		t := boundaries.Pointee(pending[0])
		if key := cmp.Or(formatTypeKey(t), t.String()); !seen[key] {
			seen[key] = true
			if reason := v.findEffectOfShowing(t); reason != "" {
				return reason
			}
			pending = append(pending, v.listShownParts(s, t)...)
		}
	}
	return ""
}

func (v view) findEffectOfShowing(t types.Type) string {
	for _, name := range shownMethods {
		method := findMethod(t, name)
		if method == nil || types.IsInterface(method.Signature().Recv().Type()) || name == "String" && !isOpaque(t) {
			continue
		}
		if effect := findObstacle(v.observed.Describe(method).SideEffects); effect != nil {
			return fmt.Sprintf("showing its values would call %s: %s", boundaries.FuncName(method), effect.What)
		}
	}
	return ""
}

// listShownParts returns the types of the values that a row can show as parts of a t.
func (v view) listShownParts(s *subject, t types.Type) (parts []types.Type) {
	for _, getter := range s.listGetters(t) {
		parts = append(parts, getter.Signature().Results())
	}
	switch t := t.Underlying().(type) {
	case *types.Interface:
		for _, key := range sortKeys(v.types) {
			if held := v.types[key].Type(); !types.IsInterface(held) && types.Implements(types.NewPointer(held), t) {
				parts = append(parts, held)
			}
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() {
				parts = append(parts, field.Type())
			}
		}
	case *types.Tuple:
		for variable := range t.Variables() {
			parts = append(parts, variable.Type())
		}
	case *types.Signature: // an iterator, or its yield function
		parts = append(parts, t.Params())
	case *types.Map:
		parts = append(parts, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	}
	return parts
}
