package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// A CursorStyle is the loop that moves a cursor over all elements.
type CursorStyle int

// The styles of cursor.
const (
	MoveStyle    CursorStyle = iota // for ok := it.First(); ok; ok = it.Next()
	ValidStyle                      // for it.First(); it.Valid(); it.Next()
	ScannerStyle                    // for it.Next()
	HasNextStyle                    // for it.HasNext() { it.Next() }
	NodeStyle                       // for it := list.Front(); it != nil; it = it.Next()
	TupleStyle                      // for { key, value, ok := it.Next() }, or for !it.Done() { key, value := it.Next() }
)

// A Cursor describes the value that a listing returns, by the names of its methods. One that it lacks is "".
type Cursor struct {
	Style                CursorStyle
	Start, Advance, Test string
	// Seek moves to the first key that is not before its argument, in the direction of Advance.
	Seek string
	// HasStatus is set for TupleStyle if the last result of Advance says whether there was an element.
	HasStatus bool
	// Release must be called at the end, since the cursor may hold a lock.
	Release string
	Getters []Getter
}

// A Getter is a field or a method without parameters.
type Getter struct {
	Name    string
	IsField bool
	Type    types.Type
}

// A memberFinder looks up the members of a type that a test may use.
type memberFinder struct {
	*observerSearch
	owner types.Type
}

// findMethod returns the first of the named methods that has paramCount parameters and whose results match.
func (m memberFinder) findMethod(paramCount int, match func(*types.Tuple) bool, names ...string) (*types.Func, string) {
	for _, name := range names {
		member, _, _ := types.LookupFieldOrMethod(m.owner, true, nil, name)
		method, ok := member.(*types.Func)
		if !ok || method.Signature().Params().Len() != paramCount || !match(method.Signature().Results()) {
			continue
		}
		if _, err := m.env.Partner(m.Machine.Methods[0], method.Origin()); err == nil {
			return method, name
		}
	}
	return nil, ""
}

func (m memberFinder) findName(match func(*types.Tuple) bool, names ...string) string {
	_, name := m.findMethod(0, match, names...)
	return name
}

// findGetter returns the first of the named fields or methods, as a list of at most one.
func (m memberFinder) findGetter(names ...string) []Getter {
	for _, name := range names {
		if method, _ := m.findMethod(0, func(results *types.Tuple) bool { return results.Len() == 1 }, name); method != nil {
			return []Getter{{Name: name, Type: method.Signature().Results().At(0).Type()}}
		}
		if member, _, _ := types.LookupFieldOrMethod(m.owner, true, nil, name); member != nil && !isSignature(member.Type()) {
			return []Getter{{name, true, member.Type()}}
		}
	}
	return nil
}

func isLoneBool(results *types.Tuple) bool {
	return results.Len() == 1 && gotype.IsBool(results.At(0).Type())
}

func isAnyTuple(*types.Tuple) bool { return true }

// findCursors adds the listings of the methods that return a cursor or a node.
func (o *observerSearch) findCursors() {
	// A method that returns with a lock held is not among those of the machine.
	for _, declared := range o.methods[o.Machine.Object] {
		name := declared.Object.Name()
		isEnd := isOneOf(name, "Front", "First", "Oldest", "Back", "Last", "Newest")
		if !isEnd && !isOneOf(name, "Iter", "Iterator", "NewIterator", "NewIter", "Cursor", "NewCursor", "ReverseIterator") {
			continue
		}
		f, err := o.env.Partner(o.Machine.Methods[0], declared.Object)
		_, isSkipped := declared.Contract.Skips["observers"]
		if err != nil || isSkipped || len(f.Params()) > 0 || len(f.Results) != 1 || gotype.SameBase(f.Results[0].Type(), o.Machine.Type) {
			continue
		}
		members := memberFinder{o, f.Results[0].Type()}
		for _, backward := range []bool{false, true} {
			cursor := members.findCursor(backward)
			if isEnd {
				cursor = members.findNodeCursor(backward, isOneOf(name, "Back", "Last", "Newest"))
			}
			holdsLock := f.Summary.Locks && !f.Summary.Unlocks
			if cursor == nil || len(cursor.Getters) == 0 || holdsLock && cursor.Release == "" || boundaries.HoldsLock(members.owner) {
				continue
			}
			listing := &Listing{Target: f, Form: CursorForm, Cursor: cursor, Backward: backward != startsWithWord(name, "reverse")}
			for _, getter := range cursor.Getters {
				listing.Columns = append(listing.Columns, getter.Type)
			}
			if !slices.ContainsFunc(listing.Columns, boundaries.HoldsLock) && o.acceptObserver(f, partialListingTopic.findAffirmed(f.Doc)) {
				o.Listings = append(o.Listings, listing)
			}
		}
	}
}

func (m memberFinder) findEntryGetters() []Getter {
	return slices.Concat(m.findGetter("Key"), m.findGetter("Value", "Item"))
}

// findCursor returns the way to move a cursor over all elements in one direction, or nil.
func (m memberFinder) findCursor(backward bool) *Cursor {
	starts, advances := []string{"First", "SeekToFirst", "SeekFirst"}, []string{"Next"}
	if backward {
		starts, advances = []string{"Last", "SeekToLast", "SeekLast"}, []string{"Prev", "Previous"}
	}
	c := &Cursor{
		Start: m.findName(isAnyTuple, starts...), Advance: m.findName(isAnyTuple, advances...), Test: m.findName(isLoneBool, "Valid"),
		Release: m.findName(isAnyTuple, "Release", "Close"), Getters: m.findEntryGetters(),
	}
	reportsMove := m.findName(isLoneBool, advances...) != ""
	switch hasNext := m.findName(isLoneBool, "HasNext"); {
	case c.Advance == "":
		return nil
	case hasNext == "" && m.describeTupleCursor(c, backward):
		return c
	case reportsMove && m.findName(isLoneBool, starts...) != "":
		c.Style = MoveStyle
	case c.Start != "" && c.Test != "":
		c.Style = ValidStyle
	case backward || c.Test != "":
		return nil
	case reportsMove && hasNext == "":
		c.Style = ScannerStyle
		return c
	case hasNext != "" && !reportsMove && len(c.Getters) == 0:
		c.Style, c.Test, c.Getters = HasNextStyle, hasNext, m.findGetter("Next")
		return c
	default:
		return nil
	}
	c.Seek = m.findSeek(c, backward)
	return c
}

// findSeek returns the name of the method that moves c to the nearest key in its direction, or "".
func (m memberFinder) findSeek(c *Cursor, backward bool) string {
	names, direction, opposite := []string{"SeekGE", "Seek"}, notLessTopic, notGreaterTopic
	if backward {
		names, direction, opposite = []string{"SeekLE", "SeekForPrev", "SeekReverse", "Seek"}, notGreaterTopic, notLessTopic
	}
	seek, name := m.findMethod(1, func(results *types.Tuple) bool { return c.Style == ValidStyle || isLoneBool(results) }, names...)
	if seek == nil || len(c.Getters) == 0 || !types.Identical(seek.Signature().Params().At(0).Type(), c.Getters[0].Type) {
		return ""
	}
	doc := spellOperators(m.getDoc(seek))
	// A comment that names both directions is about a cursor with a mode, whose default is forward.
	if name == names[0] || direction.matches(doc) && !(backward && opposite.matches(doc)) {
		return name
	}
	return ""
}

func (m memberFinder) getDoc(method *types.Func) string {
	if declared := m.funcs[method.Origin().FullName()]; declared != nil {
		return declared.Doc
	}
	return ""
}

// describeTupleCursor completes c and returns true if its Advance returns the element, and either that or Done reports the end.
func (m memberFinder) describeTupleCursor(c *Cursor, backward bool) bool {
	advance, _ := m.findMethod(0, isAnyTuple, c.Advance)
	columns := slices.Collect(advance.Signature().Results().Variables())
	hasStatus := len(columns) > 1 && gotype.IsBool(columns[len(columns)-1].Type()) && isOneOf(columns[len(columns)-1].Name(), "", "ok", "found")
	if hasStatus {
		columns = columns[:len(columns)-1]
	}
	done := m.findName(isLoneBool, "Done")
	switch {
	case len(c.Getters) > 0 || len(columns) == 0 || len(columns) > 2 || gotype.IsStatus(columns[len(columns)-1].Type()):
		return false
	case c.Start == "" && (backward || done == "" && !hasStatus):
		return false
	case c.Start != "" && (done == "" || m.findName(func(results *types.Tuple) bool { return results.Len() == 0 }, c.Start) == ""):
		return false // Advance may return the element after the one at which Start has stopped
	case len(columns) == 2 && types.Identical(advance.Origin().Signature().Results().At(0).Type(), gotype.Int) && !isOneOf(columns[0].Name(), "k", "key"):
		return false // an index is no key
	}
	c.Style, c.Test, c.HasStatus = TupleStyle, done, hasStatus
	for i, column := range columns {
		c.Getters = append(c.Getters, Getter{Name: []string{"Element", "Value"}[i], Type: column.Type()})
	}
	return true
}

// findNodeCursor returns the way to follow the links from the node at one end, or nil.
func (m memberFinder) findNodeCursor(backward, isLastNode bool) *Cursor {
	advances := []string{"Next"}
	if backward {
		advances = []string{"Prev", "Previous"}
	}
	advance := m.findName(func(results *types.Tuple) bool {
		return results.Len() == 1 && types.Identical(results.At(0).Type(), m.owner)
	}, advances...)
	if advance == "" || backward != isLastNode || !boundaries.IsPointer(m.owner) || wraparoundTopic.matchesAffirmed(m.doc) {
		return nil
	}
	return &Cursor{Style: NodeStyle, Advance: advance, Getters: m.findEntryGetters()}
}
