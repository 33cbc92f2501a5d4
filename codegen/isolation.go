package codegen

import (
	"cmp"
	"errors"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A test runs in a worker unless it needs the setup of the user's test process, and only a
// worker may run a function with an internal effect. This file works out what each generator
// requires, and testoptions.go applies that to tests.

// requirements say where and how some generated code may run.
type requirements struct {
	// isolation is an effect that stays inside the process or its directory, and that every case may have.
	isolation *boundaries.Effect
	// leftoverHook is an effect that the code has in the user's process only.
	leftoverHook *boundaries.Effect
	// inProcess says why the code must run in the user's process, or is "".
	inProcess string
	// isUnconfined is set if it calls a function under //randgen:allow.
	isUnconfined bool
	// stateful names a function whose shared state can make two equal cases differ, or is "".
	stateful string
}

func (r *requirements) merge(other requirements) {
	if r.isolation == nil || isFileEffect(other.isolation) && !isFileEffect(r.isolation) {
		r.isolation = other.isolation
	}
	r.leftoverHook = cmp.Or(r.leftoverHook, other.leftoverHook)
	r.inProcess = cmp.Or(r.inProcess, other.inProcess)
	r.isUnconfined = r.isUnconfined || other.isUnconfined
	r.stateful = cmp.Or(r.stateful, other.stateful)
}

// isFileEffect reports whether effect, which may be nil, needs the kernel to confine the worker.
func isFileEffect(effect *boundaries.Effect) bool {
	return effect != nil && strings.HasPrefix(effect.What, boundaries.FileEffect)
}

// findConflict returns the effect that the code would have in the user's process, if it must run there.
func (r requirements) findConflict() *boundaries.Effect {
	effect := cmp.Or(r.isolation, r.leftoverHook)
	if effect == nil || r.inProcess == "" {
		return nil
	}
	return &boundaries.Effect{What: effect.What + ", and cannot run in a worker: " + r.inProcess, Path: effect.Path}
}

// isAllowed reports whether //randgen:allow is on f or on its receiver's type.
func (s *Suite) isAllowed(f *boundaries.Func) bool {
	receiver := s.named[boundaries.Receiver(f.Object)]
	return f.Contract.Allow != "" || receiver != nil && receiver.Contract.Allow != ""
}

// getCallRequirements returns what a call of f requires.
func (s *Suite) getCallRequirements(f *boundaries.Func) (r requirements) {
	if effect := s.pkg.InitEffect; effect != nil {
		r.inProcess = effect.Path[0] + " " + effect.What
	} else if f.SideEffects.Setup != "" {
		r.inProcess = f.Name() + " " + f.SideEffects.Setup
	}
	if _, isSupplier := s.supplied[f.Object]; isSupplier { // the user's own code, which may do anything
		if effect := cmp.Or(f.SideEffects.Effect, f.SideEffects.Files); effect != nil {
			r.inProcess = cmp.Or(r.inProcess, f.Name()+" "+effect.What)
		}
		return r
	}
	r.isUnconfined = s.isAllowed(f)
	if !r.isUnconfined {
		r.isolation = f.SideEffects.Internal
		r.leftoverHook = f.SideEffects.LeftoverHook
	} else if f.SideEffects.FollowsSetup {
		r.inProcess = cmp.Or(r.inProcess, f.Name()+" has an effect that may need what the test files set up")
	}
	if f.SideEffects.Stateful && !r.isUnconfined {
		r.stateful = f.Name()
	}
	return r
}

// getOwnRequirements returns what a call of t requires, with the functions in its directives.
func (s *Suite) getOwnRequirements(t *target) requirements {
	r := s.getCallRequirements(t.Func)
	if t.lock == acquires && r.isolation == nil {
		r.isolation = &boundaries.Effect{What: "returns with a lock held", Path: []string{t.Name()}}
	}
	for _, fn := range t.listDirectiveCallees() {
		r.merge(s.getCallRequirements(s.findFunc(fn)))
	}
	return r
}

// listDirectiveCallees returns the functions that the generator of t calls for its directives.
func (t *target) listDirectiveCallees() (callees []*types.Func) {
	exprs := slices.Clone(t.Contract.Requires)
	for _, values := range t.Contract.Values {
		exprs = append(exprs, values.List...)
	}
	for _, e := range exprs {
		callees = append(callees, e.Funcs()...)
	}
	return callees
}

// findFunc describes a function of any package.
func (s *Suite) findFunc(fn *types.Func) *boundaries.Func {
	if f := s.funcs[fn.Origin()]; f != nil {
		return f
	}
	return s.pkg.Foreign(fn)
}

// A requirementWalk gathers the requirements of generators and of all that they draw from.
type requirementWalk struct {
	*Suite
	requirements
	visited map[*machine]bool
}

func (s *Suite) newRequirementWalk() *requirementWalk {
	return &requirementWalk{Suite: s, visited: map[*machine]bool{}}
}

// getTargetRequirements returns what drawing the inputs of t and calling it requires.
func (s *Suite) getTargetRequirements(t *target) requirements {
	w := s.newRequirementWalk()
	w.addTarget(t, true)
	w.isolation = t.isolation
	return w.requirements
}

// getMachineRequirements returns what running m requires.
func (s *Suite) getMachineRequirements(m *machine) requirements {
	w := s.newRequirementWalk()
	w.addMachine(m)
	w.isolation = m.isolation
	return w.requirements
}

// addTarget adds t. Its shared state counts only if changesValue is set.
func (w *requirementWalk) addTarget(t *target, changesValue bool) {
	own := t.own
	if !changesValue {
		own.stateful = ""
	}
	w.merge(own)
	w.addDrawing(&t.drawing)
}

func (w *requirementWalk) addDrawing(d *drawing) {
	for _, f := range d.callees {
		w.merge(w.getCallRequirements(f))
	}
	for _, m := range d.uses {
		w.addMachine(m)
	}
}

func (w *requirementWalk) addMachine(m *machine) {
	if w.visited[m] {
		return
	}
	w.visited[m] = true
	w.addDrawing(&m.drawing)
	if m.supplier != nil {
		w.merge(w.getCallRequirements(w.funcs[m.supplier]))
	}
	for _, t := range m.constructors {
		w.addTarget(t, true)
	}
	for _, t := range m.methods {
		w.addTarget(t, t.changesReceiver())
	}
}

// hasOtherStart reports whether a sequence of m can start without a constructor.
func (m *machine) hasOtherStart() bool {
	return len(m.variables) > 0 || m.zero || m.drawn || m.supplier != nil || m.initializer != nil || m.partial != nil
}

// settleStarts decides whether m requires isolation. It first drops the constructors
// with shared state, which would cost the type its laws, if it can do without them.
func (m *machine) settleStarts() {
	isStateless := func(t *target) bool { return t.own.stateful == "" }
	if m.hasOtherStart() || slices.ContainsFunc(m.constructors, isStateless) {
		m.keepTargets(isStateless)
	}
	runsAnywhere := func(t *target) bool { return t.isolation == nil }
	if !m.hasOtherStart() && !slices.ContainsFunc(m.constructors, runsAnywhere) {
		m.isolation = m.constructors[0].isolation
	}
}

// dropStatefulProducers leaves out of m's sequences the methods with shared state that only return or decode
// another value. They would cost the type its laws, and get tests of their own instead.
func (m *machine) dropStatefulProducers() {
	m.keepTargets(func(t *target) bool {
		if t.member != m || t.own.stateful == "" || len(t.Results) == 0 {
			return true
		}
		return !t.changesReceiver() || t.Mutates(0) && !infer.OverwritesReceiver(t.Func)
	})
}

// keepTargets removes from m the constructors and methods that keep rejects.
func (m *machine) keepTargets(keep func(*target) bool) {
	constructors, methods := m.constructors, m.methods
	m.constructors, m.Constructors = nil, nil
	m.methods, m.Methods = nil, nil
	for _, t := range constructors {
		if !keep(t) {
			t.makes = nil
			continue
		}
		m.constructors = append(m.constructors, t)
		m.Constructors = append(m.Constructors, t.Target)
	}
	for _, t := range methods {
		if !keep(t) {
			t.member = nil
			continue
		}
		m.methods = append(m.methods, t)
		m.Methods = append(m.Methods, t.Target)
	}
}

// skipConflicts skips the targets that need a worker but draw from a machine that needs the user's process.
func (s *Suite) skipConflicts() {
	if !s.hasRequirements() {
		return
	}
	conflicts := map[*target]*boundaries.Effect{}
	for _, t := range s.targets {
		r := s.getTargetRequirements(t)
		r.leftoverHook = t.own.leftoverHook // that of another target is its own conflict
		if t.skip == "" && r.findConflict() != nil {
			conflicts[t] = r.findConflict()
		}
	}
	for t, effect := range conflicts {
		t.skip = effect.What
		t.path = effect.Path
	}
	for _, m := range s.machines {
		m.keepTargets(func(t *target) bool { return conflicts[t] == nil })
	}
}

// hasRequirements reports whether any function that a test can call so far has requirements. In most packages none has.
func (s *Suite) hasRequirements() bool {
	has := func(f *boundaries.Func) bool { return s.getCallRequirements(f) != requirements{} }
	return slices.ContainsFunc(s.pkg.Funcs, has) || slices.ContainsFunc(s.targets, func(t *target) bool {
		return t.own != requirements{} || slices.ContainsFunc(t.callees, has) || slices.ContainsFunc(t.partners, has)
	})
}

var errNeedsIsolation = errors.New("its values need a worker")

// tryOptional is try for a value that a case can do without. It also fails if only that value would need a worker.
func (d *drawing) tryOptional(plan func() error) error {
	return d.try(func() error {
		before := d.isolation
		err := plan()
		if err == nil && d.isolation != before {
			return errNeedsIsolation
		}
		return err
	})
}

// renderRequireIsolation returns the statement that skips a test outside a worker, where it would have the given effect.
func (s *Suite) renderRequireIsolation(effect *boundaries.Effect) jen.Code {
	method := "RequireIsolation"
	if isFileEffect(effect) {
		method = "RequireFiles"
	}
	return s.onSource(method).Call(jen.Lit(effect.Path[0] + " " + effect.What))
}

// guardIsolation returns the statements that register t with m, under a condition if only t needs a worker.
func (s *Suite) guardIsolation(m *machine, t *target, statements ...jen.Code) []jen.Code {
	if isFileEffect(t.isolation) && !isFileEffect(m.isolation) {
		return []jen.Code{jen.If(s.onMachine("HasFiles")).Block(statements...)}
	}
	if t.isolation == nil || m.isolation != nil {
		return statements
	}
	return []jen.Code{jen.If(s.onSource("Isolated").Call()).Block(statements...)}
}

// canDrawLate plans for d to put a t in an interface, unless that would add a requirement to tests that are already placed.
func (s *Suite) canDrawLate(d *drawing, t types.Type) bool {
	before := s.newRequirementWalk()
	before.addDrawing(d)
	return s.harmless(t) && d.try(func() error {
		if err := s.planImplementation(d, t); err != nil {
			return err
		}
		after := s.newRequirementWalk()
		after.addDrawing(d)
		if !before.covers(after.requirements) {
			return errNeedsIsolation
		}
		return nil
	}) == nil
}
