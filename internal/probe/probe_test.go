package probe_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/overlay"
	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/probe"
)

// A program full of awkward forms must print the same with probes as without.
func TestProbesChangeNothing(t *testing.T) {
	source, err := os.ReadFile("testdata/forms.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	source = append([]byte("\uFEFF"), bytes.ReplaceAll(source, []byte("\n"), []byte("\r\n"))...)
	dir := t.TempDir()
	write := func(path string, content []byte) {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run := func(env ...string) string {
		cmd := exec.Command("go", "run", "-trimpath", ".")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	write(filepath.Join(dir, "go.mod"), []byte("module forms\n\ngo 1.27\n"))
	write(filepath.Join(dir, "forms.go"), source)
	want := run()

	pkgs, err := load.Packages(dir)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := pkgs[0].Analyze()
	if err != nil {
		t.Fatal(err)
	}
	everywhere := map[probe.Position]bool{}
	for pos := pkg.Files[0].Syntax.FileStart; pos < pkg.Files[0].Syntax.FileEnd; pos++ {
		everywhere[probe.At(pkg.Fset, pos)] = true
	}
	var table probe.Table
	files, err := table.Add(pkg, probe.Options{Trace: overlay.ImportPath("forms", "trace"), Boundaries: everywhere})
	if err != nil {
		t.Fatal(err)
	}
	for path, content := range files {
		write(path, content)
	}
	for name, content := range overlay.Packages("forms", "unused") {
		write(filepath.Join(dir, overlay.Dir, name), content)
	}
	memory := filepath.Join(t.TempDir(), "memory")
	got := run(trace.Variable + "=" + trace.Setting(memory, len(table.Statements), len(table.Sites)))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the output differs with probes:\n%s", diff)
	}

	snapshot, err := trace.ReadSnapshot(memory)
	if err != nil {
		t.Fatal(err)
	}
	var idle []string
	for n, s := range table.Statements {
		if !slices.Contains(snapshot.Statements, n) {
			idle = append(idle, fmt.Sprint(s.Func, ": ", string(bytes.TrimSpace(bytes.Split(source, []byte("\n"))[s.Line-1]))))
		}
	}
	if diff := cmp.Diff([]string{"larger: return a", "sign: return 0"}, idle); diff != "" {
		t.Errorf("statements that did not run:\n%s", diff)
	}
	for _, text := range []string{"n != 5", "level(rest) == 1", "a > b", "narrow == 0.1", `strings.Contains("hay", "a")`, "list[calls]", "n % 3", "level(rest)"} {
		if !slices.ContainsFunc(table.Sites, func(s probe.Site) bool { return s.Text == text }) {
			t.Errorf("%s has no probe", text)
		}
	}
}
