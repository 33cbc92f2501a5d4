package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/generate"
)

// maxSkipReasons is how many reasons a summary lists.
const maxSkipReasons = 5

// printGenSummary says what gen has written, and what to do next. It prints nothing if no test has changed, or
// under go generate, which runs randgen once for each package and whose generators are silent by convention.
func printGenSummary(tallies []codegen.Tally, changes []generate.Change, patterns []string) {
	var fileCount, stubFileCount int
	for _, change := range changes {
		switch {
		case change.Content == nil || change.Previous != nil:
		case change.Stubs:
			stubFileCount++
		case codegen.SourceName(filepath.Base(change.Path)) != "":
			fileCount++
		}
	}
	if fileCount+stubFileCount == 0 || os.Getenv("GOFILE") != "" {
		return
	}
	total := codegen.Tally{SkipCounts: map[string]int{}}
	for _, tally := range tallies {
		total.TestCount += tally.TestCount
		total.TargetCount += tally.TargetCount
		for reason, skipCount := range tally.SkipCounts {
			total.SkipCounts[reason] += skipCount
		}
	}
	fmt.Printf("%s for %s; wrote %s", count(total.TestCount, "test"), count(total.TargetCount, "target"), count(fileCount, "test file"))
	if stubFileCount > 0 {
		fmt.Printf(" and %s of stubs", count(stubFileCount, "file"))
	}
	fmt.Println()
	if len(patterns) > 1 {
		patterns = []string{"./..."} // for short lines
	}
	formatCommand := func(words ...string) string { return shellLine(append(words, patterns...)) }
	printSkipCounts(total.SkipCounts, formatCommand("randgen", "list"))
	fmt.Printf("next: %s\n      %s, to record the failures that you do not fix today\n", formatCommand("go", "test"), formatCommand("randgen", "accept"))
	if stubFileCount > 0 {
		fmt.Println("      fill in the stubs in *_props_test.go, or delete them and set stubs = false in randgen.toml")
	}
}

func printSkipCounts(skipCounts map[string]int, listCommand string) {
	reasons := slices.SortedFunc(maps.Keys(skipCounts), func(a, b string) int {
		return cmp.Or(cmp.Compare(skipCounts[b], skipCounts[a]), cmp.Compare(a, b))
	})
	sum := func(reasons []string) (total int) {
		for _, reason := range reasons {
			total += skipCounts[reason]
		}
		return total
	}
	if len(reasons) == 0 {
		return
	}
	fmt.Printf("skipped %s, which %s explains:\n", count(sum(reasons), "target"), listCommand)
	for index, reason := range reasons {
		if index == maxSkipReasons && len(reasons) > maxSkipReasons+1 {
			fmt.Printf("%5d  other reasons\n", sum(reasons[index:]))
			break
		}
		fmt.Printf("%5d  %s\n", skipCounts[reason], printable(reason))
	}
}
