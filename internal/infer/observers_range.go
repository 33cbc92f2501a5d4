package infer

import (
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/gotype"
)

var (
	inclusivePhrase  = regexp.MustCompile(`\w+ than or equal|equal(?: to)? or \w+ than|not? \w+ than`)
	intervalPattern  = regexp.MustCompile(`([\[(])(\w+), ?(\w+)([\])])`)
	rankTopic        = newTopic(`index|indices|rank|position|offset|score`)
	otherPrefixTopic = newTopic(`prefix(?:es)? of|common prefix|longest|shortest|fuzzy|limit|at most|up to|segment|suffix`)
	openBoundTopic   = newTopic(`empty|zero|unbounded|no (?:upper |lower )?(?:bound|limit)|negative`)
)

// A KeyRange is a method that lists the keys within its arguments.
type KeyRange struct {
	*Listing
	// Bounds has one entry for each key parameter. It is empty if the one parameter is a prefix.
	Bounds []KeyBound
	// HasOpenBounds is set if an argument that is zero or less may stand for no bound.
	HasOpenBounds bool
}

// parseRange reads the name, the signature and the documentation of a method such as AscendRange.
func (o *observerSearch) parseRange(f *Target) (r KeyRange, ok bool) {
	boundCount := 0
	for boundCount < 2 && o.takesKey(f, boundCount) {
		boundCount++
	}
	name := f.Object.Name()
	r.Listing = parseListing(f, boundCount)
	if boundCount == 0 || r.Listing == nil || r.Form == AppendForm || o.mutatesReceiver(f) || rankTopic.matches(f.Doc, nameToProse(name)) {
		return r, false
	}
	isKnown := func(word string) bool {
		return slices.Contains(slices.Concat(listingWords, backwardWords, neutralListingWords), word) ||
			isOneOf(word, "between", "greater", "less", "than", "or", "equal", "prefix", "with", "search", "find", "by")
	}
	o.assignColumns(r.Listing, o.Value != nil)
	if r.KeyColumn < 0 || slices.ContainsFunc(splitWords(name), func(word string) bool { return !isKnown(word) }) {
		return r, false
	}
	if !o.isDeclaredAsKey(r.declared[r.KeyColumn].Type()) || r.Columns[r.KeyColumn].String() != o.Key.String() {
		return r, false
	}
	if hasWord(name, "prefix") {
		return r, boundCount == 1 && o.matchesPrefixExactly(f)
	}
	if !hasWord(name, "ascend", "descend", "range", "between", "from", "greater", "less") {
		return r, false
	}
	r.Sorted = hasWord(name, "ascend", "descend")
	r.HasOpenBounds = openBoundTopic.matches(f.Doc)
	for i := range boundCount {
		r.Bounds = append(r.Bounds, r.parseBound(i, boundCount))
	}
	return r, !slices.Contains(r.Bounds, KeyBound{})
}

func (o *observerSearch) isTrie() bool { return hasWord(o.Machine.Object.Name(), "trie", "radix") }

// matchesPrefixExactly reports whether nothing shows that f takes its prefix in another sense than strings.HasPrefix.
func (o *observerSearch) matchesPrefixExactly(f *Target) bool {
	src := o.reachableFrom(f.Func)
	return gotype.IsString(o.Key) && !otherPrefixTopic.matches(f.Doc) && !keyEquivalenceTopic.matchesAffirmed(o.doc) &&
		!src.normalizesText() && !src.calls("strings.Split", "strings.Trim") && !o.takesEquality()
}

// isPrefixTest reports whether f is named as the test that a key has a prefix. HasPrefix may mean that its argument has a key as one.
func (o *observerSearch) isPrefixTest(f *Target) bool {
	name := nameToProse(f.Object.Name())
	isNamed := name == "starts with" || startsWithWord(name, "has", "contains", "any") && strings.HasSuffix(name, " with prefix")
	return isNamed && o.isTrie() && len(f.Params()) == 1 && o.takesKey(f, 0) && !f.IsVariadic() && f.ReturnsOnly(gotype.IsBool) && !o.mutatesReceiver(f) && o.matchesPrefixExactly(f)
}

// parseBound returns the bound that the parameter at index sets, or the zero KeyBound.
func (r KeyRange) parseBound(index, boundCount int) KeyBound {
	param := r.Object.Signature().Params().At(index).Name()
	relate := func(isLower, isInclusive bool) token.Token {
		return map[[2]bool]token.Token{{true, true}: token.GEQ, {true, false}: token.GTR, {false, true}: token.LEQ, {false, false}: token.LSS}[[2]bool{isLower, isInclusive}]
	}
	words := param
	if boundCount == 1 {
		words = r.Object.Name()
	}
	if hasWord(words, "greater", "less") {
		return KeyBound{Relation: relate(hasWord(words, "greater"), hasWord(words, "equal"))}
	}
	isLower := (index == 0) != r.Backward
	switch {
	case isOneOf(param, "lo", "low", "lower", "min"):
		isLower = true
	case isOneOf(param, "hi", "high", "upper", "max"):
		isLower = false
	case boundCount == 2 && r.Backward, boundCount == 1 && !hasWord(r.Object.Name(), "ascend", "descend", "from"):
		return KeyBound{}
	}
	switch interval := intervalPattern.FindStringSubmatch(r.Doc); {
	case interval != nil && interval[2] == param:
		return KeyBound{Relation: relate(isLower, interval[1] == "[")}
	case interval != nil && interval[3] == param:
		return KeyBound{Relation: relate(isLower, interval[4] == "]")}
	}
	return KeyBound{relate(isLower, false), true}
}
