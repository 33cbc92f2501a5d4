package prop

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Every test binary links this package, so it does not import net/http. The recipes
// for that package take its constructors, and reach its types by reflection.

// maxValueBytes bounds the header or parameter whose length follows a hint, outside directed cases.
const maxValueBytes = 1 << 12

// An httpPart is a part of an HTTP message, with the values that the code under test compares it with.
type httpPart struct {
	name, kind, key string
	route           string // the only one whose handler reads the part, or ""
	values          []any
	previous        string // its value in the last message
	aimed           string // the value of a case that is directed at this part
}

// httpState is what a case knows about HTTP messages.
type httpState struct {
	httpParts     []*httpPart
	contextValues []contextValue
	argumentTexts []string // those drawn before the first message, such as the credential that a constructor was given
	hasMessage    bool
}

// An httpField is one drawn value of a part.
type httpField struct{ key, value string }

// HTTP declares a part of the HTTP messages that the code reads, with the strings and numbers that it expects there. The part is
// "method", "path", "host", "remote", "tls", "user", "password", "cancel", "body" or "status", or else one of "header", "query",
// "form", "file", "cookie" and "wildcard" with a space and a key. A path may be a pattern such as "PUT /parts/{id}",
// and "body in PUT /parts/{id}" is a part of only the requests for that pattern. HTTP comes before Fill.
func (s *Source) HTTP(part string, values ...any) {
	index := slices.IndexFunc(s.httpParts, func(p *httpPart) bool { return p.name == part })
	if index < 0 {
		name, route, _ := strings.Cut(part, " in ")
		kind, key, _ := strings.Cut(name, " ")
		index, s.httpParts = len(s.httpParts), append(s.httpParts, &httpPart{name: part, kind: kind, key: key, route: route})
	}
	p := s.httpParts[index]
	for _, value := range values {
		if !slices.Contains(p.values, value) {
			p.values = append(p.values, value)
		}
	}
	if len(values) > 0 && s.reachAim(aim{kind: aimStated, condition: part}) {
		value := values[s.nextDigit(len(values))]
		if n, isInteger := value.(int); isInteger {
			value = n + s.nextOffset()
		}
		p.aimed = fmt.Sprint(value)
	}
}

// An httpMessage draws the parts of one message.
type httpMessage struct {
	*Source
	// validPercent is the share of parts that are present, and of those that have a listed value.
	// It is mostly high, since a handler returns at the first part that it rejects.
	validPercent int
	route        string // of a request, once it is drawn
}

func (s *Source) newHTTPMessage() httpMessage {
	if !s.hasMessage {
		s.hasMessage, s.argumentTexts = true, slices.Clone(s.texts)
	}
	m := httpMessage{Source: s, validPercent: oneOf(&s.rng, 40, 75, 90, 100)}
	if slices.ContainsFunc(s.httpParts, s.isAimedAt) && s.percent(75) {
		m.validPercent = 100
	}
	return m
}

// getAimedValue returns the value of p at which the case is directed, or "". Unrecorded choices must not depend on that.
func (s *Source) getAimedValue(p *httpPart) string {
	if s.enumerator == nil {
		return ""
	}
	return p.aimed
}

// isAimedAt reports whether the case is directed at a value of p, or at its samples.
func (s *Source) isAimedAt(p *httpPart) bool {
	return s.getAimedValue(p) != "" || s.enumerator != nil && s.enumerator.aim.kind == aimText && s.enumerator.aim.condition == p.getCorpusName()
}

func (p *httpPart) getCorpusName() string { return "HTTP(" + p.name + ")" }

// hasPart reports whether p has the given kind, and belongs to the route of the message.
func (m httpMessage) hasPart(p *httpPart, kind string) bool {
	return p.kind == kind && (p.route == "" || m.route == "" || p.route == m.route)
}

// findHTTPPart returns the part of the message with a kind and a key, or nil. One of its own route comes first.
func (m httpMessage) findHTTPPart(kind, key string) (found *httpPart) {
	for _, p := range m.httpParts {
		if m.hasPart(p, kind) && p.key == key && (found == nil || p.route == m.route) {
			found = p
		}
	}
	return found
}

// suggestValue suggests a value of p, which may be nil. It returns "" to leave the value to drawText.
func (m httpMessage) suggestValue(p *httpPart) string {
	switch {
	case p == nil || !m.isFresh():
		return ""
	case m.getAimedValue(p) != "":
		return p.aimed
	case p.previous != "" && m.percent(80):
		return p.previous
	case len(p.values) == 0 || !m.percent(m.validPercent) && m.percent(40):
		return m.suggestArgumentOr(oneOf(&m.rng, "", m.suggestSegment(), m.suggestFilledText(maxValueBytes)))
	}
	value := oneOf(&m.rng, p.values...)
	if n, isInteger := value.(int); isInteger {
		value = n + oneOf(&m.rng, 0, 0, 1, -1, m.below(10))
	}
	text := fmt.Sprint(value)
	switch isPrefix := text != "" && strings.Contains(" =/:", text[len(text)-1:]); {
	case isPrefix && m.percent(90):
		text += m.suggestArgumentOr(oneOf(&m.rng, m.suggestSegment(), fmt.Sprint(oneOf(&m.rng, p.values...))))
	case m.percent(m.validPercent - 10):
	default:
		text = m.mutateText(text, &corpus{seeds: []string{fmt.Sprint(oneOf(&m.rng, p.values...))}})
	}
	return text
}

// suggestNumber suggests a decimal number: a small one, or one near a hint.
func (m httpMessage) suggestNumber() string {
	if len(m.numbers) > 0 && m.percent(50) {
		return oneOf(&m.rng, m.formatHints()...)
	}
	return oneOf(&m.rng, "0", "1", "1", "2", oneOf(&m.rng, smallNumbers...), oneOf(&m.rng, extremeNumbers...))
}

// suggestArgumentOr suggests an argument of the case as often as a valid value, if there is one, and otherwise text.
func (m httpMessage) suggestArgumentOr(text string) string {
	if len(m.argumentTexts) > 0 && m.percent(m.validPercent-20) {
		return oneOf(&m.rng, m.argumentTexts...)
	}
	return text
}

// suggestSegment suggests a number, a word or an earlier text.
func (m httpMessage) suggestSegment() string {
	if len(m.texts) > 0 && m.percent(25) {
		return cmp.Or(recall(&m.rng, m.texts), "a")
	}
	return oneOf(&m.rng, m.suggestNumber(), m.suggestNumber(), m.suggestKeyword(), "a")
}

// suggestFilledText suggests a text whose length is at or around a hint of at most maxLength, or "".
// In a case that is directed at a hint, drawText does that.
func (m httpMessage) suggestFilledText(maxLength int) string {
	if len(m.numbers) == 0 || m.enumerator != nil && m.enumerator.pending != nil {
		return ""
	}
	length, ok := oneOf(&m.rng, m.numbers...).asCount(maxLength)
	if !ok {
		return ""
	}
	return strings.Repeat("a", max(oneOf(&m.rng, length, length+1, length-1, length/2), 0))
}

// drawValue draws a text, which is suggested unless that is "". It stays the same in a counting repetition, since a suffix would make it invalid.
func (m httpMessage) drawValue(suggested string) string {
	counting := m.counting
	defer func() { m.counting = counting }()
	m.counting = false
	if suggested != "" && m.isFresh() {
		m.queued = ofString.encodeText(splitRepetitions([]byte(suggested)))
	}
	return string(m.drawText(ofString))
}

// drawCount draws how often the message has p: mostly once.
func (m httpMessage) drawCount(p *httpPart, presentPercent int) int {
	suggested := 0
	if m.getAimedValue(p) != "" || m.percent(presentPercent) {
		suggested = 1 + m.below(20)/19
	}
	return m.chooseIndex(3, suggested)
}

// drawFields draws the values of all parts of one kind.
func (m httpMessage) drawFields(kind string) (fields []httpField) {
	for _, p := range m.httpParts {
		if !m.hasPart(p, kind) {
			continue
		}
		start := len(m.currentChoices())
		for range m.drawCount(p, m.validPercent-5) {
			fields = append(fields, httpField{p.key, m.drawValue(m.suggestValue(p))})
			if kind == "header" || kind == "cookie" { // a client sends its credentials with each request
				p.previous = fields[len(fields)-1].value
			}
		}
		m.endSpan(start, -1)
	}
	// The code may range over all keys, or take one from its configuration.
	if (kind == "header" || kind == "query") && m.chooseBool(m.percent(15)) {
		fields = append(fields, httpField{m.drawValue(""), m.drawValue("")})
	}
	return fields
}

// drawHeaders draws headers as net/http accepts them. It leaves out those that net/http derives from the rest of the message.
func (m httpMessage) drawHeaders() (headers []httpField) {
	for _, field := range m.drawFields("header") {
		key := keepBytes(field.key, func(b byte) bool { return b == '-' || b == '_' || b < 0x80 && isWordByte(b) })
		value := keepBytes(field.value, func(b byte) bool { return b >= ' ' && b != 0x7f })
		if !slices.Contains([]string{"", "host", "content-length", "transfer-encoding", "trailer"}, strings.ToLower(key)) {
			headers = append(headers, httpField{key, strings.Trim(value, " ")})
		}
	}
	return headers
}

// drawBody draws a body, which is mostly empty unless the code reads it.
func (m httpMessage) drawBody() string {
	p := m.findHTTPPart("body", "")
	if !m.chooseBool(p != nil && m.percent(95) || m.percent(5)) {
		return ""
	}
	body := m.drawValue(m.suggestValue(p))
	if p != nil && len(p.values) > 0 {
		var samples []string
		for _, value := range p.values {
			samples = append(samples, fmt.Sprint(value))
		}
		m.Sample(&body, p.getCorpusName(), samples...)
	}
	return body
}

// drawStatus draws the status code of a final response.
func (m httpMessage) drawStatus() int {
	const lowest, count = 200, 400
	status := oneOf(&m.rng, 200, 200, 200, 200, 201, 204, 301, 304, 400, 401, 404, 429, 500, 503)
	if p := m.findHTTPPart("status", ""); p != nil && (m.getAimedValue(p) != "" || m.percent(50)) {
		fmt.Sscan(m.suggestValue(p), &status) // any other text leaves status as it is
	}
	return lowest + m.chooseIndex(count, status-lowest)
}

func keepBytes(text string, keep func(byte) bool) string {
	return string(slices.DeleteFunc([]byte(text), func(b byte) bool { return !keep(b) }))
}

// escapeURL percent-encodes text for a path, a query or a cookie.
func escapeURL(text string) string {
	const hexDigits = "0123456789ABCDEF"
	var escaped []byte
	for _, b := range []byte(text) {
		if b < 0x80 && isWordByte(b) || strings.IndexByte("-._~/:,@", b) >= 0 {
			escaped = append(escaped, b)
		} else {
			escaped = append(escaped, '%', hexDigits[b>>4], hexDigits[b&15])
		}
	}
	return string(escaped)
}

func joinFields(fields []httpField, separator string) string {
	var pairs []string
	for _, field := range fields {
		pairs = append(pairs, escapeURL(field.key)+"="+escapeURL(field.value))
	}
	return strings.Join(pairs, separator)
}

// An httpValues is an http.Header or a url.Values.
type httpValues interface{ Add(key, value string) }

// Headers makes an http.Header with canonical keys and valid values.
func Headers[H httpValues]() Recipe { return newValuesRecipe[H](httpMessage.drawHeaders) }

// Queries makes a url.Values, in which every key has a value.
func Queries[V httpValues]() Recipe {
	return newValuesRecipe[V](func(m httpMessage) []httpField { return append(m.drawFields("query"), m.drawFields("form")...) })
}

func newValuesRecipe[V httpValues](draw func(httpMessage) []httpField) Recipe {
	return newHTTPRecipe(func(m httpMessage) V {
		values := reflect.MakeMap(reflect.TypeFor[V]()).Interface().(V)
		for _, field := range draw(m) {
			values.Add(field.key, field.value)
		}
		return values
	})
}

func newHTTPRecipe[V any](draw func(httpMessage) V) Recipe {
	return Recipe{typ: reflect.TypeFor[V](), id: "http", make: func(s *Source) reflect.Value { return valueOf(draw(s.newHTTPMessage())) }}
}

// formatString prints text for the reproducer, if there is one.
func (m httpMessage) formatString(text string) string {
	if m.reproducer == nil {
		return ""
	}
	code, _ := m.reproducer.formatText(text, "string")
	return unmark(code)
}
