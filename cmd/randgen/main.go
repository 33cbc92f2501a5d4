// Randgen reads Go source, finds the boundaries in it, and writes property
// tests whose inputs aim at them.
//
// Add this line to a package, then run "go generate" and "go test":
//
//	//go:generate randgen
//
// Run "randgen help" for the commands.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/monitor"
	"github.com/randgen/randgen/internal/scratch"
)

// A command is one of randgen's subcommands.
type command struct {
	name    string
	args    string // what may follow the name
	summary string
	detail  string
	// takesCommandLine is set if the arguments are another program's, which gets them and the environment as they are.
	takesCommandLine bool
	// setup declares the flags, and returns what runs on the arguments after them.
	setup func(*flag.FlagSet) func(args []string) error
}

// commands returns every command; the first is the default.
func commands() []command {
	return []command{genCommand(), acceptCommand(), stubCommand(), listCommand(), testCommand(), diffCommand(), tableCommand(), locateCommand(), monitorCommand(), systemCommand(), versionCommand(), helpCommand()}
}

// errFindings ends a command that ran, and has printed what it found wrong.
var errFindings = errors.New("findings")

func main() {
	scratch.ServeIfJanitor()
	monitor.RunIfTool()
	tuneCollector()
	if calledByVet(os.Args[1:]) {
		runVet()
	}
	switch err := run(os.Args[1:]); {
	case errors.Is(err, errFindings):
		os.Exit(1)
	case err != nil:
		exitWithError(err)
	}
}

func exitWithError(err error) {
	for line := range strings.SplitSeq(err.Error(), "\n") {
		warn(line)
	}
	os.Exit(2)
}

func run(args []string) error {
	cmd, named := commands()[0], false
	if len(args) > 0 {
		if found, ok := lookup(args[0]); ok {
			cmd, args, named = found, args[1:], true
		} else if isBareWord(args[0]) {
			return unknownCommand(args[0])
		}
	}
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	action := cmd.setup(flags)
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp) && named:
		return help([]string{cmd.name})
	case errors.Is(err, flag.ErrHelp):
		return help(nil)
	case err != nil:
		return cmd.usageError(err.Error())
	}
	if cmd.takesCommandLine {
		return action(flags.Args())
	}
	for _, arg := range flags.Args() {
		if strings.HasPrefix(arg, "-") {
			return cmd.usageError("flags come first, but " + arg + " follows an argument")
		}
	}
	if err := load.NormalizeGoEnvironment(); err != nil {
		return err
	}
	return action(flags.Args())
}

func lookup(name string) (command, bool) {
	for _, cmd := range commands() {
		if cmd.name == name {
			return cmd, true
		}
	}
	return command{}, false
}

func (c command) usage() string {
	return strings.TrimSpace("randgen " + c.name + " " + c.args)
}

func (c command) usageError(problem string) error {
	return fmt.Errorf("%s\nusage: %s", problem, c.usage())
}
