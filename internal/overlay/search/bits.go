package search

import "math/bits"

// Hashes and checksums have no slope, but most are simple in their bits. In a
// CRC or a mix of shifts and xors, each input bit flips a fixed set of output
// bits. In sums and products, an input bit changes no output bit below its own.

const maxBits = 96

// A flip is one bit of a variable, and the bits of the difference that it changes.
type flip struct {
	variable
	mask, effect uint64
}

func (b flip) apply(d editedCase) editedCase { return b.set(d, b.get(d)^b.mask) }

func (p point) difference() uint64 { return p.X ^ p.Y }

// solveBits tries to make the operands equal by flipping bits. It returns start if it cannot.
func (s descent) solveBits(start point, movers []variable) point {
	var flips []flip
	for _, v := range movers {
		if p := start.part(v.part); v.at < 0 && !p.isNumber() {
			continue
		}
		for bit := 0; bit < v.bits() && len(flips) < maxBits && !s.isBudgetExhausted(); bit++ {
			b := flip{variable: v, mask: 1 << bit}
			switch p := s.measure(b.apply(start.editedCase)); {
			case p.solved:
				return p
			case p.reached && p.difference() != start.difference():
				b.effect = p.difference() ^ start.difference()
				flips = append(flips, b)
			}
		}
	}
	if chosen, ok := eliminate(flips, start.difference()); ok {
		d := start.editedCase
		for _, b := range chosen {
			d = b.apply(d)
		}
		if p := s.measure(d); p.solved {
			return p
		}
	}
	return s.solveLowBitsFirst(start, flips)
}

// eliminate returns the flips whose effects add up to want, by Gaussian elimination.
func eliminate(flips []flip, want uint64) (chosen []flip, ok bool) {
	type row struct {
		effect uint64
		flips  [(maxBits + 63) / 64]uint64
	}
	var basis [64]row // by highest bit
	reduce := func(r row) row {
		for r.effect != 0 && basis[bits.Len64(r.effect)-1].effect != 0 {
			pivot := basis[bits.Len64(r.effect)-1]
			r.effect ^= pivot.effect
			for i := range r.flips {
				r.flips[i] ^= pivot.flips[i]
			}
		}
		return r
	}
	for i, b := range flips {
		r := row{effect: b.effect}
		r.flips[i/64] = 1 << (i % 64)
		r = reduce(r)
		if r.effect != 0 {
			basis[bits.Len64(r.effect)-1] = r
		}
	}
	rest := reduce(row{effect: want})
	for i, b := range flips {
		if rest.flips[i/64]>>(i%64)&1 == 1 {
			chosen = append(chosen, b)
		}
	}
	return chosen, rest.effect == 0
}

// solveLowBitsFirst puts the bits of the difference right from the lowest up.
func (s descent) solveLowBitsFirst(start point, flips []flip) point {
	for p := start; !s.isBudgetExhausted(); {
		lowest, lifted := bits.TrailingZeros64(p.difference()), false
		for _, b := range flips {
			if bits.TrailingZeros64(b.effect) != lowest || s.isBudgetExhausted() {
				continue
			}
			q := s.measure(b.apply(p.editedCase))
			if q.solved {
				return q
			}
			lifted = q.reached && bits.TrailingZeros64(q.difference()) > lowest
			if lifted {
				p = q
				break
			}
		}
		if !lifted {
			break
		}
	}
	return start
}
