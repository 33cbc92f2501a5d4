package load

import (
	"go/version"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/randgen/randgen"
	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/config"
)

// A Module is a main module: the current one, or one of a workspace.
type Module struct {
	Path string
	Dir  string
	// GoVersion is the language version that go.mod selects, such as "go1.21".
	GoVersion string
	// OldGo is set if go.mod allows less of the language than generated code needs.
	OldGo bool
	// Config holds the settings of its randgen.toml.
	Config config.Config
}

const propCopy = "internal/randgen/prop"

// PropPath returns the import path by which the module's tests reach package prop.
func (m *Module) PropPath() string {
	if m.Path == randgen.Module {
		return path.Join(m.Path, "prop")
	}
	return path.Join(m.Path, propCopy)
}

// PropDir returns the directory of the module's copy of package prop, or "" if it uses the original.
func (m *Module) PropDir() string {
	if m.Path == randgen.Module {
		return ""
	}
	return filepath.Join(m.Dir, filepath.FromSlash(propCopy))
}

// HasRuntimeCopyAt reports whether importPath is that of a package in the module's copy of the runtime.
func (m *Module) HasRuntimeCopyAt(importPath string) bool {
	return m.Path != randgen.Module && m.IsRuntime(importPath)
}

// IsRuntime reports whether importPath is that of the package prop which the module's tests use, or of its engine.
func (m *Module) IsRuntime(importPath string) bool {
	return importPath == m.PropPath() || importPath == m.PropPath()+"/engine"
}

// mainModule returns the module of pkg, or nil if that is not a main module.
func mainModule(pkg *packages.Package) *Module {
	m := pkg.Module
	if m == nil || !m.Main {
		return nil
	}
	language := goVersion(m)
	return &Module{Path: m.Path, Dir: m.Dir, GoVersion: language, OldGo: version.Compare(language, codegen.MinGo) < 0}
}

// readMainModule is mainModule with the module's settings.
func readMainModule(pkg *packages.Package) (module *Module, err error) {
	if module = mainModule(pkg); module != nil {
		module.Config, err = config.Read(module.Dir, module.Path)
	}
	return module, err
}

// ListMainModules returns the path and the directory of the current module, or of each in the workspace.
func ListMainModules() (modules []Module) {
	output, _ := exec.Command("go", "list", "-m", "-json=false", "-f={{.Path}} {{.Dir}}").Output() // the next go command reports a failure
	for line := range strings.Lines(string(output)) {
		if modulePath, directory, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			modules = append(modules, Module{Path: modulePath, Dir: directory})
		}
	}
	return modules
}

// goVersion returns the language version of a module, or "" for the newest.
func goVersion(m *packages.Module) string {
	switch {
	case m == nil:
		return ""
	case m.GoVersion == "":
		return "go1.16" // as the go command assumes
	}
	return "go" + m.GoVersion
}
