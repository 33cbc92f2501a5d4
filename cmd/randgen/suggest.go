package main

import (
	"fmt"
	"os"
	"strings"
)

// isBareWord reports whether a first argument is meant as a command, not as a
// flag or a package pattern.
func isBareWord(arg string) bool {
	return !strings.HasPrefix(arg, "-") && !strings.ContainsAny(arg, `./\`)
}

func unknownCommand(word string) error {
	if info, err := os.Stat(word); err == nil && info.IsDir() {
		return fmt.Errorf("unknown command %q; did you mean the package ./%s?", word, word)
	}
	best, least := "", 3
	for _, cmd := range commands() {
		distance := editDistance(strings.ToLower(word), cmd.name)
		if len(word) > 1 && (strings.HasPrefix(word, cmd.name) || strings.HasPrefix(cmd.name, word)) {
			distance = 0
		}
		if distance < min(least, len(cmd.name)-1) {
			best, least = cmd.name, distance
		}
	}
	if best != "" {
		return fmt.Errorf("unknown command %q; did you mean %q?", word, best)
	}
	return fmt.Errorf(`unknown command %q; see "randgen help", or for a package of that name run "randgen gen %s"`, word, word)
}

// editDistance returns the fewest insertions, deletions and replacements of a byte that turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
