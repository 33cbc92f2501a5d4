// Package effects finds what each function can do besides computing its results. It tells
// the effects that can leave the process (external) from those that stay inside it (internal).
//
// An effect is attributed to the function that has it, to its callers, and to each function
// that takes its address: by using it as a value, by converting its receiver to an interface, or by
// reading a package-level variable that holds it. A dynamic call then adds no effect of its own,
// because its target was supplied by randgen or by a function without effects. So no points-to
// analysis is needed, and the question is reachability in one graph.
//
// Writes to package-level variables are found first, by following each written
// pointer back to its origin, and enter that graph as internal effects.
//
// Terms:
//
//   - A node is some code, and its traits are what that code can do (graph.go).
//   - A cell belongs to a value with pointers, and its marks say how the memory
//     behind them is used. Marks flow backwards, from a use to its source (marks.go).
//   - A site is where a function gets a pointer into a package-level variable (writes.go).
//   - A box is the conversion of a concrete type to an interface (boxes.go).
//   - A group is the instructions of a function between which callbacks can flow (groups.go).
//   - A dispatcher stands for all targets of a dynamic call (calls.go).
//   - A slot is a way for another package to store a callback in a variable (slots.go).
//   - A signal is a variable through which code can wake a goroutine (signals.go).
//   - A variant is a declaration in a file that this build excludes (variants.go).
//   - A test file is untyped if this build has no types for it (untyped.go, testsyntax.go).
package effects

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
)

// Code is a package in SSA form.
type Code struct {
	Package *ssa.Package
	// Funcs are the functions that have bodies. Some may be in test files.
	Funcs []*ssa.Function
}

// Config is what the analysis needs to know beyond the package's own code.
type Config struct {
	// Std tells the standard library, which is described by a table.
	Std func(*types.Package) bool
	// Fact and PackageFact describe other packages. What they return nil for counts as an effect.
	Fact        func(types.Object) *Fact
	PackageFact func(*types.Package) *PackageFact

	// Directory holds the package's files, and FileAt returns the one at a position, or nil.
	Directory string
	FileAt    func(token.Pos) *boundaries.File
	// IsDependency is set if the package gets no tests, so that its test files do not matter.
	IsDependency bool

	// Imports are those of the user's files other than tests, and TestImports those of the tests.
	Imports, TestImports []*types.Package
	// Stated are the functions that generated tests may call because a directive says so.
	Stated []*types.Func

	// Variants are the files, other than tests, that this build excludes and another may include.
	Variants []*boundaries.File
	// Compatible reports whether some build satisfies two constraints.
	Compatible func(x, y string) bool

	// WithTests returns the package with all the test code that generated tests
	// call, or that runs before them. SetsUp says whether there is any of the latter.
	WithTests func() Code
	SetsUp    bool
}

// A Result describes the functions of one package and those it can see.
// It is safe for concurrent use.
type Result struct {
	mu        sync.Mutex
	product   *analysis // leaves test files out, so that importers do not depend on them
	withTests func() *analysis
	cache     map[*types.Func]boundaries.SideEffects
	setup     testSetup
	tests     map[types.Object]bool // the functions of test files that have bodies

	// testsMatter is set if test code has a bearing on any function, and
	// testsImport if it may have on those that call a slot.
	testsMatter, testsImport bool
}

// Analyze analyses a package. The Result keeps calling the functions of config.
func Analyze(code Code, config Config) *Result {
	product := analyze(code, config, false, nil)
	testFiles := product.testFiles()
	untyped := product.listUntypedStores(testFiles)
	r := &Result{
		product:   product,
		cache:     map[*types.Func]boundaries.SideEffects{},
		setup:     product.analyzeTestSetup(testFiles),
		withTests: sync.OnceValue(func() *analysis { return analyze(config.WithTests(), config, true, untyped) }),
		tests:     map[types.Object]bool{},
	}
	for _, fn := range code.Funcs {
		if r.product.isExcluded(fn.Pos()) {
			r.tests[fn.Object()] = true
		}
	}
	r.testsMatter = config.SetsUp || len(untyped) > 0 || slices.ContainsFunc(config.Stated, func(fn *types.Func) bool { return r.tests[fn] })
	r.testsImport = slices.ContainsFunc(config.TestImports, func(pkg *types.Package) bool {
		return !config.Std(pkg) && !slices.Contains(config.Imports, pkg)
	})
	return r
}

// dependsOnTests reports whether test files can add to what some code does.
func (r *Result) dependsOnTests(code reach) bool {
	return r.testsMatter || r.testsImport && code.Traits&callsSlot != 0
}

// SideEffects says what calling fn can do. Fn may belong to any package. A method of an
// interface has no side effects of its own: ask about its implementations.
func (r *Result) SideEffects(fn *types.Func) boundaries.SideEffects {
	r.mu.Lock()
	defer r.mu.Unlock()
	effects, isCached := r.cache[fn]
	if !isCached {
		effects = r.computeSideEffects(fn)
		r.cache[fn] = effects
	}
	return effects
}

func (r *Result) computeSideEffects(fn *types.Func) boundaries.SideEffects {
	if r.tests[fn.Origin()] {
		return r.describeSideEffects(r.withTests(), fn)
	}
	effects := r.describeSideEffects(r.product, fn)
	if effects.Effect != nil || !r.dependsOnTests(r.product.call(fn)) {
		return effects
	}
	withTests := r.describeSideEffects(r.withTests(), fn)
	qualify := func(effect *boundaries.Effect) *boundaries.Effect {
		if effect == nil {
			return nil
		}
		return &boundaries.Effect{What: effect.What + ", given what the test files do", Path: effect.Path}
	}
	effects.Effect = qualify(withTests.Effect)
	effects.Files = cmp.Or(effects.Files, qualify(withTests.Files))
	effects.FollowsSetup = effects.FollowsSetup || withTests.FollowsSetup
	effects.Internal = cmp.Or(effects.Files, effects.Internal, qualify(withTests.Internal))
	effects.Setup = cmp.Or(effects.Setup, withTests.Setup)
	effects.Stateful = effects.Stateful || withTests.Stateful
	effects.Varies = effects.Varies || effects.Stateful
	return effects
}

// SideEffectsOfUses says what code can do that uses the given functions and package-level variables,
// of any package. It describes a function that has no SSA form, such as a custom generator.
func (r *Result) SideEffectsOfUses(name string, uses []types.Object) boundaries.SideEffects {
	r.mu.Lock()
	defer r.mu.Unlock()
	var code reach
	for _, obj := range uses {
		if _, isVariable := obj.(*types.Var); isVariable {
			code.addName(usedVariables, getVariableName(obj))
		}
		if !r.product.isExcluded(obj.Pos()) {
			fact := r.product.describe(obj, false)
			code.merge(fact.Runs)
			code.merge(fact.Holds)
		}
	}
	return r.convertReach(name, code.prependPath(name))
}

// InitEffect returns how an initialiser of the package's test binary changes the outside world, or nil.
func (r *Result) InitEffect() *boundaries.Effect {
	r.mu.Lock()
	defer r.mu.Unlock()
	a := r.product
	effect := cmp.Or(a.getInitEffect(), r.setup.initEffect)
	for _, pkg := range a.TestImports {
		if effect == nil && !a.Std(pkg) && !a.IsDependency && a.PackageFact(pkg) != nil {
			effect = a.PackageFact(pkg).InitEffect
		}
	}
	return effect
}

// convertReach describes code, the reach of the named function.
func (r *Result) convertReach(name string, code reach) boundaries.SideEffects {
	effects := boundaries.SideEffects{
		Effect:       code.Unconfinable,
		Internal:     r.product.unqualify(code.Internal),
		Setup:        r.setup.explainNeed(code),
		LeftoverHook: r.setup.findLeftoverHook(code, name),
		Prints:       code.Traits&prints != 0,
		Varies:       code.Traits&varies != 0,
		Spawns:       code.Traits&spawns != 0,
	}
	if code.External != nil && code.Unconfinable == nil {
		effects.Files, effects.Internal, effects.FollowsSetup = code.External, code.External, r.setup.exists
	}
	switch {
	case effects.Setup != "":
	case r.setup.exists && code.Unconfinable != nil:
		effects.Setup = "has an effect that may need what the test files set up"
	case r.setup.unknown != "" && len(r.product.dropConstantVariables(code).Names[usedVariables]) > 0:
		effects.Setup = "reads shared state, which " + r.setup.unknown + " may set"
	}
	return effects
}

// unqualify returns effect without this package's name before the name of a variable.
func (a *analysis) unqualify(effect *boundaries.Effect) *boundaries.Effect {
	if effect == nil {
		return nil
	}
	return &boundaries.Effect{What: strings.Replace(effect.What, "variable "+a.pkg.Pkg.Name()+".", "variable ", 1), Path: effect.Path}
}

// call returns all that a call of fn can lead to.
func (a *analysis) call(fn *types.Func) reach {
	runs := a.describe(fn, false).Runs
	for _, method := range constraintMethods(fn) {
		runs.merge(a.describe(method, false).Runs)
	}
	return runs
}

func (r *Result) describeSideEffects(a *analysis, fn *types.Func) boundaries.SideEffects {
	name := shortName(fn, fn.Pkg() != a.pkg.Pkg)
	code := a.call(fn)
	if code.External != nil && a.isNeverInvoked(fn, code) {
		code.External, code.Unconfinable = nil, nil
	}
	if effect, isHelper := a.templateHelpers[fn]; isHelper {
		code.merge(effect.prependPath(name))
	}
	if code.Unconfinable == nil {
		if what := cmp.Or(a.findUnsafeWrite(fn), a.findExternalLogging(code)); what != "" {
			code.merge(newExternalReach(what, name))
		}
	}
	var leak string
	if code.Unconfinable == nil {
		leak = a.findReturnedVariable(fn)
	}
	isOnlyLeak := leak != "" && code.Internal == nil
	if isOnlyLeak {
		code.merge(newInternalReach(leak, name))
	}
	effects := r.convertReach(name, code)
	effects.OnlyReturnsShared = isOnlyLeak && !effects.Varies && !a.isStateful(fn, code)
	effects.Stateful = leak != "" || a.isStateful(fn, code)
	effects.Varies = effects.Varies || effects.Stateful
	return effects
}

// Shareable reports whether the package-level variable v may be passed as an
// argument: it holds no code with an effect, and neither the test setup nor anything that it is passed to changes it.
func (r *Result) Shareable(v *types.Var) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.setup.writers[getVariableName(v)] == "" && r.product.shareable(v) && (!r.dependsOnTests(r.product.describe(v, false).Holds) || r.withTests().shareable(v))
}

// Fact returns what importers need to know about obj, which is nil unless obj is a
// function, a method or a package-level variable declared outside test files.
func (r *Result) Fact(obj types.Object) *Fact {
	r.mu.Lock()
	defer r.mu.Unlock()
	a := r.product
	if obj.Pkg() != a.pkg.Pkg {
		return nil
	}
	switch obj := obj.(type) {
	case *types.Func:
		if a.declared[obj.Origin()] != nil {
			a.traceFields()
			return a.describe(obj, true)
		}
	case *types.Var:
		if obj.Parent() == obj.Pkg().Scope() && !a.isExcluded(obj.Pos()) {
			return a.describe(obj, true)
		}
	}
	return nil
}

// PackageFact returns what importers need to know about the package as a whole.
func (r *Result) PackageFact() *PackageFact {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.product.exported == nil {
		r.product.exported = r.product.packageFact()
	}
	return r.product.exported
}
