package engine

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
)

// These are read before any test can change them.
var (
	standardOutput, standardError = os.Stdout, os.Stderr

	startEnvironment  = os.Environ()
	startDirectory, _ = os.Getwd()
	thisWorker        = readWorkerSettings() // nil in any other process
)

// A server is a worker's end of the protocol.
type server struct {
	workerSettings
	commands *bufio.Reader
	journal  *journal
	pending  *command   // read, but for a test that has not come up yet
	turn     sync.Mutex // parallel tests take turns
	entry    sync.Once

	confinesFiles bool
}

func readWorkerSettings() *server {
	text, ok := os.LookupEnv(workerVariable)
	if !ok {
		return nil
	}
	os.Unsetenv(workerVariable) // a program that the user's TestMain starts is no worker
	commands := os.Stdin
	if runtime.GOOS != "windows" {
		commands = os.NewFile(3, "commands")
	}
	return &server{workerSettings: decodeJSON[workerSettings]([]byte(text)), commands: bufio.NewReader(commands)}
}

// IsWorker reports whether this process is a worker.
func IsWorker() bool { return thisWorker != nil }

// lastTestFlag is the flag that testing.Init defines last.
const lastTestFlag = "test.fuzzworker"

// EnterBeforeTestMain makes a worker serve the tests that lookup returns, in place of running TestMain.
// It is to be called during initialization, once lookup knows the test that has this name.
func EnterBeforeTestMain(name string, lookup func(TestID) Test) {
	s := thisWorker
	if s == nil || s.Test != name {
		return
	}
	// Package testing has no hook between the last init function and TestMain, which is also where
	// coverage is set up. But it defines its flags there, and package flag writes to its output
	// before it refuses a duplicate. Serving from that write leaves all other flags defined.
	if s.EnterAtOnce || flag.Lookup(lastTestFlag) != nil { // an initializer may have called testing.Init
		testing.Init()
		s.serveRegistered(lookup, true)
	}
	flag.Bool(lastTestFlag, false, "")
	flag.CommandLine.SetOutput(writerFunc(func() { s.serveRegistered(lookup, !bytes.Contains(debug.Stack(), []byte("testing.MainStart("))) }))
}

type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

// serveRegistered never returns. If early is set, lookup may lack some tests, so the worker is not to be reused.
func (s *server) serveRegistered(lookup func(TestID) Test, early bool) {
	flag.CommandLine.SetOutput(nil)
	flag.Parse()
	go func() { // the main goroutine may be locked to its thread
		s.entry.Do(s.setUp)
		var local *Local
		for start := s.readCommand(); start != nil; start = s.readCommand() {
			if local == nil || local.test.Info().TestID != start.Test {
				if local != nil {
					local.Close()
				}
				local = s.newLocal(lookup(start.Test))
			}
			s.serveJob(local, *start, early)
		}
		s.exit()
	}()
	select {}
}

// Serve makes a worker that has gone through TestMain do the jobs that are for this test.
// It returns at the first that is not, or when there are no more, so that TestMain can tear down.
func Serve(test Test) {
	s := thisWorker
	s.turn.Lock()
	defer s.turn.Unlock()
	s.entry.Do(s.setUp)
	info := test.Info()
	local := s.newLocal(test)
	defer local.Close()
	for {
		if s.pending == nil {
			s.pending = s.readCommand()
		}
		if s.pending == nil {
			return
		}
		if s.pending.Test != info.TestID {
			s.send(message{Offered: &info})
			return
		}
		s.serveJob(local, *s.pending, true)
		s.pending = nil
	}
}

func (s *server) newLocal(test Test) *Local {
	if test == nil {
		s.fail(Result{Status: Errored, Reason: "the test function does not call prop.Check as a generated one does"})
	}
	l := newLocal(test, s.journal)
	l.inWorker = true
	l.Isolated = s.Test != ""
	return l
}

func (s *server) setUp() {
	// The parent decides when a worker ends, and an orphan must live to remove its directory.
	signal.Ignore(os.Interrupt)
	if system.brokenPipe != nil {
		signal.Ignore(system.brokenPipe)
	}
	// Cases run one at a time, and handing them between threads would cost more than most take.
	runtime.GOMAXPROCS(1)
	var err error
	s.journal, err = openJournal(filepath.Join(s.Writable[0], journalName), s.WriteThrough)
	if err != nil {
		s.fail(Result{Status: Errored, Reason: "creating the worker's journal: " + err.Error()})
	}
	null, _ := os.OpenFile(os.DevNull, os.O_RDWR, 0) // a nil file fails silently, which serves as well
	os.Stdin, os.Stdout = null, standardError
	if !s.KeepOutput {
		os.Stdout, os.Stderr = null, null
		log.SetOutput(null)
	}
	if s.Confined && system.filterSystemCalls != nil {
		s.confinesFiles = system.filterSystemCalls()
	}
}

func (s *server) serveJob(local *Local, start command, contaminated bool) {
	last := local.runSession(start, func(m message) command {
		s.send(m)
		reply := s.readCommand()
		if reply == nil {
			s.exit()
		}
		return *reply
	})
	last.Summary.Contaminated = last.Summary.Contaminated || contaminated
	last.CPUTime = readProcessTime()
	s.send(last)
	if last.Fatal != nil {
		s.exit()
	}
}

// readCommand returns nil once the parent has closed the pipe, or has gone.
func (s *server) readCommand() (c *command) {
	line, err := s.commands.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &c) != nil {
		return nil
	}
	return c
}

func (s *server) send(m message) {
	if writeLine(standardOutput, messageMark, m) != nil {
		s.exit()
	}
}

func (s *server) fail(result Result) {
	s.send(message{Fatal: &result})
	s.exit()
}

// exit ends the worker, which writes its coverage counters then.
func (s *server) exit() {
	if s.journal == nil || s.journal.load(filesWord) == 0 { // or else the monitor protects the journal
		os.RemoveAll(s.Writable[0])
	}
	os.Exit(3) // package testing takes 0 for a mistake, and the race detector waits a second at 0
}
