//go:build linux

package main

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/randgen/randgen/internal/zoo"
)

// standings are the results of a race. The others are compared with the first column.
type standings struct {
	bugs    []zoo.Case
	columns []column
}

type column struct {
	name     string
	lines    int       // that a person had to write
	attempts []attempt // one for each bug
}

func (c column) caught() (n int) {
	for _, a := range c.attempts {
		if a.found {
			n++
		}
	}
	return n
}

// mean is the geometric mean of the times, misses included.
func (c column) mean() time.Duration {
	var sum float64
	for _, a := range c.attempts {
		sum += math.Log(float64(a.elapsed))
	}
	return time.Duration(math.Round(math.Exp(sum / float64(len(c.attempts)))))
}

func (s standings) print(w io.Writer) {
	ours := s.columns[0]
	heading(w, "Tool", "Bugs caught", "Time to the first failure", "Against "+ours.name, "Lines of harness")
	names := []string{"Bug"}
	for _, c := range s.columns {
		names = append(names, c.name)
		row(w, c.name, fmt.Sprintf("%d of %d", c.caught(), len(s.bugs)), milliseconds(c.mean())+" ms",
			fmt.Sprintf("%.1f×", float64(c.mean())/float64(ours.mean())), fmt.Sprint(c.lines))
	}

	fmt.Fprintf(w, "\nMilliseconds for each bug. A dash is a miss, and bold is faster than %s.\n", ours.name)
	heading(w, names...)
	for i, bug := range s.bugs {
		cells := []string{bug.Name}
		for _, c := range s.columns {
			switch a := c.attempts[i]; {
			case !a.found:
				cells = append(cells, "–")
			case a.elapsed < ours.attempts[i].elapsed:
				cells = append(cells, "**"+milliseconds(a.elapsed)+"**")
			default:
				cells = append(cells, milliseconds(a.elapsed))
			}
		}
		row(w, cells...)
	}
}

func milliseconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f", d.Seconds()*1000)
	}
	return fmt.Sprint(d.Milliseconds())
}

// heading starts a Markdown table.
func heading(w io.Writer, names ...string) {
	fmt.Fprintln(w)
	row(w, names...)
	fmt.Fprintln(w, strings.Repeat("|---", len(names))+"|")
}

func row(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
