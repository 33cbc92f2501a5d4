package regress

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Two saved tests must compile in one package, without package prop, even if the package redeclares builtins.
func TestCopiedEqualityIsSelfContained(t *testing.T) {
	source := "package p\nimport (\"bytes\"; \"fmt\"; \"math\"; \"reflect\"; \"slices\"; \"strings\"; \"testing\"; \"time\")\nvar len, min, max int\n"
	for _, id := range []string{"0001", "0002"} {
		lib := newLibrary(func(name string) string { return name + "_" + id }, helpers, nil)
		if !lib.need("Equal") || !lib.need("Same") {
			t.Fatal("the library lacks Equal or Same")
		}
		source += lib.text()
	}
	assertCompiles(t, source)
}

func TestEveryHelperIsSelfContained(t *testing.T) {
	lib := newLibrary(func(name string) string { return name + "_0001" }, helpers, nil)
	names := []string{"Copy", "Snapshot", "Collect", "Probes", "Nearest", "Reversed", "Zone", "Reader", "Writer", "RunSchedule"}
	for _, name := range slices.AppendSeq(names, maps.Values(helperNames)) {
		if !lib.need(name) {
			t.Errorf("the library lacks %s", name)
		}
	}
	header := "package p\n"
	for path := range strings.FieldsSeq(standardImports) {
		if strings.Contains(lib.text(), filepath.Base(path)+".") {
			header += "import " + strconv.Quote(path) + "\n"
		}
	}
	assertCompiles(t, header+lib.text())
}

func assertCompiles(t *testing.T, source string) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "saved.go", source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	config := types.Config{Importer: importer.Default()}
	if _, err := config.Check("p", fset, []*ast.File{file}, nil); err != nil {
		t.Error(err)
	}
}
