package boundaries

import (
	"fmt"
	"slices"
)

// A Step sets one subject of a case.
type Step struct {
	Verb    Verb
	Subject *Term
	// Values are what the verb chooses from, and Params its other operands.
	// Either may mention other subjects.
	Values, Params []*Term
}

// A Verb says how a Step sets its subject.
type Verb uint8

// The verbs, each with its Params.
const (
	Near        Verb = iota // a value, or one of its neighbours
	OneOf                   // a value
	Every                   // period: near a value plus a multiple of the period
	Bits                    // mask: those bits are as in a value
	Like                    // the same as a value, or nearly
	Within                  // low, high: in that range; one of them may be nil
	Except                  // none of the values
	Put                     // offset: text with a value there
	Suffix                  // text that ends with a value
	Insert                  // text with a value anywhere
	Hold                    // an interface that holds a type, named by a value
	Sorted                  // in ascending order
	Cut                     // length: that long, or any of the next few lengths
	PadBuffer               // a buffer that is large enough
	Limited                 // limit, and the limit if the other factors are small: an amount of work, mostly far below the first
	LimitLength             // limit: no longer than that
	LimitCost               // limit: the same, except that the code rejects what is above it
)

// A Scope says what a generator can do with subjects.
type Scope struct {
	// CanSet reports whether it can assign to a subject.
	CanSet func(*Term) bool
	// CanRead reports whether it can compute with a subject.
	CanRead func(*Term) bool
	// InputNames are the names of the inputs, for messages.
	InputNames []string
}

// States reports whether a generator can compute t.
//
//randgen:require t != nil
func (s Scope) States(t *Term) bool {
	switch {
	case t.Op == Const:
		return true
	case t.Root() != nil:
		return s.CanRead(t)
	case t.Op < Sum || t.Op > OnesCount || !t.Type.Number():
		return false
	case (t.Op == Quo || t.Op == Rem) && t.Args[1].Is(ZeroOf(t.Args[1].Type)):
		return false
	}
	return !slices.ContainsFunc(t.Args, func(arg *Term) bool { return !s.States(arg) })
}

// reads reports whether the operands of s mention subject.
func (s Step) reads(subject *Term) bool {
	return s.hasOperand(func(t *Term) bool { return t.Mentions(subject) })
}

func (s Step) hasOperand(matches func(*Term) bool) bool {
	present := func(t *Term) bool { return t != nil && matches(t) }
	return slices.ContainsFunc(s.Values, present) || slices.ContainsFunc(s.Params, present)
}

// follows reports whether s reads what other sets.
func (s Step) follows(other Step) bool {
	if other.Subject.Is(s.Subject) {
		return false
	}
	return s.reads(other.Subject) || other.Verb == PadBuffer && s.reads(Length(other.Subject))
}

// SortByDependency sorts steps so that each comes after those that set what it reads.
func SortByDependency(steps []Step) []Step {
	all := slices.Clone(steps)
	var depth func(s Step, limit int) int
	depth = func(s Step, limit int) (d int) {
		if s.Verb == PadBuffer {
			return 1 // it looks at everything else
		}
		for _, other := range all {
			if limit > 0 && s.follows(other) {
				d = max(d, 2+depth(other, limit-1))
			}
		}
		return d
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return depth(a, 3) - depth(b, 3) })
	return steps
}

// Describe lists the values of s for people to read, with the given names for the inputs.
func (s Step) Describe(inputs []string) (values []string) {
	for _, v := range s.Values {
		text := v.Format(inputs)
		switch s.Verb {
		case Every:
			text += " + k*" + s.Params[0].Format(inputs)
		case Bits:
			text = fmt.Sprintf("%#x under the mask %#x", v.Bits, s.Params[0].Bits)
		case Like:
			text = "like " + text
		case Put, Suffix, Insert:
			text = "with " + text
		}
		values = append(values, text)
	}
	return values
}

// Alike reports whether s and t differ in their values at most.
func (s Step) Alike(t Step) bool {
	return s.Verb == t.Verb && s.Subject.Is(t.Subject) && sameTerms(s.Params, t.Params)
}

// Equal reports whether s and t do the same.
func (s Step) Equal(t Step) bool { return s.Alike(t) && sameTerms(s.Values, t.Values) }

func sameTerms(a, b []*Term) bool {
	return slices.EqualFunc(a, b, func(x, y *Term) bool { return x == y || x != nil && y != nil && x.Is(y) })
}
