package load

import (
	"fmt"
	"go/version"
	"regexp"
	"runtime"
	"strings"
)

// A toolchain describes the go command that works in a directory.
type toolchain struct {
	root, architecture, cacheDirectory string
	// settings are the values of all the variables that decide what the standard library declares.
	settings []string
}

func readToolchain(dir string) toolchain {
	names := []string{"GOCACHE", "GOROOT", "GOARCH", "GOOS", "GOEXPERIMENT", "GOFLAGS", "GOFIPS140", "CGO_ENABLED", "GOVERSION"}
	values := make([]string, len(names))
	copy(values, strings.Split(readGoSetting(dir, names...), "\n"))
	return toolchain{cacheDirectory: values[0], root: values[1], architecture: values[2], settings: values[1:]}
}

// Outdated returns an error if the go command in dir is of a later release than the
// one that built this program, whose parser and type checker are that one's.
// It runs the go command, so loading asks it only to explain another error.
func Outdated(dir string) error {
	return compareReleases(runtime.Version(), readGoSetting(dir, "GOVERSION"))
}

// release finds the version in a text such as "go1.26.1 X:boringcrypto" or "devel go1.27-abc".
var release = regexp.MustCompile(`go1\.\d+`)

func compareReleases(built, running string) error {
	built, running = release.FindString(built), release.FindString(running)
	if built == "" || version.Compare(built, running) >= 0 {
		return nil
	}
	return fmt.Errorf("this randgen was built with %s and cannot read all code for %s, which the go command is here; "+
		"install it again with %[2]s, or run it with \"go tool\"", built, running)
}
