package codegen

import (
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/templates"
)

// maxInlineRecipes is the most recipes that a test passes to prop.Args.
const maxInlineRecipes = 2

// simplifyCrashTests removes the crash tests that cannot fail, and finds those that need no generator.
func (s *Suite) simplifyCrashTests() {
	for _, t := range s.targets {
		i := slices.IndexFunc(t.tests, func(test *test) bool { return test.Law == "crash" })
		if i >= 0 && t.cannotCrash() {
			s.tests = slices.DeleteFunc(s.tests, func(test *test) bool { return test == t.tests[i] })
			t.tests, t.isProvedTotal = slices.Delete(t.tests, i, i+1), true
			s.gaps = append(s.gaps, templates.Gap{Target: t.Name(), Law: "crash", Reason: t.explainTotality()})
		}
		t.isOnlyFilled = len(t.tests) == 1 && t.tests[0].Call != nil && !t.isSampled && s.onlyFills(t)
	}
}

// cannotCrash reports whether a crash test of t would be of no use. One that reaches a
// comparison keeps the test, since a stub needs its generator and a guided search reports on both outcomes.
func (t *target) cannotCrash() bool {
	isRareNumber := func(x *b.Term) bool { return x.Op == b.Const && x.Type.Number() && !b.IsTrivial(x) }
	hasComparison := slices.ContainsFunc(t.Summary.Boundaries, func(bound b.Boundary) bool {
		return bound.Shape == b.Comparison && (len(t.listed) > 0 || bound.Cond.Find(isRareNumber) != nil)
	})
	mayGetNil := len(t.restoredValues)+len(t.Contract.Values) > 0 && slices.ContainsFunc(t.fields, b.IsPointer)
	// The proof does not cover a race on shared state with a goroutine of an earlier case.
	return t.IsTotal && t.isolation == nil && !hasComparison && !mayGetNil && t.keepsMinLengths()
}

// keepsMinLengths reports whether the inferred preconditions of t give its slices the lengths that its proof assumes.
func (t *target) keepsMinLengths() bool {
	for i, minLength := range t.MinLengths {
		length := b.Length(t.InputTerms()[i])
		ensuresLength := func(step b.Step) bool {
			return step.Verb == b.Within && step.Subject.Is(length) && step.Params[1] == nil && step.Excludes(length, b.Int(minLength-1))
		}
		if !slices.ContainsFunc(t.contract, ensuresLength) || len(t.sentences)+len(t.Contract.Requires)+len(t.Contract.Values) > 0 {
			return false
		}
	}
	return true
}

// onlyFills reports whether the generator of t would be one call of Fill, with the types of its inputs.
func (s *Suite) onlyFills(t *target) bool {
	hasOwnTypes := slices.EqualFunc(t.fields, t.Inputs, func(field types.Type, input *types.Var) bool { return types.Identical(field, input.Type()) })
	return hasOwnTypes && !t.hasBoundary() && len(t.recipes) <= maxInlineRecipes && len(s.generatorBody(t)) == min(len(t.Inputs), 1)
}

// renderCrashTest returns test, which only calls its target, as one call of prop.NoCrash.
func (s *Suite) renderCrashTest(test *test) jen.Code {
	t := s.targetOf[test.Target.Object]
	generator := jen.Id(t.Generator)
	if !s.hasGenerator(t) {
		generator = s.prop("Args").Call(append([]jen.Code{jen.Lit(strings.Join(t.inputNames(), ", "))}, t.recipes...)...)
	}
	args := append([]jen.Code{jen.Id(s.local("t")), s.function(t.Target), generator}, test.Call.Options...)
	return jen.Func().Id(test.name).Params(jen.Id(s.local("t")).Op("*").Qual("testing", "T")).Add(shortBlock(s.prop("NoCrash").Add(wrapped(args...))))
}

// explainTotality returns the reason that list gives if t has no crash test because of [target.cannotCrash].
func (t *target) explainTotality() string {
	if len(t.MinLengths) > 0 {
		return "it cannot panic or loop if its slices are long enough"
	}
	return "it cannot panic or loop"
}
