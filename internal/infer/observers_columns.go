package infer

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// This file decides which columns of a listing hold the keys and the values.

// hasIndexColumn reports whether the first of the two columns of l is a position.
func (o *observerSearch) hasIndexColumn(l *Listing) bool {
	if l.Cursor != nil || !types.Identical(l.declared[0].Type(), gotype.Int) {
		return false
	}
	isMap := o.model != nil && o.model.Keyed != nil && o.model.Keyed.Value != nil || o.hasListing("keys") || hasWord(o.Machine.Object.Name(), "map")
	return isIndexName(l.declared[0].Name()) || !isMap && !isOneOf(l.declared[0].Name(), "k", "key", "id")
}

// assignColumns says which columns of l hold the keys and the values, as far as l alone shows.
func (o *observerSearch) assignColumns(l *Listing, isMap bool) {
	l.KeyColumn, l.ValueColumn = -1, -1
	name := l.Object.Name()
	if l.Cursor != nil {
		name = l.Cursor.Getters[0].Name
	}
	switch {
	case len(l.Columns) == 2 && o.hasIndexColumn(l):
		if !isMap {
			l.KeyColumn = 1
		}
	case len(l.Columns) == 2:
		l.KeyColumn, l.ValueColumn = 0, 1
	case !isMap || hasWord(name, "keys", "key"):
		l.KeyColumn = 0
	case hasWord(name, "values", "value"):
		l.ValueColumn = 0
	}
}

// adoptColumnTypes takes Key and Value from l if they are unknown, and drops the columns of l that have other types.
func (o *observerSearch) adoptColumnTypes(l *Listing) {
	if o.Key == nil {
		o.Key = o.findKeyType()
	}
	if l.KeyColumn >= 0 && !types.Identical(l.Columns[l.KeyColumn], o.Key) {
		l.KeyColumn = -1
	}
	if l.KeyColumn >= 0 && l.Cursor == nil {
		o.declaredKey = cmp.Or(o.declaredKey, identifyDeclared(l.declared[l.KeyColumn].Type()))
	}
	if l.ValueColumn >= 0 {
		o.Value = cmp.Or(o.Value, l.Columns[l.ValueColumn])
		if !types.Identical(l.Columns[l.ValueColumn], o.Value) || !isSortable(o.Value) {
			l.ValueColumn = -1
		}
	}
}

// findKeyType returns the type of the model's keys, or else that of a listing, preferably one that returns a slice.
func (o *observerSearch) findKeyType() types.Type {
	switch {
	case o.model != nil && o.model.Keyed != nil:
		return o.model.Keyed.Key
	case o.model != nil && o.model.Sequence != nil:
		return o.model.Sequence.Elem
	}
	var key types.Type
	for _, l := range slices.Backward(o.Listings) {
		if l.KeyColumn >= 0 && isSortable(l.Columns[l.KeyColumn]) && (key == nil || l.Form == SliceForm || isSliceOf(key, l.Columns[l.KeyColumn])) {
			key = l.Columns[l.KeyColumn]
		}
	}
	return key
}

func isSliceOf(t, elem types.Type) bool { return types.Identical(t, types.NewSlice(elem)) }

// isSortable reports whether two lists of t can be compared by sorting them.
func isSortable(t types.Type) bool {
	return !gotype.Contains(t, gotype.AnyOf(boundaries.Is[*types.Map], boundaries.Is[*types.Chan], isSignature))
}
