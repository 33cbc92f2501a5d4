package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/wording"
)

// maxMisses is how many of a package's missed boundaries are printed as text.
const maxMisses = 12

func printResults(results []*guided.Result) error {
	w := bufio.NewWriter(os.Stdout)
	for _, r := range results {
		for _, f := range r.Failures {
			printFailure(w, r, f)
		}
		for _, f := range r.Leads {
			fmt.Fprintf(w, "--- LEAD: %s (%s) fails with lowered limits, but was not confirmed at the real size\n%s\n\n",
				f.Test.Name, r.Program.Package.Path, indented(strings.TrimSpace(f.Report())))
		}
		printSummary(w, r)
	}
	if slices.ContainsFunc(results, func(r *guided.Result) bool { return len(r.Failures) > 0 }) {
		fmt.Fprintln(w, `To pass until these are fixed, record them with "randgen accept -guided".`)
	}
	return w.Flush()
}

func printSummary(w io.Writer, r *guided.Result) {
	path, sum := r.Program.Package.Path, r.Totals()
	switch {
	case sum.Tests == 0:
		fmt.Fprintf(w, "none  %s: nothing to test\n", path)
		return
	case sum.Failures > 0:
		fmt.Fprintf(w, "FAIL  %s: %s, ", path, count(sum.Failures, "failure"))
	default:
		fmt.Fprintf(w, "ok    %s: ", path)
	}
	if sum.Known > 0 {
		fmt.Fprintf(w, "%s, ", count(sum.Known, "known failure"))
	}
	fmt.Fprintf(w, "%s, %s, %s of statements (%s unguided)\n", count(sum.Tests, "test"), count(sum.Cases, "case"),
		wording.Percent(sum.Covered, sum.Statements), wording.Percent(sum.CoveredPlain, sum.Statements))
	if sum.Boundaries > 0 {
		fmt.Fprintf(w, "      boundaries: %d of %d reached on both sides, %d right at the edge\n", sum.BothSides, sum.Boundaries, sum.Hit)
	}
	if sum.Guards > 0 {
		fmt.Fprintf(w, "      indexes and divisors: %d of %d taken to the last value allowed\n", sum.GuardsHit, sum.Guards)
	}
	misses := 0
	for _, reach := range r.Reach {
		if !reach.Missed() {
			break
		}
		if misses++; misses <= maxMisses {
			fmt.Fprintf(w, "      missed %s:%d:%d: %s in %s: %s\n             %s\n",
				shortPath(reach.File), reach.Line, reach.Column, printable(reach.Condition), reach.Func, reach.Closest, reach.Advice)
		}
	}
	if misses > maxMisses {
		fmt.Fprintf(w, "      and %d more missed; -json lists every boundary\n", misses-maxMisses)
	}
	for _, skip := range r.Skipped {
		reason, _, _ := strings.Cut(skip.Reason, "\n")
		fmt.Fprintf(w, "      skipped %s: %s\n", skip.Test, printable(reason))
	}
	for _, note := range r.Notes {
		fmt.Fprintf(w, "      note: %s\n", note)
	}
}

// A boundaryLine and a packageLine are the other lines of "test -json".
type boundaryLine struct {
	resultLine
	guided.Reach
}

type packageLine struct {
	resultLine
	guided.Totals
	Skipped []guided.Skip `json:"skipped,omitempty"`
	Notes   []string      `json:"notes,omitempty"`
}

func printResultsJSON(results []*guided.Result) error {
	var lines []any
	for _, r := range results {
		path := r.Program.Package.Path
		for _, f := range r.Failures {
			lines = append(lines, newFailureLine(r, f))
		}
		for _, f := range r.Leads {
			line := newFailureLine(r, f)
			line.Type, line.Replay = "lead", ""
			lines = append(lines, line)
		}
		for _, reach := range r.Reach {
			reach.File = shortPath(reach.File)
			lines = append(lines, boundaryLine{resultLine{"boundary", path}, reach})
		}
		lines = append(lines, packageLine{resultLine{"package", path}, r.Totals(), r.Skipped, r.Notes})
	}
	return printJSON(lines)
}
