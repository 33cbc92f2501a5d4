package infer

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	orderedQueryRule = &Rule{"ordered-query", "a collection of integers or strings has methods that find keys by their order"}
	otherOrderRule   = &Rule{"other-order", "a method is documented to wrap around, or to follow another order than that of the keys"}
)

var (
	wraparoundTopic = newTopic(`wrap(?:s|ping)? ?(?:around|through|to)|circular|clockwise|cyclic|consistent[- ]hash`)
	otherOrderTopic = newTopic(`insertion|inserted first|by (?:\w+ )?(?:value|score|priority|weight|count|frequency|length|time)|` +
		`(?:highest|lowest|smallest|largest|minimum|maximum) (?:score|priority|weight|count|frequency)|case[- ]?insens|collat|natural sort|` +
		`that (?:can|could|may) be|ever\b|limit|capacity`)
	descendingTopic = newTopic(`descending|decreasing|reverse order`)
	sortedTopic     = newTopic(`ascending|increasing|sorted|lexicograph|in[- ]order\b`)
	keyOrderTopic   = newTopic(`smallest|largest|greatest|least|greater|less|larger|smaller|bit\b`)
	inclusiveTopic  = newTopic(`or[- ]equal|equal(?: to)? or|(?:at|on) or|including|inclusive|not? (?:less|greater|smaller|larger)|at (?:least|most)`)
	exclusiveTopic  = newTopic(`strictly|(?:greater|less|larger|smaller) than|excluding|exclusive`)
	notLessTopic    = newTopic(`(?:greater|larger)(?: than)?[- ]or[- ]equal|equal(?: to)? or (?:greater|larger)|at or (?:after|past)|not? less|at least`)
	notGreaterTopic = newTopic(`(?:less|smaller)(?: than)?[- ]or[- ]equal|equal(?: to)? or (?:less|smaller)|at or before|not? greater|at most`)
)

var operatorSpeller = strings.NewReplacer(">=", " greater than or equal ", "≥", " greater than or equal ", "<=", " less than or equal ", "≤", " less than or equal ",
	" > ", " greater than ", " < ", " less than ")

// spellOperators replaces the comparison operators in doc by words.
func spellOperators(doc string) string { return operatorSpeller.Replace(doc) }

// OrderedQueries are the methods that find keys by their order.
type OrderedQueries struct {
	Searches []Search
	Ranges   []KeyRange
	// Selectors take the rank of a key, from 0, and return the key first.
	Selectors []*Target
	// PrefixTests report whether some key has their argument as a prefix.
	PrefixTests []*Target
}

// A KeyBound relates keys to an argument.
type KeyBound struct {
	// Relation is LSS, LEQ, GEQ or GTR.
	Relation token.Token
	// MayInclude is set if Relation is strict, but the evidence allows that a key equal to the argument counts too.
	MayInclude bool
}

func (b KeyBound) isUpper() bool { return b.Relation == token.LSS || b.Relation == token.LEQ }

// A Search is a method that returns one key: the nearest to its argument within KeyBound.
// One without parameters returns the least key for GEQ, and the greatest for LEQ.
type Search struct {
	*Target
	KeyBound
	// NodeKey is set if the first result is a pointer to a node, and not the key.
	NodeKey *Getter
	// ReportsAbsence is set if the last result is a bool or an error that says whether there is such a key.
	ReportsAbsence bool
	// Removes is set if it also removes the key.
	Removes bool
}

// ListMethods returns all the queries.
func (q *OrderedQueries) ListMethods() []*Target {
	methods := slices.Concat(q.Selectors, q.PrefixTests)
	for _, search := range q.Searches {
		methods = append(methods, search.Target)
	}
	for _, r := range q.Ranges {
		methods = append(methods, r.Target)
	}
	return methods
}

// findOrderedQueries sets Ordered, and marks the listings that are sorted.
func (o *observerSearch) findOrderedQueries() {
	if o.Key == nil && o.model != nil && o.model.Keyed != nil {
		o.Key, o.Value = o.model.Keyed.Key, o.model.Keyed.Value
	}
	isKeyed := o.model != nil && o.model.Keyed != nil || len(o.MembershipTests)+len(o.Lookups) > 0
	if o.Key == nil || !gotype.IsInteger(o.Key) && !gotype.IsString(o.Key) {
		return
	}
	queries := &OrderedQueries{}
	for _, f := range o.candidates {
		if search, ok := o.parseSearch(f); ok && isKeyed && o.followsKeyOrder(f) {
			queries.Searches = append(queries.Searches, search)
		} else if r, ok := o.parseRange(f); ok && (isKeyed || len(r.Bounds) == 0 && o.isTrie()) && o.followsKeyOrder(f) {
			queries.Ranges = append(queries.Ranges, r)
		} else if o.isPrefixTest(f) && o.followsKeyOrder(f) {
			queries.PrefixTests = append(queries.PrefixTests, f)
		}
	}
	if isKeyed && (o.model == nil || o.model.Sequence == nil) {
		o.markSortedListings(len(queries.ListMethods()) > 0)
	}
	if slices.ContainsFunc(o.Listings, func(l *Listing) bool { return l.Sorted }) {
		queries.Selectors = o.findMethods(func(f *Target) bool {
			return len(f.Params()) == 1 && o.isPositional(f) && o.returnsKey(f) && !o.mutatesReceiver(f) && !oneBasedTopic.matches(f.Doc)
		}, "at", "get at", "key at")
	}
	if methods := queries.ListMethods(); len(methods) > 0 {
		o.Ordered = queries
		o.Observers.cite(orderedQueryRule.Explainf(o.Machine.Object.Pos(), "%s must agree with the sorted keys", joinNames(methods)))
	}
}

// markSortedListings sets Sorted where a name or a doc comment says so. Without ordered queries, "in order" may mean any order.
func (o *observerSearch) markSortedListings(hasQueries bool) {
	if descendingTopic.matchesAffirmed(o.doc) || scoreOrderTopic.matchesAffirmed(o.doc) {
		return
	}
	for _, l := range o.Listings {
		isStated := hasQueries && sortedTopic.matchesAffirmed(l.Doc) && !backwardTopic.matches(l.Doc) && !l.Backward
		isNamed := hasWord(l.Object.Name(), "ascend", "descend") || l.Cursor != nil && l.Cursor.Seek != ""
		l.Sorted = l.KeyColumn >= 0 && !l.Unordered && (isStated || isNamed) && !otherOrderTopic.matches(l.Doc)
	}
}

// followsKeyOrder reports whether nothing says that f has an order of its own, and records what does.
func (o *observerSearch) followsKeyOrder(f *Target) bool {
	for _, keyword := range []string{
		wraparoundTopic.findAffirmed(o.doc, f.Doc), otherOrderTopic.findAffirmed(f.Doc), descendingTopic.findAffirmed(o.doc), scoreOrderTopic.findAffirmed(o.doc),
	} {
		if keyword != "" {
			o.Observers.cite(otherOrderRule.explainKeyword(f.Object, keyword))
			return false
		}
	}
	return o.acceptObserver(f, "")
}

var scoreOrderTopic = newTopic(`(?:ordered|sorted|ranked) by (?:\w+ )?(?:value|score|priority|weight|count|frequency|time)|insertion[- ]order|case[- ]?insens|priority queue|heap`)

// returnsKey reports whether the first result of f is a key, and cannot be a value.
func (o *observerSearch) returnsKey(f *Target) bool {
	if len(f.Results) == 0 || !types.Identical(f.Results[0].Type(), o.Key) {
		return false
	}
	declared := f.Object.Signature().Results().At(0).Type()
	_, isGeneric := declared.(*types.TypeParam)
	mayBeValue := o.Value != nil && types.Identical(o.Key, o.Value) && !(isGeneric && o.declaredKey != "") && len(f.Outputs()) < 2 && !hasWord(f.Object.Name(), "key")
	return o.isDeclaredAsKey(declared) && !mayBeValue
}

// parseSearch reads the name, the signature and the documentation of a method such as Min or Floor.
func (o *observerSearch) parseSearch(f *Target) (search Search, ok bool) {
	search.Target = f
	words := slices.DeleteFunc(splitWords(f.Object.Name()), func(word string) bool {
		return isOneOf(word, "get", "find", "peek", "key", "item", "entry", "element", "member", "node", "set", "bit")
	})
	if len(words) == 2 && isOneOf(words[0], "pop", "delete", "remove", "extract", "poll", "take") {
		search.Removes, words = true, words[1:]
	}
	if len(words) != 1 || len(f.Results) == 0 || f.IsVariadic() || search.Removes != o.mutatesReceiver(f) {
		return search, false
	}
	if len(f.Params()) == 0 {
		search.Relation = map[string]token.Token{"min": token.GEQ, "minimum": token.GEQ, "max": token.LEQ, "maximum": token.LEQ}[words[0]]
	} else if len(f.Params()) == 1 && o.takesKey(f, 0) && !search.Removes {
		search.KeyBound = parseSearchBound(words[0], f)
	}
	if search.Relation == token.ILLEGAL {
		return search, false
	}
	search.ReportsAbsence = len(f.Results) > 1 && gotype.IsStatus(f.Results[len(f.Results)-1].Type())
	if node := f.Results[0].Type(); boundaries.IsPointer(node) {
		if getters := (memberFinder{o, node}).findGetter("Key"); len(getters) == 1 && types.Identical(getters[0].Type, o.Key) {
			search.NodeKey = &getters[0]
		}
	}
	return search, search.NodeKey != nil || o.returnsKey(f)
}

// parseSearchBound returns the bound of the method f, which is named word, or the zero KeyBound.
func parseSearchBound(word string, f *Target) KeyBound {
	doc := spellOperators(f.Doc)
	var strict, inclusive token.Token
	switch word {
	case "floor":
		return KeyBound{Relation: token.LEQ}
	case "ceiling", "ceil":
		return KeyBound{Relation: token.GEQ}
	case "seek":
		if notLessTopic.matches(doc) {
			return KeyBound{Relation: token.GEQ}
		}
		return KeyBound{}
	case "next", "successor", "higher", "after", "above":
		strict, inclusive = token.GTR, token.GEQ
	case "previous", "prev", "predecessor", "lower", "before", "below":
		strict, inclusive = token.LSS, token.LEQ
	default:
		return KeyBound{}
	}
	switch {
	case !keyOrderTopic.matches(doc) && !hasWord(f.Object.Name(), "set", "higher", "lower"):
		return KeyBound{} // it may follow a link from a key that is present
	case inclusiveTopic.matches(doc) == exclusiveTopic.matches(inclusivePhrase.ReplaceAllString(normalizeProse([]string{doc}), "")):
		return KeyBound{strict, true}
	case inclusiveTopic.matches(doc):
		return KeyBound{Relation: inclusive}
	}
	return KeyBound{Relation: strict}
}
