package prop

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// This file gives a case its files. All paths are relative to a working directory that is new for each case.

// System calls are slow, so a case that uses files has more work and fewer calls.
const (
	directoryWork = 400  // to make and remove the directory
	fileCallWork  = 30   // of each call
	maxFileCalls  = 1100 // that plans make in one sequence
)

// A fileState is what a case knows about its files.
type fileState struct {
	paths     []string // that it has handed out
	isModeled bool     // the test has a model of the receiver
	// plannedLengths are those of the next texts to be drawn.
	plannedLengths []int
}

// RequireFiles skips the test unless the kernel confines it to the directory of a worker, which the case then enters.
func (s *Source) RequireFiles(reason string) {
	if !s.execution.CanUseFiles() {
		s.Skip(reason + ", which needs a worker that Landlock and seccomp confine")
	}
	if s.execution.UsesFiles() {
		return
	}
	readExampleGroups() // the case may not read the package's directory
	if err := s.execution.EnterDirectory(); err != nil {
		s.Skip("cannot make the directory of a case: " + err.Error())
	}
	s.spend(directoryWork)
	if r := s.reproducer; r != nil {
		r.lines = slices.Insert(r.lines, 0, chdirStatement)
	}
}

const chdirStatement = "t.Chdir(t.TempDir())"

// HasFiles reports whether the sequence may include calls that use files. That of an argument may only if the case uses files already.
func (m *Machine[X]) HasFiles() bool {
	return m.s.execution.UsesFiles() || m.watch != nil && m.s.execution.CanUseFiles()
}

// Directory sets the string at ptr, or each of a slice, to the path of a new directory. That of a constructor is empty.
func (s *Source) Directory(ptr any) {
	s.setPaths(ptr, func() string {
		directory := s.makeDirectory()
		for i := range s.chooseIndex(4, s.below(4)) {
			if !s.inConstructor {
				s.writeFile(fmt.Sprint(directory, "/", i, s.chooseExtension()), "", nil)
			}
		}
		return directory
	})
}

// InputFile is Directory for a file that is only read. It mostly exists, with content as [Source.Sample] draws it.
func (s *Source) InputFile(ptr any, name string, samples ...string) {
	s.setPaths(ptr, func() string { return s.drawFile(s.inConstructor || s.percent(95), name, samples) })
}

// OutputFile is InputFile for a file that may be written. That of a constructor does not exist.
func (s *Source) OutputFile(ptr any, name string, samples ...string) {
	s.setPaths(ptr, func() string {
		if s.inConstructor {
			return s.newPath("file") + s.chooseExtension()
		}
		return s.drawFile(s.percent(60), name, samples)
	})
}

// FileName makes the string at ptr, which becomes part of a path, a plain name. Only a test without a model
// gets names such as "../x", since different ones can stand for the same file.
func (s *Source) FileName(ptr any) {
	const maxNameLength = 64
	v := reflect.ValueOf(ptr).Elem()
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '.' && s.inConstructor { // it may be an extension
			return r
		}
		return 'a' + r%26
	}, v.String()[max(v.Len()-maxNameLength, 0):])
	if strings.Trim(name, ".") == "" {
		name += "a"
	}
	forms := []string{name, v.String(), "../" + name, name + "/" + name, "."}
	if form := s.chooseIndex(len(forms), max(s.below(2*len(forms))-len(forms), 0)); !s.inConstructor && !s.files.isModeled {
		name = forms[form]
	}
	v.SetString(name)
}

// OpenFile is the generator of an open file with drawn content.
func OpenFile(s *Source) *os.File {
	s.RequireFiles("an *os.File uses the file system")
	path := s.newPath("file")
	s.writeFile(path, "", nil)
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	return keepOpen(s, file, err, fmt.Sprintf("os.OpenFile(%q, os.O_RDWR, 0)", path))
}

// OpenRoot is the generator of a root in a new, empty directory.
func OpenRoot(s *Source) *os.Root {
	s.RequireFiles("an *os.Root uses the file system")
	path := s.makeDirectory()
	root, err := os.OpenRoot(path)
	return keepOpen(s, root, err, fmt.Sprintf("os.OpenRoot(%q)", path))
}

// keepOpen returns the result of call, and closes it when the case ends.
func keepOpen[V interface{ Close() error }](s *Source, opened V, err error, call string) V {
	s.Assume(err == nil, "a file can be opened")
	s.execution.AddCloser(func() { opened.Close() })
	if r := s.reproducer; r != nil {
		name := r.newName(reflect.TypeFor[V]())
		r.recordStatement(name + ", _ := " + call)
		r.bindName(valueOf(opened), name)
	}
	return opened
}

// setPaths sets the strings at ptr to what makePath returns. Outside a constructor, a value that an aim has set may stay.
func (s *Source) setPaths(ptr any, makePath func() string) {
	const maxPaths = 3
	if s.inConstructor && s.argumentDepth == 0 && s.execution.CanUseFiles() { // only the methods may use files
		s.RequireFiles("")
	}
	if s.aimed && !s.inConstructor && s.chooseBool(s.percent(30)) {
		return
	}
	v := reflect.ValueOf(ptr).Elem()
	if v.Kind() == reflect.String {
		v.SetString(makePath())
		return
	}
	v.SetLen(min(v.Len(), maxPaths))
	for i := range v.Len() {
		v.Index(i).SetString(makePath())
	}
}

func (s *Source) newPath(stem string) string {
	path := fmt.Sprint(stem, len(s.files.paths)+1)
	s.files.paths = append(s.files.paths, path)
	return path
}

// chooseExtension returns "", or an extension among the tokens.
func (s *Source) chooseExtension() string {
	extensions := slices.DeleteFunc(slices.Clone(s.tokens), func(token string) bool {
		return len(token) < 2 || filepath.Ext(token) != token || strings.ContainsAny(token, " \x00")
	})
	return OneOf(s, append(extensions, "")...)
}

// drawFile returns the path of a new file with content, or else of none, of one in no directory, of a directory or of an earlier file.
func (s *Source) drawFile(suggestContent bool, name string, samples []string) string {
	earlier := OneOf(s, append([]string{"missing/file"}, s.files.paths...)...)
	path := s.newPath("file") + s.chooseExtension()
	s.files.paths[len(s.files.paths)-1] = path
	if !s.chooseBool(!suggestContent) {
		s.writeFile(path, name, samples)
		return path
	}
	return OneOf(s, path, earlier, ".")
}

func (s *Source) makeDirectory() string {
	path := s.newPath("dir")
	if s.execution.UsesFiles() {
		_ = os.Mkdir(path, 0o700) // the code under test then finds none
		s.reproducer.recordStatement(fmt.Sprintf("os.Mkdir(%q, 0o700)", path))
	}
	return path
}

// writeFile draws the content of a file: as a sample, unless name is "".
func (s *Source) writeFile(path, name string, samples []string) {
	content := Draw[string](s)
	if name != "" {
		s.Sample(&content, name, samples...)
	}
	if !s.execution.UsesFiles() {
		return
	}
	_ = os.WriteFile(path, []byte(content), 0o600) // the code under test then finds none
	if r := s.reproducer; r != nil {
		r.recordStatement(fmt.Sprintf("os.WriteFile(%q, []byte(%s), 0o600)", path, r.formatLiteral(valueOf(content), false)))
	}
}

// NoFiles fails the case if it has a file, at any depth, whose name matches pattern.
func (t *T) NoFiles(pattern string) {
	if path := t.s.findFile(pattern); path != "" {
		t.Fatalf("the calls have left the file %s, though nothing else changed their files", path)
	}
}

// findFile returns the path of the first regular file of the case whose name matches pattern, or "".
func (s *Source) findFile(pattern string) (found string) {
	if !s.execution.UsesFiles() {
		return ""
	}
	_ = filepath.WalkDir(".", func(path string, entry os.DirEntry, err error) error {
		if matches, _ := filepath.Match(pattern, filepath.Base(path)); matches && err == nil && entry.Type().IsRegular() {
			found = path
			return filepath.SkipAll
		}
		return nil
	})
	return found
}
