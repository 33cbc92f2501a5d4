package prop

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync/atomic"
	"time"
)

// Saved tests get a copy of this file's declarations, so it uses no other file of the package.

// MustWrite writes text to w, and panics if w breaks the contract of io.Writer. It ignores an error.
func MustWrite(w io.Writer, text string) {
	data := []byte(text)
	if n, err := w.Write(data); n < 0 || n > len(data) || n < len(data) && err == nil {
		panic(fmt.Sprintf("Write of %T returned n=%d, err=%v for len(p)=%d; io.Writer requires 0 <= n <= len(p), and an error if n < len(p)", w, n, err, len(data)))
	}
	if string(data) != text {
		panic(fmt.Sprintf("Write of %T modified p, which io.Writer forbids", w))
	}
}

// CancelAfter returns the context of a request whose client disconnects after delay.
func CancelAfter(delay time.Duration) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	if time.AfterFunc(delay, cancel); delay == 0 {
		cancel()
	}
	return ctx
}

// A Transport is an http.RoundTripper in memory. Q is *http.Request, and R is *http.Response.
type Transport[Q, R any] struct {
	readResponse func(*bufio.Reader, Q) (R, error)
	responses    []string
	requestCount atomic.Int64
	countCall    func() // nil unless drawn
}

// NewTransport returns a transport that parses one of responses for each request, given http.ReadResponse.
// An empty response gives an error, as a lost connection does, and so does each request after the last response.
func NewTransport[Q, R any](readResponse func(*bufio.Reader, Q) (R, error), responses ...string) *Transport[Q, R] {
	return &Transport[Q, R]{readResponse: readResponse, responses: responses}
}

// RoundTrip implements http.RoundTripper.
func (t *Transport[Q, R]) RoundTrip(request Q) (R, error) {
	if t.countCall != nil {
		t.countCall()
	}
	if body := discardBody(reflect.ValueOf(request)); body != nil {
		body.Close()
	}
	text := ""
	if index := t.requestCount.Add(1) - 1; index < int64(len(t.responses)) {
		text = t.responses[index]
	}
	return t.readResponse(bufio.NewReader(strings.NewReader(text)), request)
}

// discardBody reads the body of a *http.Request until it ends or fails, and returns it. That of a client's request may be nil.
func discardBody(request reflect.Value) io.Closer {
	body, ok := request.Elem().FieldByName("Body").Interface().(io.ReadCloser)
	if ok {
		io.Copy(io.Discard, body)
	}
	return body
}
