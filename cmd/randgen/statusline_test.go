package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestStatusLine(t *testing.T) {
	for _, test := range []struct {
		name     string
		work     func(line *statusLine, terminal *strings.Builder)
		expected string
	}{
		{"short run", func(*statusLine, *strings.Builder) { time.Sleep(statusDelay - 1) }, ""},
		{"long run", func(*statusLine, *strings.Builder) { time.Sleep(statusDelay + 1) }, "\rstart\r     \r"},
		{"shorter text", func(line *statusLine, _ *strings.Builder) {
			time.Sleep(statusDelay + 1)
			line.setText("end")
			time.Sleep(statusInterval)
		}, "\rstart\rend  \r     \r"},
		{"other output", func(line *statusLine, terminal *strings.Builder) {
			time.Sleep(statusDelay + 1)
			line.printAbove(func() { terminal.WriteString("warning\n") })
			time.Sleep(statusInterval)
		}, "\rstart\r     \rwarning\n\rstart\r     \r"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			line := startStatusLine(&terminal, func() string { return "start" })
			test.work(line, &terminal)
			line.stop()
			time.Sleep(2 * statusDelay)
			if terminal.String() != test.expected {
				t.Errorf("%s: the terminal got %q, expected %q", test.name, terminal.String(), test.expected)
			}
		})
	}
}
