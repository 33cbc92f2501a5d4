package infer

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	sequenceRule   = &Rule{"sequence-model", "a type adds and removes elements at ends that its name, its documentation or its methods' names give"}
	unorderedRule  = &Rule{"unordered-sequence", "a type adds and removes elements in an unknown order, or may drop some, so only counts are checked"}
	overwriteRule  = &Rule{"overwriting-sequence", "a full sequence is documented to drop its oldest element"}
	packedRule     = &Rule{"packed-sequence", "a sequence packs its elements into an array of bytes, so a second test checks only that none is lost"}
	transformsRule = &Rule{"transforming-sequence", "a sequence changes, merges or delays its elements, or is meant for container/heap"}
)

var (
	fifoTopic       = newTopic(`fifo|first[- ]in,? ?first[- ]out`)
	lifoTopic       = newTopic(`lifo|last[- ]in,? ?first[- ]out`)
	reorderingTopic = newTopic(`priorit|heap|sorted|smallest|largest|lowest|highest|random(?:ly| order| element| item)|` +
		`shuffl|fair|weighted|round[- ]robin|monoton|pq\b`)
	droppingTopic = newTopic(`overwrit|evict|drop|discard|dedup|unique|duplicate|distinct|already|at most once|` +
		`ignor|sliding window|lossy|sampling|(?:ordered|is a) set\b`)
	overwriteTopic = newTopic(`(?:overwrit|evict|drop|discard|replac)[^.]*oldest|oldest[^.]*(?:overwrit|evict|drop|discard|replac)`)
	transformTopic = newTopic(`coalesc|merg(?:es|ed|ing)|combin(?:es|ed|ing)|delay queue|expir|ttl|acknowledg`)
)

var (
	priorityTopic         = newTopic(`priorit`)
	priorityPackageTopic  = newTopic(`priority`)
	sideEffectResultTopic = newTopic(`(?:whether|true if)[^.,]*(?:overw|evict|grew|grow|resiz|empty|now full|dropped|replac)`)
	byteUnitTopic         = newTopic(`bytes`)
	boundedTopic          = newTopic(`bounded|fixed|at most|limit|maximum`)
)

// A SequenceModel describes a queue, a stack or a deque.
type SequenceModel struct {
	Kind                 SequenceKind
	Elem                 types.Type
	Adds, Removes, Peeks []Access
	// ListMethods work on the elements as on a slice, whose first element is at the front.
	ListMethods []ListMethod
	// Packed is set if elements of any length share one array of bytes.
	Packed bool
	// Overwrites is set if a full sequence drops its oldest element.
	Overwrites bool
	// For an Unordered sequence, Lossless is set if it keeps every element, and Countable if elements can be map keys.
	Lossless, Countable bool
}

// A SequenceKind says in which order elements leave a sequence.
type SequenceKind int

// The kinds of sequence.
const (
	Unordered SequenceKind = iota
	Queue
	Stack
	Deque
	List
)

type sequenceSearch struct {
	*containerSearch
	*SequenceModel
}

// matchSequence reports whether the machine resembles a queue, a stack or a deque.
func (x *containerSearch) matchSequence() bool {
	q := &sequenceSearch{x, &SequenceModel{}}
	if !q.findAccesses() {
		return false
	}
	x.Sequence = q.SequenceModel
	if x.Capacity != nil && byteUnitTopic.matches(x.Capacity.Doc) && gotype.BitSize(q.Elem) > 8 {
		x.Capacity = nil // it is no number of elements
	}
	docs := []string{x.doc}
	var funcs []*boundaries.Func
	for _, a := range slices.Concat(q.Adds, q.Removes) {
		docs = append(docs, strings.ReplaceAll(a.Doc, a.Object.Name(), ""))
		funcs = append(funcs, a.Func)
	}
	for _, method := range q.findListMethods() {
		if len(q.Adds) == 0 && method.Operation == InsertAt {
			docs, funcs = append(docs, method.Doc), append(funcs, method.Func)
		}
	}
	src := x.reachableFrom(funcs...)
	if reason := q.findTransformation(src, docs); reason != "" {
		x.reject(transformsRule.Explainf(x.Machine.Object.Pos(), "%s", reason))
		return true
	}
	q.chooseModel(src, docs)
	for _, accesses := range [][]Access{q.Adds, q.Removes, q.Peeks} {
		for i := range accesses {
			q.describeAccess(&accesses[i])
		}
	}
	if q.Kind != Unordered && q.Kind != Stack {
		q.followListMethods()
	}
	q.detectPacking()
	return true
}

// findTransformation says why the elements that leave may not be those that were added, or returns "".
func (q *sequenceSearch) findTransformation(src funcSet, docs []string) string {
	m := q.Machine
	mayHave := func(name string) bool {
		return gotype.HasMethod(m.Type, name) || q.env.HidesMethod(m.File, m.Type, name)
	}
	switch keyword := transformTopic.findAffirmed(docs...); {
	case mayHave("Swap") && mayHave("Less"):
		return "with Less and Swap, Push and Pop are for container/heap to call"
	case keyword != "":
		return fmt.Sprintf("%q describes %s", keyword, q.Subject)
	case slices.ContainsFunc(q.Adds, func(a Access) bool { return q.modifiesParam(a.Target, 0) }):
		return "an element is modified when it is added"
	case q.dependsOnClock(src) || q.hasConcurrentWriter(src) && !q.awaitsGoroutine():
		return "the contents depend on the time or on a goroutine"
	}
	return ""
}

// chooseModel sets the strongest model that the evidence supports, or rejects the container.
func (q *sequenceSearch) chooseModel(src funcSet, docs []string) {
	obj := q.Machine.Object
	addDocs := []string{q.doc}
	for _, a := range q.Adds {
		// A method that reports a rejection may describe it as dropping.
		if !a.ReportsRejection() {
			addDocs = append(addDocs, a.Doc)
		}
	}
	drops := droppingTopic.matchesAffirmed(addDocs...) || q.findsDuplicates(src)
	orderIsStated := fifoTopic.matches(q.doc) || lifoTopic.matches(q.doc)
	mayReorder := reorderingTopic.matchesAffirmed(docs...) || q.comparesElements(src) || q.delegatesOrder() || q.removesAtRandom()
	keepsOrder := !priorityTopic.matchesAffirmed(q.doc) && (orderIsStated || !mayReorder)
	kind := Unordered
	if len(q.Removes) > 0 {
		kind = q.resolveEnds()
	}
	if kind == Unordered && keepsOrder && q.isPositionalList() {
		kind = q.resolveListEnds()
	}
	dropsSilently := slices.ContainsFunc(q.Adds, q.dropsSilentlyWhenFull)

	doubt := "may reorder its elements"
	switch {
	case !keepsOrder:
	case kind == Unordered:
		doubt = "does not say which element leaves first"
	default:
		addsAtFront := slices.ContainsFunc(q.Adds, func(a Access) bool { return a.End == Front })
		overwriteWords := overwriteTopic.findAffirmed(addDocs...)
		q.Overwrites = drops && q.Size != nil && overwriteWords != "" && !addsAtFront
		if q.Overwrites || !drops && (!dropsSilently || q.Capacity != nil) {
			q.Kind = kind
			if kind != List {
				q.cite(sequenceRule.Explainf(obj.Pos(), "%s adds with %s and removes with %s", obj.Name(), q.Adds[0].Object.Name(), q.Removes[0].Object.Name()))
			}
			if q.Overwrites {
				q.cite(overwriteRule.explainKeyword(obj, overwriteWords))
			}
			q.checkInitialContents()
			return
		}
		doubt = "may drop elements"
		drops = true
	}
	if len(q.Removes) == 0 {
		q.reject(unorderedRule.Explainf(obj.Pos(), "%s %s, and has no method that takes the next one", obj.Name(), doubt))
		return
	}
	if q.Size == nil {
		q.reject(unorderedRule.Explainf(obj.Pos(), "%s %s, and has no Len", obj.Name(), doubt))
		return
	}
	q.cite(unorderedRule.Explainf(obj.Pos(), "%s %s", obj.Name(), doubt))
	q.Lossless = !drops && !dropsSilently && reorderingTopic.matchesAffirmed(q.doc)
	q.Countable = isSoundKey(q.Elem)
	q.checkInitialContents()
}

// removesAtRandom reports whether more than the contents decides which element leaves. The clock does not, or there would be no model.
func (q *sequenceSearch) removesAtRandom() bool {
	if len(q.Removes) == 0 || !q.Removes[0].SideEffects.Varies {
		return false
	}
	src := q.reachableFrom(q.Removes[0].Func)
	return src.calls("rand.") || !src.calls("time.Now", "time.Since")
}

// detectPacking sets Packed.
func (q *sequenceSearch) detectPacking() {
	if len(q.Adds) == 0 {
		return
	}
	fields := q.reachableFrom(q.Adds[0].Func).fieldsUsed()
	q.Packed = q.Kind != Unordered && q.Size != nil && len(q.Removes) > 0 && len(q.Removes[0].Outputs()) == 1 && !q.Overwrites && boundaries.IsText(q.Elem) &&
		slices.ContainsFunc(fields, func(field *types.Var) bool { return gotype.IsBytes(field.Type()) }) &&
		!slices.ContainsFunc(fields, func(field *types.Var) bool { return isSliceOf(field.Type(), q.Elem) })
	if q.Packed {
		q.cite(packedRule.Explainf(q.Machine.Object.Pos(), "%s copies elements into an array of bytes", q.Adds[0].Name()))
	}
}

// describeAccess sets what a method does to a full or an empty sequence.
func (q *sequenceSearch) describeAccess(a *Access) {
	src := q.reachableFrom(a.Func)
	if len(a.Params()) == 0 {
		a.NeedsElement = a.IsChannel || src.blocks() || a.StatusIndex() < 0 && (q.MayPanic(a.Target) || !hasNode[*ast.IfStmt](src, nil))
		return
	}
	if q.Capacity == nil {
		return
	}
	panicsWhenFull := !src.calls("make", "append") && !a.ReportsRejection() && src.panics()
	a.NeedsRoom = !q.Overwrites && (q.dropsSilentlyWhenFull(*a) || src.blocks() || panicsWhenFull)
	a.RejectsOnlyWhenFull = !q.inspects(a.Target, 0)
}

// comparesElements reports whether src puts elements in an order of its own.
func (q *sequenceSearch) comparesElements(src funcSet) bool {
	var isElement func(e ast.Expr) bool
	isElement = func(e ast.Expr) bool {
		switch e := e.(type) {
		case *ast.IndexExpr:
			return true
		case *ast.SelectorExpr:
			_, nested := e.X.(*ast.SelectorExpr)
			return isElement(e.X) || nested && hasWord(e.Sel.Name, "value", "val", "key", "priority") ||
				boundaries.NameOf(q.Elem) != nil && boundaries.NameOf(src.info.TypeOf(e.X)) == boundaries.NameOf(q.Elem)
		}
		return false
	}
	return src.calls("heap.", "sort.", "slices.Sort", "slices.BinarySearch", "slices.Min", "slices.Max", "cmp.") ||
		src.hasOperation(func(x, y ast.Expr) bool { return (isElement(x) || q.isAdded(src, x)) && src.constantValue(y) == nil }, inequalities...) ||
		hasNode(src, func(call *ast.CallExpr) bool {
			callee := types.ExprString(call.Fun)
			return hasWord(callee, "less", "compare", "cmp", "comparator") || hasWord(callee, "before") && gotype.IsBool(src.info.TypeOf(call))
		})
}

// delegatesOrder reports whether the receiver leaves the order to a heap or a
// comparison, whose code may be in another package.
func (q *sequenceSearch) delegatesOrder() bool {
	return priorityPackageTopic.matches(q.pkg.Types.Name()) || gotype.Contains(q.Machine.Type, func(t types.Type) bool {
		if sig, ok := t.Underlying().(*types.Signature); ok {
			return sig.Params().Len() == 2 && sig.Results().Len() == 1
		}
		name := boundaries.NameOf(t)
		return name != nil && hasWord(name.Name(), "heap", "priority", "sorted", "tree")
	})
}

// isAdded reports whether e is the parameter of a method that adds.
func (q *sequenceSearch) isAdded(src funcSet, e ast.Expr) bool {
	return isNode[*ast.Ident](e) && slices.ContainsFunc(q.Adds, func(a Access) bool { return src.refersTo(e, boundaries.Inputs(a.Object)[1]) })
}

// findsDuplicates reports whether src looks a new element up among the others.
func (q *sequenceSearch) findsDuplicates(src funcSet) bool {
	return src.calls("slices.Contains", "slices.Index") ||
		hasNode(src, func(e *ast.IndexExpr) bool {
			return boundaries.Is[*types.Map](src.info.TypeOf(e.X)) && q.isAdded(src, ast.Unparen(e.Index))
		}) ||
		src.callsNameWith("contains", "has") ||
		src.hasOperation(func(x, y ast.Expr) bool {
			return q.isAdded(src, x) && src.constantValue(y) == nil && !src.info.Types[y].IsNil()
		}, token.EQL)
}

// ReportsRejection reports whether the last result of a says that it did not add.
func (a Access) ReportsRejection() bool {
	if !a.ReturnsOnly(gotype.IsBool) {
		return a.ReturnsError()
	}
	return !sideEffectResultTopic.matches(a.Doc) &&
		!startsWithWord(a.Results[0].Name(), "evicted", "overwritten", "overwrote", "dropped", "full", "grew", "was")
}

// dropsSilentlyWhenFull reports whether a has no room to grow into and no way to say so.
func (q *sequenceSearch) dropsSilentlyWhenFull(a Access) bool {
	src := q.reachableFrom(a.Func)
	delegates := false
	for fn := range usedObjects[*types.Func](src) {
		delegates = delegates || fn.Pkg() != nil && fn.Pkg() != q.pkg.Types && !isOneOf(fn.Pkg().Path(), "sync", "sync/atomic", "container/ring")
	}
	grows := delegates || src.calls("append", "make", "new") || hasNode[*ast.CompositeLit](src, nil) ||
		hasNode(src, func(e *ast.IndexExpr) bool { return boundaries.Is[*types.Map](src.info.TypeOf(e.X)) })
	limited := boundedTopic.matchesAffirmed(q.doc) || q.IsFull != nil || hasNode(src, func(e *ast.SelectorExpr) bool {
		return hasWord(e.Sel.Name, "limit", "max", "maxlen", "depth", "bound") && !src.assigns(e)
	})
	return !a.ReportsRejection() && !src.panics() && !src.blocks() && (!grows || limited)
}
