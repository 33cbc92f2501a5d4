//go:build linux

package main

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/randgen/randgen/internal/zoo"
)

func TestRace(t *testing.T) {
	if testing.Short() {
		t.Skip("builds randgen and a peer")
	}
	var out strings.Builder
	// Uniform draws find the first bug at once. The second needs two equal words.
	b := &bench{out: &out, seeds: 1, trialTimeout: 3 * time.Second,
		cases: regexp.MustCompile(`^cases/(envelope|bitsplit)$`), tools: regexp.MustCompile(`randgen|uniform`)}
	if err := b.run(t.Context(), "..", []string{"peers"}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`\| randgen \| 2 of 2 .* 0 \|`, `\| uniform \| 1 of 2 .* 8 \|`, `\| bitsplit \| [\d.]+ \| – \|`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no match for %s in:\n%s", want, &out)
		}
	}
}

func TestEveryBugOfTheRaceHasAHarness(t *testing.T) {
	b := &bench{root: ".."}
	bugs, err := b.readBugs(func(c zoo.Case) bool { return c.Group == "cases" || c.Group == "field" })
	if err != nil || len(bugs) == 0 {
		t.Fatalf("read %d bugs: %v", len(bugs), err)
	}
	if _, err := b.writtenLines(uniform, bugs); err != nil {
		t.Error(err)
	}
	if _, err := b.writtenLines(uniform, []zoo.Case{{Name: "other"}}); err == nil {
		t.Error("a bug with no harness was accepted")
	}
}

func TestStandings(t *testing.T) {
	hit := func(ms time.Duration) attempt { return attempt{ms * time.Millisecond, true} }
	var out strings.Builder
	standings{
		bugs: []zoo.Case{{Name: "a"}, {Name: "b"}},
		columns: []column{
			{"ours", 1, []attempt{hit(4), hit(25)}},
			{"peer", 9, []attempt{hit(2), {elapsed: 5 * time.Second}}},
		},
	}.print(&out)
	for _, want := range []string{"| ours | 2 of 2 | 10.0 ms | 1.0× | 1 |", "| peer | 1 of 2 | 100 ms | 10.0× | 9 |", "| a | 4.0 | **2.0** |", "| b | 25.0 | – |"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in:\n%s", want, &out)
		}
	}
}

func TestMergedPackageCompiles(t *testing.T) {
	module := t.TempDir()
	patterns, err := (&bench{root: ".."}).writeMerged(module, usualParts, 2)
	if err != nil {
		t.Fatal(err)
	}
	fset := token.NewFileSet()
	var files []*ast.File
	for _, path := range sources(module, patterns) {
		file, err := parser.ParseFile(fset, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	if _, err := (&types.Config{Importer: importer.Default()}).Check("merged", fset, files, nil); err != nil || len(files) != 2*usualParts {
		t.Errorf("%d files: %v", len(files), err)
	}
}

func TestTestLengths(t *testing.T) {
	dir := t.TempDir()
	err := writeFile(filepath.Join(dir, "f_randgen_test.go"), []byte(`package p

type fArgs struct {
	n int
}

// genF draws.
func genF(s *prop.Source) fArgs {
	return fArgs{}
}

func genOther() {}

func TestRandgenF(t *testing.T) { prop.Check(t, genF, nil) }
`))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := testLengths(dir); err != nil || !slices.Equal(got, []int{3 + 4 + 1}) {
		t.Errorf("got %v, %v; want one test of 8 lines", got, err)
	}
}
