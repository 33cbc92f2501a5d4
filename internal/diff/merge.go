package diff

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/harness"
)

// merged returns the work tree's analysis as one test file for both revisions needs it: with the
// effects and boundaries of both, and without the functions that cannot be called alike.
func (c *comparison) merged() *boundaries.Package {
	work := c.work.root
	merged := *harness.OmitUnneededTests(work)
	for _, d := range c.changed { // a generator's output gets no tests, but a change in it counts
		if file := work.FileAt(d.object.Pos()); file != nil {
			file.Generated = false
		}
	}
	funcs := merged.Funcs
	merged.Funcs = nil
	for _, f := range funcs {
		if !f.File.Test {
			merged.Funcs = append(merged.Funcs, c.mergeFunc(f))
		} else if !c.callsOldEffect(f) {
			merged.Funcs = append(merged.Funcs, f)
		}
	}
	merged.Foreign = func(fn *types.Func) *boundaries.Func {
		if work.Std(fn.Pkg()) {
			return work.Foreign(fn)
		}
		return c.mergeFunc(work.Foreign(fn))
	}
	merged.Shareable = func(v *types.Var) bool {
		old, ok := c.base.lookUp(v.Pkg().Path(), v.Name()).(*types.Var)
		return work.Shareable(v) && (work.Std(v.Pkg()) || ok && c.base.root.Shareable(old))
	}
	return &merged
}

func (c *comparison) mergeFunc(f *boundaries.Func) *boundaries.Func {
	merged := *f
	if obstacle := c.explainIncompatibility(f.Object); obstacle != "" {
		// As an effect, it keeps every generator from calling the function too.
		merged.SideEffects.Effect, merged.Contract.Allow = &boundaries.Effect{What: obstacle}, ""
		merged.Contract.Skips = map[string]string{"": obstacle}
		return &merged
	}
	old := c.base.observed.Describe(c.baseFunc(f.Object))
	if effect := old.SideEffects.Effect; effect != nil && f.SideEffects.Effect == nil && old.Contract.Allow == "" {
		merged.SideEffects.Effect = &boundaries.Effect{What: effect.What + " at " + c.Base, Path: effect.Path}
	}
	merged.SideEffects.Files = cmp.Or(f.SideEffects.Files, old.SideEffects.Files)
	merged.SideEffects.Internal = cmp.Or(merged.SideEffects.Files, f.SideEffects.Internal, old.SideEffects.Internal)
	merged.SideEffects.Stateful = f.SideEffects.Stateful || old.SideEffects.Stateful
	merged.SideEffects.Prints = f.SideEffects.Prints || old.SideEffects.Prints
	merged.SideEffects.Varies = f.SideEffects.Varies || old.SideEffects.Varies || merged.SideEffects.Files != nil // paths and times differ
	merged.SideEffects.Spawns = f.SideEffects.Spawns || old.SideEffects.Spawns
	if _, reaches := c.distance[keyOf(f.Object)]; reaches && f.File != nil {
		merged.Summary = c.mergeSummaries(old.Summary, f.Summary)
	}
	return &merged
}

// mergeSummaries adds the base's boundaries to the work tree's, and puts first those that differ or are on a changed line.
func (c *comparison) mergeSummaries(base, work *boundaries.Summary) *boundaries.Summary {
	known := func(s *boundaries.Summary) map[uint64]bool {
		conditions := map[uint64]bool{}
		for _, b := range s.Boundaries {
			conditions[b.Cond.Hash] = true
		}
		return conditions
	}
	inBase, inWork := known(base), known(work)
	var first, rest []boundaries.Boundary
	for _, b := range work.Boundaries {
		at := c.work.root.Fset.PositionFor(b.Site.Pos, false)
		if !inBase[b.Cond.Hash] && !b.Cond.Has(boundaries.HasUnknown) || c.focusLines[Line{File: at.Filename, Line: at.Line}] {
			first = append(first, b)
		} else {
			rest = append(rest, b)
		}
	}
	for _, b := range base.Boundaries {
		if !inWork[b.Cond.Hash] && !b.Cond.Has(boundaries.HasUnknown) {
			site := *b.Site
			site.Pos, b.Site = 0, &site // it is of another file set
			first = append(first, b)
		}
	}
	merged := *work
	merged.Boundaries = append(first, rest...)
	gone := slices.DeleteFunc(slices.Clone(base.Tokens), func(t string) bool { return slices.Contains(work.Tokens, t) })
	added := slices.DeleteFunc(slices.Clone(work.Tokens), func(t string) bool { return slices.Contains(base.Tokens, t) })
	merged.Tokens = slices.Concat(gone, added, work.Tokens)
	// Sizes are capped for both revisions, and an index that the base checked need not be in range.
	kinds := []boundaries.UseKind{boundaries.Allocates, boundaries.Iterates, boundaries.Compared, boundaries.Checked}
	merged.Uses = slices.Concat(work.Uses, slices.DeleteFunc(slices.Clone(base.Uses), func(u boundaries.Use) bool { return !slices.Contains(kinds, u.Kind) }))
	return &merged
}

// callsOldEffect reports whether a function in a test file can reach one that had an effect in the base.
func (c *comparison) callsOldEffect(f *boundaries.Func) bool {
	return slices.ContainsFunc(c.base.root.Funcs, func(old *boundaries.Func) bool {
		return cmp.Or(old.SideEffects.Effect, old.SideEffects.Files) != nil && old.Contract.Allow == "" && slices.Contains(f.Summary.Callees, old.Object.FullName())
	})
}
