package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/system"
)

// The text report shows this much of each input and output.
const (
	maxShownLines      = 12
	maxShownLineLength = 200
)

// A relationLine is a line of "system -json".
type relationLine struct {
	Type string `json:"type"`
	system.Result
	Runs   int    `json:"runs"`
	Replay string `json:"replay,omitempty"`
	Saved  string `json:"saved,omitempty"`
}

// newRelationLine also saves the inputs of a violation, if -save asks for that.
func newRelationLine(r system.Result, f *systemFlags) (line relationLine, err error) {
	line = relationLine{Type: "relation", Result: r, Runs: f.Runs}
	if r.Verdict != system.Failed {
		return line, nil
	}
	line.Replay = shellLine(slices.Concat([]string{"randgen", "system"}, f.replayFlags, []string{"-relation", r.Relation, "--"}, f.Command))
	if f.saveDirectory != "" {
		line.Saved, err = saveInputs(r, f.saveDirectory, filepath.Ext(f.Input))
	}
	return line, err
}

// saveInputs writes both inputs to a new directory below parent, so that it replaces no file.
func saveInputs(r system.Result, parent, extension string) (directory string, err error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	if directory, err = os.MkdirTemp(parent, strings.Fields(r.Relation)[0]+"-"); err != nil {
		return "", err
	}
	return directory, errors.Join(
		os.WriteFile(filepath.Join(directory, "original"+extension), []byte(r.Original.Input), 0o666),
		os.WriteFile(filepath.Join(directory, "followup"+extension), []byte(r.FollowUp.Input), 0o666),
	)
}

func (r relationLine) formatText() string {
	var text string
	switch r.Verdict {
	case system.Passed:
		text = fmt.Sprintf("ok    %s: %s of %s\n", r.Relation, count(r.FollowUpCount, "follow-up"), count(r.RowCount, "row"))
	case system.Inconclusive:
		text = fmt.Sprintf("none  %s: %s\n", r.Relation, strings.ReplaceAll(r.Message, "\n", "\n      "))
	case system.Nondeterministic:
		text = fmt.Sprintf("--- FAIL: %s\n%s\n", r.Relation, indented(r.Message))
	default:
		text = fmt.Sprintf("--- FAIL: %s\n%s\n", r.Relation, indented(r.formatViolation()))
	}
	for _, note := range r.Notes {
		text += "      note: " + strings.ReplaceAll(printable(note), "\n", "\n      ") + "\n"
	}
	return text
}

func (r relationLine) formatViolation() string {
	text := fmt.Sprintf("%s\n\noriginal input, %d of %s:%s\nits output:%s\nfollow-up input (%s):%s\nits output:%s\n\nreplay: %s",
		r.Message, r.ShrunkRowCount, count(r.RowCount, "row"), formatExcerpt(r.Original.Input), formatExcerpt(r.Original.Output),
		r.Change, formatExcerpt(r.FollowUp.Input), formatExcerpt(r.FollowUp.Output), r.Replay)
	if r.Saved != "" {
		return text + "\nsaved:  " + r.Saved
	}
	return text + "\nsave:   add -save DIR, to get both inputs as files"
}

// formatExcerpt returns the first lines of text, each indented after a line feed.
func formatExcerpt(text string) (excerpt string) {
	if text == "" {
		return " none"
	}
	lineCount := 0
	for line := range strings.Lines(text) {
		if lineCount++; lineCount <= maxShownLines {
			line = strings.TrimSuffix(line, "\n")
			shown := fmt.Sprintf("%.*s", maxShownLineLength, line)
			if shown != line {
				shown += "..."
			}
			excerpt += "\n\t" + shown
		}
	}
	if lineCount > maxShownLines {
		excerpt += "\n\t... and " + count(lineCount-maxShownLines, "more line")
	}
	return excerpt
}
