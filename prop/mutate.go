package prop

import (
	"strconv"
	"strings"
)

// A word is a run of letters and digits. A field runs from one occurrence of a separator to the next.

var (
	smallNumbers   = []string{"0", "1", "2", "9", "10", "11", "00", "01", "12", "13", "24", "31", "32", "60", "99", "100"}
	extremeNumbers = []string{
		"-1", "-0", "+1", "128", "255", "256", "65535", "65536", "2147483647", "2147483648", "4294967295", "4294967296",
		"9223372036854775807", "9223372036854775808", "-9223372036854775808", "18446744073709551615", "18446744073709551616",
		"999999999999999999999999999999", "0.000000000000000000001", "000000000000000000001",
	}
)

const openers, closers = `([{<"'`, `)]}>"'`

func isDigit(b byte) bool    { return '0' <= b && b <= '9' }
func isWordByte(b byte) bool { return isDigit(b) || 'a' <= b|' ' && b|' ' <= 'z' || b >= 0x80 }

// mutateText applies a few mutations to text. Some insert parts of the other texts of c.
func (s *Source) mutateText(text string, c *corpus) string {
	if len(text) > maxSweptLength && s.percent(40) {
		text = s.dropFields(text)
	}
	for range oneOf(&s.rng, 1, 1, 1, 2, 2, 3) {
		from, to, replacement := s.suggestEdit(text, c)
		if len(text)+len(replacement) <= maxExampleLength {
			text = text[:from] + replacement + text[to:]
		}
	}
	return text
}

// dropFields removes many lines or XML elements, or empties many strings, since a default applies only where several are missing.
func (s *Source) dropFields(text string) string {
	for range s.below(len(text) / 4) {
		from, to := s.suggestSpan(text)
		switch span := text[from:to]; {
		case len(span) < 3 || len(span) > len(text)/4:
		case span[0] == '"' && span[len(span)-1] == '"' && isWordByte(span[1]):
			text = text[:from+1] + text[to-1:]
		case span[len(span)-1] == '\n' || span[0] == '<' && strings.Contains(span[1:], "</"):
			text = text[:from] + text[to:]
		}
	}
	return text
}

// suggestEdit suggests a replacement for text[from:to].
func (s *Source) suggestEdit(text string, c *corpus) (from, to int, replacement string) {
	token := s.suggestLetters(1, styleTokens)
	if s.percent(12) {
		token = oneOf(&s.rng, " ", "\n", "\r\n", "\t", `\`, "-", s.suggestLetters(1, styleASCII), s.suggestLetters(1, styleUnicode))
	}
	from, to = s.suggestSpan(text)
	span := text[from:to]
	if at := s.below(len(text) + 1); at < len(text) && classifyByte(text[at]) == 0 && s.percent(70) { // binary data
		return at, at + 1, string([]byte{oneOf(&s.rng, text[at]+1, text[at]-1, text[at]^1<<s.below(8), s.flagByte())})
	}
	switch s.below(16) {
	case 0:
		return oneOf(&s.rng, from, to, s.below(len(text)+1)), len(text), oneOf(&s.rng, "", "", token)
	case 1:
		return from, to, ""
	case 2:
		return from, to, strings.Repeat(span, oneOf(&s.rng, 2, 2, 2, 3, 9))
	case 3:
		return from, to, token
	case 4:
		return from, to, oneOf(&s.rng, token+span, span+token)
	case 5:
		return from, to, span + token + s.suggestWord(span)
	case 6:
		return len(text), len(text), token + oneOf(&s.rng, "", s.suggestWord(span), text)
	case 7:
		return from, to, token + span + oneOf(&s.rng, token, s.suggestClosingToken(token))
	case 8:
		other := s.selectText(c)
		start, end := s.suggestSpan(other)
		return oneOf(&s.rng, from, to), to, oneOf(&s.rng, other[start:end], other[start:end], other)
	case 9:
		other := s.selectText(c)
		start, _ := s.suggestSpan(other)
		return from, len(text), other[start:]
	case 10, 11: // the same field again, under another key
		start, end := findWord(span, max(countWords(span), 1)-1)
		return to, to, span[:start] + s.suggestKeyword() + span[end:]
	case 12: // an empty group, or none
		if len(span) > 1 && strings.Contains(openers, span[:1]) {
			return from, to, oneOf(&s.rng, span[:1]+span[len(span)-1:], span[1:len(span)-1], "null")
		}
		at := s.below(len(text) + 1)
		return at, min(at+s.below(2), len(text)), oneOf(&s.rng, "", token)
	}
	from, to = findWord(text, s.below(countWords(text)+1))
	// Methods may do work in proportion to a number that their receiver was parsed from.
	if from < to && isDigit(text[from]) && !s.inConstructor && s.maxInteger == 0 && s.percent(35) {
		return from, to, oneOf(&s.rng, extremeNumbers...)
	}
	return from, to, s.suggestWord(text[from:to])
}

// suggestSpan suggests a word, a separator, a field, a line, an XML element, or a group in brackets or quotes.
func (s *Source) suggestSpan(text string) (from, to int) {
	if text == "" {
		return 0, 0
	}
	from = s.below(len(text))
	if start := strings.LastIndexByte(text[:from], '\n') + 1; strings.Contains(text[from:], "\n") && s.percent(30) {
		return start, from + strings.IndexByte(text[from:], '\n') + 1
	}
	if isWordByte(text[from]) {
		for from > 0 && isWordByte(text[from-1]) {
			from--
		}
		for to = from; to < len(text) && isWordByte(text[to]); to++ {
		}
		if to == len(text) || s.percent(50) {
			return from, to
		}
		from = to
	}
	if s.percent(30) {
		return from, from + 1
	}
	return from, findSpanEnd(text, from)
}

// findSpanEnd returns the end of the XML element, the group or the field that begins at text[from].
func findSpanEnd(text string, from int) (to int) {
	if nameLength := strings.IndexAny(text[from:], " >"); text[from] == '<' && nameLength > 1 {
		endTag := "</" + text[from+1:from+nameLength] + ">"
		if offset := strings.Index(text[from:], endTag); offset >= 0 {
			return from + offset + len(endTag)
		}
	}
	opener, closer, depth := text[from], text[from], 1
	group := strings.IndexByte(openers, opener)
	if group >= 0 {
		closer = closers[group]
	}
	for to = from + 1; to < len(text); to++ {
		if text[to] == closer {
			depth--
		} else if text[to] == opener {
			depth++
		}
		if depth == 0 && group >= 0 {
			return to + 1
		} else if depth == 0 {
			break
		}
	}
	return to
}

// listFieldEdits returns copies of text in each of which one group is null or empty, or one number is missing, extreme or one of numbers.
func listFieldEdits(text string, numbers ...string) (edits []string) {
	const maxEditedBytes = 1 << 16 // in all copies
	for from := 0; from < len(text) && len(edits)*len(text) < maxEditedBytes; from++ {
		to, replacements := from, []string(nil)
		if strings.IndexByte("[{", text[from]) >= 0 {
			to = findSpanEnd(text, from)
			replacements = []string{"null", text[from:from+1] + text[to-1:to]}
		} else if isDigit(text[from]) && (from == 0 || !isWordByte(text[from-1])) {
			to = len(text) - len(strings.TrimLeft(text[from:], decimalDigits))
			replacements = append([]string{"", "0", "-1", "9223372036854775807"}, numbers...)
		}
		for _, replacement := range replacements {
			edits = append(edits, text[:from]+replacement+text[to:])
		}
	}
	return edits
}

// formatHints returns the first numbers that the code compares, and their neighbours, in decimal. A parser may read them from its text.
func (p *dictionary) formatHints() (texts []string) {
	const maxFormattedHints = 8
	for _, c := range p.numbers[:min(len(p.numbers), maxFormattedHints)] {
		texts = append(texts, strconv.FormatInt(c.n, 10), strconv.FormatInt(c.n+1, 10), strconv.FormatInt(c.n-1, 10))
	}
	return texts
}

func countWords(text string) (count int) {
	for i := range len(text) {
		if isWordByte(text[i]) && (i == 0 || !isWordByte(text[i-1])) {
			count++
		}
	}
	return count
}

// findWord returns the word of text that index words follow, or an empty span at the start.
func findWord(text string, index int) (from, to int) {
	from = len(text)
	for range index + 1 {
		for to = from; to > 0 && !isWordByte(text[to-1]); to-- {
		}
		for from = to; from > 0 && isWordByte(text[from-1]); from-- {
		}
	}
	return from, to
}

// varyWord replaces one word of text; see findWord.
func (s *Source) varyWord(text string, index int) string {
	from, to := findWord(text, index%max(countWords(text), 1))
	return text[:from] + s.suggestWord(text[from:to]) + text[to:]
}

// suggestKeyword suggests a token that begins a word, or else a letter.
func (s *Source) suggestKeyword() string {
	for range 3 {
		if token := s.suggestLetters(1, styleTokens); isWordByte(token[0]) {
			return token
		}
	}
	return s.suggestLetters(1, styleWord)
}

// suggestWord suggests a word in place of another: a neighbour, a small number, a keyword or some letters.
func (s *Source) suggestWord(word string) string {
	number, letter := oneOf(&s.rng, smallNumbers...), s.suggestLetters(1, styleWord)
	if n, err := strconv.ParseUint(word, 10, 16); err == nil {
		if len(s.numbers) > 0 && s.percent(25) {
			return oneOf(&s.rng, s.formatHints()...)
		}
		return oneOf(&s.rng, number, number, number, strconv.FormatUint(n+1, 10), word+"0", word+letter, number+letter, letter)
	}
	if s.percent(50) {
		return s.suggestKeyword()
	}
	return oneOf(&s.rng, number, number, number+letter, letter, word+letter, word+number, strings.ToUpper(word), word[:len(word)/2])
}
