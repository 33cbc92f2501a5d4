package main

import (
	"bufio"
	"flag"
	"fmt"
	"go/token"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/internal/generate"
)

func listCommand() command {
	return command{
		name:    "list",
		args:    "[-json] [packages]",
		summary: "show boundaries, planned tests, and each skip with its reason",
		setup: func(flags *flag.FlagSet) func([]string) error {
			asJSON := flags.Bool("json", false, "print one JSON object a line, for each target")
			return func(patterns []string) error { return list(patterns, *asJSON) }
		},
	}
}

// A listedTarget is one line of "list -json".
type listedTarget struct {
	Package string `json:"package"`
	Target  string `json:"target"`
	sourceLine
	Tests      []string          `json:"tests,omitempty"`
	Skip       string            `json:"skip,omitempty"`
	Path       []string          `json:"path,omitempty"`
	Boundaries []listedBoundary  `json:"boundaries,omitempty"`
	Inferences []listedInference `json:"inferences,omitempty"`
	Gaps       []listedGap       `json:"gaps,omitempty"`
}

type listedBoundary struct {
	Condition string `json:"condition"`
	Func      string `json:"func"`
	sourceLine
	Kind      string   `json:"kind"`
	Subject   string   `json:"subject,omitempty"`
	Values    []string `json:"values,omitempty"`
	Unreached string   `json:"unreached,omitempty"`
}

type listedInference struct {
	Conclusion string `json:"conclusion"`
	Law        string `json:"law,omitempty"`
	Test       string `json:"test,omitempty"`
	Rule       string `json:"rule"`
	Evidence   string `json:"evidence"`
	Quoted     bool   `json:"quoted,omitempty"`
	sourceLine
}

type listedGap struct {
	Law    string `json:"law"`
	Reason string `json:"reason"`
}

type sourceLine struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func list(patterns []string, asJSON bool) error {
	pkgs, err := loadPackages(patterns)
	if err != nil {
		return err
	}
	progress := newProgress(0)
	listings, err := generate.Each(pkgs, generate.Options{KeepFuzz: true}, listTargets)
	progress.clear()
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(slices.Concat(listings...))
	}
	out := bufio.NewWriter(os.Stdout)
	for i, targets := range listings {
		if i > 0 {
			fmt.Fprintln(out)
		}
		printPackage(out, pkgs[i].Path, targets)
	}
	return out.Flush()
}

func listTargets(plan *generate.Plan) ([]listedTarget, error) {
	if plan.Suite == nil {
		return nil, nil
	}
	at := func(pos token.Pos) sourceLine {
		position := plan.Fset.Position(pos)
		return sourceLine{File: shortPath(position.Filename), Line: position.Line}
	}
	var targets []listedTarget
	for _, entry := range plan.Suite.Entries() {
		target := listedTarget{
			Package: plan.Package.Path, Target: entry.Target, sourceLine: at(entry.Pos),
			Tests: entry.Tests, Skip: entry.Skip, Path: entry.Path,
		}
		for _, b := range entry.Boundaries {
			target.Boundaries = append(target.Boundaries, listedBoundary{
				Condition: b.Condition, Func: b.Func, sourceLine: at(b.Pos),
				Kind: b.Kind, Subject: b.Subject, Values: b.Values, Unreached: b.Unreached,
			})
		}
		for _, inference := range entry.Inferences {
			target.Inferences = append(target.Inferences, listedInference{
				Conclusion: inference.Conclusion, Law: inference.Law, Test: inference.Test,
				Rule: inference.Rule.Name, Evidence: inference.Text, Quoted: inference.Quoted, sourceLine: at(inference.Pos),
			})
		}
		for _, gap := range entry.Gaps {
			target.Gaps = append(target.Gaps, listedGap{Law: gap.Law, Reason: gap.Reason})
		}
		targets = append(targets, target)
	}
	return targets, nil
}

func printPackage(w io.Writer, path string, targets []listedTarget) {
	tests := map[string]bool{} // the methods of a type share its tests
	boundaries, skipped := 0, 0
	for _, target := range targets {
		for _, test := range target.Tests {
			tests[test] = true
		}
		boundaries += len(target.Boundaries)
		if target.Skip != "" {
			skipped++
		}
	}
	fmt.Fprintf(w, "%s: %s, %s, %d skipped\n", path, count(len(tests), "test"), count(boundaries, "boundary"), skipped)
	for _, target := range targets {
		printTarget(w, target)
	}
}

// A rowPrinter writes the labelled lines under a target.
type rowPrinter struct{ w io.Writer }

// printRow prints nothing for an empty text.
func (p rowPrinter) printRow(label, text string) {
	if text != "" {
		fmt.Fprintf(p.w, "  %-10s%s\n", label, text)
	}
}

func (p rowPrinter) printEvidence(inference listedInference) {
	evidence := inference.Evidence
	if inference.Quoted {
		evidence = strconv.Quote(evidence)
	}
	p.printRow("", "  "+inference.Rule+": "+evidence)
}

func printTarget(w io.Writer, target listedTarget) {
	fmt.Fprintf(w, "\n%s  %s:%d\n", target.Target, target.File, target.Line)
	p := rowPrinter{w}
	for _, test := range target.Tests {
		p.printRow("test", test)
		for _, inference := range target.Inferences {
			if inference.Test == test {
				p.printEvidence(inference)
			}
		}
	}
	p.printRow("skipped", target.Skip)
	p.printRow("", strings.Join(target.Path, " -> "))
	p.printGaps(target)
	previous := ""
	for _, inference := range target.Inferences {
		if inference.Law != "" {
			continue
		}
		if inference.Conclusion != previous {
			p.printRow("inferred", inference.Conclusion)
		}
		previous = inference.Conclusion
		p.printEvidence(inference)
	}
	for _, boundary := range target.Boundaries {
		p.printBoundary(boundary, target.Target)
	}
}

// printGaps prints the evidence against a law once, under its last gap.
func (p rowPrinter) printGaps(target listedTarget) {
	for i, gap := range target.Gaps {
		p.printRow("untested", gap.Law+": "+gap.Reason)
		if slices.ContainsFunc(target.Gaps[i+1:], func(later listedGap) bool { return later.Law == gap.Law }) {
			continue
		}
		for _, inference := range target.Inferences {
			if inference.Law == gap.Law && inference.Test == "" {
				p.printEvidence(inference)
			}
		}
	}
}

func (p rowPrinter) printBoundary(boundary listedBoundary, target string) {
	condition := boundary.Condition
	if boundary.Func != "" && boundary.Func != target {
		condition += " in " + boundary.Func
	}
	p.printRow("boundary", condition+"  ("+boundary.Kind+")")
	if boundary.Subject != "" {
		p.printRow("", strings.TrimSuffix(boundary.Subject+": "+strings.Join(boundary.Values, ", "), ": "))
	}
	if boundary.Unreached != "" {
		p.printRow("", "not aimed at: "+boundary.Unreached)
	}
}
