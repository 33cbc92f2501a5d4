package prop_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/randgen/randgen/prop"
)

// Tests that must fail, skip or die run in a process of their own.

func TestFixture(t *testing.T) {
	name := os.Getenv("PROP_FIXTURE")
	if name == "" {
		t.Skip("other tests run this one")
	}
	fixtures[name](t)
}

// inWorker is the setting that runs a fixture as a generated test runs. Without it, the fixture is like a stub.
const inWorker = "PROP_WORKER=1"

func init() {
	if os.Getenv("PROP_WORKER") != "" {
		prop.Register(TestFixture)
	}
}

// linkTestBinary returns this binary under a path that the go command does not use, so that its workers use TMPDIR.
func linkTestBinary(t *testing.T) string {
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	directory, err := os.MkdirTemp(filepath.Dir(binary), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(directory) })
	link := filepath.Join(directory, filepath.Base(binary))
	if err := os.Link(binary, link); err != nil {
		t.Fatal(err)
	}
	return link
}

// runFixture returns the output of a fixture, without indentation.
func runFixture(t *testing.T, name string, env ...string) string {
	t.Helper()
	cmd := exec.Command(linkTestBinary(t), "-test.run=^TestFixture$", "-test.v", "-test.timeout=2m")
	cmd.Env = append(os.Environ(), "PROP_FIXTURE="+name, "GORACE=atexit_sleep_ms=0", "RANDGEN_TIME=")
	cmd.Env = append(cmd.Env, env...)
	out, err := cmd.CombinedOutput()
	if exit := new(*exec.ExitError); err != nil && !errors.As(err, exit) {
		t.Fatal(err)
	}
	lines := strings.Split(string(out), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, "\n")
}

func wantOutput(t *testing.T, out string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(out, part) {
			t.Fatalf("want %q in:\n%s", part, out[max(len(out)-4000, 0):])
		}
	}
	if strings.Contains(out, "DATA RACE") {
		t.Fatal(out)
	}
}

func draw[V any](s *prop.Source) V { return prop.Draw[V](s) }

// claim tests that ok holds for every drawn V.
func claim[V any](ok func(V) bool, recipes ...prop.Recipe) func(*testing.T) {
	return func(t *testing.T) {
		prop.Check(t, func(s *prop.Source) V { return prop.Draw[V](s, recipes...) },
			func(t *prop.T, in V) { t.True(ok(in), "ok") })
	}
}

// above calls do for arguments of 1000 and more.
func above(do func(n int)) func(*testing.T) {
	return func(t *testing.T) {
		prop.Check(t, draw[struct{ n uint16 }], func(_ *prop.T, in struct{ n uint16 }) {
			if in.n >= 1000 {
				do(int(in.n))
			}
		}, prop.Law("crash", "Do", "Do(n)"))
	}
}

// calling tests that do does not panic, beyond what tolerate allows.
func calling(tolerate func(*prop.Source), do func(int)) func(*testing.T) {
	return func(t *testing.T) {
		prop.Check(t, func(s *prop.Source) int { tolerate(s); return draw[int](s) }, func(_ *prop.T, n int) { do(n) })
	}
}

// queue is a bounded FIFO that can be told to lose an item.
type queue struct {
	items       []int
	limit, lose int
}

func (q *queue) Len() int { return len(q.items) }

func (q *queue) Push(v int) bool {
	if len(q.items) == q.limit {
		return false
	}
	if len(q.items)+1 != q.lose {
		q.items = append(q.items, v)
	}
	return true
}

func (q *queue) Pop() (v int, ok bool) {
	if len(q.items) == 0 {
		return 0, false
	}
	v, q.items = q.items[0], q.items[1:]
	return v, true
}

func genQueue(limit, lose int) func(*prop.Source) *queue {
	return func(s *prop.Source) *queue {
		m := prop.NewMachine[*queue](s)
		m.New("newQueue", func() *queue { return &queue{limit: limit, lose: lose} }, nil)
		m.Call("Push", (*queue).Push, nil)
		m.Call("Pop", (*queue).Pop, nil)
		m.Query("Len", (*queue).Len, nil)
		m.Limit("len(q.items) == q.limit in Push", func(q *queue) int { return len(q.items) - q.limit })
		return m.Run()
	}
}

func queueModel(t *prop.T, q *queue) {
	var model []int
	t.On("Push", func(v int) {
		if q.Push(v) {
			model = append(model, v)
		}
	})
	t.On("Pop", func() {
		v, ok := q.Pop()
		if t.Equal(ok, len(model) > 0); ok {
			t.Equal(v, model[0])
			model = model[1:]
		}
	})
	t.After(func() { t.Equal(q.Len(), len(model)) })
	t.Drain("Pop", func() int { return len(model) })
}

// counter forgets to unlock when it is reset at zero.
type counter struct {
	mu sync.Mutex
	n  int
}

func (c *counter) Add() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.n++
}

func (c *counter) Reset() {
	c.mu.Lock()
	if c.n == 0 {
		return
	}
	c.n = 0
	c.mu.Unlock()
}

type point struct{ X, Y int }

type tree struct {
	Left, Right *tree
	Key         uint8
}

func (t *tree) depth() int {
	if t == nil {
		return 0
	}
	return 1 + max(t.Left.depth(), t.Right.depth())
}

type (
	expr     interface{ depth() int }
	literal  struct{ N int }
	negation struct{ X expr }
	sum      struct{ Terms []expr }
)

func (literal) depth() int     { return 1 }
func (n *negation) depth() int { return 1 + n.X.depth() }
func (s *sum) depth() (d int) {
	for _, term := range s.Terms {
		d = max(d, term.depth())
	}
	return d + 1
}

var exprs = []prop.Recipe{prop.As[expr, *sum](), prop.As[expr, *negation](), prop.As[expr, literal]()}

// amount is immutable, and made by a constructor that can refuse.
type amount struct{ cents int }

func newAmount(cents int) (amount, error) {
	if cents < 0 || cents > 100 {
		return amount{}, errors.New("out of range")
	}
	return amount{cents}, nil
}

func (a amount) Double() amount { return amount{2 * a.cents} }

// shelf hands out tickets, and breaks when the second one comes back.
type (
	shelf  struct{ issued int }
	ticket struct{ number int }
)

func (s *shelf) Put() *ticket { s.issued++; return &ticket{s.issued} }
func (s *shelf) Take(t *ticket) {
	if t.number == 2 {
		panic("lost")
	}
}

func need(n int) {
	if n < 0 {
		panic("negative")
	}
}

// overflowError is a runtime.Error that the code raises itself.
type overflowError struct{}

func (overflowError) Error() string { return "overflow" }
func (overflowError) RuntimeError() {}

func divide(n, by int) int {
	if n < 0 {
		panic(overflowError{})
	}
	return n / by
}

func recurse(n int) int {
	if n == 0 {
		return 0
	}
	return recurse(n|1) + 1
}

func fibonacci(n uint8) int {
	if n < 2 {
		return 1
	}
	return fibonacci(n-1) + fibonacci(n-2)
}

var hoard [][]byte

var fixtures = map[string]func(*testing.T){
	"threshold": above(func(int) { panic("too big") }),
	"equal":     claim(func(in struct{ a, b int64 }) bool { return in.a != in.b || in.a < 100 }),
	"opposite":  claim(func(in struct{ a, b int32 }) bool { return in.a != -in.b || in.a < 100 }),
	"twins":     claim(func(in struct{ a, b []byte }) bool { return len(in.a) < 3 || string(in.a) != string(in.b) }),
	"alias":     claim(func(in struct{ p, q *point }) bool { return in.p != in.q }),
	"longText":  claim(func(in struct{ s string }) bool { return len(in.s) != 65536 }),
	"longSlice": claim(func(in struct{ xs []int }) bool { return len(in.xs) != 256 }),
	"nan":       claim(func(in struct{ f float32 }) bool { return in.f+1 > in.f-1 || in.f > 0 || in.f < 0 }),
	"map":       claim(func(in struct{ m map[string]bool }) bool { return len(in.m) < 30 }),
	"callback":  claim(func(in struct{ keep func(int) bool }) bool { return !in.keep(1) || !in.keep(2) }),
	"reader": claim(func(in struct{ r *prop.Reader }) bool {
		_, err := in.r.Read(make([]byte, 9))
		return err == nil || len(in.r.Data) == 0
	}),
	"made": claim(func(in struct{ a *amount }) bool { return in.a.cents < 7 }, prop.Made("newAmount", newAmount)),
	"wideArgument": func(t *testing.T) {
		calls := 0
		defer func() { t.Log("calls:", calls) }()
		prop.CheckCalls(t, func(s *prop.Source) *point {
			m := prop.NewMachine[*point](s)
			m.Query("Peek", func(*point) { calls++ }, nil)
			m.Call("Move", func(p *point, x, y uint16) {
				if calls++; x > 60000 && y > 60000 {
					panic("too far")
				}
			}, nil)
			return m.Run()
		}, nil)
	},
	"mismatch": func(t *testing.T) {
		prop.Check(t, draw[bool], func(t *prop.T, _ bool) {
			got, want := make([]point, 500), make([]point, 500)
			got[321].Y = 7
			t.Note("size", len(got))
			t.Equal(got, want)
		})
	},
	"aim": func(t *testing.T) {
		type packet struct{ proto, port, length uint16 }
		prop.Check(t, func(s *prop.Source) (in packet) {
			if s.Fill(&in); s.Aim("length < 1450 in Classify") {
				in.proto, in.port, in.length = 17, 4789, prop.Near[uint16](s, 1450)
			}
			return in
		}, func(t *prop.T, in packet) { t.True(in != packet{17, 4789, 1451}, "ok") })
	},
	"aimedField": func(t *testing.T) {
		prop.Check(t, func(s *prop.Source) (in struct{ p *point }) {
			if s.Fill(&in, prop.Made("origin", func() *point { return new(point) })); s.Aim("p.Y == 77") {
				in.p.Y = 77
			}
			return in
		}, func(t *prop.T, in struct{ p *point }) { t.Equal(in.p.Y, 0) })
	},
	"tokens": func(t *testing.T) {
		prop.Check(t, func(s *prop.Source) string {
			s.Hint("depth >= 700 in parse", 700, "<b>")
			return draw[string](s)
		}, func(t *prop.T, text string) { t.True(strings.Count(text, "<b>") != 701, "ok") })
	},
	"loop": func(t *testing.T) {
		prop.CheckCalls(t, genQueue(4097, 4097), queueModel, prop.Law("container", "queue", ""))
	},
	"immutable": func(t *testing.T) {
		prop.CheckCalls(t, func(s *prop.Source) amount {
			m := prop.NewMachine[amount](s)
			m.New("newAmount", newAmount, nil)
			m.Call("Double", amount.Double, nil)
			return m.Run()
		}, func(t *prop.T, a amount) { t.After(func() { t.True(a.cents != 128, "ok") }) })
	},
	"handle": func(t *testing.T) {
		prop.CheckCalls(t, func(s *prop.Source) *shelf {
			m := prop.NewMachine[*shelf](s)
			m.Call("Put", (*shelf).Put, nil)
			m.Call("Take", (*shelf).Take, nil)
			return m.Run()
		}, nil)
	},
	"flaky": func(t *testing.T) {
		calls := 0
		claim(func(int) bool { calls++; return calls != 50 })(t)
	},
	"second": func(t *testing.T) {
		claim(func(int) bool { return true })(t)
		t.Run("it's (odd)", claim(func(n uint8) bool { return n < 9 }))
	},

	"documented":    calling(func(s *prop.Source) { s.MayPanic("negative") }, need),
	"otherMessage":  calling(func(s *prop.Source) { s.MayPanic("positive") }, need),
	"guard":         calling(func(s *prop.Source) { s.MayPanicIn("need") }, need),
	"stdGuard":      calling(func(s *prop.Source) { s.MayPanicIn("strings.Repeat") }, func(n int) { _ = strings.Repeat("", n) }),
	"otherGuard":    calling(func(s *prop.Source) { s.MayPanicIn("eed") }, need),
	"runtimeError":  calling(func(s *prop.Source) { s.MayPanicIn("shelf.Take") }, func(int) { new(shelf).Take(nil) }),
	"explicitError": calling(func(s *prop.Source) { s.MayPanicIn("divide") }, func(n int) { divide(n, 1) }),
	"implicitError": calling(func(s *prop.Source) { s.MayPanicIn("divide") }, func(n int) { divide(n, 0) }),
	"require":       calling(func(s *prop.Source) { s.Require(false, "n > n") }, need),
	"skip":          calling(func(s *prop.Source) { s.Skip("no way to make a Conn") }, need),
	"emptyRange":    calling(func(s *prop.Source) { prop.Between(s, 1, 0) }, need),
	"quiet":         calling((*prop.Source).Quiet, func(int) { fmt.Println("noise"); log.Print("noise") }),
	"assumeStub":    func(t *testing.T) { prop.Check(t, draw[int], func(t *prop.T, _ int) { t.Assume(false) }) },
	"assumeLaw": func(t *testing.T) {
		prop.Check(t, draw[int], func(t *prop.T, _ int) { t.Assume(false) }, prop.Law("roundtrip", "F", ""))
	},

	"hang": above(func(n int) {
		for n > 0 {
			n |= 1
		}
	}),
	"exponential": func(t *testing.T) {
		prop.Check(t, func(s *prop.Source) uint8 { return prop.Between[uint8](s, 0, 80) }, func(_ *prop.T, n uint8) { need(fibonacci(n)) })
	},
	"overflow":   above(func(n int) { need(recurse(n)) }),
	"allocation": above(func(n int) { hoard = append(hoard, make([]byte, int64(n)<<32)) }),
	"growth": above(func(int) {
		for {
			hoard = append(hoard, make([]byte, 1<<20))
		}
	}),
	"hoarding": func(t *testing.T) { // each call is harmless, but a long sequence would not fit in memory
		prop.CheckCalls(t, genQueue(65536, 0), func(t *prop.T, q *queue) {
			var kept [][]byte
			t.On("Push", func(v int) { kept = append(kept, make([]byte, 1<<17)); q.Push(v) })
		})
	},
	"goroutine": above(func(int) {
		go panic("elsewhere")
		time.Sleep(time.Second)
	}),
	"unlock": above(func(int) { new(sync.Mutex).Unlock() }),
	"deadlock": func(t *testing.T) {
		prop.CheckCalls(t, func(s *prop.Source) *counter {
			m := prop.NewMachine[*counter](s)
			m.Call("Add", (*counter).Add, nil)
			m.Call("Reset", (*counter).Reset, nil)
			return m.Run()
		}, nil)
	},
}
