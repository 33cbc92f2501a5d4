package diff

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// fillResult fills in the result: what differs, and what of the change no comparison has seen.
func (c *comparison) fillResult() {
	ran := map[int]bool{}
	for _, t := range c.tests {
		if t.compared <= 0 && t.difference == nil {
			continue
		}
		c.Compared, c.Cases = append(c.Compared, t.Target), c.Cases+max(t.compared, 1)
		for n := range t.ran {
			ran[n] = true
		}
		if d := t.difference; d != nil {
			lines := c.lines(d.Statements, func(n int) bool { return slices.Contains(c.job.Focus, n) })
			c.addDifference(Difference{t.Target, d.Code, d.Observations, d.Manner, lines})
		} else if len(t.varying) > 0 {
			c.Varying = append(c.Varying, Note{t.Target, strings.Join(t.varying[:min(len(t.varying), 3)], "; ")})
		}
	}
	for _, d := range c.work.order {
		distance, reaches := c.named[d.key]
		if !reaches || d.object.Name() == "_" {
			continue
		}
		statements := c.statementsOf(d)
		reached := slices.ContainsFunc(statements, func(n int) bool { return ran[n] })
		reason := c.explainNotCompared(d, distance == 0, reached)
		if reason != "" {
			c.NotCompared = append(c.NotCompared, Note{c.work.name(d), reason})
		}
		if reached || reason == unreached {
			c.Unreached = append(c.Unreached, c.lines(statements, func(n int) bool {
				s := c.probed.Probes.Statements[n]
				return !ran[n] && slices.ContainsFunc(c.edited[d], func(w sourceToken) bool { return s.Line <= w.line && w.line <= s.EndLine })
			})...)
		}
	}
	for _, d := range c.removed {
		if d.pkg == c.base.root && isOffered(d) {
			c.NotCompared = append(c.NotCompared, Note{c.base.name(d), "was removed"})
		}
	}
}

// addDifference adds d. Of the differences that one type shows by the same lines or in the same way, it keeps the plainest.
func (c *comparison) addDifference(d Difference) {
	typeName, _, _ := strings.Cut(d.Target, ".")
	i := slices.IndexFunc(c.Differences, func(other Difference) bool {
		return strings.HasPrefix(other.Target+".", typeName+".") &&
			(slices.Equal(other.Lines, d.Lines) || other.Observations[0].What == d.Observations[0].What)
	})
	if i < 0 {
		c.Differences = append(c.Differences, d)
	} else if other := &c.Differences[i]; other.Manner && !d.Manner || other.Manner == d.Manner && len(d.Code) < len(other.Code) {
		*other = d
	}
}

// lines returns the lines of the statements for which keep is true.
func (c *comparison) lines(statements []int, keep func(int) bool) (lines []Line) {
	for _, n := range statements {
		if s := c.probed.Probes.Statements[n]; keep(n) {
			lines = append(lines, Line{s.File, s.Line, s.Func})
		}
	}
	return slices.Compact(lines)
}

// isOffered reports whether other packages can name d.
func isOffered(d *decl) bool {
	fn, ok := d.object.(*types.Func)
	return d.object.Exported() && (!ok || boundaries.Receiver(fn) == nil || boundaries.Receiver(fn).Exported())
}

const unreached = "no case reached it"

// explainNotCompared says why a declaration that changed, or that uses one that did, was not compared. It
// returns "" if it was, or if it matters only through others.
func (c *comparison) explainNotCompared(d *decl, changed, reached bool) string {
	isRoot := d.pkg == c.work.root
	switch obj := d.object.(type) {
	case *types.Const:
		if old := c.base.decls[d.key]; old != nil && isRoot && obj.Exported() {
			if was, ok := old.object.(*types.Const); ok && was.Val().ExactString() != obj.Val().ExactString() {
				return fmt.Sprintf("is a constant, and changed from %s to %s; only its uses are compared", was.Val(), obj.Val())
			}
		}
	case *types.Var:
		if changed && isRoot && obj.Exported() && c.base.decls[d.key] != nil {
			return "is a variable; only its uses are compared"
		}
	case *types.Func:
		if _, isTarget := c.entries[c.work.name(d)]; isRoot && isTarget {
			// A private method is compared through its callers, whatever became of it.
			if reason := c.skipped(d); reason != "" && (isOffered(d) || !reached) {
				return reason
			}
		}
		if !changed || reached || len(c.statementsOf(d)) == 0 {
			return ""
		}
		if isRoot || c.callers(d) != nil {
			return c.explainUnreached(d)
		}
	}
	return ""
}

// skipped says why no comparison called a target, or returns "".
func (c *comparison) skipped(d *decl) string {
	entry := c.entries[c.work.name(d)]
	if obstacle := c.explainIncompatibility(d.object.(*types.Func)); obstacle != "" {
		return obstacle
	} else if len(entry.Path) > 1 {
		return entry.Skip + ", by way of " + strings.Join(entry.Path, " → ")
	} else if entry.Skip != "" {
		return entry.Skip
	}
	problem := "no sequence of calls can include it"
	for _, t := range c.tests {
		switch {
		case !slices.ContainsFunc(t.Funcs, func(f *boundaries.Func) bool { return f.Object == d.object }):
		case t.compared > 0 || t.difference != nil:
			return ""
		case t.inputMismatchCount > 0:
			problem = "the two revisions do not build its inputs alike"
		default:
			problem = "no case could be compared: " + cmp.Or(t.problem, "none was valid")
		}
	}
	return problem
}

// callers returns the root's targets that can reach d.
func (c *comparison) callers(d *decl) (list []*decl) {
	distance := distances(map[string]bool{d.key: true}, c.steps)
	for _, caller := range c.work.order {
		_, isTarget := c.entries[c.work.name(caller)]
		if _, reaches := distance[caller.key]; reaches && isTarget && caller.pkg == c.work.root {
			list = append(list, caller)
		}
	}
	return list
}

func (c *comparison) explainUnreached(d *decl) string {
	callers := c.callers(d)
	if len(callers) == 0 {
		return "no exported function calls it"
	} else if slices.ContainsFunc(callers, func(caller *decl) bool { return c.skipped(caller) == "" }) {
		return unreached
	}
	return "is called only by functions that were not compared, such as " + c.work.name(callers[0])
}
