// Package report writes the results of a guided run as one HTML page that
// needs no other file and no network.
package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/wording"
)

// A Run is what the page shows.
type Run struct {
	Command string
	// Started tells which source files have been edited since they were tested.
	Started  time.Time
	Packages []guided.Result
}

// signature starts every report, and tells it from the user's own files.
const signature = `<!DOCTYPE html><html lang="en" data-generator="randgen test">`

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// CheckPath returns an error if something other than an earlier report is at path.
func CheckPath(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	if info.Mode().IsRegular() {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		start, err := io.ReadAll(io.LimitReader(file, int64(len(byteOrderMark+signature))))
		if err != nil || bytes.HasPrefix(bytes.TrimPrefix(start, []byte(byteOrderMark)), []byte(signature)) {
			return err
		}
	}
	return fmt.Errorf("%s exists and is not a randgen report; remove it or choose another name", path)
}

// Write puts the page at path, whole or not at all. It replaces only an earlier report.
func Write(path string, run Run) error {
	content, err := render(run)
	if err != nil {
		return err
	}
	if err := CheckPath(path); err != nil {
		return err
	}
	return generate.Apply([]generate.Change{{File: generate.File{Path: path, Content: content}}})
}

func render(run Run) ([]byte, error) {
	// A browser hashes the script after it has normalised the line ends.
	code := bytes.ReplaceAll([]byte(script), []byte("\r\n"), []byte("\n"))
	hash := sha256.Sum256(code)
	t, err := template.New("page").Funcs(template.FuncMap{
		"style":      func() template.CSS { return template.CSS(style) },
		"script":     func() template.JS { return template.JS(code) },
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		"number":     number,
		"count":      count,
		"percent":    wording.Percent,
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	out := bytes.NewBufferString(signature + "\n")
	err = t.Execute(out, newPage(run))
	return bytes.ToValidUTF8(out.Bytes(), []byte("\uFFFD")), err
}

// number groups the digits of a count.
func number(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func count(n int, noun string) string { return number(n) + " " + wording.Plural(n, noun) }
