package locate

import (
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/probe"
)

// An outline lists the lines that can be suspected, which are those that start
// a statement or hold a comparison, and the variables that tie them together.
type outline struct {
	probe.Table
	Lines []line
	// StatementLines and SiteLines give the index in Lines of each probe.
	StatementLines, SiteLines []int
	Boundaries                []boundary
}

// A boundary is one that the analysis found.
type boundary struct {
	probe.Position
	Condition, Func string
}

// A line uses variables, which are known by where they are declared. A field is
// one variable in all values of its type, and a function stands for its results.
type line struct {
	File   string
	Number int
	Func   string

	Reads, Writes []probe.Position
	// Decides is set if it holds the condition of a branch or a loop.
	Decides bool
	// Guards are the lines of its function that decide whether it runs.
	Guards []int
	// Calls names the functions that it calls or takes as values.
	Calls []string
	// Returns is set for a return statement.
	Returns bool
	// Computes is set unless it only passes values on.
	Computes bool
}

// readOutline returns the outline of a package that has been searched, with what it imports from its module.
func readOutline(r *guided.Result) (*outline, error) {
	pkg, err := r.Program.Package.Analyze()
	if err != nil {
		return nil, err
	}
	imported, err := r.Program.Package.Dependencies()
	if err != nil {
		return nil, err
	}
	o := newOutline(r.Program.Probes, append(imported, pkg))
	for _, reach := range r.Reach {
		o.Boundaries = append(o.Boundaries, boundary{reach.Position, reach.Condition, reach.Func})
	}
	return o, nil
}

func newOutline(probes probe.Table, pkgs []*boundaries.Package) *outline {
	o := &outline{Table: probes}
	starts, lineIndexes := map[probe.Position]int{}, map[probe.Position]int{}
	add := func(at probe.Position, last int, function string) int {
		at.Column = 0
		n, ok := starts[at]
		if !ok {
			n, starts[at] = len(o.Lines), len(o.Lines)
			o.Lines = append(o.Lines, line{File: at.File, Number: at.Line, Func: function})
		}
		// A statement comes before those inside it, which take their lines from it.
		for ; at.Line <= last; at.Line++ {
			lineIndexes[at] = n
		}
		return n
	}
	for _, s := range probes.Statements {
		o.StatementLines = append(o.StatementLines, add(s.Position, s.EndLine, s.Func))
	}
	for _, s := range probes.Sites {
		o.SiteLines = append(o.SiteLines, add(s.Position, s.Line, s.Func))
	}
	for _, pkg := range pkgs {
		r := reader{pkg, o.Lines, lineIndexes}
		for _, fn := range pkg.Funcs {
			if fn.Decl.Body != nil && !fn.File.Test {
				r.uses(fn)
				r.guards(fn.Decl.Body)
			}
		}
	}
	return o
}

// lineAt returns the index of the line that a position is part of, or -1.
func (o *outline) lineAt(at probe.Position) int {
	if n := slices.IndexFunc(o.Lines, func(l line) bool { return l.File == at.File && l.Number == at.Line }); n >= 0 {
		return n
	}
	for n, s := range slices.Backward(o.Statements) {
		if s.File == at.File && s.Line <= at.Line && at.Line <= s.EndLine {
			return o.StatementLines[n]
		}
	}
	return -1
}

// coverage says which lines a case runs.
func (o *outline) coverage(execution wire.Trace) []bool {
	ran := make([]bool, len(o.Lines))
	for _, n := range execution.Statements {
		ran[o.StatementLines[n]] = true
	}
	for _, a := range execution.Sites {
		ran[o.SiteLines[a.Site]] = true
	}
	return ran
}
