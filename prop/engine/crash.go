package engine

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
)

// The Go runtime and the race detector say why they end a process only as text.
var crashPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(fatal error: |panic: |SIGSYS: |SIGSEGV: |SIGILL: |SIGBUS: |SIGABRT: |WARNING: DATA RACE)[^\r\n]*`)
})

// runtimePanicPattern matches the panics that the Go runtime raises.
var runtimePanicPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^panic: (runtime error|interface conversion|assignment to entry|send on closed|close of|sync: |deadlock)|synctest`)
})

// AllowPanicCalls discards the case if a call of panic, on any goroutine, ends its worker.
func (c *Case) AllowPanicCalls() { c.journal.store(mayPanicWord, 1) }

// endsInPanicCall reports whether a call of panic has ended the worker.
func (r Result) endsInPanicCall() bool {
	return r.Status == Crashed && strings.HasPrefix(r.Failure.Message, "panic: ") && !runtimePanicPattern().MatchString(r.Failure.Message)
}

const (
	deniedReason = "a call tried to reach outside the worker"
	// The Go runtime ends a process with this code, and a call of os.Exit with any.
	crashExitCode = 2
)

// classifyExit returns the result of the case in which a worker ended, from its state and what it printed.
func classifyExit(state *os.ProcessState, output string) Result {
	matches := crashPattern().FindAllStringIndex(output, -1)
	hasTraceback := len(matches) > 0 && (!state.Exited() || state.ExitCode() == crashExitCode)
	switch {
	case !hasTraceback && strings.Contains(state.String(), "bad system call"): // signals are blocked around a fork
		return Result{Status: Denied, Reason: deniedReason + " by starting a program"}
	case !hasTraceback && state.Exited():
		return Result{Status: Exited, Reason: "every call ended the process"}
	case !hasTraceback:
		return Result{Status: Crashed, Failure: newFailure(OutOfMemory, "the process ended: "+state.String(), nil)}
	}
	last := matches[len(matches)-1]
	message, report := ClipText(output[last[0]:last[1]]), output[last[1]:]
	_, traceback, _ := strings.Cut(report, "\ngoroutine ")
	traceback, _, _ = strings.Cut(cmp.Or(traceback, report), "\n\n")
	stack := parseStack(traceback)
	kind := Fatal
	switch {
	case strings.HasPrefix(message, "SIGSYS"):
		return describeDenial(stack)
	case strings.HasPrefix(message, "WARNING"):
		report, _, _ = strings.Cut(report, "\n\nGoroutine ")
		message += report
	case strings.HasSuffix(message, "stack overflow"):
		kind = StackOverflow
	case strings.HasSuffix(message, "out of memory"):
		return classifyOutOfMemory(output[:last[0]], message, stack)
	}
	return Result{Status: Crashed, Failure: newFailure(kind, message, stack)}
}

// classifyOutOfMemory tells an impossible allocation from endless growth, and both from a call that only exceeds a worker's limit.
func classifyOutOfMemory(output, message string, stack []Frame) Result {
	var requested, inUse int64
	_, sizes, _ := strings.CutLast(output, "out of memory: cannot allocate ")
	_, err := fmt.Sscanf(sizes, "%d-byte block (%d in use)", &requested, &inUse)
	switch {
	case err != nil || requested > maxAllocation:
		return Result{Status: Crashed, Failure: newFailure(OutOfMemory, message, stack)}
	case inUse > maxHeapGrowth/4 && requested <= 2*inUse:
		return Result{Status: Crashed, Failure: newFailure(HeapOverflow, runawayMessage, stack)}
	}
	return Result{Status: Discarded, Reason: "every call needed more memory than a worker has", Running: true}
}

// describeDenial names the last call that the module made on the way to a denied system call.
func describeDenial(stack []Frame) Result {
	reason := deniedReason
	for i := 1; i < len(stack); i++ {
		if stack[i].IsInModule(modulePath) {
			reason += ": " + stack[i].String() + " calls " + stack[i-1].ShortName()
			break
		}
	}
	return Result{Status: Denied, Reason: reason}
}

const realTimeReason = "the case cannot run in virtual time"

// NeedsRealTime reports whether the virtual clock has ended a case, as it does one that uses a channel or a timer of another.
func (r Result) NeedsRealTime() bool {
	return r.Reason == realTimeReason || r.Status == Crashed && strings.Contains(r.Failure.Message, "synctest")
}
