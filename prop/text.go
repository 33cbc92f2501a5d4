package prop

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/prop/engine"
)

// Text is any string or byte slice type.
type Text interface{ ~string | ~[]byte }

// In the choices of a text, 0 ends it and 1 to 256 are single bytes. textRepetitionChoice
// is followed by a count, a mode, and the bytes of the unit up to a 0.
const textRepetitionChoice = 257

// A textRepetition is a unit of text, repeated count times.
type textRepetition struct {
	unit  string
	count int
	mode  uint64
}

func newSingleText(text string) []textRepetition { return []textRepetition{{unit: text, count: 1}} }

// An alphabet is named by its simplest byte.
type alphabet byte

const (
	ofBytes  alphabet = 0
	ofString alphabet = 'a'
)

func alphabetOf(t reflect.Type) alphabet {
	if t.Kind() == reflect.String {
		return ofString
	}
	return ofBytes
}

func (a alphabet) choice(b byte) uint64    { return uint64(b-byte(a)) + 1 }
func (a alphabet) byte(choice uint64) byte { return byte(choice-1) + byte(a) }

func (a alphabet) encodeText(repetitions []textRepetition) []uint64 {
	choices := make([]uint64, 0, len(repetitions[0].unit)+8)
	for _, p := range repetitions {
		if p.count != 1 {
			choices = append(choices, textRepetitionChoice, uint64(p.count), p.mode)
		}
		for i := range len(p.unit) {
			choices = append(choices, a.choice(p.unit[i]))
		}
		if p.count != 1 {
			choices = append(choices, 0)
		}
	}
	return append(choices, 0)
}

// expand appends a repetition. Varied strings stay printable, so that they are valid UTF-8.
func (s *Source) expand(text []byte, p textRepetition, a alphabet) []byte {
	if p.count > (maxBytes-len(text))/max(len(p.unit), 1) {
		reject("text length exceeds %d bytes", maxBytes)
	}
	n := p.count * len(p.unit)
	s.spend(n / bytesPerWork)
	s.recordNearbyHints(int64(p.count))
	start := len(text)
	text = slices.Grow(text, n)[:start+n]
	for done := copy(text[start:], p.unit); done < n; done *= 2 {
		copy(text[start+done:], text[start:start+done])
	}
	if p.mode == modeSame {
		return text
	}
	rest, r := text[min(start+len(p.unit), len(text)):], rng(p.mode)
	for i := range rest {
		step := uint32(i + 1)
		if p.mode != modeCounting {
			step = uint32(r.next())
		}
		if a == ofString {
			rest[i] = 'a' + byte(step%26)
		} else {
			rest[i] += byte(step)
		}
	}
	return text
}

// drawText draws the content of a string or a byte slice.
func (s *Source) drawText(a alphabet) []byte {
	if s.isFresh() {
		s.queued = a.encodeText(s.dryRun.shorten(s.suggestText(a)))
	}
	first := len(s.currentChoices())
	text := make([]byte, 0, 16)
	for {
		start := len(s.currentChoices())
		c := s.choose(textRepetitionChoice, 0)
		if c == 0 {
			break
		}
		if c < textRepetitionChoice {
			text = append(text, a.byte(c))
			s.endSpan(start, -1)
			continue
		}
		p := textRepetition{count: s.chooseIndex(maxBytes+1, 0), mode: s.choose(math.MaxUint64, 0)}
		var unit []byte
		for c := s.choose(256, 0); c != 0; c = s.choose(256, 0) {
			unit = append(unit, a.byte(c))
			s.endSpan(len(s.currentChoices())-1, -1)
		}
		p.unit = string(unit)
		text = s.expand(text, p, a)
		s.endSpan(start, start+1)
	}
	s.notePart(first, engine.Part{Kind: engine.TextPart, Text: text, Most: uint64(a)})
	if s.counting {
		text = strconv.AppendInt(text, int64(s.step), 10)
	}
	if len(text) <= maxRemembered {
		s.spend(len(text) / 4)
		s.texts = remember(s.texts, string(text))
	}
	s.recordLength(len(text))
	return text
}

// recordLength notes the length of a list.
func (s *Source) recordLength(n int) {
	s.inputSize += n
	s.recordNearbyHints(int64(n))
	if s.receiver.method == "" { // among a method's arguments, lengths would displace keys
		s.ints = remember(s.ints, uint64(n))
	}
}

func textOf(v reflect.Value) string {
	if v.Kind() == reflect.String {
		return v.String()
	}
	return string(v.Bytes())
}

func setText(v reflect.Value, text []byte) {
	if v.Kind() == reflect.String {
		v.SetString(string(text))
	} else {
		v.SetBytes(text[:len(text):len(text)]) // spare capacity would hide a read past the end
	}
}

func isText(t reflect.Type) bool {
	return t.Kind() == reflect.String || t.Kind() == reflect.Slice && t.Elem() == byteType
}

// suggestListLength suggests the length of a list: mostly short, and now and then on a limit.
func (s *Source) suggestListLength() int {
	size := s.size >> (2 * min(s.lists, 3))
	switch {
	case s.size == 0:
		return 1 + s.below(3)
	case s.uniform:
		return s.below(2 + size/2)
	case s.percent(8):
		return 0
	case size >= 20 && s.inputSize < 200 && s.percent(5):
		if len(s.numbers) > 0 && s.percent(60) {
			if n, ok := oneOf(&s.rng, s.numbers...).asCount(1100); ok {
				return max(n*oneOf(&s.rng, 1, 1, 2, 3)+s.smallOffset(), 0)
			}
		}
		if size > maxSize/2 && s.receiver.method == "" && s.percent(1) {
			return 1<<16 + s.smallOffset()
		}
		return 16<<s.below(5) + s.smallOffset()
	case s.percent(50):
		return 1 + s.below(4)
	}
	return s.below(5 + size/3)
}

func (s *Source) suggestText(a alphabet) []textRepetition {
	if len(s.files.plannedLengths) > 0 {
		return s.takePlannedText()
	}
	pending := s.takePending(func(pending *pendingConstant) bool {
		_, ok := pending.asCount(maxElements)
		return ok || pending.limits || pending.kind == reflect.String || pending.flags && a == ofBytes
	})
	switch {
	case pending != nil && pending.flags:
		return newSingleText(s.flagSequence())
	case pending != nil:
		return s.suggestPendingText(pending, a)
	case s.uniform:
		return newSingleText(s.suggestLetters(s.suggestListLength(), styleBytes))
	case s.size == 0:
		return newSingleText(s.suggestLetters(s.suggestListLength(), styleWord))
	case len(s.texts) > 0 && s.percent(s.reusePercent):
		text := recall(&s.rng, s.texts)
		cut := s.below(len(text) + 1)
		more := s.suggestLetters(1+s.below(3), s.suggestStyle(a))
		return newSingleText(oneOf(&s.rng, text, text, text, text[:cut], text+more, text[:cut]+more,
			text[:cut]+more[:1]+text[min(cut+1, len(text)):], strings.ToUpper(text)))
	case s.size > 10 && s.percent(12): // one odd letter, anywhere in a plain text
		n, odd := s.below(oneOf(&s.rng, 40, 72, 136)), s.suggestLetters(1, oneOf(&s.rng, styleTokens, styleTokens, styleUnicode))
		at, plain := s.below(n+1), oneOf(&s.rng, "a", "a", "0", string([]byte{byte(a)}))
		return []textRepetition{{plain, at, modeSame}, {odd, 1, modeSame}, {plain, n - at, modeSame}}
	case s.percent(8):
		token := s.suggestLetters(1, oneOf(&s.rng, styleTokens, styleTokens, styleASCII))
		return s.suggestRepetitions(token, min(s.suggestListLength()*(1+s.below(3)), 1100), s.below(3))
	}
	n, style := s.suggestListLength(), s.suggestStyle(a)
	if n > 64 {
		return []textRepetition{{s.suggestLetters(1, style)[:1], n, s.suggestMode()}}
	}
	return newSingleText(s.suggestLetters(n, style))
}

func (s *Source) suggestPendingText(pending *pendingConstant, a alphabet) []textRepetition {
	if pending.kind == reflect.String {
		before, after := s.suggestLetters(s.below(3), styleWord), s.suggestLetters(1+s.below(8), s.suggestStyle(a))
		return newSingleText([]string{pending.text, pending.text + after, before + pending.text, before + pending.text + after}[s.nextDigit(4)])
	}
	n, tokens := int(pending.n), append(pending.tokens[:len(pending.tokens):len(pending.tokens)], s.tokens...)
	if pending.limits {
		n, tokens = 1<<(8+8*s.nextDigit(2)), nil
	}
	if n > 1<<16 {
		tokens = nil
	}
	use := s.nextDigit(1 + len(tokens))
	n = max(n+s.nextOffset(), 0)
	if use == 0 {
		return []textRepetition{{s.suggestLetters(1, styleWord), n, s.suggestMode()}}
	}
	token, shape := tokens[use-1], s.nextDigit(5)
	if shape < 3 {
		return s.suggestRepetitions(token, n, shape)
	}
	term := tokens[s.nextDigit(len(tokens))]
	if shape == 3 { // a list of terms, with the token between them
		return []textRepetition{{term + token, n, modeSame}, {term, 1, modeSame}}
	}
	return []textRepetition{{token, n, modeSame}, {term, 1, modeSame}, {s.suggestClosingToken(token), n, modeSame}}
}

// suggestRepetitions gives n of a token: alone, between fillers, or followed by as many of another.
func (s *Source) suggestRepetitions(token string, n, shape int) []textRepetition {
	filler := oneOf(&s.rng, "a", "1", s.suggestLetters(1, styleTokens))
	if s.size == 0 {
		filler = "a"
	}
	switch shape {
	case 0:
		return []textRepetition{{token, n, modeSame}}
	case 1:
		return []textRepetition{{filler + token, n, modeSame}, {filler, 1, modeSame}}
	}
	return []textRepetition{{token, n, modeSame}, {filler, s.below(2), modeSame}, {s.suggestClosingToken(token), n, modeSame}}
}

// suggestClosingToken suggests a token that ends what another begins.
func (s *Source) suggestClosingToken(token string) string {
	if i := strings.IndexByte("([{<", token[len(token)-1]); i >= 0 && (s.size == 0 || s.percent(75)) {
		return ")]}>"[i : i+1]
	}
	return s.suggestLetters(1, styleTokens)
}
