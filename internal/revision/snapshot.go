package revision

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Modes of tree entries.
const (
	modeSymlink   = "120000"
	modeSubmodule = "160000"
)

// An entry is a file, a symbolic link or a directory of a commit.
type entry struct {
	repository   *repository
	name         string // relative to the repository's root
	mode, object string
	content      []byte // nil until it is read
}

func (e *entry) isFile() bool { return strings.HasPrefix(e.mode, "100") }

// A snapshot is the file system as it would be with a commit checked out. Its paths are absolute.
type snapshot struct {
	entries map[string]*entry
	// candidates are the paths that may differ from the disk. One without an entry does not exist
	// in the snapshot. All other paths, such as ignored files, are as on the disk.
	candidates map[string]bool
}

// addCommit adds a commit and, if they are checked out, its submodules.
func (s *snapshot) addCommit(r *repository, commit string) error {
	names, err := r.listCandidates(commit)
	if err != nil {
		return err
	}
	records, err := r.listRecords("ls-tree", "-r", "-t", commit)
	if err != nil {
		return err
	}
	var links []*entry
	for _, record := range records {
		head, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(head) // mode, type and object
		e := &entry{repository: r, name: name, mode: fields[0], object: fields[2]}
		path := filepath.Join(r.root, name)
		s.entries[path] = e
		switch {
		case e.mode == modeSymlink:
			links = append(links, e)
		case e.mode == modeSubmodule && exists(filepath.Join(path, ".git")):
			if err := s.addCommit(&repository{root: path, environment: r.environment}, e.object); err != nil {
				return fmt.Errorf("submodule %s: commit %s may need fetching: %w", name, e.object, err)
			}
		}
	}
	for _, name := range names {
		path := filepath.Join(r.root, name)
		s.candidates[path] = true
		// Git lists a new submodule, or an untracked repository, as one path.
		if info, err := os.Lstat(path); err == nil && info.IsDir() && s.entries[path] == nil {
			for _, file := range listDiskFiles(path) {
				s.candidates[file] = true
			}
		}
	}
	return r.readBlobs(links)
}

// maxSymlinkCount bounds the resolution of one path, as Linux does.
const maxSymlinkCount = 40

// resolvePath follows the snapshot's symbolic links in path. It returns "" for a cycle.
func (s *snapshot) resolvePath(path string) string {
	linkCount := 0
	var resolve func(path string) string
	resolve = func(path string) string {
		parent, name := filepath.Split(path)
		if name == "" && filepath.Dir(path) == path {
			return path
		}
		if filepath.Dir(parent) != parent {
			parent = parent[:len(parent)-1]
		}
		// Unlike path, parent has no links after this, so a ".." can be removed lexically.
		parent = resolve(parent)
		path = filepath.Join(parent, name)
		target := s.readSymlink(path)
		if target == "" || linkCount > maxSymlinkCount {
			return path
		}
		linkCount++
		if !filepath.IsAbs(target) {
			target = parent + string(filepath.Separator) + target
		}
		return resolve(target)
	}
	resolved := resolve(path)
	if linkCount > maxSymlinkCount {
		return ""
	}
	return resolved
}

// readSymlink returns the target of path, or "" if it is no symbolic link in the snapshot.
func (s *snapshot) readSymlink(path string) string {
	switch e := s.entries[path]; {
	case e != nil && e.mode == modeSymlink:
		return filepath.FromSlash(string(e.content))
	case e != nil || s.candidates[path]:
		return ""
	}
	target, _ := os.Readlink(path)
	return target
}

// maxAliasDepth bounds the number of symbolic links in one reported path, which cycles would make infinite.
const maxAliasDepth = 3

// listPaths returns the candidates, and the other paths under which symbolic links can show
// a difference. The go command does not resolve links, so it needs each of those. The
// ancestors of dir count too, since dir may have been reached through a link.
func (s *snapshot) listPaths(dir string) []string {
	paths := maps.Clone(s.candidates)
	aliases := map[string]string{} // from a link to its target in both revisions
	for _, link := range s.listSymlinks(dir) {
		before := s.resolvePath(link)
		after, _ := filepath.EvalSymlinks(link) // "" if it is absent
		for _, target := range slices.Compact([]string{before, after}) {
			// A link to its own ancestor adds nothing but longer paths.
			if _, isInside := cutDirectory(link, target); target == "" || isInside && target != link {
				continue
			}
			if before == after {
				aliases[link] = target
				continue
			}
			addAliases(paths, link, target, slices.Concat(slices.Collect(maps.Keys(s.entries)), listDiskFiles(target)))
		}
	}
	for range maxAliasDepth {
		known := slices.Collect(maps.Keys(paths))
		for link, target := range aliases {
			addAliases(paths, link, target, known)
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// listSymlinks returns the symbolic links of either revision, and those among dir and its ancestors.
func (s *snapshot) listSymlinks(dir string) []string {
	var links []string
	for path, e := range s.entries {
		if e.mode == modeSymlink {
			links = append(links, path)
		}
	}
	others := slices.Collect(maps.Keys(s.candidates))
	for path := dir; path != filepath.Dir(path); path = filepath.Dir(path) {
		others = append(others, path)
	}
	for _, path := range others {
		if _, err := os.Readlink(path); err == nil {
			links = append(links, path)
		}
	}
	return links
}

// addAliases adds to paths the name under link of each of files that is in or below target.
func addAliases(paths map[string]bool, link, target string, files []string) {
	for _, file := range files {
		if rest, found := cutDirectory(file, target); found {
			paths[filepath.Join(link, rest)] = true
		}
	}
}

// cutDirectory returns path relative to directory, and whether it is in or below it.
func cutDirectory(path, directory string) (string, bool) {
	const separator = string(filepath.Separator)
	return strings.CutPrefix(path+separator, strings.TrimSuffix(directory, separator)+separator)
}

// listDiskFiles returns root if it is a file, and otherwise the readable files below it.
func listDiskFiles(root string) []string {
	var files []string
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case !entry.IsDir():
			files = append(files, path)
		case entry.Name() == ".git":
			return filepath.SkipDir
		}
		return nil
	})
	return files
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
