package summarise

import (
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// join makes the current state that of several ways. The function that it
// returns joins a value of each.
func (f *frame) join(ways []state) func(value func(way int) *b.Term) *b.Term {
	f.state = ways[0]
	f.shared = true
	if len(ways) == 1 {
		return func(value func(int) *b.Term) *b.Term { return value(0) }
	}
	guards := make([]b.PathCondition, len(ways))
	f.causes = nil
	for i, way := range ways {
		guards[i] = way.guards
		f.causes = b.AppendNew(f.causes, way.causes...)
		f.causes = f.causes[:min(len(f.causes), maxCauses)]
	}
	f.guards = b.Either(guards)
	shared := b.Shared(guards)
	for i := range guards {
		guards[i] = guards[i].Without(shared)
	}
	f.memory = f.joinMemory(ways, guards)
	return func(value func(int) *b.Term) *b.Term {
		values := make([]*b.Term, len(ways))
		for i := range ways {
			values[i] = value(i)
		}
		return choose(values, guards)
	}
}

// choose returns the term that is values[i] where guards[i] hold.
func choose(values []*b.Term, guards []b.PathCondition) *b.Term {
	first := values[0]
	if !slices.ContainsFunc(values, func(v *b.Term) bool { return !v.Is(first) }) {
		return first
	}
	if slices.ContainsFunc(values, func(v *b.Term) bool { return v.Op == b.Struct }) {
		return chooseFields(values, guards)
	}
	alternatives := make([]*b.Term, len(values))
	for i, v := range values {
		alternatives[i] = b.New(b.When, first.Type, append([]*b.Term{v}, guards[i]...)...)
	}
	return b.New(b.Choice, first.Type, alternatives...)
}

// chooseFields is choose for structs, which keeps apart the fields that differ.
func chooseFields(values []*b.Term, guards []b.PathCondition) *b.Term {
	each := func(f func(*b.Term) *b.Term) *b.Term {
		parts := make([]*b.Term, len(values))
		for i, v := range values {
			parts[i] = f(v)
		}
		return choose(parts, guards)
	}
	joined := each(baseOf)
	seen := map[string]bool{}
	for _, v := range values {
		for _, m := range membersOf(v) {
			if !seen[m.Text] {
				seen[m.Text] = true
				joined = withField(joined, m.Text, each(func(v *b.Term) *b.Term { return b.Labelled(b.Field, m.Type, m.Text, v) }))
			}
		}
	}
	return joined
}

func (f *frame) joinMemory(ways []state, guards []b.PathCondition) memory {
	joined := memory{}
	values := make([]*b.Term, len(ways))
	for _, way := range ways {
	cells:
		for key, c := range way.memory {
			if _, done := joined[key]; done {
				continue
			}
			for i, other := range ways {
				if _, ok := other.memory[key]; !ok && c.place.Op == b.Local {
					continue cells // out of scope
				}
				values[i] = f.readIn(other.memory, c.place)
			}
			joined[key] = cell{c.place, choose(values, guards)}
		}
	}
	return joined
}
