package codegen

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
)

// object refers to a package-level or predeclared object.
func (s *Suite) object(obj types.Object) *jen.Statement {
	if obj.Pkg() == nil || obj.Pkg() == s.pkg.Types {
		return jen.Id(obj.Name())
	}
	s.nameImport(obj.Pkg().Path(), obj.Pkg().Name())
	return jen.Qual(obj.Pkg().Path(), obj.Name())
}

func (s *Suite) typeArguments(args []types.Type) jen.Code {
	if len(args) == 0 {
		return jen.Null()
	}
	return jen.TypesFunc(func(g *jen.Group) {
		for _, arg := range args {
			g.Add(s.spell(arg))
		}
	})
}

// spell writes a type.
func (s *Suite) spell(t types.Type) *jen.Statement {
	switch t := t.(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return jen.Qual("unsafe", "Pointer")
		} else if s.declared[t.Name()] {
			return jen.Id(types.Typ[t.Kind()].Name()) // byte and rune have other names
		}
		return jen.Id(types.Default(t).(*types.Basic).Name())
	case *types.Alias:
		if !s.nameable(t.Obj()) {
			return s.spell(t.Rhs())
		}
		return s.object(t.Obj()).Add(s.typeArguments(slices.Collect(t.TypeArgs().Types())))
	case *types.Named:
		return s.object(t.Obj()).Add(s.typeArguments(slices.Collect(t.TypeArgs().Types())))
	case *types.Pointer:
		return jen.Op("*").Add(s.spell(t.Elem()))
	case *types.Slice:
		return jen.Index().Add(s.spell(t.Elem()))
	case *types.Array:
		return jen.Index(s.arrayLength(t)).Add(s.spell(t.Elem()))
	case *types.Map:
		return jen.Map(s.spell(t.Key())).Add(s.spell(t.Elem()))
	case *types.Chan:
		elem := s.spell(t.Elem())
		if inner, ok := t.Elem().(*types.Chan); ok && inner.Dir() == types.RecvOnly {
			elem = jen.Parens(elem)
		}
		return jen.Id([...]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}[t.Dir()]).Add(elem)
	case *types.Signature:
		return jen.Func().Add(s.signature(t))
	case *types.Struct:
		return jen.StructFunc(func(g *jen.Group) {
			for i := range t.NumFields() {
				field := g.Null()
				if !t.Field(i).Embedded() {
					field.Id(t.Field(i).Name())
				}
				if field.Add(s.spell(t.Field(i).Type())); t.Tag(i) != "" {
					field.Id(strconv.Quote(t.Tag(i)))
				}
			}
		})
	case *types.Interface:
		return jen.InterfaceFunc(func(g *jen.Group) {
			for m := range t.Methods() {
				g.Id(m.Name()).Add(s.signature(m.Signature()))
			}
		})
	}
	return jen.Id(t.String())
}

func (s *Suite) signature(sig *types.Signature) *jen.Statement {
	list := func(vars *types.Tuple, variadic bool) (codes []jen.Code) {
		for i := range vars.Len() {
			if slice, ok := vars.At(i).Type().(*types.Slice); ok && variadic && i == vars.Len()-1 {
				codes = append(codes, jen.Op("...").Add(s.spell(slice.Elem())))
			} else {
				codes = append(codes, s.spell(vars.At(i).Type()))
			}
		}
		return codes
	}
	code := jen.Params(list(sig.Params(), sig.Variadic())...)
	if results := list(sig.Results(), false); len(results) > 0 {
		code.Params(results...)
	}
	return code
}

// nameable reports whether a file of the package can refer to the type name obj.
func (s *Suite) nameable(obj *types.TypeName) bool {
	switch pkg := obj.Pkg(); {
	case pkg == nil:
		return !s.declared[obj.Name()]
	case pkg == s.pkg.Types:
		return s.named[obj] != nil
	case !obj.Exported():
		return false
	}
	path := "/" + obj.Pkg().Path() + "/"
	i := strings.LastIndex(path, "/internal/")
	return !strings.HasPrefix(path, "/vendor/") &&
		(i < 0 || i > 0 && strings.HasPrefix("/"+s.pkg.Types.Path()+"/", path[:i+1]) || slices.Contains(s.pkg.Types.Imports(), obj.Pkg()))
}

// checkAccessible reports why code for the file from cannot write t, or nil.
func (s *Suite) checkAccessible(from *boundaries.File, t types.Type) error {
	if alias, ok := t.(*types.Alias); ok && alias.Obj().Pkg() != s.pkg.Types && s.nameable(alias.Obj()) && alias.TypeArgs() == nil {
		return nil
	}
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if s.declared[t.Name()] && s.declared[types.Typ[t.Kind()].Name()] {
			return fmt.Errorf("a test cannot name the predeclared type %s", t.Name())
		}
	case *types.Named:
		if obj := t.Obj(); !s.nameable(obj) || obj.Pkg() == s.pkg.Types && !s.sees(from, obj) {
			return fmt.Errorf("a test cannot name the type %s", s.describe(t))
		}
		parts = slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		for _, v := range slices.Concat(slices.Collect(t.Params().Variables()), slices.Collect(t.Results().Variables())) {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	}
	for _, part := range parts {
		if err := s.checkAccessible(from, part); err != nil {
			return err
		}
	}
	return nil
}

// describe writes a type for a message.
func (s *Suite) describe(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == s.pkg.Types {
			return ""
		}
		return pkg.Name()
	})
}
