//go:build linux

package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/zoo"
)

// An input is code to time commands on.
type input struct {
	name string
	// write puts it in a module, and returns the patterns of its packages.
	write func(ctx context.Context, module string) ([]string, error)
	// tenTimes names the input that it is ten times as large as, if any.
	tenTimes string
	// static leaves out the commands that run tests, which take a fixed time for each package.
	static bool
}

// usualParts planted packages have about as many lines as the mean package of the corpus.
const usualParts = 23

func (b *bench) allInputs() []input {
	merged := func(bugs, copies int) func(context.Context, string) ([]string, error) {
		return func(_ context.Context, module string) ([]string, error) { return b.writeMerged(module, bugs, copies) }
	}
	copies := func(n int) func(context.Context, string) ([]string, error) {
		return func(ctx context.Context, module string) ([]string, error) { return copyCorpus(ctx, module, n) }
	}
	return slices.Concat([]input{
		{name: "small package", write: merged(2, 1)},
		{name: "usual package", write: merged(usualParts, 1)},
		{name: "package ×10", write: merged(usualParts, 10), tenTimes: "usual package"},
		{name: "corpus", write: copies(1)},
		{name: "corpus ×10", write: copies(10), tenTimes: "corpus", static: true},
		{name: "std", write: copyStd, static: true},
	}, shape(declareMutualStruct).listInputs("mutual structs", 80), shape(declareChainedFunc).listInputs("call chain", 200))
}

const modulePath = "example.com/input"

// newModule returns the directory of a module with no packages.
func (b *bench) newModule() (string, error) {
	module, err := os.MkdirTemp(b.scratch, "input")
	if err != nil {
		return "", err
	}
	return module, writeFile(filepath.Join(module, "go.mod"), []byte("module "+modulePath+"\n\ngo 1.27\n"))
}

func writeFile(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o666)
}

// writeMerged makes one package of several copies of the first planted packages, without their bugs.
func (b *bench) writeMerged(module string, n, copies int) ([]string, error) {
	bugs, err := b.readBugs(func(c zoo.Case) bool { return c.Group == "fresh1" && len(c.Fixed) == 1 })
	if err != nil {
		return nil, err
	}
	for i := range n * copies {
		for _, text := range bugs[i%n].Fixed {
			renamed, err := withSuffix(string(text), "merged", fmt.Sprint(i))
			if err != nil {
				return nil, err
			}
			if err := writeFile(filepath.Join(module, "merged", fmt.Sprintf("part%d.go", i)), []byte(renamed)); err != nil {
				return nil, err
			}
		}
	}
	return []string{"./merged"}, nil
}

var qualifiedWord = regexp.MustCompile(`(\w+\.)?\w+`)

// withSuffix moves a file to another package, and adds a suffix to the names
// that it declares. It changes words, so that comments and directives follow.
func withSuffix(text, pkg, suffix string) (string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	imported, declared := map[string]bool{}, map[string]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec:
			imported[path.Base(strings.Trim(node.Path.Value, `"`))] = true
		case *ast.FuncDecl:
			declared[node.Name.Name] = declared[node.Name.Name] || node.Recv == nil && node.Name.Name != "init"
		case *ast.TypeSpec:
			declared[node.Name.Name] = true
		case *ast.ValueSpec:
			for _, name := range node.Names {
				declared[name.Name] = name.Name != "_"
			}
		case *ast.File, *ast.GenDecl:
			return true
		}
		return false
	})
	text = strings.Replace(text, "package "+file.Name.Name+"\n", "package "+pkg+"\n", 1)
	return qualifiedWord.ReplaceAllStringFunc(text, func(match string) string {
		words := strings.Split(match, ".")
		for i, word := range words {
			if declared[word] && !imported[words[0]] {
				words[i] += suffix
			}
		}
		return strings.Join(words, ".")
	}), nil
}
