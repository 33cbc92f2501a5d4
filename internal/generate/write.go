package generate

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/randgen/randgen/codegen"
)

// A Change is a file that differs from what is on disk.
type Change struct {
	File
	// Old is nil if the file does not exist.
	Old []byte
}

// Changes compares files with the disk. It is an error if the user's own file
// is in the place of a generated one.
func Changes(files []File) ([]Change, error) {
	var changes []Change
	var errs []error
	for _, file := range files {
		existed := exists(file.Path) // a concurrent run may create or remove the file during the read
		old, err := os.ReadFile(file.Path)
		switch {
		case !existed || !exists(file.Path):
			if file.Content != nil {
				changes = append(changes, Change{File: file})
			}
		case file.Previous != nil && bytes.Equal(old, file.Previous):
			if target, err := filepath.EvalSymlinks(file.Path); err == nil && file.Content != nil && isSymlink(file.Path) {
				file.Path = target // the user's link stays one
			}
			changes = append(changes, Change{File: file, Old: old})
		case file.Stubs: // also if the user has changed it since it was read
		case err != nil:
			errs = append(errs, err)
		case !isReplaceable(file.Path, old):
			errs = append(errs, fmt.Errorf("%s: randgen needs this name, but did not write the file; rename it", file.Path))
		case !bytes.Equal(normalize(old), file.Content):
			changes = append(changes, Change{File: file, Old: old})
		}
	}
	return changes, errors.Join(errs...)
}

func isSymlink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// isReplaceable reports whether the file at path is generated, and is not the user's edited copy of another one.
func isReplaceable(path string, content []byte) bool {
	name := filepath.Base(path)
	isEditedCopy := codegen.SourceName(name) != "" && codegen.IsCopy(name, content) && codegen.IsEdited(content)
	return codegen.IsGenerated(content) && !isEditedCopy
}

// normalize undoes what a checkout or an editor on Windows does to text.
func normalize(text []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
}
