//go:build unix

package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"

	"github.com/randgen/randgen/internal/monitor/protocol"
)

// roleVariable is set in the environment of the launcher, the supervisor and the worker.
const roleVariable = "RANDGEN_MONITOR_ROLE"

// The file descriptors of the supervisor. Its standard input is a pipe that the program holds open, and writes to when the queue is no longer empty.
const (
	queueDescriptor  = 3
	eventsDescriptor = 4
)

var config protocol.Config

func init() {
	if json.Unmarshal([]byte(encodedConfig), &config) != nil {
		return
	}
	role, eventsPath := os.Getenv(roleVariable), os.Getenv(protocol.SessionVariable)
	os.Unsetenv(roleVariable)
	os.Unsetenv(protocol.SessionVariable)
	initialEnvironment = os.Environ()
	var err error
	switch {
	case role == "launcher":
		_, err = startProcess("supervisor", 0, 1, 2, queueDescriptor, eventsDescriptor)
	case role == "worker":
		serveChecks()
	case role == "supervisor":
		err = supervise()
	case config.IsStandalone || eventsPath != "":
		err = startSupervisor(eventsPath)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "randgen: monitor: no calls are checked:", err)
	}
	// syscall.Exit omits the exit hooks of the race detector and of coverage.
	if role != "" && err != nil {
		syscall.Exit(1)
	} else if role != "" {
		syscall.Exit(0)
	}
}

// getExecutable returns a path of this program. On Linux it stays valid after go test has removed the file.
func getExecutable() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}

// startProcess starts this program in a role, with the given file descriptors as its first.
func startProcess(role string, descriptors ...uintptr) (pid int, err error) {
	executable, err := getExecutable()
	if err != nil {
		return 0, err
	}
	return syscall.ForkExec(executable, os.Args, &syscall.ProcAttr{
		Env: append(os.Environ(), roleVariable+"="+role), Files: descriptors,
		Sys: &syscall.SysProcAttr{Setsid: true}, // Ctrl-C must not end the pending checks
	})
}

// startSupervisor starts the supervisor, and enables sampling.
func startSupervisor(eventsPath string) error {
	queueFile, err := createQueueFile()
	if err != nil {
		return err
	}
	defer queueFile.Close()
	q, err := mapQueue(queueFile)
	if err != nil {
		return err
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	console, events := os.Stderr, null
	if !config.IsStandalone {
		if events, err = openEvents(eventsPath); err != nil {
			return err
		}
		defer events.Close()
		console = null // go test waits for whoever holds the output of a test
	}
	// The write end is never closed. It is no os.File, whose finalizer would close it.
	var pipe [2]int
	if err := syscall.Pipe(pipe[:]); err != nil {
		return err
	}
	defer syscall.Close(pipe[0])
	syscall.CloseOnExec(pipe[1])
	if err := syscall.SetNonblock(pipe[1], true); err != nil {
		return err
	}
	q.notify = func() { syscall.Write(pipe[1], []byte{0}) } // a full pipe wakes the supervisor too
	// A program that waits for all its children would never end if the supervisor were one.
	pid, err := startProcess("launcher", uintptr(pipe[0]), null.Fd(), console.Fd(), queueFile.Fd(), events.Fd())
	if err != nil {
		return err
	}
	var status syscall.WaitStatus // it stays zero if SIGCHLD is ignored
	for err = syscall.EINTR; err == syscall.EINTR; {
		_, err = syscall.Wait4(pid, &status, 0, nil)
	}
	if status.ExitStatus() != 0 {
		return errors.New("the supervisor did not start")
	}
	enableSampling(q)
	return nil
}

// openEvents opens the events file of a session. The shared lock lasts until the supervisor ends, which randgen waits for.
func openEvents(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_SH); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
