package directives

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

func (s subject) reference(text span) *mistake {
	fn, m := s.function(text)
	switch {
	case m != nil:
		return m
	case s.contract.Reference != nil:
		return wrong(text, "the reference is already stated")
	case fn == s.fn:
		return wrong(text, "%s cannot be its own reference", fn.Name())
	case !slices.EqualFunc(boundaries.Inputs(s.fn), boundaries.Inputs(fn), fits) || !slices.EqualFunc(results(fn), results(s.fn), fits):
		return wrong(text, "%s must take and return what %s does, but is %s", fn.Name(), s.fn.Name(), s.spell(fn.Type()))
	}
	s.contract.Reference = fn
	return nil
}

func (s subject) inverse(text span) *mistake {
	fn, m := s.function(text)
	switch {
	case m != nil:
		return m
	case s.contract.Inverse != nil:
		return wrong(text, "the inverse is already stated")
	case !feeds(s.fn, fn) || !feeds(fn, s.fn):
		return wrong(text, "%s must take what %s returns and return what it takes, but is %s", fn.Name(), s.fn.Name(), s.spell(fn.Type()))
	}
	s.contract.Inverse = fn
	return nil
}

// function resolves f, pkg.F, T.M, (*T).M, or the bare name of a method of the same type.
func (s subject) function(text span) (*types.Func, *mistake) {
	text = text.code()
	path := strings.Split(strings.NewReplacer("(*", "", ")", "").Replace(text.text), ".")
	if slices.ContainsFunc(path, func(name string) bool { return !token.IsIdentifier(name) }) {
		return nil, wrong(text, "want the name of a function, not %q", text.text)
	}
	sc := s.scope()
	names := sc.names()
	obj := sc.lookup(path[0])
	if recv := s.fn.Signature().Recv(); recv != nil {
		names = append(members(recv.Type()), names...)
		if method, ok := s.member(recv, path[0]).(*types.Func); ok && len(path) == 1 && method.Origin() != s.fn {
			obj = method
		} else if path[0] == recv.Name() && len(path) > 1 {
			obj = recv
		}
	}
	name := path[0]
	for _, next := range path[1:] {
		if obj == nil {
			break
		}
		if imported, ok := obj.(*types.PkgName); ok {
			names = slices.DeleteFunc(imported.Imported().Scope().Names(), func(n string) bool { return !token.IsExported(n) })
		} else {
			names = members(obj.Type())
		}
		name, obj = next, s.member(obj, next)
	}
	switch obj := obj.(type) {
	case nil:
		return nil, wrong(text, "undefined: %s%s", text.text, wording.Suggest(name, names))
	case *types.Func:
		return obj.Origin(), nil
	}
	return nil, wrong(text, "%s is not a declared function or method", text.text)
}

// member looks name up in a package, or in the type of another object.
func (s subject) member(of types.Object, name string) types.Object {
	if imported, ok := of.(*types.PkgName); ok {
		if !token.IsExported(name) {
			return nil
		}
		return imported.Imported().Scope().Lookup(name)
	}
	obj, _, _ := types.LookupFieldOrMethod(of.Type(), true, s.pkg.Types, name)
	return obj
}

func results(fn *types.Func) []*types.Var {
	return slices.Collect(fn.Signature().Results().Variables())
}

// fits reports whether from can be passed as to. Type parameters are not chosen
// yet, so anything that involves one is given the benefit of the doubt.
func fits(from, to *types.Var) bool {
	a, b := from.Type(), to.Type()
	if name := boundaries.NameOf(a); name != nil && name == boundaries.NameOf(b) {
		return true
	}
	return types.AssignableTo(a, b) || isGeneric(a) || isGeneric(b)
}

func isGeneric(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), isGeneric)
	case *types.Map:
		return isGeneric(t.Key()) || isGeneric(t.Elem())
	case *types.Signature:
		return isGeneric(t.Params()) || isGeneric(t.Results())
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return isGeneric(v.Type()) })
	case interface{ Elem() types.Type }:
		return isGeneric(t.Elem())
	}
	return false
}

// feeds reports whether something that f can produce is an input of g.
func feeds(f, g *types.Func) bool {
	outputs := results(f)
	for _, v := range boundaries.Inputs(f) {
		switch v.Type().Underlying().(type) {
		case *types.Pointer, *types.Slice, *types.Map, *types.Interface:
			outputs = append(outputs, v)
		}
	}
	for _, out := range outputs {
		for _, in := range boundaries.Inputs(g) {
			if !boundaries.IsError(out.Type()) && (fits(out, in) || carriesBytes(out.Type()) && carriesBytes(in.Type())) {
				return true
			}
		}
	}
	return false
}

// carriesBytes reports whether t is text, or could be a reader or a writer.
func carriesBytes(t types.Type) bool {
	return boundaries.IsText(t) || types.IsInterface(t)
}
