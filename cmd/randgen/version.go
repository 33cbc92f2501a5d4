package main

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
)

func versionCommand() command {
	return command{
		name:    "version",
		summary: "print the version of randgen, and of the Go that built it",
		setup:   func(*flag.FlagSet) func([]string) error { return version },
	}
}

func version(args []string) error {
	if len(args) > 0 {
		return versionCommand().usageError("version takes no arguments")
	}
	number := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		number = info.Main.Version
	}
	fmt.Println("randgen", number, runtime.Version())
	return nil
}
