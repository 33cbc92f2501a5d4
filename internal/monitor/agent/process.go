//go:build unix

package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A workerProcess is the supervisor's side of a worker. The zero value starts one when it is needed.
type workerProcess struct {
	command             *exec.Cmd
	requests, responses *os.File
	decoder             *json.Decoder
	crashOutput         prefixWriter
}

// A prefixWriter keeps the start of what is written to it.
type prefixWriter struct{ text []byte }

func (w *prefixWriter) Write(data []byte) (int, error) {
	const maxLength = 4096
	w.text = append(w.text, data[:min(len(data), maxLength-len(w.text))]...)
	return len(data), nil
}

func (w *workerProcess) start() error {
	executable, err := getExecutable()
	if err != nil {
		return err
	}
	requestReader, requestWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer requestReader.Close()
	responseReader, responseWriter, err := os.Pipe()
	if err != nil {
		requestWriter.Close()
		return err
	}
	defer responseWriter.Close()
	*w = workerProcess{requests: requestWriter, responses: responseReader, decoder: json.NewDecoder(responseReader)}
	w.command = &exec.Cmd{
		Path: executable, Args: os.Args, Env: append(os.Environ(), roleVariable+"=worker", "GOTRACEBACK=none"),
		Stderr: &w.crashOutput, ExtraFiles: []*os.File{requestReader, responseWriter},
	}
	return w.command.Start()
}

// execute returns the worker's response, or an error that says how the worker ended.
func (w *workerProcess) execute(r request) (result response, err error) {
	if w.command == nil {
		if err := w.start(); err != nil {
			w.stop()
			return result, fmt.Errorf("cannot start a worker: %w", err)
		}
	}
	// The worker enforces its own limits. This deadline is for one that cannot.
	caseCount := time.Duration(config.Sites[r.Site].Directives[r.Directive].CaseCount + 1)
	deadline := time.Now().Add(2 * caseCount * (maxElapsedTime + r.getExtraTime()))
	w.requests.SetDeadline(deadline)
	w.responses.SetDeadline(deadline)
	if json.NewEncoder(w.requests).Encode(r) == nil && w.decoder.Decode(&result) == nil {
		return result, nil
	}
	return result, w.explainExit(w.stop())
}

// stop ends the worker, if there is one, and returns its exit code.
func (w *workerProcess) stop() (exitCode int) {
	if w.command == nil {
		return 0
	}
	w.requests.Close()
	w.responses.Close()
	if w.command.Process != nil {
		w.command.Process.Kill()
		w.command.Wait()
	}
	exitCode = w.command.ProcessState.ExitCode()
	w.command = nil
	return exitCode
}

func (w *workerProcess) explainExit(exitCode int) error {
	switch exitCode {
	case timeoutExitCode:
		return errors.New("a follow-up call did not return within the time limit")
	case heapExitCode:
		return fmt.Errorf("a follow-up call grew the heap past %d MiB", maxHeapSize>>20)
	}
	for line := range strings.Lines(string(w.crashOutput.text)) {
		if strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "panic: ") {
			return errors.New("a follow-up call crashed: " + strings.TrimSpace(line))
		}
	}
	return fmt.Errorf("the worker ended with exit code %d", exitCode)
}
