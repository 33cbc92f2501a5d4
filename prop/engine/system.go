package engine

import (
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"
)

// system holds what only some operating systems offer. A function is nil where it is missing.
var system struct {
	readCPUTime func() time.Duration
	mapWords    func(file *os.File, wordCount int) ([]uint64, error)
	// startRestricted starts a process that can write only below some directories. onDenial is called on another goroutine.
	startRestricted func(cmd *exec.Cmd, writable []string, onDenial func(reason string)) (hasLandlock bool, stopMonitor func(), err error)
	// filterSystemCalls ends this process at any call that reaches outside it, and reports whether its cases may use files.
	filterSystemCalls func() (confinesFiles bool)
	// limitFileSize makes it an error to grow a file beyond that many bytes.
	limitFileSize func(bytes int64)
	// removeAtExit has the paths that start with prefix removed once this process has ended, even by SIGKILL.
	removeAtExit func(prefix string)
	// limitMemory makes it a fatal error to map that many more bytes than at its first call.
	limitMemory func(bytes int64)
	// brokenPipe is the signal that a write to a closed pipe raises.
	brokenPipe os.Signal
}

// StartConfined starts a process that can write only below directory, and cannot use TCP or signal others.
// If the kernel cannot restrict it so, it is started all the same, and isConfined is false.
func StartConfined(cmd *exec.Cmd, directory string) (isConfined bool, err error) {
	if system.startRestricted == nil {
		return false, cmd.Start()
	}
	isConfined, _, err = system.startRestricted(cmd, []string{directory}, nil)
	return isConfined, err
}

var processStart = time.Now()

// readProcessTime returns the CPU time of this process, or else the time since it started.
func readProcessTime() time.Duration {
	if system.readCPUTime == nil {
		return time.Since(processStart)
	}
	return system.readCPUTime()
}

// ReadCPUTime returns the CPU time of this process without what the race detector adds, so that -race changes no verdict.
func ReadCPUTime() time.Duration {
	const raceSlowdown = 4
	if IsRaceEnabled() {
		return readProcessTime() / raceSlowdown
	}
	return readProcessTime()
}

// A stopwatch measures the CPU time of one thread: parallel tests do not make it run faster than the clock.
type stopwatch struct {
	wall time.Time
	cpu  time.Duration
}

func startStopwatch() stopwatch { return stopwatch{time.Now(), ReadCPUTime()} }

// lap returns the times since the last lap. A pause of the whole process counts as a short one.
func (s *stopwatch) lap() (cpuTime, wallTime time.Duration) {
	const longestLap = 100 * time.Millisecond
	now := startStopwatch()
	wallTime = min(now.wall.Sub(s.wall), longestLap)
	cpuTime = min(now.cpu-s.cpu, wallTime)
	*s = now
	return cpuTime, wallTime
}

func (s stopwatch) elapsed() time.Duration { return min(ReadCPUTime()-s.cpu, time.Since(s.wall)) }

var buildSettings = sync.OnceValue(func() []debug.BuildSetting {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Settings
	}
	return nil
})

// IsRaceEnabled reports whether this program was built with -race.
func IsRaceEnabled() bool {
	return slices.Contains(buildSettings(), debug.BuildSetting{Key: "-race", Value: "true"})
}

// IsDebugged reports whether this program was built for a debugger, or runs under one on Linux.
func IsDebugged() bool {
	status, _ := os.ReadFile("/proc/self/status") // other systems have no such file
	isUnoptimized := func(s debug.BuildSetting) bool { return s.Key == "-gcflags" && strings.Contains(s.Value, "-N") }
	return len(status) > 0 && !strings.Contains(string(status), "TracerPid:\t0\n") || slices.ContainsFunc(buildSettings(), isUnoptimized)
}
