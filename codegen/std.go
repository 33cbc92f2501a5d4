package codegen

import (
	"go/types"
	"path"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

// planStd is plan for the std types that cannot be filled part by part.
func (s *Suite) planStd(d *drawing, t *types.Named) (known bool, err error) {
	pkg := t.Obj().Pkg()
	if pkg == s.pkg.Types || !s.pkg.Std(pkg) {
		return false, nil
	}
	if s.planOpenFile(d, t) {
		return true, nil
	}
	constructors, known := stdlib.Constructors[pkg.Path()+"."+t.Obj().Name()]
	known = known || stdlib.Placeholders.Match(pkg.Path()+"."+t.Obj().Name())
	for _, constructor := range constructors {
		pkgPath, name, _ := strings.Cut(constructor, ".")
		pkgName := path.Base(strings.TrimSuffix(pkgPath, "/v2"))
		s.nameImport(pkgPath, pkgName)
		d.add(constructor, s.prop("Made").Call(jen.Lit(pkgName+"."+name), jen.Qual(pkgPath, name)))
		if names, ok := stdlib.Conversions[constructor]; ok {
			d.add("as "+constructor, s.prop("As").Types(jen.Qual(pkgPath, names[0]), jen.Op("*").Qual(pkgPath, names[1])).Call())
		}
		d.hasText = true
		d.hasAny = d.hasAny || pkgPath == "reflect"
	}
	if fields, ok := t.Underlying().(*types.Struct); ok && !known && boundaries.HasPrivateState(fields) && !strings.HasPrefix(pkg.Path(), "sync") {
		return true, s.needsGenerator(t, "has private state")
	}
	return known || strings.HasPrefix(pkg.Path(), "sync"), nil
}

// checkPlaceholders returns an error if t, whose effects are allowed, could use a zero value in its input that only stands in for a database.
func (s *Suite) checkPlaceholders(t *target, input types.Type) error {
	if t.SideEffects.Effect == nil || s.supplierOf(input, t.file) != nil {
		return nil
	}
	for part := range gotype.Parts(input) {
		name := boundaries.NameOf(part)
		if name == nil || name.Pkg() == nil || !stdlib.Placeholders.Match(name.Pkg().Path()+"."+name.Name()) {
			continue
		}
		if s.supplierOf(part, t.file) != nil {
			return nil
		}
		return s.needsGenerator(part, "has private state")
	}
	return nil
}
