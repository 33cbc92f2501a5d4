package prop

import (
	"math"
	"slices"
	"testing"

	"github.com/randgen/randgen/prop/engine"
)

func TestSeedsRoundTrip(t *testing.T) {
	var last mixture
	local, _ := newTestExecutor(t, genMixture, func(s *Source) { last = genMixture(s) })
	for i := range 200 {
		first := local.Execute(engine.Request{Seed: mix(uint64(i)) | 1, Size: i % maxSize})
		drawn, choices := last, slices.Clone(first.Choices)
		again := local.Execute(engine.Request{FuzzInput: bytesOf(choices)})
		if !slices.Equal(again.Choices, choices) || !Same(drawn, last) {
			t.Fatalf("case %d changed on the way through its seed: %v", i, choices)
		}
	}
}

func TestReadChoice(t *testing.T) {
	for _, c := range []struct {
		data       string
		most, want uint64
		left       int
	}{
		{"\x07\x01", 1, 1, 1},
		{"\xff\x01", 9, 5, 1},
		{"\xfe\x01", 1000, 254, 1},
		{"\xff\x7f\x01", 257, 256, 1},
		{"\xff", 1000, 255, 0},
		{"\xff\x80", 1000, 255, 1},
		{"\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x7f\x01", 1000, 255, 1},
		{string(bytesOf([]uint64{math.MaxUint64, 1})), math.MaxUint64, math.MaxUint64, 1},
	} {
		if got, rest := readChoice([]byte(c.data), c.most); got != c.want || len(rest) != c.left {
			t.Errorf("readChoice(%q, %d) = %d with %d bytes left, want %d with %d", c.data, c.most, got, len(rest), c.want, c.left)
		}
	}
}
