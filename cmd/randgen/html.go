package main

import (
	"os"
	"slices"
	"time"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/report"
)

// writePage writes the page for -html, with the replay commands of the text output.
func writePage(path string, results []*guided.Result, started time.Time) error {
	run := report.Run{Command: "randgen " + shellLine(os.Args[1:]), Started: started}
	for _, r := range results {
		pkg := *r
		pkg.Failures = slices.Clone(r.Failures)
		for i, f := range r.Failures {
			pkg.Failures[i].Replay = replayCommand(r, f)
		}
		run.Packages = append(run.Packages, pkg)
	}
	if err := report.Write(path, run); err != nil {
		return err
	}
	warn("wrote " + path)
	return nil
}
