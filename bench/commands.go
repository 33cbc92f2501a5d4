//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const staticcheck = "honnef.co/go/tools/cmd/staticcheck@v0.8.2"

// A step is one timed command. The patterns of an input follow its arguments.
type step struct {
	name string
	args []string
	// before runs first, and is not timed.
	before func(ctx context.Context, module string, patterns []string) error
	// runsTests says that it takes long, and may find a failure. The others run three times.
	runsTests bool
	// findings says that exit code 1 is no error.
	findings bool
	// keepsCache says that randgen's cache holds the results of the previous run. Otherwise it is empty.
	keepsCache bool
}

// steps are in the order of use. Those up to gen see no generated files.
func (b *bench) steps() []step {
	vet := []string{"go", "vet", "-vettool=" + b.randgen}
	generate := func(ctx context.Context, module string, patterns []string) error {
		_, err := output(ctx, module, append([]string{b.randgen}, patterns...)...)
		return err
	}
	return []step{
		{name: "staticcheck, empty cache", args: []string{filepath.Join(b.scratch, "staticcheck")}, before: b.coolStaticcheck, findings: true},
		{name: "staticcheck, nothing changed", args: []string{filepath.Join(b.scratch, "staticcheck")}, before: b.installStaticcheck, findings: true},
		{name: "go vet", args: []string{"go", "vet"}, before: edit, findings: true},
		{name: "vet pass", args: vet, before: edit, findings: true},
		{name: "randgen list", args: []string{b.randgen, "list"}},
		{name: "randgen", args: []string{b.randgen}, before: removeGenerated},
		{name: "randgen, nothing changed", args: []string{b.randgen}, keepsCache: true},
		{name: "randgen -check", args: []string{b.randgen, "-check"}, before: generate},
		{name: "go test", args: []string{"go", "test", "-count=1"}, runsTests: true,
			before: func(ctx context.Context, module string, patterns []string) error {
				if err := generate(ctx, module, patterns); err != nil {
					return err
				}
				_, err := output(ctx, module, append([]string{"go", "test", "-run=^$"}, patterns...)...) // compiles
				return err
			}},
		{name: "randgen test", args: []string{b.randgen, "test"}, runsTests: true},
		{name: "randgen locate", args: []string{b.randgen, "locate"}, runsTests: true},
		{name: "randgen diff", args: []string{b.randgen, "diff"}, before: commitAndChange, runsTests: true},
	}
}

// A cost is what one command used, with its children.
type cost struct {
	wall, cpu time.Duration
	memory    int64 // KiB, of the largest process
	stopped   bool
}

func (c cost) String() string {
	switch {
	case c == cost{}:
		return ""
	case c.stopped:
		return fmt.Sprintf("over %.0f", c.wall.Seconds())
	}
	return fmt.Sprintf("%.2f / %.2f / %d", c.wall.Seconds(), c.cpu.Seconds(), c.memory>>10)
}

// timeCommands prints the cost of each step on each input, and how it grows.
func (b *bench) timeCommands(ctx context.Context) error {
	steps := slices.DeleteFunc(b.steps(), func(s step) bool { return !b.commands.MatchString(s.name) })
	inputs := slices.DeleteFunc(b.allInputs(), func(in input) bool { return !b.inputs.MatchString(in.name) })
	costs := map[string][]cost{} // by input, for each step
	names, sizes := []string{"Command"}, []string{"Lines"}
	for _, in := range inputs {
		module, err := b.newModule()
		if err != nil {
			return err
		}
		patterns, err := in.write(ctx, module)
		if err != nil {
			return err
		}
		lines, err := countLines(module, patterns)
		if err != nil {
			return err
		}
		names, sizes = append(names, in.name), append(sizes, fmt.Sprint(lines))
		costs[in.name] = make([]cost, len(steps))
		for i, s := range steps {
			if in.static && s.runsTests {
				continue
			}
			if costs[in.name][i], err = b.cheapest(ctx, s, module, patterns); err != nil {
				return fmt.Errorf("%s on %s: %w", s.name, in.name, err)
			}
			log.Printf("%s on %s: %v", s.name, in.name, costs[in.name][i])
		}
	}

	fmt.Fprintln(b.out, "\nWall seconds / processor seconds / MB of the largest process.")
	heading(b.out, names...)
	row(b.out, sizes...)
	for i, s := range steps {
		cells := []string{s.name}
		for _, in := range inputs {
			cells = append(cells, costs[in.name][i].String())
		}
		row(b.out, cells...)
	}
	heading(b.out, "Ten times the code", "Command", "Processor time", "Memory")
	for _, in := range inputs {
		for i, small := range costs[in.tenTimes] {
			if large := costs[in.name][i]; large.cpu > 0 && !large.stopped && !small.stopped {
				row(b.out, in.name, steps[i].name,
					fmt.Sprintf("%.1f×", float64(large.cpu)/float64(small.cpu)), fmt.Sprintf("%.1f×", float64(large.memory)/float64(small.memory)))
			}
		}
	}
	return nil
}

// cheapest returns the run of a step that used the least processor time, since
// the first may have had to fill the go command's cache.
func (b *bench) cheapest(ctx context.Context, s step, module string, patterns []string) (best cost, err error) {
	for run := range 3 {
		c, err := b.runStep(ctx, s, module, patterns)
		if run == 0 || c.cpu < best.cpu {
			best = c
		}
		if err != nil || s.runsTests || c.stopped || run > 0 && c.wall > 10*time.Second {
			return best, err
		}
	}
	return best, nil
}

// runStep prepares a step and measures it.
func (b *bench) runStep(ctx context.Context, s step, module string, patterns []string) (cost, error) {
	if s.before != nil {
		if err := s.before(ctx, module, patterns); err != nil {
			return cost{}, err
		}
	}
	return b.measure(ctx, s, module, patterns)
}

func (b *bench) measure(parent context.Context, s step, module string, patterns []string) (cost, error) {
	ctx, cancel := context.WithTimeout(parent, b.limit)
	defer cancel()
	cmd := command(ctx, module, slices.Concat(s.args, patterns)...)
	cmd.Env = append(cmd.Env, "STATICCHECK_CACHE="+b.staticcheckCache(), "RANDGEN_CACHE="+b.randgenCache(), "TMPDIR="+b.scratch)
	if !s.keepsCache {
		if err := os.RemoveAll(b.randgenCache()); err != nil {
			return cost{}, err
		}
	}
	start := time.Now()
	printed, err := cmd.CombinedOutput()
	wall := time.Since(start)
	switch {
	case ctx.Err() != nil:
		return cost{wall: wall, stopped: true}, parent.Err()
	case err != nil && (cmd.ProcessState.ExitCode() != 1 || !s.findings && !s.runsTests):
		return cost{}, fmt.Errorf("%w\n%s", err, tail(string(printed)))
	}
	state := cmd.ProcessState
	return cost{wall: wall, cpu: state.UserTime() + state.SystemTime(), memory: int64(state.SysUsage().(*syscall.Rusage).Maxrss)}, nil
}

func (b *bench) randgenCache() string { return filepath.Join(b.scratch, "randgen-cache") }

func (b *bench) staticcheckCache() string { return filepath.Join(b.scratch, "staticcheck-cache") }

func (b *bench) installStaticcheck(ctx context.Context, _ string, _ []string) error {
	if _, err := os.Stat(filepath.Join(b.scratch, "staticcheck")); err == nil {
		return nil
	}
	_, err := output(ctx, b.scratch, "env", "GOBIN="+b.scratch, "go", "install", staticcheck)
	return err
}

// coolStaticcheck installs staticcheck if need be, and empties its cache.
func (b *bench) coolStaticcheck(ctx context.Context, module string, patterns []string) error {
	if err := b.installStaticcheck(ctx, module, patterns); err != nil {
		return err
	}
	return os.RemoveAll(b.staticcheckCache())
}

// sources returns the Go files of the packages, but for tests.
func sources(module string, patterns []string) (paths []string) {
	for _, pattern := range patterns {
		files, _ := filepath.Glob(filepath.Join(module, pattern, "*.go")) // the pattern is valid
		paths = append(paths, slices.DeleteFunc(files, func(path string) bool { return strings.HasSuffix(path, "_test.go") })...)
	}
	return paths
}

func countLines(module string, patterns []string) (lines int, err error) {
	for _, path := range sources(module, patterns) {
		text, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		lines += bytes.Count(text, []byte("\n"))
	}
	return lines, nil
}
