package effects

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/txtar"

	"github.com/randgen/randgen/boundaries"
)

// module writes files into a new module named "m", a path that has no dot.
func module(t *testing.T, files []txtar.File) string {
	dir := t.TempDir()
	fsys, err := txtar.FS(&txtar.Archive{Files: append(files, txtar.File{Name: "go.mod", Data: []byte("module m\ngo 1.27\n")})})
	if err == nil {
		err = os.CopyFS(dir, fsys)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func fixtures(t *testing.T) string {
	names, _ := filepath.Glob("testdata/*.txtar")
	var files []txtar.File
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	return module(t, files)
}

// render gives "safe" and the traits, or else the path and the effect, after "internal" if that stays inside the process.
func render(c boundaries.SideEffects) string {
	if effect := cmp.Or(c.Effect, c.Files); effect != nil {
		return renderEffect(effect)
	}
	text := "safe"
	if c.Internal != nil {
		text = "internal " + renderEffect(c.Internal)
	}
	for _, trait := range []struct {
		name  string
		isSet bool
	}{
		{"prints", c.Prints}, {"varies", c.Varies && !c.Stateful}, {"spawns", c.Spawns},
		{"stateful", c.Stateful && c.Varies}, {"setup", c.Setup != ""}, {"leftover", c.LeftoverHook != nil},
	} {
		if trait.isSet {
			text += " " + trait.name
		}
	}
	return text
}

func renderEffect(effect *boundaries.Effect) string {
	if effect == nil {
		return "safe"
	}
	return strings.Join(effect.Path, " > ") + ": " + effect.What
}

// getExpectation returns the comment that follows pos on its line. It is "safe" and the
// traits, or else a regular expression for the effect. If test files make a
// difference, what holds with them follows "with tests:".
func getExpectation(pkg *packages.Package, pos token.Pos, inTests bool) string {
	end := pkg.Fset.Position(pos)
	source, _ := os.ReadFile(end.Filename)
	rest, _, _ := strings.Cut(string(source[end.Offset:]), "\n")
	_, expected, _ := strings.Cut(rest, "// ")
	expected, withTests, differs := strings.Cut(expected, "; with tests: ")
	if inTests && differs {
		return withTests
	}
	return expected
}

func matchesExpectation(actual, expected string) bool {
	if strings.HasPrefix(expected, "safe") || strings.HasPrefix(actual, "safe") {
		return actual == expected
	}
	actual, isInternal := strings.CutPrefix(actual, "internal ")
	expected, expectsInternal := strings.CutPrefix(expected, "internal ")
	return isInternal == expectsInternal && regexp.MustCompile(expected).MatchString(actual)
}

func TestFixtures(t *testing.T) {
	p, pkgs := load(t, fixtures(t), true, "./...")
	plain := map[string][]byte{}
	for _, pkg := range pkgs {
		if pkg.Name == "main" {
			continue
		}
		t.Run(pkg.ID, func(t *testing.T) {
			result := p.result(pkg.Types)
			reversed := p.analyze(pkg, slices.Reverse[[]*ssa.Function])
			if !bytes.Equal(encode(t, result.PackageFact()), encode(t, reversed.PackageFact())) {
				t.Error("the package's fact depends on the order of functions")
			}
			inTests := pkg.ID != pkg.PkgPath
			for _, file := range pkg.Syntax {
				actual := renderEffect(result.InitEffect())
				if expected := getExpectation(pkg, file.Name.End(), inTests); expected != "" && !matchesExpectation(actual, expected) {
					t.Errorf("initialisation: got %q, expected %q", actual, expected)
				}
			}
			for _, decl := range funcDecls(pkg) {
				fn := pkg.TypesInfo.Defs[decl.Name].(*types.Func)
				actual := render(result.SideEffects(fn))
				if expected := getExpectation(pkg, decl.End(), inTests); expected != "" && !matchesExpectation(actual, expected) {
					t.Errorf("%s: got %q, expected %q", shortName(fn, false), actual, expected)
				}

				fact := encode(t, result.Fact(fn))
				if !bytes.Equal(fact, encode(t, reversed.Fact(fn))) {
					t.Errorf("%s: the fact depends on the order of functions", fn.Name())
				}
				if other, ok := plain[fn.FullName()]; ok && fn.Name() != "init" && !bytes.Equal(fact, other) {
					t.Errorf("%s: the fact depends on test files", fn.Name())
				}
				plain[fn.FullName()] = fact
			}
		})
	}
}

func TestObjectsOfOtherPackages(t *testing.T) {
	p, pkgs := load(t, module(t, txtar.Parse([]byte(`
-- p.go --
package p

import ("bytes"; "io"; "os"; "m/q")

var (
	Plain  io.Writer = io.Discard
	Buffer io.Writer = new(bytes.Buffer)
	Disk   io.Writer = disk{}
	Box    q.Box[disk]
	Dark   = Theme{map[string]int{}}
)

type Theme struct{ Colors map[string]int }

func (t Theme) Put(k string) { t.Colors[k] = 1 }

type disk struct{}

func (disk) Write(p []byte) (int, error) { return 0, os.WriteFile("x", p, 0) }
-- q/q.go --
package q

import "io"

type Box[W io.Writer] struct{ w W }

func (b Box[W]) Put(p []byte) { b.w.Write(p) }
`)).Files), false, "./...")
	pkg := pkgs[slices.IndexFunc(pkgs, func(pkg *packages.Package) bool { return pkg.Name == "p" })]
	result, scope := p.result(pkg.Types), pkg.Types.Scope()

	for name, want := range map[string]bool{"Plain": true, "Buffer": false, "Disk": false, "Dark": false} {
		if got := result.Shareable(scope.Lookup(name).(*types.Var)); got != want {
			t.Errorf("Shareable(%s) = %v, want %v", name, got, want)
		}
	}
	remove := pkg.Imports["os"].Types.Scope().Lookup("Remove").(*types.Func)
	put := methodsOf(scope.Lookup("Box").Type())[0]
	for fn, want := range map[*types.Func]string{
		remove:       "os.Remove: uses the file system",
		put:          "disk.Write > os.WriteFile: uses the file system",
		put.Origin(): "safe",
	} {
		if got := render(result.SideEffects(fn)); got != want {
			t.Errorf("%s: got %q, want %q", fn, got, want)
		}
	}
}

func TestLongChainHasShortPath(t *testing.T) {
	const depth = 60
	var source strings.Builder
	source.WriteString("package p\nvar level int\nfunc Top() { f0(&level) }\n")
	for i := range depth {
		fmt.Fprintf(&source, "func f%d(p *int) { f%d(p) }\n", i, i+1)
	}
	fmt.Fprintf(&source, "func f%d(p *int) { *p = 1; level = 1; f0(p) }\n", depth)
	p, pkgs := load(t, module(t, []txtar.File{{Name: "p.go", Data: []byte(source.String())}}), false, ".")
	effect := func(name string) *boundaries.Effect {
		return p.result(pkgs[0].Types).SideEffects(pkgs[0].Types.Scope().Lookup(name).(*types.Func)).Internal
	}
	if got := effect("Top"); got == nil || len(got.Path) != 1 {
		t.Errorf("Top: got %v, want its own write", got)
	}
	if got := effect("f0"); got == nil || len(got.Path) != maxPath+1 {
		t.Errorf("f0: got %v, want a path cut to %d calls", got, maxPath)
	}
}
