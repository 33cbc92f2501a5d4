package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/randgen/randgen/internal/accept"
	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/prop/engine"
)

// acceptFlags are the flags of randgen accept.
type acceptFlags struct {
	guided.Options
	guided bool
}

func acceptCommand() command {
	return command{
		name:    "accept",
		args:    "[-guided] [-seed N] [-time D] [packages]",
		summary: "record today's failures as known, so that go test passes",
		detail: `It runs the tests on disk, and writes ` + engine.KnownFailuresPath + ` in each
package that has failures. Tests then search on behind those, and fail for any other
cause. Run it again to drop the failures that are fixed.`,
		setup: func(flags *flag.FlagSet) func([]string) error {
			var set acceptFlags
			flags.BoolVar(&set.guided, "guided", false, `also record what "randgen test" finds; -seed and -time imply it`)
			searchFlags(flags, &set.Options)
			return func(patterns []string) error { return acceptFailures(patterns, set) }
		},
	}
}

func acceptFailures(patterns []string, set acceptFlags) error {
	if set.Time < 0 {
		return acceptCommand().usageError("-time cannot be negative")
	}
	pkgs, err := loadPackages(patterns)
	if err != nil {
		return err
	}
	pkgs = slices.DeleteFunc(pkgs, func(pkg *load.Package) bool { return pkg.IsExcluded() && len(pkg.Generated) == 0 })
	if err := checkRuntimeCopies(pkgs, patterns); err != nil {
		return err
	}
	return withScratch(func(ctx context.Context, scratch string) error {
		candidates := make([][]engine.KnownFailure, len(pkgs))
		if set.guided || set.Seed != "" || set.Time > 0 {
			if candidates, err = findGuidedFailures(ctx, pkgs, scratch, set.Options); err != nil {
				return err
			}
		}
		progress := newProgress(0)
		outcomes := make([]*accept.Outcome, len(pkgs))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for index, pkg := range pkgs {
			group.Go(func() (err error) {
				outcomes[index], err = accept.Run(ctx, pkg, scratch, candidates[index])
				return err
			})
		}
		err := group.Wait()
		progress.clear()
		if err != nil {
			return err
		}
		var changes []generate.Change
		for _, outcome := range outcomes {
			changes = append(changes, outcome.Changes...)
		}
		if err := generate.Apply(changes); err != nil {
			return err
		}
		return printOutcomes(outcomes)
	})
}

// checkRuntimeCopies returns an error unless the tests of pkgs call the runtime of this release, which can report to accept.
func checkRuntimeCopies(pkgs []*load.Package, patterns []string) error {
	for _, pkg := range pkgs {
		if pkg.Module == nil {
			return fmt.Errorf("%s is not in the main module; randgen records failures only for a module's own packages", pkg.Path)
		}
		if len(pkg.Generated) == 0 || pkg.Module.PropDir() == "" {
			continue
		}
		if changes, err := generate.StaleProp(pkg.Module); err != nil || len(changes) > 0 {
			return cmp.Or(err, fmt.Errorf("%s is stale; first run: %s", pkg.Module.PropDir(), formatGenCommand(patterns)))
		}
	}
	return nil
}

// findGuidedFailures returns, for each package, the entries for the failures that a guided search finds.
func findGuidedFailures(ctx context.Context, pkgs []*load.Package, scratch string, opts guided.Options) ([][]engine.KnownFailure, error) {
	progress := newProgress(opts.Time)
	opts.Watch = progress.show
	results, err := guided.Run(ctx, pkgs, scratch, opts)
	progress.clear()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	entries := make([][]engine.KnownFailure, len(pkgs))
	for index, r := range results {
		if r.Program.Stale && len(r.Failures) > 0 {
			return nil, fmt.Errorf("the generated files of %s are stale, so go test cannot replay its failures; run randgen first", r.Program.Package.Path)
		}
		for _, f := range r.Failures {
			entries[index] = append(entries[index], r.Program.Known.NewEntry(f.Test.TestID, f.Result))
		}
	}
	return entries, nil
}

func printOutcomes(outcomes []*accept.Outcome) (err error) {
	var total, added, dropped int
	for _, outcome := range outcomes {
		for _, change := range outcome.Changes {
			fmt.Println(shortPath(change.Path) + ":")
		}
		printEntries("added", outcome.Added)
		printEntries("dropped", outcome.Dropped)
		total += outcome.Count
		added += len(outcome.Added)
		dropped += len(outcome.Dropped)
		if summary, output, _ := strings.Cut(outcome.Problem, "\n"); summary != "" {
			fmt.Printf("FAIL  %s: %s\n%s\n", outcome.Package.Path, summary, indented(output))
			err = errFindings
		}
	}
	if total+dropped == 0 && !slices.ContainsFunc(outcomes, func(outcome *accept.Outcome) bool { return outcome.TestCount > 0 }) {
		return errors.New("there are no generated tests to run; run randgen first")
	}
	fmt.Printf("%s: %d added, %d dropped\n", count(total, "known failure"), added, dropped)
	return err
}

func printEntries(label string, entries []engine.KnownFailure) {
	for _, entry := range entries {
		fmt.Printf("  %-9s%s\n", label, printable(strings.TrimSuffix(entry.Title+": "+entry.Source, ": ")))
	}
}
