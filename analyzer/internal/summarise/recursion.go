package summarise

import (
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

const (
	// frameCost is about what a stack frame costs, in turns of a loop.
	frameCost = 128
	// The longest sequences for which 2^n and n! calls are affordable.
	exponentialLength = 12
	factorialLength   = 7
)

// recur notes the work of a function that calls itself on a slightly smaller problem.
func (f *frame) recur(args []*b.Term) {
	steps, shortens, descends := false, false, false
	for i, arg := range args {
		param := f.terms[f.fn.Params[i]]
		switch {
		case arg.Type.Integer():
			steps = steps || (arg.Op == b.Sum || arg.Op == b.Sub) && arg.Args[0].Is(param)
		case arg.Op == b.Slice && arg.Args[0].Is(param):
			_, n := b.New(b.Sub, b.IntType, b.Length(param), b.Length(arg)).Offset()
			shortens = shortens || n == 1
		case arg.Root() != nil || arg.Op == b.Addr && arg.Has(b.HasInput) || arg.Op == b.Loop:
			descends = descends || !arg.Is(param) // a tree or a text bounds the work by itself
		default:
			shortens = shortens || arg.Type.Sequence() && f.inLoop()
		}
	}
	if !steps && !shortens {
		return
	}
	f.branching++
	explodes := (f.branching > 1 || f.inLoop()) && !descends
	if steps {
		// The depth is at most the distance to a bound, which another argument may be.
		depth := b.Opaque(b.IntType, slices.DeleteFunc(slices.Clone(args), func(t *b.Term) bool { return !t.Type.Integer() })...)
		f.use(b.Use{Kind: b.Iterates, Term: b.New(b.Mul, b.IntType, depth, b.Int(frameCost))})
		if explodes {
			f.use(b.Use{Kind: b.Iterates, Term: b.New(b.Shl, b.IntType, b.Int(frameCost), depth)})
		}
	}
	if explodes && !returnsError(f.fn.Signature) {
		f.keepShort()
	}
}

// keepShort notes that each sequence which the function is given must be very short.
func (f *frame) keepShort() {
	limit := b.Int(exponentialLength)
	if f.inLoop() {
		limit = b.Int(factorialLength)
	}
	var inputs []*b.Term
	for _, param := range f.fn.Params {
		inputs = append(inputs, f.terms[param])
	}
	for _, captured := range f.fn.FreeVars {
		inputs = append(inputs, f.target(captured))
	}
	for _, x := range inputs {
		if x.Type.Sequence() {
			f.use(b.Use{Kind: b.Squares, Term: b.Length(x), Bound: limit})
		}
	}
}

// deepen marks the numbers that a recursive function compares as varying: a
// depth that starts at zero does not stay there.
func deepen(boundaries []b.Boundary) {
	for i, bound := range boundaries {
		subjects := bound.Cond.Subjects()
		if len(subjects) != 1 || bound.Cond.Has(b.HasLoop|b.HasUnknown) {
			continue
		}
		if x := subjects[0]; mayCountDepth(x) {
			boundaries[i].Cond = bound.Cond.Replace(x, b.New(b.Loop, x.Type, x))
		}
	}
}

// mayCountDepth reports whether a subject is a number, or the length of a stack in a field.
func mayCountDepth(x *b.Term) bool {
	switch x.Op {
	case b.Input, b.Field, b.Deref:
		return x.Type.Integer()
	}
	return x.Op == b.Len && x.Args[0].Op == b.Field
}
