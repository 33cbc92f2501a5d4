package compare

import (
	"encoding/json"
	"io"
	stdlog "log"
	"os"
)

// output is where the code under test prints, once CaptureOutput has been called.
var output *os.File

// CaptureOutput sends standard output, standard error and the log to a temporary file.
func (*Recorder) CaptureOutput() {
	if output != nil {
		return
	}
	// If this fails, output is a nil file, and nothing is seen to be printed.
	output, _ = os.CreateTemp("", "output")
	os.Stdout, os.Stderr = output, output
	stdlog.SetOutput(output)
	stdlog.SetFlags(0)
}

// readOutput returns what has been printed since it was last called.
func readOutput() string {
	size, _ := output.Seek(0, io.SeekCurrent)
	if size == 0 {
		return `""`
	}
	text := make([]byte, min(size, 1<<20))
	output.ReadAt(text, 0)
	output.Seek(0, io.SeekStart)
	quoted, _ := json.Marshal(string(text))
	return string(quoted)
}
