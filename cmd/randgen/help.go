package main

import (
	"flag"
	"fmt"
	"os"
)

func helpCommand() command {
	return command{
		name:    "help",
		args:    "[command]",
		summary: "describe randgen or one command",
		setup:   func(*flag.FlagSet) func([]string) error { return help },
	}
}

const overview = `Randgen writes property tests whose inputs aim at the boundaries in your code.
Add "//go:generate randgen" to a package, then run "go generate" and "go test".

usage: randgen [command] [flags] [packages]

`

const overviewEnd = `
The default command is gen, and the default package is the current directory.
The exit code is 0 if all is well, 1 for findings or stale files, and 2 if randgen could not run.
To check code without running it, use "go vet -vettool=$(which randgen) ./...".
Run "randgen help COMMAND" for a command's flags.
`

func help(args []string) error {
	if len(args) > 1 {
		return helpCommand().usageError("help takes one command")
	}
	if len(args) == 0 {
		fmt.Print(overview)
		for _, cmd := range commands() {
			fmt.Printf("  %-9s%s\n", cmd.name, cmd.summary)
		}
		fmt.Print(overviewEnd)
		return nil
	}
	cmd, ok := lookup(args[0])
	if !ok {
		return unknownCommand(args[0])
	}
	fmt.Printf("usage: %s\n\n%s: %s.\n", cmd.usage(), cmd.name, cmd.summary)
	if cmd.detail != "" {
		fmt.Printf("\n%s\n\n", cmd.detail)
	}
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(os.Stdout)
	cmd.setup(flags)
	flags.PrintDefaults()
	return nil
}
