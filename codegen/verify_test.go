package codegen_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/load"
)

const verifySource = `package m

//randgen:ensure result >= 0
func Size(n uint8) int { return 255 / int(n|1) }

func Limit(n int) bool { return n > 100 }

type Counter struct{ count int }

func NewCounter() *Counter { return &Counter{} }

func (c *Counter) Tick() { c.count++ }

func Read(c *Counter) int { return 1 << c.count }
`

const verifyUserTest = `package m

import (
	"testing"

	"example.com/m/internal/randgen/prop"
)

func TestMine(t *testing.T) {
	prop.Check(t, genLimit, func(t *prop.T, in limitArgs) { Limit(in.n) })
	prop.CheckCalls(t, genCounter, func(t *prop.T, c *Counter) {})
}
`

func TestBrokenCodeIsLeftOut(t *testing.T) {
	directory := t.TempDir()
	err := os.CopyFS(directory, fstest.MapFS{
		"go.mod":    {Data: []byte("module example.com/m\n\ngo 1.27\n")},
		"m.go":      {Data: []byte(verifySource)},
		"m_test.go": {Data: []byte(verifyUserTest)},
	})
	if err != nil {
		t.Fatal(err)
	}
	pkgs, err := load.Packages(directory)
	if err != nil {
		t.Fatal(err)
	}
	analysis, err := pkgs[0].Analyze()
	if err != nil {
		t.Fatal(err)
	}
	importer, err := pkgs[0].Importer()
	if err != nil {
		t.Fatal(err)
	}
	output, err := generate.Files(pkgs, generate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	changes, err := generate.Changes(output.Files)
	if err != nil {
		t.Fatal(err)
	}
	if err := generate.Apply(changes); err != nil { // for the copy of package prop
		t.Fatal(err)
	}
	opts := codegen.Options{PropPath: pkgs[0].Module.PropPath(), Importer: importer, Fuzz: true}

	for _, test := range []struct {
		broken, code  string
		expectedTests string
		target        string
		reason        string
	}{
		{"nothing", "", "Size:SizeEnsure Limit:Limit NewCounter:Counter Counter.Tick:Counter Read:Read", "Size", ""},
		{"TestRandgenSizeEnsure", "undeclared()", "Size:Size Limit:Limit NewCounter:Counter Counter.Tick:Counter Read:Read",
			"Size", "its test does not compile: undefined: undeclared"},
		{"TestRandgenLimit", "if {", "Size:SizeEnsure NewCounter:Counter Counter.Tick:Counter Read:Read",
			"Limit", "its test does not compile: syntax error"},
		{"TestRandgenLimit", "prop.Check(t)", "Size:SizeEnsure NewCounter:Counter Counter.Tick:Counter Read:Read",
			"Limit", "not enough arguments in call to prop.Check"},
		{"genLimit", "unused := 1", "Size:SizeEnsure NewCounter:Counter Counter.Tick:Counter Read:Read",
			"Limit", "its generator does not compile: declared and not used: unused"},
		{"genCounter", "1", "Size:SizeEnsure Limit:Limit",
			"Read", "cannot draw c: the generator of Counter does not compile: cannot use 1"},
	} {
		t.Run(test.broken, func(t *testing.T) {
			suite, err := codegen.GenerateBroken(analysis, opts, test.broken, test.code)
			if err != nil {
				t.Fatal(err)
			}
			var tests []string
			for _, entry := range suite.Entries() {
				for _, name := range entry.Tests {
					tests = append(tests, entry.Target+":"+strings.TrimPrefix(name, "TestRandgen"))
				}
				if reasons := fmt.Sprint(entry.Skip, entry.Gaps); entry.Target == test.target && !strings.Contains(reasons, test.reason) {
					t.Errorf("reasons of %s = %q, expected %q", entry.Target, reasons, test.reason)
				}
			}
			if !slices.Equal(tests, strings.Fields(test.expectedTests)) {
				t.Errorf("tests = %v, expected %s", tests, test.expectedTests)
			}
			if problems := suite.Problems(); len(problems) > 0 {
				t.Errorf("problems = %v, expected none", problems)
			}
			for _, file := range suite.Files() {
				if err := os.WriteFile(filepath.Join(directory, file.Name), file.Content, 0o666); err != nil {
					t.Fatal(err)
				}
			}
			vet := exec.Command("go", "vet")
			vet.Dir = directory
			if output, err := vet.CombinedOutput(); err != nil {
				t.Errorf("go vet: %v\n%s", err, output)
			}
		})
	}
}
