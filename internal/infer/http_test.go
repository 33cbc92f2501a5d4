package infer_test

import (
	"strings"
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

const (
	handlerSource = `import "net/http"
func Serve(w http.ResponseWriter, r *http.Request) { _ = r }`
	middlewareSource = `import "net/http"
func Wrap() func(http.Handler) http.Handler { return func(next http.Handler) http.Handler { return next } }`
	transportSource = `import "net/http"
type Transport struct{}
func (Transport) RoundTrip(*http.Request) (*http.Response, error) { return nil, nil }`
	routerSource = `import ("net/http"; "strconv")
func Register(mux *http.ServeMux) {
	mux.HandleFunc("GET /a", func(w http.ResponseWriter, r *http.Request) { if n, _ := strconv.Atoi(r.FormValue("n")); n > 7 { panic(n) } })
}`
)

func inferHTTP(pkg *boundaries.Package) *lawReport {
	env, report := newLawEnv(pkg), &lawReport{}
	p := infer.NewPackage(env)
	add := func(evidence infer.Evidence, text string) {
		report.add(text, infer.Finding{Evidence: []infer.Evidence{evidence}}, func() string { return "" })
	}
	for _, f := range env.targets {
		if served := p.FindServedHandler(f); served != nil {
			report.add("served", served.Finding, func() string { return flag(served.Next != nil, "middleware") })
		}
		parts, evidence := infer.FindHTTPParts(f, f.Summary.HTTPReads)
		for _, part := range parts {
			words := []string{part.Name()}
			for _, value := range part.Values {
				words = append(words, value.Literal())
			}
			add(evidence, strings.Join(words, " "))
		}
		if evidence, ok := infer.FindClientRequests(f); ok {
			add(evidence, "client")
		}
		for _, expected := range infer.ExpectHTTPPanics(f, true) {
			add(expected.Evidence, "tolerates "+expected.Patterns[0].Message)
		}
	}
	return report
}

func TestHTTPRules(t *testing.T) {
	runLawRuleTests(t, inferHTTP, []lawRuleTest{
		{"http-parts", handlerSource,
			gives(`header X-Mode "fast"`, "_ = r", `_ = r.Header.Get("x-mode") == "fast"`), gives("", "_ = r", `_ = map[string]string{}["x-mode"] == "fast"`)},
		{"http-parts", routerSource,
			gives(`served; path "GET /a"; form n in GET /a 7 1`), gives("served", `"GET /a"`, `"a"`, `r.FormValue("n")`, `r.Proto`)},
		{"served-handler", middlewareSource, gives("served middleware"), gives("", "http.Handler", "http.Flusher")},
		{"client-request", transportSource, gives("client"), gives("", "RoundTrip", "Handle")},
		{"request-context", handlerSource,
			gives("tolerates nil pointer dereference", "_ = r", "_ = r.Context().Value(1)"), gives("", "_ = r", "_ = r.Context()")},
		{"routed-path", handlerSource,
			gives("tolerates out of range", "_ = r", "println(r.URL.Path[3:])"), gives(`path "/a"`, "_ = r", `if r.URL.Path != "/a" { println(r.URL.Path[3:]) }`)},
		{"sent-status", handlerSource,
			gives("tolerates invalid WriteHeader code", "r *http.Request", "status int", "_ = r", "w.WriteHeader(status)"), gives("", "_ = r", "w.WriteHeader(0)")},
	})
}
