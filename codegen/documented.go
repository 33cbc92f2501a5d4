package codegen

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A documentedSentence is a sentence of a doc comment, with the code that a generator has for it.
type documentedSentence struct {
	text string
	code []jen.Code
}

// assume makes the generator discard the cases in which cond is false.
func (e *emitter) assume(cond jen.Code, why string) {
	e.target.assumptions = append(e.target.assumptions, e.onSource("Assume").Call(cond, quote(why)))
}

// applyDocContract keeps the preconditions of the doc comment, by the steps that it
// returns or else by assumptions, and tolerates panics where one cannot be kept.
func (e *emitter) applyDocContract(doc infer.DocContract, summary *b.Summary) (kept []infer.Precondition) {
	t := e.target
	for _, statement := range doc.Statements {
		var unkept []infer.Condition
		for _, violation := range statement.Violations {
			isKept := false
			if required, ok := infer.FindRequiredComparison(t.Func, summary, statement, violation); ok {
				var steps []b.Step
				steps, isKept = e.keepComparison(required, statement.Evidence)
				for _, step := range steps {
					kept = append(kept, infer.Precondition{Step: step, Evidence: statement.Evidence})
				}
			}
			if isKept {
				t.addSentence(statement.Text)
			} else {
				unkept = append(unkept, violation)
			}
		}
		statement.Violations = unkept
		e.expectPanics(infer.ExpectPanics(t.Func, statement), t.InputTerms())
	}
	return kept
}

// keepComparison returns the steps towards c, and adds an assumption unless they are exact.
// It reports whether c then holds in every case.
func (e *emitter) keepComparison(c infer.Comparison, evidence infer.Evidence) (steps []b.Step, isKept bool) {
	step, isExact := c.Step()
	if c.Y.Op == b.Const {
		steps = e.vetAll([]b.Step{step})
	}
	if isExact {
		return steps, len(steps) > 0
	}
	cond := e.renderComparison(c)
	if cond != nil {
		e.target.assumed = append(e.target.assumed, infer.Precondition{Step: step, Evidence: evidence})
		e.assume(cond, c.Format(e.target.inputNames())+", as documented")
	}
	return steps, cond != nil
}

// expectCalleePanics tolerates the panics that a call of callee with the given arguments may raise by contract.
func (e *emitter) expectCalleePanics(callee *b.Func, args []*b.Term) {
	for _, statement := range infer.ParseDocContract(callee).Statements {
		e.expectPanics(infer.ExpectPanics(callee, statement), args)
	}
	e.expectPanics(infer.ExpectPanicsByName(callee), args)
}

// expectPanics tolerates the panics of a function that is called with the given arguments.
func (e *emitter) expectPanics(list []infer.ExpectedPanic, args []*b.Term) {
	t := e.target
	for _, expected := range list {
		expected.When = bindComparisons(expected.When, args)
		cond := e.renderAnyOf(expected.When)
		if cond == nil {
			expected.When = nil
		}
		switch {
		case !expected.Quoted:
			t.addPanicPatterns(expected.Patterns)
		case cond != nil:
			t.addSentence(expected.Text, jen.If(cond).Block(e.tolerances([]b.PanicPattern{{}})...))
		case expected.Patterns != nil:
			t.addSentence(expected.Text, e.tolerances(expected.Patterns)...)
		default:
			continue
		}
		t.expectedPanics = append(t.expectedPanics, expected)
	}
}

func bindComparisons(comparisons []infer.Comparison, args []*b.Term) (bound []infer.Comparison) {
	for _, c := range comparisons {
		bound = append(bound, infer.Comparison{X: c.X.Bind(args), Op: c.Op, Y: c.Y.Bind(args)})
	}
	return bound
}

func (a *aiming) addSentence(text string, code ...jen.Code) {
	i := slices.IndexFunc(a.sentences, func(s documentedSentence) bool { return s.text == text })
	if i < 0 {
		i = len(a.sentences)
		a.sentences = append(a.sentences, documentedSentence{text: text})
	}
	a.sentences[i].code = append(a.sentences[i].code, code...)
}

// renderSentences quotes the sentences that tolerate panics, each above its code, or else those that are kept.
func (a *aiming) renderSentences(withCode bool) (body []jen.Code) {
	for _, sentence := range a.sentences {
		if withCode == (len(sentence.code) > 0) {
			body = append(body, jen.Comment("Documented: "+strconv.Quote(sentence.text)))
			body = append(body, sentence.code...)
		}
	}
	return body
}

// renderAnyOf returns code that is true if one of the comparisons holds. It returns
// nil if one cannot be evaluated, or if a test also calls the target with changed arguments.
func (e *emitter) renderAnyOf(comparisons []infer.Comparison) jen.Code {
	if len(comparisons) == 0 || len(e.target.Contract.Metamorphics) > 0 {
		return nil
	}
	anyOf := jen.Null()
	for i, c := range comparisons {
		cond := e.renderComparison(c)
		if cond == nil {
			return nil
		}
		if i > 0 {
			anyOf.Op("||")
		}
		anyOf.Add(cond)
	}
	return anyOf
}

// renderComparison returns nil if the two sides of c cannot be compared.
func (e *emitter) renderComparison(c infer.Comparison) jen.Code {
	x, ok := e.locate(c.X)
	if !ok || x.code == nil || !e.canEvaluate(c.X) || !e.canEvaluate(c.Y) {
		return nil
	}
	if c.X.Op == b.Len && c.Op == token.LEQ && c.Y.Is(b.Int(0)) {
		c.Op = token.EQL
	}
	left := jen.Add(x.code).Op(c.Op.String())
	switch kind := b.TypeOf(x.typ); {
	case c.Y.Op == b.Zero && !c.IsOrder() && (b.IsNilable(x.typ) || kind.Kind == b.MapKind || kind.Kind == b.SliceKind):
		return left.Nil()
	case c.Y.Op == b.Const && kind.Fits(c.Y) && (portable(c.Y) || !sized(x.typ)):
		return left.Add(e.expr(c.Y, x.typ))
	case c.Y.Op != b.Const && kind == b.IntType && c.Y.Type == kind && e.scope().States(c.Y):
		return left.Add(e.expr(c.Y, x.typ))
	}
	switch y, ok := e.locate(c.Y); {
	case !ok || !types.Identical(x.typ, y.typ):
	case b.TypeName(x.typ) == "time.Time":
		return x.primary().Dot("Compare").Call(y.code).Op(c.Op.String()).Lit(0)
	case b.TypeOf(x.typ).Number():
		return left.Add(y.code)
	}
	return nil
}

// canEvaluate reports whether reading x neither races nor follows a pointer that may be nil.
func (e *emitter) canEvaluate(x *b.Term) bool {
	t := e.target
	return x.Find(func(part *b.Term) bool {
		if part.Op != b.Deref {
			return part.Op == b.Elem
		}
		pointer := part.Args[0]
		races := t.member != nil && t.member.describeLifecycle().Spawns
		return races || pointer.Op != b.Input || t.Summary.HasUse(pointer, b.Compared, b.Checked)
	}) == nil
}
