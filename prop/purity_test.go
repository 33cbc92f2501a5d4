package prop

import (
	"slices"
	"testing"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

type node struct {
	Next     *node
	Children []node
	Tags     map[string]float32
}

type ledger struct{ entries []any }

func (l *ledger) Add(key int, text string, n *node) int {
	l.entries = append(l.entries, key, text, n)
	return len(l.entries)
}

func (l *ledger) Merge(other *ledger, when time.Time) {
	l.entries = append(l.entries, len(other.entries), when)
}
func (l *ledger) Drop() { l.entries = l.entries[:len(l.entries)/2] }

func genLedger(s *Source) *ledger {
	s.Hint("n > 40", 40, "token")
	m := NewMachine[*ledger](s, From(genLedger))
	m.Call("Add", (*ledger).Add, nil)
	m.Call("Merge", (*ledger).Merge, nil)
	m.Call("Drop", (*ledger).Drop, nil)
	m.Limit("full", func(l *ledger) int { return len(l.entries) - 90 })
	return m.Run()
}

type mixture struct {
	a, b  []node
	Texts [][]byte
	P, Q  *[3]int
	L     *ledger
}

func genMixture(s *Source) (in mixture) {
	s.Fill(&in, From(genLedger))
	if s.Aim("long") {
		in.a = Resize(s, in.a, Near(s, 50))
		in.b = Like(s, in.a)
	}
	return in
}

// newTestExecutor returns an executor in this process for a property that only draws.
func newTestExecutor(t *testing.T, gen any, draw func(*Source)) (*engine.Local, *property) {
	p := newProperty(t, gen, nil)
	p.body = draw
	local := engine.NewLocal(p)
	t.Cleanup(local.Close)
	return local, p
}

// Shrinking and replay rest on this: the recorded choices alone give the case again.
func TestCasesFollowFromTheirChoices(t *testing.T) {
	var last any
	for name, draw := range map[string]func(*Source){
		"values": func(s *Source) { last = genMixture(s) },
		"calls": func(s *Source) {
			s.watch = func(any) *T { return &T{s: s} }
			last = genLedger(s)
		},
	} {
		local, p := newTestExecutor(t, genMixture, draw)
		for i := range 600 {
			fresh := choiceStream{random: true, bias: newBias(mix(hash(name)+uint64(i)), i%maxSize)}
			if aims := p.searchState.aims; len(aims) > 1 && i%4 == 0 {
				fresh.enumerator = &enumerator{aim: aims[i/4%len(aims)], digits: []int{i / 8, i / 16, i / 32}, sample: i % 3}
			}
			first := local.Execute(engine.Request{Strategy: &strategy{choiceStream: fresh}})
			drawn, choices := last, slices.Clone(first.Choices)
			again := local.Execute(engine.Request{Choices: engine.TrimZeros(choices)})
			if again.Status != first.Status || !slices.Equal(again.Choices, choices) || !Same(drawn, last) {
				t.Fatalf("%s: case %d changed when replayed from %v", name, i, choices)
			}
		}
	}
}

// A guided search keeps the start of a case and draws the rest afresh.
func TestRedrawnCaseReplays(t *testing.T) {
	gen := func(s *Source) [][2]int64 {
		s.Hint("n > 256", 256)
		return Draw[[][2]int64](s)
	}
	for seed := range uint64(3000) {
		// The first repetition has a random mode, which the rest of the choice sequence does not list.
		s := newSource(choiceStream{queued: []uint64{4, seed | 2}, random: true, bias: newBias(seed, maxSize)})
		if drawn := gen(s); !Same(drawn, gen(newSource(choiceStream{queued: s.record.choices}))) {
			t.Fatalf("seed %d: the choices %v replay as another case", seed, s.record.choices)
		}
	}
}
