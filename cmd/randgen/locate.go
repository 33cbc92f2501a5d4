package main

import (
	"context"
	"flag"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/locate"
)

// locateFlags are the flags of randgen locate.
type locateFlags struct {
	guided.Options
	formula locate.Formula
	top     int
	json    bool
}

func locateCommand() command {
	return command{
		name:    "locate",
		args:    "[-json] [-formula NAME] [-top N] [-seed N] [-time D] [packages]",
		summary: "rank the lines behind each failure",
		detail: `It finds failures as "randgen test" does. For each one it runs similar cases, and
ranks the lines by what the failing cases do and the passing ones do not. It needs
no generated files, and writes nothing.`,
		setup: func(flags *flag.FlagSet) func([]string) error {
			set := locateFlags{formula: locate.Ochiai, IncludeKnown: true}
			flags.BoolVar(&set.json, "json", false, "print one JSON object a line for each failure, with every suspect")
			flags.Var(&set.formula, "formula", "score by the formula `NAME`: ochiai, tarantula or jaccard")
			flags.IntVar(&set.top, "top", 5, "show the `N` most suspect lines of each failure in the source")
			searchFlags(flags, &set.Options)
			return func(patterns []string) error { return locateFaults(patterns, set) }
		},
	}
}

func locateFaults(patterns []string, set locateFlags) error {
	if set.top < 1 {
		return locateCommand().usageError("-top must be at least 1")
	}
	return search(locateCommand(), patterns, set.Options, func(ctx context.Context, results []*guided.Result, _ string) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		for _, r := range results {
			progress := newProgress(0)
			rankings, err := locate.Rank(ctx, r, set.formula)
			progress.clear()
			switch {
			case err != nil:
			case set.json:
				err = printRankingsJSON(r, rankings)
			default:
				err = printRankings(r, rankings, set.top)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
