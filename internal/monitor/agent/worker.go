//go:build unix

package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"syscall"
	"time"

	"github.com/randgen/randgen/internal/monitor/initorder"
	"github.com/randgen/randgen/internal/monitor/protocol"
	"github.com/randgen/randgen/prop"
	"github.com/randgen/randgen/prop/engine"
)

const (
	// One case of a check may take these times, plus callTimeFactor times as long as the real call took.
	maxCPUTime     = 2 * time.Second
	maxElapsedTime = 10 * time.Second
	callTimeFactor = 20
	// statisticalTime is added for a case that compares distributions.
	statisticalTime = 20 * time.Second

	maxHeapSize      = 1 << 30
	maxStackSize     = 128 << 20
	watchdogInterval = 20 * time.Millisecond

	maxWork           = 1 << 60 // real inputs may be far larger than drawn ones
	caseSize          = 30      // of the values that a check draws
	maxVariableLength = 200     // of a package-level variable as Go, if a report is to show it
)

// The exit codes of a worker that its watchdog has ended.
const (
	timeoutExitCode = 90 + iota
	heapExitCode
)

// The file descriptors of the worker.
const (
	requestDescriptor  = 3
	responseDescriptor = 4
)

type request struct {
	Site, Directive int
	Before, After   []byte
	Digest, Seed    uint64
	CallTime        time.Duration
	Task            task
}

// A task is what a request asks for. Printing the inputs costs far more than most checks, so it is a task of its own.
type task int

const (
	checkCases   task = iota
	describeCase      // repeat the case with the given seed, and print it
	formatInputs      // print the inputs without a call
)

// getExtraTime returns what a case may take beyond maxCPUTime and maxElapsedTime.
func (r request) getExtraTime() time.Duration {
	if config.Sites[r.Site].Directives[r.Directive].IsStatistical {
		return statisticalTime + callTimeFactor*r.CallTime
	}
	return callTimeFactor * r.CallTime
}

// A verdict is that of one directive. The greatest is that of the call.
type verdict int

const (
	skipped  verdict = iota
	rejected         // by a precondition
	inconclusive
	passed
	diverged // see isDivergent
	violated
)

type response struct {
	Verdict        verdict
	Message, Input string
	Seed           uint64 // of the case that failed
}

// A Check is a request as generated code sees it.
type Check struct {
	request
	site       *protocol.Site
	response   response
	isAccepted bool
}

// AcceptInputs records that the inputs meet the preconditions of the function.
func (c *Check) AcceptInputs() { c.isAccepted = true }

// Generated code gives these methods to the struct of a function's inputs. The second is declared in a test file.
type (
	checker     interface{ RandgenCheck(int, *Check) }
	testChecker interface{ RandgenCheckInTest(int, *Check) }
)

func serveChecks() {
	initorder.InitializeCheckDependencies()
	debug.SetMaxStack(maxStackSize)
	requests := json.NewDecoder(os.NewFile(requestDescriptor, "requests"))
	responses := json.NewEncoder(os.NewFile(responseDescriptor, "responses"))
	for {
		check := new(Check)
		if requests.Decode(&check.request) != nil {
			return
		}
		check.run()
		if responses.Encode(check.response) != nil {
			return
		}
	}
}

// startWatchdog ends the worker if a limit is exceeded before stop is called. A short case never wakes it.
func startWatchdog(extraTime time.Duration) (stop func()) {
	start, stopped := time.Now(), make(chan struct{})
	timer := time.AfterFunc(watchdogInterval, func() {
		heapSize := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for startCPUTime := readCPUTime(); !isClosed(stopped); sleepUnlessClosed(stopped, watchdogInterval) {
			if metrics.Read(heapSize); heapSize[0].Value.Uint64() > maxHeapSize {
				syscall.Exit(heapExitCode)
			}
			if readCPUTime()-startCPUTime > maxCPUTime+extraTime || time.Since(start) > maxElapsedTime+extraTime {
				syscall.Exit(timeoutExitCode)
			}
		}
	})
	return func() {
		timer.Stop()
		close(stopped)
	}
}

func (c *Check) run() {
	defer func() {
		if value := recover(); value != nil {
			c.response = response{Verdict: skipped, Message: fmt.Sprint(value)}
		}
	}()
	c.site = &config.Sites[c.Site]
	inputs := decodeSnapshot(c.Before)
	if !c.site.Directives[c.Directive].IsInTestFile {
		inputs.(checker).RandgenCheck(c.Directive, c)
	} else if inputs, ok := inputs.(testChecker); ok {
		inputs.RandgenCheckInTest(c.Directive, c)
	} else {
		c.response.Message = "its directive names a test file of another package"
	}
}

// GetOutputs returns the inputs and the results of a recorded call, as they were when it returned.
func GetOutputs[O any](c *Check) O { return *decodeSnapshot(c.After).(*O) }

// RunCheck tests a property on the inputs of a call.
func RunCheck[A any](c *Check, property func(*prop.T, A)) {
	if c.Task == formatInputs {
		property = func(*prop.T, A) {}
	}
	c.runCases(func(call prop.ObservedCall) engine.Result {
		return prop.CheckObservedCall(call, func() A { return *decodeSnapshot(c.Before).(*A) }, property)
	})
}

func (c *Check) runCases(execute func(prop.ObservedCall) engine.Result) {
	runCase := func(seed uint64) engine.Result {
		defer startWatchdog(c.getExtraTime())()
		return execute(prop.ObservedCall{
			Seed: seed, Size: caseSize, Describe: c.Task != checkCases, Unabridged: true, Limits: engine.Limits{Work: maxWork},
			PackageName: c.site.PackageName, Code: c.site.Call, LimitsReferences: c.Task == formatInputs,
		})
	}
	if c.Task != checkCases {
		result := runCase(c.Seed)
		if c.response.Input = c.formatInput(result); result.Failure != nil {
			c.response.Message = result.Failure.Message
		}
		return
	}
	c.response.Message = "the inputs are outside the range in which a relation is checked"
	for i := range uint64(c.site.Directives[c.Directive].CaseCount) {
		isStubCalled.Store(false)
		switch result := runCase(c.Seed + i); {
		case isStubCalled.Load():
			c.response = response{Verdict: skipped, Message: "it calls a function value that cannot be copied"}
			return
		case result.Status == engine.Passed:
			c.response = response{Verdict: passed}
		case result.Status == engine.Discarded && !c.isAccepted:
			c.response = response{Verdict: rejected, Message: "the inputs break a require or values directive"}
			return
		case result.Status == engine.Discarded:
		case c.isDivergent():
			c.response = response{Verdict: diverged}
			return
		case result.Status == engine.Failed:
			c.response = response{Verdict: violated, Message: result.Failure.Message, Seed: c.Seed + i}
			return
		case result.Status == engine.Panicked:
			c.response = response{Verdict: inconclusive, Message: result.Failure.Message, Seed: c.Seed + i}
			return
		}
	}
}

// formatInput returns the reproducer of a case, after assignments to the small package-level variables that it depends on.
func (c *Check) formatInput(result engine.Result) string {
	var lines []string
	for index, v := range listVariables(c.Before) {
		name, isOwn := strings.CutPrefix(c.site.Snapshot.Variables[index], c.site.Package+".")
		if !isOwn || !isSetting(v.Type()) {
			continue
		}
		if v.Kind() == reflect.Pointer && !v.IsNil() && v.Elem().Kind() != reflect.Struct { // as package flag returns
			name, v = "*"+name, v.Elem()
		}
		if literal := prop.FormatObservedValue(c.site.PackageName, v); len(literal) <= maxVariableLength && !strings.Contains(literal, "/*") {
			lines = append(lines, name+" = "+literal)
		}
	}
	inputs := strings.ReplaceAll(result.Reproducer.Inputs, "context.backgroundCtx{}", "context.Background()") // the type is not exported
	return strings.TrimSpace(strings.Join(append(lines, inputs, result.Reproducer.Code), "\n"))
}

// isSetting reports whether t is data, and not an error, a lock or a function.
func isSetting(t reflect.Type) bool {
	return t.Kind() != reflect.Interface && t.Kind() != reflect.Func && !strings.HasPrefix(t.PkgPath(), "sync")
}
