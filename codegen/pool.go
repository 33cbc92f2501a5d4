package codegen

import (
	"math"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
)

type hint struct {
	site   *b.Site
	values []*b.Term
	shape  b.Shape
	// derivation follows the label, and says how values follow from the site, or is "" if the site names them.
	derivation string
}

// maxRoutineIndex is the greatest index that random lengths often fall short of, meet and exceed.
const maxRoutineIndex = 8

// isNeedlessHint reports whether v is a small index, or a solution of bound that only integer overflow gives.
func isNeedlessHint(v *b.Term, bound b.Boundary) bool {
	if v.Op != b.Const || !v.Type.Integer() {
		return false
	}
	size := math.Abs(v.Magnitude())
	return bound.Shape == b.Index && size <= maxRoutineIndex || size >= 1<<61 && bound.Shape != b.Overflow && !isNamedBy(bound.Site, v)
}

// isNamedBy reports whether v is, or is next to, a constant in the source of site.
func isNamedBy(site *b.Site, v *b.Term) bool {
	return !v.Type.Number() || slices.ContainsFunc(site.Constants, func(n float64) bool { return math.Abs(n-v.Magnitude()) <= 1 })
}

// explainHint returns how values follow from bound, or "" if its source names them all.
func explainHint(bound b.Boundary, values []*b.Term, inputNames []string) string {
	if !slices.ContainsFunc(values, func(v *b.Term) bool { return !isNamedBy(bound.Site, v) }) {
		return ""
	}
	return " (" + b.DescribeHints(bound, inputNames) + ")"
}

// pool writes the constants that were not traced to an input.
func (s *Suite) pool(a aiming) (body []jen.Code) {
	var tokens []jen.Code
	for i, token := range a.tokens {
		if slices.Index(a.tokens, token) == i && len(tokens) < maxTokens {
			tokens = append(tokens, jen.Id(strconv.Quote(token)))
		}
	}
	if len(tokens) > 0 {
		body = append(body, s.onSource("Tokens").Add(wrapped(tokens...)))
	}
	body = append(body, s.renderHTTPParts(a.httpParts)...)
	for _, group := range groupHints(a.hints) {
		args := []jen.Code{quote(label(group.sites) + group.derivation)}
		for _, v := range group.values {
			code := jen.Id(v.Literal())
			if !portable(v) {
				code = s.spell(basicOf(b.Type{Kind: v.Type.Kind, Width: 64})).Call(code)
			}
			args = append(args, code)
		}
		body = append(body, s.onSource("Hint").Add(wrapped(args...)))
	}
	return body
}

type hintGroup struct {
	sites      []*b.Site
	values     []*b.Term
	derivation string // of the first value
}

// groupHints gives each number one line: that of its condition, or if there
// are too many, a line that several share.
func groupHints(hints []hint) (groups []*hintGroup) {
	seen := map[float64]bool{}
	for _, h := range hints {
		values := slices.DeleteFunc(slices.Clone(h.values), func(v *b.Term) bool {
			// The runtime tries the neighbours of each number anyway.
			n := v.Magnitude()
			covered := seen[n] || h.shape != b.Comparison && (seen[n-1] || seen[n+1])
			return v.Type.Number() && (covered || !finite(n))
		})
		if !slices.ContainsFunc(values, func(v *b.Term) bool { return v.Type.Number() }) {
			continue
		}
		for _, v := range values {
			seen[v.Magnitude()] = true
		}
		i := slices.IndexFunc(groups, func(g *hintGroup) bool { return readAlike(g.sites[0], h.site) })
		if i < 0 && len(groups) < maxHints {
			i, groups = len(groups), append(groups, &hintGroup{derivation: h.derivation})
		} else if i < 0 {
			i = len(groups) - 1
		}
		if len(groups[i].values) >= maxHintValues {
			continue
		}
		groups[i].sites, groups[i].values = append(groups[i].sites, h.site), b.AppendNew(groups[i].values, values...)
	}
	return groups
}
