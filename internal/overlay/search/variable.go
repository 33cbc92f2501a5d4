package search

import (
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/randgen/randgen/internal/overlay/trace"
)

// A variable is a number in a case, as a position from zero to most. Positions
// are in the order of the values, so that a gap can be followed downhill.
type variable struct {
	part int
	at   int // in a text, if the variable is a single byte of it; otherwise -1
	most uint64
	get  func(editedCase) uint64
	set  func(editedCase, uint64) editedCase
}

func (v variable) bits() int { return bits.Len64(v.most) }

// variables lists the numbers in a case: its numeric parts, and of each text
// the length, the bytes and the runs of digits.
func variables(o *Case) (all []variable) {
	for i, p := range o.Parts {
		if p.Kind != Text {
			// Flags and seeds have no slope.
			if p.Kind != Choice || 2 < p.Most && p.Most < math.MaxUint64 {
				all = append(all, numberVariable(i, p))
			}
			continue
		}
		all = append(all, variable{i, -1, MaxText,
			func(d editedCase) uint64 { return uint64(len(d.part(i).Text)) },
			func(d editedCase, n uint64) editedCase { return d.resized(i, int(min(n, MaxText))) }})
		for at, b := range p.Text {
			all = append(all, wordVariable(i, at, 1, false))
			if isDigit(b) && (at == 0 || !isDigit(p.Text[at-1])) {
				all = append(all, decimalVariable(i, at))
			}
		}
	}
	return all
}

func numberVariable(i int, p Part) variable {
	const middle = 1 << 63
	most, zero := p.Most, uint64(0)
	switch {
	case p.Kind == Float:
		return variable{i, -1, math.MaxUint64,
			func(d editedCase) uint64 { return trace.Rank(d.part(i).float(), 64) + middle },
			func(d editedCase, n uint64) editedCase {
				return d.withNumber(i, math.Float64bits(trace.Unrank(n-middle, 64)))
			}}
	case p.Kind == Int:
		zero = most/2 + 1
	case p.isCount():
		most = min(most, maxCount)
	}
	return variable{i, -1, most,
		func(d editedCase) uint64 { return d.part(i).N + zero },
		func(d editedCase, n uint64) editedCase { return d.withNumber(i, n-zero) }}
}

// wordVariable reads some bytes of a text as an integer. Another variable may have cut them off.
func wordVariable(i, at, width int, bigEndian bool) variable {
	v := variable{part: i, at: -1, most: math.MaxUint64 >> (64 - 8*width)}
	if width == 1 {
		v.at = at
	}
	shift := func(k int) int {
		if bigEndian {
			k = width - 1 - k
		}
		return 8 * k
	}
	v.get = func(d editedCase) (n uint64) {
		text := d.part(i).Text
		for k := 0; k < width && at+k < len(text); k++ {
			n |= uint64(text[at+k]) << shift(k)
		}
		return n
	}
	v.set = func(d editedCase, n uint64) editedCase {
		text := slices.Clone(d.part(i).Text)
		for k := 0; k < width && at+k < len(text); k++ {
			text[at+k] = byte(n >> shift(k))
		}
		return d.withText(i, text)
	}
	return v
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func decimalVariable(i, at int) variable {
	digits := func(d editedCase) (from, to int) {
		text := d.part(i).Text
		from = min(at, len(text))
		for to = from; to < len(text) && isDigit(text[to]); to++ {
		}
		return from, to
	}
	return variable{i, -1, math.MaxInt64,
		func(d editedCase) uint64 {
			from, to := digits(d)
			n, _ := strconv.ParseUint(string(d.part(i).Text[from:to]), 10, 63) // the largest, if it is larger
			return n
		},
		func(d editedCase, n uint64) editedCase {
			from, to := digits(d)
			return d.spliced(i, from, to, strconv.AppendUint(nil, n, 10))
		}}
}

// withWords puts first, for each range of two to eight bytes among some variables, the words that they may be.
func withWords(some []variable) (all []variable) {
	var single []variable
	for _, v := range some {
		if v.at >= 0 {
			single = append(single, v)
		}
	}
	slices.SortFunc(single, func(a, b variable) int { return (a.part-b.part)*(MaxText+2) + a.at - b.at })
	for len(single) > 0 {
		first, width := single[0], 1
		for width < len(single) && single[width].part == first.part && single[width].at == first.at+width {
			width++
		}
		if 2 <= width && width <= 8 {
			all = append(all, wordVariable(first.part, first.at, width, true), wordVariable(first.part, first.at, width, false))
		}
		single = single[width:]
	}
	return append(all, some...)
}
