package generate

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/load"
)

func TestUnanalysedSourceKeepsItsTests(t *testing.T) {
	directory := t.TempDir()
	if err := os.WriteFile(filepath.Join(directory, "present.go"), []byte("package m\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	content := []byte("// " + codegen.Header + "\n\npackage m\n")
	generated := map[string][]byte{"present_randgen_test.go": content, "absent_randgen_test.go": content}
	plan := &Plan{Package: &load.Package{Dir: directory, Module: &load.Module{}, Generated: generated}}
	out, err := plan.output()
	if err != nil {
		t.Fatal(err)
	}
	if len(out.Files) != 1 || filepath.Base(out.Files[0].Path) != "absent_randgen_test.go" {
		t.Errorf("removals = %v, expected only absent_randgen_test.go", out.Files)
	}
}
