package search

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/randgen/randgen/prop/engine"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
)

// An operand is often a substring of the input, in one of a few encodings. Writing
// the other operand there (input-to-state replacement) then matches a magic value or a checksum at once.

const (
	copiesPerEntry = 24
	maxMatches     = 16 // of one encoding in one text
	maxWords       = 512
)

// replaceOperands tries the replacements for what a case logged at some comparisons.
func (s entryFuzzer) replaceOperands(o *Case, log []trace.Entry, sites []int) {
	tried := map[uint64]bool{}
	for _, site := range sites {
		for i := len(log) - 1; i >= 0 && !s.isBudgetExhausted(); i-- {
			if log[i].Site != site {
				continue
			}
			s.addToDictionary(log[i])
			for _, d := range s.sample(s.listReplacements(editedCase{base: o}, log[i], !s.job.Sites[site].Equality), copiesPerEntry) {
				if sequence := d.encodeChoices(s.test); !tried[engine.Hash(sequence)] && !s.isBudgetExhausted() {
					tried[engine.Hash(sequence)] = true
					s.runWithRepair(s.newRequest(sequence))
				}
			}
		}
	}
}

// addToDictionary keeps operands for random mutations.
func (f *fuzzer) addToDictionary(entry trace.Entry) {
	if kind := f.job.Sites[entry.Site].Kind; kind == wire.Signed || kind == wire.Unsigned {
		f.numbers = appendBounded(f, appendBounded(f, f.numbers, entry.X), entry.Y)
	}
	for _, text := range entry.Texts {
		if text != "" {
			f.words = appendBounded(f, f.words, []byte(text))
		}
	}
}

func appendBounded[V any](f *fuzzer, list []V, v V) []V {
	if len(list) < maxWords {
		return append(list, v)
	}
	list[f.IntN(len(list))] = v
	return list
}

// listReplacements returns the edited cases in which one operand replaces the other, the likeliest first.
// With beside set, it also returns those with the other's neighbours.
func (f *fuzzer) listReplacements(d editedCase, entry trace.Entry, beside bool) []editedCase {
	var found []match
	offsets := []uint64{0}
	if beside {
		offsets = append(offsets, 1, math.MaxUint64)
	}
	f.effort += int64(len(d.base.Choices)) / 16
	switch kind := f.job.Sites[entry.Site].Kind; {
	case entry.Texts != [2]string{}:
		x, y := []byte(entry.Texts[0]), []byte(entry.Texts[1])
		found = slices.Concat(textMatches(d, x, y), textMatches(d, y, x))
	case kind == wire.Float32 || kind == wire.Float64:
		for _, by := range offsets {
			x, y := kind.Float(entry.X), kind.Float(entry.Y)
			found = slices.Concat(found, floatMatches(d, x, kind.Float(entry.Y+by)), floatMatches(d, y, kind.Float(entry.X+by)))
		}
	default:
		for _, by := range offsets {
			found = slices.Concat(found, numberMatches(d, entry.X, entry.Y+by), numberMatches(d, entry.Y, entry.X+by))
			if f.job.Sites[entry.Site].IsLength {
				found = append(found, findLengthFields(d, entry.X, entry.Y+by)...)
			}
		}
		if beside && f.job.Sites[entry.Site].Constant { // the operand may be one more than the input, as the end of a range is
			for _, m := range numberMatches(d, entry.X-1, entry.Y-1) {
				found = append(found, match{0, m.apply})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b match) int { return b.strength - a.strength })
	editedCases := make([]editedCase, min(len(found), 4*copiesPerEntry))
	for i := range editedCases {
		editedCases[i] = found[i].apply()
	}
	return editedCases
}

// A match is a position at which an operand occurs. The longer it is, the less likely it is chance.
type match struct {
	strength int
	apply    func() editedCase
}

func numberMatches(d editedCase, from, to uint64) (found []match) {
	var pairs [][2][]byte
	for i, p := range d.base.Parts {
		switch {
		case p.Kind == Text:
			if uint64(len(p.Text)) == from && to <= maxCount {
				found = append(found, match{3, func() editedCase { return d.resized(i, int(to)) }})
			}
			if pairs == nil {
				pairs = listEncodings(from, to)
			}
			for _, pair := range pairs {
				found = append(found, findMatches(d, i, pair[0], pair[1])...)
			}
		case p.Kind == Float:
			if p.float() == float64(int64(from)) {
				found = append(found, match{4, func() editedCase { return d.withNumber(i, math.Float64bits(float64(int64(to)))) }})
			}
		case p.isNumber() && (p.N^from)&p.Most == 0, p.N == from && to <= p.Most && p.Most > 2:
			strength := 1
			if p.Kind != Choice && p.Most > math.MaxUint8 {
				strength = 8
			}
			found = append(found, match{strength, func() editedCase { return d.withNumber(i, to) }})
		case p.Kind == Choice && 2 < p.Most && p.Most < math.MaxUint8 && p.N+to-from <= p.Most:
			// The member of an enum is drawn by its index, which moves with its value.
			found = append(found, match{0, func() editedCase { return d.withNumber(i, p.N+to-from) }})
		}
	}
	return found
}

// findLengthFields finds the bytes and the decimal numbers in texts that may give the length from of what follows them.
// A match sets that to a greater length, and pads what follows to it.
func findLengthFields(d editedCase, from, to uint64) (found []match) {
	if from >= to || to > math.MaxUint8 {
		return nil
	}
	for i, p := range d.base.Parts {
		for _, pair := range [][2][]byte{{{byte(from)}, {byte(to)}}, {fmt.Append(nil, from), fmt.Append(nil, to)}} {
			for _, m := range findMatches(d, i, pair[0], pair[1]) {
				found = append(found, match{2, func() editedCase {
					return m.apply().resized(i, len(p.Text)+len(pair[1])-len(pair[0])+int(to-from))
				}})
			}
		}
	}
	return found
}

// listEncodings returns both integers in each encoding.
func listEncodings(from, to uint64) (pairs [][2][]byte) {
	add := func(encode func(n uint64) []byte) {
		pair := [2][]byte{encode(from), encode(to)}
		if !slices.ContainsFunc(pairs, func(old [2][]byte) bool { return bytes.Equal(old[0], pair[0]) && bytes.Equal(old[1], pair[1]) }) {
			pairs = append(pairs, pair)
		}
	}
	for _, width := range []int{8, 4, 3, 2, 1} {
		fits := func(n uint64) bool { return n>>(8*width) == 0 || int64(n)>>(8*width-1) == -1 }
		if !fits(from) || !fits(to) {
			break
		}
		add(func(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n)[8-width:] })
		add(func(n uint64) []byte { return binary.LittleEndian.AppendUint64(nil, n)[:width] })
		add(func(n uint64) []byte { return fmt.Appendf(nil, "%0*x", 2*width, n) })
		add(func(n uint64) []byte { return fmt.Appendf(nil, "%0*X", 2*width, n) })
	}
	add(func(n uint64) []byte { return strconv.AppendInt(nil, int64(n), 10) })
	add(func(n uint64) []byte { return strconv.AppendUint(nil, n, 10) })
	add(func(n uint64) []byte { return strconv.AppendUint(nil, n, 16) })
	add(func(n uint64) []byte { return binary.AppendUvarint(nil, n) })
	add(func(n uint64) []byte { return binary.AppendVarint(nil, int64(n)) })
	if max(from, to) <= 0x10ffff {
		add(func(n uint64) []byte { return []byte(string(rune(n))) })
	}
	return pairs
}

// findMatches finds from in a text, at its last occurrences and its first.
func findMatches(d editedCase, part int, from, to []byte) (found []match) {
	text := d.part(part).Text
	add := func(at int) {
		found = append(found, match{len(from), func() editedCase { return d.spliced(part, at, at+len(from), to) }})
	}
	start, end := 0, len(text)
	for len(found) < maxMatches && start <= end {
		at := bytes.LastIndex(text[start:end], from)
		if at < 0 {
			break
		}
		add(start + at)
		end = start + at + len(from) - 1
		if end < start {
			break
		}
		at = bytes.Index(text[start:end], from)
		if at >= 0 {
			add(start + at)
			start += at + 1
		}
	}
	return found
}

func floatMatches(d editedCase, from, to float64) (found []match) {
	for i, p := range d.base.Parts {
		switch {
		case p.Kind == Float && (p.float() == from || float64(float32(p.float())) == from):
			found = append(found, match{8, func() editedCase { return d.withNumber(i, math.Float64bits(to)) }})
		case p.isNumber() && float64(int64(p.N)) == from:
			found = append(found, match{4, func() editedCase { return d.withNumber(i, uint64(int64(to))) }})
		case p.Kind == Text:
			found = append(found, findMatches(d, i, fmt.Append(nil, from), fmt.Append(nil, to))...)
		}
	}
	return found
}

// textEncodings are ways in which an input may hold a text that the code compares.
var textEncodings = []func([]byte) []byte{
	bytes.Clone, bytes.ToLower, bytes.ToUpper,
	func(text []byte) []byte { return hex.AppendEncode(nil, text) },
	func(text []byte) []byte { return base64.StdEncoding.AppendEncode(nil, text) },
}

func textMatches(d editedCase, from, to []byte) (found []match) {
	for i, p := range d.base.Parts {
		if p.Kind != Text {
			continue
		}
		for k, encode := range textEncodings {
			if encoded := encode(from); k == 0 || !bytes.Equal(encoded, from) {
				found = append(found, findMatches(d, i, encoded, encode(to))...)
			}
		}
	}
	return found
}
