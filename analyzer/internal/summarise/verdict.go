package summarise

import (
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// maxRejects bounds the checks on elements that a summary keeps.
const maxRejects = 8

// judge notes which inputs the function accepts, going by its last result.
func (f *frame) judge() {
	var accepted []b.PathCondition
	for _, e := range f.exits {
		if f.fails(e.results) {
			f.rejects(e.causes...)
		} else {
			accepted = append(accepted, e.guards)
		}
	}
	if len(accepted) > 0 {
		f.out.Accepts = b.Shared(accepted)
	}
}

// fails reports whether results end in an error or a false.
func (f *frame) fails(results []*b.Term) bool {
	last := len(results) - 1
	if last < 0 {
		return false
	}
	if returnsError(f.fn.Signature) {
		return results[last].Op == b.NonNil || results[last].Op == b.Boxed
	}
	return results[last].Is(b.Bool(false))
}

func returnsError(sig *types.Signature) bool {
	n := sig.Results().Len()
	return n > 0 && b.IsError(sig.Results().At(n-1).Type())
}

// rejects notes those of causes for which one element makes the function give up.
func (f *frame) rejects(causes ...*b.Term) {
	for _, cause := range causes {
		if cause.Has(b.HasLoop) && !cause.Has(b.HasUnknown|b.HasMemory|b.HasChoice) && len(f.out.Rejects) < maxRejects &&
			slices.ContainsFunc(cause.Subjects(), func(x *b.Term) bool { return x.Has(b.HasLoop) }) {
			f.out.Rejects = b.AppendNew(f.out.Rejects, cause)
		}
	}
}
