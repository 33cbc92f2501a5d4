package infer

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	partialListingTopic = newTopic(`only (?:the|those)|matching|that match|satisf|non-(?:nil|zero|empty)|except|up to|at most|raw|underlying|backing|internal (?:repr|stor)|` +
		`drain|consum|removes|infinite|forever|endless|words`)
	unspecifiedOrderTopic = newTopic(`(?:no (?:particular|specific|defined)|unspecified|undefined|arbitrary|random|any) order|unordered|order is not|not (?:sorted|ordered)|` +
		`order (?:\w+ ){0,3}(?:unspecified|undefined)`)
	backwardTopic = newTopic(`revers|descending|back to front|(?:newest|most recent|last|tail) (?:first|to)|from (?:the )?(?:newest|most recent|back|top)`)
)

// The words of a listing's name: one that lists, or else one that reverses, and any that change nothing.
var (
	listingWords = []string{"keys", "values", "all", "items", "elements", "entries", "members", "pairs", "slice", "array", "list", "snapshot",
		"each", "foreach", "range", "scan", "walk", "iter", "iterate", "iterator", "seq", "seq2", "ascend", "forward", "do", "visit", "oldest"}
	backwardWords       = []string{"backward", "backwards", "reverse", "reversed", "descend", "descending", "r", "rev", "newest"}
	neutralListingWords = []string{"get", "to", "as", "for", "from", "in", "order", "sorted", "set", "append", "ascending", "key", "value", "item", "map"}
)

// A ListingForm says how a method hands out elements.
type ListingForm int

// The forms of a listing.
const (
	SliceForm    ListingForm = iota // returns a slice
	AppendForm                      // appends to its argument
	IteratorForm                    // returns an iterator or a map, or takes a callback
	CursorForm
)

// A Listing is a method that produces a row for each element.
type Listing struct {
	*Target
	Form ListingForm
	// Cursor is set for CursorForm.
	Cursor  *Cursor
	Columns []types.Type
	// KeyColumn and ValueColumn are indexes of Columns, or -1.
	KeyColumn, ValueColumn int
	// Reverses is the listing whose rows this one has in the opposite order, or nil.
	Reverses *Listing
	// Backward is set if it is named for the opposite order, and Unordered if it has no order.
	Backward, Unordered bool
	// Sorted is set if the keys ascend, or descend if it is Backward.
	Sorted bool

	// declared are the Columns as the source declares them. A cursor has none.
	declared []*types.Var
}

// identifyDeclared returns text that is equal for equal types in the signatures of two methods. It tells K from V when both are int.
func identifyDeclared(t types.Type) string {
	if param, ok := t.(*types.TypeParam); ok {
		return fmt.Sprint("#", param.Index())
	}
	return t.String()
}

// parseListing describes how f produces rows, given that it has boundCount other parameters first. It returns nil if it produces none.
func parseListing(f *Target, boundCount int) *Listing {
	form, columns := findColumns(f.Params(), f.Results, boundCount)
	signature := f.Object.Signature()
	_, declared := findColumns(slices.Collect(signature.Params().Variables()), slices.Collect(signature.Results().Variables()), boundCount)
	if f.IsVariadic() || len(columns) == 0 || len(columns) > 2 || len(declared) != len(columns) {
		return nil
	}
	listing := &Listing{Target: f, Form: form, declared: declared, Backward: hasWord(f.Object.Name(), backwardWords...)}
	for _, column := range columns {
		listing.Columns = append(listing.Columns, column.Type())
	}
	return listing
}

func findColumns(params, results []*types.Var, boundCount int) (ListingForm, []*types.Var) {
	if len(params) < boundCount {
		return 0, nil
	}
	params = params[boundCount:]
	column := func(t types.Type) *types.Var { return types.NewParam(0, nil, "", t) }
	if len(params) == 1 {
		switch t := params[0].Type().Underlying().(type) {
		case *types.Signature:
			if !t.Variadic() && (t.Results().Len() == 0 || t.Results().Len() == 1 && gotype.IsStatus(t.Results().At(0).Type())) {
				return IteratorForm, slices.Collect(t.Params().Variables())
			}
		case *types.Slice:
			if len(results) == 1 && types.Identical(results[0].Type(), t) {
				return AppendForm, []*types.Var{column(t.Elem())}
			}
		}
	}
	if len(params) > 0 || len(results) != 1 {
		return 0, nil
	}
	switch t := results[0].Type().Underlying().(type) {
	case *types.Slice:
		return SliceForm, []*types.Var{column(t.Elem())}
	case *types.Map:
		return IteratorForm, []*types.Var{column(t.Key()), column(t.Elem())}
	case *types.Signature:
		if gotype.IsLazy(results[0]) {
			return findColumns(slices.Collect(t.Params().Variables()), nil, 0)
		}
	}
	return 0, nil
}

// isListingName reports whether name says that a method lists all elements.
func isListingName(name string) bool {
	isKnown := func(word string) bool {
		return slices.Contains(slices.Concat(listingWords, backwardWords, neutralListingWords), word)
	}
	words := splitWords(name)
	return !slices.ContainsFunc(words, func(word string) bool { return !isKnown(word) }) && !startsWithWord(name, "set", "map") &&
		(hasWord(name, listingWords...) || hasWord(name, backwardWords...) || isOneOf(name, "AppendTo", "ToMap"))
}

// findListings sets Listings, Key and Value.
func (o *observerSearch) findListings() {
	for _, f := range o.candidates {
		name, listing := f.Object.Name(), parseListing(f, 0)
		if listing == nil || !isListingName(name) || (listing.Form == AppendForm) != startsWithWord(name, "append") || !o.onlyReads(f) {
			continue
		}
		if !slices.ContainsFunc(listing.Columns, boundaries.HoldsLock) && o.acceptObserver(f, partialListingTopic.findAffirmed(f.Doc)) {
			o.Listings = append(o.Listings, listing)
		}
	}
	o.findCursors()
	isMap := o.model != nil && o.model.Keyed != nil && o.model.Keyed.Value != nil || slices.ContainsFunc(o.Listings, func(l *Listing) bool {
		return hasWord(l.Object.Name(), "keys") && o.hasListing("values") || len(l.Columns) == 2 && !o.hasIndexColumn(l)
	})
	// The names and the shapes that leave no doubt decide the types.
	for _, listing := range o.Listings {
		o.assignColumns(listing, isMap)
	}
	for _, listing := range o.Listings {
		o.adoptColumnTypes(listing)
	}
	// A callback that takes other things than the elements, such as batches or nodes, is no listing of them.
	o.Listings = slices.DeleteFunc(o.Listings, func(l *Listing) bool {
		isEntry := isMap && len(l.Columns) == 1 && len(gotype.Fields(l.Columns[0])) > 1 && !hasWord(l.Object.Name(), "walk", "visit")
		return l.KeyColumn < 0 && l.ValueColumn < 0 && !isEntry
	})
	rank := func(l *Listing) int {
		flags := []bool{l.Form != SliceForm, l.Form == CursorForm, l.Backward, l.KeyColumn < 0}
		rank := 0
		for bit, isSet := range flags {
			if isSet {
				rank |= 1 << bit
			}
		}
		return rank
	}
	slices.SortStableFunc(o.Listings, func(a, b *Listing) int { return cmp.Compare(rank(a), rank(b)) })
	o.pairReversals()
}

// onlyReads reports whether f leaves the elements as they are. A summary counts a function of package slices
// as a write even if it gets a copy of them, so that alone is no evidence.
func (o *observerSearch) onlyReads(f *Target) bool {
	if !o.mutatesReceiver(f) {
		return true
	}
	src := o.reachableFrom(f.Func)
	isLocal := func(e ast.Expr) bool { return isNode[*ast.Ident](e) }
	return src.calls("slices.", "sort.") && !src.usesChannels() &&
		!hasNode(src, func(s *ast.AssignStmt) bool { return !isLocal(s.Lhs[0]) }) &&
		!hasNode(src, func(s *ast.IncDecStmt) bool { return !isLocal(s.X) }) &&
		!src.callsNameWith("clear", "remove", "pop", "move") && !src.calls("delete", "maps.DeleteFunc")
}

func (o *observerSearch) hasListing(word string) bool {
	return slices.ContainsFunc(o.Listings, func(l *Listing) bool { return hasWord(l.Object.Name(), word) })
}

// pairReversals finds the forward listing of each backward one.
func (o *observerSearch) pairReversals() {
	for _, l := range o.Listings {
		src := o.reachableFrom(l.Func)
		listsMap := src.rangesOver(boundaries.Is[*types.Map]) || src.calls("maps.") || l.ReturnsOnly(boundaries.Is[*types.Map])
		l.Unordered = listsMap && !src.calls("sort.", "slices.Sort") || unspecifiedOrderTopic.matches(l.Doc)
	}
	for _, l := range o.Listings {
		if !l.Backward || l.Unordered || l.KeyColumn < 0 {
			continue
		}
		isForward := func(other *Listing) bool {
			isSameKind := other.Form == l.Form && len(other.Params()) == len(l.Params()) || len(o.Listings) == 2
			return isSameKind && !other.Backward && !other.Unordered && other.KeyColumn >= 0 &&
				hasWord(other.Object.Name(), "sorted") == hasWord(l.Object.Name(), "sorted")
		}
		if i := slices.IndexFunc(o.Listings, isForward); i >= 0 {
			l.Reverses = o.Listings[i]
		}
	}
}
