package main

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

const (
	statusDelay    = 2 * time.Second // a shorter run shows nothing
	statusInterval = time.Second / 5
)

// A statusLine is the last line of a terminal, which is rewritten while a command works. A nil one shows nothing.
type statusLine struct {
	mutex     sync.Mutex
	terminal  io.Writer
	getText   func() string
	timer     *time.Timer
	width     int // of the text that is on the terminal
	isStopped bool
}

// activeStatusLine is the one that other output must erase first.
var activeStatusLine atomic.Pointer[statusLine]

func startStatusLine(terminal io.Writer, getText func() string) *statusLine {
	line := &statusLine{terminal: terminal, getText: getText}
	line.mutex.Lock()
	defer line.mutex.Unlock()
	line.timer = time.AfterFunc(statusDelay, line.draw)
	return line
}

func (line *statusLine) draw() {
	line.mutex.Lock()
	defer line.mutex.Unlock()
	if line.isStopped {
		return
	}
	text := line.getText()
	fmt.Fprintf(line.terminal, "\r%-*s", line.width, text)
	line.width = max(line.width, len(text))
	line.timer.Reset(statusInterval)
}

func (line *statusLine) setText(text string) {
	line.mutex.Lock()
	defer line.mutex.Unlock()
	line.getText = func() string { return text }
}

// printAbove erases the line and calls print. The line is drawn again below the output.
func (line *statusLine) printAbove(print func()) {
	if line == nil {
		print()
		return
	}
	line.mutex.Lock()
	defer line.mutex.Unlock()
	if line.width > 0 {
		fmt.Fprintf(line.terminal, "\r%*s\r", line.width, "")
		line.width = 0
	}
	print()
}

// stop erases the line for good.
func (line *statusLine) stop() {
	if line != nil {
		line.printAbove(func() { line.isStopped = true })
	}
}
