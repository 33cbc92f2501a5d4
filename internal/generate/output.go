package generate

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/load"
)

// A File is what one path should hold.
type File struct {
	Path string // absolute
	// Content is nil for a generated file that should no longer exist.
	Content []byte
	// Stubs marks a file that belongs to the user once it is written.
	Stubs bool
	// Previous is the content of the user's file whose stubs Content refreshes, or nil.
	Previous []byte
}

// Output is all that randgen keeps for some packages.
type Output struct {
	// Files include the copies of package prop, and the files that are up to date.
	Files []File
	// Orphans name the stubs that the user must edit for them to build, each with its position.
	Orphans []string
	// Kept are the paths of the obsolete generated files that stay because the user has edited or copied them.
	Kept []string
	// Directories are those to which a run writes.
	Directories []string
	// Fuzz is set if any package has fuzz targets.
	Fuzz bool
	// Tallies has one element for each package that was planned.
	Tallies []codegen.Tally
}

// Files returns the files for pkgs, which must be in main modules. It writes nothing.
func Files(pkgs []*load.Package, opts Options) (*Output, error) {
	parts, err := mapPackages(pkgs, func(pkg *load.Package) (*Output, error) {
		opts := opts.resolve(pkg)
		r, err := renderPackage(pkg, opts)
		if err != nil {
			return nil, err
		}
		return r.output(pkg, opts)
	})
	if err != nil {
		return nil, err
	}
	all := &Output{}
	copied := map[string]bool{}
	for i, part := range parts {
		all.Files = append(all.Files, part.Files...)
		all.Orphans = append(all.Orphans, part.Orphans...)
		all.Kept = append(all.Kept, part.Kept...)
		all.Directories = append(all.Directories, pkgs[i].Dir)
		all.Tallies = append(all.Tallies, part.Tallies...)
		all.Fuzz = all.Fuzz || part.Fuzz

		module := pkgs[i].Module
		needed := slices.ContainsFunc(part.Files, func(f File) bool { return f.Content != nil && !f.Stubs })
		if dir := module.PropDir(); needed && dir != "" && !copied[dir] {
			copied[dir] = true
			files, err := propFiles(module)
			if err != nil {
				return nil, err
			}
			all.Files = append(all.Files, files...)
			all.Directories = append(all.Directories, dir)
		}
	}
	return all, nil
}

// output is Files for one plan, without new stub files and the copy of package prop.
func (p *Plan) output() (*Output, error) {
	r, err := p.render()
	if err != nil {
		return nil, err
	}
	return r.output(p.Package, Options{Fuzz: p.Fuzz})
}

func (r *rendering) output(pkg *load.Package, opts Options) (*Output, error) {
	if pkg.Module == nil {
		return nil, fmt.Errorf("%s is not in the main module; randgen writes tests only for a module's own packages", pkg.Path)
	}
	out := &Output{Fuzz: opts.Fuzz, Orphans: r.Orphans, Tallies: r.Tallies}
	if r.IsUntouched {
		return out, nil
	}
	obsolete := ownFiles(pkg)
	for _, file := range r.Files {
		delete(obsolete, file.Name)
		path := filepath.Join(pkg.Dir, file.Name)
		if !file.Stubs || file.Previous != nil || opts.Stubs && !exists(path) {
			out.Files = append(out.Files, File{Path: path, Content: file.Content, Stubs: file.Stubs, Previous: file.Previous})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(obsolete)) {
		path := filepath.Join(pkg.Dir, name)
		switch content := obsolete[name]; {
		case r.missesSource(pkg, codegen.SourceName(name)):
		case codegen.IsEdited(content) || codegen.IsCopy(name, content):
			out.Kept = append(out.Kept, path)
		default:
			out.Files = append(out.Files, File{Path: path})
		}
	}
	for _, name := range pkg.Adopted {
		out.Kept = append(out.Kept, filepath.Join(pkg.Dir, name))
	}
	return out, nil
}

// missesSource reports whether the source file called name exists but was not analysed.
// Nothing is then known about its tests, so they are not obsolete.
func (r *rendering) missesSource(pkg *load.Package, name string) bool {
	return !slices.Contains(r.Sources, name) && exists(filepath.Join(pkg.Dir, name)) && !slices.Contains(pkg.Excluded, name)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Files returns what the package's tests need in order to build: the generated
// files, refreshed stubs, and the module's copy of package prop.
func (p *Plan) Files() ([]File, error) {
	out, err := p.output()
	if err != nil {
		return nil, err
	}
	if p.Package.Module.PropDir() == "" {
		return out.Files, nil
	}
	prop, err := propFiles(p.Package.Module)
	return append(out.Files, prop...), err
}
