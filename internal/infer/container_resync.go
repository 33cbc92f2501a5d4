package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var resyncRule = &Rule{"resynchronized-model", "a method changes the contents in a way that the model cannot follow, so the model is rebuilt from a listing"}

// contentVerbs start the names of methods that edit the contents, as opposed to a limit or a mode that the model knows nothing of.
var contentVerbs = []string{
	"add", "append", "insert", "push", "prepend", "extend", "fill", "merge", "load", "replace", "update", "splice", "copy",
	"remove", "delete", "pop", "take", "drop", "discard", "clear", "trim", "truncate", "filter", "retain", "next", "skip", "read", "write",
	"sort", "swap", "shuffle", "move", "rotate", "reverse", "shift", "flip", "toggle", "union", "intersect", "in", "get",
}

// followOtherMethods finds the listing of the contents, the ordered queries, and what the model can do about the remaining mutators.
func (x *containerSearch) followOtherMethods() {
	observers := x.searchObservers(x.Machine, "container", &x.Container)
	if listing := observers.KeyListing(); listing != nil && (listing.Cursor == nil || listing.Cursor.Release == "") && x.listsModel(listing) {
		x.Contents = listing
	}
	x.TrustsConstructor = observers.TrustsConstructor
	isExact := x.Keyed != nil && x.Keyed.Exact
	if isExact && !x.Keyed.IsPartial && observers.KeyListing() == nil {
		if queries := observers.Ordered; queries != nil {
			queries.Searches = slices.DeleteFunc(queries.Searches, func(search Search) bool { return search.Removes })
			if len(queries.ListMethods()) > 0 {
				x.Keyed.Ordered = queries
			}
		}
		x.Evidence = append(x.Evidence, observers.Observers.Evidence...)
	}
	var followed []*Target
	if isExact && x.Keyed.Value == nil && !gotype.IsBytes(x.Keyed.Key) {
		x.Keyed.SetMethods = x.findSetMethods()
		for _, method := range x.Keyed.SetMethods {
			followed = append(followed, method.Target)
		}
	}
	if len(followed) > 0 {
		x.cite(setOperationRule.Explainf(x.Machine.Object.Pos(), "the model follows %s", joinNames(followed)))
	}
	if isExact {
		followed = append(followed, x.followRangeUpdates()...)
	}
	if x.Contents == nil && (x.Bytes == nil || x.Bytes.Bytes == nil) {
		return
	}
	followed = append(followed, x.listModeledMethods()...)
	for _, f := range x.candidates {
		_, isSkipped := f.Contract.Skips["crash"]
		editsContents := startsWithWord(f.Object.Name(), contentVerbs...) && x.mutatesReceiver(f) && !x.trustsArguments(f)
		// A hook would keep the machine from using a result as a handle, or from running it.
		hasPlainResults := !gotype.AnyContains(f.Results, gotype.AnyOf(isSignature, boundaries.Is[*types.Chan]))
		hasUntrustedOperand := x.TrustsConstructor && slices.ContainsFunc(f.Params(), func(v *types.Var) bool { return x.isSameCollection(v.Type()) })
		if editsContents && hasPlainResults && !hasUntrustedOperand && !isSkipped && !slices.Contains(followed, f) {
			x.Resynchronized = append(x.Resynchronized, f)
		}
	}
	if len(x.Resynchronized) > 0 {
		x.cite(resyncRule.Explainf(x.Machine.Object.Pos(), "the model is rebuilt after %s", joinNames(x.Resynchronized)))
	}
}

// listsModel reports whether listing shows exactly what the model holds, and for a sequence in its order.
func (x *containerSearch) listsModel(listing *Listing) bool {
	if x.Keyed != nil {
		return x.Keyed.Exact && !x.Keyed.IsPartial
	}
	return x.Sequence != nil && followsSequence(x.Sequence, listing)
}

// followsSequence reports whether listing goes from the front to the back. A stack may be listed from either end.
func followsSequence(sequence *SequenceModel, listing *Listing) bool {
	return sequence.Kind != Unordered && sequence.Kind != Stack &&
		!listing.Backward && !listing.Unordered && !backwardTopic.matches(listing.Doc) && !hasWord(listing.Object.Name(), "sorted")
}

// listModeledMethods returns the mutators that the basic model follows.
func (x *containerSearch) listModeledMethods() []*Target {
	methods := slices.Concat(x.Clears, x.Neutral)
	switch {
	case x.Bytes != nil:
		methods = append(slices.Concat(methods, x.Bytes.Writes, x.Bytes.Discards), x.Bytes.Peek, x.Bytes.Read, x.Bytes.WriteByte, x.Bytes.ReadByte)
	case x.Sequence != nil:
		for _, a := range slices.Concat(x.Sequence.Adds, x.Sequence.Removes, x.Sequence.Peeks) {
			methods = append(methods, a.Target)
		}
		for _, method := range x.Sequence.ListMethods {
			methods = append(methods, method.Target)
		}
	default:
		methods = slices.Concat(methods, x.Keyed.Gets, x.Keyed.MembershipTests)
		for _, insert := range x.Keyed.Inserts {
			methods = append(methods, insert.Target)
		}
		for _, deletion := range x.Keyed.Deletes {
			methods = append(methods, deletion.Target)
		}
	}
	return methods
}
