//go:build unix

package monitor

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/randgen/randgen/internal/monitor/protocol"
)

const pollInterval = 20 * time.Millisecond

// Run runs the go command on the monitored program, and returns the exit code for randgen.
func Run(o *Options) (exitCode int, err error) {
	if os.Getenv("GOOS") == "windows" {
		return 0, errUnsupportedSystem
	}
	var reporter *protocol.Reporter
	if o.Verb != "build" {
		if reporter, err = protocol.NewReporter(os.Stderr, o.LogPath); err != nil {
			return 0, err
		}
	}
	if o.Directory != "" {
		if err := os.Chdir(o.Directory); err != nil {
			return 0, fmt.Errorf("-C: %w", err)
		}
	}
	overlay, overlayFlag, err := o.prepare()
	if err != nil {
		return 0, err
	}
	coverFlags, err := o.writeCoverPlan(overlay)
	if err != nil {
		return 0, err
	}
	flags := slices.Concat([]string{overlayFlag}, coverFlags, o.formatFlags(func(name string) bool { return name != "exec" || o.Verb != "run" }))
	packages := o.addOverlayFiles(overlay.files)
	switch o.Verb {
	case "build":
		return o.runProcess(slices.Concat([]string{"go", "build"}, flags, packages))
	case "test":
		// A cached result would check nothing, and vet cannot enter the directories of an overlay.
		return o.runSession(reporter, slices.Concat([]string{"go", "test", "-count=1", "-vet=off"}, flags, packages, o.programArguments))
	}
	// go run would replace the exit code, and would not pass signals on.
	directory := filepath.Join(o.Scratch, "exe")
	if exitCode, err := o.runProcess(slices.Concat([]string{"go", "build", "-o", directory + "/"}, flags, packages)); err != nil || exitCode != 0 {
		return 0, errors.Join(err, errors.New("the program was not built"))
	}
	executables, _ := os.ReadDir(directory)
	if len(executables) != 1 {
		return 0, fmt.Errorf("run needs one main package, but %s has %d", strings.Join(o.packages, " "), len(executables))
	}
	return o.runSession(reporter, slices.Concat(strings.Fields(o.getFlag("exec")), []string{filepath.Join(directory, executables[0].Name())}, o.programArguments))
}

// runSession runs a command, and reports the events of its monitored processes until their pending checks are finished.
func (o *Options) runSession(reporter *protocol.Reporter, args []string) (exitCode int, err error) {
	events, err := os.CreateTemp(o.Scratch, "events")
	if err != nil {
		return 0, err
	}
	defer events.Close()
	o.Environment = append(o.Environment, protocol.SessionVariable+"="+events.Name())
	done := make(chan struct{})
	go func() {
		defer close(done)
		exitCode, err = o.runProcess(args)
		// Each supervisor holds a shared lock until it ends.
		for syscall.Flock(int(events.Fd()), syscall.LOCK_EX) == syscall.EINTR {
		}
	}()
	reader := bufio.NewReader(events)
	var line []byte
	for isDone := false; !isDone; {
		select {
		case <-done:
			isDone = true
		case <-time.After(pollInterval):
		}
		for {
			part, err := reader.ReadBytes('\n')
			if line = append(line, part...); err != nil {
				break
			}
			var event protocol.Event
			if json.Unmarshal(line, &event) == nil {
				reporter.Report(event)
			}
			line = nil
		}
	}
	if err != nil {
		return 0, err
	}
	reporter.PrintSummary()
	if exitCode == 0 && reporter.ViolationCount > 0 {
		exitCode = 1
	}
	return exitCode, nil
}

// runProcess runs a command with randgen's standard streams and signals, and returns its exit code as a shell would.
func (o *Options) runProcess(args []string) (exitCode int, err error) {
	command := exec.Command(args[0], args[1:]...)
	command.Env, command.Stdin, command.Stdout, command.Stderr = o.Environment, os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 8)
	for _, forwarded := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(forwarded) { // the command inherits that
			signal.Notify(signals, forwarded)
		}
	}
	defer close(signals)
	defer signal.Stop(signals)
	if err := command.Start(); err != nil {
		return 0, err
	}
	go func() {
		for received := range signals {
			if isFromKeyboard := received == syscall.SIGINT || received == syscall.SIGQUIT; !isFromKeyboard || !isInForeground() {
				command.Process.Signal(received)
			}
		}
	}()
	if err := command.Wait(); command.ProcessState == nil {
		return 0, err
	}
	if status := command.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return command.ProcessState.ExitCode(), nil
}

// isInForeground reports whether a terminal sends its signals to this process group, and so to the command too.
func isInForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	foreground, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0)
	return err == nil && foreground == own
}
