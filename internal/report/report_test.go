package report

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/probe"
)

// runOf returns a run of one file, with a statement on each line that starts with
// "if" and a boundary at its ">". Every tenth boundary is missed.
func runOf(t *testing.T, source string) Run {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.go")
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	r := guided.Result{Program: &harness.Program{Package: &load.Package{Path: "example.com/a", Dir: dir}, Tests: []harness.Test{{Name: "TestA"}}}}
	for i, text := range strings.Split(source, "\n") {
		rest, ok := strings.CutPrefix(text, "\tif ")
		if !ok {
			continue
		}
		at := probe.Position{File: path, Line: i + 1, Column: strings.Index(text, ">") + 1}
		reach := guided.Reach{Position: at, Func: "F", State: guided.Hit, Histogram: []guided.Bin{
			{From: -1279, To: -1024, Guided: 90, Plain: 50}, {Guided: 9}, {From: 1, To: 1, Guided: 1},
		}}
		reach.Condition, _, _ = strings.Cut(rest, " {")
		if len(r.Reach)%10 == 0 {
			reach.State = guided.OneSide
		}
		r.Reach = append(r.Reach, reach)
		r.Statements = append(r.Statements, guided.Coverage{Statement: probe.Statement{Position: at}, Ran: true})
	}
	return Run{Started: time.Now().Add(time.Hour), Packages: []guided.Result{r}}
}

func conditions(n int) string {
	var source strings.Builder
	for i := range n {
		fmt.Fprintf(&source, "\tif n > %d {\n\t}\n", i)
	}
	return source.String()
}

func mustRender(t *testing.T, run Run) string {
	t.Helper()
	page, err := render(run)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestWriteReplacesOnlyReports(t *testing.T) {
	run, dir := runOf(t, conditions(1)), t.TempDir()
	page := mustRender(t, run)
	for name, old := range map[string]string{
		"report": signature, "report saved on Windows": byteOrderMark + signature + "\r\n",
		"own page": "<!DOCTYPE html>", "own empty file": "", "own quotation": "see " + signature,
	} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(old), 0o666); err != nil {
			t.Fatal(err)
		}
		err, want, own := Write(path, run), page, strings.HasPrefix(name, "own")
		if own {
			want = old
		}
		if got, _ := os.ReadFile(path); string(got) != want || (err != nil) != own {
			t.Errorf("%s: error %v, and the file holds %.40q", name, err, got)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 5 {
		t.Errorf("files were left behind: %v", entries)
	}
	if Write(dir, run) == nil {
		t.Error("a directory was accepted")
	}
	if link := filepath.Join(dir, "link"); os.Symlink("report", link) == nil && Write(link, run) == nil {
		t.Error("a symbolic link was replaced")
	}
}

func TestMarksCoverTheirConditions(t *testing.T) {
	const source = "package a /* one\ntwo */\n\tif a[n] > 3 { // é\n\tif n>4 {\n\tif m >\n"
	want := [][]string{{"package a ", "/* one"}, {"two */"}, {"\tif ", "«a[n]»", "« > 3»", " { ", "// é"}, {"\tif ", "«n>4»", " {"}, {"\tif m ", "«>»"}}
	for _, source := range []string{source, byteOrderMark + strings.ReplaceAll(source, "\n", "\r\n")} {
		run := runOf(t, source)
		pkg := &run.Packages[0]
		index := pkg.Reach[0]
		index.Condition, index.Column, index.State = "a[n]", 6, guided.Inside
		pkg.Reach[1].Condition, pkg.Reach[2].Condition = "n > 4", "m > 5"
		pkg.Reach = append(pkg.Reach, index)
		var got [][]string
		for _, l := range newPage(run).Packages[0].Files[0].Lines {
			var spans []string
			for _, s := range l.Spans {
				if s.Card != nil {
					s.Text = "«" + s.Text + "»"
				}
				spans = append(spans, s.Text)
			}
			got = append(got, spans)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("spans of %q (-want +got):\n%s", source, diff)
		}
	}
}

func TestSourceThatChangedOrVanished(t *testing.T) {
	run := runOf(t, conditions(50))
	path := run.Packages[0].Reach[0].File
	run.Started = time.Time{}
	if err := os.WriteFile(path, []byte("/*"), 0o666); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(mustRender(t, run), "changed during the run") {
		t.Error("an edit is not mentioned")
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	if page := mustRender(t, run); !strings.Contains(page, "cannot be read") || strings.Contains(page, filepath.Dir(path)) {
		t.Error("a missing file is not mentioned, or its directory is")
	}
}

func TestPlot(t *testing.T) {
	bins := []guided.Bin{{From: -7, To: -7, Guided: 60, Plain: 5}, {From: -4, To: -4, Guided: 4}, {Guided: 16}, {From: 1, To: 1, Guided: 1}}
	p := newPlot(guided.Reach{At: true, Limit: "64", Histogram: bins}, true)
	// Of seven columns, the first holds gaps of 4 to 7, and the fourth is the limit.
	got := []string{p.Guided.Path, p.Uniform.Path, fmt.Sprint(p.Limit, p.Guided.Below, p.Guided.At, p.Guided.Above)}
	want := []string{"M1 45v-36h43.7v36zM138.1 45v-18h43.8v18zM183.9 45v-4h43.7v4z", "M1 47v40h43.7v-40z", "{160 64} 64 16 1"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	widest := newPlot(guided.Reach{Limit: "5", Histogram: []guided.Bin{{From: -1 << 64, To: -1 << 63, Guided: 1}}}, false)
	if widest.Band.Width < edgeWidth || widest.Band.X+widest.Band.Width > plotWidth || widest.Limit.Text != "equal" {
		t.Errorf("the limit of the widest plot is %+v, at %+v", widest.Limit, widest.Band)
	}
}

func TestLargePackage(t *testing.T) {
	const boundaries = 2000
	data := "var s = `" + strings.Repeat("x", 1<<20) + "`\n" + strings.Repeat("// a row of a table\n", 50_000)
	page := mustRender(t, runOf(t, conditions(boundaries)+data))
	if len(page) > 1500*boundaries {
		t.Errorf("the page has %d bytes", len(page))
	}
	ids := map[string]bool{}
	for _, m := range regexp.MustCompile(` id="([^"]+)"`).FindAllStringSubmatch(page, -1) {
		if ids[m[1]] {
			t.Errorf("the id %s is used twice", m[1])
		}
		ids[m[1]] = true
	}
	links := regexp.MustCompile(` href="#?([^"]+)"`).FindAllStringSubmatch(page, -1)
	for _, m := range links {
		if !ids[m[1]] {
			t.Errorf("the link to %s leads nowhere", m[1])
		}
	}
	if len(links) < 2*boundaries {
		t.Errorf("%d links are too few to join each boundary and its line both ways", len(links))
	}
}
