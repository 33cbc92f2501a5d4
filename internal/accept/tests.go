package accept

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/load"
)

// A testSet names the test functions in the directory of a package, whatever their build constraints.
type testSet struct {
	// selected are those in files that import package prop.
	selected, declared []string
}

func findTests(pkg *load.Package) (tests testSet, err error) {
	entries, err := os.ReadDir(pkg.Dir)
	if err != nil {
		return tests, err
	}
	for _, entry := range entries {
		if entry.IsDir() || !harness.IsTestFile(entry.Name()) {
			continue
		}
		// The build reports the errors, if it uses the file at all.
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, entry.Name()), nil, parser.SkipObjectResolution)
		if file == nil {
			return tests, err
		}
		isSelected := harness.ImportName(file, pkg.Module.PropPath()) != "" && !slices.Contains(pkg.Excluded, entry.Name())
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok || !harness.IsTestFunc(function) {
				continue
			}
			tests.declared = append(tests.declared, function.Name.Name)
			if isSelected {
				tests.selected = append(tests.selected, function.Name.Name)
			}
		}
	}
	return tests, nil
}

// isDeclared reports whether the function of a test or a subtest exists.
func (t testSet) isDeclared(test string) bool {
	function, _, _ := strings.Cut(test, "/")
	return slices.Contains(t.declared, function)
}

// formatPattern returns the value of -run for the selected tests. One prefix stands for the generated ones, which may be thousands.
func (t testSet) formatPattern() string {
	const generatedPrefix = "TestRandgen"
	pattern := "^" + generatedPrefix
	for _, name := range t.selected {
		if !strings.HasPrefix(name, generatedPrefix) {
			pattern += "|^" + name + "$"
		}
	}
	return pattern
}
