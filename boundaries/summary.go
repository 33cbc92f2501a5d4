package boundaries

import (
	"go/token"
	"slices"
)

// A Summary describes a function in terms of its inputs, callees included.
// Inputs are numbered from zero, the receiver first. A closure's captured
// variables follow its parameters.
type Summary struct {
	Boundaries []Boundary
	// Omitted counts the boundaries for which there was no room.
	Omitted int
	// Tokens are the pieces of text that the function looks for.
	Tokens []string
	// Samples are whole inputs: the signatures that the functions of a table test
	// for, and texts in the formats of the standard parsers that it calls.
	Samples []string
	// Parses is set if it passes text to a standard parser or a regular expression.
	Parses bool
	// HTTPReads are the parts of HTTP messages that it reads.
	HTTPReads []HTTPRead

	Uses   []Use
	Panics []Panic

	// Accepts holds wherever the function returns without an error or a false.
	Accepts PathCondition
	// Rejects are the conditions on any one element for which it gives up.
	Rejects []*Term

	Results []*Term
	// ResultOrigin says where the first result can come from.
	ResultOrigin Origin
	// Writes are the values that the function leaves in its inputs' fields.
	Writes []Write
	// Changed lists the subjects that it can write to, or through.
	Changed []*Term
	// Mutated lists the inputs of which those are parts.
	Mutated []int
	// Callees are the full names of the functions of its own package that it can reach.
	Callees []string
	// Recovers is set if it calls recover.
	Recovers bool
	// Locks and Unlocks are set if it can do that to a mutex.
	Locks, Unlocks bool
	// AwaitsSetup is set if it reads a package-level variable that is nil until some function sets it.
	AwaitsSetup bool
	// Diverges is set if it never returns.
	Diverges bool
}

// An Origin lists where a value can come from. A nil or zero value has no origin.
type Origin struct {
	// Built is set if the function can create the value.
	Built bool
	// Inputs has bit i set if the value can be input i, or be stored in it.
	Inputs uint64
	// Global is set if it can be stored in a package-level variable.
	Global bool
	// Asserted is set if it can be taken out of an interface.
	Asserted bool
}

// A Boundary is a point where the behaviour of a function changes.
type Boundary struct {
	Shape Shape
	// Cond is true on one side of the boundary and false on the other.
	Cond          *Term
	PathCondition PathCondition
	Site          *Site
	// Depth is the number of calls that lead to it.
	Depth uint8
}

// A Site is the source of a boundary.
type Site struct {
	Text string // the expression as the author wrote it
	// Label is Text without the names of local variables, for generated files.
	Label string
	// Constants are the numbers that the expression names, and the lengths of its arrays.
	Constants []float64
	Func      string
	// Package is the name of Func's package, if that is another.
	Package string
	// Pos is valid in the package that is being analysed. For a boundary in
	// another package it is the call that leads there.
	Pos token.Pos
	// Constraint is the build constraint of the file.
	Constraint string
}

// A Shape says how the source shows a boundary.
type Shape uint8

// The shapes of boundary.
const (
	Comparison Shape = iota
	Capacity         // the size of a buffer
	Index            // an index or the bound of a slice
	Divisor          // a divisor that can be zero
	Overflow         // the limit of a narrow type
	Period           // where a quotient steps and a remainder wraps
	Likeness         // two values that are compared bit by bit
)

func (s Shape) String() string {
	return [...]string{"comparison", "capacity", "index", "divisor", "overflow", "period", "likeness"}[s]
}

// A Use is something that a function does with a value, and from which an
// unwritten contract may follow.
type Use struct {
	Kind UseKind
	Term *Term
	// Bound is one more than the greatest index that is allowed.
	Bound *Term
	// PathCondition is kept for an amount of work, which it may bound.
	PathCondition PathCondition
	// Text is the function that has the use, or the type that is asserted.
	Text string
}

// A UseKind says what is done with a value.
type UseKind uint8

// The kinds of use.
const (
	Compared  UseKind = iota
	Checked           // compared, and then the function may give up at once
	Ranged            // the bound of a loop
	Indexes           // an index below Bound
	Demanded          // an index whose only purpose is the bounds check
	Divides           // a divisor
	ShiftsBy          // a shift count
	Allocates         // a number of bytes
	Iterates          // a number of steps
	Squares           // a length that is gone over again and again; Bound, if set, is the most that is affordable
	Asserted          // an interface that must hold the type Text
	Vetted            // passed to the std function Text, which panics on bad arguments
)

// A Panic is a call of panic.
type Panic struct {
	Value *Term
	// IsFormat is set if Value is the format string of the message, which a caller may supply.
	IsFormat bool
	// Conds are the conditions that lead straight to it, any one of them.
	Conds []*Term
	Func  string
}

// A Write is an assignment to a part of an input.
type Write struct{ Place, Value *Term }

// Bind returns what s says about a call with the given arguments, leaving out
// results and writes. The analysis has its own binding, which also follows memory.
//
//randgen:skip only the analyzer builds a summary whose terms are complete
func (s *Summary) Bind(args []*Term) *Summary {
	return s.Map(func(t *Term) *Term { return t.Bind(args) })
}

// Map applies f to the terms of the boundaries, uses and panics of s.
//
//randgen:skip only the analyzer builds a summary whose terms are complete
func (s *Summary) Map(f func(*Term) *Term) *Summary {
	apply := func(t *Term) *Term {
		if t == nil || !t.Has(HasInput) {
			return t
		}
		return f(t)
	}
	each := func(list []*Term) []*Term {
		list = slices.Clone(list)
		for i, t := range list {
			list[i] = apply(t)
		}
		return list
	}
	out := &Summary{Tokens: s.Tokens, Samples: s.Samples, Parses: s.Parses, Omitted: s.Omitted, Rejects: each(s.Rejects)}
	for _, b := range s.Boundaries {
		if b.Cond = apply(b.Cond); b.Cond.Op != Const {
			b.PathCondition = each(b.PathCondition)
			out.Boundaries = append(out.Boundaries, b)
		}
	}
	for _, read := range s.HTTPReads {
		out.HTTPReads = append(out.HTTPReads, HTTPRead{apply(read.Part), apply(read.Value), read.Route})
	}
	for _, u := range s.Uses {
		u.Term, u.Bound, u.PathCondition = apply(u.Term), apply(u.Bound), each(u.PathCondition)
		out.Uses = append(out.Uses, u)
	}
	for _, p := range s.Panics {
		p.Value, p.Conds = apply(p.Value), each(p.Conds)
		if len(p.Conds) == 0 || slices.ContainsFunc(p.Conds, func(t *Term) bool { return !t.Is(falseTerm) }) {
			out.Panics = append(out.Panics, p)
		}
	}
	return out
}

// Returning returns result i of s for a call with the given arguments.
//
//randgen:skip only the analyzer builds a summary whose terms are complete
func (s *Summary) Returning(i int, args []*Term) *Term {
	if i >= len(s.Results) {
		return Opaque(Type{})
	}
	return s.Results[i].Bind(args)
}

// HasUse reports whether the function has a use of x of one of the kinds.
func (s *Summary) HasUse(x *Term, kinds ...UseKind) bool {
	return slices.ContainsFunc(s.Uses, func(u Use) bool { return slices.Contains(kinds, u.Kind) && u.Term.Is(x) })
}

// ComparesOrder reports whether the function tests the order of x against a constant or another subject.
func (s *Summary) ComparesOrder(x *Term) bool {
	return slices.ContainsFunc(s.Boundaries, func(b Boundary) bool {
		cond, _ := StripNegation(b.Cond)
		if b.Shape != Comparison || cond.Op != Lss || cond.Has(HasLoop) {
			return false
		}
		return cond.Args[0].StripConversions().Is(x) || cond.Args[1].StripConversions().Is(x)
	})
}
