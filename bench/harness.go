//go:build linux

package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/randgen/randgen/internal/zoo"
)

// harnessLines returns the number of lines in each bug's harness. It leaves out
// the models and the adapter of each tool, which all the harnesses share.
func (b *bench) harnessLines() (map[string]int, error) {
	path := filepath.Join(b.peersDir(), "harness", "cases.go")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, text, 0)
	if err != nil {
		return nil, err
	}
	lines := map[string]int{}
	for node := range ast.Preorder(file) {
		entry, _ := node.(*ast.KeyValueExpr)
		if entry == nil {
			continue
		}
		if key, ok := entry.Key.(*ast.BasicLit); ok {
			name, _ := strconv.Unquote(key.Value)
			lines[name] = 1 + bytes.Count(text[fset.Position(entry.Pos()).Offset:fset.Position(entry.End()).Offset], []byte("\n"))
		}
	}
	return lines, nil
}

func (b *bench) harnessedBugs() ([]zoo.Case, error) {
	lines, err := b.harnessLines()
	if err != nil {
		return nil, err
	}
	return b.readBugs(func(c zoo.Case) bool { return lines[c.Name] > 0 })
}

var directive = regexp.MustCompile(`(?m)^//randgen:`)

// writtenLines counts what a person had to write for a tool to look for the
// bugs: harnesses for a peer, and directives for randgen.
func (b *bench) writtenLines(t tool, bugs []zoo.Case) (n int, err error) {
	harnesses, err := b.harnessLines()
	if err != nil {
		return 0, err
	}
	for _, bug := range bugs {
		if !t.harnessed {
			for _, text := range bug.Buggy {
				n += len(directive.FindAll(text, -1))
			}
		} else if n += harnesses[bug.Name]; harnesses[bug.Name] == 0 {
			return 0, fmt.Errorf("%s has no harness for %s: add -tool=randgen", t.name, bug.Name)
		}
	}
	return n, nil
}
