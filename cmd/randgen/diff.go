package main

import (
	"context"
	"flag"
	"os"
	"strconv"
	"time"

	"github.com/randgen/randgen/internal/config"
	"github.com/randgen/randgen/internal/diff"
	"github.com/randgen/randgen/internal/load"
)

func diffCommand() command {
	return command{
		name:    "diff",
		args:    "[-base REV] [-json] [-seed N] [-time D] [packages]",
		summary: "find inputs on which the work tree and a git revision differ",
		detail: `Both revisions run the same cases, aimed at the lines that changed. It prints the
smallest input or sequence of calls that tells them apart, and exits 1 if there is one.
It needs no generated files, and changes neither the module nor the repository.`,
		setup: func(flags *flag.FlagSet) func([]string) error {
			var opts diff.Options
			flags.StringVar(&opts.Base, "base", "HEAD", "the git `revision` to compare with")
			asJSON := flags.Bool("json", false, "print one JSON object a line: differences and packages")
			seed := flags.Uint64("seed", 0, "pick other cases")
			flags.DurationVar(&opts.Time, "time", 5*time.Second, "search each package for about this much processor time")
			return func(patterns []string) error {
				opts.Seed = strconv.FormatUint(*seed, 10)
				return diffPackages(patterns, opts, *asJSON)
			}
		},
	}
}

func diffPackages(patterns []string, opts diff.Options, asJSON bool) error {
	if opts.Time <= 0 {
		return diffCommand().usageError("-time must be positive")
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	for _, module := range load.ListMainModules() {
		settings, _ := config.Read(module.Dir, module.Path) // loading reports the error
		warnOfUnmatchedPatterns(settings)
	}
	differs := false
	err = withScratch(func(ctx context.Context, temporary string) error {
		progress := newProgress(0)
		defer progress.clear()
		return diff.Run(ctx, dir, temporary, patterns, opts, func(r *diff.Result) (err error) {
			differs = differs || len(r.Differences) > 0
			progress.line.printAbove(func() {
				if asJSON {
					err = printDiffJSON(r, opts.Base)
				} else {
					_, err = os.Stdout.WriteString(diffText(r, opts.Base))
				}
			})
			return err
		})
	})
	if err == nil && differs {
		return errFindings
	}
	return err
}
