// Package revision reads how a git revision differs from the work tree. It runs
// only commands that read, so the index, the refs and the stash stay as they are.
package revision

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
)

// Read resolves name in the repository around the absolute path dir. It returns that
// revision's content of each included file that differs, by absolute path: nil for one
// that only the work tree has. A file appears under every path that symbolic links
// give it. Files that git ignores count as the same in both.
func Read(dir, name string, include func(path string) bool) (map[string][]byte, error) {
	r, err := openRepository(dir)
	if err != nil {
		return nil, err
	}
	commit, err := r.resolveCommit(name)
	if err != nil {
		return nil, err
	}
	base := &snapshot{entries: map[string]*entry{}, candidates: map[string]bool{}}
	if err := base.addCommit(r, commit); err != nil {
		return nil, fmt.Errorf("at %s: %w", name, err)
	}
	resolved := map[string]string{}
	blobs := map[*repository][]*entry{}
	for _, path := range base.listPaths(dir) {
		if !include(path) {
			continue
		}
		resolved[path] = base.resolvePath(path)
		if e := base.entries[resolved[path]]; e != nil && e.isFile() {
			blobs[e.repository] = append(blobs[e.repository], e)
		}
	}
	for r, entries := range blobs {
		if err := r.readBlobs(entries); err != nil {
			return nil, fmt.Errorf("at %s: %w", name, err)
		}
	}
	files := map[string][]byte{}
	for path, target := range resolved {
		if content, differs := base.compareFile(path, target); differs {
			files[path] = content
		}
	}
	return files, nil
}

// compareFile returns the snapshot's content of path, which resolves to target there, and whether the disk differs.
func (s *snapshot) compareFile(path, target string) ([]byte, bool) {
	e := s.entries[target]
	var content []byte
	switch {
	case e != nil && e.isFile():
		content = e.content
	case e == nil && !s.candidates[target]:
		content = readRegularFile(target)
	}
	if content == nil {
		return nil, isRegularFile(path)
	}
	current := readRegularFile(path)
	if current != nil && bytes.Equal(current, content) {
		return nil, false
	}
	// A checkout converts line endings and applies filters. For Go source, which is compared
	// by tokens, that is not worth a process. If a filter fails, the blob has to do.
	if e != nil && filepath.Ext(path) != ".go" {
		if converted, err := e.repository.runGit("", "cat-file", "--filters", "--path="+e.name, e.object); err == nil {
			content = append([]byte{}, converted...)
		}
	}
	return content, current == nil || !bytes.Equal(current, content)
}

// readRegularFile returns the content of path, or nil if it is not a readable regular file.
func readRegularFile(path string) []byte {
	if !isRegularFile(path) {
		return nil
	}
	content, _ := os.ReadFile(path)
	return content
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
