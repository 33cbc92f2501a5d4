package templates

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// dirtyCapacity is the spare capacity of an infer.DirtyCopy.
const dirtyCapacity = 1024

// An evaluator emits the statements that compute the values of an agreement, each once.
type evaluator struct {
	*builder
	target     *Target
	drawn      []jen.Code // the inputs of the case
	inSequence bool
	// isUsed holds the values that the claims read.
	isUsed map[infer.Value]bool
	// variables has the code of the inputs, zero values, snapshots and results that have a variable, and of the arguments after a call.
	variables map[infer.Value]jen.Code
	isCalled  map[*infer.Call]bool
	assumed   map[infer.Value]bool
	redrawn   jen.Code // the second case, once it is drawn

	// ranTargetFirst is set if the first call was that of the target with the case as drawn.
	ranTargetFirst  bool
	toleratesPanics bool
}

func newEvaluator(d *builder, f *Target, drawn []jen.Code, a *infer.Agreement) *evaluator {
	e := &evaluator{
		builder: d, target: f, drawn: drawn, inSequence: a.Site != infer.OnDrawnInputs,
		isUsed: map[infer.Value]bool{}, variables: map[infer.Value]jen.Code{}, isCalled: map[*infer.Call]bool{}, assumed: map[infer.Value]bool{},
	}
	for _, v := range infer.ListNodes[infer.Value](a.Claims...) {
		e.isUsed[v] = true
	}
	// Inputs come first: a report must copy them before any call changes them.
	for _, input := range infer.ListNodes[infer.Input](a.Claims...) {
		e.variables[input] = e.declareInput(input)
	}
	return e
}

func (e *evaluator) declareInput(input infer.Input) jen.Code {
	switch {
	case input.IsRedrawn:
		return e.declareRedrawnInput(input)
	case input.Copy == 0:
		return e.drawn[input.Index]
	case !gotype.HoldsReferences(input.Type()) && !e.target.Mutates(input.Index) && !gotype.IsBehavior(input.Type()):
		return e.drawn[input.Index]
	case e.plain:
		return e.let(input.Name(), e.snapshot(e.drawn[input.Index]))
	case e.inSequence:
		return e.let("before", e.snapshot(e.drawn[input.Index]))
	}
	// All inputs of one copy come from one replay, so that they share memory as those of the case do.
	key := infer.Input{Copy: input.Copy}
	if e.variables[key] == nil {
		e.variables[key] = e.let("copied", e.again())
	}
	copied := jen.Add(e.variables[key]).Dot(input.Name())
	if e.rules.MayVary(input.Type()) {
		e.assume(e.same(copied, e.drawn[input.Index]))
	}
	return copied
}

func (e *evaluator) declareRedrawnInput(input infer.Input) jen.Code {
	name := input.Name() + "Before"
	if e.plain {
		e.taken[name] = true
		return jen.Id(name)
	}
	if e.redrawn == nil {
		e.redrawn = e.let("other", jen.Id(e.target.Generator).Call(e.source()))
	}
	v := jen.Add(e.redrawn).Dot(input.Name())
	e.note(name, v)
	return v
}

// inScope forgets the variables that write declares.
func (e *evaluator) inScope(write func()) {
	variables, isCalled := maps.Clone(e.variables), maps.Clone(e.isCalled)
	write()
	e.variables, e.isCalled = variables, isCalled
}

// evaluate emits what v needs, and returns an expression for it.
func (e *evaluator) evaluate(v infer.Value) jen.Code {
	if code := e.variables[v]; code != nil {
		return code
	}
	switch v := v.(type) {
	case infer.Result:
		e.emitCall(v.Call)
	case infer.ArgumentAfter:
		e.emitCall(v.Call)
	case *infer.Snapshot:
		e.variables[v] = e.let("before", e.snapshot(e.evaluate(v.X)))
	case *infer.Zero:
		return e.builtin("new", e.env.Type(boundaries.Pointee(v.Of)))
	case *infer.StdCall:
		return e.evaluateStdCall(v)
	case *infer.FirstResult:
		e.variables[v] = e.bind(e.renderStdCall(v.Call), v.Name, "")[0]
	case infer.Conversion:
		if _, isLiteral := v.X.(infer.Literal); isLiteral && !types.Identical(v.To, gotype.Int) {
			return e.env.Type(v.To).Call(e.evaluate(v.X)) // as an argument of type any, it would be an int
		}
		return e.convert(e.evaluate(v.X), v.X.Type(), v.To)
	case infer.StdConstant:
		return jen.Qual(v.Path, v.Name)
	case *infer.DirtyCopy:
		garbage := jen.Qual("bytes", "Repeat").Call(jen.Index().Byte().Values(jen.Id("0xff")), jen.Lit(dirtyCapacity))
		x := e.evaluate(v.X)
		e.variables[v] = e.let("reused", jen.Qual("slices", "Concat").Call(x, garbage).Index(jen.Empty(), e.length(x)))
	case *infer.Cleared:
		e.variables[v] = e.evaluate(v.X)
		e.emit(e.builtin("clear", e.variables[v]))
	case infer.Length:
		return e.length(e.evaluate(v.X))
	case infer.Binary:
		return e.evaluateBinary(v)
	case infer.Literal:
		if v.Value == nil {
			return jen.Nil()
		}
		return jen.Lit(v.Value)
	default:
		panic(fmt.Sprintf("evaluate: unexpected value of type %T", v))
	}
	return e.variables[v]
}

func (e *evaluator) evaluateBinary(v infer.Binary) jen.Code {
	x := e.evaluate(v.X)
	literal, _ := v.Y.(infer.Literal)
	if expected, isBool := literal.Value.(bool); isBool && expected == (v.Op == "==") {
		return x
	} else if isBool {
		return jen.Op("!").Add(x)
	}
	return op(x, v.Op, e.evaluate(v.Y))
}

func (e *evaluator) renderStdCall(v *infer.StdCall) jen.Code {
	var args []jen.Code
	for _, arg := range v.Args {
		args = append(args, e.evaluate(arg))
	}
	if v.Path == "" {
		return callOn(args[0], v.Name, args[1:]...)
	}
	return jen.Qual(v.Path, v.Name).Call(args...)
}

func (e *evaluator) evaluateStdCall(v *infer.StdCall) jen.Code {
	call := e.renderStdCall(v)
	switch {
	case v.ReturnsError:
		results := e.bind(call, "want", "err")
		e.variables[v] = results[0]
		if !e.plain {
			e.assume(isComparableResult(v, results[1]))
		}
	case boundaries.IsPointer(v.Returns):
		e.variables[v] = e.let("exact", call)
	default:
		return call
	}
	return e.variables[v]
}

// isComparableResult is the condition on the error of call under which its result counts. For a number that
// is out of range, strconv returns the nearest one, so a function that neither fails nor saturates differs.
func isComparableResult(call *infer.StdCall, err jen.Code) jen.Code {
	succeeded := op(err, "==", jen.Nil())
	if call.Path != "strconv" {
		return succeeded
	}
	return op(succeeded, "||", jen.Qual("errors", "Is").Call(err, jen.Qual("strconv", "ErrRange")))
}

// emitCall makes a call, and ends the case if that reports a failure that the claim does not expect.
func (e *evaluator) emitCall(call *infer.Call) {
	if e.isCalled[call] {
		return
	}
	f := call.Func
	args := make([]jen.Code, len(call.Args))
	for i, arg := range call.Args {
		code, after := e.evaluate(arg), infer.ArgumentAfter{Call: call, Index: i}
		if _, isZero := arg.(*infer.Zero); isZero && e.isUsed[after] {
			code = e.let(call.Name, code)
		}
		e.variables[after] = code
		args[i] = e.pass(code, arg.Type(), f, i)
	}
	e.prepareCall(call, args)
	e.isCalled[call] = true

	names := make([]string, len(f.Results))
	statusIndex := f.StatusIndex()
	endsOnFailure := statusIndex >= 0 && !call.KeepsFailure && !e.plain
	for i := range names {
		switch isUsed := e.isUsed[infer.Result{Call: call, Index: i}]; {
		case i == statusIndex && endsOnFailure:
			names[i] = resultNames(f, func(int) bool { return true })[i]
		case isUsed && i == statusIndex:
			names[i] = sideNames(f, cmp.Or(call.Name, "call"))[i]
		case isUsed:
			names[i] = call.Name
		}
	}
	code := e.renderCall(call, args)
	if strings.Join(names, "") == "" {
		code = discardResults(f, code)
	}
	results := e.bind(code, names...)
	for i, code := range results {
		e.variables[infer.Result{Call: call, Index: i}] = code
	}
	if endsOnFailure {
		e.discardFailure(statusOf(f, results[statusIndex]))
	}
}

// renderCall is Env.Call, but leaves out a variadic argument that is nil.
func (e *evaluator) renderCall(call *infer.Call, args []jen.Code) jen.Code {
	if f := call.Func; f.IsVariadic() && call.Args[len(args)-1] == (infer.Literal{}) {
		args = args[:len(args)-1]
	}
	return e.env.Call(call.Func, args...)
}

// prepareCall keeps the contracts of a call whose arguments were not drawn for it.
// Its inferred preconditions are unknown here, so its panics are left to its own test.
func (e *evaluator) prepareCall(call *infer.Call, args []jen.Code) {
	isAsDrawn := call.Func == e.target
	for i, arg := range call.Args {
		input, ok := arg.(infer.Input)
		isAsDrawn = isAsDrawn && ok && input.Index == i && !input.IsRedrawn
	}
	if isAsDrawn && len(e.isCalled) == 0 {
		e.ranTargetFirst = true
	}
	if isAsDrawn || e.plain || e.inSequence {
		return
	}
	e.assumeContract(call.Func, args)
	if mayPanic := len(call.Func.Summary.Uses) > 0 || e.rules.MayPanic(call.Func); mayPanic && !e.toleratesPanics {
		e.toleratePanics()
		e.toleratesPanics = true
	}
}
