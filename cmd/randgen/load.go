package main

import (
	"github.com/randgen/randgen/internal/config"
	"github.com/randgen/randgen/internal/load"
)

// loadPackages loads packages from the current directory, and warns of the unmatched patterns of each of their modules.
func loadPackages(patterns []string) ([]*load.Package, error) {
	pkgs, err := load.Packages("", patterns...)
	if err != nil {
		return nil, err
	}
	checked := map[string]bool{}
	for _, pkg := range pkgs {
		if pkg.Module != nil && !checked[pkg.Module.Dir] {
			checked[pkg.Module.Dir] = true
			warnOfUnmatchedPatterns(pkg.Module.Config)
		}
	}
	return pkgs, nil
}

func warnOfUnmatchedPatterns(settings config.Config) {
	for _, message := range settings.ListUnmatched() {
		warn(message)
	}
}
