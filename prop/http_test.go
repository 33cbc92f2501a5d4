package prop_test

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/randgen/randgen/prop"
)

func drawServerRequest(s *prop.Source) *http.Request {
	s.HTTP("path", "PUT /parts/{id}", "/static/")
	s.HTTP("header X-Mode", "fast", 7)
	s.HTTP("query limit", 100)
	s.HTTP("cookie session")
	s.HTTP("form name")
	s.HTTP("body", `{"a":1}`)
	return prop.Draw[*http.Request](s, prop.Requests(httptest.NewRequest))
}

func TestDrawnRequestsSurviveTheWireFormat(t *testing.T) {
	prop.Check(t, drawServerRequest, func(t *prop.T, sent *http.Request) {
		t.True(sent.Body != nil && sent.RemoteAddr != "" && strings.HasPrefix(sent.URL.Path, "/"), "the request has the fields that a server sets")
		sent.Body, sent.ContentLength = nil, 0
		var wire bytes.Buffer
		t.NoError(sent.Write(&wire))
		received, err := http.ReadRequest(bufio.NewReader(&wire))
		t.NoError(err)
		t.Equal(received.URL, sent.URL)
		for key, values := range sent.Header {
			t.Equal(received.Header[key], values)
		}
	})
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestMustWritePanicsOnlyOnABrokenContract(t *testing.T) {
	for name, test := range map[string]struct {
		write        writerFunc
		expectsPanic bool
	}{
		"complete":            {func(p []byte) (int, error) { return len(p), nil }, false},
		"short with error":    {func([]byte) (int, error) { return 1, io.ErrShortWrite }, false},
		"short without error": {func([]byte) (int, error) { return 1, nil }, true},
		"negative":            {func([]byte) (int, error) { return -1, io.ErrShortWrite }, true},
		"excessive":           {func(p []byte) (int, error) { return len(p) + 1, nil }, true},
		"modifying":           {func(p []byte) (int, error) { clear(p); return len(p), nil }, true},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if value := recover(); (value != nil) != test.expectsPanic {
					t.Errorf("panic = %v, expected a panic: %t", value, test.expectsPanic)
				}
			}()
			prop.MustWrite(test.write, "abc")
		})
	}
}

func TestTransportFailsAfterItsLastResponse(t *testing.T) {
	client := &http.Client{Transport: prop.NewTransport(http.ReadResponse, "HTTP/1.1 404 Status\r\n\r\n")}
	if response, err := client.Get("https://example.test/"); err != nil || response.StatusCode != http.StatusNotFound {
		t.Errorf("first Get = %v, %v, expected status 404", response, err)
	}
	if _, err := client.Get("https://example.test/"); err == nil {
		t.Error("second Get succeeded, expected an error")
	}
}
