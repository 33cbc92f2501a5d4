package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/locate"
)

func printRankings(r *guided.Result, rankings []locate.Ranking, top int) error {
	w := bufio.NewWriter(os.Stdout)
	path := r.Program.Package.Path
	for _, ranking := range rankings {
		printFailure(w, r, ranking.Failure)
		if len(ranking.Suspects) == 0 {
			fmt.Fprintf(w, "    no line is ranked: %s\n\n", ranking.Note)
			continue
		}
		fmt.Fprintf(w, "    cases:    %d failing alike, %d passing\n", ranking.Failed, ranking.Passed)
		fmt.Fprintf(w, "    entropy:  %s\n", entropyTrail(ranking.Entropy))
		if ranking.Note != "" {
			fmt.Fprintf(w, "    note:     %s\n", ranking.Note)
		}
		for i, s := range ranking.Suspects[:min(top, len(ranking.Suspects))] {
			fmt.Fprintf(w, "\n    %d. %s:%d in %s, score %.2f\n", i+1, shortPath(s.File), s.Line, s.Func, s.Score)
			for _, reason := range s.Reasons {
				fmt.Fprintf(w, "       %s\n", printable(reason))
			}
			if err := printSource(w, s.File, s.Line); err != nil {
				return err
			}
		}
		fmt.Fprintln(w)
	}
	switch {
	case len(r.Program.Tests) == 0:
		fmt.Fprintf(w, "none  %s: nothing to test\n", path)
	case len(rankings) == 0:
		fmt.Fprintf(w, "ok    %s: no failure in %s\n", path, count(r.Cases, "case"))
	default:
		fmt.Fprintf(w, "FAIL  %s: %s\n", path, count(len(rankings), "failure"))
	}
	return w.Flush()
}

// entropyTrail gives the entropy after the first case, the last, and each power of four between.
//
//randgen:require len(entropy) > 0
func entropyTrail(entropy []float64) string {
	var bits, cases []string
	for n := 1; ; n = min(4*n, len(entropy)) {
		bits, cases = append(bits, fmt.Sprintf("%.2f", entropy[n-1])), append(cases, fmt.Sprint(n))
		if n == len(entropy) {
			return fmt.Sprintf("%s bits after case %s", strings.Join(bits, " → "), strings.Join(cases, ", "))
		}
	}
}

// printSource shows a line of a file between its two neighbours.
func printSource(w io.Writer, file string, line int) error {
	source, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	lines := slices.Collect(bytes.Lines(bytes.TrimPrefix(source, []byte("\uFEFF"))))
	for n := max(line-1, 1); n <= min(line+1, len(lines)); n++ {
		mark := " "
		if n == line {
			mark = ">"
		}
		text := fmt.Sprintf("       %s %4d | %s", mark, n, strings.ReplaceAll(string(lines[n-1]), "\t", "    "))
		fmt.Fprintln(w, printable(strings.TrimRight(text, " \r\n")))
	}
	return nil
}

// A rankingLine is a line of "locate -json".
type rankingLine struct {
	failureLine
	Suspects []locate.Suspect `json:"suspects"`
	Failed   int              `json:"failed"`
	Passed   int              `json:"passed"`
	Entropy  []float64        `json:"entropy,omitempty"`
	Note     string           `json:"note,omitempty"`
}

func printRankingsJSON(r *guided.Result, rankings []locate.Ranking) error {
	round := func(x float64) float64 { return math.Round(x*1e4) / 1e4 }
	var lines []rankingLine
	for _, ranking := range rankings {
		line := rankingLine{
			failureLine: newFailureLine(r, ranking.Failure),
			Suspects:    []locate.Suspect{}, Failed: ranking.Failed, Passed: ranking.Passed, Note: ranking.Note,
		}
		for _, s := range ranking.Suspects {
			s.File, s.Score = shortPath(s.File), round(s.Score)
			line.Suspects = append(line.Suspects, s)
		}
		for _, bits := range ranking.Entropy {
			line.Entropy = append(line.Entropy, round(bits))
		}
		lines = append(lines, line)
	}
	return printJSON(lines)
}
