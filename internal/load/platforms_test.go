package load

import (
	"cmp"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/randgen/randgen/boundaries"
)

func TestEffectsOfVariants(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/variants.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	directory := t.TempDir()
	if err := os.CopyFS(directory, files); err != nil {
		t.Fatal(err)
	}
	for _, tag := range []string{"default", "other"} {
		t.Run(tag, func(t *testing.T) {
			t.Setenv("GOWORK", "off")
			t.Setenv("GOFLAGS", "-tags="+tag)
			pkgs, err := Packages(directory, "./...")
			if err != nil {
				t.Fatal(err)
			}
			for _, pkg := range pkgs {
				analysis, err := pkg.Analyze()
				if err != nil {
					t.Fatal(err)
				}
				checkAnnotatedEffects(t, analysis)
			}
		})
	}
}

// checkAnnotatedEffects compares the effect of each function with the comment on its last line.
func checkAnnotatedEffects(t *testing.T, pkg *boundaries.Package) {
	for _, fn := range pkg.Funcs {
		actual := "safe"
		if effect := cmp.Or(fn.SideEffects.Effect, fn.SideEffects.Files); effect != nil {
			actual = strings.Join(effect.Path, " > ") + ": " + effect.What
		}
		for _, comment := range fn.File.Syntax.Comments {
			expected := strings.TrimSpace(comment.Text())
			if comment.Pos() == fn.Decl.End()+1 && !regexp.MustCompile(expected).MatchString(actual) {
				t.Errorf("%s.%s: got %q, expected %q", pkg.Types.Name(), fn.Name(), actual, expected)
			}
		}
	}
}
