package report

import (
	"cmp"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/randgen/randgen/internal/probe"
)

const (
	byteOrderMark = "\uFEFF"
	// Tables and embedded data are left out, since they can be most of a package.
	contextLines = 30   // shown around each statement and mark
	maxLineBytes = 1000 // shown of one line
)

// A listing gathers what is known about the lines of a package's files.
type listing struct {
	*section
	files map[string]*file
}

// A file is a source file with its marks.
type file struct {
	ID, Name                  string
	Open                      bool
	Failures, Missed, Marks   int
	Statements, StatementsRun int
	// Problem says why the lines are missing or may be wrong.
	Problem string
	Lines   []*line

	known map[int]*line
}

// A line is one line of source, or stands for some that are left out.
type line struct {
	Number, Omitted int
	// ID is set if something links to the line.
	ID       string
	Coverage coverage
	Spans    []span
	Cards    []*card
	Findings []*finding
}

// A coverage says which cases ran a line. That of its least run statement counts.
type coverage int

const (
	noStatement coverage = iota
	ranPlain
	ranGuided
	neverRan
)

func (c coverage) String() string { return [...]string{"", "ran", "guided", "never"}[c] }

// A span is text of one style.
type span struct {
	Text    string
	Comment bool
	Card    *card
}

func newListing(s *section) *listing {
	l := &listing{s, map[string]*file{}}
	for _, statement := range s.Statements {
		f, c := l.file(statement.File), neverRan
		if f.Statements++; statement.Ran {
			f.StatementsRun, c = f.StatementsRun+1, ranGuided
		}
		if statement.Plain {
			c = ranPlain
		}
		at := f.line(statement.Line)
		at.Coverage = max(at.Coverage, c)
	}
	return l
}

func (l *listing) file(path string) *file {
	if l.files[path] == nil {
		l.files[path] = &file{ID: fmt.Sprintf("%s-f%d", l.ID, len(l.files)), Name: l.shortName(path), known: map[int]*line{}}
	}
	return l.files[path]
}

func (f *file) line(n int) *line {
	if f.known[n] == nil {
		f.known[n] = &line{Number: n}
	}
	return f.known[n]
}

// link makes the line at a position a target for links.
func (l *listing) link(at probe.Position) (*file, *line, place) {
	if at.File == "" {
		return new(file), new(line), place{}
	}
	f := l.file(at.File)
	target := f.line(at.Line)
	target.ID = fmt.Sprintf("%s-%d", f.ID, at.Line)
	return f, target, place{fmt.Sprintf("%s:%d", f.Name, at.Line), target.ID}
}

func (l *listing) addFinding(found *finding) place {
	f, at, p := l.link(found.At)
	f.Failures, at.Findings = f.Failures+1, append(at.Findings, found)
	return p
}

func (l *listing) addCard(c *card) place {
	f, at, p := l.link(c.Position)
	if f.Marks, at.Cards = f.Marks+1, append(at.Cards, c); c.Missed() {
		f.Missed++
	}
	return p
}

// read returns the files with their text, those with failures and misses first.
func (l *listing) read(started time.Time) []*file {
	for path, f := range l.files {
		content, err := os.ReadFile(path)
		if err != nil {
			f.Problem = "This file cannot be read: " + errors.Unwrap(err).Error() + "."
			continue
		}
		if info, err := os.Stat(path); err == nil && info.ModTime().After(started) {
			f.Problem = "This file changed during the run, so its marks may be in the wrong places."
		}
		f.setLines(content)
	}
	files := slices.SortedFunc(maps.Values(l.files), func(a, b *file) int {
		return cmp.Or(b.Failures-a.Failures, b.Missed-a.Missed, cmp.Compare(a.Name, b.Name))
	})
	room := openLines
	for _, f := range files {
		if f.Open = l.alone && len(f.Lines) <= room && (f.Failures+f.Missed > 0 || len(files) == 1); f.Open {
			room -= len(f.Lines)
		}
	}
	return files
}

func (f *file) setLines(content []byte) {
	texts := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
	shown := make([]bool, len(texts))
	for n := range f.known {
		for i := max(n-1-contextLines, 0); i < min(n+contextLines, len(texts)); i++ {
			shown[i] = true
		}
	}
	comments, offset := commentBytes(content), 0
	for i, text := range texts {
		if shown[i] {
			l := f.line(i + 1)
			l.setSpans(strings.TrimSuffix(text, "\r"), comments[offset:])
			f.Lines = append(f.Lines, l)
		} else if i == 0 || shown[i-1] {
			f.Lines = append(f.Lines, &line{Omitted: 1})
		} else {
			f.Lines[len(f.Lines)-1].Omitted++
		}
		offset += len(text) + 1
	}
}

// commentBytes says of each byte whether it is in a comment.
func commentBytes(content []byte) []bool {
	in := make([]bool, len(content))
	file := token.NewFileSet().AddFile("", -1, len(content))
	var s scanner.Scanner
	s.Init(file, content, nil, scanner.ScanComments)
	for pos, tok, text := s.Scan(); tok != token.EOF; pos, tok, text = s.Scan() {
		// The scanner leaves carriage returns out of the text.
		for i, left := file.Offset(pos), len(text); tok == token.COMMENT && left > 0 && i < len(in); i++ {
			if in[i] = true; content[i] != '\r' {
				left--
			}
		}
	}
	return in
}

func (l *line) setSpans(text string, comments []bool) {
	end := min(len(text), maxLineBytes)
	owners := make([]*card, end)
	// A condition inside another is marked over it, and of two alike the worse shows.
	cards := slices.Clone(l.Cards)
	slices.Reverse(cards)
	slices.SortStableFunc(cards, func(a, b *card) int { return len(b.Condition) - len(a.Condition) })
	for _, c := range cards {
		from, to := extent(text[:end], c.Column-1, c.Condition)
		for i := from; i < to; i++ {
			owners[i] = c
		}
	}
	start := 0
	if l.Number == 1 && strings.HasPrefix(text, byteOrderMark) {
		start = len(byteOrderMark)
	}
	for i := start + 1; i <= end; i++ {
		if i == end || owners[i] != owners[start] || comments[i] != comments[start] {
			l.Spans, start = append(l.Spans, span{text[start:i], comments[start], owners[start]}), i
		}
	}
	if end < len(text) {
		l.Spans = append(l.Spans, span{Text: fmt.Sprintf(" … %s more", count(len(text)-end, "byte")), Comment: true})
	}
}

// extent returns the bytes of a line to mark for a condition with its operator at an
// offset: the condition if the line has all of it, however spaced, and otherwise that word.
func extent(text string, offset int, condition string) (from, to int) {
	if offset < 0 || offset >= len(text) {
		return 0, 0
	}
	condition = strings.ReplaceAll(condition, " ", "")
	for from := offset; from >= 0; from-- {
		to, rest := from, condition
		for ; to < len(text) && rest != ""; to++ {
			if text[to] == rest[0] {
				rest = rest[1:]
			} else if to == from || text[to] != ' ' && text[to] != '\t' {
				break
			}
		}
		if rest == "" && to > offset {
			return from, to
		}
	}
	return offset, offset + strings.IndexAny(text[offset:]+" ", " \t")
}
