package prop

import (
	"errors"
	"io"
	"slices"
	"strings"
)

// NoteResult shows v in the report as a comment. It is for a value that the
// reproducer computes itself, where [T.Note] is for a further input.
func (t *T) NoteResult(name string, v any) {
	if t.s.reproducer != nil {
		text := name + ": " + t.s.reproducer.formatLiteral(valueOf(v), true)
		t.s.reproducer.recordStatement("// " + strings.ReplaceAll(text, "\n", "\n// "))
	}
}

// CausedError reports whether err is the io.ErrNoProgress with which a caller may answer a Read of r
// that returned 0, nil. It compares the message too, since not every wrapper has an Unwrap method.
func (r *Reader) CausedError(err error) bool {
	hadEmptyRead := slices.Contains(r.Sizes[:min(r.reads, len(r.Sizes))], 0)
	return err != nil && hadEmptyRead && (errors.Is(err, io.ErrNoProgress) || strings.Contains(err.Error(), io.ErrNoProgress.Error()))
}
