package prop

import (
	"math"
	"math/bits"
)

// An rng is a SplitMix64 generator, which gives the same cases in every Go release.
type rng uint64

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func hash(text string) (h uint64) {
	for i := range len(text) {
		h = mix(h + uint64(text[i]) + 1)
	}
	return h
}

func (r *rng) next() uint64 {
	*r += 0x9e3779b97f4a7c15
	return mix(uint64(*r))
}

func (r *rng) upTo(limit uint64) uint64 {
	if limit == math.MaxUint64 {
		return r.next()
	}
	n, _ := bits.Mul64(r.next(), limit+1)
	return n
}

func (r *rng) below(n int) int      { return int(r.upTo(uint64(n - 1))) }
func (r *rng) percent(p int) bool   { return r.below(100) < p }
func (r *rng) fraction() float64    { return float64(r.next()>>11) / (1 << 53) }
func (r *rng) smallOffset() int     { return oneOf(r, 0, 0, -1, 1) }
func oneOf[V any](r *rng, v ...V) V { return v[r.below(len(v))] }

// ofLength returns a number whose bit length is uniform from 0 to width.
func (r *rng) ofLength(width int) uint64 {
	return (r.next() | 1<<63) >> (64 - r.below(width+1))
}

// flipMask returns a mask in which the number of set bits is uniform from 0 to width.
func (r *rng) flipMask(width int) (mask uint64) {
	left := r.below(width + 1)
	for i := 0; left > 0; i++ {
		if r.below(width-i) < left {
			mask |= 1 << i
			left--
		}
	}
	return mask
}
