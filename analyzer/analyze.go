// Package analyzer reads a type-checked package and finds its boundaries,
// effects and contracts. The generator and the vet pass both call Analyze.
package analyzer

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/effects"
	"github.com/randgen/randgen/analyzer/internal/summarise"
	"github.com/randgen/randgen/analyzer/internal/totality"
	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A Result is the analysis of one package.
type Result struct {
	unit      *Unit
	pkg       *boundaries.Package
	program   *ssa.Program
	effects   *effects.Result
	summaries *summarise.Package
}

// Analyze analyses one package.
func Analyze(u *Unit) *Result {
	pkg := Read(u).Package
	named := namedByDirectives(pkg)
	// Generated tests call these functions of test files.
	called := func(decl ast.Decl) bool {
		fn := u.declaredFunc(decl)
		return fn != nil && (infer.IsReferenceName(fn.Name()) || named[fn])
	}
	program, funcs := u.buildSSA(pkg.Files, called)
	imported := func(obj types.Object) *Fact {
		if fact := u.Imported(obj); fact != nil {
			return fact
		}
		return new(Fact)
	}
	directory := u.findDirectory()
	r := &Result{unit: u, pkg: pkg, program: program.Prog}
	r.effects = effects.Analyze(effects.Code{Package: program, Funcs: funcs}, effects.Config{
		Std:          u.Std,
		Fact:         func(obj types.Object) *effects.Fact { return u.applyTrust(obj.Pkg(), imported(obj).Effects) },
		PackageFact:  u.importPackageFact,
		Imports:      imports(pkg, false),
		TestImports:  imports(pkg, true),
		Stated:       slices.Collect(maps.Keys(named)),
		Variants:     u.readVariants(directory),
		Directory:    directory,
		FileAt:       pkg.FileAt,
		IsDependency: u.IsDependency,
		Compatible:   newCompatibilityCache(),
		SetsUp:       u.hasSetup(pkg.Files),
		WithTests: func() effects.Code {
			program, funcs := u.buildSSA(pkg.Files, func(decl ast.Decl) bool { return called(decl) || u.isSetup(decl) })
			return effects.Code{Package: program, Funcs: funcs}
		},
	})
	r.summaries = summarise.Analyze(program, funcs, summarise.Config{
		Info:    pkg.Info,
		Std:     u.Std,
		Limits:  u.getLimits(),
		Summary: func(fn *types.Func) *boundaries.Summary { return imported(fn).Summary },
		Value:   func(v *types.Var) *boundaries.Term { return imported(v).Value },
		Table:   func(v *types.Var) *boundaries.Summary { return imported(v).Summary },
		IsUnset: func(v *types.Var) bool { return imported(v).IsUnset },
		File:    pkg.FileAt,
	})
	return r
}

// Describe returns the package with the summary and the side effects of each function. Importers need none of that.
func (r *Result) Describe() *boundaries.Package {
	pkg := r.pkg
	prover := totality.NewProver(pkg)
	for _, fn := range pkg.Funcs {
		fn.Summary, fn.SideEffects = r.summaries.Of(fn.Object), r.effects.SideEffects(fn.Object)
		code := r.program.FuncValue(fn.Object)
		fn.IsTotal = prover.IsTotal(code)
		fn.MinLengths = prover.MinLengths(code)
	}
	for _, fn := range pkg.Funcs {
		if isCustomGenerator(fn) {
			fn.SideEffects = r.effects.SideEffectsOfUses(fn.Name(), r.unit.listUses(pkg, fn))
		}
	}
	pkg.InitEffect = r.effects.InitEffect()
	pkg.Shareable = r.effects.Shareable
	pkg.Foreign = func(fn *types.Func) *boundaries.Func {
		return &boundaries.Func{Object: fn.Origin(), Summary: r.summaries.Of(fn), SideEffects: r.effects.SideEffects(fn)}
	}
	return pkg
}

// imports returns what the user's test files import, or else the other files, in order of path.
func imports(pkg *boundaries.Package, tests bool) (list []*types.Package) {
	for _, file := range pkg.Files {
		for _, spec := range file.Syntax.Imports {
			if name := pkg.Info.PkgNameOf(spec); name != nil && file.Test == tests {
				list = append(list, name.Imported())
			}
		}
	}
	slices.SortFunc(list, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	return slices.Compact(list)
}

// namedByDirectives returns the functions that generated tests may call because a directive says so.
func namedByDirectives(pkg *boundaries.Package) map[*types.Func]bool {
	named := map[*types.Func]bool{}
	for _, fn := range pkg.Funcs {
		c := fn.Contract
		named[c.Reference], named[c.Inverse] = true, true
		if c.AsksForTest() {
			named[fn.Object] = true
		}
		exprs := slices.Concat(c.Requires, c.Ensures)
		for _, values := range c.Values {
			exprs = append(exprs, values.List...)
		}
		for _, m := range c.Metamorphics {
			for _, e := range []*boundaries.Expr{m.By, m.Claim} {
				if e != nil {
					exprs = append(exprs, *e)
				}
			}
		}
		for _, e := range exprs {
			for _, callee := range e.Funcs() {
				named[callee] = true
			}
		}
	}
	delete(named, nil)
	return named
}
