// Package observable finds what a caller can see of a package's values: the getters of its types, and its sentinel errors.
package observable

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/overlay/compare"
)

// A Package is an analysed package with an index of its functions.
type Package struct {
	root  *boundaries.Package
	funcs map[*types.Func]*boundaries.Func
}

// New indexes root.
func New(root *boundaries.Package) *Package {
	p := &Package{root, map[*types.Func]*boundaries.Func{}}
	for _, f := range root.Funcs {
		p.funcs[f.Object] = f
	}
	return p
}

// Describe returns the analysis of a function of any package.
func (p *Package) Describe(fn *types.Func) *boundaries.Func {
	if f := p.funcs[fn.Origin()]; f != nil {
		return f
	}
	return p.root.Foreign(fn)
}

// FormatKey returns "path.Name", as [compare.Rules] name a type, or "" if obj is not declared at package level.
func FormatKey(obj types.Object) string {
	if obj.Pkg() == nil || obj.Parent() != obj.Pkg().Scope() {
		return ""
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

// FindRules finds the getters of every type that can be reached from declared, and returns those types by key.
// The keys of dirs are the import paths outside the standard library.
func (p *Package) FindRules(declared []types.Type, dirs map[string]string) (compare.Rules, map[string]*types.TypeName) {
	rules := compare.Rules{Packages: map[string]bool{}, Getters: map[string][]string{}, Fields: map[string][]string{}}
	found := map[string]*types.TypeName{}
	var visit func(types.Type)
	visit = func(t types.Type) {
		switch t := types.Unalias(t).(type) {
		case *types.Named:
			for arg := range t.TypeArgs().Types() {
				visit(arg)
			}
			key := FormatKey(t.Obj())
			if key == "" || found[key] != nil || p.root.Std(t.Obj().Pkg()) {
				return
			}
			found[key] = t.Obj()
			visit(t.Underlying())
			for m := range types.NewMethodSet(types.NewPointer(t.Origin())).Methods() {
				if fn := m.Obj().(*types.Func); p.isGetter(fn) {
					rules.Getters[key] = append(rules.Getters[key], fn.Name())
					visit(fn.Signature())
				}
			}
		case *types.Struct:
			for f := range t.Fields() {
				if f.Exported() || f.Embedded() {
					visit(f.Type())
				}
			}
		case *types.Signature:
			for _, v := range slices.Concat(slices.Collect(t.Params().Variables()), slices.Collect(t.Results().Variables())) {
				visit(v.Type())
			}
		case *types.Map:
			visit(t.Key())
			visit(t.Elem())
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		}
	}
	for _, t := range declared {
		visit(t)
	}
	for path := range dirs {
		rules.Packages[path] = true
	}
	return rules, found
}

// isGetter reports whether the method fn shows something of its receiver, and does nothing else.
func (p *Package) isGetter(fn *types.Func) bool {
	sig := fn.Signature()
	if !fn.Exported() || sig.Params().Len() > 0 || sig.Results().Len() == 0 {
		return false
	}
	if p.root.Std(fn.Pkg()) || types.IsInterface(sig.Recv().Type()) { // its code is not known
		return false
	}
	f := p.Describe(fn)
	_, skipped := f.Contract.Skips[""]
	// One that returns only text may fill a cache. Getters are called when the case is over, so that disturbs nothing.
	describes := sig.Results().Len() == 1 && types.Identical(sig.Results().At(0).Type(), types.Typ[types.String])
	harmless := f.SideEffects == boundaries.SideEffects{} && (len(f.Summary.Mutated) == 0 || describes) && !strings.HasSuffix(fn.Name(), "Lock")
	callable := !f.Summary.Diverges && len(f.Contract.Requires) == 0 && !skipped
	return harmless && callable
}

// ListSentinels returns the exported error variables that the package declares or uses outside its tests, in order of key.
func (p *Package) ListSentinels() []*types.Var {
	found := map[*types.Var]bool{}
	for _, objects := range []map[*ast.Ident]types.Object{p.root.Info.Defs, p.root.Info.Uses} {
		for id, obj := range objects {
			v, ok := obj.(*types.Var)
			if !ok || !isSentinel(v) {
				continue
			}
			if file := p.root.FileAt(id.Pos()); file != nil && !file.Test {
				found[v] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *types.Var) int { return strings.Compare(FormatKey(a), FormatKey(b)) })
}

func isSentinel(v *types.Var) bool {
	return v.Exported() && FormatKey(v) != "" && types.Identical(v.Type(), types.Universe.Lookup("error").Type())
}
