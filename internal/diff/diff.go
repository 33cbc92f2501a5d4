// Package diff finds inputs on which the work tree and a git revision differ.
//
// It compares the declarations of the two to find what changed and what can
// reach that, plans one test file from both, builds it with each revision
// through the go command's overlay, and has package compare fuzz the two
// binaries. It writes only to a temporary directory.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/overlay"
	"github.com/randgen/randgen/internal/revision"
)

// Options say what to compare with, and how hard to look.
type Options struct {
	Base string
	Seed string
	// Time is roughly the processor time for the search in each package. It is
	// spent as counted effort, so a busy machine runs the same cases.
	Time time.Duration
}

// A Result is the comparison of one package.
type Result struct {
	Package string
	// Changed counts the declarations that changed, here and in the packages of the module that it imports.
	Changed int
	// Compared names the functions and types that ran, in Cases cases.
	Compared []string
	Cases    int

	Differences []Difference
	NotCompared []Note
	// Varying says what was left out because it varies by itself.
	Varying   []Note
	Unreached []Line
}

// A Difference is a case on which a function or a type differs.
type Difference struct {
	Target string
	// Code is Go that declares the inputs and makes the calls.
	Code         string
	Observations []Observation
	// Manner is set if only the calls on a reader or a writer differ.
	Manner bool
	// Lines are the changed lines that the case ran.
	Lines []Line
}

// A Note says something about a declaration or a package.
type Note struct {
	Name string `json:"name"`
	Text string `json:"reason"`
}

// A Line is a line of the work tree.
type Line struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Func string `json:"func"`
}

// Run compares the packages that patterns match in the absolute path dir, with
// scratch for temporary files. It calls report with the result of each.
func Run(ctx context.Context, dir, scratch string, patterns []string, opts Options, report func(*Result) error) error {
	revised, err := revision.Read(dir, opts.Base, isBuilt)
	if err != nil {
		return err
	}
	// Without its module's files, code that is older than the module could not be built.
	maps.DeleteFunc(revised, func(path string, content []byte) bool {
		return isModuleFile(path) && (content == nil || differsOnlyInLineEndings(path, content))
	})
	pkgs, err := load.Packages(dir, patterns...)
	if err != nil {
		return err
	}
	var paths []string
	for _, pkg := range pkgs {
		if pkg.Module == nil {
			_, err := pkg.Analyze() // a package that does not exist has no module either
			return cmp.Or(err, fmt.Errorf("%s is not in the main module; randgen compares only a module's own packages", pkg.Path))
		}
		if touches(revised, pkg) && !pkg.IsExcluded() {
			paths = append(paths, pkg.Path)
		}
	}
	// A wildcard also finds the packages that only the base has.
	queries := slices.Concat(paths, slices.DeleteFunc(slices.Clone(patterns), func(p string) bool { return !strings.Contains(p, "...") }))
	var old []*load.Package
	if len(queries) > 0 && len(revised) > 0 {
		if old, err = load.Revised(dir, scratch, revised, queries...); err != nil {
			return fmt.Errorf("at %s: %w", opts.Base, err)
		}
	}
	for _, pkg := range pkgs {
		result := &Result{Package: pkg.Path}
		i := slices.IndexFunc(old, func(p *load.Package) bool { return p.Path == pkg.Path })
		switch {
		case !slices.Contains(paths, pkg.Path):
		case i < 0:
			result.Changed, result.NotCompared = 1, []Note{{"the package", "is new, so there is nothing to compare it with"}}
		default:
			c := &comparison{Options: opts, Result: result, pkg: pkg, revised: revised, scratch: scratch}
			if err := c.run(ctx, old[i]); err != nil {
				return err
			}
		}
		if err := cmp.Or(ctx.Err(), report(result)); err != nil {
			return err
		}
	}
	for _, was := range old {
		if !slices.ContainsFunc(pkgs, func(p *load.Package) bool { return p.Path == was.Path }) {
			if err := report(&Result{Package: was.Path, Changed: 1, NotCompared: []Note{{"the package", "was removed"}}}); err != nil {
				return err
			}
		}
	}
	return nil
}

// isBuilt reports whether a file can be part of a build without tests and without randgen's runtime.
func isBuilt(path string) bool {
	return !strings.HasSuffix(path, "_test.go") && !strings.Contains(filepath.ToSlash(path), "/"+overlay.Dir+"/prop/")
}

func isModuleFile(path string) bool {
	return slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"}, filepath.Base(path))
}

// touches reports whether any of the files can be part of pkg or of what it imports.
func touches(files map[string][]byte, pkg *load.Package) bool {
	dirs := pkg.Dirs()
	for path := range files {
		if isModuleFile(path) || mayBuildWith(pkg, dirs, path) {
			return true
		}
	}
	return false
}

// mayBuildWith reports whether path can be source or an embedded file of one of dirs, a subset of pkg.Dirs.
func mayBuildWith(pkg *load.Package, dirs map[string]string, path string) bool {
	for importPath, dir := range dirs {
		if filepath.Dir(path) == dir || pkg.CanEmbed(importPath) && strings.HasPrefix(path, dir+string(filepath.Separator)) {
			return true
		}
	}
	return false
}

// A comparison is the work on one package.
type comparison struct {
	Options
	*Result
	pkg     *load.Package
	revised map[string][]byte // the base's files
	scratch string

	base, work *analyzedRevision
	*changes
	*programs
}

func (c *comparison) run(ctx context.Context, old *load.Package) (err error) {
	baseRead := make(chan error, 1)
	go func() {
		var err error
		c.base, err = readRevision(old, c.revised, true)
		baseRead <- err
	}()
	c.work, err = readRevision(c.pkg, c.revised, false)
	if baseErr := <-baseRead; err != nil || c.work == nil {
		return err
	} else if baseErr != nil {
		return fmt.Errorf("%s does not compile at %s, where these lines are:\n%w", c.pkg.Path, c.Base, baseErr)
	}
	c.changes = findChanges(c.base, c.work)
	c.NotCompared = c.listUnbuiltFiles()
	c.Changed = len(c.changed) + len(c.removed) + len(c.NotCompared)
	if len(c.changed)+len(c.removed) == 0 {
		return nil
	}
	if err := c.plan(); err != nil {
		return err
	}
	if err := c.build(ctx); err != nil {
		return err
	}
	if err := c.runFuzzers(ctx); err != nil {
		return err
	}
	c.fillResult()
	return nil
}
