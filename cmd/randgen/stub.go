package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/randgen/randgen/internal/generate"
)

func stubCommand() command {
	return command{
		name:    "stub",
		args:    "TARGET [package]",
		summary: "print a stub for one function or type",
		detail: `TARGET is a function F, a type T or a method T.M. Paste the stub into a test
file of the package, and state the property in it.`,
		setup: func(*flag.FlagSet) func([]string) error { return stub },
	}
}

func stub(args []string) error {
	if len(args) < 1 || len(args) > 2 {
		return stubCommand().usageError("stub takes one target")
	}
	pkgs, err := loadPackages(args[1:])
	if err != nil {
		return err
	}
	if len(pkgs) != 1 {
		return stubCommand().usageError(fmt.Sprintf("stub takes one package, not %d", len(pkgs)))
	}
	progress := newProgress(0)
	stubs, err := generate.Each(pkgs, generate.Options{}, func(plan *generate.Plan) ([]byte, error) {
		if plan.Suite == nil {
			return nil, fmt.Errorf("%s has only test files", plan.Package.Path)
		}
		return plan.Suite.Stub(args[0])
	})
	progress.clear()
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(stubs[0])
	return err
}
