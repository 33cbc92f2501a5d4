package main

import (
	"context"
	"errors"
	"flag"
	"slices"
	"strconv"

	"github.com/randgen/randgen/internal/guided"
)

// searchFlags declares the flags of a guided search.
func searchFlags(flags *flag.FlagSet, set *guided.Options) {
	flags.Func("seed", "pick other cases by the number `N`", func(text string) error {
		n, err := strconv.ParseInt(text, 10, 64)
		set.Seed = strconv.FormatInt(n, 10)
		return errors.Unwrap(err)
	})
	flags.DurationVar(&set.Time, "time", 0, "search on all cores for the duration `D`, such as 30s or 1h")
}

// search runs a guided search and shows its progress. It then calls use, while the programs in dir are still built.
func search(cmd command, patterns []string, opts guided.Options, use func(ctx context.Context, results []*guided.Result, dir string) error) error {
	if opts.Time < 0 {
		return cmd.usageError("-time cannot be negative")
	}
	pkgs, err := loadPackages(patterns)
	if err != nil {
		return err
	}
	return withScratch(func(ctx context.Context, dir string) error {
		progress := newProgress(opts.Time)
		opts.Watch = progress.show
		results, err := guided.Run(ctx, pkgs, dir, opts)
		if progress.clear(); err != nil {
			return err
		}
		if err := use(ctx, results, dir); err != nil {
			return err
		}
		if slices.ContainsFunc(results, func(r *guided.Result) bool { return len(r.Failures) > 0 }) {
			return errFindings
		}
		return nil
	})
}
