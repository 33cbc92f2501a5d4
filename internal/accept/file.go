package accept

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/randgen/randgen/prop/engine"
)

const defaultHeader = `# Failures that "randgen accept" has recorded. Tests pass despite these, and fail for any other cause.
# Run "randgen accept" again after a fix. Lines that start with # are yours, and are kept.`

// A file is a known_failures.txt, with its comments.
type file struct {
	header, footer []string
	blocks         []*block
	usesCRLF       bool
}

// A block is an entry with the comments that belong to it.
type block struct {
	engine.KnownFailure
	// above holds the comments before the title, and inside those among and after the fields.
	above, inside []string
	// fields holds the lines after the title as the user left them. It is nil once the entry has changed.
	fields    []string
	isDropped bool
}

func parseFile(path, text string) (*file, error) {
	entries, err := engine.ParseKnownFailures(path, text)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n")
	for index, line := range lines {
		lines[index] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	f := &file{usesCRLF: strings.Contains(text, "\r\n")}
	next := 0 // index of the first line that no block has
	for _, entry := range entries {
		end := entry.EndLine
		for end < len(lines) && isComment(lines[end]) && lines[end][0] != '#' {
			end++
		}
		b := &block{KnownFailure: *entry, above: lines[next : entry.Line-1], fields: lines[entry.Line:end]}
		b.inside = slices.DeleteFunc(slices.Clone(b.fields), func(line string) bool { return !isComment(line) })
		f.blocks = append(f.blocks, b)
		next = end
	}
	if len(f.blocks) == 0 {
		f.header = lines
		return f, nil
	}
	f.footer = lines[next:]
	// Only the last paragraph above the first entry is about that entry.
	first := f.blocks[0]
	split := len(first.above)
	for split > 0 && first.above[split-1] != "" {
		split--
	}
	f.header, first.above = first.above[:split], first.above[split:]
	return f, nil
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// format returns the text of the file, or "" if it would have no entry and none of the user's comments.
func (f *file) format() string {
	paragraphs := []string{cmp.Or(joinLines(f.header), defaultHeader)}
	slices.SortStableFunc(f.blocks, func(a, b *block) int {
		kindA, functionA, _ := strings.Cut(a.Title, " in ")
		kindB, functionB, _ := strings.Cut(b.Title, " in ")
		return cmp.Or(cmp.Compare(functionA, functionB), cmp.Compare(kindA, kindB), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Test, b.Test))
	})
	for _, b := range f.blocks {
		paragraphs = append(paragraphs, joinLines(b.format()))
	}
	paragraphs = slices.DeleteFunc(append(paragraphs, joinLines(f.footer)), func(text string) bool { return text == "" })
	text := strings.Join(paragraphs, "\n\n") + "\n"
	switch {
	case text == defaultHeader+"\n":
		return ""
	case f.usesCRLF:
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func joinLines(lines []string) string { return strings.Trim(strings.Join(lines, "\n"), "\n") }

func (b *block) format() []string {
	lines := slices.Clone(b.above)
	if b.isDropped {
		for _, comment := range b.inside {
			lines = append(lines, strings.TrimSpace(comment))
		}
		return lines
	}
	lines = append(lines, b.Title)
	if b.fields != nil {
		return append(lines, b.fields...)
	}
	addField := func(key string, values ...string) {
		for _, value := range values {
			if value != "" {
				lines = append(lines, fmt.Sprintf("\t%-10s%s", key+":", value))
			}
		}
	}
	addField("source", b.Source)
	addField("message", b.Message)
	addField("after", b.After)
	addField("boundary", b.Boundaries...)
	addField("test", b.Test)
	addField("replay", b.Replay)
	addField("example", abridgeExample(b.Example)...)
	return append(lines, b.inside...)
}

// abridgeExample returns as much of a reproducer as a reviewer would read.
func abridgeExample(example []string) (lines []string) {
	const maxLineCount, maxRuneCount = 8, 140
	for _, line := range example {
		if runes := []rune(strings.TrimSpace(line)); len(runes) > maxRuneCount {
			lines = append(lines, string(runes[:maxRuneCount])+"…")
		} else if len(runes) > 0 {
			lines = append(lines, string(runes))
		}
	}
	if len(lines) > maxLineCount {
		lines = slices.Replace(lines, maxLineCount/2, len(lines)-maxLineCount/2+1, "…")
	}
	return lines
}
