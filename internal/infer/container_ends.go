package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// An End is where a method of a sequence works.
type End int

// The ends of a sequence.
const (
	unknownEnd End = iota
	Front
	Back
)

// An Access is a method that adds, removes or shows the element at one end.
type Access struct {
	*Target
	End  End
	verb string
	// IsChannel is set if it returns a channel, from which the element is to be received.
	IsChannel bool
	// NeedsElement is set if it may wait or panic on an empty sequence.
	NeedsElement bool
	// NeedsRoom is set if it may wait, panic or drop an element on a full sequence.
	NeedsRoom bool
	// RejectsOnlyWhenFull is set if no property of the element can make it fail.
	RejectsOnlyWhenFull bool
}

// parseAccess splits a name such as TryPushBack.
func parseAccess(f *Target) (a Access, ok bool) {
	a.Target = f
	for _, w := range splitWords(f.Object.Name()) {
		switch {
		case isOneOf(w, "front", "first", "left", "head", "oldest") && a.End == unknownEnd:
			a.End = Front
		case isOneOf(w, "back", "last", "right", "tail", "newest") && a.End == unknownEnd:
			a.End = Back
		case w != "try":
			a.verb += w
		}
	}
	switch a.verb {
	case "prepend", "unshift", "shift":
		a.End = Front
	case "":
		// Head and Tail mean opposite things in different rings.
		return a, !hasWord(f.Object.Name(), "head", "tail", "left", "right")
	}
	return a, true
}

// isNamedAdd reports whether a takes one element, and is named as if it added it.
func (a Access) isNamedAdd() bool {
	t := elementType(a.Target)
	if t != nil && a.verb == "write" {
		return !boundaries.IsText(t) // that is an io.Writer
	}
	return t != nil && isOneOf(a.verb, "push", "enqueue", "enq", "add", "append", "put", "offer", "insert", "prepend", "unshift")
}

// isNamedRemove reports whether a is named or documented as if it removed an element.
func (a Access) isNamedRemove() bool {
	if isOneOf(a.verb, "get", "next", "read") {
		return consumptionTopic.matchesAffirmed(a.Doc)
	}
	return isOneOf(a.verb, "pop", "dequeue", "deq", "poll", "take", "remove", "pull", "shift")
}

// findAccesses sorts the methods, and reports whether some add, and some remove or read by index.
func (q *sequenceSearch) findAccesses() bool {
	var all []Access
	for _, f := range q.candidates {
		if a, ok := parseAccess(f); ok {
			all = append(all, a)
		}
	}
	for _, a := range all {
		if t := elementType(a.Target); a.isNamedAdd() && q.mutatesReceiver(a.Target) && (q.Elem == nil || types.Identical(q.Elem, t)) {
			q.Elem = t
			q.Adds = append(q.Adds, a)
		}
	}
	if inserts := q.findMethods(func(f *Target) bool { return len(f.Params()) == 2 && q.isPositional(f) && !f.IsVariadic() }, "insert", "insert at"); q.Elem == nil && len(inserts) > 0 {
		q.Elem = inserts[0].Params()[1].Type()
		return !boundaries.HoldsLock(q.Elem) && q.isPositionalList()
	}
	if q.Elem == nil || boundaries.HoldsLock(q.Elem) {
		return false
	}
	for _, a := range all {
		outputs := a.Outputs()
		gives := len(outputs) == 1 && types.Identical(outputs[0].Type(), q.Elem)
		drops := len(outputs) == 0 && isOneOf(a.verb, "pop", "dequeue")
		switch {
		case len(a.Params()) > 0:
		case (gives || drops) && a.isNamedRemove() && q.mutatesReceiver(a.Target):
			q.Removes = append(q.Removes, a)
		case gives && isOneOf(a.verb, "peek", "top", ""):
			q.Peeks = append(q.Peeks, a)
		}
	}
	q.findChannelRead()
	return len(q.Removes) > 0 || q.isPositionalList()
}

// resolveEnds gives each method its end, and drops those for which that is unknown.
func (q *sequenceSearch) resolveEnds() (kind SequenceKind) {
	hasEnd := func(list []Access, e End) bool {
		return slices.ContainsFunc(list, func(a Access) bool { return a.End == e })
	}
	hasVerb := func(list []Access, verbs ...string) bool {
		return slices.ContainsFunc(list, func(a Access) bool { return a.End == unknownEnd && isOneOf(a.verb, verbs...) })
	}
	name := q.Machine.Object.Name()
	queue := fifoTopic.matches(q.doc) || hasWord(name, "queue", "fifo") || hasVerb(q.Removes, "dequeue") || oldestTopic.matches(q.Removes[0].Doc)
	stack := lifoTopic.matches(q.doc) || hasWord(name, "stack", "lifo") || newestTopic.matches(q.Removes[0].Doc)
	if fifoTopic.matches(q.doc) != lifoTopic.matches(q.doc) {
		queue, stack = fifoTopic.matches(q.doc), lifoTopic.matches(q.doc)
	}
	// other is the end that is left for Push beside PushFront.
	other := func(list []Access) End {
		switch {
		case hasEnd(list, Front) && !hasEnd(list, Back):
			return Back
		case hasEnd(list, Back) && !hasEnd(list, Front):
			return Front
		}
		return unknownEnd
	}
	var add, remove, peek End
	switch twoEnded := hasEnd(q.Adds, Front) || hasEnd(q.Removes, Back); {
	case stack && !queue && hasEnd(q.Adds, unknownEnd) && hasEnd(q.Removes, unknownEnd) && !hasEnd(q.Adds, Front) && !hasEnd(q.Removes, Front):
		kind = Stack
		add, remove, peek = Back, Back, Back
		q.Peeks = slices.DeleteFunc(q.Peeks, func(a Access) bool { return a.End != unknownEnd })
	case queue && !stack && !twoEnded && !(hasVerb(q.Removes, "pop") && (hasVerb(q.Removes, "dequeue", "poll") || hasEnd(q.Removes, Front))):
		kind = Queue
		add, remove, peek = Back, Front, Front
		if hasVerb(q.Adds, "enqueue") && hasVerb(q.Adds, "push") {
			q.Adds = slices.DeleteFunc(q.Adds, func(a Access) bool { return a.verb == "push" })
		}
	default:
		kind = Deque
		add, remove = other(q.Adds), other(q.Removes)
		appends := add == unknownEnd && hasVerb(q.Adds, "append")
		pushesLast := hasVerb(q.Adds, "push") && hasVerb(q.Removes, "pop") && hasEnd(q.Removes, Front)
		if (appends || pushesLast) && !hasEnd(q.Adds, Back) {
			add = Back
		}
	}
	assignEnd := func(list []Access, e End) []Access {
		var assigned []Access
		for _, a := range list {
			if a.End == unknownEnd {
				a.End = e
			}
			if a.End != unknownEnd {
				assigned = append(assigned, a)
			}
		}
		return assigned
	}
	adds, removes := assignEnd(q.Adds, add), assignEnd(q.Removes, remove)
	if len(adds) == 0 || len(removes) == 0 {
		return Unordered
	}
	q.Adds = adds
	q.Removes = removes
	q.Peeks = assignEnd(q.Peeks, peek)
	return kind
}

var (
	consumptionTopic = newTopic(`remov|pop|dequeue|consum|take`)
	oldestTopic      = newTopic(`oldest`)
	newestTopic      = newTopic(`newest|most recent|top of the stack`)
)
