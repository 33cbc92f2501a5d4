package harness

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// This file serves the commands that plan a test file of their own, and need the user's only for the generators in them.

// OmitUnneededTests returns a copy of pkg, without its test files unless one of them declares a generator.
func OmitUnneededTests(pkg *boundaries.Package) *boundaries.Package {
	reduced := *pkg
	isSupplier := func(f *boundaries.Func) bool { return f.File.Test && strings.HasPrefix(f.Object.Name(), "randgen") }
	if !slices.ContainsFunc(pkg.Funcs, isSupplier) {
		reduced.Files = slices.DeleteFunc(slices.Clone(pkg.Files), func(f *boundaries.File) bool { return f.Test })
		reduced.Named = slices.DeleteFunc(slices.Clone(pkg.Named), func(n *boundaries.Named) bool { return n.File.Test })
		reduced.Funcs = slices.DeleteFunc(slices.Clone(pkg.Funcs), func(f *boundaries.Func) bool { return f.File.Test })
	}
	return &reduced
}

// DetachTests removes the package's test files from the overlay. It returns those on disk by path, with nil for each that pkg lacks.
func (p *Program) DetachTests(pkg *boundaries.Package) (map[string][]byte, error) {
	isTest := func(path string) bool {
		return filepath.Dir(path) == p.Package.Dir && strings.HasSuffix(path, "_test.go")
	}
	maps.DeleteFunc(p.Overlay, func(path string, _ []byte) bool { return isTest(path) })
	entries, err := os.ReadDir(p.Package.Dir)
	if err != nil {
		return nil, err
	}
	sources := map[string][]byte{}
	for _, entry := range entries {
		path := filepath.Join(p.Package.Dir, entry.Name())
		if isTest(path) && slices.ContainsFunc(pkg.Files, func(f *boundaries.File) bool { return f.Name == entry.Name() }) {
			if sources[path], err = os.ReadFile(path); err != nil {
				return nil, err
			}
		} else if isTest(path) {
			sources[path] = nil
		}
	}
	return sources, nil
}
