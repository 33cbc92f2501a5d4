package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/internal/gotype"
)

var positionalRule = &Rule{"positional-list", "a list or a queue has methods that take the index of an element"}

var (
	oneBasedTopic      = newTopic(`(?:1|one)[- ](?:based|indexed)|(?:start|count|number)\w* (?:at|from) (?:1|one)\b`)
	otherIndexTopic    = newTopic(`absolute|sequence number|handle|returned by|(?:0|zero) (?:is|being) the (?:newest|most recent|last|top|back)|from the (?:back|end|top|newest)`)
	displacingTopic    = newTopic(`(?:not|n't) (?:preserv|keep|maintain)|unordered|swap\w* (?:\w+ ){0,3}last|last element into|hole|tombstone|inserts? (?:\w+ ){0,3}after`)
	insertAtEndTopic   = newTopic(`append|equal to|len\(\)|push ?back|at the end`)
	frontAdditionTopic = newTopic(`(?:to|at) the (?:front|head|beginning|start)`)
	leftRotationTopic  = newTopic(`front[- ]to[- ]back|to the left|leftward|from the front to the back`)
	rightRotationTopic = newTopic(`back[- ]to[- ]front|to the right|rightward|from the back to the front`)
)

// A ListOperation is what a method does to a slice.
type ListOperation int

// The operations on a slice. The parameters are in parentheses.
const (
	GetAt       ListOperation = iota // (index)
	SetAt                            // (index, element)
	InsertAt                         // (index, element) or (index, elements...)
	RemoveAt                         // (index)
	SwapAt                           // (index, index)
	Reverse                          // ()
	RotateLeft                       // (count)
	RotateRight                      // (count)
	AppendAll                        // (slice)
)

// A ListMethod is a method of a sequence whose name and signature give its operation.
type ListMethod struct {
	*Target
	Operation ListOperation
	// AcceptsLength is set if an index equal to the length is documented to be valid, or the only way to a first element.
	AcceptsLength bool
}

func isIndexName(name string) bool {
	return isOneOf(name, "i", "j", "at", "n", "pos") || hasWord(name, "index", "idx", "position", "offset")
}

// isPositional reports whether the first parameter of f is the index of an element.
func (x *containerSearch) isPositional(f *Target) bool {
	params := f.Object.Signature().Params()
	if params.Len() == 0 || !types.Identical(params.At(0).Type(), gotype.Int) {
		return false
	}
	return hasWord(f.Object.Name(), "at") || isIndexName(params.At(0).Name()) && params.At(0).Name() != "n"
}

// followListMethods sets ListMethods.
func (q *sequenceSearch) followListMethods() {
	q.ListMethods = q.findListMethods()
	var methods []*Target
	for _, method := range q.ListMethods {
		methods = append(methods, method.Target)
	}
	if len(methods) > 0 {
		q.cite(positionalRule.Explainf(q.Machine.Object.Pos(), "%s act as on a slice", joinNames(methods)))
	}
}

// findListMethods returns the methods that work on the sequence as on a slice.
func (q *sequenceSearch) findListMethods() (methods []ListMethod) {
	// An add that returns an integer may hand out the offsets that the other methods take.
	returnsHandle := slices.ContainsFunc(q.Adds, func(a Access) bool { return len(a.Outputs()) > 0 && gotype.IsInteger(a.Results[0].Type()) })
	for _, f := range q.candidates {
		operation, ok := q.parseListOperation(f)
		isIndexed := operation <= SwapAt
		if !ok || displacingTopic.matches(f.Doc) || isIndexed && (returnsHandle || oneBasedTopic.matches(q.doc, f.Doc) || otherIndexTopic.matches(q.doc, f.Doc)) {
			continue
		}
		methods = append(methods, ListMethod{f, operation, insertAtEndTopic.matches(f.Doc) || len(q.Adds) == 0})
	}
	return methods
}

func (q *sequenceSearch) parseListOperation(f *Target) (operation ListOperation, ok bool) {
	name, params := nameToProse(f.Object.Name()), f.Params()
	isElement := func(t types.Type) bool { return types.Identical(t, q.Elem) }
	isIndexed := func(paramCount int) bool { return len(params) == paramCount && q.isPositional(f) }
	if !q.mutatesReceiver(f) {
		return GetAt, isOneOf(name, "get", "at", "get at", "index", "peek at") && isIndexed(1) && len(f.Outputs()) == 1 && isElement(f.Results[0].Type())
	}
	// A lone bool may mean many things, but an error can only mean that nothing has changed.
	reportsOnlyErrors := len(f.Results) == 0 || f.ReturnsOnly(gotype.IsStatus) && f.ReturnsError()
	takesCount := len(params) == 1 && types.Identical(params[0].Type(), gotype.Int) && len(f.Results) == 0
	switch name {
	case "set", "set at", "replace", "replace at":
		return SetAt, isIndexed(2) && isElement(params[1].Type())
	case "insert", "insert at":
		takesElements := isIndexed(2) && (isElement(params[1].Type()) || f.IsVariadic() && isSliceOf(params[1].Type(), q.Elem))
		return InsertAt, takesElements && (reportsOnlyErrors || f.ReturnsOnly(gotype.IsBool)) && !q.isBounded()
	case "remove", "remove at", "delete", "delete at":
		return RemoveAt, isIndexed(1)
	case "swap":
		return SwapAt, isIndexed(2) && types.Identical(params[1].Type(), gotype.Int)
	case "reverse":
		return Reverse, len(params) == 0 && len(f.Results) == 0
	case "rotate left":
		return RotateLeft, takesCount
	case "rotate right":
		return RotateRight, takesCount
	case "rotate":
		// The direction for a positive count is described first.
		summary := splitSentences(f.Doc + "\n\n.")[0]
		if leftRotationTopic.matches(summary) {
			return RotateLeft, takesCount && !rightRotationTopic.matches(summary)
		}
		return RotateRight, takesCount && rightRotationTopic.matches(summary)
	case "add all", "append all", "append slice", "push all", "enqueue all", "extend", "push back slice":
		return AppendAll, len(params) == 1 && isSliceOf(params[0].Type(), q.Elem) && len(f.Results) == 0 && !q.isBounded() && !frontAdditionTopic.matches(f.Doc)
	}
	return 0, false
}

// isBounded reports whether the sequence may have no room for an element.
func (q *sequenceSearch) isBounded() bool {
	return q.Overwrites || slices.ContainsFunc(q.Adds, func(a Access) bool { return a.ReportsRejection() || q.dropsSilentlyWhenFull(a) })
}

// isPositionalList reports whether the sequence reads by index, and either is named as a list and appends, or inserts by index.
func (q *sequenceSearch) isPositionalList() bool {
	methods := q.findListMethods()
	supports := func(operation ListOperation) bool {
		return slices.ContainsFunc(methods, func(m ListMethod) bool { return m.Operation == operation })
	}
	isNamed := hasWord(q.Machine.Object.Name(), "list", "vector", "vec", "array", "slice", "sequence", "seq", "playlist")
	grows := isNamed && slices.ContainsFunc(q.Adds, Access.appends) || len(q.Adds) == 0 && supports(InsertAt)
	return grows && supports(GetAt) && q.Size != nil
}

// appends reports whether a adds at the end of a list.
func (a Access) appends() bool {
	return a.End == Back || a.End == unknownEnd && isOneOf(a.verb, "add", "append") && !frontAdditionTopic.matches(a.Doc)
}

// resolveListEnds keeps the methods of a positional list whose end is known.
func (q *sequenceSearch) resolveListEnds() SequenceKind {
	for i, a := range q.Adds {
		if a.appends() {
			q.Adds[i].End = Back
		}
	}
	hasNoEnd := func(a Access) bool { return a.End == unknownEnd }
	q.Adds = slices.DeleteFunc(q.Adds, hasNoEnd)
	q.Removes = slices.DeleteFunc(q.Removes, hasNoEnd)
	q.Peeks = slices.DeleteFunc(q.Peeks, hasNoEnd)
	return List
}
