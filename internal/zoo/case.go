// Package zoo scores a test generator on planted bugs.
//
// A case is a txtar archive. Its header has the lines "kind: ", "oracle: ",
// "api: " and "trigger: ". Its files are a correct package, a witness_test.go
// that fails on the bug, and a file named bug that plants it:
//
//	queue.go
//	<<<<
//	correct lines
//	====
//	faulty lines
//	>>>>
//
// A case without that file is correct code, on which no test may fail.
package zoo

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/tools/txtar"
)

// A Case is a package with and without one bug.
type Case struct {
	Name    string
	Group   string // the base name of the directory that it was read from
	Kind    string // the shape of the boundary
	Oracle  string // what shows the bug, such as "crash" or "roundtrip"
	API     string // the function or type that has it
	Trigger string // the input that shows it, in words

	// Fixed and Buggy hold the files of each version, by slash-separated name. Buggy is nil if the case has no bug.
	Fixed, Buggy map[string][]byte
	// Witness is a test file that fails on Buggy and passes on Fixed.
	Witness []byte
}

// Read returns the cases whose files match a pattern of [filepath.Glob].
func Read(pattern string) ([]Case, error) {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	var cases []Case
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		c, err := parse(path, text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		cases = append(cases, c)
	}
	return cases, nil
}

var bugFormat = regexp.MustCompile(`(?s)^(.+?)\n<<<<\n(.*?)====\n(.*?)>>>>\n*$`)

func parse(path string, text []byte) (Case, error) {
	archive := txtar.Parse(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	header := map[string]string{}
	for line := range strings.Lines(string(archive.Comment)) {
		key, value, _ := strings.Cut(line, ":")
		header[key] = strings.TrimSpace(value)
	}
	c := Case{
		Name:  strings.TrimSuffix(filepath.Base(path), ".txtar"),
		Group: filepath.Base(filepath.Dir(path)),
		Kind:  header["kind"], Oracle: header["oracle"], API: header["api"], Trigger: header["trigger"],
		Fixed: map[string][]byte{},
	}
	var bug [][]byte
	for _, file := range archive.Files {
		switch file.Name {
		case "bug":
			bug = bugFormat.FindSubmatch(file.Data)
			if bug == nil {
				return Case{}, fmt.Errorf("the file named bug is malformed")
			}
		case "witness_test.go":
			c.Witness = file.Data
		default:
			c.Fixed[file.Name] = file.Data
		}
	}
	if bug == nil {
		return c, nil
	}
	name, right, wrong := string(bug[1]), bug[2], bug[3]
	if n := bytes.Count(c.Fixed[name], right); n != 1 {
		return Case{}, fmt.Errorf("the lines that the bug replaces occur %d times in %s, not once", n, name)
	}
	c.Buggy = maps.Clone(c.Fixed)
	c.Buggy[name] = bytes.Replace(c.Fixed[name], right, wrong, 1)
	return c, nil
}

const modulePath = "zoo"

// Dir returns the case's directory in a module that [Unpack] wrote.
func (c Case) Dir(module string) string {
	return filepath.Join(module, c.Name)
}

// Unpack writes one version of every case into a new module, a package each.
func Unpack(module string, cases []Case, buggy bool) error {
	files := map[string][]byte{filepath.Join(module, "go.mod"): []byte("module " + modulePath + "\n\ngo 1.27\n")}
	seen := map[string]bool{}
	for _, c := range cases {
		if seen[c.Name] {
			return fmt.Errorf("two cases are named %s", c.Name)
		}
		seen[c.Name] = true
		version := c.Fixed
		if buggy {
			version = c.Buggy
		}
		for name, content := range version {
			files[filepath.Join(c.Dir(module), filepath.FromSlash(name))] = content
		}
	}
	for path, content := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
