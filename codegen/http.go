package codegen

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

const (
	httpPath     = "net/http"
	httptestPath = "net/http/httptest"
	// The keys in drawing.seen of the recipe for requests, and of any recipe that draws parts of messages.
	requestRecipeKey = "http request"
	messageRecipeKey = "http message"
)

// httpAiming is what a generator does about the HTTP messages that its target reads.
type httpAiming struct {
	httpParts      []infer.HTTPPart
	clientEvidence infer.Evidence
	contextValues  []infer.ContextValue
}

func (s *Suite) qualifyHTTP(name string) *jen.Statement {
	s.nameImport(httpPath, "http")
	return jen.Qual(httpPath, name)
}

func (s *Suite) qualifyHTTPTest(name string) *jen.Statement {
	s.nameImport(httptestPath, "httptest")
	return jen.Qual(httptestPath, name)
}

// planHTTP is plan for the types of net/http that have a recipe, and reports whether t is one.
func (s *Suite) planHTTP(d *drawing, t types.Type) bool {
	addRecipe := func(name string, typeArgument jen.Code, args ...jen.Code) {
		recipe := s.prop(name)
		if typeArgument != nil {
			recipe.Types(typeArgument)
		}
		recipe.Call(args...)
		d.add("http "+recipe.GoString(), recipe)
	}
	switch name := b.TypeName(t); {
	case name == "net/http.ResponseWriter":
		addRecipe("Recorders", s.spell(t), s.qualifyHTTPTest("NewRecorder"))
		return true
	case name == "net/http.Request":
		d.add(requestRecipeKey, s.prop("Requests").Call(s.qualifyHTTPTest("NewRequest")))
	case name == "net/http.Response":
		addRecipe("Responses", nil, s.qualifyHTTP("ReadResponse"), s.qualifyHTTP("NewRequest"))
	case name == "net/http.Client":
		addRecipe("Clients", s.spell(t))
		fallthrough
	case name == "net/http.RoundTripper":
		addRecipe("Transports", s.qualifyHTTP("RoundTripper"), s.qualifyHTTP("ReadResponse"))
	case name == "net/http.Header":
		addRecipe("Headers", s.spell(t))
	case name == "net/url.Values":
		addRecipe("Queries", s.spell(t))
	case name == "net/http.Handler":
		addRecipe("Handlers", s.qualifyHTTP("HandlerFunc"))
		d.add("as "+name, s.prop("As").Types(s.spell(t), s.qualifyHTTP("HandlerFunc")).Call())
	case gotype.IsHandlerFunc(t) && s.checkAccessible(d.from, t) == nil:
		addRecipe("Handlers", s.spell(t))
	default:
		return false
	}
	d.add(messageRecipeKey, nil)
	d.hasText = true
	return true
}

// planClientRequests makes the requests that t takes those of a client, if they are.
func (s *Suite) planClientRequests(t *target) {
	isRequest := func(field types.Type) bool { return b.TypeName(field) == "*net/http.Request" }
	if evidence, ok := infer.FindClientRequests(t.Target); ok && slices.ContainsFunc(t.fields, isRequest) {
		t.add(requestRecipeKey, s.prop("ClientRequests").Call(s.qualifyHTTP("NewRequest")))
		t.clientEvidence = evidence
	}
}

// noteRequests records that a test draws requests after the generator of d has run.
func (d *drawing) noteRequests() {
	d.add(requestRecipeKey, nil)
	d.add(messageRecipeKey, nil)
	d.hasText = true
}

// isHTTPMessage reports whether t is a type whose recipe keeps invariants that an aim at one field would break.
func isHTTPMessage(t types.Type) bool {
	return slices.Contains([]string{"net/http.Request", "net/http.Response", "net/http.Client", "net/http.Header", "net/url.Values"}, b.TypeName(b.Pointee(t)))
}

// aimAtHTTP finds the parts of messages that the target reads, and the preconditions that serving implies.
func (e *emitter) aimAtHTTP() {
	t := e.target
	e.expectPanics(infer.ExpectHTTPPanics(t.Target, t.seen[requestRecipeKey]), nil)
	e.planContextValues()
	t.relations.add(t.clientEvidence, "requests may have a nil Body")
	var steps []b.Step
	for _, status := range infer.ListSentStatuses(t.Target) {
		steps = append(steps, b.Step{Verb: b.Within, Subject: status, Params: []*b.Term{b.Int(200), b.Int(599)}})
	}
	if t.seen[messageRecipeKey] {
		var evidence infer.Evidence
		t.httpParts, evidence = infer.FindHTTPParts(t.Target, t.Summary.HTTPReads)
		t.relations.add(evidence, "HTTP messages have the parts that it reads")
	}
	for _, part := range t.httpParts {
		if part.KeyInput != nil {
			steps = append(steps, b.Step{Verb: b.OneOf, Subject: part.KeyInput, Values: []*b.Term{b.String(part.Key)}})
		}
	}
	for _, step := range steps {
		if e.scope().CanSet(step.Subject) && !slices.ContainsFunc(t.admit, step.Alike) {
			t.admit = append(t.admit, e.vetAll([]b.Step{step})...)
		}
	}
}

// drawsMessages reports whether a constructor or a method of m takes an HTTP message.
func (m *machine) drawsMessages() bool {
	return m.seen[messageRecipeKey] || slices.ContainsFunc(slices.Concat(m.constructors, m.methods), func(t *target) bool { return t.seen[messageRecipeKey] })
}

// listHTTPParts returns the parts that the sequences of m read. A constructor may register routes, or store the key that a method reads.
func (m *machine) listHTTPParts() (parts []infer.HTTPPart) {
	if !m.drawsMessages() {
		return nil
	}
	for _, t := range slices.Concat(m.constructors, m.methods) {
		own, _ := infer.FindHTTPParts(t.Target, t.Summary.HTTPReads)
		parts = append(parts, slices.DeleteFunc(own, func(part infer.HTTPPart) bool { return part.KeyInput != nil && !t.seen[messageRecipeKey] })...)
	}
	for _, constructor := range m.constructors {
		for _, method := range m.methods {
			reads := &b.Summary{HTTPReads: method.Summary.HTTPReads}
			bound, _ := infer.FindHTTPParts(constructor.Target, reads.Bind([]*b.Term{receiverFor(method, constructor.SuccessfulResult())}).HTTPReads)
			parts = append(parts, slices.DeleteFunc(bound, func(part infer.HTTPPart) bool { return part.KeyInput != nil })...)
		}
	}
	return parts
}

// renderHTTPParts writes one declaration for each distinct part.
func (s *Suite) renderHTTPParts(parts []infer.HTTPPart) (body []jen.Code) {
	var names []string
	values := map[string][]*b.Term{}
	for _, part := range parts {
		if !slices.Contains(names, part.Name()) {
			names = append(names, part.Name())
		}
		values[part.Name()] = b.AppendNew(values[part.Name()], part.Values...)
	}
	for _, name := range names {
		args := []jen.Code{jen.Lit(name)}
		for _, value := range values[name] {
			if value.Type.Number() {
				args = append(args, jen.Id(value.Literal()))
			} else {
				args = append(args, jen.Id(quoteSample(value.Text)))
			}
		}
		body = append(body, s.onSource("HTTP").Add(wrapped(args...)))
	}
	return body
}
