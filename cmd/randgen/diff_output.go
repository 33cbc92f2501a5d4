package main

import (
	"fmt"
	"strings"

	"github.com/randgen/randgen/internal/diff"
)

// maxDiffLines is how many lines of each kind are listed as text.
const maxDiffLines = 12

func diffText(r *diff.Result, base string) string {
	w := new(strings.Builder)
	const work = "work tree"
	width := max(len(base), len(work)) + 1
	for _, d := range r.Differences {
		text := "\t" + strings.ReplaceAll(d.Code, "\n", "\n\t") + "\n"
		for _, o := range d.Observations {
			text += fmt.Sprintf("\n%s\n  %-*s %s\n  %-*s %s", o.What, width, base+":", o.Base, width, work+":", o.Work)
		}
		if d.Manner {
			text += "\nNo case differed in anything but these calls."
		}
		if len(d.Lines) > 0 {
			text += "\n\nchanged: " + strings.Join(diffLines(d.Lines, 4), ", ")
		}
		fmt.Fprintf(w, "--- DIFF: %s (%s)\n%s\n\n", d.Target, r.Package, indented(text))
	}
	ran := fmt.Sprintf("%s of %s", count(r.Cases, "case"), count(len(r.Compared), "target"))
	switch {
	case len(r.Differences) > 0:
		fmt.Fprintf(w, "DIFF  %s: %s from %s in %s\n", r.Package, count(len(r.Differences), "difference"), base, ran)
	case r.Cases > 0:
		fmt.Fprintf(w, "same  %s: no difference from %s in %s\n", r.Package, base, ran)
	case r.Changed == 0:
		fmt.Fprintf(w, "same  %s: no code changed since %s\n", r.Package, base)
	case len(r.NotCompared) == 0:
		fmt.Fprintf(w, "same  %s: no function reaches what changed since %s\n", r.Package, base)
	default:
		fmt.Fprintf(w, "none  %s: nothing that changed since %s could be compared\n", r.Package, base)
	}
	for _, note := range r.NotCompared {
		fmt.Fprintf(w, "      not compared: %s: %s\n", note.Name, note.Text)
	}
	for _, note := range r.Varying {
		fmt.Fprintf(w, "      varies by itself, so left out: %s: %s\n", note.Name, note.Text)
	}
	for _, line := range diffLines(r.Unreached, maxDiffLines) {
		fmt.Fprintf(w, "      not reached: %s\n", line)
	}
	return w.String()
}

// diffLines describes at most some lines, and counts the rest.
func diffLines(lines []diff.Line, most int) (texts []string) {
	for _, line := range lines[:min(len(lines), most)] {
		texts = append(texts, fmt.Sprintf("%s:%d in %s", shortPath(line.File), line.Line, line.Func))
	}
	if len(lines) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(lines)-most))
	}
	return texts
}

// A differenceLine and a comparedLine are the lines of "diff -json".
type differenceLine struct {
	resultLine
	Target       string             `json:"target"`
	Input        string             `json:"input"`
	Observations []diff.Observation `json:"observations"`
	Manner       bool               `json:"manner,omitempty"`
	Lines        []diff.Line        `json:"lines,omitempty"`
}

type comparedLine struct {
	resultLine
	Base        string      `json:"base"`
	Changed     int         `json:"changed"`
	Cases       int         `json:"cases"`
	Differences int         `json:"differences"`
	Compared    []string    `json:"compared,omitempty"`
	NotCompared []diff.Note `json:"notCompared,omitempty"`
	Varying     []diff.Note `json:"varying,omitempty"`
	Unreached   []diff.Line `json:"unreached,omitempty"`
}

func printDiffJSON(r *diff.Result, base string) error {
	short := func(lines []diff.Line) (shortened []diff.Line) {
		for _, line := range lines {
			line.File = shortPath(line.File)
			shortened = append(shortened, line)
		}
		return shortened
	}
	var lines []any
	for _, d := range r.Differences {
		lines = append(lines, differenceLine{resultLine{"difference", r.Package}, d.Target, d.Code, d.Observations, d.Manner, short(d.Lines)})
	}
	return printJSON(append(lines, comparedLine{
		resultLine{"package", r.Package}, base, r.Changed, r.Cases, len(r.Differences), r.Compared, r.NotCompared, r.Varying, short(r.Unreached),
	}))
}
