package harness

import (
	"os"
	"path/filepath"

	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/prop/engine"
)

// readKnownFailures returns those of the package in directory, whose tests are built from files and not from the disk.
func readKnownFailures(directory string, files []generate.File) (*engine.KnownFailures, error) {
	known, err := engine.ReadKnownFailures(filepath.Join(directory, engine.KnownFailuresPath))
	if err != nil {
		return nil, err
	}
	known.ReadSource = func(path string) ([]byte, error) {
		for _, file := range files {
			if filepath.ToSlash(file.Path) == path {
				return file.Content, nil
			}
		}
		return os.ReadFile(path)
	}
	return known, nil
}
