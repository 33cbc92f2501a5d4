package prop

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"sort"
)

// Resize returns a string, slice or map like v of length n. It discards the
// case if n is negative or too large.
func Resize[S any](s *Source, v S, n int) S {
	return s.resize(reflect.ValueOf(v), n).Interface().(S)
}

// Grow returns v with a length of at least n.
func Grow[S any](s *Source, v S, n int) S {
	if Len(v) >= n {
		return v
	}
	return Resize(s, v, n)
}

// Cut returns v with a length of from to from+16. Directed cases try each.
func Cut[S any](s *Source, v S, from int) S { return Resize(s, v, max(from, 0)+s.chooseDirected(17)) }

// Roomy returns v, padded with zeros until it is far longer than all else in the case.
func Roomy[S any](s *Source, v S) S {
	old, n := reflect.ValueOf(v), 1024+8*s.inputSize
	if n > 4*maxBytes {
		reject("Roomy: padding of %d bytes exceeds the limit", n)
	}
	s.spend(n / bytesPerWork)
	if old.Kind() == reflect.String {
		return reflect.ValueOf(old.String() + string(make([]byte, n))).Convert(old.Type()).Interface().(S)
	}
	n += old.Len()
	padded := reflect.MakeSlice(old.Type(), n, n)
	reflect.Copy(padded, old)
	return padded.Interface().(S)
}

// Sorted returns a sorted copy of v.
func Sorted[S any](v S) S {
	c := valueOf(v)
	if c.Kind() == reflect.String {
		text := []byte(c.String())
		slices.Sort(text)
		setText(c, text)
	} else {
		c = prefix(c, c.Len())
		sortSlice(c, false)
	}
	return c.Interface().(S)
}

func sortSlice(v reflect.Value, reversed bool) {
	sort.SliceStable(v.Interface(), func(i, j int) bool {
		if reversed {
			i, j = j, i
		}
		return compare(v.Index(i), v.Index(j), 0) < 0
	})
}

// prefix returns a copy of the first n elements of a slice or a map.
func prefix(v reflect.Value, n int) reflect.Value {
	if v.Kind() == reflect.Map {
		c := reflect.MakeMap(v.Type())
		for _, e := range entries(v)[:n] {
			c.SetMapIndex(e.key, e.value)
		}
		return c
	}
	c := reflect.MakeSlice(v.Type(), n, n)
	reflect.Copy(c, v)
	return c
}

func (s *Source) resize(v reflect.Value, n int) reflect.Value {
	t := v.Type()
	if n < 0 || n > maxBytes || n > maxElements && !isText(t) {
		reject("Resize: length n=%d is out of range", n)
	}
	// Random numbers are often huge, so the first sample of a directed case is left to try such lengths.
	if n > 1<<16+64 && !s.chooseBool(s.size == 0 || s.percent(1)) {
		reject("Resize: length n=%d is out of range", n)
	}
	kept := min(n, v.Len())
	s.recordLength(n)
	if isText(t) {
		c, a := reflect.New(t).Elem(), alphabetOf(t)
		text := append(make([]byte, 0, n), textOf(v.Slice(0, kept))...)
		if n > kept {
			style, mode := s.suggestStyle(a), s.suggestMode()
			if style == styleTokens {
				mode = modeSame // one long repetition of something that the code looks for
			}
			unit := a.byte(1 + s.choose(255, a.choice(s.suggestLetters(1, style)[0])-1))
			text = s.expand(text, textRepetition{string([]byte{unit}), n - kept, s.choose(math.MaxUint64, mode)}, a)
		}
		setText(c, text)
		return c
	}
	c := copyAddressable(prefix(v, kept))
	s.lists++
	defer func() { s.lists-- }()
	add := func() { s.appendTo(c) }
	if t.Kind() == reflect.Map {
		add = func() { c.SetMapIndex(s.drawKey(t.Key()), s.draw(t.Elem())) }
	}
	for i := 0; n-kept <= 8 && i < n-kept; i++ {
		add()
	}
	if c.Len() < n {
		r := repetition{mode: modeCounting} // a map needs distinct keys
		if t.Kind() == reflect.Slice {
			r.mode = s.choose(math.MaxUint64, s.suggestMode())
		}
		for i := 0; c.Len() < n; i++ {
			if i > 2*n {
				reject("Resize: fewer than n=%d distinct map keys", n)
			}
			s.drawRepeated(&r, i, add)
		}
	}
	if t.Kind() == reflect.Slice {
		c.SetCap(n)
	}
	return c
}

// Put returns v with text written at an offset, grown to fit.
func Put[S Text](s *Source, v S, at int, text string) S {
	if at < 0 || at > maxBytes {
		reject("Put: offset at=%d is out of range", at)
	}
	v = Grow(s, v, at)
	return splice(v, at, min(at+len(text), len(v)), text)
}

// splice returns a copy of v, with no spare capacity, in which text replaces v[from:to].
func splice[S Text](v S, from, to int, text string) S {
	c := make([]byte, 0, len(v)-(to-from)+len(text))
	return S(append(append(append(c, v[:from]...), text...), v[to:]...))
}

// PutBE is Put for a big-endian word as wide as N.
func PutBE[S Text, N Integer](s *Source, v S, at int, word N) S {
	return Put(s, growForCount(s, v, at, word), at, string(binary.BigEndian.AppendUint64(nil, uint64(word))[8-widthOf[N]()/8:]))
}

// PutLE is Put for a little-endian word as wide as N.
func PutLE[S Text, N Integer](s *Source, v S, at int, word N) S {
	return Put(s, growForCount(s, v, at, word), at, string(binary.LittleEndian.AppendUint64(nil, uint64(word))[:widthOf[N]()/8]))
}

// growForCount may lengthen v, in case a word in it counts items that are to follow.
func growForCount[S Text, N Integer](s *Source, v S, at int, word N) S {
	if n := int(word); n > 2 && N(n) == word && n <= 5000 && n > len(v) && s.chooseBool(s.size > 0 && s.percent(25)) {
		return Grow(s, v, at+16+n*[...]int{1, 4, 8}[s.chooseIndex(3, s.below(3))])
	}
	return v
}

// Insert returns v with text inserted anywhere.
func Insert[S Text](s *Source, v S, text string) S {
	at := Index(s, len(v)+1)
	s.inputSize += len(text)
	return splice(v, at, at, text)
}

// Prepend returns text followed by v.
func Prepend[S Text](v S, text string) S { return splice(v, 0, 0, text) }

// Append returns v followed by text.
func Append[S Text](s *Source, v S, text string) S {
	s.inputSize += len(text)
	return splice(v, len(v), len(v), text)
}

// Damage returns v intact, cut short, with one byte changed or nudged, or extended.
func Damage[S Text](s *Source, v S) S {
	how := s.chooseDirected(5)
	if how == 0 {
		return v
	}
	if how == 4 || len(v) == 0 {
		return Append(s, v, string(s.drawText(ofBytes)))
	}
	// In a long text, the structure is mostly at the ends.
	at := s.suggestIndex(min(len(v), 64))
	if at >= 48 {
		at = oneOf(&s.rng, at+len(v)-min(len(v), 64), s.below(len(v)))
	}
	at = s.chooseIndex(len(v), at)
	b := v[at]
	switch how {
	case 1:
		return splice(v, at, len(v), "")
	case 2:
		b += OneOf[byte](s, 1, 0xff)
	default:
		b = byte(s.choose(255, uint64(oneOf(&s.rng, 0, 0x7f, 0x80, 0xff, b^1<<s.below(8), byte(s.next())))))
	}
	return splice(v, at, at+1, string([]byte{b}))
}

// PutByte returns v with b at a position, growing it to fit.
func PutByte[S Text](s *Source, v S, at int, b byte) S { return PutBE(s, v, at, b) }

// WordBE returns the big-endian number at a position of v.
func WordBE[N Integer, S Text](v S, at int) (word N) {
	for i := range widthOf[N]() / 8 {
		word = word<<4<<4 | N(v[at+i])
	}
	return word
}

// WordLE returns the little-endian number at a position of v.
func WordLE[N Integer, S Text](v S, at int) (word N) {
	for i := range widthOf[N]() / 8 {
		word |= N(v[at+i]) << (8 * i)
	}
	return word
}

// Len is the builtin len, for packages that hide it.
func Len(v any) int { return reflect.Indirect(reflect.ValueOf(v)).Len() }
