package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/table"
	"github.com/randgen/randgen/internal/wording"
	"github.com/randgen/randgen/prop/engine"
)

// maxTableLines is how many survivors and how many skips are listed as text.
const maxTableLines = 12

func formatTableResult(r *table.Result) string {
	w := new(strings.Builder)
	for _, f := range r.Failures {
		fmt.Fprintf(w, "--- FAIL: %s (%s)\n%s\n\n", f.Target, r.Package, indented(engine.FormatFailure(engine.TestInfo{}, f.Result, "")))
	}
	for _, change := range r.Changes {
		fmt.Fprintln(w, printable(formatChange(change)))
	}
	for _, path := range r.Written {
		fmt.Fprintln(w, "wrote", shortPath(path))
	}
	verdict := "ok   "
	if r.HasFindings() {
		verdict = "FAIL "
	} else if r.RowCount == 0 {
		verdict = "none "
	}
	fmt.Fprintf(w, "%s %s: %s, %d new%s\n", verdict, r.Package, count(r.RowCount, "row"), r.AddedCount, formatScores(r))

	var survivors, skips []string
	for _, isReached := range []bool{true, false} {
		for _, s := range r.Survivors {
			if label := map[bool]string{true: "survives", false: "not reached"}[isReached]; s.IsReached == isReached {
				survivors = append(survivors, fmt.Sprintf("%s: %s:%d in %s: %s as %s", label, shortPath(s.File), s.Line, s.Func, s.Original, s.Mutant))
			}
		}
	}
	for _, skip := range r.Skipped {
		skips = append(skips, "no table: "+skip.Target+": "+skip.Reason)
	}
	for _, line := range slices.Concat(abridgeLines(survivors), abridgeLines(skips), r.Notes) {
		fmt.Fprintf(w, "      %s\n", printable(line))
	}
	return w.String()
}

func abridgeLines(lines []string) []string {
	if len(lines) <= maxTableLines {
		return lines
	}
	return append(lines[:maxTableLines:maxTableLines], fmt.Sprintf("and %d more; -json lists them all", len(lines)-maxTableLines))
}

func formatChange(c table.Change) string {
	text := fmt.Sprintf("%s:%d: %s/%s: ", shortPath(c.File), c.Line, c.Test, c.Row)
	switch {
	case c.Slot == "":
		return text + "fails: " + c.Reason
	case c.IsUpdated:
		return text + fmt.Sprintf("updated %s from %s to %s", c.Slot, c.Old, c.New)
	case c.Reason == "":
		return text + fmt.Sprintf("%s changed from %s to %s; -update rewrites it", c.Slot, c.Old, c.New)
	}
	return text + fmt.Sprintf("%s changed from %s to %s; not rewritten, since %s", c.Slot, c.Old, c.New, c.Reason)
}

func formatScores(r *table.Result) string {
	if r.MutantCount == 0 {
		return ""
	}
	killedCount := r.MutantCount - len(r.Survivors)
	text := fmt.Sprintf("; the tables kill %d of %s (%s)", killedCount, count(r.MutantCount, "mutant"), wording.Percent(killedCount, r.MutantCount))
	switch score := r.Existing; {
	case score == nil:
		return text
	case score.TriedCount < r.MutantCount:
		return text + fmt.Sprintf(", the existing tests %d of a sample of %d (%s)", score.KilledCount, score.TriedCount, wording.Percent(score.KilledCount, score.TriedCount))
	default:
		return text + fmt.Sprintf(", the existing tests %d (%s)", score.KilledCount, wording.Percent(score.KilledCount, score.TriedCount))
	}
}

// These are the lines of "table -json".
type (
	tableFailureLine struct {
		resultLine
		Target  string `json:"target"`
		Verdict string `json:"verdict"`
		Message string `json:"message"`
		Code    string `json:"code,omitempty"`
	}
	changeLine struct {
		resultLine
		sourceLine
		Test    string `json:"test"`
		Row     string `json:"row"`
		What    string `json:"what,omitempty"`
		Old     string `json:"old,omitempty"`
		New     string `json:"new,omitempty"`
		Updated bool   `json:"updated"`
		Reason  string `json:"reason,omitempty"`
	}
	survivorLine struct {
		resultLine
		sourceLine
		Column   int    `json:"column"`
		Func     string `json:"func"`
		Original string `json:"original"`
		Mutant   string `json:"mutant"`
		Reached  bool   `json:"reached"`
	}
	tablePackageLine struct {
		resultLine
		Written  []string       `json:"written,omitempty"`
		Rows     int            `json:"rows"`
		Added    int            `json:"added"`
		Mutants  int            `json:"mutants"`
		Killed   int            `json:"killed"`
		Existing *existingScore `json:"existingTests,omitempty"`
		Skipped  []tableSkip    `json:"skipped,omitempty"`
		Notes    []string       `json:"notes,omitempty"`
	}
	existingScore struct {
		KilledCount int `json:"killed"`
		TriedCount  int `json:"mutants"`
	}
	tableSkip struct {
		Target string `json:"name"`
		Reason string `json:"reason"`
	}
)

func printTableJSON(r *table.Result) error {
	var lines []any
	for _, f := range r.Failures {
		line := tableFailureLine{resultLine{"failure", r.Package}, f.Target, string(f.Status), f.Failure.Describe(), ""}
		if f.Reproducer != nil {
			line.Code = f.Reproducer.Source()
		}
		lines = append(lines, line)
	}
	for _, c := range r.Changes {
		lines = append(lines, changeLine{resultLine{"change", r.Package}, sourceLine{shortPath(c.File), c.Line}, c.Test, c.Row, c.Slot, c.Old, c.New, c.IsUpdated, c.Reason})
	}
	for _, s := range r.Survivors {
		lines = append(lines, survivorLine{resultLine{"survivor", r.Package}, sourceLine{shortPath(s.File), s.Line}, s.Column, s.Func, s.Original, s.Mutant, s.IsReached})
	}
	summary := tablePackageLine{
		resultLine: resultLine{"package", r.Package}, Rows: r.RowCount, Added: r.AddedCount,
		Mutants: r.MutantCount, Killed: r.MutantCount - len(r.Survivors), Existing: (*existingScore)(r.Existing), Notes: r.Notes,
	}
	for _, path := range r.Written {
		summary.Written = append(summary.Written, shortPath(path))
	}
	for _, skip := range r.Skipped {
		summary.Skipped = append(summary.Skipped, tableSkip(skip))
	}
	return printJSON(append(lines, summary))
}
