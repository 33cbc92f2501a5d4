package locate

import (
	"cmp"
	"fmt"
	"slices"
)

// suspects ranks the lines that the failing case runs. Those with equal scores are in source order.
func (e *evidence) suspects() []Suspect {
	var suspects []Suspect
	for i, c := range e.scoreLines() {
		l := e.Lines[e.ran[i]]
		suspects = append(suspects, Suspect{File: l.File, Line: l.Number, Func: l.Func, Score: c.score, Reasons: e.reasons(i, c)})
	}
	slices.SortFunc(suspects, func(a, b Suspect) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return suspects
}

var sideWords = [sides]string{"right at", "one below", "one above", "below", "above"}

// reasons puts the evidence against a line into words.
func (e *evidence) reasons(line int, c suspiciousness) []string {
	share := func(with tally) string {
		return fmt.Sprintf("%.0f of %.0f failing and %.0f of %.0f passing cases", with.failed, e.all.failed, with.passed, e.all.passed)
	}
	reasons := []string{"runs in " + share(e.with[line])}
	p := e.priors[line]
	if t := e.features[c.feature]; c.boundary > 0 && e.separates(c.feature) {
		reasons = append(reasons, fmt.Sprintf("%s is %s its edge in %s, but not in the nearest passing one",
			e.Sites[t.site].Text, sideWords[t.side], share(e.with[c.feature])))
	} else if p.aimedAt != "" {
		reasons = append(reasons, "the failing case sits on the boundary "+p.aimedAt)
	}
	switch p.proximity {
	case 1:
		reasons = append(reasons, "the failure shows here")
	case 0.5:
		reasons = append(reasons, "it feeds or guards a line at which the failure shows")
	}
	return reasons
}
