package templates

import (
	"go/token"
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// An orderedTest checks queries against the sorted keys, which come from a listing or from a model.
type orderedTest struct {
	*builder
	self jen.Code
	key  types.Type
	// size may be nil.
	size *Target
	// sortedKeys is a function, and isUsed is set once a query calls it.
	sortedKeys jen.Code
	isUsed     bool
}

// declareSortedKeys declares the function that sorts the iter.Seq keys.
func (q *orderedTest) declareSortedKeys(keys jen.Code) {
	sorted := jen.Qual("slices", "Sorted").Call(keys)
	q.sortedKeys = q.let("sortKeys", jen.Func().Params().Index().Add(q.env.Type(q.key)).Block(jen.Return(sorted)))
}

// onQuery replaces f by what write emits, which gets the sorted keys and the arguments.
func (q *orderedTest) onQuery(f *Target, write func(keys jen.Code, args []jen.Code)) {
	q.isUsed = true
	q.replaceMethod(f, func(args []jen.Code) {
		if q.size != nil {
			q.leaveIfLarge(q.countWith(q.self, q.size))
		}
		write(q.let("keys", jen.Add(q.sortedKeys).Call()), args)
	})
}

func (q *orderedTest) writeQueries(queries *infer.OrderedQueries) {
	for _, search := range queries.Searches {
		q.onQuery(search.Target, func(keys jen.Code, args []jen.Code) {
			if len(args) == 0 {
				q.checkExtreme(search, keys)
				return
			}
			q.each(q.env.Prop("Probes").Call(keys, args[0]), "probe", func(probe jen.Code) { q.checkNearest(search, keys, probe) })
		})
	}
	for _, r := range queries.Ranges {
		q.onQuery(r.Target, func(keys jen.Code, args []jen.Code) { q.checkRange(r, keys, args[:max(len(r.Bounds), 1)]) })
	}
	for _, f := range queries.PrefixTests {
		q.onQuery(f, func(keys jen.Code, args []jen.Code) {
			key := jen.Id(q.name("key"))
			hasPrefix := jen.Func().Params(jen.Add(key).Add(q.env.Type(q.key))).Bool().Values(jen.Return(q.matchPrefix(f, key, args[0])))
			q.agreeOn(f, q.invoke(q.self, f, args[0]), jen.Qual("slices", "ContainsFunc").Call(keys, hasPrefix))
		})
	}
	for _, f := range queries.Selectors {
		q.onQuery(f, func(keys jen.Code, _ []jen.Code) {
			body := q.block(func() {
				index, key := jen.Id(q.name("rank")), jen.Id(q.name("key"))
				names := make([]string, len(f.Results))
				names[0] = "got"
				check := q.block(func() { q.agreeOn(f, q.bind(q.invoke(q.self, f, index), names...)[0], key) })
				q.emit(jen.For(jen.List(index, key).Op(":=").Range().Add(keys)).Block(check...))
			})
			q.emit(body...)
		})
	}
}

// callSearch returns the key that search finds, and the condition that it found one, which is nil if it does not say.
func (q *orderedTest) callSearch(search infer.Search, args ...jen.Code) (key, found jen.Code) {
	names := make([]string, len(search.Results))
	last := len(names) - 1
	names[0] = "got"
	if search.ReportsAbsence && search.NodeKey == nil {
		names[last] = statusName(search.Target)
	}
	results := q.bind(q.invoke(q.self, search.Target, args...), names...)
	switch {
	case search.NodeKey != nil:
		return readGetter(results[0], *search.NodeKey), q.let("ok", op(results[0], "!=", jen.Nil()))
	case !search.ReportsAbsence:
		return results[0], nil
	case search.ReturnsError():
		return results[0], q.let("ok", op(results[last], "==", jen.Nil()))
	}
	return results[0], results[last]
}

// checkExtreme checks a method such as Min or PopMax.
func (q *orderedTest) checkExtreme(search infer.Search, keys jen.Code) {
	isEmpty := op(q.length(keys), "==", jen.Lit(0))
	if !search.ReportsAbsence {
		q.leaveIf(isEmpty)
	}
	key, found := q.callSearch(search)
	if found != nil {
		q.agreeOn(search.Target, found, op(q.length(keys), ">", jen.Lit(0)))
		q.leaveIf(jen.Op("!").Add(found))
	}
	last := op(q.length(keys), "-", jen.Lit(1))
	index, rest := jen.Lit(0), jen.Index(jen.Lit(1), jen.Empty())
	if search.Relation == token.LEQ {
		index, rest = last, jen.Index(jen.Empty(), last)
	}
	q.agreeOn(search.Target, key, jen.Add(keys).Index(index))
	if search.Removes {
		q.do("Agree", jen.Lit("keys after "+search.Object.Name()), jen.Add(q.sortedKeys).Call(), jen.Add(keys).Add(rest))
	}
}

// checkNearest checks a method such as Floor or Next on one argument.
func (q *orderedTest) checkNearest(search infer.Search, keys, probe jen.Code) {
	nearest := q.bind(q.env.Prop("Nearest").Call(keys, jen.Lit(search.Relation.String()), probe), "want", "exists")
	want, exists := nearest[0], nearest[1]
	if !search.ReportsAbsence && search.NodeKey == nil {
		q.emit(jen.If(jen.Op("!").Add(exists)).Block(jen.Continue()))
	}
	key, found := q.callSearch(search, probe)
	if search.MayInclude {
		isProbe := op(op(key, "==", probe), "&&", jen.Qual("slices", "Contains").Call(keys, probe))
		if found != nil {
			isProbe = op(found, "&&", isProbe)
		}
		q.emit(jen.If(isProbe).Block(jen.Continue()))
	}
	call := search.Object.Name() + "(%#v)"
	isWrong := op(key, "!=", want)
	if found != nil {
		q.when(op(found, "!=", exists), func() { q.do("Fatalf", jen.Lit(call+" found a key: got %t, want %t"), probe, found, exists) })
		isWrong = op(found, "&&", isWrong)
	}
	q.when(isWrong, func() { q.do("Fatalf", jen.Lit(call+": got %#v, want %#v"), probe, key, want) })
}

// matchPrefix returns the condition that key has prefix. If f compares runes, it first leaves for a prefix that any invalid byte would match.
func (q *orderedTest) matchPrefix(f *Target, key, prefix jen.Code) jen.Code {
	text := types.Typ[types.String]
	prefix = q.convert(prefix, q.key, text)
	if q.rules.DecodesRunes(f) {
		q.leaveIf(jen.Qual("strings", "ContainsRune").Call(prefix, jen.Qual("unicode/utf8", "RuneError")))
	}
	return jen.Qual("strings", "HasPrefix").Call(q.convert(key, q.key, text), prefix)
}

// negatedRelations gives the condition that a key is outside a bound.
var negatedRelations = map[token.Token]string{token.LSS: ">=", token.LEQ: ">", token.GEQ: "<", token.GTR: "<="}

// checkRange checks a method such as AscendRange or WalkPrefix.
func (q *orderedTest) checkRange(r infer.KeyRange, keys jen.Code, args []jen.Code) {
	key := jen.Id(q.name("key"))
	deleteWhere := func(list jen.Code, conditions []jen.Code) jen.Code {
		condition := jen.Add(conditions[0])
		for _, other := range conditions[1:] {
			condition.Op("||").Add(other)
		}
		return jen.Qual("slices", "DeleteFunc").Call(list, jen.Func().Params(jen.Add(key).Add(q.env.Type(q.key))).Bool().Values(jen.Return(condition)))
	}
	var outside, undecided []jen.Code
	if len(r.Bounds) == 0 {
		outside = append(outside, jen.Op("!").Add(q.matchPrefix(r.Target, key, args[0])))
	}
	for i, bound := range r.Bounds {
		outside = append(outside, op(key, negatedRelations[bound.Relation], args[i]))
		if bound.MayInclude {
			undecided = append(undecided, op(key, "==", args[i]))
		}
		if r.HasOpenBounds && gotype.IsString(q.key) {
			q.leaveIf(op(args[i], "==", jen.Lit("")))
		} else if r.HasOpenBounds {
			q.leaveIf(op(args[i], "<", jen.Lit(1)))
		}
	}
	if len(r.Bounds) == 2 { // an inverted range may be empty, swapped or an error
		q.leaveIf(op(args[0], negatedRelations[r.Bounds[1].Relation][:1], args[1]))
	}
	got := q.listColumn(q.self, r.Listing, r.KeyColumn, args...)
	if len(undecided) > 0 {
		got = deleteWhere(jen.Qual("slices", "Clone").Call(got), undecided)
	}
	want := q.let("want", deleteWhere(keys, outside))
	if r.Sorted {
		q.agreeOn(r.Target, got, q.orderLike(r.Listing, want))
	} else {
		q.do("AgreeUnordered", jen.Lit(r.Object.Name()), got, want)
	}
}
