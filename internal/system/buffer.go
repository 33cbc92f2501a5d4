package system

import (
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// An outputPipe collects standard output. Unlike the pipe of exec.Cmd, it is read to its end even on a loaded machine.
type outputPipe struct {
	writer *os.File
	// finish returns what was written, once the program has ended. That is over MaxOutputBytes if it was cut short.
	finish func() []byte
}

func newOutputPipe(onOverflow func()) (*outputPipe, error) {
	const drainTimeout = 10 * time.Second // a process that has left the group may keep the pipe open
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	collected := make(chan []byte, 1)
	go func() {
		data, _ := io.ReadAll(io.LimitReader(reader, MaxOutputBytes+1)) // only the timeout can fail it
		if len(data) > MaxOutputBytes {
			onOverflow()
		}
		collected <- data
	}()
	return &outputPipe{writer, sync.OnceValue(func() []byte {
		writer.Close()
		defer reader.Close()
		timer := time.AfterFunc(drainTimeout, func() { reader.Close() })
		defer timer.Stop()
		return <-collected
	})}, nil
}

// A tailBuffer holds the end of what was written.
type tailBuffer struct{ data []byte }

func (b *tailBuffer) Write(data []byte) (int, error) {
	const maxBytes = 1024
	b.data = append(b.data, data...)
	b.data = slices.Delete(b.data, 0, max(len(b.data)-maxBytes, 0))
	return len(data), nil
}

// formatLastLines returns a few, each indented after a line feed.
func (b *tailBuffer) formatLastLines() (text string) {
	const maxLines = 5
	lines := slices.Collect(strings.Lines(strings.TrimSpace(string(b.data))))
	for _, line := range lines[max(len(lines)-maxLines, 0):] {
		text += "\n  " + strings.TrimRight(line, "\r\n")
	}
	return text
}
