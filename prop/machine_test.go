package prop_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/randgen/randgen/prop"
)

func TestQueuesAreOverfilledAndDrained(t *testing.T) {
	for _, limit := range []int{64, 1024, 65536} {
		for _, seed := range []string{"", "1", "two"} {
			t.Run(fmt.Sprint(limit, seed), func(t *testing.T) {
				t.Setenv("RANDGEN_SEED", seed)
				both := false
				prop.CheckCalls(t, genQueue(limit, 0), func(t *prop.T, q *queue) {
					overfilled := false
					t.On("Push", func(v int) { overfilled = !q.Push(v) || overfilled })
					t.On("Pop", func() {
						_, ok := q.Pop()
						both = both || overfilled && !ok
					})
				})
				if !both {
					t.Error("no case pushed onto a full queue and then popped an empty one")
				}
			})
		}
	}
}

func TestCorrectQueueMatchesItsModel(t *testing.T) {
	prop.CheckCalls(t, genQueue(100, 0), queueModel)
}

type pipe struct{ c chan int }

func (p *pipe) Put(v int) { p.c <- v }
func (p *pipe) Take() int { return <-p.c }

func TestBlockingQueuePasses(t *testing.T) {
	var cases, waiting, emptied atomic.Int64
	prop.CheckCalls(t, func(s *prop.Source) *pipe {
		m := prop.NewMachine[*pipe](s)
		m.New("newPipe", func() *pipe { return &pipe{make(chan int, 16)} }, nil)
		m.Call("Put", (*pipe).Put, nil)
		m.Call("Take", (*pipe).Take, nil)
		m.Limit("full", func(p *pipe) int { return len(p.c) - cap(p.c) })
		m.Limit("empty", func(p *pipe) int { return len(p.c) })
		return m.Run()
	}, func(t *prop.T, p *pipe) {
		cases.Add(1)
		wasFull := false
		t.On("Take", func() {
			wasFull = wasFull || len(p.c) == cap(p.c)
			waiting.Add(1)
			p.Take()
			waiting.Add(-1)
			if wasFull && len(p.c) == 0 {
				emptied.Add(1)
			}
		})
		t.Drain("Take", func() int { return len(p.c) })
	})
	if cases.Load() < 1000 || waiting.Load() == 0 || waiting.Load() > 20 || emptied.Load() == 0 {
		t.Errorf("%d cases, of which %d blocked in Take and %d emptied a full pipe", cases.Load(), waiting.Load(), emptied.Load())
	}
}

// file has a method of each kind.
type file struct {
	data   []byte
	closed bool
}

func (f *file) Write(p ...byte) { f.check(); f.data = append(f.data, p...) }
func (f *file) At(i int) byte   { return f.data[i] }
func (f *file) Join(g *file)    { f.Write(g.data[:min(len(g.data), 9)]...); g.check() }
func (f *file) Break()          { panic("left out") }
func (f *file) Close()          { f.check(); f.closed = true }

func (f *file) check() {
	if f.closed {
		panic("closed")
	}
}

func genFile(s *prop.Source) *file {
	m := prop.NewMachine[*file](s, prop.From(genFile))
	m.Call("Write", (*file).Write, nil)
	m.Query("At", (*file).At, func(s *prop.Source) (in struct {
		f *file
		i int
	}) {
		s.Fill(&in)
		in.i = prop.Within(s, in.i, 0, len(in.f.data)-1)
		return in
	})
	m.Call("Join", (*file).Join, func(s *prop.Source) (in struct{ f, g *file }) {
		s.Fill(&in)
		return in
	})
	m.Call("Close", (*file).Close, nil)
	m.Last("Close")
	return m.Run()
}

func TestMethodsGetValidArgumentsAndLastComesLast(t *testing.T) {
	var files []*file
	reads := 0
	prop.CheckCalls(t, genFile, func(t *prop.T, f *file) {
		files = append(files, f)
		t.On("At", func(i int) { reads++; f.At(i) })
	})
	for _, f := range files {
		if !f.closed {
			t.Fatal("a sequence did not end with Close")
		}
	}
	if reads < 100 {
		t.Errorf("At was called %d times", reads)
	}
}

func TestNestedMachinesAreShortAndOpen(t *testing.T) {
	written := false
	prop.Check(t, func(s *prop.Source) [2]*file { return prop.Draw[[2]*file](s, prop.From(genFile)) },
		func(t *prop.T, in [2]*file) {
			written = written || len(in[1].data) > 0
			t.True(!in[0].closed && !in[1].closed, "open")
			t.Equal(prop.Again(t, in), in)
		})
	if !written {
		t.Error("no argument had calls made on it")
	}
}

func TestWithoutAndToleratedMethods(t *testing.T) {
	gen := func(expectedPanicCount bool) func(*prop.Source) *file {
		return func(s *prop.Source) *file {
			m := prop.NewMachine[*file](s)
			m.Call("Write", (*file).Write, nil)
			m.Call("Break", (*file).Break, func(s *prop.Source) (in struct{ f *file }) {
				if expectedPanicCount {
					s.MayPanic("left out")
				}
				return in
			})
			return m.Run()
		}
	}
	prop.CheckCalls(t, gen(false), func(t *prop.T, _ *file) { t.Without("Break") })
	cases, ended := 0, 0
	prop.CheckCalls(t, gen(true), func(t *prop.T, f *file) {
		cases++
		t.On("Break", func() { ended++; f.Break() })
	})
	if ended == 0 || ended > cases/2 {
		t.Errorf("Break ended %d of %d cases", ended, cases)
	}
}

type total struct{ n int }

func (t *total) Add(n uint32) { t.n += int(n % 1e7) }

func TestOneArgumentCanSpanTheDistanceToALimit(t *testing.T) {
	const limit = 7_654_321
	hit := false
	prop.CheckCalls(t, func(s *prop.Source) *total {
		m := prop.NewMachine[*total](s)
		m.Call("Add", (*total).Add, nil)
		m.Limit("t.n > limit", func(t *total) int { return t.n - limit })
		return m.Run()
	}, func(t *prop.T, sum *total) { t.After(func() { hit = hit || sum.n == limit }) })
	if !hit {
		t.Error("the total was never at its limit")
	}
}

func TestACapacityThatAnAimNamesIsFilled(t *testing.T) {
	type args struct{ limit int }
	for _, limit := range []int{1024, 8192, 65536} {
		full := false
		prop.CheckCalls(t, func(s *prop.Source) *queue {
			m := prop.NewMachine[*queue](s)
			m.New("newQueue", func(limit int) *queue { return &queue{limit: limit} }, func(s *prop.Source) (in args) {
				if in.limit = prop.Between(s, 1, 20); s.Aim("limit > most") {
					in.limit = prop.Near(s, limit)
				}
				return in
			})
			m.Call("Push", (*queue).Push, nil)
			m.Call("Pop", (*queue).Pop, nil)
			m.Limit("empty", func(q *queue) int { return len(q.items) })
			m.Limit("full", func(q *queue) int { return len(q.items) - q.limit })
			return m.Run()
		}, func(t *prop.T, q *queue) {
			t.On("Push", func(v int) { full = !q.Push(v) && q.limit == limit || full })
		})
		if !full {
			t.Errorf("no queue of %d was overfilled", limit)
		}
	}
}

// A cloakroom hands out stubs that have an exported field, by pointer and by value.
type (
	cloakroom struct{ Seats int }
	stub      struct {
		Label string
		room  *cloakroom
	}
)

func (c *cloakroom) Hang(label string) *stub { return &stub{label, c} }
func (c *cloakroom) Park() stub              { return stub{"car", c} }
func (c *cloakroom) Claim(stub)              {}

func TestEarlierPassesOnlyWhatCallsReturned(t *testing.T) {
	claimed := map[bool]int{}
	prop.CheckCalls(t, func(s *prop.Source) *cloakroom {
		m := prop.NewMachine[*cloakroom](s, prop.Earlier[stub]())
		m.Call("Hang", (*cloakroom).Hang, nil)
		m.Call("Park", (*cloakroom).Park, nil)
		m.Call("Claim", (*cloakroom).Claim, nil)
		return m.Run()
	}, func(t *prop.T, c *cloakroom) {
		t.On("Claim", func(s stub) {
			t.True(s.room == c, "the stub is from this room")
			claimed[s.Label == "car"]++
		})
	})
	if claimed[true] < 50 || claimed[false] < 50 {
		t.Errorf("%d values and %d pointers were passed on", claimed[true], claimed[false])
	}
}

func TestStartsAreAlternativesToConstructors(t *testing.T) {
	reaches(t, func(s *prop.Source) *point {
		m := prop.NewMachine[*point](s)
		m.New("diagonal", func() *point { return &point{-77, -77} }, nil)
		m.Start(prop.Zero[point]())
		m.Start(prop.Plain[point]())
		return m.Run()
	}, map[string]func(*point) bool{
		"constructed": func(p *point) bool { return *p == point{-77, -77} },
		"zero":        func(p *point) bool { return *p == point{} },
		"filled":      func(p *point) bool { return p.X != p.Y },
	})
}

type sketch struct{ n int }

func (k *sketch) Merge(other *sketch, weight int) { k.n++ }

// The aim lies in a method that takes another value of its own type.
func TestArgumentsGetCallsOfTheirOwnToALimitedDepth(t *testing.T) {
	type mergeArgs struct {
		k, other *sketch
		weight   int
	}
	depth, deepest, used := 0, 0, false
	var genSketch func(*prop.Source) *sketch
	genMerge := func(s *prop.Source) (in mergeArgs) {
		s.Fill(&in, prop.From(genSketch))
		used = used || depth == 1 && in.other != in.k && in.other.n > 0
		if s.Aim("weight == 7777") {
			in.weight = prop.Near(s, 7777)
		}
		return in
	}
	genSketch = func(s *prop.Source) *sketch {
		depth++
		defer func() { depth-- }()
		deepest = max(deepest, depth)
		m := prop.NewMachine[*sketch](s)
		m.Call("Merge", (*sketch).Merge, genMerge)
		return m.Run()
	}
	prop.CheckCalls(t, genSketch, nil)
	if deepest > 6 { // beyond 12, a case is discarded as endless
		t.Errorf("values were made %d deep", deepest)
	}
	if !used {
		t.Error("no argument had had a call of its own")
	}
}
