//go:build linux

package main

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// edit adds a line to every file and compiles them, so that go vet has no
// cached answer for these packages, and has one for all that they import from std.
func edit(ctx context.Context, module string, patterns []string) error {
	for _, path := range sources(module, patterns) {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := writeFile(path, append(text, "\n//\n"...)); err != nil {
			return err
		}
	}
	_, err := output(ctx, module, append([]string{"go", "build"}, patterns...)...)
	return err
}

// removeGenerated deletes the tests that randgen wrote, which are the only ones.
func removeGenerated(_ context.Context, module string, _ []string) error {
	return filepath.WalkDir(module, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, "_test.go") {
			err = os.Remove(path)
		}
		return err
	})
}

// commitAndChange commits a module, and then loosens its first comparison: < to <=, or > to >=.
func commitAndChange(ctx context.Context, module string, patterns []string) error {
	git := []string{"git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false"}
	for _, args := range []string{"init", "add .", "commit -m base"} {
		if _, err := output(ctx, module, append(git, strings.Fields(args)...)...); err != nil {
			return err
		}
	}
	for _, path := range sources(module, patterns) {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if e, ok := node.(*ast.BinaryExpr); ok && (e.Op == token.LSS || e.Op == token.GTR) {
				return writeFile(path, slices.Insert(text, fset.Position(e.OpPos).Offset+1, '='))
			}
		}
	}
	return errors.New("the input has no < or > to change")
}
