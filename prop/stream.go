package prop

import (
	"bufio"
	"errors"
	"io"
	"unicode/utf8"
)

var (
	errRead  = errors.New("read failed")
	errWrite = errors.New("write failed")
	errFull  = errors.New("too much output")
)

// A streamHook notifies an observer of a call on a stream. A negative size means none.
type streamHook func(stream any, method string, size int)

func (h streamHook) notify(stream any, method string, size int) {
	if h != nil {
		h(stream, method, size)
	}
}

func (s *Source) streamHook() streamHook {
	if s.observer == nil {
		return nil
	}
	return s.observer.Stream
}

// A Reader reads from memory in the awkward ways that io.Reader allows.
type Reader struct {
	Data  []byte
	Sizes []int // the most that each Read returns; the last one repeats
	Eager bool  // the last data comes together with the error
	Err   error // at the end, in place of io.EOF

	at, reads, lastRune int
	hasFailed           bool
	serve               func(work int) // nil unless drawn
	hook                streamHook
}

// NewReader returns a reader of data with odd read sizes, and no error but io.EOF.
func NewReader(s *Source, data []byte) *Reader {
	r := &Reader{Data: data, Eager: s.chooseBool(s.percent(30)), serve: s.meter.addCallbackWork, hook: s.streamHook()}
	for range s.chooseIndex(6, oneOf(&s.rng, 0, 1, s.below(6))) {
		r.Sizes = append(r.Sizes, s.chooseIndex(1<<16, oneOf(&s.rng, 0, 1, 1, s.below(8), s.below(600))))
	}
	return r
}

func (s *Source) drawReader() *Reader {
	r := NewReader(s, s.drawText(ofBytes))
	if s.chooseBool(s.percent(12)) {
		r.Err = errRead
	}
	if s.observer != nil {
		s.prependEmptyReads(r)
	}
	return r
}

// getReader is promoted to a [Conn].
func (r *Reader) getReader() *Reader { return r }

func (r *Reader) rest() []byte { return r.Data[min(r.at, len(r.Data)):] }

func (r *Reader) end() error {
	if r.Err != nil {
		return r.Err
	}
	return io.EOF
}

// refuseRead returns the error for a read that gets no data.
func (r *Reader) refuseRead() error {
	r.hasFailed = r.Err != nil
	return r.end()
}

// HasFailed reports whether a read has returned Err and no data.
func (r *Reader) HasFailed() bool { return r.hasFailed }

// Read implements io.Reader. A last size of zero gives one empty read, and then full ones.
func (r *Reader) Read(p []byte) (int, error) {
	r.hook.notify(r, "Read", len(p))
	if r.serve != nil {
		r.serve(1)
	}
	r.lastRune = 0
	if len(r.rest()) == 0 {
		return 0, r.refuseRead()
	}
	if n := len(r.Sizes); r.reads < n || n > 0 && r.Sizes[n-1] > 0 {
		p = p[:min(len(p), r.Sizes[min(r.reads, n-1)])]
	}
	r.reads++
	n := copy(p, r.rest())
	r.at += n
	if r.Eager && len(r.rest()) == 0 {
		return n, r.end()
	}
	return n, nil
}

// ReadByte implements io.ByteReader.
func (r *Reader) ReadByte() (byte, error) {
	r.hook.notify(r, "ReadByte", -1)
	r.lastRune = 0
	if len(r.rest()) == 0 {
		return 0, r.refuseRead()
	}
	r.at++
	return r.Data[r.at-1], nil
}

// UnreadByte implements io.ByteScanner.
func (r *Reader) UnreadByte() error {
	r.hook.notify(r, "UnreadByte", -1)
	if r.at == 0 {
		return bufio.ErrInvalidUnreadByte
	}
	r.at, r.lastRune = r.at-1, 0
	return nil
}

// ReadRune implements io.RuneReader.
func (r *Reader) ReadRune() (rune, int, error) {
	r.hook.notify(r, "ReadRune", -1)
	c, size := utf8.DecodeRune(r.rest())
	r.at, r.lastRune = r.at+size, size
	if size == 0 {
		return 0, 0, r.refuseRead()
	}
	return c, size, nil
}

// UnreadRune implements io.RuneScanner.
func (r *Reader) UnreadRune() error {
	r.hook.notify(r, "UnreadRune", -1)
	if r.lastRune == 0 {
		return bufio.ErrInvalidUnreadRune
	}
	r.at, r.lastRune = r.at-r.lastRune, 0
	return nil
}

// ReadAt implements io.ReaderAt.
func (r *Reader) ReadAt(p []byte, offset int64) (int, error) {
	r.hook.notify(r, "ReadAt", len(p))
	if offset < 0 {
		return 0, errRead
	}
	n := copy(p, r.Data[min(offset, int64(len(r.Data))):])
	if n < len(p) {
		return n, r.end()
	}
	return n, nil
}

// Seek implements io.Seeker.
func (r *Reader) Seek(offset int64, whence int) (int64, error) {
	r.hook.notify(r, "Seek", -1)
	switch whence {
	case io.SeekCurrent:
		offset += int64(r.at)
	case io.SeekEnd:
		offset += int64(len(r.Data))
	}
	if offset < 0 || int64(int(offset)) != offset {
		return 0, errRead
	}
	r.at, r.lastRune = int(offset), 0
	return offset, nil
}

// Close does nothing.
func (r *Reader) Close() error {
	r.hook.notify(r, "Close", -1)
	return nil
}

// A Writer writes to memory. The zero Writer fails only beyond 64 MiB.
type Writer struct {
	Err  error // if not nil, the result of writing more than Room bytes
	Room int

	data      []byte
	hasFailed bool
	serve     func(bytes int) (keep bool, err error) // nil unless drawn
	hook      streamHook
}

func (s *Source) drawWriter() *Writer {
	if s.chooseBool(s.percent(35)) {
		room := s.suggestListLength()
		if len(s.numbers) > 0 && s.percent(60) { // such as the size of a block
			n, _ := oneOf(&s.rng, s.numbers...).asCount(maxBytes)
			room = max(n+oneOf(&s.rng, 0, 0, 0, 1, -1), 0)
		}
		return &Writer{Err: errWrite, Room: s.chooseIndex(maxBytes, room), serve: s.serveWrite, hook: s.streamHook()}
	}
	return &Writer{serve: s.serveWrite, hook: s.streamHook()}
}

// serveWrite accounts for a write. A case that exceeds maxTotalOutput is too large
// if it has a large input, and then they fail. Otherwise the cause may be an
// endless loop, which an error would hide, so they only stop keeping it.
func (s *Source) serveWrite(bytes int) (keep bool, err error) {
	s.addCallbackWork(1 + bytes/bytesPerWork)
	if s.written.Add(int64(max(bytes, 16))) <= maxTotalOutput {
		return true, nil
	}
	if s.hasLargeChoice.Load() {
		return false, errFull
	}
	return false, nil
}

const maxOutput = 1 << 26 // in one Writer

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (n int, err error) {
	w.hook.notify(w, "Write", len(p))
	if room := max(w.Room-len(w.data), 0); w.Err != nil && len(p) > room {
		p, err = p[:room], w.Err
		w.hasFailed = true
	}
	keep, full := true, error(nil)
	if w.serve != nil {
		keep, full = w.serve(len(p))
	} else if len(w.data)+len(p) > maxOutput {
		full = errFull
	}
	if full != nil {
		return 0, full
	}
	if keep {
		w.data = append(w.data, p...)
	}
	return len(p), err
}

// WriteByte implements io.ByteWriter.
func (w *Writer) WriteByte(b byte) error {
	_, err := w.Write([]byte{b})
	return err
}

// WriteString implements io.StringWriter.
func (w *Writer) WriteString(text string) (int, error) { return w.Write([]byte(text)) }

// Close does nothing.
func (w *Writer) Close() error {
	w.hook.notify(w, "Close", -1)
	return nil
}

// HasFailed reports whether a write has returned Err.
func (w *Writer) HasFailed() bool { return w.hasFailed }

// Bytes returns what has been written.
func (w *Writer) Bytes() []byte { return w.data }
