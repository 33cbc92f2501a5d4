package infer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

// This file recognises clock interfaces, and the values of one that follow package time.

// IsClock reports whether t is an interface through which code gets the time, sleeps or sets timers, and nothing else.
func IsClock(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	if !ok || iface.Empty() {
		return false
	}
	for method := range iface.Methods() {
		if !isOneOf(method.Name(), "Now", "Since", "Until", "Sleep", "After", "AfterFunc", "At", "AtFunc", "Tick", "Timer", "Ticker",
			"NewTimer", "NewTicker", "NewAlarm", "WithDeadline", "WithTimeout") {
			return false
		}
	}
	now := gotype.MethodSignature(t, "Now")
	if now != nil {
		return now.Params().Len() == 0 && now.Results().Len() == 1 && gotype.IsTime(now.Results().At(0).Type())
	}
	params := iface.Method(0).Signature().Params()
	return params.Len() > 0 && isDuration(params.At(0).Type())
}

// WrapsSystemClock reports whether t, which implements a clock, has no state and so can only pass calls on to package time.
func WrapsSystemClock(t types.Type) bool {
	fields, ok := boundaries.Pointee(t).Underlying().(*types.Struct)
	return ok && fields.NumFields() == 0 && !hasWord(boundaries.NameOf(t).Name(), "fake", "mock", "stub", "fixed", "frozen", "test", "nop", "noop", "zero")
}

// systemClockConstructors are the names of the functions that return a clock which follows package time.
var systemClockConstructors = []string{"NewRealClock", "NewSystemClock", "NewReal", "Real", "System", "NewClock", "New"}

// followsSystemClock reports whether each clock that src reads is package time, or is injected as a function or a clock interface.
func (p *Package) followsSystemClock(src funcSet) bool {
	return !hasNode(src, func(call *ast.CallExpr) bool {
		fn, ok := typeutil.Callee(src.info, call).(*types.Func)
		if !ok || !src.readsClock(call) || fn.Pkg().Path() == "time" {
			return false
		}
		if own := p.funcs[fn.Origin().FullName()]; own != nil {
			return !hasNode(p.bodyOf(own), src.readsClock)
		}
		selector, ok := call.Fun.(*ast.SelectorExpr)
		return !ok || src.info.Selections[selector] == nil || !p.hasSystemClock(src.info.TypeOf(selector.X))
	})
}

// MirrorsPackageTime reports whether each method of iface is declared as a function of package time, so that prop.Clock implements it.
func MirrorsPackageTime(iface *types.Interface) bool {
	formatTypes := func(tuple *types.Tuple) string {
		var names []string
		for v := range tuple.Variables() {
			names = append(names, types.Unalias(v.Type()).String())
		}
		return "(" + strings.Join(names, ", ") + ")"
	}
	for method := range iface.Methods() {
		if formatTypes(method.Signature().Params())+" "+formatTypes(method.Signature().Results()) != stdlib.ClockFunctions[method.Name()] {
			return false
		}
	}
	return true
}

// findClockScope returns the scope of the package that declares the clock interface t, or nil.
// Under go vet, that is complete only for pkg and for its direct imports.
func findClockScope(pkg *boundaries.Package, t types.Type) *types.Scope {
	obj := boundaries.NameOf(t)
	if obj == nil || obj.Pkg() != pkg.Types && !importsDirectly(pkg, obj.Pkg()) {
		return nil
	}
	return obj.Pkg().Scope()
}

// importsDirectly reports whether a file of pkg that is no test imports other.
func importsDirectly(pkg *boundaries.Package, other *types.Package) bool {
	return slices.ContainsFunc(pkg.Files, func(file *boundaries.File) bool {
		return !file.Test && slices.ContainsFunc(file.Syntax.Imports, func(spec *ast.ImportSpec) bool {
			name := pkg.Info.PkgNameOf(spec)
			return name != nil && name.Imported() == other
		})
	})
}

// FindSystemClockConstructor returns the function by which the package of the clock interface t hands out its real clock, or nil.
func FindSystemClockConstructor(pkg *boundaries.Package, t types.Type) *types.Func {
	scope := findClockScope(pkg, t)
	if scope == nil {
		return nil
	}
	for _, name := range systemClockConstructors {
		fn, ok := scope.Lookup(name).(*types.Func)
		if ok && fn.Signature().Params().Len() == 0 && fn.Signature().Results().Len() == 1 && types.AssignableTo(fn.Signature().Results().At(0).Type(), t) {
			return fn
		}
	}
	return nil
}

// hasSystemClock reports whether t is a clock interface for which tests get a value that follows package time.
func (p *Package) hasSystemClock(t types.Type) bool {
	if !IsClock(t) {
		return false
	}
	iface, scope := t.Underlying().(*types.Interface), findClockScope(p.pkg, t)
	return MirrorsPackageTime(iface) || FindSystemClockConstructor(p.pkg, t) != nil || scope != nil && slices.ContainsFunc(scope.Names(), func(name string) bool {
		other, ok := scope.Lookup(name).(*types.TypeName)
		return ok && !other.IsAlias() && WrapsSystemClock(other.Type()) && types.Implements(types.NewPointer(other.Type()), iface)
	})
}
