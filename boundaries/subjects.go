package boundaries

import "slices"

// Root returns the input of which t is a part, or nil. Such a term is called a
// subject: an input, or a field, element, word or length of a subject.
func (t *Term) Root() *Term {
	for ; t.Op >= Field && t.Op <= Deref; t = t.Args[0] {
	}
	if t.Op == Input {
		return t
	}
	return nil
}

// Subjects returns the subjects that t is computed from.
func (t *Term) Subjects() []*Term { return appendSubjects(nil, t) }

func appendSubjects(list []*Term, t *Term) []*Term {
	args := t.Args
	switch {
	case !t.Has(HasInput):
		return list
	case t.Root() != nil:
		if slices.ContainsFunc(list, t.Is) {
			return list
		}
		return append(list, t)
	case t.Op == When || t.Op == Slice:
		args = args[:1]
	}
	for _, arg := range args {
		list = appendSubjects(list, arg)
	}
	return list
}

// StripConversions returns t without the conversions around it that keep its value.
func (t *Term) StripConversions() *Term {
	for t.Op == Convert && t.Type.Integer() && t.Args[0].Type.Integer() && t.Args[0].Type.Width <= t.Type.Width {
		t = t.Args[0]
	}
	return t
}

// StripViews returns the subject that t is a view of.
func StripViews(t *Term) *Term {
	if t = t.StripConversions(); t.HasOp(FloatBits, Slice, Addr) {
		return StripViews(t.Args[0])
	}
	return t
}
