package codegen

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// applyPreconditions works out what keeps the target's arguments valid, and which of its panics are no failures.
func (e *emitter) applyPreconditions(summary *b.Summary) {
	t := e.target
	doc := infer.ParseDocContract(t.Func).WithoutStates(infer.FindRequiredStates(t.describeCallable()))
	found := e.packageIndex.FindPreconditions(t.describeCallable(), summary, e.applyDocContract(doc, summary), e.scope())
	t.contract = e.vetAll(found.Steps)
	t.preconditions = found.Sources
	t.addPreconditions(infer.FindEdgePreconditions(t.describeCallable(), t.contract))
	e.widenPreconditions(doc)
	e.applyCallOrders()
	e.applyRelations()
	t.calendarLoop = e.packageIndex.FindCalendarLoop(t.Func)
	t.addPreconditions(e.packageIndex.FindDurationLimits(t.describeCallable()))

	e.expectPanics(infer.ExpectPanicsByName(t.Func), nil)
	if !summary.Recovers {
		e.expectPanics(infer.ExpectExplicitPanics(summary, t.Object.Pos()), nil)
	}
	e.expectPanics(found.Panics, nil)
	e.expectPanics(e.packageIndex.ExpectDelegatedPanics(t.describeCallable()), nil)
	e.expectPanics(e.packageIndex.ExpectOperandAssertions(t.Func), nil)
	e.expectPanics(e.packageIndex.ExpectCallerPanics(t.describeCallable(), e.opts.Callers, t.contract), nil)
	e.expectPanics(e.packageIndex.ExpectLateFieldPanics(t.Func, e.opts.Callers, t.callOrders), nil)
	if len(e.fakes) > 0 {
		e.expectPanics(e.packageIndex.ExpectFakeResultPanics(t.Func, e.hasFake), nil)
	}
	drawn := infer.DrawnInputs{HasNilField: t.nilParts, RecursiveFields: t.ends, HasEmptyInterface: t.hasAny}
	if t.hasAny {
		drawn.HasStructInput, drawn.AssertsOwnInterface = e.packageIndex.FindStructInput(t.Target) != nil, e.packageIndex.AssertsOwnInterface(t.Func)
	}
	e.expectPanics(infer.ExpectPanicsByConvention(t.describeCallable(), summary, drawn), nil)
}

// hasFake reports whether a fake of the interface t has been planned for the file of the target.
func (e *emitter) hasFake(t types.Type) bool {
	return e.fakeOf[fakeKey{b.TypeName(t), e.target.file.Constraint}] != nil
}

func (a *aiming) addPreconditions(preconditions []infer.Precondition) {
	for _, precondition := range preconditions {
		if !slices.ContainsFunc(a.contract, precondition.Equal) {
			a.contract = append(a.contract, precondition.Step)
		}
		a.preconditions = append(a.preconditions, precondition)
	}
}

// widenPreconditions lets through the values that the doc comment or the target's own guards accept.
func (e *emitter) widenPreconditions(doc infer.DocContract) {
	t := e.target
	if len(t.contract) == 0 {
		return
	}
	accepted := infer.FindAcceptedValues(t.Func, doc, e.scope())
	var steps []b.Step
	for _, step := range t.contract {
		widened, restored, isLeft := infer.Widen(step, accepted)
		if isLeft {
			steps = append(steps, widened)
		}
		t.restoredValues = append(t.restoredValues, restored...)
	}
	t.contract = steps
}

// applyCallOrders discards the cases in which a method would come before one that it must follow.
func (e *emitter) applyCallOrders() {
	t := e.target
	t.callOrders = e.packageIndex.FindCallOrders(t.describeCallable(), e.scope())
	for _, order := range t.callOrders {
		c := order.Condition
		e.assume(jen.Add(e.read(c.X)).Op(c.Op.String()).Add(e.expr(c.Y, e.natural(c.X, nil))), "it follows "+order.After)
	}
}

func (a *aiming) addPanicPatterns(patterns []b.PanicPattern) {
	for _, pattern := range patterns {
		if !slices.Contains(a.tolerances, pattern) {
			a.tolerances = append(a.tolerances, pattern)
		}
	}
}

// describeCallable returns t as the inference rules see it. All machines must have their methods.
func (t *target) describeCallable() *infer.Callable {
	t.callable = infer.Callable{
		Target: t.Target, InputTypes: t.fields, Handles: t.handles,
		MethodOf: t.member.describeLifecycle(), ConstructorOf: t.makes.describeLifecycle(),
	}
	return &t.callable
}

// describeLifecycle returns m, which may be nil, as the inference rules see it.
func (m *machine) describeLifecycle() *infer.Lifecycle {
	if m == nil {
		return nil
	}
	l := &m.lifecycle
	if l.Type != nil {
		return l
	}
	l.Type = m.Type
	l.HasArbitraryStart = m.drawn || m.supplier != nil
	l.Spawns = slices.ContainsFunc(slices.Concat(m.constructors, m.methods), func(t *target) bool { return t.SideEffects.Spawns })
	for _, t := range m.constructors {
		l.Constructors = append(l.Constructors, t.describeCallable())
	}
	for _, t := range m.methods {
		l.Methods = append(l.Methods, t.describeCallable())
	}
	return l
}

// invalidatesHandles reports whether t may leave earlier handles stale.
func (t *target) invalidatesHandles() bool {
	_, ok := infer.FindStaleHandles(t.describeCallable())
	return ok
}
