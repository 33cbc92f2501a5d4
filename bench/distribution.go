//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// corpus lists directories of GOROOT/src: real code in many styles.
var corpus = strings.Fields(`bufio compress/flate container/list container/ring encoding/asn1 encoding/base64
	encoding/binary encoding/hex go/constant hash/adler32 html image/color io/ioutil math/bits mime/quotedprintable
	net/textproto regexp/syntax slices text/tabwriter unicode/utf8
	vendor/golang.org/x/net/http2/hpack cmd/vendor/golang.org/x/mod/semver`)

// A copier copies packages of the Go distribution into a module, without their tests.
type copier struct {
	src, module string
	prefix      string // the directory of the module that they go in
	copied      map[string]bool
}

func newCopier(ctx context.Context, module, prefix string) (*copier, error) {
	goroot, err := output(ctx, module, "go", "env", "GOROOT")
	return &copier{filepath.Join(strings.TrimSpace(goroot), "src"), module, prefix, map[string]bool{}}, err
}

var (
	vendored = regexp.MustCompile(`^(cmd/)?vendor/golang\.org/`)
	// privateImport matches what a module cannot import from std.
	privateImport = regexp.MustCompile(`(?m)^(\s*(?:import\s+)?(?:[\w.]+\s+)?)"((?:[\w/]+/)?internal(?:/[\w/]+)?|golang\.org/x/[\w/]+)"`)
)

// place returns where a directory's copy is, in the module.
func (c *copier) place(directory string) string {
	return filepath.Join(c.prefix, vendored.ReplaceAllString(directory, ""))
}

// copyAll copies the directories, and returns a pattern for each.
func (c *copier) copyAll(directories []string) (patterns []string, err error) {
	for _, directory := range directories {
		if err := c.copy(directory); err != nil {
			return nil, err
		}
		patterns = append(patterns, "./"+c.place(directory))
	}
	return patterns, nil
}

// copy copies one directory, and those that it imports privately.
func (c *copier) copy(directory string) error {
	if c.copied[c.place(directory)] {
		return nil
	}
	c.copied[c.place(directory)] = true
	vendor := "vendor/"
	if strings.HasPrefix(directory, "cmd/") {
		vendor = "cmd/vendor/"
	}
	entries, err := os.ReadDir(filepath.Join(c.src, directory))
	if err != nil {
		return fmt.Errorf("this Go distribution has no package %s", directory)
	}
	var needed []string
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(c.src, directory, name))
		if err != nil {
			return err
		}
		if filepath.Ext(name) == ".go" {
			if bytes.Contains(text, []byte("//go:build ignore")) {
				continue
			}
			text = privateImport.ReplaceAllFunc(text, func(line []byte) []byte {
				match := privateImport.FindSubmatch(line)
				path := string(match[2])
				if strings.HasPrefix(path, "golang.org/") {
					path = vendor + path
				}
				if _, err := os.Stat(filepath.Join(c.src, path)); err != nil {
					return line // a string, not an import
				}
				needed = append(needed, path)
				return fmt.Appendf(nil, "%s%q", match[1], modulePath+"/"+c.place(path))
			})
		}
		if err := writeFile(filepath.Join(c.module, c.place(directory), name), text); err != nil {
			return err
		}
	}
	_, err = c.copyAll(needed)
	return err
}

// copyCorpus puts n copies of the corpus in a module.
func copyCorpus(ctx context.Context, module string, n int) (patterns []string, err error) {
	for i := range n {
		c, err := newCopier(ctx, module, fmt.Sprint("copy", i))
		if err != nil {
			return nil, err
		}
		more, err := c.copyAll(corpus)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, more...)
	}
	return patterns, nil
}

// copyStd puts all of std in a module, and returns the packages that still compile there.
func copyStd(ctx context.Context, module string) (patterns []string, err error) {
	c, err := newCopier(ctx, module, "")
	if err != nil {
		return nil, err
	}
	list, err := output(ctx, module, "go", "list", "-f", "{{if .GoFiles}}{{.ImportPath}}{{end}}", "std")
	if err != nil {
		return nil, err
	}
	// The compiler itself declares what unsafe has.
	if patterns, err = c.copyAll(slices.DeleteFunc(strings.Fields(list), func(path string) bool { return path == "unsafe" })); err != nil {
		return nil, err
	}
	const compiled = "{{if and .Export (not .Error) (not .DepsErrors)}}{{.ImportPath}}{{end}}"
	list, err = output(ctx, module, append([]string{"go", "list", "-e", "-export", "-f", compiled}, patterns...)...)
	return strings.Fields(strings.ReplaceAll(list, modulePath+"/", "./")), err
}
