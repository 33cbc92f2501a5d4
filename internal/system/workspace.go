package system

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/lazyregexp"
)

// maxLinks is the most entries of one directory that each run gets a link to. Of a larger one, it gets those that the command names.
const maxLinks = 500

// A workspace is the layout of a run's files. It mirrors the current directory by symbolic links, so that relative
// paths resolve. The input and the outputs are files of the run's own, in real directories.
type workspace struct {
	// source is the directory that is mirrored: the current one, or the ancestor that the command reaches by "..".
	source string
	// These are relative to source and to its mirror.
	workDirectory      string
	directories, links []string
	// inputPath is relative to the working directory.
	inputPath string
}

var parentPath = lazyregexp.New(`\.\.([/\\]\.\.)*`)

func newWorkspace(opts Options) (*workspace, error) {
	current, err := os.Getwd()
	if err == nil {
		current, err = filepath.EvalSymlinks(current) // ".." is the parent of the real directory
	}
	if err != nil {
		return nil, err
	}
	commandLine := strings.Join(opts.Command, " ")
	w := &workspace{source: current, inputPath: filepath.Clean(opts.Input), directories: []string{"."}}
	for _, path := range parentPath().FindAllString(commandLine, -1) {
		if ancestor := filepath.Join(current, path); len(ancestor) < len(w.source) {
			w.source = ancestor
		}
	}
	w.workDirectory, _ = filepath.Rel(w.source, current) // both are absolute
	if !filepath.IsLocal(w.inputPath) {
		w.inputPath = filepath.Join("randgen-input", filepath.Base(w.inputPath)) // its name alone could hide another file
	}
	ownPaths := []string{filepath.Join(w.workDirectory, w.inputPath)}
	for _, output := range opts.Outputs {
		if !filepath.IsLocal(output) {
			return nil, fmt.Errorf("-output %s must be a relative path below the working directory, since each run has its own", output)
		}
		ownPaths = append(ownPaths, filepath.Join(w.workDirectory, output))
	}
	for _, path := range ownPaths {
		for parent := filepath.Dir(path); !slices.Contains(w.directories, parent); parent = filepath.Dir(parent) {
			w.directories = append(w.directories, parent)
		}
	}
	for _, directory := range w.directories {
		entries, _ := os.ReadDir(filepath.Join(w.source, directory)) // that of an output need not exist
		for _, entry := range entries {
			path := filepath.Join(directory, entry.Name())
			isOwn := slices.Contains(ownPaths, path) || slices.Contains(w.directories, path)
			if !isOwn && (len(entries) <= maxLinks || strings.Contains(commandLine, entry.Name())) {
				w.links = append(w.links, path)
			}
		}
	}
	return w, nil
}

// create makes the mirror of one run at root.
func (w *workspace) create(root, input string) error {
	for _, directory := range w.directories {
		if err := os.MkdirAll(filepath.Join(root, directory), 0o700); err != nil {
			return err
		}
	}
	// The input comes before the links, so that it cannot be written through one whose name differs only in case.
	if err := os.WriteFile(filepath.Join(root, w.workDirectory, w.inputPath), []byte(input), 0o600); err != nil {
		return err
	}
	for _, path := range w.links {
		// Windows may refuse links. The program then names the file that it cannot find.
		_ = os.Symlink(filepath.Join(w.source, path), filepath.Join(root, path))
	}
	return nil
}
