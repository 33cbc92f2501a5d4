// Package samples finds real data for a package's functions. An [Index] derives
// texts from regular expressions, layouts and struct tags. A [Set] holds the
// literals in the package's tests and examples, and its corpus in testdata/fuzz.
//
// A Set reads only syntax, so it works for tests in either package of a directory.
// A sample that does not fit a function costs one case.
package samples

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/overlay/wire"
)

// A Sample is the arguments of a call, or the row of a table.
type Sample = []wire.Token

const (
	maxSamples = 2000 // for one test
	maxTokens  = 200
	maxText    = 1 << 16
)

// A Set holds the samples of one package.
type Set struct {
	direct map[string][]Sample // by the name of the function that is given them
	groups []group
}

// A group is the samples that belong with one function of the test files.
type group struct {
	mentions map[string]bool
	samples  []Sample
}

// Read returns the samples in some test files, and in the fuzz corpus of their directory.
func Read(dir string, files []*ast.File) (*Set, error) {
	set := &Set{direct: map[string][]Sample{}}
	r := reader{values: map[string]ast.Expr{}}
	var functions []*ast.FuncDecl
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				functions = append(functions, fn)
			} else {
				r.declare(decl)
			}
		}
	}
	for _, fn := range functions {
		local := reader{values: maps.Clone(r.values)}
		local.declare(fn)
		g := group{mentions: map[string]bool{}}
		set.collect(local, fn, &g)
		if strings.HasPrefix(fn.Name.Name, "Fuzz") {
			corpus, err := readCorpus(filepath.Join(dir, "testdata", "fuzz", fn.Name.Name))
			if err != nil {
				return nil, err
			}
			g.samples = append(corpus, g.samples...)
		}
		set.groups = append(set.groups, g)
	}
	return set, nil
}

// collect adds the samples below root, and those in the variables that it mentions.
func (set *Set) collect(r reader, root ast.Node, g *group) {
	for node := range ast.Preorder(root) {
		switch n := node.(type) {
		case *ast.Ident:
			if value := r.values[n.Name]; !g.mentions[n.Name] {
				if g.mentions[n.Name] = true; value != nil {
					set.collect(r, value, g)
				}
			}
		case *ast.CallExpr:
			if sample := r.row(n.Args); len(sample) > 0 && !reports(callee(n)) {
				set.direct[callee(n)] = append(set.direct[callee(n)], sample)
				g.samples = append(g.samples, sample)
			}
		case *ast.CompositeLit:
			for _, element := range n.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					g.samples = append(g.samples, r.row([]ast.Expr{pair.Key}))
				}
				g.samples = append(g.samples, r.row([]ast.Expr{element}))
			}
		}
	}
}

func callee(call *ast.CallExpr) string {
	switch fun := ast.Unparen(call.Fun).(type) {
	case *ast.Ident:
		return fun.Name
	case *ast.SelectorExpr:
		return fun.Sel.Name
	case *ast.IndexExpr:
		return callee(&ast.CallExpr{Fun: fun.X})
	}
	return ""
}

// reports tells the methods of testing.T whose arguments are messages.
func reports(name string) bool {
	return slices.Contains([]string{"Error", "Fatal", "Log", "Skip", "Run"}, strings.TrimSuffix(name, "f"))
}

// For returns the samples for the functions and methods with some names: first
// those that are passed to them, and then those of the tests that mention them.
func (set *Set) For(names []string) (samples []Sample) {
	seen := map[string]bool{}
	add := func(more []Sample) {
		for _, sample := range more {
			if key := fmt.Sprint(sample); len(sample) > 0 && len(samples) < maxSamples && !seen[key] {
				seen[key], samples = true, append(samples, sample)
			}
		}
	}
	for _, name := range names {
		add(set.direct[name])
	}
	for _, g := range set.groups {
		if slices.ContainsFunc(names, func(name string) bool { return g.mentions[name] }) {
			add(g.samples)
		}
	}
	return samples
}

// readCorpus reads the files that go test -fuzz keeps. Each line after the first is a value in Go.
func readCorpus(dir string) (samples []Sample, err error) {
	entries, _ := os.ReadDir(dir) // most fuzz tests have no corpus
	for _, entry := range entries[:min(len(entries), maxSamples)] {
		if !entry.Type().IsRegular() {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		var values []ast.Expr
		for _, line := range strings.Split(string(content), "\n")[1:] {
			if value, err := parser.ParseExprFrom(token.NewFileSet(), "", line, 0); err == nil {
				values = append(values, value)
			}
		}
		samples = append(samples, reader{}.row(values))
	}
	return samples, nil
}
