package zoo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Verdict says how the tests of a case did on both of its versions.
type Verdict string

// The verdicts. A build error is never a catch.
const (
	Caught     Verdict = "caught"      // the buggy version fails and the fixed one passes
	Missed     Verdict = "missed"      // the buggy version does not fail
	Quiet      Verdict = "quiet"       // the case has no bug, and its tests pass
	FalseAlarm Verdict = "false-alarm" // the fixed version fails
	Broken     Verdict = "broken"      // a version does not build
)

// A Result is the score of one case.
type Result struct {
	Case
	Verdict            Verdict
	BuggyRun, FixedRun Run
}

// A Run is what go test did with one version of a case.
type Run struct {
	Elapsed time.Duration
	Output  string
	outcome outcome
}

type outcome int

const (
	notBuilt outcome = iota
	passed
	failed
	noTests
)

var outcomes = map[string]outcome{"pass": passed, "fail": failed, "skip": noTests}

// Score unpacks the buggy and the fixed versions into two modules under dir,
// has addTests write tests into each, and runs them with plain go test.
func Score(dir string, cases []Case, addTests func(module string) error) ([]Result, error) {
	buggy, err := runVersion(filepath.Join(dir, "buggy"), slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return c.Buggy == nil }), true, addTests)
	if err != nil {
		return nil, err
	}
	fixed, err := runVersion(filepath.Join(dir, "fixed"), cases, false, addTests)
	if err != nil {
		return nil, err
	}
	var results []Result
	for _, c := range cases {
		result := Result{Case: c, Verdict: Missed, BuggyRun: buggy[c.Name], FixedRun: fixed[c.Name]}
		switch bad, good := result.BuggyRun.outcome, result.FixedRun.outcome; {
		case bad == notBuilt && c.Buggy != nil || good == notBuilt:
			result.Verdict = Broken
		case good == failed:
			result.Verdict = FalseAlarm
		case c.Buggy == nil && good == passed:
			result.Verdict = Quiet
		case bad == failed && good == passed:
			result.Verdict = Caught
		}
		results = append(results, result)
	}
	return results, nil
}

// String returns the result as one row of a table.
func (r Result) String() string {
	return fmt.Sprintf("%-8s%-14s%-11s%-11s%-12s%6.2fs when fixed", r.Group, r.Name, r.Kind, r.Oracle, r.Verdict, r.FixedRun.Elapsed.Seconds())
}

func runVersion(module string, cases []Case, buggy bool, addTests func(string) error) (map[string]Run, error) {
	if len(cases) == 0 {
		return nil, nil
	}
	if err := Unpack(module, cases, buggy); err != nil {
		return nil, err
	}
	if err := addTests(module); err != nil {
		return nil, fmt.Errorf("adding tests to %s: %w", module, err)
	}
	// Most of the cost is building, so this leaves out vet and debug information.
	args := []string{"test", "-json", "-count=1", "-timeout=60s", "-vet=off", "-gcflags=-dwarf=false", "-ldflags=-s -w"}
	for _, c := range cases {
		args = append(args, "./"+c.Name)
	}
	if buggy { // the flag -failfast would stop the other packages too
		args = append(args, "-args", "-test.failfast")
	}
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = module, &stderr
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOPROXY=off")
	log, err := cmd.Output()
	if len(log) == 0 { // otherwise err only says that tests failed
		return nil, fmt.Errorf("go test in %s: %v\n%s", module, err, &stderr)
	}
	return readEvents(log)
}

// readEvents returns the runs in the output of go test -json, by case name.
func readEvents(log []byte) (map[string]Run, error) {
	runs := map[string]Run{}
	output := map[string][]string{} // by package, or by the ImportPath of a build
	for line := range bytes.Lines(log) {
		var event struct {
			Action, Package, ImportPath, Test, Output, FailedBuild string
			Elapsed                                                float64
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, fmt.Errorf("reading the output of go test: %w", err)
		}
		source := event.Package + event.ImportPath
		output[source] = append(output[source], event.Output)
		result, ends := outcomes[event.Action]
		if !ends || event.Test != "" {
			continue
		}
		if event.FailedBuild != "" {
			result, source = notBuilt, event.FailedBuild
		}
		runs[strings.TrimPrefix(event.Package, modulePath+"/")] = Run{
			Elapsed: time.Duration(event.Elapsed * float64(time.Second)),
			Output:  strings.Join(output[source], ""),
			outcome: result,
		}
	}
	return runs, nil
}
