package codegen

import (
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/templates"
)

// A combination is the summary of all that the tests of a target call.
type combination struct {
	b.Summary
	emitter *emitter
	target  *target
	inputs  []*b.Term
}

func (e *emitter) combine() *b.Summary {
	t := e.target
	c := &combination{Summary: *t.Summary, emitter: e, target: t, inputs: t.InputTerms()}
	c.Boundaries = slices.Concat(e.statedBoundaries(t, c.inputs), c.Boundaries)
	c.Tokens, c.Uses = slices.Clip(c.Tokens), slices.Clip(c.Uses) // t.Summary is shared
	for _, feed := range t.feeds {
		c.addFeed(feed)
	}
	if t.makes != nil {
		// The methods show what a constructor's arguments are for.
		c.addMethods(t.makes.methods, t.SuccessfulResult())
	}
	if stored := storedArguments(t.Summary); t.member != nil && len(stored) > 0 {
		// And what a setter's are for.
		state := b.New(b.Struct, b.Type{}, append([]*b.Term{b.Opaque(b.Type{})}, stored...)...)
		c.addMethods(t.member.readersOf(stored), state)
	}
	return &c.Summary
}

func (c *combination) add(other *b.Summary) {
	c.Boundaries = append(c.Boundaries, other.Boundaries...)
	c.Tokens = append(c.Tokens, other.Tokens...)
	c.Uses = append(c.Uses, other.Uses...)
}

func (c *combination) addFeed(feed templates.Feed) {
	args := make([]*b.Term, len(feed.Args))
	fromResult := false
	for i, origin := range feed.Args {
		switch origin.Kind {
		case templates.FromInput:
			args[i] = c.inputs[origin.Index]
		case templates.FromResult:
			args[i], fromResult = c.target.Summary.Returning(origin.Index, c.inputs), true
		default:
			args[i] = b.Opaque(b.TypeOf(feed.Callee.Inputs[i].Type()))
		}
	}
	bound := feed.Callee.Summary.Bind(args)
	if fromResult { // what the target itself returns breaks no contract, but it may be much work
		bound.Uses = slices.DeleteFunc(bound.Uses, func(u b.Use) bool { return u.Kind != b.Allocates && u.Kind != b.Iterates })
	} else {
		c.emitter.expectPanics(infer.ExpectExplicitPanics(bound, feed.Callee.Object.Pos()), nil)
		c.emitter.expectCalleePanics(feed.Callee.Func, args)
	}
	c.add(bound)
}

func (c *combination) addMethods(methods []*target, receiver *b.Term) {
	for _, method := range methods {
		bound := method.onState().Bind([]*b.Term{receiverFor(method, receiver)})
		bound.Boundaries = slices.DeleteFunc(bound.Boundaries, func(bound b.Boundary) bool {
			return c.target.makes == nil || bound.Cond.Has(b.HasUnknown) || !bound.Cond.Has(b.HasInput)
		})
		c.add(bound)
	}
}

// onState returns the part of a method's summary that says what its receiver's fields are for.
func (t *target) onState() *b.Summary {
	if t.stateSummary != nil {
		return t.stateSummary
	}
	t.stateSummary = new(b.Summary)
	for _, bound := range t.Summary.Boundaries {
		subjects := bound.Cond.Subjects()
		if bound.Shape != b.Index && len(subjects) == 1 && subjects[0].Root().Bits == 0 && !bound.Cond.Has(b.HasUnknown|b.HasLoop) {
			bound.PathCondition = nil // they are about a later state
			t.stateSummary.Boundaries = append(t.stateSummary.Boundaries, bound)
		}
	}
	for _, u := range t.Summary.Uses {
		if u.Kind == b.Divides || u.Kind == b.Allocates || u.Kind == b.Iterates || u.Kind == b.ShiftsBy || infer.IsTickerInterval(u) {
			t.stateSummary.Uses = append(t.stateSummary.Uses, u)
		} else if infer.NeedsStoredElement(t.describeCallable(), u) { // like a divisor, the length must not be zero
			t.stateSummary.Uses = append(t.stateSummary.Uses, b.Use{Kind: b.Divides, Term: u.Bound})
		}
	}
	return t.stateSummary
}

// storedArguments returns, as members of a struct, the numbers that a method is passed and keeps in fields of its receiver.
func storedArguments(summary *b.Summary) (members []*b.Term) {
	isArgument := func(x *b.Term) bool { return x.Op == b.Input && x.Bits > 0 }
	for _, w := range summary.Writes {
		ownField := w.Place.Op == b.Field && w.Place.Size == 3 && w.Place.Root().Bits == 0 // a field of *input 0
		if ownField && w.Value.Type.Integer() && slices.ContainsFunc(w.Value.Subjects(), isArgument) {
			members = append(members, b.Labelled(b.Member, w.Value.Type, w.Place.Text, w.Value))
		}
	}
	return members
}

// receiverFor returns made as the method takes it: by pointer or by value.
func receiverFor(method *target, made *b.Term) *b.Term {
	if pointer := b.IsPointer(method.fields[0]); pointer && made.Op != b.Addr {
		return b.New(b.Addr, b.Type{}, made)
	} else if !pointer && made.Op == b.Addr {
		return made.Args[0]
	}
	return made
}
