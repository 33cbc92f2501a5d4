package infer_test

import "testing"

func TestConfigurationRules(t *testing.T) {
	const tickerSource = `import "time"
type Config struct{ Seconds, Window int }
type Flusher struct{ interval time.Duration; count int }
`
	runInputRuleTests(t, []inputRuleTest{{
		"ticker-interval", tickerSource + `func New(interval time.Duration) *Flusher { return &Flusher{interval: interval} }
func (f *Flusher) Flush() { f.count++; time.NewTicker(f.interval / 2).Stop() }`,
		"New: interval >= 60000000000", "{ return &", "{ if interval <= 0 { return nil }; return &",
	}, {
		"ticker-interval", tickerSource + `func Wait(c Config) { <-time.NewTicker(time.Duration(c.Seconds) * time.Second).C }`,
		"Wait: 1 <= c.Seconds <= 65536", "{ <-", "{ if c.Seconds < 0 { return }; <-",
	}, {
		"configured-size", tickerSource + `func Head(c Config, xs []int) []int { return xs[:min(c.Window, len(xs))] }`,
		"Head: c.Window >= 0", "Config", "Query",
	}, {
		"minimum-duration", `import "time"
type Window struct{ start time.Time; step time.Duration }
func New(step time.Duration) *Window { return &Window{time.Now(), step} }
func (w *Window) isStale() bool { return time.Now().After(w.start) }
func (w *Window) advance() { w.start = w.start.Add(w.step) }
func (w *Window) Update() { for w.isStale() { w.advance() } }`,
		"New: step >= 60000000000", "for w", "if w",
	}})
}

func TestProducerRules(t *testing.T) {
	const callSource = `import "net/http"
type Store struct{ Name string }
type Call struct{ Request *http.Request; Store *Store }
func (c Call) hasParts() bool { return c.Request != nil && c.Store != nil }
`
	runInputRuleTests(t, []inputRuleTest{{
		"supplied-field", callSource + `func IsGet(c Call) bool { return c.hasParts() }`,
		"IsGet: c.Request is not nil", "return c.hasParts()", "return c.Request != nil",
	}, {
		"supplied-field", `type Store struct{ Name string }
type Call struct{ Store *Store }
func wrap(store *Store) []Call { return []Call{{Store: store}} }
func (c Call) hasStore() bool { return c.Store != nil }
func Check(c Call) bool { return c.hasStore() }`,
		"Check: c.Store is not nil", "{Store: store}", "{Store: store}, {}",
	}, {
		"peer-message", `type Message struct{ From, Commit int }
type Node struct{ commit int }
func (n *Node) Step(m Message) { n.commit = m.Commit }`,
		"Node.Step: any method may call panic", "From", "Size",
	}})
}

func TestPatternRules(t *testing.T) {
	runInputRuleTests(t, []inputRuleTest{{
		"std-precondition", `import "regexp"
func Add(v any) { if text, ok := v.(string); ok { regexp.MustCompile(text) } }`,
		"Add: may panic in regexp.MustCompile", "(text)", `("^" + text)`,
	}, {
		"std-precondition", `import "net/http"
func Mount(prefix string) { http.NewServeMux().Handle(prefix+"/a", http.NotFoundHandler()) }`,
		"Mount: may panic in http.ServeMux.Handle", `prefix+`, ``,
	}, {
		"explicit-panic", `import "strings"
func Route(text string) { if len(strings.Fields(text)) > 2 { panic(text + " has spaces") } }`,
		`Route: may panic with " has spaces"`, `text + `, ``,
	}})
}

func TestPartialReceiverRule(t *testing.T) {
	const source = `import "net"
type Server struct{ listener net.Listener; names map[string]int; limit int }
func Listen(address string) *Server {
	s := &Server{names: map[string]int{}, limit: 8}
	s.listener, _ = net.Listen("tcp", address)
	return s
}
func describe(s *Server) int { return 1 }
func (s *Server) getLimit() int { return s.limit }
func (s *Server) Count(name string) int { s.names[name]++; return 0 }`
	var tests []inputRuleTest
	for _, edit := range [][2]string{
		{"return 0", "return s.getLimit()"}, {"return 0", "return describe(s)"}, {"name string)", "name string, other *Server)"},
		{"return 0", "s.listener.Addr(); return 0"}, {"int{}", `int{"a": 1}`}, {"return s\n", "s.names[address] = 1; return s\n"},
	} {
		const conclusion = "Server.Count: Server is a literal, for the methods that need nothing from a constructor"
		tests = append(tests, inputRuleTest{"partial-receiver", source, conclusion, edit[0], edit[1]})
	}
	const dialSource = `import "net"
type Client struct{ conn net.Conn; host string }
func Dial(host string) *Client {
	conn, _ := net.Dial("tcp", host)
	return &Client{conn: conn, host: host}
}
func (c *Client) IsIPv6() bool { return c.host[0] == '[' }`
	tests = append(tests, inputRuleTest{"partial-receiver", dialSource, "Client.IsIPv6: Client is a literal, for the methods that need nothing from a constructor",
		"conn, _ :=", `if host == "" { return nil }; conn, _ :=`})
	runInputRuleTests(t, tests)
}

func TestContextValueRule(t *testing.T) {
	runRuleTests(t, "http.md", []inputRuleTest{{
		"context-value", `import "context"
type key struct{}
func GetCount(ctx context.Context, other any) int { value := ctx.Value(key{}); return value.(int) }`,
		"GetCount: contexts mostly have a value of type int", "Value(key{})", "Value(other)",
	}, {
		"request-context", `import "context"
func Check(ctx context.Context) { if ctx.Value(ctx.Err()) == nil { panic("no session in context") } }`,
		`Check: may panic with "interface conversion: interface {} is nil" or with "interface conversion: interface is nil" or with "no session in context"`,
		"ctx.Value(ctx.Err())", "ctx.Err()",
	}})
}
