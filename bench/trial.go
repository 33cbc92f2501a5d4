//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// An attempt is the time to the first failure, or all the time allowed if there was none.
type attempt struct {
	elapsed time.Duration
	found   bool
}

// An entrant is a tool that has been built.
type entrant struct {
	tool
	module string
}

// trial has the entrant search for one bug, in a directory of its own.
func (b *bench) trial(parent context.Context, e entrant, bug string, seed int) (attempt, error) {
	dir, err := os.MkdirTemp(b.scratch, "trial")
	if err != nil {
		return attempt{}, err
	}
	defer os.RemoveAll(dir)
	// With a pipe, the wait would include that for the children.
	logFile, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		return attempt{}, err
	}
	defer logFile.Close()

	ctx, cancel := context.WithTimeout(parent, b.trialTimeout)
	defer cancel()
	failure := filepath.Join(dir, "failure")
	cmd := command(ctx, dir, e.args(e.module, bug, seed)...)
	cmd.Stdout, cmd.Stderr = logFile, logFile
	cmd.Env = append(cmd.Env, "ZOO_CASE="+bug, "ZOO_FAILURE="+failure, "TMPDIR="+dir,
		fmt.Sprint("GODEBUG=fuzzseed=", seed), fmt.Sprint("RANDGEN_SEED=", seed))
	elapsed, err := runConfined(cmd)
	if err != nil {
		return attempt{}, err
	}
	printed, err := os.ReadFile(logFile.Name())
	if err != nil {
		return attempt{}, err
	}
	_, noFailure := os.Stat(failure)
	switch {
	case noFailure == nil || !e.harnessed && isFailure(string(printed)):
		return attempt{elapsed: min(elapsed, b.trialTimeout), found: true}, nil
	case ctx.Err() != nil || !e.harnessed && cmd.ProcessState.Success():
		return attempt{elapsed: b.trialTimeout}, parent.Err()
	}
	return attempt{}, fmt.Errorf("%s stopped on %s without a finding:\n%s", e.name, bug, tail(string(printed)))
}

// isFailure reports whether a test binary printed that a test failed, or that one killed it.
func isFailure(printed string) bool {
	return strings.Contains(printed, "--- FAIL: TestRandgen") || strings.Contains(printed, "fatal error: ")
}
