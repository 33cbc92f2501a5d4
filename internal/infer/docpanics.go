package infer

import (
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

var (
	// panicPhrase matches the verb with its auxiliaries, or the noun with the verb that governs it.
	panicPhrase = regexp.MustCompile(`(?i)(?:^|\s)(?:` +
		`(?P<cause>(?:(?:will|may|can) )?(?:(?:causes?|triggers?|raises?|results? in|leads? to|is) (?:an? (?:[\w-]+ ){0,3}panic|panics)|causes? (?:\S+ ){1,2}to panic))|` +
		`(?P<event>an? (?:[\w-]+ ){0,3}panic (?:will |may )?(?:occurs?|results?|(?:is|be) raised))|` +
		`(?:(?:also|then|always|only|instead|simply|just|still|currently|therefore|otherwise|\w+ly) )*` +
		`(?:panics|(?:will|may|can|might|shall|could|we) (?:(?:also|then|always|only|instead|just|still|\w+ly) )?panic)` +
		`)(?:$|[\s.,:!)])`)
	negation = regexp.MustCompile(`(?i)(?:\b(?:never|not|no|nor|neither|none|nothing|cannot|without|no longer|rather than|instead of|used to)|n't)\b`)
	// subordinator starts a clause that asserts nothing about this function.
	subordinator = regexp.MustCompile(`(?i)\b(?:if|when|whenever|whether|unless|case|which|that|who|where|until)\b`)
	// leadingCondition matches the "If n is negative," before a main clause.
	leadingCondition = regexp.MustCompile(`(?i)(?:^|[,:] |\band )((?:if|when|whenever|unless|for|on|given)\b.*)(?:,| then)(?: then)?(?: |$)`)
	conditionKeyword = regexp.MustCompile(`^(?i:if|when|whenever|unless|on|otherwise|only)\b`)
	weakKeyword      = regexp.MustCompile(`^(?:$|(?:for|with|instead|rather|in (?:that|the following|case))\b)`)
	backReference    = regexp.MustCompile(`(?i)\b(?:otherwise|else|if (?:it is |they are |it does )?not\W*$|if (?:it is |they are |it does )?not,|if it isn't|doing so|in that case)`)
	// panicValue matches the "with ErrTooLarge" that says nothing of the condition.
	panicValue   = regexp.MustCompile(`^(?:with|instead of|rather than) .*?(?:\b(if|when|unless|on|for)\b|$)`)
	handlesPanic = regexp.MustCompile(`(?i)\b(?:recover|catch|convert|handl|logs?\b|report|turn|trap|swallow|propagat|ignor|count|record|collect|wrap)`)
	otherActor   = regexp.MustCompile(`(?i)\b(?:returned|resulting|callback|handler|goroutine|caller|callers|worker|task|test|other|old|previous|original|standard)\b`)
	badInput     = regexp.MustCompile(`(?i)^(?:passing|providing|supplying|using|giving)\b|\b(?:negative|nil|empty|zero|invalid|out.of.(?:range|bounds)|too \w+|unknown|overflow|division|mismatch\w*|call|attempt)`)
	pronoun      = regexp.MustCompile(`(?i)(?:^|[,:] |\b(?:and|or|then|otherwise|else|note that) )(?:it|this|we|(?:this|the) (?:function|method|call|constructor|operation|program))$`)
	elidedActor  = regexp.MustCompile(`(?i)(?:^|[,:(]|\b(?:and|or|otherwise|else))$`)
)

// parsePanics reports whether clause says that this function panics, and returns
// the conditions that it gives, if any.
func (p *docParser) parsePanics(clause string) (conditions []Condition, panics bool) {
	if !strings.Contains(strings.ToLower(clause), "panic") {
		return nil, false
	}
	end := len(clause) // of the condition: where the next panic of this function is announced
	for _, m := range slices.Backward(panicPhrase.FindAllStringSubmatchIndex(clause, -1)) {
		before := strings.TrimSpace(clause[:m[0]])
		after := strings.TrimSpace(clause[m[1]:max(m[1], end)])
		condition, subject := splitLeadingCondition(before)
		isCause := m[2*panicPhrase.SubexpIndex("cause")] >= 0
		isModal := !strings.Contains(strings.ToLower(clause[m[0]:m[1]]), "panics")
		isEvent := m[2*panicPhrase.SubexpIndex("event")] >= 0
		switch {
		case isEvent && elidedActor.MatchString(subject):
		case !isEvent && p.isOwnSubject(subject, isCause || isModal || isPanicVerb(subject, after)):
		case !isEvent && p.describesCall(subject):
			condition = subject
		default:
			continue
		}
		panics = true
		end = m[0]
		conditions = slices.Concat(p.parsePanicCondition(condition), p.parsePanicCondition(panicValue.ReplaceAllString(after, "$1")), conditions)
	}
	return conditions, panics
}

// splitLeadingCondition splits the words before a verb into a condition and the rest.
func splitLeadingCondition(before string) (condition, subject string) {
	if m := leadingCondition.FindStringSubmatchIndex(before); m != nil && !strings.Contains(before[m[1]:], " and") {
		return before[m[2]:m[3]], before[m[1]:]
	}
	// Without a comma, only the last word can be told from the condition.
	if i := strings.LastIndex(before, " "); i > 0 && conditionStart.MatchString(before[:strings.Index(before, " ")]) && strings.Count(before, " ") > 2 {
		return before[:i], before[i+1:]
	}
	return "", before
}

// isOwnSubject reports whether the words before a verb make this function its subject.
// isVerb is false if the word could also be the noun "panics".
func (p *docParser) isOwnSubject(subject string, isVerb bool) bool {
	words := strings.Fields(subject)
	last := len(words) - 1
	switch {
	case last >= 0 && negation.MatchString(words[0]): // "Nothing in F panics"
		return false
	case last >= 0 && p.isSelf(words[last]):
		isNote := last >= 2 && strings.EqualFold(words[last-2], "note")
		return last == 0 || isNote || !subordinator.MatchString(words[last-1]) && !negation.MatchString(words[last-1])
	case pronoun.MatchString(subject):
		return !strings.EqualFold(subject, "it") || !p.startsWithOtherFunc(p.previous)
	}
	// "F returns x, or panics" has no subject of its own.
	return elidedActor.MatchString(subject) && isVerb && !p.startsWithOtherName() && !relativeClause.MatchString(subject)
}

// isPanicVerb tells "F returns x and panics if" from "F logs errors and panics", by the words around "panics".
func isPanicVerb(before, after string) bool {
	if weakKeyword.MatchString(after) {
		return !handlesPanic.MatchString(before)
	}
	return conditionKeyword.MatchString(after)
}

func (p *docParser) startsWithOtherFunc(sentence string) bool {
	first, _, _ := strings.Cut(sentence, " ")
	_, isFunc := p.fn.Object.Pkg().Scope().Lookup(first).(*types.Func)
	return isFunc && !p.isSelf(first)
}

// relativeClause matches words that end inside a clause about something else.
var relativeClause = regexp.MustCompile(`(?i)\b(?:which|that|unlike|never)\b[^,]*$|\b(?:if|when|whether) \S+ \w+s(?: \w+){0,2} or$`)

// startsWithOtherName reports whether the sentence is about another function or a returned value.
func (p *docParser) startsWithOtherName() bool {
	first, rest, _ := strings.Cut(p.sentence, " ")
	if strings.EqualFold(first, "the") {
		second, _, _ := strings.Cut(rest, " ")
		return otherActor.MatchString(second)
	}
	return !p.isSelf(first) && (p.inputs[first] != nil || p.fn.Object.Pkg().Scope().Lookup(first) != nil)
}

// describesCall reports whether subject is a call of this function or an input
// to it, as in "Calling Pop on an empty stack" and "A negative index".
func (p *docParser) describesCall(subject string) bool {
	words := strings.Fields(subject)
	isCallNoun := len(words) > 1 && p.isSelf(words[0]) && slices.Contains([]string{"of", "on", "with"}, words[1])
	// "Popping" is a call of Pop, and "Taking" one of Take.
	stem := strings.TrimSuffix(strings.ToLower(p.fn.Object.Name()), "e")
	isCallNoun = isCallNoun || len(words) > 0 && strings.HasSuffix(words[0], "ing") && strings.HasPrefix(strings.ToLower(words[0]), stem)
	if len(words) == 0 || !isCallNoun && !badInput.MatchString(subject) && !backReference.MatchString(subject) {
		return false
	}
	if subordinator.MatchString(subject) || otherActor.MatchString(subject) || negation.MatchString(words[0]+" "+words[len(words)-1]) || elidedActor.MatchString(subject) {
		return false
	}
	i := slices.IndexFunc(words[1:], token.IsExported)
	return (i < 0 || p.isSelf(words[i+1])) && (!p.isSelf(words[0]) || isCallNoun)
}

// parsePanicCondition reads the condition before or after the verb.
func (p *docParser) parsePanicCondition(text string) []Condition {
	if backReference.MatchString(text) && len(strings.Fields(text)) <= len(strings.Fields("if it is not")) {
		return nil
	}
	if first, rest, _ := strings.Cut(text, " "); strings.EqualFold(strings.TrimSuffix(first, ":"), "unless") {
		return p.parseRequirements(nil, rest)
	}
	return p.parseAlternatives(listLeadIn.ReplaceAllString(text, ""))
}

// listLeadIn matches the "if any of these holds:" before an item of a list.
var listLeadIn = regexp.MustCompile(`^(?:if|when|in|under|on) (?:any|one|either|the following|these)\b[^:]*: `)
