package monitor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/internal/lazyregexp"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/monitor/protocol"
)

var errUnsupportedSystem = errors.New("monitor needs a Unix system")

// Options are the settings of one monitored go command.
type Options struct {
	*CommandLine
	// Rate is that of [protocol.Config].
	Rate    float64
	LogPath string
	// Environment is that of the user, for the go command and the program.
	Environment []string
	// Scratch is a directory for temporary files.
	Scratch string
	// Warn prints a line.
	Warn func(string)
}

// A listedPackage is part of the output of go list.
type listedPackage struct {
	Dir, ImportPath, Name, ForTest, Export string
	GoFiles, CgoFiles, Imports, Deps       []string
	Standard                               bool
	Module                                 struct{ Main bool }

	hasNoTask bool // see loadImportGraph
}

// runGoList runs go list with the flags of the command line that concern it.
func (o *Options) runGoList(args ...string) ([]byte, error) {
	args = slices.Concat([]string{"list"}, o.formatFlags(isCompileFlag), args)
	command := exec.Command("go", args...)
	command.Env = o.Environment
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return output, err
}

func (o *Options) formatTestFlag() string { return fmt.Sprint("-test=", o.Verb == "test") }

func (o *Options) listPackages(args ...string) (pkgs []listedPackage, err error) {
	output, err := o.runGoList(append([]string{"-json=Dir,ImportPath,Name,ForTest,Export,GoFiles,CgoFiles,Imports,Deps,Standard,Module"}, args...)...)
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil; {
		var pkg listedPackage
		if err = decoder.Decode(&pkg); err == io.EOF {
			return pkgs, nil
		}
		pkgs = append(pkgs, pkg)
	}
	return nil, err
}

// loadPackages returns those of listed that are in the main modules.
func (o *Options) loadPackages(listed []listedPackage) ([]*load.Package, error) {
	directories := map[string]bool{}
	for _, pkg := range listed {
		switch {
		case pkg.ImportPath == "command-line-arguments" && o.isWholePackage(pkg):
			directories[pkg.Dir] = true
		case pkg.ImportPath == "command-line-arguments":
			o.Warn("the named files are not a whole package of a module, so only the packages that they import are monitored")
		case pkg.Module.Main && !strings.HasPrefix(pkg.ImportPath, "command-line-arguments"):
			directories[pkg.Dir] = true
		}
	}
	if len(directories) == 0 {
		return nil, nil
	}
	return load.Packages("", slices.Sorted(maps.Keys(directories))...)
}

func (o *Options) isWholePackage(files listedPackage) bool {
	pkgs, err := o.listPackages(files.Dir)
	return err == nil && len(pkgs) > 0 && pkgs[0].Module.Main && slices.Equal(pkgs[0].GoFiles, slices.Sorted(slices.Values(files.GoFiles)))
}

// listEnvironmentFlags returns the fields of the user's GOFLAGS.
func (o *Options) listEnvironmentFlags() (flags []string) {
	for _, setting := range o.Environment {
		if value, ok := strings.CutPrefix(setting, "GOFLAGS="); ok {
			flags = strings.Fields(value)
		}
	}
	return flags
}

// exportAnalysisFlags has the analysis read the files that the command line selects.
func (o *Options) exportAnalysisFlags() error {
	if err := load.NormalizeGoEnvironment(); err != nil {
		return err
	}
	flags := strings.Fields(os.Getenv("GOFLAGS"))
	var tags string
	for _, flag := range flags {
		if value, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			tags = value
		}
	}
	tags = cmp.Or(o.getFlag("tags"), tags)
	if o.getFlag("race") == "true" {
		tags += ",race"
	}
	if tags != "" {
		flags = append(flags, "-tags="+strings.Trim(strings.ReplaceAll(tags, " ", ","), ","))
	}
	flags = append(flags, o.formatFlags(func(name string) bool { return name == "mod" || name == "modfile" })...)
	return os.Setenv("GOFLAGS", strings.Join(flags, " "))
}

var checkErrorPattern = lazyregexp.New(formatSiteLabel(`(\d+)`) + `:[\d:]+ (.*)`)

// prepare returns the overlay of the monitored program, and the flag that passes it to the go command.
func (o *Options) prepare() (_ *overlay, flag string, err error) {
	if err := o.exportAnalysisFlags(); err != nil {
		return nil, "", err
	}
	listed, err := o.listPackages(append([]string{"-deps", o.formatTestFlag()}, o.packages...)...)
	if err != nil {
		return nil, "", err
	}
	pkgs, err := o.loadPackages(listed)
	if err != nil {
		return nil, "", err
	}
	b, err := planBuild(pkgs, o.Verb == "test")
	if err != nil {
		return nil, "", err
	}
	if b.imports, err = o.loadImportGraph(listed); err != nil {
		return nil, "", err
	}
	defer func() {
		for _, note := range b.notes {
			o.Warn(note)
		}
	}()
	config := protocol.Config{Rate: o.Rate}
	if o.Verb == "build" {
		config.IsStandalone, config.LogPath = true, o.LogPath
	}
	// A check that does not compile costs only its own function. The go command's cache makes this compilation free.
	for len(b.isOmitted) < len(b.sites) {
		result, err := b.writeOverlay(config)
		if err != nil {
			return nil, "", err
		}
		index, err := load.WriteOverlay(o.Scratch, result.files)
		if err != nil {
			return nil, "", err
		}
		flag = "-overlay=" + index
		_, err = o.runGoList(append([]string{"-export", "-cover=false", o.formatTestFlag(), flag}, o.addOverlayFiles(result.files)...)...)
		if err == nil || !b.omitSites(err.Error()) {
			return result, flag, nil // the go command will report any other error
		}
	}
	if len(b.notes) > 0 {
		return nil, "", errors.New("nothing to monitor: no directive can be checked")
	}
	return nil, "", fmt.Errorf("nothing to monitor: no function that go %s builds from this module has a metamorphic, ensure or reference directive and is not excluded", o.Verb)
}

// omitSites leaves out the sites that the compiler's output names, and reports whether there were any.
func (b *build) omitSites(output string) (isChanged bool) {
	for _, match := range checkErrorPattern().FindAllStringSubmatch(output, -1) {
		if index, _ := strconv.Atoi(match[1]); index < len(b.sites) && !b.isOmitted[index] {
			b.isOmitted[index], isChanged = true, true
			b.addNote(b.sites[index].function, "its checks are left out, because they do not compile: "+match[2])
		}
	}
	return isChanged
}

// addOverlayFiles returns the packages of the command line. If those are files, it adds the ones that the overlay puts beside them.
func (o *Options) addOverlayFiles(files map[string][]byte) []string {
	packages := slices.Clone(o.packages)
	if !o.listsFiles() {
		return packages
	}
	directory := filepath.Dir(packages[0])
	absolute, _ := filepath.Abs(directory) // go list has succeeded in the current directory
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if name := filepath.Base(path); filepath.Dir(path) == absolute && strings.HasPrefix(name, filePrefix) {
			packages = append(packages, strings.TrimSuffix(packages[0], filepath.Base(packages[0]))+name)
		}
	}
	return packages
}
