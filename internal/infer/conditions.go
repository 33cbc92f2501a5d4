package infer

import (
	"go/token"
	"regexp"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

// A Condition is one way to break a documented contract.
type Condition struct {
	// Comparison is nil if the words are not understood.
	Comparison *Comparison
	// Subject is the input that the words are about, or nil.
	Subject *b.Term
	// Text holds the words.
	Text string
	// Noun holds the words for the subject, if they are not in Text.
	Noun string
	// IsRequirement is set if Text says what must hold, and so is the opposite of the violation.
	IsRequirement bool
}

var (
	conditionFiller = regexp.MustCompile(`^(?:[,:]? ?(?:(?i:if and only if|if|when(?:ever)?|or|either|both|only|for|on|with|given|passed|called|that|passing|calling \w+|` +
		`(?:it is|it's) (?:called|given|passed))\b|[,:]) ?)*`)
	// leadingSubjects matches "x is", "x or y are", "the argument n", "len(xs)".
	leadingSubjects = regexp.MustCompile(`^(?i:the )?(?:given |argument |parameter |index )?` + operandPattern + `(?: (or|and) ` + operandPattern + `)?` +
		`(?: (?:arguments?|parameters?|values?))?(?: (?:is|are|has|have|contains|holds))?(n't)? ?`)
	// attributiveSubject matches "a negative n" and "an empty xs".
	attributiveSubject = regexp.MustCompile(`^(?i:an? )?([<>]=? 0|(?:non-?)?(?:empty|nil|zero)) (\w+)`)
	differentLengths   = regexp.MustCompile(`^(?:different lengths?|differ in length|(?:do not|don't) have the same length|not (?:of )?the same length)`)
	equalLengths       = regexp.MustCompile(`^(?:of )?(?:the same|equal) lengths?`)
	operatorChain      = regexp.MustCompile(`^` + operandPattern + ` ?(<=?) ?(\w+) ?(<=?) ?` + operandPattern)
	// clauseEnd matches what can follow a complete predicate.
	clauseEnd          = regexp.MustCompile(`^(?: (?:numbers?|integers?|values?))?(?: \([^()]*\))?(?:$|[.,;:)]|\s*(?:\|\||&&| or\b| and\b))`)
	alternativeEnd     = regexp.MustCompile(`,? or\b|, |\|\|`)
	furtherAlternative = regexp.MustCompile(`^, (?:if|when)\b|\bor\b`)
	conjunctEnd        = regexp.MustCompile(`,? and\b|, |&&`)
	conjunctFiller     = regexp.MustCompile(`^(?:,| |&&|and\b|be\b|that\b)*`)
)

// parseAlternatives reads conditions of which any one is enough, as in "if n is negative or xs is empty".
func (p *docParser) parseAlternatives(text string) []Condition {
	var conditions []Condition
	var subjects []*b.Term
	text = signWords.Replace(text)
	for {
		if strings.HasPrefix(text, ", ") && len(conditions) > 0 && !furtherAlternative.MatchString(text) {
			return conditions // a remark, as in "if n is negative, like make"
		}
		text = strings.TrimLeft(text, "| ")
		text = text[len(conditionFiller.FindString(text)):]
		if strings.Trim(text, ".;) ") == "" {
			return conditions
		}
		var comparisons []Comparison
		var rest string
		subjects, comparisons, rest = p.parseClause(text, subjects, false)
		// A further conjunct only narrows the condition, so it can be ignored.
		end := len(text) - len(rest) + findEnd(alternativeEnd, rest)
		conditions = append(conditions, newConditions(subjects, comparisons, text[:end])...)
		text = text[max(end, 1):]
	}
}

// parseRequirements reads conditions that must all hold, as in "at least 2 and
// at most 36", and returns the ways to break them. Subjects may be nil.
func (p *docParser) parseRequirements(subjects []*b.Term, text string) []Condition {
	var conditions []Condition
	text = signWords.Replace(text)
	for {
		text = text[len(conjunctFiller.FindString(text)):]
		if strings.Trim(text, ".;) ") == "" {
			return conditions
		}
		var comparisons []Comparison
		var rest string
		subjects, comparisons, rest = p.parseClause(text, subjects, true)
		if strings.HasPrefix(rest, " or ") { // the requirement has an exception
			comparisons = nil
		}
		end := len(text) - len(rest) + findEnd(conjunctEnd, rest)
		for _, condition := range newConditions(subjects, comparisons, text[:end]) {
			condition.IsRequirement = true
			conditions = append(conditions, condition)
		}
		text = text[max(end, 1):]
	}
}

func findEnd(separator *regexp.Regexp, text string) int {
	if match := separator.FindStringIndex(text); match != nil {
		return match[0]
	}
	return len(text)
}

func newConditions(subjects []*b.Term, comparisons []Comparison, text string) []Condition {
	if len(comparisons) == 0 {
		condition := Condition{Text: strings.TrimRight(text, ".;")}
		if len(subjects) == 1 {
			condition.Subject = subjects[0]
		}
		return []Condition{condition}
	}
	var conditions []Condition
	for _, c := range comparisons {
		conditions = append(conditions, Condition{Comparison: &c, Subject: c.X, Text: text})
	}
	return conditions
}

// parseClause reads subjects and a predicate, or only a predicate of the earlier subjects. It returns
// comparisons of which one holds wherever the clause is true, or if it is required, wherever it is false.
func (p *docParser) parseClause(text string, earlier []*b.Term, required bool) (subjects []*b.Term, anyOf []Comparison, rest string) {
	if m := operatorChain.FindStringSubmatch(text); m != nil && required {
		if x := p.inputs[m[3]]; x != nil {
			low := Comparison{x, map[string]token.Token{"<": token.LEQ, "<=": token.LSS}[m[2]], p.resolveOperand(m[1], x.Type)}
			high := Comparison{x, map[string]token.Token{"<": token.GEQ, "<=": token.GTR}[m[4]], p.resolveOperand(m[5], x.Type)}
			if rest = text[len(m[0]):]; low.Y != nil && high.Y != nil && clauseEnd.MatchString(rest) {
				return []*b.Term{x}, []Comparison{low, high}, rest
			}
		}
	}
	subjects, predicate := p.parseSubjects(text)
	inherited := subjects == nil
	if inherited {
		subjects = earlier
	}
	lengths := differentLengths
	if required {
		lengths = equalLengths
	}
	if phrase := lengths.FindString(predicate); phrase != "" && len(subjects) == 2 && subjects[0].Type.Sequence() && subjects[1].Type.Sequence() {
		return subjects, []Comparison{{b.Length(subjects[0]), token.NEQ, b.Length(subjects[1])}}, predicate[len(phrase):]
	}
	for _, x := range subjects {
		var all []Comparison
		var negated bool
		all, negated, rest = p.parsePredicate(x, predicate)
		negated = negated != required
		if len(all) == 0 || len(all) > 1 && !negated || !clauseEnd.MatchString(rest) {
			anyOf = nil
			break
		}
		for _, c := range all {
			if negated {
				c = c.Negate()
			}
			anyOf = append(anyOf, c)
		}
	}
	switch {
	case anyOf != nil && len(rest) <= len(text):
		return subjects, anyOf, text[len(text)-len(rest):]
	case inherited && !isPredicate.MatchString(text):
		return nil, nil, text
	}
	return subjects, nil, text[len(text)-min(len(predicate), len(text)):]
}

// isPredicate matches a clause that has no subject of its own.
var isPredicate = regexp.MustCompile(`^(?:not )?(?:in|within|out|too|empty|valid)\b`)

// parseSubjects reads the inputs that a clause starts with, and returns its predicate.
func (p *docParser) parseSubjects(text string) (subjects []*b.Term, predicate string) {
	if m := attributiveSubject.FindStringSubmatch(text); m != nil && p.inputs[m[2]] != nil {
		return []*b.Term{p.inputs[m[2]]}, m[1] + text[len(m[0]):]
	}
	m := leadingSubjects.FindStringSubmatch(text)
	if m == nil {
		return nil, text
	}
	for _, name := range []string{m[1], m[3]} {
		if x := p.resolveOperand(name, b.Type{}); x != nil && x.Root() != nil {
			subjects = append(subjects, x)
		} else if name != "" {
			return nil, text
		}
	}
	predicate = text[len(m[0]):]
	if m[4] != "" {
		predicate = "not " + predicate
	}
	return subjects, predicate
}
