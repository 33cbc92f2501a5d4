//go:build linux

package main

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var aboutOurFile = regexp.MustCompile(`(?m)^.*(_randgen_test\.go|_props_test\.go|internal/randgen/prop).*$`)

// vetStd generates tests for a copy of std, and fails if go vet objects to one. It runs none.
func (b *bench) vetStd(ctx context.Context) error {
	module, err := b.newModule()
	if err != nil {
		return err
	}
	patterns, err := copyStd(ctx, module)
	if err != nil {
		return err
	}
	if _, err := output(ctx, module, append([]string{b.randgen}, patterns...)...); err != nil {
		return err
	}
	// The copies have findings of their own, so the exit code says nothing.
	printed, _ := command(ctx, module, append([]string{"go", "vet"}, patterns...)...).CombinedOutput()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	findings := aboutOurFile.FindAllString(string(printed), -1)

	var lengths []int
	tested := 0
	for _, pattern := range patterns {
		more, err := testLengths(filepath.Join(module, pattern))
		if err != nil {
			return err
		}
		lengths, tested = append(lengths, more...), tested+min(len(more), 1)
	}
	if len(lengths) == 0 {
		return fmt.Errorf("no test was written")
	}
	slices.Sort(lengths)
	heading(b.out, "Packages copied", "With tests", "Tests", "Lines of the median test, with its generator", "Findings of go vet in our files")
	row(b.out, fmt.Sprint(len(patterns)), fmt.Sprint(tested), fmt.Sprint(len(lengths)), fmt.Sprint(lengths[len(lengths)/2]), fmt.Sprint(len(findings)))
	if len(findings) > 0 {
		return fmt.Errorf("go vet objects:\n%s", strings.Join(findings, "\n"))
	}
	return nil
}
