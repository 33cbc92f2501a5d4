//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// command returns a process that ends, with all of its children, when ctx does.
func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// output runs a step that is not measured, and returns what it printed.
func output(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := command(ctx, dir, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", strings.Join(args[:min(len(args), 3)], " "), err, tail(stderr.String()))
	}
	return string(stdout), err
}

func tail(text string) string { return text[max(len(text)-2000, 0):] }

// A core is the number of a processor.
type core int

func usableCores() ([]core, error) {
	var set unix.CPUSet
	err := unix.SchedGetaffinity(0, &set)
	var cores []core
	for n := 0; len(cores) < set.Count(); n++ {
		if set.IsSet(n) {
			cores = append(cores, core(n))
		}
	}
	return cores, err
}

// occupy confines the calling goroutine, and so the processes that it starts,
// to the core. The thread ends with the goroutine.
func (c core) occupy() error {
	runtime.LockOSThread()
	var set unix.CPUSet
	set.Set(int(c))
	return unix.SchedSetaffinity(0, &set)
}

// runConfined runs cmd in 4 GiB and returns how long it took. It leaves no child behind.
func runConfined(cmd *exec.Cmd) (time.Duration, error) {
	const memory = 4 << 30
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	// This fails only if the process has ended already.
	_ = unix.Prlimit(cmd.Process.Pid, unix.RLIMIT_AS, &unix.Rlimit{Cur: memory, Max: memory}, nil)
	_ = cmd.Wait() // the caller reads cmd.ProcessState
	elapsed := time.Since(start)
	_ = cmd.Cancel()
	return elapsed, nil
}
