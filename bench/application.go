//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var allPackages = []string{"./..."}

// A comparison is a step of randgen, and that of another tool for the same purpose.
type comparison struct {
	name           string
	step, baseline step
}

// compareOnApplication prints the cost of generating for a copy of a whole module, as ratios to the cost of other tools.
func (b *bench) compareOnApplication(ctx context.Context) error {
	module, err := b.copyApplication(ctx)
	if err != nil {
		return err
	}
	directories, err := output(ctx, module, "go", "list", "-f={{if .GoFiles}}{{.Name}} {{.Dir}}{{end}}", "./...")
	if err != nil {
		return err
	}
	editFunction, err := chooseEdit(ctx, module)
	if err != nil {
		return err
	}
	generate := step{name: "randgen", args: []string{b.randgen, "-stubs=false"}}
	check := step{name: "staticcheck", args: []string{filepath.Join(b.scratch, "staticcheck")}, findings: true, keepsCache: true}
	vet := step{name: "go vet", args: []string{"go", "vet"}, findings: true, keepsCache: true}
	vetPass := step{name: "vet pass", args: []string{"go", "vet", "-vettool=" + b.randgen}, findings: true, keepsCache: true}
	// Each tool runs once before the edit, so that its cache lacks only the edit.
	afterEdit := func(s step) step {
		s.keepsCache = true
		warmUp := s
		s.before = func(ctx context.Context, module string, patterns []string) error {
			_, err := b.measure(ctx, warmUp, module, patterns)
			return errors.Join(err, editFunction())
		}
		return s
	}
	cold := check
	cold.before = func(ctx context.Context, module string, patterns []string) error {
		_, err := output(ctx, module, "go", "list", "-export", "-test", "./...") // compiling counts for nobody
		return errors.Join(err, b.coolStaticcheck(ctx, module, patterns))
	}
	warm := generate
	warm.keepsCache = true
	directives := step{name: "go generate", args: []string{"go", "generate", "-run=randgen -stubs=false"},
		before: func(context.Context, string, []string) error { return b.addDirectives(directories) }}

	heading(b.out, "Case", "randgen", "Compared with", "Its cost", "Ratio of processor time")
	for _, c := range []comparison{
		{"Empty cache", generate, cold},
		{"Nothing changed", warm, check},
		{"After an edit", afterEdit(generate), afterEdit(check)},
		{"Vet pass after an edit", afterEdit(vetPass), afterEdit(vet)},
		{"`go generate`, empty cache", directives, generate},
	} {
		if !b.commands.MatchString(c.name) {
			continue
		}
		var costs []cost
		for _, s := range []step{c.step, c.baseline} {
			used, err := b.runStep(ctx, s, module, allPackages)
			if err != nil {
				return fmt.Errorf("%s: %s: %w", c.name, s.name, err)
			}
			log.Printf("%s: %s: %v", c.name, s.name, used)
			costs = append(costs, used)
		}
		row(b.out, c.name, costs[0].String(), c.baseline.name, costs[1].String(), fmt.Sprintf("%.2f", float64(costs[0].cpu)/float64(costs[1].cpu)))
	}
	return nil
}

// copyApplication returns the directory of a copy of the module that the flag -module names, with its dependencies downloaded.
func (b *bench) copyApplication(ctx context.Context) (string, error) {
	module := filepath.Join(b.scratch, "application")
	if err := os.CopyFS(module, os.DirFS(b.module)); err != nil {
		return "", err
	}
	_, err := output(ctx, module, "go", "list", "-export", "-deps", "./...")
	return module, errors.Join(err, b.installStaticcheck(ctx, module, nil))
}

// chooseEdit returns a function that adds a new statement to a function of the package with the median number of importers.
func chooseEdit(ctx context.Context, module string) (func() error, error) {
	listing, err := output(ctx, module, "go", "list", "-f={{if .GoFiles}}{{.ImportPath}}|{{.Dir}}/{{index .GoFiles 0}}|{{.Deps}}{{end}}", "./...")
	if err != nil {
		return nil, err
	}
	importerCounts := map[string]int{}
	var candidates [][]string // an import path and a file
	for line := range strings.Lines(listing) {
		fields := strings.Split(line, "|")
		if len(fields) < 3 {
			continue
		}
		for dependency := range strings.FieldsSeq(strings.Trim(fields[2], "[]\n")) {
			importerCounts[dependency]++
		}
		if _, offset := findFirstBody(fields[1]); offset > 0 && !strings.Contains(fields[0], "/internal/randgen/") {
			candidates = append(candidates, fields[:2])
		}
	}
	if len(candidates) == 0 {
		return nil, errors.New("the module has no function to edit")
	}
	slices.SortStableFunc(candidates, func(x, y []string) int { return importerCounts[x[0]] - importerCounts[y[0]] })
	chosen := candidates[len(candidates)/2]
	log.Printf("editing %s, which %d packages import", chosen[0], importerCounts[chosen[0]])
	return func() error {
		text, offset := findFirstBody(chosen[1])
		return writeFile(chosen[1], slices.Insert(text, offset, []byte("\n\t_ = 0\n")...))
	}, nil
}

// findFirstBody returns the content of a file and the offset just inside its first function, or 0 if it has none.
func findFirstBody(path string) (text []byte, offset int) {
	text, _ = os.ReadFile(path) // the go command has read it
	file, _ := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
			return text, int(function.Body.Lbrace-file.FileStart) + 1
		}
	}
	return text, 0
}

// addDirectives adds a go:generate directive to each package, of which listing has the name and the directory on a line.
func (b *bench) addDirectives(listing string) error {
	for line := range strings.Lines(listing) {
		name, directory, isPackage := strings.Cut(strings.TrimSpace(line), " ")
		if !isPackage {
			continue
		}
		text := fmt.Appendf(nil, "package %s\n\n//go:generate %s -stubs=false\n", name, b.randgen)
		if err := writeFile(filepath.Join(directory, "bench_generate.go"), text); err != nil {
			return err
		}
	}
	return nil
}
