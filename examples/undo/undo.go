// Package undo keeps an editor's undo history.
//
// It has a planted bug, which shows only when the history is full. To see
// randgen find it, run "go generate && go test" in this directory.
package undo

// With randgen installed, this line is just "//go:generate randgen".
//go:generate go run ../../cmd/randgen

const depth = 1024

// A History remembers the latest edits. The zero value is empty.
type History struct {
	edits [depth]string
	n     int
}

// Record adds an edit. If the history is full, it forgets the oldest.
func (h *History) Record(edit string) {
	if h.n > depth { // The bug: this should be >=.
		copy(h.edits[:], h.edits[1:])
		h.n--
	}
	h.edits[h.n] = edit
	h.n++
}

// Undo removes the latest edit and returns it. It reports false if there is none.
func (h *History) Undo() (string, bool) {
	if h.n == 0 {
		return "", false
	}
	h.n--
	return h.edits[h.n], true
}

// Len returns the number of edits that can be undone.
func (h *History) Len() int { return h.n }
