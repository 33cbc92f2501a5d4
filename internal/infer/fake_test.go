package infer_test

import (
	"fmt"
	"go/types"
	"strings"
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	fakeSource = `import "errors"
var ErrGone = errors.New("gone")
type Store interface {
	METHOD
}`
	fileTreeSource = `import ("io/fs"; "strings")
func Load(fsys fs.FS, name string) bool { fs.ReadDir(fsys, "pages"); return strings.HasSuffix(name, ".md") }`
	literalSource = `
type Store struct{ Name string; count int }
var usual = Store{Name: "a"}`
)

// inferFakes describes the fake or the literal of the type Store, and the package's file tree.
func inferFakes(pkg *boundaries.Package) *lawReport {
	report, index := new(lawReport), infer.NewPackageIndex(pkg)
	add := func(evidence infer.Evidence, result string) {
		if evidence.Rule != nil {
			report.evidence, report.results = append(report.evidence, evidence), append(report.results, result)
		}
	}
	tree := index.FindFileTree()
	add(tree.Evidence, strings.Join(tree.Patterns, " "))
	store := pkg.Types.Scope().Lookup("Store")
	if store == nil {
		return report
	}
	if !types.IsInterface(store.Type()) {
		evidence, _ := index.FindLiteralStruct(store.Type().(*types.Named))
		add(evidence, "literal")
	} else if fake := index.FindFake(store.Type()); fake != nil {
		add(fake.Evidence, "fake")
		add(fake.ErrorEvidence, fmt.Sprint(len(fake.Sentinels), " sentinel"))
		for _, method := range fake.Methods {
			for _, evidence := range method.Evidence {
				add(evidence, method.Func.Name())
			}
		}
	}
	return report
}

func TestFakeRules(t *testing.T) {
	withMethod := func(expected, method string) lawVariant { return lawVariant{expected, []string{"METHOD", method}} }
	runLawRuleTests(t, inferFakes, []lawRuleTest{
		{"fake-interface", fakeSource, withMethod("fake", "Less(other int) bool"), withMethod("", "Less(other Store) bool")},
		{"fake-interface", fakeSource, withMethod("fake", "Close()"), withMethod("", "isStore()")},
		{"fake-interface", fakeSource, withMethod("fake", "Write([]byte) (int, error)"), withMethod("", "Write([]byte) (int, error); ReadAt([]byte, int64) (int, error)")},
		{"fake-error", fakeSource, withMethod("fake; 1 sentinel", "Drop() error }\nfunc f(s Store) bool { return errors.Is(s.Drop(), ErrGone)"),
			withMethod("fake", "Drop() error }\nfunc f(err error) bool { return errors.Is(err, ErrGone)")},
		{"fake-error", fakeSource, withMethod("fake; 1 sentinel", "Drop() error // or ErrGone"), withMethod("fake", "Drop() bool // never ErrGone")},
		{"fake-exit", fakeSource, withMethod("fake; Fatalf", "Fatalf(string, ...any)"), withMethod("fake", "Fatal() bool")},
		{"fake-order", fakeSource, withMethod("fake; Less", "Less(a, b string) bool"), withMethod("fake", "Less(a string, b int) bool")},
		{"fake-stream", fakeSource, withMethod("fake; Recv", "Recv() (string, error)"), withMethod("fake", "ReadUser(id int) (string, error)")},
		{"fake-callback", fakeSource, withMethod("fake; WithTx", "WithTx(func(Store) error) error"), withMethod("fake", "Subscribe(func(string) error) error")},
		{"fake-limit", fakeSource, withMethod("fake; Find", "Find(limit int) ([]string, error)"), withMethod("fake", "Find(offset int) ([]string, error)")},
		{"fake-limit", fakeSource, withMethod("fake; Pick", "Pick(n int) int"), withMethod("fake", "Price(n int) int")},
		{"fake-batch", fakeSource, withMethod("fake; Load", "Load(ids []int) ([]string, error)"),
			withMethod("fake", "Load(ids []int) ([]string, error) // omits unknown ids")},
		{"fake-size", fakeSource, withMethod("fake; BlockSize", "BlockSize() int"), withMethod("fake", "Size() int")},
		{"file-tree", fileTreeSource, lawVariant{"pages/*.md", nil}, lawVariant{"", []string{`fs.ReadDir(fsys, "pages"); `, ""}}},
		{"literal-struct", literalSource, lawVariant{"literal", nil}, lawVariant{"", []string{`Name: "a"`, "count: 1"}}},
		{"literal-struct", literalSource, lawVariant{"literal", nil}, lawVariant{"", []string{"count int", "counts map[int]int"}}},
	})
}

func TestOptionalField(t *testing.T) {
	for body, expected := range map[string]bool{
		"if c.Store != nil { c.Store.Flush() }":               true,
		"if c.Store == nil { return nil }":                    true,
		`if c.Store == nil { return errors.New("no store") }`: false,
		`if c.Store == nil { panic("no store") }`:             false,
		"c.Store.Flush()":                                     false,
	} {
		pkg := analyzePackage(t, `import "errors"
var _ = errors.New
type Config struct{ Store interface{ Flush() error } }
func Run(c Config) error { `+body+`; return nil }`)
		field := pkg.Types.Scope().Lookup("Config").Type().Underlying().(*types.Struct).Field(0)
		if isOptional := infer.NewPackageIndex(pkg).IsOptionalField(field); isOptional != expected {
			t.Errorf("IsOptionalField = %t for %s, expected %t", isOptional, body, expected)
		}
	}
}
