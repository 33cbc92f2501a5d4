package codegen

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// maxAimedDigits bounds the draws for one input that has a documented number of digits.
const maxAimedDigits = 1000

// applyRelations keeps the contracts that no step expresses: those that relate an input to a
// call or to another input. It follows the steps, whose results it reads.
func (e *emitter) applyRelations() {
	c := e.target.describeCallable()
	e.deriveArguments(c)
	e.excludeNilInputs(c)
	e.drawIntegerHandles(c)
	e.constrainCallbacks(c)
	e.requireStates(c)
	e.detachChild(c)
	e.tolerateExcess(c)
	e.tolerateStoredNils(c)
}

// addRelation adds a statement to the generator, and the inference behind it to the listing.
func (a *aiming) addRelation(evidence infer.Evidence, conclusion string, statement jen.Code) {
	a.relations.add(evidence, conclusion)
	a.assumptions = append(a.assumptions, statement)
	if evidence.Quoted {
		a.addSentence(evidence.Text)
	}
}

func (e *emitter) assumeRelation(evidence infer.Evidence, conclusion string, condition jen.Code) {
	e.target.addRelation(evidence, conclusion, e.onSource("Assume").Call(condition, quote(conclusion)))
}

func (e *emitter) excludeNilInputs(c *infer.Callable) {
	for _, input := range e.packageIndex.FindNonNilInputs(c) {
		e.assumeRelation(input.Evidence, c.Inputs[input.Index].Name()+" is not nil", jen.Add(e.input(e.target, input.Index)).Op("!=").Nil())
	}
}

func (e *emitter) deriveArguments(c *infer.Callable) {
	t := e.target
	for _, derived := range e.packageIndex.FindDerivedArguments(c) {
		if !visible(t.file, derived.Function.File) {
			continue
		}
		var args []jen.Code
		for _, i := range derived.Arguments {
			args = append(args, e.input(t, i))
		}
		conclusion := t.Inputs[derived.Input].Name() + " is the result of " + derived.Function.Name()
		t.addRelation(derived.Evidence, conclusion, e.input(t, derived.Input).Op("=").Add(e.object(derived.Function.Object)).Call(args...))
	}
}

func (e *emitter) drawIntegerHandles(c *infer.Callable) {
	t := e.target
	for _, handle := range infer.FindIntegerHandles(c) {
		t.integerHandles = append(t.integerHandles, handle)
		draw := e.prop("ReturnedBy").Types(e.spell(t.fields[handle.Input])).Call(e.source(), e.input(t, 0), jen.Lit(handle.Method))
		conclusion := t.Inputs[handle.Input].Name() + " is a value that " + handle.Method + " returned"
		t.addRelation(handle.Evidence, conclusion, e.input(t, handle.Input).Op("=").Add(draw))
	}
}

// keepHandles writes the calls that make m record the integer handles that its methods take.
func (s *Suite) keepHandles(m *machine) (body []jen.Code) {
	isKept := map[string]bool{}
	for _, t := range m.methods {
		for _, handle := range t.integerHandles {
			if isKept[handle.Method] {
				continue
			}
			isKept[handle.Method] = true
			args := []jen.Code{jen.Lit(handle.Method)}
			for _, name := range handle.Invalidators {
				args = append(args, jen.Lit(name))
			}
			body = append(body, s.onMachine("KeepHandles", args...))
		}
	}
	return body
}

func (e *emitter) constrainCallbacks(c *infer.Callable) {
	t := e.target
	for _, r := range infer.FindCallbackRanges(c) {
		draw := e.call("ConstrainResult", e.input(t, r.Input), e.expr(r.Low, intType), e.expr(r.High, intType))
		conclusion := fmt.Sprintf("%s returns from %s to %s", t.Inputs[r.Input].Name(), r.Low.Format(t.inputNames()), r.High.Format(t.inputNames()))
		t.addRelation(r.Evidence, conclusion, e.input(t, r.Input).Op("=").Add(draw))
	}
}

func (e *emitter) requireStates(c *infer.Callable) {
	t := e.target
	if t.member == nil {
		return
	}
	for _, state := range infer.FindRequiredStates(c) {
		condition := e.input(t, 0).Dot(state.Observer).Call()
		switch state.Expected {
		case "false":
			condition = jen.Op("!").Add(condition)
		case "0":
			condition.Op("==").Lit(0)
		}
		e.assumeRelation(state.Evidence, state.Observer+" returns "+state.Expected, condition)
	}
	if condition, evidence := e.packageIndex.FindSpinCondition(c, e.local("in")+"."+t.Inputs[0].Name()); condition != "" {
		e.assumeRelation(evidence, "it need not wait", jen.Op("!").Parens(jen.Id(condition)))
	}
}

func (e *emitter) detachChild(c *infer.Callable) {
	t := e.target
	evidence, ok := infer.FindDetachedChild(c)
	if !ok {
		return
	}
	child := len(t.Inputs) - 1
	args := []jen.Code{e.input(t, child)}
	for i, field := range t.fields[:child] {
		if b.IsPointer(field) {
			args = append(args, e.input(t, i))
		}
	}
	e.assumeRelation(evidence, t.Inputs[child].Name()+" is not in the tree yet", e.prop("IsDetached").Call(args...))
}

func (e *emitter) tolerateExcess(c *infer.Callable) {
	t := e.target
	for _, limit := range infer.FindInputLimits(c) {
		measure := e.builtin("len")
		if limit.CountsDigits {
			measure = e.prop("CountDigits")
			// The analysis does not count digits, so no boundary aims at the largest valid input.
			if limit.Maximum <= maxAimedDigits {
				label := fmt.Sprintf("%s has %d digits", t.Inputs[limit.Input].Name(), limit.Maximum)
				step := e.input(t, limit.Input).Op("=").Add(e.call("SetDigitCount", e.input(t, limit.Input), jen.Lit(limit.Maximum)))
				t.assumptions = append(t.assumptions, jen.If(e.onSource("Aim").Call(quote(label))).Block(step))
			}
		}
		isExceeded := measure.Call(e.input(t, limit.Input)).Op(">").Lit(limit.Maximum)
		t.addSentence(limit.Text, jen.If(isExceeded).Block(e.tolerances([]b.PanicPattern{{Message: b.OutOfRange}})...))
		t.relations.add(limit.Evidence, fmt.Sprintf("may panic with %q if %s exceeds %d", b.OutOfRange, t.Inputs[limit.Input].Name(), limit.Maximum))
	}
}

func (e *emitter) tolerateStoredNils(c *infer.Callable) {
	m := e.target.member
	if m == nil || e.target.nilParts {
		return
	}
	var nilFields []*types.Var
	for _, other := range slices.Concat(m.constructors, m.methods) {
		nilFields = append(nilFields, other.nilFields...)
	}
	e.expectPanics(e.packageIndex.ExpectStoredNilPanics(c, nilFields), nil)
}
