package templates

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/wording"
)

// addAgreements writes a test for each law by which two ways to compute a value from the inputs of f agree.
func (c *planner) addAgreements(f *Target) {
	for _, a := range c.rules.FindAgreements(f) {
		funcs := []*Target{f}
		for _, call := range infer.ListNodes[*infer.Call](a.Claims...) {
			funcs = append(funcs, call.Func)
		}
		switch d := c.start(a.Law, a.Finding, funcs...); {
		case d == nil:
		case a.Site == infer.OnDrawnInputs:
			d.checkAgreement(f, a)
		default:
			d.checkInSequence(f, a)
		}
	}
}

func (d *builder) checkAgreement(f *Target, a *infer.Agreement) {
	d.restrictOperands(f, a)
	e := newEvaluator(d, f, d.inputs(f), a)
	for i, claim := range a.Claims {
		// Conditions that hold for all later claims too need no block.
		isShared := !slices.ContainsFunc(a.Claims[i:], func(later *infer.Claim) bool { return !slices.Equal(later.Conditions, claim.Conditions) })
		e.checkClaim(claim, isShared)
	}
	d.show(f, func(r *builder, in []jen.Code) {
		report := newEvaluator(r, f, in, a)
		for _, claim := range a.Claims {
			report.showClaim(claim)
		}
	})
	d.check(Test{
		Target: f, Law: a.Law, Suffix: wording.UpperFirst(a.Law),
		Why:      describeClaims(a),
		Subsumes: e.ranTargetFirst && !d.discards,
		Feeds:    listFeeds(f, a),
	})
}

func describeClaims(a *infer.Agreement) string {
	var sentences []string
	for _, claim := range a.Claims {
		sentences = append(sentences, claim.Text+".")
	}
	return strings.Join(slices.Compact(sentences), " ")
}

// restrictOperands discards the cases whose inputs are outside the domain of a.
func (d *builder) restrictOperands(f *Target, a *infer.Agreement) {
	var indexes []int
	for _, input := range infer.ListNodes[infer.Input](a.Claims...) {
		indexes = append(indexes, input.Index)
	}
	slices.Sort(indexes)
	for _, i := range slices.Compact(indexes) {
		v, t := d.inputs(f)[i], f.Inputs[i].Type()
		d.assumeSet(f, i, v)
		if a.Domain.Valid {
			d.restrict(v, t, d.listed, d.valid(f))
		}
		if a.Domain.Unicode || a.Domain.Valid && gotype.IsString(t) {
			d.restrict(v, t, d.unicode)
		}
		if a.Domain.Moderate {
			d.restrict(v, t, d.moderate(t))
		}
	}
}

// checkClaim emits the comparison of claim. If discards is set, a case that breaks a condition does not count.
func (e *evaluator) checkClaim(claim *infer.Claim, discards bool) {
	for _, step := range claim.Steps {
		e.evaluate(step)
	}
	var check func(conditions []infer.Value)
	check = func(conditions []infer.Value) {
		switch {
		case len(conditions) == 0:
			e.compare(claim)
		case e.assumed[conditions[0]]:
			check(conditions[1:])
		case discards:
			e.assume(e.evaluate(conditions[0]))
			e.assumed[conditions[0]] = true
			check(conditions[1:])
		default:
			e.when(e.evaluate(conditions[0]), func() { e.inScope(func() { check(conditions[1:]) }) })
		}
	}
	check(claim.Conditions)
}

func (e *evaluator) compare(claim *infer.Claim) {
	if literal, _ := claim.Want.(infer.Literal); literal.Value == true || literal.Value == false {
		e.claim(e.evaluate(infer.Binary{X: claim.Got, Op: "==", Y: literal}), "%s", claim.Text)
		return
	}
	got, t := e.evaluate(claim.Got), claim.Got.Type()
	want := e.convert(e.evaluate(claim.Want), claim.Want.Type(), t)
	if boundaries.HoldsLock(t) {
		got, want = jen.Op("&").Add(got), jen.Op("&").Add(want)
	}
	if claim.IsInexact && gotype.Contains(t, gotype.IsFloat) {
		e.do("Close", got, want, jen.Lit(defaultTolerance(slices.Concat(e.target.Inputs, e.target.Results)...)))
		return
	}
	e.equalBy(claim.Comparer, got, want, t)
}

// showClaim emits the calls of claim for a report.
func (e *evaluator) showClaim(claim *infer.Claim) {
	for _, step := range claim.Steps {
		e.evaluate(step)
	}
	for _, condition := range claim.Conditions {
		if code := e.evaluate(condition); !e.assumed[condition] {
			e.assumed[condition] = true
			e.emit(jen.Id("_").Op("=").Add(code).Comment("true"))
		}
	}
	got := e.evaluate(claim.Got)
	if literal, _ := claim.Want.(infer.Literal); literal.Value == true || literal.Value == false {
		e.emit(jen.Id("_").Op("=").Add(got).Comment(fmt.Sprint("want ", literal.Value)))
		return
	}
	e.emit(e.same(got, e.convert(e.evaluate(claim.Want), claim.Want.Type(), claim.Got.Type())))
}

// listFeeds returns the calls of other functions that take inputs of f, so that the generator aims at them too.
func listFeeds(f *Target, a *infer.Agreement) (feeds []Feed) {
	for _, call := range infer.ListNodes[*infer.Call](a.Claims...) {
		feed := newOpaqueFeed(call.Func)
		takesInputs := false
		for i, arg := range call.Args {
			if input, ok := arg.(infer.Input); ok && !input.IsRedrawn && types.Identical(input.Type(), call.Func.Inputs[i].Type()) {
				feed.Args[i], takesInputs = Origin{FromInput, input.Index}, true
			}
		}
		if takesInputs && call.Func != f {
			feeds = append(feeds, feed)
		}
	}
	return feeds
}
