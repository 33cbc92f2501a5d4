package prop_test

import (
	"context"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/randgen/randgen/prop"
)

type (
	link  struct{ Next *link }
	state func(int) state
	knot  struct{ Next func() knot }
	words []string
)

func (w *words) Add(more ...string) { failIf(len(more) == 0) }

func init() {
	fixtures["knot"] = claim(func(knot) bool { return true })
	fixtures["nilSlice"] = claim(func(in struct{ xs []int }) bool { return len(in.xs) > 0 })
	fixtures["pointers"] = claim(func(in struct {
		w *words
		n *int
	}) bool {
		return *in.n < 5
	})
	fixtures["variadic"] = func(t *testing.T) {
		prop.CheckCalls(t, func(s *prop.Source) *words {
			m := prop.NewMachine[*words](s)
			m.Call("Add", (*words).Add, nil)
			return m.Run()
		}, nil)
	}
	fixtures["front"] = claim(func(in struct{ list []string }) bool {
		return !strings.Contains(strings.Join(in.list, ""), "\r")
	})
}

func TestReadableReports(t *testing.T) {
	for name, want := range map[string][]string{
		"knot":     {"--- SKIP", "a value of type func() prop_test.knot can only be made from another"},
		"nilSlice": {"var xs []int\n"},
		"pointers": {"w := new(words)\nint1 := 5\nn := &int1\n"},
		"variadic": {"words1 := new(words)\nwords1.Add()\n"},
	} {
		t.Run(name, func(t *testing.T) { wantOutput(t, runFixture(t, name), want...) })
	}
}

func TestRandomRepetitionsShrinkFromTheFront(t *testing.T) {
	for _, seed := range []string{"1", "2", "3", "4", "5", "6"} {
		wantOutput(t, runFixture(t, "front", "RANDGEN_SEED="+seed), `list := []string{"\r"}`)
	}
}

func TestLoopsThatOnlyACallbackEnds(t *testing.T) {
	type args struct {
		next  func() (int, bool)
		token func(string) string
		step  state
	}
	ranDry, stepped := false, false
	prop.Check(t, draw[args], func(_ *prop.T, in args) {
		n := 0
		for _, ok := in.next(); ok; _, ok = in.next() {
			n++
		}
		ranDry = ranDry || n > 0 && n < 10
		for f, steps := in.step, 0; f != nil; f, steps = f(steps), steps+1 {
			stepped = stepped || steps > 0
		}
		for token := "first"; token != ""; {
			token = in.token(token)
		}
	})
	if !ranDry || !stepped {
		t.Errorf("a source ran dry: %t; a state led to another: %t", ranDry, stepped)
	}
}

func TestChangedCallbackResultsFailNoProperty(t *testing.T) {
	prop.Check(t, draw[func() bool], func(t *prop.T, f func() bool) { t.Equal(f(), f()) })
}

func TestBlockedCasesAreCancelled(t *testing.T) {
	type args struct {
		ctx context.Context
		_   int // so that there are many cases
	}
	woken, waited := make(chan bool), new(atomic.Bool)
	prop.Check(t, draw[args], func(_ *prop.T, in args) {
		if in.ctx.Err() == nil && !waited.Swap(true) {
			<-in.ctx.Done()
			close(woken)
		}
	})
	<-woken
}

// lingering returns a channel for goroutines to wait on. They are gone before the next test.
func lingering(t *testing.T) <-chan bool {
	stop, before := make(chan bool), runtime.NumGoroutine()
	t.Cleanup(func() {
		close(stop)
		for wait := 0; wait < 1000 && runtime.NumGoroutine() > before+1; wait++ {
			time.Sleep(time.Millisecond)
		}
	})
	return stop
}

func TestLeakedGoroutinesEndATest(t *testing.T) {
	stop, before := lingering(t), runtime.NumGoroutine()
	prop.Check(t, func(s *prop.Source) int { return prop.Limited(s, draw[int](s), 1<<20) }, func(_ *prop.T, n int) {
		for range max(n, 8) {
			go func() { <-stop }()
		}
	})
	if left := runtime.NumGoroutine() - before; left > 6000 {
		t.Errorf("%d goroutines were left behind", left)
	}
}

func TestNumbersThatCountGoroutinesStaySmall(t *testing.T) {
	// A count is off when an unrelated goroutine ends, so the runner gets several to go by.
	const lessons = 8
	stop, taught, largest := lingering(t), 0, 0
	prop.Check(t, draw[uint16], func(_ *prop.T, n uint16) {
		if taught >= lessons {
			largest = max(largest, int(n))
		}
		if n > 3 && n < 100 {
			taught++
			for range n {
				go func() { <-stop }()
			}
		}
	})
	if taught <= lessons || largest > 200 {
		t.Errorf("after %d numbers had counted goroutines, one was %d", taught, largest)
	}
}

func TestLinkedValuesAreNotShared(t *testing.T) {
	prop.Check(t, draw[struct{ a, b *link }], func(t *prop.T, in struct{ a, b *link }) { t.True(in.a != in.b, "they differ") })
}

func TestLongTextsGetDryRuns(t *testing.T) {
	longest := func(call func(string)) (n int) {
		prop.Check(t, func(s *prop.Source) string {
			s.Hint("len(text) > 65536", 65536)
			return draw[string](s)
		}, func(_ *prop.T, text string) { n = max(n, len(text)); call(text) })
		return n
	}
	linear := longest(func(text string) { allocated = []byte(text) })
	quadratic := longest(func(text string) { allocated = make([]byte, min(len(text)*len(text)/2, 1<<24)) })
	if linear < 65536 || quadratic > 20000 {
		t.Errorf("the longest text had %d bytes for a linear call, and %d for a quadratic one", linear, quadratic)
	}
}

func TestNumbersStaySmallAfterAHugeAllocation(t *testing.T) {
	huge := 0
	prop.Check(t, draw[uint32], func(_ *prop.T, n uint32) {
		if n > 1<<20 {
			if huge++; huge < 5 {
				allocated = make([]byte, 160<<20)
			}
		}
	})
	if allocated = nil; huge == 0 || huge > 20 {
		t.Errorf("%d cases had a huge number", huge)
	}
}
