package prop

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/prop/engine"
)

// The parts of a case must hold its values, and encode to choices that draw them again.
func TestPartsRoundTrip(t *testing.T) {
	type values struct {
		A int8
		B int64
		C uint16
		D float64
		E string
		F []byte
	}
	var drawn values
	local, p := newTestExecutor(t, genMixture, func(s *Source) { drawn = Draw[values](s) })
	for seed := range uint64(2000) {
		var parts []engine.Part
		local.Execute(engine.Request{Seed: seed + 1, Size: int(seed % 40), OnPart: func(part engine.Part) {
			if part.Kind >= engine.IntPart {
				parts = append(parts, part)
			}
		}})
		expected := drawn
		seen := values{int8(parts[0].N), int64(parts[1].N), uint16(parts[2].N), math.Float64frombits(parts[3].N), string(parts[4].Text), parts[5].Text}
		if !Same(seen, expected) || int64(parts[0].N) != int64(expected.A) {
			t.Fatalf("seed %d: the parts hold %v, expected %v", seed, seen, expected)
		}
		if max(len(expected.E), len(expected.F)) > 2048 {
			continue
		}
		expected.E += strings.Repeat("z", 40) + "!"
		parts[4].Text = []byte(expected.E)
		var choices []uint64
		for _, part := range parts {
			choices = slices.Concat(choices, p.Encode(part))
		}
		local.Execute(engine.Request{Choices: choices})
		if !Same(drawn, expected) {
			t.Fatalf("seed %d: drew %v, expected %v", seed, drawn, expected)
		}
	}
}
