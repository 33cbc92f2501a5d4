package main

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/randgen/randgen/internal/guided"
)

func printFailure(w io.Writer, r *guided.Result, f guided.Failure) {
	fmt.Fprintf(w, "--- FAIL: %s (%s)\n%s\n\n", f.Test.Name, r.Program.Package.Path, indented(failureReport(r, f)))
}

// replayCommand returns what runs a failure again from the current directory, or "".
func replayCommand(r *guided.Result, f guided.Failure) string {
	if f.Replay == "" {
		return ""
	}
	command, dir := f.Replay, ""
	if path := shortPath(r.Program.Package.Dir); filepath.IsLocal(path) && path != "." {
		dir = " " + shellLine([]string{"./" + filepath.ToSlash(path)})
	} else if path != "." {
		dir = " " + shellLine([]string{filepath.ToSlash(path)})
	}
	if r.Program.Stale && r.Program.Fuzz {
		command = "randgen -fuzz" + dir + " && " + command
	} else if r.Program.Stale {
		command = "randgen" + dir + " && " + command
	}
	return command + dir
}

// failureReport returns a failure as go test would print it, with a replay command that works from here.
func failureReport(r *guided.Result, f guided.Failure) string {
	f.Replay = replayCommand(r, f)
	return f.Report()
}

// A failureLine is a failure in the JSON of test and locate.
type failureLine struct {
	resultLine
	Test    string `json:"test"`
	Target  string `json:"target"`
	Law     string `json:"law,omitempty"`
	Verdict string `json:"verdict"`
	Message string `json:"message"`
	sourceLine
	Code       string   `json:"code,omitempty"`
	Boundaries []string `json:"boundaries,omitempty"`
	Replay     string   `json:"replay,omitempty"`
}

func newFailureLine(r *guided.Result, f guided.Failure) failureLine {
	line := failureLine{
		resultLine: resultLine{"failure", r.Program.Package.Path},
		Test:       f.Test.Name, Target: f.Target(), Law: f.Test.Law, Verdict: string(f.Status), Message: f.Failure.Describe(),
		Code: f.Code().Source(), Boundaries: f.Code().Boundaries, Replay: replayCommand(r, f),
	}
	if f.At.File != "" {
		line.sourceLine = sourceLine{File: shortPath(f.At.File), Line: f.At.Line}
	}
	return line
}
