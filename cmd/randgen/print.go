package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/randgen/randgen/internal/wording"
)

// warn prints a line on standard error, leaving the current directory off the paths in it.
func warn(line string) {
	if dir, err := os.Getwd(); err == nil && filepath.Dir(dir) != dir {
		line = strings.ReplaceAll(" "+line, " "+dir+string(filepath.Separator), " ")[1:]
	}
	activeStatusLine.Load().printAbove(func() { fmt.Fprintln(os.Stderr, "randgen:", line) })
}

// shortPath returns path relative to the current directory, if that is shorter.
func shortPath(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, path); err == nil && len(rel) < len(path) {
			return rel
		}
	}
	return path
}

// count returns "1 test" or "2 tests".
func count(n int, noun string) string { return fmt.Sprintf("%d %s", n, wording.Plural(n, noun)) }

// shellLine joins words into a command that is safe to paste.
func shellLine(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n\"'`$&|;<>()[]{}*?!#~\\") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func indented(text string) string {
	return regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(printable(text), "    $1")
}

// printable replaces the control characters that a panic's message could send to a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// A resultLine is what each line of JSON from test, diff and locate starts with.
type resultLine struct {
	Type    string `json:"type"`
	Package string `json:"package"`
}

// printJSON prints one object a line.
func printJSON[T any](lines []T) error {
	w := bufio.NewWriter(os.Stdout)
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for _, line := range lines {
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return w.Flush()
}
