package protocol

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/randgen/randgen/prop/engine"
)

// An EventType tells findings from statistics.
type EventType string

// The types of event. Only the first two are written to the log.
const (
	Violation EventType = "violation"
	// Inconclusive is a check that panicked, crashed or exceeded a limit.
	Inconclusive EventType = "inconclusive"
	Statistics   EventType = "statistics"
)

// An Event is a finding about a directive, or the final counts of a function in one process.
type Event struct {
	Type      EventType `json:"type"`
	Package   string    `json:"package"`
	Function  string    `json:"function"`
	File      string    `json:"file"`
	Line      int       `json:"line"`
	Directive string    `json:"directive,omitempty"`
	Message   string    `json:"message,omitempty"`
	Input     string    `json:"input,omitempty"`
	Counts    Counts    `json:"counts,omitzero"`
}

// Counts say what became of sampled calls.
type Counts struct {
	// Dropped calls met a full queue or a held lock, or were not reproduced by their copy.
	// Skipped calls could not be checked, for the reason in [Event.Message].
	Checked, Dropped, Skipped uint64
}

// A Reporter writes each distinct finding once, and sums the statistics. It is not safe for concurrent use.
type Reporter struct {
	console    io.Writer
	log        *os.File // nil if findings go to console
	isReported map[Event]bool
	statistics map[string]Event // by package and function

	ViolationCount int
	Total          Counts
}

// NewReporter returns a reporter that appends findings to the file at logPath, or writes them to console if logPath is empty.
func NewReporter(console io.Writer, logPath string) (*Reporter, error) {
	r := &Reporter{console: console, isReported: map[Event]bool{}, statistics: map[string]Event{}}
	if logPath == "" {
		return r, nil
	}
	var err error
	if r.log, err = openLog(logPath); err != nil {
		return nil, fmt.Errorf("-log: %w", err)
	}
	return r, nil
}

// openLog opens a file for appending, and makes it readable only by its owner. A device such as /dev/stderr keeps its mode.
func openLog(path string) (*os.File, error) {
	const ownerOnly = 0o600
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, ownerOnly)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() {
		err = file.Chmod(ownerOnly)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// Report handles one event.
func (r *Reporter) Report(event Event) {
	if event.Type == Statistics {
		r.addStatistics(event)
		return
	}
	key := event
	key.Message, key.Input = "", ""
	if r.isReported[key] {
		return
	}
	r.isReported[key] = true
	if event.Type == Violation {
		r.ViolationCount++
	}
	if r.log == nil {
		io.WriteString(r.console, formatFinding(event))
	} else if err := WriteEvent(r.log, event); err != nil {
		r.printf("cannot log a finding about %s: %v", event.Function, err)
	}
}

// WriteEvent writes one line of JSON in one call of Write, so that the lines of several processes do not mix.
func WriteEvent(w io.Writer, event Event) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(event)
}

func (r *Reporter) addStatistics(event Event) {
	key := event.Package + "." + event.Function
	earlier := r.statistics[key]
	r.Total.add(event.Counts)
	event.Counts.add(earlier.Counts)
	if earlier.Message != "" {
		event.Message = earlier.Message
	}
	r.statistics[key] = event
}

func (c *Counts) add(other Counts) {
	c.Checked += other.Checked
	c.Dropped += other.Dropped
	c.Skipped += other.Skipped
}

// PrintSummary writes the counts to the console.
func (r *Reporter) PrintSummary() {
	for _, key := range slices.Sorted(maps.Keys(r.statistics)) {
		if event := r.statistics[key]; event.Counts.Skipped > 0 {
			r.printf("%s:%d: %s: %d skipped: %s", event.File, event.Line, event.Function, event.Counts.Skipped, event.Message)
		}
	}
	destination := ""
	if r.log != nil && len(r.isReported) > 0 {
		destination = "; see " + r.log.Name()
	}
	r.printf("calls: %d checked, %d dropped, %d skipped; violations: %d%s", r.Total.Checked, r.Total.Dropped, r.Total.Skipped, r.ViolationCount, destination)
}

func (r *Reporter) printf(format string, args ...any) {
	fmt.Fprintf(r.console, "randgen: monitor: "+format+"\n", args...)
}

// formatFinding returns a finding as text that is safe for a terminal.
func formatFinding(event Event) string {
	const maxLineLength = 2000
	verb := "violates"
	if event.Type == Inconclusive {
		verb = "could not be checked against"
	}
	lines := strings.Split(event.Input, "\n")
	for i, line := range lines {
		if len(line) > maxLineLength {
			lines[i] = line[:maxLineLength] + " … // -log records the whole input"
		}
	}
	text := fmt.Sprintf("randgen: monitor: %s:%d: %s %s %q\n%s\n\n%s\n\n", event.File, event.Line, event.Function, verb, event.Directive,
		engine.Indent(event.Message, "    "), engine.Indent(strings.Join(lines, "\n"), "    \t"))
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
