package monitor

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/monitor/protocol"
	"github.com/randgen/randgen/templates"
)

// followUpCount is the number of follow-up calls for each relation and sampled call.
const followUpCount = 4

// A directive is one ensure, reference or metamorphic directive of a function.
type directive struct {
	protocol.Directive
	// contract states it, with the function's preconditions and nothing else.
	contract    boundaries.Contract
	expressions []boundaries.Expr

	check  templates.MonitorCheck
	called []*types.Func
}

func listDirectives(f *boundaries.Func) (list []*directive) {
	add := func(text string, caseCount int, state func(*directive)) {
		d := &directive{Text: strings.Join(strings.Fields(text), " "), CaseCount: caseCount, expressions: slices.Clone(f.Contract.Requires)}
		d.contract = boundaries.Contract{Requires: f.Contract.Requires, Values: f.Contract.Values, Skips: f.Contract.Skips}
		for _, values := range f.Contract.Values {
			d.expressions = append(d.expressions, values.List...)
		}
		state(d)
		list = append(list, d)
	}
	for _, e := range f.Contract.Ensures {
		add("ensure "+e.Text, 1, func(d *directive) {
			d.contract.Ensures, d.expressions = []boundaries.Expr{e}, append(d.expressions, e)
		})
	}
	if reference := f.Contract.Reference; reference != nil {
		add("reference "+boundaries.FuncName(reference), 1, func(d *directive) { d.contract.Reference = reference })
	}
	for _, relation := range f.Contract.Metamorphics {
		add("metamorphic "+relation.Text, followUpCount, func(d *directive) {
			d.contract.Metamorphics = []boundaries.Metamorphic{relation}
			if relation.Statistical {
				d.IsStatistical, d.CaseCount = true, 1
			}
			for _, e := range []*boundaries.Expr{relation.By, relation.Claim} {
				if e != nil {
					d.expressions = append(d.expressions, *e)
				}
			}
		})
	}
	return list
}

// explainEffect says why a function with the given effects must not be called for a check, or returns "".
func explainEffect(effects boundaries.SideEffects, allowsRandomness bool) string {
	switch effect := cmp.Or(effects.Effect, effects.Files, effects.Internal); {
	case effect != nil && len(effect.Path) > 1:
		return fmt.Sprintf("%s (%s)", effect.What, strings.Join(effect.Path, " -> "))
	case effect != nil:
		return effect.What
	case effects.Prints:
		return "prints or logs"
	case effects.Varies && !allowsRandomness:
		return "reads the clock or a global source of randomness"
	}
	return ""
}
