package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link       = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	codeSpan   = regexp.MustCompile("`[^`]+`")
	notInSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
	invocation = regexp.MustCompile(`(?:^|[\x60 ])randgen((?: [^ \x60&|;#]+)*)`)
	flagCell   = regexp.MustCompile("`-([a-z]+)")
)

// Each link leads to a file of the repository, and to a heading if it names one.
func TestDocsLinks(t *testing.T) {
	for _, p := range readManual(t) {
		for _, line := range p.prose {
			for _, m := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(line.text, "code"), -1) {
				path, anchor := p.path, m[2]
				if m[1] != "" {
					path = filepath.Join(filepath.Dir(p.path), m[1])
				}
				if _, err := os.Stat(path); err != nil {
					t.Errorf("%s: %v", line.at, err)
				} else if anchor != "" && !slices.Contains(anchors(t, path), anchor) {
					t.Errorf("%s: %s has no heading #%s", line.at, filepath.Base(path), anchor)
				}
			}
		}
	}
}

// anchors returns the names that GitHub gives to the headings of a page.
func anchors(t *testing.T, path string) (names []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range parsePage(path, string(text)).prose {
		if strings.HasPrefix(line.text, "#") {
			title := strings.TrimSpace(notInSlug.ReplaceAllString(line.text, ""))
			names = append(names, strings.ToLower(strings.ReplaceAll(title, " ", "-")))
		}
	}
	return names
}

// Each randgen command that the prose quotes exists, and has the flags that it is given.
func TestDocsCommands(t *testing.T) {
	for _, p := range readManual(t) {
		for _, line := range p.prose {
			for _, span := range codeSpan.FindAllString(line.text, -1) {
				for _, m := range invocation.FindAllStringSubmatch(span, -1) {
					checkInvocation(t, line.at, strings.Fields(m[1]))
				}
			}
		}
	}
}

func checkInvocation(t *testing.T, at string, args []string) {
	cmd := commands()[0]
	if len(args) > 0 && isBareWord(args[0]) {
		var ok bool
		if cmd, ok = lookup(args[0]); !ok {
			t.Errorf("%s: there is no command %s", at, args[0])
			return
		}
	}
	for _, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if name, isFlag := strings.CutPrefix(name, "-"); isFlag && !slices.Contains(flagNames(cmd), name) {
			t.Errorf("%s: randgen %s has no flag -%s", at, cmd.name, name)
		}
	}
}

// The table of flags in a command's page lists all of its flags and no others.
func TestDocsFlags(t *testing.T) {
	pages := readManual(t)
	for name, page := range map[string]string{"gen": "commands", "test": "guided", "diff": "diff", "locate": "locate", "monitor": "monitor", "system": "system"} {
		var listed []string
		inTable := false
		for _, line := range pages[page].prose {
			inTable = strings.HasPrefix(line.text, "| Flag |") || inTable && line.text != ""
			if inTable {
				for _, m := range flagCell.FindAllStringSubmatch(strings.Split(line.text, "|")[1], -1) {
					listed = append(listed, m[1])
				}
			}
		}
		slices.Sort(listed)
		cmd, _ := lookup(name)
		if want := flagNames(cmd); !slices.Equal(listed, want) {
			t.Errorf("%s.md lists the flags %q, but randgen %s has %q", page, listed, name, want)
		}
	}
}

// flagNames returns a command's flags in alphabetical order.
func flagNames(cmd command) (names []string) {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	cmd.setup(flags)
	flags.VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	return names
}
