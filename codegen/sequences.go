package codegen

import (
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// machineGenerator writes the generator of m.
func (s *Suite) machineGenerator(m *machine) jen.Code {
	var body []jen.Code
	if m.isolation != nil {
		body = append(body, s.renderRequireIsolation(m.isolation))
	}
	if slices.ContainsFunc(slices.Concat(m.constructors, m.methods), func(t *target) bool { return t.SideEffects.Prints }) {
		body = append(body, s.onSource("Quiet").Call())
	}
	if s.packageIndex.FindCalendarLoopInMethods(m.describeLifecycle()).Exists() {
		body = append(body, s.onSource("CloseTimes").Call())
	}
	if (m.zero || m.initializer != nil) && slices.ContainsFunc(exportedFields(m.Type), boundaries.IsNilable) || m.nilParts {
		body = append(body, s.onSource("MayPanic").Call(jen.Lit(boundaries.NilPointer)))
	}
	if _, ok := infer.FindPeerMessages(m.describeLifecycle()); ok {
		body = append(body, s.onSource("MayPanicIn").Call(jen.Lit("*")))
	}
	pool := m.pool()
	declare := jen.Id(s.local("m")).Op(":=").Add(s.prop("NewMachine")).Types(s.spell(m.Type)).Add(withRecipes(s.source(), m.recipes))
	body = slices.Concat(body, s.pool(pool), []jen.Code{declare}, s.starts(m), s.calls(m), s.keepHandles(m), s.renderClockStep(m), s.limits(m, pool.gauges))
	body = append(body, jen.Return(s.onMachine("Run")))

	what := " makes a "
	if strings.ContainsRune("AEIO", rune(m.stem[0])) {
		what = " makes an "
	}
	what += s.describe(boundaries.Pointee(m.Type))
	if len(m.methods) > 0 {
		what += " and calls its methods"
	}
	return jen.Comment(m.Generator + what + ".").Line().
		Func().Id(m.Generator).Params(s.sourceParam()).Add(s.spell(m.Type)).Block(body...)
}

func (s *Suite) onMachine(method string, args ...jen.Code) jen.Code {
	return jen.Id(s.local("m")).Dot(method).Call(args...)
}

// pool gathers the constants and the gauges that belong to whole sequences.
func (m *machine) pool() (pool aiming) {
	pool.httpParts = m.listHTTPParts()
	for _, t := range m.methods {
		pool.tokens, pool.hints = append(pool.tokens, t.tokens...), append(pool.hints, t.hints...)
		pool.gauges = append(pool.gauges, t.gauges...)
	}
	for _, t := range m.constructors {
		for _, h := range t.hints {
			if len(m.methods) > 0 && h.shape == boundaries.Capacity { // the size of a buffer is a number of calls
				pool.hints = append(pool.hints, h)
			}
		}
	}
	return pool
}

// starts writes the ways in which a sequence begins. Without any, the runtime has its own.
func (s *Suite) starts(m *machine) (body []jen.Code) {
	for _, t := range m.constructors {
		start := s.onMachine("New", jen.Lit(s.formatCode(s.function(t.Target))), s.function(t.Target), s.generatorOrNil(t))
		body = append(body, s.guardIsolation(m, t, start)...)
	}
	if m.initializer != nil {
		body = append(body, s.onMachine("First", jen.Lit(m.initializer.Object.Name())))
	}
	for _, v := range m.variables {
		body = append(body, s.onMachine("Start", s.prop("Value").Call(jen.Lit(v.Name()), s.object(v))))
	}
	switch base, hasOthers := s.spell(boundaries.Pointee(m.Type)), len(body) > 0; {
	case m.partial != nil:
		body = append(body, s.renderPartialStart(m))
	case m.supplier != nil:
		body = append(body, s.onMachine("Start", s.prop("From").Call(jen.Id(m.supplier.Name()))))
	case m.drawn && (hasOthers || !isStruct(m.Type) || m.literalEvidence.Rule != nil || m.isAnyLiteral):
		body = append(body, s.onMachine("Start", s.prop("Plain").Types(base).Call()))
	case m.initializer != nil && len(exportedFields(m.Type)) > 0, m.zero && (hasOthers || len(exportedFields(m.Type)) > 0):
		body = append(body, s.onMachine("Start", s.prop("Zero").Types(base).Call()))
	}
	return body
}

func (s *Suite) calls(m *machine) (body []jen.Code) {
	for _, t := range m.methods {
		name, kind := t.Object.Name(), "Query"
		if t.changesReceiver() {
			kind = "Call"
		}
		call := []jen.Code{s.onMachine(kind, jen.Lit(s.renderSelector(t)), s.function(t.Target), s.generatorOrNil(t))}
		if t.Contract.Weight > 0 {
			call = append(call, s.onMachine("Weight", jen.Lit(name), jen.Lit(t.Contract.Weight)))
		}
		if _, isFinal := infer.FindFinalMethod(t.describeCallable()); isFinal || t.lock == releases {
			call = append(call, s.onMachine("Last", jen.Lit(name)))
		}
		body = append(body, s.guardIsolation(m, t, call...)...)
	}
	return body
}

// renderSelector returns the name of the method t as a reproducer must write it, with its own type arguments.
func (s *Suite) renderSelector(t *target) string {
	return jen.Id(t.Object.Name()).Add(s.ownTypeArguments(t.Target)).GoString()
}

func (s *Suite) limits(m *machine, gauges []gauge) (body []jen.Code) {
	receiver := s.local(m.Receiver)
	for _, g := range chooseGauges(m, gauges) {
		distance := s.onReceiver(g.target, receiver).expr(g.distance, intType)
		// jennifer would put the body on lines of its own.
		measure := jen.Id("func(" + receiver).Add(s.spell(m.Type)).Id(") int { return").Add(distance).Id("}")
		body = append(body, s.onMachine("Limit", quote(g.label), measure))
	}
	return body
}

// changesReceiver reports whether a sequence goes on differently after t.
func (t *target) changesReceiver() bool {
	return slices.Contains(t.Summary.Mutated, 0) || len(t.Results) == 0 || t.lock == releases || t.returnsReceiver()
}

// returnsReceiver reports whether a sequence can continue with the first result of the method t.
func (t *target) returnsReceiver() bool {
	if t.member == nil {
		return false
	}
	result := t.Results[0].Type()
	return types.Identical(boundaries.Pointee(result), boundaries.Pointee(t.member.Type)) ||
		slices.ContainsFunc(t.member.constructors, func(c *target) bool { return types.Identical(c.Results[0].Type(), result) })
}

func (s *Suite) generatorOrNil(t *target) jen.Code {
	if s.hasGenerator(t) {
		return jen.Id(t.Generator)
	}
	return jen.Nil()
}
