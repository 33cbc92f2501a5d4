package effects

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// A PackageFact holds what a package and its dependencies do to values that pass
// through them, where no single function is responsible. It can be encoded with
// gob, and equal source gives equal bytes.
type PackageFact struct {
	Asserted []string     // the asserted interfaces, each as the names of its methods
	Hidden   []hiddenFact // methods with effects that only a further assertion would uncover
	Fields   []fieldFact  // exported fields that are written through, or that point into variables

	Slots     []slotFact // those that hold callbacks
	FuncSlots []string   // the functions that are slots
	AnySlot   reach      // what a package that was not analysed may store in any slot

	InitEffect *boundaries.Effect // how an initialiser changes the outside world

	Handlers   reach // what becomes the default handler of log/slog
	Redirected bool  // whether initialisation installs one
}

// A hiddenFact says what the methods of one name can do.
type hiddenFact struct {
	Name     string
	Runs     reach
	Siblings []string // all methods of the types that have such a method
}

// A fieldFact says how the pointers in a struct field are used.
type fieldFact struct {
	Key      string
	Marks    marks
	Variable string // one that they may point into
}

// importFacts takes over what the imported packages know. Whether anything of
// theirs is called does not matter, since their initialisers run regardless.
func (a *analysis) importFacts() {
	for _, pkg := range a.Imports {
		if !a.importFact(pkg) {
			a.addUnknownImport(pkg.Path())
		}
	}
	if a.withTests {
		for _, pkg := range a.TestImports {
			a.importFact(pkg) // only randgen's runtime, or a package that does not compile, has no fact
		}
	}
}

// importFact reports whether pkg is known.
func (a *analysis) importFact(pkg *types.Package) bool {
	if a.Std(pkg) {
		return true
	}
	fact := a.PackageFact(pkg)
	if fact == nil {
		return false
	}
	for _, names := range fact.Asserted {
		a.asserted.add(strings.Fields(names))
	}
	for _, method := range fact.Hidden {
		a.uncovered.at(a, method.Name).own.merge(method.Runs)
		a.hidden.at(a, method.Name).own.merge(method.Runs)
		a.hiddenSiblings[method.Name] = mergeNames(a.hiddenSiblings[method.Name], method.Siblings)
	}
	for _, known := range fact.Fields {
		f := a.field(known.Key, true)
		a.mark(f.cell, known.Marks)
		if known.Variable != "" && f.shared == nil {
			f.shared, f.variable = a.newFunction(nil, 0), known.Variable
			f.shared.sharedName = known.Variable
		}
	}
	a.importSlots(fact)
	a.importedInitEffect = cmp.Or(a.importedInitEffect, fact.InitEffect)
	a.logging.handlers.link(a.leaf(fact.Handlers), allTraits)
	a.logging.redirected = a.logging.redirected || fact.Redirected
	return true
}

func (a *analysis) packageFact() *PackageFact {
	fact := &PackageFact{
		Asserted:   slices.Sorted(maps.Keys(a.asserted.interfaces)),
		Handlers:   a.getReach(a.logging.handlers, true),
		InitEffect: a.getInitEffect(),
		Redirected: a.logging.redirected,
	}
	for _, name := range slices.Sorted(maps.Keys(a.hidden)) {
		code := a.getReach(a.hidden[name], true)
		if code.External != nil || code.Internal != nil {
			effects := reach{External: code.External, Unconfinable: code.Unconfinable, Internal: code.Internal}
			if code.External != nil {
				effects.Traits = externalTraits
			}
			fact.Hidden = append(fact.Hidden, hiddenFact{name, effects, a.hiddenSiblings[name]})
		}
	}
	a.exportSlots(fact)
	a.traceFields()
	for _, key := range slices.Sorted(maps.Keys(a.fields)) {
		if f := a.fields[key]; f.exported && (f.cell.marks != 0 || f.variable != "") {
			fact.Fields = append(fact.Fields, fieldFact{key, f.cell.marks, f.variable})
		}
	}
	return fact
}

// getInitEffect returns how an initialiser of the package or of a dependency changes the outside world, or nil.
func (a *analysis) getInitEffect() *boundaries.Effect {
	code := a.getReach(a.sources[a.pkg.Func("init")].runs, true)
	return cmp.Or(code.prependPath("initialisation of "+a.pkg.Pkg.Path()).Modification, a.importedInitEffect)
}
