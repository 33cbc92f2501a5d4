package main

import (
	"context"
	"flag"
	"os"
	"time"

	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/table"
)

func tableCommand() command {
	return command{
		name:    "table",
		args:    "[-update] [-json] [-time D] [packages]",
		summary: "write boundary cases as table-driven tests, with today's results",
		detail: `It writes X_table_test.go beside X.go, with rows that tell each comparison from one that
is moved by one. The files are yours: review the results, and edit them as you like. A later
run adds rows for new boundaries. It exits 1 if a call panics or hangs, or if a row fails.
To score your existing tests, it runs them under the same mutants.`,
		setup: func(flags *flag.FlagSet) func([]string) error {
			var opts table.Options
			flags.BoolVar(&opts.Update, "update", false, "rewrite the results that changed, except in rows that you wrote or edited")
			asJSON := flags.Bool("json", false, "print one JSON object a line: failures, changes, survivors and packages")
			flags.DurationVar(&opts.Time, "time", 8*time.Second, "search each package for about this much processor time")
			return func(patterns []string) error { return writeTables(patterns, opts, *asJSON) }
		},
	}
}

// writeTables goes on after a package that it cannot write, since the others take long and do not depend on it.
func writeTables(patterns []string, opts table.Options, asJSON bool) error {
	if opts.Time <= 0 {
		return tableCommand().usageError("-time must be positive")
	}
	pkgs, err := loadPackages(patterns)
	if err != nil {
		return err
	}
	return withScratch(func(ctx context.Context, scratch string) error {
		var errs []error
		hasFindings := false
		for _, pkg := range pkgs {
			result, err := table.Write(ctx, pkg, scratch, opts)
			if err != nil && ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				errs = append(errs, err)
				continue
			}
			hasFindings = hasFindings || result.HasFindings()
			if asJSON {
				err = printTableJSON(result)
			} else {
				_, err = os.Stdout.WriteString(formatTableResult(result))
			}
			if err != nil {
				return err
			}
		}
		if errs == nil && hasFindings {
			return errFindings
		}
		return load.Join(errs...)
	})
}
