// Package randgen holds the source of the runtime, which the randgen command
// copies into the modules that it writes tests for.
//
// The command is in cmd/randgen.
package randgen

import (
	"embed"
	"io/fs"
)

//go:generate go run ./cmd/randgen -stubs=false ./...

// Module is the path of this module.
const Module = "github.com/randgen/randgen"

//go:embed prop/*.go prop/engine/*.go
var sources embed.FS

// RuntimeSources returns the directory of package prop, with package engine below it.
func RuntimeSources() fs.FS {
	directory, _ := fs.Sub(sources, "prop") // the name is valid
	return directory
}
