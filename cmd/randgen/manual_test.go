package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A page is README.md or a page under docs.
type page struct {
	path     string
	prose    []passage // each line outside the fences
	examples []*example
}

// A passage is text of a page, with the place where it starts.
type passage struct {
	at, text string
}

// An example is a fenced block, or one command line of a block.
type example struct {
	passage
	isCommand bool
	tested    bool
}

// readManual returns the pages by their names, such as "README" and "diff".
func readManual(t *testing.T) map[string]*page {
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]*page{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[strings.TrimSuffix(filepath.Base(path), ".md")] = parsePage(path, string(text))
	}
	return pages
}

func parsePage(path, text string) *page {
	p := &page{path: path}
	var block *example
	fenced, language, indent := false, "", ""
	for i, text := range strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		line := passage{fmt.Sprintf("%s:%d", filepath.Base(path), i+1), strings.TrimPrefix(text, indent)}
		before, after, isFence := strings.Cut(text, "```")
		isFence = isFence && strings.TrimSpace(before) == ""
		command, prompted := strings.CutPrefix(line.text, "$ ")
		switch {
		case isFence && fenced:
			fenced, block, indent = false, nil, ""
		case isFence:
			fenced, language, indent = true, after, before
		case !fenced:
			p.prose = append(p.prose, line)
		case prompted || language == "sh":
			if block = nil; command != "" && command[0] != '#' {
				p.examples = append(p.examples, &example{passage: passage{line.at, command}, isCommand: true})
			}
		case block == nil:
			block = &example{passage: line}
			p.examples = append(p.examples, block)
		default:
			block.text += "\n" + line.text
		}
	}
	return p
}
