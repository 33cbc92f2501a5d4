package directives

import (
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

// metamorphic reads
//
//	RELATION PARAM... [by EXPR] [OUTCOME] [within TOLERANCE] [statistically] [: CLAIM]
func (s subject) metamorphic(text span) *mistake {
	text = text.code()
	head, colon, claim := text.cut(func(l lexeme) bool { return l.tok == token.COLON })
	name, head := head.word()
	if !slices.Contains(boundaries.Relations, name.text) {
		return wrong(name, "unknown relation %q%s", name.text, wording.SuggestOrList(name.text, boundaries.Relations))
	}
	head, within, tolerance := head.cut(s.keyword("within"))
	// The word may stand before the tolerance or after it.
	head, statistically, rest := head.cut(s.keyword("statistically"))
	if statistically.text == "" {
		tolerance, statistically, rest = tolerance.cut(s.keyword("statistically"))
	}
	if rest.text != "" {
		return wrong(rest, "unexpected %q after statistically", rest.text)
	}
	head, outcome, extra := head.cut(s.keyword(boundaries.Outcomes...))
	head, by, amount := head.cut(s.keyword("by"))
	if extra.text != "" {
		return wrong(extra, "unexpected %q after %s%s", extra.text, outcome.text, wording.Suggest(extra.text, []string{"statistically"}))
	}
	rel := boundaries.Metamorphic{
		Text:     text.text,
		Relation: boundaries.Relation(name.text),
		Outcome:  boundaries.Outcome(outcome.text),

		Statistical: statistically.text != "",
	}
	k, m := s.changed(&rel, head)
	if m != nil {
		return m
	}
	if by.text != "" {
		if k == nil || rel.Relation == boundaries.Exclude {
			return wrong(by, "%s takes no amount", rel.Relation)
		}
		e, m := s.scope().withInputs().value(amount, k)
		if m != nil {
			return m
		}
		rel.By = &e
	}
	if within.text != "" {
		f, err := strconv.ParseFloat(tolerance.text, 64)
		if err != nil || !(f >= 0) || math.IsInf(f, 0) {
			return wrong(tolerance, "want a tolerance such as 1e-6, not %q", tolerance.text)
		}
		rel.Tolerance = &f
	}
	switch {
	case colon.text != "" && outcome.text != "":
		return wrong(outcome, "state an outcome or a claim, not both")
	case colon.text != "" && rel.Statistical:
		return wrong(statistically, "statistically needs an outcome, since a claim is about two single calls")
	case colon.text != "":
		e, m := s.scope().withAmount(k).withResults().withInputs().condition(claim)
		if m != nil {
			return m
		}
		rel.Claim = &e
	case outcome.text == "":
		rel.Outcome = boundaries.Unchanged
	default:
		if m := s.checkOutcome(rel, outcome, k); m != nil {
			return m
		}
	}
	s.contract.Metamorphics = append(s.contract.Metamorphics, rel)
	return nil
}

// keyword matches any of the words, unless a parameter has that name.
func (s subject) keyword(words ...string) func(lexeme) bool {
	return func(l lexeme) bool {
		param, _ := s.param(span{text: l.text})
		return param == nil && slices.Contains(words, l.text)
	}
}

// changed reads the parameters of rel. It returns the type of k, the amount or
// element by which they change, or nil if the relation has none.
func (s subject) changed(rel *boundaries.Metamorphic, list span) (k types.Type, m *mistake) {
	names := list.items()
	if len(names) == 0 {
		return nil, wrong(list, "want the parameter to %s", rel.Relation)
	}
	for i, name := range names {
		param, m := s.param(name)
		if m != nil {
			if clause := wording.Suggest(name.text, append(slices.Clip(boundaries.Outcomes), "within", "statistically")); i > 0 && clause != "" {
				m = wrong(name, "unknown word %q%s", name.text, clause)
			}
			return nil, m
		}
		if slices.Contains(rel.Params, param) {
			return nil, wrong(name, "%s is named twice", name.text)
		}
		rel.Params = append(rel.Params, param)
	}
	first := rel.Params[0].Type()
	for i, param := range rel.Params {
		t, want := param.Type(), ""
		switch rel.Relation {
		case boundaries.Permute:
			// Parameters that are not slices trade places with each other.
			swaps := len(rel.Params) > 1 && types.Identical(t, first)
			inStep := boundaries.Is[*types.Slice](t) && boundaries.Is[*types.Slice](first)
			alone := len(rel.Params) == 1 && boundaries.IsList(t)
			if !swaps && !inStep && !alone {
				want = "slices, one string, or several parameters of one type"
			}
		case boundaries.Add, boundaries.Multiply:
			if k = scalar(first); !boundaries.IsBasic(scalar(t), types.IsInteger|types.IsFloat) || !types.Identical(scalar(t), k) {
				want = "numbers, or slices of numbers, of one type"
			}
		case boundaries.Invert:
			if !boundaries.IsList(t) && !boundaries.IsBasic(t, types.IsInteger|types.IsFloat|types.IsBoolean) {
				want = "numbers, booleans, slices or strings"
			}
		case boundaries.Include, boundaries.Exclude:
			if !boundaries.Is[*types.Slice](t) || i > 0 {
				want = "one slice"
			}
			k = scalar(t)
		}
		if want != "" {
			return nil, wrong(names[i], "%s applies to %s, but %s is %s", rel.Relation, want, param.Name(), s.spell(t))
		}
	}
	return k, nil
}

// checkOutcome checks that the first result can change in the stated way.
func (s subject) checkOutcome(rel boundaries.Metamorphic, at span, k types.Type) *mistake {
	if rel.Outcome == boundaries.Unchanged {
		return nil
	}
	all := results(s.fn)
	if len(all) == 0 {
		return wrong(at, "%s has no result that %s; state a claim after a colon", s.fn.Name(), rel.Outcome)
	}
	const number = types.IsInteger | types.IsFloat
	t, ok := all[0].Type(), false
	switch rel.Outcome {
	case boundaries.Shifts, boundaries.Scales:
		if k == nil || !boundaries.IsBasic(k, number) {
			return wrong(at, "%s has no amount by which the result %s", rel.Relation, rel.Outcome)
		}
		ok = boundaries.IsBasic(scalar(t), number)
	case boundaries.Flips:
		ok = boundaries.IsBasic(t, number|types.IsBoolean) || boundaries.IsList(t)
	default:
		ok = boundaries.IsBasic(t, number|types.IsBoolean) || boundaries.IsList(t) || boundaries.Is[*types.Map](t)
	}
	if !ok {
		return wrong(at, "cannot tell whether a result of type %s %s; state a claim after a colon", s.spell(t), rel.Outcome)
	}
	return nil
}

// scalar returns the element type of a slice, and any other type as it is.
func scalar(t types.Type) types.Type {
	if slice, ok := boundaries.Core(t).(*types.Slice); ok {
		return slice.Elem()
	}
	return t
}
