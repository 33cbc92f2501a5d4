package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/regress"
	"github.com/randgen/randgen/internal/report"
)

// testFlags are the flags of randgen test.
type testFlags struct {
	guided.Options
	json, save bool
	html       string
}

func testCommand() command {
	return command{
		name:    "test",
		args:    "[-json] [-seed N] [-time D] [-small] [-save] [-html FILE] [packages]",
		summary: "run a guided search, and show which boundaries it reached",
		detail: `It runs the tests that gen would write, and your filled-in stubs, with probes that
steer the cases toward each comparison. It needs no generated files, and writes
nothing unless asked. Ctrl-C ends the search and reports what it has found.`,
		setup: func(flags *flag.FlagSet) func([]string) error {
			var set testFlags
			flags.BoolVar(&set.json, "json", false, "print one JSON object a line: failures, boundaries and packages")
			searchFlags(flags, &set.Options)
			flags.BoolVar(&set.Small, "small", false, "also search with huge capacities lowered, and confirm at the real size")
			flags.BoolVar(&set.save, "save", false, "write each failure as an ordinary test, in a new file")
			flags.StringVar(&set.html, "html", "", "write failures, marked source and plots to `FILE`, as one page")
			return func(patterns []string) error { return test(patterns, set) }
		},
	}
}

func test(patterns []string, set testFlags) error {
	if set.html != "" { // before a search that may take hours
		if err := report.CheckPath(set.html); err != nil {
			return err
		}
	}
	started := time.Now()
	return search(testCommand(), patterns, set.Options, func(_ context.Context, results []*guided.Result, dir string) error {
		if !slices.ContainsFunc(results, func(r *guided.Result) bool { return len(r.Program.Tests) > 0 }) {
			warn(`nothing to test; "randgen list" says why`)
		}
		show := printResults
		if set.json {
			show = printResultsJSON
		}
		if err := show(results); err != nil {
			return err
		}
		if set.save {
			save(results, dir)
		}
		if set.html != "" {
			return writePage(set.html, results, started)
		}
		return nil
	})
}

// save writes a test for each failure. The Ctrl-C that ended the search does not stop it, but another does.
func save(results []*guided.Result, dir string) {
	ctx, stop := interruptible()
	defer stop()
	for _, r := range results {
		for _, f := range r.Failures {
			switch path, err := regress.Save(ctx, r.Program, f, dir); {
			case ctx.Err() != nil:
				return
			case errors.Is(err, regress.ErrExists):
				warn("kept " + shortPath(path) + ", which exists already")
			case err != nil:
				warn(fmt.Sprintf("cannot save the failure of %s: %v", f.Test.Name, err))
			default:
				warn("saved " + shortPath(path))
			}
		}
	}
}
