package infer

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	elementCountTopic = newTopic(`(?:number of|how many|count of) (?:[\w-]+ ){0,2}(?:items|elements|entries|keys|values|members|pairs|integers|set bits)`)
	inexactCountTopic = newTopic(`includ|exclud|may (?:be|over|count)|upper bound|stale|tombstone|distinct|unique|seen|recorded|observed|so far`)
	multiValueTopic   = newTopic(`multi ?(?:map|set|value)|(?:multiple|several|many) values|bag\b|occurrence|multiplicit|histogram|sparse (?:vector|array|matrix)|` +
		`bloom|probabil|sketch|disjoint|union[- ]find|interval|range set|ranges|matrix|graph\b|reservoir`)
	softCapacityTopic   = newTopic(`soft|advis|hint|initial|exceed|bucket|slot|remain|availab|free|left|more|weight|cost|byte|shard|per\b`)
	remainingCountTopic = newTopic(`remain|unread|left\b|pending|available|unconsumed`)
)

// findCounts keeps those of Len, Cap and IsEmpty that are about the listed elements.
func (o *observerSearch) findCounts() {
	counts := &o.Container
	if o.model != nil {
		counts = o.model
	}
	if o.model == nil && bitTopic.matches(nameToProse(o.Machine.Object.Name())) {
		counts.Size = o.findGetter(gotype.IsInteger, "Count", "Cardinality")
	}
	size := counts.Size
	if size == nil || !o.acceptObserver(size, inexactCountTopic.findAffirmed(size.Doc)) || o.readsExportedCount(size) {
		return
	}
	if reason := o.findOtherUnit(size); reason != "" {
		o.Observers.cite(divergentObserverRule.Explainf(size.Object.Pos(), "%s is not compared, since %s", size.Name(), reason))
		return
	}
	countsElements := o.model != nil || elementCountTopic.matches(size.Doc) || isOneOf(size.Object.Name(), "Len", "Cardinality") || o.returnsLength(size)
	if !countsElements {
		return
	}
	o.Observers.Size = size
	if f := counts.IsEmpty; f != nil && !o.mutatesReceiver(f) && o.acceptObserver(f, "") {
		o.Observers.IsEmpty = f
	}
	if f := counts.Capacity; f != nil && !o.readsExportedCount(f) && o.acceptObserver(f, softCapacityTopic.findAffirmed(f.Doc)) {
		o.Observers.Capacity = f
	}
}

// returnsLength reports whether f does nothing but return the length of something.
func (o *observerSearch) returnsLength(f *Target) bool {
	src := o.bodyOf(f.Func)
	return hasNode(src, func(s *ast.ReturnStmt) bool {
		if len(s.Results) != 1 {
			return false
		}
		call, isCall := s.Results[0].(*ast.CallExpr)
		return isCall && hasWord(src.calleeName(call), "len")
	})
}

// readsExportedCount reports whether f returns an integer field that a test may set at will.
func (o *observerSearch) readsExportedCount(f *Target) bool {
	return slices.ContainsFunc(gotype.Fields(o.Machine.Type), func(field *types.Var) bool {
		return field.Exported() && gotype.IsInteger(field.Type()) && o.reachableFrom(f.Func).usesField(field)
	})
}

// findOtherUnit says why size may count other things than the listings show, or returns "".
func (o *observerSearch) findOtherUnit(size *Target) string {
	if o.model != nil || len(o.Listings) == 0 {
		return ""
	}
	reference, src := o.Listings[0], o.reachableFrom(size.Func)
	measuresText := hasNode(src, func(call *ast.CallExpr) bool {
		return src.calleeName(call) == "len" && boundaries.IsText(src.info.TypeOf(call.Args[0]))
	})
	holdsLists := slices.ContainsFunc(gotype.Fields(o.Machine.Type), func(field *types.Var) bool {
		m, isMap := field.Type().Underlying().(*types.Map)
		return isMap && isStorage(m.Elem()) && !gotype.IsBytes(m.Elem())
	})
	switch keyword := multiValueTopic.findAffirmed(o.doc); {
	case keyword != "":
		return "the type is described as " + keyword
	case remainingCountTopic.matches(size.Doc) && !remainingCountTopic.matches(reference.Doc):
		return "it counts only what remains"
	case measuresText && !elementCountTopic.matches(size.Doc):
		return "it measures text"
	case o.returnsLength(size):
		return ""
	case holdsLists:
		return "a key has several values"
	case o.returnsStorage(reference.Target):
		return reference.Name() + " returns all of the storage"
	}
	return ""
}

// returnsStorage reports whether f returns a field, or the whole of an array.
func (o *observerSearch) returnsStorage(f *Target) bool {
	return hasNode(o.bodyOf(f.Func), func(s *ast.ReturnStmt) bool {
		if len(s.Results) != 1 {
			return false
		}
		slice, isSlice := s.Results[0].(*ast.SliceExpr)
		return isSlice && slice.Low == nil && slice.High == nil || isNode[*ast.SelectorExpr](s.Results[0])
	})
}
