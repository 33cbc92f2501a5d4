package codegen

import (
	"cmp"
	"go/build/constraint"
	"go/types"
	"go/version"

	"github.com/randgen/randgen/boundaries"
)

// everywhere stands for a file that has no constraint.
var everywhere = &boundaries.File{}

// visible reports whether the file other, if it is the user's, is built whenever from is.
func visible(from, other *boundaries.File) bool {
	return other == nil || isAlwaysMet(other.Constraint) || from != nil && other.Constraint == from.Constraint
}

// isAlwaysMet reports whether a constraint holds wherever generated code is built,
// as does the build line of a stub under an older go.mod.
func isAlwaysMet(condition string) bool {
	return condition == "" || version.IsValid(condition) && version.Compare(condition, MinGo) <= 0
}

// sees reports whether code for the file from may name obj, wherever that file is built.
func (s *Suite) sees(from *boundaries.File, obj types.Object) bool {
	switch pkg := obj.Pkg(); {
	case pkg == nil:
		return true
	case pkg == s.pkg.Types:
		file := s.pkg.FileAt(obj.Pos())
		return file != nil && !file.Test && visible(from, file)
	}
	return obj.Exported() && s.builtWith(from, obj)
}

// seesMethods reports whether the methods by which t satisfies iface are there wherever from is built.
func (s *Suite) seesMethods(from *boundaries.File, t types.Type, iface *types.Interface) bool {
	for wanted := range iface.Methods() {
		if s.hidesMethod(from, t, wanted.Pkg(), wanted.Name()) {
			return false
		}
	}
	return true
}

// implements reports whether a t can be assigned to iface wherever from is built.
func (s *Suite) implements(from *boundaries.File, t types.Type, iface *types.Interface) bool {
	return types.Implements(t, iface) && s.seesMethods(from, t, iface)
}

// hidesMethod reports whether t has a method called name that code for the file
// from cannot count on. Other platforms' files count, so that all hosts agree.
func (s *Suite) hidesMethod(from *boundaries.File, t types.Type, pkg *types.Package, name string) bool {
	from = cmp.Or(from, everywhere)
	method, _, _ := types.LookupFieldOrMethod(t, true, pkg, name)
	switch obj := boundaries.NameOf(t); {
	case method == nil:
		return s.named[obj] != nil && from.Constraint == "" && len(s.excluded[stemFor(obj.Name(), name)]) > 0
	case method.Pkg() == nil || method.Pkg() == s.pkg.Types:
		return !visible(from, s.pkg.FileAt(method.Pos()))
	}
	return !s.builtWith(from, method)
}

// builtWith reports whether obj, of another package, is declared alike wherever from is built.
func (s *Suite) builtWith(from *boundaries.File, obj types.Object) bool {
	if s.pkg.Std(obj.Pkg()) {
		return obj.Pkg().Path() != "syscall" // the rest has one API for all systems
	}
	if s.opts.ConstraintOf == nil || !obj.Pos().IsValid() { // the runtime's streams have no position
		return true
	}
	return visible(from, &boundaries.File{Constraint: s.opts.ConstraintOf(s.pkg.Fset.Position(obj.Pos()).Filename)})
}

// MinGo is the language version that generated code needs.
const MinGo = "go1.27"

// BuildLine returns the //go:build line, or "", for generated code that is
// built under a condition, which may be "". If that or go.mod, as oldGo says,
// selects a language older than MinGo, the line asks for MinGo.
func BuildLine(condition string, oldGo bool) string {
	expr, _ := constraint.Parse("//go:build " + condition) // nil for ""
	if own := constraint.GoVersion(expr); own != "" {
		oldGo = version.Compare(own, MinGo) < 0
	}
	switch newer := (&constraint.TagExpr{Tag: MinGo}); {
	case expr == nil && !oldGo:
		return ""
	case expr == nil:
		expr = newer
	case oldGo:
		expr = &constraint.AndExpr{X: expr, Y: newer}
	}
	return "//go:build " + expr.String()
}
