package vet

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/load"
)

// Untargeted reports each boundary that no generated test aims at. It is advice, and off by default.
var Untargeted = &analysis.Analyzer{
	Name: "untargeted",
	Doc: `also report each boundary that no generated test aims at, and why

Before a package has generated tests, that is every boundary, with the values
that randgen would try.`,
	URL:      docURL + "untargeted",
	Requires: []*analysis.Analyzer{summaries},
	Run: quietly(func(pass *analysis.Pass) error {
		return withSummaries(pass, func(pkg *boundaries.Package) error { return checkUntargeted(pass, pkg) })
	}),
}

// A verdict says why no test aims at a boundary. The reason is empty if one does.
type verdict struct {
	pos       token.Pos
	condition string
	reason    string
	// rank orders the verdicts on one boundary, which several targets may reach. The least counts.
	rank int
}

const (
	aimed = iota
	notWritten
	unreached
	skipped
)

func checkUntargeted(pass *analysis.Pass, pkg *boundaries.Package) error {
	settings, _ := readConfig(pass) // Directive reports the error
	// Only the plan's entries are used, and they do not depend on the path of the runtime.
	options := codegen.Options{PropPath: "prop", ConstraintOf: load.Constraints(), Config: settings, ModulePath: pass.Module.Path}
	verdicts := judge(pkg, codegen.Plan(pkg, options))
	slices.SortStableFunc(verdicts, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(a.pos, b.pos), cmp.Compare(a.condition, b.condition), cmp.Compare(a.rank, b.rank))
	})
	ignored := read(pass).Ignored(pass.Analyzer.Name)
	for _, v := range slices.CompactFunc(verdicts, func(a, b verdict) bool { return a.pos == b.pos && a.condition == b.condition }) {
		if v.rank != aimed && pkg.FileAt(v.pos).IsHandwritten() && !ignored(v.pos) && !isExcluded(settings, pkg, v.pos) {
			pass.Reportf(v.pos, "no generated test aims at %s: %s", v.condition, v.reason)
		}
	}
	return nil
}

// judge returns a verdict for each boundary of each target.
func judge(pkg *boundaries.Package, suite *codegen.Suite) (verdicts []verdict) {
	exists := func(test string) bool { return pkg.Types.Scope().Lookup(test) != nil }
	summaryAt := map[token.Pos]*boundaries.Summary{}
	for _, fn := range pkg.Funcs {
		summaryAt[fn.Object.Pos()] = fn.Summary
	}
	for _, entry := range suite.Entries() {
		if entry.IsTotal && len(entry.Tests) == 0 {
			continue
		}
		if summary := summaryAt[entry.Pos]; entry.Skip != "" && summary != nil {
			for _, b := range summary.Boundaries {
				verdicts = append(verdicts, verdict{b.Site.Pos, b.Site.Text, entry.Target + " is skipped: " + entry.Skip, skipped})
			}
		}
		for _, b := range entry.Boundaries {
			v := verdict{pos: b.Pos, condition: b.Condition}
			switch {
			case b.Unreached != "":
				v.rank, v.reason = unreached, b.Unreached
			case len(entry.Tests) == 0:
				v.rank, v.reason = unreached, entry.Target+" gets no test"
			case !slices.ContainsFunc(entry.Tests, exists):
				v.rank, v.reason = notWritten, entry.Target+` has none yet; run "randgen" to write one`
				if len(b.Values) > 0 {
					v.reason += " (" + b.Subject + ": " + strings.Join(b.Values, ", ") + ")"
				}
			}
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}
