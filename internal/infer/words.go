package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/lazyregexp"
)

var wordPattern = regexp.MustCompile(`\p{Lu}?[\p{Ll}\d]+|\p{Lu}[\p{Lu}\d]*|\p{Lo}+`)

// acronymEnd finds the end of "JSON" in "JSONString".
var acronymEnd = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll})`)

// splitWords splits a name in mixed caps into lower-case words.
func splitWords(name string) []string {
	list := wordPattern.FindAllString(acronymEnd.ReplaceAllString(name, "${1}_$2"), -1)
	for i, w := range list {
		list[i] = strings.ToLower(w)
	}
	return list
}

// hasWord reports whether name has any of the words.
func hasWord(name string, list ...string) bool {
	return slices.ContainsFunc(splitWords(name), func(w string) bool { return slices.Contains(list, w) })
}

// startsWithWord reports whether the first word of name is in the list.
func startsWithWord(name string, list ...string) bool {
	w := splitWords(name)
	return len(w) > 0 && slices.Contains(list, w[0])
}

// A topic is a set of keywords that shows what prose is about.
type topic struct{ pattern func() *regexp.Regexp }

// newTopic takes alternatives, as in a regular expression, that match at the start of a word.
// It compiles them on first use, since most packages need few topics.
func newTopic(alternatives string) topic {
	return topic{lazyregexp.New(`\b(?:` + alternatives + `)\w*`)}
}

// find returns the first words of the texts that match t, or "".
func (t topic) find(texts ...string) string { return t.pattern().FindString(normalizeProse(texts)) }

// matches reports whether any of the texts matches t.
func (t topic) matches(texts ...string) bool { return t.find(texts...) != "" }

var negatedPhrase = regexp.MustCompile(`\b(?:never|not|no|without|rather than|instead of) \w+`)

// findAffirmed is like find, but ignores phrases such as "never overwrites".
func (t topic) findAffirmed(texts ...string) string {
	return t.pattern().FindString(negatedPhrase.ReplaceAllString(normalizeProse(texts), ""))
}

func (t topic) matchesAffirmed(texts ...string) bool { return t.findAffirmed(texts...) != "" }

func normalizeProse(texts []string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.Join(texts, " . ")), " "))
}

// nameToProse turns a name into prose.
func nameToProse(name string) string { return strings.Join(splitWords(name), " ") }

// mentionsName reports whether doc has name as a whole word.
func mentionsName(doc, name string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).MatchString(doc)
}

// isOneOf reports whether word is in the list.
func isOneOf(word string, list ...string) bool { return slices.Contains(list, word) }
