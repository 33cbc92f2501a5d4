package helpers

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

type node struct {
	Value   int
	Next    *node
	private int
}

// Tables hold these texts, so a change breaks none only because each package has its own copy.
func TestShow(t *testing.T) {
	cycle := &node{}
	cycle.Next = cycle
	tests := []struct {
		name  string
		value any
		want  string
	}{
		{"no private or zero fields", &node{Value: 1, Next: &node{private: 2}}, "{Value:1 Next:{}}"},
		{"map in order", map[string]int{"b": 2, "a": 1, "c": 3}, `map["a":1 "b":2 "c":3]`},
		{"rounded float", math.Nextafter(0.3, 1), "0.3"},
		{"negative zero", math.Copysign(0, -1), "0"},
		{"opaque struct", time.Unix(0, 0).UTC(), "1970-01-01 00:00:00 +0000 UTC"},
		{"padded buffer", append([]byte("ab"), make([]byte, 100)...), "ab (and 100 zero bytes)"},
		{"iterator", slices.All([]string{"a"}), `[0:"a"]`},
		{"reader", strings.NewReader("text"), "text"},
		{"cycle", cycle, strings.Repeat("{Next:", 9) + "..." + strings.Repeat("}", 9)},
	}
	for _, tt := range tests {
		if got := Show(tt.value); got != tt.want {
			t.Errorf("%s: Show() = %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestMatch(t *testing.T) {
	long := strings.Repeat("x", 500)
	pathErr := fmt.Errorf("wrapped: %w", &fs.PathError{Err: io.EOF})
	tests := []struct {
		name      string
		got, want any
		isMatch   bool
	}{
		{"sentinel", pathErr, io.EOF, true},
		{"other sentinel", pathErr, io.ErrShortWrite, false},
		{"type", pathErr, ErrorType[*fs.PathError]{}, true},
		{"other type", io.EOF, ErrorType[*fs.PathError]{}, false},
		{"text", errors.New("a"), errors.New("a"), true},
		{"unexpected error", errors.New("nil"), nil, false},
		{"missing error", nil, io.EOF, false},
		{"untyped number", uint8(3), 3, true},
		{"digest", long, Show(long), true},
		{"digest of another end", long[1:] + "y", Show(long), false},
	}
	for _, tt := range tests {
		if got := Match(tt.got, tt.want); got != tt.isMatch {
			t.Errorf("%s: Match() = %v, want %v", tt.name, got, tt.isMatch)
		}
	}
}
