package effects

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
	"github.com/randgen/randgen/boundaries"
)

// An analysis is the state of one pass over a package.
type analysis struct {
	Config
	pkg       *ssa.Package
	withTests bool

	graph
	solver
	shapes shapes

	sources    map[*ssa.Function]*function
	declared   map[*types.Func]*function
	externals  map[*types.Func]*function
	methods    map[string]*function // stands for every method of a name
	signatures typeutil.Map         // *function that stands for every value of a func type
	variables  map[types.Object]*node
	fields     map[string]*field
	facts      map[types.Object]*Fact

	boxes           typeutil.Map // []*box, by concrete type
	unboxings       map[*types.TypeName]*cell
	boxList         []*box
	partMethods     [methodFilterCount]typeutil.Map // *node; see getPartMethods
	unassertedParts []partMethod
	typeUses        []*typeUse
	asserted        assertionSet
	methodNames     typeutil.Map        // []string; see getMethodNames
	hiddenSiblings  map[string][]string // by hidden method: all methods of the types that have it
	hidden          nodeMap             // by method; see PackageFact
	uncovered       nodeMap             // the part of hidden that other packages hid
	logging         logging

	slots           nodeMap
	storedCallbacks map[string]reach // see getStoredCallbacks
	funcSlots       map[string]bool  // of other packages
	anySlot         *node            // what unknown code may store in a slot

	signals    nodeMap     // by variable
	goroutines []*function // those that a go statement starts

	variants variantIndex
	assembly assemblyIndex // read on first use

	conditionalMethods []conditionalMethod
	flagVariables      map[string]bool // those that are bound to a flag
	writtenAfterInit   map[string]bool // the variables that code other than an initialiser can write
	importedInitEffect *boundaries.Effect

	bodies []*body
	calls  *callIndex // filled on first use
	// templateHelpers pass on the data of a template. Each has its effect if a test supplies the arguments.
	templateHelpers map[types.Object]reach

	sites      []*site
	memoized   map[ssa.Value]bool // variables that hold a sync.OnceValue
	afterSolve []func()

	// These are filled on first use.
	arguments *argumentTable
	traced    bool
	exported  *PackageFact
}

// A function is anything that can be called, with or without source.
type function struct {
	runs  *node // what a call can do
	holds *node // what the code that it hands out can do

	params     []*cell // receiver first
	captured   []*cell
	result     *cell
	shared     *cell              // stands for package-level variables, as if they were a parameter
	sharedName string             // one variable that results point into
	targetOf   map[*function]bool // the dispatchers that stand for it

	// kept has, for each parameter and then each captured variable, the code that
	// callers pass in. It is nil without source.
	kept []*node
	// storedThroughResult is the code stored through results that point into variables.
	storedThroughResult *node
	isInitializer       bool
	// slot is where a function of another package stores its arguments, or nil.
	slot *node
	// portable is runs together with the variants for other builds, or nil if there are none.
	portable *node
	// signals are those that its own body uses.
	signals []*node
	// stores lists the exported fields in which arguments end up; see traceFields.
	stores []store
}

// A field stands for one field in all values of a struct type.
type field struct {
	cell     *cell
	exported bool
	stores   int   // in the whole package
	holds    *node // code for which the functions that read the field answer
	// shared is set if another package puts a pointer to a variable in the field.
	// Reading the field is then like calling this function.
	shared *function
	// variable names a variable that the field may point into; see traceFields.
	variable string
}

func analyze(code Code, config Config, withTests bool, untyped []callbackStore) *analysis {
	a := &analysis{
		Config: config, pkg: code.Package, withTests: withTests,
		shapes:           newShapes(),
		sources:          map[*ssa.Function]*function{},
		declared:         map[*types.Func]*function{},
		externals:        map[*types.Func]*function{},
		methods:          map[string]*function{},
		variables:        map[types.Object]*node{},
		fields:           map[string]*field{},
		facts:            map[types.Object]*Fact{},
		unboxings:        map[*types.TypeName]*cell{},
		slots:            nodeMap{},
		signals:          nodeMap{},
		flagVariables:    map[string]bool{},
		writtenAfterInit: map[string]bool{},
		storedCallbacks:  map[string]reach{},
		funcSlots:        map[string]bool{},
		asserted:         assertionSet{map[string]bool{}, map[string][][]string{}},
		hiddenSiblings:   map[string][]string{},
		hidden:           nodeMap{},
		uncovered:        nodeMap{},
		memoized:         map[ssa.Value]bool{},
		templateHelpers:  map[types.Object]reach{},
	}
	a.anySlot = a.node(nil)
	a.logging.handlers = a.node(nil)
	a.indexVariants()
	a.importFacts()
	for _, fn := range a.inOrder(code.Funcs) {
		a.bodies = append(a.bodies, a.declare(fn))
	}
	for _, b := range a.bodies {
		b.scan()
	}
	a.linkSignals()
	a.scanVariants(a.bodies)
	a.bodies, a.calls = nil, nil
	for _, h := range untyped {
		a.receive(h)
	}
	a.exposeMethods()
	a.solve()
	a.markEditedFields() // needs to know which methods write
	a.solve()
	for _, step := range a.afterSolve {
		step()
	}
	a.nameResults()
	a.linkStoredCallbacks()
	a.spreadTraits()
	a.addWriteEffects() // needs the traits of variables, and adds to those of functions
	a.spreadTraits()
	a.addConditions()
	a.addFlagUses()
	for kind := range nameKindCount {
		a.spreadNames(kind)
	}
	a.findRoutes()
	a.detectLogHandler()
	return a
}

// inOrder returns the functions to scan: by name, then the initialiser, then closures.
// Drivers list them in different orders, and the result must not show it.
func (a *analysis) inOrder(all []*ssa.Function) (funcs []*ssa.Function) {
	init := a.pkg.Func("init")
	names := map[*ssa.Function]string{}
	for _, fn := range all {
		if fn.Parent() == nil && fn != init && fn.Blocks != nil && !a.isExcluded(fn.Pos()) {
			funcs, names[fn] = append(funcs, fn), fn.String()
		}
	}
	slices.SortStableFunc(funcs, func(f, g *ssa.Function) int { return strings.Compare(names[f], names[g]) })
	if init != nil && init.Blocks != nil {
		funcs = append(funcs, init)
	}
	for i := 0; i < len(funcs); i++ {
		for _, closure := range funcs[i].AnonFuncs {
			if !a.isExcluded(closure.Pos()) {
				funcs = append(funcs, closure)
			}
		}
	}
	return funcs
}

// isExcluded reports whether pos is in a test file that this analysis must not see.
func (a *analysis) isExcluded(pos token.Pos) bool {
	file := a.pkg.Prog.Fset.File(pos)
	return !a.withTests && file != nil && strings.HasSuffix(file.Name(), "_test.go")
}

func (a *analysis) newFunction(object types.Object, params int) *function {
	f := &function{runs: a.node(object), holds: a.node(object), storedThroughResult: a.node(nil), result: new(cell), shared: new(cell)}
	for range params {
		f.params = append(f.params, new(cell))
	}
	return f
}

// declare records what must be known about fn before any body is scanned.
func (a *analysis) declare(fn *ssa.Function) *body {
	f := a.newFunction(fn.Object(), len(fn.Params))
	f.isInitializer = fn == a.pkg.Func("init") || strings.HasPrefix(fn.Name(), "init#") && fn.Parent() == nil
	for range fn.FreeVars {
		f.captured = append(f.captured, new(cell))
	}
	for range len(f.params) + len(f.captured) {
		f.kept = append(f.kept, a.node(nil))
	}
	a.sources[fn] = f
	if obj, ok := fn.Object().(*types.Func); ok {
		a.declared[obj] = f
		if obj.Exported() {
			slot := a.getSlot(a.getSlotName(obj))
			for _, kept := range append([]*node{f.storedThroughResult}, f.kept...) {
				kept.link(slot, callTraits)
			}
		}
	}
	b := &body{analysis: a, fn: fn, self: f, instrs: slices.Collect(ssaquery.Instructions(fn.Blocks))}
	a.addPortableNode(b)
	if fn == a.pkg.Func("init") && !a.withTests && !a.IsDependency {
		b.dropTestInitializers()
	}
	for _, instr := range b.instrs {
		store, ok := instr.(*ssa.Store)
		if !ok {
			continue
		}
		if addr, ok := store.Addr.(*ssa.FieldAddr); ok {
			a.fieldOf(addr.X, addr.Field).stores++
		}
		if call, ok := store.Val.(*ssa.Call); ok && a.runsOnce(call.Common()) {
			a.memoized[store.Addr] = true
		}
	}
	return b
}

// source returns the function that fn denotes, or nil for a method of an interface.
func (a *analysis) source(fn *ssa.Function) *function {
	if f := a.sources[fn]; f != nil {
		return f
	}
	if obj, ok := fn.Object().(*types.Func); ok {
		return a.function(obj)
	}
	return nil
}

// function returns the function declared as obj, or nil for a method of an interface.
func (a *analysis) function(obj *types.Func) *function {
	obj = obj.Origin()
	if boundaries.IsAbstract(obj) || a.isExcluded(obj.Pos()) {
		return nil
	}
	if f := a.declared[obj]; f != nil {
		return f
	}
	f := a.externals[obj]
	if f == nil {
		fact := a.foreign(obj)
		f = a.newFunction(nil, len(boundaries.Inputs(obj)))
		a.adopt(f.runs, fact.Runs, obj)
		a.adopt(f.holds, fact.Holds, obj)
		for i, m := range fact.Params[:min(len(fact.Params), len(f.params))] {
			f.params[i].marks = m
		}
		f.shared.marks, f.sharedName = fact.Shared, fact.SharedName
		a.adoptStores(f, fact.Stores)
		f.slot = a.findCalleeSlot(obj)
		if f.slot != nil {
			f.slot.link(f.storedThroughResult, allTraits)
		}
		a.externals[obj] = f
	}
	return f
}

// adopt gives n the reach of code in another package. Owner, which may be nil, names that code on the path to a slot.
func (a *analysis) adopt(n *node, code reach, owner types.Object) {
	n.own = code
	if len(code.Names[slotNames]) == 0 {
		return
	}
	caller := a.node(nil)
	if owner != nil {
		caller.object = newLabel(shortName(owner, true))
	}
	n.link(caller, callTraits&^modifies)
	for _, name := range code.Names[slotNames] {
		caller.link(a.getSlot(name), callTraits)
	}
}

// variable returns the node for the code that a package-level variable holds.
func (a *analysis) variable(obj types.Object) *node {
	if n := a.variables[obj]; n != nil {
		return n
	}
	n := a.node(nil)
	a.variables[obj] = n
	switch {
	case !a.shapes.holdsCode(obj.Type()):
		return n
	case obj.Pkg() == a.pkg.Pkg:
		n.object = obj
		n.link(a.getVariantCode(obj, token.NoPos), callTraits)
	default:
		a.adopt(n, a.foreign(obj).Holds, obj)
	}
	if isVariableSlot(obj) {
		n.link(a.getSlot(a.getSlotName(obj)), callTraits)
	}
	return n
}

func (a *analysis) field(key string, exported bool) *field {
	if a.fields[key] == nil {
		a.fields[key] = &field{cell: new(cell), exported: exported, holds: a.node(nil)}
	}
	return a.fields[key]
}

// fieldOf returns a field of the struct that x is or points to.
func (a *analysis) fieldOf(x ssa.Value, index int) *field {
	if st, ok := pointee(x.Type()).Underlying().(*types.Struct); ok {
		return a.structField(st, index)
	}
	return a.field("", true) // behind a type parameter
}

func (a *analysis) structField(st *types.Struct, index int) *field {
	// Importers read an embedded field whenever they use what it promotes.
	v := st.Field(index)
	return a.field(a.shapes.fieldKey(st, index), v.Exported() || v.Embedded())
}
