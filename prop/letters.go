package prop

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The styles of short text.
const (
	styleWord = iota
	styleDigits
	styleASCII
	styleUnicode
	styleTokens
	styleMixed
	styleBytes
	styleSparse
	styleWords
)

func (s *Source) suggestStyle(a alphabet) int {
	switch {
	case len(s.tokens) > 0 && s.percent(40):
		return oneOf(&s.rng, styleTokens, styleMixed)
	case a == ofBytes && s.percent(65):
		return oneOf(&s.rng, styleBytes, styleSparse, styleSparse, styleWords)
	case s.percent(85):
		return s.below(styleBytes)
	}
	return styleBytes + s.below(3)
}

var unicodeEdges = []string{
	"a", "Z", " ", "\x00", "\x7f", "\u0080", "é", "ß", "İ", "\u0301", "\u07ff", "\u0800", "世", "\u2028",
	"\ud7ff", "\ue000", "\ufeff", "\ufffd", "\uffff", "\U00010000", "😀", "\U0010ffff",
	"\x80", "\xff", "\xc3", "\xe4\xb8", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80",
}

// suggestLetters suggests n letters, each a byte, a rune, a token or a word.
func (s *Source) suggestLetters(n, style int) string {
	text := make([]byte, 0, 64)
	for range n {
		text = s.appendLetter(text, style)
	}
	return string(text)
}

func (s *Source) appendLetter(text []byte, style int) []byte {
	switch style {
	case styleWord:
		return append(text, 'a'+byte(s.below(oneOf(&s.rng, 3, 26))))
	case styleDigits:
		return append(text, "00123456789901234567899.-"[s.below(25)])
	case styleASCII:
		return append(text, ' '+byte(s.below(95)))
	case styleUnicode:
		return append(text, oneOf(&s.rng, unicodeEdges...)...)
	case styleTokens:
		if len(s.tokens) > 0 {
			return append(text, oneOf(&s.rng, s.tokens...)...)
		}
		const marks = " \t\r\n.,:;/\\-_+=%\"'()[]{}<>*"
		return append(text, marks[s.below(len(marks))])
	case styleMixed:
		return s.appendLetter(text, oneOf(&s.rng, styleTokens, styleTokens, styleTokens, styleWord, styleDigits, s.below(styleTokens)))
	case styleSparse:
		return append(text, s.flagByte())
	case styleWords:
		n := oneOf(&s.rng, s.upTo(8), s.upTo(40), math.MaxUint64, 1<<(8<<s.below(4)-1))
		if len(s.numbers) > 0 && s.percent(60) {
			n = uint64(oneOf(&s.rng, s.numbers...).n + int64(s.smallOffset()))
		}
		width := oneOf(&s.rng, 1, 1, 2, 4, 8)
		if s.percent(50) {
			return binary.LittleEndian.AppendUint64(text, n)[:len(text)+width]
		}
		return append(text, binary.BigEndian.AppendUint64(nil, n)[8-width:]...)
	}
	return append(text, byte(s.next()))
}

// flagSequence steps through short texts in which each byte has one of the
// dictionary's masks, as when a flag in one field opens the next.
func (s *Source) flagSequence() string {
	text, masks := make([]byte, 1+s.nextDigit(3)), s.unionOfMasks()
	for i := range text {
		rest := masks
		for range s.nextDigit(bits.OnesCount8(masks)) {
			rest &= rest - 1
		}
		text[i] = rest & -rest
	}
	return string(text) + s.suggestLetters(min(s.size, 1+s.below(2)), styleSparse)
}

// flagByte suggests some of the dictionary's one-bit masks together, or another sparse byte.
func (s *Source) flagByte() byte {
	if masks := s.unionOfMasks(); masks != 0 && s.percent(70) {
		return masks & byte(s.next())
	}
	return oneOf(&s.rng, 0, 0xff, 1<<s.below(8), byte(s.below(4)), bits.RotateLeft8(byte(s.below(8)), s.below(8)), byte(s.flipMask(8)))
}
