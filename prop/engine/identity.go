package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// This file describes a failure in terms that stay the same when lines move.

// describe returns a failure of test in the terms of an entry.
func (k *KnownFailures) describe(test string, result Result) KnownFailure {
	f := result.Failure
	seen := KnownFailure{Title: f.formatTitle(test), Test: test, After: f.After}
	if site := f.findSite(); site.Function != "" {
		seen.Title = f.formatTitle(site.ShortName())
		if f.Kind != StackOverflow && (site.IsInModule(modulePath) || strings.HasSuffix(site.File, "_test.go")) {
			seen.Source = k.findStatement(site, f.isUnbounded())
		}
	}
	if result.Reproducer == nil || f.Kind != Assertion { // a described assertion has another message
		seen.Message = f.generalizeMessage()
	}
	return seen
}

// findStatement returns the text of a frame's line, or of the outermost loop around it. If its function
// has that text more than once, the later ones are numbered. It relies on the indentation of gofmt.
func (k *KnownFailures) findStatement(frame Frame, findLoop bool) string {
	text, _ := k.ReadSource(frame.File) // without it, the title alone identifies the cause
	lines := strings.Split(string(text), "\n")
	if frame.Line < 1 || frame.Line > len(lines) {
		return ""
	}
	getDepth := func(index int) int { return len(lines[index]) - len(strings.TrimLeft(lines[index], " \t")) }
	getCode := func(index int) string {
		code, _, _ := strings.Cut(lines[index], " //")
		return collapseSpaces(code)
	}
	start, statement := frame.Line-1, frame.Line-1
	for depth := getDepth(start) + 1; start > 0 && !strings.HasPrefix(lines[start], "func ") && !strings.HasPrefix(lines[start], "var "); start-- {
		if code := getCode(start); getDepth(start) > 0 && getDepth(start) < depth && code != "" {
			depth = getDepth(start)
			if findLoop && strings.HasPrefix(code, "for ") {
				statement = start
			}
		}
	}
	code, number := getCode(statement), 1
	if findLoop && !strings.HasPrefix(code, "for ") {
		return ""
	}
	for index := start; index < statement; index++ {
		if getCode(index) == code {
			number++
		}
	}
	if number > 1 {
		return fmt.Sprintf("%s // #%d", code, number)
	}
	return code
}

// readSource also finds a file that -trimpath has named by its import path.
func readSource(path string) ([]byte, error) {
	if relative, isTrimmed := strings.CutPrefix(path, modulePath+"/"); isTrimmed {
		path = filepath.Join(FindModuleRoot(startDirectory), relative)
	}
	return os.ReadFile(path)
}

// FindModuleRoot returns the nearest directory at or above directory that has a go.mod, or else the root of the file system.
func FindModuleRoot(directory string) string {
	if _, err := os.Stat(filepath.Join(directory, "go.mod")); err == nil || directory == filepath.Dir(directory) {
		return directory
	}
	return FindModuleRoot(filepath.Dir(directory))
}

var kindNames = [...]string{
	Assertion: "assertion", Panic: "panic", Fatal: "crash", OutOfMemory: "crash", Deadlock: "deadlock",
	Timeout: "hang", HeapOverflow: "hang", StackOverflow: "hang",
}

func (f *Failure) formatTitle(function string) string { return kindNames[f.Kind] + " in " + function }

// valuePattern matches a quoted text or a number.
var valuePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(\\.|[^"])*"?|'(\\.[0-9a-f]*|.)'|-?\b\d\w*(\.\d+)?(e[-+]\d+)?`)
})

// generalizeMessage returns the part of the message that does not depend on the inputs. Where the statement itself panics, that is nothing.
func (f *Failure) generalizeMessage() string {
	line, _, _ := strings.Cut(ClipText(f.Message), "\n")
	if reason, ok := strings.CutPrefix(line, "panic: runtime error: "); ok {
		line, _, _ = strings.Cut(reason, " [")
	} else if f.Kind != Assertion {
		return ""
	}
	return collapseSpaces(valuePattern().ReplaceAllString(line, "_"))
}

func collapseSpaces(text string) string { return strings.Join(strings.Fields(text), " ") }

// formatVariant returns what is equal for two failures that a file of known failures cannot tell apart.
func (f *Failure) formatVariant() string {
	return strings.Join([]string{f.Cause, f.generalizeMessage(), f.After, f.Boundary}, "\n")
}
