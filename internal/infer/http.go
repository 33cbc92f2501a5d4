package infer

import (
	"go/types"
	"net/textproto"
	"slices"
	"strconv"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

var (
	httpPartsRule     = &Rule{"http-parts", "drawn HTTP messages have the parts that the code reads, with the values that it expects"}
	clientRequestRule = &Rule{"client-request", "a method named RoundTrip gets requests as a client sends them"}
	servedHandlerRule = &Rule{"served-handler", "a handler or middleware that a function returns, or a ServeMux that it is given, serves any request"}
	contextValueRule  = &Rule{"request-context", "code that reads a value of a request's context may rely on the middleware that stores it"}
	routedPathRule    = &Rule{"routed-path", "a handler that indexes the path and compares no part of it may rely on its route"}
	sentStatusRule    = &Rule{"sent-status", "an input that becomes the status of a response must have three digits"}
)

// What one generator declares at most, so that it stays readable.
const (
	maxHTTPParts  = 48
	maxHTTPValues = 12
	maxRoutes     = 96
)

// An HTTPPart is a part of the HTTP messages that some code reads.
type HTTPPart struct {
	Kind, Key string
	// Route is the pattern of the only requests that have the part, or "".
	Route string
	// KeyInput, unless nil, is the parameter that names the part. Cases must set it to Key.
	KeyInput *b.Term
	Values   []*b.Term // constants
	// isConfigured is set if the code compares the part with an input, as it does a credential.
	isConfigured bool
}

// Name returns the part as prop.Source.HTTP takes it.
func (p HTTPPart) Name() string {
	name := strings.TrimSpace(p.Kind + " " + p.Key)
	if p.Route != "" {
		return name + " in " + p.Route
	}
	return name
}

var (
	keylessKinds = []string{b.HTTPMethod, b.HTTPPath, b.HTTPHost, b.HTTPRemote, b.HTTPTLS, b.HTTPUser, b.HTTPPassword, b.HTTPCancel, b.HTTPStatus, b.HTTPBody}
	keyedKinds   = []string{b.HTTPWildcard, b.HTTPQuery, b.HTTPHeader, b.HTTPCookie, b.HTTPForm, b.HTTPFile}
)

// FindHTTPParts returns the parts among reads, which are in terms of the inputs of f.
func FindHTTPParts(f *Target, reads []b.HTTPRead) (parts []HTTPPart, evidence Evidence) {
	readsBody := hasHTTPRead(reads, b.HTTPBody)
	for _, read := range reads {
		part, ok := describeHTTPPart(f, read.Part, readsBody)
		route, isNeeded := chooseRoute(read, reads)
		part.Route = route
		index := slices.IndexFunc(parts, func(old HTTPPart) bool { return old.Name() == part.Name() })
		if !ok || !isNeeded || index < 0 && len(parts) == maxHTTPParts {
			continue
		}
		if index < 0 {
			index, parts = len(parts), append(parts, part)
		}
		parts[index].addValue(read.Value)
		parts[index].isConfigured = parts[index].isConfigured || read.Value != nil && read.Value.Op != b.Const
	}
	for i := range parts {
		// A sample may name a real host.
		if !HasOutsideEffect(f) && !(parts[i].isConfigured && parts[i].Key == "Authorization") {
			parts[i].addSamples()
		}
	}
	parts = slices.DeleteFunc(parts, func(part HTTPPart) bool {
		return part.Values == nil && slices.Contains([]string{b.HTTPMethod, b.HTTPPath, b.HTTPStatus, b.HTTPPassword}, part.Kind)
	})
	if len(parts) > 0 {
		evidence = httpPartsRule.Explainf(f.Object.Pos(), "it reads the %s", parts[0].Name())
	}
	return parts, evidence
}

// chooseRoute returns the route that the part of read is declared for: that of each body, and the only one that reads a parameter.
// A handler inside middleware is followed twice, so isNeeded is false for a read that has no route and repeats one that has.
func chooseRoute(read b.HTTPRead, reads []b.HTTPRead) (route string, isNeeded bool) {
	if !slices.Contains([]string{b.HTTPDocument, b.HTTPBody, b.HTTPQuery, b.HTTPForm, b.HTTPFile}, read.Part.Text) {
		return "", true
	}
	var routes []string
	for _, other := range reads {
		isSame := other.Part.Is(read.Part) && (read.Part.Text != b.HTTPDocument || other.Value.Is(read.Value))
		if isSame && other.Route != "" && !slices.Contains(routes, other.Route) {
			routes = append(routes, other.Route)
		}
	}
	if read.Part.Text == b.HTTPDocument || read.Part.Text == b.HTTPBody {
		return read.Route, read.Route != "" || routes == nil
	} else if len(routes) == 1 {
		return routes[0], true
	}
	return "", true
}

// describeHTTPPart returns the part for an HTTPPart term, without values. It reports false if no drawn message can have it.
func describeHTTPPart(f *Target, term *b.Term, readsBody bool) (HTTPPart, bool) {
	part, key := HTTPPart{Kind: term.Text}, term.Args[0]
	switch {
	case part.Kind == b.HTTPDocument:
		return HTTPPart{Kind: b.HTTPBody}, readsBody
	case !slices.Contains(keyedKinds, part.Kind):
		return part, slices.Contains(keylessKinds, part.Kind)
	case key.Op == b.Input && int(key.Bits) < len(f.Inputs) && gotype.IsString(f.Inputs[key.Bits].Type()):
		part.Key, part.KeyInput = f.Inputs[key.Bits].Name(), key
	case key.Op == b.Const:
		part.Key = key.Text
	}
	if part.Kind == b.HTTPHeader {
		part.Key = textproto.CanonicalMIMEHeaderKey(part.Key)
	}
	return part, part.Key != ""
}

func (p *HTTPPart) addValue(value *b.Term) {
	const maxMagnitude = 1<<31 - 1 // of an untyped constant that compiles on every platform
	limit := maxHTTPValues
	if p.Kind == b.HTTPPath {
		limit = maxRoutes
	}
	switch {
	case value == nil || value.Op != b.Const || len(p.Values) >= limit || p.Kind == b.HTTPRemote || p.Kind == b.HTTPTLS:
		return
	case value.Type.Number() && (p.Kind == b.HTTPMethod || p.Kind == b.HTTPBody):
		return
	case value.Type.Number() && max(value.Magnitude(), -value.Magnitude()) >= maxMagnitude:
		value = b.String(formatNumber(value))
	case value.Type.Integer():
		value = b.Int(int64(value.Magnitude()))
	case value.Type.Number():
	case value.Text == "" || p.Kind == b.HTTPMethod && strings.Trim(value.Text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "":
		return
	}
	p.Values = b.AppendNew(p.Values, value)
}

func formatNumber(value *b.Term) string {
	if value.Type.Kind == b.SignedKind {
		return strconv.FormatInt(int64(value.Bits), 10)
	} else if value.Type.Kind == b.UnsignedKind {
		return strconv.FormatUint(value.Bits, 10)
	}
	return value.Literal()
}

// addSamples adds valid values of a standard header, since the code may compare only pieces of one.
func (p *HTTPPart) addSamples() {
	var texts []string
	if p.Kind == b.HTTPHeader {
		texts = stdlib.HTTPHeaderSamples[p.Key]
	} else if p.Kind == b.HTTPHost {
		texts = stdlib.HTTPHostSamples
	}
	for _, text := range texts {
		p.addValue(b.String(text))
	}
}

func hasHTTPRead(reads []b.HTTPRead, kind string) bool {
	return slices.ContainsFunc(reads, func(read b.HTTPRead) bool { return read.Part.Text == kind })
}

// FindClientRequests reports whether the requests that f takes are those of a client.
func FindClientRequests(f *Target) (Evidence, bool) {
	if !f.IsMethod() || f.Object.Name() != "RoundTrip" {
		return Evidence{}, false
	}
	return clientRequestRule.Explainf(f.Object.Pos(), "%s implements http.RoundTripper", f.Name()), true
}

// ExpectHTTPPanics returns the panics of f that are due to what a server does before f, or to a status that f is given.
func ExpectHTTPPanics(f *Target, drawsRequests bool) (expected []ExpectedPanic) {
	reads, pos := f.Summary.HTTPReads, f.Object.Pos()
	expect := func(evidence Evidence, messages ...string) {
		panics := ExpectedPanic{Evidence: evidence}
		for _, message := range messages {
			panics.Patterns = append(panics.Patterns, b.PanicPattern{Message: message})
		}
		expected = append(expected, panics)
	}
	if evidence := contextValueRule.Explainf(pos, "it calls Value on a context"); hasHTTPRead(reads, b.HTTPContext) {
		messages := []string{"interface conversion: interface {} is nil", "interface conversion: interface is nil"}
		if drawsRequests {
			messages = slices.Insert(messages, 0, b.NilPointer)
		}
		if drawsRequests || gotype.AnyContains(f.Inputs, func(t types.Type) bool { return gotype.IsNamed(t, "context", "Context") }) {
			expect(evidence, append(messages, listMissingValueMessages(f.Summary)...)...)
		}
	}
	comparesPath := slices.ContainsFunc(reads, func(read b.HTTPRead) bool {
		return read.Part.Text == b.HTTPPath && read.Value != nil && strings.HasPrefix(read.Value.Text, "/")
	})
	if drawsRequests && hasHTTPRead(reads, b.HTTPPathIndex) && !comparesPath {
		expect(routedPathRule.Explainf(pos, "it indexes the path of the request"), b.OutOfRange)
	}
	if len(ListSentStatuses(f)) > 0 {
		expect(sentStatusRule.Explainf(pos, "it passes an input to WriteHeader"), "invalid WriteHeader code")
	}
	return expected
}

// ListSentStatuses returns the inputs of f, or their parts, from which it computes the status of a response.
func ListSentStatuses(f *Target) (subjects []*b.Term) {
	for _, read := range f.Summary.HTTPReads {
		if read.Part.Text == b.HTTPSentStatus {
			subjects = b.AppendNew(subjects, slices.DeleteFunc(read.Value.Subjects(), func(x *b.Term) bool { return !x.Type.Integer() || x.Op == b.Len })...)
		}
	}
	return subjects
}
