package codegen

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// maxImplementations bounds the types that stand for one interface.
const maxImplementations = 12

func (s *Suite) planInterface(d *drawing, t types.Type, iface *types.Interface) error {
	if iface.Empty() {
		d.hasAny, d.hasText = true, true
		return nil
	}
	if s.streamFor(t) != nil || satisfies(bufferMethods, iface) {
		d.hasText = true
		return nil
	}
	if err := s.checkAccessible(d.from, t); err != nil {
		return err
	}
	if infer.IsClock(t) && s.planClock(d, t, iface) {
		return nil
	}
	if conn := s.findConnType(t); conn != nil {
		d.add("conn", s.prop("As").Types(s.spell(t), s.spell(conn)).Call())
		return s.plan(d, conn)
	}
	if isFileTree(iface) {
		s.planFileTree(d, t)
		return nil
	}
	if s.planImplementations(d, t, iface, false) > 0 {
		if s.hasOnlyTrivialImplementations(d, t, iface) {
			_ = d.tryOptional(func() error { return s.planOptionalFake(d, t) }) // the implementations will do without
		}
		return nil
	}
	if satisfies(duplexMethods, iface) {
		duplex := jen.Struct(jen.Op("*").Add(s.prop("Reader")), jen.Qual("io", "Writer"))
		d.add("duplex "+t.String(), s.prop("As").Types(s.spell(t), duplex).Call())
		d.hasText = true
		return nil
	}
	// A fake without results, such as a logger, costs no law, while an implementation may cost a worker.
	f := s.findFake(t, d.from)
	if f != nil && !f.HasResults() && s.planFake(d, t) == nil || s.planImplementations(d, t, iface, true) > 0 || s.planFake(d, t) == nil {
		return nil
	}
	return s.explainUnsafe(s.needsGenerator(t, "has no implementation that is safe to use"), s.listImplementingMethods(t, iface))
}

// hasOnlyTrivialImplementations reports whether the types that stand for t all have no fields, or wrap another t.
func (s *Suite) hasOnlyTrivialImplementations(d *drawing, t types.Type, iface *types.Interface) bool {
	count := 0
	for _, pkg := range s.homesOf(t) {
		for _, impl := range s.implementationsIn(pkg, iface, d.from) {
			fields := gotype.Fields(impl)
			wraps := slices.ContainsFunc(fields, func(field *types.Var) bool { return types.Identical(field.Type(), t) })
			if !isStruct(impl) || len(fields) > 0 && !wraps {
				return false
			}
			count++
		}
	}
	return count > 0
}

// planImplementations adds the values and the types that stand for t, and returns their number.
// Unless mayIsolate is set, it leaves out those that would make d need a worker.
func (s *Suite) planImplementations(d *drawing, t types.Type, iface *types.Interface, mayIsolate bool) (count int) {
	try := d.tryOptional
	if mayIsolate {
		try = d.try
	}
	for _, pkg := range s.homesOf(t) {
		for _, v := range s.variablesOf(pkg, func(of types.Type) bool {
			return s.implements(d.from, of, iface) && !types.IsInterface(of) || types.Identical(of, t)
		}) {
			if count++; count <= maxImplementations {
				code := s.object(v)
				d.add("value "+v.String(), s.renderValueRecipe(t, nil, code))
			}
		}
		for _, impl := range s.implementationsIn(pkg, iface, d.from) {
			if count >= maxImplementations {
				break
			}
			if try(func() error { return s.planImplementation(d, impl) }) == nil {
				count++
				d.add("as "+t.String()+impl.String(), s.prop("As").Types(s.spell(t), s.spell(impl)).Call())
			}
		}
	}
	return count
}

// planImplementation is plan for a type that is put in an interface, through which any of its methods may be called.
func (s *Suite) planImplementation(d *drawing, t types.Type) error {
	for _, f := range s.listMethods(t) {
		d.callees = append(slices.Clip(d.callees), f)
		d.isolation = cmp.Or(d.isolation, s.getCallRequirements(f).isolation)
	}
	return s.plan(d, t)
}

// listImplementingMethods returns the methods of all types that could stand for t if they had no effects.
func (s *Suite) listImplementingMethods(t types.Type, iface *types.Interface) (methods []*boundaries.Func) {
	for _, pkg := range s.homesOf(t) {
		for _, obj := range s.scopeOf(pkg).types {
			named, isNamed := obj.Type().(*types.Named)
			if isNamed && named.TypeParams() == nil && types.Implements(types.NewPointer(named), iface) {
				methods = append(methods, s.listMethods(named)...)
			}
		}
	}
	return methods
}

// homesOf returns the packages in which to look for the values of t.
func (s *Suite) homesOf(t types.Type) []*types.Package {
	if obj := boundaries.NameOf(t); obj != nil && s.directImports[obj.Pkg()] {
		return []*types.Package{s.pkg.Types, obj.Pkg()}
	}
	return []*types.Package{s.pkg.Types}
}

type implementationsKey struct {
	pkg        *types.Package
	iface      *types.Interface
	constraint string
}

// implementationsIn returns the types of pkg that users could pass as iface, in order of name.
func (s *Suite) implementationsIn(pkg *types.Package, iface *types.Interface, from *boundaries.File) []types.Type {
	key := implementationsKey{pkg, iface, from.Constraint}
	list, known := s.implementations[key]
	if !known {
		for _, obj := range s.scopeOf(pkg).types {
			if impl := s.implementation(obj, iface, from); impl != nil {
				list = append(list, impl)
			}
		}
		s.implementations[key] = list
	}
	return list
}

// implementation returns T or *T if name is a type T that users could pass as iface.
func (s *Suite) implementation(name *types.TypeName, iface *types.Interface, from *boundaries.File) types.Type {
	if name.IsAlias() || types.IsInterface(name.Type()) || !s.sees(from, name) ||
		!name.Exported() && len(s.constructorsOf(name)) == 0 && s.pkg.Types.Name() != "main" {
		return nil
	}
	if m, _, _ := types.LookupFieldOrMethod(name.Type(), true, iface.Method(0).Pkg(), iface.Method(0).Name()); m == nil {
		return nil
	}
	named, err := s.instance(name, nil)
	if err != nil {
		return nil
	}
	for _, t := range []types.Type{named, types.NewPointer(named)} {
		if s.implements(from, t, iface) && !slices.ContainsFunc(s.listMethods(t), hasEffect) {
			return t
		}
	}
	return nil
}

func hasEffect(f *boundaries.Func) bool {
	return f.SideEffects.Effect != nil || f.SideEffects.Files != nil
}

// harmless reports whether every method of t may be called, in any process.
func (s *Suite) harmless(t types.Type) bool {
	return !slices.ContainsFunc(s.listMethods(t), func(f *boundaries.Func) bool { return hasEffect(f) || f.SideEffects.Internal != nil })
}

// listMethods returns the methods of t and *t that have code, outside test files.
func (s *Suite) listMethods(t types.Type) (methods []*boundaries.Func) {
	for method := range types.NewMethodSet(types.NewPointer(boundaries.Pointee(t))).Methods() {
		fn := method.Obj().(*types.Func).Origin()
		f := s.funcs[fn]
		if !types.IsInterface(fn.Signature().Recv().Type()) && (f == nil && fn.Exported() || f != nil && !f.File.Test) {
			methods = append(methods, s.findFunc(fn))
		}
	}
	return methods
}

// variablesOf returns the exported variables of pkg that are safe to pass and whose type matches.
func (s *Suite) variablesOf(pkg *types.Package, matches func(types.Type) bool) (vars []*types.Var) {
	for _, v := range s.scopeOf(pkg).vars {
		if !v.Exported() || !matches(v.Type()) {
			continue
		}
		if s.sees(everywhere, v) && s.pkg.Shareable(v) {
			vars = append(vars, v)
		}
	}
	return vars
}
