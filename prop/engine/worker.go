package engine

import (
	"bufio"
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// A WorkerConfig says how to start a test binary as a worker.
type WorkerConfig struct {
	Path, Dir string
	Args, Env []string
	// BeforeTestMain is for a test that prop.Register knows. Any other is reached through TestMain, and cannot be Confined.
	BeforeTestMain, Confined bool
	// TempDir holds the worker's own directory; "" is the default one. Writable lists more that it may write to.
	TempDir  string
	Writable []string
	// Output, unless nil, receives what each process printed, when it has ended.
	Output io.Writer
}

// NewSelfConfig returns the configuration that runs this test binary again, as it was started.
func NewSelfConfig() WorkerConfig {
	path, _ := os.Executable() // without one, the worker fails to start
	config := WorkerConfig{Path: path, Dir: startDirectory, Env: startEnvironment, Args: []string{fmt.Sprint("-test.short=", testing.Short())}}
	if directory := flag.Lookup("test.gocoverdir"); testing.CoverMode() != "" && directory.Value.String() != "" {
		config.Writable = []string{directory.Value.String()}
		config.Env = append(slices.Clip(config.Env), "GOCOVERDIR="+directory.Value.String())
	}
	return config
}

// A Worker runs cases in a child process, which it starts when needed and again after a case has ended it.
// It is not safe for concurrent use.
type Worker struct {
	test                      TestID
	ctx                       context.Context
	config                    WorkerConfig
	process                   *process // or nil
	writeThrough, enterAtOnce bool
	cpuTime                   time.Duration          // of the processes that have ended
	meanCaseTime              time.Duration          // in the last of them
	denial                    atomic.Pointer[string] // why the last call was denied
}

// Files in a worker's directory.
const (
	journalName = "randgen-journal"
	outputName  = "randgen-output"
)

type process struct {
	cmd       *exec.Cmd
	directory string
	commands  *os.File
	messages  *bufio.Reader
	output    *os.File
	// stopMonitor, unless nil, returns once the fileMonitor of the ended process has.
	stopMonitor func()
	// reportedTime is its CPU time at the end of its last job, and earlierTime that of the tests before the current one.
	reportedTime, earlierTime time.Duration
}

// NewWorker returns a worker whose processes end with ctx. The caller is to close it.
func NewWorker(ctx context.Context, config WorkerConfig, test TestID) *Worker {
	return &Worker{test: test, ctx: ctx, config: config}
}

// Reuse makes a worker that was entered before TestMain run the cases of another test.
func (w *Worker) Reuse(test TestID) {
	w.test = test
	w.denial.Store(nil)
	w.cpuTime, w.meanCaseTime = 0, 0
	if w.process != nil {
		w.process.earlierTime = w.process.reportedTime
	}
}

// Execute runs a case.
func (w *Worker) Execute(request Request) (result Result) {
	fatal := executeJob.Run(w, SearchState{}, request, func(returned Result) (_ struct{}) {
		result = returned
		return
	})
	if fatal != nil {
		return *fatal
	}
	return result
}

// ListTests returns the calls of prop.Check that the test function makes. If there are none, it returns what that printed.
func (w *Worker) ListTests() (tests []TestInfo, output string, succeeded bool) {
	w.test.Index = -1
	if err := w.start(); err != nil {
		return nil, err.Error(), false
	}
	p := w.process
	_ = writeLine(p.commands, "", command{Test: w.test}) // a dead process shows when it is read from
	for m, err := readMessage(p.messages, p.output); err == nil && m.Offered != nil; m, err = readMessage(p.messages, p.output) {
		tests = append(tests, *m.Offered)
	}
	output = w.stop(nil)
	return tests, output, p.cmd.ProcessState.Success()
}

// CPUTime returns that of the worker's processes which have ended.
func (w *Worker) CPUTime() time.Duration { return w.cpuTime }

// Restart ends the current process.
func (w *Worker) Restart() { w.Close() }

// Close ends the current process, and removes its files.
func (w *Worker) Close() {
	if w.process != nil {
		w.killIfDisposable()
		w.stop(nil)
	}
}

// killIfDisposable ends a process that has nothing to tear down or to write.
// Beside a call that still runs, each system call of an orderly exit would wait for a time slice.
func (w *Worker) killIfDisposable() {
	if w.config.BeforeTestMain && testing.CoverMode() == "" {
		_ = w.process.cmd.Process.Kill()
	}
}

func (w *Worker) runJob(start command, handle func(message) command) message {
	if w.process == nil {
		if err := w.start(); err != nil {
			return message{Fatal: &Result{Status: Errored, Reason: "cannot start a worker: " + err.Error()}}
		}
	}
	p := w.process
	start.Test = w.test
	for next := start; ; {
		_ = writeLine(p.commands, "", next) // a dead process shows when it is read from
		m, err := p.awaitMessage()
		if err != nil {
			j := readJournal(filepath.Join(p.directory, journalName))
			crash := w.collectCrash(j)
			if strings.Contains(crash.Reason, "flag redefined: "+lastTestFlag) && !w.enterAtOnce { // an initializer has replaced the hook
				w.enterAtOnce = true
				return w.runJob(start, handle)
			}
			return message{Fatal: &crash, Summary: &Summary{Valid: int(j.load(validCountWord))}}
		}
		p.reportedTime = max(p.reportedTime, m.CPUTime)
		next = handle(m)
		if m.Fatal != nil {
			w.killIfDisposable()
			w.stop(m.Fatal)
		}
		if m.Fatal != nil || m.Summary != nil {
			return m
		}
	}
}

// awaitMessage kills a process whose own watchdog cannot run, as beside an endless loop in assembly.
func (p *process) awaitMessage() (message, error) {
	const stallTimeout = 5 * time.Minute
	timer := time.AfterFunc(stallTimeout, func() { _ = p.cmd.Process.Kill() })
	defer timer.Stop()
	for {
		if m, err := readMessage(p.messages, p.output); err != nil || m.Offered == nil {
			return m, err
		}
	}
}

func (w *Worker) start() (err error) {
	p := new(process)
	p.directory, err = makeWorkerDirectory(w.config.TempDir)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			p.output.Close()
			p.commands.Close()
			os.RemoveAll(p.directory)
		}
	}()
	settings := workerSettings{Confined: w.config.Confined, WriteThrough: w.writeThrough, KeepOutput: w.config.Output != nil, EnterAtOnce: w.enterAtOnce}
	for _, directory := range append([]string{p.directory}, w.config.Writable...) {
		directory, _ = filepath.Abs(directory)
		resolved, _ := filepath.EvalSymlinks(directory) // the kernel names a directory by its real path
		settings.Writable = append(settings.Writable, cmp.Or(resolved, directory))
	}
	pattern := w.test.Pattern()
	if w.config.BeforeTestMain {
		settings.Test, pattern = w.test.Name, "^$"
	}
	p.output, err = os.Create(filepath.Join(p.directory, outputName))
	if err != nil {
		return err
	}
	p.cmd = exec.CommandContext(w.ctx, w.config.Path, append(slices.Clip(w.config.Args), "-test.run="+pattern)...)
	p.cmd.Dir = w.config.Dir
	p.cmd.Stderr = p.output
	p.cmd.Env = append(slices.Clip(w.config.Env), workerVariable+"="+string(encodeJSON(settings)),
		"TMPDIR="+settings.Writable[0], "TMP="+settings.Writable[0], "GOTRACEBACK=single", fmt.Sprint("GORACE=halt_on_error=1 exitcode=", crashExitCode))
	if w.config.BeforeTestMain { // it would lower that anyway, and starts sooner
		p.cmd.Env = append(p.cmd.Env, "GOMAXPROCS=1")
	}
	commands, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer commands.Close()
	p.commands = writer
	if runtime.GOOS == "windows" {
		p.cmd.Stdin = commands
	} else { // an initializer may keep standard input
		p.cmd.ExtraFiles = []*os.File{commands}
	}
	messages, err := p.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	p.messages = bufio.NewReader(messages)
	if w.config.Confined && system.startRestricted != nil {
		_, p.stopMonitor, err = system.startRestricted(p.cmd, settings.Writable, func(reason string) { w.denial.Store(&reason) })
	} else {
		err = p.cmd.Start()
	}
	if err == nil {
		w.process = p
	}
	return err
}

// collectCrash returns the result of the case in which the process ended without a word.
func (w *Worker) collectCrash(j *journal) Result {
	p := w.process
	output := w.stop(nil)
	result := j.excuseFailure(j.complete(classifyExit(p.cmd.ProcessState, output)))
	if result.Status == Denied && j.load(deniedWord) != 0 {
		result.Reason = strings.Replace(result.Reason, deniedReason, *cmp.Or(w.denial.Swap(nil), new(deniedReason)), 1)
	}
	caseCount := j.load(caseCountWord)
	switch {
	case w.ctx.Err() != nil:
		return Result{Status: Errored, Reason: w.ctx.Err().Error()}
	case caseCount == 0 && (w.writeThrough || system.mapWords != nil):
		const maxShownBytes = 4096
		reason := fmt.Sprintf("the worker ended before its first case: %v\n%s", p.cmd.ProcessState, output[:min(len(output), maxShownBytes)])
		return Result{Status: Errored, Reason: strings.TrimSpace(reason)}
	case caseCount == 0: // the journal was not written, so the job has to be repeated
		w.writeThrough = true
		return Result{Status: Interrupted}
	case j.load(closingWord) != 0 && !result.NeedsRealTime():
		result.Status, result.Failure = Passed, nil
	}
	return result
}

// stop ends the process, and returns the end of what it printed. The last case of a process that said why it ended is fatal.
func (w *Worker) stop(fatal *Result) (output string) {
	const exitTimeout, maxOutputBytes = 10 * time.Second, 8 << 20
	p := w.process
	w.process = nil
	defer removeTree(p.directory)
	defer p.output.Close()
	p.commands.Close()
	timer := time.AfterFunc(exitTimeout, func() { _ = p.cmd.Process.Kill() })
	defer timer.Stop()
	_, _ = io.Copy(p.output, p.messages)
	_ = p.cmd.Wait() // ProcessState says how it ended
	if p.stopMonitor != nil {
		p.stopMonitor()
	}
	used := max(p.cmd.ProcessState.UserTime()+p.cmd.ProcessState.SystemTime()-p.earlierTime, 0)
	w.cpuTime += used
	if fatal != nil && fatal.Step > 1 {
		w.meanCaseTime = (used - fatal.Usage.CallTime) / time.Duration(fatal.Step)
	}
	size, _ := p.output.Seek(0, io.SeekEnd)
	text, _ := io.ReadAll(io.NewSectionReader(p.output, max(size-maxOutputBytes, 0), size))
	if w.config.Output != nil {
		_, _ = w.config.Output.Write(text)
	}
	return string(text)
}

// Pattern returns the value of -run that selects the test.
func (id TestID) Pattern() string {
	parts := strings.Split(id.Name, "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	return strings.Join(parts, "/")
}
