package generate

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/load"
)

// tree returns everything under dir; a directory has no content.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	all, root := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = fs.ReadFile(root, path)
		}
		all[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestFailedApplyChangesNothing(t *testing.T) {
	for step, obstacle := range map[string]string{"writing": "file/x.go", "renaming": "directory"} {
		t.Run(step, func(t *testing.T) {
			dir, old := t.TempDir(), []byte("old")
			if err := os.CopyFS(dir, fstest.MapFS{
				"rewritten.go": {Data: old}, "removed.go": {Data: old}, "file": {}, "directory/file": {},
			}); err != nil {
				t.Fatal(err)
			}
			before := tree(t, dir)
			err := Apply([]Change{
				{File: File{Path: filepath.Join(dir, "rewritten.go"), Content: []byte("new")}, Old: old},
				{File: File{Path: filepath.Join(dir, "removed.go")}, Old: old},
				{File: File{Path: filepath.Join(dir, "a/b/created.go"), Content: []byte("new")}},
				{File: File{Path: filepath.Join(dir, obstacle), Content: []byte("new")}},
			})
			if want := "cannot write " + filepath.Join(dir, obstacle) + ": "; err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("got error %v, want one that starts with %q", err, want)
			}
			if diff := cmp.Diff(before, tree(t, dir)); diff != "" {
				t.Errorf("(-before +after):\n%s", diff)
			}
		})
	}
}

func TestCopy(t *testing.T) {
	const header = "// " + codegen.Header + "\n\n"
	tests := []struct {
		source string
		oldGo  bool
		want   string
	}{
		{"// Doc.\r\npackage prop\r\n", false, header + "// Doc.\npackage prop\n"},
		{"package prop\n", true, header + "//go:build go1.27\n\npackage prop\n"},
		{"//go:build a || b\n\npackage prop\n", false, header + "//go:build a || b\n\npackage prop\n"},
		{"//go:build a || b\n\npackage prop\n", true, header + "//go:build (a || b) && go1.27\n\npackage prop\n"},
	}
	for _, test := range tests {
		if got := string(Copy([]byte(test.source), &load.Module{OldGo: test.oldGo})); got != test.want {
			t.Errorf("Copy(%q, %v) = %q, want %q", test.source, test.oldGo, got, test.want)
		}
	}
}
