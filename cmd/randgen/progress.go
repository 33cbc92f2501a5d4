package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/wording"
)

// logInterval is the time between two lines about a search, where standard error is not a terminal.
const logInterval = 10 * time.Second

// A progress shows how far a command has got, on standard error: as a status line on a terminal,
// and elsewhere as a line now and then during a search.
type progress struct {
	line          *statusLine // nil without a terminal
	total         time.Duration
	start, logged time.Time // of the search
}

// newProgress starts to show progress, until clear is called. Total is the planned duration of a search, or zero.
func newProgress(total time.Duration) *progress {
	p := &progress{total: total}
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		start := time.Now()
		p.line = startStatusLine(os.Stderr, func() string {
			return fmt.Sprintf("%s: working, %s analysed", time.Since(start).Round(time.Second), count(load.CountAnalysed(), "package"))
		})
		activeStatusLine.Store(p.line)
	}
	return p
}

func (p *progress) show(s guided.Status) {
	if p.start.IsZero() {
		p.start = time.Now()
		p.logged = p.start
	}
	elapsed := time.Since(p.start).Round(time.Second).String()
	if p.total > 0 && s.Found != nil {
		cause, _, _ := strings.Cut(s.Found.Failure.Message, "\n")
		warn(fmt.Sprintf("%s: %s fails: %s", elapsed, s.Found.Test.Name, printable(cause)))
	}
	if p.total > 0 {
		elapsed += " of " + p.total.String()
	}
	text := fmt.Sprintf("%s: %d/%d tests, %d cases, %s covered, %d failing", elapsed, s.Started, s.Tests, s.Cases, wording.Percent(s.Covered, s.Statements), s.Failures)
	switch {
	case p.line != nil:
		p.line.setText(text)
	case time.Since(p.logged) >= logInterval:
		p.logged = time.Now()
		warn(text)
	}
}

// clear stops the status line, and takes it off the terminal.
func (p *progress) clear() { p.line.stop() }
