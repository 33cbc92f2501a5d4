package engine

import (
	"encoding/json"
	"fmt"
	"runtime/debug"
	"time"
)

// A Job is the name of a function that runs beside the cases of a test. It takes an
// Input, sends any number of Events, each of which gets a Reply, and returns a last Event.
type Job[Input, Event, Reply any] string

var jobs = map[string]func(*Session, json.RawMessage) any{}

// Implement defines the job in this program. It is to be called during initialization.
func (j Job[Input, Event, Reply]) Implement(run func(s *Session, input Input, send func(Event) Reply) Event) {
	jobs[string(j)] = func(s *Session, input json.RawMessage) any {
		return run(s, decodeJSON[Input](input), func(event Event) Reply {
			return decodeJSON[Reply](s.exchange(message{Event: encodeJSON(event)}).Data)
		})
	}
}

// Run does the job once on a host. If a case ends the job early, it returns that case's result. Handle may be nil.
func (j Job[Input, Event, Reply]) Run(host Host, state SearchState, input Input, handle func(Event) Reply) (fatal *Result) {
	if worker, ok := host.(*Worker); ok {
		worker.writeThrough = true // the job is not repeated, so its first crash must be known
	}
	return host.runJob(command{Job: string(j), State: state, Data: encodeJSON(input)}, j.adaptHandler(handle)).Fatal
}

func (j Job[Input, Event, Reply]) adaptHandler(handle func(Event) Reply) func(message) command {
	return func(m message) command {
		if m.Event == nil || handle == nil {
			return command{}
		}
		return command{Data: encodeJSON(handle(decodeJSON[Event](m.Event)))}
	}
}

// A Host is an executor that also runs jobs.
type Host interface {
	Executor
	// Restart makes the next case run in a fresh process, if the host has processes.
	Restart()
	// CPUTime returns that of the processes which have ended.
	CPUTime() time.Duration
	// runJob passes each message of a job to handle, and returns the last.
	runJob(start command, handle func(message) command) message
}

// Restart does nothing.
func (l *Local) Restart() {}

// CPUTime returns zero.
func (l *Local) CPUTime() time.Duration { return 0 }

// jobEnd is the panic that ends a job from within a session.
type jobEnd struct{ fatal *Result }

func (l *Local) runJob(start command, handle func(message) command) (last message) {
	last = l.runSession(start, handle)
	handle(last)
	return last
}

func (l *Local) runSession(start command, exchange func(message) command) (last message) {
	s := newSession(l, start.State, exchange)
	defer func() {
		// Cases run on other goroutines, so no panic here is the fault of the code under test.
		switch value := recover().(type) {
		case nil:
		case jobEnd:
			last.Fatal = value.fatal
		default:
			last.Fatal = &Result{Status: Errored, Reason: fmt.Sprintf("a bug in randgen: %v\n%s", value, debug.Stack())}
		}
		last.Summary = &s.summary
	}()
	return message{Event: encodeJSON(jobs[start.Job](s, start.Data))}
}

// executeJob runs one case.
const executeJob Job[Request, Result, struct{}] = "execute"

func init() {
	executeJob.Implement(func(s *Session, request Request, _ func(Result) struct{}) Result { return s.Replay(request) })
}
