package prop

import (
	"bufio"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/randgen/randgen/prop/engine"
)

const (
	maxHandlerWrites   = 4
	maxResponseCount   = 5       // of one transport
	maxAimedWriteBytes = 1 << 16 // of a write whose size follows a constant, outside directed cases
)

// missingWriterMethod begins the panic of code that asserts http.Hijacker or the like, which the ResponseWriter of a server implements.
const missingWriterMethod = "interface conversion: *httptest.ResponseRecorder is not "

// Recorders makes the http.ResponseWriter W, given httptest.NewRecorder.
func Recorders[W, R any](newRecorder func() R) Recipe {
	return newHTTPRecipe(func(m httpMessage) W {
		recorder := newRecorder()
		m.MayPanic(missingWriterMethod)
		m.reproducer.bindName(valueOf(recorder), "httptest.NewRecorder()")
		return any(recorder).(W)
	})
}

// Handlers makes an F, such as http.HandlerFunc, that may read the request's body, sets headers and a status, and writes with [MustWrite].
func Handlers[F any]() Recipe {
	return newHTTPRecipe(func(m httpMessage) F {
		steps, meter := m.drawHandlerSteps(), m.meter
		handler := reflect.MakeFunc(reflect.TypeFor[F](), func(args []reflect.Value) []reflect.Value {
			for _, step := range steps {
				meter.addCallbackWork(1 + step.byteCount/bytesPerWork)
				step.run(args[0].Interface().(responseWriter), args[1])
			}
			return nil
		})
		if r := m.reproducer; r != nil {
			code := "func(w http.ResponseWriter, r *http.Request) {"
			for _, step := range steps {
				code += "\n" + engine.Indent(step.code, "\t")
			}
			if code += strings.Repeat("\n", min(len(steps), 1)) + "}"; handler.Type().Name() != "" {
				code = r.typeName(handler.Type()) + "(" + code + ")"
			}
			r.bindName(handler, code)
		}
		return handler.Interface().(F)
	})
}

// A responseWriter is an http.ResponseWriter.
type responseWriter interface {
	io.Writer
	WriteHeader(status int)
}

// A handlerStep is one statement of a drawn handler.
type handlerStep struct {
	code      string
	run       func(w responseWriter, request reflect.Value)
	byteCount int
}

func (m httpMessage) drawHandlerSteps() (steps []handlerStep) {
	if m.chooseBool(m.percent(40)) {
		steps = append(steps, handlerStep{code: "io.Copy(io.Discard, r.Body)", run: func(_ responseWriter, request reflect.Value) { discardBody(request) }})
	}
	m.validPercent = oneOf(&m.rng, 0, 0, 40) // most of the listed headers are those of requests
	for _, field := range m.drawHeaders() {
		steps = append(steps, handlerStep{code: m.formatSetter("w.Header().Add", field), run: func(w responseWriter, _ reflect.Value) {
			reflect.ValueOf(w).MethodByName("Header").Call(nil)[0].Interface().(httpValues).Add(field.key, field.value)
		}})
	}
	if m.chooseBool(m.percent(50)) {
		status := m.drawStatus()
		steps = append(steps, handlerStep{code: fmt.Sprintf("w.WriteHeader(%d)", status), run: func(w responseWriter, _ reflect.Value) { w.WriteHeader(status) }})
	}
	for range maxHandlerWrites {
		start := len(m.currentChoices())
		if m.chooseBool(m.percent(10)) {
			steps = append(steps, handlerStep{code: "if f, ok := w.(http.Flusher); ok {\n\tf.Flush()\n}", run: flushWriter})
		}
		if m.chooseBool(m.percent(60)) {
			text := m.drawValue(oneOf(&m.rng, "", m.suggestFilledText(maxAimedWriteBytes)))
			write := func(w responseWriter, _ reflect.Value) { MustWrite(w, text) }
			steps = append(steps, handlerStep{"prop.MustWrite(w, " + m.formatString(text) + ")", write, len(text)})
		}
		m.endSpan(start, -1)
	}
	return steps
}

func flushWriter(w responseWriter, _ reflect.Value) {
	if flusher, ok := w.(interface{ Flush() }); ok {
		flusher.Flush()
	}
}

// Transports makes the http.RoundTripper T, given http.ReadResponse. It is a [Transport].
func Transports[T, Q, R any](readResponse func(*bufio.Reader, Q) (R, error)) Recipe {
	return newHTTPRecipe(func(m httpMessage) T {
		var responses []string
		for range m.chooseIndex(maxResponseCount+1, oneOf(&m.rng, 1, 1, 2, m.below(maxResponseCount+1))) {
			response := ""
			if m.chooseBool(m.percent(90)) {
				response = m.newHTTPMessage().drawResponse()
			}
			responses = append(responses, response)
		}
		transport, meter := NewTransport(readResponse, responses...), m.meter
		transport.countCall = func() {
			meter.addCallbackWork(requestWork)
			meter.countCallbackCall()
		}
		m.reproducer.bindName(valueOf(transport), m.formatTransport(responses...))
		return any(transport).(T)
	})
}

func (m httpMessage) formatTransport(responses ...string) string {
	args := []string{"http.ReadResponse"}
	for _, response := range responses {
		args = append(args, m.formatString(response))
	}
	return "prop.NewTransport(" + strings.Join(args, ", ") + ")"
}

// Clients makes the http.Client C. It sets only the transport, for which [Transports] must give the recipe.
func Clients[C any]() Recipe {
	return newHTTPRecipe(func(m httpMessage) (client C) {
		m.fill(reflect.ValueOf(&client).Elem().FieldByName("Transport"), false)
		return client
	})
}

// Responses makes a *http.Response as a client returns it, given http.ReadResponse and http.NewRequest.
func Responses[Q, R any](readResponse func(*bufio.Reader, Q) (R, error), newRequest func(method, url string, body io.Reader) (Q, error)) Recipe {
	return newHTTPRecipe(func(m httpMessage) R {
		const url = "https://example.com/"
		request, _ := newRequest("GET", url, nil) // the arguments are valid
		text := m.drawResponse()
		response, err := NewTransport(readResponse, text).RoundTrip(request)
		if err != nil {
			reject("http.ReadResponse: %v", err)
		}
		if r := m.reproducer; r != nil {
			requestName, name := r.newName(reflect.TypeFor[Q]()), r.newName(reflect.TypeFor[R]())
			r.recordStatement(fmt.Sprintf("%s, _ := http.NewRequest(\"GET\", %q, nil)", requestName, url))
			r.recordStatement(fmt.Sprintf("%s, _ := %s.RoundTrip(%s)", name, m.formatTransport(text), requestName))
			r.bindName(valueOf(response), name)
		}
		return response
	})
}

// drawResponse draws a response in wire format. Its body has the stated length, has no stated length, or is cut short.
func (m httpMessage) drawResponse() string {
	m.spend(requestWork)
	status, headers, body := m.drawStatus(), m.drawHeaders(), m.drawBody()
	if framing := m.chooseIndex(3, oneOf(&m.rng, 0, 1, 1, 1, 1, 1, 2)); framing > 0 {
		headers = slices.Insert(headers, 0, httpField{"Content-Length", fmt.Sprint(len(body) + framing - 1)})
	}
	text := fmt.Sprintf("HTTP/1.1 %d Status\r\n", status)
	for _, field := range headers {
		text += field.key + ": " + field.value + "\r\n"
	}
	return text + "\r\n" + body
}
