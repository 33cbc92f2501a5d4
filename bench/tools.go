//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/randgen/randgen/internal/zoo"
)

// A tool is one entrant in the race.
type tool struct {
	name string
	// build are the commands that make its programs, in a module that holds the bugs.
	build [][]string
	// args is the command that searches for one bug.
	args func(module, bug string, seed int) []string
	// harnessed says that it drives the harnesses of testdata/peers.
	harnessed bool
}

func (b *bench) selectedTools() []tool {
	all := []tool{b.randgenTool(), uniform, rapid, goFuzz, b.libFuzzerTool()}
	return slices.DeleteFunc(all, func(t tool) bool { return !b.tools.MatchString(t.name) })
}

// randgenTool runs all the tests of a package in their order, as go test would.
// Unlike a peer's, its time includes shrinking and describing the failure.
func (b *bench) randgenTool() tool {
	return tool{
		name:  "randgen",
		build: [][]string{{b.randgen, "./..."}, {"go", "test", "-c", "-vet=off", "-o", "bin/", "./..."}},
		args: func(module, bug string, _ int) []string {
			return []string{filepath.Join(module, "bin", bug+".test"), "-test.failfast"}
		},
	}
}

var uniform = tool{
	name: "uniform", harnessed: true,
	build: [][]string{{"go", "build", "-o", "search", "./uniform"}},
	args: func(module, _ string, seed int) []string {
		return []string{filepath.Join(module, "search"), fmt.Sprint("-seed=", seed)}
	},
}

var rapid = tool{
	name: "rapid", harnessed: true,
	build: [][]string{{"go", "test", "-c", "-o", "search", "./rapid"}},
	args: func(module, _ string, seed int) []string {
		// rapid counts up from its seed, so the seeds are far apart.
		return []string{filepath.Join(module, "search"), fmt.Sprint("-rapid.seed=", uint64(seed)<<56), fmt.Sprint("-rapid.checks=", int64(1)<<40), "-rapid.steps=30"}
	},
}

// typedBugs are those on which go test -fuzz does better with typed arguments than with bytes.
var typedBugs = []string{"bitsplit", "costbasis", "hostkey", "peerbucket", "spanorder"}

var goFuzz = tool{
	name: "go test -fuzz", harnessed: true,
	build: [][]string{{"go", "test", "-c", "-vet=off", "-fuzz=.", "-o", "search", "./gofuzz"}},
	args: func(module, bug string, _ int) []string {
		target := "FuzzBytes"
		if slices.Contains(typedBugs, bug) {
			target = "FuzzTyped"
		}
		return []string{filepath.Join(module, "search"), "-test.run=^$", "-test.fuzz=" + target,
			"-test.parallel=1", "-test.fuzzcachedir=corpus", "-test.fuzzminimizetime=0s"}
	},
}

func (b *bench) libFuzzerTool() tool {
	archive := []string{"go", "build", "-buildmode=c-archive", "-tags=libfuzzer", "-o", "harness.a", "-gcflags=all=-d=libfuzzer"}
	// Coverage and comparisons in these would only be noise.
	for _, pattern := range []string{"runtime/...", "internal/...", "syscall", "os", "sync/...", "reflect", "time"} {
		archive = append(archive, "-gcflags="+pattern+"=-d=libfuzzer=0")
	}
	return tool{
		name: "libFuzzer", harnessed: true,
		build: [][]string{append(archive, "./libfuzzer"), {"g++", "-o", "search", b.libFuzzer, "harness.a", "-pthread"}},
		args: func(module, _ string, seed int) []string {
			// Go must handle the signals that it turns into panics.
			return []string{filepath.Join(module, "search"), fmt.Sprint("-seed=", seed),
				"-use_value_profile=1", "-max_len=70000", "-len_control=0", "-handle_segv=0", "-handle_fpe=0"}
		},
	}
}

func (b *bench) peersDir() string { return filepath.Join(b.root, "bench", "testdata", "peers") }

// install builds a tool for the bugs, and returns its module.
func (b *bench) install(ctx context.Context, t tool, bugs []zoo.Case) (module string, err error) {
	if module, err = os.MkdirTemp(b.scratch, "zoo"); err != nil {
		return "", err
	}
	if t.harnessed { // one program holds every harness
		if bugs, err = b.harnessedBugs(); err != nil {
			return "", err
		}
	}
	if err := zoo.Unpack(module, bugs, !b.fixed); err != nil {
		return "", err
	}
	if t.harnessed {
		if err := os.Remove(filepath.Join(module, "go.mod")); err != nil {
			return "", err
		}
		if err := os.CopyFS(module, os.DirFS(b.peersDir())); err != nil {
			return "", err
		}
	}
	for _, step := range t.build {
		if _, err := output(ctx, module, step...); err != nil {
			return "", fmt.Errorf("building %s: %w", t.name, err)
		}
	}
	return module, nil
}
