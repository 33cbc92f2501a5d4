package infer

import (
	"regexp"
	"slices"
	"strings"
)

// This file reads the sentences that give a value a meaning of its own, such as "A limit of 0 means no limit".

var (
	// specialValueKeywords are the words that meaningVerb needs.
	specialValueKeywords = []string{"mean", "disable", "stands for", "indicate", "select", "treated", " for "}
	meaningVerb          = regexp.MustCompile(`,? (?:(?:will |to )?(?:mean|disable|indicate|select)s?|stands for|is treated as|for (?:no|an?|the|all|un\w+|default))\b`)
	specialMeaning       = regexp.MustCompile(`(?i)\b(?:defaults?|unlimited|unbounded|no \w*limit|disabled?|treated as|is used|means)\b`)
	invalidMeaning       = regexp.MustCompile(`(?i)panic|undefined|invalid|illegal|crash|by zero|not (?:allowed|supported|permitted)`)
	// assignedValue matches the start of "a limit of 0" and "setting limit to 0".
	assignedValue = regexp.MustCompile(`^(?i:an? |the |set(?:ting)? |pass(?:ing)? |us(?:e|ing) )*(\w+)(?: value)? (?:of|to) `)
	// bareValue matches a value without a subject at the end of a text.
	bareValue = regexp.MustCompile(`(?i)(?:^|[ (])(-?\d+|zero|negative)(?: values?)?$`)
	nameToken = regexp.MustCompile(`\w+`)
)

// parseSpecialValues returns the conditions to which clause gives a meaning.
func (p *docParser) parseSpecialValues(clause string) []Condition {
	verb := meaningVerb.FindStringIndex(clause)
	if verb == nil || invalidMeaning.MatchString(p.sentence) {
		return nil
	}
	condition := clause[:verb[0]]
	conditions := p.parseAlternatives(assignedValue.ReplaceAllString(condition, "$1 is "))
	if slices.ContainsFunc(conditions, func(c Condition) bool { return c.Comparison != nil }) {
		return conditions
	}
	value := bareValue.FindStringSubmatch(condition)
	if value == nil {
		return nil
	}
	// In "limit is the page size; 0 means no limit", the subject is the number that was named last.
	start, _, _ := strings.Cut(p.sentence, clause)
	for _, word := range slices.Backward(nameToken.FindAllString(p.previous+" "+start+condition, -1)) {
		if x := p.inputs[word]; x != nil && x.Type.Number() {
			return p.parseAlternatives(word + " is " + strings.ToLower(value[1]))
		}
	}
	return nil
}
