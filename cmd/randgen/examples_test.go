package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDocsExamples runs testdata/docs/PAGE.txtar on the fenced examples of each page, and fails
// for an example that its script leaves out. A script names an example by any TEXT that only it holds:
//
//	paste TEXT FILE               puts the block in place of the first @sample in FILE
//	shows TEXT FILE [VARYING...]  checks that the block's lines are in FILE, stdout or stderr
//	[!] shell TEXT [OLD NEW]...   runs the line of an sh block, or after "$ ", with each OLD replaced
//	synopsis TEXT                 checks the block's bracketed arguments against the usage messages
//	excuse TEXT REASON            marks an example that cannot be run
func TestDocsExamples(t *testing.T) {
	pool := newDirectoryPool(t)
	for name, p := range readManual(t) {
		if len(p.examples) > 0 {
			t.Run(name, func(t *testing.T) { runExamples(t, p, name+".txtar", pool) })
		}
	}
}

func runExamples(t *testing.T, p *page, script string, pool *directoryPool) {
	t.Parallel()
	params := scriptParams(t, "docs", pool)
	params.Dir, params.Files = "", []string{filepath.Join(params.Dir, script)}
	params.Cmds["paste"] = p.paste
	params.Cmds["shows"] = p.shows
	params.Cmds["shell"] = p.shell
	params.Cmds["synopsis"] = p.synopsis
	params.Cmds["excuse"] = p.excuse
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		t := env.T().(testing.TB)
		t.Cleanup(func() {
			if t.Failed() || t.Skipped() {
				return
			}
			for _, e := range p.examples {
				if !e.tested {
					t.Errorf("%s: testdata/docs/%s does not test this example; see TestDocsExamples:\n%s", e.at, script, e.text)
				}
			}
		})
		return setup(env)
	}
	testscript.Run(t, params)
}

// take returns the one example of a kind that holds text, and counts it as tested.
func (p *page) take(ts *testscript.TestScript, text string, isKind func(*example) bool) *example {
	found := slices.DeleteFunc(slices.Clone(p.examples), func(e *example) bool {
		return !isKind(e) || !strings.Contains(e.text, text)
	})
	if len(found) != 1 {
		ts.Fatalf("%d examples in %s hold %q, want 1", len(found), p.path, text)
	}
	found[0].tested = true
	return found[0]
}

func isBlock(e *example) bool { return !e.isCommand }

func (p *page) paste(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: paste TEXT FILE")
	}
	before, after, found := strings.Cut(ts.ReadFile(args[1]), "@sample")
	if !found {
		ts.Fatalf("%s has no @sample", args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(before+p.take(ts, args[0], isBlock).text+after), 0o666))
}

func (p *page) shows(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: shows TEXT FILE [VARYING...]")
	}
	e, actual := p.take(ts, args[0], isBlock), ts.ReadFile(args[1])
	if !excerpt(e.text, args[2:]).MatchString(actual) {
		ts.Fatalf("%s shows:\n%s\n\nbut %s holds:\n%s", e.at, e.text, args[1], actual)
	}
}

// excerpt returns a pattern for output that has the lines shown. An ellipsis stands for any text, or
// alone on a line for any lines. Times may differ, and so may what matches one of the varying patterns.
func excerpt(shown string, varying []string) *regexp.Regexp {
	varying = append(varying, `\d+\.\d+s\b`)
	loose := regexp.MustCompile(`…|` + strings.Join(varying, "|"))
	var pattern strings.Builder
	for line := range strings.SplitSeq(shown, "\n") {
		if text := strings.TrimSpace(line); text == "…" || text == "..." {
			pattern.WriteString(`(?:.*\n)*`)
			continue
		}
		end := 0
		for _, span := range loose.FindAllStringIndex(line, -1) {
			pattern.WriteString(regexp.QuoteMeta(line[end:span[0]]))
			if end = span[1]; line[span[0]:end] == "…" {
				pattern.WriteString(`.*`)
			} else {
				pattern.WriteString(`(?:` + strings.Join(varying, "|") + `)`)
			}
		}
		pattern.WriteString(regexp.QuoteMeta(line[end:]) + `[ \t]*\n`)
	}
	return regexp.MustCompile(`(?m)^` + pattern.String())
}

func TestExcerpt(t *testing.T) {
	const output = "--- FAIL: T (1.25s)\n    one\n    two\nFAIL  12 cases, a.b\n"
	for shown, want := range map[string]bool{
		"--- FAIL: T (0.02s)\n    one": true,
		"    one\n  …\nFAIL  7 cases…": true,
		"--- FAIL: T (0.02s)\n    two": false,
		"    two\n...\n    one":        false,
		"one":                          false,
		"    on":                       false,
		"FAIL  7 cases, a..":           false,
	} {
		if got := excerpt(shown, []string{`\d+ cases`}).MatchString(output); got != want {
			t.Errorf("%q matches: %t, want %t", shown, got, want)
		}
	}
}

func (p *page) shell(ts *testscript.TestScript, negated bool, args []string) {
	if len(args)%2 != 1 {
		ts.Fatalf("usage: shell TEXT [OLD NEW]...")
	}
	line := p.take(ts, args[0], func(e *example) bool { return e.isCommand }).text
	for pair := range slices.Chunk(args[1:], 2) {
		if !strings.Contains(line, pair[0]) {
			ts.Fatalf("%q does not contain %q", line, pair[0])
		}
		line = strings.Replace(line, pair[0], pair[1], 1)
	}
	ts.Logf("$ %s", line)
	execute(ts, negated, "sh", "-c", line)
}

var bracketed = regexp.MustCompile(`\[[^]]+\]`)

func (p *page) synopsis(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: synopsis TEXT")
	}
	e := p.take(ts, args[0], isBlock)
	for line := range strings.Lines(strings.ReplaceAll(e.text, "[gen]", "gen")) {
		words := strings.Fields(line)
		if len(words) < 2 || words[0] != "randgen" {
			continue
		}
		cmd, ok := lookup(words[1])
		if !ok {
			ts.Fatalf("%s: there is no command %s", e.at, words[1])
		}
		for _, arg := range bracketed.FindAllString(line, -1) {
			if arg != "[flags]" && !strings.Contains(cmd.args, arg) {
				ts.Fatalf("%s: %s is not in %q", e.at, arg, cmd.usage())
			}
		}
	}
}

func (p *page) excuse(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: excuse TEXT REASON")
	}
	p.take(ts, args[0], func(*example) bool { return true })
}
