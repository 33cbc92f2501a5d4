package prop

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"
)

const (
	requestWork = 4 // of parsing and serving one request
	// maxUploadBytes bounds each part of a multipart body, so that net/http writes no temporary file for it.
	maxUploadBytes       = 1 << 14
	maxConnectionSeconds = 120 // after which the client of a handler that waits for it disconnects
)

var (
	httpMethods     = []string{"GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS"}
	remoteAddresses = []string{"192.0.2.1:1234", "192.0.2.2:1234", "127.0.0.1:1234", "10.0.0.1:1234", "[2001:db8::1]:1234"}
)

// An httpRequest is a *http.Request.
type httpRequest[R any] interface {
	SetBasicAuth(user, password string)
	SetPathValue(name, value string)
	WithContext(context.Context) R
}

// Requests makes a *http.Request as a server delivers it, given httptest.NewRequest. See [Source.HTTP].
func Requests[R httpRequest[R]](newRequest func(method, target string, body io.Reader) R) Recipe {
	return newHTTPRecipe(func(m httpMessage) R {
		m.MayPanic(missingWriterMethod)
		return drawRequest(m, newRequest, true)
	})
}

// ClientRequests makes a *http.Request as a client sends it, given http.NewRequest. Its body may be nil.
func ClientRequests[R httpRequest[R]](newRequest func(method, url string, body io.Reader) (R, error)) Recipe {
	return newHTTPRecipe(func(m httpMessage) R {
		return drawRequest(m, func(method, url string, body io.Reader) R {
			request, err := newRequest(method, url, body)
			if err != nil {
				reject("http.NewRequest: %v", err)
			}
			return request
		}, false)
	})
}

func drawRequest[R httpRequest[R]](m httpMessage, newRequest func(method, target string, body io.Reader) R, isIncoming bool) R {
	m.spend(requestWork)
	if m.unrecorded && m.random { // such a sequence is too large to shrink
		reject("requests are not drawn in a random repetition")
	}
	m.route = m.drawRoute()
	routeMethod, path := m.suggestPath(m.route)
	method := m.drawMethod(routeMethod)
	target := "/" + escapeURL(strings.TrimPrefix(m.drawValue(path), "/"))
	if m.counting && strings.HasSuffix(m.route, "}") { // so that a sequence can create many resources
		target += fmt.Sprint(m.step)
	}
	query, headers := m.drawFields("query"), m.drawHeaders()
	text, contentType := "", ""
	if form := m.drawFields("form"); method != "POST" && method != "PUT" && method != "PATCH" {
		query = append(query, form...)
	} else {
		text, contentType = m.encodeForm(form)
	}
	if contentType != "" {
		headers = slices.Insert(headers, 0, httpField{"Content-Type", contentType})
	} else {
		text = m.drawBody()
	}
	if cookies := m.drawFields("cookie"); cookies != nil {
		headers = append(headers, httpField{"Cookie", joinFields(cookies, "; ")})
	}
	if query != nil {
		target += "?" + joinFields(query, "&")
	}
	if !isIncoming || m.findHTTPPart("tls", "") != nil && m.chooseBool(m.percent(40)) {
		target = "https://example.com" + target
	}
	body, bodyCode := m.drawBodyReader(text)
	request := newRequest(method, target, body)

	var statements []string // of the reproducer, without the variable
	ctx, contextCode := context.Background(), "context.Background()"
	if m.findHTTPPart("cancel", "") != nil && m.chooseBool(m.percent(95)) {
		delay := oneOf(&m.rng, 5, 5, 5, 5, 0, 120)
		delay = m.chooseIndex(maxConnectionSeconds+1, delay)
		ctx, contextCode = CancelAfter(time.Duration(delay)*time.Second), fmt.Sprintf("prop.CancelAfter(%d * time.Second)", delay)
	}
	if ctx, contextCode = m.drawContextValues(ctx, contextCode); ctx != context.Background() {
		request = request.WithContext(ctx)
		statements = append(statements, "WithContext("+contextCode+")")
	}
	fields := reflect.ValueOf(request).Elem()
	for _, field := range headers {
		fields.FieldByName("Header").Interface().(httpValues).Add(field.key, field.value)
		statements = append(statements, m.formatSetter("Header.Add", field))
	}
	if user := m.findHTTPPart("user", ""); user != nil && m.drawCount(user, m.validPercent-15) > 0 {
		credentials := httpField{m.drawValue(m.suggestValue(user)), m.drawValue(m.suggestValue(m.findHTTPPart("password", "")))}
		request.SetBasicAuth(credentials.key, credentials.value)
		statements = append(statements, m.formatSetter("SetBasicAuth", credentials))
	}
	if isIncoming {
		for _, field := range m.drawWildcards() {
			request.SetPathValue(field.key, field.value)
			statements = append(statements, m.formatSetter("SetPathValue", field))
		}
		for _, field := range m.drawAddresses() {
			fields.FieldByName(field.key).SetString(field.value)
			statements = append(statements, field.key+" = "+m.formatString(field.value))
		}
	}
	m.recordRequest(valueOf(request), "NewRequest("+m.formatString(method)+", "+m.formatString(target)+", "+bodyCode+")", statements, isIncoming)
	return request
}

func (m httpMessage) formatSetter(method string, field httpField) string {
	return method + "(" + m.formatString(field.key) + ", " + m.formatString(field.value) + ")"
}

// recordRequest adds to the reproducer the call that makes request, and the statements that complete it.
func (m httpMessage) recordRequest(request reflect.Value, call string, statements []string, isIncoming bool) {
	r := m.reproducer
	if r == nil {
		return
	}
	if isIncoming && statements == nil {
		r.bindName(request, "httptest."+call)
		return
	}
	name := r.newName(request.Type())
	if isIncoming {
		r.recordStatement(name + " := httptest." + call)
	} else {
		r.recordStatement(name + ", _ := http." + call)
	}
	for _, statement := range statements {
		if strings.HasPrefix(statement, "WithContext") {
			r.recordStatement(name + " = " + name + "." + statement)
		} else {
			r.recordStatement(name + "." + statement)
		}
	}
	r.bindName(request, name)
}

// drawRoute draws one of the listed paths, or "".
func (m httpMessage) drawRoute() string {
	p := m.findHTTPPart("path", "")
	if p == nil || len(p.values) == 0 {
		return ""
	}
	suggested := m.below(len(p.values))
	for _, other := range m.httpParts {
		if route := cmp.Or(other.route, m.getAimedValue(p)); m.isAimedAt(other) && m.percent(80) && slices.Contains(p.values, any(route)) {
			suggested = slices.Index(p.values, any(route))
		}
	}
	return fmt.Sprint(p.values[m.chooseIndex(len(p.values), suggested)])
}

// suggestPath suggests a path that mostly matches route or continues it, and the method of route if it has one.
func (m httpMessage) suggestPath(route string) (method, path string) {
	if path = route; route == "" && m.percent(70) {
		return "", "/"
	} else if route == "" || m.percent((100-m.validPercent)/4) {
		return "", ""
	}
	if before, after, hasMethod := strings.Cut(path, " /"); hasMethod {
		method, path = before, after
	}
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	for i, segment := range segments {
		if segment == "{$}" {
			segments[i] = ""
		} else if strings.IndexAny(segment, "{:*") == 0 {
			name, _, _ := strings.Cut(strings.Trim(segment, "{}:*."), ":")
			segments[i] = cmp.Or(m.suggestValue(m.findHTTPPart("wildcard", name)), m.suggestSegment())
		}
	}
	// Code that routes by itself compares single segments, and a router may be mounted below a prefix.
	path = "/" + strings.Join(segments, "/")
	if strings.HasSuffix(path, "/") && m.percent(60) || m.percent(40) && (method == "" || !m.percent(m.validPercent)) {
		restMethod, rest := "", "/"+m.suggestSegment()
		if m.percent(50) {
			restMethod, rest = m.suggestPath(fmt.Sprint(oneOf(&m.rng, m.findHTTPPart("path", "").values...)))
		}
		method, path = cmp.Or(restMethod, method), strings.TrimSuffix(path, "/")+rest
	}
	return method, path
}

// drawMethod mostly draws routeMethod, or else a method that the code compares.
func (m httpMessage) drawMethod(routeMethod string) string {
	methods, suggested := slices.Clip(httpMethods), routeMethod
	if p := m.findHTTPPart("method", ""); p != nil && len(p.values) > 0 {
		for _, value := range p.values {
			methods = append(methods, fmt.Sprint(value))
		}
		suggested = cmp.Or(m.getAimedValue(p), routeMethod, fmt.Sprint(oneOf(&m.rng, p.values...)))
	}
	if suggested == "" || m.percent(100-m.validPercent) {
		suggested = oneOf(&m.rng, "GET", "POST", oneOf(&m.rng, methods...))
	}
	return methods[m.chooseIndex(len(methods), slices.Index(methods, suggested))]
}

// encodeForm returns the body for form and for the files that the code reads. contentType is "" if there is neither.
func (m httpMessage) encodeForm(form []httpField) (body, contentType string) {
	files := m.drawFields("file")
	if files == nil && form == nil {
		return "", ""
	} else if files == nil {
		return joinFields(form, "&"), "application/x-www-form-urlencoded"
	}
	for i, field := range append(files, form...) {
		body += fmt.Sprintf("--boundary\r\nContent-Disposition: form-data; name=%q", field.key)
		if i < len(files) {
			body += fmt.Sprintf("; filename=%q", m.drawValue(oneOf(&m.rng, "a.txt", "a.png", "a", "")))
		}
		body += "\r\n\r\n" + field.value[:min(len(field.value), maxUploadBytes)] + "\r\n"
	}
	return body + "--boundary--\r\n", "multipart/form-data; boundary=boundary"
}

// drawBodyReader returns a reader of text, and its code. Some have no known length and may fail, as a chunked upload does.
func (m httpMessage) drawBodyReader(text string) (body io.Reader, code string) {
	if text == "" {
		return nil, "nil"
	} else if !m.chooseBool(m.percent(15)) {
		return strings.NewReader(text), "strings.NewReader(" + m.formatString(text) + ")"
	}
	reader := NewReader(m.Source, []byte(text))
	if m.chooseBool(m.percent(40)) {
		reader.Err = errRead
	}
	if m.reproducer != nil {
		code = m.reproducer.formatLiteral(valueOf(reader), false)
	}
	return reader, code
}

// drawWildcards draws the path values of a handler that no ServeMux precedes. As from a ServeMux, none is missing or empty.
func (m httpMessage) drawWildcards() (fields []httpField) {
	routes := m.findHTTPPart("path", "")
	for _, p := range m.httpParts {
		isRouted := func(route any) bool { return strings.Contains(fmt.Sprint(route), "{"+p.key) }
		if p.kind == "wildcard" && (routes == nil || !slices.ContainsFunc(routes.values, isRouted)) {
			fields = append(fields, httpField{p.key, cmp.Or(m.drawValue(m.suggestValue(p)), "a")})
		}
	}
	return fields
}

// drawAddresses draws the fields Host and RemoteAddr, if the code reads them.
func (m httpMessage) drawAddresses() (fields []httpField) {
	if p := m.findHTTPPart("host", ""); p != nil && m.drawCount(p, 50) > 0 {
		isValid := func(b byte) bool { return b < 0x80 && isWordByte(b) || strings.IndexByte("-.:[]", b) >= 0 }
		fields = append(fields, httpField{"Host", keepBytes(m.drawValue(m.suggestValue(p)), isValid)})
	}
	if p := m.findHTTPPart("remote", ""); p != nil && m.drawCount(p, 50) > 0 {
		fields = append(fields, httpField{"RemoteAddr", OneOf(m.Source, remoteAddresses...)})
	}
	return fields
}
