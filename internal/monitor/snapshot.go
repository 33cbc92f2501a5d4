package monitor

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/monitor/protocol"
	"github.com/randgen/randgen/internal/stdlib"
)

// A snapshotPlan is what the types say about the snapshots of a footprint.
type snapshotPlan struct {
	protocol.Snapshot
	// rejection says why no snapshot can be taken, and condition why only some can. Either may be "".
	rejection, condition string
	// readsSharedMemory is set if a snapshot follows a pointer, or includes a map or a variable. Errors do not count.
	readsSharedMemory bool
	// hasContext is set if a snapshot replaces a context by context.Background().
	hasContext bool

	footprint       *footprint
	isVisited       map[string]bool
	hasUnknownTypes bool // a value may have any type
}

// planSnapshot completes f with the methods that roots can lead to, and describes a snapshot of roots and of the variables of f.
func (f *footprint) planSnapshot(roots []*types.Var) *snapshotPlan {
	for {
		size := f.countParts()
		plan := &snapshotPlan{footprint: f, isVisited: map[string]bool{}, UnreadFields: map[string]bool{}, DeniedTypes: map[string]bool{}}
		for _, root := range roots {
			plan.addType(root.Type(), cmp.Or(root.Name(), "an argument"), false)
		}
		plan.Variables = slices.Sorted(maps.Keys(f.variables))
		for _, name := range plan.Variables {
			v := f.variables[name]
			if !f.isOwn(v.Var) && isSetting(v.Var) {
				continue
			}
			plan.readsSharedMemory = plan.readsSharedMemory || !boundaries.IsError(v.Type())
			plan.addType(v.Type(), v.Name(), true)
		}
		plan.addDynamicMethods()
		if size == f.countParts() {
			plan.Functions, plan.Synchronizes = f.clearedFunctions, f.synchronizes
			plan.ReadsCapacity, plan.ReadsSpareElements = f.readsCapacity, f.readsSpareElements
			return plan
		}
	}
}

// readsContext reports whether the code can call a method of a context that a snapshot replaces.
func (p *snapshotPlan) readsContext() bool {
	invoked := p.footprint.invokedMethods
	return p.hasContext && (invoked["Deadline"] || invoked["Done"] || invoked["Err"] || invoked["Value"])
}

func (f *footprint) countParts() int {
	return len(f.calledFunctions) + len(f.dynamicTypes) + len(f.readFields) + len(f.invokedMethods)
}

// addType adds the copied parts of a t, which path names in messages. The callbacks
// in a package-level variable are known to the effects analysis, so those are no condition.
func (p *snapshotPlan) addType(t types.Type, path string, isKnown bool) {
	key := types.TypeString(t, nil)
	if gotype.IsNamed(t, "context", "Context") {
		p.hasContext = true
		return
	}
	if p.isVisited[key] || gotype.IsTime(t) {
		return
	}
	p.isVisited[key] = true
	name := boundaries.NameOf(t)
	if name != nil && name.Pkg() != nil && !boundaries.IsPointer(t) {
		p.isVisited[formatTypeKey(name)] = true
		if slices.Contains(stdlib.Loggers, qualifyName(name)) {
			p.rejection = cmp.Or(p.rejection, "can write to the log "+path)
			return
		}
		if isSyncPackage(name.Pkg()) {
			p.addSyncType(t, path, isKnown)
			return
		}
	}
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		for _, member := range boundaries.Members(param.Constraint()) {
			p.addType(member, path, isKnown)
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Chan:
		p.rejection = cmp.Or(p.rejection, fmt.Sprintf("uses the channel %s, which cannot be copied", path))
	case *types.Signature:
		if !isKnown {
			p.condition = cmp.Or(p.condition, fmt.Sprintf("it does not call the function value %s, which may have effects", path))
		}
	case *types.Interface:
		p.addInterface(t, u, path, isKnown)
	case *types.Struct:
		for field := range u.Fields() {
			fieldKey := formatFieldKey(t, field)
			if p.footprint.isOwnType(name) && !p.footprint.readFields[fieldKey] {
				p.UnreadFields[fieldKey] = true
			} else {
				p.addType(field.Type(), path+"."+field.Name(), isKnown)
			}
		}
	case *types.Map:
		p.readsSharedMemory = true
		p.footprint.readWholeValue(u.Key(), false)
		p.addType(u.Key(), path, isKnown)
		p.addType(u.Elem(), path, isKnown)
	case interface{ Elem() types.Type }:
		p.readsSharedMemory = p.readsSharedMemory || boundaries.Is[*types.Pointer](t)
		p.addType(u.Elem(), path, isKnown)
	}
}

func (p *snapshotPlan) addSyncType(t types.Type, path string, isKnown bool) {
	p.footprint.synchronizes = true
	switch named := types.Unalias(t).(*types.Named); named.Obj().Name() {
	case "Cond":
		p.rejection = cmp.Or(p.rejection, fmt.Sprintf("uses the condition variable %s, which cannot be copied", path))
	case "Pointer":
		p.addType(types.NewPointer(named.TypeArgs().At(0)), path, isKnown)
	case "Map", "Value":
		p.hasUnknownTypes = true
	}
}

// addInterface adds the types of the program that have the methods of an interface.
func (p *snapshotPlan) addInterface(t types.Type, methods *types.Interface, path string, isKnown bool) {
	if methods.NumMethods() == 0 {
		p.hasUnknownTypes = true
		return
	}
	isError := boundaries.IsError(t)
	if !isKnown && !isError {
		p.condition = cmp.Or(p.condition, fmt.Sprintf("the methods of the value in %s have no effects", path))
	}
	// An error that is only compared with nil is no reason to look for its implementations.
	if isError && !p.footprint.passesInterface && len(p.footprint.invokedMethods) == 0 {
		return
	}
	before := *p
	for _, pkg := range p.footprint.packages {
		for _, declared := range pkg.Named {
			if candidate := declared.Object.Type(); !types.IsInterface(candidate) && hasMethodNames(candidate, methods) {
				p.footprint.addDynamicType(candidate)
				p.addType(candidate, path, true)
			}
		}
	}
	// One implementation that cannot be copied does not rule out the others.
	p.rejection, p.readsSharedMemory = before.rejection, before.readsSharedMemory || !isError
}

func hasMethodNames(t types.Type, methods *types.Interface) bool {
	for method := range methods.Methods() {
		found, _, _ := types.LookupFieldOrMethod(t, true, method.Pkg(), method.Name())
		if _, isMethod := found.(*types.Func); !isMethod {
			return false
		}
	}
	return true
}

// addDynamicMethods adds the methods that can be called through an interface, and denies the types for which that is not safe.
func (p *snapshotPlan) addDynamicMethods() {
	f := p.footprint
	for _, pkg := range f.packages {
		for _, declared := range pkg.Named {
			name := declared.Object
			isDynamic := f.dynamicTypes[qualifyName(name)] != nil
			if !isDynamic && (!p.hasUnknownTypes || p.isVisited[formatTypeKey(name)]) || types.IsInterface(name.Type()) {
				continue
			}
			selections := types.NewMethodSet(types.NewPointer(name.Type()))
			for selection := range selections.Methods() {
				method := selection.Obj().(*types.Func)
				if !f.invokedMethods[method.Name()] && !(f.passesInterface && len(stdlib.LookupHooks(method.Name())) > 0) {
					continue
				}
				if !isDynamic || explainEffect(f.findSideEffects(pkg, method), false) != "" {
					p.DeniedTypes[formatTypeKey(name)] = true
					continue
				}
				f.readFieldPath(name.Type(), selection.Index()[:len(selection.Index())-1])
				// A type of a test file does not make a check depend on that file.
				usesTestFile := f.usesTestFile
				f.addFunction(method)
				f.usesTestFile = usesTestFile
			}
		}
	}
}

// findSideEffects returns those of a function that pkg can see.
func (p *program) findSideEffects(pkg *sourcePackage, fn *types.Func) boundaries.SideEffects {
	if declared, ok := p.functions[fn.Origin().FullName()]; ok {
		return declared.SideEffects
	}
	return pkg.Foreign(fn).SideEffects
}
