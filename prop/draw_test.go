package prop_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/randgen/randgen/prop"
)

// collect returns every case of a default run.
func collect[V any](t *testing.T, gen func(*prop.Source) V, opts ...prop.Option) (all []V) {
	prop.Check(t, gen, func(_ *prop.T, v V) { all = append(all, v) }, opts...)
	return all
}

// reaches checks that a default run has a case of each kind.
func reaches[V any](t *testing.T, gen func(*prop.Source) V, kinds map[string]func(V) bool) {
	t.Helper()
	all := collect(t, gen)
	for name, is := range kinds {
		if !slices.ContainsFunc(all, is) {
			t.Errorf("none of %d cases is %s", len(all), name)
		}
	}
}

func TestHammingDistanceIsFlat(t *testing.T) {
	all := collect(t, func(s *prop.Source) int {
		a := draw[uint64](s)
		return bits.OnesCount64(a ^ prop.Like(s, a))
	}, prop.Weight(10))
	var counts [65]float64
	for _, distance := range all {
		counts[distance]++
	}
	mean := float64(len(all)) / 65
	for distance, n := range counts {
		if math.Abs(n-mean) > 5*math.Sqrt(mean) {
			t.Errorf("distance %d came %v times, want about %.0f", distance, n, mean)
		}
	}
}

func TestSeeds(t *testing.T) {
	run := func(seed, duration string) []string {
		t.Setenv("RANDGEN_SEED", seed)
		t.Setenv("RANDGEN_TIME", duration)
		return collect(t, draw[string])
	}
	first := run("", "")
	if !slices.Equal(first, run("", "")) {
		t.Error("two runs differ")
	}
	if slices.Equal(first, run("any text", "")) {
		t.Error("the seed changes nothing")
	}
	if longer := run("", "50ms"); !slices.Equal(first, longer[:len(first)]) {
		t.Error("a timed run does not start with the default one")
	}
}

func TestEdgesAreReached(t *testing.T) {
	integers := map[string]func([2]int64) bool{}
	for _, n := range []int64{math.MinInt64, math.MaxInt64, -1, 0, 127, -128, 255, 256, 32767, 65535, 65536} {
		integers[fmt.Sprint(n)] = func(v [2]int64) bool { return v[1] == n }
	}
	reaches(t, draw[[2]int64], integers)
	reaches(t, draw[[2]float64], map[string]func([2]float64) bool{
		"NaN":           func(v [2]float64) bool { return math.IsNaN(v[0]) },
		"negative zero": func(v [2]float64) bool { return v[0] == 0 && math.Signbit(v[0]) },
		"close": func(v [2]float64) bool {
			return v[0] != v[1] && (math.Float64bits(v[0])^math.Float64bits(v[1]))>>24 == 0
		},
	})
	texts := map[string]func(string) bool{"invalid": func(s string) bool { return !utf8.ValidString(s) }}
	for _, n := range []int{0, 1, 2, 3, 7, 8, 9, 15, 16, 255, 256, 257, 65535, 65536, 65537} {
		texts[fmt.Sprint("of length ", n)] = func(s string) bool { return len(s) == n }
	}
	reaches(t, draw[string], texts)
	reaches(t, draw[[2][]point], map[string]func([2][]point) bool{
		"equal": func(v [2][]point) bool { return len(v[0]) > 3 && slices.Equal(v[0], v[1]) },
		"alike at first": func(v [2][]point) bool {
			return len(v[0]) > 2 && len(v[1]) > 2 && v[0][0] != v[0][1] && slices.Equal(v[0][:2], v[1][:2]) && v[0][2] != v[1][2]
		},
		"one field apart": func(v [2][]point) bool {
			return len(v[0]) > 1 && v[0][0].X == v[0][1].X && v[0][0].X > 1000 && v[0][0].Y != v[0][1].Y
		},
		"sorted": func(v [2][]point) bool {
			return len(v[0]) > 9 && v[0][0] != v[0][5] && slices.IsSortedFunc(v[0], prop.Compare)
		},
	})
}

func TestAimsEnumerateTheirChoices(t *testing.T) {
	type args struct {
		n    int
		data []byte
	}
	kinds := map[string]func(args) bool{}
	var arms []int
	for arm := 1000; arm < 201000; arm += 1000 {
		arms = append(arms, arm)
		kinds[fmt.Sprint(arm+1)] = func(in args) bool { return in.n == arm+1 }
	}
	for n := 4; n <= 20; n++ {
		kinds[fmt.Sprint("cut to ", n)] = func(in args) bool {
			return in.n == -8 && len(in.data) == n && cap(in.data) == n && strings.HasPrefix(string(in.data), "\x57\xa1\xde\xc0")
		}
	}
	reaches(t, func(s *prop.Source) (in args) {
		if s.Fill(&in); s.Aim("switch") {
			in.n = prop.Near(s, arms...)
		}
		if s.Aim("magic") {
			in.n = prop.Near(s, -7)
			in.data = prop.Cut(s, prop.PutLE(s, prop.PutBE(s, in.data, 0, uint16(0x57a1)), 2, uint16(0xc0de)), 4)
		}
		if s.Aim("out of range") {
			in.data[99] = 1
		}
		return in
	}, kinds)
}

func TestFlagsAreSetInSuccessiveBytes(t *testing.T) {
	reaches(t, func(s *prop.Source) []byte {
		s.Hint("masks", 0x02, 0x08, 0x10, 0x40, 0x80)
		return draw[[]byte](s)
	}, map[string]func([]byte) bool{"three flags": func(b []byte) bool { return string(b) == "\x10\x08\x40" }})
}

func TestAimsMeetTheirPostconditions(t *testing.T) {
	prop.Check(t, draw[[3]int8], func(t *prop.T, in [3]int8) {
		s, lo, hi := t.Source(), min(in[0], in[1]), max(in[0], in[1])
		n := prop.Within(s, in[2], lo, hi)
		t.True(lo <= n && n <= hi && (n == in[2] || in[2] < lo || in[2] > hi), "Within")
		t.True(prop.AtLeast(s, in[2], hi) >= hi && prop.AtMost(s, in[2], lo) <= lo, "AtLeast and AtMost")
		f := prop.Within(s, float32(math.NaN()), float32(lo), float32(hi))
		t.True(float32(lo) <= f && f <= float32(hi), "Within, of floats")
		t.True(prop.Near[int8](s, 127) >= 126 && prop.Near[uint](s, 0) <= 1, "Near does not wrap")
		t.True(prop.Bits[int8](s, 0x0f, 5)&0x0f == 5, "Bits")
		t.True((prop.Every[int64](s, 1000, 5)-4)%1000 <= 2, "Every")
		t.True(prop.Not(s, in[0], 0, in[0]) != in[0], "Not")

		size := int(uint8(n))
		t.Equal(len(prop.Resize(s, map[int]bool{1: true}, size)), size)
		t.Equal(len(prop.Resize(s, []point{{}}, size)), size)
		t.Equal(prop.Grow(s, "abc", size)[:3], "abc")
		t.Equal(prop.Put(s, "abc", 2, "XY"), "abXY")
		t.Equal(strings.Replace(prop.Insert(s, "abc", "X"), "X", "", 1), "abc")
		t.True(slices.IsSorted(prop.Sorted(in[:])), "Sorted")
		t.True(len(prop.Roomy(s, []byte(nil))) > 8*size, "Roomy")

		original := []point{{1, 2}}
		prop.Like(s, original)
		t.Equal(original, []point{{1, 2}})
	})
	reaches(t, func(s *prop.Source) string { return prop.Damage(s, "abcdef") }, map[string]func(string) bool{
		"intact":   func(s string) bool { return s == "abcdef" },
		"cut":      func(s string) bool { return s == "abcde" },
		"nudged":   func(s string) bool { return s == "abddef" },
		"extended": func(s string) bool { return len(s) > 6 },
	})
}

func TestRecursiveValuesReachAHint(t *testing.T) {
	reaches(t, func(s *prop.Source) *tree {
		s.Hint("depth > 300", 300)
		return draw[*tree](s)
	}, map[string]func(*tree) bool{
		"at the limit": func(v *tree) bool { return v.depth() == 300 },
		"past it":      func(v *tree) bool { return v.depth() == 301 },
		"bushy":        func(v *tree) bool { return v.Left.depth() > 1 && v.Right.depth() > 1 },
	})
	reaches(t, func(s *prop.Source) expr {
		s.Hint("n > 200", 200)
		return prop.Draw[expr](s, exprs...)
	}, map[string]func(expr) bool{
		"deep": func(e expr) bool { return e.depth() == 201 },
		"wide": func(e expr) bool { s, ok := e.(*sum); return ok && len(s.Terms) == 201 },
	})
}

type (
	colour       uint8
	access       uint8
	secret       struct{ n int }
	inner        struct{ Promoted int }
	choiceRecord struct {
		inner
		Mu     sync.Mutex
		hidden int
	}
	everything struct {
		colours []colour
		access  access
		secret  *secret
		record  *choiceRecord
		point   point
		when    time.Time
		value   any
		err     error
		ctx     context.Context
		r       io.ReadSeeker
		w       io.StringWriter
		numbers <-chan complex64
		less    func(a, b string) bool
		key     func(point) string
		pairs   func(yield func(int, string) bool)
		table   map[[2]bool][40]uint16
	}
)

func genPoint(s *prop.Source) point {
	p := prop.Draw[point](s)
	p.Y = p.X
	return p
}

func genEverything(s *prop.Source) (in everything) {
	s.Fill(&in, prop.Enum[colour](3, 5), prop.Flags[access](1, 8), prop.Fields[secret](), prop.From(genPoint))
	return in
}

func TestFill(t *testing.T) {
	prop.Check(t, genEverything, func(t *prop.T, in everything) {
		again := prop.Again(t, in)
		t.Equal(again, in)
		t.True(again.record != in.record, "the copy is independent")
		t.True(!slices.ContainsFunc(in.colours, func(c colour) bool { return c != 3 && c != 5 }), "colours are listed")
		t.True(in.access&^9 == 0 && in.point.X == in.point.Y, "recipes are followed")
		t.True(in.record.hidden == 0 && in.record.Mu.TryLock(), "private state is zero")
		t.True(in.value != nil && in.err != nil && in.ctx != nil && in.r != nil && in.w != nil && in.table != nil, "nothing is nil")
		t.True(in.less("a", "b") && !in.less("b", "a"), "less is an order")
		t.Equal(in.key(point{1, 2}), again.key(point{1, 2}))
		for range in.numbers {
		}
		t.Consume(in.pairs, in.r, nil)
	})
	reaches(t, genEverything, map[string]func(everything) bool{
		"filled in private": func(in everything) bool { return in.secret.n != 0 && in.record.Promoted != 0 },
		"in another zone":   func(in everything) bool { return in.when.Location() != time.UTC },
		"varying":           func(in everything) bool { return in.key(point{1, 2}) != in.key(point{2, 1}) },
		"a failing writer":  func(in everything) bool { _, err := in.w.WriteString("some text"); return err != nil },
	})
}

func TestReaderKeepsTheContract(t *testing.T) {
	prop.Check(t, draw[[]byte], func(t *prop.T, data []byte) {
		got, err := io.ReadAll(prop.NewReader(t.Source(), data))
		t.NoError(err)
		t.Equal(got, data)
	})
	if err := iotest.TestReader(&prop.Reader{Data: []byte("some text")}, []byte("some text")); err != nil {
		t.Error(err)
	}
}

func TestIndexedKeepsToBothTheRangeAndTheType(t *testing.T) {
	prop.Check(t, draw[[3]int16], func(t *prop.T, in [3]int16) {
		lo, hi := int(in[0]), int(in[1])
		u, n := prop.Indexed(t.Source(), uint8(in[2]), lo, hi), prop.Indexed(t.Source(), int8(in[2]), lo, hi)
		t.True(lo <= int(u) && int(u) <= hi && lo <= int(n) && int(n) <= hi, "in range")
	})
	reaches(t, func(s *prop.Source) uint8 { return prop.Indexed(s, draw[uint8](s), -5, 300) },
		map[string]func(uint8) bool{"zero": func(n uint8) bool { return n == 0 }, "the largest": func(n uint8) bool { return n == 255 }})
}

func TestWordsAreReadAsWritten(t *testing.T) {
	prop.Check(t, draw[int32], func(t *prop.T, n int32) {
		s := t.Source()
		t.Equal(prop.WordBE[int32](prop.PutBE(s, "ab", 3, n), 3), n)
		t.Equal(prop.WordLE[int32](prop.PutLE(s, []byte("abcdefgh"), 1, n), 1), n)
		t.Equal(prop.WordBE[uint8](prop.PutByte(s, "", 2, byte(n)), 2), byte(n))
		t.Equal(prop.WordBE[uint16]("\x01\x02", 0), uint16(0x0102))
	})
}

func TestFactoryReturnsNewValues(t *testing.T) {
	gen := func(s *prop.Source) func() hash.Hash {
		return prop.Draw[func() hash.Hash](s, prop.Made("New", sha256.New))
	}
	prop.Check(t, gen, func(t *prop.T, newHash func() hash.Hash) { t.True(newHash() != newHash(), "the hashes are distinct") })
}
