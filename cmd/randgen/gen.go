package main

import (
	"flag"
	"fmt"
	"slices"

	"github.com/randgen/randgen/internal/generate"
)

func genCommand() command {
	return command{
		name:    "gen",
		args:    "[-check] [-stubs=false] [-fuzz] [packages]",
		summary: "write tests",
		detail: `For queue.go, queue_randgen_test.go is randgen's and is rewritten.
queue_props_test.go holds stubs and is yours; an unedited stub that no longer compiles is refreshed.
The tests import internal/randgen/prop, which is copied into the module.`,
		setup: func(flags *flag.FlagSet) func([]string) error {
			check := flags.Bool("check", false, "write nothing, and exit 1 if a generated file is stale")
			stubs := flags.Bool("stubs", true, "write a file of stubs where there is none yet")
			fuzz := flags.Bool("fuzz", false, "add targets for go test -fuzz")
			return func(patterns []string) error {
				return gen(patterns, *check, generate.Options{Stubs: *stubs && !*check, Fuzz: *fuzz, KeepFuzz: *check})
			}
		},
	}
}

func gen(patterns []string, check bool, opts generate.Options) error {
	pkgs, err := loadPackages(patterns)
	if err != nil {
		return err
	}
	progress := newProgress(0)
	out, err := generate.Files(pkgs, opts)
	progress.clear()
	if err != nil {
		return err
	}
	changes, err := generate.Changes(out.Files)
	if err != nil {
		return err
	}
	for _, orphan := range out.Orphans {
		warn(orphan)
	}
	for _, path := range out.Kept {
		warn(path + ": kept, because it is an edited or copied generated file; delete it, or remove its DO NOT EDIT line")
	}
	if check {
		if out.Fuzz {
			patterns = slices.Insert(patterns, 0, "-fuzz")
		}
		return reportStale(changes, patterns)
	}
	if len(out.Files) == 0 {
		warn(`nothing to test; "randgen list" says why`)
	}
	generate.RemoveStagedFiles(out.Directories)
	if err := applyChanges(changes); err != nil {
		return err
	}
	printGenSummary(out.Tallies, changes, patterns)
	return nil
}

// applyChanges makes the changes, and reports each removal and each backup of an edited file.
func applyChanges(changes []generate.Change) error {
	backups := generate.PlanBackups(changes)
	if err := generate.Apply(slices.Concat(backups, changes)); err != nil {
		return err
	}
	for _, backup := range backups {
		warn(backup.Path + ": holds your edits of a generated file, which was rewritten")
	}
	for _, change := range changes {
		if change.Content == nil {
			warn("removed " + change.Path + ", which is no longer needed")
		} else if change.Previous != nil {
			warn("refreshed the unedited stubs in " + change.Path)
		}
	}
	return nil
}

// reportStale prints what gen would change, and the arguments that make it do so.
func reportStale(changes []generate.Change, args []string) error {
	if len(changes) == 0 {
		return nil
	}
	for _, change := range changes {
		fmt.Printf("%s: stale: %s\n", shortPath(change.Path), change.Reason())
	}
	fmt.Printf("%s; run: %s\n", count(len(changes), "stale file"), formatGenCommand(args))
	return errFindings
}

// formatGenCommand returns the command line that runs gen with args.
func formatGenCommand(args []string) string {
	if len(args) > 0 && isBareWord(args[0]) {
		return shellLine(slices.Concat([]string{"randgen", "gen"}, args))
	}
	return shellLine(slices.Concat([]string{"randgen"}, args))
}
