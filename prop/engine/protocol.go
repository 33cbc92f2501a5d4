package engine

import (
	"bufio"
	"encoding/json"
	"io"
	"time"
)

// A worker reads commands from descriptor 3, or on Windows from standard input, and writes messages to standard output, one JSON
// object a line. A command starts a job. Each message but the job's last is answered by another.

// workerVariable holds a worker's settings, as JSON. It makes a test binary a worker.
const workerVariable = "RANDGEN_WORKER"

type workerSettings struct {
	// Test is the test that a worker entered before TestMain must have. It is empty for one that goes through TestMain.
	Test string
	// Writable starts with the worker's own directory.
	Writable                           []string
	Confined, WriteThrough, KeepOutput bool
	// EnterAtOnce is for a package whose initializers keep a worker from being entered after them.
	EnterAtOnce bool
}

type command struct {
	Test  TestID          `json:",omitzero"`
	Job   string          `json:",omitzero"`
	State SearchState     `json:",omitzero"`
	Data  json.RawMessage `json:",omitzero"` // the input of a job, or the reply to an event
	// In reply to a failure: it needs no shrinking, its cause is to be reported again, or the job is to end.
	Skip, Forget, Stop bool `json:",omitzero"`
	// Known says that the failure is a known one, though another with its cause may not be.
	Known bool `json:",omitzero"`
}

type message struct {
	// Event is the job's own, and in the last message its output.
	Event json.RawMessage `json:",omitzero"`
	// Found is a failure with a new cause, and Shrunk follows it.
	Found, Shrunk *Result `json:",omitzero"`
	// Offered names a test that the worker has come to.
	Offered *TestInfo `json:",omitzero"`
	// One of these ends the job. After Fatal, the worker exits.
	Summary *Summary `json:",omitzero"`
	Fatal   *Result  `json:",omitzero"`
	// CPUTime comes with Summary, and is that of the worker's process so far.
	CPUTime time.Duration `json:",omitzero"`
}

// messageMark tells a message from what the code under test prints.
const messageMark = "\x00randgen "

func writeLine(w io.Writer, prefix string, value any) error {
	_, err := w.Write(append(append([]byte(prefix), encodeJSON(value)...), '\n'))
	return err
}

// readMessage returns the next message, and copies what comes before it to other.
func readMessage(r *bufio.Reader, other io.Writer) (m message, err error) {
	for {
		text, err := r.ReadSlice(messageMark[0])
		if err == nil {
			text = text[:len(text)-1]
		}
		if len(text) > 0 {
			_, _ = other.Write(text) // it is only shown with an error
		}
		if err == bufio.ErrBufferFull {
			continue
		} else if err != nil {
			return m, err
		}
		if head, _ := r.Peek(len(messageMark) - 1); string(head) != messageMark[1:] {
			continue
		}
		line, err := r.ReadBytes('\n')
		if err != nil {
			return m, err
		}
		err = json.Unmarshal(line[len(messageMark)-1:], &m)
		return m, err
	}
}

// Both ends of the protocol are built from one source, so an error in encoding or decoding is a bug in randgen.

func encodeJSON(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic("randgen: encoding a message: " + err.Error())
	}
	return data
}

func decodeJSON[V any](data json.RawMessage) (value V) {
	if err := json.Unmarshal(data, &value); err != nil && len(data) > 0 {
		panic("randgen: decoding a message: " + err.Error())
	}
	return value
}
