package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// KnownFailuresPath is where "randgen accept" records the failures of a package, relative to its directory.
const KnownFailuresPath = "testdata/randgen/known_failures.txt"

// A KnownFailure is an entry of that file, or the description of one failing case in the same terms.
type KnownFailure struct {
	// Title and Source identify the cause without a line number, as "panic in ring.Parse" and the text of the statement.
	Title, Source string
	// Message, After and Boundaries tell apart the faults that share a statement. Each matches anything if it is empty.
	// Message is a prefix, After is the last method of a call sequence, and Boundaries are where directed cases fail.
	Message, After string
	Boundaries     []string
	// Test has found it, in the case that Replay encodes and Example shows.
	Test, Replay string
	Example      []string
	// Line and EndLine are its first and last line in the file.
	Line, EndLine int
}

// KnownFailures are those of one package.
type KnownFailures struct {
	Entries []*KnownFailure
	// ReadSource returns the file of a stack frame.
	ReadSource func(path string) ([]byte, error)
}

// ReadKnownFailures reads the file at path, which need not exist.
func ReadKnownFailures(path string) (*KnownFailures, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries, err := ParseKnownFailures(path, string(text))
	return &KnownFailures{Entries: entries, ReadSource: readSource}, err
}

// ParseKnownFailures returns the entries in text. An error names path and the line.
func ParseKnownFailures(path, text string) (entries []*KnownFailure, err error) {
	for index, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		line = strings.TrimSpace(line)
		words := strings.Fields(line)
		switch {
		case line == "" || line[0] == '#':
			continue
		case len(words) == 3 && slices.Contains(kindNames[:], words[0]) && words[1] == "in":
			entries = append(entries, &KnownFailure{Title: strings.Join(words, " "), Line: index + 1})
		case len(entries) == 0 || !entries[len(entries)-1].setField(line):
			const expected = `a title such as "panic in pkg.Func", or under it one of source, message, after, boundary, test, replay and example, with a colon`
			return nil, fmt.Errorf("%s:%d: unexpected or repeated line %.60q; expected %s", path, index+1, line, expected)
		}
		entries[len(entries)-1].EndLine = index + 1
	}
	for _, entry := range entries {
		if entry.Test == "" {
			return nil, fmt.Errorf(`%s:%d: %q has no "test:" line`, path, entry.Line, entry.Title)
		} else if _, _, err := ParseReplayCode(entry.Replay); entry.Replay != "" && err != nil {
			return nil, fmt.Errorf("%s:%d: %q has the invalid replay code %.60q", path, entry.Line, entry.Title, entry.Replay)
		}
	}
	return entries, nil
}

// setField reports whether line is "key: value" for a field that k can still take.
func (k *KnownFailure) setField(line string) bool {
	key, value, _ := strings.Cut(line, ":")
	value = collapseSpaces(value)
	field := map[string]*string{"source": &k.Source, "message": &k.Message, "after": &k.After, "test": &k.Test, "replay": &k.Replay}[key]
	switch {
	case key == "example":
		k.Example = append(k.Example, value)
	case key == "boundary" && value != "":
		k.Boundaries = append(k.Boundaries, value)
	case field != nil && *field == "" && value != "":
		*field = value
	default:
		return false
	}
	return true
}

// IsAssertion reports whether k is a broken property, and no panic, crash or hang.
func (k *KnownFailure) IsAssertion() bool { return strings.HasPrefix(k.Title, kindNames[Assertion]) }

// Covers reports whether k allows for the message, the method and the boundary of a failure that has its cause.
func (k *KnownFailure) Covers(seen KnownFailure) bool {
	isListed := func(boundary string) bool { return slices.Contains(k.Boundaries, boundary) }
	return (seen.Message == "" || strings.HasPrefix(seen.Message, k.Message)) &&
		(k.After == "" || seen.After == "" || k.After == seen.After) &&
		(k.Boundaries == nil || seen.Boundaries == nil || slices.ContainsFunc(seen.Boundaries, isListed))
}

// HasFatal reports whether some entry is of a kind that ends its process.
func (k *KnownFailures) HasFatal() bool {
	return slices.ContainsFunc(k.Entries, func(entry *KnownFailure) bool {
		return !entry.IsAssertion() && !strings.HasPrefix(entry.Title, kindNames[Panic])
	})
}

// A Match says how much of a failure is known.
type Match int

// The degrees of a match.
const (
	NoMatch    Match = iota
	CauseMatch       // another fault at the same statement is known
	FullMatch
)

// Find returns the description of a failure of test, and the entry that has its cause, if any.
// It ignores the boundary of the case unless byBoundary is set.
func (k *KnownFailures) Find(test string, result Result, byBoundary bool) (seen KnownFailure, entry *KnownFailure, match Match) {
	f := result.Failure
	if len(k.Entries) == 0 {
		return seen, nil, NoMatch
	}
	seen = k.describe(test, result)
	if byBoundary && f.Boundary != "" {
		seen.Boundaries = []string{collapseSpaces(f.Boundary)}
	}
	for _, candidate := range k.Entries {
		// The source of a recursive call is unknown, as is any source where a test binary runs without its module.
		hasCause := candidate.Title == seen.Title && (candidate.Source == seen.Source || seen.Source == "" || candidate.Source == "" && f.isUnbounded())
		hasCause = hasCause || f.isUnbounded() && slices.ContainsFunc(f.Stack, func(frame Frame) bool { // it was caught in a callee of the loop
			return candidate.Title == f.formatTitle(frame.ShortName()) && candidate.Source != "" && candidate.Source == k.findStatement(frame, true)
		})
		if !hasCause || f.Kind == Assertion && candidate.Test != test {
			continue
		}
		if candidate.Covers(seen) {
			return seen, candidate, FullMatch
		}
		entry, match = candidate, CauseMatch
	}
	return seen, entry, match
}

// AcceptVariable names a directory, and makes the tests report to "randgen accept" in place of failing. They
// read the known failures from the file AcceptInput there, and each writes an AcceptRecord to a new file that matches AcceptOutput.
const (
	AcceptVariable = "RANDGEN_ACCEPT"
	AcceptInput    = "known.txt"
	AcceptOutput   = "randgen-record-*.json"
)

// An AcceptRecord is what one check has found.
type AcceptRecord struct {
	Test string
	// Completed is set unless the check was skipped or cut short.
	Completed bool
	// Rounds holds the failing cases of each round that have the cause of an entry, with the Title and Source of that entry.
	Rounds [][]KnownFailure
	// New are the confirmed failures that have no entry.
	New []KnownFailure
}

// NewEntry returns the entry for a confirmed failure.
func (k *KnownFailures) NewEntry(test TestID, result Result) KnownFailure {
	entry := k.describe(test.Name, result)
	entry.Replay = formatReplayCode(test, result.Choices)
	if result.Reproducer != nil {
		entry.Example = strings.Split(result.Reproducer.Source(), "\n")
	}
	return entry
}
