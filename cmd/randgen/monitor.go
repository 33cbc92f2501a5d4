package main

import (
	"errors"
	"flag"
	"os"
	"strconv"

	"github.com/randgen/randgen/internal/monitor"
	"github.com/randgen/randgen/internal/scratch"
)

func monitorCommand() command {
	return command{
		name:    "monitor",
		args:    "[-rate P] [-log FILE] run|test|build ARGS...",
		summary: "check directives on the calls that a program really makes",
		detail: `It runs "go run", "go test" or "go build" with ARGS, and writes nothing to the module.
The program copies the arguments of sampled calls, and another process checks their
metamorphic, ensure and reference directives. run and test exit with the program's
code, or with 1 if that was 0 and a directive was violated.`,
		takesCommandLine: true,
		setup: func(flags *flag.FlagSet) func([]string) error {

			options := &monitor.Options{Environment: os.Environ(), Warn: func(line string) { warn("monitor: " + line) }}
			flags.Func("rate", "sample each call with probability `P` (default: the first 100 calls of a function, then up to 0.01)", func(text string) (err error) {
				if options.Rate, err = strconv.ParseFloat(text, 64); err != nil || !(options.Rate > 0 && options.Rate <= 1) {
					return errors.New("expected a probability above 0 and at most 1")
				}
				return nil
			})
			flags.StringVar(&options.LogPath, "log", "", "append findings to `FILE` as JSON lines, readable only by its owner")
			return func(args []string) error { return runMonitor(options, args) }
		},
	}
}

func runMonitor(options *monitor.Options, args []string) (err error) {
	if options.CommandLine, err = monitor.ParseCommandLine(args); err != nil {
		return monitorCommand().usageError(err.Error())
	}
	directory, remove, err := scratch.New()
	if err != nil {
		return err
	}
	options.Scratch = directory
	exitCode, err := monitor.Run(options)
	remove()
	if err == nil && exitCode != 0 {
		os.Exit(exitCode)
	}
	return err
}
