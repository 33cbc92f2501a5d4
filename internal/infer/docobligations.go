package infer

import (
	"regexp"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

var (
	// obligationVerb matches the verb of "n must not be negative".
	obligationVerb = regexp.MustCompile(`(?i)\s(?:must|should|has to|have to|needs? to|(?:is|are) (?:assumed|expected|required) to)` +
		`( not| never)?:?(?: (?:both|always|also))?( (?:be|lie|fall|have|contain|hold):?)? `)
	// assumptionVerb matches the words before a whole clause that must hold, as in "F assumes that xs is sorted".
	assumptionVerb = regexp.MustCompile(`(?i)(?:^|(\S+) )(?:assumes|requires|we assume|we require|expects|guarantees|preconditions?(?: is| are)?|(?:is|are) responsible for \w+|responsibility to \w+)(?::| that:?)? `)
	// leadingWords matches as much of an assumed clause as its subject takes.
	leadingWords  = regexp.MustCompile(`^(?:\S+ ?){1,4}`)
	noAssumption  = regexp.MustCompile(`^(?:no |nothing |O\()`)
	prohibition   = regexp.MustCompile(`(?i)(?:^(?:do not|don't|never)|\b(?:error|illegal|invalid) to|\bcallers? (?:must|should) not) (?:call (\S+) (?:with|on)|pass) (.*?)(?:, and .*)?$`)
	negativeModal = regexp.MustCompile(` (?:cannot|can't|may not) be `)
	// checkingVerb matches the start of "F checks that n must be positive".
	checkingVerb  = regexp.MustCompile(`\b(?:checks|validates|verifies|enforces) that\b`)
	undefinedVerb = regexp.MustCompile(`(?i)\b(?:behaviou?r|results?) (?:is|are) undefined\b`)
	ensureVerb    = regexp.MustCompile(`^(?:ensure|make sure|guarantee|check|verify)(?: that)?:? |^(?:pass|provide|supply) `)
	// trailingSubjects matches the "n", "n and m" or "the p argument" before a verb.
	trailingSubjects = regexp.MustCompile(`(?:(\w+),? and )?` + operandPattern + `(?: (?:arguments?|parameters?|values?))?(?:, which)?$`)
	partOfSubject    = regexp.MustCompile(`\b(?:of|in|into|from|to|for|by|at|with) (?:the )?$`)
	callerNoun       = regexp.MustCompile(`(?i)\b(?:callers?|caller's|users?|clients?|you)$`)
	inputNoun        = regexp.MustCompile(`(?i)\b(?:arg(?:ument)?|param(?:eter)?|input|operand|receiver|slice|array|buffer|list|string|map|pointer|key|index|indices|indexe|` +
		`offset|position|size|length|count|range|divisor|denominator|element|row|column|dimension|matrix|vector|data|destination|source|stack|queue|heap)s?\b`)
	otherNoun = regexp.MustCompile(`(?i)\b(?:results?|resulting|returned|returns?|implementations?|implementers?|whether|we|todo|tests?)\b`)
	// handledViolation matches the consequence in "n must be positive, or F returns an error".
	handledViolation = regexp.MustCompile(`(?i)(?:\b(?:otherwise|else|if not)\b|, or\b).*\b(?:returns?|returned|ignored|error|clamped|is used|treated|no effect|does nothing)\b`)
	consequence      = regexp.MustCompile(`(?i),? (?:or|or else|otherwise),? (?:\S+ ){1,4}(?:panics?|undefined)\b.*`)
	lastPhrase       = regexp.MustCompile(`(?i)^.*(?:[,:] |\b(?:that|where|then|which) )`)
	conditionalStart = regexp.MustCompile(`(?i)^(?:if|when|unless)\b`)
	exception        = regexp.MustCompile(`(?i) (?:if|when|unless|except)\b`)
)

// parseObligations reads what clause asks of the caller. The following clauses of the sentence may say
// that the function handles a violation, and then it asks nothing. The result has no Evidence.
func (p *docParser) parseObligations(clause, following string) Statement {
	statement := Statement{Required: !conditionalStart.MatchString(clause) && !exception.MatchString(clause)}
	if m := undefinedVerb.FindStringIndex(clause); m != nil && !obligationVerb.MatchString(p.sentence) {
		condition, _ := splitLeadingCondition(clause[:m[0]])
		statement.Violations = slices.Concat(p.parsePanicCondition(condition), p.parsePanicCondition(strings.TrimSpace(clause[m[1]:])))
		return statement
	}
	if m := prohibition.FindStringSubmatch(clause); m != nil && (m[1] == "" || p.isSelf(m[1]) || selfReference.MatchString(m[1])) {
		statement.Violations = p.parseAlternatives(m[2])
		statement.Required = false // its conditions are alternatives, each of which only tolerates a panic
		return statement
	}
	if !strings.Contains(clause, "which can") { // that describes the result
		clause = negativeModal.ReplaceAllString(clause, " must not be ")
	}
	if !obligationVerb.MatchString(clause) && !assumptionVerb.MatchString(clause) || handledViolation.MatchString(clause+" "+following) {
		return statement
	}
	clause = consequence.ReplaceAllString(clause, "")
	verbs := obligationVerb.FindAllStringSubmatchIndex(clause, -1)
	if m := assumptionVerb.FindStringSubmatchIndex(clause); m != nil && verbs == nil {
		actor, assumed := clause[:max(m[3], 0)], clause[m[1]:]
		// What the function itself guarantees is about its result.
		isOwn := callerNoun.MatchString(actor) || !strings.Contains(clause[m[0]:m[1]], "guarantees") && (m[2] < 0 || p.isOwnSubject(actor, true))
		if isOwn && p.mentionsInput(leadingWords.FindString(assumed)) && !noAssumption.MatchString(assumed) {
			statement.Violations = p.parseRequirements(nil, assumed)
		}
		return statement
	}
	subjectStart := 0
	for i, verb := range verbs {
		// In "a must be below b and c must be ...", the predicate ends at the last conjunction.
		end, next := len(clause), len(clause)
		if i+1 < len(verbs) {
			end, next = findLastConjunction(clause, verb[1], verbs[i+1][0])
		}
		subject := clause[subjectStart:max(subjectStart, verb[0])]
		predicate := clause[verb[1]:end]
		if hasCopula := verb[4] >= 0; !hasCopula && !stateVerb.MatchString(predicate) && !callerNoun.MatchString(subject) {
			predicate, _, _ = strings.Cut(predicate, " ") // the rest of "return 0 if x is small" describes no input
		}
		statement.Violations = append(statement.Violations, p.parseObligation(subject, predicate, verb[2] >= 0)...)
		if next < len(clause) && strings.TrimSpace(clause[next:verbs[i+1][0]]) != "" {
			subjectStart = next
		} else if i+1 < len(verbs) { // "n must be even and must not be zero"
			clause = clause[:next] + subject + clause[verbs[i+1][0]:]
			rest := p.parseObligations(clause[next:], following)
			statement.Violations = append(statement.Violations, rest.Violations...)
			break
		}
	}
	return statement
}

var conjunction = regexp.MustCompile(`,? and\b ?|, ?`)

// findLastConjunction returns the offsets of the last "and" or comma in clause[from:to], or to twice.
func findLastConjunction(clause string, from, to int) (start, end int) {
	matches := conjunction.FindAllStringIndex(clause[min(from, to):to], -1)
	if len(matches) == 0 {
		return max(from, to), to
	}
	last := matches[len(matches)-1]
	return from + last[0], from + last[1]
}

// parseObligation returns the ways to break "subject must be predicate", or nil if that asks nothing of the caller.
func (p *docParser) parseObligation(subject, predicate string, negated bool) []Condition {
	if negated {
		predicate = "not " + predicate
	}
	if m := participle.FindStringSubmatch(predicate); m != nil && !calledWith.MatchString(predicate) {
		predicate = m[0] // the rest of "be rounded up if it is too long" describes no input
	}
	subjects, isPart := p.parseTrailingSubjects(subject)
	phrase := lastPhrase.ReplaceAllString(subject, "")
	words := strings.Fields(phrase)
	antecedent := p.findConditionSubject(subject)
	switch {
	case checkingVerb.MatchString(subject):
		return nil
	case subjects != nil && !isPart:
		return p.parseRequirements(subjects, predicate)
	case len(words) == 0 || otherNoun.MatchString(phrase):
		return nil
	case callerNoun.MatchString(phrase):
		if ensured := ensureVerb.FindString(predicate); ensured != "" {
			return p.parseRequirements(nil, predicate[len(ensured):])
		}
		if callerAction.MatchString(predicate) {
			return []Condition{newRequirement("", predicate)}
		}
		return nil
	case strings.EqualFold(phrase, "it") && antecedent != nil && !otherNoun.MatchString(predicate):
		return p.parseRequirements([]*b.Term{antecedent}, predicate)
	case p.isSelf(words[len(words)-1]) || pronoun.MatchString(phrase):
		// "It must not be empty" is about an input, unless the sentence before describes the result.
		aboutInput := !p.isSelf(words[len(words)-1]) && inputPredicate.MatchString(predicate) && !otherNoun.MatchString(p.previous)
		if aboutInput || calledWith.MatchString(predicate) {
			return []Condition{newRequirement("", predicate)}
		}
		return nil
	case subjects != nil && subjects[0].Type.Number(): // "the low part of n must be below ..."
		return append(p.parseRequirements(subjects, predicate), newRequirement("", predicate))
	case p.mentionsInput(phrase):
		return []Condition{newRequirement(phrase, predicate)}
	}
	return nil
}

// findConditionSubject returns the input that the condition at the start of text
// is about, such as xs in "Unless xs is empty, it", or nil. A callback is not
// one: "If f is set, it must be fast" constrains no value that a test draws.
func (p *docParser) findConditionSubject(text string) *b.Term {
	keyword := conditionalStart.FindString(text)
	subjects, _ := p.parseSubjects(strings.TrimSpace(text[len(keyword):]))
	if keyword == "" || len(subjects) != 1 || !subjects[0].Type.Number() && !subjects[0].Type.Sequence() {
		return nil
	}
	return subjects[0]
}

func newRequirement(noun, predicate string) Condition {
	return Condition{Noun: noun, Text: strings.TrimRight(predicate, "."), IsRequirement: true}
}

var (
	participle     = regexp.MustCompile(`^(?:not )?\w+(?:[^e\W]ed|ing)\b`)
	stateVerb      = regexp.MustCompile(`^(?:fit|exceed|equal|index|refer|point|specify|satisfy|only be)\b`)
	callerAction   = regexp.MustCompile(`^(?:not )?(?:pass|provide|supply|give|call|initiali[sz]e|allocate)\b`)
	calledWith     = regexp.MustCompile(`^(?:not )?(?:only be )?(?:(?:called|used) (?:on|with)|given|passed) `)
	inputPredicate = regexp.MustCompile(`^(?:not )?(?:an? )?(?:non-?\w+|empty|nil|zero|negative|positive|in range|between|at least|at most|(?:large|long|big) enough)\b`)
)

// parseTrailingSubjects returns the inputs that subject ends with. They are
// only a part of the subject if it is "each element of xs" or the like.
func (p *docParser) parseTrailingSubjects(subject string) (subjects []*b.Term, isPart bool) {
	m := trailingSubjects.FindStringSubmatchIndex(subject)
	if m == nil {
		return nil, false
	}
	start := m[4]
	for _, group := range [][]int{m[2:4], m[4:6]} {
		if group[0] < 0 {
			continue
		}
		if x := p.resolveOperand(subject[group[0]:group[1]], b.Type{}); x != nil && x.Root() != nil {
			subjects = append(subjects, x)
			start = min(start, group[0])
		}
	}
	before := subject[:start]
	ofResult := strings.HasSuffix(before, "returned ") || strings.HasSuffix(before, "resulting ") || strings.HasSuffix(before, ".")
	if ofResult {
		return nil, false
	}
	return subjects, partOfSubject.MatchString(before) && !strings.HasSuffix(subject, ", which")
}

var identifier = regexp.MustCompile(`[\pL_][\pL\d_]*`)

// mentionsInput reports whether text names an input: by its name, its type or a common noun.
func (p *docParser) mentionsInput(text string) bool {
	if inputNoun.MatchString(text) {
		return true
	}
	return slices.ContainsFunc(identifier.FindAllString(text, -1), func(word string) bool {
		return word != "a" && p.inputs[word] != nil || p.isInputTypeName(word)
	})
}

func (p *docParser) isInputTypeName(word string) bool {
	for _, input := range b.Inputs(p.fn.Object) {
		if name := b.NameOf(input.Type()); name != nil && strings.EqualFold(name.Name(), word) {
			return true
		}
	}
	return false
}
