package infer

import (
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	documentedRangeRule = &Rule{"documented-range", "a sentence gives the range or the sign of a result"}
	documentedTrendRule = &Rule{"documented-monotonicity", "a sentence says that a result only grows, or only shrinks"}
)

const numberNoun = `(?:number|value|integer|u?int\d*|float\d*|duration|delay|index|score|result|fraction|percentage|ratio|angle|offset|count)`

var (
	// rangeTopic spares most doc comments the other regular expressions.
	rangeTopic = newTopic(`between|range|interval|within|in [\[(]|from \S+ t|negative|positive|never|always|at least|at most|` +
		`(?:non-?)?(?:in|de)creas|grows|shrinks|clamp|exceed|than|1, 0`)
	// specialCase is the end of a clause that names a sentinel, or the end of a trend.
	specialCase = regexp.MustCompile(`(?:,? \(?(?:or|and) (?:-?\d+|zero|an error|false) (?:if|when|on|for)| until| between (?:calls|resets)) .*`)
	// qualifier marks a clause that does not hold for every call.
	qualifier = regexp.MustCompile(`(?i)\b(?:if|unless|when|where|while|for|provided|assum\w+|except|otherwise|given|as long as|` +
		`typically|usually|normally|generally|mostly|should|must|may|might|about|approximately|roughly|e\.g|default)\b`)
	guaranteeWord = regexp.MustCompile(`\b(?:always|never|guarantee\w*|cannot|[Cc]lamp\w*|saturat\w+|strictly)\b`)

	resultSubject = regexp.MustCompile(`^(?:[Tt]he|[Ii]ts|[Ee]ach) (?:results?|output|return(?:ed)? values?|(?:returned|resulting) \w+|\w+ returned) `)
	// linkingVerb precedes a predicate. Its group is a negation.
	linkingVerb        = regexp.MustCompile(`^(?:(?:is|are|will|can|does|always|guaranteed to|be|go|goes|lies?|falls?|stays?|remains?|ranges?|returns?|(?:clamped|limited)(?: to)?|(never|not|cannot)) )*`)
	predicateSeparator = regexp.MustCompile(`^(?:,? and |, )`)
	// describedResult is the text up to a range that describes the result, and not a noun in between, as in "the distance between a and b".
	describedResult = regexp.MustCompile(`^(?:returns|reports|computes|calculates)(?:, as an? \w+,)? (?:an? (?:[\w-]+ ){0,3}` + numberNoun + ` |` +
		`.*\bas an? (?:[\w-]+ )?` + numberNoun + ` |.*\b(?:clamped|normalized|wrapped) (?:to )?|[^,]*, (?:which is )?(?:always )?(?:an? ` + numberNoun + ` )?)`)
	clampedOperand = regexp.MustCompile(`^(?:clamps|limits|restricts|constrains|wraps|normalizes) (?:the |an? )?\w+ (?:to |into )?(?:be |lie )?`)
	signedResult   = regexp.MustCompile(`^returns(?:, as an? \w+,)? (?:an?|the) (?:non-?negative|positive) (?:[\w-]+ ){0,2}(?:` + numberNoun + `|remainder|modulus|difference|distance)\b`)
	threeWayResult = regexp.MustCompile(`^returns -1, 0,? or \+?1\b`)
	bareRange      = regexp.MustCompile(`^(?:the (?:[\w-]+ )?(?:range|interval) |[\[(])`)
	rangeEnd       = regexp.MustCompile(`^(?:[.,)]?$|,? and |, (?:with|where) )`)

	// comparativeTrend is a sentence such as "A higher voltage never gives a lower charge". Its groups are set for "lower".
	comparativeTrend = regexp.MustCompile(`(?i)^(?:an? )?(?:higher|larger|greater|bigger|longer|later|more|increasing|(lower|smaller|shorter|earlier|fewer|less|decreasing)) (?:the )?(\w+) (?:\w+ )?` +
		`(?:never|cannot|does not|do not) (?:\w+ ){1,3}?(?:higher|larger|greater|bigger|longer|later|more|(lower|smaller|shorter|earlier|fewer|less))(?: \w+){0,2}$`)

	trendPhrase = regexp.MustCompile(`^(?:an? )?(?:(?:monotonic(?:ally)?|only|(strictly)) )*(non-?)?(?:(increas|grow)|(decreas|shrink|backward))\w*(?: monotonically)?` +
		`(?: function)?(?: (?:with|in|of|as) (\w+))?`)
)

// A claimParser reads what a doc comment says about a result.
type claimParser struct {
	docParser
	*Range
}

// parseResultClaims adds the bounds, the trend and their evidence to r. It reports whether all are worded as guarantees.
func parseResultClaims(r *Range) (isGuarantee bool) {
	r.Result = findSoleVariable(r.Outputs(), gotype.IsNumber)
	if r.Result < 0 || !rangeTopic.matches(r.Doc) {
		return false
	}
	p := claimParser{docParser{fn: r.Func, inputs: nameInputs(r.Func)}, r}
	isGuarantee = true
	for _, original := range splitSentences(r.Decl.Doc.Text()) {
		p.sentence = removeMarkup(original)
		if historyOrBug.MatchString(p.sentence) {
			continue
		}
		boundCount, trend := len(r.Bounds), r.Trend
		p.parseClaims()
		if len(r.Bounds) > boundCount {
			r.cite(documentedRangeRule.Quote(r.Object.Pos(), original))
		} else if r.Trend != trend {
			r.cite(documentedTrendRule.Quote(r.Object.Pos(), original))
		} else {
			continue
		}
		isGuarantee = isGuarantee && guaranteeWord.MatchString(p.sentence)
	}
	return isGuarantee
}

// findSoleVariable returns the index of the only one of vars whose type matches, or -1.
func findSoleVariable(vars []*types.Var, match func(types.Type) bool) int {
	matches := func(v *types.Var) bool { return match(v.Type()) }
	i := slices.IndexFunc(vars, matches)
	if slices.ContainsFunc(vars[i+1:], matches) {
		return -1
	}
	return i
}

// parseClaims reads the current sentence.
func (p *claimParser) parseClaims() {
	sentence := specialCase.ReplaceAllString(strings.TrimSuffix(p.sentence, "."), "")
	if strings.Contains(sentence, " but ") {
		return
	}
	if m := comparativeTrend.FindStringSubmatch(sentence); m != nil {
		p.setTrend(m[2], true, (m[1] != "") != (m[3] != ""), false)
		return
	}
	for _, clause := range clauseSeparator.Split(sentence, -1) {
		subject, rest, _ := strings.Cut(clause, " ")
		isFunction := isOneOf(subject, p.Object.Name(), "It", "it", "This")
		switch prefix := resultSubject.FindString(clause); {
		case isFunction && threeWayResult.MatchString(rest):
			p.parseBounds("between -1 and 1", false)
		case qualifier.MatchString(clause):
			return // the condition may extend to the later clauses
		case prefix != "":
			p.parsePredicates(clause[len(prefix):])
		case subject == p.Results[p.Result].Name():
			p.parsePredicates(rest)
		case isFunction:
			p.parseDescription(rest)
		}
	}
}

// parseDescription reads what follows the name of the function, as in "returns a number in [0, n)".
func (p *claimParser) parseDescription(text string) {
	if signedResult.MatchString(text) {
		p.parseBounds(">= 0", false)
	}
	for _, pattern := range []*regexp.Regexp{describedResult, clampedOperand} {
		if prefix := pattern.FindString(text); prefix != "" && p.parseInterval(text[len(prefix):]) {
			return
		}
	}
	// "Returns at most n" and "grows" describe other things, so a bare verb does not count.
	if verb := linkingVerb.FindString(text); verb != "" && (verb != "returns " || trendPhrase.MatchString(text[len(verb):]) && strings.Contains(text, "monotonic")) {
		p.parsePredicates(text)
	}
}

// parseInterval reads a range with two ends, and reports whether there was one.
func (p *claimParser) parseInterval(text string) bool {
	if bareRange.MatchString(text) {
		text = "in " + text
	}
	if !rangePredicate.MatchString(text) {
		return false
	}
	_, ok := p.parseBounds(text, false)
	return ok
}

// parsePredicates reads a list such as "is always between 1 and 9, and never decreases".
func (p *claimParser) parsePredicates(text string) {
	for {
		verb := linkingVerb.FindStringSubmatch(text)
		text = text[len(verb[0]):]
		isNegated := verb[1] != ""
		rest, ok := p.parseTrend(text, isNegated)
		if !ok {
			rest, ok = p.parseBounds(text, isNegated)
		}
		separator := predicateSeparator.FindString(rest)
		if !ok || separator == "" {
			return
		}
		text = rest[len(separator):]
	}
}

// parseBounds reads one predicate, and adds its bounds unless the text after it could change their meaning.
func (p *claimParser) parseBounds(text string, isNegated bool) (rest string, ok bool) {
	if !guaranteeWord.MatchString(p.sentence) { // "positive" often includes zero
		text = strings.Replace(text, "positive", "non-negative", 1)
	}
	text = strings.Replace(strings.TrimPrefix(text, "a "), "in the inclusive range", "in", 1)
	result := b.Opaque(b.TypeOf(p.Results[p.Result].Type()))
	comparisons, negated, rest := p.parsePredicate(result, signWords.Replace(text))
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, " number"), " value")
	if negated != isNegated {
		if len(comparisons) != 1 {
			return rest, false
		}
		comparisons[0] = comparisons[0].Negate()
	}
	if len(comparisons) == 0 || !rangeEnd.MatchString(rest) {
		return rest, false
	}
	for _, c := range comparisons {
		if bound, ok := p.convertBound(c); ok && !slices.ContainsFunc(p.Bounds, func(old Bound) bool { return old.IsLower() == bound.IsLower() }) {
			p.Bounds = append(p.Bounds, bound)
		}
	}
	return rest, true
}

// convertBound returns c as a bound, unless a test cannot express it or the type of the result implies it.
func (p *claimParser) convertBound(c Comparison) (Bound, bool) {
	bound, resultType := Bound{Op: c.Op}, p.Results[p.Result].Type()
	switch {
	case !c.IsOrder():
		return bound, false
	case c.Y.Op == b.Const:
		bound.Constant, bound.Name = c.Y, p.findConstantName(c.Y)
		limit := c.Y.Magnitude()
		return bound, !gotype.IsUnsigned(resultType) || limit > 0 || c.Op == token.GTR
	}
	i := slices.IndexFunc(p.InputTerms(), func(input *b.Term) bool { return c.Y.Is(input) || input.Type.Sequence() && c.Y.Is(b.Length(input)) })
	bound.Operands = []int{i}
	return bound, i >= 0 && (types.Identical(p.Inputs[i].Type(), resultType) || b.IsList(p.Inputs[i].Type()) && types.Identical(resultType, gotype.Int))
}

var identifierPattern = regexp.MustCompile(`\pL\w*`)

// findConstantName returns the name by which the sentence refers to value, if the result can be compared with that constant.
func (p *claimParser) findConstantName(value *b.Term) string {
	for _, name := range identifierPattern.FindAllString(p.sentence, -1) {
		declared, ok := p.Object.Pkg().Scope().Lookup(name).(*types.Const)
		if ok && gotype.IsNumber(declared.Type()) && types.AssignableTo(declared.Type(), p.Results[p.Result].Type()) && b.Constant(value.Type, declared.Val()).Is(value) {
			return name
		}
	}
	return ""
}

// parseTrend reads a predicate such as "decreases" or "non-decreasing in n".
func (p *claimParser) parseTrend(text string, isNegated bool) (rest string, ok bool) {
	m := trendPhrase.FindStringSubmatch(text)
	if m == nil {
		return text, false
	}
	isStrict, rises := m[1] != "", (m[3] != "") != (isNegated != (m[2] != ""))
	if !p.setTrend(m[5], m[5] == "", rises, isStrict) {
		return text, false
	}
	return text[len(m[0]):], true
}

// setTrend sets the trend of the result in the named input, and reports whether there is such
// an input. If mayBeUnnamed is set, the only input of a function counts under any name.
func (p *claimParser) setTrend(name string, mayBeUnnamed, rises, isStrict bool) bool {
	input := slices.IndexFunc(p.Inputs, func(v *types.Var) bool { return v.Name() == name })
	if mayBeUnnamed && len(p.Inputs) == 1 && (name == "" || !p.IsMethod()) {
		input = 0
	}
	isReceiver := input == 0 && p.IsMethod() && len(p.Inputs) == 1
	if input < 0 || !isReceiver && (!gotype.IsNumber(p.Inputs[input].Type()) || input == 0 && p.IsMethod()) {
		return false
	}
	p.TrendInput = input
	switch {
	case isStrict && rises && isReceiver:
		p.Trend = token.GTR
	case rises:
		p.Trend = token.GEQ
	default:
		p.Trend = token.LEQ
	}
	return true
}
