package templates

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/wording"
)

// A followUp is a test that calls f twice, on arguments that differ as rel says.
type followUp struct {
	*builder
	f             *Target
	rel           boundaries.Metamorphic
	changed       []int // indexes of f's inputs
	first, second binding
	tolerance     float64
}

// addMetamorphics tests the relations that f states.
func (c *planner) addMetamorphics(f *Target) {
	for _, rel := range f.Contract.Metamorphics {
		d := c.startStated("metamorphic", f, rel.By, rel.Claim)
		if d == nil {
			continue
		}
		u := &followUp{builder: d, f: f, rel: rel, tolerance: defaultTolerance(slices.Concat(f.Inputs, f.Results)...)}
		if rel.Tolerance != nil {
			u.tolerance = *rel.Tolerance
		}
		for _, param := range rel.Params {
			u.changed = append(u.changed, slices.Index(boundaries.Inputs(f.Object), param))
		}
		u.first = binding{f: f, inputs: u.inputs(f)}
		u.limitInputs()
		copied := jen.Code(u.again())
		if rel.Statistical {
			copied = u.copyOf(jen.Id(u.in)) // a random constructor would give the follow-up another receiver
		}
		next := u.let("next", copied)
		u.second = binding{f: f, inputs: fields(next, f)}
		u.change()
		if !u.checkRelation(next) {
			u.addGapf(f.Name(), "metamorphic", "%s returns and changes nothing that could be compared", f.Name())
			continue
		}
		name := string(rel.Relation)
		u.check(Test{
			Target: f, Law: "metamorphic", Suffix: wording.UpperFirst(name), IsStatistical: rel.Statistical,
			Why: f.Name() + " keeps the relation that it states: " + strings.Join(strings.Fields(rel.Text), " ") + ".",
		})
	}
}

// checkRelation emits the calls and their comparison. It reports whether there was anything to compare.
func (u *followUp) checkRelation(next jen.Code) bool {
	if u.rel.Statistical {
		return u.checkDistributions(next)
	}
	u.explainRandomness()
	if u.rel.Claim == nil {
		return u.checkOutcome()
	}
	u.checkClaim()
	return true
}

// limitInputs keeps overflow and rounding from breaking a relation that holds
// of the numbers themselves.
func (u *followUp) limitInputs() {
	f, rel := u.f, u.rel
	arithmetic := rel.Relation == boundaries.Add || rel.Relation == boundaries.Multiply
	ordered := rel.Outcome == boundaries.Grows || rel.Outcome == boundaries.Shrinks || rel.Claim != nil && rel.Relation != boundaries.Permute
	inexact := gotype.AnyContains(f.Results, gotype.IsFloat) || len(f.Outputs()) == 0
	for i, v := range f.Inputs {
		t, in, changed := v.Type(), u.first.inputs[i], slices.Contains(u.changed, i)
		if changed {
			u.assumeSet(f, i, in)
		}
		if changed && arithmetic && boundaries.Is[*types.Slice](t) {
			u.assume(u.length(in).Op(">").Lit(0))
		}
		if gotype.IsOpaque(t) {
			continue
		}
		rules := []restriction{u.finite}
		if inexact || arithmetic {
			rules[0] = u.moderate(t)
		}
		if (ordered || changed && (arithmetic || rel.Relation == boundaries.Invert)) && !boundaries.IsText(t) || changed && arithmetic {
			rules = append(rules, u.limitIntegers(t))
		}
		if changed && gotype.IsString(t) && (len(u.changed) == 1 || rel.Relation == boundaries.Invert) {
			rules = append(rules, u.unicode)
		}
		u.restrict(in, t, rules...)
	}
}

// limitIntegers keeps the wide integers in an input of type whole far from overflow.
// Narrow ones are checked where they are changed.
func (u *followUp) limitIntegers(whole types.Type) restriction {
	return func(v jen.Code, t types.Type) jen.Code {
		if !gotype.IsInteger(t) || gotype.BitSize(t) < 32 {
			return nil
		}
		// The change takes a few bits, a sum some more, and a product half of them.
		bits := gotype.BitSize(t) - 8
		if !gotype.IsInteger(whole) {
			bits -= gotype.BitSize(t) / 4
		}
		if u.rules.Multiplies(u.f) {
			bits = min(bits, max(bits/2, 16))
		}
		return u.magnitude(v, t).Op("<=").Lit(1).Op("<<").Lit(bits)
	}
}

// checkClaim calls f twice and tests the author's expression.
func (u *followUp) checkClaim() {
	e := *u.rel.Claim
	use := usageOf(u.f, e)
	u.first.results = u.call(u.first, "before", func(i int) bool { return use.oldResults[i] })
	u.second.results = u.call(u.second, "after", func(i int) bool { return use.results[i] })
	render := func(part ast.Expr) jen.Code { return u.renderPart(e, part, between(e, u.second, u.first)) }
	var test func(part ast.Expr)
	test = func(part ast.Expr) {
		text := e.Text[part.Pos()-1 : part.End()-1]
		b, ok := ast.Unparen(part).(*ast.BinaryExpr)
		switch {
		case ok && b.Op == token.LAND:
			test(b.X)
			test(b.Y)
		case ok && (b.Op == token.EQL || b.Op == token.LEQ || b.Op == token.GEQ) && gotype.IsFloat(e.Info.TypeOf(b.X)):
			float := func(x ast.Expr) jen.Code { return u.env.Type(types.Typ[types.Float64]).Call(render(x)) }
			u.when(jen.Op("!").Parens(render(b)), func() { u.do("Close", float(b.X), float(b.Y), jen.Lit(u.tolerance)) })
		default:
			u.claim(render(part), "%s", text)
		}
	}
	test(e.Syntax)
}

// call calls f and keeps the wanted results.
func (u *followUp) call(b binding, side string, wanted func(int) bool) []jen.Code {
	names := u.nameResults(side, wanted)
	results := u.bind(u.env.Call(u.f, b.inputs...), names...)
	if u.rel.Claim != nil {
		u.noteResults(u.f, names, results)
	}
	return results
}

// nameResults returns the names of the results for bind, with "" for those that are not kept.
func (u *followUp) nameResults(side string, isKept func(int) bool) []string {
	names := sideNames(u.f, side)
	for i := range names {
		if !isKept(i) {
			names[i] = ""
		}
	}
	return names
}

// checkOutcome calls f twice and compares. It reports whether there was anything to compare.
func (u *followUp) checkOutcome() bool {
	f, rel := u.f, u.rel
	wanted := func(i int) bool { return i == 0 || i == f.StatusIndex() || rel.Outcome == boundaries.Unchanged }
	before, after := u.call(u.first, "before", wanted), u.call(u.second, "after", wanted)
	compared := len(u.body)
	if i := f.StatusIndex(); i >= 0 {
		failed := statusOf(f, before[i]).failed()
		if rel.Relation == boundaries.Permute || i == 0 && len(f.Summary.Mutated) == 0 {
			u.do("Equal", after[i], before[i])
		} else {
			// The change may have taken an argument out of range.
			failed.Op("||").Add(statusOf(f, after[i]).failed())
		}
		u.leaveIf(failed)
	}
	if rel.Outcome != boundaries.Unchanged {
		u.checkChange(before[0], after[0], f.Results[0].Type())
		return true
	}
	for i, v := range f.Outputs() {
		u.agree(f, after[i], before[i], v.Type(), u.tolerance)
	}
	for _, i := range f.Summary.Mutated {
		if t := f.Inputs[i].Type(); i == 0 && f.IsMethod() && gotype.IsOpaque(t) {
			u.compareStates(u.second.inputs[0], u.first.inputs[0])
		} else if len(f.Outputs()) == 0 && !gotype.IsBehavior(t) {
			u.agree(f, u.second.inputs[i], u.first.inputs[i], t, u.tolerance)
		}
	}
	return len(u.body) > compared
}

// compareStates compares two receivers by what their getters show, since the
// order of calls may leave harmless traces inside.
func (u *followUp) compareStates(after, before jen.Code) {
	observers, evidence := u.rules.FindObservers(u.f)
	u.cite(evidence)
	for _, g := range observers {
		u.agree(u.f, u.invoke(after, g), u.invoke(before, g), g.Results[0].Type(), u.tolerance)
	}
	if len(observers) == 0 {
		u.agree(u.f, after, before, u.f.Inputs[0].Type(), u.tolerance)
	}
}

// checkChange tests an outcome other than Unchanged on a result of type t.
func (u *followUp) checkChange(before, after jen.Code, t types.Type) {
	if outcome := u.rel.Outcome; outcome == boundaries.Grows || outcome == boundaries.Shrinks {
		low, high, verb := before, after, "decreased"
		if outcome == boundaries.Shrinks {
			low, high, verb = after, before, "increased"
		}
		broken := op(high, "<", low)
		if boundaries.IsBasic(t, types.IsBoolean) {
			broken = op(low, "&& !", high)
		} else if !gotype.IsNumber(t) {
			broken = op(u.length(high), "<", u.length(low))
		}
		u.when(broken, func() {
			if gotype.IsFloat(t) {
				u.do("Close", after, before, jen.Lit(u.tolerance))
			} else {
				u.do("Fatalf", jen.Lit("the result "+verb+" from %v to %v"), before, after)
			}
		})
		return
	}
	if u.adjustsOriginal() {
		u.adjustResult(before, t)
	} else {
		u.adjustResult(after, t)
	}
	u.agree(u.f, after, before, t, u.tolerance)
}

// adjustsOriginal reports whether the outcome applies to the first call's result. Excluding k is including it, read backwards.
func (u *followUp) adjustsOriginal() bool {
	return u.rel.Relation != boundaries.Exclude || u.rel.Outcome == boundaries.Flips
}

// adjustResult flips, shifts or scales a result of type t.
func (u *followUp) adjustResult(result jen.Code, t types.Type) {
	operator := "+="
	switch u.rel.Outcome {
	case boundaries.Flips:
		u.invert(result, t)
		return
	case boundaries.Scales:
		operator = "*="
	}
	k := u.convert(u.second.amount, gotype.Scalar(u.f.Inputs[u.changed[0]].Type()), gotype.Scalar(t))
	u.update(result, t, func(x jen.Code) { u.emit(op(x, operator, k)) })
}
