package infer_test

import (
	"testing"

	"github.com/randgen/randgen/internal/infer"
)

func TestFindTestHelper(t *testing.T) {
	for _, test := range []struct {
		packageName, fileName, source string
		isModuleRoot, expected        bool
	}{
		{"mocks", "p.go", "func F() {}", false, true},
		{"mocks", "p.go", "func F() {}", true, false},
		{"testutil", "p.go", "func F() {}", false, true},
		{"hammock", "p.go", "func F() {}", false, false},
		{"sorttest", "p.go", `import "sort"; func F() { sort.Ints(nil) }`, false, true},
		{"contest", "p.go", `import "sort"; func F() { sort.Ints(nil) }`, false, false},
		{"p", "store_mock.go", "func F() {}", true, true},
		{"p", "mockup.go", "func F() {}", true, false},
		{"p", "p.go", `import "testing"; func F(t testing.TB) {}`, true, true},
		{"p", "p.go", "type MockStore struct{}; func (MockStore) F() {}", true, true},
		{"p", "p.go", "type MockStore struct{}; func F() *MockStore { return nil }", true, true},
		{"p", "p.go", "type Mockup struct{}; func (Mockup) F() {}", true, false},
	} {
		pkg := analyzePackage(t, test.source)
		pkg.Types.SetName(test.packageName)
		pkg.Files[0].Name = test.fileName
		if evidence, isHelper := infer.FindTestHelper(pkg, findFunc(t, pkg, "F"), test.isModuleRoot); isHelper != test.expected {
			t.Errorf("%+v: evidence = %q", test, evidence)
		}
	}
}
