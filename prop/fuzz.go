package prop

import (
	"cmp"
	"context"
	"encoding/binary"
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// Fuzz makes a fuzz target of a test: each input is the choices of one case,
// and the seeds are the directed cases. The test must be a Test function that
// passes its t to one [Check] or [CheckCalls], and does nothing else with it.
func Fuzz(f *testing.F, test func(*testing.T)) {
	f.Helper()
	const (
		maxBlocked = 1000 // in one fuzzing process, since each leaves a goroutine behind
		// A few changed bytes can ask for a huge case, and engines take a slow input for a hang.
		fuzzWork = engine.DefaultWork / 32
	)
	p := extractProperty(test)
	if p == nil {
		f.Fatal("prop.Fuzz needs a Test function that uses its t only for one call of Check or CheckCalls")
	}
	// An engine other than go test defines no flags, and calls Fuzz for every input.
	role := flag.Lookup("test.fuzzworker")
	fuzzing := role == nil || role.Value.String() == "true"
	known := p.newKnownTracker(loadKnownFailures(f))
	only := &lane{ctx: context.Background()}
	defer only.Close()
	// A known crash or hang would end the fuzzing process, so cases then run in a worker, without coverage.
	s, release := p.newSupervisor(only, fuzzing && (role == nil || !known.HasFatal()))
	defer release()
	s.MatchKnown = known.match
	if role == nil {
		s.Fallback = nil
		s.State.Limits.Timeout = time.Hour // no worker can confirm a hang, so the engine's timeout decides
	} else if !fuzzing {
		p.addSeeds(f, *s)
		stopMinimising()
	}
	blockedCount := 0
	f.Fuzz(func(t *testing.T, data []byte) {
		if blockedCount >= maxBlocked {
			t.Skip("too many calls have blocked")
		}
		s.State.KnownCauses = nil
		s.OnFailure = func(result engine.Result) {
			t.Error(p.formatFailure(result))
		}
		// The engine reuses data, and a stuck case may still read it.
		result := s.Execute(engine.Request{FuzzInput: slices.Clone(data), Limits: engine.Limits{Work: fuzzWork}})
		if result.Status == engine.Blocked {
			blockedCount++
		}
		if result.Status == engine.Errored {
			t.Fatal(result.Reason)
		} else if result.Status != engine.Passed && !t.Failed() {
			t.Skip(cmp.Or(result.Reason, string(result.Status)))
		}
	})
}

// stopMinimising turns -fuzzminimizetime off unless it was given. The engine would
// stall for up to a minute at each input that takes a generator's loop further,
// and a failure is shrunk here anyway.
func stopMinimising() {
	const name = "test.fuzzminimizetime"
	given := false
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	if !given {
		_ = flag.Set(name, "0s") // the flag is defined, and the value is valid
	}
}

// addSeeds adds the directed cases that pass, and one for each failure. It has to
// run them, since a call sequence is planned as it goes. The supervisor is a copy.
func (p *property) addSeeds(f *testing.F, s engine.Supervisor) {
	set, err := readSettings()
	if err != nil {
		f.Fatal(err)
	}
	added := map[string]bool{}
	add := func(choices []uint64) {
		if seed := bytesOf(choices); !added[string(seed)] {
			added[string(seed)] = true
			f.Add(seed)
		}
	}
	s.OnFound = func(result engine.Result) bool {
		add(result.Choices)
		return false
	}
	input := seedInput{Seed: set.seed, All: flag.Lookup("test.fuzz").Value.String() != ""}
	failed := seedJob.Search(&s, input, func(choices []uint64) (_ struct{}) {
		add(choices)
		return
	})
	if failed != nil {
		f.Fatal(failed.Reason)
	}
}

// seedJob sends the choices of each seed.
const seedJob engine.Job[seedInput, []uint64, struct{}] = "seeds"

type seedInput struct {
	Seed string
	All  bool // without -fuzz a few are enough, because the test itself runs them all
}

func init() {
	const quickSeeds = 3 // for each aim: at, above and below
	seedJob.Implement(func(s *engine.Session, input seedInput, send func([]uint64) struct{}) []uint64 {
		tried := map[aim]int{}
		s.Test().Search(s, engine.Round{Seed: input.Seed, DirectedOnly: true}, func(request engine.Request) engine.Result {
			g := request.Strategy.(*strategy).enumerator
			if !input.All && (g.sample > 0 || tried[g.aim] == quickSeeds) {
				return engine.Result{Status: engine.Discarded}
			}
			tried[g.aim]++
			result := s.Execute(request)
			// Further samples of the other inputs would only spread the fuzzer's effort.
			if result.Status == engine.Passed && g.sample < 2 {
				send(result.Choices)
			}
			s.Report(result)
			return result
		})
		return nil
	})
}

// A choice below escape is one byte, so that changing, adding or deleting a
// byte does the same to one choice, and most counts stay small. A larger one
// is escape, and then the rest of it as a varint.
const escape = 255

func bytesOf(choices []uint64) []byte {
	data := []byte{}
	for _, c := range engine.TrimZeros(choices) {
		if data = append(data, byte(min(c, escape))); c >= escape {
			data = binary.AppendUvarint(data, c-escape)
		}
	}
	return data
}

// readChoice takes a choice from 0 to limit off the front of data. One that is out
// of range wraps around, and a large one stays large, or the last few byte values
// of a text would seldom come up.
func readChoice(data []byte, limit uint64) (choice uint64, rest []byte) {
	first, rest := uint64(data[0]), data[1:]
	switch {
	case limit < escape:
		return first % (limit + 1), rest
	case first < escape:
		return first, rest
	}
	more, n := binary.Uvarint(rest) // zero if it is cut off or too large
	return escape + more%(limit-escape+1), rest[max(n, -n):]
}
