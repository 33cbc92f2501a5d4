package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/randgen/randgen/internal/config"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/vet"
)

// calledByVet reports whether args are those that "go vet -vettool" passes: a
// question about the tool, or flags and the file that describes one package.
func calledByVet(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	info, err := os.Stat(last)
	isConfig := strings.HasSuffix(last, ".cfg") && err == nil && !info.IsDir()
	isQuestion := args[0] == "-V=full" || args[0] == "-flags"
	hasNoCommand := len(args) == 1 || strings.HasPrefix(args[0], "-")
	return isQuestion || isConfig && hasNoCommand
}

// runVet does not return.
func runVet() {
	// go vet asks this once. Later, it would not show why a newer std cannot be read.
	if os.Args[1] == "-V=full" {
		if err := load.Outdated("."); err != nil {
			exitWithError(err)
		}
		if err := printVetVersion(); err != nil {
			exitWithError(err)
		}
		os.Exit(0)
	}
	analyzers := vet.Analyzers()
	if os.Args[1] == "-flags" || slices.ContainsFunc(os.Args[1:], namesUntargeted) {
		// To unitchecker, naming one check turns the others off. This one adds to them.
		for _, a := range analyzers {
			os.Args = slices.Insert(os.Args, 1, "-"+a.Name)
		}
		analyzers = append(analyzers, vet.Untargeted)
	}
	unitchecker.Main(analyzers...)
}

// printVetVersion prints the key under which go vet caches results: a hash of this program and of each randgen.toml.
// It returns the errors of those files, so that they are reported once.
func printVetVersion() error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	content, err := os.ReadFile(executable)
	if err != nil {
		return err
	}
	hash := sha256.New()
	hash.Write(content)
	for _, module := range load.ListMainModules() {
		settings, err := config.Read(module.Dir, module.Path)
		if err != nil {
			return err
		}
		hash.Write(settings.Source)
	}
	fmt.Printf("%s version devel comments-go-here buildID=%x\n", filepath.Base(executable), hash.Sum(nil))
	return nil
}

func namesUntargeted(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return strings.TrimLeft(name, "-") == vet.Untargeted.Name
}
