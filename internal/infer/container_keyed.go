package infer

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	mapRule            = &Rule{"map-model", "a type that is named or described as a map has methods that store and look up a value by key"}
	setRule            = &Rule{"set-model", "a type that is named or described as a set has methods that add and test a member"}
	keyEquivalenceRule = &Rule{"key-equivalence", "a map or a set may take different keys for one, or hold a key more than once"}
	transactionRule    = &Rule{"transaction", "a transaction starts with the entries of its store, so only the keys that it has written are checked"}
	evictionRule       = &Rule{"eviction", "a map or a set may drop entries, so only what it finds is checked"}
)

var (
	// keyEquivalenceTopic marks containers in which one key answers for others, or has many values.
	keyEquivalenceTopic = newTopic(`case[- ]?insens|(?:ignor\w+|regardless of) (?:\w+ )?case|case[- ]?fold|normali[sz]|canonical|multi ?(?:map|set|value)|` +
		`bag\b|occurrence|multiplicit|bloom|probabil|false positive|approximat(?:e|ion)\b|sketch|disjoint|union[- ]find|interval|range set|ranges|` +
		`longest|wildcard|pattern|subnet|cidr|consistent hash|parent|fall(?:s|ing)? ?back|default value|inherit|loader`)
	evictionTopic  = newTopic(`cache(?:s?$|s?[^-])|lru|lfu|evict|expir|ttl|bi ?map|bidirection|one-to-one|weak|recent|oldest|forget|window`)
	rejectionTopic = newTopic(`full|room|capacity|ignor|no[- ]op|does nothing|no effect|out of range|outside|unless`)
)

// presenceClause says that a key is not added twice, which leaves none out.
var presenceClause = regexp.MustCompile(`unless (?:it|the \w+) (?:is |already )+(?:present|there|a member|in the set|exists)`)

var mapTopic = newTopic(`(?:is an?|implements an?) (?:[\w-]+ ){0,3}(?:map|dictionary|hash table)\b|associat|key[-/ ]value|maps \w+ (?:\w+ )?to`)

var (
	setTopic         = newTopic(`(?:is|implements) an? (?:[\w-]+ ){0,3}set\b`)
	memberCountTopic = newTopic(`number of (?:elements|members|set bits|bits (?:that are )?set|items|keys|values|integers)`)
)

var (
	entryLimitTopic    = newTopic(`most|maximum|can hold|limit`)
	growthTopic        = newTopic(`grow|resiz|rehash|without`)
	fullTopic          = newTopic(`full`)
	otherResultTopic   = newTopic(`empty|range|valid`)
	insertOnlyTopic    = newTopic(`already|absent|if (?:the key is )?not`)
	bitTopic           = newTopic(`bit`)
	deferredWriteTopic = newTopic(`(?:not|n't) (?:see|observe|reflect)|buffer|queue|stage|pending`)
)

// A KeyedModel describes a map or a set.
type KeyedModel struct {
	Key   types.Type
	Value types.Type // nil for a set
	// Exact is false if entries may vanish.
	Exact bool
	// IsPartial is set if the container may hold entries from the start, of which the model knows nothing.
	IsPartial bool
	// Bounded is set if the container holds no more entries than its Capacity.
	Bounded bool

	Inserts         []Insert
	Gets            []*Target // none for a set
	Deletes         []Delete
	MembershipTests []*Target
	SetMethods      []SetMethod
	RangeUpdates    []RangeUpdate
	// Persistent are the updates whose first result is the next version of the container.
	Persistent []*Target
	// Ordered is nil unless the type has ordered queries, and no listing by which the observers law checks them.
	Ordered *OrderedQueries
	// Expiry is nil unless entries leave as time passes.
	Expiry *Expiry
}

// ModelKey returns the type of the keys in the model: string for a byte slice, and otherwise Key.
func (m *KeyedModel) ModelKey() types.Type {
	if gotype.IsBytes(m.Key) {
		return types.Typ[types.String]
	}
	return m.Key
}

// An Insert is a method that stores an entry or adds a member.
type Insert struct {
	*Target
	// Replaces is set if it overwrites the value of an existing key.
	Replaces bool
	// MayIgnore is set if it can leave a key out without saying so.
	MayIgnore bool
	// FailsOnlyWhenFull is set if its error means that there is no room for a new key.
	FailsOnlyWhenFull bool
}

// A Delete is a method that removes a key.
type Delete struct {
	*Target
	// ReportsPresence is set if its last result is a bool that says whether the key was there.
	ReportsPresence bool
}

// matchMap reports whether the machine resembles a map.
func (x *containerSearch) matchMap() bool {
	puts := x.findMethods(func(f *Target) bool {
		return (len(f.Params()) == 2 && !f.IsVariadic() || x.isTimedInsert(f)) && x.updatesContents(f) && !x.modifiesParam(f, 1)
	}, slices.Concat([]string{"put", "set", "store", "insert", "add", "write", "save"}, expiringInsertNames)...)
	if len(puts) == 0 {
		return false
	}
	key := puts[0].Params()[0].Type()
	value := puts[0].Params()[1].Type()
	// Beside Set, Add tends to append to the entry.
	puts = append(puts[:1], slices.DeleteFunc(puts[1:], func(f *Target) bool {
		return !types.Identical(f.Params()[0].Type(), key) || !types.Identical(f.Params()[1].Type(), value) || startsWithWord(f.Object.Name(), "add")
	})...)
	gets := x.findMethods(func(f *Target) bool {
		return takesElement(key)(f) && !f.IsVariadic() && len(f.Outputs()) == 1 && types.Identical(f.Results[0].Type(), value)
	}, "get", "load", "lookup", "find", "search", "peek", "read")
	byPosition := gotype.IsInteger(key) && isOneOf(puts[0].Params()[0].Name(), "i", "index", "idx", "pos", "position", "offset")
	if len(gets) == 0 || boundaries.HoldsLock(value) || byPosition {
		return false
	}
	deletes := x.findMethods(takesElement(key), "delete", "remove", "del", "unset", "erase")
	obj := x.Machine.Object
	reportsAbsence := gets[0].StatusIndex() >= 0
	named := hasWord(obj.Name(), "map", "hashmap", "treemap", "dict", "dictionary", "hashtable") || mapTopic.matches(x.doc)
	likely := hasWord(obj.Name(), "table", "tree", "trie", "store", "index", "skip", "skiplist", "cache", "lru", "lfu", "registry") &&
		(len(deletes) > 0 || !gotype.IsInteger(key) || evictionTopic.matches(x.doc)) && reportsAbsence
	isFileStore := x.isFileBacked(x.Machine) && reportsAbsence && (len(deletes) > 0 || !gotype.IsInteger(key))
	if !named && !likely && !isFileStore && !(x.isTransaction() && reportsAbsence && len(deletes) > 0) {
		return false
	}
	x.cite(mapRule.Explainf(obj.Pos(), "the name or the documentation of %s suggests a map, with %s", obj.Name(), joinNames(slices.Concat(puts, gets))))
	x.Keyed = &KeyedModel{Key: key, Value: value, Gets: gets, MembershipTests: x.findMembershipTests(key)}
	x.completeKeyedModel(puts, gets, deletes)
	if x.Rejection == "" && !x.Keyed.Exact && !reportsAbsence {
		x.reject(evictionRule.Explainf(gets[0].Object.Pos(), "%s does not report a missing key", gets[0].Name()))
	}
	return true
}

// matchSet reports whether the machine resembles a set.
func (x *containerSearch) matchSet() bool {
	adds := x.findMethods(func(f *Target) bool { return elementType(f) != nil && x.updatesContents(f) }, "add", "insert", "put", "set")
	obj := x.Machine.Object
	named := hasWord(obj.Name(), "set", "bitset", "hashset", "intset", "treeset", "bitmap") || setTopic.matches(x.doc)
	if len(adds) == 0 || !named {
		return false
	}
	key := elementType(adds[0])
	adds = slices.DeleteFunc(adds, func(f *Target) bool { return !takesElement(key)(f) })
	tests := x.findMembershipTests(key)
	// Without a membership test, the model must know by itself which keys an insertion has added.
	isSearchable := len(x.findMethods(takesElement(key), "floor", "ceiling", "ceil")) > 0 &&
		!slices.ContainsFunc(adds, func(f *Target) bool { return len(f.Results) > 0 || x.mayIgnore(f) })
	if len(tests) == 0 && !isSearchable {
		return false
	}
	if count := x.findGetter(gotype.IsInteger, "Count", "Cardinality"); count != nil {
		x.Size = count
	} else if x.Size != nil && bitTopic.matches(nameToProse(obj.Name())) && !memberCountTopic.matches(x.Size.Doc) {
		x.Size = nil // the length of a bit set is mostly that of its storage
	}
	x.cite(setRule.Explainf(obj.Pos(), "the name or the documentation of %s suggests a set, with %s", obj.Name(), joinNames(slices.Concat(adds, tests))))
	if hasNode(x.bodyOf(adds[0].Func), func(s *ast.IncDecStmt) bool { return isNode[*ast.IndexExpr](s.X) }) {
		x.reject(keyEquivalenceRule.Explainf(adds[0].Object.Pos(), "%s counts occurrences", adds[0].Name()))
		return true
	}
	x.Keyed = &KeyedModel{Key: key, MembershipTests: tests}
	x.completeKeyedModel(adds, tests, x.findMethods(takesElement(key), "remove", "delete", "del", "discard", "erase", "clear", "unset"))
	return true
}

// completeKeyedModel adds to x.Keyed what maps and sets share, or rejects the container.
func (x *containerSearch) completeKeyedModel(inserts, lookups, deletes []*Target) {
	model := x.Keyed
	obj := x.Machine.Object
	funcs := slices.Concat(inserts, lookups)
	docs := []string{x.doc}
	for _, f := range funcs {
		docs = append(docs, f.Doc)
	}
	if reason := x.findKeyEquivalence(funcs, docs); reason != "" {
		x.reject(keyEquivalenceRule.Explainf(obj.Pos(), "%s", reason))
		return
	}
	insertCode := x.reachableFrom(inserts[0].Func)
	switch keyword := evictionTopic.findAffirmed(docs...); {
	case keyword != "":
		x.cite(evictionRule.explainKeyword(obj, keyword))
	case insertCode.calls("delete", "list.Remove") || insertCode.callsNameWith("evict") || x.dependsOnClock(x.reachableFromAll(funcs)) || slices.ContainsFunc(inserts, x.isTimedInsert):
		x.cite(evictionRule.Explainf(inserts[0].Object.Pos(), "%s removes entries, or entries depend on the time", inserts[0].Name()))
	case x.hasConcurrentWriter(insertCode):
		x.cite(evictionRule.Explainf(obj.Pos(), "a goroutine may remove entries between calls"))
	default:
		model.Exact = true
	}
	// A Cap may be a number of slots, and no limit on the entries.
	model.Bounded = model.Exact && x.Capacity != nil && entryLimitTopic.matches(x.Capacity.Doc) && !growthTopic.matches(x.Capacity.Doc)
	for _, f := range inserts {
		checksInput := x.bodyOf(f.Func).branchesOn(boundaries.Inputs(f.Object)[1:]...)
		model.Inserts = append(model.Inserts, Insert{
			Target:            f,
			Replaces:          !hasWord(f.Object.Name(), "insert", "add", "try") && !insertOnlyTopic.matches(f.Doc) && (len(f.Params()) < 3 || !f.IsVariadic()),
			MayIgnore:         x.mayIgnore(f),
			FailsOnlyWhenFull: model.Bounded && !checksInput && fullTopic.matches(f.Doc),
		})
	}
	mayReturnValue := model.Value != nil && gotype.IsBool(model.Value)
	for _, f := range deletes {
		returnsFound := f.ReturnsOnly(gotype.IsBool) && !mayReturnValue && !otherResultTopic.matches(f.Doc)
		model.Deletes = append(model.Deletes, Delete{f, !f.ReturnsError() && (f.StatusIndex() >= 0 || returnsFound)})
	}
	x.followVersions(slices.Concat(inserts, deletes)...)
	x.checkInitialContents()
}

// isTransaction reports whether the machine is named as a transaction or a builder, and only methods of other types make one.
func (x *containerSearch) isTransaction() bool {
	constructors := x.Machine.Constructors
	return hasWord(x.Subject, "txn", "tx", "transaction", "builder", "transient") && !deferredWriteTopic.matches(x.doc) &&
		len(constructors) > 0 && !slices.ContainsFunc(constructors, func(f *Target) bool { return !f.IsMethod() })
}

// findKeyEquivalence says why funcs may disagree with Go's == on keys, or returns "".
func (x *containerSearch) findKeyEquivalence(funcs []*Target, docs []string) string {
	key := x.Keyed.Key
	src := x.reachableFromAll(funcs)
	unusedCount := len(src.unusedFields(key))
	modifiesKey := func(f *Target) bool { return x.modifiesParam(f, 0) }
	expires := x.dependsOnClock(src)
	if expires {
		docs = []string{periodPhrase.ReplaceAllString(normalizeProse(docs), "")}
	}
	// A byte slice type of another package, such as net.IP, may have several forms of one value.
	isByteKey := gotype.IsBytes(key) && (boundaries.NameOf(key) == nil || x.DeclarationOf(key) != nil)
	switch keyword := keyEquivalenceTopic.findAffirmed(docs...); {
	case keyword != "":
		return fmt.Sprintf("%q describes %s", keyword, x.Subject)
	case !isByteKey && !isSoundKey(key) || gotype.Contains(key, boundaries.Is[*types.Pointer]):
		return "the keys hold floats, times, pointers or interfaces, or are not comparable"
	case types.IsInterface(key) && src.switchesOnSliceType():
		return "a key may be a slice, which a Go map cannot hold"
	case 0 < unusedCount && unusedCount < len(gotype.Fields(key)):
		return "only some fields of a key are read"
	case gotype.Contains(key, boundaries.IsText) && rewritesText(src), gotype.IsString(key) && slices.ContainsFunc(funcs, modifiesKey):
		return "keys are rewritten before they are compared"
	case x.takesEquality() && (!expires || src.mayMergeKeys(boundaries.Inputs(funcs[0].Object)[1])): // a clock is no equality
		return "a constructor may take an equality function"
	case src.usesChannels() && x.hasConcurrentWriter(src):
		return "a goroutine may store an entry after the call has returned"
	}
	return ""
}

// switchesOnSliceType reports whether a type switch in src has a case for a slice type.
func (src funcSet) switchesOnSliceType() bool {
	isSliceType := func(e ast.Expr) bool {
		return src.info.Types[e].IsType() && boundaries.Is[*types.Slice](src.info.TypeOf(e))
	}
	return hasNode(src, func(clause *ast.CaseClause) bool { return slices.ContainsFunc(clause.List, isSliceType) })
}

// takesEquality reports whether the caller of a constructor may decide which keys are one.
func (x *containerSearch) takesEquality() bool {
	decides := func(v *types.Var) bool {
		return gotype.Contains(v.Type(), hasBehavior) && !hasWord(v.Name(), "hash", "hasher", "less", "cmp", "compare", "comparer", "comparator", "evict", "evicted")
	}
	return slices.ContainsFunc(x.Machine.listStarts(), func(f *Target) bool {
		return slices.ContainsFunc(f.Params(), decides) || f.IsMethod() && !x.isTransaction() && decides(f.Inputs[0])
	})
}

// hasBehavior is gotype.IsBehavior without the empty interface.
func hasBehavior(t types.Type) bool {
	iface, isInterface := t.Underlying().(*types.Interface)
	return gotype.IsBehavior(t) && !(isInterface && iface.Empty())
}

// rewritesText reports whether src may turn different strings into one.
func rewritesText(src funcSet) bool {
	isText := func(e ast.Expr) bool { return gotype.IsString(src.info.TypeOf(e)) }
	// A trie of runes cannot tell invalid bytes apart, but a hash of runes is only a hint.
	comparesWhole := src.hasOperation(func(x, y ast.Expr) bool {
		return isText(x) && src.constantValue(x) == nil && src.constantValue(y) == nil
	}, token.EQL, token.NEQ)
	converts := hasNode(src, func(call *ast.CallExpr) bool {
		return len(call.Args) == 1 && isText(call) && isText(call.Args[0]) && !isOneOf(src.calleeName(call), "", "strings.Clone")
	})
	return converts || src.normalizesText() || src.decodesRunes() && !comparesWhole || src.calls("strings.Split", "strings.Trim", "bytes.Split", "bytes.Trim")
}

// mayIgnore reports whether f can leave a key out without saying so.
func (x *containerSearch) mayIgnore(f *Target) bool {
	src, key := x.bodyOf(f.Func), boundaries.Inputs(f.Object)[1]
	bare := func(x, _ ast.Expr) bool { return isNode[*ast.Ident](x) && src.refersTo(x, key) }
	return rejectionTopic.matches(presenceClause.ReplaceAllString(f.Doc, "")) || x.IsFull != nil || src.hasOperation(bare, token.SHL) ||
		hasNode[*ast.ReturnStmt](src, nil) && src.hasOperation(func(x, y ast.Expr) bool {
			isLimit := isNode[*ast.SelectorExpr](y) && !hasWord(types.ExprString(y), "key", "value", "val")
			return src.refersTo(x, key) && (src.constantValue(y) != nil || isNode[*ast.CallExpr](y) || isLimit)
		}, inequalities...)
}

// findMembershipTests returns the methods that say whether there is a key.
func (x *containerSearch) findMembershipTests(key types.Type) []*Target {
	return x.findMethods(func(f *Target) bool { return takesElement(key)(f) && f.ReturnsOnly(gotype.IsBool) },
		"has", "contains", "contains key", "has key", "exists", "test", "includes", "is set", "member", "is member")
}
